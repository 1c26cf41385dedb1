"""Sparse vectors as points, and the dense stand-in of bounded width for what cannot work on those."""

from collections.abc import Iterator

import numpy as np

from reseed._util.arrays import Floats, Mask
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, Sparse, dense, is_sparse, squared_lengths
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
    points = unit_sparse_rows(vectors) if metric == "cosine" else _scaled(vectors)
    points.eliminate_zeros()
    if metric == "cosine" and (zero := np.diff(points.indptr) == 0).any():
        points = hstack([points, csr_array(zero[:, None].astype(np.float32))], format="csr")
    used = np.bincount(points.indices, minlength=points.shape[1]) > 0
    used[0] |= not used.any()
    points = points if used.all() else points[:, np.flatnonzero(used)]
    if points.shape[1] > WIDTH:
        return points
    return dense(points) if metric == "cosine" else _centred(dense(points))


def unit_sparse_rows(vectors: Sparse) -> Sparse:
    points = vectors.copy()
    points.data /= np.repeat(np.sqrt(squared_lengths(vectors)), np.diff(vectors.indptr))
    return points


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


def column_variances(matrix: Matrix) -> Floats:
    if not is_sparse(matrix):
        return matrix.var(axis=0, dtype=np.float64)
    (rows, width), values = matrix.shape, matrix.data.astype(np.float64)
    means, squares = (np.bincount(matrix.indices, values**power, width) / rows for power in (1, 2))
    return np.maximum(squares - means**2, 0)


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


def values_of(matrix: Matrix) -> Floats:
    """The values that are held, flat and not copied. Of a sparse matrix, that leaves out the zeros."""
    return matrix.data if is_sparse(matrix) else matrix.reshape(-1)


def share_filled(matrix: Matrix) -> float:
    """The share of the values that are not zero."""
    return np.count_nonzero(values_of(matrix)) / (matrix.shape[0] * matrix.shape[1])


def sample_rows(matrix: Matrix, values: int = 1 << 18) -> Matrix:
    """A fixed random choice of rows, in order, that hold about so many values. At least 50 rows, or all."""
    rows = matrix.shape[0]
    count = max(50, values * rows // max(matrix.size, 1))
    return matrix if count >= rows else matrix[np.sort(np.random.default_rng(0).choice(rows, count, False))]


def row_blocks(matrix: Matrix, *, filled_in: bool = False) -> Iterator[Matrix]:
    """All the rows in order, a few megabytes at a time. Blocks of an array are views of it."""
    rows, width = matrix.shape
    step = max(1, (1 << 20) * rows // max(rows * width if filled_in else matrix.size, 1))
    blocks = (matrix[first : first + step] for first in range(0, rows, step))
    return map(dense, blocks) if filled_in else blocks


def finite_rows(matrix: Matrix) -> Mask:
    """Which rows hold neither NaN nor an infinity."""
    if not is_sparse(matrix):
        return np.concatenate([np.isfinite(block).all(axis=1) for block in row_blocks(matrix)])
    finite = np.ones(matrix.shape[0], bool)
    finite[np.searchsorted(matrix.indptr, np.flatnonzero(~np.isfinite(matrix.data)), "right") - 1] = False
    return finite


def zero_rows(matrix: Matrix) -> Mask:
    return np.diff(matrix.indptr) == 0 if is_sparse(matrix) else ~matrix.any(axis=1)


def rows_scaled(matrix: Matrix, factors: Floats) -> Matrix:
    """A float32 copy with each row multiplied by its factor. A sparse one shares the indices."""
    factors = factors.astype(np.float32)
    if not is_sparse(matrix):
        return np.multiply(matrix, factors[:, None], dtype=np.float32, order="C")
    values = np.repeat(factors, np.diff(matrix.indptr))
    values *= matrix.data
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)
