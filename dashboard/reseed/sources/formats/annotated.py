"""AnnData, in HDF5, in Zarr or in Python. The anndata library decodes the parts, and only those needed."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.imports import IMPORTING
from reseed._util.matrices import as_matrix, in_rows
from reseed.errors import InputError
from reseed.sources.arrays import Stored, check_matrix, matrix_space
from reseed.sources.corrections import Corrections, choose
from reseed.sources.finishing import noted, warned
from reseed.sources.table.columns import as_texts
from reseed.sources.table.model import Table
from reseed.sources.table.other_columns import with_columns
from reseed.space import Space
from reseed.space.genes import Genes
from reseed.space.reading import Advice

_WIDEST_RAW = 50  # scanpy's rule: beyond this many genes, work on X_pca
_USE_REP = ("neighbors", "params", "use_rep")
_CELL_NAMES = "obs_names"
_SYMBOLS = re.compile(
    r"((gene|hgnc|mgi)[ _.]?)?symbols?|(external_)?(gene|feature)[ _.]?(short_)?names?"
    r"|features?|genes?|_index|names?",
    re.I,
)
_CODE = re.compile(r"\d+|\D*(\dG)?\d{5,}([._-]\w+)*")  # a row number, or an id such as ENSG00000141510.3


@dataclass(frozen=True)
class _Parts:
    obs: pd.DataFrame
    matrices: dict[str, Stored]
    """X, raw, the entries of obsm, and layers/NAME."""
    gene_tables: Mapping[str, Callable[[], pd.DataFrame]]
    """The var of X and of raw."""
    behind_map: Any
    """The entry from which scanpy found the neighbours, and so made the file's own map, if it says."""


def fits(root: Any) -> bool:
    return "obs" in root and ("X" in root or "obsm" in root or "var" in root)


def read(
    root: Any, check: Callable[[Any], None], whole: Callable[[Any], Any], corrections: Corrections
) -> Space:
    """From a group of HDF5 or Zarr. `check` may refuse a part before it is read.

    Before anndata 0.7 the parts depended on each other, so such a file is read by `whole(anndata)`.
    """
    with IMPORTING:
        import anndata

    def element(item: Any) -> Any:
        check(item)
        return anndata.io.read_elem(item)

    with _quiet():
        if not hasattr(root["obs"], "dtype"):
            return _space(_stored_parts(root, element), corrections)
        check(root)
        return object_space(whole(anndata), corrections)


def object_space(data: Any, corrections: Corrections) -> Space:
    """From an `AnnData`, which may be backed by a file."""
    held = {**data.obsm, **{f"layers/{name}": data.layers[name] for name in data.layers if name}}
    with suppress(KeyError):  # which is what a backed file without X raises
        held = {"X": data.X, **held}
    tables = {"X": lambda: data.var}
    if data.raw is not None:
        held["raw"], tables["raw"] = data.raw.X, lambda: data.raw.var
    matrices = {
        name: Stored(tuple(item.shape), True, partial(_in_memory, item), hasattr(item, "format"))
        for name, item in held.items()
        if hasattr(item, "shape")
    }
    return _space(_Parts(data.obs, matrices, tables, _at(data.uns, *_USE_REP)), corrections)


def _in_memory(item: Any) -> Any:
    return item.to_memory() if hasattr(item, "to_memory") else item


@contextmanager
def _quiet() -> Iterator[None]:
    """anndata's warnings advise whoever wrote the file."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def _stored_parts(root: Any, element: Callable[[Any], Any]) -> _Parts:
    items = {name: root[path] for name, path in (("X", "X"), ("raw", "raw/X")) if _has(root, path)}
    for group, prefix in (("obsm", ""), ("layers", "layers/")):
        items |= {prefix + name: root[group][name] for name in (sorted(root[group]) if group in root else ())}

    def frame(path: str) -> pd.DataFrame:
        table = element(root[path])
        if isinstance(table, dict):  # put together with h5py, without anndata's marks
            return pd.DataFrame(table).set_index(root[path].attrs.get("_index", "_index"))
        return table

    obs = frame("obs")
    matrices = {
        name: Stored(_shape(item, len(obs)), True, cache(partial(element, item)), "indptr" in _children(item))
        for name, item in items.items()
    }
    paths = {"X": "var", "raw": "raw/var"}
    tables = {name: cache(partial(frame, path)) for name, path in paths.items() if _has(root, path)}
    behind_map = _at(root, "uns", *_USE_REP)
    return _Parts(obs, matrices, tables, None if behind_map is None else element(behind_map))


def _at(group: Any, *path: str) -> Any:
    """What nested groups or dictionaries hold at a path, or None."""
    for name in path:
        if not hasattr(group, "keys") or name not in group:
            return None
        group = group[name]
    return group


def _has(root: Any, path: str) -> bool:
    """An absent raw may be stored as an array with nothing in it."""
    group, _, name = path.partition("/")
    return group in root and (not name or (not hasattr(root[group], "dtype") and name in root[group]))


def _children(item: Any) -> Any:
    return () if hasattr(item, "dtype") else item


def _shape(item: Any, rows: int) -> tuple[int, ...]:
    if "column-order" in item.attrs:
        return rows, len(item.attrs["column-order"])
    stored = item.attrs.get("shape", item.attrs.get("h5sparse_shape", getattr(item, "shape", None)))
    return () if stored is None else tuple(int(size) for size in stored)


def _space(parts: _Parts, corrections: Corrections) -> Space:
    widths = {name: item.shape[1] for name, item in parts.matrices.items() if item.is_matrix}
    if not (widths := {name: width for name, width in widths.items() if width}):
        raise InputError("There are no vectors: the AnnData has neither X nor a matrix in obsm.")
    wanted = corrections.entry and corrections.entry.removeprefix("obsm/")
    likely, reason = _likely_entries(parts, widths)
    entry = choose("entry", wanted, list(widths), likely, noun="matrix")
    check_matrix(parts.matrices[entry].shape, sparse=parts.matrices[entry].sparse)
    space = matrix_space(_numbers(parts, entry), corrections)
    index = (
        _CELL_NAMES if parts.obs.index.name in (None, "index", "_index", *parts.obs) else parts.obs.index.name
    )
    table = Table.of(parts.obs.rename_axis(str(index)))
    label = next(iter(table.columns)) if corrections.label_column is None else corrections.label_column
    space = with_columns(space, table, replace(corrections, label_column=label))
    if reason and wanted is None:
        space = warned(
            space, Advice(f"Took the vectors from {entry}, {reason}", ". {} can name another.", "entry")
        )
    flat = [name for name in widths if widths[name] == 2 and name != entry and not _of_genes(name)]
    maps = {name: layout for name in flat if (layout := _map(parts, name)) is not None}
    names = _gene_names(parts, entry)[0] if _of_genes(entry) else ()
    space = replace(space, maps=maps, dimension_names=names, index=parts.obs.index)
    return noted(_with_genes(space, parts, widths), entry=entry, entries=tuple(widths))


def _likely_entries(parts: _Parts, widths: dict[str, int]) -> tuple[list[str], str]:
    """The entries that may hold the vectors, and the reason, where the user should be told of it."""
    named = as_texts(np.ravel(parts.behind_map))[:1]
    if named and named[0] in widths:
        return named, "from which the file's own neighbours were found" * (named != ["X"])
    if "X_pca" in widths and widths.get("X", np.inf) > _WIDEST_RAW:
        return ["X_pca"], "as scanpy would" * ("X" in widths)
    return ["X"] if "X" in widths else [name for name in widths if widths[name] > 2], ""


def _of_genes(entry: str) -> bool:
    return entry in ("X", "raw") or entry.startswith("layers/")


def _numbers(parts: _Parts, entry: str) -> Any:
    matrix = parts.matrices[entry].read()
    if matrix.shape[0] != len(parts.obs):
        raise ValueError(f"obs and {entry} differ in length")
    if hasattr(matrix, "check_format"):
        matrix.check_format()  # SciPy trusts the indices, and would write outside the matrix
    if not isinstance(matrix, pd.DataFrame):
        return as_matrix(matrix)
    if not all(map(pd.api.types.is_numeric_dtype, matrix.dtypes)):
        raise InputError(
            Advice(f"{entry} holds more than numbers", ": name another matrix with {}.", "entry")
        )
    return matrix.to_numpy(np.float64, na_value=np.nan)


def _map(parts: _Parts, entry: str) -> Any:
    try:
        layout = _numbers(parts, entry)
    except InputError:
        return None
    return layout if isinstance(layout, np.ndarray) and layout.dtype.kind in "iuf" else None


def _gene_names(parts: _Parts, entry: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The genes' names, and the ids that they stand in for. Symbols are preferred to ids and row numbers."""
    read = parts.gene_tables.get("raw" if entry == "raw" else "X")
    if not read or len(table := read()) != parts.matrices[entry].shape[1]:
        return (), ()
    ids = as_texts(table.index)
    if not _are_codes(ids):
        return tuple(ids), ()
    symbols = _symbols(table)
    if entry == "raw" and "X" in parts.gene_tables and not ids[0].isdigit():
        symbols = _symbols(parts.gene_tables["X"]()) | symbols
    return tuple(symbols.get(one, one) for one in ids), tuple(ids) if symbols else ()


def _symbols(table: pd.DataFrame) -> dict[str, str]:
    """By id, from the first column that holds symbols. A gene that has none is left out."""
    for heading, cells in table.items():
        if _SYMBOLS.fullmatch(str(heading)) and not pd.api.types.is_numeric_dtype(cells):
            pairs = zip(as_texts(table.index), as_texts(cells), strict=True)
            symbols = {one: text for one, text in pairs if text.strip() not in ("", "nan", "NA", "None")}
            if symbols and not _are_codes(list(symbols.values()), share=0.9):
                return symbols
    return {}


def _are_codes(names: list[str], share: float = 0.5) -> bool:
    return sum(bool(_CODE.fullmatch(name)) for name in names) > share * len(names)


def _with_genes(space: Space, parts: _Parts, widths: dict[str, int]) -> Space:
    """From X, unless raw has more of them, as it does once X is cut down to the variable genes."""
    entry = max(("X", "raw"), key=lambda name: widths.get(name, 0))
    names, ids = _gene_names(parts, entry) if entry in widths else ((), ())
    if not names:
        return space
    try:
        values = _numbers(parts, entry)
    except InputError as error:
        return warned(space, f"Left out the genes in {entry}, which only describe clusters. " + str(error))
    return replace(space, genes=Genes(in_rows(values), names, entry, ids))
