import threading
from urllib.parse import unquote

import numpy as np
import pytest

from export.example import table
from reseed.names.marks import Mark
from reseed.names.store import NameStore
from reseed.web.app import create_app
from reseed.web.layout import export_dialog as exporting
from reseed.web.state.hub import Hub
from tabs import Tab

SWEEP = {"perplexities": [8, 20], "seeds": [0, 1]}
NEED_MORE = ("names", *exporting.OFFERS)  # than a map: some names, or a second space
FILES = [
    f"{what}.{kind}"
    for what, export in exporting.EXPORTS.items()
    if what not in NEED_MORE
    for kind in export.kinds
]


@pytest.fixture(scope="module")
def hub(space):
    return Hub(space)


@pytest.fixture(scope="module")
def ask(hub):
    server, live = create_app(hub).server, hub.open(SWEEP)
    for run in live.study.settings.runs():
        live.study.finish(run)

    def post(file, rows=(), **view):
        tab = Tab(server.test_client(), **SWEEP | view).select(rows)
        return tab.client.post(f"/_reseed/export/{file}", json=tab.question())

    return post


@pytest.mark.parametrize("file", FILES)
@pytest.mark.slow
def test_each_export_is_an_attachment_with_a_plain_name(ask, file):
    response = ask(file, rows=[3, 4, 5], color="column:kind")
    assert response.status_code == 200
    assert response.headers["Content-Disposition"] == f"attachment; filename=cafe-1-tsne-p20-s0-{file}"


@pytest.mark.parametrize("what", NEED_MORE)
def test_an_export_of_what_is_not_there_says_what_to_do_first(ask, what):
    assert ask(f"{what}.{exporting.EXPORTS[what].kinds[0]}").json["error"].endswith("first.")


def test_the_selection_and_the_map_are_those_asked_for(ask, hub):
    assert table(ask("selection.csv", rows=[2, 9]).data, "csv")["row"].tolist() == [2, 9]
    document = ask("verdicts.json", method="pca").json
    assert (document["map"], document["perplexity"]) == ("PCA", None)


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("map.csv", {}, "no export"),
        ("vectors.csv", {}, "no export"),
        ("selection.csv", {}, "Nothing is selected"),
        ("selection.csv", {"rows": [150]}, "Nothing is selected"),
        ("map.svg", {"color": 5}, "color"),
        ("map.svg", {"perplexity": 9}, "not finished"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(ask, file, options, cause):
    response = ask(file, **options)
    assert response.status_code == 400
    assert cause in response.json["error"]


def test_forgotten_data_is_gone(ask):
    assert ask("map.svg", data="0" * 24).status_code == 410


def test_exports_cannot_take_all_the_servers_threads(ask, monkeypatch):
    entered, leave = threading.Semaphore(0), threading.Event()

    def slow(*_):
        entered.release()
        leave.wait()
        return b"", ""

    monkeypatch.setattr(exporting, "exported", slow)
    others = [
        threading.Thread(target=ask, args=["map.svg"], daemon=True) for _ in range(exporting.MOST_AT_ONCE)
    ]
    for thread in others:
        thread.start()
        assert entered.acquire(timeout=60)
    refused = ask("map.svg")
    leave.set()
    for thread in others:
        thread.join()
    assert (refused.status_code, ask("map.svg").status_code) == (503, 200)


def test_an_export_says_that_it_lacks_names_that_cannot_be_read(ask, space, data_folder):
    NameStore().change(space, lambda names: names.changed("Name", [], [Mark(np.arange(60), "Mine")]))
    assert "Mine" in ask("table.csv").text
    next(data_folder.rglob("*.json")).write_text("{")
    response = ask("table.json")
    assert "damaged" in unquote(response.headers["X-Reseed-Note"])
    assert "damaged" in response.json["warnings"][-1]
    assert "damaged" in ask("names.json").json["error"]
