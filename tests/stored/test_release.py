"""What Reseed 0.1 stored still means the same rows, which are told apart here by their labels."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.names.document import read_for
from reseed.names.marks import Names
from reseed.names.store import NameStore
from reseed.present.packing import unpack_rows
from reseed.web.state.external_maps import open_view
from reseed.web.state.hub import Hub
from reseed.web.state.old_links import upgraded
from reseed.web.uploads.uploads import read_files

STORED = Path(__file__).parent / "0.1"
CASES = json.loads((STORED / "cases.json").read_text())
FILES = [title for title in CASES if "files" in CASES[title]]


@pytest.fixture
def stored(data_folder):
    shutil.copytree(STORED / "data", data_folder, dirs_exist_ok=True)


def read(title):
    return read_files(
        {name: STORED / "files" / name for name in CASES[title]["files"]}, **CASES[title]["options"]
    )


def marked(marks, space):
    return {mark.title: [space.labels[row] for row in mark.rows] for mark in marks}


def check_link(hub, link):
    view, lost = upgraded(hub, link["view"])
    now, then = open_view(hub, view)[0].study.space.labels, link["mapped"]
    for key in ("selection", "versus"):
        points = unpack_rows(view[key]), unpack_rows(link["view"][key])
        assert {now[point] for point in points[0]} == {then[point] for point in points[1]}
    assert (now[view["row"]], lost) == (then[link["view"]["row"]], 0)
    assert set(then) == set(now) if "inside" in link["view"] else set(then) <= set(now)


@pytest.mark.parametrize("title", FILES)
@pytest.mark.slow
def test_a_link_opens_from_the_recent_files_on_its_rows_and_selection(stored, title):
    for hub in (Hub("noise"), Hub("noise")):  # the first one rewrites the entry
        for link in CASES[title]["links"]:
            check_link(hub, link)


@pytest.mark.parametrize("title", FILES)
def test_a_link_opens_once_its_file_is_opened_again(title):
    (hub := Hub("noise")).spaces.add(read(title))
    for link in CASES[title]["links"]:
        if "map" not in link["view"]:
            check_link(hub, link)


@pytest.mark.parametrize("title", ["blanks", "years"])
def test_a_link_without_data_means_the_servers_own_file(stored, title):
    link = CASES[title]["links"][1]
    check_link(Hub(read(title)), link | {"view": link["view"] | {"data": None}})


def test_a_link_to_all_the_rows_gains_those_that_can_now_be_mapped(stored):
    link = CASES["blanks"]["links"][2]
    view, _ = upgraded(hub := Hub("noise"), link["view"])
    assert (view["subset"]["kind"], len(open_view(hub, view)[0].study.space)) == (
        "first",
        len(link["mapped"]) + 2,
    )


def test_an_uploaded_map_keeps_each_rows_place(stored):
    view, _ = upgraded(hub := Hub("noise"), CASES["blanks"]["links"][-1]["view"])
    live, foreign = open_view(hub, view)
    given = pd.read_csv(STORED / "files" / "map.csv", index_col="name").loc[live.study.space.labels]
    np.testing.assert_allclose(foreign.layout, given, rtol=1e-6)


def test_the_recent_files_are_listed_with_their_corrections(stored):
    listed = {entry.title: entry.options for entry in Hub("noise").recent.listed("")}
    assert listed == {CASES[title]["files"][0]: CASES[title]["options"] for title in FILES} | {"map.csv": {}}


@pytest.mark.parametrize("title", CASES)
def test_names_are_on_their_rows_and_can_be_undone(stored, title):
    space = (
        read(title) if title in FILES else reseed.load(pd.read_csv(STORED / "files" / "years.csv").head(58))
    )
    if title == "transposed":  # the names are of genes, which are rows only where an old link opens the file
        assert not NameStore().read(space).marks
        space = Hub("noise").spaces.get(CASES[title]["links"][0]["view"]["data"])
    store, wanted = NameStore(), CASES[title]["marked"]
    assert marked(store.read(space).marks, space) == wanted
    store.adopt(space)
    assert marked(store.read(space).marks, space) == wanted
    [group] = store.change(space, Names.undone).marks
    assert (marked([group], space), group.note, len(group.among)) == (
        {"Alpha": wanted["Alpha"]},
        "A note",
        40,
    )


def test_names_follow_an_edit_once_their_file_has_been_opened(stored):
    NameStore().adopt(read("blanks"))
    edited = reseed.load(pd.read_csv(STORED / "files" / "birds.csv").sort_values("mass"))
    found = marked(NameStore().read(edited).marks, edited)
    assert {title: set(labels) for title, labels in found.items()} == {
        title: set(labels) for title, labels in CASES["blanks"]["marked"].items()
    }


def test_the_names_of_two_readings_of_a_file_are_joined(stored):
    fewer = read_files({"birds.csv": STORED / "files" / "birds.csv"}, vector_columns=["depth", "flipper"])
    for space in (read("blanks"), fewer):
        NameStore().adopt(space)
    wanted = CASES["blanks"]["marked"] | {"Beta": CASES["blanks"]["other reading"]}
    space = read("blanks")
    assert marked(NameStore().read(space).marks, space) == wanted


def test_a_damaged_file_is_still_known_by_its_name(stored, data_folder):
    for path in data_folder.glob("names/*.json"):
        path.write_text("{")
    with pytest.raises(reseed.InputError, match="damaged"):
        NameStore().read(read("blanks"))


@pytest.mark.parametrize("title", ["blanks", "array"])
def test_exported_names_load_into_their_own_file_and_by_label_into_another(title):
    marks, lost = read_for((STORED / "exported.json").read_bytes(), space := read(title))
    assert (marked(marks, space), lost) == (CASES["blanks"]["marked"], 0)


MISREAD = STORED.with_name("0.1-misread")


@pytest.mark.parametrize(("name", "link"), json.loads((MISREAD / "links.json").read_text()).items())
def test_what_was_stored_of_a_misread_file_is_on_the_same_lines_of_it(data_folder, name, link):
    wanted, view = (
        [row + link["lost"] for row in (1, 4, 9)],
        {key: link[key] for key in ("data", "selection")},
    )

    def selected(hub):
        now = upgraded(hub, view)[0]
        return open_view(hub, now)[0].chosen.rows[unpack_rows(now["selection"])].tolist()

    (hub := Hub("noise")).spaces.add(space := read_files({name: MISREAD / name}))
    assert selected(hub) == wanted
    shutil.copytree(MISREAD / "data", data_folder, dirs_exist_ok=True)
    assert selected(Hub("noise")) == wanted
    assert [mark.rows.tolist() for mark in NameStore().read(space).marks] == [wanted]
