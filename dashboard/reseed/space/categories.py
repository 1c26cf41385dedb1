"""A column of metadata as categories."""

from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.space.folded import without_blanks

_FEW_VALUES = 20  # a numeric column with no more whole values than this holds categories


def categories_of(column: "pd.Series[Any]") -> tuple[list[str], Ints] | None:
    """The names of a column's categories and each row's place among them, -1 where it is missing.

    None for a column of quantities.
    """
    if column.attrs.get("quantity"):
        return None
    column = without_blanks(column)
    present = column.dropna()
    numeric = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    if numeric and (present.nunique() > _FEW_VALUES or (present % 1 != 0).any()):
        return None
    text = present.map("{:.0f}".format) if numeric else present.astype(str)
    names = list(text.value_counts().index)
    if len(names) <= _FEW_VALUES:
        names.sort(key=float if numeric else str.casefold)
    codes = np.full(len(column), -1)
    codes[column.notna().to_numpy()] = pd.Index(names).get_indexer(pd.Index(text))
    return names, codes
