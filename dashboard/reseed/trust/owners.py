"""Which cluster a point belongs to: the smallest trusted one that holds it, or else the smallest."""

from collections.abc import Sequence

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.verdict import Cluster

LOOSE = -1
"""The owner of a point that is in no cluster."""


def stacking(clusters: Sequence[Cluster]) -> list[int]:
    """The clusters' numbers from the bottom up. A point belongs to the topmost one that holds it."""
    return sorted(range(len(clusters)), key=lambda i: (clusters[i].trusted, -len(clusters[i].members)))


def topmost(clusters: Sequence[Cluster]) -> set[int]:
    """The numbers of disjoint clusters, taken from the top of the stack down."""
    taken = np.zeros(1 + max((int(one.members[-1]) for one in clusters), default=0), bool)
    found = set()
    for index in reversed(stacking(clusters)):
        if not taken[clusters[index].members].any():
            taken[clusters[index].members] = True
            found.add(index)
    return found


def owners(clusters: Sequence[Cluster], n: int) -> Ints:
    found = np.full(n, LOOSE)
    for index in stacking(clusters):
        found[clusters[index].members] = index
    return found
