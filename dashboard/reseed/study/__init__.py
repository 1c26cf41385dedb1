"""A study: one space's sweep together with its verdicts. The API and the page both work on these."""

import threading
from dataclasses import replace
from functools import cached_property
from numbers import Integral

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.memo import Memo
from reseed._util.threads import on_threads
from reseed._util.watch import Watch, unwatched
from reseed.explain.description import Describer
from reseed.explain.naming import Namer
from reseed.external import ForeignMap
from reseed.maps.cache import MapCache
from reseed.maps.fit import Fitter
from reseed.maps.remote import Remote
from reseed.maps.run import Run
from reseed.maps.settings import Settings, require_number, setting_word
from reseed.maps.sweep import FEWEST_NEIGHBORS, Sweep
from reseed.space import Space
from reseed.trust.holders import told_apart
from reseed.trust.judge import Judge
from reseed.trust.measures.points import found_among
from reseed.trust.tree import levels
from reseed.trust.verdict import Cluster, Contrast

Shown = Run | ForeignMap | None
"""A map to look at: one of the sweep's, one made elsewhere, or None for the PCA map."""


def run_of(shown: Shown) -> Run | None:
    return shown if isinstance(shown, Run) else None


class Study:
    """Runs are finished one call at a time, from any thread. Verdicts use those finished so far.

    The PCA map and a foreign map are judged against the whole sweep. So is a map that starts from PCA:
    it is the same for every seed. None of them ever counts as evidence.
    """

    swept: Ints | None = None
    """The points that are swept, if the others are only placed among them: see `SampledStudy`."""
    picked_with: Ints | None = None
    """If these rows are a sample of those that were picked, the places of the rest."""

    def __init__(
        self,
        space: Space,
        settings: Settings,
        *,
        cache: MapCache | None = None,
        threads: int = 1,
        fitter: Fitter | None = None,
    ) -> None:
        self.space, self.settings = space, settings
        self._spread = fitter.spread if isinstance(fitter, Remote) else on_threads(threads)
        self.sweep = Sweep(space.prepared, settings, cache=cache, threads=threads, fitter=fitter)
        self.finished: frozenset[Run] = frozenset()
        self.picked_from: tuple[Study, Ints] | None = None
        """The study from whose map these rows were picked, and their places in it. Set it before any use."""
        self._judge: Judge | None = None
        self._named: Memo[list[Cluster]] = Memo(1)
        self._levels: Memo[list[Cluster]] = Memo(8)
        self._making_judge, self._recording = threading.Lock(), threading.Lock()

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.space, self.sweep.points)

    @property
    def core(self) -> "Study":
        """The study of the swept rows alone."""
        return self

    def points_in_core(self, points: Ints) -> Ints:
        """Those of some points that are swept, as points of `core`."""
        return points if self.swept is None else np.flatnonzero(np.isin(self.swept, points))

    def pick_from(self, outer: "Study", places: Ints) -> None:
        self.picked_from = outer, places

    def surroundings(self, places: Ints, picked_with: Ints | None, watch: Watch) -> tuple[Judge, Ints]:
        """The judge of the full space for rows that were picked here, and their places in it."""
        return self.evidence(watch), places

    def finish(self, run: Run, watch: Watch = unwatched) -> None:
        """Compute the run's map, and add it to the evidence."""
        if run in self.finished:
            return
        self.sweep.shown(run, watch)
        if run.seed in self.settings.seeds:
            layout = self.sweep.compute(run, lambda share, _: watch(share, None))
            self.evidence(watch).add(run, layout)
        with self._recording:
            self.finished |= {run}

    def evidence(self, watch: Watch = unwatched) -> Judge:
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
                    labels=self.describer.telling_labels,
                    metadata=self.space.metadata,
                    keywords=self.describer.name,
                    setting=setting_word(self.settings.method),
                    picked_from=outer and outer[0].surroundings(outer[1], self.picked_with, watch),
                    cache=self.sweep.cache,
                    spread=self._spread,
                )
            return self._judge

    def layout(self, run: Shown) -> Floats:
        if isinstance(run, ForeignMap):
            return run.layout
        return self.sweep.components().layout if run is None else self.sweep.layout(run)

    def clusters(self, run: Shown) -> list[Cluster]:
        layout = self.sweep.shown(run) if isinstance(run, Run) else self.layout(run)
        return self.evidence().clusters(layout, self._origin(run))

    def judge(self, rows: Ints, run: Shown) -> Cluster:
        """Rows that are a listed cluster go by its name in the list."""
        cluster = self.evidence().judge(rows, self._origin(run))
        listed = self.consensus() if None in self._named else []
        same = next((one for one in listed if np.array_equal(one.members, cluster.members)), cluster)
        return replace(cluster, name=same.name)

    def consensus(self, watch: Watch = unwatched) -> list[Cluster]:
        """One list from all the maps. It is empty until they are finished, and is worked out once."""
        if not (found := self.evidence(watch).consensus(lambda: watch(0, None))):
            return []
        about = self.describer
        namer = Namer(self.sweep.points, about.telling_labels, self.space.metadata, about.name)
        return list(self._named.get(None, lambda: told_apart(found, namer.describe)))

    def groups(self, count: int | None = None) -> list[Cluster]:
        """One level: `count` disjoint clusters that hold every row. Empty until the maps are finished."""
        if count is not None:
            require_number(count, "The number of groups", 1, len(self.core.space), Integral)
        if (tree := self.evidence().tree()) is None:
            return []
        count = int(count or self.first_level())

        def level() -> list[Cluster]:
            n, found = len(self.space), []
            for node in levels.cut(tree, count):
                start, size = int(tree.start[node]), int(tree.size[node])
                members = np.flatnonzero((tree.start[:n] >= start) & (tree.start[:n] < start + size))
                found.append(replace(self.judge(members, None), span=(start / n, (start + size) / n)))
            return levels.related(found, self.consensus())

        return list(self._levels.get(count, level))

    def levels(self) -> tuple[int, ...]:
        """The rising counts of groups that are worth offering. Empty until the maps are finished."""
        tree = self.evidence().tree()
        return () if tree is None else levels.offered(tree, self.first_level())

    def first_level(self) -> int:
        """The one of `levels` to show first, or 0 until the maps are finished."""
        tree = self.evidence().tree()
        return 0 if tree is None else levels.first(tree, self.core.consensus())

    def contrast(self, a: Ints, b: Ints) -> Contrast:
        """Whether a gap separates two groups. Rows that are in both count for the smaller."""
        return self.evidence().contrast(a, b)

    def _origin(self, run: Shown) -> Run | None:
        return run_of(run) if self.settings.tuning.start == "random" else None
