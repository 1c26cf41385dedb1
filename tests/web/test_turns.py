"""Who waits for whom on a busy server. Work is held at a gate, so nothing here is timed."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import reseed
from reseed.study import Study
from reseed.web.app import create_app
from reseed.web.layout import sweep
from reseed.web.pages.lessons import classroom
from reseed.web.state.hub import Hub
from reseed.web.state.live import JUDGED_AT_ONCE
from samples import blobs
from tabs import Tab

SPACE = reseed.Space(blobs([50, 40, 30])[0])
SWEEP = {"perplexities": [5, 15], "seeds": [0, 1, 2]}
PATIENCE = 60


@pytest.fixture
def hub():
    hub = Hub(SPACE, threads=1, cache=False)
    yield hub
    hub.jobs.drop_all()


@pytest.fixture
def pool():
    with ThreadPoolExecutor(8) as pool:
        yield pool


@pytest.fixture
def hold(monkeypatch, pool):
    """`hold(owner, name)` stops a function at its start until the test ends. It returns a wait for a call."""
    go = threading.Event()

    def hold(owner, name):
        real, calls = getattr(owner, name), threading.Semaphore(0)

        def held(*arguments):
            calls.release()
            go.wait()
            return real(*arguments)

        monkeypatch.setattr(owner, name, held)
        return lambda: calls.acquire(timeout=PATIENCE)

    yield hold
    go.set()


def test_a_lasso_waits_for_no_consensus_sweep_list_or_lesson(hub, hold, pool):
    server = create_app(hub).server

    def tab(name, path="/", **view):
        return Tab(server.test_client(), path, name, **view)

    gathering = hold(Study, "consensus")
    tab("ann", **SWEEP).scene()
    assert gathering()
    tab("bob", perplexities=[7]).scene()
    listing, setting_up = hold(Study, "clusters"), hold(classroom, "make_map")
    for seed in range(JUDGED_AT_ONCE):
        pool.submit(tab("cat", seed=seed, clumps=True, **SWEEP).ask, "clusters")
        assert listing()
    pool.submit(tab("dan", "/lessons/sizes").ask, "pane")
    assert setting_up()
    lasso = tab("eve", **SWEEP).select(range(50), perplexity=15, seed=0)
    assert "✓ Distinct" in pool.submit(lasso.text, "pane", "verdict").result(PATIENCE)


def test_a_lesson_judges_no_map_that_it_does_not_show(hub):
    tab = Tab(create_app(hub).server.test_client(), "/lessons/sizes")
    while tab.ask("progress", polling=True)["effects"]["again"]:
        threading.Event().wait(0.05)
    scenes = tab.ask("progress")["effects"]["local"]["scenes"].values()
    [maps] = [scene["maps"] for scene in scenes if scene.get("maps")]
    assert all(one["points"] and not one["judged"] for one in maps.values())


def test_a_crowd_polls_no_more_often_in_all_than_a_few_do(hub, hold):
    hold(Study, "finish")
    server = create_app(hub).server
    tabs = [Tab(server.test_client(), visitor=str(number), **SWEEP) for number in range(30)]
    pauses = [tab.ask("progress")["effects"]["again"] for tab in tabs]
    assert pauses[0] == sweep.POLL
    assert 30 / pauses[29] == pytest.approx(3 / pauses[2])
