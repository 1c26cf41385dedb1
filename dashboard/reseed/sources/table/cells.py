"""Numbers and vectors as people write them in a cell."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reseed._util.arrays import Floats
from reseed.space.reading import Advice

MISSING = {"", "na", "n/a", "nan", "null", "none", "<na>", "-", "--", "–", "—", "?", ".", "\\n"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
_PLAIN = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity|nan)", re.I | re.A)
_DECIMAL = re.compile(r"-?\d+\.?\d*", re.A)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d*)?"),
}
_ACCOUNTING = re.compile(r"\((\d+[.,]\d+|\d[\d.,]*)\)|(\d[\d.,]*)-")
_BRACKETED = re.compile(
    r"(?:[\w.]*(?i:array|tensor|list|vector)\(|c(?=\())?\s*[\[({]+([^\[\]{}]*?)[\])}]+(?:,\s*\w+=.*)?", re.S
)
_SCALAR = re.compile(r"(?:np|numpy)\.\w+\(([^()]*)\)")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def number(cell: str, decimal: str = ".") -> float | None:
    """The cell's value: NaN if it says that it is missing, and None if it is not a number."""
    if decimal == "." and _PLAIN.fullmatch(cell):
        return float(cell)
    if is_missing(cell):
        return math.nan
    if len(cell) > 60:
        return None
    cell = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-")
    if negative := _ACCOUNTING.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    elif decimal == "," and "." in cell:
        return None
    cell = cell.replace(decimal, ".")
    return float(cell) if _PLAIN.fullmatch(cell) else None


def is_number(cell: str) -> bool:
    """With either decimal mark. A missing value is not one."""
    if _DECIMAL.fullmatch(cell):
        return True
    return not is_missing(cell) and (number(cell) is not None or number(cell, ",") is not None)


def numbers(cells: Any, decimal: str) -> tuple[Floats, list[int]]:
    """An Arrow array of strings as float64, with the rows that are not numbers and became NaN."""
    if (plain := plain_numbers(cells, decimal)) is not None:
        return plain, []
    values = [number(cell or "", decimal) for cell in cells.to_pylist()]
    return np.array(values, np.float64), [row for row, value in enumerate(values) if value is None]


def plain_numbers(cells: Any, decimal: str) -> Floats | None:
    """An Arrow array of strings as float64, if Arrow's own parser can read them all."""
    if decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
        with suppress(pa.ArrowInvalid):
            return _cast(cells if decimal == "." else pc.replace_substring(cells, ",", "."))
    return None


def _cast(cells: Any) -> Floats:
    try:
        values = pc.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        cells = pc.utf8_trim_whitespace(cells)
        missing = pc.is_in(pc.ascii_lower(cells), pa.array(sorted(MISSING), cells.type))
        values = pc.cast(pc.if_else(missing, None, cells), pa.float64())
    return np.asarray(values.to_numpy(zero_copy_only=False))


def guess_decimal(cells: Iterable[str], separator: str | None) -> tuple[str, str | None]:
    """The decimal mark, and a warning if the cells would fit either."""
    lead, doubtful = 0, None
    for cell in cells:
        if "," in cell or "." in cell:
            point, comma = number(cell) is not None, number(cell, ",") is not None
            lead += point - comma
            if point and comma and "," in cell:
                doubtful = cell
    if lead or not doubtful:
        return "," if lead < 0 else ".", None
    mark = "," if separator == ";" else "."
    return mark, Advice(
        f"Read {doubtful!r} as {number(doubtful, mark):g}", ". If that is wrong, set {}.", "decimal"
    )


def vector_fields(cell: str) -> list[str] | None:
    """The items of a list as JSON, Python, NumPy, PyTorch, R or PostgreSQL print it, or of a bare run."""
    cell = _SCALAR.sub(r"\1", cell.strip())
    if bracketed := _BRACKETED.fullmatch(cell):
        items = bracketed[1].replace(",", " ").replace(";", " ").replace('"', " ").replace("'", " ").split()
        fewest = 2
    else:
        mark = next((mark for mark in ";|," if mark in cell), None)
        items, fewest = [item.strip() for item in cell.split(mark)], 3
    if len(items) < fewest or not _PLAIN.fullmatch(items[0].replace("null", "nan").replace("None", "nan")):
        return None
    if not bracketed and (is_number(cell) or not all(map(_PLAIN.fullmatch, items[:8]))):
        return None
    if not bracketed and not all(map(is_missing, filterfalse(_PLAIN.fullmatch, items))):
        return None
    return items
