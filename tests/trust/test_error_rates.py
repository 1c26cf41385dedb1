"""The rule's error rates on fixed groups. No maps are fitted, so they are the same on every processor.

A change that moves them needs a new `Rule.version`, and the tables of docs/method.md measured again.
"""

import numpy as np
from sklearn.cluster import KMeans

from reseed.maps.neighbors import exact_neighbors
from reseed.space.geometry import as_points
from reseed.trust.measures.measure import examine
from reseed.trust.measures.points import GRAPH_WIDTH, distinct_points
from reseed.trust.rule import decide

N = 400


def passes(vectors, groups):
    """As if the maps agreed on every group as they do on a typical true cluster."""
    points = as_points(vectors, "euclidean")
    space = distinct_points(points, exact_neighbors(points, GRAPH_WIDTH))
    found = (np.flatnonzero(groups == group) for group in np.unique(groups))
    return [decide(examine(space, rows).measures, 0.9).apart for rows in found if len(rows) >= 6]


def cluster_free(rng):
    for dims in (2, 5, 50):
        yield rng.normal(size=(N, dims))
        yield rng.random((N, dims))
    yield rng.standard_t(3, (N, 10))
    yield rng.exponential(size=(N, 20))
    yield rng.normal(size=(N, 30)).cumsum(axis=0)
    for hidden, noise in ((1, 0), (2, 0), (4, 0), (1, 0.5), (3, 0.3)):
        bent = np.cos(rng.random((N, hidden)) @ rng.normal(0, 4, (hidden, 60)) + rng.uniform(0, 7, 60))
        yield bent + rng.normal(0, noise, bent.shape)


def test_hardly_any_piece_of_one_cloud_or_shape_passes():
    *pieces, noisy_solid = (
        [
            passed
            for count in (3, 12)
            for passed in passes(vectors, KMeans(count, n_init=1, random_state=0).fit_predict(vectors))
        ]
        for vectors in cluster_free(np.random.default_rng(0))
    )
    assert sum(map(len, pieces)) > 180
    assert sum(map(sum, pieces)) <= 1
    # The method's known weakness: here the full space alone passes 6 of 15, and the maps have to stop them.
    assert sum(noisy_solid) <= 6


def test_true_groups_begin_to_pass_between_four_and_eight_standard_deviations():
    rng, groups, shares = np.random.default_rng(0), np.repeat(np.arange(5), 60), {}
    for apart in (4, 6, 8):
        found = []
        for dims in (5, 10, 20, 40, 80):
            vectors = apart / 2**0.5 * np.eye(dims)[groups] + rng.normal(size=(len(groups), dims))
            found += passes(vectors, groups)
        shares[apart] = np.mean(found)
    assert shares[4] == 0
    assert 0.6 <= shares[6] <= 0.85, shares
    assert shares[8] == 1
