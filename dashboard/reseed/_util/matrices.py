"""Operations that work alike on an array and on a sparse matrix, so that callers need not ask which."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.imports import IMPORTING
from reseed._util.room import check_room

Sparse: TypeAlias = Any
"""A SciPy `csr_array` with sorted indices, and neither repeated entries nor stored zeros."""
Matrix: TypeAlias = Any
"""`Floats` or `Sparse`."""

_BLOCK_VALUES = 1 << 20


def is_sparse(matrix: Matrix) -> bool:
    """SciPy's own test would cost its import to everyone who loads a file."""
    return hasattr(matrix, "tocsr")


def dense(matrix: Matrix) -> Floats:
    """An array as it is, and a sparse matrix filled in if there is room."""
    if not is_sparse(matrix):
        return matrix
    rows, width = matrix.shape
    check_room(matrix.dtype.itemsize * rows * width, f"{rows:,} rows of {width:,} numbers")
    return matrix.toarray()


def row_blocks(matrix: Matrix) -> Iterator[Matrix]:
    """All the rows in order, a few megabytes at a time. Blocks of an array are views of it."""
    step = rows_per_block(matrix)
    return (matrix[first : first + step] for first in range(0, matrix.shape[0] or 1, step))


def dense_blocks(matrix: Matrix) -> Iterator[Floats]:
    """As `row_blocks`, but filled in."""
    step = max(1, _BLOCK_VALUES // matrix.shape[1])
    return (dense(matrix[first : first + step]) for first in range(0, matrix.shape[0] or 1, step))


def rows_per_block(matrix: Matrix) -> int:
    return max(1, _BLOCK_VALUES * matrix.shape[0] // max(matrix.size, 1))


def row_of(matrix: Matrix, row: int) -> Floats:
    return dense(matrix[[row]])[0]


def parts_of(matrix: Matrix) -> tuple[np.ndarray, ...]:
    """The arrays that hold it."""
    return (matrix.data, matrix.indices, matrix.indptr) if is_sparse(matrix) else (matrix,)


def bytes_of(matrix: Matrix) -> int:
    return sum(part.nbytes for part in parts_of(matrix))


def row_products(a: Matrix, b: Matrix) -> Floats:
    """The dot product of each row with the other's row in the same place."""
    return np.ravel(a.multiply(b).sum(axis=1)) if is_sparse(a) else np.einsum("ij,ij->i", a, b)


def squared_lengths(matrix: Matrix) -> Floats:
    """Of each row, in float64."""
    if is_sparse(matrix):
        return np.ravel(matrix.astype(np.float64).power(2).sum(axis=1))
    return np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64)


def pair_distances(matrix: Matrix, rows: Ints, others: Ints) -> Floats:
    """From each of `rows` to the one of `others` in the same place, in float64."""
    step = rows_per_block(matrix)
    squares = [
        squared_lengths(matrix[rows[at : at + step]].astype(np.float64) - matrix[others[at : at + step]])
        for at in range(0, len(rows), step)
    ]
    return np.sqrt(np.concatenate([np.empty(0), *squares]))


def distances_to(matrix: Matrix, rows: Ints, others: Ints) -> Floats:
    """From each of `rows` to each one in its line of `others`, in float64."""
    if is_sparse(matrix):
        return pair_distances(matrix, np.repeat(rows, others.shape[1]), others.ravel()).reshape(others.shape)
    offsets = matrix[others] - matrix[rows, None]
    return np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets, dtype=np.float64))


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


def unit_rows(vectors: Matrix) -> Matrix:
    """Rows scaled to length 1, as float32. A zero row stays zero."""
    if is_sparse(vectors):
        points = vectors.copy()
        points.data /= np.repeat(np.sqrt(squared_lengths(vectors)), np.diff(vectors.indptr))
        return points
    # Dividing by the largest entry first keeps the squares from overflowing or vanishing.
    peak = np.maximum(vectors.max(axis=1), -vectors.min(axis=1))[:, None]
    scaled = (vectors / np.where(peak > 0, peak, 1)).astype(np.float32, copy=False)
    length = np.sqrt(np.einsum("ij,ij->i", scaled, scaled))[:, None]
    scaled /= np.where(length > 0, length, 1)
    return scaled


def row_totals(matrix: Matrix) -> Floats:
    """In float64."""
    with np.errstate(invalid="ignore"):
        return np.concatenate([np.ravel(block.sum(axis=1, dtype=np.float64)) for block in row_blocks(matrix)])


def row_bytes(matrix: Matrix) -> np.ndarray:
    """One value for each row, which is equal for equal rows and can be sorted."""
    if is_sparse(matrix):
        columns, values = (np.split(part, matrix.indptr[1:-1]) for part in (matrix.indices, matrix.data))
        return np.array([a.tobytes() + b.tobytes() for a, b in zip(columns, values, strict=True)], object)
    matrix = matrix + np.float32(0)  # so that -0 and 0 have the same bytes
    return matrix.view(np.dtype((np.void, matrix.strides[0]))).ravel()


def column_variances(matrix: Matrix) -> Floats:
    if not is_sparse(matrix):
        return matrix.var(axis=0, dtype=np.float64)
    _, means, squares = sum(map(column_sums, row_blocks(matrix)), np.zeros(1)) / matrix.shape[0]
    return np.maximum(squares - means**2, 0)


def column_sums(matrix: Matrix, origin: Floats | float = 0.0) -> Floats:
    """Three rows, in float64: each column's number of finite values, their sum, and the sum of their squares.

    Values are measured from `origin`, which for a sparse matrix must be zero, as `origin_of` makes it.
    """
    if not is_sparse(matrix):
        known = np.isfinite(matrix)
        values = np.where(known, matrix.astype(np.float64) - origin, 0)
        return np.array([known.sum(axis=0), values.sum(axis=0), np.einsum("ij,ij->j", values, values)])
    (rows, width), known = matrix.shape, np.isfinite(matrix.data)
    values = np.where(known, matrix.data.astype(np.float64), 0)
    missing, *powers = (np.bincount(matrix.indices, one, width) for one in (~known, values, values**2))
    return np.array([rows - missing, *powers])


def origin_of(matrix: Matrix) -> Floats:
    """A value of each column to measure from. Squares of large numbers, such as times, lose their spread."""
    if is_sparse(matrix):
        return np.zeros(matrix.shape[1])
    origin = matrix[0].astype(np.float64)
    for place in np.flatnonzero(~np.isfinite(origin)):
        origin[place] = next(iter(matrix[np.isfinite(matrix[:, place]), place]), 0)
    return origin


def fullest_columns(matrix: Matrix, count: int) -> Floats:
    """An array as it is. Of a sparse matrix, the `count` columns with the fewest zeros, filled in."""
    if not is_sparse(matrix):
        return matrix
    return matrix[:, np.argsort(-np.bincount(matrix.indices, minlength=1))[:count]].toarray()


def as_matrix(values: Any) -> Any:
    """Any of SciPy's formats as it is, and all else as an array."""
    return values if is_sparse(values) else np.asarray(values)


def stacked(parts: Sequence[Matrix], like: Matrix) -> Matrix:
    """The parts' rows, one under another. They are sparse if `like` is."""
    if not is_sparse(like):
        return np.vstack([dense(part) for part in parts])
    with IMPORTING:
        from scipy.sparse import csr_array, vstack

    return in_rows(vstack([csr_array(part) for part in parts], format="csr"))


def in_rows(matrix: Any) -> Matrix:
    """An array as it is, and any of SciPy's formats as `Sparse`. What needs no change is shared."""
    if not is_sparse(matrix):
        return matrix
    with IMPORTING:
        from scipy.sparse import csr_array

    rows = csr_array(matrix)
    if not rows.has_canonical_format or not rows.data.all():
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows
