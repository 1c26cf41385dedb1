"""Names, tags and notes, through the route and the panels that a page uses."""

import html
import io
import json
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reseed
from export.example import FORMULAS, KINDS, cells, table
from reseed.errors import InputError
from reseed.names import store as storing
from reseed.names.document import exported_form, read_for
from reseed.names.identity import read_from
from reseed.names.marks import Mark, Names
from reseed.names.store import NameStore
from reseed.present.contract.keys import Local, View
from reseed.web.app import create_app
from reseed.web.pages import find_pages
from reseed.web.pages.explore.inside import breadcrumb, map_only_these
from reseed.web.server.access import Access
from reseed.web.state.hub import Hub
from reseed.web.state.visit import Visit
from samples import blobs
from tabs import Tab

VECTORS, GROUPS = blobs([60, 50, 40])
SPACE = reseed.Space(VECTORS, [f"item {i}" for i in range(150)], pd.DataFrame({"group": GROUPS}))
SWEEP = {"perplexities": [8, 20], "seeds": [0, 1, 2]}
FIRST, SAMPLES = list(range(60)), Path(__file__).parent / "samples"
STORED = reseed.Space(np.arange(24, dtype=np.float32).reshape(8, 3), list("abcdefgh"))


def started(access=None):
    client = create_app(Hub(SPACE), access=access).server.test_client()
    if access:
        client.get(access.link("/"))
    return client


@pytest.fixture(scope="module")
def client():
    return started()


@pytest.fixture
def tab(client):
    return Tab(client, **SWEEP).wait().select(FIRST, all=True)


def change(tab, **asked):
    return tab.client.post("/_reseed/names", json=tab.question() | {"change": asked}).json


def give(tab, shown=None, **given):
    return change(tab, given=(shown or {}) | given, shown=shown or {})


def saved(space=SPACE):
    return [(mark.title, mark.rows.tolist()) for mark in NameStore().read(space).marks]


def tag(space, text, rows=(0,), store=None):
    return (store or NameStore()).change(
        space, lambda names: names.merged(text, [Mark(np.array(rows), tag=text)])
    )


def test_a_name_a_note_and_tags_are_shown_and_undone_step_by_step(tab):
    give(tab, name="Alpha", note="Looks real", tags="keep, odd")
    assert "Alpha" in tab.text("clusters")
    assert all(word in tab.text("pane", "verdict") for word in ("Alpha", "Looks real", "keep, odd"))
    states = [saved()]
    give(tab, {"name": "Alpha", "note": "Looks real"}, name="Beta")
    states.append(saved())
    change(tab.select([0, 1]), untag="odd")
    assert dict(saved()) == {"keep": FIRST, "Beta": FIRST, "odd": FIRST[2:]}
    for state in (*reversed(states), []):
        assert change(tab, undo=True)["said"].startswith("Undone")
        assert saved() == state
    assert change(tab, undo=True) == {"error": "There is nothing to undo."}


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 2},
        {"seeds": [5, 6, 7], "perplexities": [10, 15]},
        {"subset": {"kind": "sample", "count": 110}},
    ],
)
def test_a_name_finds_its_cluster_in_another_map_and_back(tab, client, other):
    give(tab, name="Alpha")
    there = Tab(client, **SWEEP | other).wait()
    rows = table(there.export("table.json").data, "json").dropna(subset="map_x")
    assert set(rows.group[rows.cluster_name == "Alpha"]) == {0}
    give(there.select(np.flatnonzero(rows.group == 1), all=True), name="Beta")
    rows = table(tab.export("table.json").data, "json")
    assert rows.index[rows.cluster_name == "Beta"].tolist() == list(range(60, 110))


def test_a_name_does_not_spread_to_a_cluster_that_is_mostly_other_rows(tab):
    give(tab.select(FIRST[:20]), name="A third")
    rows = table(tab.export("table.json").data, "json")
    assert "A third" not in set(rows.cluster_name)
    assert rows.my_name.dropna().index.tolist() == FIRST[:20]


def test_a_verdict_calls_its_neighbour_by_the_users_name(tab):
    for group, name in enumerate(names := ("Alpha", "Beta", "Gamma")):
        give(tab.select(np.flatnonzero(group == GROUPS), all=True), name=name)
    listed = json.loads(tab.export("verdicts.json").data)["consensus"]
    told = [
        (one["name"], text)
        for one in listed
        for text in (one["sentence"], one["checks"]["cosine"]["summary"])
    ]
    quoted = [(name, other) for name, text in told for other in re.findall("“(.*?)”", text)]
    assert sorted(name for name, _ in quoted) == sorted(names)
    assert all(other in set(names) - {name} for name, other in quoted)


def test_two_tabs_keep_each_others_work(tab, client):
    other = Tab(client, **SWEEP).select(FIRST, all=True)
    give(tab, name="Alpha")
    revision = NameStore().read(SPACE).revision
    give(other, note="From the other tab")
    assert [(one.name, one.note) for one in NameStore().read(SPACE).marks] == [
        ("Alpha", "From the other tab")
    ]
    assert "Another tab has changed this name to “Alpha”" in give(other, name="Beta")["error"]
    assert "Another tab" in change(tab, undo=True, revision=revision)["error"]
    assert saved() == [("Alpha", FIRST)]


def test_changes_made_at_once_are_all_kept():
    threads = [threading.Thread(target=tag, args=(SPACE, f"t{i}")) for i in range(12)]
    for act in (threading.Thread.start, threading.Thread.join):
        list(map(act, threads))
    assert len(saved()) == 12


def test_a_killed_process_loses_nothing_that_it_had_saved():
    script = """import itertools, numpy as np, reseed
from reseed.names.marks import Mark
from reseed.names.store import NameStore
space = reseed.Space(np.arange(24, dtype=np.float32).reshape(8, 3))
for i in itertools.count():
    NameStore().change(space, lambda names: names.merged("tag", [Mark(np.array([1]), tag=str(i))]))
    print(i, flush=True)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        told = [process.stdout.readline().strip() for _ in range(20)]
        process.kill()
    assert [title for title, _ in saved(STORED)][:20] == told
    assert "after" in tag(STORED, "after").tags


def test_names_and_undo_outlive_the_server_and_stay_out_of_the_cache(tab, data_folder):
    give(tab, name="Alpha")
    assert [json.loads(path.read_text())["version"] for path in data_folder.glob("names/*.json")] == [2]
    storing._READ.clear()
    again = Tab(started(), **SWEEP).wait()
    assert "Alpha" in again.text("clusters")
    assert change(again, undo=True)["said"] == "Undone: name “Alpha”."


def test_each_visitor_of_a_class_has_their_own(tab):
    give(tab, name="Teacher's")
    client = started(Access.with_new_token())
    ann, bob = (Tab(client, visitor=who, **SWEEP).wait().select(FIRST, all=True) for who in ("ann", "bob"))
    give(ann, name="Ann's")
    assert "Ann's" in ann.text("clusters")
    seen = bob.text("clusters") + bob.text("names-body") + bob.export("table.csv").data.decode()
    seen += bob.get("clusters?run=pca").text
    assert "Ann's" not in seen
    assert "Teacher's" not in seen
    assert saved() == [("Teacher's", FIRST)]


def test_a_student_gets_their_names_back_with_their_code():
    client = started(Access.with_new_token())
    ann, later = (Tab(client, visitor=who, **SWEEP).wait().select(FIRST, all=True) for who in ("ann", "new"))
    give(ann, name="Ann's")
    [code] = re.findall(r"\w{4}-\w{4}-\w{4}", ann.text("clusters"))
    assert "Ann's" not in later.text("clusters")
    for wrong in ("", code[:4], "0000-0000-0000"):
        assert "under that code" in change(later, code=wrong)["error"]
    later.local["visitor"] = change(later, code=f" {code.upper()} ")["visitor"]
    give(later, tags="again")
    assert all(text in tab.text("names-body") for text in ("Ann's", "again", code) for tab in (ann, later))


def test_a_link_to_an_inner_view_holds_no_name_of_the_users_but_the_page_shows_it(tab):
    give(tab, name="Secret", tags="Hidden")
    visit = Visit(Hub(SPACE), find_pages()[""], "", View(tab.view), Local(tab.local))
    does = json.loads(html.unescape(re.search('data-does="(.*?)"', str(map_only_these(visit)))[1]))
    assert not re.search("Secret|Hidden", json.dumps(does))
    inner = replace(visit, view=View(tab.view | does["view"]))
    assert "Secret (60)" in str(breadcrumb(inner))


def test_the_page_says_how_many_rows_an_edit_took_away(tab):
    give(tab, name="Alpha")
    edited = Tab(create_app(Hub(SPACE.take(np.arange(149, 1, -1)))).server.test_client(), **SWEEP).wait()
    assert all(
        text in edited.text("clusters") for text in ("Alpha", "2 rows that you named or tagged could not")
    )


def test_a_removal_names_its_mark_and_so_may_follow_another_change(tab):
    give(tab, name="Alpha", tags="one, two")
    keys = {mark.title: mark.key for mark in NameStore().read(SPACE).marks}
    assert [change(tab, remove=keys[title])["said"] for title in ("one", "Alpha")][
        1
    ] == "Saved: remove “Alpha”."
    assert "nothing was removed" in change(tab, remove=keys["one"])["error"]
    assert saved() == [("two", FIRST)]


@pytest.mark.parametrize("rows", [FIRST, FIRST[3:]])
def test_loading_an_older_file_keeps_a_newer_name_and_says_so(tab, rows):
    older = Names((Mark(np.array(rows), "Old", "Lost note"), Mark(np.arange(60, 110), "Beta")))
    give(tab, name="New")
    content = exported_form(older, SPACE)
    source = tab.upload({"n.json": content})
    assert "Kept your “New” where the file has “Old”" in change(tab, load={"source": source})["said"]
    assert [(one.name, one.note) for one in NameStore().read(SPACE).marks] == [
        ("New", "Lost note"),
        ("Beta", ""),
    ]


def test_a_class_cannot_fill_the_disk(monkeypatch):
    monkeypatch.setattr(storing, "MOST_VISITOR_BYTES", 600)
    store = NameStore("ann")
    tag(SPACE, "few", store=store)
    with pytest.raises(InputError, match="Each visitor may keep"):
        tag(SPACE, "many", range(150), store)
    assert list(store.read(SPACE).tags) == ["few"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("what", ["table", "coordinates", "selection"])
def test_they_reach_the_tables(tab, what, kind):
    give(tab, name="Alpha", note="Two\nlines", tags="b, a")
    row = table(tab.export(f"{what}.{kind}").data, kind).iloc[0]
    assert list(row[["cluster_name", "my_name", "my_tags", "my_note"]]) == [
        "Alpha",
        "Alpha",
        "a, b",
        "Two\nlines",
    ]


def test_they_reach_the_notebooks_handle(tab, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    give(tab, name="Alpha")
    with reseed.show(SPACE, block=False) as dashboard:
        assert dashboard.names.my_name.dropna().to_dict() == dict.fromkeys(FIRST, "Alpha")


def test_they_stay_text(tab):
    markup = "</script><img src=x onerror=alert(1)>"
    give(tab, name=markup, note=markup, tags=FORMULAS[0])
    shown = [tab.markup("clusters"), tab.markup("pane", "verdict"), tab.markup("names-body")]
    for page in (*shown, tab.export("report.html").data.decode(), tab.export("map.svg").data.decode()):
        assert "<img src=x" not in page
        assert "</script><img" in html.unescape(page)
    heads, first, *_ = cells(tab.export("table.csv").data)
    assert first[heads.index("my_tags")] == "'=1+1"


def test_text_past_a_limit_is_refused_whole(tab):
    assert "at most 200 characters" in give(tab, name="x" * 201, tags="fine")["error"]
    assert saved() == []


def test_they_follow_a_file_through_a_correction_and_no_other_file(tmp_path):
    for name, vectors in ("a.csv", VECTORS), ("b.csv", VECTORS + 1):
        pd.DataFrame(vectors).add_prefix("v").to_csv(tmp_path / name, index=False)

    def opened(name, **options):
        return read_from(reseed.load(tmp_path / name, **options), tmp_path / name)

    tag(opened("a.csv"), "kept")
    assert saved(opened("a.csv", vector_columns=["v0:v3"], standardize=True)) == [("kept", [0])]
    assert saved(opened("b.csv")) == []


def test_an_exported_file_loads_by_row_or_else_by_label():
    content = exported_form(Names((Mark(np.array([0, 1, 149]), "Alpha"),)), SPACE)
    [mark], lost = read_for(content, SPACE)
    assert (mark.name, mark.rows.tolist(), lost) == ("Alpha", [0, 1, 149], 0)
    [mark], lost = read_for(content, reseed.Space(VECTORS[:100] + 1, SPACE.labels[99::-1]))
    assert (mark.rows.tolist(), lost) == ([98, 99], 1)
    with pytest.raises(InputError, match="given to other data"):
        read_for(content, replace(SPACE, vectors=VECTORS + 1, labels=None))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_exported_sample_of_version_1_loads(encoding):
    marks, _ = read_for((SAMPLES / "exported-1.json").read_text("utf-8").encode(encoding), STORED)
    assert [(one.name, one.note, one.tag, one.rows.tolist()) for one in marks] == [
        ("Café", "A note", "", [0, 1, 2]),
        ("", "", "odd", [2, 7]),
    ]


def test_the_saved_sample_of_version_1_is_found_and_can_be_undone(data_folder):
    shutil.copytree(SAMPLES / "saved-1", data_folder / "names")
    assert saved(STORED) == [("Café", [0, 1, 2]), ("odd", [2, 7])]
    assert NameStore().read(STORED).marks[0].among.tolist() == [0, 1, 2, 3, 4]
    NameStore().change(STORED, Names.undone)
    assert saved(STORED) == [("Café", [0, 1, 2]), ("odd", [7])]


@pytest.mark.parametrize(
    ("content", "sentence"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format": "reseed-names", "version": 3}', "newer Reseed")],
)
def test_a_file_that_cannot_be_read_is_never_overwritten(tab, data_folder, content, sentence):
    give(tab, name="Alpha")
    [path] = data_folder.glob("names/*.json")
    path.write_text(content)
    assert sentence in give(tab, tags="new")["error"]
    assert sentence in tab.text("clusters")
    assert path.read_text() == content
    if sentence == "damaged":
        change(tab, afresh=True)
        assert "said" in give(tab, tags="new")
        assert [one.read_text() for one in data_folder.glob("names/*.damaged-*")] == [content]


def test_compare_shows_them_as_text(tab, client):
    give(tab, name="<img src=x>")
    assert Tab(client, "/compare", **SWEEP).wait().find("compare-tab", ".compare-flow rect", "<img src=x>")


def test_the_users_table_comes_back_with_its_headings_and_their_names(client):
    table = pd.DataFrame({"text": SPACE.labels, "label": GROUPS}).join(pd.DataFrame(VECTORS).add_prefix("v"))
    tab = Tab(client).open("mine.csv", table.to_csv(index=False).encode()).set(**SWEEP).wait()
    give(tab.press("clusters", selector=".cluster"), name="Rates", tags="done")
    back = pd.read_csv(io.BytesIO(tab.export("table.csv").data))
    pd.testing.assert_frame_equal(back[table.columns], table, check_dtype=False)
    named = back[back.my_name == "Rates"]
    assert named.index.tolist() == FIRST
    assert set(named[["cluster_name", "cluster_kind", "my_tags"]].stack()) == {"Rates", "distinct", "done"}
