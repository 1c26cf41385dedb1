import numpy as np
import openTSNE
import pytest
from openTSNE.affinity import PrecomputedAffinities
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

import reseed
from reseed.maps.neighbors import exact_neighbors
from reseed.maps.settings import Tuning
from reseed.maps.tsne.affinity import affinities, joint_probabilities, sampled
from reseed.maps.tsne.descent import descend, random_start
from reseed.space.geometry import as_points
from samples import blobs, kl_divergence


def last(frames):
    return list(frames)[-1][1]


@threadpool_limits.wrap(1)  # on a busy machine the libraries' threads only wait for one another
@pytest.mark.parametrize("name", ["digits", "words"])
@pytest.mark.slow
def test_kl_is_within_three_percent_of_the_libraries(name):
    vectors = load_digits().data[:600] if name == "digits" else reseed.load("words").vectors[:600]
    points = as_points(vectors, "cosine")
    joint = joint_probabilities(exact_neighbors(points, 90), 30)
    maps = reseed.sweep(vectors, perplexities=[30], seeds=3, cache=False)
    ours = np.mean([kl_divergence(joint, maps.layout(30, seed)) for seed in maps.seeds])
    peers = [
        TSNE(init="random", random_state=0).fit_transform(points),
        openTSNE.TSNE(initialization="random", random_state=0).fit(
            affinities=PrecomputedAffinities(joint.astype(float))
        ),
    ]
    for layout in peers:
        assert ours < 1.03 * kl_divergence(joint, np.asarray(layout))


def test_affinities_are_those_of_opentsne():
    points = as_points(blobs()[0], "euclidean")
    distances = squareform(pdist(points))  # given points, openTSNE would compile pynndescent
    theirs = openTSNE.affinity.PerplexityBasedNN(distances, perplexity=10, metric="precomputed").P
    ours = joint_probabilities(exact_neighbors(points, 30), 10)
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), atol=1e-6)


@pytest.fixture(scope="module")
def neighbors():
    return exact_neighbors(as_points(blobs([250, 250])[0], "cosine"), 150)


@pytest.fixture(scope="module")
def springs(neighbors):
    return affinities(neighbors, 50)


def test_a_sample_of_the_springs_is_symmetric_and_on_average_is_all_of_them(neighbors):
    joint = joint_probabilities(neighbors, 50)
    sample = sampled(joint, 50)
    assert sample.nnz < joint.nnz / 2
    assert (sample != sample.T).nnz == 0
    whole, drawn = joint.toarray(), sample.toarray()
    strong = whole >= sample.data.min()
    np.testing.assert_array_equal(drawn[strong], whole[strong])
    weakest = whole < np.median(joint.data)
    assert drawn[weakest].sum() == pytest.approx(whole[weakest].sum(), rel=0.1)
    np.testing.assert_allclose(drawn.sum(axis=1) / whole.sum(axis=1), 1, atol=0.4)


def test_sampling_the_springs_leads_to_as_good_a_map(neighbors, springs):
    assert springs.sample is not None
    joint, starts = joint_probabilities(neighbors, 50), [random_start(500, 2, seed) for seed in range(3)]
    with_sample, without = (
        np.mean([kl_divergence(joint, last(descend(each, start, Tuning()))) for start in starts])
        for each in (springs, springs._replace(sample=None))
    )
    assert with_sample < 1.01 * without


def test_pausing_to_report_does_not_change_the_map(springs):
    start = random_start(500, 2, 0)
    paused = last(descend(springs, start, Tuning(), every=7))
    np.testing.assert_array_equal(paused, last(descend(springs, start, Tuning(), every=10_000)))


@pytest.mark.parametrize("tuning", [Tuning(steps=50), Tuning(exaggeration=2), Tuning(learning_rate=5)])
def test_each_setting_has_an_effect(springs, tuning):
    start = random_start(500, 2, 0)
    assert np.abs(last(descend(springs, start, tuning)) - last(descend(springs, start, Tuning()))).max() > 1


@pytest.mark.parametrize("axes", [2, 3])
def test_two_groups_separate(springs, axes):
    layout = last(descend(springs, random_start(500, axes, 1), Tuning(dimensions=axes)))
    nearest = exact_neighbors(layout, 10).rows
    assert ((nearest < 250) == (np.arange(500) < 250)[:, None]).all()
