"""How each point is drawn, by its cluster or by a column: on the page, in a report and in a figure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.present.colors import COLORED, GREY, PALETTE, Color, label_slots, slot_color
from reseed.present.panels.markup import kind_of, shorten
from reseed.space.categories import categories_of, is_dates, scale_of
from reseed.trust.owners import stacking
from reseed.trust.verdict import Cluster

# The light page's colours, for figures. `assets/base.css` has them under the same names.
TEXT, MUTED, LINE, LIT = "#17212b", "#586573", "#b4bdc5", "#d81b60"
LOOSE = Color("#c3cbd3", "#47525e")
"""Of a point that has no cluster or no value."""
RAMP = ("#440154", "#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b")
_DARK_RAMP = (
    "#414487",
    "#355f8d",
    "#2a788e",
    "#21918c",
    "#22a884",
    "#44bf70",
    "#7ad151",
    "#bddf26",
    "#fde725",
)
"""Viridis too: each theme leaves out the end that would vanish against its background."""
_SURFACE, _INK = Color("#ffffff", "#171c22"), Color("#10161c", "#ffffff")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down")


class Look(NamedTuple):
    """How a cluster is drawn."""

    color: Color
    """Strong if it is distinct, pale if blended, and otherwise grey."""
    full_color: Color
    """For when every cluster is to have a colour, whatever its verdict."""
    ink: Color
    """Of its name."""
    symbol: str


class Swatch(NamedTuple):
    color: Color
    symbol: str = "circle"
    label: str = ""
    """A swatch that has one belongs in the legend."""


NEW = Swatch(Color(MUTED, MUTED), "diamond", "new row")
NOVEL = Swatch(Color(TEXT, "#e6ebf0"), "cross", "novel row in no group")


class Paint(NamedTuple):
    """Point i is drawn with `swatches[codes[i]]`. The first swatch is for points that have no other."""

    codes: Ints
    swatches: list[Swatch]
    ends: tuple[str, str] | None = None
    """If the swatches are steps of a scale, its lowest and highest value in words."""


def look_of(cluster: Cluster, color: Color) -> Look:
    """A cluster's look, from its verdict and its colour at full strength."""
    kind = kind_of(cluster)
    if kind == "distinct":
        return Look(color, color, color.mixed(_INK, 0.55), "circle")
    if kind == "blended":
        return Look(color.mixed(_SURFACE, 0.42), color, color.mixed(_INK, 0.6), "circle")
    if kind == "checking":
        return Look(GREY, color, GREY.mixed(_INK, 0.35), "circle")
    # A trace of the hue shows where one unsupported group ends and the next begins.
    grey = GREY.mixed(color, 0.4 if cluster.parts else 0.2)
    return Look(grey.mixed(_SURFACE, 0.2), color, grey.mixed(_INK, 0.35), "x")


def cluster_paint(
    n: int,
    clusters: Sequence[Cluster],
    colors: Sequence[Color],
    color_all: bool,
    first_new: int | None = None,
) -> Paint:
    """The n points by their clusters. Of nested ones, `stacking` says which a point goes by.

    From `first_new` on they are new rows, which lie on top in a darker shade, and are novel if in no cluster.
    """
    codes, swatches = np.zeros(n, np.intp), {Swatch(LOOSE if clusters else GREY): 0}
    for index in stacking(clusters):
        look = look_of(clusters[index], colors[index])
        swatch = Swatch(look.full_color if color_all else look.color, look.symbol)
        codes[clusters[index].members] = swatches.setdefault(swatch, len(swatches))
    if first_new is not None and clusters:
        codes[first_new:] = -1
        for cluster, color in zip(clusters, colors, strict=True):
            swatch = Swatch(look_of(cluster, color).ink, NEW.symbol)
            codes[cluster.members[cluster.members >= first_new]] = swatches.setdefault(swatch, len(swatches))
        codes[codes < 0] = swatches.setdefault(NOVEL, len(swatches))
    return Paint(codes, list(swatches))


def column_paint(
    column: "pd.Series[Any]", *, shapes: bool = False, limits: tuple[float, float] | None = None
) -> Paint:
    """The points by a column's categories, or along a scale if it holds quantities or dates.

    Args:
        shapes: Whether each category has a shape of its own too.
        limits: The ends of a scale. By default, the 1st and the 99th percentile.
    """
    if (found := categories_of(column)) is None:
        return _scale_paint(column, limits)
    names, codes = found
    shown = [
        Swatch(
            slot_color(slot),
            _SYMBOLS[place % len(_SYMBOLS) if shapes else slot // len(PALETTE)],
            shorten(names[place], 120),
        )
        for place, slot in enumerate(label_slots(column, names[:COLORED]))
    ]
    codes = np.where(codes < len(shown), codes + 1, 0)
    rest = "" if codes.all() else "other" if len(names) > len(shown) else "missing"
    return Paint(codes, [Swatch(LOOSE, label=rest), *shown])


def _scale_paint(column: "pd.Series[Any]", limits: tuple[float, float] | None) -> Paint:
    values, text = scale_of(column)
    known = np.isfinite(values)
    if limits is None:
        limits = tuple(np.quantile(values[known], [0.01, 0.99], method="nearest")) if known.any() else (0, 0)
    low, high = limits
    edges = np.linspace(low, high if high > low else low + 1, len(RAMP) + 1)
    inner = edges[1:-1]
    marks = [*map(text, edges)] if is_dates(column) else _told_apart(edges)
    labels = [f"under {marks[1]}", *(f"from {mark}" for mark in marks[1:-1])]
    steps = [Swatch(Color(*pair), label=label) for *pair, label in zip(RAMP, _DARK_RAMP, labels, strict=True)]
    codes = np.where(known, 1 + np.searchsorted(inner, values, side="right"), 0)
    return Paint(
        codes, [Swatch(LOOSE, label="" if known.all() else "missing"), *steps], (marks[0], marks[-1])
    )


def _told_apart(numbers: Floats) -> list[str]:
    """The numbers to three digits, or to as many more as it takes for them to differ."""
    digits = next((d for d in range(3, 17) if len({f"{one:.{d}g}" for one in numbers}) == len(numbers)), 17)
    return [f"{float(f'{one:.{digits}g}'):,.15g}" for one in numbers]
