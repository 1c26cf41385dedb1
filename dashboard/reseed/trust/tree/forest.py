"""Look for a group in many maps at once, through their density trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed.trust.tree.hierarchy import Tree


class Match(NamedTuple):
    """For each map, the branch that overlaps a group most, and by how much."""

    overlaps: Floats
    starts: Ints
    sizes: Ints


_PARENT, _START, _SIZE = range(3)


class Forest:
    """The trees of several maps of the same points."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.n = int(trees[0].size[-1])
        self._place = np.column_stack([tree.start[: self.n] for tree in trees])
        self._leaf = np.empty((len(trees), self.n), np.int32)
        self._table = np.empty((len(trees), 2 * self.n - 1, 3), np.int32)
        numbers = np.arange(2 * self.n - 1, dtype=np.int32)
        for tree, leaf, table in zip(trees, self._leaf, self._table, strict=True):
            # In this order a node's parent mostly lies next to it, and a climb misses the cache far less.
            order, entry = (tree.start * np.int64(self.n) - tree.size).argsort(), np.empty_like(numbers)
            entry[order] = numbers
            table.T[:] = entry[tree.parent[order]], tree.start[order], tree.size[order]
            leaf[tree.start[: self.n]] = entry[: self.n]

    def match(self, members: Ints) -> Match:
        """The overlap is the Jaccard index.

        Any group of most of the points overlaps the root well, so where the points that the two leave out
        agree less than those that they hold, their index counts instead.
        """
        places = self._place.take(members, axis=0).T.copy()
        places.sort()
        overlaps, entries = np.zeros(len(places)), np.zeros(len(places), np.intp)
        _match(places, self._leaf, self._table, overlaps, entries)
        found = self._table[np.arange(len(places)), entries]
        return Match(overlaps, found[:, _START], found[:, _SIZE])

    def holds(self, match: Match, rows: Ints) -> np.ndarray:
        """For each map and row, whether the row is in that map's matching branch."""
        offsets = self._place.take(rows, axis=0) - match.starts
        return ((offsets >= 0) & (offsets < match.sizes)).T


@kernel
def _match(places: Ints, leaf: Ints, table: Ints, overlaps: Floats, entries: Ints) -> None:
    """Climb from members through the branches that hold no member tried before, so none is seen twice.

    A branch that beats an overlap of `best` holds over that share of the members, side by side. So only
    members that far apart need trying.
    """
    total, n = places.shape[1], leaf.shape[1]
    for tree in range(len(places)):
        best, before, untried, member = 0.0, -1, total, 0
        while member < total:
            entry, first, last = leaf[tree, places[tree, member]], member, member
            while True:
                start, size = table[tree, entry, _START], table[tree, entry, _SIZE]
                if untried <= best * size or start <= before:
                    break
                if size > best * total:
                    while first and places[tree, first - 1] >= start:
                        first -= 1
                    while last < total and places[tree, last] < start + size:
                        last += 1
                    shared = last - first
                    union = total + size - shared
                    overlap = 1 - (union - shared) / max(min(union, n - shared), 1)
                    if overlap > best:
                        best, entries[tree] = overlap, entry
                if size == n:
                    break
                entry = table[tree, entry, _PARENT]
            before, untried = places[tree, member], total - member - 1
            member += max(1, int(best * total))
        overlaps[tree] = best
