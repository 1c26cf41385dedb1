"""Each row's nearest neighbours in both full spaces, and the share of them that it keeps."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import Matrix, distances_to

_TIED = 2e-6
"""Points have a length of about 1, so float32 cannot tell two distances apart that are closer than this."""
_BLOCK_CELLS = 2_000_000


class Neighborhoods(NamedTuple):
    before: Ints
    after: Ints
    """Two n x k tables, nearest first. A row that keeps all its neighbours has the same line in both."""
    kept: Floats


def neighborhoods(a: Matrix, b: Matrix, near_a: Ints, near_b: Ints) -> Neighborhoods:
    """From the points of each space, and what a search found in each.

    Both searches' finds are measured in both spaces, so what an approximate search misses is no change. Nor
    is a swap between neighbours that are equally near in both.
    """
    n, k = near_a.shape
    found = Neighborhoods(np.empty((n, k), np.int32), np.empty((n, k), np.int32), np.empty(n))
    size = max(1, _BLOCK_CELLS // (2 * k * max(1, a.size // n, b.size // n)))
    for first in range(0, n, size):
        block = slice(first, first + size)
        others = np.sort(np.hstack([near_a[block], near_b[block]]), axis=1)
        distances = [_distances(points, block, others) for points in (a, b)]
        nearest = [
            _nearest(own, others, near[block]) for own, near in zip(distances, (near_a, near_b), strict=True)
        ]
        kept = np.minimum(_within(distances[0], *nearest), _within(distances[1], *nearest[::-1]))
        before, after = (np.take_along_axis(others, places, axis=1) for places in nearest)
        found.before[block], found.after[block] = before, np.where(kept[:, None] == 1, before, after)
        found.kept[block] = kept
    return found


def _distances(points: Matrix, block: slice, others: Ints) -> Floats:
    """`others` rises along each line. One that comes twice is out of reach the second time."""
    distances = distances_to(points, block.start + np.arange(len(others)), others)
    distances[:, 1:][others[:, 1:] == others[:, :-1]] = np.inf
    return distances


def _nearest(distances: Floats, others: Ints, own: Ints) -> Ints:
    """Places along each line. A tie goes to the space's own find, which owes nothing to the other space."""
    foreign = (others[:, :, None] != own[:, None, :]).all(axis=2)
    return np.lexsort((foreign, distances))[:, : own.shape[1]]


def _within(distances: Floats, own: Ints, theirs: Ints) -> Floats:
    """The share of their neighbours that are no further off than the last of our own."""
    reach = np.take_along_axis(distances, own[:, -1:], axis=1)
    return (np.take_along_axis(distances, theirs, axis=1) <= reach + _TIED * (1 + reach)).mean(axis=1)
