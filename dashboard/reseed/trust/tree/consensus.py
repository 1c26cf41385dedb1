"""One list from all the maps: which of the gathered groups a reader should see, and how they nest."""

from collections.abc import Callable
from math import prod

import numpy as np

from reseed._util.arrays import Ints
from reseed._util.threads import Spread, Tick
from reseed.trust.measures.examiner import Examiner
from reseed.trust.rule import RULE, decide, support_score
from reseed.trust.tree.candidates import clump_numbers, least_visible
from reseed.trust.tree.forest import Forest, Match
from reseed.trust.tree.gathering import gather
from reseed.trust.tree.listing import mere_union
from reseed.trust.tree.nesting import Nested
from reseed.trust.verdict import Cluster

MOST_LISTED = 145
"""Past this many entries, only trusted clusters that lie in no other are added."""
NEAR_MISS = 0.8
"""A blended group with this share of the score that it needs is worth a look."""
SEEN_SHARE = 0.2
"""A group that HDBSCAN picks in this share of the maps is one that people will ask about."""
UNANIMOUS = 0.95
"""Inside a trusted cluster, such a group is listed only if the maps agree on it this well."""


def consensus(
    forest: Forest,
    survives: Callable[[Match], bool],
    examiner: Examiner,
    judge: Callable[[Ints], Cluster],
    spread: Spread,
    tick: Tick,
) -> list[Cluster]:
    """The clusters that a reader should see, in no order. Any two are disjoint, or one holds the other."""
    clumps = _Clumps(forest)
    visible, shelf = least_visible(forest.n), Nested(forest.n, judge, examiner.is_core)
    groups = gather(forest, survives, examiner.cohesion, tick)

    def consider(groups: list[Ints]) -> None:
        """Once the list is full, only a trusted group that lies in no other can enter it."""
        full = len(shelf.clusters) >= MOST_LISTED
        tasks = [
            (members, not full and len(members) >= visible and clumps.often_seen(members))
            for members in groups
            if not (full and shelf.is_inside_trusted(members))
        ]
        found = []
        for members in examiner.prepare(tasks, spread, tick):
            tick()
            found.append(judge(members))
        for cluster in sorted(found, key=_rank):
            tick()
            alone = not shelf.is_inside_trusted(cluster.members)
            has_room = len(shelf.clusters) < MOST_LISTED or (alone and cluster.trusted)
            if has_room and _worth_listing(cluster, alone, visible, clumps):
                shelf.add(cluster)

    # Small groups come last, since any large one has many.
    consider([members for members in groups if len(members) >= 2 * visible])
    consider([members for members in groups if len(members) < 2 * visible])
    for cluster in list(shelf.clusters):
        tick()
        whole = _whole(cluster, shelf.clusters, forest.n)
        if whole is None or shelf.fitted(whole, shelf.clusters) is None or not survives(forest.match(whole)):
            continue
        if examiner.may_be_apart(whole) and (union := judge(whole)).trusted:
            shelf.add(union)
    trusted = [cluster.members for cluster in shelf.clusters if cluster.trusted]
    # All that one island leaves over is apart from that island, but is no cluster.
    return [c for c in shelf.clusters if 2 * len(c.members) <= forest.n or not mere_union(c, trusted)]


def _rank(cluster: Cluster) -> tuple[bool, float]:
    """First the trusted ones that the maps agree on best, and then the others from the finest up."""
    return not cluster.trusted, -(cluster.agreement or 0) if cluster.trusted else len(cluster.members)


def _worth_listing(cluster: Cluster, alone: bool, visible: int, clumps: "_Clumps") -> bool:
    """`alone` says that it lies in no trusted cluster."""
    size = len(cluster.members)
    if cluster.trusted:
        return size >= visible or not cluster.close_call
    # Every real cluster has grains inside it, no larger than a neighbourhood or two.
    if size < visible or (not alone and size < 2 * RULE.neighbors):
        return False
    plain = alone or (cluster.agreement or 0) >= UNANIMOUS
    return _notable(cluster) or (plain and clumps.often_seen(cluster.members))


def _notable(cluster: Cluster) -> bool:
    """Whether a blended group is more than any piece of a cloud is."""
    if cluster.kind != "blended" or cluster.measures is None:
        return False
    score, needed, reason = decide(cluster.measures, cluster.agreement or 0)[:3]
    return (reason == "score" and score >= NEAR_MISS * needed) or support_score(cluster.measures) > 0


class _Clumps:
    """The clumps that HDBSCAN picks in each map."""

    def __init__(self, forest: Forest) -> None:
        numbers = np.column_stack([clump_numbers(tree) for tree in forest.trees])
        self._shape = len(forest.trees), max(int(numbers.max()), 1) + 1
        self._cells = numbers + self._shape[1] * np.arange(len(forest.trees), dtype=np.int32)
        self._sizes = self._count(self._cells)

    def _count(self, cells: Ints) -> Ints:
        """For each map and clump, how many of these rows it holds."""
        return np.bincount(cells.ravel(), minlength=prod(self._shape)).reshape(self._shape)[:, 1:]

    def often_seen(self, members: Ints) -> bool:
        shared = self._count(self._cells[members])
        seen = shared >= RULE.seed_overlap * (len(members) + self._sizes - shared)
        return bool(np.count_nonzero(seen) >= SEEN_SHARE * len(seen))


def _whole(cluster: Cluster, listed: list[Cluster], n: int) -> Ints | None:
    """A blended cluster together with the listed one that it runs into."""
    if cluster.kind != "blended" or cluster.profile is None:
        return None
    beside = np.zeros(n, bool)
    beside[cluster.profile.beside] = True
    others = [
        other.members
        for other in listed
        if 2 * np.count_nonzero(beside[other.members]) > len(cluster.profile.beside)
        and cluster.members[0] not in other.members
    ]
    return np.union1d(cluster.members, max(others, key=len)) if others else None
