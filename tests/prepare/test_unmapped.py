"""A row that cannot be mapped keeps its number, and is in no answer."""

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.explain.nearest import nearest_to
from reseed.external import pair, read_coordinates, subset_on
from reseed.space.subset import Subset, choose, default_subset

BLANK = [0, 7, 8]
VECTORS = np.random.default_rng(0).normal(size=(40, 6))
VECTORS[30] = VECTORS[20]
VECTORS[[0, 7]], VECTORS[8, 2] = np.nan, np.inf
KEPT = np.delete(np.arange(40), BLANK)
WORDS = [f"w{row}" for row in range(40)]
SPACE = reseed.load(VECTORS, pd.DataFrame({"word": WORDS, "side": ["left", "right"] * 20}))
CLEAN = SPACE.take(KEPT)


def test_every_row_stays():
    assert (SPACE.labels, SPACE.unmapped.tolist(), SPACE.mappable.tolist()) == (WORDS, BLANK, KEPT.tolist())
    assert SPACE.take([9, 8, 1, 0]).unmapped.tolist() == [1, 3]
    assert choose(SPACE, default_subset(SPACE)).how == "all rows that can be mapped"


def test_a_data_frames_index_follows_its_rows():
    table = pd.DataFrame(VECTORS, index=np.arange(40)[::-1] * 2).add_prefix("dim_")
    assert reseed.load(table).take([0, 39]).index.tolist() == [78, 0]


@pytest.mark.parametrize(
    "subset",
    [
        Subset("first", 40),
        Subset("first", 10),
        Subset("sample", 10, seed=3),
        Subset("words", values=("w7", "w9", "w3")),
        Subset("filter", column="side", values=("left",)),
        Subset("near", 40, values=("w5",)),
    ],
)
def test_a_subset_is_what_it_would_be_without_them(subset):
    assert choose(SPACE, subset).rows.tolist() == KEPT[choose(CLEAN, subset).rows].tolist()


def test_they_cannot_be_picked():
    assert choose(SPACE, Subset("picked", rows=(9, 7, 3))).rows.tolist() == [9, 3]
    with pytest.raises(reseed.InputError, match="missing values"):
        choose(SPACE, Subset("near", rows=(7,)))


def test_searches_pass_over_them():
    assert dict(SPACE.neighbors("w5", 99)) == pytest.approx(dict(CLEAN.neighbors("w5", 99)), abs=1e-6)
    assert dict(SPACE.analogy("w1 - w2 + w3", 99)).keys() == dict(CLEAN.analogy("w1 - w2 + w3", 99)).keys()
    assert sorted(nearest_to(SPACE, 1, "euclidean", 99)[0]) == KEPT[1:].tolist()
    with pytest.raises(reseed.InputError, match="“w7” has missing values"):
        SPACE.neighbors("w7")


def test_copies_and_suspects_are_numbered_as_in_the_source():
    assert [rows.tolist() for rows in SPACE.duplicates()] == [[20, 30]]
    assert SPACE.suspects("side")["row"].tolist() == KEPT[CLEAN.suspects("side")["row"]].tolist()


@pytest.mark.parametrize("rows", [np.arange(40), KEPT], ids=["of every row", "made after dropna"])
def test_a_map_made_elsewhere_is_paired_by_order(rows):
    space = reseed.load(VECTORS)
    paired = pair(read_coordinates(np.c_[rows, -rows] + 0.5, space), space)
    assert paired.rows.tolist() == (paired.points[KEPT, 0] - 0.5).tolist() == KEPT.tolist()
    assert subset_on(paired, space, None) == default_subset(space)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("step", [1, 2])
def test_exported_coordinates_land_on_the_same_rows(tmp_path, version, step):
    """Version 1 numbered only the rows that had no missing value, and had no `cluster_kind`."""
    rows, space = KEPT[::step], reseed.load(VECTORS)
    numbers = np.arange(len(KEPT))[::step] if version == 1 else rows
    table = pd.DataFrame({"row": numbers, "x": rows + 0.5, "y": rows * 0.3, "cluster": 0})
    table = table.assign(cluster_name="A", cluster_verdict="trusted", selected=False)
    (table if version == 1 else table.assign(cluster_kind="distinct")).to_csv(
        tmp_path / "map.csv", index=False
    )
    paired = pair(read_coordinates(tmp_path / "map.csv", space), space)
    assert paired.rows.tolist() == (paired.points[rows, 0] - 0.5).tolist() == rows.tolist()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.slow
def test_two_spaces_are_compared_on_the_rows_that_both_can_map():
    other = np.nan_to_num(VECTORS, posinf=1) + 0.01
    other[12] = np.nan
    result = reseed.diff(VECTORS, other, perplexities=[5], seeds=2, threads=1, cache=False)
    assert np.flatnonzero(np.isnan(result.neighbors_kept)).tolist() == [*BLANK, 12]
