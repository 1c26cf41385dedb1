"""The one tree over every row, and its levels: flat groupings of which the finer nest in the coarser."""

from collections.abc import Sequence

import numpy as np

from reseed._util.arrays import Floats, Ints, Mask
from reseed.trust.rule import RULE
from reseed.trust.tree.hierarchy import tree_of

FEWEST_FIRST, USUAL_FIRST, MOST_FIRST = 8, 16, 25
"""The groups of the first level: as many as can be read off a map at a glance."""
COVERED = 0.8
"""A first level may have fewer groups if trusted ones hold this share of the rows."""
MOST_OFFERED = 300
ROWS_FOR_A_GROUP = 20
"""No level is offered whose groups are smaller than this on average, unless they are trusted."""
FOR_DETAIL = 0.15
"""The share of rows in trusted groups that a level may give up to show e times as many of those."""


class Dendrogram:
    """Nodes 0 to n-1 are the rows, and join i makes node n+i. Undoing the last joins gives a level."""

    def __init__(self, joins: Ints) -> None:
        self.joins, self.n = joins, len(joins) + 1
        tree = tree_of(joins, np.arange(len(joins), dtype=np.float64))
        self.parent, self.start, self.size, self._leaves = tree.parent, tree.start, tree.size, tree.leaves()

    def rows(self, node: int) -> Ints:
        return np.sort(self._leaves[self.start[node] :][: self.size[node]])

    def node_of(self, rows: Ints) -> int | None:
        """The node that has just these rows, if there is one. No row may come twice."""
        places = self.start[rows]
        if not len(rows) or np.ptp(places) >= len(rows):
            return None
        found = np.flatnonzero((self.start == places.min()) & (self.size == len(rows)))
        return int(found[0]) if len(found) else None

    def span(self, node: int) -> tuple[float, float]:
        return int(self.start[node]) / self.n, int(self.start[node] + self.size[node]) / self.n

    def holds(self, outer: Ints | int, inner: Ints | int) -> np.ndarray:
        """Whether one node is another, or lies above it. Either may be many nodes."""
        offset = self.start[inner] - self.start[outer]
        return np.asarray((offset >= 0) & (offset + self.size[inner] <= self.size[outer]))

    def level(self, count: int) -> list[int]:
        """The `count` nodes that together hold every row."""
        kept = len(self.parent) - count + 1
        return np.flatnonzero(self.parent[:kept] >= kept).tolist() if count > 1 else [kept - 1]


def choose_levels(tree: Dendrogram, trusted: Sequence[int]) -> tuple[int, tuple[int, ...]]:
    """The count of groups to show first, and the rising counts to offer, given the trusted nodes.

    Each is the count, of those near it, at which the most rows lie in trusted groups.
    """
    counts, nodes = np.arange(1, min(tree.n, MOST_OFFERED) + 1), np.array(trusted, np.intp)
    is_trusted = np.isin(np.arange(len(tree.size)), nodes)
    share, number = (_over_levels(tree, is_trusted * each, len(counts)) for each in (tree.size / tree.n, 1.0))
    most, covered = max(tree.n // ROWS_FOR_A_GROUP, 2), share >= COVERED
    allowed = (counts > 1) & ((counts <= most) | (2 * number >= counts))
    crumbs = _over_levels(tree, 1.0 * (tree.size < RULE.smallest), len(counts))
    worth = share + FOR_DETAIL * (
        np.log1p(number) - (covered * (counts - number) + FEWEST_FIRST * crumbs) / counts
    )
    pull = FOR_DETAIL * np.maximum(1 - share[:MOST_FIRST].max() / COVERED, 0.05)

    def best(among: Mask, usual: float) -> list[int]:
        """None or one. Unless trusted groups cover the rows, it should be near the usual count."""
        ranked = np.where(among & allowed, worth - pull * abs(np.log(counts / usual)), -np.inf)
        return [int(counts[ranked.argmax()])] if (among & allowed).any() else []

    finest = sum(np.count_nonzero(tree.holds(node, nodes)) == 1 for node in nodes)
    enough = (counts >= min(FEWEST_FIRST, most)) | (covered & (finest < FEWEST_FIRST))
    (first,) = best(enough & (counts <= MOST_FIRST), USUAL_FIRST) or [1]
    # Thirty clear clusters are too many to show first, and too few to be the next step.
    offered = sorted({first, *best(covered & (counts >= first) & (counts < 2 * first), first)})
    while finer := best((counts >= 2 * offered[-1]) & (counts <= 3 * offered[-1]), 2 * offered[-1]):
        offered += finer
    return first, (*best(2 * counts <= first, first / 3), *offered)


def _over_levels(tree: Dendrogram, values: Floats, most: int) -> Floats:
    """For each count of groups from 1 to `most`, the sum of the values of that level's nodes."""
    gained = np.bincount(tree.parent[:-1], values[:-1], len(values)) - values
    return values[-1] + np.concatenate([[0], gained[:-most:-1].cumsum()])
