"""Everything that gets vectors into Reseed."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reseed.errors import InputError
from reseed.sources.builtin import BUILT_IN, load_built_in
from reseed.sources.finishing import finish
from reseed.space import Space

__all__ = ["BUILT_IN", "as_space", "load"]


def load(source: Any, labels: Any = None) -> Space:
    if not isinstance(source, str | Path):
        return as_space(source, labels)
    if source in BUILT_IN:
        return finish(load_built_in(str(source)))
    path = Path(source)
    if not path.is_file():
        raise InputError(f"There is no file {path}: give a path, or one of {', '.join(BUILT_IN)}.")
    names = Path(labels).read_text(encoding="utf-8").splitlines() if labels else None
    if path.suffix == ".npy":
        return replace(as_space(np.load(path), names), name=path.name)
    rows = [line.rstrip(b" ").split(b" ") for line in path.read_bytes().splitlines()]
    rows = rows[len(rows[0]) == 2 :]
    words = names or [row[0].decode() for row in rows]
    return finish(Space(np.array([row[1:] for row in rows], np.float32), words, name=path.name, ranked=True))


def as_space(data: Any, labels: Any = None, *, drop_bad_rows: bool = True) -> Space:
    if isinstance(data, Space):
        return data
    if hasattr(data, "index_to_key"):
        data, labels = data.vectors, labels or data.index_to_key
    if isinstance(data, pd.DataFrame):
        data = data.select_dtypes("number")
    vectors = np.asarray(data.toarray() if hasattr(data, "toarray") else data)
    if vectors.ndim != 2:
        raise InputError(f"The array has shape {vectors.shape}: give a table with one row for each point.")
    names = None if labels is None else [str(label) for label in labels]
    return finish(Space(vectors, names), drop_bad_rows=drop_bad_rows)
