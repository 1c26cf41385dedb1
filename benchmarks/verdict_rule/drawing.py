"""The rule's curves as one picture."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from reseed.trust.rule import Rule

COLUMNS = 6
INKS = {"deep data": "#0b7a5f", "flat data": "#c2571a"}


def draw_curves(rule: Rule, path: Path) -> None:
    """All on one scale of points. The last panel has the score that is needed."""
    rows = -(-(len(rule.curves) + 1) // COLUMNS)
    figure = Figure(figsize=(1.9 * COLUMNS, 1.8 * rows), layout="constrained")
    *panels, last = figure.subplots(rows, COLUMNS).ravel()
    top = 1.1 * max(max(points) for _, *both in rule.curves.values() for points in both)
    for place, (panel, (name, (values, *both))) in enumerate(zip(panels, rule.curves.items(), strict=False)):
        fine = np.linspace(values[0], values[-1], 2_000)
        for (kind, ink), points in zip(INKS.items(), both, strict=True):
            panel.plot(fine, np.interp(fine, values, points), color=ink, label=None if place else kind)
            panel.plot(values, points, "o", color=ink, markersize=3)
        panel.set(title=name.replace("_", " "), ylim=(-0.2, top), ylabel="" if place % COLUMNS else "points")
        if len(values) == 1:
            panel.set(title="to start with", xticks=[])
        elif values[-1] >= 20 * values[0] > 0 and values[-1] >= 20:
            panel.set_xscale("log")
            ticks = [tick for tick in (1, 3, 10, 30, 100) if values[0] <= tick <= values[-1]]
            panel.set_xticks(ticks, map(str, ticks))
            panel.minorticks_off()
    panels[0].legend(frameon=False, fontsize=9)
    for spare in panels[len(rule.curves) :]:
        spare.remove()
    last.semilogx(np.exp(rule.needed[0]), rule.needed[1], "o-", color="#444", markersize=3)
    middle = np.mean(rule.needed[1])
    last.set(title="score needed, by rows", ylim=(middle - top / 2, middle + top / 2))
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.title.set_fontsize(10)
        panel.tick_params(labelsize=8)
    figure.savefig(path, dpi=100)
