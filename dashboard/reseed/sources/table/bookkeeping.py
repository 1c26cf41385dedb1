"""Whole numbers that say which row this is, or when it was taken, and that measure nothing."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats
from reseed.sources.table import roles
from reseed.sources.table.columns import Column
from reseed.space.categories import is_dates

_YEAR = {"year", "yr", "jahr", "année", "annee", "anno", "año", "ano", "jaar", "rok", "vintage"}
_CALENDAR = {"year": 99, "yr": 99, "month": 12, "day": 31, "week": 53, "quarter": 4, "weekday": 7}
_CALENDAR |= {"day_of_week": 7, "day_of_year": 366, "dayofweek": 7}
_THING = (
    "sample|specimen|subject|patient|participant|respondent|individual|animal|case|record|observation|obs"
    "|replicate|rep|trial|run|plate|well|plot|block|site|station|lot|serial|order|invoice|ticket|account"
    "|customer|item|tag|phone|mobile|fax|iso|telephone"
)
_CODE = re.compile(
    rf"({_THING})(_?(id|no|nr|num|number|idx|index))?|(.*_)?(id|identifier|code|zip|postcode|barcode|isbn|fips)(_(no|nr|number))?"
)
_NUMBER = re.compile(r"(.*_)?(no|nr|number)")  # not "views_num", which is a count
_FEWEST_ROWS = 10  # of a pattern in the values, which fewer could show by chance
_SAMPLE = 2_000


def bookkeeping(chosen: Sequence[Column], columns: Sequence[Column]) -> dict[str, str]:
    """Those of the `chosen` dimensions that measure nothing, each as "identifier", "class" or "extra"."""
    family = roles.numbered_family(column.name for column in chosen)
    single = [column for column in chosen if column.kind == "number" and column.name not in family]
    if len(single) > roles.MOST_NAMED:  # genes or words, of which only the outermost could be something else
        single = [column for column in (*single[:5], *single[-5:]) if column.name.isascii()]
        single = [column for column in single if len(np.unique(column.values)) > roles.MOST_CLASSES]
    groups = [column for column in columns if column.kind == "text"][:10]
    found = {}
    for column in single:
        values = column.values[~np.isnan(column.values)]
        if column is columns[0] and column.unnamed and not any(other.unnamed for other in columns[1:]):
            found[column.name] = "identifier"  # row names, as R and pandas write them
        elif is_dates(pd.Series(values, name=column.name)):
            found[column.name] = "extra"
        elif roles.is_fractional(column):
            continue
        elif _is_calendar(column, values, chosen) or _is_counter(column, values, groups):
            found[column.name] = "extra"
        elif _is_code(column, values, chosen):
            found[column.name] = "identifier"
    return found | {column.name: "class" for column in _outermost_classes(chosen)}


def are_measurements(column: Column) -> bool:
    """Whether whole numbers that could be classes are too many and too scattered, as rounded shares are."""
    values = np.unique(column.values[~np.isnan(column.values)])
    scattered = len(values) ** 2 > len(column.values) and np.ptp(values) >= 1.5 * len(values)
    return bool(scattered and not roles.names_a_class(column))


def _outermost_classes(chosen: Sequence[Column]) -> list[Column]:
    """Without headings, as beside pixels: a first or last column that holds classes, where no other does."""
    if len(chosen) < _FEWEST_ROWS or not all(column.unnamed for column in chosen):
        return []
    inner = chosen[1 : -1 : 1 + len(chosen) // 50]
    return [
        column
        for column in (chosen[0], chosen[-1])
        if _are_even_classes(column)
        and not any(
            _are_even_classes(other) or other.values.max() == column.values.max() > 1 for other in inner
        )
        and not all(other.values.max() <= 1 for other in inner)
    ]


def _are_even_classes(column: Column) -> bool:
    """Whether it holds 0, 1, 2 ... or 1, 2, 3 ..., each about as often."""
    values, counts = np.unique(column.values, return_counts=True)
    few = 2 <= len(values) <= min(roles.MOST_CLASSES, len(column.values) / 3)
    return bool(
        few and values[0] in (0, 1) and (np.diff(values) == 1).all() and counts.max() <= 4 * counts.min()
    )


def _is_calendar(column: Column, values: Floats, chosen: Sequence[Column]) -> bool:
    low, high = values.min(), values.max()
    if low >= 0 and high <= _CALENDAR.get(column.key, -1):
        return True
    if _YEAR.intersection(re.split(r"_|\d+", column.key)):
        return bool(low >= 1000 and high <= 2200)
    if not (len(values) >= _FEWEST_ROWS and 1900 <= low < high <= 2050):
        return False
    # Readings that happen to lie there, such as heights on a plateau, seldom stand alone.
    alike = sum(1500 < _usual(other) < 2500 for other in chosen[: roles.MOST_NAMED])
    return 2 * alike <= len(chosen)


def _is_counter(column: Column, values: Floats, groups: Sequence[Column]) -> bool:
    """It may have gaps, be shuffled, or start again in each group that a column of text makes."""
    if len(values) < _FEWEST_ROWS:
        return False
    if np.ptp(values) == len(values) - 1 and len(np.unique(values)) == len(values):
        return True
    first = pd.Series(column.values[:_SAMPLE], dtype=np.float64)
    keys = (group.cells.iloc[:_SAMPLE].astype(str) for group in groups)
    for steps in (first.diff(), *(first.groupby(key).diff() for key in keys)):
        # A table that is sorted by a measurement has steps of 1 too, but as many of 0.
        if steps.count() >= _FEWEST_ROWS - 1 and (steps == 1).sum() >= 0.65 * steps.count():
            return bool((steps == 0).sum() <= 0.1 * steps.count())
    return False


def _is_code(column: Column, values: Floats, chosen: Sequence[Column]) -> bool:
    if _CODE.fullmatch(column.key) or (column.is_coded and values.min() >= 0 and values.max() > 99):
        return True
    if len(values) < _FEWEST_ROWS or len(np.unique(values)) < 0.85 * len(values):
        return False
    if _NUMBER.fullmatch(column.key) or (values.min() >= 1e8 and np.ptp(values) < 0.01 * values.min()):
        return True
    # With no heading to go by, a first column that dwarfs the rest is the key of its table.
    others = map(_usual, chosen[1 : roles.MOST_NAMED])
    least = max(10_000, 100 * max(others, default=0))
    return bool(column is chosen[0] and column.unnamed and np.median(values) >= least)


def _usual(column: Column) -> float:
    """The size of a typical value."""
    values = column.values[~np.isnan(column.values)][:_SAMPLE]
    return float(np.median(np.abs(values))) if len(values) else 0
