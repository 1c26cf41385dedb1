"""Every output shows the list that is on screen: the same groups, in the same order, with the same words."""

import io
import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

import reseed
from export.example import table
from export.test_report import data_of
from reseed.cli import main
from reseed.present.packing import unpack_rows
from reseed.web.app import create_app
from reseed.web.state.hub import Hub
from samples import blobs
from tabs import Tab, text_of

SWEEP = {"perplexities": [8, 20], "seeds": [0, 1, 2]}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """Three blobs, a cloud that has no gap in it, and two rows that cannot be mapped."""
    vectors, groups = blobs([40, 30, 25, 120])
    vectors[[3, 50]] = np.nan
    frame = pd.DataFrame(vectors).add_prefix("dim_")
    frame.insert(0, "label", [f"{['ant', 'bee', 'cat', 'dog'][g]} {row}" for row, g in enumerate(groups)])
    frame.to_csv(path := tmp_path_factory.mktemp("source") / "animals.csv", index=False)
    return path


@pytest.fixture(scope="module")
def client(file):
    return create_app(Hub(reseed.load(file))).server.test_client()


def listed_in(markup):
    """The name, size and kind of each group in the page's list."""
    rows = re.findall(r'<div class="entry".*?</button>', markup)
    parts = r'class="name">(.*?)<', r'class="size">(.*?)<', r'class="chip".*?aria-label="(\w+)"'
    found = [[unescape(re.search(part, row)[1]) for part in parts] for row in rows]
    return [(name, int(size), kind) for name, size, kind in found]


def counted(rows):
    """The same, from a table with a line for each row."""
    groups = rows.groupby("cluster")
    return [(one["cluster_name"].iloc[0], len(one), one["cluster_kind"].iloc[0]) for _, one in groups]


def tabled_in(page):
    """The same, from the table that a report opens with."""
    lines = re.findall(
        r'<tr><th scope="row"><i .*?</i>(?:<button.*?>)?(.*?)<.*?"number">(\d+)<.*?verdict (\w+)', page
    )
    return [(unescape(name), int(size), kind) for name, size, kind in lines]


@pytest.mark.filterwarnings("ignore:2 of the 215 rows")
@pytest.mark.parametrize("count", [None, 7])
@pytest.mark.slow
def test_every_output_shows_the_list_on_screen(file, client, capsys, count):
    view = SWEEP | ({"groups": count} if count else {})
    tab = Tab(client, **view).wait()
    screen = listed_in(tab.markup("clusters"))
    assert len(screen) == (count or 4)
    assert sum(size for _, size, _ in screen) == 213
    assert ({kind for _, _, kind in screen} == {"distinct"}) == (count is None)

    def exported(name, tab=tab):
        return client.post(f"/_reseed/export/{name}", json=tab.question()).data

    def of_records(records):
        return [(one["name"], one["size"], one["kind"]) for one in records]

    def of_drawn(drawn):
        return [(one["name"], len(unpack_rows(one["rows"])), one["kind"]) for one in drawn]

    def drawn_on(tab, slot):
        return of_drawn(client.get(f"/_reseed/{tab.scene(slot)['clusters']['url']}").json)

    result = reseed.audit(file, **SWEEP)
    flags = ["--perplexities", "8,20", "--seeds", "3", *(["--groups", str(count)] if count else [])]
    assert main(["audit", str(file), "--json", *flags]) == main(["audit", str(file), *flags]) == 0
    document, printed = capsys.readouterr().out.split("\n", 1)
    lines = re.findall(r"^(\w+)(?: \(close call\))?: (.*) \((\d+) rows\)$", printed, re.MULTILINE)
    report, everything = exported("report.html").decode(), Tab(client, **view).select(range(213))
    outputs = {
        "the map": drawn_on(tab, "map"),
        "Compare": drawn_on(Tab(client, "/compare", **view).wait(), "Map-B"),
        "groups": [(one.name, len(one.members), one.kind) for one in result.groups(count)],
        "table": counted(result.table(count)),
        "the command": [(name, int(size), kind) for kind, name, size in lines],
        "its JSON": of_records(json.loads(document)["groups"]),
        "verdicts.json": of_records(json.loads(exported("verdicts.json"))["groups"]),
        "verdicts.csv": of_records(table(exported("verdicts.csv"), "csv").to_dict("records")),
        "summary.csv": of_records(table(exported("summary.csv"), "csv").to_dict("records")),
        "table.csv": counted(pd.read_csv(io.BytesIO(exported("table.csv")))),
        "coordinates": counted(table(exported("coordinates.parquet"), "parquet")),
        "selection": counted(table(exported("selection.json", everything), "json")),
        "summary.html": tabled_in(exported("summary.html").decode()),
        "the report's table": tabled_in(report),
        "the report's map": of_drawn(data_of(report)["groups"]),
    }
    assert outputs == dict.fromkeys(outputs, screen)

    headline = text_of(re.search("<h1.*?</h1>", tab.markup("clusters"))[0])
    plotted = " ".join(text.get_text() for text in result.plot(count=count).texts)
    for words in (printed, report, plotted, *(exported(f"{what}.svg").decode() for what in ("map", "grid"))):
        assert headline in words
    figure = re.sub(r"\s+", " ", re.sub("<[^>]*>", " ", exported("map.svg").decode()))
    assert all(name in unescape(figure) for name, _, kind in screen if kind == "distinct")
