"""Serve the app through waitress."""

import contextlib
import errno
import logging
import socket
import threading

from waitress.server import create_server

from reseed.errors import InputError
from reseed.web.app import create_app
from reseed.web.hub import Hub
from reseed.web.opening.uploads import PIECE_BYTES

DEFAULT_PORT = 8050
_SPARE_PORTS = 20
_REQUEST_THREADS = 16


def listen(host: str, port: int | None) -> socket.socket:
    """Listen on the port. Without one, take the first free port from the default on."""
    if port is not None and not 0 <= port <= 65_535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        for spare in range(DEFAULT_PORT, DEFAULT_PORT + _SPARE_PORTS):
            with contextlib.suppress(OSError):
                return socket.create_server((host, spare), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is already in use: choose another with --port.") from None
        raise InputError(f"Cannot listen on {host}: {error.strerror}.") from None


class Server:
    """The dashboard on a listening socket."""

    def __init__(self, hub: Hub, listener: socket.socket, prefix: str = "/") -> None:
        self.hub = hub
        host, self.port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every burst of requests
        self._waitress = create_server(
            create_app(hub, prefix).server,
            sockets=[listener],
            threads=_REQUEST_THREADS,
            connection_limit=500,
            max_request_body_size=4 * PIECE_BYTES,  # refused from the header; a smaller body is stored first
            recv_bytes=1 << 18,  # the default of 8 KB makes an upload crawl while maps are computed
        )

    def run(self) -> None:
        """Serve until `stop` or Ctrl-C."""
        threading.Thread(target=self._prepare_first_map, daemon=True).start()
        try:
            self._waitress.asyncore.loop(timeout=0.5, map=self._waitress._map, use_poll=True)
        finally:
            self.hub.jobs.drop_all()
            self.hub.uploads.clear()

    def stop(self) -> None:
        def close() -> None:
            self._waitress.asyncore.close_all(self._waitress._map)

        self._waitress.trigger.pull_trigger(close)
        self._waitress.task_dispatcher.shutdown(timeout=1)

    def _prepare_first_map(self) -> None:
        """Use the moments in which the browser starts."""
        with contextlib.suppress(InputError):  # the page will show it
            self.hub.open({}).study.sweep.components()
