"""The neighbour graph that all maps of a sweep share, and the t-SNE affinities made from it."""

import threading
from collections.abc import Callable

from reseed.arrays import Floats
from reseed.maps.neighbors import Neighbors, exact_neighbors
from reseed.maps.tsne.affinity import Affinities, affinities, neighbors_needed

_KEPT_SPRINGS = 60_000_000  # about 500 MB of affinities, beyond those in use


class Graph:
    """Each part is made once, by the first thread that needs it."""

    def __init__(self, points: Floats, width: int, threads: int = 1) -> None:
        self._points, self._threads = points, threads
        self._width = min(width, len(points) - 1)
        self._neighbors: Neighbors | None = None
        self._affinities: dict[float, Affinities] = {}
        self._searching, self._weighing = threading.Lock(), threading.Lock()

    def is_searched(self) -> bool:
        return self._neighbors is not None

    def neighbors(self, k: int, tick: Callable[[], None] = lambda: None) -> Neighbors:
        """The k nearest neighbours. The search is repeated only if k is beyond any before it."""
        with self._searching:
            if self._neighbors is None or self._neighbors.rows.shape[1] < k:
                wanted = max(k, self._width)
                self._neighbors = exact_neighbors(self._points, wanted, threads=self._threads, tick=tick)
            return Neighbors(self._neighbors.rows[:, :k], self._neighbors.distances[:, :k])

    def affinities(self, perplexity: float, tick: Callable[[], None] = lambda: None) -> Affinities:
        neighbors = self.neighbors(neighbors_needed(perplexity, len(self._points)), tick)
        with self._weighing:
            kept = self._affinities
            if perplexity not in kept:
                while sum(len(old.springs.ends) for old in kept.values()) > _KEPT_SPRINGS:
                    del kept[next(iter(kept))]
                kept[perplexity] = affinities(neighbors, perplexity)
            return kept[perplexity]
