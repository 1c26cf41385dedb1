"""A map's settings, and above all that none of them can lend a cluster false evidence."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from reseed.compare.quality import rank_correlation
from reseed.errors import Cancelled, InputError
from reseed.maps.cache import MapCache
from reseed.maps.run import Run
from reseed.maps.settings import Tuning, settings_for
from reseed.maps.smoothing import smooth
from reseed.space import Space
from reseed.study import Study

HOME = Run(20, 0)
NOISE = np.random.default_rng(0).standard_normal((200, 30), np.float32)
BLOBS = NOISE + 9 * np.eye(30, dtype=np.float32)[np.arange(200) % 4]


def study_of(vectors, cache=None, **tuning):
    settings = settings_for(len(vectors), perplexities=(10, 20), seeds=3, tuning=Tuning(**tuning))
    return Study(Space(vectors), settings, cache=cache)


def finished(vectors, **tuning):
    study = study_of(vectors, **tuning)
    for run in study.settings.runs():
        study.finish(run)
    return study


def test_every_setting_changes_the_map_even_with_a_shared_cache(tmp_path):
    tunings = [
        {},
        {"steps": 100},
        {"exaggeration": 4},
        {"learning_rate": 10},
        {"start": "pca"},
        {"smoothing": "pca"},
        {"smoothing": "pca", "smooth_to": 3},
        {"smoothing": "autoencoder", "smooth_to": 3},
    ]
    maps = [study_of(BLOBS, MapCache(tmp_path), **tuning).layout(HOME) for tuning in tunings]
    assert not any(np.allclose(a, b, atol=0.01) for a, b in combinations(maps, 2))


def test_a_pca_start_is_shown_but_only_random_starts_are_evidence(tmp_path):
    started, plain = finished(NOISE, start="pca", cache=MapCache(tmp_path)), finished(NOISE)
    assert np.array_equal(started.sweep.shown(HOME), started.sweep.shown(Run(20, 1)))
    assert not np.allclose(started.layout(HOME), plain.layout(HOME), atol=0.1)
    assert np.array_equal(study_of(NOISE, MapCache(tmp_path)).layout(HOME), plain.layout(HOME))
    clusters = started.clusters(HOME)
    assert clusters
    for cluster in clusters:
        expected = plain.judge(cluster.members, None)
        assert (cluster.overlaps, cluster.checks) == (expected.overlaps, expected.checks)
        assert started.judge(cluster.members, HOME).checks == expected.checks


def test_a_pca_start_opens_an_axis_that_the_data_lacks():
    layout = study_of(NOISE[:, :2] + 3, start="pca", dimensions=3).sweep.shown(HOME)
    assert np.isfinite(layout).all()
    assert layout[:, 2].std() > 0


@pytest.mark.parametrize("smoothing", ["pca", "autoencoder"])
def test_smoothed_noise_is_judged_in_the_original_space(smoothing):
    smoothed, plain = finished(NOISE, smoothing=smoothing, smooth_to=2), finished(NOISE)
    assert np.array_equal(smoothed.sweep.graph.neighbors(30).rows, plain.sweep.graph.neighbors(30).rows)
    clusters = smoothed.clusters(HOME)
    assert any(cluster.checks["seed"].passed for cluster in clusters)
    assert not any(cluster.trusted for cluster in clusters)
    for cluster in clusters:
        assert cluster.measures == plain.judge(cluster.members, HOME).measures


@pytest.mark.parametrize("tuning", [{"start": "pca"}, {"smoothing": "pca"}, {"dimensions": 3}])
def test_real_clusters_are_still_trusted(tuning):
    trusted = [c.members.tolist() for c in finished(BLOBS, **tuning).clusters(HOME) if c.trusted]
    assert all(list(range(blob, 200, 4)) in trusted for blob in range(4))


@pytest.mark.parametrize("method", ["pca", "autoencoder"])
def test_smoothing_brings_distances_nearer_to_those_without_noise(method):
    rng = np.random.default_rng(0)
    clean = rng.standard_normal((600, 2)) @ np.linalg.qr(rng.standard_normal((40, 2)))[0].T
    noisy = (clean + 0.4 * rng.standard_normal(clean.shape)).astype(np.float32)
    before, after = (
        rank_correlation(pdist(clean), pdist(rows)) for rows in (noisy, smooth(noisy, method, 2))
    )
    assert after > before + 0.1


@pytest.mark.slow
def test_training_can_be_cancelled_and_then_gives_the_same_map():
    def stop(share, layout):
        raise Cancelled

    stopped, whole = (study_of(BLOBS, smoothing="autoencoder") for _ in range(2))
    with pytest.raises(Cancelled):
        stopped.finish(HOME, stop)
    assert not stopped.finished
    assert np.array_equal(stopped.layout(HOME), whole.layout(HOME))


@pytest.mark.parametrize(
    ("tuning", "words"),
    [
        ({"start": "spectral"}, "start must be 'random' or 'pca'"),
        ({"smoothing": ["pca"]}, "smoothing must be"),
        ({"smoothing": "pca", "smooth_to": 0}, "from 1 to 100"),
        ({"smoothing": "pca", "smooth_to": 30}, "fewer dimensions than the data's 30"),
    ],
)
def test_bad_settings_are_refused(tuning, words):
    with pytest.raises(InputError, match=words):
        study_of(NOISE, **tuning)


def test_umap_refuses_a_start_that_it_would_ignore():
    with pytest.raises(InputError, match="only t-SNE"):
        settings_for(200, method="umap", tuning=Tuning(start="pca"))
