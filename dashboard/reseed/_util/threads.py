"""Run a list of tasks on threads, and stop them all when one fails or the user interrupts."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from numbers import Integral
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from reseed._util.arrays import Floats
from reseed._util.watch import Watch
from reseed.errors import Cancelled, InputError

T = TypeVar("T")
Tick = Callable[[], None]
"""Called now and then during long work, which it may stop by raising."""
Spread = Callable[[Callable[[Any, Any], Any], Any, Sequence[Any], Tick], list[Any]]
"""Given (work, shared, items, tick), returns `work(shared, item)` for each item, in order."""
_WAKE_SECONDS = 0.2


def thread_count(wanted: int | None = None) -> int:
    """The number asked for, or else one for each core that this process may use."""
    if wanted is not None:
        if not isinstance(wanted, Integral) or wanted < 1:
            raise InputError(f"The number of threads must be a whole number of 1 or more, not {wanted!r}.")
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_each(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    """One batch of a `Spread`, for another process to do."""
    return [work(item) for item in items]


def on_threads(threads: int) -> Spread:
    def spread(work: Callable[[Any, Any], Any], shared: Any, items: Sequence[Any], tick: Tick) -> list[Any]:
        def one(item: Any) -> Any:
            tick()
            return work(shared, item)

        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(one, items))

    return spread


def run_all(
    work: Callable[[T, Watch], object],
    items: Iterable[T],
    threads: int,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Call `work` on each item, starting them in order. `progress` gets (done, total)."""
    stop = threading.Event()

    def watch(share: float, layout: Floats | None) -> None:
        if stop.is_set():
            raise Cancelled

    # The tasks already fill the cores, so BLAS gets no threads of its own.
    with threadpool_limits(1, user_api="blas"):
        pool, interrupted = ThreadPoolExecutor(threads), False
        try:
            waiting = {pool.submit(work, item, watch) for item in items}
            total = len(waiting)
            while waiting:  # Windows delivers no Ctrl-C during a wait without an end
                for future in wait(waiting, _WAKE_SECONDS, FIRST_COMPLETED).done:
                    waiting.remove(future)
                    future.result()
                    if progress:
                        progress(total - len(waiting), total)
        except KeyboardInterrupt:
            interrupted = True  # a task inside the compiler or a library would keep the user waiting
            raise
        finally:
            stop.set()
            pool.shutdown(wait=not interrupted, cancel_futures=True)
