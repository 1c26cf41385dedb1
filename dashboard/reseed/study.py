"""A study: one space's sweep together with its verdicts. The API and the page both work on these."""

import threading

from reseed.arrays import Floats, Ints
from reseed.maps.cache import MapCache
from reseed.maps.fit import Fitter
from reseed.maps.run import Run, Watch, unwatched
from reseed.maps.settings import Settings, ladder_word
from reseed.maps.sweep import FEWEST_NEIGHBORS, Sweep
from reseed.space import Space
from reseed.trust.judge import Judge
from reseed.trust.verdict import Cluster


class Study:
    """Runs are finished one call at a time, from any thread. Verdicts use those finished so far.

    Where a method takes `run`, None stands for the PCA map, which is judged against the whole sweep.
    So is a map that starts from PCA: it is the same for every seed, and never counts as evidence.
    """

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
        self.sweep = Sweep(space.vectors, settings, cache=cache, threads=threads, fitter=fitter)
        self.finished: frozenset[Run] = frozenset()
        self._judge: Judge | None = None
        self._making_judge, self._recording = threading.Lock(), threading.Lock()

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
                self._judge = Judge(
                    self.sweep.points,
                    self.sweep.graph.neighbors(k, lambda: watch(0, None)),
                    metric=self.settings.metric,
                    perplexities=self.settings.perplexities,
                    seeds=self.settings.seeds,
                    labels=self.space.labels,
                    metadata=self.space.metadata,
                    setting=ladder_word(self.settings.method),
                )
            return self._judge

    def layout(self, run: Run | None) -> Floats:
        return self.sweep.components().layout if run is None else self.sweep.layout(run)

    def clusters(self, run: Run | None) -> list[Cluster]:
        layout = self.layout(None) if run is None else self.sweep.shown(run)
        return self.evidence().clusters(layout, self._origin(run))

    def judge(self, rows: Ints, run: Run | None) -> Cluster:
        return self.evidence().judge(rows, self._origin(run))

    def _origin(self, run: Run | None) -> Run | None:
        return run if self.settings.tuning.start == "random" else None
