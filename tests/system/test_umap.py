import sys

import numpy as np
import pytest

import reseed
from browser.test_explore import SMALL, settled
from browser.waiting import expect
from reseed.errors import Cancelled, FitError
from reseed.maps import umap_process
from reseed.maps.neighbors import exact_neighbors
from reseed.web.state.hub import Hub
from samples import blobs

VECTORS, GROUPS = blobs()
OPTIONS = {"method": "umap", "perplexities": (5, 15, 30), "seeds": 3, "cache": False}


def test_umap_is_swept_and_judged_outside_this_process():
    result = reseed.audit(VECTORS, **OPTIONS)
    trusted = {tuple(cluster.members) for cluster in result.clusters(15, 0) if cluster.trusted}
    assert trusted == {tuple(np.flatnonzero(group == GROUPS)) for group in range(3)}
    assert np.abs(result.layout(15, 0) - result.layout(15, 1)).max() > 0.1
    assert "umap" not in sys.modules


def test_repeated_rows_give_the_same_finite_map_on_any_number_of_threads():
    vectors = np.vstack([VECTORS, VECTORS[:30], np.zeros((3, 12))])
    one, two = (reseed.sweep(vectors, threads=threads, **OPTIONS).layout(5, 2) for threads in (1, 2))
    assert np.isfinite(one).all()
    np.testing.assert_array_equal(one, two)


def test_a_fit_can_be_cancelled_and_a_dead_worker_is_an_error_that_passes(monkeypatch):
    neighbors, taken, take = exact_neighbors(VECTORS, 10), [], umap_process._children._take
    monkeypatch.setattr(umap_process._children, "_take", lambda: taken.append(take()) or taken[-1])

    def cancel():
        raise Cancelled

    umap_process._children.end_idle()  # a new worker takes long enough to be caught at it
    with pytest.raises(Cancelled):
        umap_process.fit_umap(neighbors, 0, 2, cancel)
    assert taken[-1].poll() is not None
    with pytest.raises(FitError, match="stopped unexpectedly"):
        umap_process.fit_umap(neighbors, 0, 2, lambda: taken[-1].kill())
    assert umap_process.fit_umap(neighbors, 0, 2, lambda: None).shape == (120, 2)


def test_on_the_page_umap_sweeps_its_own_setting(visit, start_server):
    page = settled(visit(SMALL, at=start_server(Hub(reseed.Space(VECTORS)))))
    page.locator("#method").get_by_text("UMAP").click()
    expect(page.locator("#map .caption")).to_have_text("UMAP, n_neighbors 20, seed 0", timeout=900_000)
    expect(settled(page, "UMAP").locator("#clusters h1")).to_contain_text("3 distinct")
