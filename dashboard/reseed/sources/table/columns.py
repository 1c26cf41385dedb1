"""What one column holds: numbers, vectors or text."""

import re
from dataclasses import dataclass
from numbers import Number
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from reseed._util.arrays import Floats
from reseed._util.lazy import cached_property
from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.table import cells, packed
from reseed.sources.table.model import Table

_SAMPLE = 60
_NUMERIC_SHARE = 0.8
_CODE = r"(?:0\d|[-+]?\d{16}|\+\d{7,}$|\+\d{1,3}(?: \d{3}){2,}$)"
_SPACED_PHONE = r"\d{3} \d{3} \d{3}"
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_VECTORS_NAME = re.compile(
    r"(.*_)?(emb|embed|embeddings?|vecs?|vectors?)(_(values|data|dict|float|b64|base64|blob|bytes|\d+d?))?"
    r"|values|features"
)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series
    kind: Literal["number", "vector", "text", "other", "empty"]
    values: Floats
    """For a column of numbers, all of them. For a column of vectors, a typical vector."""
    unreadable: tuple[int, ...] = ()
    """The rows of a column of numbers that hold something else."""
    packing: str | None = None
    """The number type of vectors that are written as base64."""

    @cached_property
    def key(self) -> str:
        """The name in the form that lists of usual names have."""
        return key_of(self.name)

    @property
    def names_vectors(self) -> bool:
        return names_vectors(self.name)

    @property
    def unnamed(self) -> bool:
        return is_unnamed(self.key)

    def texts(self) -> list[str]:
        return as_texts(self.cells)

    @cached_property
    def is_coded(self) -> bool:
        """Whether its text would not survive as numbers: 007, a twenty-digit id, or a phone number."""
        if self.cells.dtype.kind != "O":
            return False
        texts = pd.Series(self.texts(), dtype="string[pyarrow]").str.strip()
        present = texts[texts.str.contains(r"\d")]
        return bool(present.str.match(_CODE).any() or present.str.fullmatch(_SPACED_PHONE).all())

    def as_metadata(self) -> pd.Series:
        if self.cells.dtype.kind == "f" and np.isnan(self.values).any() and _is_whole(self.values):
            return whole_if_possible(self.values)  # one blank made pandas store them as floats
        if self.cells.dtype.kind != "O" or isinstance(self.cells.dtype, pd.CategoricalDtype):
            return self.cells.copy()
        if self.kind != "number" or self.unreadable or self.is_coded:
            return pd.Series(self.texts(), dtype=str)
        return whole_if_possible(self.values)


def whole_if_possible(values: Floats) -> pd.Series:
    if not _is_whole(values):
        return pd.Series(values)
    return pd.Series(values).astype("Int64" if np.isnan(values).any() else np.int64)


def _is_whole(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    return bool(len(present) and (np.abs(present) < 2**53).all() and (present % 1 == 0).all())


def key_of(name: str) -> str:
    return _WORD_BREAK.sub("_", name).strip("_").lower()


def is_unnamed(key: str) -> bool:
    return bool(re.fullmatch(r"(column|unnamed|index_level)_\d+(_\d+)?", key))


def names_vectors(name: str) -> bool:
    """Whether a heading says that the column holds whole vectors, as "embedding_model" does not."""
    return bool(_VECTORS_NAME.fullmatch(key_of(name)))


def as_texts(values: Any) -> list[str]:
    """Only a value that is absent becomes empty: the words "nan" and "None" are words."""
    values = values.tolist() if hasattr(values, "tolist") else values
    return [value if type(value) is str else _text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    return "" if _is_absent(value) else str(value)


def _is_absent(value: object) -> bool:
    return value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and value != value)


def examine_all(table: Table) -> dict[str, Column]:
    return {name: examine(name, series, table.decimal) for name, series in table.columns.items()}


def examine(name: str, series: pd.Series, decimal: str = ".") -> Column:
    nothing = np.empty(0)
    if (dtype := series.dtype).kind in "iuf":
        plain = dtype == np.float32
        values = np.asarray(series.values) if plain else series.to_numpy(np.float64, na_value=np.nan)
        return Column(name, series, "empty" if np.isnan(values).all() else "number", values)
    if isinstance(dtype, pd.StringDtype) and len(series):  # a wide table has no time to sample each column
        strings = pa.array(series.array)
        numeric = cells.is_number(strings[0].as_py() or "")
        if numeric and (parsed := cells.plain_numbers(strings, decimal)) is not None:
            return Column(name, series, "number", parsed)
    if dtype.kind not in "OUS":
        return Column(name, series, "other", nothing)
    sample = sample_of(series)
    if not sample:
        return Column(name, series, "empty", nothing)
    if isinstance(dtype, pd.CategoricalDtype) and not names_vectors(name):
        return Column(name, series, "text" if isinstance(sample[0], str) else "other", nothing)
    if 2 * sum(_is_number(cell, decimal) for cell in sample) > len(sample):
        values, unreadable = as_numbers(series, decimal)
        readable = np.count_nonzero(~np.isnan(values))
        if readable >= _NUMERIC_SHARE * (readable + len(unreadable)):
            return Column(name, series, "number", values, tuple(unreadable))
    vectors = [vector for cell in sample[:12] if (vector := _sampled_vector(cell)) is not None]
    if 2 * len(vectors) > len(sample[:12]):
        return Column(name, series, "vector", vectors[0])
    if packing := packed.number_type(sample[:12], named=names_vectors(name)):
        return Column(name, series, "vector", packed.unpack(sample[0], packing), packing=packing)
    return Column(
        name, series, "text" if any(isinstance(cell, str | bytes) for cell in sample) else "other", nothing
    )


def as_numbers(series: pd.Series, decimal: str) -> tuple[Floats, list[int]]:
    if series.dtype.kind in "biuf":
        return series.to_numpy(np.float64, na_value=np.nan), []
    strings = series.array if isinstance(series.dtype, pd.StringDtype) else as_texts(series)
    return cells.numbers(pa.array(strings, pa.large_string()), decimal)


def sample_of(series: pd.Series) -> list[Any]:
    """Cells that are there, from all over the column."""
    for step in (max(1, len(series) // _SAMPLE), 1):
        picked = series.array[::step].tolist()
        present = [c for c in picked if not (cells.is_missing(c) if isinstance(c, str) else _is_absent(c))]
        if len(present) > 3 or step == 1:
            break
    return present[: 2 * _SAMPLE]


def _is_number(cell: object, decimal: str) -> bool:
    if isinstance(cell, str):
        return cells.number(cell, decimal) is not None
    return isinstance(cell, Number) and not isinstance(cell, bool | complex)


def _items(cell: Any) -> Any:
    """The items of a cell that holds a list, in any spelling, or None."""
    if isinstance(cell, str):
        return cells.vector_fields(cell)
    if isinstance(cell, list | tuple) or np.ndim(cell) > 0:
        alone = len(cell) == 1 and (isinstance(cell[0], list | tuple) or np.ndim(cell[0]) > 0)
        return _items(cell[0]) if alone else cell
    return None


def _floats(items: Any) -> Floats:
    try:
        return np.asarray(items, np.float64)
    except ValueError:
        return np.asarray([None if cells.is_missing(str(item)) else item for item in items], np.float64)


def _sampled_vector(cell: object) -> Floats | None:
    try:
        items = _items(cell)
        if items is None or len(items) < 2:
            return None
        vector = _floats([item for item in items if item != "..."] if isinstance(cell, str) else items)
    except (ValueError, TypeError, OverflowError):
        return None
    return vector if vector.ndim == 1 else None


def stack_vectors(column: Column, table: Table) -> Floats:
    """A missing vector becomes a row of NaN."""
    matrix, first = np.empty((0, 0), np.float32), None
    for row, cell in enumerate(column.cells):
        vector = _vector(cell, column.packing, f"in {column.name!r} on {table.place(row)}")
        if vector is None:
            continue
        if first is None:
            limits.check_new(len(table), len(vector))
            matrix, first = np.full((len(table), len(vector)), np.nan, np.float32), row
        if len(vector) != matrix.shape[1]:
            raise InputError(
                f"The vector on {table.place(row)} has length {len(vector):,}, but the one on "
                f"{table.place(first)} has length {matrix.shape[1]:,}: keep only the vectors of one model."
            )
        with np.errstate(over="ignore"):
            matrix[row] = vector
    return matrix


def _vector(cell: Any, packing: str | None, where: str) -> Floats | None:
    if _is_absent(cell) or (isinstance(cell, str) and cells.is_missing(cell.strip("[]"))):
        return None
    if isinstance(cell, str) and ("..." in cell or "…" in cell):
        raise InputError(
            f"The vector {where} was shortened with '...' when it was saved, so its numbers are lost: "
            "save the vectors again as lists (array.tolist()), or as Parquet or .npy."
        )
    try:
        items = packed.unpack(cell, packing) if packing and isinstance(cell, str) else _items(cell)
        if items is not None and (vector := _floats(items)).ndim == 1:
            return vector if len(vector) else None
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(f"The cell {where} is not a list of numbers ({str(cell)[:40]!r}): correct or remove it.")
