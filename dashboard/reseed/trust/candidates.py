"""The clumps that a person sees in a map, read from its density tree."""

from typing import NamedTuple

import numpy as np

from reseed.arrays import Floats, Ints, Mask
from reseed.trust.hierarchy import Tree

MIN_SIZE = 10
"""The fewest points that make a clump (HDBSCAN's `min_cluster_size`) in a large map."""
POINTS_PER_MEMBER = 80
"""In a smaller map the eye sees smaller clumps: down to one member for this many points."""
SMALLEST = 6
"""The fewest distinct points that can be trusted."""
GIANT_SHARE, PART_SHARE = 0.6, 0.25
"""When one clump holds most of a map, the eye sees the smaller clumps inside it too."""
ISLAND = 1.4
"""An island lies this many times farther from the rest of the map than its own parts from each other."""
MIN_HEIGHT = 1e-9
"""Stands in for the distance between points that coincide, whose density would be infinite."""


class Candidates(NamedTuple):
    """The rows of each candidate in one map. Any two are disjoint, or one holds the other."""

    clumps: list[Ints]
    """HDBSCAN's choice."""
    parts: list[Ints]
    """Its choice inside clumps that hold much of the map."""
    islands: list[Ints]
    """Branches that stand clear at any level of the tree, coarser or finer."""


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


def find_candidates(tree: Tree) -> Candidates:
    n = int(tree.size[-1])
    branches = condense(tree, min(max(n // POINTS_PER_MEMBER, SMALLEST), MIN_SIZE))
    size = tree.size[branches.node]
    clumps = set(branches.node[most_stable(branches, size > 0)].tolist())
    parts = set(branches.node[most_stable(branches, size <= PART_SHARE * n)].tolist()) - clumps
    if any(tree.size[node] > GIANT_SHARE * n for node in clumps):
        clumps, parts = clumps | parts, set()
    islands = (_islands(tree, branches) | _islands(tree, condense(tree, SMALLEST)) | _knots(tree)) - clumps
    row = np.argsort(tree.start[:n]).astype(np.int32)

    def members(nodes: set[int]) -> list[Ints]:
        largest_first = sorted(nodes, key=lambda node: (-tree.size[node], node))
        return [np.sort(row[tree.start[node] :][: tree.size[node]]) for node in largest_first]

    return Candidates(members(clumps), members(parts), members(islands))


def _knots(tree: Tree) -> set[int]:
    """Islands whose nearest company is a few stray points, which the condensed tree does not split off."""
    clear = tree.height[tree.parent] > ISLAND * tree.height
    return set(np.flatnonzero(clear & (tree.size >= SMALLEST) & (tree.size < MIN_SIZE)).tolist())


def _islands(tree: Tree, branches: Branches) -> set[int]:
    born = tree.height[tree.parent[branches.node]]
    # A branch holds together down to its own split or, if it has none, to its mean point's departure.
    holds = 1 / (branches.stability / tree.size[branches.node] + 1 / np.maximum(born, MIN_HEIGHT))
    holds[branches.parent[1:]] = born[1:]
    return set(branches.node[1:][(born > ISLAND * holds)[1:]].tolist())
