"""The full-space check on its own: no maps are needed."""

import numpy as np
import pytest
from scipy.stats import power_divergence

from reseed.maps.approximate import approximate_neighbors
from reseed.maps.neighbors import exact_neighbors
from reseed.space.geometry import as_points
from reseed.trust.measures.examiner import Examiner
from reseed.trust.measures.measure import examine
from reseed.trust.measures.points import GRAPH_WIDTH, distinct_points
from reseed.trust.measures.region import region_of, settle_strays
from reseed.trust.measures.shape import branching, dimension, residual
from reseed.trust.measures.valley import deepest_dips, walks
from reseed.trust.rule import RULE, decide


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def space_of(vectors, metric="euclidean"):
    points = as_points(vectors, metric)
    return distinct_points(points, exact_neighbors(points, min(GRAPH_WIDTH, len(points) - 1)))


def measured(vectors, rows, metric="euclidean"):
    return examine(space_of(vectors, metric), np.asarray(rows)).measures


def apart(measures):
    """As if the maps agreed on the group as they do on a typical true cluster."""
    return decide(measures, 0.9).apart


def passed(vectors, rows, metric="euclidean"):
    return apart(measured(vectors, rows, metric))


def blobs(rng, sizes, dims, apart):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    return apart * rng.normal(size=(len(sizes), dims))[groups] + rng.normal(size=(len(groups), dims))


def ball(vectors, centre, size):
    return np.argsort(np.linalg.norm(vectors - vectors[centre], axis=1))[:size]


def test_a_dip_is_the_root_of_the_likelihood_ratio_against_its_weaker_side():
    def evenly(count, low, high):
        return np.linspace(low, high, count, endpoint=False) + (high - low) / count / 2

    def deepest_dip(places):
        return deepest_dips(places[None], np.ones((1, len(places)), bool))[0]

    places = np.r_[evenly(60, -0.3, 0.3), evenly(8, 0.3, 0.7), evenly(120, 0.7, 1.3)]
    expected = power_divergence([60, 8], [68 * 0.6, 68 * 0.4], lambda_=0).statistic ** 0.5
    assert deepest_dip(places) == pytest.approx(expected) == deepest_dip(1 - places)
    assert deepest_dip(evenly(200, -0.5, 1.5)) == deepest_dip(np.empty(0)) == 0


def test_two_sets_of_noise_do_not_separate_however_many_dimensions_they_have(rng):
    points = rng.normal(size=(80, 5000))

    def depth():
        sides = [(np.arange(40), np.arange(40, 80), np.arange(36, 44))]
        return walks(points, np.vecdot(points, points), sides)[0].depth

    assert depth() < 2.5
    points[:40, :100] += 2
    assert depth() > 4.4


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_dimension_sees_through_faint_noise(rng, dims):
    points = 0.002 * rng.normal(size=(200, 50))
    points[:, :dims] += rng.random((200, dims))
    assert dimension(points @ points.T) == pytest.approx(dims, rel=0.3)


def test_branching_rises_with_dimension(rng):
    found = [branching(space_of(rng.random((800, dims))).neighbors, np.arange(9)) for dims in (1, 2, 3, 20)]
    assert found == sorted(found)
    assert found[0] == pytest.approx(2, abs=0.3)
    assert found[-1] > 9


def test_strays_change_sides_but_a_scattered_set_is_left_alone(rng):
    space = space_of(blobs(rng, [50, 50], 5, 6))
    assert sorted(settle_strays(space, region_of(space, np.r_[2:50, 70])).group) == list(range(50))
    scattered = np.arange(0, 100, 3)
    assert np.array_equal(settle_strays(space, region_of(space, scattered)).group, scattered)


def test_copies_count_once_even_when_they_fill_the_neighbour_lists(rng):
    vectors = rng.normal(size=(60, 8))
    rows = np.r_[np.arange(60), np.full(45, 7), 3, 3, 9]
    space = space_of(vectors[rows] * rng.uniform(1, 3, (len(rows), 1)), "cosine")
    assert np.array_equal(space.of_row, rows)
    assert np.array_equal(space.neighbors, space_of(vectors, "cosine").neighbors)


def test_faint_blobs_pass_and_clumps_of_noise_do_not(rng):
    assert passed(blobs(rng, [100] * 8, 50, 0.6), range(100), "cosine")
    noise = as_points(rng.normal(size=(800, 10)), "cosine")
    assert not any(passed(noise, ball(noise, centre, size)) for centre in range(8) for size in (7, 15, 60))


def test_two_rings_have_a_gap_and_an_arc_of_one_has_none(rng):
    angle = np.r_[np.sort(rng.uniform(0, 2 * np.pi, 200)), rng.uniform(0, 2 * np.pi, 200)]
    rings = np.c_[np.cos(angle), np.sin(angle)] * np.repeat([1, 2], 200)[:, None]
    assert passed(rings, range(200))
    assert not any(passed(rings, range(first, first + 70)) for first in range(0, 130, 10))


@pytest.mark.parametrize("hidden", [1, 2, 3])
def test_a_piece_of_a_bent_shape_fails(rng, hidden):
    shape = np.cos(rng.random((800, hidden)) @ rng.normal(0, 5, (hidden, 80)) + rng.uniform(0, 7, 80))
    space = space_of(shape)
    findings = [examine(space, ball(space.points, centre, 200)) for centre in range(4)]
    assert not any(apart(finding.measures) for finding in findings)


def test_a_bent_shape_of_five_dimensions_has_no_piece_that_passes(rng):
    space = space_of(np.cos(rng.random((1000, 5)) @ rng.normal(0, 4, (5, 100)) + rng.uniform(0, 7, 100)))
    findings = [
        examine(space, ball(space.points, centre, size)) for centre in range(20) for size in (30, 120)
    ]
    assert not any(apart(finding.measures) for finding in findings)


def test_the_corner_of_a_blend_fails(rng):
    shares = rng.dirichlet(np.ones(5), 1000)
    space = space_of(rng.poisson(200 * shares @ rng.dirichlet(np.full(500, 0.1), 5)), "cosine")
    findings = [examine(space, np.argsort(-shares[:, topic])[:100]) for topic in range(5)]
    assert not any(apart(finding.measures) for finding in findings)


def test_small_clusters_in_a_small_space_pass(rng):
    assert passed(blobs(rng, [10] * 4, 100, 0.6), range(10), "cosine")
    noise = rng.normal(size=(40, 100))
    assert not any(passed(noise, ball(noise, centre, 10), "cosine") for centre in range(10))


def test_a_length_of_a_path_in_heavy_noise_fails():
    for seed in range(8):
        rng = np.random.default_rng(seed)
        path = rng.normal(size=(200, 100)).cumsum(axis=0) + rng.normal(0, 10, (200, 100))
        assert not any(passed(path, rows) for rows in (range(50), range(70, 130), range(150, 200)))


def test_a_verdict_is_the_same_in_ten_times_the_data(rng):
    for size in (300, 3000):
        vectors = rng.normal(size=(2 * size, 4))
        vectors[:size, 0] += 6
        assert passed(vectors, range(size))
        assert not passed(vectors, np.flatnonzero(vectors[:size, 1] > 0))


def test_copies_are_found_when_an_approximate_search_rounds_their_distance(rng):
    rows = np.r_[np.arange(300), np.repeat(np.arange(20), 19)]
    points = as_points(rng.normal(size=(300, 100))[rows], "cosine")
    assert np.array_equal(distinct_points(points, approximate_neighbors(points, 30)).of_row, rows)


def test_the_residual_is_next_to_nothing_on_a_plane_and_near_half_in_noise(rng):
    plane, noise = rng.random((200, 2)) @ rng.normal(size=(2, 300)), rng.normal(size=(200, 300))
    assert residual(plane @ plane.T) < 0.01
    assert residual(noise @ noise.T) == pytest.approx(0.5, abs=0.05)


def test_the_bulk_of_one_long_cloud_is_not_set_apart_from_its_tail():
    for seed in range(30):
        vectors = np.random.default_rng(seed).normal(size=(100, 50)) / np.arange(1, 51)
        assert not any(passed(vectors, np.argsort(way * vectors[:, 0])[:73]) for way in (1, -1))


def test_touching_blobs_meet_at_a_bottleneck_and_half_a_blob_does_not(rng):
    vectors = rng.normal(size=(400, 8))
    vectors[:200, 0] += 5
    assert passed(vectors, range(200))
    assert not passed(vectors, np.flatnonzero(vectors[:200, 1] > 0))


def test_the_core_of_a_heavy_tailed_cloud_fails(rng):
    vectors = rng.normal(size=(800, 20)) / np.sqrt(rng.chisquare(2, (800, 1)))
    assert not any(passed(vectors, np.argsort((vectors**2).sum(axis=1))[:size]) for size in (100, 300, 550))


def test_the_tail_of_one_skewed_column_fails(rng):
    vectors = rng.lognormal(size=(1000, 30))
    points = as_points(vectors, "cosine")
    assert not any(passed(vectors, np.argsort(-points[:, column])[:30], "cosine") for column in range(10))


def test_two_blobs_pass_together_only_if_they_are_nearer_to_each_other_than_to_the_rest(rng):
    vectors = rng.normal(size=(180, 2))
    vectors[:, 0] += np.repeat([0, 12, 60], 60)
    assert passed(vectors, range(120))
    assert decide(measured(vectors, np.r_[0:60, 120:180]), 1).reason == "parts"
    assert not passed(vectors, np.r_[0:60, 120:180])


@pytest.mark.parametrize("dims", [3, 8, 30])
def test_most_of_a_small_cluster_does_not_borrow_the_gap_around_the_whole(rng, dims):
    for size in (30, 50, 80):
        vectors = blobs(rng, [size] * 3, dims, 12)
        order, space = np.argsort(vectors[:size, 0]), space_of(vectors)
        assert decide(examine(space, np.arange(size)).measures, 1.0).apart
        for share in (0.6, 0.7, 0.78):
            assert not decide(examine(space, np.sort(order[: int(share * size)])).measures, 1.0).apart


def test_no_length_of_a_random_walk_passes_however_well_the_maps_agree(rng):
    for _ in range(8):
        space = space_of(rng.normal(size=(600, 50)).cumsum(axis=0))
        for first in range(0, 600, 75):
            assert not decide(examine(space, np.arange(first, first + 75)).measures, 1.0).apart


@pytest.mark.parametrize("flatness", [0, 1])
def test_no_better_measure_lowers_the_score_or_raises_the_risk(rng, flatness):
    measures = measured(blobs(rng, [200, 200], 20, 0.8), range(200))._replace(flatness=flatness)
    for name in RULE.curves.keys() - {"accord", "flatness"}:  # the first follows from four of the others
        values, points = RULE.curves[name][0], RULE.curves[name][1 + flatness]
        best_last = values if points[-1] >= points[0] else values[::-1]
        decisions = [
            decide(measures, value)
            if name == "agreement"
            else decide(measures._replace(**{name: value}), 0.9)
            for value in best_last
        ]
        assert np.diff([one.score for one in decisions]).min() >= 0, name
        assert np.diff([one.risk for one in decisions]).max() <= 0, name


def test_a_risk_is_counted_among_sets_of_about_that_size(rng):
    measures = measured(blobs(rng, [60, 60], 20, 30), range(60))
    for least, sets, _ in RULE.chance:
        assert decide(measures._replace(points=least + 1), 1.0).risk == 1 / (sets + 1)


def test_parts_that_all_maps_draw_as_one_need_less_unity(rng):
    measures = measured(blobs(rng, [60, 60, 60], 20, 3), range(60))._replace(unity=1.15)
    assert decide(measures, 1.0).apart and decide(measures, 0.9).reason == "parts"


def test_a_small_cluster_in_noise_passes(rng):
    vectors = np.vstack([1.0 + 0.55 * rng.normal(size=(30, 50)), rng.normal(size=(600, 50))])
    assert passed(vectors, range(30))


def test_a_few_strays_between_two_blobs_do_not_make_them_one_cluster(rng):
    groups = np.repeat(np.arange(4), 300)
    vectors = rng.normal(size=(1200, 10)) + 7 * np.eye(10)[groups]
    vectors[:3] = np.linspace(7 * np.eye(10)[0], 7 * np.eye(10)[1], 5)[1:4]
    assert passed(vectors, range(300))
    assert decide(measured(vectors, range(600)), 1).reason == "parts"
    assert not passed(vectors, range(600))


def test_two_of_three_equally_distant_blobs_are_no_cluster_whatever_their_fringes(rng):
    vectors = 10 * np.eye(20)[np.repeat(np.arange(3), 900)] + rng.normal(size=(2700, 20))
    measures = measured(vectors, range(1800), "cosine")
    assert measures.unity == pytest.approx(1, abs=0.1)
    assert not apart(measures)


def test_only_groups_that_cannot_be_apart_are_given_up_early(rng):
    points = blobs(rng, [60, 60, 60], 5, 4).astype(np.float32)
    examiner = Examiner(points, exact_neighbors(points, GRAPH_WIDTH))
    groups = [np.sort(ball(points, centre, size)) for centre in range(0, 180, 20) for size in (8, 25, 60)]
    hopeless = [rows for rows in groups if not examiner.may_be_apart(rows)]
    assert 0 < len(hopeless) < len(groups)
    assert not any(decide(examine(examiner.space, rows).measures, 1.0).apart for rows in hopeless)
