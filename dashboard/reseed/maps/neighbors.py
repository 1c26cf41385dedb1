"""The nearest neighbours of every point in the full space."""

from typing import NamedTuple

from reseed.arrays import Floats, Ints


class Neighbors(NamedTuple):
    """Two n x k tables, nearest first. A point is never its own neighbour."""

    rows: Ints
    distances: Floats
