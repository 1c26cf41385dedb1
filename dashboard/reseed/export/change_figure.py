"""Both spaces' maps as one figure. Importing this loads matplotlib."""

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from reseed.compare.spaces.change import Change
from reseed.export.figures import WIDTH
from reseed.maps.run import Run
from reseed.present.origin import map_title
from reseed.present.paint import LIT, MUTED, RAMP, TEXT
from reseed.present.panels.markup import shorten
from reseed.space.reading import printable


def change_figure(change: Change, run: Run | None, selection: np.ndarray | None = None) -> Figure:
    """The rows that changed most are drawn on top, and a selection is ringed."""
    figure = Figure(figsize=(WIDTH / 72, 4.2), layout="constrained")
    kept, both = change.near.kept, figure.subplots(1, 2)
    order, size = np.argsort(-kept, kind="stable"), float(np.clip(9_000 / len(kept), 0.5, 12))
    for axes, letter, title, layout in zip(
        both, "AB", change.partners.titles, change.layouts(run), strict=True
    ):
        if selection is not None:
            axes.scatter(*layout[selection, :2].T, s=4 * size, color=LIT, linewidths=0)
        dots = axes.scatter(
            *layout[order, :2].T,
            s=size,
            c=kept[order],
            cmap=ListedColormap(RAMP),
            vmin=0,
            vmax=1,
            linewidths=0,
        )
        axes.set_title(f"{letter}: {shorten(printable(title), 45)}", size=9, color=TEXT, parse_math=False)
        axes.set_aspect("equal", "datalim")
        axes.set_axis_off()
    bar = figure.colorbar(dots, ax=both, location="bottom", shrink=0.4, aspect=30, format=PercentFormatter(1))
    bar.ax.tick_params(labelsize=7)
    caption = f"Share of its {change.k} full-space neighbours that a row keeps. {map_title(change.a, run)}."
    bar.set_label(caption, size=7, color=MUTED)
    return figure
