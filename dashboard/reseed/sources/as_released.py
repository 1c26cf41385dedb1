"""A space as Reseed 0.1 read it. The names and links that it stored hold that reading's keys and row numbers.

It dropped each row that had a blank, and it standardised the vectors themselves.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import finite_rows, is_sparse
from reseed.sources.table.former import former_readings
from reseed.space import Space
from reseed.space.outliers import far_rows
from reseed.space.preparation import Preparation

_BLOCK_VALUES = 1 << 18
_LARGEST = float(np.finfo(np.float32).max)
_MOST_STANDARDIZED = 20_000_000  # values; each try makes a copy, and tables of measurements are small


def as_released(space: Space, count: int | None = None) -> Iterator[tuple[Space, Ints]]:
    """Each space that it could have made of the same source, with its rows' numbers in `space`.

    Only a stored key can tell which is the right one. `count` is its number of rows, if that is known.
    The numbers are -1 for a table that is now transposed.
    """
    for read, rows in chain(former_readings(space), [(space, np.arange(len(space)))]):
        finite = finite_rows(read.stored)
        if read.reading.text_column is not None and not finite.all():  # a blank text had a vector
            read, finite = replace(read, stored=np.nan_to_num(read.vectors)), np.ones(len(read), bool)
        if not finite.any() or count not in (None, np.count_nonzero(finite)):
            continue
        then = read if finite.all() else read.take(finite)
        then = replace(then, prepared_by=Preparation(), unmapped=np.arange(0))
        yield then, rows[finite]
        if np.prod(then.shape) <= _MOST_STANDARDIZED and not is_sparse(then.stored):
            yield replace(then, stored=_standardized(then.stored)), rows[finite]


def _standardized(vectors: Floats) -> Floats:
    """To the last bit, so the order of the sums must stay as it is."""
    basis = np.delete(vectors, far.rows, axis=0) if (far := far_rows(vectors)) else vectors
    mean, step = basis.mean(axis=0, dtype=np.float64), max(1, _BLOCK_VALUES // vectors.shape[1])
    squares = sum(((basis[row : row + step] - mean) ** 2).sum(axis=0) for row in range(0, len(basis), step))
    spread = np.sqrt(squares / len(basis))
    spread[spread == 0] = 1
    return ((vectors - mean) / spread).clip(-_LARGEST, _LARGEST).astype(np.float32)
