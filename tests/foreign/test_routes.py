import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.external.coordinates import file_coordinates
from reseed.present.contract.keys import View
from reseed.web.app import create_app
from reseed.web.layout.settings_dialog import fill_form
from reseed.web.pages.explore import foreign_dialog
from reseed.web.state import live
from reseed.web.state.external_maps import open_upload
from reseed.web.state.hub import Hub
from samples import blobs, figure_of
from tabs import Tab, tab_on

VECTORS, GROUPS = blobs()
XY = figure_of(GROUPS)
SWEEP = {"perplexities": [10, 30], "seeds": [0, 1]}
SPACE = reseed.Space(VECTORS, [f"word{row}" for row in range(len(VECTORS))])


@pytest.fixture
def hub():
    return Hub(SPACE)


@pytest.fixture
def client(hub):
    hub.jobs.want = lambda *claim: None  # these tests need no sweep
    client = create_app(hub).server.test_client()
    client.hub = hub
    return client


def uploaded(client, points, labels=None, hub=None):
    hub, text = hub or client.hub, pd.DataFrame(points, labels, ["x", "y"]).to_csv().encode()
    return open_upload(hub, Tab(client).upload({"a.csv": text}), hub.spaces.default)


def points_route(client, name):
    scene = Tab(client, map=name).scene()
    return f"/_reseed/{scene['maps'][scene['shown']]['points']['url']}"


def test_a_map_shares_the_sweep_but_only_its_link_shows_it(client):
    route, plain = points_route(client, uploaded(client, XY)), Tab(client).scene()
    assert plain["study"] in route
    assert not [key for key in plain["maps"] if key.startswith("map:")]
    np.testing.assert_array_equal(np.frombuffer(client.get(route).data, "<f4").reshape(-1, 2), XY)


def test_a_forgotten_map_is_gone_until_its_view_is_opened_again(client, monkeypatch):
    monkeypatch.setattr(live, "MOST_FOREIGN", 1)
    route = points_route(client, name := uploaded(client, XY))
    points_route(client, uploaded(client, -XY))
    assert (client.get(route).status_code, client.get(route).cache_control.no_store) == (410, True)
    assert client.get(points_route(client, name)).status_code == client.get(route).status_code == 200


def test_rows_are_chosen_among_those_on_the_map(client, hub):
    view = {"map": uploaded(client, XY[50:], SPACE.labels[50:])}
    assert fill_form(hub, view)["count"] == "70"
    first = Tab(client, **view, subset={"kind": "first", "count": 20})
    assert first.get("names").json["labels"] == SPACE.labels[50:70]


def test_a_name_is_never_a_path_and_a_map_fits_only_its_own_data(client, tmp_path):
    np.save(tmp_path / "map.npy", XY)
    for view, cause in (
        ({"map": str(tmp_path / "map.npy")}, "There is no map"),
        ({"map": "file:noise"}, "other data"),
        ({"map": uploaded(client, XY), "data": "noise"}, "other data"),
        ({"subset": {"kind": "rows", "rows": [-1, 500]}}, "Rows can be chosen by"),
    ):
        assert cause in Tab(client, **view).problem()


def test_a_maps_file_gets_no_advice_on_options_which_it_cannot_take(tmp_path):
    (tmp_path / "map.csv").write_text("x,y\n1.5,2.5\n3.5,4.5,5.5\n6.5,7.5\n")
    with pytest.raises(reseed.InputError, match="separator option"):
        reseed.load(tmp_path / "map.csv")
    with pytest.raises(reseed.InputError, match=r"In the map map\.csv: The row on line 3") as refused:
        file_coordinates(tmp_path / "map.csv", "map.csv")
    assert "option" not in str(refused.value)


def test_the_dialog_names_the_control_that_would_free_a_maps_columns():
    hub = Hub(reseed.load(pd.DataFrame(VECTORS[:, :5], columns=list("abcde"))))
    asked = {
        "output": "foreign-status.children",
        "outputs": {"id": "foreign-status", "property": "children"},
        "inputs": [{"id": "foreign-chosen", "property": "data", "value": {"map": "a,b"}}],
        "state": [{"id": "view", "property": "data", "value": {}}],
    }
    answer = create_app(hub).server.test_client().post("/_dash-update-component", json=asked).json
    assert "“Vector columns” under How it was read" in answer["response"]["foreign-status"]["children"]


def test_the_exports_are_of_the_map_made_elsewhere():
    theirs = pd.DataFrame(XY, columns=["x", "y"])
    tab = tab_on(Hub(reseed.Space(VECTORS, metadata=theirs)), map="x,y", **SWEEP).wait()
    document = tab.export("coordinates.json").json
    assert (document["map"], document["seed"]) == ("x, y", None)
    np.testing.assert_array_equal(np.float32([[p["x"], p["y"]] for p in document["points"]]), theirs)
    assert "A map made elsewhere" in tab.export("map.svg").text


def test_a_wrongly_ordered_map_carries_a_warning():
    tab = tab_on(hub := Hub(SPACE), **SWEEP)
    tab.set(map=uploaded(tab.client, np.random.default_rng(0).permutation(XY), hub=hub)).wait()
    assert tab.texts("clusters", ".own")[0].startswith("0 of")
    assert "look unrelated" in tab.text("showing", "notes")


def test_without_uploads_only_the_datas_own_maps_are_offered():
    hub = Hub(reseed.Space(VECTORS, metadata=pd.DataFrame(XY, columns=["umap_1", "umap_2"])), uploads=False)
    assert (
        "takes no uploads" in (dialog := str(foreign_dialog.layout(hub))) and "foreign-choose" not in dialog
    )
    assert tab_on(hub).texts("foreign-own", "button") == ["umap_1,umap_2"]
    assert foreign_dialog.chosen_map(hub, View({}), {"map": "umap_1,umap_2"}) == "umap_1,umap_2"
