"""How columns of classes or dates divide a group, and whether one of them accounts for it."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.space import Space, columns_of
from reseed.space.categories import FEW_VALUES, Scale, as_classes, holds_classes, is_dates, scale_of
from reseed.space.reading import listing

MISSING = "(missing)"
PURE = 0.8
"""The share of a group that one value must hold, or a few values that lie mostly inside it."""
MOSTLY = 0.7
"""A value matches a group when each holds this share of the other."""
_RARER = 4  # times as many exceptions must be outside, so that a value of nearly all rows explains nothing
_CHANCE = 1e-3  # a handful of rows often share a value by luck
_MOST_VALUES = 3
_ROWS_PER_VALUE = 3  # a column with fewer holds identifiers or text


class Categories(NamedTuple):
    names: list[str]
    codes: Ints
    """Each row's place in `names`."""


class Explanation(NamedTuple):
    column: str
    values: list[str]
    inside: float
    outside: float
    """The shares of each side that have one of the values."""
    held: float
    """The share of the rows with those values that are in the group."""


def column_named(space: Space, name: Hashable | None) -> "pd.Series[Any]":
    """A column of the metadata, or the labels by their heading or by None."""
    columns, heading = columns_of(space), space.reading.label_column or "label"
    if name is not None and str(name) in columns:
        return columns[str(name)]
    if space.labels and name in (None, heading):
        return pd.Series(space.labels, name=heading)
    known = f"The columns are {listing(list(columns), most=12)}." if columns else "There is no metadata."
    raise InputError(f"There {'are no labels' if name is None else f'is no column “{name}”'}. {known}")


def categorical_columns(space: Space) -> dict[str, Categories]:
    found = {name: _categories(column) for name, column in columns_of(space).items() if not is_dates(column)}
    return {name: one for name, one in found.items() if one}


def explaining_columns(space: Space) -> dict[str, Categories | Scale]:
    """The columns of classes and of dates, for `divide`. The one that marks new rows explains nothing."""
    dated = {name: scale_of(column) for name, column in columns_of(space).items() if is_dates(column)}
    found: dict[str, Categories | Scale] = {**categorical_columns(space), **dated}
    return {name: one for name, one in found.items() if name != space.metadata.attrs.get("added")}


def is_labelling(column: "pd.Series[Any]") -> bool:
    """Whether it holds two or more classes that rows share."""
    count = len(as_classes(column).cat.categories) if holds_classes(column) else 0
    return 2 <= count <= max(2, len(column) / _ROWS_PER_VALUE)


def _categories(column: "pd.Series[Any]") -> Categories | None:
    numeric = column.dtype.kind in "iuf"
    if numeric and column.nunique() > FEW_VALUES + 1:  # one of them may be -1
        return None
    classes = as_classes(column).cat
    codes, values = classes.codes.to_numpy(np.int64), classes.categories
    if not 0 < len(values) <= max(2, len(column) / _ROWS_PER_VALUE):
        return None
    if numeric and (len(values) > FEW_VALUES or not all(float(value).is_integer() for value in values)):
        return None
    names = [str(int(value) if numeric else value) for value in values]
    return Categories([*names, MISSING], np.where(codes < 0, len(names), codes))


def _period(dates: Scale, rows: Ints, others: Ints) -> Categories:
    """Dates as classes: the period that best tells the group from the others, and before and after it."""
    known = ~np.isnan(dates.values)
    times, places = np.unique(dates.values[known], return_inverse=True)
    if not len(times):
        return Categories([MISSING], np.zeros(len(known), np.int64))
    lead = np.zeros(len(known))
    lead[rows], lead[others] = 1 / len(rows), -1 / max(len(others), 1)
    gained = np.append(0, np.bincount(places, lead[known]).cumsum())
    end = int((gained[1:] - np.minimum.accumulate(gained[:-1])).argmax())
    start = end - int(gained[end::-1].argmin())
    first, last = dates.text(times[start]), dates.text(times[end])
    names = [first if first == last else f"{first} to {last}", "earlier", "later", MISSING]
    outside = [dates.values < times[start], dates.values > times[end], ~known]
    return Categories(names, np.select(outside, [1, 2, 3], 0))


def divide(
    columns: Mapping[str, Categories | Scale], rows: Ints, others: Ints
) -> tuple[pd.DataFrame, list[Explanation]]:
    """A line for each value of each column, and the columns that explain the group. Both are best first."""
    headings, titles = ["value", "count", "inside", "outside", "explains"], list(columns)
    if not titles:
        return pd.DataFrame(index=pd.Index([], name="column"), columns=headings), []
    # There may be thousands of columns, so their lines are worked out together.
    classes = [_period(one, rows, others) if isinstance(one, Scale) else one for one in columns.values()]
    owner = np.repeat(np.arange(len(classes)), [len(one.names) for one in classes])
    counts, elsewhere = (
        np.concatenate([np.bincount(codes[side], minlength=len(names)) for names, codes in classes])
        for side in (rows, others)
    )
    order = np.lexsort((-elsewhere, -counts, owner))
    order = order[(counts + elsewhere)[order] > 0]
    values = np.array([name for one in classes for name in one.names], object)[order]
    owner, counts, elsewhere = owner[order], counts[order], elsewhere[order]
    inside, outside = counts / len(rows), elsewhere / max(len(others), 1)
    starts = np.searchsorted(owner, np.arange(len(classes) + 1))

    found: dict[int, Explanation] = {}
    explains, is_dated = np.zeros(len(owner), bool), [isinstance(one, Scale) for one in columns.values()]
    hopeful = (inside >= PURE) | (counts / (counts + elsewhere) >= MOSTLY)  # as a column's first line must be
    for place in np.flatnonzero(hopeful[starts[:-1]]).tolist() if len(others) else ():
        own = slice(starts[place], starts[place + 1])
        one = _explanation(titles[place], values[own].tolist(), counts[own], elsewhere[own])
        if one and (not is_dated[place] or _is_more_than_fitted(one, classes[place].names[0], len(rows))):
            found[place], explains[own.start : own.start + len(one.values)] = one, True
    is_idle = ~explains[starts[:-1]]
    # A period is chosen to fit, so one that explains nothing has no claim to an early place.
    gaps = np.where(is_idle & is_dated, 0, np.bincount(owner, np.abs(inside - outside)).round(12))
    ranked = np.lexsort((-gaps, is_idle))
    lines = np.argsort(np.argsort(ranked)[owner], kind="stable")
    cells = (one[lines] for one in (values, counts, inside, outside, explains))
    index = pd.Index(np.array(titles, object)[owner[lines]], name="column")
    table = pd.DataFrame(dict(zip(headings, cells, strict=True)), index)
    return table, [found[place] for place in ranked[: len(found)]]


def _explanation(title: str, values: list[str], counts: Ints, elsewhere: Ints) -> Explanation | None:
    """`counts` falls. A group that is one batch's share of a cell type is pure, yet not the whole batch."""
    size, rest = int(counts.sum()), int(elsewhere.sum())
    if counts[:_MOST_VALUES].sum() < MOSTLY * size:
        return None
    held = counts / (counts + elsewhere)
    whole = int(np.cumprod((held >= MOSTLY) & (counts >= 0.1 * size))[:_MOST_VALUES].sum())
    for taken in dict.fromkeys((max(whole, 1), 1)):
        count, other = int(counts[:taken].sum()), int(elsewhere[:taken].sum())
        inside, outside = count / size, other / rest
        pure = inside >= PURE and _RARER * (1 - inside) < 1 - outside and inside - outside >= 1 - PURE
        matches = whole > 0 and inside >= MOSTLY and inside - outside >= 0.5
        if (pure or matches) and bdtrc(count - 1, size, (other + 1) / (rest + 2)) < _CHANCE:
            return Explanation(title, values[:taken], inside, outside, count / (count + other))
    return None


def _is_more_than_fitted(found: Explanation, period: str, size: int) -> bool:
    """The period was chosen to hold the group, so the two rows at its ends are no evidence."""
    if found.values != [period] or size < 4 or found.inside - found.outside < 0.5:
        return found.values == [MISSING]
    luck = bdtrc(round(found.inside * size) - 3, size - 2, found.outside)
    return bool(size * luck < _CHANCE)
