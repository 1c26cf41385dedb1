"""A table of measurements, whose columns have units of their own, and its categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Mask
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, dense, dense_blocks, finite_rows, sample_rows
from reseed._util.room import check_room
from reseed.errors import InputError
from reseed.space import Space, columns_of
from reseed.space.categories import categories_of
from reseed.space.outliers import far_rows
from reseed.space.preparation import Preparation
from reseed.space.reading import ask, listing

MOST_BLANK = 1 / 3
"""The share of a row's values that may be filled in. A row that lacks more is not mapped."""
MOST_CATEGORIES = 100
_LEARNT_VALUES, _DONOR_VALUES, _MOST_DONORS = 1 << 24, 1 << 18, 2_000
_LARGEST = 1e30  # leaves float32 room for sums


@dataclass(frozen=True, eq=False)
class Standardized(Preparation):
    """Each column gets mean 0 and standard deviation 1.

    A blank takes the value of the most similar row. The column's mean would not do: it often lies in the gap
    between two groups, where the filled rows would make a false third one.
    """

    means: Floats
    scales: Floats
    donors: Floats
    """Some standardised rows, from which blanks are filled."""
    has_blanks: bool

    @property
    def kind(self) -> str:
        return "standardize"

    @property
    def sentence(self) -> str:
        if len(self.means) == 1:
            return "The one column is standardised."
        filled = ", and blanks are filled in from the most similar row" * self.has_blanks
        return f"The {len(self.means):,} columns are standardised, so that each has the same weight{filled}."

    @property
    def metric(self) -> str:
        # Seen from its own centre, one long cloud has two opposite directions, which cosine would part.
        return "euclidean"

    def usable(self, stored: Matrix) -> Mask:
        return _have_few_blanks(stored)

    def apply(self, stored: Matrix, metadata: pd.DataFrame) -> Floats:
        check_room(4 * stored.shape[0] * stored.shape[1], "Standardising")
        result = np.empty(stored.shape, np.float32)
        for block, target in zip(dense_blocks(stored), dense_blocks(result), strict=True):
            target[:] = _standardized(block, self.means, self.scales)
        if len(gaps := np.flatnonzero(~finite_rows(result) & self.usable(stored))):
            with IMPORTING:
                from sklearn import config_context
                from sklearn.impute import KNNImputer

            with config_context(working_memory=32):
                imputer = KNNImputer(n_neighbors=1, keep_empty_features=True)
                result[gaps] = imputer.fit(self.donors.astype(float)).transform(result[gaps].astype(float))
        return result


def learn(stored: Matrix) -> Standardized:
    sample = dense(sample_rows(stored, _LEARNT_VALUES))
    means, scales = np.array([_mean_and_scale(column) for column in sample.T]).T
    donors = _standardized(sample_rows(sample, min(_DONOR_VALUES, _MOST_DONORS * len(means))), means, scales)
    return Standardized(means, scales, donors, bool((_have_few_blanks(stored) & ~finite_rows(stored)).any()))


def _mean_and_scale(column: Floats) -> tuple[float, float]:
    """A far value, such as -9999 for "unknown", has no say: it would flatten the rest of its column."""
    known = column[np.isfinite(column)]
    if not len(known):
        return 0.0, 1.0
    if far := far_rows(known[:, None]):
        known = np.delete(known, far.rows)
    return float(known.mean(dtype=np.float64)), float(known.std(dtype=np.float64)) or 1.0


def _standardized(values: Floats, means: Floats, scales: Floats) -> Floats:
    scores = ((values - means) / scales).clip(-_LARGEST, _LARGEST)
    return np.where(np.isfinite(values), scores, np.nan).astype(np.float32)


def _have_few_blanks(stored: Matrix) -> Mask:
    blanks = [(~np.isfinite(block)).sum(axis=1) for block in dense_blocks(stored)]
    return np.concatenate(blanks) <= MOST_BLANK * stored.shape[1] + 1e-9


@dataclass(frozen=True, eq=False)
class WithCategories(Preparation):
    """Adds a dimension of 0 or 1 for each category.

    Two rows in different categories then differ as much as two random rows do in one standardised column.
    """

    numbers: Preparation
    categories: Mapping[str, tuple[str, ...]]
    """The values of each column."""

    @property
    def kind(self) -> str:
        return self.numbers.kind

    @property
    def sentence(self) -> str:
        added = f"categories of {listing(list(self.categories))} are added as features."
        return f"{self.numbers.sentence[:-1]}; the {added}" if self.numbers.sentence else f"The {added}"

    @property
    def metric(self) -> str | None:
        return self.numbers.metric

    def usable(self, stored: Matrix) -> Mask:
        return self.numbers.usable(stored)

    def apply(self, stored: Matrix, metadata: pd.DataFrame) -> Floats:
        parts, columns = [dense(self.numbers.apply(stored, metadata))], metadata.rename(columns=str)
        for name, values in self.categories.items():
            if name not in columns:
                raise InputError(f"There is no column “{name}”, whose categories are among the features.")
            own, codes = categories_of(columns[name]) or ([], np.full(len(columns), -1))
            places = np.append(pd.Index(values).get_indexer(pd.Index(own)), -1)[codes]
            parts.append(places[:, None] == np.arange(len(values)))
        return np.hstack(parts, dtype=np.float32)


def category_columns(space: Space) -> dict[str, tuple[str, ...]]:
    """The columns of the metadata that could be features, each with its values."""
    found = {name: categories_of(column) for name, column in columns_of(space).items()}
    most = min(MOST_CATEGORIES, max(2, len(space) // 2))
    return {name: tuple(own[0]) for name, own in found.items() if own and 2 <= len(own[0]) <= most}


def with_categories(numbers: Preparation, space: Space, names: Sequence[str]) -> WithCategories:
    offered = category_columns(space)
    for name in names:
        if name not in offered:
            problem = f"There is no column {name!r} of 2 to {MOST_CATEGORIES} categories to add as features"
            raise ask(problem, "category_columns", list(offered)) if offered else InputError(f"{problem}.")
    return WithCategories(numbers, {name: offered[name] for name in names})
