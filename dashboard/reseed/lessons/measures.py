"""The numbers that a lesson can quote about one of its maps."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.distance import cdist, pdist

from reseed._util.arrays import Floats, Ints
from reseed.compare.nearby import kept_share
from reseed.errors import InputError
from reseed.lessons import forces
from reseed.lessons.panel import Panel
from reseed.lessons.toys import POSITION
from reseed.maps.neighbors import exact_neighbors

NEIGHBORS = 10
_BREAK = 5  # times the median step along a curve
_FAR_ALONG = 0.2  # of a shape's length
_MOST_WEIGHT = 0.9
_remembered = lru_cache(16)  # a scene draws these, and quotes several numbers from each


def _nearest(points: Floats, k: int = NEIGHBORS) -> Ints:
    return exact_neighbors(points, min(k, len(points) - 1)).rows


def _radius(points: Floats) -> float:
    return float(np.sqrt(points.var(axis=0, dtype=np.float64).sum()))


def _parts(panel: Panel, fewest: int = 1) -> list[Floats]:
    if len(panel.groups) < fewest:
        raise InputError(f"That measure needs data with at least {fewest} groups.")
    return [panel.layout[rows].astype(np.float64) for rows in panel.groups]


def _principal(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T


def spread(panel: Panel) -> float:
    """The radius of the widest group over that of the tightest."""
    radii = [_radius(part) for part in _parts(panel, 2)]
    return max(radii) / min(radii)


def gaps(panel: Panel) -> float:
    """The distance from the second group to the third, over that from the first to the second."""
    first, second, third = (part.mean(axis=0) for part in _parts(panel, 3)[:3])
    return float(np.linalg.norm(third - second) / np.linalg.norm(second - first))


def apart(panel: Panel) -> float:
    """The distance between the two closest groups' centres, in mean radii of a group."""
    parts = _parts(panel, 2)
    return float(pdist([part.mean(axis=0) for part in parts]).min() / np.mean(list(map(_radius, parts))))


def clearance(panel: Panel) -> float:
    """How many times further a typical point is from any other group than from its nearest neighbour."""
    parts = _parts(panel, 2)
    others = [np.vstack(parts[:index] + parts[index + 1 :]) for index in range(len(parts))]
    away = np.concatenate([cdist(part, rest).min(axis=1) for part, rest in zip(parts, others, strict=True)])
    return float(np.median(away)) / float(np.median(exact_neighbors(panel.layout, 1).distances))


def clumping(panel: Panel) -> float:
    """How many times closer points are to their nearest neighbour than in a random scatter of the same
    area (the inverse of Clark and Evans's ratio)."""
    flat = panel.layout[:, :2]
    try:
        area = ConvexHull(flat).volume
    except QhullError:
        raise InputError("Clumping cannot be measured for points on one line.") from None
    return float(0.5 * np.sqrt(area / len(flat)) / exact_neighbors(flat, 1).distances.mean())


def kept(panel: Panel) -> float:
    """The share of each point's nearest neighbours in the data that are so on the map too."""
    return float(kept_share(_nearest(panel.points), _nearest(panel.layout)).mean())


def purity(panel: Panel) -> float:
    """The share of each point's nearest neighbours on the map that are of its own group."""
    group = np.full(len(panel.layout), -1)
    for index, rows in enumerate(panel.groups):
        group[rows] = index
    return float((group[_nearest(panel.layout)] == group[:, None]).mean())


def strays(panel: Panel) -> float:
    """The share of each point's nearest neighbours on the map that come from far along the shape."""
    if POSITION not in panel.space.metadata:
        raise InputError(f"That measure needs data with a column “{POSITION}”.")
    along = panel.space.metadata[POSITION].to_numpy(float)
    return float((np.abs(along[_nearest(panel.layout)] - along[:, None]) > _FAR_ALONG * np.ptp(along)).mean())


def stretch(panel: Panel) -> float:
    """The spread along the longest axis over that along the next."""
    long, short = _principal(panel.layout).std(axis=0)
    return float(long / short)


def bow(panel: Panel) -> float:
    """How far the middle of a group sags from the line between its ends, as a share of its length."""
    curves = [_principal(part).T for part in _parts(panel)]
    return float(np.mean([abs(np.polyfit(x, y, 2)[0]) * np.ptp(x) / 4 for x, y in curves]))


def breaks(panel: Panel) -> float:
    """The places where a closed curve is torn: steps far longer than is usual."""
    steps = np.concatenate(
        [np.linalg.norm(part - np.roll(part, 1, axis=0), axis=1) for part in _parts(panel)]
    )
    return float((steps > _BREAK * np.median(steps)).sum())


def crossings(panel: Panel) -> float:
    """How often closed curves cross themselves or each other, seen along the first two axes."""
    starts = np.vstack([part[:, :2] for part in _parts(panel)]) @ (1, 1j)
    ends = np.vstack([np.roll(part[:, :2], 1, axis=0) for part in _parts(panel)]) @ (1, 1j)
    left, right = (((tip - starts[:, None]) * np.conj(ends - starts)[:, None]).imag for tip in (starts, ends))
    straddles = left * right < 0
    touching = (starts == ends[:, None]) | (ends == starts[:, None])
    return float(np.triu(straddles & straddles.T & ~touching, 1).sum())


def agreement(panel: Panel, other: Panel) -> float:
    """The correlation between the distances of two maps."""
    if len(panel.layout) != len(other.layout):
        raise InputError("Agreement needs two maps of the same points.")
    return float(np.corrcoef(pdist(panel.layout), pdist(other.layout))[0, 1])


def cost(panel: Panel) -> float:
    return forces.divergence(panel.joint(), panel.layout)


@_remembered
def neighborhood_of(panel: Panel) -> forces.Neighborhood:
    return forces.neighborhood(panel.points, panel.point, panel.run.perplexity)


def reach(panel: Panel) -> float:
    """How many neighbours hold nine tenths of the chosen point's weight."""
    return float(np.searchsorted(np.sort(neighborhood_of(panel).weights)[::-1].cumsum(), _MOST_WEIGHT) + 1)


@_remembered
def springs_of(panel: Panel) -> tuple[Floats, Floats]:
    """The forces on the chosen point, and their strengths: positive for a pull, negative for a push."""
    each = forces.springs(panel.joint(), panel.layout, panel.point)
    towards = np.einsum("ij,ij->i", each, panel.layout - panel.layout[panel.point])
    return each, np.sign(towards) * np.linalg.norm(each, axis=1)


def imbalance(panel: Panel) -> float:
    """The net force on the chosen point, as a share of all its springs' strengths."""
    each, strengths = springs_of(panel)
    return float(np.linalg.norm(each.sum(axis=0)) / np.abs(strengths).sum())


@_remembered
def cells_of(panel: Panel) -> list[forces.Cell]:
    return forces.far_cells(panel.layout[:, :2].astype(np.float64), panel.point, panel.recipe.theta)


def cell_error(panel: Panel) -> float:
    """How far the cells' push on the chosen point is from the exact one, as a share of that."""
    flat, cells = panel.layout[:, :2].astype(np.float64), cells_of(panel)
    exact = forces.repulsion(flat[panel.point], flat, np.ones(len(flat)))
    centres, masses = np.array([cell.centre for cell in cells]), np.array([len(cell.rows) for cell in cells])
    return float(
        np.linalg.norm(forces.repulsion(flat[panel.point], centres, masses) - exact) / np.hypot(*exact)
    )


class Measure(NamedTuple):
    compute: Callable[..., float]
    format: str
    maps: int = 1


MEASURES: Mapping[str, Measure] = {
    "points": Measure(lambda panel: len(panel.layout), ",.0f"),
    "dimensions": Measure(lambda panel: panel.space.prepared.shape[1], ",.0f"),
    "perplexity": Measure(lambda panel: panel.run.perplexity, "g"),
    "spread": Measure(spread, ".1f"),
    "gaps": Measure(gaps, ".1f"),
    "apart": Measure(apart, ".1f"),
    "clearance": Measure(clearance, ".0f"),
    "width": Measure(lambda panel: float(f"{np.ptp(panel.layout, axis=0).max():.2g}"), "g"),
    "clumping": Measure(clumping, ".1f"),
    "kept": Measure(kept, ".0%"),
    "purity": Measure(purity, ".0%"),
    "strays": Measure(strays, ".0%"),
    "stretch": Measure(stretch, ".1f"),
    "bow": Measure(bow, ".1%"),
    "breaks": Measure(breaks, ".0f"),
    "crossings": Measure(crossings, ".0f"),
    "agreement": Measure(agreement, "z.2f", maps=2),
    "cost": Measure(cost, "z.2f"),
    "reach": Measure(reach, ".0f"),
    "sigma": Measure(lambda panel: neighborhood_of(panel).sigma, ".2f"),
    "pulls": Measure(lambda panel: (springs_of(panel)[1] > 0).sum(), ".0f"),
    "pushes": Measure(lambda panel: (springs_of(panel)[1] < 0).sum(), ".0f"),
    "imbalance": Measure(imbalance, ".1%"),
    "cells": Measure(lambda panel: len(cells_of(panel)), ".0f"),
    "cell-error": Measure(cell_error, ".1%"),
}
