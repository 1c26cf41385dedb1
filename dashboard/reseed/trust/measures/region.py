"""A group with the points that surround it in the full space: what every full-space measure looks at."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.compiled import kernel
from reseed._util.matrices import Matrix, squared_lengths
from reseed.trust.measures.points import GRAPH_WIDTH, Distinct
from reseed.trust.measures.rows import centred, centres_of, squared_between
from reseed.trust.rule import RULE

SURROUNDING, LEAST_POINTS = 2, 60
"""The surroundings are this many times the group's size, and enough to make this many points with it."""
CLOUD_POINTS = 240
"""The most points that a region is sampled down to."""
STRAY_SHARE = 0.15
"""If more than this share of a group would change sides, they are no strays, and none is moved."""
_TIES = 1 / (np.arange(GRAPH_WIDTH) + 3.0)  # a nearer neighbour is a stronger tie


class Region(NamedTuple):
    group: Ints
    around: Ints
    inside: Mask
    """For every point of the space, whether it is in the group."""


class Cloud(NamedTuple):
    """A sample of a region: `size` members, then outsiders, each in random order."""

    rows: Ints
    points: Matrix
    gram: Floats
    """Their dot products around the members' centre. A tight group far from the rest needs float64."""
    size: int


def region_of(space: Distinct, group: Ints) -> Region:
    inside = np.zeros(len(space.points), bool)
    inside[group] = True
    count = max(SURROUNDING * len(group), LEAST_POINTS - len(group))
    return Region(group, surroundings(space, group, count), inside)


def cloud_of(space: Distinct, region: Region) -> Cloud:
    size = min(len(region.group), max(CLOUD_POINTS // (1 + SURROUNDING), CLOUD_POINTS - len(region.around)))
    rows = np.concatenate(
        [space.sample(region.group, size), space.sample(region.around, CLOUD_POINTS - size)]
    )
    if space.sparse is None:
        points = centred(space.points, rows, size).astype(np.float64)
        return Cloud(rows, points, points @ points.T, size)
    true = space.sparse[rows].astype(np.float64)
    gram = (true @ true.T).toarray()
    gram -= gram[:size].mean(axis=0)
    return Cloud(rows, true, gram - gram[:, :size].mean(axis=1, keepdims=True), size)


def settle_strays(space: Distinct, region: Region) -> Region:
    """Let each point take the side of most of its neighbours, to undo the small slips of a map or a lasso."""
    group, around, inside = region
    both = np.concatenate([group, around])
    voters = min(RULE.neighbors, len(group) - 1, len(inside) - len(group) - 1)
    settled = inside.copy()
    for _ in range(2):
        settled[both] = 2 * neighbors_inside(space, both, voters, settled) + settled[both] > voters
    sides = settled[both]
    if np.count_nonzero(sides != inside[both]) > STRAY_SHARE * len(group) or np.count_nonzero(~sides) < 2:
        return region
    return Region(both[sides], both[~sides], settled)


def neighbors_inside(space: Distinct, points: Ints, width: int, inside: Mask) -> Ints:
    """How many of each point's `width` nearest neighbours are inside."""
    counts = np.zeros(len(points), np.intp)
    _count_inside(space.neighbors, points, min(width, space.neighbors.shape[1]), inside, counts)
    return counts


@kernel
def _count_inside(neighbors: Ints, points: Ints, width: int, inside: Mask, counts: Ints) -> None:
    for i in range(len(points)):
        for column in range(width):
            counts[i] += inside[neighbors[points[i], column]]


def surroundings(space: Distinct, group: Ints, count: int) -> Ints:
    """Up to `count` other points, ring by ring along the graph, the most closely tied first."""
    seen = np.zeros(len(space.points), bool)
    seen[group] = True
    missing, ties = min(count, len(seen) - len(group)), np.zeros(len(seen))
    rings, ring = [group[:0]], group
    while missing > 0:
        _add_ties(space.neighbors, ring, ties)
        ring = ((ties > 0) > seen).nonzero()[0]
        if len(ring):
            ring = ring[(-ties[ring]).argsort(kind="stable")]
        else:  # the graph leads nowhere else
            reach = _squared_from_centre(space, group)
            ring = np.argpartition(np.where(seen, np.inf, reach), missing - 1)[:missing]
            ring = ring[np.argsort(reach[ring], kind="stable")]
        seen[ring] = True
        rings.append(ring[:missing])
        missing -= len(ring)
    return np.concatenate(rings)


@kernel
def _add_ties(neighbors: Ints, ring: Ints, ties: Floats) -> None:
    for i in range(len(ring)):
        for column in range(neighbors.shape[1]):
            ties[neighbors[ring[i], column]] += _TIES[column]


def squared_distances(a: Floats, b: Floats) -> Floats:
    """Between each row of `a` and each row of `b`. Accurate in float32 when both lie near the origin."""
    squared = (-2 * a) @ b.T
    squared += np.einsum("ij,ij->i", a, a)[:, None]
    squared += np.einsum("ij,ij->i", b, b)
    return np.maximum(squared, 0, out=squared)


def _squared_from_centre(space: Distinct, group: Ints) -> Floats:
    """Of every point of the space."""
    if space.sparse is None:
        return squared_between(space.points, np.arange(len(space.points)), centres_of(space.points, [group]))[
            :, 0
        ]
    centre = space.sparse[group].mean(axis=0)
    return squared_lengths(space.sparse) - 2 * (space.sparse @ centre) + centre @ centre
