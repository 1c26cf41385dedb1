"""The shape of a group and its surroundings, from the dot products of a sample of both."""

from math import log1p
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed.trust.measures.region import Cloud
from reseed.trust.rule import RULE

PROBES = 9
"""The neighbourhoods that each measure takes the median of."""
BALL_POINTS = 25
FITTED_POINTS = 24
RIDGE = 0.01
"""Keeps a fit from neighbours stable when they span fewer dimensions than there are of them."""
NEAREST = 8
"""The neighbours on each side that a point's silhouette averages over."""
EDGE_SHARE, FEWEST_AT_EDGE = 0.2, 5
"""The members that lean most towards outsiders are the group's edge, and as many outsiders adjoin it."""
AXES = 3
_TINY = 1e-150


class Outline(NamedTuple):
    """See `Measures`."""

    separation: float
    edge: float
    """The silhouette of the members at the edge."""
    fringe: float
    length: float
    alignment: float


def outline(cloud: Cloud, chosen: Ints) -> Outline:
    """`chosen` says for each point of the space how many others have it as a neighbour."""
    gram, size = cloud.gram, cloud.size
    squared = gram.diagonal() + gram.diagonal()[:, None] - 2 * gram
    np.fill_diagonal(squared, np.inf)
    k = min(NEAREST, size - 1, len(gram) - size - 1)
    to_members, to_others = (
        np.sqrt(np.maximum(np.partition(side, k - 1)[:, :k], _TINY)).mean(axis=1)
        for side in (squared[:, :size], squared[:, size:])
    )
    leaning = (to_others - to_members) / np.maximum(to_others, to_members)
    few = max(FEWEST_AT_EDGE, int(EDGE_SHARE * size))
    edge, beside = leaning[:size].argsort()[:few], size + to_members[size:].argsort()[: 2 * few]
    variances, axes = np.linalg.eigh(gram[:size, :size])
    variances = np.maximum(variances[::-1][:AXES], 1e-9 * variances[-1] + _TINY)
    along = gram[beside, :size] @ axes[:, ::-1][:, :AXES] / np.sqrt(variances)
    return Outline(
        # If outsiders too are nearer to the members, the group is only the core of their cloud.
        separation=float(leaning[:size].mean() - np.maximum(leaning[size:], 0).mean()),
        edge=float(leaning[edge].mean()),
        fringe=float(chosen[cloud.rows[edge]].mean() / max(chosen[cloud.rows[:size]].mean(), 1)),
        length=float(variances[0] / variances[1:].mean()),
        alignment=float(np.square(along).sum() / max(gram.diagonal()[beside].sum(), _TINY)),
    )


def column_share(cloud: Cloud) -> float:
    """The most that one column adds to the squared distance from the group's mean to its surroundings'."""
    own, others = cloud.points[: cloud.size], cloud.points[cloud.size :]
    shift = (own.sum(axis=0) / own.shape[0] - others.sum(axis=0) / others.shape[0]) ** 2
    return float(shift.max() / max(shift.sum(), 1e-30))


def dimension(gram: Floats, side: slice = slice(None)) -> float:
    """From the principal variances v of the first points' neighbourhoods: (sum of v^2)^3 / (sum of v^3)^2.

    That is exactly d for d equal variances, and is hardly raised by faint noise in many other directions.
    """
    within = gram[side, side]
    probes = PROBES if len(within) > BALL_POINTS else 1
    balls = (within.diagonal() - 2 * within[:probes]).argsort(axis=1)[:, :BALL_POINTS]
    local = within[balls[:, :, None], balls[:, None, :]]
    local -= local.mean(axis=1, keepdims=True)
    local -= local.mean(axis=2, keepdims=True)
    second, third = np.square(local).sum(axis=(1, 2)), (local @ local * local).sum(axis=(1, 2))
    return max(1.0, float(np.median(second**3 / np.maximum(third**2, 1e-300))))


def residual(gram: Floats) -> float:
    """The share of a typical point's squared distance to its neighbours that no blend of them explains.

    On a smooth surface a point is nearly a blend of its neighbours (Roweis and Saul, 2000).
    """
    probes = (np.arange(FITTED_POINTS) * ((len(gram) - 1) / (FITTED_POINTS - 1))).astype(np.intp)
    probes[-1], k = len(gram) - 1, min(RULE.neighbors, len(gram) - 1)
    near = (gram.diagonal() - 2 * gram[probes]).argsort(axis=1)[:, 1 : k + 1]
    shift = gram[probes[:, None], near] - gram[probes, probes][:, None] / 2
    steps = gram[near[:, :, None], near[:, None, :]] - shift[:, :, None] - shift[:, None, :]
    steps /= np.maximum(np.trace(steps, axis1=1, axis2=2) / k, 1e-30)[:, None, None]
    return float(np.median(1 / np.linalg.solve(steps + RIDGE * np.eye(k), np.ones(k)).sum(axis=1)))


def branching(neighbors: Ints, probes: Ints) -> float:
    """How many times more points two steps along the neighbour graph reach than one.

    About 2 on a curve, 3.5 on a sheet and 5 in a solid, however bent or noisy; 8 or more among word vectors.
    """
    n, first = len(neighbors), neighbors[probes, :BALL_POINTS]
    second = np.sort(neighbors[first, :BALL_POINTS].reshape(len(probes), -1))
    reached = 1 + sorted((second[:, 1:] != second[:, :-1]).sum(axis=1).tolist())[len(probes) // 2]
    # In a small space, steps land on the same points by chance; this undoes that.
    return -n * log1p(-min(reached, n - 1) / n) / first.shape[1]
