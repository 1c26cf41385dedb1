"""Fit maps and measure groups on a Dask cluster."""

import asyncio
import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from reseed._util.arrays import Floats
from reseed._util.extras import require
from reseed._util.threads import Tick, on_each
from reseed._util.watch import Watch
from reseed._version import __version__
from reseed.errors import FitError, InputError
from reseed.maps.fit import fit, neighbors_used
from reseed.maps.graph import Graph
from reseed.maps.run import Run
from reseed.maps.settings import Settings

_ANSWER_WITHIN = 10  # seconds
_WORKER_WITHIN = 60  # seconds; a killed worker is usually replaced
_TICK = 0.5  # seconds
_TRIES = 3
_BATCHES = 8
_LIBRARIES = ("openTSNE", "umap-learn", "scikit-learn")  # those whose versions are in a map's cache key
_LOSING = "The cluster keeps losing its workers. The finished maps are saved."


class Remote:
    """A fitter that sends a sweep's neighbour graph to the workers once, and then only names each run.

    The vectors follow once the maps are done, for the checks. The cache stays here. Dask runs a task again
    if its worker dies.
    """

    def __init__(self, address: str) -> None:
        distributed = require("distributed", extra="dask", purpose="Running a sweep on a cluster")

        secured = _connection_arguments(distributed, address)

        async def greet() -> None:
            """Dask's own time-out leaves out the handshake, so it waits for ever on any other server."""
            connection = await asyncio.wait_for(distributed.comm.connect(address, **secured), _ANSWER_WITHIN)
            await connection.close()

        try:
            asyncio.run(greet())
            self._client = distributed.Client(address, timeout=_ANSWER_WITHIN, set_as_default=False)
        except (OSError, ValueError, RuntimeError, MemoryError):  # Dask reads a stranger's reply as a length
            raise InputError(f"No Dask scheduler answers at {address}: check the address.") from None
        try:
            self.slots = self._count_slots()
            self._check_workers()
        except BaseException:
            self.close()
            raise
        self._executor = self._client.get_executor(pure=False)
        self._sent: WeakKeyDictionary[Graph, dict[int, Any]] = WeakKeyDictionary()
        self._sending = threading.Lock()

    def __call__(
        self, graph: Graph, settings: Settings, run: Run, watch: Watch, start: Floats | None
    ) -> Floats:
        k = neighbors_used(settings, run, len(graph))
        for _ in range(_TRIES):
            shared = self._share(graph, k, watch)
            fitting = self._executor.submit(_checked, _build(), fit, shared, settings, run, start=start)
            try:
                return self._results([fitting], lambda: watch(0, None), "fit a map")[0]
            except CancelledError:  # every worker that held the graph has died
                self._forget(graph, shared)
        raise FitError(_LOSING)

    def spread(
        self, work: Callable[[Any, Any], Any], shared: Any, items: Sequence[Any], tick: Tick
    ) -> list[Any]:
        """A `Spread` over the workers, in several batches for each, since items differ in cost."""
        size = len(items) // (_BATCHES * self.slots) + 1
        for _ in range(_TRIES):
            sent = self._send(partial(work, shared))
            starts = range(0, len(items), size)
            submit = partial(self._executor.submit, _checked, _build(), on_each, sent)
            batches = [submit(items[first : first + size]) for first in starts]
            with suppress(CancelledError):
                return [each for batch in self._results(batches, tick, "check a group") for each in batch]
        raise FitError(_LOSING)

    def _results(self, tasks: list[Future[Any]], tick: Tick, purpose: str) -> list[Any]:
        try:
            while wait(tasks, _TICK).not_done and not any(task.cancelled() for task in tasks):
                tick()
                self._count_slots()
            for task in tasks:
                if error := task.exception():
                    reason = f"The cluster could not {purpose} ({type(error).__name__}: {error})."
                    raise error if isinstance(error, FitError) else FitError(reason) from error
            return [task.result() for task in tasks]
        finally:
            for task in tasks:
                task.cancel()

    def _send(self, value: object) -> Any:
        self._count_slots()
        key = f"reseed-{uuid4().hex}"
        return self._client.scatter({key: value}, broadcast=True)[key]

    def close(self) -> None:
        self._client.close()

    def _check_workers(self) -> None:
        """Refuse a wrong cluster at once. Each task checks again, since workers can join later."""

        def build() -> str:  # Dask sends a local function whole, so it runs where there is no Reseed
            try:
                from reseed.maps.remote import _build
            except ImportError:
                return "no Reseed, or an older one"
            return _build()

        for theirs in self._client.run(build, on_error="ignore").values():
            _require_same(_build(), theirs)

    def _count_slots(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WITHIN)
            return max(1, sum(self._client.nthreads().values()))
        except (OSError, RuntimeError):  # Dask's time-out is an OSError too
            raise FitError("The Dask cluster has no workers, or has stopped answering.") from None

    def _share(self, graph: Graph, k: int, watch: Watch) -> Any:
        with self._sending:
            width = graph.search(k, lambda: watch(0, None)).rows.shape[1]
            sent = self._sent.setdefault(graph, {})
            if width not in sent:
                sent[width] = self._send(graph)
            return sent[width]

    def _forget(self, graph: Graph, shared: Any) -> None:
        with self._sending:
            self._sent[graph] = {
                width: held for width, held in self._sent[graph].items() if held is not shared
            }


@cache
def _build() -> str:
    """What decides a map on this machine. Two checkouts can share a version, so the code counts too."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    code = hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()[:8]
    return ", ".join([f"Reseed {__version__} ({code})", *(f"{name} {version(name)}" for name in _LIBRARIES)])


def _require_same(ours: str, theirs: str) -> None:
    """A worker's maps are cached under this machine's versions, so they must be those that it would make."""
    if theirs != ours:
        raise FitError(f"A Dask worker has {theirs}, but this machine has {ours}: install the same on both.")


def _checked(ours: str, task: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    _require_same(ours, _build())
    return task(*arguments, **named)


def _connection_arguments(distributed: Any, address: str) -> dict[str, Any]:
    """The certificates of Dask's own configuration, which its client uses too."""
    remedy = "set distributed.comm.tls.ca-file, .client.cert and .client.key in Dask's configuration"
    try:
        arguments = distributed.Security().get_connection_args("client")
    except (OSError, ValueError) as error:
        raise InputError(f"Dask's TLS certificates cannot be used ({error}): {remedy}.") from error
    if address.startswith(("tls://", "wss://")) and not arguments["ssl_context"]:
        raise InputError(f"{address} needs TLS certificates: {remedy}.")
    return arguments


@contextmanager
def cluster_at(address: str | None) -> Iterator[Remote | None]:
    """A connection for the length of the block, or None without an address."""
    remote = Remote(address) if address else None
    try:
        yield remote
    finally:
        if remote:
            remote.close()
