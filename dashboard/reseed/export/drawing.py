"""Draw one map on matplotlib axes: its points, outlines, names and selection. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints
from reseed._util.lazy import cached_property
from reseed.export import lettering
from reseed.export.placing import Box, Room, wordings
from reseed.present.colors import Color
from reseed.present.paint import LINE, LIT, MUTED, TEXT, Paint, Swatch, cluster_paint, column_paint, look_of
from reseed.present.panels.markup import SIGNS, kind_of
from reseed.trust.owners import owners, topmost
from reseed.trust.verdict import Cluster

DASHES: dict[str, Any] = {
    "distinct": "solid",
    "blended": (0, (8, 3)),
    "unsupported": (0, (3, 3)),
    "checking": (0, (1, 4)),
}
SELECTED = Swatch(Color(LIT, LIT), "diamond")
EVERY_DOT_UP_TO = 5_000  # points; in a larger map a dot that another would hide is left out
_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "x": "x", "cross": "P"}
_LABEL_SIZE, _LABELLED_UP_TO = 6.0, 200
_MOST_OUTLINED = 1_500  # of a group's points; enough to show its shape
_BLURS = 4.0, 12.0  # the least and the most by which points are blurred, to join them into one shape
_STEPS = 2  # cells of the grid in one width of the blur
_LEAST_AREA = 0.06  # of a group's largest piece; a smaller one is a few strays


@dataclass(frozen=True, eq=False)
class Drawing:
    """What a figure shows. Only the first two columns of `layout` are drawn."""

    layout: Floats
    groups: Sequence[Cluster] = ()
    colors: Sequence[Color] = ()
    """Those of the groups, at full strength."""
    _: KW_ONLY
    clumps: Sequence[Cluster] = ()
    """What this map alone draws, to be outlined."""
    color: "str | pd.Series[Any]" = "verdict"
    """"verdict", "cluster", or a column with one value for each point."""
    selection: Ints | None = None
    labels: Sequence[str] | None = None
    title: str = ""
    caption: str = ""
    axis_titles: Sequence[str] = ()
    first_new: int | None = None
    """The point from which they are new rows, if any are."""

    @cached_property
    def paint(self) -> Paint:
        if isinstance(self.color, str):
            return cluster_paint(
                len(self.layout), self.groups, self.colors, self.color == "cluster", self.first_new
            )
        return column_paint(self.color)


def draw_map(axes: Axes, drawing: Drawing) -> list[Cluster]:
    """Draw the map at equal aspect and without ticks, with names placed to suit the axes' present size.

    Returns:
        The groups that had no room for their whole names.
    """
    sheet, selection = Sheet(axes, drawing.layout, padding=16), drawing.selection
    size = float(np.clip(0.33 * min(sheet.size) / np.sqrt(len(drawing.layout)), 1.0, 5.5))
    for group, color in zip(drawing.groups, drawing.colors, strict=True):
        if group.trusted and isinstance(drawing.color, str):
            sheet.outline(group.members, facecolor=to_rgba(color.light, 0.15 if selection is None else 0.06))
        if selection is not None and np.array_equal(group.members, selection):
            sheet.outline(group.members, edgecolor=LIT, linewidth=0.9, linestyle=DASHES[kind_of(group)])
    for clump in (drawing.clumps[i] for i in sorted(topmost(drawing.clumps))):
        sheet.outline(clump.members, edgecolor=MUTED, linewidth=0.6, linestyle=DASHES[kind_of(clump)])
    sheet.paint(drawing.paint, size, alpha=1 if selection is None else 0.35)
    if selection is not None:
        few = len(selection) < 300
        sheet.dots(selection, SELECTED, max(size, 3.5 * few), rim=few)
    room = Room(sheet.spots, sheet.size)
    unnamed = _name_groups(sheet, room, drawing)
    _label_points(sheet, room, drawing, size)
    for title, axis in zip(drawing.axis_titles, (axes.xaxis, axes.yaxis), strict=False):
        axis.set_label_text(lettering.shown(title), **lettering.style(title, 8, MUTED))
    return unnamed


class Sheet:
    """Axes that hold one map. `spots` says where its points lie, from the axes' lower left corner."""

    def __init__(self, axes: Axes, layout: Floats, padding: float) -> None:
        self.axes, self._layout = axes, np.asarray(layout[:, :2], np.float64)
        self.size = np.array(axes.bbox.size) * 72 / axes.figure.dpi
        low, high = self._layout.min(axis=0), self._layout.max(axis=0)
        self._unit = ((high - low) / np.maximum(self.size - 2 * padding, self.size / 2)).max() or 1.0
        self._corner = (low + high - self._unit * self.size) / 2
        self.spots = (self._layout - self._corner) / self._unit
        across, up = self.in_data(np.array([[0, 0], self.size])).T
        axes.set(xlim=across, ylim=up, xticks=[], yticks=[], aspect="equal", facecolor="white")
        for spine in axes.spines.values():
            spine.set(visible=True, edgecolor=LINE, linewidth=0.5)

    def in_data(self, spots: Any) -> Floats:
        return self._corner + self._unit * np.asarray(spots)

    def paint(self, paint: Paint, size: float, alpha: float = 1) -> None:
        seen = self._unhidden(np.argsort(-paint.codes, kind="stable"), size)
        for code, swatch in enumerate(paint.swatches):
            self.dots(seen[paint.codes[seen] == code], swatch, size, alpha=alpha)

    def dots(self, points: Ints, swatch: Swatch, size: float, alpha: float = 1, rim: bool = False) -> None:
        if len(points := self._unhidden(points, size)):
            # Mixed with white and not transparent, so that a crowd of faded dots stays faded.
            color = tuple(1 - alpha * (1 - part) for part in to_rgba(swatch.color.light)[:3])
            self.axes.add_line(marker(self._layout[points], color, swatch.symbol, size, rim))

    def _unhidden(self, points: Ints, size: float) -> Ints:
        """Of the points in a square that one dot would cover, only the first."""
        if len(self.spots) <= EVERY_DOT_UP_TO:
            return points
        cells = (self.spots[points] / (0.7 * size)).astype(np.int64)
        return points[np.unique(cells[:, 0] << 32 | cells[:, 1], return_index=True)[1]]

    def outline(self, points: Ints, **style: Any) -> None:
        """Draw the points' shape: a contour of their density, which follows bends and leaves out strays."""
        spots = self.spots[points[:: -(-len(points) // _MOST_OUTLINED)]]
        thirds = KDTree(spots).query(spots, [min(4, len(spots))])[0]
        cell = np.clip(np.median(thirds), *_BLURS) / _STEPS
        low, high = spots.min(axis=0) - 4 * _STEPS * cell, spots.max(axis=0) + 5 * _STEPS * cell
        edges = [np.arange(start, end, cell) for start, end in zip(low, high, strict=True)]

        def blurred(weights: Any = None) -> Any:
            return gaussian_filter(np.histogramdd(spots, edges, weights=weights)[0], _STEPS)

        # A point in a crowd weighs less, so that the outline keeps one distance from thick and thin places.
        density = blurred(1 / blurred()[tuple(((spots - low) // cell).astype(int).T)])
        x, y = (own[1:] - cell / 2 for own in edges)
        loops: Any = contour_generator(x, y, density.T).lines(0.42)
        # A hole runs the other way round, so its area is negative.
        areas = [np.sum(loop[:-1, 0] * loop[1:, 1] - loop[1:, 0] * loop[:-1, 1]) for loop in loops]
        for loop, area in zip(loops, areas, strict=True):
            if area >= _LEAST_AREA * max(areas):
                self.axes.add_patch(Polygon(self.in_data(loop), facecolor="none", edgecolor="none")).set(
                    **style
                )

    def write(self, text: str, box: Box, style: dict[str, Any], **more: Any) -> None:
        x, y = self.in_data([box[0] + box[2] / 2, box[1] + box[3] / 2])
        self.axes.text(x, y, text, ha="center", va="center_baseline", zorder=4, **style, **more)

    def halo(self, box: Box) -> None:
        """Pale the points behind a line of text. A stroke around its letters would make shapes of them."""
        left, bottom, width, height = box
        ends = [[x, bottom + height / 2] for x in (left + height / 3, left + width - height / 3)]
        stroke: Any = {"color": "white", "alpha": 0.8, "linewidth": 0.9 * height, "solid_capstyle": "round"}
        self.axes.add_line(
            Line2D(*self.in_data(ends).T, linestyle="solid", marker="none", zorder=3, **stroke)
        )


def marker(places: Floats, color: Any, shape: str, size: float, rim: bool = False) -> Line2D:
    """Dots of one kind. As markers of a line they share one shape in an SVG."""
    return Line2D(
        places[:, 0],
        places[:, 1],
        linestyle="none",
        marker=_MARKERS[shape],
        markersize=0.8 * size if shape == "x" else size,
        markerfacecolor=color,
        markeredgecolor="white" if rim else color,
        markeredgewidth=0.25 * size if shape == "x" else 0.3 if rim else 0,
        clip_on=False,
        snap=False,
    )


def _name_groups(sheet: Sheet, room: Room, drawing: Drawing) -> list[Cluster]:
    """Distinct and large groups choose first. Weight and slant tell the verdicts apart, as the signs do."""
    unnamed, owner = [], owners(drawing.groups, len(drawing.layout))
    for place in sorted(
        range(len(drawing.groups)),
        key=lambda i: (not drawing.groups[i].trusted, -len(drawing.groups[i].members)),
    ):
        group, color = drawing.groups[place], drawing.colors[place]
        if drawing.clumps and group.kind == "unsupported":
            continue
        size = 6 + 3 * np.sqrt(min(1, 8 * len(group.members) / len(drawing.layout)))
        sign = SIGNS[kind_of(group)] + "≈" * group.close_call
        own = group.members[owner[group.members] == place]  # not those under its distinct parts
        ways = wordings(sign, group.name, round(size, 1), group.trusted)
        found = room.place(own, ways) if len(own) else None
        if not found or " ".join(found[0].lines).split()[1:] != lettering.shown(group.name, 44).split():
            unnamed.append(group)
        if not found:
            continue
        way, (left, bottom, width, height) = found
        ink = look_of(group, color).ink.light if isinstance(drawing.color, str) else TEXT
        slant = "italic" if group.kind == "unsupported" else "normal"
        for number, line in enumerate(way.lines, start=1):
            length, step = lettering.width(line, way.size, group.trusted), height / len(way.lines)
            box = left + (width - length) / 2, bottom + height - number * step, length, step
            sheet.halo(box)
            style = lettering.style(line, way.size, ink, bold=group.trusted)
            sheet.write(line, box, style, fontstyle=slant, label=group.name)
    return unnamed


def _label_points(sheet: Sheet, room: Room, drawing: Drawing, dot: float) -> None:
    """Label a small selection, or else all of a small map, wherever there is room."""
    points = range(len(drawing.layout)) if drawing.selection is None else drawing.selection
    if drawing.labels is None or len(points) > _LABELLED_UP_TO:
        return
    for point in points:
        text, (x, y) = lettering.shown(drawing.labels[point], 26), sheet.spots[point]
        width, height = lettering.width(text, _LABEL_SIZE) + 2, _LABEL_SIZE
        sides = [(left, y - height / 2, width, height) for left in (x + dot / 2, x - dot / 2 - width)]
        if box := next(filter(room.claim, sides), None):
            sheet.write(text, box, lettering.style(text, _LABEL_SIZE, MUTED))
