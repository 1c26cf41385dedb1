"""The shape of a group and its surroundings, from the dot products of a sample of both."""

from functools import cache
from math import log1p
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed.trust.measures.region import Cloud, squared_distances
from reseed.trust.measures.rows import median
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
AXES, ALL_AXES = 3, 12
"""The main axes, and all that are looked at. The last of those is taken for noise."""
FEW = 3
"""Of ways over a pass, or of members that an outsider faces. One alone may be chance."""
_TINY = 1e-150


class Outline(NamedTuple):
    """See `Measures`."""

    separation: float
    isolation: float
    fringe: float
    length: float
    alignment: float
    exposure: float
    saddle: float


def outline(cloud: Cloud, chosen: Ints) -> Outline:
    """`chosen` says for each point of the space how many others have it as a neighbour."""
    gram, size = cloud.gram, cloud.size
    squared = np.maximum(gram.diagonal() + gram.diagonal()[:, None] - 2 * gram, _TINY)
    np.fill_diagonal(squared, np.inf)
    k = min(NEAREST, size - 1, len(gram) - size - 1)
    members, others = np.sort(squared[:, :size]), np.sort(squared[:, size:])
    to_members, to_others = (np.sqrt(side[:, :k]).mean(axis=1) for side in (members, others))
    leaning = (to_others - to_members) / np.maximum(to_others, to_members)
    few = max(FEWEST_AT_EDGE, int(EDGE_SHARE * size))
    edge, beside = leaning[:size].argsort()[:few], size + to_members[size:].argsort()[: 2 * few]
    variances, axes = np.linalg.eigh(gram[:size, :size])
    variances = np.maximum(variances[::-1][:AXES], 1e-9 * variances[-1] + _TINY)
    along = gram[beside, :size] @ axes[:, ::-1][:, :AXES] / np.sqrt(variances)

    # A way over the border is as sparse as its longest part: the step, or the room round either end.
    k = _width(cloud)
    room = np.sort(np.hstack([members[:, :k], others[:, :k]]))[:, k - 1]
    ways = np.maximum(squared[:size, size:], np.maximum(room[:size, None], room[size:])).min(axis=1)
    beyond = np.sort(room[size:][members[size:, 0].argsort()[: max(size, 15)]])
    return Outline(
        # If outsiders too are nearer to the members, the group is only the core of their cloud.
        separation=float(leaning[:size].mean() - np.maximum(leaning[size:], 0).mean()),
        isolation=1 / max(1 - float(leaning[edge].mean()), 1e-6),
        fringe=float(chosen[cloud.rows[edge]].mean() / max(chosen[cloud.rows[:size]].mean(), 1)),
        length=float(variances[0] / variances[1:].mean()),
        alignment=float(np.square(along).sum() / max(gram.diagonal()[beside].sum(), _TINY)),
        exposure=float((squared[size:, :size] <= members[size:, FEW - 1, None]).any(axis=0).mean()),
        saddle=float(np.exp(np.log(np.sort(ways)[:FEW] / beyond[len(beyond) // 4]).mean() / 2)),
    )


def _width(cloud: Cloud) -> int:
    """The neighbours that count within a sample."""
    return min(10, max(cloud.size // 3, 3), len(cloud.gram) - 2)


class Build(NamedTuple):
    """See `Measures`."""

    flatness: float
    richness: float
    knit: float


def build(cloud: Cloud) -> Build:
    """From the principal axes of the whole sample. Noise would link the far ends of a stretch of a path."""
    gram, size, k = cloud.gram - cloud.gram.mean(axis=0), cloud.size, _width(cloud)
    gram -= gram.mean(axis=1, keepdims=True)
    gram = (gram / max(np.trace(gram), _TINY)).astype(np.float32)
    span = _start(len(gram))
    for _ in range(3):
        span = np.linalg.qr(gram @ span)[0]
    shares, turn = np.linalg.eigh(span.T @ gram @ span)
    shares = np.maximum(shares[::-1][:ALL_AXES], 1e-12)
    signal = np.maximum(shares - 1.5 * shares[-1] * (len(shares) == ALL_AXES), 0)
    signal[0] = max(signal[0], 0.01 * shares[0])
    points = span @ turn[:, ::-1][:, :ALL_AXES] * np.sqrt(signal)

    squared = squared_distances(points[:size], points)
    np.fill_diagonal(squared, np.inf)
    links = (squared[:, :size] <= np.sort(squared)[:, k - 1, None]).astype(np.float32)
    links = links + links.T + 1e-3 * k / size
    scale = links.sum(axis=1) ** -0.5
    mixing = 1 - np.linalg.eigvalsh(links * scale * scale[:, None])[-2]
    return Build(float(shares[:AXES].sum()), float(shares[AXES:].sum() / shares.sum()), float(mixing))


@cache
def _start(rows: int) -> Floats:
    return np.random.default_rng(0).standard_normal((rows, min(ALL_AXES + 4, rows)), np.float32)


def kinship(cloud: Cloud) -> float:
    """How alike the ways are in which members and outsiders vary: the cosine of their covariances."""
    size, gram = cloud.size, cloud.gram.copy()
    gram[:, size:] -= gram[:, size:].mean(axis=1, keepdims=True)
    gram[size:] -= gram[size:].mean(axis=0)
    np.fill_diagonal(gram, 0)  # a point's product with itself is mostly its noise
    gram = np.square(gram / max(np.abs(gram).max(), _TINY))
    own, others, across = gram[:size, :size].mean(), gram[size:, size:].mean(), gram[:size, size:].mean()
    return float(across / max(np.sqrt(own * others), _TINY))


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
    return max(1.0, median(second**3 / np.maximum(third**2, 1e-300)))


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
    return median(1 / np.linalg.solve(steps + RIDGE * np.eye(k), np.ones(k)).sum(axis=1))


def branching(neighbors: Ints, probes: Ints) -> float:
    """How many times more points two steps along the neighbour graph reach than one.

    About 2 on a curve, 3.5 on a sheet and 5 in a solid, however bent or noisy; 8 or more among word vectors.
    """
    n, first = len(neighbors), neighbors[probes, :BALL_POINTS]
    second = np.sort(neighbors[first, :BALL_POINTS].reshape(len(probes), -1))
    reached = 1 + sorted((second[:, 1:] != second[:, :-1]).sum(axis=1).tolist())[len(probes) // 2]
    # In a small space, steps land on the same points by chance; this undoes that.
    return -n * log1p(-min(reached, n - 1) / n) / first.shape[1]
