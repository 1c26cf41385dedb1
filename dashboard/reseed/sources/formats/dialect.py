"""Guess how a text table separates and quotes its cells."""

import csv
import re
from collections.abc import Iterable, Iterator

from reseed.sources import limits
from reseed.sources.table import cells
from reseed.sources.table.grid import Row, usual_length
from reseed.space.reading import SEPARATORS

_SAMPLE_CHARACTERS = 250_000
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_BARE_LIST = re.compile(r" *-?\d+\.[-+\d.eE, ]+\]\s*")


def split_rows(
    lines: Iterable[str], separator: str, *, quoted: bool, strict: bool = False, padded: bool = True
) -> Iterator[Row]:
    """In a `padded` table, the spaces around a cell are layout and not part of its text."""

    def trim(row: list[str]) -> list[str]:
        return [cell.strip(" ") for cell in row] if padded else row

    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
    if not quoted:
        for number, line in enumerate(lines, start=1):
            row = line.rstrip("\r\n").split(separator) if line.strip("\r\n") else []
            yield number, [cell for cell in row if cell] if separator == " " else trim(row)
        return
    lines = (_with_list_quoted(line, separator) for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARACTERS))
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=separator == " " or padded, strict=strict
    )
    start = 1
    try:
        for row in reader:
            yield start, trim(row)
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise csv.Error(start) from error


def _with_list_quoted(line: str, separator: str) -> str:
    """A script that prints a word and then its list leaves the list without quotes."""
    before, _, items = line.rpartition("[")
    before = before if separator == " " else before.rstrip(" ")
    if not before.endswith(separator) or '"' in before or not _BARE_LIST.fullmatch(items):
        return line
    return f'{before}"[{items.rstrip()}"\n'


def guess_separator(sample: list[str]) -> str | None:
    """The separator that brings out the most numbers, or else the most even columns. None for plain text."""
    parses = {mark: _parses(sample, mark) for mark in SEPARATORS.values()}
    scores = {mark: max(map(numbers_per_row, parses[mark])) for mark in parses}
    # "1,5;2,5" has two numbers whether it is cut at its commas or at its semicolon.
    best = max(scores, key=lambda mark: (scores[mark], _is_even(parses[mark][0]), mark in ";\t"))
    if best == " ":
        others = (mark for mark in parses if mark != " " and scores[mark] >= 2)
        best = next((mark for mark in others if _has_numbered_labels(parses[mark][0])), best)
    if scores[best] >= 2:
        return best
    return next((mark for mark in parses if mark != " " and any(map(_is_even, parses[mark]))), None)


def numbers_per_row(rows: list[list[str]]) -> int:
    """How many numbers a typical row holds. A cell with a vector counts for its length."""
    typical = rows[len(rows) // 3 :]
    step = max(1, len(typical) // 7, sum(len("".join(row)) for row in typical) // _SAMPLE_CHARACTERS)
    counts = sorted(sum(map(_numbers_in, row)) for row in typical[::step])
    return counts[len(counts) // 2] if counts else 0


def is_padded(head: str, separator: str) -> bool:
    """Whether a space follows every separator, as when a table is typed."""
    unquoted = re.sub(rf'{re.escape(separator)}?"[^"]*"', "x", head)
    return separator != "\t" and unquoted.count(separator + " ") > 0.9 * unquoted.count(separator)


def uses_quotes(head: str, separator: str) -> bool:
    """Whether quote marks wrap cells, as in CSV, or are part of the text, as in the Projector's TSV."""
    if '"' not in head or separator == " ":
        return True
    rows = [line.rstrip("\r").split(separator) for line in head.split("\n") if line.strip()]
    rows = rows[:-1] if len(rows) > 1 and not head.endswith("\n") else rows
    width = usual_length(rows)
    first = next(position for position, row in enumerate(rows) if len(row) == width)
    if width < 2 or any(len(row) != width for row in rows[first:]):
        return True
    marked = [cell.strip() for row in rows[first:] for cell in row if '"' in cell]
    if separator != "\t":
        return '"' not in marked
    if not all(map(_QUOTED.fullmatch, marked)):
        return False
    return not marked or len(marked) >= len(rows) - first - 1 or any('""' in cell for cell in marked)


def _parses(sample: list[str], separator: str) -> list[list[list[str]]]:
    return [
        [row for _, row in split_rows(sample, separator, quoted=quoted) if any(map(str.strip, row))]
        for quoted in (True, False)[: 1 + any('"' in line for line in sample)]
    ]


def _has_numbered_labels(rows: list[list[str]]) -> bool:
    """Whether "item 1,0.5,0.2" is a label that ends in a number, and not a word before its vector."""
    width = usual_length(rows)
    rows = [row for row in rows if len(row) == width]
    headed = not any(map(_numbers_in, rows[0])) and not any(map(str.isdigit, rows[0][0].split()))
    counted = sum(row[0].rpartition(" ")[2].isdecimal() for row in rows) >= 0.8 * len(rows)
    return width > 2 and (headed or (counted and any("." in cell for row in rows for cell in row[1:])))


def _numbers_in(cell: str) -> int:
    if cells.is_number(cell):
        return 1
    return sum(not cells.is_missing(item) for item in cells.vector_fields(cell) or ())


def _is_even(rows: list[list[str]]) -> bool:
    """Whether the rows under any title all have the same two or more cells."""
    width = usual_length(rows)
    lengths = [len(row) for row in rows]
    body = lengths[lengths.index(width) : -1] if rows else []
    return width > 1 and len(body) + 1 >= len(rows) / 2 and all(length == width for length in body)
