"""A study of more rows than can be swept: it sweeps and judges a sample, and speaks in all the rows."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from reseed._util.arrays import Ints
from reseed._util.memo import Memo
from reseed._util.watch import Watch, unwatched
from reseed.external import ForeignMap
from reseed.maps.anchors import nearest_among
from reseed.maps.placing import PlacedSweep
from reseed.maps.run import Run
from reseed.maps.settings import Settings, require_number
from reseed.maps.sweep import FEWEST_NEIGHBORS
from reseed.sources.limits import MAX_ROWS
from reseed.space import Space
from reseed.space.subset import sample_of
from reseed.study import Shown, Study
from reseed.trust.judge import Judge
from reseed.trust.rule import RULE
from reseed.trust.tree.listing import SAME_CLUSTER
from reseed.trust.verdict import Check, Cluster, Contrast, Profile, regrouped

FEWEST_SWEPT = 100
ANCHORED = 0.95
"""The share of a group's rows that must lie by its swept ones, for the verdict on those to be the group's."""
TAKEN = 0.5
"""The share of the rows that go with those swept ones that the group must hold."""
SEEN_FROM = 20
"""The swept rows that a well-parted group needs on average. `benchmarks/million.py` measures it."""
_PROBES = 2_000  # picked rows, by whose distance their surroundings are chosen
_SEED = 1_000_003  # not one with which a user sampled the rows before


class SampledStudy(Study):
    """`core` is a plain study of a random sample of `size` rows. Every verdict is one of its verdicts."""

    sweep: PlacedSweep
    swept: Ints

    def __init__(self, space: Space, settings: Settings, size: int, **options: Any) -> None:
        swept = sample_of(np.arange(len(space)), size, _SEED)
        self._core = Study(sample := space.take(swept), settings, **options)
        super().__init__(sample, settings, **options)
        self._threads = options.get("threads", 1)
        self.space, self.swept = space, swept
        self.sweep = PlacedSweep(space.prepared, self._core.sweep, swept, self._threads)
        self._listed: Memo[list[Cluster]] = Memo(1)

    @property
    def core(self) -> Study:
        return self._core

    def pick_from(self, outer: Study, places: Ints) -> None:
        super().pick_from(outer, places)
        self._core.pick_from(outer, places[self.swept])
        self._core.picked_with = np.delete(places, self.swept)

    def finish(self, run: Run, watch: Watch = unwatched) -> None:
        """The home map is not finished until every row has its host, which all the maps then use."""
        is_home = run == self.settings.home
        if is_home:
            self.sweep.anchors.get(lambda: watch(0, None))
        self.core.finish(run, lambda share, _: watch(share, None))
        if is_home:
            self.sweep.hosts()
        with self._recording:
            self.finished |= {run}

    def evidence(self, watch: Watch = unwatched) -> Judge:
        """It knows only the points of `core`."""
        return self.core.evidence(watch)

    def surroundings(self, places: Ints, picked_with: Ints | None, watch: Watch) -> tuple[Judge, Ints]:
        """The sample is too thin for picked rows: beside it they would look dense, and so apart.

        They are judged among the other rows that are nearest to them, thinned as much as they were.
        """
        picked = places if picked_with is None else np.concatenate([places, picked_with])
        others: Ints = np.delete(np.arange(len(self.space)), picked)
        others = sample_of(others, round(len(others) * len(places) / len(picked)), _SEED)
        if len(others) > (most := max(len(self.swept), len(places))):
            probes = sample_of(places, _PROBES, _SEED)
            found = nearest_among(
                self.sweep.points, probes, 1, of=others, threads=self._threads, watch=lambda _: watch(0, None)
            )
            others = others[np.argsort(found.distances[:, 0], kind="stable")[:most]]
        rows = np.union1d(places, others)
        narrow = replace(self.settings, perplexities=(FEWEST_NEIGHBORS // 3,))  # it fits no map
        around = Study(self.space.take(rows), narrow, threads=self._threads)
        return around.evidence(watch), np.searchsorted(rows, places)

    def clusters(self, run: Shown) -> list[Cluster]:
        if run is None or isinstance(run, ForeignMap):
            layout = self.layout(run)[self.swept]
            return self._with_all_rows(self.evidence().clusters(layout, None))
        return self._with_all_rows(self.core.clusters(run))

    def consensus(self, watch: Watch = unwatched) -> list[Cluster]:
        found = self.core.consensus(watch)
        return list(self._listed.get(None, lambda: self._with_all_rows(found))) if found else []

    def groups(self, count: int | None = None) -> list[Cluster]:
        if not (found := self.core.groups(count)):
            return []

        def rows_of(points: Ints) -> Ints:
            return np.flatnonzero(np.isin(self._hosts(), points))

        return list(self._levels.get(len(found), lambda: regrouped(found, rows_of)))

    def judge(self, rows: Ints, run: Shown) -> Cluster:
        """The verdict on the swept rows among them, as long as those stand for the rest."""
        rows = np.unique(np.asarray(rows, np.int32))
        found = self.core.judge(points := self.points_in_core(rows), run)
        cluster = self._speaking_of(found, rows)
        if not found.trusted or (check := self._sample_check(points, rows)).passed:
            return cluster
        sentence = f"Unsupported: the {len(points):,} swept rows among these pass, but {check.summary}"
        check = replace(check, summary=check.summary.capitalize())
        return replace(cluster, checks={**cluster.checks, check.name: check}, sentence=sentence)

    def contrast(self, a: Ints, b: Ints) -> Contrast:
        a, b = (np.setdiff1d(a, b), b) if len(a) > len(b) else (a, np.setdiff1d(b, a))
        sides = [(self.points_in_core(rows), rows) for rows in (a, b)]
        found = self.core.contrast(sides[0][0], sides[1][0])
        sentence, profile = f"{found.sentence} Only swept rows were compared.", self._profile(found.profile)
        if found.distinct and not all(self._sample_check(*side).passed for side in sides):
            return Contrast(False, "The swept rows of these groups do not stand for the others.", profile)
        for points, rows in sides:
            sentence = sentence.replace(f"“{_unnamed(points)}”", f"“{_unnamed(rows)}”")
        return Contrast(found.distinct, sentence, profile)

    def _hosts(self) -> Ints:
        return self.sweep.hosts(voted=self.settings.home in self.core.finished)

    def _reach(self, points: Ints) -> float:
        """The furthest that any of these has to go for its anchors. A row further off is a stranger."""
        return float(self.sweep.anchors.get().distances[self.swept[points], -1].max())

    def _rows_of(self, points: Ints) -> Ints:
        """Some points of `core`, and the rows that they host. Groups that are nested or disjoint stay so."""
        inside = np.zeros(len(self.swept), bool)
        inside[points] = True
        rows = np.flatnonzero(inside[self._hosts()]).astype(np.int32)
        return rows[self.sweep.anchors.get().distances[rows, 0] <= self._reach(points)]

    def _sample_check(self, points: Ints, rows: Ints) -> Check:
        inside = np.zeros(len(self.space), bool)
        inside[self.swept[points]] = True
        anchors, own = self.sweep.anchors.get(), self._rows_of(points)
        near = inside[anchors.rows[rows]] & (anchors.distances[rows] <= self._reach(points))
        anchored = float((near.any(axis=1) | np.isin(rows, own, kind="table")).mean())
        if anchored < ANCHORED:
            summary = f"{1 - anchored:.0%} of the rows lie away from all the swept ones."
            return Check("sample", anchored, ANCHORED, False, False, summary)
        taken = float(np.isin(own, rows, kind="table").mean())
        summary = f"the group holds only {taken:.0%} of the rows that are placed among them."
        return Check("sample", taken, TAKEN, taken >= TAKEN, False, summary)

    def _with_all_rows(self, found: list[Cluster]) -> list[Cluster]:
        """In the same order, without any that now turns out to be its trusted parent over again."""
        made: dict[bytes, Cluster] = {}
        repeated = set()
        for one in sorted(found, key=lambda one: one.depth):
            parent = one.parent and made.get(one.parent.members.tobytes())
            whole = self._speaking_of(one, self._rows_of(one.members))
            whole = replace(whole, parent=parent, depth=parent.depth + 1 if parent else 0)
            if parent and parent.trusted and len(whole.members) > SAME_CLUSTER * len(parent.members):
                repeated.add(one)
                whole = parent
            made[one.members.tobytes()] = whole
        return [made[one.members.tobytes()] for one in found if one not in repeated]

    def _speaking_of(self, found: Cluster, rows: Ints) -> Cluster:
        swept = len(found.members)
        sentence = f"{found.sentence} Judged on the {swept:,} of its {len(rows):,} rows that were swept."
        if swept < RULE.smallest <= len(rows):
            sentence = (
                f"Unsupported: the sweep took {swept:,} of these {len(rows):,} rows, too few to judge them. "
                "Map them by themselves."
            )
        return replace(
            found,
            members=rows,
            name=_unnamed(rows) if found.name == _unnamed(found.members) else found.name,
            sentence=sentence if len(rows) >= RULE.smallest else found.sentence,
            profile=self._profile(found.profile),
        )

    def _profile(self, profile: Profile | None) -> Profile | None:
        if profile is None or not len(profile.beside):
            return profile
        return replace(profile, beside=self._rows_of(profile.beside))


def _unnamed(rows: Ints) -> str:
    return f"cluster of {len(rows):,}"


def smallest_seen(study: Study) -> int:
    """The size, to one digit, from which the sample seldom has too few of a group's rows to list it."""
    return int(float(f"{SEEN_FROM * len(study.space) / len(study.core.space):.1g}"))


def sample_size(n: int, sweep_rows: Any) -> int:
    """How many of n rows are swept when a user asks for at most so many, or with None for all."""
    if sweep_rows is None:
        return n
    require_number(sweep_rows, "The number of rows to sweep", FEWEST_SWEPT, MAX_ROWS, Integral)
    return min(n, int(sweep_rows))


def study_of(space: Space, settings: Settings, sweep_rows: int | None, **options: Any) -> Study:
    """A study that sweeps at most this many of the rows, or with None all of them."""
    if sweep_rows is None or sweep_rows >= len(space):
        return Study(space, settings, **options)
    return SampledStudy(space, settings, sweep_rows, **options)
