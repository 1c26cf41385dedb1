"""What Explore lists for one map: the clusters of all the maps, and the clumps that only this one draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reseed.external import ForeignMap
from reseed.names.naming import Naming
from reseed.present.colors import color_slots
from reseed.study import Shown
from reseed.trust.verdict import Cluster

_SAME = 0.75  # the Jaccard overlap from which a map's clump is a listed cluster over again


@dataclass(frozen=True)
class Listing:
    consensus: Sequence[Cluster]
    slots: Sequence[int]
    clumps: Sequence[Cluster]
    clump_slots: Sequence[int]
    drawn: Sequence[Cluster]
    """All the map's clusters, listed or not."""


def listing(
    consensus: Sequence[Cluster], drawn: Sequence[Cluster], home: Sequence[Cluster], n: int
) -> Listing:
    """`drawn` are the map's clusters. All take their colours from `home`, as on the other pages."""
    own = own_clumps(consensus, drawn, n)
    slots = dict(zip(drawn, color_slots(drawn, home, n), strict=True))
    return Listing(consensus, color_slots(consensus, home, n), own, [slots[clump] for clump in own], drawn)


def renamed(listed: Listing, naming: Naming) -> Listing:
    """Under the user's names."""
    drawn = dict(zip(listed.drawn, naming.renamed(listed.drawn), strict=True))
    clumps = [drawn[clump] for clump in listed.clumps]
    return replace(listed, consensus=naming.renamed(listed.consensus), clumps=clumps, drawn=[*drawn.values()])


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
