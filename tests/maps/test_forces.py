"""Each kernel against the plain formula."""

import numpy as np
import pytest
from scipy import sparse

from reseed.maps.tsne.attraction import attract, lay_out
from reseed.maps.tsne.cells import empty_cells, find_centres, list_cells, sort_points
from reseed.maps.tsne.descent import ANGLE, _keep_in_range, _step
from reseed.maps.tsne.lanes import WIDTH
from reseed.maps.tsne.repulsion import repel
from samples import blobs, closeness, kl_divergence

SHAPES = [(n, axes) for n in (10, 16, 17, 95, 700) for axes in (2, 3)]


def scattered(n, axes):
    return 3 * blobs([n // 2, n - n // 2], axes, seed=n)[0]


def padded(layout):
    position = np.zeros((layout.shape[1], -(-len(layout) // WIDTH) * WIDTH), np.float32)
    position[:, : len(layout)] = layout.T
    return position


def some_affinities(n):
    half = sparse.random(n, n, min(0.5, 20 / n), rng=n).tolil()
    half.setdiag(0)
    joint = (half + half.T).tocsr()
    joint.eliminate_zeros()
    return joint / joint.sum()


def planted(layout):
    cells = empty_cells(*layout.shape)
    sort_points(padded(layout), cells)
    find_centres(padded(layout), cells)
    return cells


def pulled(joint, layout):
    pull = np.zeros_like(padded(layout))
    attract(padded(layout), lay_out(joint), pull)
    return pull.T[: len(layout)]


def pushed(layout, angle):
    cells, push = planted(layout), np.zeros_like(padded(layout))
    total = repel(cells, *list_cells(cells, angle), push)
    return push.T[: len(layout)], total


def springs(weights, layout):
    return weights.sum(axis=1, keepdims=True) * layout - weights @ layout


@pytest.mark.parametrize(("n", "axes"), SHAPES)
def test_attraction_is_the_plain_sum(n, axes):
    layout, joint = scattered(n, axes), some_affinities(n)
    expected = springs(joint.toarray() * closeness(layout), layout)
    np.testing.assert_allclose(pulled(joint, layout), expected, atol=1e-5 * np.abs(expected).max())


def test_strengths_keep_their_size_beside_the_ends_of_a_large_map():
    n, rng = 300_000, np.random.default_rng(0)
    strengths, ends = 10 ** rng.uniform(-12, -6, n), rng.permutation(n)
    layout = rng.normal(size=(n, 2)).astype(np.float32)
    offsets = layout - layout[ends]
    expected = strengths[:, None] * offsets / (1 + (offsets**2).sum(axis=1, keepdims=True))
    joint = sparse.csr_matrix((strengths, ends, np.arange(n + 1)), (n, n))
    np.testing.assert_allclose(pulled(joint, layout), expected, rtol=0.002)


@pytest.mark.parametrize(("n", "axes"), SHAPES)
def test_repulsion_at_angle_zero_is_the_plain_sum(n, axes):
    layout = scattered(n, axes)
    push, total = pushed(layout, 0.0)
    expected = springs(closeness(layout) ** 2, layout)
    np.testing.assert_allclose(push, expected, atol=1e-4 * np.abs(expected).max())
    assert total == pytest.approx(closeness(layout).sum(), rel=1e-4)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("scale", [0.001, 0.3, 1, 10])
def test_the_tree_is_within_one_percent(axes, scale):
    layout = np.float32(scale) * scattered(2_000, axes)
    push, total = pushed(layout, ANGLE)
    expected = springs(closeness(layout) ** 2, layout)
    assert np.linalg.norm(push - expected) < 0.01 * np.linalg.norm(expected)
    assert total == pytest.approx(closeness(layout).sum(), rel=0.01)


def test_the_two_forces_are_the_gradient_of_the_kl_divergence():
    layout, joint = scattered(30, 2), some_affinities(30)
    push, total = pushed(layout, 0.0)
    slopes = np.zeros(layout.shape)
    for place in np.ndindex(layout.shape):
        nudge = np.zeros(layout.shape)
        nudge[place] = 1e-5
        slopes[place] = (kl_divergence(joint, layout + nudge) - kl_divergence(joint, layout - nudge)) / 2e-5
    np.testing.assert_allclose(4 * (pulled(joint, layout) - push / total), slopes, atol=1e-6)


@pytest.mark.parametrize("layout", [scattered(333, 2), scattered(64, 3), np.ones((50, 2), np.float32)])
def test_cells_hold_their_points_and_each_list_covers_every_point_once(layout):
    cells = planted(layout)
    held = [
        cells.order[first : first + int(mass)] for first, mass in zip(cells.first, cells.mass, strict=True)
    ]
    centres = [layout[points].mean(axis=0) for points in held]
    np.testing.assert_allclose(cells.centre.T[: len(held)], centres, atol=1e-4)
    starts, listed = list_cells(cells, 0.3)
    for block in range(len(starts) - 1):
        covered = np.concatenate([held[cell] for cell in listed[starts[block] : starts[block + 1]]])
        assert sorted(covered) == list(range(len(layout)))


def test_lists_grow_far_slower_than_the_number_of_points():
    lengths = {}
    for n in (2_000, 32_000):
        layout = np.random.default_rng(0).uniform(0, np.sqrt(n), (n, 2)).astype(np.float32)
        lengths[n] = np.diff(list_cells(planted(layout), ANGLE)[0]).mean()
    assert lengths[32_000] < 2 * lengths[2_000]


def test_a_step_is_momentum_with_gains_and_a_cap():
    rng = np.random.default_rng(0)
    position, move, gradient = rng.normal(size=(3, 2, 32)).astype(np.float32)
    gain = rng.uniform(0.5, 2, (2, 32)).astype(np.float32)
    gains = np.where(gradient * move < 0, gain + 0.2, gain * 0.8 + 0.01)
    moves = 0.8 * move - 3 * gains * gradient
    moves *= np.minimum(1, 5 / np.linalg.norm(moves, axis=0))
    expected = position + moves
    _step(position, move, gain, gradient, np.float32(3), np.float32(0.8))
    np.testing.assert_allclose([position, gain], [expected, gains], atol=1e-5)


def test_a_collapsing_map_is_scaled_back_up_and_keeps_its_shape():
    layout = scattered(32, 2)
    position = padded(1e-9 * layout)
    _keep_in_range(position, np.zeros_like(position), 32)
    np.testing.assert_allclose(position.T, 1e-4 * (layout - layout.mean(0)) / layout.std(0), atol=1e-9)
