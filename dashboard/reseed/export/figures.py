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
from reseed.export.drawing import DASHES, SELECTED, Drawing, Sheet, draw_map, marker
from reseed.maps.run import Run
from reseed.present.paint import LOOSE, MUTED, NEW, NOVEL, TEXT, Swatch, look_of
from reseed.present.panels.groups import MEANINGS
from reseed.present.panels.markup import SIGNS, kind_of
from reseed.trust.verdict import Cluster

WIDTH = 504.0  # 7 inches: two columns of a journal
PNG_DPI = 300
_EDGE, _LEADING, _SMALL = 10.0, 11.0, 7.0
_MOST_NAMES = 28
_RENDERING = threading.Lock()  # matplotlib takes the SVG settings only from its global ones


def map_figure(drawing: Drawing) -> Figure:
    """One map with its title, legend and caption."""
    indent = 14 if drawing.axis_titles else 0
    across, up = np.ptp(drawing.layout[:, :2], axis=0)
    width = WIDTH - 2 * _EDGE - indent
    height = width * float(np.clip(up / across if across else 1, 0.6, 1))

    def drawn(in_legend: Sequence[Cluster]) -> tuple[Figure, list[Cluster]]:
        keys = _verdict_keys(drawing), _group_keys(drawing, in_legend), _column_keys(drawing)
        page = _Page(drawing, height + indent, *keys)
        return page.figure, draw_map(page.axes(_EDGE + indent, 0, width, height), drawing)

    # The legend names the groups that the map has no room for, and only drawing it tells which those are.
    figure, unnamed = drawn([])
    return drawn(unnamed)[0] if unnamed and isinstance(drawing.color, str) else figure


def grid_figure(
    drawing: Drawing,
    layouts: Mapping[Run, Floats],
    *,
    word: str = "perplexity",
    current: Run | None = None,
    overlaps: Mapping[Run, float] | None = None,
) -> Figure:
    """Perplexities across and seeds down, all painted like the drawing, whose map is `current`.

    With a selection, its points are lit, and `overlaps` says how well it holds together in each map.
    """
    perplexities, seeds = (
        sorted({run.perplexity for run in layouts}),
        list(dict.fromkeys(r.seed for r in layouts)),
    )
    indent, top, gap = 16, 24, 3
    step = min((WIDTH - indent - 2 * _EDGE + gap) / len(perplexities), max(WIDTH / len(seeds), 60))
    left = (WIDTH + indent + gap - step * len(perplexities)) / 2
    side, n, selection = step - gap, len(drawing.layout), drawing.selection
    colors = [*_group_keys(drawing, drawing.groups), *_column_keys(drawing)] if selection is None else []
    page = _Page(drawing, top + step * len(seeds), _verdict_keys(drawing, named=False), colors)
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
            sheet.paint(drawing.paint, size)
        else:
            sheet.dots(np.arange(n), Swatch(LOOSE), size)
            sheet.dots(selection, SELECTED, max(size, 1.8 if len(selection) < 40 else 1.0))
        if overlaps and run in overlaps:
            page.write(f"{overlaps[run]:.0%}", x + side - 2, y + side - 6, size=6, ha="right")
        if run == current:
            sheet.axes.spines[:].set(edgecolor=TEXT, linewidth=1.4)
    return page.figure


def render(figure: Figure, kind: str, png_dpi: int = PNG_DPI) -> bytes:
    """The figure as "png", or as "svg", whose text stays text."""
    file, maker = io.BytesIO(), f"Reseed {__version__}"
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "reseed"}
    canvas, dpi = figure.canvas, figure.dpi
    with _RENDERING, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `missing_characters` tells of these
        try:
            if kind == "svg":
                FigureCanvasSVG(figure).print_svg(file, metadata={"Creator": maker, "Date": None})
            else:
                figure.dpi = png_dpi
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


def _sample(swatch: Swatch) -> Line2D:
    return marker(np.empty((0, 2)), swatch.color.light, swatch.symbol, 4.5)


def _verdict_keys(drawing: Drawing, named: bool = True) -> list[Key]:
    """What the signs mean, for those that the figure has. `named` says that names stand on the map."""
    has_signs = named or (isinstance(drawing.color, str) and drawing.selection is None)
    kinds = {kind_of(group) for group in drawing.groups if has_signs}
    keys: list[Key] = [
        (None, f"{SIGNS[kind]} {kind}: {text}") for kind, text in MEANINGS.items() if kind in kinds
    ]
    if named and any(group.close_call for group in drawing.groups):
        keys.append((None, "≈ a close call"))
    for kind in MEANINGS:
        if named and any(clump.kind == kind for clump in drawing.clumps):
            ring = Line2D([], [], color=MUTED, linewidth=0.8, linestyle=DASHES[kind], marker="none")
            keys.append((ring, f"{kind} clump of this map"))
    if drawing.first_new is not None and isinstance(drawing.color, str):
        keys += [(_sample(swatch), swatch.label) for swatch in (NEW, NOVEL)]
    if drawing.selection is not None:
        keys.append((_sample(SELECTED), f"selected ({len(drawing.selection):,})"))
    return keys


def _group_keys(drawing: Drawing, groups: Sequence[Cluster]) -> list[Key]:
    """The names of some groups beside their colours, for a map that cannot carry them."""
    keys: list[Key] = []
    for group, color in zip(drawing.groups, drawing.colors, strict=True):
        if group in groups and isinstance(drawing.color, str):
            look = look_of(group, color)
            swatch = Swatch(look.full_color if drawing.color == "cluster" else look.color, look.symbol)
            keys.append((_sample(swatch), f"{SIGNS[kind_of(group)]} {lettering.shown(group.name, 44)}"))
    more = len(keys) - _MOST_NAMES
    return [*keys[:_MOST_NAMES], (None, f"and {more:,} more")] if more > 0 else keys


def _column_keys(drawing: Drawing) -> list[Key]:
    if isinstance(drawing.color, str):
        return []
    rest, *swatches = drawing.paint.swatches
    heading: list[Key] = (
        [] if drawing.color.name is None else [(None, f"{lettering.shown(str(drawing.color.name), 40)}:")]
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

    def __init__(self, drawing: Drawing, body: float, *keys: Sequence[Key]) -> None:
        room = WIDTH - 2 * _EDGE
        legend = [line for group in keys for line in _in_lines(group)]
        caption = lettering.wrapped(drawing.caption, _SMALL, room)
        self._top = _EDGE + (18 if drawing.title else 0)
        self._height = self._top + body + 6 + _LEADING * (len(legend) + len(caption)) + _EDGE
        self.figure = Figure((WIDTH / 72, self._height / 72), facecolor="white", frameon=True)
        self.figure.set_layout_engine("none")
        self.write(lettering.fitted(drawing.title, 9.5, room, bold=True), _EDGE, -12, size=9.5, bold=True)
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
