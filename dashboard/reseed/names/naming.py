"""A user's names on one study: which of its clusters each name belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from reseed._util.arrays import Ints
from reseed._util.lazy import cached_property
from reseed.names.marks import Mark, Names
from reseed.trust.tree.listing import Directory
from reseed.trust.verdict import Cluster, called

SAME = 2 / 3  # the Jaccard overlap from which a cluster is a named group over again
FEWEST_SHARED = 3  # rows, unless the group is smaller


@dataclass(frozen=True, eq=False)
class Naming:
    names: Names
    rows: Ints
    """The row of the whole space that each point of the study is."""
    total: int
    _pairs: dict[tuple[Cluster, ...], dict[Cluster, Mark]] = field(default_factory=dict, init=False)

    @cached_property
    def _points(self) -> Ints:
        points = np.full(self.total, -1, np.int32)
        points[self.rows] = np.arange(len(self.rows))
        return points

    def points(self, rows: Ints) -> Ints:
        """Those of the rows that are mapped, as rising points."""
        found = self._points[rows]
        return np.sort(found[found >= 0]).astype(np.int64)

    def pairs(self, clusters: Sequence[Cluster]) -> dict[Cluster, Mark]:
        """Each group goes to the one cluster of a list that is most like it, if any is like it enough.

        Only rows that are mapped now, and were when the group was picked, can tell. So a name given in one
        sample finds its cluster in another. A group that holds every point is none of their parts.
        """
        if not self.names.marks or not clusters:
            return {}
        if (key := tuple(clusters)) not in self._pairs:
            self._pairs[key] = self._paired(clusters)
        return self._pairs[key]

    def _paired(self, clusters: Sequence[Cluster]) -> dict[Cluster, Mark]:
        groups = self.names.groups
        members = np.concatenate([cluster.members for cluster in clusters])
        sizes = np.array([len(cluster.members) for cluster in clusters])
        shape = len(clusters), len(self.rows)
        holders = csr_array((np.ones(len(members), np.int32), members, [0, *sizes.cumsum()]), shape).T.tocsr()
        seen, likenesses = {id(None): sizes}, []
        for number, group in enumerate(groups):
            if group.among is not None and id(group.among) not in seen:
                seen[id(group.among)] = holders[self.points(group.among)].sum(axis=0)
            if 0 < len(points := self.points(group.rows)) < len(self.rows):
                shared = holders[points].sum(axis=0)
                overlaps = shared / (seen[id(group.among)] + len(points) - shared)
                alike = (overlaps >= SAME) & (shared >= min(FEWEST_SHARED, len(group.rows)))
                likenesses += [(-overlaps[i], sizes[i], -number, i) for i in np.flatnonzero(alike).tolist()]
        paired: dict[Mark, Cluster] = {}
        taken = set()
        for _, _, number, i in sorted(likenesses):
            if groups[-number] not in paired and i not in taken:
                paired[groups[-number]] = clusters[i]
                taken.add(i)
        return {cluster: group for group, cluster in paired.items()}

    def group_of(self, points: Ints, listed: Sequence[Cluster]) -> Mark | None:
        """The group that a selection stands for: that of the listed cluster which it is, or its own rows."""
        for cluster, group in self.pairs(listed).items():
            if np.array_equal(cluster.members, points):
                return group
        same = (group for group in reversed(self.names.groups) if len(group.rows) >= len(points))
        return next((group for group in same if np.array_equal(self.points(group.rows), points)), None)

    def renamed(self, clusters: Sequence[Cluster]) -> list[Cluster]:
        """A list of clusters under the user's names, as are their parents, parts and neighbours."""
        every = [*clusters, *(part for cluster in clusters for part in cluster.parts)]
        given = {cluster: group.name for cluster, group in self.pairs(every).items() if group.name}
        return called(clusters, given)

    def selected(self, cluster: Cluster, listed: Sequence[Cluster]) -> Cluster:
        """The verdict on a selection, under the name of its group or tag, and with a listed neighbour."""
        points, named = cluster.members, self.renamed(listed)
        name, parts = cluster.name, cluster.parts
        if same := next((one for one in named if np.array_equal(one.members, points)), None):
            parts = same.parts
        if (group := self.group_of(points, listed)) and group.name:
            name = group.name
        elif not same:
            tags = (
                tag for tag, mark in self.names.tags.items() if np.array_equal(self.points(mark.rows), points)
            )
            name = next((f"Tagged “{tag}”" for tag in tags), name)
        neighbor = (same and same.neighbor) or Directory(named, len(self.rows)).neighbor(cluster)
        return replace(cluster, name=name, parts=parts, neighbor=neighbor or cluster.neighbor)
