"""Groups of rows that are copies, or nearly so."""

from numbers import Real

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import row_bytes
from reseed.errors import InputError
from reseed.explain.nearest import nearest, points_of
from reseed.space import Space

FARTHEST = 0.2
"""Near copies are never farther apart than this by default. Between unit vectors it is a cosine of 0.98."""
_NEIGHBORS = 20
_SHARE_OF_USUAL = 1 / 3
_BY_CHANCE = 1e-4  # of unrelated rows may have a neighbour that near


def duplicates(space: Space, within: float | None = None, metric: str | None = None) -> list[Ints]:
    """Largest group first. Rows are in one group if a chain of steps no longer than `within` joins them."""
    if within is not None and not (isinstance(within, Real) and 0 <= within < np.inf):
        raise InputError(f"within must be a distance of 0 or more, not {within!r}.")
    points, mappable = points_of(space, metric), space.mappable
    if len(space.unmapped):
        points = points[mappable]
    _, firsts, groups = np.unique(row_bytes(points), return_index=True, return_inverse=True)
    if len(firsts) > 1 and within != 0:
        found = nearest(points[firsts], _NEIGHBORS)
        rows, ranks = np.nonzero(found.distances <= (within or _reach(found.distances)))
        links = csr_array((np.ones(len(rows), bool), (rows, found.rows[rows, ranks])), (len(firsts),) * 2)
        groups = connected_components(links, directed=False)[1][groups]
    repeated = np.flatnonzero(np.bincount(groups)[groups] > 1)
    repeated = repeated[np.argsort(groups[repeated], kind="stable")]
    parts = np.split(repeated, 1 + np.flatnonzero(np.diff(groups[repeated]))) if len(repeated) else []
    return sorted((mappable[part] for part in parts), key=lambda rows: (-len(rows), rows[0]))


def _reach(distances: Floats) -> float:
    """A distance far below that between ordinary neighbours.

    In m dimensions, about k (r / r_k)^m unrelated rows lie within r of a row whose k-th neighbour is at r_k.
    So where the data fill few dimensions, and close pairs come by chance, the reach is shorter.
    """
    k = distances.shape[1]
    far, half = np.maximum(distances[:, [-1, (k - 1) // 2]].T.astype(np.float64), 1e-9)
    per_dimension = np.median(np.log2(far / half))  # 1 / m, since twice the rows lie within `far`
    share = min(_SHARE_OF_USUAL, (_BY_CHANCE / k) ** per_dimension)
    return float(np.clip(share * np.median(far), 1e-6, FARTHEST))
