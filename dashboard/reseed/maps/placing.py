"""Put rows that were not swept on the maps of those that were.

The mean of a row's anchors would fall in the gap whenever they lie in two clumps. So each row has one anchor
as its host, the same in every map, and the others can pull it only a short way from there.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import Matrix
from reseed._util.memo import Memo
from reseed._util.watch import Watch, unwatched
from reseed.maps.anchors import Anchors
from reseed.maps.graph import Graph
from reseed.maps.neighbors import Neighbors
from reseed.maps.run import Run
from reseed.maps.sweep import Sweep

LEASH = 10
"""A row stays as near to its host as this many swept rows are on the map."""
OUTVOTED = 1.5
"""An anchor is no host if its weighted distance to the others on the map is this many times the least."""
_KEPT_MAPS = 4
_BLOCK = 20_000


def weights_of(distances: Floats) -> Floats:
    """Inverse squares that fall to nothing at the last anchor, and sum to 1. Ties share alike."""
    inverse = 1 / np.maximum(distances / np.maximum(distances[:, -1:], 1e-30), 1e-6) ** 2
    weights = inverse - inverse[:, -1:] + 1e-9
    return weights / weights.sum(axis=1, keepdims=True)


def choose_hosts(layout: Floats, anchors: Neighbors) -> Ints:
    """Each row's nearest anchor, unless the others agree on another part of the map."""
    hosts = np.empty(len(anchors.rows), np.int32)
    for first in range(0, len(hosts), _BLOCK):
        rows, distances = anchors.rows[first : first + _BLOCK], anchors.distances[first : first + _BLOCK]
        squares = np.zeros((*rows.shape, rows.shape[1]), np.float32)
        for axis in layout.T:
            squares += (axis[rows][:, :, None] - axis[rows][:, None, :]) ** 2
        costs = np.einsum("nij,nj->ni", np.sqrt(squares), weights_of(distances))
        fit = costs <= OUTVOTED * costs.min(axis=1, keepdims=True)
        hosts[first : first + _BLOCK] = rows[np.arange(len(rows)), fit.argmax(axis=1)]
    return hosts


def place_rows(layout: Floats, anchors: Neighbors, hosts: Ints) -> Floats:
    """A place for each row, near its host's. Anchors and hosts are points of the map."""
    leash = KDTree(layout).query(layout, [min(LEASH + 1, len(layout))])[0].astype(np.float32)
    placed = layout.take(hosts, axis=0)
    for first in range(0, len(hosts), _BLOCK):
        block = slice(first, first + _BLOCK)
        pulls = layout.take(anchors.rows[block], axis=0) - placed[block, None]
        lengths = np.sqrt(np.einsum("nij,nij->ni", pulls, pulls))
        held = np.minimum(1, leash[hosts[block]] / np.maximum(lengths, 1e-12))
        placed[block] += np.einsum("nij,ni->nj", pulls, held * weights_of(anchors.distances[block]))
    return placed


class _AnchorGraph(Graph):
    """Every row's neighbours are its anchors, however many more are asked for."""

    def __init__(self, points: Floats, anchors: Anchors, swept: Graph) -> None:
        super().__init__(points, 0)
        self._anchors, self._swept = anchors, swept

    def is_searched(self) -> bool:
        return self._swept.is_searched()

    def search(self, k: int, tick: Callable[[], None] = lambda: None) -> Neighbors:
        return self._anchors.get(tick)


class PlacedSweep(Sweep):
    """The maps of `core`, a sweep of the rows `swept`, with all the rows on them. PCA is of all the rows."""

    def __init__(self, vectors: Matrix, core: Sweep, swept: Ints, threads: int = 1) -> None:
        super().__init__(vectors, core.settings, cache=core.cache)
        self._core, self._swept = core, swept
        self._place = np.full(len(self.points), -1, np.int32)
        self._place[swept] = np.arange(len(swept))
        self.anchors = Anchors(self.points, swept, core.cache, self._key, threads)
        self.graph = _AnchorGraph(self.points, self.anchors, core.graph)
        self._hosts: Memo[Ints] = Memo(2)
        self._placed: Memo[Floats] = Memo(_KEPT_MAPS)

    def points_of(self, rows: Ints) -> Ints:
        """Those of some rows that are swept, as rising points of `core`."""
        points = self._place[rows]
        return np.unique(points[points >= 0])

    def hosts(self, *, voted: bool = True) -> Ints:
        """Each row's host, as a point of `core`. A swept row is its own. The vote needs the home map."""

        def choose() -> Ints:
            anchors = self._in_core()
            if voted:
                hosts = choose_hosts(self._core.compute(self.settings.home), anchors)
            else:
                hosts = anchors.rows[:, 0].copy()
            hosts[self._swept] = np.arange(len(self._swept))
            return hosts

        return self._hosts.get(voted, choose)

    def compute(self, run: Run, watch: Watch = unwatched) -> Floats:
        return self.with_all_rows(self._core.compute(run, watch))

    def shown(self, run: Run, watch: Watch = unwatched) -> Floats:
        return self.with_all_rows(self._core.shown(run, watch))

    def layout(self, run: Run) -> Floats:
        return self._placed.get(run, lambda: self.with_all_rows(self._core.layout(run)))

    def is_remote(self) -> bool:
        return self._core.is_remote()

    def is_smoothing(self) -> bool:
        return self._core.is_smoothing()

    def _in_core(self) -> Neighbors:
        rows, distances = self.anchors.get()
        return Neighbors(self._place[rows], distances)

    def with_all_rows(self, layout: Floats) -> Floats:
        """Any map of the swept rows, with the others placed on it."""
        hosts = self.hosts()
        placed = place_rows(layout, self._in_core(), hosts)
        placed[self._swept] = layout
        return placed
