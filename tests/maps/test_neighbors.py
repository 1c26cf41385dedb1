import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from reseed.maps import approximate
from reseed.maps.approximate import approximate_neighbors
from reseed.maps.neighbors import among_all_pairs, exact_neighbors
from reseed.space.geometry import as_points
from samples import blobs


@given(arrays(np.int8, st.tuples(st.integers(6, 30), st.integers(1, 4)), elements=st.integers(-3, 3)))
def test_neighbours_are_the_nearest_other_rows_even_with_ties(grid):
    points = grid.astype(np.float32)
    found, distances = exact_neighbors(points, 5), cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    np.testing.assert_allclose(found.distances, np.sort(distances)[:, :5], atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(distances, found.rows, 1), found.distances, atol=1e-6)
    np.testing.assert_array_equal(exact_neighbors(points, 2).rows, found.rows[:, :2])


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_one_pass_over_all_pairs_finds_what_sorting_each_row_does_on_any_number_of_threads(form):
    rng = np.random.default_rng(0)
    grid = rng.integers(1, 4, (1_100, 30)) * (rng.random((1_100, 30)) < np.linspace(0.01, 0.2, 30))
    sorted_out = exact_neighbors(grid.astype(np.float32), 20)
    for precision, threads in ((np.float64, 1), (np.float32, 3)):
        found = among_all_pairs(form(grid.astype(np.float32)), 20, precision, threads)
        np.testing.assert_array_equal(found.rows, sorted_out.rows)
        np.testing.assert_array_equal(found.distances, sorted_out.distances)


def test_a_tight_group_far_from_the_rest_keeps_its_own_order():
    rng = np.random.default_rng(0)
    points = as_points(np.vstack([rng.normal(1000, 0.1, (40, 5)), rng.normal(0, 1, (40, 5))]), "euclidean")
    expected = np.argsort(cdist(points, points))[:, 1:4]
    np.testing.assert_array_equal(exact_neighbors(points, 3).rows, expected)


def test_repeated_rows_make_no_hub():
    found = exact_neighbors(np.ones((100, 3), np.float32), 5)
    assert np.bincount(found.rows.ravel()).max() <= 10


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_cosine_ignores_length_and_gives_a_zero_vector_cosine_zero(scale):
    vectors = blobs()[0]
    vectors[0] = 0
    points = as_points(vectors * np.float32(scale), "cosine")
    np.testing.assert_allclose(
        points[1:] @ points[1:].T, 1 - cdist(vectors[1:], vectors[1:], "cosine"), atol=1e-5
    )
    np.testing.assert_allclose(np.linalg.norm(points[1:] - points[0], axis=1), np.sqrt(2), atol=1e-5)


NOISE = blobs([6_000], 60)[0]
SPACES = {
    "groups": blobs([300] * 20, 20, apart=1)[0],
    "noise": NOISE,
    "repeats": np.repeat(blobs([12], 5)[0], 500, axis=0),
    "some repeats": NOISE[np.random.default_rng(0).zipf(1.1, 6_000) % 6_000],
    "a large constant column": np.column_stack([NOISE, np.full(6_000, 30_000, np.float32)]),
    "a large column of two values": np.column_stack([NOISE, np.arange(6_000) % 2 * 3e4]).astype("f4"),
}


@pytest.fixture
def in_cells(monkeypatch):
    monkeypatch.setattr(approximate, "_FEWEST_FILED", 0)


@pytest.mark.parametrize("name", SPACES)
@pytest.mark.slow
def test_approximate_neighbours_find_most_true_ones_on_any_number_of_threads(name, in_cells):
    points = SPACES[name]
    found, rows = approximate_neighbors(points, 60), np.arange(0, 6_000, 20)
    distances = cdist(points[rows], points)
    distances[np.arange(len(rows)), rows] = np.inf
    reached = np.take_along_axis(distances, found.rows[rows], 1)
    np.testing.assert_allclose(found.distances[rows], reached, atol=0.01)
    assert np.mean(reached <= np.sort(distances)[:, 59:60] + 1e-6) > 0.93
    assert all(len(set(row)) == 60 for row in found.rows)
    np.testing.assert_array_equal(approximate_neighbors(points, 60, threads=3).rows, found.rows)


def test_copies_are_searched_once_and_make_no_hub():
    points = np.vstack([NOISE[:1].repeat(100_000, axis=0), NOISE[1:50]])
    found = approximate_neighbors(points, 5)
    assert np.bincount(found.rows[:100_000].ravel()).max() == 5 and not found.distances[:100_000].any()
    np.testing.assert_allclose(found.distances[-9:], np.sort(cdist(points[-9:], points))[:, 1:6], rtol=1e-5)


def test_rows_in_small_cells_still_get_all_their_neighbours(in_cells):
    found = approximate_neighbors(blobs([1_950] + [5] * 10, 6, apart=50)[0], 200)
    assert found.rows.min() >= 0
    assert (np.diff(found.distances) >= 0).all()
