"""The rule's curves as one picture."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from reseed.trust.rule import Rule

COLUMNS = 5
INK = "#0b7a5f"


def draw_curves(rule: Rule, path: Path) -> None:
    """All on one scale of points. The last panel has the score that is needed."""
    rows = -(-(len(rule.curves) + 1) // COLUMNS)
    figure = Figure(figsize=(2.2 * COLUMNS, 1.9 * rows), layout="constrained")
    *panels, last = figure.subplots(rows, COLUMNS).ravel()
    top = 1.1 * max(max(points) for _, points in rule.curves.values())
    for place, (panel, (name, (values, points))) in enumerate(zip(panels, rule.curves.items(), strict=False)):
        fine = np.linspace(values[0], values[-1], 2_000)
        panel.plot(fine, np.interp(fine, values, points), color=INK)
        panel.plot(values, points, "o", color=INK, markersize=3)
        panel.set(title=name.replace("_", " "), ylim=(-0.2, top), ylabel="" if place % COLUMNS else "points")
        if values[-1] >= 20 * values[0] > 0 and values[-1] >= 20:
            panel.set_xscale("log")
            panel.set_xticks(values[::2], [f"{value:g}" for value in values[::2]])
            panel.minorticks_off()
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
