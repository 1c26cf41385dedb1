"""The queue: which task each worker thread takes next, and when a task is no longer wanted."""

import contextlib
import itertools
import logging
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Container, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from reseed._util.arrays import Floats
from reseed._util.watch import Watch
from reseed.errors import Cancelled, FitError, InputError

LEASE = 150  # seconds without a word from a browser; a hidden tab's timers run once a minute
MOST_CLAIMS, MOST_CLAIMS_EACH = 600, 24
_NICENESS = {"quick": 3, "long": 10, "umap": 10}
"""A quick task often holds the GIL, and must not be starved while it does. Someone also waits for it."""

_log = logging.getLogger(__name__)


class Busy(InputError):
    """The queue is full."""


class Work(Protocol):
    """Something with tasks to do."""

    lane: str
    """Each lane has its own threads, so that a small sweep never waits behind a large one or UMAP."""
    error: str | None

    def ready(self, task: Any) -> bool:
        """Whether the task is undone and can start now."""

    def do(self, task: Any, watch: Watch) -> None: ...


@dataclass
class Progress:
    share: float = 0
    layout: Floats | None = None


@dataclass
class _Claim:
    work: Work
    tasks: Sequence[Hashable]
    seen: float


class Jobs:
    """A browser holds a claim for the tasks it waits for, and renews it by asking again.

    Visitors are served in turn. A task that several claims name is done once, and it is stopped
    only when the last of them is given up or lapses.
    """

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.in_background = False
        """Whether tasks get only the processor time that requests leave, as suits a class."""
        self._claims: dict[tuple[str, str], _Claim] = {}
        self._running: dict[tuple[Work, Hashable], Progress] = {}
        self._served: dict[Hashable, int] = {}
        self._turns = itertools.count(1)
        self._workers: Counter[str] = Counter()
        self._changed = threading.Condition()

    def want(self, visitor: str, claim: str, work: Work, tasks: Sequence[Hashable]) -> None:
        """Replace what the claim waits for. Tasks start in the order given."""
        with self._changed:
            self._forget_lapsed()
            own = sum(holder == visitor for holder, _ in self._claims)
            full = len(self._claims) >= MOST_CLAIMS or own >= MOST_CLAIMS_EACH
            if full and (visitor, claim) not in self._claims:
                raise Busy("The server is busy with other sweeps; this one starts when there is room.")
            before = self._claims.get((visitor, claim))
            self._claims[visitor, claim] = _Claim(work, tasks, time.monotonic())
            while self._workers[work.lane] < self.threads:
                self._workers[work.lane] += 1
                threading.Thread(
                    target=self._serve, args=(work.lane,), name="reseed-job", daemon=True
                ).start()
            if before is None or before.work is not work or before.tasks != tasks:
                self._changed.notify_all()

    def want_only(self, visitor: str, tab: str, tasks: Mapping[Any, Sequence[Hashable]]) -> None:
        """Replace all that a browser's tab waits for, with the tasks of any number of works."""
        named = {f"{tab} {place}": pair for place, pair in enumerate(tasks.items())}
        with self._changed:
            self.drop(visitor, tab, keep=named)
            for claim, (work, own) in named.items():
                self.want(visitor, claim, work, own)

    def drop(self, visitor: str, claim: str, keep: Container[str] = ()) -> None:
        """Give up a claim, or all those of a tab."""
        with self._changed:
            for holder, name in list(self._claims):
                if holder == visitor and claim in (name, name.rpartition(" ")[0]) and name not in keep:
                    del self._claims[holder, name]

    def drop_all(self) -> None:
        with self._changed:
            self._claims.clear()

    def running(self, work: Work) -> dict[Any, Progress]:
        with self._changed:
            return {task: progress for (owner, task), progress in self._running.items() if owner is work}

    def visitors(self) -> int:
        """How many are waiting for something."""
        with self._changed:
            return len({holder for holder, _ in self._claims})

    def is_wanted(self, work: Work, task: Hashable | None = None) -> bool:
        with self._changed:
            self._forget_lapsed()
            return any(t.work is work and (task is None or task in t.tasks) for t in self._claims.values())

    def _forget_lapsed(self) -> None:
        oldest = time.monotonic() - LEASE
        self._claims = {key: claim for key, claim in self._claims.items() if claim.seen > oldest}

    def _next(self, lane: str) -> tuple[Work, Hashable] | None:
        self._forget_lapsed()
        served = self._served
        for key in sorted(self._claims, key=lambda key: (served.get(key[0], 0), served.get(key, 0))):
            work = self._claims[key].work
            if work.lane != lane or work.error:
                continue
            for task in self._claims[key].tasks:
                if (work, task) not in self._running and work.ready(task):
                    served[key[0]] = served[key] = next(self._turns)
                    self._served = {
                        k: served[k] for held in self._claims for k in (held, held[0]) if k in served
                    }
                    return work, task
        return None

    def _serve(self, lane: str) -> None:
        """Work until the lane has been idle for a while."""
        if self.in_background and sys.platform == "linux":  # elsewhere this would slow the whole process
            with contextlib.suppress(OSError):
                os.nice(_NICENESS[lane])
        while True:
            with self._changed:
                job = self._changed.wait_for(lambda: self._next(lane), timeout=10)
                if job is None:
                    self._workers[lane] -= 1
                    return
                self._running[job] = progress = Progress()
            try:
                self._do(*job, progress)
            finally:
                with self._changed:
                    del self._running[job]
                    self._changed.notify_all()
                del job, progress  # or an idle thread would keep an evicted study in memory

    def _do(self, work: Work, task: Hashable, progress: Progress) -> None:
        def watch(share: float, layout: Floats | None) -> None:
            if not self.is_wanted(work, task):
                raise Cancelled
            progress.share, progress.layout = share, layout

        try:
            work.do(task, watch)
        except Cancelled:
            pass
        except (FitError, InputError) as error:
            work.error = str(error)
        except MemoryError:
            work.error = "The server ran out of memory: map fewer points, or use lower perplexities."
        except Exception:
            if self.is_wanted(work, task):  # none is once the server stops, when Python starts no threads
                _log.exception("A task failed")
                work.error = "The sweep failed unexpectedly; the server's log has the details."
