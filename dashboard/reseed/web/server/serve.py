"""Serve the app through waitress."""

import contextlib
import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from reseed import precompile
from reseed._util.watch import unwatched
from reseed.errors import Cancelled, FitError, InputError
from reseed.web.app import MOST_REQUEST_BYTES, create_app
from reseed.web.server.access import Access
from reseed.web.server.addresses import listen, network_urls, own_url
from reseed.web.state.hub import Hub
from reseed.web.state.live import Task
from reseed.web.uploads.uploads import PIECE_BYTES

__all__ = ["Server", "listen"]

# A visitor holds six. Windows has no poll(), and its select() takes 512 sockets.
_CONNECTIONS = 1_500 if hasattr(select, "poll") else 500
_MOST_THREADS = 500  # they start on demand, so requests that wait for a computation hold up no others
_REST_PER_CONNECTION = 1e-5  # seconds
_FIRST_PAGE = 2  # seconds that a browser takes to draw it


class Server:
    """The dashboard on a listening socket. `access.link(url)` lets a browser in."""

    def __init__(
        self, hub: Hub, listener: socket.socket, prefix: str = "/", access: Access | None = None
    ) -> None:
        self.hub, self.access = hub, access or Access()
        self.children = 0
        """How many processes take work aside. Set it before `run`, in a process that only serves."""
        self.port: int = listener.getsockname()[1]
        self.url, self.network_urls = own_url(listener), network_urls(listener)
        app = create_app(hub, prefix, self.access, next(iter(self.network_urls), None))
        hub.jobs.in_background = hub.shared
        self._threads = threads = ThreadPoolExecutor(_MOST_THREADS, "reseed-request")
        self._channels: dict[int, Any] = {}
        self._waitress = create_server(
            app.server,
            map=self._channels,
            sockets=[listener],
            _dispatcher=SimpleNamespace(add_task=lambda channel: threads.submit(channel.service)),
            connection_limit=_CONNECTIONS,
            clear_untrusted_proxy_headers=False,  # the gate reads the scheme, and only to guard its cookie
            max_request_body_size=MOST_REQUEST_BYTES,  # refused from the header, before any is stored
            outbuf_overflow=1 << 30,  # an answer that waited in a temporary file would fail on a full disk
            inbuf_overflow=PIECE_BYTES + 1,  # and so would a request, before the app could say why
            recv_bytes=1 << 18,  # the default of 8 KB makes an upload crawl while maps are computed
        )

    def run(self) -> None:
        """Serve until `stop` or Ctrl-C."""
        threading.Thread(target=self._prepare_first_map, daemon=True).start()
        try:
            while self._channels:
                wasyncore.loop(timeout=0.5, map=self._channels, use_poll=True, count=1)
                # A round asks every connection, and without a rest they would spin while an answer is sent.
                time.sleep(_REST_PER_CONNECTION * len(self._channels))
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)
            self.hub.jobs.drop_all()
            self.hub.uploads.clear()

    def stop(self) -> None:
        pulling = threading.Lock()

        def close() -> None:
            with pulling:  # a request may wake the loop first, and the trigger is among the channels
                wasyncore.close_all(self._channels)

        with pulling:
            self._waitress.trigger.pull_trigger(close)

    def _prepare_first_map(self) -> None:
        """Use the moments in which the browser starts. A sweep in the cache needs no optimiser loaded."""
        # The page will show an error. A RuntimeError comes if Python exits meanwhile, when no pool can start.
        with contextlib.suppress(Cancelled, FitError, InputError, MemoryError, RuntimeError):
            live = self.hub.open({})
            study, home = live.study, live.study.settings.home
            if live.lane != "quick":
                precompile.in_background(self.children)
            study.sweep.components()
            if live.lane == "quick" and study.sweep.cache and not study.sweep.is_remote():
                study.evidence()
                for run in study.settings.runs():
                    study.finish(run, _fit_nothing)
                live.do(Task("gather", home), unwatched)
                time.sleep(_FIRST_PAGE)
        precompile.in_background(self.children)


def _fit_nothing(share: float, layout: object) -> None:
    raise Cancelled
