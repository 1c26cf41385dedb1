"""A map, or the grid of a sweep's maps, as a figure for a paper. Lengths are in points.

Importing this loads matplotlib, so do it inside the function that needs it. pyplot is never used: it keeps
figures in global state and may open a window.
"""

import io
import threading
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from reseed._util.arrays import Floats
from reseed._version import __version__
from reseed.export import lettering
from reseed.export.drawing import DASHES, Scene, Sheet, draw_map, marker
from reseed.maps.run import Run
from reseed.names.naming import with_sizes
from reseed.present.paint import FLAGGED, LIT, LOOSE, MUTED, PALETTE, TEXT, Swatch, cluster_color
from reseed.present.panels.markup import kind_of

__all__ = ["Scene", "draw_map", "grid_figure", "map_figure", "missing_characters", "render"]

WIDTH = 504.0  # 7 inches: two columns of a journal
PNG_DPI = 300
_EDGE, _LEADING, _SMALL = 10.0, 11.0, 7.0
_MOST_NAMES = 28
_RENDERING = threading.Lock()  # matplotlib takes the SVG settings only from its global ones


def map_figure(scene: Scene) -> Figure:
    """One map with its title, legend and caption."""
    indent = 14 if scene.axis_titles else 0
    across, up = np.ptp(scene.layout[:, :2], axis=0)
    width = WIDTH - 2 * _EDGE - indent
    height = width * float(np.clip(up / across if across else 1, 0.6, 1))
    page = _Page(scene, height + indent, _verdict_keys(scene), _column_keys(scene))
    draw_map(page.axes(_EDGE + indent, 0, width, height), scene)
    return page.figure


def grid_figure(
    scene: Scene,
    layouts: Mapping[Run, Floats],
    *,
    word: str = "perplexity",
    current: Run | None = None,
    overlaps: Mapping[Run, float] | None = None,
) -> Figure:
    """Perplexities across and seeds down, all painted like the scene, whose map is `current`.

    With a selection, its points are lit, and `overlaps` says how well it holds together in each map.
    """
    perplexities, seeds = (
        sorted({run.perplexity for run in layouts}),
        list(dict.fromkeys(r.seed for r in layouts)),
    )
    indent, top, gap = 16, 24, 3
    step = min((WIDTH - indent - 2 * _EDGE + gap) / len(perplexities), max(WIDTH / len(seeds), 60))
    left = (WIDTH + indent + gap - step * len(perplexities)) / 2
    side, n, selection = step - gap, len(scene.layout), scene.selection
    colors = [*_cluster_keys(scene), *_column_keys(scene)] if selection is None else []
    page = _Page(scene, top + step * len(seeds), _verdict_keys(scene, outlined=False), colors)
    size = float(np.clip(0.45 * side / np.sqrt(n), 0.9, 3))
    page.write(word, left + (step * len(perplexities) - gap) / 2, 5, color=MUTED, ha="center")
    for column, perplexity in enumerate(perplexities):
        page.write(f"{perplexity:g}", left + column * step + side / 2, 17, ha="center")
    for row, seed in enumerate(seeds):
        page.write(f"seed {seed}", left - 8, top + row * step + side / 2, ha="center", rotation=90)
    for run, layout in layouts.items():
        x, y = left + perplexities.index(run.perplexity) * step, top + seeds.index(run.seed) * step
        sheet = Sheet(page.axes(x, y, side, side), layout, padding=4)
        if selection is None:
            sheet.paint(scene.paint, size)
        else:
            sheet.dots(np.arange(n), Swatch(LOOSE), size)
            sheet.dots(selection, Swatch(LIT, "D"), max(size, 1.8 if len(selection) < 40 else 1.0))
        if overlaps and run in overlaps:
            page.write(f"{overlaps[run]:.0%}", x + side - 2, y + side - 6, size=6, ha="right")
        if run == current:
            sheet.axes.spines[:].set(edgecolor=TEXT, linewidth=1.4)
    return page.figure


def render(figure: Figure, kind: str) -> bytes:
    """The figure as "png", at 300 dots an inch, or as "svg", whose text stays text."""
    file, maker = io.BytesIO(), f"Reseed {__version__}"
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "reseed"}
    canvas, dpi = figure.canvas, figure.dpi
    with _RENDERING, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `missing_characters` tells of these
        try:
            if kind == "svg":
                FigureCanvasSVG(figure).print_svg(file, metadata={"Creator": maker, "Date": None})
            else:
                figure.dpi = PNG_DPI
                FigureCanvasAgg(figure).print_png(file, metadata={"Software": maker})
        finally:
            figure.set_canvas(canvas)
            figure.dpi = dpi
    return file.getvalue()


def missing_characters(figure: Figure) -> str:
    """The characters that a PNG shows as boxes, because no font on this computer has them."""
    return lettering.unlettered(text.get_text() for text in figure.findobj(Text))


Key = tuple[Line2D | None, str]
"""An entry of the legend: a sample, and what it means."""


def _sample(swatch: Swatch, kind: str | None = None) -> Line2D:
    line = marker(np.empty((0, 2)), swatch.color, swatch.marker, 4.5)
    if kind:
        line.set(linestyle=DASHES[kind], linewidth=0.8, color=swatch.color)
    return line


def _verdict_keys(scene: Scene, outlined: bool = True) -> list[Key]:
    """What the marks of a verdict mean, for those that the figure has."""
    by_cluster = isinstance(scene.color, str) and (outlined or scene.selection is None)
    meanings = {
        "distinct": (PALETTE[0] if isinstance(scene.color, str) else TEXT, "o", "✓ distinct"),
        "blended": (PALETTE[0] if isinstance(scene.color, str) else FLAGGED, "o", "~ blended: no gap"),
        "unsupported": (FLAGGED, "x", "! unsupported: no reason to trust it"),
        "checking": (FLAGGED, "o", "… not judged yet"),
    }
    keys: list[Key] = [
        (_sample(Swatch(color, shape if by_cluster else "none"), kind if outlined else None), meaning)
        for kind, (color, shape, meaning) in meanings.items()
        if (outlined or by_cluster) and any(kind_of(cluster) == kind for cluster in scene.clusters)
    ]
    if outlined and any(cluster.close_call for cluster in scene.clusters):
        keys.append((None, "≈ a close call"))
    if by_cluster and scene.clusters and not scene.paint.codes.all():
        keys.append((_sample(Swatch(LOOSE)), "in no cluster"))
    if scene.selection is not None:
        keys.append((_sample(Swatch(LIT, "D")), f"selected ({len(scene.selection):,})"))
    return keys


def _cluster_keys(scene: Scene) -> list[Key]:
    """The trusted clusters' names, for maps too small to carry them."""
    pairs = zip(with_sizes(scene.clusters), scene.slots, strict=True) if isinstance(scene.color, str) else ()
    trusted = [(cluster, slot) for cluster, slot in pairs if cluster.trusted]
    keys: list[Key] = [
        (_sample(Swatch(cluster_color(cluster, slot, every=False))), f"✓ {lettering.shown(cluster.name, 28)}")
        for cluster, slot in trusted[:_MOST_NAMES]
    ]
    return keys + ([(None, f"and {len(trusted) - len(keys):,} more")] if len(trusted) > len(keys) else [])


def _column_keys(scene: Scene) -> list[Key]:
    if isinstance(scene.color, str):
        return []
    rest, *swatches = scene.paint.swatches
    heading: list[Key] = (
        [] if scene.color.name is None else [(None, f"{lettering.shown(str(scene.color.name), 40)}:")]
    )
    return heading + [(_sample(s), lettering.shown(s.label, 30)) for s in [*swatches, rest] if s.label]


def _in_lines(keys: Sequence[Key]) -> list[list[tuple[float, Key]]]:
    """The keys from left to right, each with where it starts."""
    lines: list[list[tuple[float, Key]]] = []
    x = WIDTH
    for key in keys:
        width = _sample_width(key[0]) + lettering.width(key[1], _SMALL)
        if x + width > WIDTH - _EDGE:
            lines.append([])
            x = _EDGE
        lines[-1].append((x, key))
        x += width + 11
    return lines


def _sample_width(sample: Line2D | None) -> float:
    return 0 if sample is None else 9 if sample.get_linestyle() == "None" else 24


class _Page:
    """A white figure with a title above its body, and a legend and a caption below.

    Places are measured from the figure's left edge, and down from the top of the body.
    """

    def __init__(self, scene: Scene, body: float, *keys: Sequence[Key]) -> None:
        room = WIDTH - 2 * _EDGE
        legend = [line for group in keys for line in _in_lines(group)]
        caption = lettering.wrapped(scene.caption, _SMALL, room)
        self._top = _EDGE + (18 if scene.title else 0)
        self._height = self._top + body + 6 + _LEADING * (len(legend) + len(caption)) + _EDGE
        self.figure = Figure((WIDTH / 72, self._height / 72), facecolor="white", frameon=True)
        self.figure.set_layout_engine("none")
        self.write(lettering.fitted(scene.title, 9.5, room, bold=True), _EDGE, -12, size=9.5, bold=True)
        y = body + _LEADING
        for line in legend:
            for x, (sample, meaning) in line:
                width = _sample_width(sample)
                if sample is not None:
                    ends = np.array([x, x + width / 2 - 2, x + width - 4]) / WIDTH
                    sample.set(data=(ends, [self._up(y)] * 3), markevery=[1])
                    self.figure.add_artist(sample)
                self.write(meaning, x + width, y)
            y += _LEADING
        for number, text in enumerate(caption):
            self.write(text, _EDGE, y + 3 + number * _LEADING, color=MUTED)

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        return self.figure.add_axes((x / WIDTH, self._up(y + height), width / WIDTH, height / self._height))

    def write(
        self,
        text: str,
        x: float,
        y: float,
        size: float = _SMALL,
        color: str = TEXT,
        bold: bool = False,
        **more: Any,
    ) -> None:
        style = lettering.style(text, size, color, bold)
        self.figure.text(
            x / WIDTH, self._up(y), text, va="center_baseline", rotation_mode="anchor", **style, **more
        )

    def _up(self, y: float) -> float:
        return 1 - (self._top + y) / self._height
