"""Saved groups for new rows. `samples/groups-1` was written for `POINTS`, and must never be written again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.maps import sweep
from reseed.study import saved

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parent / "samples"
ROWS = np.arange(60)
POINTS = np.column_stack([ROWS * 7 % 11 + 100 * (ROWS % 3), ROWS * 5 % 13 + 100 * (ROWS % 3 == 1)]) + 0.5
SWEEP = {"perplexities": (5, 10), "seeds": 2}


def rewritten(path, about=None, **arrays):
    with np.load(path) as stored:
        parts = dict(stored) | arrays
    np.savez(path, **parts | {"about": json.dumps(json.loads(str(parts["about"])) | (about or {}))})


@pytest.fixture
def sample(data_folder):
    [path] = shutil.copytree(SAMPLES / "groups-1", data_folder / "groups").iterdir()
    return path


@pytest.fixture
def no_fits(monkeypatch, tmp_path):
    """As a week later: the cache is empty, and any map that was fitted now would be another."""

    def start():
        monkeypatch.setenv("RESEED_CACHE_DIR", str(tmp_path / "emptied"))
        monkeypatch.setattr(sweep, "fit", lambda *_: pytest.fail("A map was fitted again."))

    return start


@pytest.mark.parametrize("sweep_rows", [None, 120])
def test_a_week_later_new_rows_meet_the_same_map_and_groups(audit, old, rows, no_fits, sweep_rows):
    new, first = rows([10, 10, 10], 1), audit(old, sweep_rows=sweep_rows)
    placed = first.place(new, 7)
    no_fits()
    later = audit(old.assign(remark="a column that was added since"), sweep_rows=sweep_rows)
    pd.testing.assert_frame_equal(later.table(), first.table())
    pd.testing.assert_frame_equal(later.place(new, 7), placed)


@pytest.mark.filterwarnings("ignore:Reseed .* saved these")
def test_version_1_opens(sample, no_fits):
    no_fits()
    result = reseed.audit(POINTS, **SWEEP)
    with np.load(sample) as stored:
        assert np.array_equal(result.layout(), stored["home"])
        assert result.table().cluster.tolist() == stored["levels"][0].tolist()
    assert sorted(group.members.tolist() for group in result.groups()) == ROWS.reshape(-1, 3).T.tolist()
    assert result.place(POINTS[:3] + 0.25).cluster.tolist() == result.table().cluster[:3].tolist()


def test_groups_that_another_release_found_stay_but_get_todays_verdicts(sample):
    numbers = np.where(ROWS % 3 == 0, 2, ROWS // 3 % 2)  # one real group, and two mixtures of the others
    rewritten(sample, {"release": "0.0.1"}, levels=numbers[None])
    with pytest.warns(UserWarning, match="Reseed 0.0.1 saved these maps and groups"):
        result = reseed.audit(POINTS, **SWEEP)
    assert result.table().cluster.tolist() == result.place(POINTS).cluster.tolist() == numbers.tolist()
    assert [group.trusted for group in result.groups()] == [False, False, True]
    assert "<table" in result._repr_html_()
    assert [group.trusted for group in reseed.audit(POINTS, cache=False, **SWEEP).groups()] == [True] * 3


def test_a_newer_file_is_left_alone_and_a_damaged_one_replaced(sample):
    rewritten(sample, {"version": 2})
    newer = sample.read_bytes()
    with pytest.warns(UserWarning, match="saved by a newer Reseed"):
        reseed.audit(POINTS, **SWEEP).place(POINTS)
    assert sample.read_bytes() == newer
    rewritten(sample, {"version": 1}, levels=np.zeros((1, 59), int))
    for content in (sample.read_bytes(), newer[:200], b""):
        sample.write_bytes(content)
        with pytest.warns(UserWarning, match="cannot be read"):
            reseed.audit(POINTS, **SWEEP).place(POINTS)
        assert reseed.audit(POINTS, **SWEEP).warnings == []


def test_only_placing_saves_and_the_oldest_files_make_room(data_folder, monkeypatch):
    monkeypatch.setattr(saved, "MOST_FILES", 2)
    reseed.audit(POINTS, **SWEEP).table()
    reseed.audit(POINTS, cache=False, **SWEEP).place(POINTS)
    assert not (data_folder / "groups").exists()
    kept = []
    for shift in range(3):
        reseed.audit(POINTS + shift, **SWEEP).place(POINTS + shift)
        kept.append({*(data_folder / "groups").iterdir()})
    assert len(kept[2]) == 2
    assert not kept[0] & kept[2]


def test_a_folder_that_cannot_be_written_costs_only_a_warning(data_folder):
    (data_folder / "groups").touch()
    with pytest.warns(UserWarning, match="could not be saved for later rows"):
        assert len(reseed.audit(POINTS, **SWEEP).place(POINTS)) == 60
