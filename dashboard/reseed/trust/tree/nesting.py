"""Make clusters from many maps fit together, by moving a few rows of those that do not."""

from collections.abc import Callable
from itertools import product

import numpy as np

from reseed._util.arrays import Ints, Mask
from reseed.trust.tree.listing import is_same
from reseed.trust.verdict import Cluster

MOVED_SHARE = 0.2
"""Up to this share of a group's rows are moved."""


class Nested:
    """Clusters of which any two are disjoint, or one holds the other. None is a trusted one's core."""

    def __init__(
        self, n: int, judge: Callable[[Ints], Cluster], is_core: Callable[[Ints, Ints], bool]
    ) -> None:
        self.clusters: list[Cluster] = []
        self._n, self._judge, self._is_core = n, judge, is_core
        self._trusted = np.zeros(n, bool)

    def is_inside_trusted(self, members: Ints) -> bool:
        return self._trusted[members].mean() > 1 - MOVED_SHARE

    def add(self, cluster: Cluster) -> None:
        """Move a few of its rows, or of a larger cluster whose border it lies on, if every verdict stands."""
        size, inside = len(cluster.members), self._mask(cluster.members)
        kept, moving = [], [(cluster, cluster.members)]
        for other in sorted(self.clusters, key=lambda other: len(other.members)):
            shared = int(np.count_nonzero(inside[other.members]))
            if len(other.members) <= size or min(shared, size - shared) <= MOVED_SHARE * size:
                kept.append(other)
            elif min(shared, size - shared) <= MOVED_SHARE * (len(other.members) - size):
                side = np.union1d if 2 * shared > size else np.setdiff1d
                moving.append((other, side(other.members, cluster.members)))
            else:
                return
        for before, wanted in moving:
            if (members := self.fitted(wanted, kept)) is None:
                return
            kept.append(before if members is before.members else self._judge(members))
            if kept[-1].kind != before.kind:
                return
        fresh = kept[-len(moving) :]
        cores = {
            part
            for one, other in product(fresh, kept)
            for part, whole in ((one, other), (other, one))
            if whole.trusted and self._is_core(part.members, whole.members)
        }
        if fresh[0] in cores:
            return
        kept = [one for one in kept if one not in cores]
        self.clusters, self._trusted = kept, np.zeros(self._n, bool)
        for one in kept:
            if one.trusted:
                self._trusted[one.members] = True

    def fitted(self, members: Ints, among: list[Cluster]) -> Ints | None:
        """The members themselves if they fit, or else what fits once a few rows are moved, if anything."""
        inside = self._mask(members)
        for other in sorted(among, key=lambda other: len(other.members)):
            shared = int(np.count_nonzero(inside[other.members]))
            if not shared:
                continue
            small, large = sorted((int(np.count_nonzero(inside)), len(other.members)))
            if shared <= MOVED_SHARE * small:
                inside[other.members] = False
            elif shared < (1 - MOVED_SHARE) * small or is_same(shared, large):
                return None
            elif len(other.members) == small:
                inside[other.members] = True
            else:
                inside = self._mask(other.members[inside[other.members]])
        moved = np.flatnonzero(inside).astype(members.dtype)
        if np.array_equal(moved, members):
            return members
        return moved if all(_fits(inside, other.members) for other in among) else None

    def _mask(self, members: Ints) -> Mask:
        inside = np.zeros(self._n, bool)
        inside[members] = True
        return inside


def _fits(inside: Mask, other: Ints) -> bool:
    shared, size = int(np.count_nonzero(inside[other])), int(np.count_nonzero(inside))
    return not shared or (shared == min(size, len(other)) and not is_same(shared, max(size, len(other))))
