"""Shepard plots: for pairs of points, the distance on a map against that in the full space."""

import htpy as h
import numpy as np

from reseed.compare.quality import Quality
from reseed.maps.run import Run
from reseed.present.origin import map_title
from reseed.present.panels.markup import metric_name
from reseed.study import run_of
from reseed.web.pages.compare import measures
from reseed.web.state.live import Live
from reseed.web.state.visit import OpenMap, Visit

_ABOUT = (
    "Each dot of a Shepard plot is a pair of points, placed by how far apart they are. A thin rising line "
    "means that a map keeps distances in order. A cloud means that the gaps between its clusters say little."
)


def shepard_plot(
    live: Live, run: Run | None, most: int = measures.SHEPARD_PAIRS, label: str = ""
) -> h.Element:
    """Each axis runs from the nearest pair to the furthest."""
    x, y = (
        np.rint(3 + 214 * (side - side.min()) / (np.ptp(side) or 1)) for side in measures.shepard(live, run)
    )
    dots = "".join(
        f"M{a:.0f} {220 - b:.0f}h0" for a, b in zip(x[:most].tolist(), y[:most].tolist(), strict=True)
    )
    kinds = {"shepard": True, "few": len(x) < 500}
    return h.svg(class_=kinds, viewBox="0 0 220 220", role=bool(label) and "img", aria_label=label or None)[
        h.path(d=dots)
    ]


def distances_tab(visit: Visit) -> h.Node:
    live, terms = visit.main.live, [measures.MEASURES[name] for name in Quality._fields]
    pairs = min(measures.SHEPARD_PAIRS, len(measures.yardstick(live).pairs))
    return [
        h.div(".compare-column")[h.h2["Can distances be read from these maps?"], h.p[_ABOUT]],
        h.div(".compare-shepards")[
            [_figure(slot.replace("-", " "), one) for slot, one in visit.maps.items()]
        ],
        h.dl(".compare-terms")[[[h.dt[word], h.dd[meaning]] for word, meaning in terms]],
        h.p(".small")[
            f"{measures.basis(live)} The plots show {pairs:,} pairs. "
            f"The full space is measured by {metric_name(live.study.settings.metric)}."
        ],
    ]


def _figure(name: str, opened: OpenMap) -> h.Element:
    solid = "3‑D " * (opened.study.settings.tuning.dimensions == 3)
    caption = h.figcaption[h.b[name], f" {solid}{map_title(opened.study, opened.shown)}"]
    if not opened.is_ready:
        return h.figure[caption, h.p(".muted")["Waiting for the map…"]]
    run = run_of(opened.shown)
    words = f"Rank correlation {measures.score(measures.quality(opened.live, run).correlation)}"
    plot = shepard_plot(opened.live, run, label=f"Shepard plot of {name}. {words}")
    axes = h.div[h.span(".up")["on the map →"], plot, h.span(".across")["in the full space →"]]
    return h.figure[caption, axes, h.p[words]]
