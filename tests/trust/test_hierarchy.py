import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

from reseed.trust.tree.clumps import MIN_SIZE, condense, find_clumps, most_stable
from reseed.trust.tree.forest import Forest
from reseed.trust.tree.hierarchy import CORE_POINTS, build_tree, spanning_tree


def clumpy(seed, n=400, dims=2):
    rng = np.random.default_rng(seed)
    return 12 * rng.normal(size=(9, dims))[rng.integers(9, size=n)] + rng.normal(size=(n, dims))


def jaccard(a, b):
    return (a & b).sum() / (a | b).sum() if (a | b).any() else 1.0


def branches_of(tree):
    places = tree.start[: tree.size[-1]]
    return [
        (places >= start) & (places < start + size) for start, size in zip(tree.start, tree.size, strict=True)
    ]


@pytest.mark.parametrize(("n", "dims"), [(2, 2), (5, 2), (17, 1), (33, 2), (400, 2), (400, 3)])
def test_spanning_tree_has_the_lengths_of_the_plain_one(n, dims):
    layout = clumpy(n, n, dims)
    distances = cdist(layout, layout) / np.ptp(layout, axis=0).max()
    core = np.sort(distances)[:, min(CORE_POINTS, n) - 1]
    reach = np.maximum(distances, np.maximum.outer(core, core))
    ends, lengths = spanning_tree(layout)
    np.testing.assert_allclose(lengths, reach[ends[:, 0], ends[:, 1]])
    np.testing.assert_allclose(np.sort(lengths), np.sort(minimum_spanning_tree(np.triu(reach, 1)).data))


@pytest.mark.parametrize(
    "layout", [np.zeros((1, 2)), np.ones((50, 2)), np.repeat(clumpy(0, 10), 20, axis=0), clumpy(1, 90)]
)
def test_every_node_is_the_union_of_its_two_children(layout):
    tree = build_tree(layout)
    inside = branches_of(tree)
    assert inside[-1].all()
    for node in range(len(layout), len(inside)):
        a, b = np.flatnonzero(tree.parent[:-1] == node)
        assert np.array_equal(inside[a] ^ inside[b], inside[node])
        assert tree.height[node] >= max(tree.height[a], tree.height[b])


@pytest.mark.parametrize("seed", range(4))
def test_most_stable_branches_are_scikit_learns_clusters(seed):
    layout = clumpy(seed)
    tree = build_tree(layout)
    branches, inside = condense(tree, MIN_SIZE), branches_of(tree)
    labels = np.full(len(layout), -1)
    for branch in most_stable(branches, branches.node >= 0):
        labels[inside[branches.node[branch]]] = branch
    expected = HDBSCAN(MIN_SIZE, min_samples=CORE_POINTS, copy=True).fit_predict(layout)
    assert labels.max() > 0
    assert len(set(labels)) == len(set(expected))
    assert adjusted_rand_score(labels, expected) > 0.98  # equal edges may be taken in another order


@pytest.mark.parametrize("size", [1, 2, 30, 150, 200])
def test_best_overlap_is_the_best_jaccard_of_any_branch_and_its_complement(size):
    layout = clumpy(3, 200)
    tree = build_tree(layout)
    for order in (np.random.default_rng(size).permutation(200), np.argsort(layout[:, 0])):
        group = np.isin(np.arange(200), order[:size])
        expected = max(min(jaccard(group, branch), jaccard(~group, ~branch)) for branch in branches_of(tree))
        match = Forest([tree]).match(np.flatnonzero(group))
        branch = Forest([tree]).holds(match, np.arange(200))[0]
        assert match.overlaps[0] == pytest.approx(expected)
        assert min(jaccard(group, branch), jaccard(~group, ~branch)) == pytest.approx(expected)


def test_a_small_knot_among_strays_is_an_island():
    rng = np.random.default_rng(0)
    knot = rng.normal(0, 0.05, (6, 2))
    strays = np.array([[1.0, 0], [-1.5, 0], [0, 2], [0, -2.5], [3, 0]])
    layout = np.vstack([knot, strays, 40 + rng.normal(size=(900, 2))])
    assert list(range(6)) in [rows.tolist() for rows in find_clumps(build_tree(layout)).islands]


def test_a_large_map_lists_its_lobes_and_a_small_island_but_not_its_grain():
    rng = np.random.default_rng(0)
    grains = rng.normal(size=(3000, 2)) + np.repeat([[0, 0], [12, 0], [0, 12]], 1000, axis=0)
    lobes = np.repeat(grains, 12, axis=0) + 0.004 * rng.normal(size=(36_000, 2))
    found = find_clumps(build_tree(np.vstack([lobes, [9, 9] + 0.02 * rng.normal(size=(25, 2))])))
    assert [round(len(rows), -3) for rows in found.chosen] == [12_000] * 3
    assert any(np.array_equal(rows, np.arange(36_000, 36_025)) for rows in found.islands)
    assert len(found.islands) < 600
