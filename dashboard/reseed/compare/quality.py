"""How faithful maps are to the full space. No n x n array is made: large spaces are sampled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reseed._util import matrices
from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix
from reseed.compare.nearby import map_neighbors, neighbor_count

MOST_ROWS, FEWEST_ROWS = 2_000, 300
MOST_PAIRS = 50_000
_MOST_CELLS = 20_000_000  # distances in all, unless that leaves fewer rows than the fewest
_BLOCK_CELLS, _BLOCK_ROWS = 4_000_000, 256  # held at once


class Quality(NamedTuple):
    recall: float
    """The share of a point's k true neighbours that are among its k nearest on the map."""
    trustworthiness: float
    """1 less a penalty for each neighbour on the map, by its rank in the full space (Venna and Kaski)."""
    correlation: float
    """Spearman's correlation between distances in the full space and on the map."""


class Yardstick:
    """The rows and pairs of one space on which all of its maps are measured, so that scores compare."""

    def __init__(self, points: Matrix, most_rows: int = MOST_ROWS, most_pairs: int = MOST_PAIRS) -> None:
        n, rng = points.shape[0], np.random.default_rng(0)
        self.points, self.k = points, neighbor_count(n)
        self.rows = np.sort(rng.permutation(n)[: min(most_rows, max(FEWEST_ROWS, _MOST_CELLS // n))])
        self.pairs = _some_pairs(n, most_pairs, rng)
        """In random order, so that any first few are a sample too."""
        self.distances = pair_distances(points, self.pairs)

    def measure(self, layouts: Sequence[Floats]) -> list[Quality]:
        """Maps that are measured together share the search of the full space."""
        n, k = self.points.shape[0], self.k
        ranks = self._true_ranks(np.hstack([map_neighbors(layout, k, self.rows) for layout in layouts]))
        return [
            Quality(
                recall=float(np.mean(own <= k)),
                trustworthiness=float(1 - np.maximum(own - k, 0).mean() * 2 / (2 * n - 3 * k - 1)),
                correlation=rank_correlation(self.distances, pair_distances(layout, self.pairs)),
            )
            for layout, own in zip(layouts, np.hsplit(ranks, len(layouts)), strict=True)
        ]

    def _true_ranks(self, others: Ints) -> Ints:
        """Where each row's `others` rank by distance from it, from 1. Equally near points share a rank."""
        with IMPORTING:
            from sklearn.metrics.pairwise import euclidean_distances

        ranks = np.empty(others.shape, np.int64)
        size = max(1, min(_BLOCK_ROWS, _BLOCK_CELLS // self.points.shape[0]))
        for first in range(0, len(self.rows), size):
            rows = self.rows[first : first + size]
            block = euclidean_distances(self.points[rows], self.points, squared=True)
            block[block < 1e-12] = 0  # rounding noise between equal rows
            block[np.arange(len(rows)), rows] = np.inf
            for at, squares in enumerate(block, start=first):
                ranks[at] = 1 + np.searchsorted(np.sort(squares), squares[others[at]])
        return ranks


def pair_distances(points: Matrix, pairs: Ints) -> Floats:
    return matrices.pair_distances(points, *pairs.T)


def rank_correlation(a: Floats, b: Floats) -> float:
    """Spearman's, or 0 where one side is constant and so has no order."""
    with IMPORTING:
        from scipy.stats import spearmanr

    return float(spearmanr(a, b).statistic) if np.ptp(a) > 0 and np.ptp(b) > 0 else 0.0


def _some_pairs(n: int, most: int, rng: np.random.Generator) -> Ints:
    if n * (n - 1) // 2 <= most:
        return rng.permutation(np.column_stack(np.triu_indices(n, 1)))
    first = rng.integers(n, size=most)
    return np.column_stack([first, (first + rng.integers(1, n, size=most)) % n])
