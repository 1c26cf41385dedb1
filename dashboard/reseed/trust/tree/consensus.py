"""Which nodes of the tree are judged, and which of those a reader should see."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Ints
from reseed._util.threads import Tick
from reseed.trust.measures.examiner import Examiner
from reseed.trust.rule import LUMP, RULE
from reseed.trust.tree.clumps import least_visible
from reseed.trust.tree.forest import Forest, Match
from reseed.trust.tree.levels import Dendrogram
from reseed.trust.tree.listing import is_same, mere_union
from reseed.trust.tree.strays import without_strays
from reseed.trust.verdict import Cluster

TWINS = 0.85
"""Of two nested nodes, one with this share of the other is the same group, and only one is judged."""
LARGER_TWIN = 0.2
"""The agreement that a node is credited with for being e times as large. A level shows the larger twin."""
MOST_GRAINS = 500
"""A large cloud has thousands of clumps too small to see, and judging each takes time."""
NOTABLE, UNANIMOUS = 0.8, 0.9
"""The agreement from which a blended group is listed, and the same inside a trusted cluster."""
ALIKE = 0.6
"""A blended group is not listed if it nests with a better one, and the smaller has this share."""


class Candidate(NamedTuple):
    node: int
    rows: Ints
    """The node's rows without its strays: those that are judged."""
    agreement: float
    notable: bool = False
    """Whether it is worth a look even if no gap sets it apart."""


def candidates(
    tree: Dendrogram, forest: Forest, examiner: Examiner, survives: Callable[[Match], bool], tick: Tick
) -> list[Candidate]:
    """The nodes that the maps draw, each group once, those that they agree on best first."""
    visible, found = least_visible(tree.n), []
    for node in np.flatnonzero((tree.size >= RULE.smallest) & (tree.size <= tree.n - RULE.smallest)).tolist():
        tick()
        is_grain = len(members := tree.rows(node)) < visible
        if is_grain and examiner.cohesion(members) < RULE.cohesion:
            continue
        rows, match = without_strays(examiner.space, forest, members)
        agreement = float(match.overlaps.mean())
        if survives(match) and not (is_grain and examiner.cohesion(rows) + agreement < 2 * RULE.seed_overlap):
            found.append(Candidate(node, rows, agreement))
    found.sort(key=lambda one: -one.agreement - LARGER_TWIN * np.log(tree.size[one.node]))
    found = sorted(_each_once(tree, found, TWINS), key=lambda one: -one.agreement)
    large = [one for one in found if tree.size[one.node] >= visible]
    notable = {one.node for one in _each_once(tree, large, ALIKE) if one.agreement >= NOTABLE}
    grains = [one for one in found if tree.size[one.node] < visible][:MOST_GRAINS]
    return [one._replace(notable=one.node in notable) for one in large] + grains


def _each_once(tree: Dendrogram, best_first: Sequence[Candidate], share: float) -> list[Candidate]:
    """Without those that nest with an earlier one, the smaller of the two having this share of the larger."""
    kept: list[Candidate] = []
    above, taken = set[int](), set[int]()
    for one in best_first:
        line, node = [], one.node
        while (
            node != tree.parent[node]
            and share * tree.size[node := int(tree.parent[node])] <= tree.size[one.node]
        ):
            line.append(node)
        if one.node not in above and taken.isdisjoint(line):
            kept.append(one)
            taken.add(one.node)
            above.update(line)
    return kept


def worth_listing(
    tree: Dendrogram, judged: Sequence[tuple[Candidate, Cluster]], is_core: Callable[[Ints, Ints], bool]
) -> list[int]:
    """The nodes of the trusted clusters, and of the blended ones that are more than any piece of a cloud."""
    visible, listed = least_visible(tree.n), dict[int, Cluster]()

    def around(node: int) -> list[Cluster]:
        nodes = np.fromiter(listed, np.intp)
        return [listed[other] for other in nodes[tree.holds(nodes, node)].tolist()]

    def inside(node: int) -> list[Cluster]:
        nodes = np.fromiter(listed, np.intp)
        return [listed[other] for other in nodes[tree.holds(node, nodes)].tolist()]

    def is_new(node: int, cluster: Cluster) -> bool:
        """Most of a trusted cluster borrows that cluster's gap, so there the whole is the one that stays."""
        rows = cluster.members
        return not (
            any(is_same(len(rows), len(other.members)) for other in around(node))
            or any(is_same(len(other.members), len(rows)) for other in inside(node))
            or any(other.trusted and is_core(rows, other.members) for other in around(node))
        )

    for one, cluster in sorted(judged, key=lambda pair: -pair[0].node):
        if cluster.trusted and is_new(one.node, cluster):
            listed[one.node] = cluster
    trusted = [cluster.members for cluster in listed.values()]
    # All that one island leaves over is apart from that island, but is no cluster.
    listed = {n: c for n, c in listed.items() if 2 * len(c.members) <= tree.n or not mere_union(c, trusted)}
    for one, cluster in judged:
        size, is_lump = len(cluster.members), (cluster.risk or 1) <= LUMP
        wanted = one.notable or is_lump
        if any(other.trusted for other in around(one.node)):  # every real cluster has grains inside it
            wanted = wanted and size >= 2 * RULE.neighbors and (is_lump or one.agreement >= UNANIMOUS)
        whole = 2 * size > tree.n and mere_union(cluster, trusted)
        if (
            cluster.kind == "blended"
            and size >= visible
            and wanted
            and not whole
            and is_new(one.node, cluster)
        ):
            listed[one.node] = cluster
    return list(listed)
