"""Whether a group turns up again in other maps: the seed and perplexity checks."""

from collections.abc import Mapping, Sequence
from statistics import median

from reseed.arrays import Ints
from reseed.compiled import kernel
from reseed.maps.run import Run
from reseed.trust.hierarchy import Tree

SEED_OVERLAP = 0.75
"""Hennig's band for a stable cluster (`clusterboot` in R's fpc)."""
LADDER_OVERLAP = 0.6
"""Hennig's band for a pattern. It is lower because another perplexity looks at another scale."""
CLOSE_OVERLAP = 0.07
"""An overlap this near its threshold may land on the other side with other seeds."""


def best_overlap(tree: Tree, members: Ints) -> float:
    """The highest Jaccard overlap between the group and any branch of the tree."""
    places = tree.start[members]
    rising = places.argsort()
    return _best_overlap(places[rising], members[rising], tree.parent, tree.start, tree.size)


@kernel
def _best_overlap(places: Ints, members: Ints, parent: Ints, start: Ints, size: Ints) -> float:
    """Climb from each member through the branches in which it comes first, so none is seen twice."""
    total, best = places.size, 0.0
    for first in range(total):
        node, last = members[first], first
        while (first == 0 or start[node] > places[first - 1]) and total - first > best * size[node]:
            while last < total and places[last] < start[node] + size[node]:
                last += 1
            best = max(best, (last - first) / (total + size[node] - (last - first)))
            if parent[node] == node:
                break
            node = parent[node]
    return best


def seed_runs(origin: Run | None, perplexities: Sequence[float], seeds: Sequence[int]) -> list[Run]:
    """The maps that the seed check needs: the origin's reseeds, or the whole sweep for an outside map."""
    rungs = perplexities if origin is None else [origin.perplexity]
    return [run for rung in rungs for seed in seeds if (run := Run(rung, seed)) != origin]


def ladder_runs(origin: Run | None, perplexities: Sequence[float], seeds: Sequence[int]) -> list[Run]:
    """The maps that the perplexity check needs: every seed on every rung but the origin's."""
    rungs = [rung for rung in perplexities if origin is None or rung != origin.perplexity]
    return [Run(rung, seed) for rung in rungs for seed in seeds]


def by_rung(overlaps: Mapping[Run, float], runs: Sequence[Run]) -> dict[float, float]:
    """The median overlap over seeds on each rung."""
    rungs: dict[float, list[float]] = {}
    for run in runs:
        rungs.setdefault(run.perplexity, []).append(overlaps[run])
    return {rung: median(values) for rung, values in rungs.items()}
