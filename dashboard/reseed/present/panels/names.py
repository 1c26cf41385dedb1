"""The user's own names, tags and notes: beneath the list of clusters, and beneath a verdict."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h
import numpy as np

from reseed._util.arrays import Ints
from reseed.names.marks import Mark
from reseed.names.naming import Naming
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import plural, shorten
from reseed.trust.verdict import Cluster

MOST_CHIPS = 40


def chip(naming: Naming, mark: Mark, *attributes: Mapping[str, Any]) -> h.Element:
    """It selects those of its rows that are mapped."""
    points = naming.points(mark.rows)
    return h.button(
        *attributes,
        class_=["own", "tag" if mark.tag else "group"],
        type="button",
        title=f"{shorten(mark.title, 200)}: {len(points):,} of {plural(len(mark.rows), 'row')} mapped",
        data_rows=pack_rows(points) if len(points) else None,
        disabled=not len(points),
    )[h.span[shorten(mark.title, 60)], h.small[f"{len(points):,}"]]


def chipped(naming: Naming, listed: Sequence[Cluster]) -> list[Mark]:
    """The tags, and the named groups that are no cluster of the list."""
    paired = set(naming.pairs(listed).values())
    loose = [group for group in naming.names.groups if group.name and group not in paired]
    mapped = [mark for mark in (*naming.names.tags.values(), *loose) if len(naming.points(mark.rows))]
    return mapped[:MOST_CHIPS]


def chips(naming: Naming, listed: Sequence[Cluster], origin: Mapping[str, Any]) -> h.Node:
    buttons = [chip(naming, mark) for mark in chipped(naming, listed)]
    return bool(buttons) and h.div(".own-chips", data_origin=json.dumps(origin))[buttons]


def tags_on(naming: Naming, points: Ints) -> dict[str, int]:
    """How many of the points have each tag."""
    rows = naming.rows[points]
    counts = {tag: int(np.isin(mark.rows, rows).sum()) for tag, mark in naming.names.tags.items()}
    return {tag: count for tag, count in counts.items() if count}


def remarks(naming: Naming, points: Ints, listed: Sequence[Cluster]) -> h.Node:
    """A selection's note and tags, and how far its name was given to other rows."""
    group, parts = naming.group_of(points, listed), []
    if group and group.name and not np.array_equal(own := naming.points(group.rows), points):
        shared = len(np.intersect1d(own, points))
        parts.append(
            f"You gave this name to {plural(len(group.rows), 'row')}, and {shared:,} of them are here."
        )
    if tags := tags_on(naming, points):
        counted = (tag if count == len(points) else f"{tag} ({count:,})" for tag, count in tags.items())
        parts.append(f"Tags: {', '.join(counted)}.")
    note = group and group.note and h.p(".own-note", tabindex=0)[group.note]
    return [note or None, bool(parts) and h.p(".own-remark")[" ".join(parts)]]
