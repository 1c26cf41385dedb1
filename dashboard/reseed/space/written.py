"""A table's cells as the user wrote them, kept so that they can be shown and given back unchanged."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from reseed._util.arrays import Ints


@dataclass(frozen=True, eq=False)
class Written:
    """Reading makes the number 1.5 of "1.50", a date of "4 Mar 2021", and float32 of every dimension."""

    columns: Mapping[str, "pd.Series[Any]"]
    """By heading, with a cell for each row of the source."""
    rows: Ints | None = None
    """The source's rows that the space holds, if it is a part."""

    def take(self, rows: Ints) -> "Written":
        return replace(self, rows=rows if self.rows is None else self.rows[rows])

    def get(self, name: str) -> "pd.Series[Any] | None":
        """One column's cells for the space's rows, or None if they were not kept."""
        cells = self.columns.get(name)
        return cells if cells is None or self.rows is None else cells.iloc[self.rows].reset_index(drop=True)

    def items(self) -> Iterator[tuple[str, "pd.Series[Any]"]]:
        return ((name, cells) for name in self.columns if (cells := self.get(name)) is not None)
