"""Draw one map on matplotlib axes: its points, outlines, names and selection. Lengths are in points."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from reseed._util.arrays import Floats, Ints
from reseed.export import lettering
from reseed.names.naming import with_sizes
from reseed.present.colors import color_slots
from reseed.present.paint import (
    FLAGGED,
    LINE,
    LIT,
    MUTED,
    TEXT,
    Paint,
    Swatch,
    cluster_color,
    cluster_paint,
    column_paint,
)
from reseed.present.panels.markup import SIGNS, kind_of
from reseed.trust.verdict import Cluster

DASHES: dict[str, Any] = {
    "distinct": "solid",
    "blended": (0, (9, 2)),
    "unsupported": (0, (4, 3)),
    "checking": (0, (1, 3)),
}
EVERY_DOT_UP_TO = 5_000  # points; in a larger map a dot that another would hide is left out
_MARGIN, _TAG_SIZE, _LABEL_SIZE = 4.5, 7.0, 6.0
_ALL_NAMED_UP_TO, _LABELLED_UP_TO = 12, 200
_AWAY = (4, 12, 24, 40, 70)  # how far a name may be from its outline
_ANGLES = np.linspace(0, 2 * np.pi, 180, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])

Box = tuple[float, float, float, float]
"""Left, bottom, width and height."""


@dataclass(frozen=True, eq=False)
class Scene:
    """What a figure shows. Only the first two columns of `layout` are drawn."""

    layout: Floats
    clusters: Sequence[Cluster] = ()
    _: KW_ONLY
    home: Sequence[Cluster] | None = None
    """The clusters of the sweep's first map, whose colours these inherit."""
    color: "str | pd.Series[Any]" = "verdict"
    """"verdict", "cluster", or a column with one value for each point."""
    selection: Ints | None = None
    labels: Sequence[str] | None = None
    title: str = ""
    caption: str = ""
    axis_titles: Sequence[str] = ()

    @property
    def colors_every_cluster(self) -> bool:
        return isinstance(self.color, str) and self.color == "cluster"

    @cached_property
    def slots(self) -> list[int]:
        return color_slots(self.clusters, self.clusters if self.home is None else self.home, len(self.layout))

    @cached_property
    def paint(self) -> Paint:
        if isinstance(self.color, str):
            return cluster_paint(len(self.layout), self.clusters, self.slots, self.colors_every_cluster)
        return column_paint(self.color)


def draw_map(axes: Axes, scene: Scene) -> None:
    """The map at equal aspect and without ticks. Names are placed to suit the axes' present size."""
    sheet = Sheet(axes, scene.layout, padding=22)
    size = float(np.clip(0.3 * min(sheet.size) / np.sqrt(len(scene.layout)), 1.0, 5.5))
    sheet.paint(scene.paint, size, alpha=1 if scene.selection is None else 0.35)
    if scene.selection is not None:
        few = len(scene.selection) < 300
        sheet.dots(scene.selection, Swatch(LIT, "D"), max(size, 3.5 * few), rim=few)
    room = _Room(sheet)
    marked = []
    for cluster, slot in zip(with_sizes(scene.clusters), scene.slots, strict=True):
        # Beside a column's colours, a coloured outline would look like one of its categories.
        plain = TEXT if cluster.trusted else FLAGGED
        by_cluster = isinstance(scene.color, str)
        color = cluster_color(cluster, slot, scene.colors_every_cluster) if by_cluster else plain
        marked.append((cluster, color, _outline(sheet, cluster, color)))
    all_named = scene.labels is not None and len(marked) <= _ALL_NAMED_UP_TO
    for cluster, color, outline in sorted(
        marked, key=lambda item: (not item[0].trusted, len(item[0].members))
    ):
        chosen = scene.selection is not None and np.array_equal(cluster.members, scene.selection)
        _tag(sheet, room, cluster, color, outline, named=cluster.trusted or all_named or chosen)
    _label_points(sheet, room, scene, size)
    for title, axis in zip(scene.axis_titles, (axes.xaxis, axes.yaxis), strict=False):
        axis.set_label_text(lettering.shown(title), **lettering.style(title, 8, MUTED))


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
            color = tuple(1 - alpha * (1 - part) for part in to_rgba(swatch.color)[:3])
            self.axes.add_line(marker(self._layout[points], color, swatch.marker, size, rim))

    def _unhidden(self, points: Ints, size: float) -> Ints:
        """Of the points in a square that one dot would cover, only the first."""
        if len(self.spots) <= EVERY_DOT_UP_TO:
            return points
        cells = (self.spots[points] / (0.7 * size)).astype(np.int64)
        return points[np.unique(cells[:, 0] << 32 | cells[:, 1], return_index=True)[1]]

    def write(self, text: str, box: Box, style: dict[str, Any], **more: Any) -> None:
        x, y = self.in_data([box[0] + box[2] / 2, box[1] + box[3] / 2])
        self.axes.text(x, y, text, ha="center", va="center_baseline", zorder=4, **style, **more)


def marker(places: Floats, color: Any, shape: str, size: float, rim: bool = False) -> Line2D:
    """Dots of one kind. As markers of a line they share one shape in an SVG."""
    return Line2D(
        places[:, 0],
        places[:, 1],
        linestyle="none",
        marker=shape,
        markersize=0.8 * size if shape == "x" else size,
        markerfacecolor=color,
        markeredgecolor="white" if rim else color,
        markeredgewidth=0.25 * size if shape == "x" else 0.3 if rim else 0,
        clip_on=False,
        snap=False,
    )


class _Room:
    """The places that text has taken, and how many points any other place would hide."""

    def __init__(self, sheet: Sheet) -> None:
        self._taken = np.zeros(np.ceil(sheet.size).astype(int), bool)
        self._points = np.zeros(self._taken.shape, np.int32)
        np.add.at(self._points, tuple(sheet.spots.astype(int).T), 1)

    def is_free(self, box: Box) -> bool:
        left, bottom, width, height = box
        across, up = self._taken.shape
        inside = left >= 0 and bottom >= 0 and left + width <= across and bottom + height <= up
        return inside and not self._taken[self._cells(box)].any()

    def hidden_by(self, box: Box) -> int:
        return int(self._points[self._cells(box)].sum())

    def take(self, box: Box) -> None:
        self._taken[self._cells(box)] = True

    def _cells(self, box: Box) -> tuple[slice, slice]:
        left, bottom, width, height = box
        return slice(int(left), int(left + width) + 1), slice(int(bottom), int(bottom + height) + 1)


def _outline(sheet: Sheet, cluster: Cluster, color: str) -> Floats:
    """Draw the convex hull with a rounded margin: in each direction, a step past the farthest member."""
    spots = sheet.spots[cluster.members]
    outline = spots[[np.argmax(spots @ direction) for direction in _DIRECTIONS]] + _MARGIN * _DIRECTIONS
    shape = Polygon(
        sheet.in_data(outline),
        edgecolor=color,
        facecolor=to_rgba(color, 0.08) if cluster.trusted and color != TEXT else "none",
        linestyle=DASHES[kind_of(cluster)],
        linewidth=1.0 if cluster.trusted else 0.6,
        clip_on=False,
    )
    sheet.axes.add_patch(shape)
    return outline


def _places(
    outline: Floats, width: float, height: float, distances: Sequence[float]
) -> Iterator[tuple[float, Floats, Box]]:
    """Boxes around an outline, each with its distance and the spot on the outline that it belongs to."""
    for distance in distances:
        for turn in (45, 135, 0, 90, 30, 60, 120, 150, 15, 75, 105, 165):
            direction = _DIRECTIONS[turn]
            reach = np.array([width, height]) / 2 * np.clip(2 * direction, -1, 1)
            x, y = outline[turn] + distance * direction + reach
            yield distance, outline[turn], (x - width / 2, y - height / 2, width, height)


def _tag(sheet: Sheet, room: _Room, cluster: Cluster, color: str, outline: Floats, named: bool) -> None:
    """The verdict's mark beside the outline. A name is tied to it by a line, for print without colour.

    A name is cut short where that hides far fewer points, and left out where nothing else fits.
    """
    mark = SIGNS[kind_of(cluster)] + ("≈" if cluster.close_call else "")
    texts = {f"{mark} {lettering.shown(cluster.name, most)}": cost for most, cost in ((14, 25), (28, 0))}
    options = []
    for text, cost in texts.items() if named else [(mark, 0)]:
        width = lettering.width(text, _TAG_SIZE) + (7 if named else 3)
        height = _TAG_SIZE + (5 if named else 1)
        options += [
            (cost + distance + 6 * np.sqrt(room.hidden_by(box)), text, distance, start, box)
            for distance, start, box in _places(outline, width, height, _AWAY if named else (0,))
            if room.is_free(box)
        ]
    if not options:
        if named:
            _tag(sheet, room, cluster, color, outline, named=False)
        return
    _, text, distance, start, box = min(options, key=lambda option: option[0])
    room.take(box)
    if distance:
        end = np.clip(start, np.add(box[:2], 2), np.add(box[:2], box[2:]) - 2)
        sheet.axes.add_line(Line2D(*sheet.in_data([start, end]).T, color=color, linewidth=0.6, marker="none"))
    frame = {"boxstyle": "round,pad=0.25", "facecolor": (1, 1, 1, 0.9), "edgecolor": color, "linewidth": 0.6}
    style = lettering.style(text, _TAG_SIZE, TEXT if cluster.trusted else MUTED, bold=not named)
    sheet.write(text, box, style, bbox=frame | {"linestyle": DASHES[kind_of(cluster)]} if named else None)


def _label_points(sheet: Sheet, room: _Room, scene: Scene, dot: float) -> None:
    """Label a small selection, or else all of a small map, wherever there is room."""
    points = range(len(scene.layout)) if scene.selection is None else scene.selection
    if scene.labels is None or len(points) > _LABELLED_UP_TO:
        return
    for point in points:
        text, (x, y) = lettering.shown(scene.labels[point], 26), sheet.spots[point]
        width, height = lettering.width(text, _LABEL_SIZE) + 2, _LABEL_SIZE + 1
        sides = [(left, y - height / 2, width, height) for left in (x + dot / 2, x - dot / 2 - width)]
        if free := [box for box in sides if room.is_free(box)]:
            box = min(free, key=room.hidden_by)
            if room.hidden_by(box) <= 1:
                room.take(box)
                sheet.write(text, box, lettering.style(text, _LABEL_SIZE))
