"""Approximate nearest neighbours for large spaces, from faiss, with their recall measured."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING
from reseed.maps.copies import copies_of, with_copies
from reseed.maps.neighbors import Neighbors, among_all_pairs, exact_neighbors

RECALL = 0.95
_TRIAL_ROWS = 200
_FEWEST_SEARCHED = 1_000  # distinct rows; fewer are all compared
_FEWEST_FILED = 15_000  # distinct rows; for fewer, making cells costs more than it saves
_MOST_PROBED = 1 / 12  # of the cells; comparing all pairs is then as quick
_BLOCK = 2_048  # rows in one search; fixed, so that the result does not depend on the threads


def recall(points: Floats, of: Ints, found: Ints, truth: Neighbors) -> float:
    """The share of found neighbours that really are as near as the true k-th, which is fair to ties."""
    distances = [
        np.linalg.norm(points[rows] - points[row], axis=1) for row, rows in zip(of, found, strict=True)
    ]
    return float(np.mean((distances <= truth.distances[:, -1:] * (1 + 1e-5)) & (found >= 0)))


def approximate_neighbors(
    points: Floats, k: int, *, threads: int = 1, tick: Callable[[], None] = lambda: None
) -> Neighbors:
    """Only distinct rows are searched, since copies would crowd into one cell, and they are centred, since
    the searches work in float32."""
    copies = copies_of(points)
    distinct = points[copies.first]
    width = min(k, len(distinct) - 1)
    if len(distinct) <= max(_FEWEST_SEARCHED, 2 * k):
        found = exact_neighbors(distinct, width, threads=threads, tick=tick)
    else:
        distinct -= distinct.mean(axis=0, dtype=np.float64).astype(np.float32)
        found = _among_distinct(distinct, width, threads, tick)
    return found if len(distinct) == len(points) else with_copies(found, copies, k)


def _among_distinct(points: Floats, k: int, threads: int, tick: Callable[[], None]) -> Neighbors:
    """The quickest search that reaches the recall: an inverted file, all pairs in float32, or in float64.

    Data without any structure need all pairs. Settling for less would make the cells look like clusters.
    """
    trial = np.random.default_rng(0).choice(len(points), _TRIAL_ROWS, replace=False)
    truth = exact_neighbors(points, k, of=trial, threads=threads, tick=tick)
    for index in _indexes(points):
        tick()
        if recall(points, trial, _search(index, points, trial, k).rows, truth) >= RECALL:
            return _search_all(index, points, k, threads, tick)
    found = among_all_pairs(points, k, np.float32, threads, tick)
    if recall(points, trial, found.rows[trial], truth) >= RECALL:
        return found
    return exact_neighbors(points, k, threads=threads, tick=tick)


def _indexes(points: Floats) -> Iterator[Any]:
    """An inverted file of about sqrt(n) cells, set to search more and more of them."""
    n, dimensions = points.shape
    if n < _FEWEST_FILED:
        return
    with IMPORTING:
        import faiss

    faiss.omp_set_num_threads(1)
    cells = round(math.sqrt(n))
    index: Any = faiss.IndexIVFFlat(faiss.IndexFlatL2(dimensions), dimensions, cells)
    index.cp.niter, index.cp.min_points_per_centroid, index.cp.max_points_per_centroid = 8, 1, 64
    index.train(points)
    index.add(points)
    index.nprobe = 4
    while index.nprobe <= _MOST_PROBED * cells:
        yield index
        index.nprobe += index.nprobe // 3


def _search_all(index: Any, points: Floats, k: int, threads: int, tick: Callable[[], None]) -> Neighbors:
    with IMPORTING:
        import faiss

    n = len(points)
    found = Neighbors(np.empty((n, k), np.int32), np.empty((n, k), np.float32))

    def search(first: int) -> None:
        tick()
        faiss.omp_set_num_threads(1)  # the setting belongs to the calling thread
        rows = np.arange(first, min(n, first + _BLOCK))
        found.rows[rows], found.distances[rows] = _search(index, points, rows, k)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(search, range(0, n, _BLOCK)))
    if len(short := np.flatnonzero((found.rows < 0).any(axis=1))):  # their cells held fewer than k rows
        found.rows[short], found.distances[short] = exact_neighbors(
            points, k, of=short, threads=threads, tick=tick
        )
    return found


def _search(index: Any, points: Floats, rows: Ints, k: int) -> Neighbors:
    squared, found = index.search(points[rows], k + 1)
    others = found != rows[:, None]
    others[others.all(axis=1), -1] = False  # among many equal rows, a row may not find itself
    return Neighbors(found[others].reshape(-1, k), np.sqrt(np.maximum(squared[others].reshape(-1, k), 0)))
