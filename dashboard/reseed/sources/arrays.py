"""From arrays to a space: one matrix alone, or one chosen among named arrays."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.matrices import Matrix, dense, in_rows, is_sparse
from reseed._util.room import check_room
from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.corrections import Corrections, choose
from reseed.sources.finishing import noted
from reseed.sources.table.columns import as_texts
from reseed.sources.table.model import Table
from reseed.sources.table.other_columns import with_columns
from reseed.sources.table.to_space import table_space
from reseed.space import Space
from reseed.space.sparse import stays_sparse

_VECTORS_NAME = re.compile(r"(.*[/_.])?(x|vectors?|vecs|embeddings?|embs?|features|data|matrix)", re.I)
_FEWEST_ITEMS = 4  # up to three lists are likelier to be x, y and z


@dataclass(frozen=True)
class Stored:
    """An array in a container, not read yet."""

    shape: tuple[int, ...]
    numeric: bool
    read: Callable[[], Any]
    sparse: bool = False

    @property
    def is_matrix(self) -> bool:
        return self.numeric and len(self.shape) > 1 and sum(size != 1 for size in self.shape[1:]) == 1


def check_matrix(shape: tuple[int, ...], *, sparse: bool = False) -> None:
    """Axes of length one, as in n x 1 x d, do no harm."""
    if len(shape) < 2 or sum(size != 1 for size in shape[1:]) > 1:
        remedy = (
            "stack several vectors" if len(shape) < 2 else "pool or flatten it, as in x.reshape(len(x), -1)"
        )
        raise InputError(
            f"The array has shape {shape}, not the two dimensions of rows and columns: {remedy}."
        )
    limits.check_shape(shape[0], math.prod(shape[1:]), sparse=sparse)


def from_sparse(matrix: Any) -> Matrix:
    """Any of SciPy's formats as a space holds it. The caller's arrays are shared if they need no change."""
    check_matrix(matrix.shape, sparse=True)
    if matrix.dtype.kind == "c":
        raise InputError(f"The array holds {matrix.dtype} values: convert them to real numbers.")
    check_room(16 * matrix.nnz + 8 * matrix.shape[0], "The sparse matrix")
    with np.errstate(over="ignore"):
        rows = in_rows(
            matrix.reshape(matrix.shape[0], math.prod(matrix.shape[1:]))
            .tocsr()
            .astype(np.float32, copy=False)
        )
    if not rows.nnz and min(rows.shape):
        raise InputError("The sparse matrix holds only zeros: check how it was made.")
    return rows if stays_sparse(rows) else dense(rows)


def matrix_space(array: Any, corrections: Corrections) -> Space:
    if is_sparse(array):
        return Space(from_sparse(array))
    if array.dtype.names:
        return table_space(array_table(array), corrections)
    if array.dtype.kind == "O" and array.ndim == 1 and len(array) and np.ndim(array[0]):
        return table_space(Table({"vector": pd.Series(array)}), corrections)
    check_matrix(array.shape)
    array = array.reshape(len(array), math.prod(array.shape[1:]))
    if array.dtype.kind in "OUS":
        names = [f"column {position + 1}" for position in range(array.shape[1])]
        return table_space(Table.of(pd.DataFrame(array, columns=names)), corrections)
    if not np.can_cast(array.dtype, np.longdouble) and not np.can_cast(array.dtype, np.float32):
        raise InputError(f"The array holds {array.dtype} values: convert them to real numbers.")
    return Space(array)


def named_arrays_space(arrays: Mapping[str, Stored], corrections: Corrections) -> Space:
    """One matrix gives the vectors, and the arrays with a value for each of its rows give the rest."""
    if kinds := _kinds_of_items(arrays):
        entry = choose("entry", corrections.entry, list(kinds), noun="array")
        return noted(_items_space(kinds[entry], len(arrays)), entry=entry, entries=tuple(kinds))
    if corrections.entry is None and (items := _items(arrays)):
        return _items_space(items, len(arrays))
    matrices = [name for name, array in arrays.items() if array.is_matrix]
    if not matrices:
        shapes = "; ".join(f"{name} has shape {array.shape}" for name, array in list(arrays.items())[:4])
        raise InputError(
            f"There are no vectors ({shapes or 'it is empty'}): save a matrix with a row for each point."
        )
    likely = [name for name in matrices if _VECTORS_NAME.fullmatch(name)]
    entry = choose("entry", corrections.entry, matrices, likely, noun="array")
    check_matrix(arrays[entry].shape)
    space = noted(matrix_space(arrays[entry].read(), corrections), entry=entry, entries=tuple(matrices))
    beside = {
        name: array for name, array in arrays.items() if array.shape in ((len(space),), (len(space), 1))
    }
    for name, array in arrays.items():
        if not array.numeric and len(array.shape) == 1 and name not in beside:
            space.warnings.append(
                f"Left out {name}, which has {array.shape[0]:,} values for {len(space):,} vectors."
            )
    table = Table({name: _series(np.ravel(array.read())) for name, array in beside.items()})
    return with_columns(space, table, corrections)


def _kinds_of_items(arrays: Mapping[str, Stored]) -> dict[str, dict[str, Stored]]:
    """Where each item is a group with the same few arrays, such as mean and max, the vectors of each."""
    kinds: dict[str, dict[str, Stored]] = defaultdict(dict)
    for name, array in arrays.items():
        if "/" in name:
            kinds[name.rpartition("/")[2]][name] = array
    if not 1 < len(kinds) < min(map(len, kinds.values()), default=0) or any(map(str.isdigit, kinds)):
        return {}
    return {kind: items for kind, own in kinds.items() if (items := _items(own))}


def _items(arrays: Mapping[str, Stored]) -> dict[str, Stored]:
    """The vectors of a container that has one for each item. A few lists beside a matrix are its columns."""
    items = {
        name: array
        for name, array in arrays.items()
        if array.numeric and array.shape and math.prod(array.shape) == array.shape[-1] > 1
    }
    lengths = {array.shape[-1] for array in items.values()}
    others = (array for name, array in arrays.items() if name not in items and array.shape)
    if len(items) < _FEWEST_ITEMS or any(a.is_matrix or a.shape[0] in lengths for a in others):
        return {}
    return items


def _items_space(items: dict[str, Stored], total: int) -> Space:
    first, width = next((name, array.shape[-1]) for name, array in items.items())
    limits.check_new(len(items), width)
    vectors = np.empty((len(items), width), np.float32)
    for row, (name, array) in enumerate(items.items()):
        if array.shape[-1] != width:
            raise InputError(
                f"The array {name} has length {array.shape[-1]:,}, but {first} has length {width:,}: "
                "keep only the vectors of one model."
            )
        with np.errstate(over="ignore"):
            vectors[row] = np.ravel(array.read())
    # Of "proteins/P69905/embedding", only the part that differs names the item.
    paths = [name.split("/") for name in items]
    shared = {depth for depth, parts in enumerate(zip(*paths, strict=False)) if len(set(parts)) == 1}
    labels = ["/".join(part for depth, part in enumerate(path) if depth not in shared) for path in paths]
    rest = f", and left out {total - len(items):,} others" * (total > len(items))
    return Space(
        vectors, labels, warnings=[f"Took each of {len(items):,} arrays as one item's vector{rest}."]
    )


def array_table(array: Any) -> Table:
    """The fields of a structured array, the columns of a matrix, or a list of labels."""
    array = np.atleast_1d(array)
    if array.dtype.names:
        return Table({name: _series(array[name]) for name in array.dtype.names})
    if array.size == len(array):
        return Table({"label": pd.Series(as_texts(array.ravel()), dtype=object)})
    return Table({f"column {column + 1}": _series(array[:, column]) for column in range(array.shape[1])})


def _series(values: Any) -> pd.Series:
    if values.ndim > 1:
        return pd.Series(list(values))
    if values.dtype.kind in "OSUTV":
        return pd.Series(as_texts(values), dtype=object)
    return pd.Series(values.astype(values.dtype.newbyteorder("=")))
