import gc
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

# Idle BLAS threads spin, and the tests already fill the cores.
threadpool_limits(1)  # for the libraries that are loaded
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # for the others, and for child processes
gc.set_threshold(20_000)
# A shell's background job ignores SIGINT and passes that on to child processes, which no terminal does.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks through all that was imported


@pytest.fixture(scope="session")
def program():
    """`program(name)` is its path. Without it a test is skipped, except in CI, which installs it."""

    def find(name):
        if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed.")

    return find


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests out of the user's own cache. Parallel workers share one, and so their maps."""
    own = tmp_path_factory.getbasetemp()
    os.environ["RESEED_CACHE_DIR"] = str(
        (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
    )
    os.environ["RESEED_DATA_DIR"] = str(own / "data")
    return tmp_path_factory.mktemp("data-folders")


@pytest.fixture(autouse=True)
def data_folder(private_cache, monkeypatch):
    """Each test has its own saved names and recent files, even on a server that tests share."""
    folder = Path(tempfile.mkdtemp(dir=private_cache))  # pytest's own way lists all the earlier ones
    monkeypatch.setenv("RESEED_DATA_DIR", str(folder))
    return folder
