"""A selection is judged in the map that it was picked in, whichever map is in view."""

import numpy as np
import pytest

import reseed
from reseed.maps import fit
from reseed.web.state.hub import Hub
from samples import blobs, figure_of
from tabs import Tab, tab_on, text_of

VECTORS, GROUPS = blobs()
SWEEP = {"perplexities": [10, 20], "seeds": [0, 1]}


@pytest.fixture(scope="module")
def client():
    return tab_on(Hub(reseed.Space(VECTORS), cache=False)).client


def evidence(tab):
    fills = tab.wait().ask("pane")["fills"]
    return text_of(fills["verdict"] + fills["pane"])


def test_a_cluster_from_a_typed_perplexity_keeps_its_verdict_in_the_sweeps_maps(client):
    tab = Tab(client, **SWEEP, perplexity=3, clumps=True).wait()
    picked = evidence(tab.press("clusters", selector=".rows:not(.consensus) .cluster"))
    assert "Picked in t-SNE, perplexity 3, seed 0." in picked
    assert evidence(tab.set(perplexity=10)) == picked


@pytest.mark.parametrize(
    ("view", "title"),
    [
        ({"perplexity": 10, "seed": 1}, "t-SNE, perplexity 10, seed 1"),
        ({"method": "pca"}, "PCA"),
        ({"perplexity": 3}, "t-SNE, perplexity 3, seed 0"),
    ],
)
def test_page_and_exports_name_the_map_of_a_selection_under_another_method(client, monkeypatch, view, title):
    monkeypatch.setattr(
        fit, "fit_umap", lambda neighbors, seed, *_: figure_of(GROUPS) + seed
    )  # it starts slowly
    tab = Tab(client, **SWEEP, **view).select(np.arange(30))
    tab.set(origin=tab.ask("progress")["effects"]["origin"])
    picked, sentence = evidence(tab), f"Picked in {title}."
    assert sentence in picked
    assert evidence(tab.set(method="umap")) == picked
    assert tab.export("selection.json").json["picked_in"]["method"] == "tsne"
    assert sentence in " ".join(text.split(">")[-1] for text in tab.export("grid.svg").text.split("</text>"))
    assert sentence in tab.export("report.html").text


def test_two_visitors_have_their_own_views(client):
    one, other = (Tab(client, visitor=name, **SWEEP).wait() for name in ("ann", "bob"))
    assert "Distinct" in evidence(one.set(perplexity=10, seed=1).press("clusters", selector=".cluster"))
    assert "Click a cluster" in evidence(other) and other.scene()["shown"] == "20/0"
