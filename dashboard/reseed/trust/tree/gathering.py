"""Gather the groups that many maps draw, each once."""

from collections.abc import Callable, Iterator

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.rule import RULE
from reseed.trust.tree.candidates import MIN_HEIGHT, least_visible, proposals
from reseed.trust.tree.forest import Forest, Match
from reseed.trust.tree.hierarchy import Tree

TWINS = 0.85
"""Groups that overlap this much are one group."""


def gather(
    forest: Forest,
    survives: Callable[[Match], bool],
    cohesion: Callable[[Ints], float],
    tick: Callable[[], None],
) -> list[Ints]:
    """Every branch of every map is looked up in the others, and takes the members that most of them give it.

    So a group's border depends on no one map. Those that the maps agree on best come first.
    """
    ranked = sorted(
        (faintness, number, node)
        for number, tree in enumerate(forest.trees)
        for faintness, node in _by_faintness(tree)
    )
    seen: set[tuple[int, int]] = set()
    found: dict[bytes, tuple[float, Ints]] = {}

    def is_grain(members: Ints, least: float) -> bool:
        """Any large cloud has hundreds of clumps too small to see, and few are worth measuring."""
        return len(members) < least_visible(forest.n) and cohesion(members) < least

    def look_up(members: Ints) -> Match:
        match = forest.match(members)
        same = (match.overlaps >= TWINS - 0.05).nonzero()[0]
        seen.update(zip(same.tolist(), match.nodes[same].tolist(), strict=True))
        return match

    for _, number, node in ranked:
        if (number, node) in seen or is_grain(branch := forest.members(number, node), RULE.cohesion):
            continue
        tick()
        match = look_up(branch)
        if match.overlaps.sum() / len(forest.trees) < RULE.perplexity_overlap - 0.05:
            continue
        members = forest.majority(match)
        if RULE.smallest <= len(members) <= forest.n - RULE.smallest and members.tobytes() not in found:
            match = look_up(members)
            agreement = match.overlaps.sum() / len(forest.trees)
            wanted = not is_grain(members, 2 * RULE.seed_overlap - agreement) and survives(match)
            found[members.tobytes()] = (agreement if wanted else 0.0), members
    best_first = sorted(found.values(), key=lambda each: -each[0])
    return _without_twins([members for fit, members in best_first if fit], forest.n)


def _by_faintness(tree: Tree) -> Iterator[tuple[float, int]]:
    """Each proposal, after its height as a share of its parent's."""
    nodes = proposals(tree)
    shares = tree.height[nodes] / np.maximum(tree.height[tree.parent[nodes]], MIN_HEIGHT)
    return zip(shares.tolist(), nodes, strict=True)


def _without_twins(groups: list[Ints], n: int) -> list[Ints]:
    kept: list[Ints] = []
    sizes, inside = np.empty(len(groups)), np.zeros(n, bool)
    for members in groups:
        inside[members], size, known = True, len(members), sizes[: len(kept)]
        alike = (kept[other] for other in np.flatnonzero((TWINS * size <= known) & (known <= size / TWINS)))
        overlaps = ((np.count_nonzero(inside[other]), len(other)) for other in alike)
        if not any(shared >= TWINS * (size + length - shared) for shared, length in overlaps):
            sizes[len(kept)] = size
            kept.append(members)
        inside[members] = False
    return kept
