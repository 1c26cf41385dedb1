"""Every row's anchors: its nearest among the rows that are swept."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING
from reseed.maps.approximate import RECALL, recall
from reseed.maps.cache import MapCache, fingerprint
from reseed.maps.copies import copies_of
from reseed.maps.neighbors import Neighbors

ANCHORS = 10
_FEWEST_FILED = 5_000  # distinct rows; fewer are all compared
_MOST_PROBED = 1 / 16  # of the cells, which bounds the wait. Anchors are no evidence, so they may be inexact.
_TRIAL_ROWS, _BLOCK = 200, 2_048


def nearest_among(
    points: Floats,
    among: Ints,
    k: int,
    *,
    of: Ints | None = None,
    threads: int = 1,
    watch: Callable[[float], None] = lambda share: None,
) -> Neighbors:
    """For every point, or those `of`, up to k of the rows `among`. Of copies among them, only the first."""
    with IMPORTING:
        import faiss

    among = among[copies_of(points[among]).first]
    of, k = np.arange(len(points)) if of is None else of, min(k, len(among))
    middle = points[among].mean(axis=0)  # faiss works in float32
    index = _index(points[among] - middle, k)
    found = Neighbors(np.empty((len(of), k), np.int32), np.empty((len(of), k), np.float32))

    def search(first: int) -> None:
        watch(first / len(of))
        faiss.omp_set_num_threads(1)  # the setting belongs to the calling thread
        own = points[of[first : first + _BLOCK]]
        places = index.search(own - middle, k)[1]
        if (short := (places < 0).any(axis=1)).any():  # their cells held fewer than k rows
            everywhere = faiss.SearchParametersIVF()
            everywhere.nprobe = index.nlist
            places[short] = index.search(own[short] - middle, k, params=everywhere)[1]
        rows = among[places]
        distances = np.column_stack([np.linalg.norm(points[column] - own, axis=1) for column in rows.T])
        order = np.argsort(distances, axis=1, kind="stable")
        for table, values in zip(found, (rows, distances), strict=True):
            table[first : first + _BLOCK] = np.take_along_axis(values, order, axis=1)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(search, range(0, len(of), _BLOCK)))
    return found


def anchors_of(
    points: Floats,
    among: Ints,
    *,
    of: Ints | None = None,
    threads: int = 1,
    watch: Callable[[float], None] = lambda share: None,
) -> Neighbors:
    """For every point, or those `of`, its nearest of the rows `among`. A row is never its own anchor."""
    wide = nearest_among(points, among, ANCHORS + 1, of=of, threads=threads, watch=watch)
    others = wide.rows != (np.arange(len(points)) if of is None else of)[:, None]
    others[others.all(axis=1), -1] = False
    return Neighbors(*(table[others].reshape(len(others), -1) for table in wide))


def _index(points: Floats, k: int) -> Any:
    """An inverted file that is searched in as few cells as reach the usual recall, or in `_MOST_PROBED`."""
    with IMPORTING:
        import faiss

    faiss.omp_set_num_threads(1)
    n, dimensions = points.shape
    cells = round(math.sqrt(n)) if n >= _FEWEST_FILED else 1
    index: Any = faiss.IndexIVFFlat(faiss.IndexFlatL2(dimensions), dimensions, cells)
    index.cp.niter, index.cp.min_points_per_centroid, index.cp.max_points_per_centroid = 8, 1, 64
    index.train(points)
    index.add(points)
    trial = np.arange(0, n, max(1, n // _TRIAL_ROWS))
    index.nprobe = cells
    squared, rows = index.search(points[trial], k + 1)  # a trial row finds itself first
    truth = Neighbors(rows, np.sqrt(squared))
    for index.nprobe in range(4, max(4, int(_MOST_PROBED * cells)) + 1):
        if recall(points, trial, index.search(points[trial], k + 1)[1][:, 1:], truth) >= RECALL:
            break
    return index


class Anchors:
    """They are searched once, by the first thread that needs them."""

    def __init__(self, points: Floats, swept: Ints, cache: MapCache | None, key: str, threads: int) -> None:
        self._points, self._swept, self._threads = points, swept, threads
        self._cache, self._key = cache, fingerprint(key, swept, "anchors", ANCHORS)
        self._found: Neighbors | None = None
        self._searching = threading.Lock()
        self.progress: float | None = None
        """The share of the rows that are done, while they are being searched."""

    def get(self, tick: Callable[[], None] = lambda: None) -> Neighbors:
        with self._searching:
            if self._found is None:
                self._found = self._saved() or self._search(tick)
            return self._found

    def _saved(self) -> Neighbors | None:
        if not self._cache or not (body := self._cache.read_bytes(self._key)):
            return None
        rows, distances = np.frombuffer(body, "<i4").reshape(2, len(self._points), -1)
        return Neighbors(rows, distances.view("<f4"))

    def _search(self, tick: Callable[[], None]) -> Neighbors:
        def watch(share: float) -> None:
            tick()
            self.progress = share

        try:
            watch(0)
            found = anchors_of(self._points, self._swept, threads=self._threads, watch=watch)
        finally:
            self.progress = None
        if self._cache:
            body = found.rows.astype("<i4").tobytes() + found.distances.astype("<f4").tobytes()
            self._cache.write_bytes(self._key, body)
        return found
