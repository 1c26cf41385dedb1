"""A study: one space's sweep together with its verdicts. The API and the page both work on these."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.aside import is_aside
from reseed._util.lazy import cached_property
from reseed._util.memo import Memo
from reseed._util.threads import Spread, on_threads
from reseed._util.watch import Watch, unwatched
from reseed._version import __version__
from reseed.explain.description import Describer
from reseed.external import ForeignMap
from reseed.maps.anchors import nearest_among
from reseed.maps.cache import MapCache
from reseed.maps.fit import Fitter
from reseed.maps.placing import PlacedSweep
from reseed.maps.remote import Remote
from reseed.maps.run import Run
from reseed.maps.settings import Settings, require_number, setting_word
from reseed.maps.sweep import FEWEST_NEIGHBORS, Sweep
from reseed.sources.limits import MAX_ROWS
from reseed.space import Space
from reseed.space.subset import sample_of
from reseed.study.sample import Sample
from reseed.study.saved import Saved, SavedFile
from reseed.trust.judge import Judge
from reseed.trust.measures.points import found_among
from reseed.trust.tree.listing import Directory, parts_of
from reseed.trust.verdict import Cluster, Contrast, Neighbor, changed

Shown = Run | ForeignMap | None
"""A map to look at: one of the sweep's, one made elsewhere, or None for the PCA map."""

FEWEST_SWEPT = 100
SEEN_FROM = 20
"""The swept rows that a well-parted group needs on average. `benchmarks/million.py` measures it."""
_KEPT_LEVELS = 12
_PROBES = 2_000  # picked rows, by whose distance their surroundings are chosen
_SEED = 1_000_003  # not one with which a user sampled the rows before


def run_of(shown: Shown) -> Run | None:
    return shown if isinstance(shown, Run) else None


def sample_size(n: int, sweep_rows: Any) -> int:
    """How many of n rows are swept when a user asks for at most so many, or with None for all."""
    if sweep_rows is None:
        return n
    require_number(sweep_rows, "The number of rows to sweep", FEWEST_SWEPT, MAX_ROWS, Integral)
    return min(n, int(sweep_rows))


class Study:
    """The maps of a space, and its groups with their verdicts and names. Every row must be mappable.

    At most `sweep_rows` rows, taken at random, are swept and judged. Any others are placed among those, and
    every result speaks of all the rows. If its `saved` file has maps and groups, it starts from those.

    Runs are finished one call at a time, from any thread. Verdicts use those finished so far. The PCA map and
    a foreign map are judged against the whole sweep. So is a map that starts from PCA: it is the same for
    every seed. None of them ever counts as evidence.
    """

    def __init__(
        self,
        space: Space,
        settings: Settings,
        sweep_rows: int | None = None,
        *,
        cache: MapCache | None = None,
        threads: int = 1,
        fitter: Fitter | None = None,
        saved: SavedFile | None = None,
    ) -> None:
        self.space, self.settings, self._threads = space, settings, threads
        self._saved_file, self._saved = saved, saved.read() if saved else None
        self._remote = fitter if isinstance(fitter, Remote) else None
        self.placed = max(len(space) - (sweep_rows or len(space)), 0)
        """How many rows are not swept."""
        self.swept: Ints | None = None
        """The rows that are, if there are others."""
        self._core: Study | None = None
        self._placing: PlacedSweep | None = None
        self.sweep = self._start(cache, fitter)
        self.finished: frozenset[Run] = frozenset()
        self.picked_from: tuple[Study, Ints] | None = None
        """The study from whose map these rows were picked, and their places in it."""
        self._picked_with: Ints | None = None
        self._judge: Judge | None = None
        self._samples: Memo[Sample] = Memo(2)
        self._overview: Memo[tuple[list[Cluster], list[Cluster]]] = Memo(1)
        self._levels: Memo[list[Cluster]] = Memo(_KEPT_LEVELS)
        self._making_judge, self._recording = threading.Lock(), threading.Lock()

    def _start(self, cache: MapCache | None, fitter: Fitter | None) -> Sweep:
        space, settings, threads, saved = self.space, self.settings, self._threads, self._saved
        if self.placed:
            everything = np.arange(len(space))
            self.swept = saved.swept if saved else sample_of(everything, len(space) - self.placed, _SEED)
            self._core = Study(space.take(self.swept), settings, cache=cache, threads=threads, fitter=fitter)
            self._placing = PlacedSweep(space.prepared, self._core.sweep, self.swept, threads)
        sweep = self._placing or Sweep(space.prepared, settings, cache=cache, threads=threads, fitter=fitter)
        if saved:
            self.core._saved = saved
            (self._core.sweep if self._core else sweep).restore(saved.maps, saved.home)
        return sweep

    @property
    def warnings(self) -> list[str]:
        """What was changed to suit the data, and what became of any saved groups."""
        said, file, saved = list(self.settings.warnings), self._saved_file, self.core._saved
        if saved and saved.release != __version__:
            said.append(f"Reseed {saved.release} saved these maps and groups. Their verdicts are today's.")
        return [*said, file.problem] if file and file.problem else said

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.space, self.sweep.points)

    # The maps

    def finish(self, run: Run, watch: Watch = unwatched) -> None:
        """Compute the run's map, and add it to the evidence."""
        if run in self.finished:
            return
        if self._placing:  # the home map is not finished until every row has its host, which all maps use
            if is_home := run == self.settings.home:
                self._placing.anchors.get(lambda: watch(0, None))
            self.core.finish(run, lambda share, _: watch(share, None))
            if is_home:
                self._placing.hosts()
        else:
            self.sweep.shown(run, watch)
            if run.seed in self.settings.seeds:
                layout = self.sweep.compute(run, lambda share, _: watch(share, None))
                self.evidence(watch).add(run, layout)
        with self._recording:
            self.finished |= {run}

    def layout(self, shown: Shown) -> Floats:
        if isinstance(shown, ForeignMap):
            return shown.layout
        return self.sweep.components().layout if shown is None else self.sweep.layout(shown)

    # The groups

    def groups(self, count: int | None = None, watch: Watch = unwatched) -> list[Cluster]:
        """One level: `count` disjoint clusters that together hold every row, by default the first level.

        It is empty until the maps are finished. `count` may be from 1 to the number of swept rows.
        """
        if count is not None:
            require_number(count, "The number of groups", 1, len(self.core.space), Integral)
        first, listed = self._first_and_listed(watch)
        if not first or count is None or count == len(first):
            return list(first)

        def level() -> list[Cluster]:
            return _as_level(self._level(int(count), [*first, *listed], watch), listed, len(self.space))

        return list(self._levels.get(count, level))

    def levels(self) -> tuple[int, ...]:
        """The few rising counts of groups that are worth offering. Empty until the maps are finished."""
        summary = self.evidence().summary()
        return tuple(sorted({*summary.levels, self.first_level()})) if summary else ()

    def first_level(self) -> int:
        """The one of `levels` to show first, or 0 until the maps are finished."""
        if (summary := self.evidence().summary()) is None:
            return 0
        return next(iter(saved.levels)) if (saved := self.core._saved) else summary.first_level

    def consensus(self, watch: Watch = unwatched) -> list[Cluster]:
        """The nodes of the tree that are worth a look, nested. Empty until the maps are finished."""
        return list(self._first_and_listed(watch)[1])

    def clusters(self, shown: Shown) -> list[Cluster]:
        """The clumps of one map."""
        run = run_of(shown)
        layout = self.core.sweep.shown(run) if run else self.swept_layout(shown)
        found = self.evidence().clusters(layout, self._origin(shown))
        named = self._named(self._with_all_rows(found, strangers=False), [])
        return self._with_neighbors(named, named)

    def judge(self, rows: Ints, shown: Shown) -> Cluster:
        """The verdict on any rows, picked in a map. It takes names from the lists, if they are ready."""
        rows = np.unique(np.asarray(rows, np.int32))
        cluster = self.evidence().judge(self.points_in_core(rows), self._origin(shown))
        if sample := self._sample():
            cluster = sample.standing_for(cluster, rows)
        ready = self._ready()
        return self._with_neighbors([replace(cluster, name=self._name(rows, ready))], ready)[0]

    def contrast(self, a: Ints, b: Ints) -> Contrast:
        """Whether a gap separates two groups. Rows that are in both count for the smaller."""
        known = [one for each in self._first_and_listed(unwatched) for one in each]
        names = self._name(np.unique(a), known), self._name(np.unique(b), known)
        a, b = (np.setdiff1d(a, b), b) if len(a) > len(b) else (a, np.setdiff1d(b, a))
        points = self.points_in_core(a), self.points_in_core(b)
        pair = self.evidence().contrast(*points)
        if between := pair.between:
            pair = replace(pair, between=next(one for one in known if one.span == between.span))
        if sample := self._sample():
            profile = pair.profile and replace(pair.profile, beside=sample.rows_of(pair.profile.beside))
            pair = replace(pair, basis=replace(pair.basis, sampled=True), profile=profile)
            if pair.distinct and not all(
                sample.check(*side).passed for side in zip(points, (a, b), strict=True)
            ):
                pair = replace(pair, reason="sample", between=None)
        return replace(pair, names=names)

    def evidence(self, watch: Watch = unwatched) -> Judge:
        """The judge of the swept rows. It numbers them as `core` does."""
        if self._core:
            return self._core.evidence(watch)
        with self._making_judge:
            if self._judge is None:
                k = min(FEWEST_NEIGHBORS, len(self.space) - 1)
                outer = self.picked_from
                self._judge = Judge(
                    self.sweep.points,
                    found_among(self.sweep.exact, self.sweep.graph.neighbors(k, lambda: watch(0, None))),
                    metric=self.settings.metric,
                    perplexities=self.settings.perplexities,
                    seeds=self.settings.seeds,
                    setting=setting_word(self.settings.method),
                    picked_from=outer and outer[0]._surroundings(outer[1], self._picked_with, watch),
                    cache=self.sweep.cache,
                    spread=self._spread(),
                )
            return self._judge

    def _spread(self) -> Spread | None:
        """What shares out the measuring of the tree's groups. Without one, they are measured aside."""
        if self._remote:
            return self._remote.spread
        return None if is_aside(self.sweep.points.nbytes) else on_threads(self._threads)

    def _origin(self, shown: Shown) -> Run | None:
        return run_of(shown) if self.settings.tuning.start == "random" else None

    # Their names. The first level is named first, then the nested list, and any other level after both,
    # so that a group has one name whatever was asked for before.

    def _first_and_listed(self, watch: Watch) -> tuple[list[Cluster], list[Cluster]]:
        if (summary := self.evidence(watch).summary(lambda: watch(0, None))) is None:
            return [], []

        def both() -> tuple[list[Cluster], list[Cluster]]:
            first = self._level(self.first_level(), [], watch)
            listed = self._named(self._with_all_rows(summary.listed, strangers=True), first)
            listed = self._with_neighbors(listed, [*first, *listed])
            return _as_level(first, listed, len(self.space)), listed

        return self._overview.get(None, both)

    def _ready(self) -> list[Cluster]:
        """The first level and the nested list, unless they would have to be waited for."""
        return (
            [one for each in self._first_and_listed(unwatched) for one in each]
            if None in self._overview
            else []
        )

    def _level(self, count: int, known: Sequence[Cluster], watch: Watch) -> list[Cluster]:
        found = self.evidence().level(count, lambda: watch(0, None))
        if (saved := self.core._saved) and count in saved.levels:
            found = self._as_saved(saved.levels[count], found)
        return self._named(self._with_all_rows(found, strangers=True), known)

    def _named(self, found: Sequence[Cluster], known: Sequence[Cluster]) -> list[Cluster]:
        """A list is named by its swept rows, so that `core` has the same names."""
        names = self.core.describer.names(
            [self.points_in_core(one.members) for one in found],
            [(self.points_in_core(one.members), one.name) for one in known],
        )
        given = dict(zip(found, names, strict=True))
        return changed(found, lambda one: {"name": given[one]})

    def _name(self, rows: Ints, known: Sequence[Cluster]) -> str:
        return next(
            (one.name for one in known if np.array_equal(one.members, rows)), None
        ) or self.describer.name(rows)

    def _with_neighbors(self, found: Sequence[Cluster], listed: Sequence[Cluster]) -> list[Cluster]:
        directory = Directory(listed, len(self.space))

        def unlisted(one: Cluster) -> Neighbor | None:
            if one.profile is None or not len(beside := np.unique(one.profile.beside)):
                return None
            name = self.core.describer.name_beside(self.points_in_core(beside))
            return Neighbor(beside, name, surrounds=name == one.name)

        return changed(found, lambda one: {"neighbor": directory.neighbor(one) or unlisted(one)})

    # Groups that are saved for new rows

    def save(self, count: int) -> None:
        """Save the maps, the first level and that of `count` groups. The maps must be finished."""
        core, file = self.core, self._saved_file
        if file is None or (core._saved and count in core._saved.levels):
            return
        levels = {one: np.empty(len(core.space), np.int32) for one in (self.first_level(), count)}
        for one, numbers in levels.items():
            for number, group in enumerate(self.groups(one)):
                numbers[self.points_in_core(group.members)] = number
        with self._recording:
            swept = np.arange(len(core.space)) if self.swept is None else self.swept
            maps = {run: core.sweep.compute(run) for run in self.settings.runs()}
            before = core._saved or Saved(swept, maps, core.layout(self.settings.home), {})
            core._saved = replace(before, levels={**before.levels, **levels})
            file.write(core._saved)

    def _as_saved(self, numbers: Ints, today: Sequence[Cluster]) -> list[Cluster]:
        """A saved level's groups in their order, with today's verdicts. Today's tree may lack some."""
        judge, listed = self.evidence(), {int(one.members[0]): one for one in today}
        summary, groups = judge.summary(), []
        assert summary
        for number in range(numbers.max() + 1):
            rows = np.flatnonzero(numbers == number)
            group = listed.get(int(rows[0]))
            if group is None or not np.array_equal(group.members, rows):
                group = judge.judge(rows, None)
                if summary.tree.node_of(rows) is None:  # one leaf gives it a colour, and no parts
                    middle = int(np.sort(summary.tree.start[rows])[len(rows) // 2])
                    group = replace(group, span=(middle / len(numbers), (middle + 1) / len(numbers)))
            groups.append(group)
        return groups

    # The rows that are swept, and the others

    @property
    def core(self) -> "Study":
        """The study of the swept rows alone. Its lists have the same groups, in the same order."""
        return self._core or self

    @property
    def placing_progress(self) -> float | None:
        """The share of the rows that have found their nearest swept ones, while they are looking."""
        return self._placing.anchors.progress if self._placing else None

    @property
    def smallest_seen(self) -> int:
        """The size, to one digit, from which the sample seldom has too few of a group's rows to list it."""
        return int(float(f"{SEEN_FROM * len(self.space) / len(self.core.space):.1g}"))

    def hosts(self) -> Ints:
        """For each row, the point of `core` that stands for it."""
        return self._placing.hosts() if self._placing else np.arange(len(self.space))

    def points_in_core(self, points: Ints) -> Ints:
        """Those of some points that are swept, as points of `core`."""
        return self._placing.points_of(points) if self._placing else points

    def swept_layout(self, shown: Shown) -> Floats:
        """A map of the swept rows alone."""
        if self.swept is None or run_of(shown):
            return self.core.layout(shown)
        return self.layout(shown)[self.swept]

    def _sample(self) -> Sample | None:
        """None if no row is placed. Until the home map can vote, a row's nearest anchor is its host."""
        placing, swept = self._placing, self.swept
        if placing is None or swept is None:
            return None
        voted = self.settings.home in self.core.finished
        return self._samples.get(
            voted, lambda: Sample(swept, placing.hosts(voted=voted), placing.anchors.get())
        )

    def _with_all_rows(self, found: list[Cluster], *, strangers: bool) -> list[Cluster]:
        return sample.with_all_rows(found, strangers=strangers) if (sample := self._sample()) else found

    # Rows that were picked from another study's map

    def pick_from(self, outer: "Study", places: Ints) -> None:
        """Say that these rows are some `places` of another study, among whose rows they are then judged.

        Call it before any use.
        """
        self.picked_from = outer, places
        if self._core and self.swept is not None:
            self._core.pick_from(outer, places[self.swept])
            self._core._picked_with = np.delete(places, self.swept)

    def _surroundings(self, places: Ints, picked_with: Ints | None, watch: Watch) -> tuple[Judge, Ints]:
        """The judge of the full space for rows that were picked here, and their places in it.

        A sample is too thin for them: beside it they would look dense, and so apart. They are then judged
        among the other rows that are nearest to them, thinned as much as they were. `picked_with` has the
        rows that they were thinned from.
        """
        if not self.placed:
            return self.evidence(watch), places
        picked = places if picked_with is None else np.concatenate([places, picked_with])
        others: Ints = np.delete(np.arange(len(self.space)), picked)
        others = sample_of(others, round(len(others) * len(places) / len(picked)), _SEED)
        if len(others) > (most := max(len(self.core.space), len(places))):
            probes = sample_of(places, _PROBES, _SEED)
            found = nearest_among(
                self.sweep.points, probes, 1, of=others, threads=self._threads, watch=lambda _: watch(0, None)
            )
            others = others[np.argsort(found.distances[:, 0], kind="stable")[:most]]
        rows = np.union1d(places, others)
        narrow = replace(self.settings, perplexities=(FEWEST_NEIGHBORS // 3,))  # it fits no map
        around = Study(self.space.take(rows), narrow, threads=self._threads)
        return around.evidence(watch), np.searchsorted(rows, places)


def _as_level(groups: list[Cluster], listed: list[Cluster], n: int) -> list[Cluster]:
    """Each of a level's groups with its neighbour in that level, and the trusted clusters that it hides."""
    directory = Directory(groups, n)
    return [replace(one, neighbor=directory.neighbor(one), parts=parts_of(one, listed)) for one in groups]
