"""The clumps that a person sees in a map, read from its density tree."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints, Mask
from reseed.trust.rule import RULE
from reseed.trust.tree.hierarchy import Tree

MIN_SIZE = 10
"""The fewest points that make a clump in a map of about a thousand."""
POINTS_PER_MEMBER = 80
"""In a smaller map the eye sees smaller clumps: down to one member for this many points."""
LEAST_SHARE = 0.004
"""In a larger map, a clump with less than this share of the points is mere grain."""
MOST_DETAILS = 500
"""A large map has thousands of grains that stand a little clear, and judging each takes time."""
GIANT_SHARE, PART_SHARE = 0.6, 0.25
"""When one clump holds most of a map, the eye sees the smaller clumps inside it too."""
ISLAND = 1.4
"""The clearance of an island."""
MIN_HEIGHT = 1e-9
"""Stands in for the distance between points that coincide, whose density would be infinite."""


class Clumps(NamedTuple):
    """The rows of each clump in one map. Any two are disjoint, or one holds the other."""

    chosen: list[Ints]
    """HDBSCAN's choice."""
    parts: list[Ints]
    """Its choice inside clumps that hold much of the map."""
    islands: list[Ints]
    """Branches that stand clear at any level of the tree, coarser or finer, and clumps too small to see."""


class Branches(NamedTuple):
    """HDBSCAN's condensed tree: the root, and both sides of every split into two large parts.

    Branches are in falling order of node, so the root is first and parents precede their children.
    """

    node: Ints
    parent: Ints
    """An index into these arrays. The root is its own parent."""
    stability: Floats
    """The branch's excess of mass: how long its points stay in it as the density rises."""


def condense(tree: Tree, min_size: int) -> Branches:
    """Drop the splits that only shed a few points."""
    nodes = np.arange(len(tree.parent))
    root = nodes[-1]
    large = tree.size >= min_size
    large_children = np.bincount(tree.parent[:-1], large[:-1], len(nodes))
    opens = large & (large_children[tree.parent] == 2)
    opens[root] = True

    top = np.where(opens, nodes, tree.parent)
    while not opens[top].all():
        top = top[top]
    node = nodes[opens][::-1]
    index = np.zeros(len(nodes), np.intp)
    index[node] = np.arange(len(node))

    # A large node lives from the density at which its parent splits to that at which it does.
    density = 1 / np.maximum(tree.height.astype(np.float64), MIN_HEIGHT)
    mass = np.where(large, tree.size * (density - density[tree.parent]), 0)
    stability = np.asarray(np.bincount(index[top], mass, len(node)), np.float64)
    return Branches(node, index[top[tree.parent[node]]], stability)


def most_stable(branches: Branches, allowed: Mask) -> list[int]:
    """The disjoint allowed branches with the most stability in all: HDBSCAN's choice."""
    count = len(branches.node)
    below, wins = np.zeros(count), np.zeros(count, bool)
    for branch in range(count - 1, 0, -1):
        wins[branch] = allowed[branch] and branches.stability[branch] >= below[branch]
        below[branches.parent[branch]] += branches.stability[branch] if wins[branch] else below[branch]
    covered = np.zeros(count, bool)
    for branch in range(1, count):
        above = branches.parent[branch]
        covered[branch] = covered[above] or wins[above]
    return np.flatnonzero(wins & ~covered).tolist()


def least_visible(n: int) -> int:
    """The fewest points that the eye takes for a clump in a map of n (HDBSCAN's `min_cluster_size`)."""
    return max(min(max(n // POINTS_PER_MEMBER, RULE.smallest), MIN_SIZE), round(LEAST_SHARE * n))


def _clumps_and_parts(tree: Tree, branches: Branches) -> tuple[set[int], set[int]]:
    n, size = tree.size[-1], tree.size[branches.node]
    clumps = set(branches.node[most_stable(branches, size > 0)].tolist())
    parts = set(branches.node[most_stable(branches, size <= PART_SHARE * n)].tolist()) - clumps
    if any(tree.size[node] > GIANT_SHARE * n for node in clumps):
        return clumps | parts, set()
    return clumps, parts


def find_clumps(tree: Tree) -> Clumps:
    n = int(tree.size[-1])
    branches = condense(tree, least_visible(n))
    clumps, parts = _clumps_and_parts(tree, branches)
    islands = (_islands(tree, branches).keys() | _details(tree)) - clumps
    row = tree.leaves()

    def members(nodes: set[int]) -> list[Ints]:
        largest_first = sorted(nodes, key=lambda node: (-tree.size[node], node))
        return [np.sort(row[tree.start[node] :][: tree.size[node]]) for node in largest_first]

    return Clumps(members(clumps), members(parts), members(islands))


def _details(tree: Tree) -> set[int]:
    """What one sees on zooming in: the clearest small islands and, in a large map, small clumps."""
    n = int(tree.size[-1])
    clearance = _islands(tree, condense(tree, RULE.smallest)) | _knots(tree)
    if least_visible(n) > MIN_SIZE:
        fine = condense(tree, MIN_SIZE)
        chosen = most_stable(fine, tree.size[fine.node] <= PART_SHARE * n)
        clearance |= zip(fine.node[chosen].tolist(), _clearance(tree, fine)[chosen].tolist(), strict=True)
    # A few points stand clear by chance far more often than many do.
    ranked = sorted(clearance, key=lambda node: (-tree.size[node] * np.log(clearance[node]), node))
    return set(ranked[:MOST_DETAILS])


def _knots(tree: Tree) -> dict[int, float]:
    """Islands whose nearest company is a few stray points, which the condensed tree does not split off."""
    clearance = tree.height[tree.parent] / np.maximum(tree.height, MIN_HEIGHT)
    nodes = np.flatnonzero((clearance > ISLAND) & (tree.size >= RULE.smallest) & (tree.size < MIN_SIZE))
    return dict(zip(nodes.tolist(), clearance[nodes].tolist(), strict=True))


def _islands(tree: Tree, branches: Branches) -> dict[int, float]:
    pairs = zip(branches.node.tolist(), _clearance(tree, branches).tolist(), strict=True)
    return {node: clearance for node, clearance in list(pairs)[1:] if clearance > ISLAND}


def _clearance(tree: Tree, branches: Branches) -> Floats:
    """How many times farther each branch lies from the rest of the map than its parts from each other."""
    born = np.maximum(tree.height[tree.parent[branches.node]], MIN_HEIGHT)
    # A branch holds together down to its own split or, if it has none, to its mean point's departure.
    holds = 1 / (branches.stability / tree.size[branches.node] + 1 / born)
    holds[branches.parent[1:]] = born[1:]
    return born / holds
