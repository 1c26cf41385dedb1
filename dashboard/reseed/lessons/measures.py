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
from reseed.lessons.lesson_map import LessonMap
from reseed.lessons.toys import POSITION
from reseed.maps.neighbors import exact_neighbors

NEIGHBORS = 10
_BREAK = 5  # times the median step along a curve
_FAR_ALONG = 0.2  # of a shape's length
_MOST_WEIGHT = 0.9
_remembered = lru_cache(16)  # a demo draws these, and quotes several numbers from each


def _nearest(points: Floats, k: int = NEIGHBORS) -> Ints:
    return exact_neighbors(points, min(k, len(points) - 1)).rows


def _radius(points: Floats) -> float:
    return float(np.sqrt(points.var(axis=0, dtype=np.float64).sum()))


def _parts(drawn: LessonMap, fewest: int = 1) -> list[Floats]:
    if len(drawn.groups) < fewest:
        raise InputError(f"That measure needs data with at least {fewest} groups.")
    return [drawn.layout[rows].astype(np.float64) for rows in drawn.groups]


def _principal(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T


def spread(drawn: LessonMap) -> float:
    """The radius of the widest group over that of the tightest."""
    radii = [_radius(part) for part in _parts(drawn, 2)]
    return max(radii) / min(radii)


def gaps(drawn: LessonMap) -> float:
    """The distance from the second group to the third, over that from the first to the second."""
    first, second, third = (part.mean(axis=0) for part in _parts(drawn, 3)[:3])
    return float(np.linalg.norm(third - second) / np.linalg.norm(second - first))


def apart(drawn: LessonMap) -> float:
    """The distance between the two closest groups' centres, in mean radii of a group."""
    parts = _parts(drawn, 2)
    return float(pdist([part.mean(axis=0) for part in parts]).min() / np.mean(list(map(_radius, parts))))


def clearance(drawn: LessonMap) -> float:
    """How many times further a typical point is from any other group than from its nearest neighbour."""
    parts = _parts(drawn, 2)
    others = [np.vstack(parts[:index] + parts[index + 1 :]) for index in range(len(parts))]
    away = np.concatenate([cdist(part, rest).min(axis=1) for part, rest in zip(parts, others, strict=True)])
    return float(np.median(away)) / float(np.median(exact_neighbors(drawn.layout, 1).distances))


def clumping(drawn: LessonMap) -> float:
    """How many times closer points are to their nearest neighbour than in a random scatter of the same
    area (the inverse of Clark and Evans's ratio)."""
    flat = drawn.layout[:, :2]
    try:
        area = ConvexHull(flat).volume
    except QhullError:
        raise InputError("Clumping cannot be measured for points on one line.") from None
    return float(0.5 * np.sqrt(area / len(flat)) / exact_neighbors(flat, 1).distances.mean())


def kept(drawn: LessonMap) -> float:
    """The share of each point's nearest neighbours in the data that are so on the map too."""
    return float(kept_share(_nearest(drawn.points), _nearest(drawn.layout)).mean())


def purity(drawn: LessonMap) -> float:
    """The share of each point's nearest neighbours on the map that are of its own group."""
    group = np.full(len(drawn.layout), -1)
    for index, rows in enumerate(drawn.groups):
        group[rows] = index
    return float((group[_nearest(drawn.layout)] == group[:, None]).mean())


def strays(drawn: LessonMap) -> float:
    """The share of each point's nearest neighbours on the map that come from far along the shape."""
    if POSITION not in drawn.space.metadata:
        raise InputError(f"That measure needs data with a column “{POSITION}”.")
    along = drawn.space.metadata[POSITION].to_numpy(float)
    return float((np.abs(along[_nearest(drawn.layout)] - along[:, None]) > _FAR_ALONG * np.ptp(along)).mean())


def stretch(drawn: LessonMap) -> float:
    """The spread along the longest axis over that along the next."""
    long, short = _principal(drawn.layout).std(axis=0)
    return float(long / short)


def bow(drawn: LessonMap) -> float:
    """How far the middle of a group sags from the line between its ends, as a share of its length."""
    curves = [_principal(part).T for part in _parts(drawn)]
    return float(np.mean([abs(np.polyfit(x, y, 2)[0]) * np.ptp(x) / 4 for x, y in curves]))


def breaks(drawn: LessonMap) -> float:
    """The places where a closed curve is torn: steps far longer than is usual."""
    steps = np.concatenate(
        [np.linalg.norm(part - np.roll(part, 1, axis=0), axis=1) for part in _parts(drawn)]
    )
    return float((steps > _BREAK * np.median(steps)).sum())


def crossings(drawn: LessonMap) -> float:
    """How often closed curves cross themselves or each other, seen along the first two axes."""
    starts = np.vstack([part[:, :2] for part in _parts(drawn)]) @ (1, 1j)
    ends = np.vstack([np.roll(part[:, :2], 1, axis=0) for part in _parts(drawn)]) @ (1, 1j)
    left, right = (((tip - starts[:, None]) * np.conj(ends - starts)[:, None]).imag for tip in (starts, ends))
    straddles = left * right < 0
    touching = (starts == ends[:, None]) | (ends == starts[:, None])
    return float(np.triu(straddles & straddles.T & ~touching, 1).sum())


def agreement(drawn: LessonMap, other: LessonMap) -> float:
    """The correlation between the distances of two maps."""
    if len(drawn.layout) != len(other.layout):
        raise InputError("Agreement needs two maps of the same points.")
    return float(np.corrcoef(pdist(drawn.layout), pdist(other.layout))[0, 1])


def cost(drawn: LessonMap) -> float:
    return forces.divergence(drawn.joint(), drawn.layout)


@_remembered
def neighborhood_of(drawn: LessonMap) -> forces.Neighborhood:
    return forces.neighborhood(drawn.points, drawn.point, drawn.run.perplexity)


def reach(drawn: LessonMap) -> float:
    """How many neighbours hold nine tenths of the chosen point's weight."""
    return float(np.searchsorted(np.sort(neighborhood_of(drawn).weights)[::-1].cumsum(), _MOST_WEIGHT) + 1)


@_remembered
def springs_of(drawn: LessonMap) -> tuple[Floats, Floats]:
    """The forces on the chosen point, and their strengths: positive for a pull, negative for a push."""
    each = forces.springs(drawn.joint(), drawn.layout, drawn.point)
    towards = np.einsum("ij,ij->i", each, drawn.layout - drawn.layout[drawn.point])
    return each, np.sign(towards) * np.linalg.norm(each, axis=1)


def imbalance(drawn: LessonMap) -> float:
    """The net force on the chosen point, as a share of all its springs' strengths."""
    each, strengths = springs_of(drawn)
    return float(np.linalg.norm(each.sum(axis=0)) / np.abs(strengths).sum())


@_remembered
def cells_of(drawn: LessonMap) -> list[forces.Cell]:
    return forces.far_cells(drawn.layout[:, :2].astype(np.float64), drawn.point, drawn.recipe.theta)


def cell_error(drawn: LessonMap) -> float:
    """How far the cells' push on the chosen point is from the exact one, as a share of that."""
    flat, cells = drawn.layout[:, :2].astype(np.float64), cells_of(drawn)
    exact = forces.repulsion(flat[drawn.point], flat, np.ones(len(flat)))
    centres, masses = np.array([cell.centre for cell in cells]), np.array([len(cell.rows) for cell in cells])
    return float(
        np.linalg.norm(forces.repulsion(flat[drawn.point], centres, masses) - exact) / np.hypot(*exact)
    )


class Measure(NamedTuple):
    compute: Callable[..., float]
    format: str
    maps: int = 1


MEASURES: Mapping[str, Measure] = {
    "points": Measure(lambda drawn: len(drawn.layout), ",.0f"),
    "dimensions": Measure(lambda drawn: drawn.space.prepared.shape[1], ",.0f"),
    "perplexity": Measure(lambda drawn: drawn.run.perplexity, "g"),
    "spread": Measure(spread, ".1f"),
    "gaps": Measure(gaps, ".1f"),
    "apart": Measure(apart, ".1f"),
    "clearance": Measure(clearance, ".0f"),
    "width": Measure(lambda drawn: float(f"{np.ptp(drawn.layout, axis=0).max():.2g}"), "g"),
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
    "sigma": Measure(lambda drawn: neighborhood_of(drawn).sigma, ".2f"),
    "pulls": Measure(lambda drawn: (springs_of(drawn)[1] > 0).sum(), ".0f"),
    "pushes": Measure(lambda drawn: (springs_of(drawn)[1] < 0).sum(), ".0f"),
    "imbalance": Measure(imbalance, ".1%"),
    "cells": Measure(lambda drawn: len(cells_of(drawn)), ".0f"),
    "cell-error": Measure(cell_error, ".1%"),
}
