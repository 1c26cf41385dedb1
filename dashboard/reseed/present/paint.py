"""How each point of a figure is drawn. The colours and their rules are those of the light page."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.present.colors import COLORED, label_slots
from reseed.present.panels.markup import kind_of
from reseed.space.categories import categories_of
from reseed.trust.owners import stacking
from reseed.trust.verdict import Cluster

PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999933"),
    *("#882255", "#332288", "#44aa99", "#aa4499", "#117733", "#ee3377", "#997700"),
)
RAMP = ("#440154", "#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b")
TEXT, MUTED, LINE = "#17212b", "#586573", "#b4bdc5"
LIT, FLAGGED, LOOSE = "#d81b60", "#7d8996", "#c3cbd3"
_MARKERS = ("o", "s")  # one for each round of the palette


class Swatch(NamedTuple):
    color: str
    marker: str = "o"
    label: str = ""


class Paint(NamedTuple):
    """Point i is drawn with `swatches[codes[i]]`. A swatch with a label belongs in the legend."""

    codes: Ints
    swatches: list[Swatch]


def cluster_color(cluster: Cluster, slot: int, every: bool) -> str:
    """Only a distinct or blended cluster has a colour of its own, unless `every` one is to have it."""
    return PALETTE[slot % len(PALETTE)] if every or cluster.kind != "unsupported" else FLAGGED


def cluster_paint(n: int, clusters: Sequence[Cluster], slots: Sequence[int], every: bool) -> Paint:
    """Inner clusters go over outer ones, but a flagged part does not hide that the whole is trusted."""
    codes, swatches = np.zeros(n, np.intp), [Swatch(LOOSE if clusters else FLAGGED)]
    for index in stacking(clusters, trusted_on_top=not every):
        cluster, slot = clusters[index], slots[index]
        swatch = Swatch(
            cluster_color(cluster, slot, every), "x" if kind_of(cluster) == "unsupported" else "o"
        )
        if swatch not in swatches:
            swatches.append(swatch)
        codes[cluster.members] = swatches.index(swatch)
    return Paint(codes, swatches)


def column_paint(column: "pd.Series[Any]") -> Paint:
    if (found := categories_of(column)) is None:
        return _number_paint(column)
    names, codes = found
    shown = [
        Swatch(PALETTE[i % len(PALETTE)], _MARKERS[i // len(PALETTE)], name)
        for i, name in zip(label_slots(column, names[:COLORED]), names, strict=False)
    ]
    codes = np.where(codes < len(shown), codes + 1, 0)
    rest = "" if codes.all() else "other" if len(names) > len(shown) else "missing"
    return Paint(codes, [Swatch(LOOSE, label=rest), *shown])


def _number_paint(column: "pd.Series[Any]") -> Paint:
    """Equal steps of one ramp, from the 1st to the 99th percentile."""
    values = column.to_numpy(float, na_value=np.nan)
    known = np.isfinite(values)
    low, high = np.quantile(values[known], [0.01, 0.99], method="nearest") if known.any() else (0, 0)
    edges = np.linspace(low, high if high > low else low + 1, len(RAMP) + 1)[1:-1]
    digits = next((d for d in range(3, 17) if len({f"{edge:.{d}g}" for edge in edges}) == len(edges)), 17)
    marks = [f"{float(f'{edge:.{digits}g}'):,.15g}" for edge in edges]
    labels = [f"under {marks[0]}", *(f"from {mark}" for mark in marks)]
    steps = [Swatch(color, "o", label) for color, label in zip(RAMP, labels, strict=True)]
    codes = np.where(known, 1 + np.searchsorted(edges, values, side="right"), 0)
    return Paint(codes, [Swatch(LOOSE, label="" if known.all() else "missing"), *steps])
