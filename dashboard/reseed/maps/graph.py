"""The neighbour graph that all maps of a sweep share, and the t-SNE affinities made from it."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from reseed._util.aside import aside
from reseed._util.matrices import Matrix, bytes_of, is_sparse
from reseed.maps.approximate import approximate_neighbors
from reseed.maps.neighbors import Neighbors, exact_neighbors
from reseed.maps.tsne.affinity import Affinities, affinities, neighbors_needed

EXACT_UP_TO = 5_000  # points
_PAIR_BYTES = 4  # so that only small graphs, which are quick, are worked out aside
_KEPT_SPRINGS = 60_000_000  # about 320 MB of affinities, beyond those in use


def search_for(n: int, width: int, k: int) -> int | None:
    """Which search gives k neighbours in a graph of this width: an approximate one is named by its width.

    Exact searches, named None, all agree with one another. Sparse points are searched exactly under any name.
    """
    return None if n <= EXACT_UP_TO else min(n - 1, max(k, width))


class Graph:
    """Each part is made once, by the first thread that needs it."""

    def __init__(self, points: Matrix, width: int, threads: int = 1) -> None:
        self._points, self._threads = points, threads
        self._width = min(width, points.shape[0] - 1)
        self._searches: dict[int | None, Neighbors] = {}
        self._affinities: dict[float, Affinities] = {}
        self._searching, self._weighing = threading.Lock(), threading.Lock()

    def __len__(self) -> int:
        return int(self._points.shape[0])

    def is_searched(self) -> bool:
        return bool(self._searches)

    def neighbors(self, k: int, tick: Callable[[], None] = lambda: None) -> Neighbors:
        """The k nearest neighbours. Only a k beyond the graph's width needs a further search."""
        found = self.search(k, tick)
        return Neighbors(found.rows[:, :k], found.distances[:, :k])

    def search(self, k: int, tick: Callable[[], None] = lambda: None) -> Neighbors:
        """The whole of the search that `neighbors` takes its k columns from."""
        name = search_for(len(self), self._width, k)

        def known() -> Neighbors | None:
            found = self._searches.get(name)
            return found if found and found.rows.shape[1] >= k else None

        if found := known():
            return found
        with self._searching:
            search = exact_neighbors if name is None or is_sparse(self._points) else approximate_neighbors
            size, width = _PAIR_BYTES * len(self) ** 2 + bytes_of(self._points), max(k, self._width)
            found = known() or aside(size, search, self._points, width, threads=self._threads, tick=tick)
            self._searches = {key: old for key, old in self._searches.items() if key == self._width} | {
                name: found
            }
            return found

    def affinities(self, perplexity: float, tick: Callable[[], None] = lambda: None) -> Affinities:
        kept = self._affinities
        if found := kept.get(perplexity):
            return found
        neighbors = self.neighbors(neighbors_needed(perplexity, len(self)), tick)
        with self._weighing:
            if perplexity not in kept:
                while sum(len(old.springs.words) for old in kept.values()) > _KEPT_SPRINGS:
                    del kept[next(iter(kept))]
                size, here = _PAIR_BYTES * len(self) ** 2, {"threads": self._threads, "tick": tick}
                kept[perplexity] = aside(size, affinities, neighbors, perplexity, **here)
            return kept[perplexity]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy in another process has the neighbours found so far, but not the vectors."""
        return _without_vectors, (len(self), self._width, self._searches)


def _without_vectors(n: int, width: int, searches: dict[int | None, Neighbors]) -> Graph:
    graph = Graph(np.empty((n, 0), np.float32), width)
    graph._searches = searches
    return graph
