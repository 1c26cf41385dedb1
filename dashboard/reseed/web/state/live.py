"""A study that browsers are watching: its tasks, its progress, and its verdicts as they stand."""

import secrets
import statistics
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import pandas as pd
from cachetools import LRUCache

from reseed._util.arrays import Ints
from reseed._util.memo import Memo
from reseed._util.watch import Watch
from reseed.errors import InputError
from reseed.external import ForeignMap
from reseed.maps import umap_process
from reseed.maps.run import Run
from reseed.maps.settings import Settings
from reseed.maps.tsne import descent
from reseed.names.naming import Naming
from reseed.present.colors import Color, colors_like
from reseed.present.level import Level, level_of
from reseed.present.scenes import run_key
from reseed.space import Space
from reseed.space.subset import Chosen, Subset
from reseed.study import Shown, Study, run_of
from reseed.trust.verdict import Cluster
from reseed.web.state.bounded_store import Gone
from reseed.web.state.jobs import Progress

QUICK_UP_TO = 2_500  # points
JUDGED_AHEAD_UP_TO = 5_000  # points; in a larger study a map is judged when someone looks at it
JUDGED_AT_ONCE, SELECTIONS_AT_ONCE = 1, 2  # in a lane
TIMED_FROM = 0.35  # of a fit; its first steps are cheaper than the rest
MOST_FOREIGN = 40  # maps; a browser whose map was forgotten opens it again
MOST_GROUPS = 500
MOST_VERDICTS, MOST_ANSWERS = 200, 64

T = TypeVar("T")
# Some of judging needs the GIL, which all of a process shares, so more at once would make each slower.
_TURNS = {
    (kind, lane): threading.Semaphore(SELECTIONS_AT_ONCE if kind == "selection" else JUDGED_AT_ONCE)
    for kind in ("map", "map again", "selection")
    for lane in ("quick", "long", "umap")
}


class Status(NamedTuple):
    done: int
    total: int
    """Maps."""
    share: float
    seconds: float | None
    """An estimate of the time left."""
    stage: str | None
    """What is going on instead of fitting."""


class Task(NamedTuple):
    kind: str
    """"fit", "judge", or "gather" for the one list from all the maps."""
    run: Run


@lru_cache(4_096)  # the queue and every poll ask this of every task
def _runs_for(settings: Settings, run: Run | None) -> frozenset[Run]:
    return frozenset(settings.runs(run))


class Live:
    def __init__(
        self,
        name: str,
        data: str,
        whole: Space,
        subset: Subset,
        chosen: Chosen,
        study: Study,
    ) -> None:
        self.name, self.data, self.study = name, data, study
        self.opening = secrets.token_hex(8)
        """Tells it from the same study as it was before the server forgot it."""
        self.whole, self.subset, self.chosen = whole, subset, chosen
        n, umap = len(study.space), study.settings.method == "umap"
        self.lane = "umap" if umap else "quick" if n <= QUICK_UP_TO else "long"
        self.error: str | None = None
        self.consensus: list[Cluster] | None = None
        """The clusters from all the maps, once their task is done. The first level is then ready too."""
        self._seconds: dict[Run, float] = {}
        self._verdicts: Memo[list[Cluster]] = Memo(MOST_VERDICTS)
        self._final: dict[Shown, list[Cluster]] = {}  # of the sweep's maps, once all their evidence is in
        self._measured: set[str] = set()
        self._answers: Memo[Any] = Memo(MOST_ANSWERS)
        self._foreign: LRUCache[str, ForeignMap] = LRUCache(MOST_FOREIGN)
        self._keeping = threading.Lock()

    def remember(self, question: Hashable, work: Callable[[], T]) -> T:
        """An answer is worked out once, however many ask at the same time, and goes when the study does."""
        return self._answers.get(question, work)

    def keep(self, foreign: ForeignMap) -> ForeignMap:
        """Hold a foreign map of this study's rows, unless its equal is held already."""
        with self._keeping:
            return self._foreign.setdefault(run_key(foreign), foreign)

    def foreign(self, key: str) -> ForeignMap:
        with self._keeping:
            if key not in self._foreign:
                raise Gone("This server no longer has that map.")
            return self._foreign[key]

    def column(self, name: str) -> "pd.Series[Any]":
        if (column := self.study.describer.column(name)) is None:
            raise InputError("This data has no such column.")
        return column

    def tasks(self, *looked_at: Shown, gather: bool = False, judge_all: bool = True) -> list[Task]:
        """What someone looking at these maps waits for, most urgent first."""
        orders = [self.study.settings.runs(run_of(shown)) for shown in looked_at]
        runs = list(
            dict.fromkeys([*(order[0] for order in orders), *(run for order in orders for run in order)])
        )
        ahead = runs if judge_all and len(self.study.space) <= JUDGED_AHEAD_UP_TO else []
        gathering = [Task("gather", self.study.settings.home)] if gather else []
        return [*(Task("fit", run) for run in runs), *gathering, *(Task("judge", run) for run in ahead)]

    @property
    def home_is_fitted(self) -> bool:
        return self.study.settings.home in self.study.finished

    @property
    def is_swept(self) -> bool:
        return self._needs(None) <= self.study.finished

    def is_done(self, task: Task) -> bool:
        if task.kind == "gather":
            return self.consensus is not None
        return task.run in self.study.finished if task.kind == "fit" else self.is_judged(task.run)

    def ready(self, task: Task) -> bool:
        return not self.is_done(task) and (task.kind == "fit" or self._needs(task.run) <= self.study.finished)

    def do(self, task: Task, watch: Watch) -> None:
        if task.kind == "gather":
            self.consensus = self.study.consensus(watch)
            return
        if task.kind == "judge":
            self.clusters(task.run, awaited=False)
            return
        started = None

        def timed(share: float, layout: Any) -> None:
            """Time only the descent: compiling, searching and the cache say nothing of the next fit."""
            nonlocal started
            if (
                started is None
                and (share > 0 or self.lane == "umap" or self.study.sweep.is_remote())
                and self._is_warm()
            ):
                started = time.monotonic(), share
            if started and share - started[1] >= TIMED_FROM:
                self._seconds[task.run] = (time.monotonic() - started[0]) / (share - started[1])
            watch(share, layout)

        self.study.finish(task.run, timed)
        if started and started[1] < 0.9:
            self._seconds[task.run] = (time.monotonic() - started[0]) / (1 - started[1])

    def has_map(self, run: Shown) -> bool:
        """A map of the sweep is aligned to the home map, so it needs that too."""
        return not isinstance(run, Run) or {run, self.study.settings.home} <= self.study.finished

    def is_judged(self, shown: Shown) -> bool:
        return shown in self._final

    def evidence(self, shown: Shown) -> int:
        """How many of the maps that its verdicts need are finished. A quick sweep has none, and then all."""
        done = len(self._needs(shown) & self.study.finished)
        return 0 if self.lane == "quick" and done < len(self._needs(shown)) else done

    def clusters(self, shown: Shown, awaited: bool = True) -> list[Cluster]:
        """A map's clusters. They are worked out again only after more of their evidence has come."""
        if shown in self._final:
            return self._final[shown]
        evidence = self.evidence(shown)

        def judge_map() -> list[Cluster]:
            self.study.evidence()  # may wait for a neighbour search, which must not hold up others
            # The second time, a map's groups have been measured, and the rest is quick.
            kind = "map again" if (key := run_key(shown)) in self._measured else "map"
            with _TURNS[kind, self.lane] if awaited else nullcontext():
                found = self.study.clusters(shown)
            self._measured.add(key)
            return found

        found = self._verdicts.get((shown, evidence), judge_map)
        if evidence == len(self._needs(shown)) and not isinstance(shown, ForeignMap):
            self._final[shown] = found
        return found

    def level(self, count: int | None = None, naming: Naming | None = None) -> Level:
        """The list of `count` groups, by default the first level, under the visitor's names if given."""
        if self.consensus is None:
            raise InputError("The maps have not all been compared yet.")
        return level_of(self.study, self.offered(count), naming)

    def offered(self, count: int | None) -> int | None:
        """The count within its limits: a link may ask for any number of groups, and each must be judged."""
        if count is None or self.consensus is None:
            return None
        return max(1, min(count, MOST_GROUPS, len(self.study.core.space)))

    def colors_like_groups(self, clusters: list[Cluster], count: int | None = None) -> list[Color]:
        """For other clusters of these rows: the colours of the groups in which they mostly lie."""
        groups = {}
        if self.consensus is not None:
            level = self.level(count)
            groups = {group: level.colors[group] for group in level.groups}
        return colors_like(clusters, groups, len(self.study.space))

    def judge(self, points: Ints, shown: Shown) -> Cluster:
        """The verdict on any points."""
        self.study.evidence()  # may wait for a neighbour search, which must not hold up others
        with _TURNS["selection", self.lane]:
            return self.study.judge(points, shown)

    def status(self, tasks: list[Task], running: dict[Task, Progress], threads: int) -> Status:
        fits = [task for task in tasks if task.kind == "fit"]
        left = {t.run: 1 - running.get(t, Progress()).share for t in fits if not self.is_done(t)}
        share, stage = 1 - sum(left.values()) / len(fits), self._stage(running) if left else None
        return Status(len(fits) - len(left), len(fits), share, self._estimate(left, threads), stage)

    def _needs(self, run: Shown) -> frozenset[Run]:
        return _runs_for(self.study.settings, run_of(run))

    def _is_warm(self) -> bool:
        if self.study.sweep.is_remote():
            return bool(self.study.finished)
        return umap_process.is_loaded() if self.lane == "umap" else descent.is_compiled()

    def _stage(self, running: dict[Task, Progress]) -> str | None:
        if not running:
            return "Waiting for a turn"
        if self.lane == "umap" and not self._is_warm():
            return "Loading UMAP. Its very first use compiles for about a minute"
        if self.study.sweep.is_smoothing():
            return "Smoothing"
        if not self.study.sweep.graph.is_searched():
            return "Finding neighbours"
        if self.lane != "umap" and not (self._is_warm() and self.study.finished):
            return (
                "Starting. The very first run compiles for about 10 seconds" if self.lane == "quick" else None
            )
        return None

    def _estimate(self, left: dict[Run, float], threads: int) -> float | None:
        """Seconds to go, from the fits so far. A fit costs about as much as its perplexity plus 30."""
        if not left or not self._seconds:
            return None
        unit = statistics.median(
            seconds / (run.perplexity + 30) for run, seconds in self._seconds.copy().items()
        )
        costs = [unit * (run.perplexity + 30) * share for run, share in left.items()]
        return max(sum(costs) / threads, *costs)
