"""Which colour each group and each category has. Every colour is a pair, for the light and the dark theme."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reseed.space import Space, columns_of
from reseed.space.categories import categories_of
from reseed.trust.verdict import Cluster


class Color(NamedTuple):
    """As "#rrggbb"."""

    light: str
    dark: str

    @property
    def css(self) -> str:
        return f"light-dark({self.light},{self.dark})"

    def mixed(self, other: "Color", share: float) -> "Color":
        """With this share of another colour in it."""
        ours, theirs = (np.array([list(bytes.fromhex(one[1:])) for one in pair]) for pair in (self, other))
        return Color(*map(_hex, (ours + share * (theirs - ours)) / 255))


GREY = Color("#7d8996", "#8794a2")
PALETTE = (
    *(Color("#0072b2", "#4ba3e3"), Color("#e69f00", "#e69f00"), Color("#009e73", "#1fbf92")),
    *(Color("#cc79a7", "#e08fbd"), Color("#d55e00", "#f2762e"), Color("#56b4e9", "#99ddff")),
    *(Color("#999933", "#d6cf45"), Color("#882255", "#ee6677"), Color("#332288", "#9d8df1")),
    *(Color("#44aa99", "#77d6c6"), Color("#aa4499", "#d070c4"), Color("#117733", "#66b348")),
    *(Color("#ee3377", "#ffaabb"), Color("#997700", "#c9a66b")),
)
"""For categories: Okabe and Ito's colours, and then some of Paul Tol's."""
COLORED = 2 * len(PALETTE)
"""The most labels that have a colour and shape of their own."""
_MOST_LABELS = 10_000  # a column with more holds texts or identifiers

_FIRST_HUE = 255  # degrees around the Oklch wheel: blue
_PARTS_HUES = 40  # degrees, over which the parts of one group are spread
_LIGHTNESS = ((0.60, 0.74), (0.49, 0.64), (0.70, 0.83))  # three shades, each for the light and the dark theme
_CHROMA = (0.17, 0.15)
# Oklab to linear sRGB, as published by Björn Ottosson.
_TO_CONES = np.array([[1, 0.3963378, 0.2158038], [1, -0.1055613, -0.0638542], [1, -0.0894842, -1.2914855]])
_TO_RGB = np.array(
    [
        [4.0767417, -3.3077116, 0.2309699],
        [-1.2684380, 2.6097574, -0.3413194],
        [-0.0041961, -0.7034186, 1.7076147],
    ]
)


def group_colors(groups: Sequence[Cluster], first: Sequence[Cluster]) -> list[Color]:
    """Related hues for related groups, and different shades for those whose hues are nearest.

    The groups of the first level share the colour wheel evenly, in the order of the tree's leaves. Any other
    group takes a hue near that of the first level's group in which its middle lies.

    Args:
        groups: Disjoint clusters of a study's tree.
        first: That study's first level.
    """
    wholes = sorted(group.span for group in first)
    starts = [start for start, _ in wholes]
    shades: dict[int, int] = {}
    colors = {}
    for group in sorted(groups, key=lambda group: group.span):
        middle = sum(group.span) / 2
        whole = int(np.searchsorted(starts, middle, side="right")) - 1
        start, end = wholes[whole]
        hue = _FIRST_HUE + 360 * whole / len(wholes) + _PARTS_HUES * ((middle - start) / (end - start) - 0.5)
        shades[whole] = shades.get(whole, whole - 1) + 1
        lightness = _LIGHTNESS[shades[whole] % len(_LIGHTNESS)]
        colors[group] = Color(*(_oklch(*pair, hue) for pair in zip(lightness, _CHROMA, strict=True)))
    return [colors[group] for group in groups]


def _oklch(lightness: float, chroma: float, hue: float) -> str:
    """With as much of the chroma as a screen can show. Yellows are lightened, or they look brown."""
    angle, chromas = np.radians(hue), np.linspace(chroma, 0, 35)
    lightness += 0.5 * (0.85 - lightness) * max(0, np.cos(angle - np.radians(95))) ** 4
    lab = np.array([np.full_like(chromas, lightness), chromas * np.cos(angle), chromas * np.sin(angle)])
    tried = (_TO_RGB @ (_TO_CONES @ lab) ** 3).T
    linear = tried[((tried >= 0) & (tried <= 1)).all(axis=1).argmax()]
    return _hex(np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear))


def _hex(channels: Any) -> str:
    return "#" + bytes(round(255 * float(channel)) for channel in channels).hex()


def slot_color(slot: int) -> Color:
    return PALETTE[slot % len(PALETTE)]


def colors_like(clusters: Sequence[Cluster], groups: Mapping[Cluster, Color], n: int) -> list[Color]:
    """Each cluster takes the colour of the group that has most of its points.

    Args:
        groups: Disjoint groups of the same n points. Without any, the clusters take the palette in turn.
    """
    if not groups:
        return [slot_color(slot) for slot in range(len(clusters))]
    holders, colors = np.zeros(n, np.intp), list(groups.values())
    for place, group in enumerate(groups):
        holders[group.members] = place
    return [colors[np.bincount(holders[cluster.members]).argmax()] for cluster in clusters]


def category_colors(clusters: Sequence[Cluster], column: "pd.Series[Any]") -> list[Color]:
    """Each cluster takes the colour of the category that most of its points have."""
    names, codes = categories_of(column) or ([], np.full(len(column), -1))
    known = dict(enumerate(map(slot_color, label_slots(column, names[:COLORED])), start=1))
    return [known.get(int(np.bincount(codes[one.members] + 1).argmax()), GREY) for one in clusters]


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
