"""A change as HTML, for the Compare page and the report. On the page, its lines select their rows."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h

from reseed._util.arrays import Ints
from reseed.compare.spaces.change import Change
from reseed.compare.spaces.classes import Separation
from reseed.compare.spaces.fates import Fate, renamed
from reseed.names.naming import Naming
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import plural, shorten
from reseed.space.reading import printable

ROWS_SHOWN, NEIGHBORS_SHOWN, MOST_CLASSES, MOST_COLUMNS = 20, 5, 100, 10
CLASSES_MEAN = "The share of a class's neighbours that are of that class. A clearly higher one is in bold."

Origin = Mapping[str, Any]


def overview(change: Change, *, swept: bool = True) -> h.Node:
    reseeding = change.reseeding() if swept else None
    part = f" The {len(change.rows):,} that are mapped are compared." * (
        len(change.rows) < len(change.partners.paired.rows)
    )
    return [h.p[change.partners.sentence, part], reseeding and h.p(".reseeding")[reseeding.sentence]]


def fate_list(
    change: Change, namings: Mapping[str, Naming], origins: Mapping[str, Origin] | None = None
) -> h.Node:
    """What changed comes first. `namings` and `origins` have those of each space's list, by its letter."""
    shown = [one for one in renamed(change.fates, namings) if one.space == "a" or one.fate != "kept"]
    groups = {
        "Changed in A's list": [one for one in shown if one.space == "a" and one.fate != "kept"],
        "Only in B's list": [one for one in shown if one.space == "b"],
        "Kept": [one for one in shown if one.fate == "kept"],
    }
    return [
        [h.h4[title], h.div(".fates")[[_fate(change, one, origins and origins[one.space]) for one in own]]]
        for title, own in groups.items()
        if own
    ]


def _fate(change: Change, fate: Fate, origin: Origin | None) -> h.Element:
    points = fate.cluster.members
    kept, reseeding = change.near.kept[points].mean(), change.reseeding(points)
    facts = [plural(len(points), "point"), fate.cluster.kind, f"keeps {kept:.0%}"]
    if reseeding and fate.fate != "kept":
        facts.append(f"{'beyond' if reseeding.exceeded else 'within'} reseeding")
    return (h.button if origin else h.div)(".fate", _selects(points, origin), data_fate=fate.fate)[
        h.span(".word")[fate.fate],
        h.b[shorten(printable(fate.cluster.name), 80)],
        h.span(".why")[printable(fate.sentence)],
        h.span(".why.muted")[" · ".join(facts)],
    ]


def changed_rows(change: Change, among: Ints | None = None) -> h.Node:
    """Pointing at a line joins the row to those neighbours in both maps."""
    near = change.near

    def line(point: int, letter: str, own: Ints, theirs: Ints) -> h.Element:
        names = [
            h.span(class_={"shared": other in theirs})[shorten(printable(change.name(other)), 45)]
            for other in own[:NEIGHBORS_SHOWN]
        ]
        return h.p(data_marks=json.dumps([int(point), *own.tolist()]), data_space=letter)[
            h.i[letter], h.span[names]
        ]

    rows = [
        h.li[
            h.header[
                h.b[shorten(printable(change.name(point)), 120)], h.span[f"keeps {near.kept[point]:.0%}"]
            ],
            line(point, "A", near.before[point], near.after[point]),
            line(point, "B", near.after[point], near.before[point]),
        ]
        for point in change.most_changed(ROWS_SHOWN, among)
    ]
    how = f"The nearest {min(NEIGHBORS_SHOWN, change.k)} in each space. Neighbours in both are underlined."
    if not rows:
        return h.p(".muted")["Each of these rows keeps all its neighbours."]
    return [h.p(".muted")[how], h.ol(".changed-rows")[rows]]


def class_list(found: Sequence[Separation], origin: Origin | None = None) -> h.Node:
    def line(one: Separation) -> h.Element:
        name = shorten(printable(one.name), 45)
        shares = [
            (h.b if one.better == side else h.span)[f"{share:.0%}"]
            for side, share in (("a", one.a), ("b", one.b))
        ]
        return h.tr[
            h.th(scope="row")[h.button(".quiet", _selects(one.members, origin))[name] if origin else name],
            h.td[f"{len(one.members):,}"],
            [h.td[share] for share in shares],
            h.td["–" if one.better == "neither" else one.better.upper()],
        ]

    heads = [h.th(scope="col")[text] for text in ("class", "rows", "in A", "in B", "better")]
    return [
        h.table(".separations")[h.thead[h.tr[heads]], h.tbody[[line(one) for one in found[:MOST_CLASSES]]]],
        len(found) > MOST_CLASSES and h.p(".muted")[f"These are the {MOST_CLASSES} that differ most."],
    ]


def _selects(points: Ints, origin: Origin | None) -> dict[str, str]:
    return {"data-rows": pack_rows(points), "data-origin": json.dumps(origin)} if origin else {}
