"""Eigenvalues from LAPACK in float32. numpy would work in float64, and it and SciPy would hold the GIL."""

import ctypes

import numpy as np
from numba.extending import get_cython_function_address

from reseed._util.arrays import Floats

_BLOCK = 6
"""Columns that LAPACK reduces at once. Its own choice is made for far larger matrices."""
_ssyev = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 9)(
    get_cython_function_address("scipy.linalg.cython_lapack", "ssyev")
)


def eigenvalues(symmetric: Floats) -> Floats:
    """In rising order."""
    n, matrix = len(symmetric), np.array(symmetric, np.float32, order="C")
    values, work = np.empty(n, np.float32), np.empty((2 + _BLOCK) * n, np.float32)
    size, room, failed = map(ctypes.pointer, map(ctypes.c_int, (n, len(work), 0)))
    _ssyev(b"N", b"L", size, matrix.ctypes, size, values.ctypes, work.ctypes, room, failed)
    return np.linalg.eigvalsh(symmetric) if failed.contents else values
