"""A short name for a group of rows."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed._util.memo import Memo

NAME_LABELS = 3
LABEL_LENGTH = 24
"""Longer labels, such as sentences, are cut to this many characters."""
DOMINANT_SHARE = 0.7
"""Up to three categories name a group when they hold this share of it, and clearly less of the other rows."""
NAMED_SHARE = 0.15
"""Each class that holds this share of a group is in its name."""
CODED_SHARE = 0.9
ROWS_PER_CATEGORY = 5
"""A column with fewer rows than this for each value holds identifiers or measurements."""

Column = tuple[str, Ints, pd.Index, Ints]


class Namer:
    """Names groups by keywords if their labels are long, else by central labels, a category, or size."""

    def __init__(
        self,
        points: Floats,
        labels: Sequence[str] | None,
        metadata: pd.DataFrame | None,
        keywords: Callable[[Ints], str | None] = lambda rows: None,
    ) -> None:
        self._keywords = keywords
        self._points = points
        self._labels = labels
        self._metadata = metadata
        self._found: Memo[list[Column]] = Memo(1)

    @property
    def _columns(self) -> list[Column]:
        return self._found.get(None, lambda: [] if self._metadata is None else _categories(self._metadata))

    @cached_property
    def _labels_are_codes(self) -> bool:
        """Labels such as "case 17" or a cell's barcode say less than any category."""
        some = [] if self._labels is None else self._labels[:: max(1, len(self._labels) // 200)]
        codes = {label for label in some if len(label.split()) <= 2 and any(map(str.isdigit, label))}
        return len(codes) > CODED_SHARE * len(some)

    @cached_property
    def _labels_are_long(self) -> bool:
        """Many would be cut short."""
        some = [] if self._labels is None else self._labels[:: max(1, len(self._labels) // 200)]
        return 3 * sum(len(label) > LABEL_LENGTH for label in some) > len(some)

    def name(self, members: Ints) -> str:
        return self.describe(members) or f"cluster of {len(members):,}"

    def describe(self, rows: Ints) -> str | None:
        """The name of some rows, if their labels or metadata give one."""
        if self._labels is None or self._labels_are_codes:
            return self._keywords(rows) or self._by_category(rows) or self._by_labels(rows)
        if self._labels_are_long and (name := self._keywords(rows)):
            return name
        return self._by_labels(rows) or self._by_category(rows)

    def describe_beside(self, rows: Ints, members: Ints) -> str | None:
        """The name of a group's neighbours, from the column that names the group if one does."""
        if (self._labels is None or self._labels_are_codes) and not self._keywords(members):
            own = self._best_category(members, self._columns)
            same = [column for column in self._columns if own and column[0] == own[0]]
            if theirs := self._best_category(rows, same, least=0.0):
                return theirs[1]
        return self.describe(rows)

    def _by_labels(self, members: Ints) -> str | None:
        if self._labels is None or not len(members):
            return None
        counts = Counter([self._labels[row] for row in members.tolist()])
        if len(counts) * ROWS_PER_CATEGORY <= len(members):  # labels that repeat this much are classes
            common = [
                label
                for label, count in counts.most_common(NAME_LABELS)
                if count >= NAMED_SHARE * len(members)
            ]
            if name := ", ".join(filter(None, map(_shorten, common))):
                return name
        offsets = self._points[members]
        offsets -= offsets.sum(axis=0) / len(members)
        central = members[np.einsum("ij,ij->i", offsets, offsets).argsort(kind="stable")]
        texts = (_shorten(self._labels[row]) for row in central[: 3 * NAME_LABELS])
        return ", ".join(list(dict.fromkeys(filter(None, texts)))[:NAME_LABELS]) or None

    def _by_category(self, members: Ints) -> str | None:
        best = self._best_category(members, self._columns)
        return best[1] if best else None

    def _best_category(
        self, members: Ints, columns: list[Column], least: float = DOMINANT_SHARE
    ) -> tuple[str, str] | None:
        """The column whose common values set the rows apart most, and the name that they make."""
        best, name = (1 - least if least else -1.0), None
        for title, codes, values, totals in columns:
            counts = np.bincount(codes[members], minlength=len(totals))
            common = (1 + (-counts[1:]).argsort(kind="stable")[:NAME_LABELS]).tolist()
            named = [code for code in common if counts.item(code) >= NAMED_SHARE * len(members)]
            held, total = sum(map(counts.item, named)), sum(map(totals.item, named))
            share, elsewhere = held / max(len(members), 1), (total - held) / max(len(codes) - len(members), 1)
            if named and share >= least and share - elsewhere > best:
                listed = ", ".join(_shorten(str(values[code - 1])) for code in named)
                best, name = share - elsewhere, (title, f"{_shorten(title)} {listed}")
        return name


def _categories(metadata: pd.DataFrame) -> list[Column]:
    """Each categorical column's title, codes (0 for missing), values and counts."""
    columns: list[Column] = []
    for title, column in metadata.items():
        try:
            codes, values = pd.factorize(column)
        except TypeError:  # cells that hold lists or dictionaries
            continue
        if 0 < len(values) <= len(column) / ROWS_PER_CATEGORY:
            columns.append((str(title), codes + 1, values, np.bincount(codes + 1)))
    return columns


def _shorten(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LABEL_LENGTH else text[: LABEL_LENGTH - 1].rstrip() + "…"
