"""Measuring groups in child processes, for a server with many visitors.

A group's measures are hundreds of short calls, and after each a thread would queue for the interpreter lock
behind every request.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from reseed._util.children import Children, Failed, Stopped, serve
from reseed._util.threads import Tick
from reseed.trust.measures.points import Distinct

MOST_BYTES = 8_000_000
"""Of points, which go with every batch. Larger ones are measured here: their arithmetic frees the lock."""
BATCH = 10
"""Groups. A lasso waits for no more than one batch."""


class Aside:
    """A `Spread` over at most so many children. What a child cannot do is done here."""

    def __init__(self, processes: int) -> None:
        self._children, self._turns = Children(serve), threading.Semaphore(processes)

    def __call__(
        self, work: Callable[[Any, Any], Any], space: Distinct, items: Sequence[Any], tick: Tick
    ) -> list[Any]:
        found = []
        for first in range(0, len(items), BATCH):
            tick()
            found += self._batch(work, space, items[first : first + BATCH])
        return found

    def _batch(self, work: Callable[[Any, Any], Any], space: Distinct, items: Sequence[Any]) -> list[Any]:
        if space.points.nbytes <= MOST_BYTES and space.sparse is None:
            with suppress(Stopped, Failed), self._turns:
                return self._children.call(_each, work, space, items)
        return _each(work, space, items)


def _each(work: Callable[[Any, Any], Any], space: Distinct, items: Sequence[Any]) -> list[Any]:
    return [work(space, item) for item in items]
