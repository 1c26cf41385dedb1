"""How Reseed compiles its numba kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# No `parallel=True` anywhere: threads take whole tasks, so a result cannot depend on their number,
# and numba's workqueue layer, which aborts the process when entered twice, is never started.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}


def kernel(function: F) -> F:
    """Compile on first call, without the GIL, and keep the machine code on disk where possible.

    Fast math lets loops vectorise, and assumes that no value is NaN or infinite.
    """
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # numba found no folder that it can write to
        return cast(F, numba.njit(**_OPTIONS)(function))
