"""Data that once fooled the rule, each kind in a few draws, and what is said of a risk."""

import numpy as np
import pytest

import reseed
from reseed.lessons.toys import TOYS
from reseed.present.panels.humps import bar_heights

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:With only")]


def trusted_parts(vectors, metric="euclidean"):
    result = reseed.audit(np.asarray(vectors, "f4"), metric=metric)
    found = (*result.consensus(), *result.groups())
    return [one.sentence for one in found if one.trusted and len(one.members) < 0.8 * len(vectors)]


def blobs(rng, size, dims):
    return 14 * np.eye(dims)[np.repeat(np.arange(3), size)] + rng.normal(size=(3 * size, dims))


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_the_corner_of_a_blend_of_topics(rng):
    shares = rng.dirichlet(np.ones(4), 400)
    assert not trusted_parts(rng.poisson(150 * shares @ rng.dirichlet(np.full(300, 0.1), 4)), "cosine")


def test_a_length_of_a_drifting_signal(rng):
    assert not trusted_parts(rng.normal(size=(300, 20)).cumsum(axis=0) + rng.normal(0, 3, (300, 20)))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_playgrounds_random_walk(rng, dimensions):
    assert not trusted_parts(TOYS["random-walk"].make(rng, 200, dimensions).vectors)


def test_an_arm_of_a_branching_path_and_its_picture(rng):
    arms, reach = rng.integers(3, size=400), rng.random(400)
    result = reseed.audit(
        np.eye(30)[arms] * reach[:, None] + rng.normal(0, 0.03, (400, 30)), metric="euclidean"
    )
    assert not any(one.trusted for one in (*result.consensus(), *result.groups()))
    for arm in range(3):
        heights = np.add(*bar_heights(result.judge(arms == arm).profile))
        left, middle, right = (part.mean() for part in np.array_split(heights[3:-3], 3))
        assert middle > 0.5 * min(left, right)


def test_rounding_makes_no_clusters_and_hides_none(rng):
    kinds = rng.random(270) < 0.35
    minutes = np.c_[
        np.where(kinds, 2, 4.3) + rng.normal(0, 0.3, 270), rng.normal(np.where(kinds, 50, 84), 4).round()
    ]
    result = reseed.audit(minutes.astype("f4"), metric="euclidean")
    assert all(np.ptp(minutes[one.members, 1]) > 8 for one in result.consensus() if one.trusted)
    assert not any(result.judge(minutes[:, 1] == value).trusted for value in range(80, 88))
    assert result.judge(kinds).trusted


@pytest.mark.parametrize("dims", [3, 16, 100])
def test_a_lasso_round_three_quarters_of_a_cluster(rng, dims):
    result = reseed.audit(blobs(rng, 100, dims), metric="euclidean")
    assert result.judge(range(100)).trusted
    for way in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        assert not result.judge(np.argsort(result.layout()[:100] @ way)[:76]).trusted


@pytest.mark.parametrize(("count", "noise"), [(6, 0.05), (20, 0.001)])
def test_near_copies_are_called_copies(rng, count, noise):
    vectors = rng.normal(size=(200, 30))
    vectors[:count] = vectors[0] + noise * rng.normal(size=(count, 30))
    result = reseed.audit(vectors.astype("f4"))
    assert not any(one.trusted and len(one.members) < 160 for one in result.consensus())
    assert (
        result.judge(range(count)).kind == "unsupported" and "copies" in result.judge(range(count)).sentence
    )


def test_a_risk_is_low_for_a_cluster_and_high_for_half_of_one():
    vectors = blobs(np.random.default_rng(0), 60, 10)
    result = reseed.audit(vectors, metric="euclidean")
    whole, half = result.judge(range(60)), result.judge(np.flatnonzero(vectors[:60, 5] > 0))
    assert 0 < whole.risk < 0.01 and half.risk == 1
    assert whole.risk_sentence == "Fewer than 1 in 100 data sets without clusters show a gap this clear."
    assert half.risk_sentence == ""
