"""What sets a group of rows apart from the rest, or from another group."""

import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed._util.lazy import cached_property
from reseed.errors import InputError
from reseed.explain.breakdown import Bins, Trend, bins_of, is_years, trend_of
from reseed.explain.columns import Categories, column_named, divide, explaining_columns, is_labelling
from reseed.explain.features import Features, least_notable
from reseed.explain.keywords import Keyword, Vocabulary
from reseed.explain.members import typical_and_borderline
from reseed.explain.naming import Namer
from reseed.explain.sentences import READING, explaining_numbers, findings, of_trend
from reseed.explain.texts import texts_of
from reseed.pictures.decoding import names_picture
from reseed.space import Space, columns_of
from reseed.space.categories import Scale

_LABEL_HEADING = re.compile("(?i)label|class|target|cluster|leiden|louvain|topic|intent|categor|type")


class Account(NamedTuple):
    """The part of a description that belongs beside a verdict."""

    explained_by: list[str]
    findings: str
    """What those columns say of the group."""
    trends: list[Trend]


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """Everything is ranked by the size of its effect. The group came from these data: nothing is a test."""

    rows: Ints
    others: Ints
    """The rows that it is set against."""
    words: list[Keyword]
    features: pd.DataFrame
    columns: pd.DataFrame
    typical: Ints
    borderline: Ints
    explained_by: list[str]
    trends: list[Trend]
    findings: str
    """What `sentence` says of those columns and trends, without how to read it."""
    sentence: str

    @property
    def keywords(self) -> list[str]:
        return [one.word for one in self.words]

    @property
    def notable(self) -> pd.DataFrame:
        """The features that differ clearly, and by more than the best of so many would in a random group."""
        least = least_notable(len(self.rows), len(self.others), len(self.features))
        return self.features[self.features["effect"].abs() >= least]

    def summary(self, most: int = 6) -> str:
        """One line of keywords, or else of features. Empty if there are neither."""
        if self.words:
            return f"Keywords: {', '.join(self.keywords[:most])}"
        effects = self.notable["effect"].head(most)
        sides = {"Higher": effects.index[effects > 0], "Lower": effects.index[effects < 0]}
        return ". ".join(f"{side}: {', '.join(names)}" for side, names in sides.items() if len(names))

    def __repr__(self) -> str:
        parts = filter(None, [f"Description of {len(self.rows):,} rows", self.summary(), self.sentence])
        return f"<{'. '.join(parts)}>"


class Describer:
    """Describes groups of one space. `points` are its vectors as the maps see them."""

    def __init__(self, space: Space, points: Floats) -> None:
        self._space, self._points = space, points

    @cached_property
    def texts(self) -> Sequence[str] | None:
        return texts_of(self._space.labels, self._space.metadata)

    @cached_property
    def vocabulary(self) -> Vocabulary | None:
        return Vocabulary(self.texts) if self.texts else None

    @cached_property
    def features(self) -> Features:
        return Features(self._space)

    @cached_property
    def _metadata(self) -> dict[str, "pd.Series[Any]"]:
        return columns_of(self._space)

    @cached_property
    def _columns(self) -> dict[str, Categories | Scale]:
        return explaining_columns(self._space)

    @cached_property
    def _periods(self) -> list[Bins]:
        found = []
        for name, column in self._metadata.items():
            if isinstance(self._columns.get(name), Scale) or is_years(column):
                with suppress(InputError):  # of too many periods
                    found.append(bins_of(column))
        return found

    @cached_property
    def class_columns(self) -> list[str]:
        """The headings of the columns that hold two or more classes, the likeliest labels first."""
        space, columns = self._space, columns_of(self._space)
        if space.labels:
            columns.setdefault(space.reading.label_column or "label", column_named(space, None))
        found = [name for name, column in columns.items() if is_labelling(column) and not is_years(column)]
        return sorted(found, key=lambda name: not _LABEL_HEADING.search(name))

    @cached_property
    def countable(self) -> list[str]:
        """The headings that groups are worth counting by: dates, then classes, then numbers."""
        numbers = [
            name
            for name, column in self._metadata.items()
            if name in self.features
            and column.nunique() > 1
            and not (column.dtype.kind in "iu" and column.is_unique)
        ]
        dates = [bins.column for bins in self._periods if bins.known > 1]
        return list(dict.fromkeys([*dates, *self.class_columns, *numbers]))

    def _trends(self, rows: Ints) -> list[Trend]:
        found = (
            trend_of(
                bins,
                np.bincount(bins.codes[rows], minlength=len(bins.names)),
                np.bincount(bins.codes, minlength=len(bins.names)),
            )
            for bins in self._periods
        )
        return list(filter(None, found))

    def account(self, rows: Ints, without: str | None = None) -> Account:
        """Far quicker than `describe`, which finds the same. It is silent on the column `without`."""
        others = np.delete(np.arange(len(self._space)), rows)
        explained = divide(
            {name: one for name, one in self._columns.items() if name != without}, rows, others
        )[1]
        features = self.features.compare(rows, only="column").drop(index=[without], errors="ignore")
        numbers = explaining_numbers(features, explained, min(len(rows), len(others)))
        columns = [*(one.column for one in explained), *numbers.index]
        return Account(columns, findings(explained, numbers, "the rest", most=2), self._trends(rows))

    def require_column(self, name: Hashable) -> "pd.Series[Any]":
        """As `column`, or the labels by their heading. It is refused with the names that there are."""
        return column_named(self._space, name) if (found := self.column(str(name))) is None else found

    def name(self, rows: Ints) -> str:
        """A short name for one group, such as a lasso."""
        return self.names([rows])[0]

    def names(self, groups: Sequence[Ints], known: Iterable[tuple[Ints, str]] = ()) -> list[str]:
        """A different short name for each group of one list. Groups may hold one another.

        `known` has groups that were named before, with their names. The same rows keep the same name.
        """
        return self._namer.names(groups, known)

    def name_beside(self, rows: Ints, members: Ints | None = None) -> str | None:
        """A name for the few rows beyond a group's border, if anything gives one."""
        return self._namer.beside(rows)

    @cached_property
    def _namer(self) -> Namer:
        classes = {title: one for title, one in self._columns.items() if isinstance(one, Categories)}
        return Namer(self._space, self._points, self.telling_labels, classes, lambda: self.features)

    @cached_property
    def telling_labels(self) -> Sequence[str] | None:
        """The labels, unless each cell or picture has its own: a barcode or a file's name names no group."""
        space, labels = self._space, self._space.labels
        coded = space.genes or (space.pictures and labels and names_picture(labels[0]))
        return None if labels and coded and 2 * len(set(labels)) > len(labels) else labels

    def column(self, name: str) -> "pd.Series[Any] | None":
        """A metadata column or a feature, to colour by."""
        if name in self._metadata:
            return self._metadata[name]
        if name not in self.features:
            return None
        feature = pd.Series(self.features.values(name), name=name)
        feature.attrs["quantity"] = True  # a gene's few whole counts are not categories
        return feature

    def describe(self, rows: Ints, against: Ints | None = None) -> Description:
        """Both are distinct row numbers. Rows that are in both groups count for the smaller."""
        if against is not None:
            if len(rows) > len(against):
                rows = np.setdiff1d(rows, against)
            elif not len(against := np.setdiff1d(against, rows)):
                raise InputError("The two groups are the same rows: choose another group to compare with.")
        others = np.delete(np.arange(len(self._space)), rows) if against is None else against
        features = self.features.compare(rows, against)
        columns, explained = divide(self._columns, rows, others)
        numbers = explaining_numbers(features, explained, min(len(rows), len(others)))
        found = findings(explained, numbers, "the rest" if against is None else "the other group")
        trends = self._trends(rows) if against is None else []
        moves = [of_trend(trend) for trend in trends]
        return Description(
            rows,
            others,
            self.vocabulary.keywords(rows, against) if self.vocabulary else [],
            features,
            columns,
            *typical_and_borderline(self._points, rows, others),
            explained_by=[*(one.column for one in explained), *numbers.index],
            trends=trends,
            findings=" ".join([*moves, found]).strip(),
            sentence=" ".join([*moves, found, READING] if found else moves)
            or self._unexplained(features, len(others)),
        )

    def _unexplained(self, features: pd.DataFrame, others: int) -> str:
        if not others:
            return "The group is every row, so there is nothing to set it against."
        if self._columns or (features["kind"] == "column").any():
            return "No column explains this group."
        return "There are no columns of categories or numbers that could explain this group."
