"""What differs on other systems, each with a stand-in for that system."""

import os
import signal
import socket
import threading
import time

import pytest

from reseed import InputError
from reseed._util.children import Children, Failed, Stopped, serve
from reseed._util.threads import run_all
from reseed.maps.remote import Remote
from reseed.web.server.addresses import listen


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_a_held_port_is_noticed_where_binding_would_succeed(monkeypatch, host):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(socket, "create_server", lambda *_, **__: "shared")
        with pytest.raises(InputError, match="already in use"):
            listen(host, other.getsockname()[1])


def test_a_tls_address_without_certificates_says_where_they_go():
    with (
        socket.create_server(("127.0.0.1", 0)) as own,
        pytest.raises(InputError, match=r"comm\.tls\.ca-file"),
    ):
        Remote(f"tls://127.0.0.1:{own.getsockname()[1]}")


def test_ctrl_c_does_not_wait_for_a_task_that_cannot_stop():
    released, ended = threading.Event(), threading.Event()

    def compile_for_long(item, watch):
        signal.raise_signal(signal.SIGINT)
        released.wait(20)
        ended.set()

    with pytest.raises(KeyboardInterrupt):
        run_all(compile_for_long, [0], 1)
    assert not ended.is_set()
    released.set()


def test_a_child_leaves_standard_input_free():
    """Reading it to the end stands in for Windows's loader, which hangs if a thread is waiting on it."""
    children, deadline = Children(serve), time.monotonic() + 60

    def tick():
        assert time.monotonic() < deadline

    assert children.call(os.read, 0, 1, tick=tick) == b""
    with pytest.raises(Failed, match="ZeroDivisionError"):
        children.call(divmod, 1, 0)
    with pytest.raises(Stopped):
        children.call(os._exit, 1)
    assert children.call(divmod, 7, 2) == (3, 1)
    children.end_idle()
