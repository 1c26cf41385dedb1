"""How clusters split and merge from one perplexity to the next."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.trust.owners import LOOSE

_PASSES = 4


def bands(left: Ints, right: Ints) -> list[tuple[int, int, int]]:
    """(owner on the left, owner on the right, points) for each pair of owners that share points."""
    sizes = pd.DataFrame({"left": left, "right": right}).value_counts().sort_index().reset_index()
    return [(a, b, size) for a, b, size in sizes.to_numpy().tolist()]


def untangle(maps: Sequence[Ints]) -> list[list[int]]:
    """For each map, its clusters from top to bottom, so that few bands cross (the barycentre method)."""
    orders = [_ordered(owned, np.zeros(len(owned))) for owned in maps]
    path = list(range(len(maps)))
    for _ in range(_PASSES):
        for before, at in pairwise(path):
            orders[at] = _ordered(maps[at], _heights(maps[before], orders[before]))
        path.reverse()
    return orders


def _heights(owned: Ints, order: list[int]) -> np.ndarray:
    """How far down the diagram each point is. Loose points, which are NaN, pull no cluster anywhere."""
    heights, top = np.full(len(owned), np.nan), 0
    for owner in order:
        inside = owned == owner
        heights[inside] = top + inside.sum() / 2
        top += inside.sum()
    return heights


def _ordered(owned: Ints, heights: np.ndarray) -> list[int]:
    def place(owner: int) -> float:
        known = heights[(owned == owner) & ~np.isnan(heights)]
        return float(known.mean()) if len(known) else np.inf

    return sorted((int(owner) for owner in np.unique(owned) if owner != LOOSE), key=place)
