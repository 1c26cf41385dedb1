"""Where a group's name stands in a figure: on its own points, and off every other point and name.

`assets/map/placing.js` places the names on the page in the same way. Lengths are in points.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed.export import lettering

_LEADING = 1.15
_CELL = 2.0
_STRAYS = 0.05  # other groups' points that a name may cover, for each of its own
_NEAR = 4  # cells around a name, in which most points must be its own
_NEAREST = 20  # points around a name's middle, of which most must be its own
_FURTHEST = 50  # cells from the middle of a group
_MAY_HIDE = 0.25  # of a group's points; a name that hides more is better beside them
_WIDEST, _SMALLEST = 9, 6.0  # times the size of the type, from which a line is better broken; that size

Box = tuple[float, float, float, float]
"""Left, bottom, width and height."""


class Wording(NamedTuple):
    """One way to write a name."""

    lines: list[str]
    size: float
    width: float
    cost: float
    """How much worse it is than the best way."""

    @property
    def height(self) -> float:
        return _LEADING * self.size * len(self.lines)


def wordings(sign: str, name: str, size: float, bold: bool) -> list[Wording]:
    """The ways to write a name after its sign: on more lines, smaller, cut short, and the sign alone."""
    first, *rest = lettering.shown(name, 44).split() or [""]
    words = [f"{sign} {first}", *rest]

    def broken(count: int) -> list[str]:
        cuts = combinations(range(1, len(words)), count - 1)
        ways = ([" ".join(words[a:b]) for a, b in pairwise([0, *cut, len(words)])] for cut in cuts)
        return min(ways, key=lambda lines: max(map(len, lines)))

    def wording(lines: list[str], size: float, cost: float) -> Wording:
        width = max(lettering.width(line, size, bold) for line in lines) + 1
        return Wording(lines, size, width, cost + 2 * max(0, width / size / _WIDEST - 1))

    sizes = dict.fromkeys([size, max(_SMALLEST, size - 1.5), _SMALLEST])
    whole = [
        wording(broken(count), smaller, cost + 0.9 * step)
        for step, smaller in enumerate(sizes)
        for count, cost in zip(range(1, len(words) + 1), (0, 0.15, 0.8), strict=False)
    ]
    return [*whole, wording([f"{sign} {lettering.shown(name, 12)}"], _SMALLEST, 8), wording([sign], 7, 16)]


class _Counter:
    """Counts the marked cells in many boxes at once, by a table of running sums."""

    def __init__(self, grid: Any) -> None:
        self._sums = np.pad(grid.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))

    def __call__(self, x: Any, y: Any, width: int, height: int, margin: Any = 0) -> Any:
        left, right = (np.clip(at, 0, self._sums.shape[0] - 1) for at in (x - margin, x + width + margin))
        bottom, top = (np.clip(at, 0, self._sums.shape[1] - 1) for at in (y - margin, y + height + margin))
        sums = self._sums
        return sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]


class Room:
    """A map's points, and the places on it that text has taken. Those that ask first get the best."""

    def __init__(self, spots: Floats, size: Floats) -> None:
        """`spots` are the points, from the lower left corner of a sheet of this `size`."""
        self._taken = np.zeros((size // _CELL).astype(int) + 1, bool)
        self._cells = (spots // _CELL).astype(int)
        self._all = self._counter(self._cells)

    def _counter(self, cells: Ints) -> _Counter:
        grid = np.zeros(self._taken.shape, np.int64)
        np.add.at(grid, tuple(cells.T), 1)
        return _Counter(grid)

    def _is_among(self, own: _Counter, count: int, x: Ints, y: Ints) -> Any:
        """Whether most of the `count` points nearest to each cell are a group's, as its name's must be."""
        half = np.ones(len(x), int)
        while (growing := (self._all(x, y, 0, 0, half) < count) & (half < 2 * _FURTHEST)).any():
            half += growing
        return 3 * own(x, y, 0, 0, half) > 2 * self._all(x, y, 0, 0, half)

    def place(self, members: Ints, ways: Sequence[Wording]) -> tuple[Wording, Box] | None:
        """Take the best free place for a group's name, written in the best way that fits, if any does."""
        cells = self._cells[members]
        own, everyone, taken = self._counter(cells), self._all, _Counter(self._taken)
        middle = np.median(cells, axis=0).astype(int)
        density = own(cells[:, 0], cells[:, 1], 1, 1, 8)
        if 2 * own(middle[0], middle[1], 1, 1, 8) < density.max():
            middle = cells[density.argmax()]
        spread = np.median(np.hypot(*(cells - middle).T))
        reach = int(min(_FURTHEST, 2 * spread + 12))
        across, up = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        among = self._is_among(own, min(_NEAREST, len(cells)), middle[0] + across, middle[1] + up)
        best, least = None, np.inf
        for way in ways:
            w, h = (int(np.ceil(side / _CELL)) for side in (way.width, way.height))
            x, y = middle[0] - w // 2 + across, middle[1] - h // 2 + up
            hidden = own(x, y, w, h)
            strays = everyone(x, y, w, h) - hidden
            theirs = 1 - own(x, y, w, h, _NEAR) / np.maximum(1, everyone(x, y, w, h, _NEAR))
            fits = (strays <= _STRAYS * hidden) & (theirs < 0.5) & among
            fits &= (x >= 0) & (y >= 0) & (x + w < self._taken.shape[0]) & (y + h < self._taken.shape[1])
            costs = way.cost + np.hypot(across, up) / (6 + spread) + 2 * (strays > 0) + 3 * theirs
            costs += 4 * np.maximum(0, hidden / len(cells) - _MAY_HIDE)
            costs[~fits | (taken(x, y, w, h, 1) > 0)] = np.inf
            if costs[at := costs.argmin()] < least:
                best, least = (way, (x[at] * _CELL, y[at] * _CELL, w * _CELL, h * _CELL)), costs[at]
        if best:
            self._taken[_slices(best[1])] = True
        return best

    def claim(self, box: Box) -> bool:
        """Take a box if it is on the sheet, free, and over one point at most. Says whether it was."""
        across, up = _slices(box)
        if min(box[:2]) < 0 or across.stop > self._taken.shape[0] or up.stop > self._taken.shape[1]:
            return False
        hidden = self._all(across.start, up.start, across.stop - across.start, up.stop - up.start)
        if hidden > 1 or self._taken[across, up].any():
            return False
        self._taken[across, up] = True
        return True


def _slices(box: Box) -> tuple[slice, slice]:
    left, bottom, width, height = (side / _CELL for side in box)
    return slice(int(left), int(np.ceil(left + width))), slice(int(bottom), int(np.ceil(bottom + height)))
