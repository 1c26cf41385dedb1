"""Whether a group stands apart from its surroundings by more than a clump picked from noise does.

Any group that was picked for being close is closer than a random one. So the group and its surroundings
are replaced by one Gaussian of the same shape, and draws from it are searched for a clump of the same size.
The idea is SigClust's (Liu, Hayes, Nobel and Marron, 2008), made local.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed.trust.measures.region import CLOUD_POINTS, Cloud

NEAREST = 8
"""The neighbours on each side that a point's silhouette averages over."""
SEARCH_STEPS = 3
KNOT_POINTS = 9
"""Up to this size, the best clump in noise may be a chance knot anywhere, and not an end of the cloud."""
DRAWS = 8
_FAR = float(np.finfo(np.float32).max)  # kernels may not hold infinity


class Support(NamedTuple):
    separation: float
    chance: tuple[float, ...]
    lookalike: Floats
    """The dot products of one draw."""

    @property
    def score(self) -> float:
        """Standard deviations above chance."""
        mean = sum(self.chance) / len(self.chance)
        variance = sum((value - mean) ** 2 for value in self.chance) / (len(self.chance) - 1)
        return (self.separation - mean) / max(variance**0.5, 1e-4)


def measure_support(cloud: Cloud, spectrum: Floats) -> Support:
    size, spread = cloud.size, np.sqrt(variances(spectrum, len(cloud.points))).astype(np.float32)
    noise = _noise()[:, : len(cloud.points), : len(spread)]
    grams = np.empty((DRAWS, len(cloud.points), len(cloud.points)), np.float32)
    for draw, gram in zip(noise, grams, strict=True):  # one at a time, they stay in the processor's cache
        stretched = draw * spread
        np.matmul(stretched, stretched.T, out=gram)
    orders = [_end_clump(grams, noise[:, :, 0] * spread[0], size)]
    if size <= KNOT_POINTS:
        orders.append(_knot(grams, size))
    chance = np.max([separations(grams, order, size) for order in orders], axis=0)
    own, first = separations(cloud.gram[None], np.arange(len(cloud.gram))[None], size), orders[0][0]
    return Support(float(own[0]), tuple(chance.tolist()), grams[0].take(first, axis=0).take(first, axis=1))


def variances(seen: Floats, count: int) -> Floats:
    """The principal variances, largest first, less the unevenness that sampling alone adds.

    A draw adds that unevenness again, and would otherwise hold stronger clumps than the cloud's own source.
    """
    mean = seen.mean()
    uneven = float(((seen - mean) ** 2).sum())
    sampling = float(seen.sum()) ** 2 / count
    return mean + (seen - mean) * np.sqrt(max(0.0, 1 - sampling / max(uneven, 1e-300)))


@cache
def _noise() -> Floats:
    """Every group is compared with the same draws, each stretched to its own shape."""
    return np.random.default_rng(0).standard_normal((DRAWS, CLOUD_POINTS, CLOUD_POINTS), np.float32)


def _knot(grams: Floats, size: int) -> Ints:
    """For each draw, an order that starts with the `size` neighbours that stand clearest of the next."""
    square = grams.diagonal(axis1=1, axis2=2).copy()
    ranked = square[:, None, :] / 2 - grams  # orders each row as its distances do
    ranked.sort()
    squared = 2 * ranked[:, :, : 2 * size] + square[:, :, None]
    sharpness = squared[:, :, size:].sum(axis=2) / (squared[:, :, 1:size].sum(axis=2) + 1e-30)
    return (square / 2 - grams[np.arange(len(grams)), sharpness.argmax(axis=1)]).argsort()


def _end_clump(grams: Floats, along: Floats, size: int) -> Ints:
    """For each draw, an order that starts with one end of its longest axis, moved as in k-means."""
    each = np.arange(len(grams))[:, None]
    order = along.argpartition(size)
    for _ in range(SEARCH_STEPS):
        contrast = np.full(along.shape, 1 / (along.shape[1] - size), np.float32)
        contrast[each, order[:, :size]] = -1 / size
        order = (contrast[:, None, :] @ grams)[:, 0].argpartition(size)
    return order


def separations(grams: Floats, orders: Ints, size: int) -> Floats:
    """For each cloud's dot products, a local silhouette of the first `size` in its order, from -1 to 1.

    It says how much nearer members are to their nearest members than to their nearest outsiders. If
    outsiders too are nearer to the members, the group is only the core of their cloud, and that is deducted.
    """
    clouds, count = orders.shape
    k = min(NEAREST, size - 1, count - size - 1)
    nearest = np.full((clouds, 2, NEAREST * CLOUD_POINTS), _FAR, np.float32)
    _keep_nearest(grams, orders, size, np.empty(count, np.float32), nearest)
    nearest = nearest.reshape(clouds, 2, NEAREST, CLOUD_POINTS)[:, :, :k, :count]
    squared = nearest + grams.diagonal(axis1=1, axis2=2).copy()[:, None, None]
    to_members, to_others = np.sqrt(np.maximum(squared, 1e-30)).sum(axis=2).swapaxes(0, 1)
    leaning = ((to_others - to_members) / np.maximum(to_others, to_members))[
        np.arange(clouds)[:, None], orders
    ]
    return leaning[:, :size].sum(axis=1) / size - np.maximum(leaning[:, size:].sum(axis=1), 0) / (
        count - size
    )


@kernel
def _keep_nearest(grams: Floats, orders: Ints, size: int, offered: Floats, nearest: Floats) -> None:
    """Each point's least squared distances to either side, less its own squared length, in rising order.

    One point is offered to all the lists at once. They lie a fixed step apart, so that this vectorises.
    """
    count = len(offered)
    for cloud in range(len(grams)):
        for place in range(count):
            point, side = orders[cloud, place], int(place >= size)
            square = grams[cloud, point, point]
            for i in range(count):
                offered[i] = square - grams[cloud, point, i] - grams[cloud, point, i]
            offered[point] = _FAR
            for i in range(min(count, CLOUD_POINTS)):
                value = offered[i]
                for rank in range(NEAREST):
                    held = nearest[cloud, side, rank * CLOUD_POINTS + i]
                    nearest[cloud, side, rank * CLOUD_POINTS + i] = held if held < value else value
                    value = value if held < value else held
