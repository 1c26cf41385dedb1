"""What one point feels: its neighbours' weights, its springs, and the cells that stand in for far points."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import entr, softmax

from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING

_DEEPEST = 30  # points that coincide can never be parted
_QUARTERS = np.array([(0, 0), (0, 0.5), (0.5, 0), (0.5, 0.5)])


class Neighborhood(NamedTuple):
    weights: Floats
    """p(j | i) for every j. They sum to 1."""
    sigma: float
    """The standard deviation of the Gaussian that gives them."""


class Cell(NamedTuple):
    corner: Floats
    side: float
    rows: Ints
    centre: Floats


def neighborhood(points: Floats, point: int, perplexity: float) -> Neighborhood:
    """Widen a Gaussian on the point until its weights have this perplexity, or as near as ties allow."""
    squared = np.delete(cdist(points[[point]], points, "sqeuclidean")[0], point)
    unit = squared.mean() or 1.0

    def excess(log_variance: float) -> float:
        return entr(softmax(-squared / (2 * unit * np.exp(log_variance)))).sum() - np.log(perplexity)

    low, high = -25.0, 10.0
    with IMPORTING:
        from scipy.optimize import brentq

    found = low if excess(low) >= 0 else high if excess(high) <= 0 else brentq(excess, low, high)
    variance = unit * np.exp(found)
    return Neighborhood(np.insert(softmax(-squared / (2 * variance)), point, 0), float(np.sqrt(variance)))


def kernel(layout: Floats) -> Floats:
    """t-SNE's 1 / (1 + distance squared) for every pair of different points."""
    weights = 1 / (1 + cdist(layout, layout, "sqeuclidean"))
    np.fill_diagonal(weights, 0)
    return weights


def divergence(joint: Floats, layout: Floats) -> float:
    """KL(P || Q), the cost that t-SNE lowers."""
    weights, linked = kernel(layout), joint > 0
    return float(joint[linked] @ np.log(joint[linked] * weights.sum() / weights[linked]))


def springs(joint: Floats, layout: Floats, point: int) -> Floats:
    """The force of each other point on this one. Their sum is minus the gradient of KL."""
    weights = kernel(layout)
    stiffness = 4 * (joint[point] - weights[point] / weights.sum()) * weights[point]
    return stiffness[:, None] * (layout - layout[point])


def far_cells(layout: Floats, point: int, theta: float) -> list[Cell]:
    """Barnes and Hut's quadtree: a square stands for its points if its side is under theta times its
    distance. The cells hold every other point once."""

    def visit(corner: Floats, side: float, rows: Ints, depth: int) -> Iterator[Cell]:
        centre = layout[rows].mean(axis=0)
        inside = np.all((corner <= layout[point]) & (layout[point] <= corner + side))
        far = not inside and side < theta * np.linalg.norm(centre - layout[point])
        if far or len(rows) == 1 or depth == _DEEPEST:
            yield Cell(corner, side, rows, centre)
            return
        quarters = (layout[rows] >= corner + side / 2) @ (2, 1)
        for quarter, offset in enumerate(_QUARTERS):
            if len(held := rows[quarters == quarter]):
                yield from visit(corner + offset * side, side / 2, held, depth + 1)

    side = float(np.ptp(layout, axis=0).max())
    corner = (layout.min(axis=0) + layout.max(axis=0) - side) / 2
    return list(visit(corner, side, np.delete(np.arange(len(layout)), point), 0))


def repulsion(at: Floats, centres: Floats, masses: Floats) -> Floats:
    """The push of some masses on a spot, before t-SNE's division by the sum of all weights."""
    offsets = at - centres
    return (masses / (1 + (offsets**2).sum(axis=1)) ** 2) @ offsets
