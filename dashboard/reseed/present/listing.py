"""What Explore lists for one map: the clusters of all the maps, and the clumps that only this one draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reseed.external import ForeignMap
from reseed.present.colors import Color, colors_like
from reseed.study import Shown
from reseed.trust.verdict import Cluster

_SAME = 0.75  # the Jaccard overlap from which a map's clump is a listed cluster over again


@dataclass(frozen=True)
class Listing:
    consensus: Sequence[Cluster]
    slots: Sequence[Color]
    clumps: Sequence[Cluster]
    clump_slots: Sequence[Color]
    drawn: Sequence[Cluster]
    """All the map's clusters, listed or not."""


def listing(
    consensus: Sequence[Cluster], drawn: Sequence[Cluster], home: Sequence[Cluster], n: int
) -> Listing:
    """`drawn` are the map's clusters. All take their colours from `home`, as on the other pages."""
    own = own_clumps(consensus, drawn, n)
    slots = dict(zip(drawn, colors_like(drawn, {}, n), strict=True))
    return Listing(consensus, colors_like(consensus, {}, n), own, [slots[clump] for clump in own], drawn)


def own_clumps(consensus: Sequence[Cluster], drawn: Sequence[Cluster], n: int) -> list[Cluster]:
    """Those of a map's clusters that have no near twin in the consensus."""
    sizes = np.array([len(cluster.members) for cluster in consensus], int)
    holders = np.full((1 + max((cluster.depth for cluster in consensus), default=0), n), len(consensus))
    for index, cluster in enumerate(consensus):
        holders[cluster.depth, cluster.members] = index

    def is_listed(clump: Cluster) -> bool:
        shared = np.bincount(holders[:, clump.members].ravel(), minlength=len(consensus) + 1)[:-1]
        return bool((shared >= _SAME * (sizes + len(clump.members) - shared)).any())

    return [clump for clump in drawn if not is_listed(clump)]


def starts_unfolded(consensus: Sequence[Cluster], shown: Shown) -> bool:
    """A map's own clumps are the news when nothing is supported, or when it was brought to be judged."""
    return all(cluster.kind == "unsupported" for cluster in consensus) or isinstance(shown, ForeignMap)
