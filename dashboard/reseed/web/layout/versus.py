"""The tab that holds the selection against another group: is there a gap between these two?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import htpy as h
import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.present.contract.declaring import one_of
from reseed.present.packing import pack_rows
from reseed.present.panels.humps import humps
from reseed.present.panels.markup import does, menu, shorten
from reseed.space.categories import labels_of
from reseed.trust.verdict import Cluster
from reseed.web.layout.description import what_it_is
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

MOST_LABELS = 500


class Other(NamedTuple):
    name: str
    members: Ints


def versus(visit: Visit, cluster: Cluster) -> h.Node:
    live = visit.picked.live
    if (level := visit.picked_level(naming_of(visit, live))) is None:
        return h.p(".muted")["Ready when all the maps have been compared."]
    others = {
        pack_rows(other.members): other
        for other in [*_others(cluster, level.listed), *_labels(visit, cluster)]
    }
    if not others:
        return h.p(".muted")["There is no other cluster to compare it with."]
    chosen = one_of(visit.view.versus, others)
    other = others[chosen]
    pair = live.remember(
        ("contrast", pack_rows(cluster.members), chosen),
        lambda: live.study.contrast(cluster.members, other.members),
    )
    pair = replace(pair, names=(shorten(cluster.name, 60), shorten(other.name, 60)))
    choices = [
        (
            f"{shorten(one.name, 40)} ({len(one.members):,})",
            rows == chosen,
            does(view={"versus": rows}),
        )
        for rows, one in others.items()
    ]
    return h.div(".versus")[
        menu("Compare with", choices, id="versus"),
        h.p[h.b["Two groups. " if pair.distinct else "No gap shown. "], pair.sentence],
        humps(pair.profile, cluster.name, other.name) if pair.profile else None,
        what_it_is(visit, cluster, other.members, other.name),
    ]


def _labels(visit: Visit, cluster: Cluster) -> list[Other]:
    """A selection that was picked by a column can be held against that column's other values."""
    try:
        names, codes = labels_of(visit.picked.study.describer.require_column(visit.picked.origin.column))
    except InputError:  # no column of labels gave it
        return []
    commonest = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MOST_LABELS])
    labels = [Other(names[code], np.flatnonzero(codes == code)) for code in commonest]
    return [one for one in labels if not np.array_equal(one.members, cluster.members)]


def _others(cluster: Cluster, listed: Sequence[Cluster]) -> list[Other]:
    """The neighbour that the verdict names, and then the list in its order."""
    beside = cluster.neighbor
    neighbors = [Other(beside.name or "the points next to it", beside.members)] if beside else []
    others = [*neighbors, *(Other(one.name, one.members) for one in listed)]
    return [other for other in others if not np.array_equal(other.members, cluster.members)]
