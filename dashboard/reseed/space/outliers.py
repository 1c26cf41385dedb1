"""Rows that lie so far from all the others that they would set the scale, as a sentinel value does."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, Sparse, is_sparse

GAP = 100
"""A far row is this many times further from the middle than any ordinary row."""
_MOST_FAR = 0.2  # of the rows; more are a group, and their distance is a fact about the data
_BLOCK_VALUES = 1 << 18
FARTHEST = 1e12  # its square is still a float32


class Far(NamedTuple):
    rows: Ints
    middle: Floats
    reach: float
    """No value of an ordinary row is further than this from the middle."""


def _median(sample: Floats) -> Floats:
    return np.quantile(sample, 0.5, axis=0, method="lower")


def around_median(vectors: Sparse) -> tuple[Sparse, Floats]:
    """The rows less their middle, in float64, and that middle. Only a column that is half full moves."""
    with IMPORTING:
        from scipy.sparse import csr_array

    n, dimensions = vectors.shape
    sample, middle = vectors[:: max(1, n // 101)], np.zeros(dimensions, np.float32)
    full = np.flatnonzero(2 * np.bincount(sample.indices) >= sample.shape[0])
    middle[full] = _median(sample[:, full].toarray())
    return vectors - csr_array(np.ones((n, 1))) @ csr_array(middle[None]), middle


def _reaches(vectors: Matrix, rows: Ints) -> tuple[Floats, Floats]:
    """How far the furthest value of each of these rows lies from their middle, and that middle."""
    if is_sparse(vectors):
        offsets, middle = around_median(vectors if len(rows) == vectors.shape[0] else vectors[rows])
        np.abs(offsets.data, out=offsets.data)
        return offsets.max(axis=1).toarray().ravel(), middle
    n, dimensions = vectors.shape
    middle, step = _median(vectors[rows[:: max(1, len(rows) // 101)]]), max(1, _BLOCK_VALUES // dimensions)
    with np.errstate(over="ignore"):
        blocks = (np.abs(vectors[first : first + step] - middle).max(axis=1) for first in range(0, n, step))
        return np.concatenate(list(blocks)).astype(np.float64)[rows], middle


def far_rows(vectors: Matrix, without: Ints | None = None) -> Far | None:
    """The rows `without`, which may have blanks, are not looked at."""
    rows = np.delete(np.arange(vectors.shape[0]), [] if without is None else without)
    n, (reach, middle) = len(rows), _reaches(vectors, rows)
    outer = np.sort(reach)[n - 1 - int(_MOST_FAR * n) :]
    gaps = np.flatnonzero((outer[1:] > GAP * outer[:-1]) & (outer[:-1] > 0))
    if not len(gaps):
        return None
    return Far(rows[reach > outer[gaps[0]]], middle, float(outer[gaps[0]]))


def drawn_in(vectors: Floats, far: Far) -> Floats:
    """Centred and scaled for the ordinary rows, in float64, with the empty stretch to the far values cut.

    The far values of a column move together, so far rows keep their distances from each other.
    """
    points = (vectors - far.middle.astype(np.float64)) / far.reach
    outer = points[far.rows]
    for side in (1, -1):
        beyond = side * outer > GAP
        nearest = np.where(beyond, side * outer, np.inf).min(axis=0)
        outer = np.where(beyond, side * (side * outer - nearest + GAP), outer)
    points[far.rows] = outer.clip(-FARTHEST, FARTHEST)
    ordinary = np.delete(points, far.rows, axis=0)
    points -= ordinary.mean(axis=0)
    points /= np.sqrt(ordinary.var(axis=0).sum()) or 1.0
    return points
