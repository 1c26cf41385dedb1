"""A labels file in text: one label a line, or a table. The number of vectors settles what is unclear."""

import csv
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd

from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.formats.dialect import is_padded, split_rows, uses_quotes
from reseed.sources.io.text import Text
from reseed.sources.row_numbers import numbers_rows, spaced_table
from reseed.sources.table import roles
from reseed.sources.table.cells import guess_decimal, is_number
from reseed.sources.table.grid import Row, ragged, usual_length
from reseed.sources.table.model import Table, unique_names


def label_table(text: Text, count: int, own_labels: list[str] | None) -> Table:
    text.check_rows()
    lines = []
    for line in text.lines():
        lines.append(line)
        limits.check_shape(len(lines), 1)
    is_csv = bool(re.search(r"\.csv(\.\w+)?$", text.file.name, re.I))
    for separator in "\t,;|":
        rows = _rows(lines, separator, text.head, count)
        width = usual_length([row for _, row in rows])
        if width > 1 and (separator == "\t" or is_csv or _is_table(rows, width, count, own_labels)):
            return replace(_many_columns(rows, count), warnings=text.warnings)
    if numbered := spaced_table(lines, count):
        return replace(numbered, warnings=text.warnings)
    labels = [line.removesuffix("\n").removesuffix("\r") for line in lines]
    if is_csv:
        with suppress(csv.Error):
            labels = [
                ",".join(row) for _, row in split_rows(lines, ",", quoted=True, strict=True, padded=False)
            ]
    return replace(_one_column(labels, count, any_heading=is_csv), warnings=text.warnings)


def sheet_table(rows: list[Row], count: int) -> Table:
    width = max(len(row) for _, row in rows)
    if width == 1:
        return _one_column([row[0] for _, row in rows], count, any_heading=True)
    first = next(position for position, (_, row) in enumerate(rows) if len(row) > 1)
    return _many_columns([(line, row + [""] * (width - len(row))) for line, row in rows[first:]], count)


def _rows(lines: list[str], separator: str, head: str, count: int) -> list[Row]:
    if separator not in head:
        return []
    split = partial(split_rows, lines, separator, padded=is_padded(head, separator))
    try:
        rows = list(split(quoted=uses_quotes(head, separator), strict=True))
    except csv.Error:
        rows = list(split(quoted=False))
    # A separator at the end of some lines adds no column, unless the first line has one there too.
    width = next((len(row) for _, row in rows if len(row) > 1), 0)
    rows = [(line, row if any(map(str.strip, row[width:])) else row[:width]) for line, row in rows]
    filled = [(line, row) for line, row in rows if any(cell.strip(" \t") for cell in row)]
    # A row of empty cells is a row if the count needs it.
    whole = [(line, row) for line, row in rows if len(row) == width]
    return whole if len(filled) <= count == len(whole) - 1 and _starts_with_header(whole) else filled


def _starts_with_header(rows: list[Row]) -> bool:
    first, *body = (row for _, row in rows if any(row))
    return _looks_like_header(first, body)


def _is_table(rows: list[Row], width: int, count: int, own_labels: list[str] | None) -> bool:
    """Sentences have commas too, but no header and seldom the same number of them."""
    if any(len(row) != width for _, row in rows):
        return False
    if width == 2 and any(numbers_rows([row[side] for _, row in rows]) for side in (0, 1)):
        return True
    return len(rows) == count + 1 or (own_labels is not None and any(map(roles.is_heading, rows[0][1])))


def _one_column(labels: list[str], count: int, *, any_heading: bool) -> Table:
    """A blank line is a label only if the count needs it."""
    end = len(labels)
    while end > count and not labels[end - 1].strip(" \t"):
        end -= 1
    filled = [label for label in labels if label.strip(" \t")]
    for candidate in (labels[:end], filled):
        if len(candidate) == count + 1 and (roles.is_heading(candidate[0]) or (any_heading and candidate[0])):
            return Table({candidate[0].strip(): pd.Series(candidate[1:], dtype=object)})
        if len(candidate) == count:
            return Table({"label": pd.Series(candidate, dtype=object)})
    return Table({"label": pd.Series(filled, dtype=object)})


def _many_columns(rows: list[Row], count: int) -> Table:
    width = usual_length([row for _, row in rows])
    rows = rows[next(position for position, (_, row) in enumerate(rows) if len(row) == width) :]
    while len(rows) > count + 1 and not any(rows[0][1][1:]):  # a title, padded by a spreadsheet
        rows = rows[1:]
    for line, row in rows:
        if len(row) != width:
            raise ragged(line, row, width)
    first, *body = (row for _, row in rows)
    if not body:
        raise InputError("There is only one row: give one row for each vector.")
    header = len(rows) != count or _looks_like_header(first, body)
    body = body if header else [first, *body]
    names = unique_names(first if header else [""] * width)
    columns = {
        name: pd.Series(cells, dtype=object)
        for name, cells in zip(names, zip(*body, strict=True), strict=True)
    }
    decimal, _ = guess_decimal((cell for row in body[:100] for cell in row), None)
    return Table(columns, decimal=decimal, header=header)


def _looks_like_header(first: list[str], body: list[list[str]]) -> bool:
    """With as many rows as vectors, a header means that a row is missing and labels would slip."""
    return any(
        (not is_number(heading) and heading.strip() and all(is_number(row[column]) for row in body[:20]))
        or (roles.is_heading(heading) and all(row[column] != heading for row in body))
        for column, heading in enumerate(first)
    )
