"""Which cluster a point belongs to: the smallest trusted one that holds it, or else the smallest."""

from collections.abc import Sequence

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.verdict import Cluster

LOOSE = -1
"""The owner of a point that is in no cluster."""


def stacking(clusters: Sequence[Cluster], *, trusted_on_top: bool = True) -> list[int]:
    """The clusters' numbers from the bottom up. A point belongs to the topmost one that holds it."""
    return sorted(
        range(len(clusters)),
        key=lambda i: (trusted_on_top and clusters[i].trusted, -len(clusters[i].members)),
    )


def owners(clusters: Sequence[Cluster], n: int) -> Ints:
    found = np.full(n, LOOSE)
    for index in stacking(clusters):
        found[clusters[index].members] = index
    return found
