"""Excel workbooks, .xlsx and .xls. A formula counts as its last saved value."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any

from reseed._util.imports import IMPORTING
from reseed.errors import InputError
from reseed.sources.corrections import Corrections, choose
from reseed.sources.finishing import noted
from reseed.sources.formats.dialect import numbers_per_row
from reseed.sources.io.files import File, damage_reported
from reseed.sources.table.grid import Row, read_grid
from reseed.sources.table.to_space import table_space
from reseed.space import Space

Sheets = dict[str, Callable[[], Iterable[Iterable[Any]]]]
_SAMPLE_ROWS = 60
_LAST_DAY = 2_957_000  # in the year 9999, as Excel counts days


def read(file: File, corrections: Corrections) -> Space:
    with _sheets(file) as sheets:
        samples = _samples(sheets)
        likely = [name for name, rows in samples.items() if numbers_per_row(rows) > 1 and len(rows) > 2]
        entry = choose("entry", corrections.entry, list(samples), likely, noun="sheet")
        table = read_grid(_padded(_rows(sheets[entry]()), max(map(len, samples[entry]))), corrections)
    return noted(table_space(table, corrections, file.progress), entry=entry, entries=tuple(samples))


def first_sheet(file: File) -> list[Row]:
    with _sheets(file) as sheets:
        return list(_rows(sheets[next(iter(_samples(sheets)))]()))


def _samples(sheets: Sheets) -> dict[str, list[list[str]]]:
    """The top of each sheet that is not blank."""
    tops = {name: [row for _, row in islice(_rows(rows()), _SAMPLE_ROWS)] for name, rows in sheets.items()}
    if not any(tops.values()):
        raise InputError("There are no rows: the workbook is empty.")
    return {name: rows for name, rows in tops.items() if rows}


@contextmanager
def _sheets(file: File) -> Iterator[Sheets]:
    with file.on_disk() as plain, damage_reported("workbook"):
        yield from _new_sheets(plain) if plain.head(2) == b"PK" else _old_sheets(plain)


def _new_sheets(file: File) -> Iterator[Sheets]:
    with IMPORTING:
        from openpyxl import load_workbook

    with file.path.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
        with closing(load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # the stated size is often wrong
            yield {sheet.title: partial(_new_values, sheet) for sheet in book.worksheets}


def _new_values(sheet: Any) -> Iterator[list[Any]]:
    def value(cell: Any) -> Any:
        """A postcode is often a number, whose format "00000" gives it its leading zeros."""
        if type(cell.value) is int and cell.value >= 0 and not (form := cell.number_format).strip("0"):
            return str(cell.value).zfill(len(form))
        return cell.value

    return (list(map(value, row)) for row in sheet.iter_rows())


def _old_sheets(file: File) -> Iterator[Sheets]:
    with IMPORTING:
        import xlrd

    with xlrd.open_workbook(file.path, logfile=io.StringIO(), ragged_rows=True) as book:
        yield {sheet.name: partial(_old_values, sheet) for sheet in book.sheets()}


def _old_values(sheet: Any) -> Iterator[list[Any]]:
    with IMPORTING:
        import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value < _LAST_DAY:
            return xlrd.xldate_as_datetime(cell.value, sheet.book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    return (list(map(value, row)) for row in sheet.get_rows())


def _rows(values: Iterable[Iterable[Any]]) -> Iterator[Row]:
    for line, cells in enumerate(values, start=1):
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            yield line, row


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Blank rows are put back, since those inside a table count as its rows."""
    last = 0
    for line, row in rows:
        yield from ((blank, [""] * width) for blank in range(last + 1, line))
        yield line, row + [""] * (width - len(row))
        last = line


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
