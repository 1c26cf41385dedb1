"""Serve the app through waitress."""

import contextlib
import select
import socket
import threading
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from reseed import precompile
from reseed.errors import InputError
from reseed.web.app import MOST_REQUEST_BYTES, create_app
from reseed.web.server.access import Access
from reseed.web.server.addresses import listen, network_urls, own_url
from reseed.web.server.request_threads import RequestThreads
from reseed.web.state.hub import Hub
from reseed.web.uploads.uploads import PIECE_BYTES

__all__ = ["Server", "listen"]

# A visitor holds six. Windows has no poll(), and its select() takes 512 sockets.
_CONNECTIONS = 1_500 if hasattr(select, "poll") else 500


class Server:
    """The dashboard on a listening socket. `access.link(url)` lets a browser in."""

    def __init__(
        self, hub: Hub, listener: socket.socket, prefix: str = "/", access: Access | None = None
    ) -> None:
        self.hub, self.access = hub, access or Access()
        self.port: int = listener.getsockname()[1]
        self.url, self.network_urls = own_url(listener), network_urls(listener)
        app = create_app(hub, prefix, self.access, next(iter(self.network_urls), None))
        app.server.before_request(precompile.in_background)
        self._threads = RequestThreads()
        self._channels: dict[int, Any] = {}
        self._waitress = create_server(
            app.server,
            map=self._channels,
            sockets=[listener],
            _dispatcher=self._threads,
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
            wasyncore.loop(timeout=0.5, map=self._channels, use_poll=True)
        finally:
            self.hub.jobs.drop_all()
            self.hub.uploads.clear()

    def stop(self) -> None:
        pulling = threading.Lock()

        def close() -> None:
            with pulling:  # a request may wake the loop first, and the trigger is among the channels
                wasyncore.close_all(self._channels)

        with pulling:
            self._waitress.trigger.pull_trigger(close)
        self._threads.shutdown()

    def _prepare_first_map(self) -> None:
        """Use the moments in which the browser starts."""
        with contextlib.suppress(InputError, MemoryError):  # the page will show it
            self.hub.open({}).study.sweep.components()
