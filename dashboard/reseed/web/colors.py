"""Give each cluster a place in the palette that it keeps from map to map."""

from collections.abc import Sequence

import numpy as np

from reseed.trust.verdict import Cluster

_SAME = 0.2  # the Jaccard overlap from which a cluster inherits a colour


def color_slots(clusters: Sequence[Cluster], home: Sequence[Cluster], n: int) -> list[int]:
    """A cluster takes the slot of the home map's cluster that it matches best, or else a new one.

    The home map's trusted clusters have the first slots, whose colours are the most distinct.
    """
    home = sorted(home, key=lambda cluster: (not cluster.trusted, -len(cluster.members), cluster.members[0]))
    sizes = np.array([len(cluster.members) for cluster in home])
    owners = np.full((1 + max((cluster.depth for cluster in home), default=0), n), len(home))
    for slot, cluster in enumerate(home):
        owners[cluster.depth, cluster.members] = slot

    matches = []
    for index, cluster in enumerate(clusters):
        shared = np.bincount(owners[:, cluster.members].ravel(), minlength=len(home) + 1)[:-1]
        overlap = shared / (sizes + len(cluster.members) - shared)
        matches += [(-overlap[slot], index, int(slot)) for slot in np.flatnonzero(overlap >= _SAME)]

    slots: dict[int, int] = {}
    for _, index, slot in sorted(matches):
        if index not in slots and slot not in slots.values():
            slots[index] = slot
    # A new cluster goes by its first row, which it is likely to have in the next map too.
    return [slots.get(index, len(home) + int(cluster.members[0])) for index, cluster in enumerate(clusters)]
