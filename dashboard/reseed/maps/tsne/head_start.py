"""Compile the descent in a child process, while this one imports, reads its data and serves the page."""

import atexit
import contextlib
import subprocess
import time
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix

from reseed._util.children import command_for
from reseed._util.compiled import is_unsaved
from reseed.maps.settings import Tuning
from reseed.maps.tsne import descent
from reseed.maps.tsne.affinity import Affinities
from reseed.maps.tsne.attraction import lay_out

_PATIENCE = 90  # seconds; then this process compiles for itself, as it does if the child fails
_children: list[tuple["subprocess.Popen[bytes]", float]] = []
"""The child, if one was started, and the time until which it is waited for."""


def wait_for_child() -> None:
    """Call before a descent, which would otherwise compile a second time what the child is compiling."""
    for child, deadline in _children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(max(0, deadline - time.monotonic()))


def compile_descent() -> None:
    """One step on a few points. Every size and both 2 and 3 dimensions share its code."""
    wait_for_child()
    springs = lay_out(csr_matrix(1 - np.eye(4, dtype=np.float32)))
    list(descent.descend(Affinities(springs, np.arange(4)), descent.random_start(4, 2, 0), Tuning(steps=1)))


@cache
def compile_in_child() -> "subprocess.Popen[bytes] | None":
    """The first fit waits for it, and then finds the code on disk. If that is there already, none starts."""
    if not is_unsaved(descent._advance):
        return None
    nowhere, deadline = subprocess.DEVNULL, time.monotonic() + _PATIENCE
    try:
        child = subprocess.Popen(command_for(compile_descent), stdin=nowhere, stdout=nowhere, stderr=nowhere)
    except OSError:
        return None

    @atexit.register
    def end() -> None:
        child.kill()
        child.wait()

    _children.append((child, deadline))
    return child
