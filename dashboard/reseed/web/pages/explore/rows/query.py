"""Sort and filter the table as AG Grid asks, in the terms of its `sortModel` and `filterModel`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.space.folded import Folded
from reseed.web.pages.explore.rows.columns import Column
from reseed.web.state.spec import field_of, list_of

MOST_SORTS = 5
TEXT_TESTS: dict[str, Callable[[Folded, str], Any]] = {
    "contains": lambda texts, wanted: texts.test(pc.match_substring, wanted),
    "notContains": lambda texts, wanted: ~texts.test(pc.match_substring, wanted),
    "equals": lambda texts, wanted: texts.test(pc.equal, wanted),
    "notEqual": lambda texts, wanted: texts.test(pc.not_equal, wanted),
    "startsWith": lambda texts, wanted: texts.test(pc.starts_with, wanted),
    "endsWith": lambda texts, wanted: texts.test(pc.ends_with, wanted),
    "blank": lambda texts, _: texts.blank,
    "notBlank": lambda texts, _: ~texts.blank,
}
NUMBER_TESTS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "greaterThanOrEqual": lambda values, low, _: values >= low,
    "lessThanOrEqual": lambda values, high, _: values <= high,
    "inRange": lambda values, low, high: values.between(low, high),
    "equals": lambda values, wanted, _: values == wanted,
    "notEqual": lambda values, wanted, _: values != wanted,
    "blank": lambda values, *_: values.isna(),
    "notBlank": lambda values, *_: values.notna(),
}
TESTS: dict[str, dict[str, Any]] = {"Text": TEXT_TESTS, "Number": NUMBER_TESTS, "Date": NUMBER_TESTS}


def arranged(columns: dict[str, Column], points: Ints, asked: Any) -> Ints:
    """The points that pass every filter, in order. Blanks come last. Columns that have gone are ignored."""
    for id, condition in field_of(asked, "filterModel", dict, {}).items():
        if id in columns:
            points = points[_passing(columns[id], points, condition)]
    for sort in reversed(list_of(asked, "sortModel", (dict,), MOST_SORTS)):
        if column := columns.get(field_of(sort, "colId", str, "")):
            points = points[_order(column, points, ascending=sort.get("sort") != "desc")]
    return points


def _passing(column: Column, points: Ints, condition: Any) -> Any:
    name = field_of(condition, "type", str, "")
    if name not in TESTS[column.filter]:
        raise InputError(f"“{column.title}” cannot be filtered by {name[:40]!r}.")
    if column.filter == "Date":
        days = column.values.iloc[points].dt.tz_localize(None).dt.normalize()
        return NUMBER_TESTS[name](days, *_days(column, condition)).to_numpy(bool)
    if column.filter == "Text":
        texts = column.folded
        return TEXT_TESTS[name](texts, field_of(condition, "filter", str, ""))[texts.codes[points]]
    ends = [condition.get(key) or 0 for key in ("filter", "filterTo")]
    if not all(isinstance(end, int | float) and abs(end) < 1e308 for end in ends):
        raise InputError(f"“{column.title}” can be filtered only by numbers.")
    return NUMBER_TESTS[name](column.values.iloc[points], *ends).to_numpy(bool, na_value=False)


def _days(column: Column, condition: Any) -> list[Any]:
    try:
        return [np.datetime64((condition.get(key) or "NaT")[:10], "D") for key in ("dateFrom", "dateTo")]
    except (ValueError, TypeError, KeyError):
        raise InputError(f"“{column.title}” can be filtered only by dates.") from None


def _order(column: Column, points: Ints, *, ascending: bool) -> Ints:
    if column.values.dtype.kind in "iufM":
        keys = column.values.iloc[points].reset_index(drop=True)
    else:
        keys = pd.Series(column.folded.ranks[column.folded.codes[points]])
    return keys.sort_values(ascending=ascending, kind="stable").index.to_numpy()
