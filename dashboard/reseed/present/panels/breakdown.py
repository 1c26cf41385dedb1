"""Groups against a column, as a table under a chart. `assets/stage/breakdown.js` selects from it."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import htpy as h
import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.explain.breakdown import PERIODS, Bins, counts_of, trends_of
from reseed.explain.sentences import of_trend, percent
from reseed.present.colors import GREY
from reseed.present.level import Level
from reseed.present.packing import pack_rows
from reseed.present.paint import look_of
from reseed.present.panels.markup import SIGNS, shorten
from reseed.space.reading import printable

MOST_VALUES, MOST_PERIODS, MOST_CELLS = 30, 200, 12_000
MEASURES = {None: "Counts", "column": "Shares of each column", "group": "Shares of each group"}
_MOST_TRENDS, _FEW_PERIODS = 3, 8
_ARROWS = {"rises": "↗", "falls": "↘", "peaks": "∧"}


def breakdown(
    level: Level,
    bins: Bins,
    origins: tuple[Mapping[str, Any], Mapping[str, Any]],
    shares: str | None = None,
    drawn: Callable[[Ints], Ints] = lambda points: points,
) -> h.Node:
    """A sentence on each group that moves over time, and the table.

    Args:
        origins: Where the view is told that a group was picked, and that some cells were.
        shares: One of `MEASURES`.
        drawn: Gives the map's points for some of the level's.
    """
    bins, groups = bins.commonest(MOST_VALUES), level.groups
    if len(bins.names) > MOST_PERIODS or len(bins.names) * len(groups) > MOST_CELLS:
        raise InputError(
            f"{len(groups):,} groups by {len(bins.names):,} columns are too many to draw: take fewer groups "
            "or longer periods, or export the counts."
        )
    members = [group.members for group in groups]
    titles = [f"{SIGNS[group.kind]} {printable(group.name)}" for group in groups]
    paints = [look_of(group, level.colors[group]).full_color for group in groups]
    if len(loose := np.delete(np.arange(len(bins.codes)), np.concatenate(members))):  # novel rows
        members, titles, paints = [*members, loose], [*titles, "In no group"], [*paints, GREY]
    counts = counts_of(bins, members)
    totals, trends = counts.sum(axis=0), trends_of(bins, counts[: len(groups)])
    wholes = {"column": totals, "group": counts.sum(axis=1, keepdims=True)}.get(shares or "", 1)
    values = counts / np.maximum(wholes, 1)
    heights = values if shares == "column" else counts / totals.max()
    colors = [f"--chip:{paint.css}" for paint in paints]
    # The groups that move stand on the axis, where heights are easy to compare.
    stacked = [*trends, *(place for place in range(len(members)) if place not in trends)]

    def head(at: int, name: str) -> h.Element:
        stack = [
            h.i(
                style=f"{colors[place]};height:{heights[place, at]:.1%}",
                class_={"steady": trends and place not in trends},
            )
            for place in stacked
            if counts[place, at]
        ]
        title = f"{name}: {totals[at]:,} rows"
        return h.th(scope="col", data_name=name)[
            h.button(title=title, aria_label=title)[h.span(".stack")[stack], _caption(bins, at)]
        ]

    def line(place: int) -> h.Element:
        points, own = members[place], values[place]
        by_bin = points[np.argsort(bins.codes[points], kind="stable")]
        cells = [
            h.td(
                style=f"--share:{value / own.max():.0%}",
                title=f"{len(rows):,} rows: {percent(len(rows) / total)} of the column, "
                f"{percent(len(rows) / len(by_bin))} of the group",
            )[h.button(data_cell=pack_rows(drawn(rows)))[percent(value) if shares else f"{len(rows):,}"]]
            if len(rows)
            else h.td
            for rows, value, total in zip(
                np.split(by_bin, counts[place].cumsum()[:-1]), own, totals, strict=True
            )
        ]
        name = h.button(data_rows=pack_rows(drawn(points)), title=titles[place])[
            h.i(".chip"), h.span[titles[place]]
        ]
        way = place in trends and h.abbr(title=trends[place].way)[_ARROWS[trends[place].way]]
        return h.tr(style=colors[place])[h.th(scope="row")[h.div[name, way]], cells]

    said = [printable(of_trend(trend, groups[place].name)) for place, trend in trends.items()]
    more = len(said) > _MOST_TRENDS and h.span(".muted")[f" {len(said) - _MOST_TRENDS} more have arrows."]
    hint = h.th(".hint", scope="col")["Click a cell, or drag across the bars, to light those rows"]
    table = h.table(
        data_origin=json.dumps(origins[0]),
        data_picks=json.dumps(origins[1]),
        data_column=printable(shorten(bins.column, 40)),
        data_arrows="move",
    )[
        h.thead[h.tr[hint, [head(at, printable(name)) for at, name in enumerate(bins.names)]]],
        h.tbody[map(line, stacked)],
        h.tfoot[h.tr[h.th(scope="row")["All rows"], [h.td[f"{total:,}"] for total in totals]]],
    ]
    return h.div(".breakdown")[
        bool(said) and h.p(".trends")[" ".join(said[:_MOST_TRENDS]), more],
        h.div(".counts")[table],
    ]


def _caption(bins: Bins, at: int) -> h.Node:
    """Many periods are kept narrow: their year, or for hours their day, stands below where it changes."""
    name = printable(bins.names[at])
    if bins.kind not in PERIODS or bins.known <= _FEW_PERIODS:
        return h.span[name]
    whole, _, part = name.partition(" " if " " in name else "-")
    is_new = bool(part) and not (at and bins.names[at - 1].startswith(whole))
    return [h.span[part or whole], h.small[is_new and whole]]
