"""Names follow their rows into an edited file, and into no other."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import reseed
from reseed._util import saving
from reseed.names import fingerprints
from reseed.names import store as storing
from reseed.names.document import exported_form, read_for
from reseed.names.identity import read_from
from reseed.names.marks import Mark, Names
from reseed.names.store import NameStore

RANDOM = np.random.default_rng(0)
VALUES = pd.DataFrame(RANDOM.normal(size=(40, 4)).round(3), columns=["bill", "depth", "wing", "mass"])
WORDS = ["".join(RANDOM.choice(list("abcdefgh"), 9)) for _ in range(40)]
TABLES = {
    "no labels": VALUES,
    "labels": VALUES.assign(name=WORDS),
    "a counter": VALUES.assign(id=range(40)),
    "ids and classes": VALUES.assign(kind=["a", "b"] * 20, sample_id=RANDOM.permutation(10**6)[:40]),
}
NAMED = {3, 4, 5, 20, 39}


@pytest.fixture
def opened(tmp_path):
    """Saves a table and opens it as the page does. A table's index says which row each was at first."""

    def open_table(table, name="t.csv", **options):
        table.to_csv(tmp_path / name, index=False)
        space = read_from(reseed.load(tmp_path / name, **options), tmp_path / name)
        NameStore().adopt(space)
        object.__setattr__(space, "index", table.index)
        return space

    return open_table


def give(space, name="Alpha", first=NAMED):
    rows = np.flatnonzero(np.isin(range(len(space)) if space.index is None else space.index, list(first)))
    NameStore().change(space, lambda names: names.merged(name, [Mark(rows, name)]))


def named(space):
    return {mark.name: set(space.index[mark.rows]) for mark in NameStore().read(space).marks}


def renumbered(table):
    return table.assign(id=range(len(table))) if "id" in table else table


EDITS = {
    "sorted": lambda table: table.sort_values("mass"),
    "sorted and renumbered": lambda table: renumbered(table.sort_values("mass")),
    "a row added": lambda table: renumbered(
        pd.concat([table.head(1).assign(bill=9.5).set_axis([99]), table])
    ),
    "a column added": lambda table: table[::-1].assign(tail=RANDOM.normal(size=40)),
    "columns moved": lambda table: table.iloc[::-1, ::-1],
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("kind", ["no labels", "a counter"])
def test_names_follow_the_content_of_their_rows(opened, kind, edit):
    give(opened(TABLES[kind]))
    assert named(opened(EDITS[edit](TABLES[kind]), "renamed.csv")) == {"Alpha": NAMED}


@pytest.mark.parametrize("kind", ["labels", "a counter", "ids and classes"])
def test_a_row_whose_values_were_corrected_is_known_by_its_id(opened, kind):
    give(opened(TABLES[kind]))
    table = TABLES[kind].copy()
    table.loc[[4, 20], "mass"] = 7.5, 8.5
    assert named(opened(table[::-1])) == {"Alpha": NAMED}


@pytest.mark.parametrize(
    ("kind", "name", "follows"),
    [
        ("labels", "t.csv", True),
        ("ids and classes", "t.csv", True),
        ("labels", "other.csv", False),
        ("a counter", "t.csv", False),
        ("no labels", "t.csv", False),
    ],
)
def test_with_all_values_new_only_real_ids_in_the_same_file_show_the_same_items(opened, kind, name, follows):
    give(opened(TABLES[kind]))
    other = TABLES[kind].assign(**{heading: RANDOM.normal(size=40) for heading in VALUES})
    assert named(opened(other[::-1], name)) == ({"Alpha": NAMED} if follows else {})


def test_the_same_labels_in_another_study_do_not_take_the_names(opened):
    give(opened(TABLES["labels"]))
    other = (VALUES + 1).add_prefix("gdp ").assign(name=WORDS)
    assert named(opened(other)) == {}
    give(reseed.load(other))
    assert not NameStore().read(reseed.load(other.assign(**(VALUES + 2).add_prefix("gdp ")))).marks


@pytest.mark.parametrize("kind", TABLES)
def test_rows_that_are_gone_are_counted_and_come_back_with_what_was_named_meanwhile(
    opened, kind, data_folder
):
    table = TABLES[kind]
    give(whole := opened(table))
    give(whole, "Gone", {7, 8})
    part = opened(renumbered(table.drop([4, 7, 8, 30])))
    assert named(part) == {"Alpha": NAMED - {4}, "Gone": set()}
    assert NameStore().read(part).rows_away == 3
    give(part, "Beta", {10, 11})
    for space in (whole, opened(table)):
        assert named(space) == {"Alpha": NAMED, "Gone": {7, 8}, "Beta": {10, 11}}
    for _ in range(2):
        NameStore().change(part, Names.undone)
    assert (named(whole), len(list(data_folder.glob("names/*.json")))) == ({"Alpha": NAMED}, 1)


def test_names_outlast_a_chain_of_changes_that_each_keep_them(opened):
    give(opened(VALUES))
    opened(table := VALUES.assign(remark=WORDS))
    assert named(opened(table, standardize=True)) == {"Alpha": NAMED}
    assert named(opened(table, vector_columns=["bill", "wing"])) == {"Alpha": NAMED}
    assert named(opened(table.drop(columns="mass")[::-1], "last.csv")) == {"Alpha": NAMED}


def test_copies_of_a_row_are_told_apart_by_their_other_cells(opened):
    table = pd.concat([VALUES.assign(site="north"), VALUES.assign(site="south")], ignore_index=True)
    give(opened(table), first={3, 44})
    assert named(opened(table[::-1])) == {"Alpha": {3, 44}}


def test_new_rows_do_not_count_against_a_group(opened):
    give(opened(VALUES))
    grown = opened(pd.concat([(VALUES + 0.01).set_axis(range(40, 80)), VALUES]))
    assert NameStore().read(grown).marks[0].among.tolist() == list(range(40, 80))


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_an_array_is_followed_too_however_large(monkeypatch, form):
    monkeypatch.setattr("reseed.names.sheet.ALL_KNOWN_UP_TO", 10)
    vectors = np.float32(RANDOM.normal(size=(40, 30)) * (RANDOM.random((40, 30)) < 0.3))
    give(reseed.Space(form(vectors)))
    assert NameStore().read(reseed.Space(vectors[::-1])).marks[0].rows.tolist() == sorted(
        39 - row for row in NAMED
    )


def test_the_hashes_are_those_in_files_already_saved():
    space = reseed.Space(np.float32([[0.5, -0.0, np.nan], [1, 2, 3]]), ["é", "b"])
    prints = fingerprints.fingerprints_of(space, np.arange(1), fingerprints.Fingerprints())
    assert {recipe: hashes.tolist() for recipe, hashes in prints.hashes.items()} == {
        ("label",): [40942003452757],
        ("vector", "3"): [231006816039562],
    }


def test_long_labels_make_no_large_file_and_still_find_their_rows():
    space = reseed.Space(np.float32(VALUES), ["x" * 100_000 + word for word in WORDS])
    content = exported_form(Names((Mark(np.arange(30), "Alpha"),)), space)
    [mark], lost = read_for(content, replace(space, vectors=space.vectors + 1, labels=space.labels[::-1]))
    assert (len(content) < 10_000, mark.rows.tolist(), lost) == (True, list(range(10, 40)), 0)


def test_where_room_is_short_the_names_are_saved_without_fingerprints(opened, monkeypatch, data_folder):
    monkeypatch.setattr(storing, "MOST_BYTES", 600)
    give(space := opened(TABLES["labels"]))
    [path] = data_folder.glob("names/*.json")
    assert (named(space), json.loads(path.read_text())["fingerprints"]) == ({"Alpha": NAMED}, [])


def test_a_change_waits_for_a_reader_as_it_must_on_windows(opened, monkeypatch):
    give(space := opened(VALUES))
    rename, refusals = saving.Path.replace, [PermissionError(13, "Access is denied")] * 2

    def replace_unless_read(path, target):
        if refusals:
            raise refusals.pop()
        return rename(path, target)

    monkeypatch.setattr(saving, "_PAUSES", (0, 0, 0))
    monkeypatch.setattr(saving.Path, "replace", replace_unless_read)
    give(space, "Beta", {1})
    assert (list(named(space)), refusals) == (["Alpha", "Beta"], [])
