"""A point's neighbours on a map, and how many of them it has elsewhere too."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints

NEIGHBORS = 10


def neighbor_count(n: int) -> int:
    """Trustworthiness is defined only for fewer neighbours than half of the points."""
    return min(NEIGHBORS, (n - 1) // 2)


def map_neighbors(layout: Floats, k: int, of: Ints | None = None) -> Ints:
    """The k nearest other points of every point, or of the rows `of`."""
    rows = np.arange(len(layout)) if of is None else of
    found = KDTree(layout).query(layout[rows], k + 1)[1]
    # Among points that coincide, the point itself may come at any place, or not at all.
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :k], axis=1)


def kept_share(ours: Ints, theirs: Ints) -> Floats:
    """For each point, the share of its neighbours in one table that it also has in the other."""
    return (ours[:, :, None] == theirs[:, None, :]).any(axis=2).mean(axis=1)


def kept_across(layout: Floats, others: Sequence[Floats], k: int) -> Floats:
    """For each point, the mean share of its neighbours on the map that it has on the other maps."""
    ours = map_neighbors(layout, k)
    return np.mean([kept_share(ours, map_neighbors(other, k)) for other in others], axis=0)


def agreements(layouts: Sequence[Floats], k: int, of: Ints | None = None) -> list[float]:
    """For each pair of the maps, the share of neighbours that they have in common."""
    tables = [map_neighbors(layout, k, of) for layout in layouts]
    return [float(kept_share(*pair).mean()) for pair in combinations(tables, 2)]
