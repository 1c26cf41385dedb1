"""A table reads the same whatever its columns, and whichever way it is parsed."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reseed
from reseed._util import room
from reseed.sources import limits
from reseed.sources.formats import bulk

ROWS = 30
OTHERS = {
    "kind": ["rock", "metal", "wood"] * 10,
    "place": ["New York", "Rio de Janeiro"] * 15,
    "name": [f"item {row * 7}" for row in range(ROWS)],
    "remark": [f'Well, "this" is; number {row}' for row in range(ROWS)],
    "id": range(1, ROWS + 1),
    "target": [0, 1] * 15,
    "seen": [True, False, False] * 10,
    "day": [f"2024-01-{row + 1:02}" for row in range(ROWS)],
    "note": ["", "", "check"] * 10,
}


@given(st.data(), st.integers(2, 40), st.sets(st.sampled_from(list(OTHERS))), st.sampled_from(",;\t|"))
@pytest.mark.slow
def test_any_order_number_and_kind_of_columns(tmp_path_factory, data, width, others, separator):
    numbers = pd.DataFrame(np.random.default_rng(width).normal(size=(ROWS, width)).round(4)).add_prefix("f")
    table = numbers.assign(**{name: OTHERS[name] for name in sorted(others)})
    order = data.draw(st.just(list(table)) | st.permutations(list(table)))
    path = tmp_path_factory.getbasetemp() / "any-table"
    table[order].to_csv(path, sep=separator, index=data.draw(st.booleans()))
    space = reseed.load(path)
    np.testing.assert_array_equal(space.vectors, table[[n for n in order if n in numbers]].to_numpy("f4"))
    assert others <= {*space.metadata, space.reading.label_column}


def large():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(400, 20)).round(5)).add_prefix("d")
    table.iloc[300, 2] = np.nan
    texts = [f'two\nlines, "{row}"' for row in range(400)]
    return table.assign(
        text=texts, code=[f"{row:04}" for row in range(400)], price=19.99, target=[0, 1] * 200
    )


LARGE = {
    "plain": large().to_csv(),
    "european": large().to_csv(sep=";", decimal=",", lineterminator="\r\n"),
    "title": "Survey\n\n" + large().drop(columns="text").to_csv(index=False),
    "no header": large()
    .drop(columns=["text", "code"])
    .to_csv(index=False, header=False, sep=" ", na_rep="nan"),
    "lists": large()[["text"]].assign(v=large().iloc[:, :20].to_numpy().tolist()).to_csv(),
    "footer": large().to_csv() + "Source: our survey\n",
    "blank row": large().to_csv() + "," * 24 + "\n",
}


@pytest.mark.parametrize("name", LARGE)
def test_the_quick_parser_agrees_with_the_careful_one(write, monkeypatch, name):
    path, bodies, read_body = write(LARGE[name]), [], bulk.read_body
    monkeypatch.setattr(bulk, "SMALL_CHARACTERS", 10**9)
    careful = reseed.load(path)
    monkeypatch.setattr(bulk, "SMALL_CHARACTERS", 0)
    monkeypatch.setattr(bulk, "_BLOCK_CHARACTERS", 999)
    monkeypatch.setattr(bulk, "read_body", lambda *a, **k: bodies.append(read_body(*a, **k)) or bodies[-1])
    quick = reseed.load(path)
    assert (bodies[0] is None) == (name in ("footer", "blank row"))
    np.testing.assert_array_equal(quick.vectors, careful.vectors)
    pd.testing.assert_frame_equal(quick.metadata, careful.metadata)
    assert (quick.labels, quick.warnings, quick.reading) == (
        careful.labels,
        careful.warnings,
        careful.reading,
    )


def test_lines_inside_quotes_do_not_count_towards_the_row_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 400)
    assert len(reseed.load(write(LARGE["plain"]))) == 400


def test_what_would_not_fit_in_memory_is_refused_before_it_is_made(refusal, monkeypatch):
    from scipy import sparse

    monkeypatch.setattr(room, "free_bytes", lambda: 10**8)
    with pytest.raises(reseed.InputError, match=r"4\.00 GB of memory, and 0\.10 GB is free"):
        _ = reseed.load(sparse.eye_array(10_000, 100_000)).vectors
    assert "0.40 GB of memory" in refusal(sparse.eye_array(100_000, 1_000))
    with pytest.raises(reseed.InputError, match="Mapping 1,000 rows of 10,000 dimensions would take"):
        reseed.sweep(np.eye(1_000, 10_000, dtype=np.float32))
