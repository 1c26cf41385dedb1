"""One tree over every row. The maps vote on each pair of neighbours, and groups join by average linkage.

Only neighbours in the full space are voted on, so time and memory grow as the rows do.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed._util.threads import Tick
from reseed.maps.neighbors import exact_neighbors
from reseed.trust.measures.points import GRAPH_WIDTH, Distinct
from reseed.trust.rule import RULE
from reseed.trust.tree.hierarchy import pieces

SPACING = 4
"""A point's spacing in a map is the distance there to the nearest but three of its neighbours."""
REACH = 4.0
"""Two neighbours get half a vote from a map that draws them this many spacings apart."""
BOND = 0.1
"""Added for each point's nearest few, so that no group too small to judge is left by itself in a level."""
_TINY = 1e-6  # of a map's width: stands in for the distance between points that coincide


def joins(space: Distinct, layouts: Sequence[Floats], tick: Tick) -> Ints:
    """A row of each of the two groups in all n-1 joins, closest first. The maps are of the space's rows."""
    n = len(space.points)
    ends: Ints = np.empty((0, 2), np.int32)
    if n > 1:
        ends = average_linkage(_graph(space.neighbors, votes(space, layouts, tick)))
    while len(ends) < n - 1:  # pieces between which there are no neighbours are related by their centres
        first, piece = np.unique(pieces(n, *ends.T), return_inverse=True)
        shares = csr_array((1 / np.bincount(piece)[piece], (piece, np.arange(n))), dtype=np.float32)
        rows, distances = exact_neighbors(shares @ space.points, min(GRAPH_WIDTH, len(first) - 1))
        nearness = np.maximum(distances / (distances.max() or 1), _TINY) ** -2
        ends = np.concatenate([ends, first[average_linkage(_graph(rows, nearness))]])
    copies = np.delete(np.arange(len(space.of_row)), space.first_row)
    with_first = np.column_stack([copies, space.first_row[space.of_row[copies]]])
    return np.concatenate([with_first, space.first_row[ends]]).astype(np.int32)


def votes(space: Distinct, layouts: Sequence[Floats], tick: Tick) -> Floats:
    """For each point and each of its neighbours, from 0 to 1, how surely the maps draw them side by side.

    Distance counts in the spacing of the denser point, so a tight group is not tied to the strays around it.
    The mean is squared, so that a pair on which the maps disagree counts for little.
    """
    neighbors, total = space.neighbors, np.zeros(space.neighbors.shape, np.float32)
    rank = min(SPACING, neighbors.shape[1]) - 1
    for layout in layouts:
        tick()
        axes = (layout[space.first_row] / (np.ptp(layout) or 1)).astype(np.float32).T.copy()
        squared = np.full_like(total, _TINY**2)
        for axis in axes:
            squared += np.square(axis.take(neighbors) - axis[:, None])
        spacing = REACH**2 * np.partition(squared, rank)[:, rank]
        total += 1 / (1 + np.square(squared / np.minimum(spacing.take(neighbors), spacing[:, None])))
    shares = np.square(total / len(layouts))
    shares[:, : RULE.smallest - 1] += BOND
    return shares


def _graph(neighbors: Ints, weights: Floats) -> csr_array:
    """Each weight counts in both directions."""
    n, width = neighbors.shape
    one_way = csr_array((weights.ravel(), neighbors.ravel(), np.arange(n + 1) * width), (n, n), np.float32)
    return one_way + one_way.T


def average_linkage(graph: csr_array) -> Ints:
    """A point of each of the two groups in every join, closest first. Groups with no edge stay apart.

    Two groups are as close as the mean weight over all their pairs. `graph` is symmetric, and is used up.
    """
    n = graph.shape[0]
    starts = graph.indptr.astype(np.int64)
    ends, closeness = np.empty((n, 2), np.int32), np.empty(n)
    made = _chain(
        starts[:-1],
        starts[1:].copy(),
        graph.indices.astype(np.int32, copy=False),
        graph.data.astype(np.float32, copy=False),
        np.tile(np.arange(n, dtype=np.int32), (4, 1)),
        np.stack([np.ones(n), np.zeros(n), np.full(n, 1e300)]),
        ends,
        closeness,
    )
    return ends[np.argsort(-closeness[:made], kind="stable")]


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
    made = depth = seed = 0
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
            formed[group] = closeness[made] = min(most / size[chain[depth - 1]], formed[group], formed[best])
            ends[made, 0], ends[made, 1], leader[best] = group, best, group
            ring[group], ring[best] = ring[best], ring[group]
            size[group] += size[best]
            made, depth = made + 1, depth - 2
        else:
            chain[depth], depth = best, depth + 1
    return made
