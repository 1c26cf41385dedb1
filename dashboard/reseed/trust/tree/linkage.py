"""One tree over every row: each map votes for the rows that it draws side by side, and the votes are joined.

Groups join by average linkage, on the sparse graph of votes, so memory grows only as the rows do.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed._util.threads import Tick
from reseed.maps.neighbors import exact_neighbors
from reseed.trust.tree.hierarchy import Tree, pieces, tree_of

VOTES = 20
"""The nearest points in a map that each point votes for."""


def joint_tree(layouts: Sequence[Floats], points: Floats, tick: Tick = lambda: None) -> Tree:
    """The tree of some maps of the same `points`. A node's height is its rank among the joins."""
    n = len(points)
    ends = average_linkage(votes(layouts, tick))
    while len(ends) < n - 1:  # no map draws these pieces side by side, so the full space relates them
        first, piece = np.unique(pieces(n, *ends.T), return_inverse=True)
        shares = csr_array((1 / np.bincount(piece)[piece], (piece, np.arange(n))), dtype=np.float32)
        rows, distances = exact_neighbors(shares @ points, min(VOTES, len(first) - 1))
        nearness = _graph(rows, 1 / np.maximum(distances / (distances.max() or 1), 1e-6) ** 2)
        ends = np.concatenate([ends, first[average_linkage(nearness + nearness.T)]])
    return tree_of(ends, np.arange(1.0, n))


def votes(layouts: Sequence[Floats], tick: Tick) -> csr_array:
    """How often two rows are neighbours in a map, over the root of how often each is anyone's."""
    n = len(layouts[0])
    total = csr_array((n, n), dtype=np.float32)
    for layout in layouts:
        tick()
        rows = KDTree(layout).query(layout, min(VOTES, n // 3) + 1)[1]
        total += _graph(rows, np.ones(rows.shape))
    total += total.T
    scale = total.sum(axis=1) ** -0.5
    total.data *= np.repeat(scale, np.diff(total.indptr)) * scale[total.indices]
    return total


def _graph(rows: Ints, weights: Floats) -> csr_array:
    n, width = rows.shape
    starts = np.arange(n + 1, dtype=np.int32) * width
    return csr_array((weights.ravel(), rows.ravel().astype(np.int32), starts), (n, n), np.float32)


def average_linkage(graph: csr_array) -> Ints:
    """A point of each of the two groups in every join, closest first. Groups with no edge stay apart.

    Two groups are as close as the mean weight over all their pairs. `graph` is symmetric, and is used up.
    """
    n = graph.shape[0]
    starts = graph.indptr.astype(np.int64)
    ends, closeness = np.empty((n, 2), np.int32), np.empty(n)
    joins = _chain(
        starts[:-1],
        starts[1:].copy(),
        graph.indices.astype(np.int32, copy=False),
        graph.data.astype(np.float32, copy=False),
        np.tile(np.arange(n, dtype=np.int32), (4, 1)),
        np.stack([np.ones(n), np.zeros(n), np.full(n, 1e300)]),
        ends,
        closeness,
    )
    return ends[np.argsort(-closeness[:joins], kind="stable")]


@kernel
def _chain(
    start: Ints,
    stop: Ints,
    other: Ints,
    weight: Floats,
    places: Ints,
    sums: Floats,
    ends: Ints,
    closeness: Floats,
) -> int:
    """The nearest-neighbour chain: follow closest groups until two choose each other, and join those.

    A group's edges lie in its points' stretches of `other` and `weight`, which `ring` strings together.
    Each visit adds up the edges that lead to one group, and writes the shorter list back.
    """
    leader, ring, chain, met = places[0], places[1], places[2], places[3]
    size, total, formed = sums[0], sums[1], sums[2]
    joins = depth = seed = 0
    while seed < len(start):
        if depth == 0:
            if leader[seed] != seed:
                seed += 1
                continue
            chain[0], depth = seed, 1
        group = point = chain[depth - 1]
        count = 0
        while True:
            for edge in range(start[point], stop[point]):
                far = other[edge]
                while leader[far] != far:
                    leader[far] = leader[leader[far]]
                    far = leader[far]
                if far != group and weight[edge] > 0:
                    if total[far] == 0:
                        met[count] = far
                        count += 1
                    total[far] += weight[edge]
            point = ring[point]
            if point == group:
                break
        best, most, edge = -1, 0.0, start[group]
        for i in range(count):
            far = met[i]
            while edge == stop[point]:
                point = ring[point]
                edge = start[point]
            other[edge], weight[edge] = far, total[far]
            edge += 1
            if total[far] > most * size[far]:
                best, most = far, total[far] / size[far]
        stop[point], ring[point] = edge, group
        # Rounding may make the two directions of a tie differ, and the chain must not run in a circle.
        if depth > 1 and total[chain[depth - 2]] >= (1 - 1e-5) * most * size[chain[depth - 2]]:
            best = chain[depth - 2]
        for i in range(count):
            total[met[i]] = 0
        if best < 0:
            depth, seed = 0, seed + 1
        elif depth > 1 and best == chain[depth - 2]:
            group, best = max(group, best), min(group, best)
            formed[group] = closeness[joins] = min(most / size[chain[depth - 1]], formed[group], formed[best])
            ends[joins, 0], ends[joins, 1], leader[best] = group, best, group
            ring[group], ring[best] = ring[best], ring[group]
            size[group] += size[best]
            joins, depth = joins + 1, depth - 2
        else:
            chain[depth], depth = best, depth + 1
    return joins
