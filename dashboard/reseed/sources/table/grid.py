"""Find the table in rows of text cells, under titles and among blank lines. For CSV and Excel alike."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice, pairwise, tee
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.corrections import Corrections
from reseed.sources.table import cells, roles
from reseed.sources.table.columns import examine
from reseed.sources.table.model import Table, unique_names
from reseed.space.reading import Advice, listing

Row = tuple[int, list[str]]
"""A line number and the line's cells."""

_SAMPLE_CELLS = 20_000
_DECIMAL_COLUMNS = 2_000
_BATCH_CELLS = 500_000


class Top(NamedTuple):
    """What the first rows show of a table."""

    names: list[str]
    rows: list[Row]
    decimal: str
    line: int
    """Where the body starts."""


def read_grid(
    rows: Iterable[Row],
    corrections: Corrections,
    separator: str | None = None,
    shortcut: Callable[[Top], Table | None] | None = None,
) -> Table:
    """`shortcut` may read the body some quicker way, once its layout is known."""
    rows, ahead = tee(rows)
    sample = _sample(filter(_is_filled, ahead))
    del ahead  # or it would hold on to every row
    width = _width([row for _, row in sample])
    _check_width([row for _, row in sample], width, corrections)
    heading, start = _find_header([row for _, row in sample], width, corrections.header)
    skipped = [row for position, row in enumerate(sample[:start]) if position != heading]
    _refuse_skipped_data(skipped, width)
    names = unique_names([""] * width if heading is None else _headings(sample[heading][1], width))
    decimal, doubt = (corrections.decimal, None)
    if decimal is None:
        decimal, doubt = cells.guess_decimal(
            (cell for _, row in sample[start:] for cell in row[:_DECIMAL_COLUMNS]), separator
        )
    regular = sample[start:] and all(len(row) == width for _, row in sample[start:])
    # Even the first rows of the body may be empty, except under a title or at the top of a sheet.
    first = (
        sample[start - 1][0] + 1 if heading is not None else sample[start][0] if start or not separator else 1
    )
    body = dropwhile(lambda row: row[0] < first or not (_is_filled(row) or len(row[1]) >= width), rows)
    opening = list(islice(body, 1))
    table = shortcut(Top(names, sample[start:], decimal, opening[0][0])) if shortcut and regular else None
    if table is None:
        columns, lines = _collect(_full_rows(chain(opening, body), width, skipped), width)
        table = Table(dict(zip(names, columns, strict=True)), lines)
    warnings = [doubt] if doubt else []
    if skipped:
        places = listing([str(line) for line, _ in skipped])
        warnings.append(
            f"Skipped what looks like a title or note on line{'s' * (len(skipped) > 1)} {places}."
        )
    return replace(table, decimal=decimal, header=heading is not None, warnings=tuple(warnings))


def usual_length(rows: list[list[str]]) -> int:
    """The row length that accounts for most cells, so that short title lines cannot outvote the table."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda length: (counts[length] * length * (counts[length] > 1), length), default=0)


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row[1]))


def _check_width(rows: list[list[str]], width: int, corrections: Corrections) -> None:
    """Refuse too many dimensions from the first rows, since so many columns take long to look through."""
    limits.check_shape(1, width - limits.SPARE_COLUMNS)
    if width <= limits.MAX_DIMENSIONS or corrections.vector_columns or corrections.text_column:
        return
    rows = [row for row in rows if len(row) >= width]
    edges = sorted({*range(width)[: limits.SPARE_COLUMNS], *range(width)[-limits.SPARE_COLUMNS :]})
    headed = not cells.is_number(rows[0][width // 2]) or len(rows) == 1
    names = unique_names(rows[0][place] * headed for place in edges)
    outer = [
        examine(name, pd.Series([row[place].replace(",", ".") for row in rows[1:] or rows]))
        for name, place in zip(names, edges, strict=True)
    ]
    spare = len(roles.set_aside(outer)) + sum(column.kind != "number" for column in outer)
    limits.check_shape(1, width - spare)


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample = list(islice(rows, 8))
    if not sample:
        raise InputError("There are no rows: the table is empty.")
    return sample + list(islice(rows, min(200, _SAMPLE_CELLS // len(sample[-1][1]))))


def _width(rows: list[list[str]]) -> int:
    """Without the empty columns that a separator at the end of each line makes."""
    width = usual_length(rows)
    while width > 1 and not any(row[width - 1].strip() for row in rows if len(row) >= width):
        width -= 1
    return width


def _kind(cell: str) -> str:
    if cells.is_number(cell):
        return "number"
    return "missing" if cells.is_missing(cell) else "vector" if cells.vector_fields(cell) else "word"


def _find_header(rows: list[list[str]], width: int, header: bool | None) -> tuple[int | None, int]:
    """The position of the header, if any, and of the first row of data."""
    kinds = [[_kind(cell) for cell in row[:width]] + ["missing"] * (width - len(row)) for row in rows]
    body = [kind for kind, row in zip(kinds, rows, strict=True) if len(row) >= width]
    numeric = _numeric_columns(body[len(body) // 3 :])
    sizes = [
        len({cell for cell, kind in zip(row, own, strict=False) if kind != "missing"})
        for row, own in zip(rows, kinds, strict=True)
    ]
    if header is not False and _heads_row_names(rows, kinds, width, numbered=bool(numeric)):
        return 0, 1
    first_full = next((row for row, size in enumerate(sizes) if size >= min(width, max(2, width / 2))), 0)
    if not numeric:
        return (None, first_full) if header is False else (first_full, first_full + 1)
    start = next((row for row, kind in enumerate(kinds) if _is_data(kind, numeric)), 0)
    above = [
        row
        for row in range(start)
        if len(rows[row]) >= width - 1
        and 2 * sum(kinds[row][column] == "word" for column in numeric) >= len(numeric)
        and not any(map(str.strip, rows[row][width:]))
    ]
    numbered = "vector" not in numeric.values() and _is_numbered_header(rows[start:], list(numeric), width)
    if header is not False and (numbered or header) and not above:
        return start, start + 1
    while start and _is_data_with_gaps(rows[start - 1], kinds[start - 1], numeric, under_header=bool(above)):
        start -= 1
    if header is False:
        return None, start
    # Of a header and its row of units or groups, the header has more different names.
    return max(reversed(above), key=sizes.__getitem__, default=None), start


def _heads_row_names(rows: list[list[str]], kinds: list[list[str]], width: int, *, numbered: bool) -> bool:
    """Whether the first line is a header as R and pandas write one: a blank corner, above the rows' names.

    In a table of numbers the second line must be `numbered` too, or it might hold units.
    """
    if len(rows) < 2 or len(rows[0]) != width or rows[0][0].strip() or set(kinds[0][1:]) != {"word"}:
        return False
    return all(row[0].strip() for row in rows[1:]) and (not numbered or kinds[1][0] == "number")


def _numeric_columns(body: list[list[str]]) -> dict[int, str]:
    present = ([kind for kind in column if kind != "missing"] for column in zip(*body, strict=True))
    usual = (max(dict.fromkeys(kinds), key=kinds.count, default="word") for kinds in present)
    return {column: kind for column, kind in enumerate(usual) if kind != "word"}


def _is_data(kinds: list[str], numeric: dict[int, str]) -> bool:
    fitting = sum(kinds[column] == kind for column, kind in numeric.items())
    words = sum(kinds[column] == "word" for column in numeric)
    return fitting > words and 2 * fitting >= len(numeric)


def _is_data_with_gaps(
    row: list[str], kinds: list[str], numeric: dict[int, str], *, under_header: bool
) -> bool:
    """Such a row must be counted before it is dropped, or a labels file would no longer fit."""
    if len(row) < len(kinds) or any(kinds[column] == "word" for column in numeric):
        return False
    return under_header or any(row[column].strip() for column in numeric)


def _is_numbered_header(rows: list[list[str]], numeric: list[int], width: int) -> bool:
    """A header such as pandas's 0, 1, 2, or years, or wavelengths."""
    if len(rows) < 2 or len(rows[0]) < width - 1:
        return False
    top = _headings(rows[0], width)
    columns = [column for column in numeric if cells.is_number(top[column])]

    def values(row: list[str]) -> list[float | None]:
        return [cells.number(row[column].replace(",", ".")) for column in columns]

    heads = [head for head in values(top) if head is not None]
    if len(heads) < 2 or not all(left < right for left, right in pairwise(heads)):
        return False
    if not top[0].strip() or len(columns) < sum(not cells.is_missing(top[column]) for column in numeric):
        return True
    if not all(top[column].strip().isdigit() for column in columns):
        return False
    below = [values(row) for row in rows[1:9] if len(row) >= width]
    fractional = np.modf(np.array(below, np.float64))[0] != 0
    if fractional.any() and fractional.mean() > 0.5:
        return len(heads) > 2 or heads == [0, 1]
    return (
        heads == list(range(len(heads)))
        and len(heads) > 3
        and not np.all(np.diff(np.array(below[:1], float)) == 1)
    )


def _headings(row: list[str], width: int) -> list[str]:
    """R gives its row names no heading, and NumPy starts its header with a hash."""
    row = [row[0].removeprefix("# "), *row[1:width]]
    return [""] * (width - len(row)) + row


def _is_note(row: list[str]) -> bool:
    filled = [cell for cell in row if cell.strip()]
    return row[0].startswith("#") or 2 * sum(map(cells.is_number, filled)) <= len(filled)


def _refuse_skipped_data(skipped: list[Row], width: int) -> None:
    for line, row in skipped:
        if len(row) != width and len(row) > 2 and not _is_note(row):
            raise ragged(line, row, width)


def _full_rows(rows: Iterable[Row], width: int, skipped: list[Row]) -> Iterator[Row]:
    """Rows of exactly `width` cells. Comments, and notes under the table, go to `skipped`.

    A row of empty cells is a row, as it is to pandas, unless no data follow it. An empty line is none.
    """
    footer: list[Row] = []
    empty = array("q")
    for line, row in rows:
        if not any(map(str.strip, row)):
            if len(row) >= width:
                empty.append(line)
            continue
        if len(row) > width and not any(map(str.strip, row[width:])):
            row = row[:width]
        if len(row) == width:
            if footer:
                raise ragged(*footer[0], width)
            if empty:
                yield from ((place, [""] * width) for place in empty)
                del empty[:]
            yield line, row
        elif row[0].startswith("#") and len(skipped) < 1000:
            skipped.append((line, row))
        elif (
            len(row) < width
            and (len(row) == 1 or 2 * len(row) <= width)
            and _is_note(row)
            and len(footer) < 20
        ):
            footer.append((line, row))
        else:
            raise ragged(*(footer[0] if footer else (line, row)), width)
    skipped += footer


def ragged(line: int, row: list[str], width: int) -> InputError:
    remedy = (
        "put quotes around text that holds the separator" if len(row) > width else "complete or remove it"
    )
    fact = f"The row on line {line} has length {len(row):,} where the others have {width:,} columns: {remedy}"
    return InputError(Advice(fact, ", or set {}.", "separator"))


def _collect(rows: Iterator[Row], width: int) -> tuple[list[pd.Series], "array[int]"]:
    """Batch by batch into Arrow, where a short string takes a fifth of the memory that Python needs."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines = array("q")
    while batch := list(islice(rows, max(50, min(5000, _BATCH_CELLS // width)))):
        lines.extend(line for line, _ in batch)
        limits.check_shape(len(lines), width - limits.SPARE_COLUMNS)
        for column, values in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            column.append(pa.array(values, pa.large_string()))
    arrays = (pa.chunked_array(column, pa.large_string()) for column in chunks)
    return [pd.Series(pd.arrays.ArrowStringArray(values)) for values in arrays], lines
