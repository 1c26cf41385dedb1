"""Which row of B stands for each row of A. The rule is that for a map made elsewhere."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.external import Coordinates, Paired, pair, subset_on
from reseed.maps.settings import FEWEST_ROWS
from reseed.sources.table.columns import as_texts, examine
from reseed.space import Space, columns_of
from reseed.space.subset import Subset

_TRIAL_ROWS = 20


@dataclass(frozen=True, eq=False)
class Partners:
    titles: tuple[str, str]
    paired: Paired
    """Each row's number in B stands where a map has its coordinates."""
    rows_of_b: int

    @property
    def places(self) -> Ints:
        """For each row of A its row in B, or -1."""
        return np.nan_to_num(self.paired.points[:, 0], nan=-1).astype(np.int64)

    @property
    def alone(self) -> tuple[int, int]:
        """How many rows of A, and of B, have no partner."""
        count = len(self.paired.rows)
        return len(self.paired.points) - count, self.rows_of_b - count

    @property
    def sentence(self) -> str:
        start = f"{len(self.paired.rows):,} rows are paired {self.paired.matched}."
        return start + " {:,} of A and {:,} of B have no partner.".format(*self.alone) * any(self.alone)

    @property
    def warnings(self) -> list[str]:
        """The sentence counts the rows that a map's pairing says have no vector, or no coordinates."""
        notes = [text for text in self.paired.warnings if not re.search("have no (vector|coordinates)", text)]
        return [self.sentence] * any(self.alone) + notes

    def subset(self, a: Space, wanted: Subset | None) -> Subset:
        """The rows to map: the usual choice, made among those that have a partner."""
        subset = subset_on(self.paired, a, wanted)
        return replace(subset, values=("rows in both spaces",)) if self.alone[0] else subset

    def other(self, a: Space, b: Space, rows: Ints) -> Space:
        """B's vectors for these rows of A. They are the same items, so A's labels and columns name them."""
        places = self.places[rows]
        if (places < 0).any():
            raise InputError(f"{np.count_nonzero(places < 0):,} of the mapped rows have no partner in B.")
        theirs = b.take(places)
        own = {name: column.iloc[rows].reset_index(drop=True) for name, column in columns_of(a).items()}
        own |= {name: column for name, column in columns_of(theirs).items() if name not in own}
        return replace(
            theirs,
            name=self.titles[1],
            labels=[a.labels[row] for row in rows] if a.labels else theirs.labels,
            metadata=pd.DataFrame(own, index=pd.RangeIndex(len(rows))),
        )


def find_partners(a: Space, b: Space) -> Partners:
    """By label or id where both name their rows, and otherwise by order."""
    titles = _titles(a, b)
    keys = {b.reading.label_column or "label": b.labels} if b.labels else {}
    keys |= {
        name: as_texts(column)
        for name, column in columns_of(b).items()
        if column.dtype.kind != "f" and name not in keys
    }
    name = "the second space" if titles[1].startswith(a.name) else titles[1]
    lines = np.arange(len(b), dtype=float)
    lines[b.unmapped] = np.nan
    paired = pair(Coordinates(name, lines[:, None], keys), a)
    if len(paired.rows) < FEWEST_ROWS:
        raise InputError(
            f"Only {len(paired.rows)} rows could be paired {paired.matched}, "
            f"and a comparison needs {FEWEST_ROWS}."
        )
    return Partners(titles, paired, len(b))


def other_parts(space: Space) -> dict[str, dict[str, Any]]:
    """The other entries and vector columns of a space's source, with the options that would read each."""
    reading = space.reading
    parts: dict[str, dict[str, Any]] = {
        name: {"entry": name} for name in reading.entries if name != reading.entry
    }
    for name, column in columns_of(space).items():
        if name in reading.columns and examine(name, column.head(_TRIAL_ROWS)).kind == "vector":
            parts[name] = {"vector_columns": [name]}
    return parts


def _titles(a: Space, b: Space) -> tuple[str, str]:
    """Two spaces of one name go by the first thing in which they differ: entry or column, folder, width."""

    def part(space: Space) -> str:
        reading = space.reading
        columns = reading.vector_columns
        return (columns[0] if len(columns) == 1 else None) or reading.entry or reading.member or space.name

    alike = a.name.startswith(b.name) or b.name.startswith(a.name)  # one may be marked as corrected
    if alike and part(a) != part(b):
        return part(a), part(b)
    if a.name != b.name:
        return a.name, b.name
    if a.reading.folder and b.reading.folder and a.reading.folder != b.reading.folder:
        return f"{a.reading.folder}/{a.name}", f"{b.reading.folder}/{b.name}"
    marks = [f"{one.shape[1]:,}-d" for one in (a, b)] if a.shape[1] != b.shape[1] else ["first", "second"]
    return f"{a.name} ({marks[0]})", f"{b.name} ({marks[1]})"
