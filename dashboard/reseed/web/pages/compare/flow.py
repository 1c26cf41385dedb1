"""The flow diagram: a column of clusters for each perplexity, joined by bands of the points that they share.

Places are percentages of the picture, so that it fills any box and its lettering keeps its size.
"""

import json
from dataclasses import dataclass
from itertools import pairwise

import htpy as h
import numpy as np

from reseed._util.arrays import Ints, Mask
from reseed.compare.flow import bands, untangle
from reseed.maps.run import Run
from reseed.names.naming import Naming
from reseed.present.colors import Color
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, plural, shorten
from reseed.trust.owners import LOOSE, owners
from reseed.trust.verdict import Cluster
from reseed.web.state.visit import OpenMap

_SIDE, _BAR, _GAP, _LOOSE_GAP = 6.0, 2.2, 0.8, 4.0
_HINT = "Click a band or a bar to select its points. Filled bars are trusted (✓), and hollow ones flagged."


@dataclass
class _Bar:
    x: float
    y: float
    size: int
    cluster: Cluster | None
    color: str | None
    """Only a trusted cluster has one."""
    arriving: float = 0
    leaving: float = 0
    """The heights that bands have taken up so far."""

    @property
    def name(self) -> str:
        return f"{shorten(self.cluster.name, 30)} ({self.cluster.status})" if self.cluster else "no cluster"


def flow(
    first: OpenMap, seed: int, selection: Ints | None, naming: Naming, *, large: bool = False
) -> h.Element:
    """`large` says that the scores above it have made way."""
    live, perplexities, n = first.live, first.study.settings.perplexities, len(first.study.space)
    runs = [Run(perplexity, seed) for perplexity in perplexities]
    found = [naming.renamed(live.clusters(run)) for run in runs]
    owned = [owners(clusters, n) for clusters in found]
    orders = live.remember(("flow", seed), lambda: untangle(owned))
    most = max(map(len, orders))
    gap = min(_GAP, 25 / (most or 1))
    unit, step = (100 - _LOOSE_GAP - gap * most) / n, (100 - 2 * _SIDE - _BAR) / max(1, len(runs) - 1)
    columns = [
        _stack(
            _SIDE + at * step, owned[at], orders[at], found[at], live.colors_like_groups(found[at]), unit, gap
        )
        for at, run in enumerate(runs)
    ]
    selected = np.isin(np.arange(n), [] if selection is None else selection)

    def pressable(
        at: int, holds: Mask, kind: str, color: str | None, words: str, rows: Ints | None = None
    ) -> dict:
        origin = {**first.choice, "method": first.study.settings.method, **runs[at]._asdict()}
        return {
            "class": [kind, {"lit": bool(2 * selected[holds].sum() > holds.sum())}],
            "style": color and f"--own:{color}",
            "role": "button",
            "aria-label": words,
            "data-rows": pack_rows(np.flatnonzero(holds) if rows is None else rows),
            "data-origin": json.dumps(origin),
        }

    ribbons = []
    for at, (left, right) in enumerate(pairwise(columns)):
        for a, b, size in sorted(
            bands(owned[at], owned[at + 1]), key=lambda band: (left[band[0]].y, right[band[1]].y)
        ):
            start, end = left[a], right[b]
            joined = start.cluster and end.cluster
            color = (start.color or end.color) if joined else None
            ends = f"{start.name} at {perplexities[at]} → {end.name} at {perplexities[at + 1]}"
            words = f"{plural(size, 'point')}: {ends}"
            kind = "trusted" if color else "flagged" if joined else "loose"
            own = pressable(at, (owned[at] == a) & (owned[at + 1] == b), kind, color, words)
            ribbons.append(
                ((bool(color), size), h.path(own, d=_ribbon(start, end, size * unit))[h.title[words]])
            )
    bars: list[h.Element] = []
    for at, column in enumerate(columns):
        for owner, bar in column.items():
            # A bar stands for its whole cluster, with any that lie inside it: that is what was judged.
            kind, rows = (bar.cluster.status, bar.cluster.members) if bar.cluster else ("loose", None)
            size = bar.size if rows is None else len(rows)
            words = f"At {perplexities[at]}: {bar.name}, {plural(size, 'point')}"
            box = {
                "x": f"{bar.x:.2f}",
                "y": f"{bar.y:.2f}",
                "width": str(_BAR),
                "height": f"{bar.size * unit:.2f}",
            }
            bars.append(
                h.rect(
                    pressable(at, owned[at] == owner, kind, bar.color, words, rows), box, data_entry=not bars
                )[h.title[words]]
            )
    heads = [
        h.span(style=f"left:{_SIDE + at * step + _BAR / 2:.1f}%")[
            h.b[str(perplexities[at])], f"{sum(one.trusted for one in clusters)}✓ of {len(clusters)}"
        ]
        for at, clusters in enumerate(found)
    ]
    shapes = [[path for _, path in sorted(ribbons, key=lambda pair: pair[0])], bars]
    label = "Flow of points between clusters. The arrow keys move, and Enter selects."
    return h.div(".compare-flow")[
        h.header[
            h.h3["How clusters split and merge", h.span(".muted")[f" seed {seed}"]],
            h.button(".quiet", does(view={"largeFlow": not large}))["Scores" if large else "Enlarge"],
        ],
        h.p(".small")[_HINT],
        h.div(".heads")[heads],
        h.div(".diagram")[
            h.svg(role="group", aria_label=label, data_arrows="focus")[
                h.svg(viewBox="0 0 100 100", preserveAspectRatio="none")[shapes], _names(columns, unit, step)
            ]
        ],
    ]


def _stack(
    x: float,
    owned: Ints,
    order: list[int],
    clusters: list[Cluster],
    colors: list[Color],
    unit: float,
    gap: float,
) -> dict[int, _Bar]:
    """One column's bars by owner, with the points in no cluster at the bottom."""
    column, top = {}, 0.0
    for owner in order:
        size, cluster = int((owned == owner).sum()), clusters[owner]
        column[owner] = _Bar(x, top, size, cluster, colors[owner].css if cluster.trusted else None)
        top += size * unit + gap
    if size := int((owned == LOOSE).sum()):
        column[LOOSE] = _Bar(x, 100 - size * unit, size, None, None)
    return column


def _ribbon(start: _Bar, end: _Bar, thick: float) -> str:
    left, right, a, b = start.x + _BAR, end.x, start.y + start.leaving, end.y + end.arriving
    start.leaving, end.arriving, mid = start.leaving + thick, end.arriving + thick, (left + right) / 2
    return (
        f"M{left:.2f} {a:.2f}C{mid:.2f} {a:.2f} {mid:.2f} {b:.2f} {right:.2f} {b:.2f}v{thick:.2f}"
        f"C{mid:.2f} {b + thick:.2f} {mid:.2f} {a + thick:.2f} {left:.2f} {a + thick:.2f}z"
    )


def _names(columns: list[dict[int, _Bar]], unit: float, step: float) -> list[h.Element]:
    """Each trusted cluster is named where it first has room, in as many whole words as fit."""
    texts: dict[str | None, h.Element] = {}
    room = int(0.7 * step)
    for bar in (bar for column in columns[:-1] for bar in column.values()):
        if bar.size * unit >= 3 and (bar.color or not bar.cluster) and bar.color not in texts:
            words = bar.cluster.name.split(", ") if bar.cluster else ["in no cluster"]
            while len(words) > 1 and len(", ".join(words)) > room:
                words.pop()
            place = {"x": f"{bar.x + _BAR + 0.7:.1f}%", "y": f"{bar.y + bar.size * unit / 2:.1f}%"}
            texts[bar.color] = h.text(place)[shorten(", ".join(words), room)]
    return list(texts.values())
