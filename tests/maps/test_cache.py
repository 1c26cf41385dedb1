import errno
import os
import threading

import numpy as np
import pytest

import reseed
from reseed import precompile
from reseed.maps import cache as cache_module
from reseed.maps import sweep as sweep_module
from reseed.maps.cache import MapCache
from reseed.web.state.hub import Hub
from samples import blobs

OPTIONS = {"perplexities": (5, 10), "seeds": 2}
VECTORS = blobs([110, 110, 110])[0]


@pytest.fixture
def fits(tmp_path, monkeypatch):
    """The runs that were really fitted, with an empty cache."""
    monkeypatch.setenv("RESEED_CACHE_DIR", str(tmp_path))
    runs, fit = [], sweep_module.fit

    def counted(*arguments, **options):
        runs.append(arguments)
        return fit(*arguments, **options)

    monkeypatch.setattr(sweep_module, "fit", counted)
    return runs


def test_a_second_sweep_fits_nothing_and_gives_the_same_maps(fits):
    first, second = reseed.sweep(VECTORS, **OPTIONS), reseed.sweep(VECTORS.copy(), **OPTIONS)
    assert len(fits) == 4
    np.testing.assert_array_equal(first.layout(5, 1), second.layout(5, 1))


def test_content_metric_and_version_are_in_the_key(fits, monkeypatch):
    changed = VECTORS.copy()
    changed[7, 3] += 0.01
    reseed.sweep(VECTORS, **OPTIONS)
    reseed.sweep(changed, **OPTIONS)
    reseed.sweep(VECTORS, metric="euclidean", **OPTIONS)
    monkeypatch.setattr(cache_module, "__version__", "99")
    reseed.sweep(VECTORS, **OPTIONS)
    assert len(fits) == 16


def test_an_interrupted_sweep_resumes_from_its_finished_maps(fits, tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        reseed.sweep(VECTORS, threads=1, progress=interrupt)
    for thread in set(threading.enumerate()) - before:  # an interrupt does not wait for the fit under way
        thread.join(60)
    saved = len(list(tmp_path.glob("maps/*.map")))
    fits.clear()
    resumed = reseed.sweep(VECTORS)
    assert saved >= 3
    assert len(fits) == 25 - saved
    np.testing.assert_array_equal(resumed.layout(30, 3), reseed.sweep(VECTORS, cache=False).layout(30, 3))


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "longer", "another's"])
def test_a_damaged_entry_is_recomputed(fits, tmp_path, damage):
    first = reseed.sweep(VECTORS, **OPTIONS)
    victim, other, *_ = sorted(tmp_path.glob("maps/*.map"))
    good = victim.read_bytes()
    flipped = good[:99] + bytes([good[99] ^ 1]) + good[100:]
    versions = {"empty": b"", "cut": good[:-8], "flipped": flipped, "longer": good + b"x"}
    victim.write_bytes(versions.get(damage, other.read_bytes()))
    second = reseed.sweep(VECTORS, **OPTIONS)
    assert len(fits) == 5
    assert victim.read_bytes() == good
    assert all((first.layout(p, s) == second.layout(p, s)).all() for p in (5, 10) for s in (0, 1))


def test_without_the_cache_nothing_is_written(fits, tmp_path):
    reseed.sweep(VECTORS, cache=False, **OPTIONS)
    assert list(tmp_path.iterdir()) == []


def test_the_folder_stays_within_its_bound_and_keeps_what_was_used_last(tmp_path):
    cache, layout = MapCache(tmp_path, most_bytes=10_000), np.ones((100, 2), np.float32)
    for number in range(40):
        cache.write(f"key{number}", layout)
        os.utime(tmp_path / f"key{number}.map", (number, number))
        assert cache.read("key0", (100, 2)) is not None
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000
    assert cache.read("key1", (100, 2)) is None


def test_an_unwritable_cache_costs_one_warning(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RESEED_CACHE_DIR", str(tmp_path / "file"))
    with pytest.warns(UserWarning, match="cannot be written.*RESEED_CACHE_DIR") as caught:
        assert reseed.sweep(VECTORS, **OPTIONS).layout().shape == (330, 2)
    assert len(caught) == 1


def test_a_full_disk_leaves_no_entry(tmp_path, monkeypatch):
    def full(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(cache_module.Path, "write_bytes", full)
    cache = MapCache(tmp_path)
    cache.write("key", np.ones((5, 2)))
    assert "No space left" in cache.problem
    assert list(tmp_path.iterdir()) == []


def test_a_large_map_is_cached_with_the_approximate_search_that_it_came_from(fits, monkeypatch):
    monkeypatch.setattr("reseed.maps.graph.EXACT_UP_TO", 100)
    reseed.sweep(VECTORS, perplexities=(5, 20), seeds=1)
    wider = reseed.sweep(VECTORS, perplexities=(5, 40), seeds=1)
    assert len(fits) == 4
    fresh = reseed.sweep(VECTORS, perplexities=(5, 40), seeds=1, cache=False)
    fresh.layout(100)  # a wider search must not replace the sweep's own
    np.testing.assert_array_equal(wider.layout(7), fresh.layout(7))


@pytest.mark.slow
def test_what_installation_leaves_in_the_cache_is_all_that_the_first_page_needs(fits, monkeypatch, tmp_path):
    precompile.audit_built_in("noise")
    saved, first = set(tmp_path.glob("maps/*")), sweep_module.principal_components
    monkeypatch.setattr(sweep_module, "principal_components", None)
    fits.clear()
    study = Hub("noise").open({}).study
    for run in study.settings.runs():
        study.finish(run)
    assert study.groups() and not fits and set(tmp_path.glob("maps/*")) == saved
    np.testing.assert_array_equal(study.layout(None), first(study.sweep.exact).layout)
    assert study.sweep.components().explained == first(study.sweep.exact).explained
