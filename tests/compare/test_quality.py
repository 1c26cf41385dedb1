import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from reseed.compare.nearby import agreements, kept_across, kept_share, map_neighbors
from reseed.compare.quality import Yardstick
from reseed.space.geometry import as_points


def blurred_view(n, dimensions=8, axes=2):
    rng = np.random.default_rng(n)
    vectors = (rng.standard_normal((n, dimensions)) * np.geomspace(3, 0.5, dimensions) + 1).astype(np.float32)
    return vectors, vectors[:, :axes] + 0.3 * rng.standard_normal((n, axes), np.float32)


def reference_kept(vectors, layout, k, metric="euclidean"):
    true = NearestNeighbors(n_neighbors=k, metric=metric).fit(vectors).kneighbors()[1]
    shown = NearestNeighbors(n_neighbors=k).fit(layout).kneighbors()[1]
    return np.array([len(set(a) & set(b)) / k for a, b in zip(true, shown, strict=True)])


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize(("n", "axes"), [(10, 2), (21, 3), (300, 2)])
def test_scores_equal_the_reference_implementations(n, axes, metric):
    vectors, layout = blurred_view(n, axes=axes)
    yardstick = Yardstick(as_points(vectors, metric))
    (quality,), k = yardstick.measure([layout]), yardstick.k
    assert quality.recall == pytest.approx(reference_kept(vectors, layout, k, metric).mean())
    expected = trustworthiness(vectors, layout, n_neighbors=k, metric=metric)
    assert quality.trustworthiness == pytest.approx(expected, abs=1e-5)
    expected = spearmanr(pdist(vectors, metric), pdist(layout)).statistic
    assert quality.correlation == pytest.approx(expected, abs=1e-5)


def test_a_sample_comes_close_to_the_whole():
    vectors, layout = blurred_view(1500)
    yardstick = Yardstick(vectors, most_rows=500)
    (quality,) = yardstick.measure([layout])
    assert (len(yardstick.rows), len(yardstick.pairs)) == (500, 50_000)
    assert quality.recall == pytest.approx(reference_kept(vectors, layout, 10).mean(), abs=0.015)
    expected = trustworthiness(vectors, layout, n_neighbors=10)
    assert quality.trustworthiness == pytest.approx(expected, abs=0.01)
    assert quality.correlation == pytest.approx(spearmanr(pdist(vectors), pdist(layout)).statistic, abs=0.01)


def test_a_perfect_map_scores_one_and_a_random_map_scores_chance():
    points, other = np.random.default_rng(0).standard_normal((2, 600, 2), np.float32)
    perfect, random = Yardstick(points).measure([2 * points, other])
    assert perfect == pytest.approx((1, 1, 1))
    assert random == pytest.approx((10 / 599, 0.5, 0), abs=0.04)


def test_a_large_space_needs_far_less_memory_than_all_its_distances():
    n = 30_000
    vectors, layout = blurred_view(n)
    Yardstick(vectors[:20]).measure([layout[:20]])  # the imports are not the subject
    tracemalloc.start()
    try:
        Yardstick(vectors).measure([layout])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < n * n / 8


def test_repeated_rows_are_all_true_neighbours_of_one_another():
    points = np.repeat(blurred_view(6)[0], 25, axis=0)
    assert Yardstick(points).measure([points[:, :2]])[0][:2] == (1, 1)
    assert not (map_neighbors(points[:, :2], 10) == np.arange(150)[:, None]).any()


def test_a_collapsed_map_has_no_correlation():
    assert Yardstick(blurred_view(50)[0]).measure([np.zeros((50, 2))])[0].correlation == 0


def test_each_points_kept_neighbours_equal_the_reference():
    vectors, layout = blurred_view(200)
    expected = reference_kept(vectors, layout, 10)
    assert kept_share(map_neighbors(vectors, 10), map_neighbors(layout, 10)) == pytest.approx(expected)
    assert kept_across(layout, [vectors, -layout], 10) == pytest.approx((expected + 1) / 2)
    assert agreements([layout, vectors, -layout], 10) == pytest.approx([expected.mean(), 1, expected.mean()])
    assert agreements([layout], 10) == []
