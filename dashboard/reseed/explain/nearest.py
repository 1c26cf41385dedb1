"""Nearest neighbours in the full space, for questions that are asked without a sweep."""

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import Matrix, pair_distances, row_of
from reseed._util.threads import thread_count
from reseed.errors import InputError
from reseed.maps.graph import Graph
from reseed.maps.neighbors import Neighbors
from reseed.space import Space, lookup_of
from reseed.space.geometry import METRICS, as_points


def points_of(space: Space, metric: str | None) -> Matrix:
    """A point for each row. Those of the rows that cannot be mapped mean nothing, and must be left out."""
    if metric is not None and metric not in METRICS:
        raise InputError(f"The metric must be {' or '.join(METRICS)}, not {metric!r}.")
    if not len(space.unmapped):
        return as_points(space.prepared, metric or space.metric)
    places = np.searchsorted(mappable := space.mappable, np.arange(len(space))).clip(max=len(mappable) - 1)
    return as_points(space.prepared[mappable], metric or space.metric)[places]


def nearest(points: Matrix, k: int) -> Neighbors:
    """Up to k for each of two or more points, in memory that grows only with their number."""
    k = min(k, points.shape[0] - 1)
    return Graph(points, k, thread_count()).neighbors(k)


def nearest_to(space: Space, row: int, metric: str, k: int) -> tuple[Ints, Floats]:
    """Exactly the k other rows nearest to one, with their cosines or distances. An unmapped row has none."""
    if row in space.unmapped:
        return np.arange(0), np.zeros(0)
    if metric == "cosine":
        return lookup_of(space).nearest(row_of(space.prepared, row), k, without=[row])
    distances = pair_distances(space.prepared, np.arange(len(space)), np.full(len(space), row))
    distances[[row, *space.unmapped]], k = np.inf, min(k, len(space) - len(space.unmapped) - 1)
    near = np.sort(np.argpartition(distances, k)[:k])
    near = near[np.argsort(distances[near], kind="stable")]
    return near, distances[near]
