"""The full space, with repeated rows counted once and rounded values spread out again."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import Matrix, Sparse, dense_blocks, is_sparse, pair_distances
from reseed.maps.neighbors import Neighbors, exact_neighbors
from reseed.trust.measures.rows import centred, frozen
from reseed.trust.rule import RULE

GRAPH_WIDTH = 30
"""The neighbours of each point that the checks look at."""
SAME_POINT = 1e-6
"""Rows that differ by under this share of their length differ only by rounding, in float32."""
SEARCH_ERROR = 1e-2
"""An approximate search may report this share of their length as the distance between two copies."""
FEWEST_LEVELS = 4
"""A column with so many evenly spaced values is a rounded measurement. One with fewer may name kinds."""
COARSE = 0.5
"""A step makes stripes from this share of the distance to the fifth neighbour, where points are dense."""
LAG, WANDERING = 8, 0.7
"""Rows follow a path if this share of them are nearer to the next row than to the one so many rows on."""
JUMP, FAR_SHARE = 7.5, 0.6
"""A jump is so many median deviations longer than the usual step, or this share of the way to a far row."""
_LOOKED_AT = 5_000
_TREE_COLUMNS = 12  # up to here a k-d tree is quicker than comparing all pairs
_RIDGE = 1e-10  # lets dependent rows be factored, and is far below what float32 shows


class _SparseNeighbors(Neighbors):
    among: Sparse


def found_among(points: Matrix, graph: Neighbors) -> Neighbors:
    """The graph of sparse points takes them along, since the checks are handed only their stand-in."""
    if is_sparse(points):
        graph = _SparseNeighbors(*graph)
        graph.among = points
    return graph


class Distinct(NamedTuple):
    """Copies of a row would make a perfect cluster of any accident, so the checks see one of each.

    Rounding would make a gap between any two values, so they see such a value anywhere within its step.
    """

    points: Floats
    neighbors: Ints
    of_row: Ints
    """The point that each row of the data is a copy of."""
    first_row: Ints
    """The first row of each point."""
    lot: Ints
    """Each point's place in one fixed shuffle, so that similar groups are sampled alike."""
    chosen: Ints
    """How many points have each one as a neighbour. Few do where the points thin out."""
    ordinary_step: float
    """If the rows follow one another along a path, the longest step that is no jump. Else 0."""
    sparse: Sparse | None = None
    """The true points, if `points` only stands in for them."""

    @property
    def exact(self) -> Matrix:
        return self.points if self.sparse is None else self.sparse

    @property
    def bytes(self) -> int:
        """Sparse points take about as many as their stand-in."""
        return self.points.nbytes + self.neighbors.nbytes

    def points_of(self, rows: Ints) -> Ints:
        """In rising order, for rows that are all different."""
        return (np.sort if len(self.points) == len(self.of_row) else np.unique)(self.of_row[rows])

    def near_origin(self, rows: Ints, first: int) -> Floats:
        """Coordinates that keep the true distances among some points, around the mean of the `first` few."""
        if self.sparse is None:
            return centred(self.points, rows, first)
        return centred(frozen(_own_frame(self.sparse[rows])), np.arange(len(rows)), first)

    def sample(self, group: Ints, count: int) -> Ints:
        """Up to `count` of the group's points, at random."""
        return group[self.lot[group].argsort()[:count]]


def _own_frame(points: Sparse) -> Floats:
    """m points fit in m dimensions: the rows of a square root of their dot products."""
    points = points.astype(np.float64)
    gram = (points @ points.T).toarray()
    gram[np.diag_indices_from(gram)] *= 1 + _RIDGE
    gram[np.diag_indices_from(gram)] += _RIDGE**2
    root = np.linalg.cholesky(gram)
    return (root - root[0]).astype(np.float32)


def distinct_points(points: Floats, graph: Neighbors) -> Distinct:
    n, sparse = len(points), graph.among if isinstance(graph, _SparseNeighbors) else None
    rows, others = _copies(points, graph)
    copies = coo_array((np.ones(len(rows), bool), (rows, others)), shape=(n, n))
    of_row = connected_components(copies, directed=False)[1].astype(np.intp)
    first_row = np.unique(of_row, return_index=True)[1]
    width = min(GRAPH_WIDTH, len(first_row) - 1)
    if len(first_row) < n:
        points, sparse = points[first_row], None if sparse is None else sparse[first_row]
        graph = _without_copies(points if sparse is None else sparse, graph, of_row, first_row, width)
    if sparse is None and width >= RULE.smallest and (steps := rounding_steps(points, graph)).any():
        points = points + steps * (np.random.default_rng(0).random(points.shape, np.float32) - 0.5)
        graph = _searched(points, width)
    neighbors = np.array(graph.rows[:, :width], np.int32, order="C")
    lot = np.random.default_rng(0).permutation(len(points))
    chosen = np.bincount(neighbors[:, : RULE.neighbors].ravel(), minlength=len(points))
    step = ordinary_step(points if sparse is None else sparse, lot[:_LOOKED_AT])
    return Distinct(frozen(points), neighbors, of_row, first_row, lot, chosen, step, sparse)


def ordinary_step(points: Matrix, sample: Ints) -> float:
    """A path lingers here and there, as a random walk does, and that makes lumps with no kinds behind them.

    Rows that are merely sorted by class may pass for a path too, but they jump from one class to the next.
    """
    n = points.shape[0]
    starts = sample[sample + LAG < n]
    if len(starts) < 2 * LAG:
        return 0.0
    one, several = (pair_distances(points, starts, starts + rows) for rows in (1, LAG))
    if np.mean(several > one) < WANDERING:
        return 0.0
    usual, far = np.median(one), np.median(pair_distances(points, starts, (starts + n // 3) % n))
    return float(min(usual + JUMP * np.median(abs(one - usual)), FAR_SHARE * far))


def rounding_steps(points: Floats, graph: Neighbors) -> Floats:
    """For each column, the step to which it is rounded, if that is coarse enough to make stripes. Else 0."""
    steps, spacing = (
        np.zeros(points.shape[1], np.float32),
        np.quantile(graph.distances[:, RULE.smallest - 2], 0.1),
    )
    sample = points[:: 1 + len(points) // _LOOKED_AT]
    for column in np.flatnonzero(np.ptp(sample, axis=0) >= (FEWEST_LEVELS - 1) * COARSE * spacing):
        gaps = np.diff(np.unique(sample[:, column]))
        if FEWEST_LEVELS <= len(gaps) + 1 <= len(sample) / 2:
            step = np.quantile(gaps, 0.5, method="lower")
            even = np.count_nonzero(abs(gaps / step - 1) < 0.15) >= max(FEWEST_LEVELS - 1, len(gaps) / 2)
            steps[column] = step * (even and step >= COARSE * spacing)
    return steps


def _searched(points: Floats, width: int) -> Neighbors:
    if points.shape[1] > _TREE_COLUMNS:
        return exact_neighbors(points, width)
    distances, rows = KDTree(points).query(points, list(range(2, width + 2)))
    return Neighbors(rows, distances)


def _copies(points: Floats, graph: Neighbors) -> tuple[Ints, Ints]:
    """Pairs of equal rows. The graph only proposes them, so that its rounding decides nothing."""
    lengths = np.concatenate([np.linalg.norm(block, axis=1) for block in dense_blocks(points)])
    pairs = [(np.empty(0, np.intp), np.empty(0, np.intp))]
    for others, distances in zip(graph.rows.T[:GRAPH_WIDTH], graph.distances.T, strict=False):
        rows = np.flatnonzero(distances <= SEARCH_ERROR * lengths)
        if not len(rows):
            continue
        rows = rows[np.linalg.norm(points[rows] - points[others[rows]], axis=1) <= SAME_POINT * lengths[rows]]
        pairs.append((rows, others[rows]))
    return np.concatenate([rows for rows, _ in pairs]), np.concatenate([others for _, others in pairs])


def _without_copies(points: Matrix, graph: Neighbors, of_row: Ints, first_row: Ints, width: int) -> Neighbors:
    """Keep the lists that hold no copy, and search again for the others."""
    lists = of_row[graph.rows[first_row, :width]]
    found = Neighbors(lists, graph.distances[first_row, :width])
    with_own = np.sort(np.column_stack([lists, np.arange(len(lists))]))
    stale = np.flatnonzero((with_own[:, 1:] == with_own[:, :-1]).any(axis=1))
    if len(stale):
        found.rows[stale], found.distances[stale] = exact_neighbors(points, width, of=stale)
    return found
