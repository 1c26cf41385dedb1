import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import reseed
from reseed.errors import Cancelled
from reseed.sources import BUILT_IN, Corrections, as_space
from reseed.space.facts import describe
from reseed.space.reading import Reading
from sources.example import VECTORS, WORDS, assert_example, frame, glove, records


@pytest.mark.parametrize(
    "data",
    [
        VECTORS,
        VECTORS.tolist(),
        list(VECTORS),
        sparse.csr_array(VECTORS),
        sparse.coo_matrix(VECTORS),
        pd.DataFrame(VECTORS),
        pd.Series(list(VECTORS)),
        reseed.Space(VECTORS),
    ],
    ids=lambda data: type(data).__name__,
)
def test_matrices(data):
    assert_example(as_space(data), None)
    assert_example(reseed.load(data, WORDS))


@pytest.mark.parametrize(
    "data",
    [
        frame(),
        frame().set_index("word"),
        frame().convert_dtypes(),
        pd.DataFrame(records()),
        pd.DataFrame(VECTORS, WORDS),
        dict(zip(WORDS, VECTORS, strict=True)),
    ],
)
def test_tables(data):
    assert_example(as_space(data))


@pytest.mark.parametrize("value", [np.nan, -np.inf, 1e300])
def test_a_row_that_is_not_finite_keeps_its_place(value):
    data = VECTORS.copy()
    data[3, 1] = value
    space = as_space(data, WORDS)
    assert (space.labels, space.unmapped.tolist()) == (WORDS, [3])
    assert "1 row with a value that is missing (NaN), infinite or too large" in space.warnings[0]


def test_the_callers_data_is_left_alone():
    array, table = VECTORS.astype(np.float32), frame()
    reseed.load(array, standardize=True)
    metadata = reseed.load(table, standardize=True).metadata
    metadata.loc[0, "group"] = "changed"
    np.testing.assert_array_equal(array, VECTORS.astype(np.float32))
    pd.testing.assert_frame_equal(table, frame())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "NoneType"),
        ([], "shape"),
        ([[1, 2], [3, 4, 5]], "row 2 has length 3"),
        (pd.DataFrame(), "empty"),
        ([[np.nan, 1]], "Every row"),
    ],
)
def test_what_is_not_vectors(refusal, data, cause):
    assert cause in refusal(data)


def test_zero_vectors_are_kept_and_explained():
    space = as_space([[0, 0, 0, 0], [1, 2, 0, 1], [2, 1, 1, 0]])
    assert len(space) == 3
    assert "cosine 0" in space.warnings[0]


def test_built_in_sets():
    spaces = {name: reseed.load(name) for name in BUILT_IN}
    shapes = {name: space.vectors.shape for name, space in spaces.items()}
    assert shapes == {"words": (10_000, 384), "digits": (1797, 64), "noise": (500, 100)}
    assert all(space.description and not space.warnings for space in spaces.values())
    assert spaces["digits"].metadata["digit"].cat.categories.tolist() == list("0123456789")
    np.testing.assert_array_equal(spaces["noise"].vectors, reseed.load("noise").vectors)


def test_words_are_real_and_in_order_of_frequency():
    space = reseed.load("words")
    assert space.ranked
    assert space.labels[:3] == ["the", "of", "and"]
    assert len(set(space.labels)) == 10_000
    nearest = np.argsort(-space.vectors @ space.vectors[space.labels.index("tuesday")])[:8]
    assert {"monday", "wednesday"} <= {space.labels[row] for row in nearest}


def test_loading_words_imports_no_heavy_library():
    heavy = {
        "dash",
        "gensim",
        "h5py",
        "huggingface_hub",
        "numba",
        "onnxruntime",
        "openpyxl",
        "scipy",
        "sklearn",
    }
    code = f"import reseed, sys; reseed.load('words'); print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_path_is_never_a_name(write, tmp_path, monkeypatch, refusal):
    write(glove(), "words")
    monkeypatch.chdir(tmp_path)
    assert_example(reseed.load(Path("words")))
    assert "digits" in refusal("digit")


def test_progress_reaches_the_end_and_can_cancel(write):
    path, calls = write(glove() * 9000), []
    reseed.load(path, progress=lambda done, total: calls.append((done, total)))
    assert len(calls) > 2
    assert calls == sorted(calls)
    assert calls[-1] == (path.stat().st_size,) * 2

    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        reseed.load(path, progress=cancel)


def test_each_option_has_help_and_a_place_in_the_reading():
    assert all(option.metadata["help"].endswith(".") for option in fields(Corrections))
    assert {option.name for option in fields(Corrections)} <= {fact.name for fact in fields(Reading)}


def test_an_option_that_does_not_apply_is_reported():
    assert "label_column option does not apply" in reseed.load(VECTORS, label_column="word").warnings[0]


def test_describe(write):
    text = frame().rename(columns={"group": "gr\x1boup"}).to_csv(sep=";", decimal=",")
    lines = [" ".join(line.split()) for line in describe(reseed.load(write(text))).splitlines()]
    expected = ["Shape: 12 rows x 4 dimensions", "Label column: word", "Vector columns: a, b, c, d"]
    expected += ["Separator: semicolon", "Decimal mark: comma", r"Metadata: gr\x1boup"]
    assert set(expected) <= set(lines)
    assert lines[-1].startswith("Warning: Not used as dimensions")
