"""The nearest neighbours of every point in the full space."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed._util.matrices import Matrix, Sparse, is_sparse, squared_lengths
from reseed.maps.all_pairs import SAME, nearest_keys

_TILED_FROM, _TILED_PER_NEIGHBOR = 2_000, 20  # points; for fewer, sorting each row's distances is as quick
_BLOCK_CELLS = 2_000_000  # distances held at once by each thread
_FEWEST_QUERIES = 64  # in one block
_FULL = 1 / 12  # of a sparse column; from here a dense product is quicker
_DENSE_CELLS = 8_000_000

Products = Callable[[Ints | slice, slice], Floats]


class Neighbors(NamedTuple):
    """Two n x k tables, nearest first. A point is never its own neighbour."""

    rows: Ints
    distances: Floats


def exact_neighbors(
    points: Matrix,
    k: int,
    *,
    of: Ints | None = None,
    threads: int = 1,
    tick: Callable[[], None] = lambda: None,
) -> Neighbors:
    """The k nearest neighbours of every point, or of the rows `of`. `tick` may raise to stop the search.

    The result does not depend on the threads, and a smaller k gives the first columns of a larger one:
    distances are found in float64 and rounded to float32, and of two equally near rows the one that
    follows the query sooner wins. So repeated rows form a ring, with no hub.
    """
    n = points.shape[0]
    if of is None and n >= max(_TILED_FROM, _TILED_PER_NEIGHBOR * k):
        return among_all_pairs(points, k, np.float64, threads, tick)
    square, products = _products(points, np.float64)
    queries = np.arange(n) if of is None else np.asarray(of)
    found = Neighbors(np.empty((len(queries), k), np.int32), np.empty((len(queries), k), np.float32))
    size = _FEWEST_QUERIES if is_sparse(points) else max(_FEWEST_QUERIES, _BLOCK_CELLS // n)

    def search(first: int) -> None:
        tick()
        rows = queries[first : first + size]
        # A matrix times its own transpose takes half the work, if numpy sees that it is one.
        squared = products(slice(None) if of is None and size >= n else rows, slice(None))
        squared *= -2
        squared += square
        squared += square[rows, None]
        squared[squared < SAME * square[rows, None]] = 0
        squared[np.arange(len(rows)), rows] = np.inf
        # Floats that are not negative sort as their bits do, so one integer holds both sort keys.
        keys = squared.astype(np.float32).view(np.int32).astype(np.int64)
        keys <<= 32
        keys |= np.arange(n, dtype=np.uint32) - rows[:, None].astype(np.uint32)
        keys.partition(k - 1, axis=1)
        found.rows[first : first + size], found.distances[first : first + size] = _read(keys[:, :k], rows)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(search, range(0, len(queries), size)))
    return found


def among_all_pairs(
    points: Matrix, k: int, precision: type, threads: int = 1, tick: Callable[[], None] = lambda: None
) -> Neighbors:
    """The k nearest neighbours of every point. In float64 they are exact; float32 is twice as fast."""
    keys = nearest_keys(*_products(points, precision), k, threads, tick)
    found = Neighbors(np.empty(keys.shape, np.int32), np.empty(keys.shape, np.float32))
    for rows in np.array_split(np.arange(len(keys)), 1 + keys.size // _BLOCK_CELLS):
        found.rows[rows], found.distances[rows] = _read(keys[rows], rows)
    return found


def _read(keys: Ints, rows: Ints) -> Neighbors:
    keys = np.sort(keys, axis=1)
    distances = np.sqrt((keys >> 32).astype(np.int32).view(np.float32))
    return Neighbors((keys + rows[:, None]) & 0xFFFFFFFF, distances)


def _products(points: Matrix, precision: type) -> tuple[Floats, Products]:
    """Each point's dot product with itself, and a function for those of some points with a range."""
    if is_sparse(points):
        return _sparse_products(points)
    wide: Floats = np.asarray(points, precision)
    return np.einsum("ij,ij->i", wide, wide), lambda rows, others: wide[rows] @ wide[others].T


def _sparse_products(points: Sparse) -> tuple[Floats, Products]:
    """A column costs the square of its entries, so the few fullest go to the far quicker dense product."""
    n, counts = points.shape[0], np.bincount(points.indices, minlength=points.shape[1])
    many = min(np.count_nonzero(counts > _FULL * n), max(_DENSE_CELLS, points.nnz) // n)
    fullest, others = np.split(np.argsort(-counts, kind="stable"), [many])
    square = squared_lengths(points)
    full, rest = points[:, fullest].astype(np.float64).toarray(), points[:, others].astype(np.float64)

    @lru_cache(16)  # a thread stays with one range for many calls
    def across(start: int | None, stop: int | None) -> Sparse:
        return rest[start:stop].T.tocsr()

    def products(rows: Ints | slice, others: slice) -> Floats:
        found, other = full[rows] @ full[others].T, across(others.start, others.stop)
        own = np.arange(*rows.indices(n)) if isinstance(rows, slice) else rows.astype(np.int64)
        left, right = ((part.indptr, part.indices, part.data) for part in (rest, other))
        _add_products(own, left, right, found)
        return found

    return square, products


@kernel
def _add_products(
    rows: Ints, left: tuple[Ints, Ints, Floats], right: tuple[Ints, Ints, Floats], total: Floats
) -> None:
    """total += left[rows] @ right, for two CSR matrices. SciPy would first build the product as a third."""
    (starts, columns, values), (their_starts, their_columns, their_values) = left, right
    for i in range(len(rows)):
        for entry in range(starts[rows[i]], starts[rows[i] + 1]):
            shared, value = columns[entry], values[entry]
            for other in range(their_starts[shared], their_starts[shared + 1]):
                total[i, their_columns[other]] += value * their_values[other]
