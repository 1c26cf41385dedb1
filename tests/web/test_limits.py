"""Whatever a link or a script puts in a setting, the answer is a result or a sentence, never a crash.

Nonsense must be refused. Each setting lists the few of these values that mean something for it.
"""

import json
from dataclasses import fields

import pandas as pd
import pytest

import reseed
from reseed.maps.settings import Tuning
from reseed.sources import Corrections
from reseed.web.app import create_app
from reseed.web.layout.panel import PANELS
from reseed.web.state.hub import Hub
from samples import blobs
from tabs import Tab, call

NONSENSE = [True, -1, 0, 2.5, 10**30, 10**400, float("nan"), float("inf"), "", "\ud800", "x" * 20_000]
NONSENSE += [[], [[]], [None], [10**30], [10**400], ["\ud800"], [float("nan")], ["\0"], {}, {"a": {}}]
TEXTS, LISTS = ["", "\ud800", "x" * 20_000], [[], ["\ud800"], ["\0"]]
IN_ADDRESS = ["", "-1/0", "5/-1", "inf/0", "1e400/0", "5/" + "9" * 5_000, "29/0", "5/0/0", "\0", "é"]
SWEEP = {"perplexities": [3, 5], "seeds": [0, 1]}


@pytest.fixture(scope="module")
def client():
    vectors, groups = blobs([15, 15])
    space = reseed.Space(vectors, [f"w{i}" for i in range(30)], pd.DataFrame({"group": groups}))
    hub = Hub(space, cache=False)
    hub.jobs.want = lambda *claim: None  # what is accepted need not be fitted
    for run in (study := hub.open(SWEEP).study).settings.runs():
        study.finish(run)
    server = create_app(hub).server
    server.testing = True  # so that a crash is raised here, with its traceback
    return server.test_client()


def changed(body, path, value):
    first, *rest = path.split()
    return body | {first: changed(body.get(first, {}), " ".join(rest), value) if rest else value}


def accepted(refusal_of, body, path):
    """The pieces of nonsense that get no refusal at one place in the body."""
    return [value for value in NONSENSE if not refusal_of(changed(body, path, value))]


def refusal(response):
    assert response.status_code in (200, 400, 410), response.text[:200]
    return response.status_code != 200 and response.json["error"]


@pytest.mark.parametrize(
    ("path", "meaningful"),
    {
        "data": [],
        "method": [],
        "metric": [""],
        "map": [""],
        "perplexities": [[]],
        "seeds": [[]],
        "perplexity": [2.5],
        "seed": [0],
        "tuning": [{}, {"a": {}}],
        **{f"tuning {field.name}": [] for field in fields(Tuning)},
        "tuning exaggeration": [2.5],
        "tuning learning_rate": [2.5],
        "subset": [{}, {"a": {}}],
        "subset kind": [],
        "subset count": [10**30, 10**400],
        "subset seed": [0],
        "subset column": TEXTS,
        "subset values": LISTS,
        "subset rows": [[], [10**30], [10**400]],
    }.items(),
)
def test_a_studys_settings(client, path, meaningful):
    assert accepted(lambda view: Tab(client, **view).problem(), SWEEP, path) == meaningful


@pytest.mark.parametrize("kind", ["words", "filter", "near"])
def test_the_values_that_choose_rows(client, kind):
    view = SWEEP | {"subset": {"kind": kind, "column": "group", "count": 20}}
    assert accepted(lambda view: Tab(client, **view).problem(), view, "subset values") == []


def test_every_route_of_a_study(client):
    name = Tab(client, **SWEEP).scene()["study"]
    rules = [rule.rule for rule in client.application.url_map.iter_rules() if "/study/<name>/" in rule.rule]
    routes = {rule.replace("<name>", name).replace("<any(kept, steady):kind>", "steady") for rule in rules}
    routes = {route.replace("<int:point>", "0") for route in routes}
    take_nothing = {route for route in routes if route.endswith(("names", "neighbors", "swept"))}
    assert len(routes - take_nothing) == 10
    for route in routes - take_nothing:
        answers = [
            client.get(route, query_string=dict.fromkeys(("run", "name", "to", "point"), value))
            for value in IN_ADDRESS
        ]
        taken = [value for value, answer in zip(IN_ADDRESS, answers, strict=True) if not refusal(answer)]
        # A map that is not being fitted has no picture.
        assert taken == ["29/0"] * route.endswith("converging"), route


@pytest.mark.parametrize(
    ("path", "panels", "keys"),
    [
        (
            "/",
            "pane clusters matches export-offers row-card rows-drawer",
            "selection origin origin.perplexity origin.column color pane row table suspects",
        ),
        (
            "/compare",
            "progress compare-actions compare-bar",
            "maps twin origin.twin origin.tuning origin.data",
        ),
        ("/compare", "compare-tab", "tab column"),
    ],
)
@pytest.mark.slow
def test_what_a_page_can_do_without_never_breaks_a_panel(client, path, panels, keys):
    usual = Tab(client, path, **SWEEP, tab="labels").select(range(15), method="tsne").view
    for key in keys.split():
        for value in NONSENSE:
            tab = Tab(client, path, **changed(usual, key.replace(".", " "), value))
            assert all(tab.ask(panel)["fills"] for panel in panels.split())


def test_a_question_that_no_page_would_ask_gets_no_answer(client):
    for asked in (5, [], {"view": 5}, {"local": []}, {"path": 5}):
        for panel in PANELS:
            response = client.post("/_dash-update-component", json=call(panel, asked))
            assert response.status_code == 204 or not response.json["response"]


@pytest.mark.parametrize(
    ("lesson", "key", "meaningful"),
    [
        ("springs", "point", [0, 10**30, 10**400]),  # a point beyond the last is the last
        ("opposites", "words", []),
        ("playground", "set", []),
        ("playground", "points", []),
        ("playground", "perplexity", []),
        ("playground", "seed", [0]),
        ("quiz", "game", [0]),
        ("quiz", "card", [0]),
        ("quiz", "guesses", [[]]),
    ],
)
def test_lessons(client, lesson, key, meaningful):
    def refused(view):
        return "lesson-problem" in Tab(client, f"/lessons/{lesson}", **view).markup("lesson-controls")

    assert accepted(refused, {}, key) == meaningful


def test_uploads(client):
    def posting(route, wrap=lambda body: body):
        return lambda body: refusal(client.post(f"/_reseed/{route}", json=wrap(body)))

    file = {"name": "a", "size": 0}
    assert accepted(posting("uploads"), {"files": [file]}, "files") == []
    assert accepted(posting("uploads"), {"files": [file]}, "beside") == [""]
    assert accepted(posting("uploads", lambda one: {"files": [one]}), file, "size") == [0]
    assert all(
        name in TEXTS for name in accepted(posting("uploads", lambda one: {"files": [one]}), file, "name")
    )
    source = {"source": client.post("/_reseed/uploads", json={"files": [file]}).json["source"]}
    assert accepted(posting("reads"), source, "source") == []
    assert accepted(posting("reads"), source, "options") == [{}]
    for field in fields(Corrections):
        taken = accepted(posting("reads"), source, f"options {field.name}")
        kinds = (list, str) if field.metadata["kind"] is list else field.metadata["kind"]
        assert [value for value in taken if not isinstance(value, kinds)] == [], field.name


@pytest.mark.parametrize(
    ("panel", "key", "meaningful"),
    [
        ("neighbors", "data", []),
        ("neighbors", "word", []),
        ("analogy", "analogy", []),
        ("analogy", "exclude", [True]),
        ("matrix", "matrix", []),
        ("axes", "x", []),
        ("axes", "plot", []),
        ("phrases", "phrase", [-1, 0, 2.5, 10**30, 10**400, NONSENSE[6], float("inf"), "", "\ud800"]),
        ("phrases", "sentences", [-1, 0, 2.5, 10**30, 10**400, NONSENSE[6], float("inf"), *TEXTS[1:]]),
    ],
)
def test_the_words_page(client, panel, key, meaningful):
    """A number is text here, and a phrase may hold words that the space lacks."""

    def refused(view):
        return '"notice"' in json.dumps(
            Tab(client, "/words", **view).ask(f"words-{panel}-answer")["children"]
        )

    assert accepted(refused, {}, key) == meaningful
