"""What the page says of a file, and what of its view outlasts another reading or a restart."""

import io

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.web.app import create_app
from reseed.web.server.access import Access
from reseed.web.state.external_maps import open_upload
from reseed.web.state.hub import Hub
from samples import blobs
from tabs import Tab, tab_on, view_of

VECTORS, GROUPS = blobs([50, 40, 30], dimensions=5)
TABLE = pd.DataFrame(VECTORS).add_prefix("v").assign(name=[f"n{i}" for i in range(120)])
TABLE["kind"] = np.array(["a", "b", "c"])[GROUPS]
SWEEP = {"perplexities": [8, 20], "seeds": [0, 1]}


def csv(table):
    return table.to_csv(index=False).encode()


def started():
    return Hub(reseed.Space(VECTORS[:12]))


@pytest.fixture
def tab():
    return tab_on(started())


def test_reading_again_keeps_the_rows_the_colour_the_selection_and_the_map():
    tab = tab_on(hub := started())
    source, figure = (
        tab.upload({"items.csv": csv(TABLE)}),
        csv(pd.DataFrame(VECTORS[:, :2], columns=["x", "y"])),
    )
    tab.set(data=tab.read(source)["data"])
    tab.set(map=open_upload(hub, tab.upload({"fig.csv": figure}), tab.view["data"]))
    chosen = {"subset": {"kind": "first", "count": 90}, "color": "column:kind", "selection": "AQID", **SWEEP}
    fewer = tab.set(**chosen).read(source, vector_columns=["v0:v3"])["data"]
    kept = tab.post("carry", data=fewer).json
    assert kept["view"].items() >= chosen.items() and not kept["lost"]
    later = tab_on(started(), **kept["view"])
    assert "4-d" in later.text("showing") and "fig.csv" in str(later.scene())

    lost = tab.post("carry", data=tab.read(source, header=False)["data"]).json["lost"]
    tab.local["reading"] = {"again": True, "lost": lost}
    assert "your colouring" in tab.text("reading-facts")


def test_a_noise_twin_outlives_a_restart(tab):
    view = tab.open("items.csv", csv(TABLE)).set(twin=True, **SWEEP).view
    later = tab_on(started(), "/compare", **view).wait()
    assert len(later.client.get(f"/_reseed/{later.scene('Noise-twin')['points']['url']}").data) == 120 * 2 * 4


def test_a_lessons_data_outlive_a_restart(tab):
    link = Tab(tab.client, "/lessons/sizes").find("lesson-focus", "[href]", "Open in Explore")[0]["href"]
    before = Tab(tab.client, **view_of(link)).text("showing")
    assert "Showing" in before and tab_on(started(), **view_of(link)).text("showing") == before


def test_messages_name_the_controls(tab):
    tab.open("dated.csv", csv(TABLE.head(20).assign(year=2020 + np.arange(20) % 3)))
    assert "“Vector columns” under How it was read" in tab.text("showing", "notes")
    np.savez(two := io.BytesIO(), left=VECTORS[:15], right=VECTORS[:17])
    tab.local["refused"] = tab.read(tab.upload({"two.npz": two.getvalue()}))
    assert "set “Sheet or array” to one of left, right" in tab.text("open-refusal")


def test_a_table_of_measurements_is_standardised_with_nothing_to_warn_of(tab):
    tab.open(
        "uneven.csv", csv(TABLE.set_axis([*"abcde", "name", "kind"], axis=1).assign(a=VECTORS[:, 0] * 1000))
    )
    assert "columns are standardised" in tab.text("reading-facts")
    assert not tab.find("reading-facts", ".notice, .warnings")


def test_a_shared_link_shows_a_classmate_the_reading_but_not_the_upload():
    access = Access.with_new_token()
    client = create_app(Hub(reseed.Space(VECTORS[:12]), keep_files=True), access=access).server.test_client()
    client.get(access.link("/"))
    data = Tab(client).open("mine.csv", csv(TABLE.head(21))).view["data"]
    own, about = (client.get(f"/_reseed/reading?data={data}&visitor={who}").json for who in ("ann", "bob"))
    assert own["origin"] and not about.get("origin")
    other = Tab(client, visitor="bob", data=data)
    assert "21 of 21" in other.text("showing") and "--label-column" in other.text("reading-facts")
    assert not other.find("reading-facts", "form")
