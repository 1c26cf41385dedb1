"""Sums over some rows of an array, which read each row once and make no copy of it."""

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel


def frozen(points: Floats) -> Floats:
    """A view that cannot be written to. numba would compile a kernel again for the other kind."""
    view = np.ascontiguousarray(points).view()
    view.flags.writeable = False
    return view


def median(values: Floats) -> float:
    """As `np.median`, which takes ten times as long for a few values."""
    ordered = np.sort(values)
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def centres_of(points: Floats, sets: list[Ints]) -> Floats:
    """The mean of each set of rows."""
    centres = np.zeros((len(sets), points.shape[1]), points.dtype)
    _add_means(points, np.concatenate(sets), np.array([len(rows) for rows in sets]), centres)
    return centres


def centred(points: Floats, rows: Ints, first: int) -> Floats:
    """The rows, around the mean of the `first` few."""
    moved = np.empty((len(rows), points.shape[1]), points.dtype)
    _subtract(points, rows, centres_of(points, [rows[:first]])[0], moved)
    return moved


def squared_between(points: Floats, rows: Ints, targets: Floats) -> Floats:
    """The squared distance from each of the rows to each of a few targets."""
    squared = np.empty((len(rows), len(targets)), points.dtype)
    _square(points, rows, targets, squared)
    return squared


@kernel
def _add_means(points: Floats, rows: Ints, sizes: Ints, centres: Floats) -> None:
    taken = 0
    for each in range(len(sizes)):
        for _ in range(sizes[each]):
            row = rows[taken]
            taken += 1
            for c in range(points.shape[1]):
                centres[each, c] += points[row, c]
        for c in range(points.shape[1]):
            centres[each, c] /= sizes[each]


@kernel
def _subtract(points: Floats, rows: Ints, centre: Floats, moved: Floats) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for c in range(len(centre)):
            moved[i, c] = points[row, c] - centre[c]


@kernel
def _square(points: Floats, rows: Ints, targets: Floats, squared: Floats) -> None:
    for i in range(len(rows)):
        for j in range(len(targets)):
            row, total = rows[i], np.float32(0)
            for c in range(points.shape[1]):
                step = points[row, c] - targets[j, c]
                total += step * step
            squared[i, j] = total
