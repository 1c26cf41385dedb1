"""The cuts of the one tree: flat groupings that hold every row, of which finer ones nest in coarser."""

from dataclasses import replace

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.tree.hierarchy import Tree
from reseed.trust.verdict import Cluster, Neighbor

FEWEST_FIRST, MOST_FIRST = 8, 25


def cut(tree: Tree, count: int) -> Ints:
    """The `count` nodes that are left when the last joins are undone."""
    kept = len(tree.parent) - count + 1
    return np.flatnonzero(tree.parent[:kept] >= kept) if count > 1 else tree.parent[-1:]


def first(tree: Tree, listed: list[Cluster]) -> int:
    n = int(tree.size[-1])
    outer = [one for one in listed if one.trusted and not (one.parent and one.parent.trusted)]
    if len(outer) < FEWEST_FIRST and sum(len(one.members) for one in outer) > 0.9 * n:
        return max(len(outer), 2)
    return max(min(max(len(outer), FEWEST_FIRST), 16, n // 12), 2)


def offered(tree: Tree, first: int) -> tuple[int, ...]:
    counts = (first // 2, first, 2 * first, 4 * first, 8 * first)
    return tuple(count for count in counts if count == first or 2 <= count <= tree.size[-1] // 12)


def related(groups: list[Cluster], listed: list[Cluster]) -> list[Cluster]:
    """The groups, trusted and large ones first, each with its neighbour and the trusted parts it hides."""
    groups = sorted(groups, key=lambda one: (not one.trusted, -len(one.members)))
    number = np.empty(sum(len(one.members) for one in groups), np.intp)
    for place, one in enumerate(groups):
        number[one.members] = place

    def told(one: Cluster) -> Cluster:
        inside = [
            part
            for part in listed
            if part.trusted
            and len(part.members) < 0.8 * len(one.members)
            and np.isin(part.members, one.members).mean() > 0.8
        ]
        one = replace(one, parts=tuple(part for part in inside if part.parent not in inside))
        votes = np.bincount(number[one.profile.beside if one.profile else one.members], minlength=len(groups))
        votes[number[one.members[0]]] = 0
        other = groups[votes.argmax()]
        return replace(one, neighbor=Neighbor(other.members, other.name)) if votes.any() else one

    return [told(one) for one in groups]
