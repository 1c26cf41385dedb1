"""Each compiled sum against its plain formula."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import power_divergence

from reseed.maps.neighbors import exact_neighbors
from reseed.trust.measures import shape
from reseed.trust.measures.links import cohesion, flow_of
from reseed.trust.measures.points import GRAPH_WIDTH, distinct_points
from reseed.trust.measures.region import Cloud, region_of, surroundings
from reseed.trust.measures.rows import centred, centres_of, squared_between
from reseed.trust.measures.valley import CELLS, HUMP, TUBE_SHARE, deepest_dips, walks
from reseed.trust.rule import RULE


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def points(rng):
    return (rng.normal(size=(120, 37)) / np.arange(1, 38)).astype(np.float32)


def test_sums_over_rows(rng, points):
    rows = rng.permutation(120)[:50]
    means = [points[rows].mean(axis=0), points[rows[:7]].mean(axis=0)]
    np.testing.assert_allclose(centres_of(points, [rows, rows[:7]]), means, atol=1e-6)
    np.testing.assert_allclose(centred(points, rows, 7), points[rows] - means[1], atol=1e-6)
    expected = cdist(points[rows], points[:3], "sqeuclidean")
    np.testing.assert_allclose(squared_between(points, rows, points[:3]), expected, rtol=1e-5)


def test_cohesion_and_the_first_ring(points):
    space = distinct_points(points, exact_neighbors(points, GRAPH_WIDTH))
    group = np.flatnonzero(points[:, 0] > 0.5)
    lists = space.neighbors[group]
    assert cohesion(space, group) == np.isin(lists[:, : RULE.neighbors], group).mean()
    ties = np.bincount(lists.ravel(), np.tile(1 / (np.arange(GRAPH_WIDTH) + 3), len(group)))
    ties[group] = 0
    assert np.array_equal(surroundings(space, group, 15), np.argsort(-ties, kind="stable")[:15])
    assert np.array_equal(np.sort(surroundings(space, group, 500)), np.setdiff1d(np.arange(120), group))


@pytest.mark.parametrize("size", [6, 30, 110])
def test_the_outline(rng, points, size):
    points, chosen = points[np.argsort(points[:, 0])].astype(float), rng.integers(1, 20, 120)
    points -= points[:size].mean(axis=0)
    found = shape.outline(Cloud(np.arange(120), points, points @ points.T, size), chosen)

    distances, k = cdist(points, points) + np.diag(np.full(120, np.inf)), min(shape.NEAREST, size - 1)
    near, far = (np.sort(side)[:, :k].mean(axis=1) for side in np.split(distances, [size], axis=1))
    leaning, few = (far - near) / np.maximum(near, far), max(5, size // 5)
    edge, beside = leaning[:size].argsort()[:few], points[size + near[size:].argsort()[: 2 * few]]
    _, spreads, axes = np.linalg.svd(points[:size])
    room = np.sort(distances)[:, min(10, max(size // 3, 3)) - 1]
    ways = [min(max(distances[a, b], room[a], room[b]) for b in range(size, 120)) for a in range(size)]
    beyond = np.sort(room[size + distances[size:, :size].min(axis=1).argsort()[: max(size, 15)]])
    assert found == pytest.approx(
        (
            leaning[:size].mean() - leaning[size:].clip(0).mean(),
            1 / (1 - leaning[edge].mean()),
            chosen[edge].mean() / chosen[:size].mean(),
            spreads[0] ** 2 / np.mean(spreads[1:3] ** 2),
            np.square(beside @ axes[:3].T).sum() / np.square(beside).sum(),
            len(np.unique(distances[size:, :size].argsort()[:, :3])) / size,
            np.prod(sorted(ways)[:3]) ** (1 / 3) / beyond[len(beyond) // 4],
        )
    )


def cloud_from(points, size):
    points = points - points[:size].mean(axis=0)
    return Cloud(np.arange(len(points)), points, points @ points.T, size)


def test_flatness_and_richness_are_shares_of_the_principal_variances(rng):
    points = rng.normal(size=(200, 60)) / np.arange(1, 61)
    variances = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2
    expected = variances[:3].sum() / variances.sum(), variances[3:12].sum() / variances[:12].sum()
    assert shape.build(cloud_from(points, 70))[:2] == pytest.approx(expected, rel=0.01)


def test_noise_does_not_knit_a_stretch_of_a_path(rng):
    path, lumps = rng.normal(size=(2, 240, 300))
    path[:, 0] += np.arange(240) / 4
    lumps[:, :6] *= 4
    lumps[80:, 0] += 40
    assert 3 * shape.build(cloud_from(path, 80)).knit < shape.build(cloud_from(lumps, 80)).knit


def test_kinship_tells_shared_ways_of_varying_from_a_groups_own(rng):
    points = rng.normal(size=(240, 8)) * np.r_[[1] * 4, [0.05] * 4]
    assert shape.kinship(cloud_from(points + 9 * (np.arange(240) < 80)[:, None], 80)) > 0.9
    points[:80] = points[:80, ::-1]
    assert shape.kinship(cloud_from(points, 80)) < 0.1


def test_a_flow_counts_the_links_across_each_cut(points):
    space = distinct_points(points, exact_neighbors(points, GRAPH_WIDTH))
    region = region_of(space, np.argsort(points[:, 0])[:36])
    near, both = np.zeros((120, 120)), np.r_[region.group, region.around]
    np.put_along_axis(near, space.neighbors[:, : RULE.neighbors], 1, axis=1)
    ties, heat = (near + near.T)[np.ix_(both, both)], 1.0 * region.inside[both]
    for _ in range(6):
        heat = (heat + ties @ heat / (RULE.neighbors + near[np.ix_(both, both)].sum(axis=0))) / 2
    order, links = both[np.argsort(-heat.round(9), kind="stable")], near * near.T
    expected = [
        np.delete(links[order[:count]], order[:count], axis=1).sum() for count in range(1, len(both) + 1)
    ]
    assert flow_of(space, region).cuts.tolist() == expected


def test_dimension(points):
    found, others = [], points[40:]
    for ball in cdist(others[: shape.PROBES], others).argsort()[:, : shape.BALL_POINTS]:
        variances = np.linalg.eigvalsh(np.cov(others[ball].T))
        found.append((variances**2).sum() ** 3 / (variances**3).sum() ** 2)
    assert shape.dimension(points @ points.T, slice(40, None)) == pytest.approx(np.median(found), rel=1e-4)


def test_residual(points):
    found, k = [], RULE.neighbors
    for probe in points[np.linspace(0, 119, shape.FITTED_POINTS).astype(int)]:
        steps = points[cdist([probe], points)[0].argsort()[1 : k + 1]] - probe
        local = steps @ steps.T / np.square(steps).sum(axis=1).mean()
        found.append(1 / np.linalg.inv(local + shape.RIDGE * np.eye(k)).sum())
    assert shape.residual(points @ points.T) == pytest.approx(np.median(found), rel=1e-4)


def test_a_walk(points):
    order = np.argsort(points[:, 0])
    near, far, crossing = order[30:50], order[60:90], order[[48, 49, 60, 61]]

    def towards(side):
        """Squared distances to the side's centre, with each member left out of it, and its noise."""
        own = points[side].astype(float)
        squared = cdist(points, [own.mean(axis=0)], "sqeuclidean")[:, 0]
        squared[side] = np.square(own - (own.sum(axis=0) - own) / (len(own) - 1)).sum(axis=1)
        return squared, own.var(axis=0, ddof=1).sum() / (len(own) - np.isin(np.arange(120), side))

    def quantile(values, share):
        return np.sort(values)[int(share * (len(values) - 0.5))]

    (to_near, near_noise), (to_far, far_noise) = towards(near), towards(far)
    places = to_near - near_noise - to_far + far_noise
    places -= quantile(places[near], 0.5)
    places /= quantile(places[far], 0.5)
    length = np.square(points[near].mean(axis=0) - points[far].mean(axis=0)).sum()
    aside = to_near - (to_near - to_far + length) ** 2 / (4 * length)
    radius = max(quantile(aside[rows], TUBE_SHARE) for rows in (near, far, crossing))

    walk, nowhere = walks(points, np.vecdot(points, points), [(near, far, crossing), (near, near, crossing)])
    np.testing.assert_allclose(walk.places, places, atol=1e-4)
    assert np.array_equal(walk.tube, aside <= radius + 1e-4 * length)
    assert walk.short == np.count_nonzero(places[far] < HUMP)
    assert nowhere.depth == 0 and set(np.flatnonzero(nowhere.tube)) == set(near)


def test_the_deepest_dip_is_the_best_of_all_windows(rng):
    places, tube = np.r_[rng.normal(0, 0.25, 70), rng.normal(1, 0.3, 50)], rng.random(120) < 0.8
    counts, half = np.histogram(places[tube], 2 * CELLS, (-0.5, 1.5))[0], CELLS // 2

    def peak(counts, low, high):
        windows = [(half - 1, half + 1)] + [
            (first, last)
            for first in range(0, half + 3, 2)
            for last in range(max(first + 2, half - 2), min(low, CELLS + 4) + 1, 2)
        ]
        seen = np.array([[counts[a:b].sum(), counts[low:high].sum()] for a, b in windows])
        widths = np.array([[b - a, high - low] for a, b in windows])
        even = widths * seen.sum(axis=1, keepdims=True) / widths.sum(axis=1, keepdims=True)
        denser = seen[:, 0] > even[:, 0]
        return power_divergence(seen[denser], even[denser], axis=1, lambda_=0).statistic.max(initial=0)

    expected = max(
        min(peak(counts, low, high), peak(counts[::-1], 2 * CELLS - high, 2 * CELLS - low))
        for low in range(half + 1, 3 * half - 2)
        for high in range(low + 2, 3 * half)
    )
    assert deepest_dips(places[None], tube[None]) == [pytest.approx(expected**0.5)]
