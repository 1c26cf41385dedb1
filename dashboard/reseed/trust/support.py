"""Whether a group stands apart in the full space by more than a clump picked from noise does."""

from typing import NamedTuple

import numpy as np

from reseed.arrays import Floats, Ints, Mask

SUPPORT = 3.0
"""Standard deviations by which a group must beat chance."""
DRAWS = 19
MOST_POINTS = 200
NEAREST = 8


class Support(NamedTuple):
    separation: float
    chance: tuple[float, ...]

    @property
    def score(self) -> float:
        return float((self.separation - np.mean(self.chance)) / max(float(np.std(self.chance)), 1e-6))


def measure_support(points: Floats, members: Ints) -> Support | None:
    """None when the group or the rest is too small to measure."""
    rng = np.random.default_rng(0)
    inside = np.zeros(len(points), bool)
    inside[members] = True
    probes = points[rng.permutation(members)[:MOST_POINTS]]
    reach = (np.einsum("ij,ij->i", probes, probes) - 2 * points @ probes.T).min(axis=1)
    reach += np.einsum("ij,ij->i", points, points)
    around = np.argsort(np.where(inside, -np.inf, reach))[: max(3 * len(members), 60)]
    around = rng.permutation(around)[:MOST_POINTS]
    mine = inside[around]
    k = min(NEAREST, mine.sum() - 1, (~mine).sum() - 1)
    if k < 3:
        return None
    cloud = points[around] - points[around].mean(axis=0)
    spread = np.sqrt(np.abs(np.linalg.eigvalsh(cloud @ cloud.T))[::-1][: points.shape[1]] / len(cloud))
    chance = []
    for _ in range(DRAWS):
        draw = rng.standard_normal((len(cloud), len(spread)), np.float32) * spread
        chance.append(_best_cut(draw, int(mine.sum()), k))
    return Support(_separation(_distances(cloud), mine, k), tuple(chance))


def _distances(cloud: Floats) -> Floats:
    square = np.einsum("ij,ij->i", cloud, cloud)
    distances = np.sqrt(np.maximum(square[:, None] + square - 2 * cloud @ cloud.T, 1e-12))
    np.fill_diagonal(distances, np.inf)
    return distances


def _best_cut(cloud: Floats, size: int, k: int) -> float:
    distances, score = _distances(cloud), cloud[:, 0]
    for _ in range(4):
        inside = score.argsort().argsort() < size
        near, far = (np.sort(distances[:, side])[:, :3].mean(axis=1) for side in (inside, ~inside))
        score = near - far
    return _separation(distances, inside, k)


def _separation(distances: Floats, inside: Mask, k: int) -> float:
    near, far = (np.sort(distances[inside][:, side])[:, :k].mean(axis=1) for side in (inside, ~inside))
    return float(np.mean((far - near) / np.maximum(near, far)))
