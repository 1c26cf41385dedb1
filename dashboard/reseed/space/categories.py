"""A column of metadata as classes, or else as a scale of numbers or dates."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.errors import InputError

FEW_VALUES = 20
"""A column of numbers with no more whole values than this holds classes."""
DAY = 86_400
"""In seconds."""
# "None" and "-" are not here, because they often name a class: no treatment, or a strand of DNA.
_NO_CLASS = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "?", "[]"}
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}
_CLASS_HEADING = re.compile(r"(?i)label|class|target|cluster|topic|^y$")
_GROUP_HEADING = re.compile(r"(?i)label|cluster|leiden|louvain|k_?means|(class|topic|batch)($|[\W_])")
_DATE_HEADING = re.compile(
    r"(?i:(^|[\W_])(dat(e|um)|(date)?time|timestamp|ts|epoch|created|updated|modified)($|[\W_]))"
    r"|[a-z](Date|Time|At|_at|_on)$"
)
_BRACKETED = re.compile(r"[\[{]([^\[{]*)[\]}]", re.S)
_TAG = re.compile(r"""'([^']*)'|"([^"]*)"|([^,\s][^,]*)""")
_MOST_LISTS = 20_000  # a column with more different texts holds prose, which is not worth splitting
_SERIALS, _SERIAL_OF_1970 = (7_000, 60_000), 25_569  # days as spreadsheets count them, from 1919 to 2064
_EPOCHS = (4e8, 3e9)  # seconds since 1970, from 1982 to 2065


class Scale(NamedTuple):
    values: Floats
    """float64, and NaN where missing. Dates are seconds since 1970."""
    text: Callable[[float], str]
    """Words one value, as for a legend."""


def categories_of(column: "pd.Series[Any]") -> tuple[list[str], Ints] | None:
    """The names of a column's classes, and each row's place among them, which is -1 where it has none.

    None for a column of quantities or dates: see `scale_of`.
    """
    if column.attrs.get("quantity") or is_dates(column):
        return None
    numeric = column.dtype.kind in "iuf"
    if numeric and column.nunique() > FEW_VALUES + 1:  # one of them may be -1
        return None
    classes = as_classes(column).cat
    codes, values = classes.codes.to_numpy(np.int64), classes.categories
    if numeric and (len(values) > FEW_VALUES or not all(float(value).is_integer() for value in values)):
        return None
    names = [str(int(value) if numeric else value) for value in values]
    if len(names) > FEW_VALUES:
        order = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable").tolist()
    else:
        keys = values if values.dtype.kind in "iuf" else [name.casefold() for name in names]
        order = sorted(range(len(names)), key=keys.__getitem__)
    return [names[place] for place in order], np.append(np.argsort(order), -1).astype(np.int64)[codes]


def holds_classes(column: "pd.Series[Any]") -> bool:
    """As for `categories_of`. Under a heading such as "cluster", any number of whole values are classes."""
    if column.attrs.get("quantity") or is_dates(column):
        return False
    if column.dtype.kind not in "iuf":
        return True
    is_few = column.nunique() <= FEW_VALUES + 1  # one of them may be -1
    return bool((is_few or _GROUP_HEADING.search(str(column.name))) and (column.dropna() % 1 == 0).all())


def labels_of(column: "pd.Series[Any]") -> tuple[list[str], Ints]:
    """As `categories_of`, for a column that the user says holds labels: any whole numbers will do.

    They are in the order of an ordered categorical, or else of their texts, with "2" before "10".
    """
    classes = as_classes(column).cat
    codes, values = classes.codes.to_numpy(np.int64), classes.categories
    numeric = column.dtype.kind in "iuf"
    if column.dtype.kind == "M" or (numeric and not all(float(value).is_integer() for value in values)):
        raise InputError(f"“{column.name}” holds {'measurements' if numeric else 'dates'}, not labels.")
    names = [str(int(value) if numeric else value) for value in values]
    keys: list[Any] = list(values) if values.dtype.kind in "iuf" else list(map(_natural, names))
    if column.dtype == "category" and column.cat.ordered:
        keys = column.cat.codes.iloc[first_rows(codes)].tolist()
    order = sorted(range(len(names)), key=keys.__getitem__)
    return [names[place] for place in order], np.append(np.argsort(order), -1).astype(np.int64)[codes]


def first_rows(codes: Ints) -> Ints:
    """The first row of each class."""
    found, rows = np.unique(codes, return_index=True)
    return rows[found >= 0]


def _natural(text: str) -> list[tuple[int, str]]:
    parts = re.split(r"([0-9]+)", text.casefold())
    return [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part) for i, part in enumerate(parts)]


def as_classes(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """The column as a categorical, whose categories are in the order in which they first appear.

    A blank, NA, or -1 for "unlabelled" is missing. Lists of the same tags are one class, in any order.
    So are texts that differ only in their spaces, or in how Unicode spells the same letters.
    """
    try:
        codes, found = pd.factorize(column)
    except TypeError:  # cells that hold lists or dictionaries
        codes, found = pd.factorize(column.map(_cell_text, na_action="ignore"))
    texts = [" ".join(unicodedata.normalize("NFKC", str(value)).split()) for value in found]
    # A part of a table may lack some classes, but a categorical still knows those of the whole.
    whole = list(map(str, column.cat.categories)) if column.dtype == "category" else texts
    missing = _missing_classes(whole, str(column.name))
    first: dict[str, Any] = {}
    tidy = (value.strip() if isinstance(value, str) else value for value in found.tolist())
    values = pd.Series(_without_order(texts) or list(map(first.setdefault, texts, tidy)), dtype=object)
    merged, classes = pd.factorize(values.mask(np.array([text in missing for text in texts], bool)))
    cells = pd.Categorical.from_codes(np.append(merged, -1)[codes], classes.infer_objects())
    return pd.Series(cells, column.index, name=column.name)


def _cell_text(cell: object) -> str:
    return str(np.asarray(cell, object).tolist() if isinstance(cell, np.ndarray | tuple) else cell)


def _missing_classes(texts: Sequence[str], heading: str) -> set[str]:
    """Which of a column's different texts stand for no class."""
    others = {text.removesuffix(".0").removeprefix("+") for text in texts if text not in _NO_CLASS}
    missing = set(_NO_CLASS)
    if others & _REGIONS or (len(others) > 4 and all(len(text) == 2 and text.isupper() for text in others)):
        missing.remove("NA")  # North America, or Namibia
    if "-1" in others:
        others.remove("-1")
        # With 0 and 1 alone it is often the negative end of a sentiment or a trend.
        signed = others <= {"1"} or (others == {"0", "1"} and not _CLASS_HEADING.search(heading))
        if not signed and not any(re.match(r"-\d|\d*\.\d", text) for text in others):
            missing |= {"-1", "-1.0"}
    return missing


def _without_order(texts: Sequence[str]) -> list[str] | None:
    """One text for all the lists that hold the same tags. None if the texts are not lists."""
    filled = [text for text in texts if text not in _NO_CLASS]
    if filled and all(map(_tags, filled)):
        # Fractions are not tags: they have an order, as in a latitude and a longitude.
        numbered = all(re.fullmatch(r"[^a-zA-Z]*\d\.\d[^a-zA-Z]*", text) for text in filled)
        return None if numbered else [", ".join(sorted(_tags(text))) for text in texts]
    for mark in "|;," if len(texts) <= _MOST_LISTS else ():
        # Pairs alone, such as "London, Paris", may well have an order. So may sentences.
        if len({text.count(mark) for text in filled[:1000]}) > 1 and max(map(len, filled)) < 200:
            first: dict[frozenset[str], str] = {}
            return [first.setdefault(frozenset(map(str.strip, text.split(mark))), text) for text in texts]
    return None


def _tags(text: str) -> set[str]:
    """The items of a list as JSON, Python or NumPy print it. Empty for any other text."""
    found = _BRACKETED.fullmatch(text)
    if not found or re.search("['\"]:", text):  # the second is a record
        return set()
    return {"".join(parts).strip() for parts in _TAG.findall(found[1])}


def is_dates(column: "pd.Series[Any]") -> bool:
    return _seconds(column) is not None


def scale_of(column: "pd.Series[Any]") -> Scale:
    """For a column of which `categories_of` gives None."""
    if (seconds := _seconds(column)) is None:
        return Scale(column.to_numpy(np.float64, na_value=np.nan), "{:.4g}".format)
    known = seconds[~np.isnan(seconds)]
    by_day = not len(known) or np.ptp(known) > 7 * DAY or not (known % DAY).any()
    form = "%Y-%m-%d" if by_day else "%Y-%m-%d %H:%M"
    return Scale(seconds, lambda value: pd.Timestamp(np.datetime64(int(value), "s")).strftime(form))


def _seconds(column: "pd.Series[Any]") -> Floats | None:
    """A column of dates as seconds since 1970, on the clock of its own time zone. None for other columns.

    Under a heading that speaks of time, numbers such as 20210304, 1614816000 and 44259 are dates too.
    """
    if column.dtype.kind == "M":
        times = column.dt.tz_localize(None).to_numpy("datetime64[us]", na_value=np.datetime64("NaT"))
        return (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if column.dtype.kind not in "iuf" or not _DATE_HEADING.search(str(column.name)):
        return None
    values = column.to_numpy(np.float64, na_value=np.nan)
    if not len(known := values[~np.isnan(values)]):
        return None
    for unit in (1, 1e3, 1e6, 1e9):
        if _EPOCHS[0] * unit < known.min() and known.max() < _EPOCHS[1] * unit:
            return values / unit
    if _SERIALS[0] < known.min() <= known.max() < _SERIALS[1] and "dat" in str(column.name).lower():
        return (values - _SERIAL_OF_1970) * DAY
    if not 19e6 < known.min() <= known.max() < 21e6:
        return None
    parts = pd.DataFrame({"year": values // 1e4, "month": values // 100 % 100, "day": values % 100})
    days = pd.to_datetime(parts, errors="coerce")
    return _seconds(days) if days.count() == len(known) else None
