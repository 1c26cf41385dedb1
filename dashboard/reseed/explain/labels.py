"""Labels that might be merged, because their rows mingle, or split, because they lie in separate clusters."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints

LEAST_MIXED = 0.1
LEAST_PART, FEWEST_ROWS = 0.2, 5  # a share of its label's rows, and a number


class Mingled(NamedTuple):
    first: int
    second: int
    mixed: float
    """0 if no row of one has a neighbour in the other, and about 1 if the two labels were dealt at random."""


class Divided(NamedTuple):
    label: int
    clusters: tuple[int, int]
    parts: tuple[Ints, Ints]
    """The label's rows in each, the larger part first."""


def mingled(codes: Ints, neighbors: Ints, least: float = LEAST_MIXED) -> list[Mingled]:
    """The most mixed first. `codes` are -1 where a label is missing, and `neighbors` are each row's nearest.

    Links between two labels are counted against what chance would make of all the links within and between
    them. The side with fewer counts, so that a label is not mixed with each one that its strays point to.
    """
    sizes = np.bincount(codes[codes >= 0])
    own, theirs = np.repeat(codes, neighbors.shape[1]), codes[neighbors].ravel()
    known = (own >= 0) & (theirs >= 0)
    keys, counts = np.unique(own[known] * len(sizes) + theirs[known], return_counts=True)
    links = {
        divmod(key, len(sizes)): count for key, count in zip(keys.tolist(), counts.tolist(), strict=True)
    }

    def share(a: int, b: int) -> float:
        across, chance = links.get((a, b), 0), sizes[b] / (sizes[a] + sizes[b] - 1)
        return float(across and across / (across + links.get((a, a), 0)) / chance)

    pairs = [(a, b) for a, b in links if a < b and min(sizes[a], sizes[b]) >= FEWEST_ROWS]
    found = [Mingled(a, b, min(share(a, b), share(b, a), 1)) for a, b in pairs]
    return sorted((pair for pair in found if pair.mixed >= least), key=lambda pair: -pair.mixed)


def divided(codes: Ints, clusters: Sequence[Ints], points: Floats) -> list[Divided]:
    """Each label's most even division between two clusters that share no row.

    First come those that would take most from their label's variance: large parts, far apart.
    """
    sizes = np.bincount(codes + 1)[1:]
    holders: dict[int, list[tuple[int, int]]] = {}
    for number, members in enumerate(clusters):
        counts = np.bincount(codes[members] + 1, minlength=len(sizes) + 1)[1:]
        for label in np.flatnonzero(counts >= np.maximum(LEAST_PART * sizes, FEWEST_ROWS)).tolist():
            holders.setdefault(label, []).append((int(counts[label]), number))

    def evenness(pair: tuple[tuple[int, int], ...]) -> tuple[int, int, int]:
        (more, a), (fewer, b) = pair
        return -fewer, -more, len(clusters[a]) + len(clusters[b])

    found = []
    for label, held in holders.items():
        for (_, a), (_, b) in sorted(combinations(sorted(held, reverse=True), 2), key=evenness):
            if not np.isin(clusters[a], clusters[b]).any():
                first, second = (clusters[one][codes[clusters[one]] == label] for one in (a, b))
                found.append(Divided(label, (a, b), (first, second)))
                break

    def explained(one: Divided) -> float:
        first, second = one.parts
        gap = points[first].mean(axis=0) - points[second].mean(axis=0)
        return float(gap @ gap * len(first) * len(second) / (len(first) + len(second)) / sizes[one.label])

    return sorted(found, key=explained, reverse=True)
