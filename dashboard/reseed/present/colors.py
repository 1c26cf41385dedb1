"""What points are coloured by: a cluster's place in the palette, or a column's categories."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from reseed.space import Space, columns_of
from reseed.space.categories import categories_of
from reseed.trust.verdict import Cluster

COLORED = 28
"""The most labels that have a colour and shape of their own."""
_SAME = 0.2  # the Jaccard overlap from which a cluster inherits a colour
_MOST_LABELS = 10_000  # a column with more holds texts or identifiers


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


def majority_slots(clusters: Sequence[Cluster], column: "pd.Series[Any]") -> list[int]:
    """Each cluster takes the slot of the category that most of its points have."""
    codes = found[1] if (found := categories_of(column)) else np.zeros(len(column), int)
    return [int(np.bincount(np.maximum(codes[cluster.members], 0)).argmax()) for cluster in clusters]


def keep_label_colors(part: Space, whole: Space) -> None:
    """Have the columns of a part remember the whole's labels, for `label_slots`."""
    known = {}
    for name, column in columns_of(whole).items():
        with suppress(TypeError):  # cells that hold lists or dictionaries
            if column.nunique() <= _MOST_LABELS and (found := categories_of(column)):
                known[name] = found[0][:COLORED]
    part.metadata.attrs["labels"] = known


def label_slots(column: "pd.Series[Any]", names: Sequence[str]) -> list[int]:
    """The places in the palette of up to `COLORED` labels.

    A label that has a place in the whole keeps it in any part. A rarer one takes the first free place from
    one that its text decides.
    """
    known = column.attrs.get("labels", {}).get(str(column.name), names)
    slots = {name: known.index(name) for name in names if name in known}
    for name in sorted(set(names) - set(slots)):
        wanted = zlib.crc32(name.encode(errors="replace"))
        slots[name] = min(
            set(range(COLORED)) - set(slots.values()), key=lambda slot: (slot - wanted) % COLORED
        )
    return [slots[name] for name in names]
