"""A column's texts without their case, in a form in which a million are searched and sorted quickly."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reseed._util.arrays import Ints
from reseed._util.lazy import cached_property


def cell_texts(column: "pd.Series[Any]") -> tuple[Ints, list[str]]:
    """Each row's place among the different texts, of which the last is that of a missing cell: none.

    A whole number has no ".0", which pandas gives to every number of a column that has a blank.
    A day has no time.
    """
    try:
        codes, values = pd.factorize(column)
    except TypeError:  # cells that hold lists or dictionaries
        codes, values = pd.factorize(column.astype(str).mask(column.isna()))
    texts = [str(value) for value in (values.array if values.dtype.kind == "f" else values.tolist())]
    if values.dtype.kind == "f":
        texts = [text.removesuffix(".0") for text in texts]
    elif values.dtype.kind == "M":
        texts = [text.removesuffix(" 00:00:00") for text in texts]
    return np.where(codes < 0, len(texts), codes), [*texts, ""]


def fold(text: str) -> bytes:
    return unicodedata.normalize("NFKC", text).casefold().encode(errors="replace")


class Folded:
    """Each different text is held once. What is said of `texts` is said of rows by indexing with `codes`."""

    def __init__(self, column: "pd.Series[Any]") -> None:
        self.codes, self.texts = cell_texts(column)
        self.folded = pa.array(map(fold, self.texts), pa.large_binary(), size=len(self.texts))

    def test(self, compare: Callable[[Any, bytes], Any], wanted: str) -> Any:
        """`compare` is a function of `pyarrow.compute`."""
        return compare(self.folded, fold(wanted)).to_numpy(zero_copy_only=False)

    @cached_property
    def blank(self) -> Any:
        return np.array([not text.strip() for text in self.texts])

    @cached_property
    def ranks(self) -> Any:
        """In alphabetical order. A blank has none."""
        return np.where(self.blank, np.nan, pc.rank(self.folded, tiebreaker="dense").to_numpy())
