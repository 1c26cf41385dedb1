"""Whose connection is this? Loopback keeps other machines out, but not the other accounts of this one."""

import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

import psutil

_TABLES = Path("/proc/net/tcp"), Path("/proc/net/tcp6")
_READINGS = 3  # of the tables, which can skip a line if they change while they are read
_last_client = [0]  # a process id. A browser makes all its connections from one process.


def is_own(client_port: int, server_port: int) -> bool:
    """Whether the loopback connection between these ports comes from the account that runs this server.

    It is also true where the system cannot tell, since the owner must never be locked out.
    """
    ask = _by_socket_table if sys.platform == "linux" else _by_own_processes
    return ask(client_port, server_port)


def _by_socket_table(client_port: int, server_port: int) -> bool:
    """Linux lists the user of every socket. Root counts as the owner: it can read their files anyway."""
    for _ in range(_READINGS):
        sockets = _sockets()
        if users := {user for own, far, user in sockets if (own, far) == (client_port, server_port)}:
            return users <= {os.geteuid(), 0}
    # Some sandboxes list no sockets, and under WSL the browser's is in Windows. Elsewhere it has hung up.
    return "microsoft" in platform.release().lower() or all(own != server_port for own, _, _ in sockets)


def _sockets() -> list[tuple[int, int, int]]:
    """The port, the far port and the user of each TCP socket that a process still holds."""
    lines = []
    for table in _TABLES:
        with suppress(OSError):
            lines += [line.split() for line in table.read_text().splitlines()[1:]]
    return [
        (int(own[-4:], 16), int(far[-4:], 16), int(user))
        for _, own, far, _, _, _, _, user, _, inode, *_ in lines
        if inode != "0"  # one that was closed is listed as root's
    ]


def _by_own_processes(client_port: int, server_port: int) -> bool:
    """macOS and Windows tell an account about the connections of its own processes."""
    try:
        me = psutil.Process()
        user = me.username()
        if all(one.laddr[1] != server_port for one in me.net_connections("tcp")):
            return True
    except (psutil.Error, OSError, KeyError):
        return True
    for pid in (*_last_client, *psutil.pids()):
        with suppress(psutil.Error, OSError, KeyError):
            process = psutil.Process(pid)
            held = process.net_connections("tcp") if process.username() == user else []
            if any(one.raddr and (one.laddr[1], one.raddr[1]) == (client_port, server_port) for one in held):
                _last_client[0] = pid
                return True
    return False
