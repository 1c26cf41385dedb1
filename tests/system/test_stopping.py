"""A real server is stopped while it compiles, or while UMAP's process does."""

import psutil

from system.test_processes import SLOW, interrupt, pytestmark, until  # noqa: F401


def test_ctrl_c_ends_the_compiler(start, tmp_path):
    server = start(NUMBA_CACHE_DIR=str(tmp_path / "numba"))
    server.open(SLOW)
    server.want()
    until(lambda: list(tmp_path.glob("numba/**/*.nbc")))
    interrupt(server)


def umap_child(server):
    server.open(SLOW | {"method": "umap"})
    server.want()
    children = psutil.Process(server.process.pid).children
    return until(lambda: [child for child in children() if "umap_process" in "".join(child.cmdline())])[0]


def test_ctrl_c_ends_umap(start):
    server = start()
    umap_child(server)
    interrupt(server)


def test_umap_does_not_outlive_a_killed_server(start, tmp_path):
    server = start(NUMBA_CACHE_DIR=str(tmp_path / "numba"))
    child = umap_child(server)
    until(lambda: list(tmp_path.glob("numba/umap*")))
    server.process.kill()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended)
    assert list(tmp_path.glob("numba/umap*/layouts.optimize*.nbc")) == []  # it did not finish its fit first
