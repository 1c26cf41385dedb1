"""A study that browsers are watching: its tasks, its progress, and its verdicts as they stand."""

import json
import statistics
import threading
import time
from typing import Any, NamedTuple

from reseed.maps import umap_process
from reseed.maps.run import Run, Watch
from reseed.maps.tsne import descent
from reseed.space import Space
from reseed.study import Study
from reseed.subset import Chosen, Subset
from reseed.web.colors import color_slots
from reseed.web.jobs import Progress
from reseed.web.payloads import cluster_payload
from reseed.web.spec import run_key

QUICK_UP_TO = 2_500  # points
JUDGED_AHEAD_UP_TO = 5_000  # points; in a larger study a map is judged when someone looks at it


class Task(NamedTuple):
    kind: str
    """"fit" or "judge"."""
    run: Run


class Live:
    def __init__(
        self, name: str, data: str, whole: Space, subset: Subset, chosen: Chosen, study: Study
    ) -> None:
        self.name, self.data, self.study = name, data, study
        self.whole, self.subset, self.chosen = whole, subset, chosen
        n, umap = len(study.space), study.settings.method == "umap"
        self.lane = "umap" if umap else "quick" if n <= QUICK_UP_TO else "long"
        self.error: str | None = None
        self._seconds: dict[Run, float] = {}
        self._verdicts: dict[Run | None, tuple[frozenset[Run], str]] = {}
        self._locks: dict[Run | None, threading.Lock] = {}

    def tasks(self, focus: Run | None, whole_sweep: bool = True) -> list[Task]:
        """What someone looking at `focus` waits for, most urgent first."""
        runs = self.study.settings.runs(focus)
        if not whole_sweep:
            return [Task("fit", run) for run in dict.fromkeys([runs[0], self.study.settings.home])]
        ahead = runs if len(self.study.space) <= JUDGED_AHEAD_UP_TO else []
        return [*(Task("fit", run) for run in runs), *(Task("judge", run) for run in ahead)]

    def is_done(self, task: Task) -> bool:
        return task.run in self.study.finished if task.kind == "fit" else self.is_judged(task.run)

    def ready(self, task: Task) -> bool:
        return not self.is_done(task) and (task.kind == "fit" or self._needs(task.run) <= self.study.finished)

    def do(self, task: Task, watch: Watch) -> None:
        if task.kind == "judge":
            self.verdicts(task.run)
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
            watch(share, layout)

        self.study.finish(task.run, timed)
        if started and started[1] < 0.9:
            self._seconds[task.run] = (time.monotonic() - started[0]) / (1 - started[1])

    def has_map(self, run: Run | None) -> bool:
        """A map is aligned to the home map, so it needs that too."""
        return run is None or {run, self.study.settings.home} <= self.study.finished

    def is_judged(self, run: Run | None) -> bool:
        return run in self._verdicts and self._verdicts[run][0] == self._needs(run)

    def verdicts(self, run: Run | None) -> str:
        """The map's clusters as JSON. It is worked out again only after more of its evidence has come."""
        with self._locks.setdefault(run, threading.Lock()):
            evidence = self._needs(run) & self.study.finished
            if run not in self._verdicts or self._verdicts[run][0] != evidence:
                clusters, home = self.study.clusters(run), self.study.settings.home
                known = self.study.clusters(home) if run != home and home in evidence else clusters
                slots = color_slots(clusters, known, len(self.study.space))
                body = [cluster_payload(c) | {"color": slot} for c, slot in zip(clusters, slots, strict=True)]
                final = evidence == self._needs(run)
                self._verdicts[run] = evidence, json.dumps({"final": final, "clusters": body})
            return self._verdicts[run][1]

    def status(self, tasks: list[Task], running: dict[Task, Progress], threads: int) -> dict[str, Any]:
        fits = [task for task in tasks if task.kind == "fit"]
        left = {t.run: 1 - running.get(t, Progress()).share for t in fits if not self.is_done(t)}
        cache = self.study.sweep.cache
        return {
            "finished": [run_key(run) for run in sorted(self.study.finished) if self.has_map(run)],
            "judged": [run_key(task.run) for task in tasks if task.kind == "judge" and self.is_done(task)],
            "done": len(fits) - len(left),
            "total": len(fits),
            "share": 1 - sum(left.values()) / len(fits),
            "seconds": self._estimate(left, threads),
            "idle": all(map(self.is_done, tasks)),
            "converging": [run_key(task.run) for task, p in running.items() if p.layout is not None],
            "stage": self._stage(running) if left else None,
            "error": self.error,
            "warning": cache.problem if cache else None,
        }

    def _needs(self, run: Run | None) -> frozenset[Run]:
        return frozenset(self.study.settings.runs(run))

    def _is_warm(self) -> bool:
        if self.study.sweep.is_remote():
            return bool(self.study.finished)
        return umap_process.is_loaded() if self.lane == "umap" else descent.is_compiled()

    def _stage(self, running: dict[Task, Progress]) -> str | None:
        if not running:
            return "Waiting for a turn"
        if self.lane == "umap" and not self._is_warm():
            return "Loading UMAP. Its very first use compiles for a few minutes"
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
