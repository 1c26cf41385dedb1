"""Whatever is written can be read back, and whatever is damaged is read or refused, but never crashes."""

import csv
import io
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import reseed
from sources.example import VECTORS, frame, glove, npy, records, word2vec_binary

AWKWARD = st.sampled_from(
    ["nan", "007", "1e5", '"', "</s>", "\x85", "\u2028", "\xa0", ",", ";", "#", "NA", "-"]
)


def words(without):
    characters = st.characters(codec="utf-8", exclude_characters=without, min_codepoint=9)
    return AWKWARD | st.text(characters, min_size=1, max_size=8)


@st.composite
def spaces(draw, labels):
    """The example's rows come first, as the ordinary part that any real file has."""
    extra = draw(st.lists(labels, min_size=1, max_size=8))
    values = st.floats(width=32, allow_nan=False, allow_infinity=False)
    vectors = draw(arrays(np.float32, (len(extra), 4), elements=values))
    return [f"w{row}" for row in range(12)] + extra, np.vstack([VECTORS.astype(np.float32), vectors])


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("round") / "data"

    def load(content, vectors=None):
        path.write_bytes(content)
        return reseed.load(path) if vectors is None else reseed.load(vectors, path)

    return load


def assert_same(space, labels, vectors):
    assert space.labels == labels
    np.testing.assert_array_equal(space.vectors, vectors)


CONTROLS = "".join(map(chr, range(9, 32)))
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])


@given(spaces(words(CONTROLS + " ")), st.booleans(), st.sampled_from(["\n", "\r\n", " \n"]), ENCODINGS)
@pytest.mark.slow
def test_word_text(load, space, header, end, encoding):
    text = f"{len(space[0])} 4\n" * header + glove(*space)
    assert_same(load(text.replace("\n", end).encode(encoding)), *space)


@given(spaces(words(" \n")), st.sampled_from([b"", b"\n"]))
def test_word_binary(load, space, end):
    assert_same(load(word2vec_binary(*space, end)), *space)


@given(spaces(words("")), st.sampled_from([",.", ";,", "\t.", "\t,", "|.", ",,"]), st.booleans(), ENCODINGS)
def test_delimited(load, space, marks, header, encoding):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=marks[0])
    writer.writerows([["name", "a", "b", "c", "d"]] * header)
    for label, vector in zip(*space, strict=True):
        writer.writerow([label, *(str(value).replace(".", marks[1]) for value in vector)])
    assert_same(load(text.getvalue().encode(encoding)), *space)


@given(spaces(words("")), st.booleans())
def test_json_lines(load, space, escaped):
    rows = ({"text": label, "v": vector.tolist()} for label, vector in zip(*space, strict=True))
    assert_same(load("\n".join(json.dumps(row, ensure_ascii=escaped) for row in rows).encode()), *space)


@given(spaces(words(CONTROLS)), st.sampled_from(["\n", "\r\n"]), ENCODINGS)
def test_labels(load, space, end, encoding):
    assert_same(load((end.join(space[0]) + end).encode(encoding), space[1]), *space)


@pytest.mark.parametrize(
    "content",
    [glove().encode(), word2vec_binary(), frame().to_csv().encode(), json.dumps(records()).encode(), npy()],
    ids=["glove", "binary", "csv", "json", "npy"],
)
@given(start=st.integers(0, 400), length=st.integers(0, 400), patch=st.binary(max_size=4))
def test_damage_never_crashes(load, content, start, length, patch):
    with suppress(reseed.InputError):
        space = load(content[:start] + patch + content[start + length :])
        assert np.isfinite(space.prepared[space.mappable]).all()
        assert len(space.labels or space) == len(space.metadata) == len(space)
