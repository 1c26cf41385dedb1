"""Vectors that are already in Python. Nothing here changes the caller's data."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reseed._util.matrices import is_sparse
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.sources.arrays import check_matrix, from_sparse, matrix_space
from reseed.sources.corrections import Corrections
from reseed.sources.formats import annotated, columnar
from reseed.sources.formats.json_tables import document_space
from reseed.sources.table.columns import as_texts
from reseed.sources.table.model import Table
from reseed.sources.table.to_space import table_space
from reseed.space import Space
from reseed.space.order import is_by_frequency


def python_space(data: Any, corrections: Corrections, progress: Progress | None = None) -> Space:
    if isinstance(data, Space):
        return _checked(data)
    if is_sparse(data):  # before Mapping, which a dok_array is
        return matrix_space(data, corrections)
    if isinstance(data, pd.DataFrame | pd.Series):
        space = table_space(Table.of(pd.DataFrame(data)), corrections, progress)
        # A table of genes has its cells in columns, and a last row of totals is left out.
        turned = bool(space.genes) and not space.reading.vector_columns
        return replace(space, index=None if turned else data.index[: len(space)])
    if hasattr(data, "obsm") and hasattr(data, "var_names"):
        return annotated.object_space(data, corrections)
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):  # a table of Polars or Arrow
        return python_space(columnar.as_frame(pa.table(data)), corrections, progress)
    if hasattr(data, "to_pandas"):
        return python_space(data.to_pandas(), corrections, progress)
    if hasattr(getattr(data, "wv", data), "index_to_key"):  # a gensim model or its KeyedVectors
        keyed = getattr(data, "wv", data)
        words = as_texts(keyed.index_to_key)
        return Space(keyed.vectors[: len(words)], words, ranked=keyed is not data or is_by_frequency(words))
    if isinstance(data, Mapping) or (isinstance(data, list | tuple) and not _is_numeric(data)):
        return document_space(data, corrections, progress)
    return matrix_space(_array(data), corrections)


def _checked(space: Space) -> Space:
    """A Space may have been put together by hand."""
    vectors = from_sparse(space.stored) if is_sparse(space.stored) else _array(space.stored)
    check_matrix(vectors.shape, sparse=is_sparse(vectors))
    for what, values in (("labels", space.labels), ("rows of metadata", space.metadata)):
        if values is not None and len(values) not in (0, vectors.shape[0]):
            raise InputError(
                f"There are {vectors.shape[0]:,} vectors but {len(values):,} {what}: give one for each."
            )
    return replace(
        space,
        stored=vectors,
        labels=None if space.labels is None else as_texts(space.labels) or None,
        metadata=pd.DataFrame(space.metadata).reset_index(drop=True),
        warnings=list(space.warnings),
    )


def _is_numeric(rows: Any) -> bool:
    try:
        return np.asarray(rows).dtype.kind in "biufc"
    except ValueError:  # rows of different lengths
        return False


def _array(data: Any) -> Any:
    if np.ma.isMaskedArray(data):
        return np.ma.filled(data.astype(np.float64), np.nan)
    if hasattr(data, "detach"):  # a PyTorch tensor, wherever it lives
        data = data.detach().cpu().float()
    array = np.asarray(data)
    if not array.ndim:
        raise InputError(
            f"Cannot take vectors from {type(data).__name__}: give a path, an array, a sparse matrix, "
            "a DataFrame or gensim's KeyedVectors."
        )
    return array
