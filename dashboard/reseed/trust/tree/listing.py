"""Arrange clusters as a list in which any two are disjoint, or one holds the other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.rule import RULE
from reseed.trust.verdict import Cluster, Neighbor

SAME_CLUSTER = 0.8
"""Of two nested groups, one with more than this share of the other is the same cluster again."""


def is_same(small: int, large: int) -> bool:
    """Whether nested groups of these sizes are one cluster: what the larger adds is slight, or no group."""
    return small > SAME_CLUSTER * large or large - small < RULE.smallest


def repeats(members: Ints, known: list[Ints]) -> bool:
    """Whether one of `known` is nearly the same set. Groups that share a point must be nested."""
    for other in known:
        small, large = sorted((members, other), key=len)
        if is_same(len(small), len(large)) and small[0] in large:
            return True
    return False


def mere_union(cluster: Cluster, known: list[Ints]) -> bool:
    """Whether it holds two disjoint clusters of `known`, with no evidence that they belong together."""
    if any(check.name == "unity" for check in cluster.evidence):
        return False
    held = [rows for rows in known if len(rows) < len(cluster.members) and rows[0] in cluster.members]
    largest = max(held, key=len, default=cluster.members)
    return any(rows[0] not in largest for rows in held)


def nest(clusters: list[Cluster], n: int) -> list[Cluster]:
    """The clusters from the largest down, each knowing the smallest one that holds it."""
    nested: list[Cluster] = []
    holder = np.full(n, -1)
    for cluster in sorted(clusters, key=lambda cluster: (-len(cluster.members), cluster.members[0])):
        above = holder[cluster.members[0]]
        holder[cluster.members] = len(nested)
        nested.append(
            cluster if above < 0 else replace(cluster, parent=nested[above], depth=nested[above].depth + 1)
        )
    return nested


def outline(clusters: list[Cluster], n: int) -> list[Cluster]:
    """The clusters nested, each followed by those inside it: trusted first, then largest first."""
    children: dict[Cluster | None, list[Cluster]] = defaultdict(list)
    for cluster in sorted(nest(clusters, n), key=lambda cluster: not cluster.trusted):
        children[cluster.parent].append(cluster)

    def below(parent: Cluster | None) -> list[Cluster]:
        return [each for child in children[parent] for each in (child, *below(child))]

    return below(None)


class Directory:
    """Finds, among the clusters that a reader can look up, the one that lies beyond a group's border."""

    def __init__(self, clusters: Sequence[Cluster], n: int) -> None:
        self._clusters = sorted(clusters, key=lambda cluster: -len(cluster.members))
        self._smallest = np.full(n, -1, np.int32)
        for place, cluster in enumerate(self._clusters):
            self._smallest[cluster.members] = place

    def neighbor(self, cluster: Cluster) -> Neighbor | None:
        """The one that holds most of the rows beyond its weakest border, unless more of them are in none."""
        if cluster.profile is None or not len(cluster.profile.beside):
            return None
        place = np.bincount(self._smallest[cluster.profile.beside] + 1).argmax() - 1
        if place < 0:
            return None
        other = self._clusters[place]
        shared = np.count_nonzero(np.isin(cluster.members, other.members, kind="table"))
        if 2 * shared > len(cluster.members):
            return Neighbor(other.members, other.name, surrounds=True)
        return Neighbor(other.members, other.name, distinct=other.trusted and not shared)


def parts_of(group: Cluster, listed: Sequence[Cluster]) -> tuple[Cluster, ...]:
    """The outermost trusted clusters inside a node of the tree. `listed` is in the order of `outline`."""
    parts: list[Cluster] = []
    for one in listed:
        if _within(one, group) and one.trusted and not (parts and _within(one, parts[-1])):
            again = one.span == group.span or (
                group.trusted and is_same(len(one.members), len(group.members))
            )
            parts += [] if again else [one]
    return tuple(parts)


def _within(inner: Cluster, outer: Cluster) -> bool:
    return outer.span[0] <= inner.span[0] and inner.span[1] <= outer.span[1]
