"""The shape of the data in and around a group, which decides what counts as evidence for it."""

from math import log1p
from statistics import median

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed.trust.measures.eigen import eigenvalues
from reseed.trust.measures.region import Cloud, centred_gram
from reseed.trust.rule import RULE

PROBES = 9
"""The neighbourhoods that each measure takes the median of."""
BALL_POINTS = 25
FITTED_POINTS = 24
RIDGE = 0.01
"""Keeps a fit from neighbours stable when they span fewer dimensions than there are of them."""


def column_share(cloud: Cloud) -> float:
    """The most that one column adds to the squared distance from the group's mean to its surroundings'."""
    points = cloud.points if cloud.sparse is None else cloud.sparse  # a projection would hide the column
    own, others = points[: cloud.size], points[cloud.size :]
    shift = (own.sum(axis=0) / own.shape[0] - others.sum(axis=0) / others.shape[0]) ** 2
    return float(shift.max() / max(shift.sum(), 1e-30))


def spectrum(cloud: Cloud) -> Floats:
    """The cloud's principal variances, largest first."""
    count, dims = cloud.points.shape
    smaller = cloud.gram if count <= dims else cloud.points.T @ cloud.points
    return np.maximum(eigenvalues(smaller)[::-1].astype(np.float64), 0) / count


def without_step(cloud: Cloud) -> Cloud:
    """The members and the outsiders, each around their own mean."""
    points = np.vstack([side - side.mean(axis=0) for side in np.split(cloud.points, [cloud.size])])
    gram = points @ points.T if cloud.sparse is None else centred_gram(cloud.gram, [cloud.size])
    return Cloud(points, gram, cloud.size)


def trends(variances: Floats, count: int, dims: int) -> float:
    """The `dimension` of what is left of the variances above the largest that noise alone would give.

    That edge comes from their median, by the law of Marchenko and Pastur (1967). Pure noise has no limit.
    """
    aspect = min(count - 1, dims) / max(count - 1, dims)
    edge = median(variances[: count - 1].tolist()) * (1 + aspect**0.5) ** 2 / (1 - aspect / 3)
    above = np.maximum(variances - edge, 0)
    return float((above**2).sum() ** 3 / (above**3).sum() ** 2) if above.any() else float(dims)


def dimension(gram: Floats, side: slice = slice(None)) -> float:
    """From the principal variances v of the first points' neighbourhoods: (sum of v^2)^3 / (sum of v^3)^2.

    That is exactly d for d equal variances, and is hardly raised by faint noise in many other directions.
    """
    within = gram[side, side]
    probes = PROBES if len(within) > BALL_POINTS else 1
    balls = (within.diagonal() - 2 * within[:probes]).argsort(axis=1)[:, :BALL_POINTS] + (side.start or 0)
    local = np.empty((*balls.shape, balls.shape[1]))
    _centre_balls(gram, balls, np.zeros(balls.shape), local)
    flat = local.reshape(probes, -1)
    second, third = np.vecdot(flat, flat), np.vecdot((local @ local).reshape(probes, -1), flat)
    return max(1.0, sorted((second**3 / np.maximum(third**2, 1e-300)).tolist())[probes // 2])


@kernel
def _centre_balls(gram: Floats, balls: Ints, means: Floats, local: Floats) -> None:
    """The dot products within each ball, around its own mean."""
    size = balls.shape[1]
    for ball in range(len(balls)):
        overall = 0.0
        for i in range(size):
            for j in range(size):
                local[ball, i, j] = gram[balls[ball, i], balls[ball, j]]
                means[ball, i] += local[ball, i, j] / size
            overall += means[ball, i] / size
        for i in range(size):
            for j in range(size):
                local[ball, i, j] += overall - means[ball, i] - means[ball, j]


def residual(gram: Floats) -> float:
    """The share of a typical point's squared distance to its neighbours that no blend of them explains.

    On a smooth surface a point is nearly a blend of its neighbours (Roweis and Saul, 2000).
    """
    probes = (np.arange(FITTED_POINTS) * ((len(gram) - 1) / (FITTED_POINTS - 1))).astype(np.intp)
    probes[-1], k = len(gram) - 1, min(RULE.neighbors, len(gram) - 1)
    ranked, local = (
        (gram.diagonal() - 2 * gram[probes]).argsort(axis=1),
        np.empty((FITTED_POINTS, k + 1, k + 1)),
    )
    _fit_from_neighbors(gram, probes, ranked, local)
    return median((-1 / local[:, k, k]).tolist())


@kernel
def _fit_from_neighbors(gram: Floats, probes: Ints, ranked: Ints, local: Floats) -> None:
    """With C the dot products of the steps from a probe to its neighbours, scaled and with a ridge, the
    residual is 1 / (1' C^-1 1). Eliminating C from [[C, 1], [1', 0]] leaves minus that sum in the corner."""
    k = local.shape[1] - 1
    for at in range(len(probes)):
        probe, scale = probes[at], 1e-30
        for i in range(k):
            a = ranked[at, i + 1]
            for j in range(i + 1):
                b = ranked[at, j + 1]
                local[at, i, j] = (
                    np.float64(gram[a, b]) - gram[probe, a] - gram[probe, b] + gram[probe, probe]
                )
            scale += local[at, i, i] / k
            local[at, k, i] = 1
        local[at, k, k], scale = 0, max(scale, 1e-30)
        for pivot in range(k):
            for i in range(pivot + 1, k + 1):
                factor = local[at, i, pivot] / (local[at, pivot, pivot] + RIDGE * scale)
                for j in range(pivot + 1, i + 1):
                    local[at, i, j] -= factor * local[at, j, pivot]
        local[at, k, k] *= scale


def branching(neighbors: Ints, probes: Ints) -> float:
    """How many times more points two steps along the neighbour graph reach than one.

    About 2 on a curve, 3.5 on a sheet and 5 in a solid, however bent or noisy; 8 or more among word vectors.
    """
    n, first = len(neighbors), neighbors[probes, :BALL_POINTS]
    second = np.sort(neighbors[first, :BALL_POINTS].reshape(len(probes), -1))
    reached = 1 + sorted((second[:, 1:] != second[:, :-1]).sum(axis=1).tolist())[len(probes) // 2]
    # In a small space, steps land on the same points by chance; this undoes that.
    return -n * log1p(-min(reached, n - 1) / n) / first.shape[1]
