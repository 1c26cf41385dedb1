import gzip
import json

import numpy as np
import pandas as pd
import pytest

import reseed
from sources.example import GROUPS, VECTORS, WORDS, assert_example, frame, glove, npy, saved

LINES = "\n".join(WORDS) + "\n"
TABLE = frame()[["word", "group"]]
ONE_COLUMN = {
    "lines.txt": LINES,
    "crlf.txt": "\ufeff" + LINES.replace("\n", "\r\n") + "\r\n\r\n",
    "spaced.txt": LINES.replace("\n", "\n\n"),
    "heading.txt": "Word\n" + LINES,
    "latin.txt": LINES.encode("cp1252"),
    "packed.gz": gzip.compress(LINES.encode()),
    "series.csv": pd.Series(WORDS).to_csv(index=False, quoting=1),
    "list.json": json.dumps(WORDS),
    "vocab.json": json.dumps({word: row for row, word in sorted(enumerate(WORDS), key=lambda pair: pair[1])}),
    "rows.json": json.dumps(dict(enumerate(WORDS))),
    "words.npy": npy(np.array(WORDS)),
    "words.xlsx": saved(lambda buffer: TABLE[["word"]].to_excel(buffer, index=False)),
}
MANY_COLUMNS = {
    "table.tsv": TABLE.to_csv(sep="\t", index=False),
    "counter.csv": TABLE.to_csv(),
    "semicolon.txt": TABLE.to_csv(sep=";", index=False),
    "typed.csv": TABLE.to_csv(index=False).replace(",", ", ") + "  \n",
    "title.csv": "Our things\n\n" + TABLE.to_csv(index=False),
    "records.jsonl": TABLE.to_json(orient="records", lines=True),
    "table.parquet": TABLE.to_parquet(),
    "table.xlsx": saved(TABLE.to_excel),
}


@pytest.mark.parametrize("name", [*ONE_COLUMN, *MANY_COLUMNS])
def test_labels_files(write, name):
    space = reseed.load(write(npy()), write((ONE_COLUMN | MANY_COLUMNS)[name], name))
    assert_example(space)
    assert space.metadata.to_dict("list") == ({"group": GROUPS} if name in MANY_COLUMNS else {})
    assert space.reading.labels_file == name


@pytest.mark.parametrize("labels", [WORDS, tuple(WORDS), np.array(WORDS), pd.Series(WORDS)[::1], TABLE])
def test_labels_from_python(labels):
    assert_example(reseed.load(VECTORS, labels))


@pytest.mark.parametrize(
    "words",
    [
        [f"Well, {word}" for word in WORDS],
        ["", *WORDS[1:]],
        [*WORDS[:-1], " "],
        ["{", "}", *WORDS[2:]],
        [f"{n:03}" for n in range(12)],
    ],
)
def test_lines_are_labels_as_written(write, words):
    assert reseed.load(VECTORS, write("\n".join(words) + "\n")).labels == words


def test_classes_as_labels_can_also_colour_the_map(write):
    space = reseed.load(VECTORS, write("0\n1\n" * 6))
    assert space.labels == space.metadata["label"].tolist() == ["0", "1"] * 6


@pytest.mark.parametrize("first", ["nan,nan,nan,nan\n", "1,,,\n"])
def test_a_first_row_with_gaps_keeps_its_label(write, first):
    vectors = write(first + pd.DataFrame(VECTORS).to_csv(header=False, index=False))
    assert_example(reseed.load(vectors, ["vole", *WORDS]).take(range(1, 13)))


def test_categories_do_not_replace_words(write):
    space = reseed.load(write(glove()), GROUPS)
    assert (space.labels, space.metadata["label"].tolist()) == (WORDS, GROUPS)


def test_metadata_is_matched_by_word_in_any_order(write):
    space = reseed.load(write(glove()), write(TABLE[:0:-1].to_csv(index=False), "meta.csv"))
    assert_example(space)
    assert space.metadata["group"].tolist() == ["", *GROUPS[1:]]


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_another_column_of_the_same_words_is_not_taken_for_the_key(write, order):
    table = pd.DataFrame({"opposite": np.roll(WORDS, 1), "word": WORDS, "group": GROUPS})
    space = reseed.load(write(glove()), table[order].reset_index(drop=True))
    assert_example(space)
    assert space.metadata["group"].tolist() == GROUPS


def test_a_space_made_by_hand_is_put_in_order():
    made = reseed.Space(VECTORS, np.arange(12), pd.DataFrame({"group": GROUPS}, index=range(50, 62)))
    assert reseed.load(made).labels == [str(row) for row in range(12)]
    space = reseed.load(made, pd.DataFrame({"word": WORDS, "size": np.arange(12) / 2}))
    assert space.metadata[["group", "size"]].values.tolist() == [[g, i / 2] for i, g in enumerate(GROUPS)]


def test_the_label_column_may_be_in_either_file(write):
    vectors = write(frame().drop(columns="group").to_csv(index=False))
    labels = write(pd.DataFrame({"kind": GROUPS, "n": range(12)}).to_csv(index=False), "meta.csv")
    assert reseed.load(vectors, labels).labels == WORDS
    assert reseed.load(vectors, labels, label_column="kind").labels == GROUPS
    assert reseed.load(vectors, labels, label_column="word").labels == WORDS


@pytest.mark.parametrize("text", [LINES + "vole\n", TABLE[:11].to_csv(sep="\t", index=False)])
def test_one_label_too_many_or_too_few_is_never_slipped_in(write, refusal, text):
    assert "12 vectors but 1" in refusal(VECTORS, write(text))
