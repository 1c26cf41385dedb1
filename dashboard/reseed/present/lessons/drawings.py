"""What a lesson draws over a map: paths, arrows, a point's links, and Barnes-Hut's cells.

Each is a list of the marks that `assets/map/annotations.js` draws. A place is a point's number, or [x, y].
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from reseed._util.arrays import Floats
from reseed.lessons import measures
from reseed.lessons.lesson_map import LessonMap
from reseed.space import lookup_of

Marks = list[dict[str, Any]]
_FAINTEST = 0.002  # of the strongest line
_MOST_LINES = 120


def annotations(drawn: LessonMap) -> Marks:
    marks = _DRAWINGS[drawn.recipe.show](drawn) if drawn.recipe.show in _DRAWINGS else []
    if drawn.recipe.is_about_a_point:
        marks.append({"circle": drawn.point, "radius": 6, "fill": "lit", "color": "text", "width": 1.5})
    return marks + _names(drawn)


def _names(drawn: LessonMap) -> Marks:
    """Each name is on the side away from the nearest other one, so that near words can both be read.

    At the map's top and bottom, where the title and the legend are, it goes to the right.
    """
    if not drawn.recipe.words:
        return []
    lookup, marks = lookup_of(drawn.space), list[dict[str, Any]]()
    rows, heights = list(dict.fromkeys(map(lookup.row, drawn.recipe.words))), drawn.layout[:, 1]
    for row in rows:
        others = [drawn.layout[other, :2] - drawn.layout[row, :2] for other in rows if other != row]
        is_under = min(others, key=np.linalg.norm, default=(0, 0))[1] > 0
        room = heights[row] - heights.min() if is_under else heights.max() - heights[row]
        beside, off = [14 + 4.5 * len(lookup.labels[row]), 0], [0, 17 if is_under else -17]
        shift = beside if room < 0.08 * np.ptp(heights) else off
        style = {"shift": shift, "size": 15, "fill": "text", "color": "surface"}
        marks.append({"circle": row, "radius": 7, "color": "text", "width": 2})
        marks.append({"text": lookup.labels[row], "at": row, **style})
    return marks


def _paths(drawn: LessonMap) -> Marks:
    return [{"line": rows.tolist(), "color": "muted", "alpha": 0.6} for rows in drawn.groups]


def _arrows(drawn: LessonMap) -> Marks:
    marks: Marks = [
        {"line": [[0, 0], row], "color": "text", "width": 2, "arrow": True}
        for row in range(len(drawn.layout))
    ]
    for row, label in enumerate(drawn.space.labels or []):
        shift = [46, 8] if drawn.layout[row, 0] < 0 else [0, -15]
        marks.append({"text": label, "at": row, "shift": shift, "size": 14, "fill": "text"})
    return marks


def _links(point: int, strengths: Floats) -> Marks:
    """The strongest. A pull or a neighbour is a solid line, and a push a dashed one."""
    shares = strengths / (np.abs(strengths).max() or 1)
    return [
        {
            "line": [point, int(row)],
            "color": "muted" if shares[row] < 0 else "lit",
            "dashed": bool(shares[row] < 0),
            "width": round(0.6 + 3.4 * float(abs(shares[row])) ** 0.5, 2),
            "alpha": round(0.3 + 0.7 * float(abs(shares[row])) ** 0.5, 2),
        }
        for row in np.argsort(-np.abs(shares))[:_MOST_LINES]
        if abs(shares[row]) > _FAINTEST
    ]


def _neighbors(drawn: LessonMap) -> Marks:
    weights, sigma = measures.neighborhood_of(drawn)
    flat = drawn.recipe.method == "original" and drawn.layout.shape[1] == 2 and drawn.points is drawn.layout
    reach = {"circle": drawn.point, "reach": 2 * float(sigma), "color": "text", "width": 1.5}
    return _links(drawn.point, weights) + [reach] * flat


def _short(place: Floats) -> list[float]:
    return [float(f"{value:.4g}") for value in place]


def _cells(drawn: LessonMap) -> Marks:
    marks: Marks = []
    for cell in measures.cells_of(drawn):
        mass = len(cell.rows)
        centre = _short(cell.centre) if mass > 1 else int(cell.rows[0])
        marks.append(
            {"line": [drawn.point, centre], "color": "lit", "width": 0.7 if mass == 1 else 1, "alpha": 0.5}
        )
        if mass > 1:
            corners = np.add(cell.corner, cell.side * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]))
            marks.append({"line": [_short(corner) for corner in corners], "color": "muted", "alpha": 0.8})
            marks.append(
                {
                    "circle": centre,
                    "radius": 2.5 if mass < 10 else round(8 + float(np.log10(mass)), 1),
                    "fill": "text",
                }
            )
        if mass >= 10:
            marks.append({"text": str(mass), "at": centre, "size": 11, "fill": "surface"})
    return marks


_DRAWINGS: Mapping[str, Callable[[LessonMap], Marks]] = {
    "path": _paths,
    "arrows": _arrows,
    "neighbours": _neighbors,
    "springs": lambda drawn: _links(drawn.point, measures.springs_of(drawn)[1]),
    "cells": _cells,
}
