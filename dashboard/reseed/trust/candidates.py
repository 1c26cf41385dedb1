"""The clumps that a person sees in a map, read from its density tree."""

from typing import NamedTuple

import numpy as np

from reseed.arrays import Floats, Ints
from reseed.trust.hierarchy import Tree

MIN_SIZE = 10
"""The fewest points that make a cluster (HDBSCAN's `min_cluster_size`)."""
GIANT_SHARE = 0.25
"""A clump with more than this share of the map is also searched for clumps inside it."""
MIN_HEIGHT = 1e-9
"""Stands in for the distance between points that coincide, whose density would be infinite."""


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


def most_stable(branches: Branches, allowed: np.ndarray) -> list[int]:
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


def find_candidates(tree: Tree) -> list[Ints]:
    """The members of each clump, largest first. Two clumps are disjoint, or one holds the other."""
    n = int(tree.size[-1])
    branches = condense(tree, MIN_SIZE)
    size = tree.size[branches.node]
    chosen = {*most_stable(branches, size > 0), *most_stable(branches, size <= GIANT_SHARE * n)}
    row = np.argsort(tree.start[:n])
    nodes = branches.node[sorted(chosen, key=lambda branch: (-size[branch], branch))]
    return [np.sort(row[tree.start[node] : tree.start[node] + tree.size[node]]) for node in nodes]
