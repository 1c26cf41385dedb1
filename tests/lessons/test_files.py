"""A teacher's own lesson file: the guide's example works, and each mistake gets its sentence."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reseed.errors import InputError
from reseed.lessons.catalog import FOLDER_VARIABLE, catalog
from reseed.lessons.demo import set_up
from reseed.lessons.examples import EXAMPLES
from reseed.lessons.measures import MEASURES
from reseed.lessons.toys import TOYS
from reseed.lessons.word_facts import FACTS

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
# A version 1 file as a teacher may have kept it. It must stay readable, so never edit it.
KEPT = """version = 1
title = "Mine"
question = "Why?"
takeaway = "Ratio $ratio gives {spread 1}, for $5 {{each}}."
[settings]
set = "two-sizes"
[controls]
ratio = [2, 20]
[[maps]]
method = "original"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def takeaway(name, **asked):
    demo = set_up(catalog().get(name), asked)
    return "".join(demo.say(demo.lesson.takeaway))


def test_a_file_in_the_folder_is_a_lesson_and_edits_show_at_once(folder):
    (folder / "mine.toml").write_text(KEPT, encoding="utf-8-sig")
    assert list(catalog().lessons)[-1] == "mine"
    assert takeaway("mine", ratio=20) == "Ratio 20 gives 18.0, for $5 {each}."
    (folder / "mine.toml").write_text(KEPT.replace("Mine", "Edited"))
    assert catalog().get("mine").title == "Edited"


def test_the_guides_example_works(folder):
    (folder / "example.toml").write_text(re.search(r"```toml\n(.*?)```", GUIDE, re.S)[1], encoding="utf-8")
    assert re.search(r"\d+%", takeaway("example"))


def test_the_guide_names_every_set_and_measure():
    names = [*TOYS, *EXAMPLES, *MEASURES, *FACTS]
    assert [name for name in names if not re.search(rf"`\{{?{name}[` ]", GUIDE)] == []


def test_a_lesson_can_map_a_file_beside_it(folder):
    vectors = np.random.default_rng(0).normal(size=(40, 3)) + np.repeat([[0], [30]], 20, axis=0)
    table = pd.DataFrame(vectors, columns=["x", "y", "z"]).assign(kind=np.repeat(["a", "b"], 20))
    table.insert(0, "name", [f"item{row}" for row in range(40)])
    table.to_csv(folder / "class.csv", index=False)
    head = 'version = 1\ntitle = "T"\nquestion = "Q"\ntakeaway = "{points 1} {purity 1}"\n'
    (folder / "own.toml").write_text(head + '[[maps]]\nset = "class.csv"\nperplexity = 10')
    assert takeaway("own") == "40 100%"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "Start the file with the line: version = 1"),
        ("version = 1", "version = 2", "version 2, and this Reseed reads version 1"),
        ('"Mine"', "Mine", "not valid TOML.*line 2"),
        ('"Mine"', "3", "“title” must be text"),
        ("title", "titel", "no key “titel”"),
        ('question = "Why?"', "", "“question” is missing"),
        ("two-sizes", "two-size", "“two-size” is neither a file"),
        ('set = "two-sizes"', "", "needs the name of its data"),
        ("[2, 20]", "[2, 2000]", "“ratio” must be a whole number from 1 to 50, not 2000"),
        ("[2, 20]", "[2, [3]]", "“ratio” must be a whole number"),
        ("[2, 20]", "2", "“controls.ratio” must be a list"),
        ("[2, 20]", "[2]", "“controls.ratio” must have 2 or more"),
        ("[[maps]]", "[[maps]]\n" * 7, "“maps” must have 6 or fewer"),
        ("[[maps]]", "[maps]", "“maps” must be a list"),
        ("[settings]", "order = true\n[settings]", "“order” must be a number"),
        ("ratio = [", "radio = [", "no setting “radio”"),
        ('"original"', '"umap"', "“method” must be one of"),
        ('"original"', '"pca"\nshow = "film"', "need the method tsne"),
        ('"original"', '"pca"\nsmooth = "pca"', "Smoothing goes only with"),
        ('"original"', '"pca"\nnote = 1', r"“maps\[1\].note” must be text"),
        ('"original"', '"pca"\n[[tables]]\nrows = [1]', r"“tables\[1\].rows\[1\]” must be a list"),
        ("{spread 1}", "{spred 1}", "In “takeaway”: .* is not a measure"),
        ("{spread 1}", "{spread 2}", "MAP is a number from 1 to 1"),
        ("{spread 1}", "{cosine 1 cat}", "cosine MAP WORD WORD"),
    ],
)
def test_a_mistake_is_named_and_spares_the_other_lessons(folder, old, new, message):
    (folder / "mine.toml").write_text(KEPT.replace(old, new))
    assert "sizes" in catalog().lessons
    with pytest.raises(InputError, match=f"^mine.toml: .*{message}"):
        catalog().get("mine")


def test_bad_names_encodings_and_folders_are_reported(folder, monkeypatch):
    (folder / "quiz.toml").write_text(KEPT)
    (folder / "wide.toml").write_text(KEPT, encoding="utf-16")
    assert "not playground or quiz" in catalog().problems["quiz"]
    assert "UTF-8" in catalog().problems["wide"]
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder / "missing"))
    assert "not a folder" in catalog().problems[FOLDER_VARIABLE]


@pytest.mark.parametrize("name", [name for name, one in catalog().lessons.items() if "words" in one.controls])
def test_a_takeaway_is_about_the_words_that_are_chosen(name):
    for words in catalog().get(name).controls["words"]:
        assert set(words.split()) <= set(re.findall(r"\w+", takeaway(name, words=words)))
