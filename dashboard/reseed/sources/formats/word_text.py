"""GloVe, word2vec and fastText text: a word and its numbers on each line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reseed._util.arrays import Floats
from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.corrections import Corrections
from reseed.sources.io.text import Text, read_line
from reseed.sources.table import cells
from reseed.space import Space
from reseed.space.order import is_by_frequency
from reseed.space.reading import Reading

_HEADER = re.compile(r"\s*(\d{1,18})[ \t]+(\d{1,18})\s*", re.A)
_BLOCK_CHARACTERS = 1 << 20
_BLANKS = " \t\r\n"


@dataclass(frozen=True)
class _Layout:
    dimensions: int
    first_line: int
    """How many lines stand above the first word."""
    promised: int | None
    decimal: str


def fits(sample: list[str]) -> bool:
    """Whether lines with spaces between their cells are word vectors, and not a table."""
    rows = [_fields(line) for line in sample if line.strip(_BLANKS)]
    dimensions = _usual_dimensions(rows)
    start = next(
        (position for position, row in enumerate(rows) if _trailing_numbers(row) >= max(2, dimensions)), 0
    )
    above = rows[start - 1] if start else []
    has_column_names = len(above) > 2 and len(above) - dimensions in (0, 1) and not _trailing_numbers(above)
    if dimensions < 1 or has_column_names:
        return False
    if any(_header(line, dimensions) for line in sample[:10]):
        return True
    if _has_numbers_among_text(rows[start:], dimensions):
        return False
    labels = [" ".join(row[:-dimensions]) for row in rows[start:]]
    quoted = sum(len(label) > 2 and label[0] == label[-1] == '"' for label in labels)
    numbered = rows[start][-dimensions:] == [str(number) for number in range(dimensions)] and dimensions > 2
    wordy = any(label and not cells.is_number(label) and not cells.is_missing(label) for label in labels)
    return wordy and 2 * quoted < len(labels) and not numbered


def _has_numbers_among_text(rows: list[list[str]], dimensions: int) -> bool:
    """Whether the lines are equally long, and what would be their words hold a column of numbers."""
    if len(rows) < 3 or len(set(map(len, rows))) > 1:
        return False
    return any(all(map(_is_value, column)) for column in list(zip(*rows, strict=True))[:-dimensions])


def has_header(sample: list[str]) -> bool:
    """Whether the first line gives the rows and dimensions of the labelled lines under it."""
    return (
        len(sample) > 1
        and bool(_header(sample[0], len(_fields(sample[1])) - 1))
        and len(_fields(sample[1])) > 2
    )


def read(text: Text, corrections: Corrections) -> Space:
    layout = _find_layout(text.sample(), corrections)
    limits.check_shape(layout.promised or 1, layout.dimensions)
    text.check_rows()
    words: list[str] = []
    values = bytearray()  # grows in place, where joining blocks at the end would need twice the memory
    with text.open(report=True) as stream:
        for _ in range(layout.first_line):
            read_line(stream)
        for line, block in _blocks(stream, layout.first_line + 1):
            labels, vectors = _parse_regular(block, layout) or _parse_lines(block, line, layout)
            words += labels
            limits.check_shape(len(words), layout.dimensions)
            values += vectors.tobytes()
    warnings = count_warnings(layout.promised, len(words))
    if layout.first_line > (layout.promised is not None) and _has_title(text.sample(), layout):
        warnings.append(f"Skipped what looks like a title above line {layout.first_line + 1}.")
    reading = Reading(decimal=layout.decimal, header=layout.promised is not None)
    matrix = np.frombuffer(values, np.float32).reshape(len(words), layout.dimensions)
    return Space(matrix, words, warnings=warnings, ranked=is_by_frequency(words), reading=reading)


def count_warnings(promised: int | None, found: int) -> list[str]:
    if promised is None or promised == found:
        return []
    return [f"The header promises {promised:,} rows, but the file has {found:,}. All of those were read."]


def _has_title(sample: list[str], layout: _Layout) -> bool:
    return sum(bool(line.strip()) for line in sample[: layout.first_line]) > (layout.promised is not None)


def _fields(line: str) -> list[str]:
    """Only ASCII blanks separate: a no-break space or U+0085 can be a word."""
    return re.split(r"[ \t]+", line.rstrip(_BLANKS))


def _is_value(field: str) -> bool:
    return cells.is_number(field) or field.lower() in ("nan", "na")


def _trailing_numbers(fields: list[str]) -> int:
    """The first field is the word, even if it looks like a number."""
    return sum(1 for _ in takewhile(_is_value, reversed(fields[1:])))


def _usual_dimensions(rows: list[list[str]]) -> int:
    counts = Counter(count for row in rows[:40] if (count := _trailing_numbers(row)))
    return max(counts, key=lambda count: (counts[count], count), default=0)


def _header(line: str, dimensions: int) -> int | None:
    match = _HEADER.fullmatch(line)
    return int(match[1]) if match and int(match[2]) == dimensions else None


def _is_data(fields: list[str], dimensions: int) -> bool:
    """A row of the wrong length counts too, so that it is refused and not skipped as a title."""
    if _header(" ".join(fields), dimensions):
        return False
    return (
        2 * sum(map(_is_value, fields[1:])) > dimensions or _trailing_numbers(fields) == len(fields) - 1 > 1
    )


def _find_layout(sample: list[str], corrections: Corrections) -> _Layout:
    rows = [_fields(line) for line in sample]
    dimensions = _usual_dimensions(rows)
    if not dimensions:
        raise InputError("There are no vectors: no line has a word followed by numbers.")
    start = next((position for position, row in enumerate(rows) if _is_data(row, dimensions)), 0)
    promised = None
    for number, line in enumerate(sample[:start], start=1):
        if (match := _HEADER.fullmatch(line)) and corrections.header is not False:
            promised = int(match[1])
            if int(match[2]) != dimensions:
                raise InputError(
                    f"The header on line {number} promises {int(match[2]):,} dimensions, but the rows have "
                    f"{dimensions:,}: correct or remove that line."
                )
    if corrections.header and not start:
        start = 1
    values = (field for row in rows[start : start + 20] for field in row[1:])
    return _Layout(dimensions, start, promised, corrections.decimal or cells.guess_decimal(values, ";")[0])


def _blocks(stream: IO[str], line: int) -> Iterator[tuple[int, bytes]]:
    """Whole lines as UTF-8, with the number of the first."""
    while block := stream.read(_BLOCK_CHARACTERS):
        data = (block + read_line(stream)).encode("utf-8", "replace")
        yield line, data
        line += data.count(b"\n")


def _parse_regular(block: bytes, layout: _Layout) -> tuple[list[str], Floats] | None:
    """Arrow's parser, for a block in which single spaces split every line into the right number of fields."""
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n")
        if b"\r" in block:  # Arrow would take it for a line end
            return None
    if block[: block.find(b"\n")].endswith(b" "):
        block = block.replace(b" \n", b"\n")
    names = [str(column) for column in range(layout.dimensions + 1)]
    types = dict.fromkeys(names, pa.float32()) | {"0": pa.string()}
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(b"\n" + block),  # or Arrow would drop U+FEFF from the first word
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 2),
            pyarrow.csv.ParseOptions(delimiter=" ", quote_char=False),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=[], decimal_point=layout.decimal),
            memory_pool=pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    return table[0].to_pylist(), np.stack([column.to_numpy() for column in table.columns[1:]], axis=1)


def _parse_lines(block: bytes, first: int, layout: _Layout) -> tuple[list[str], Floats]:
    labels, rows = [], []
    for number, line in enumerate(block.split(b"\n"), start=first):
        if line.strip() and not (line.startswith(b"# ") and not _trailing_numbers(_fields(line.decode()))):
            label, values = _parse_line(line, number, layout)
            labels.append(label)
            rows.append(values)
    with np.errstate(over="ignore"):
        return labels, np.array(rows, np.float32)


def _parse_line(line: bytes, number: int, layout: _Layout) -> tuple[str, list[float]]:
    """The numbers are counted from the right, because a word may hold spaces."""
    word, *fields = line.rsplit(None, layout.dimensions)
    if len(fields) == layout.dimensions - 1 and line[:1].isspace():  # the word is empty, or is white space
        word, fields = line[: len(line) - len(line.lstrip()) - 1], [word, *fields]
    surplus = re.search(rb"\s[-+]?\d*[.,]\d\d+(e[-+]?\d+)?$|\s-\d*[.,]\d$", word)
    if len(fields) < layout.dimensions or surplus:
        raise InputError(
            f"The vector on line {number} has length {_trailing_numbers(_fields(line.decode())):,} where the "
            f"others have {layout.dimensions:,} dimensions, so the file is incomplete or mixed: "
            "correct or remove that line."
        )
    try:
        return word.decode(), [float(field) for field in fields]
    except ValueError:
        return word.decode(), [_value(field.decode(), number, layout) for field in fields]


def _value(field: str, number: int, layout: _Layout) -> float:
    value = cells.number(field, layout.decimal)
    if value is None:
        raise InputError(
            f"On line {number}, {field[:30]!r} stands where one of the {layout.dimensions:,} numbers "
            "should be: correct or remove that line."
        )
    return value
