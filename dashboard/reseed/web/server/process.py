"""Settings for a process that does nothing but serve. They are global, so a notebook is spared them."""

import contextlib
import gc

from threadpoolctl import threadpool_limits

_OPEN_FILES = 4_096


def dedicate_process() -> None:
    threadpool_limits(1, user_api="blas")  # the fits already fill the cores
    gc.freeze()  # or every full collection, and Python's exit, walks through all that was imported
    gc.set_threshold(20_000)
    with contextlib.suppress(ImportError, OSError, ValueError):
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < _OPEN_FILES:  # macOS allows 256, and each visitor holds six connections
            resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, most))
