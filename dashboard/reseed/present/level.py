"""The one list that every output shows: a level of a study's tree, with its colours and its headline."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reseed._util.arrays import Ints
from reseed.added.study import GrownStudy, is_new
from reseed.external import ForeignMap
from reseed.names.naming import Naming
from reseed.present.colors import Color, group_colors
from reseed.present.panels.markup import SIGNS, plural
from reseed.study import Shown, Study
from reseed.trust.tree.levels import MOST_FIRST
from reseed.trust.tree.listing import Directory
from reseed.trust.verdict import Cluster

_FINER = 2.5  # times as many groups as are listed, that a map names once it is zoomed in
NEW_COLORS = (Color("#7a4a1e", "#e0b080"), Color("#33415c", "#c5d0e6"), Color("#5f6b12", "#d4de8a"))
"""Of the groups of novel rows. The old groups have taken the whole colour wheel, so these are darker."""


@dataclass(frozen=True)
class Level:
    groups: Sequence[Cluster]
    """They are disjoint, and hold every point but the novel ones of a grown study. New groups come last."""
    parts: Mapping[Cluster, Sequence[Cluster]]
    """For each group, the distinct clusters that it hides."""
    colors: Mapping[Cluster, Color]
    """Of each group and part, at full strength. `paint.look_of` weakens it by the verdict."""
    counts: Sequence[int]
    """The numbers of groups that the Detail control offers, this level's among them."""
    has_gaps: bool
    """Whether any cluster of the study is distinct, at whatever level."""
    rows: int
    """How many points the study has."""
    first_new: int | None
    """The point from which they are new rows, if any are."""

    @property
    def count(self) -> int:
        """The one of `counts` that it is. Groups of novel rows are added to every level."""
        return sum(not is_new(group) for group in self.groups)

    @property
    def listed(self) -> list[Cluster]:
        """All that can be picked from the list: the groups, and then their parts."""
        return [*self.groups, *(part for group in self.groups for part in self.parts[group])]

    @property
    def hidden(self) -> list[Cluster]:
        """The distinct parts of the groups that are not distinct themselves."""
        return [part for group in self.groups if not group.trusted for part in self.parts[group]]

    @property
    def drawn(self) -> list[Cluster]:
        """What a map colours and names: the groups, and `hidden` too while all can be read at a glance."""
        both = [*self.groups, *self.hidden]
        return both if len(both) <= MOST_FIRST else list(self.groups)

    def find(self, points: Ints) -> Cluster | None:
        """The group or part that has just these points."""
        return next((one for one in self.listed if np.array_equal(one.members, points)), None)

    def with_neighbor(self, cluster: Cluster) -> Cluster:
        """Any cluster of the same points, with a neighbour that a reader can find in this list."""
        same = self.find(cluster.members)
        neighbor = same.neighbor if same else Directory(self.listed, self.rows).neighbor(cluster)
        return replace(cluster, neighbor=neighbor or cluster.neighbor)

    @property
    def headline(self) -> str:
        """Such as "12 distinct, 4 blended". Where no gap was found, it says that first."""
        if not self.has_gaps:
            regions = f"{len(self.groups):,} regions of " * (len(self.groups) > 1)
            return f"No gaps found: {regions}one cloud"
        kinds = Counter(group.kind for group in self.groups)
        tally = ", ".join(f"{kinds[kind]:,} {kind}" for kind in SIGNS if kinds[kind])
        return f"{tally}, with {plural(len(self.hidden), 'distinct part')}" if self.hidden else tally


def level_of(study: Study, count: int | None = None, naming: Naming | None = None) -> Level:
    """The list of a study whose maps are finished.

    Args:
        count: How many groups it has. By default, as many as the study's first level.
        naming: The user's names, which then replace Reseed's.
    """
    groups, first = study.groups(count), [group for group in study.groups() if not is_new(group)]
    groups = naming.renamed(groups) if naming else groups
    hidden = [part for group in groups for part in group.parts]
    # A part's neighbour may be a cluster of the study that this list lacks.
    directory = Directory([*groups, *hidden], len(study.space))
    parts = {
        group: [replace(part, neighbor=directory.neighbor(part) or part.neighbor) for part in group.parts]
        for group in groups
    }
    old = [group for group in groups if not is_new(group)]
    colors = {group: NEW_COLORS[place % len(NEW_COLORS)] for place, group in enumerate(groups[len(old) :])}
    for some in (old, [part for own in parts.values() for part in own]):
        colors |= dict(zip(some, group_colors(some, first), strict=True))
    has_gaps = any(cluster.trusted for cluster in (*study.consensus(), *groups))
    first_new = study.first_new if isinstance(study, GrownStudy) else None
    return Level(
        groups, parts, colors, sorted({*study.levels(), len(old)}), has_gaps, len(study.space), first_new
    )


def finer_level(study: Study, level: Level, naming: Naming | None = None) -> Level:
    """What a map names once it is zoomed in: those groups of a later level that this one lacks."""
    count = next((one for one in level.counts if one >= _FINER * level.count), level.counts[-1])
    finer, known = level_of(study, count, naming), {group.span for group in level.drawn}
    new = [group for group in finer.drawn if group.span not in known]
    return replace(finer, groups=new, parts=dict.fromkeys(new, ()))


def starts_unfolded(groups: Sequence[Cluster], shown: Shown) -> bool:
    """Whether a map's own clumps show without being asked for, beside a study's first level.

    They are the news when nothing else is supported, or when the map was brought to be judged.
    """
    found_nothing = bool(groups) and all(one.kind == "unsupported" and not one.parts for one in groups)
    return found_nothing or isinstance(shown, ForeignMap)
