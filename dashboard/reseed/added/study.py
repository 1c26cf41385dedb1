"""A study with new rows on its maps and in its groups. Nothing of the old rows changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.memo import Memo
from reseed._util.watch import Watch, unwatched
from reseed.added.gathering import Gathering, gather
from reseed.added.novelty import Novelty, novelty
from reseed.maps.copies import copies_of
from reseed.maps.pca import Components
from reseed.maps.placing import PlacedSweep
from reseed.maps.run import Run
from reseed.names.identity import original_of
from reseed.prepare.choice import preparation_for
from reseed.space import Space
from reseed.space.geometry import as_points
from reseed.space.sparse import stand_in
from reseed.space.subset import Chosen, sample_of
from reseed.study import Shown, Study
from reseed.trust.tree.listing import Directory
from reseed.trust.verdict import Cluster, Contrast, changed

_SAME = 1e-3  # of the distance to a row's last anchor; a nearer row differs from it only by rounding
_FEWEST_POOLED = 5_000  # new rows that may be each other's neighbours; as many as are swept, if that is more
_KEPT_MAPS = 32


class Placed(NamedTuple):
    """Each has a value for every row of a grown study, old or new."""

    stand_ins: Ints
    """The old row whose groups it is in, or -1 for a novel row."""
    twins: Ints
    """The old row that it equals, or -1."""
    gathering: Gathering | None

    @property
    def novel(self) -> Mask:
        return self.stand_ins < 0


def is_new(cluster: Cluster) -> bool:
    """Whether it is a group of novel rows. Those have no place among the leaves of the old rows' tree."""
    return cluster.span[0] >= 1


def grow(old: Study, whole: Space, chosen: Chosen, threads: int = 1) -> tuple["GrownStudy", Chosen]:
    """The study of a space that `joined` made, and its rows: those `chosen` for `old`, and every new one."""
    original = original_of(whole)
    assert original
    rows = np.concatenate([chosen.rows, whole.mappable[whole.mappable >= len(original)]])
    how = f"{chosen.how}, and the new rows"
    if chosen.how.startswith("all rows"):
        how = "all rows that can be mapped" if len(whole.unmapped) else "all rows"
    space = whole if how == "all rows" else whole.take(rows)
    return GrownStudy(old, space, threads), Chosen(rows, how, chosen.warnings)


def find_novelty(
    space: Space, metric: str, old: Ints, new: Ints, threads: int = 1, watch: Watch = unwatched
) -> tuple[Novelty, Space, Floats, Ints]:
    """Which of some `new` rows are novel; and the space, the points and the pool in which that was measured.

    The old rows' principal components are blind to genes that only a new kind of cell uses, and they make
    the old rows look more varied than any others. So for counts, they are learnt again from all the rows.
    """
    if space.reading.prepare == "counts":
        space = replace(space, prepared_by=preparation_for(space, "counts", space.reading.category_columns))
    points = stand_in(as_points(space.prepared, metric))
    pool = np.concatenate([old, sample_of(new, max(_FEWEST_POOLED, len(old)), 0)])
    found = novelty(points, old, new, pool, threads=threads, watch=lambda _: watch(0, None))
    return found, space, points, pool


class GrownStudy(Study):
    """`space` has the rows of the study `old`, and then the new ones, which are placed like unswept rows.

    Its lists are the old study's, each group with the new rows that fit it, and then the groups of novel
    rows. So they hold every row but the novel ones that do not gather. Verdicts rest on the swept rows.
    """

    def __init__(self, old: Study, space: Space, threads: int = 1) -> None:
        self.old, self.first_new = old, len(old.space)
        self._result: Memo[Placed] = Memo(1)
        self._layouts: Memo[Floats] = Memo(_KEPT_MAPS)
        super().__init__(space, old.settings, threads=threads)
        self._saved_file = old._saved_file

    def _start(self, *_: object) -> PlacedSweep:
        self._core = self.old.core
        self.swept = np.arange(self.first_new) if self.old.swept is None else self.old.swept
        self.placed = len(self.space) - len(self.swept)
        self._placing = _GrownSweep(self.space, self.old, self.swept, self._threads)
        return self._placing

    # The new rows

    def placement(self, watch: Watch = unwatched) -> Placed:
        """It is worked out once, and needs the old study's maps."""
        return self._result.get(None, lambda: self._place(watch))

    def _place(self, watch: Watch) -> Placed:
        assert self._placing and self.swept is not None
        anchors = self._placing.anchors.get(lambda: watch(0, None))
        twins = _twins(self.sweep.points, self.first_new)
        rounded = (twins < 0) & (anchors.distances[:, 0] <= _SAME * anchors.distances[:, -1])
        twins[rounded] = anchors.rows[rounded, 0]
        stand_ins = np.where(twins >= 0, twins, self.swept[self._placing.hosts()])
        if not len(new := np.flatnonzero(twins < 0)):
            return Placed(stand_ins, twins, None)
        found, space, points, pool = find_novelty(
            self.space, self.settings.metric, self.swept, new, self._threads, watch
        )
        novel, gathered = np.zeros((2, len(self.space)), bool)
        novel[new], gathered[new] = found
        unmarked = replace(space, metadata=space.metadata.iloc[:, :-1])  # "new rows" is no name for a group
        gathering = gather(
            self.old, unmarked, points, pool, new, novel, gathered, threads=self._threads, watch=watch
        )
        for group in gathering.groups if gathering else ():
            novel[group.members] = True
        return Placed(np.where(novel, -1, stand_ins), twins, gathering)

    def appeared(self, watch: Watch = unwatched) -> list[Cluster]:
        """The groups of novel rows."""
        gathering = self.placement(watch).gathering
        groups = gathering.groups if gathering else []
        return [replace(one, span=(1 + i, 2 + i)) for i, one in enumerate(groups)]

    # The maps

    def finish(self, run: Run, watch: Watch = unwatched) -> None:
        """Every map waits for the home map, which is not finished until the new rows are placed."""
        self.old.finish(run, lambda share, _: watch(share, None))
        if run == self.settings.home:
            for other in self.settings.runs():  # novel rows are named beside the old groups
                if other != run:
                    self.finish(other, lambda *_: watch(1, None))
            self.placement(lambda *_: watch(1, None))
        with self._recording:
            self.finished |= {run}

    def layout(self, shown: Shown) -> Floats:
        return (
            self.sweep.components().layout
            if shown is None
            else self._layouts.get(shown, lambda: self._drawn(shown))
        )

    def _drawn(self, shown: Shown) -> Floats:
        assert self._placing
        old, (_, twins, gathering) = self.old.layout(shown), self.placement()
        layout = self._placing.with_all_rows(old[self.swept])
        layout[twins >= 0] = old[twins[twins >= 0]]
        if gathering:
            gathering.draw_apart(layout, self.first_new)
        return layout

    def swept_layout(self, shown: Shown) -> Floats:
        return self.old.swept_layout(shown)

    # The groups

    def groups(self, count: int | None = None, watch: Watch = unwatched) -> list[Cluster]:
        """The old study's `count` groups, and then the new ones. That level is saved for later rows."""
        if not (old := self.old.groups(count, watch)):
            return []

        def level() -> list[Cluster]:
            self.old.save(len(old))
            return self._with_new_groups(self._with_new_rows(old, watch), watch)

        return list(self._levels.get(len(old), level))

    def clusters(self, shown: Shown) -> list[Cluster]:
        return self._with_new_rows(self.old.clusters(shown), unwatched)

    def judge(self, rows: Ints, shown: Shown) -> Cluster:
        """Rows that are mostly novel are judged in the sweep that they were part of, if there was one."""
        rows = np.unique(np.asarray(rows, np.int32))
        if listed := next((one for one in self._ready() if np.array_equal(one.members, rows)), None):
            return listed
        if (gathering := self._gathering_of(rows)) is None:
            return super().judge(rows, shown)
        found = gathering.study.judge(np.flatnonzero(np.isin(gathering.rows, rows)), None)
        return replace(gathering.verdict(found, rows), name=self.describer.name(rows))

    def contrast(self, a: Ints, b: Ints) -> Contrast:
        if gathering := self._gathering_of(a) or self._gathering_of(b):
            sides = [np.flatnonzero(np.isin(gathering.rows, rows)) for rows in (a, b)]
            if all(map(len, sides)):
                pair, known = gathering.study.contrast(*sides), self._ready()
                profile = pair.profile and replace(pair.profile, beside=gathering.rows[pair.profile.beside])
                names = self._name(np.unique(a), known), self._name(np.unique(b), known)
                basis = replace(pair.basis, sampled=True)
                return replace(pair, profile=profile, between=None, names=names, basis=basis)
        return super().contrast(a, b)

    def _gathering_of(self, rows: Ints) -> Gathering | None:
        if None not in self._result or not (gathering := self.placement().gathering):
            return None
        swept = np.isin(rows, gathering.rows) | (gathering.hosts[rows] >= 0)
        return gathering if self.placement().novel[rows].mean() >= 0.5 and swept.mean() >= 0.95 else None

    def _first_and_listed(self, watch: Watch) -> tuple[list[Cluster], list[Cluster]]:
        if not (first := self.groups(None, watch)):
            return [], []
        new = [group for group in first if is_new(group)]
        return self._overview.get(
            None, lambda: (first, [*self._with_new_rows(self.old.consensus(watch), watch), *new])
        )

    def _with_new_rows(self, found: Sequence[Cluster], watch: Watch) -> list[Cluster]:
        stand_ins = self.placement(watch).stand_ins

        def grown(rows: Ints) -> Ints:
            return np.flatnonzero(np.isin(stand_ins, rows, kind="table")).astype(np.int32)

        return changed(
            found,
            lambda one: {
                "members": grown(one.members),
                "neighbor": one.neighbor and replace(one.neighbor, members=grown(one.neighbor.members)),
                "basis": replace(one.basis, sampled=True),
            },
        )

    def _with_new_groups(self, groups: list[Cluster], watch: Watch) -> list[Cluster]:
        new = self.appeared(watch)
        directory = Directory([*groups, *new], len(self.space))
        return [*groups, *(replace(one, neighbor=directory.neighbor(one)) for one in new)]


class _GrownSweep(PlacedSweep):
    """The old rows keep their hosts, and the PCA map its axes."""

    def __init__(self, space: Space, old: Study, swept: Ints, threads: int) -> None:
        super().__init__(space.prepared, old.core.sweep, swept, threads)
        self._old = old

    def hosts(self, *, voted: bool = True) -> Ints:
        hosts = super().hosts(voted=voted)
        if voted:
            hosts[: len(self._old.space)] = self._old.hosts()
        return hosts

    def components(self) -> Components:
        if self._components is None:
            old = self._old.sweep.components()
            centred = self.points - self.points[: len(old.layout)].mean(axis=0)
            layout = centred @ (
                centred[: len(old.layout)].T @ old.layout
            )  # an axis is its scores' regression
            scales = np.linalg.norm(layout[: len(old.layout)], axis=0)
            layout *= np.linalg.norm(old.layout, axis=0) / np.where(scales > 0, scales, 1)
            layout[: len(old.layout)] = old.layout
            self._components = old._replace(layout=layout)
        return self._components


def _twins(points: Floats, first_new: int) -> Ints:
    """For each row the old row that it equals, or -1. Of several, the new rows take each in turn."""
    copies, kinds = copies_of(points), np.empty(len(points), np.intp)
    kinds[copies.rows] = np.repeat(np.arange(len(copies.first)), np.diff(copies.starts))
    counts = np.bincount(kinds[:first_new], minlength=len(copies.first))[kinds]
    turns = pd.Series(kinds).groupby(kinds).cumcount().to_numpy()
    return np.where(counts > 0, copies.rows[copies.starts[kinds] + turns % np.maximum(counts, 1)], -1)
