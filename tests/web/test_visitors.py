"""Several visitors on one server: what they share, what they do not, and what the server lets go of."""

import gc
import gzip
import mimetypes
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import reseed
from reseed.maps import sweep as sweep_module
from reseed.space.genes import Genes
from reseed.web.app import MOST_REQUEST_BYTES, create_app
from reseed.web.server.access import Access
from reseed.web.state import hub as hub_module
from reseed.web.state.bounded_store import BoundedStore, Gone
from reseed.web.state.hub import Hub
from reseed.web.state.jobs import Busy
from samples import blobs, messages
from tabs import Tab

VECTORS, GROUPS = blobs([50, 40, 30])
SPACE = reseed.Space(VECTORS)
SWEEP = {"perplexities": [5, 15], "seeds": [0, 1, 2]}
PATIENCE = 180


def visitor(server, name, **view):
    return Tab(server.test_client(), visitor=name, **SWEEP | view)


@pytest.fixture
def fits(monkeypatch):
    """Notes each fit as it starts, and holds it up until `go` is set."""
    real = sweep_module.fit

    def fit(graph, settings, run, watch, start):
        fit.started.append(run)
        fit.running.set()
        while not fit.go.wait(0.005):
            watch(0, None)
            fit.watched.release()
        return real(graph, settings, run, watch, start)

    fit.started, fit.watched = [], threading.Semaphore(0)
    fit.running, fit.go = threading.Event(), threading.Event()
    monkeypatch.setattr(sweep_module, "fit", fit)
    yield fit
    fit.go.set()


def test_a_class_that_asks_for_one_sweep_has_each_map_fitted_once(fits):
    server = create_app(Hub(SPACE, cache=False)).server
    fits.go.set()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: visitor(server, name).wait(), "abcdefgh"))
    assert len(fits.started) == len(set(fits.started)) == 6


def test_one_visitors_cancel_leaves_anothers_fit_running(fits):
    server = create_app(Hub(SPACE, threads=1, cache=False)).server
    ann, bob = visitor(server, "ann"), visitor(server, "bob")
    ann.scene(), bob.scene()
    assert fits.running.wait(PATIENCE)
    ann.client.post("/_reseed/cancel", json=ann.local)
    while fits.watched.acquire(blocking=False):
        pass
    assert all(fits.watched.acquire(timeout=PATIENCE) for _ in range(3))
    fits.go.set()
    bob.wait()
    assert len(fits.started) == 6


def test_what_others_look_at_changes_no_map_or_verdict():
    routes = ["map?run=5/1", "clusters?run=5/1", "clusters?run=15/0", "clusters?run=pca"]
    alone = visitor(create_app(Hub(SPACE, cache=False)).server, "ann")
    alone.wait()
    server = create_app(Hub(SPACE, cache=False)).server
    for perplexity, seed in ((2, 0), (39, 1), (15, 77)):
        visitor(server, "bob", perplexity=perplexity, seed=seed).wait()
    among_others = visitor(server, "ann")
    among_others.wait()
    assert [among_others.get(route).data for route in routes] == [alone.get(route).data for route in routes]


def test_an_upload_is_in_nobodys_menu_and_opens_only_by_its_link():
    hub = Hub("noise")
    client = create_app(hub).server.test_client()
    name = hub.spaces.add(replace(SPACE, name="anns-diary.csv"))
    for route in ("/", "/_dash-layout", "/_reseed/reading"):
        assert not any(secret in client.get(route).text for secret in (name, "anns-diary"))
    for guess in ("anns-diary.csv", name[:-1]):
        assert "no longer has" in Tab(client, data=guess).problem()
    hub.spaces.add(replace(SPACE, name="bobs-copy.csv"))
    assert Tab(client, data=name).ask("reading-count")["effects"]["lists"]["label"] == "anns-diary.csv"


def test_files_that_differ_only_in_their_own_maps_are_kept_apart():
    kept = Hub("noise").spaces
    spaces = [replace(SPACE, maps={"X_umap": np.full((120, 2), value, np.float32)}) for value in (1, 2)]
    assert kept.add(spaces[0]) != kept.add(spaces[1])


@pytest.mark.parametrize(
    "named_by",
    [{}, {"labels": messages(GROUPS)}, {"genes": Genes(np.eye(3)[GROUPS], ("G0", "G1", "G2"), "X")}],
    ids=["nothing", "texts", "genes"],
)
def test_an_evicted_space_is_freed_with_all_that_was_computed_from_it(monkeypatch, named_by):
    monkeypatch.setattr(hub_module, "MOST_BYTES", 0)
    hub = Hub("noise", cache=False)
    server = create_app(hub).server
    space = replace(SPACE, vectors=SPACE.vectors.copy(), **named_by)
    ann = visitor(server, "ann", data=hub.spaces.add(space))
    ann.wait()
    study = ann.scene()["study"]
    compared = Tab(ann.client, "/compare", **ann.view, color="kept").wait()
    assert "compare-flow" in compared.markup("compare-tab")
    points = hub.find(study).study.sweep.points
    arrays = [weakref.ref(space.vectors), weakref.ref(points)]
    del space, points
    gc.disable()  # a server may go long without a full collection
    try:
        hub.spaces.add(SPACE.take(np.arange(50)))
        deadline = time.monotonic() + PATIENCE
        while any(array() is not None for array in arrays):
            assert time.monotonic() < deadline
            time.sleep(0.02)
    finally:
        gc.enable()
    assert ann.client.get(f"/_reseed/study/{study}/map?run=pca").status_code == 410


def test_a_space_that_someone_waits_for_stays_and_newcomers_are_told(monkeypatch, fits):
    monkeypatch.setattr(hub_module, "MOST_BYTES", 0)
    hub = Hub("noise", cache=False)
    server = create_app(hub).server
    ann = visitor(server, "ann", data=hub.spaces.add(SPACE))
    ann.scene()
    with pytest.raises(Busy, match="memory is full"):
        hub.spaces.add(SPACE.take(np.arange(50)))
    assert "memory is full" in Tab(ann.client, visitor="bob").problem()
    fits.go.set()
    ann.wait()
    assert Tab(ann.client, visitor="bob").text("showing").startswith("Showing 500")


def test_one_heavy_thing_does_not_evict_the_light_ones():
    released = []
    held = BoundedStore(
        gone="Gone.",
        full="Full.",
        most=9,
        most_bytes=5,
        weight=len,
        release=lambda *pair: released.append(pair),
    )
    for name, value in {"a": "aa", "b": "bb", "heavy": "x" * 100}.items():
        held.put(name, value)
    held.get("a")
    held.put("c", "cc")
    assert released == [("b", "bb")]
    with pytest.raises(Gone):
        held.get("b")


def test_a_callbacks_body_is_bounded_under_any_web_server():
    client = create_app(Hub("noise")).server.test_client()
    body = b" " * (MOST_REQUEST_BYTES + 1)
    assert (
        client.post("/_dash-update-component", data=body, content_type="application/json").status_code == 413
    )


def test_modules_are_scripts_whatever_the_system_calls_them():
    mimetypes.add_type("text/plain", ".js")  # as the registry of Windows can
    client = create_app(Hub("noise")).server.test_client()
    assert client.get("/assets/shell/main.js").mimetype == "text/javascript"


def test_a_class_gets_scripts_compressed_and_may_keep_them():
    access = Access.with_new_token()
    client = create_app(Hub("noise"), access=access).server.test_client()
    client.get(access.link("/"))
    for path in ("/assets/shell/main.js?m=1", "/_reseed/styles.css?m=1", "/_reseed/plotly.js"):
        plain = client.get(path)
        for _ in range(2):
            packed = client.get(path, headers={"Accept-Encoding": "gzip"})
            assert gzip.decompress(packed.data) == plain.data
            assert packed.content_length == len(packed.data)
            assert packed.cache_control.max_age > 0
