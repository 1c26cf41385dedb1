import numpy as np
import pytest

from reseed.compare.twin import gaussian_like, noise_twin
from reseed.space import Space


def test_the_twin_keeps_the_mean_and_covariance_and_loses_the_clusters():
    rng = np.random.default_rng(0)
    sides = rng.choice([-4.0, 4.0], (12_000, 1))
    vectors = (sides * [1, 0.5, 0] + rng.standard_normal((12_000, 3)) + [10, -3, 0]).astype(np.float32)
    twin = gaussian_like(vectors)
    assert twin.mean(axis=0) == pytest.approx(vectors.mean(axis=0), abs=0.15)
    assert np.cov(twin.T) == pytest.approx(np.cov(vectors.T), rel=0.05, abs=0.12)
    in_the_gap = [np.mean(np.abs(rows[:, 0] - 10) < 1) for rows in (vectors, twin)]
    assert in_the_gap[0] < 0.01 < 0.15 < in_the_gap[1]


def test_fewer_rows_than_dimensions_give_a_twin_in_the_same_span():
    vectors = np.random.default_rng(0).standard_normal((12, 40), np.float32)
    twin = gaussian_like(vectors)
    assert twin.shape == vectors.shape
    assert np.linalg.matrix_rank(np.vstack([vectors, twin]) - vectors.mean(axis=0), tol=1e-3) == 11


def test_under_cosine_the_lengths_of_rows_do_not_matter():
    vectors = np.random.default_rng(0).standard_normal((50, 6), np.float32)
    stretched = Space(vectors * np.geomspace(1, 1000, 50, dtype=np.float32)[:, None])
    twins = [noise_twin(space, "cosine").vectors for space in (Space(vectors), stretched)]
    assert twins[0] == pytest.approx(twins[1], abs=1e-4)
    assert noise_twin(stretched, "euclidean").vectors.std() > 100
