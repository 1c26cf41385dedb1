"""A table of named columns, before anyone has decided what they are for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

MOST_KEPT_CELLS = 5_000_000
"""Up to here a table's dimensions are also kept as they were written, and past it only as float32."""


@dataclass(frozen=True)
class Table:
    columns: dict[str, pd.Series]
    """Each is indexed from 0."""
    lines: Sequence[int] | None = None
    """Where each row stands in a text file."""
    decimal: str = "."
    header: bool | None = None
    warnings: tuple[str, ...] = ()
    as_written: Callable[[Sequence[str]], dict[str, pd.Series]] | None = None
    """If some columns were read straight into float32, this reads those among the names again, as text."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Table":
        """An index that says more than the row's number becomes the first column."""
        index = frame.index
        levels = [] if index.name is None and index.dtype.kind in "iu" else range(index.nlevels)
        named = [(index.names[level] or "", pd.Series(index.get_level_values(level))) for level in levels]
        named += [(name, cells.reset_index(drop=True)) for name, cells in frame.items()]
        names = unique_names(str(name) for name, _ in named)
        return cls({name: cells for name, (_, cells) in zip(names, named, strict=True)})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def place(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"


def unique_names(headings: Iterable[str]) -> list[str]:
    """A blank heading becomes "column 3", and a repeated one "weight (3)"."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, start=1):
        name = heading.strip() or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return list(names)
