"""Dates as people and programs write them in a cell."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from reseed.sources.table.cells import MISSING
from reseed.sources.table.columns import Column, as_texts, sample_of
from reseed.space.reading import Advice

# These patterns are also given to Arrow, which knows no look-around or back reference.
_TIME = r"(?:[T ,]+(?:at )?\d\d?:\d\d.{0,40})?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:t|uary|ruary|ch|il|e|y|ust|t?ember|ober)?\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR_LAST = (
    rf"(?P<first>\d\d?)(?P<mark>[./-]) ?(?P<second>\d\d?)[./-] ?(?P<year>\d{{4}}|\d\d)(?P<time>{_TIME})"
)
_YEAR_FIRST = rf"([12]\d{{3}})[-/.年년] ?(0?[1-9]|1[0-2])(?:[-/.月월] ?(\d\d?)[日일]?|[月월])?({_TIME})"
_WORDED = (
    rf"(?:[a-z]{{3,9}},? )?(?:{_DAY}[ ./-]*(?:of )?{_MONTH}[ ,/-]*(?:\d{{4}}|\d\d){_TIME}"
    rf"|{_MONTH}[ /-]+(?:{_DAY},?[ /-])?\d{{4}}{_TIME}|{_MONTH} +\d\d? \d\d:\d\d.{{0,20}} \d{{4}})"
)
_ANY = re.compile(f"{_YEAR_LAST}|{_YEAR_FIRST}|{_WORDED}", re.I | re.A)
_VERSION = re.compile(r"(\d\.\d\d?|\d\d\.\d)\.\d\d")
_LAST_SHORT_YEAR = "39"  # is 2039, and 40 is 1940
_DATED_SHARE = 0.8


class Dates(NamedTuple):
    columns: dict[str, "pd.Series[Any]"]
    """datetime64. Times that name their zone are in UTC."""
    day_first: bool | None
    """How dates such as 03/04/2021 were read, if there were any."""
    warnings: list[str]


def read_dates(columns: Iterable[Column], day_first: bool | None, decimal: str) -> Dates:
    """The columns that hold dates as text. One that settles the order of day and month does so for all."""
    found = {column.name: _distinct(column.cells) for column in columns if _looks_dated(column)}
    parts = {name: _year_last(texts) for name, (_, texts) in found.items()}
    orders = {name: _order(own) for name, own in parts.items() if len(own)}
    settled = next((order for order in orders.values() if order is not None), None)
    dates = Dates({}, None, [])
    for name, (codes, texts) in found.items():
        own = parts[name]
        known = next((order for order in (day_first, orders.get(name), settled) if order is not None), None)
        # Nobody who writes dots between them, or a decimal comma, puts the month first.
        dotted = bool((own["mark"] == ".").all())
        order = (dotted or decimal == ",") if known is None else known
        times = _times(texts, own, order)
        filled = ~texts.str.lower().isin(MISSING).to_numpy(bool)[codes]
        column = pd.Series(times.array.take(codes, allow_fill=True))
        if column.count() < _DATED_SHARE * filled.sum():
            continue
        dates.columns[name] = column
        if len(unread := np.flatnonzero(filled & column.isna())):
            example = texts.iloc[codes[unread[0]]][:30]
            dates.warnings.append(
                f"Cells of {name} that are not dates count as missing, such as {example!r}."
            )
        if len(own):
            dates = dates._replace(day_first=order)
            either = own.index[(_number(own["first"]) != _number(own["second"])) & times[own.index].notna()]
            if known is None and not dotted and len(either):
                dates.warnings.append(_doubt(name, texts[either[0]], times[either[0]], order))
    return dates


def _doubt(name: str, text: str, time: pd.Timestamp, day_first: bool) -> str:
    other, turn = ("month", "off") if day_first else ("day", "on")
    return Advice(
        f"In {name}, day and month are ambiguous: {text!r} was read as {time.day} {time:%B %Y}",
        f". If the {other} comes first, turn {{}} {turn}.",
        "day_first",
    )


def _looks_dated(column: Column) -> bool:
    if column.kind not in ("text", "other") or column.cells.dtype.kind not in "OU":
        return False
    sample = [text.strip() for text in as_texts(sample_of(column.cells))]
    dated = sum(bool(_ANY.fullmatch(text)) and not _VERSION.fullmatch(text) for text in sample)
    return dated >= _DATED_SHARE * len(sample) > 0


def _distinct(cells: "pd.Series[Any]") -> tuple[Any, "pd.Series[Any]"]:
    """Each row's place among the different texts, and those texts."""
    codes, texts = pd.factorize(pd.Series(as_texts(cells), dtype="string[pyarrow]").str.strip())
    return codes, pd.Series(texts)


def _matching(texts: "pd.Series[Any]", pattern: str) -> "pd.Series[Any]":
    return texts[texts.str.fullmatch(f"(?i:{pattern})").to_numpy(bool)]


def _year_last(texts: "pd.Series[Any]") -> pd.DataFrame:
    """The parts of texts such as 3/4/21 9:30, under the names that the pattern gives them."""
    texts = _matching(texts, _YEAR_LAST)
    parts = pc.extract_regex(pa.array(texts.array), f"(?i)^{_YEAR_LAST}$")
    columns = zip(parts.type, parts.flatten(), strict=True)
    return pd.DataFrame(
        {field.name: pd.arrays.ArrowStringArray(part) for field, part in columns}, texts.index
    )


def _number(digits: "pd.Series[Any]") -> Any:
    return np.asarray(pa.array(digits.array).cast(pa.int8()))


def _order(parts: pd.DataFrame) -> bool | None:
    """Whether the day comes first, if the numbers leave no doubt."""
    first, second = (int((_number(parts[name]) > 12).sum()) for name in ("first", "second"))
    return None if first == second else first > second


def _times(texts: "pd.Series[Any]", year_last: pd.DataFrame, day_first: bool) -> "pd.Series[Any]":
    """Dates in numbers are first written as ISO 8601 has them, so that pandas has no order to guess."""
    day, month = (year_last[name] for name in ("first", "second")[:: 1 if day_first else -1])
    year = year_last["year"]
    year = year.mask(year.str.len() == 2, ("19" + year).mask(year <= _LAST_SHORT_YEAR, "20" + year))
    turned = year + "-" + month + "-" + day + year_last["time"]
    written = _matching(texts, _YEAR_FIRST).str.replace(f"^{_YEAR_FIRST}$", r"\1-\2-\3\4", regex=True)
    numbered = pd.concat([written.str.removesuffix("-"), _matching(turned, _YEAR_FIRST)])
    parsed = [*_parsed(numbered), *_parsed(_matching(texts, _WORDED))]
    return (pd.concat(parsed) if parsed else pd.Series(dtype="datetime64[ns]")).reindex(texts.index)


def _parsed(texts: "pd.Series[Any]") -> Sequence["pd.Series[Any]"]:
    """One format for a whole column is a hundred times quicker than one for each cell, which comes last."""
    parsed = []
    with warnings.catch_warnings(action="ignore"):  # about the names of time zones
        for form in ("ISO8601", None, "mixed"):
            if len(texts) and (form := form or guess_datetime_format(texts.iloc[0])):
                times = pd.to_datetime(texts, format=form, errors="coerce", utc=True).dt.tz_localize(None)
                parsed.append(times.dropna())
                texts = texts[times.isna()]
    return [times for times in parsed if len(times)]
