"""The table's pages, and search, without a browser."""

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.explain.nearest import nearest_to
from reseed.prepare.text.sentences import Embedded
from reseed.present.colors import keep_label_colors, label_slots
from reseed.present.packing import unpack_rows
from reseed.present.scenes import column_values
from reseed.space.categories import categories_of
from reseed.space.finding import find, texts_in
from reseed.space.reading import Reading
from reseed.web.app import create_app
from reseed.web.layout import search
from reseed.web.layout.settings_dialog import change_of, fill_form
from reseed.web.state.hub import Hub
from samples import blobs
from tabs import Tab, tab_on

VECTORS, GROUPS = blobs([100, 80, 70])
LABELS = ["driver", "a river bank", "River", "Straße", "\ud800", *(f"w{row}" for row in range(5, 250))]
COLUMNS = pd.DataFrame(
    {
        "topic": np.array(["b", "A", None], object)[GROUPS],
        "size": np.where(np.arange(250) == 0, np.nan, np.arange(250) % 50),
        "id": 2**60 + np.arange(250),
        "list": [[row] for row in range(250)],
    }
)
SPACE = reseed.Space(VECTORS, LABELS, COLUMNS)


@pytest.fixture(scope="module")
def client():
    return create_app(Hub(SPACE)).server.test_client()


def ask(client, route="page", **asked):
    return client.post(f"/_reseed/rows/{route}", json={"view": {}} | asked)


def test_pages_hold_every_row_once_as_it_was_written(client):
    rows = [row for start in (0, 100, 200) for row in ask(client, startRow=start).json["rowData"]]
    assert [row["row"] for row in rows] == [str(row) for row in range(250)]
    assert [rows[1][f"own-{place}"] for place in range(5)] == [
        "a river bank",
        "b",
        "1",
        str(2**60 + 1),
        "[1]",
    ]


@pytest.mark.parametrize("way", ["asc", "desc"])
def test_sorting_ignores_case_and_puts_blanks_last(client, way):
    sorts = [{"colId": "own-1", "sort": way}, {"colId": "own-2", "sort": "desc"}]
    pages = [ask(client, sortModel=sorts, startRow=start).json["rowData"] for start in (0, 100, 200)]
    keys = COLUMNS.assign(topic=COLUMNS["topic"].str.lower())
    expected = keys.sort_values(["topic", "size"], ascending=[way == "asc", False], kind="stable")
    assert [int(row["point"]) for page in pages for row in page] == expected.index.tolist()


@pytest.mark.parametrize(
    ("column", "condition", "rows"),
    [
        ("own-0", {"type": "contains", "filter": "RIVER"}, [0, 1, 2]),
        ("own-0", {"type": "equals", "filter": "STRASSE"}, [3]),
        ("own-0", {"type": "startsWith", "filter": "riv"}, [2]),
        ("own-0", {"type": "endsWith", "filter": "."}, []),
        ("own-1", {"type": "blank"}, range(180, 250)),
        ("own-1", {"type": "notEqual", "filter": "b"}, range(100, 250)),
        ("own-2", {"type": "inRange", "filter": 0, "filterTo": 0.5}, [50, 100, 150, 200]),
        ("own-2", {"type": "blank"}, [0]),
        ("own-3", {"type": "equals", "filter": str(2**60 + 7)}, [7]),
    ],
)
def test_filters(client, column, condition, rows):
    assert unpack_rows(ask(client, "passing", filterModel={column: condition}).json["rows"]).tolist() == [
        *rows
    ]


@pytest.mark.parametrize(
    "asked",
    [
        {"startRow": "1"},
        {"sortModel": [1]},
        {"filterModel": {"own-0": 5}},
        {"filterModel": {"own-0": {"type": "inRange"}}},
        {"filterModel": {"own-2": {"type": "equals", "filter": "x"}}},
    ],
)
def test_a_question_that_no_grid_would_ask_is_refused(client, asked):
    assert ask(client, **asked).status_code == 400


def test_a_files_cells_are_shown_as_written_and_sorted_and_filtered_by_value(tmp_path):
    days = pd.date_range("2021-03-01", periods=250)[::-1].strftime("%d/%m/%Y")
    table = pd.DataFrame(
        {"name": range(250), "seen": days, "a": [f"{1234567 + row}.80" for row in range(250)]}
    )
    table.assign(b=VECTORS[:, 0]).to_csv(tmp_path / "t.csv", index=False)
    client = create_app(Hub(reseed.load(tmp_path / "t.csv", label_column="name"))).server.test_client()
    first = ask(client, sortModel=[{"colId": "own-1", "sort": "asc"}]).json["rowData"][0]
    assert (first["own-1"], first["own-2"]) == ("01/03/2021", "1234816.80")
    for column, condition, rows in (
        ("own-1", {"type": "lessThanOrEqual", "dateFrom": "2021-03-02 00:00:00"}, [248, 249]),
        ("own-2", {"type": "equals", "filter": 1234569.8}, [2]),
    ):
        assert (
            unpack_rows(ask(client, "passing", filterModel={column: condition}).json["rows"]).tolist() == rows
        )
    assert ask(client, filterModel={"own-1": {"type": "equals", "dateFrom": "soon"}}).status_code == 400


def test_an_equal_text_comes_first_then_a_whole_word_and_mapped_rows_before_others():
    texts, mapped = texts_in(SPACE), np.ones(250, bool)
    assert [one.text for one in find(texts, "river", mapped, 8).best] == ["River", "a river bank", "driver"]
    mapped[1:3] = False
    assert [one.text for one in find(texts, "river", mapped, 8).best] == ["River", "driver", "a river bank"]


def test_search_is_by_meaning_only_where_reseed_embedded_the_texts(client, monkeypatch):
    monkeypatch.setattr(search, "embed_texts", lambda texts, model: Embedded(VECTORS[[42]], "english", []))
    embedded = reseed.Space(VECTORS, LABELS[5:] + LABELS[:4] + ["x"], reading=Reading(text_column="text"))
    tabs = Tab(client), Tab(create_app(Hub(embedded)).server.test_client())
    for tab in tabs:
        tab.local["find"] = "stream"
    assert tabs[0].text("matches") == "No text matches."
    assert "Nearest in meaningw471.00" in tabs[1].text("matches")


def test_a_rows_neighbours_by_distance_are_exact():
    distances = np.linalg.norm(VECTORS - VECTORS[7], axis=1)
    near, values = nearest_to(SPACE, 7, "euclidean", 10)
    assert near.tolist() == np.argsort(distances)[1:11].tolist()
    assert values == pytest.approx(distances[near])


def test_a_label_keeps_its_colour_in_a_part_of_the_rows():
    keep_label_colors(part := SPACE.take(np.arange(100)), SPACE)
    names, _ = categories_of(part.metadata["topic"])
    assert (names, label_slots(part.metadata["topic"], names)) == (["b"], [1])


def test_of_more_labels_than_colours_the_common_keep_theirs_and_no_two_share_one():
    labels = np.repeat([f"class {i}" for i in range(40)], range(45, 5, -1))
    whole = reseed.Space(np.ones((len(labels), 2), np.float32), metadata=pd.DataFrame({"kind": labels}))

    def slots(space):
        legend = column_values("kind", space.metadata["kind"])
        looks = {one["label"]: (*one["color"], one["symbol"]) for one in legend["swatches"][1:]}
        assert len(set(looks.values())) == len(looks)
        return looks

    everywhere = slots(whole)
    for rows in (np.arange(0, len(labels), 7), np.arange(500, len(labels)), np.arange(800, len(labels), 2)):
        keep_label_colors(part := whole.take(rows), whole)
        shared = slots(part).keys() & everywhere.keys()
        assert shared
        assert {name: slots(part)[name] for name in shared} == {name: everywhere[name] for name in shared}


def test_blank_cells_are_no_label():
    space = reseed.Space(VECTORS, metadata=pd.DataFrame({"team": np.array(["zed", "  ", "amy"])[GROUPS]}))
    tab = tab_on(
        Hub(space), "/compare", perplexities=[8, 20], seeds=[0, 1], tab="labels", column="team"
    ).wait()
    assert "Left out for having no value: 80 rows" in tab.text("compare-tab")
    assert tab.texts("compare-tab", ".labels li > button") == ["amy", "zed"]


def test_listed_labels_that_an_opened_map_lacks_are_named():
    placed = pd.DataFrame(VECTORS[:200, :2], columns=["x", "y"]).reindex(range(250))
    hub, view = Hub(reseed.Space(VECTORS, LABELS, placed)), {"map": "x,y"}
    form = fill_form(hub, view) | {"kind": "words", "words": "\n".join(LABELS[100:201])}
    tab = tab_on(hub, **view).set(**change_of(hub, view, form))
    assert "Not on the opened map, and left out: w200." in tab.text("showing", "notes")
