import re

import numpy as np
import pandas as pd
import pytest

from reseed.errors import InputError
from reseed.maps.run import Run
from reseed.present.packing import unpack_rows
from reseed.space import Space
from reseed.web.app import create_app
from reseed.web.pages.compare import measures
from reseed.web.pages.compare.tuning import describe, read_form
from reseed.web.state.by_column import labels_judged
from reseed.web.state.hub import Hub
from tabs import Tab, tab_on

N = 150
VIEW = {"perplexities": [5, 20], "seeds": [0, 1]}


@pytest.fixture(scope="module")
def hub():
    rng, blob = np.random.default_rng(0), np.arange(N) % 3
    columns = {
        "blob": [f"blob {i}" for i in blob],
        "coin": rng.choice(["heads", "tails", None], N),
        "weight": rng.random(N),
        "id": [f"r{i}" for i in range(N)],
    }
    vectors = rng.standard_normal((N, 20), np.float32) + 9 * np.eye(20, dtype=np.float32)[blob]
    return Hub(Space(vectors, metadata=pd.DataFrame(columns)), cache=False)


@pytest.fixture(scope="module")
def page(hub):
    client = create_app(hub).server.test_client()
    return lambda **view: Tab(client, "/compare", **VIEW | view)


@pytest.fixture(scope="module")
def live(hub, page):
    page().wait()
    return hub.open(VIEW)


def test_true_labels_are_trusted_and_random_ones_are_not(live, page):
    assert "3 of 3 labels" in page(tab="labels", column="blob").text("compare-tab")
    coins = page(tab="labels", column="coin").text("compare-tab")
    assert all(
        words in coins for words in ("0 of 2 labels", "No gap to tails", "Left out for having no value")
    )


def test_identifiers_and_measurements_are_not_offered_as_labels(live, page):
    assert re.findall(r">(\w+)</option>", page(tab="labels").markup("compare-tab")) == ["blob", "coin"]


def test_the_points_reliability_averages_to_the_maps_scores(live):
    run = Run(20, 1)
    assert measures.kept(live, run).mean() == pytest.approx(measures.quality(live, run).recall)
    assert measures.steady(live, run).mean() == pytest.approx(measures.scores(live)[20]["agreement"].mean)


def test_a_pca_start_is_scored_and_checked_by_random_starts(hub, live, page):
    page(maps=[{"tuning": {"start": "pca"}}]).wait()
    started, run = hub.open(VIEW | {"tuning": {"start": "pca"}}), Run(5, 0)
    assert measures.scores(started) == measures.scores(live)
    assert measures.reseeds(started.study, run) == [Run(5, 0), Run(5, 1)]
    np.testing.assert_array_equal(started.study.sweep.compute(run), live.study.sweep.compute(run))
    assert not np.array_equal(started.study.layout(run), live.study.layout(run))


def test_the_flows_bands_hold_every_point_once_and_its_bars_are_the_clusters(live, page):
    flow = page(maps=[{"seed": 1}]).markup("compare-tab")
    bands, bars = (
        re.findall(f'<{tag} class="(\\w+)[^>]*data-rows="(.*?)"', flow) for tag in ("path", "rect")
    )
    assert sorted(np.concatenate([unpack_rows(rows) for _, rows in bands])) == list(range(N))
    found = {(c.status, *c.members) for p in (5, 20) for c in live.clusters(Run(p, 1))}
    assert found >= {(status, *unpack_rows(rows)) for status, rows in bars if status != "loose"} != set()


def test_an_answer_is_worked_out_once(live):
    assert measures.quality(live, Run(5, 1)) is measures.quality(live, Run(5, 1))


def test_the_twin_is_a_space_of_the_same_shape(hub, page):
    twins = [hub.find(page(twin=True, seeds=seeds).scene("Noise-twin")["study"]) for seeds in ([0, 1], [7])]
    assert twins[0].study.space.vectors.shape == (N, 20)
    assert twins[0].data == twins[1].data != hub.spaces.default


def test_a_map_that_cannot_be_opened_leaves_the_others(page):
    tab = page(maps=[{}, {"tuning": {"steps": "many"}}])
    assert "Steps must be" in tab.scene("Map-B")["message"]
    assert "message" not in tab.scene("Map-A")


def test_the_settings_form_reads_what_people_type():
    form = {"steps": " 1,000", "exaggeration": "2.5", "smooth_to": "4", "smoothing": "none", "start": "pca"}
    assert read_form(form) == {
        "steps": 1000,
        "exaggeration": 2.5,
        "smooth_to": None,
        "smoothing": None,
        "start": "pca",
    }


def test_no_request_fits_maps(hub):
    live, run = hub.open(VIEW | {"seeds": [8, 9]}), Run(5, 8)
    for measure, *more in [
        (measures.scores,),
        (labels_judged, "blob"),
        (measures.kept, run),
        (measures.steady, run),
    ]:
        with pytest.raises(InputError, match="Waiting for the maps"):
            measure(live, *more)
    assert not live.study.finished


@pytest.mark.parametrize("maps", [2, 3])
def test_advice_keeps_its_reasons_and_on_noise_says_that_nothing_is_trusted(hub, page, live, maps):
    cards = [{}, {"perplexity": 5}, {"method": "pca"}][:maps]
    clear = page(maps=cards).wait().markup("compare-tab")
    assert re.search("<h2>Use perplexity .*<li>.*measure", clear)
    noise = hub.spaces.add(Space(np.random.default_rng(0).standard_normal((80, 10), np.float32)))
    told = page(maps=cards, data=noise).wait().text("compare-tab")
    assert told.startswith("No perplexity gives a trusted cluster") and "Use perplexity" not in told


def test_one_step_is_singular():
    assert [describe({"steps": steps}) for steps in (1, 1_000)] == [["1 step"], ["1,000 steps"]]


def test_a_label_is_named_in_the_bar_once_it_is_picked(live, page):
    tab = page(tab="labels").press("compare-tab", "blob 2", "li > button")
    assert tab.texts("compare-bar", "b") == ["blob 2"]
    assert unpack_rows(tab.view["selection"]).tolist() == list(range(2, N, 3))


def test_a_damaged_link_still_shows_two_maps(live, page):
    tab = page(
        maps=[7, {"method": "x", "perplexity": "y", "seed": 99, "tuning": 3}], tab=[], picked={}
    ).wait()
    origins = [tab.scene(slot)["origin"] for slot in ("Map-A", "Map-B")]
    assert [(one["perplexity"], one["seed"]) for one in origins] == [(20, 0), (5, 0)]


def test_every_trusted_bar_of_the_flow_diagram_selects_a_trusted_cluster():
    """Two blobs have a knot inside, so their own bars hold only some of their points."""
    blob, axes = np.arange(N) % 3, np.eye(20, dtype="f4")
    vectors = np.random.default_rng(0).standard_normal((N, 20), np.float32) + 9 * axes[blob]
    vectors += 7 * axes[5 + blob] * ((np.arange(N) < 60) & (blob < 2))[:, None]
    tab = tab_on(Hub(Space(vectors)), "/compare", perplexities=[10, 30], seeds=[0, 1, 2]).wait()
    bars = tab.find("compare-tab", ".compare-flow rect.trusted")
    sizes = [bar["aria-label"].split()[-2] for bar in bars]
    assert {"20", "50"} <= set(sizes)
    for bar, size in zip(bars, sizes, strict=True):
        said = tab.click(bar).text("compare-bar")
        assert f" {size} points" in said and "Distinct" in said
