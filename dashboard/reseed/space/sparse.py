"""Sparse vectors as points, and the dense stand-in of bounded width for what cannot work on those."""

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, Sparse, column_variances, dense, is_sparse, unit_rows, zero_rows
from reseed._util.room import check_room
from reseed.space.outliers import FARTHEST, GAP, around_median, far_rows

WIDTH = 1_024
"""The columns of a stand-in. Sparse data that are no wider gain nothing by staying sparse."""
_KEPT_COLUMNS = 512
_SPREAD = 8  # columns of the stand-in that each other column is added to
_FULLEST = 1 / 3  # of the values; with its indices, a fuller matrix saves little and is slower
_BLOCK_ROWS = 2_048


def stays_sparse(matrix: Sparse) -> bool:
    rows, width = matrix.shape
    return bool(width > WIDTH and matrix.nnz < _FULLEST * rows * width)


def sparse_points(vectors: Sparse, metric: str) -> Matrix:
    """What `as_points` gives, but not centred, and without the columns that hold only zeros."""
    with IMPORTING:
        from scipy.sparse import csr_array, hstack

    check_room(40 * vectors.nnz, f"Mapping {vectors.nnz:,} values other than zero")
    points = unit_rows(vectors) if metric == "cosine" else _scaled(vectors)
    points.eliminate_zeros()
    if metric == "cosine" and (zero := zero_rows(points)).any():
        points = hstack([points, csr_array(zero[:, None].astype(np.float32))], format="csr")
    used = np.bincount(points.indices, minlength=points.shape[1]) > 0
    used[0] |= not used.any()
    points = points if used.all() else points[:, np.flatnonzero(used)]
    if points.shape[1] > WIDTH:
        return points
    return dense(points) if metric == "cosine" else _centred(dense(points))


def _scaled(vectors: Sparse) -> Sparse:
    """As `drawn_in` does, this cuts the empty stretch to the far values, and scales for the other rows."""
    points, far = around_median(vectors)[0], far_rows(vectors)
    ordinary = points
    if far:
        values, columns = points.data, points.indices
        values /= far.reach
        for side in (1, -1):
            beyond, nearest = np.flatnonzero(side * values > GAP), np.full(points.shape[1], np.inf)
            np.minimum.at(nearest, columns[beyond], side * values[beyond])
            values[beyond] = side * np.minimum(
                side * values[beyond] - nearest[columns[beyond]] + GAP, FARTHEST
            )
        ordinary = points[np.delete(np.arange(points.shape[0]), far.rows)]
    points.data /= np.sqrt(column_variances(ordinary).sum()) or 1.0
    return points.astype(np.float32)


def _centred(points: Floats) -> Floats:
    points -= points.mean(axis=0, dtype=np.float64).astype(np.float32)
    return points


def stand_in(points: Matrix) -> Floats:
    """Dense points as they are. Of sparse ones, the columns that vary most and a projection of the others.

    The projection is a fixed, sparse and random one, which keeps squared distances on average.
    """
    if not is_sparse(points):
        return points
    with IMPORTING:
        from scipy.sparse import csr_array

    (rows, width), rng = points.shape, np.random.default_rng(0)
    check_room(3 * 4 * rows * WIDTH, f"Mapping {rows:,} sparse rows")  # the checks copy it, and parts of it
    kept, others = np.split(np.argsort(-column_variances(points), kind="stable"), [_KEPT_COLUMNS])
    band = (WIDTH - _KEPT_COLUMNS) // _SPREAD
    targets = _KEPT_COLUMNS + band * np.arange(_SPREAD) + rng.integers(band, size=(len(others), _SPREAD))
    weights = np.append(np.ones(len(kept)), rng.choice([-1, 1], targets.size) / np.sqrt(_SPREAD))
    places = np.append(kept, np.repeat(others, _SPREAD)), np.append(np.arange(len(kept)), targets)
    projection = csr_array((weights.astype(np.float32), places), (width, WIDTH))
    result = np.empty((rows, WIDTH), np.float32)
    for first in range(0, rows, _BLOCK_ROWS):
        result[first : first + _BLOCK_ROWS] = (points[first : first + _BLOCK_ROWS] @ projection).toarray()
    return result
