"""The body of a large, regular text table, through Arrow's parser. Many numbers go straight into float32."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reseed._util.arrays import Floats
from reseed._util.room import check_room
from reseed.sources import limits
from reseed.sources.corrections import Corrections
from reseed.sources.io.text import Text, read_line
from reseed.sources.table import cells, roles
from reseed.sources.table.grid import Top
from reseed.sources.table.model import MOST_KEPT_CELLS, Table

SMALL_CHARACTERS = 100_000  # up to here, cell by cell is quick too
_BLOCK_CHARACTERS = 1 << 21
_FEWEST_ROWS = 50  # in a block, or the cost of each column would outweigh its cells
_SHORTEST_LIST = 16
_MISSING = ["", "NA", "N/A", "NULL", "null"]  # few, since Arrow builds a table of them for each column


def read_body(text: Text, top: Top, separator: str, quoted: bool, corrections: Corrections) -> Table | None:
    """None if any row is irregular: reading cell by cell then mends it or names it."""
    numbers, lists = likely_vectors(top, corrections)
    # Compressed numbers take about a third of their room.
    characters = text.file.packed_size * (3 if text.file.packing else 1)
    if lists or characters * len(top.names) <= MOST_KEPT_CELLS * sum(
        1 + len(cell) for cell in top.rows[0][1]
    ):
        numbers = []
    taken = set(numbers)
    texts: dict[str, list[Any]] = {name: [] for name in top.names if name not in taken}
    parse = partial(_parsed, text, top, separator, quoted)
    values: list[Floats] = []
    rows = lines = 0
    last = None
    try:
        for table, ends in parse(top.names, numbers):
            rows, lines, last = rows + table.num_rows, lines + ends, table
            limits.check_shape(rows, len(top.names) - limits.SPARE_COLUMNS)
            check_room(4 * rows * len(numbers), "The table")
            values.append(_numbers(table, numbers))
            for name, parts in texts.items():
                parts += _vectors(table[name]) if name in lists else table[name].chunks
    except (pa.ArrowInvalid, _Irregular):
        return None
    if last is None or all(column[-1].as_py() in (None, "") for column in last.itercolumns()):
        return None  # empty rows under the table are not its rows

    def as_written(names: Sequence[str]) -> dict[str, pd.Series]:
        wanted = [name for name in names if name in taken or name in lists]
        tables = [table for table, _ in parse(wanted, [])] if wanted else []
        return {name: _series([part for table in tables for part in table[name].chunks]) for name in wanted}

    columns = dict(zip(numbers, _by_column(values, rows), strict=True))
    columns |= {name: _series(parts, of_lists=name in lists) for name, parts in texts.items()}
    places = range(top.line, top.line + rows) if lines == rows else None
    return Table({name: columns[name] for name in top.names}, places, as_written=as_written)


def _parsed(
    text: Text, top: Top, separator: str, quoted: bool, names: list[str], numbers: list[str]
) -> Iterator[tuple[Any, int]]:
    """Arrow tables of the columns in `names`, each with its count of lines. All but `numbers` are text."""
    types = dict.fromkeys(names, pa.large_string()) | dict.fromkeys(numbers, pa.float64())
    parsing = pyarrow.csv.ParseOptions(
        delimiter=separator, quote_char='"' if quoted else False, newlines_in_values=quoted
    )
    converting = pyarrow.csv.ConvertOptions(
        column_types=types, null_values=_MISSING, decimal_point=top.decimal, include_columns=names
    )
    size = max(_BLOCK_CHARACTERS, _FEWEST_ROWS * sum(map(len, top.rows[0][1])))
    with text.open(report=True) as stream:
        for _ in range(top.line - 1):
            read_line(stream)
        for block in _blocks(stream, size, quoted):
            reading = pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(block) + 1, column_names=top.names
            )
            table = pyarrow.csv.read_csv(pa.BufferReader(block), reading, parsing, converting)
            if table.num_rows:
                yield table, block.rstrip(b"\r\n").count(b"\n")


class _Irregular(Exception):
    pass


def likely_vectors(top: Top, corrections: Corrections) -> tuple[list[str], set[str]]:
    """The columns of numbers, and of lists, that are likely to be the vectors."""
    samples = dict(zip(top.names, zip(*(row for _, row in top.rows), strict=False), strict=False))
    free = {
        name: sample
        for name, sample in samples.items()
        if name not in (corrections.label_column, corrections.text_column) and not roles.is_heading(name)
    }
    numeric = [name for name, sample in free.items() if _is_measured(sample)]
    family = roles.numbered_family(numeric)
    if 3 * len(family) >= 2 * len(numeric):
        numeric = [name for name in numeric if name in family]
    if top.names[0] in numeric and top.names[0] not in family and top.decimal not in samples[top.names[0]][0]:
        numeric.remove(top.names[0])
    lists = {
        name
        for name, sample in free.items()
        if sample[0].startswith("[") and "," in sample[0] and "." in sample[0]
        if len(cells.vector_fields(sample[0]) or ()) >= _SHORTEST_LIST
    }
    return numeric, lists


def _is_measured(sample: tuple[str, ...]) -> bool:
    """Not a code such as 007, nor a whole number too long for float32."""
    present = [cell for cell in sample if not cells.is_missing(cell)]
    coded = any(cell.isdigit() and (len(cell) > 6 or (len(cell) > 1 and cell[0] == "0")) for cell in present)
    return bool(present) and not coded and all(map(cells.is_number, present))


def _blocks(stream: IO[str], size: int, quoted: bool) -> Iterator[bytes]:
    """Whole rows as UTF-8, after a blank line that keeps Arrow from dropping a first U+FEFF."""
    while block := stream.read(size):
        parts = ["\n", block, read_line(stream)]
        inside = quoted and sum(part.count('"') for part in parts if '"' in part) % 2
        while inside:
            if not (line := read_line(stream)) or len(parts) > 10_000:
                raise _Irregular
            parts.append(line)
            inside ^= line.count('"') % 2
        yield "".join(parts).encode("utf-8", "replace")


def _numbers(table: Any, names: list[str]) -> Floats:
    """A row for each column."""
    if not names:
        return np.empty((0, table.num_rows), np.float32)
    [batch] = table.select(names).combine_chunks().to_batches()
    with np.errstate(over="ignore"):
        return np.asarray(batch.to_tensor(null_to_nan=True, row_major=False).to_numpy().T, np.float32)


def _vectors(column: Any) -> list[Floats | None]:
    texts = column.combine_chunks()
    filled = pc.not_equal(texts, "")
    if pc.all(pc.ends_with(texts.filter(filled), "]")).as_py() is False:
        raise _Irregular
    items = pc.split_pattern(pc.ascii_trim(texts.filter(filled), "[]"), ",")
    with np.errstate(over="ignore"):
        flat = pc.cast(pc.ascii_trim_whitespace(items.flatten()), pa.float64()).to_numpy().astype(np.float32)
    vectors = iter(np.split(flat, items.offsets.to_numpy()[1:-1]))
    return [next(vectors) if present else None for present in filled.to_pylist()]


def _by_column(values: list[Floats], rows: int) -> list[pd.Series]:
    """Each block is let go once it is copied."""
    whole, end = np.empty((len(values[0]), rows), np.float32), rows
    while values:
        block = values.pop()
        whole[:, end - block.shape[1] : end] = block
        end -= block.shape[1]
    return [column for _, column in pd.DataFrame(whole.T, copy=False).items()]


def _series(parts: list[Any], *, of_lists: bool = False) -> pd.Series:
    if of_lists:
        return pd.Series(np.fromiter(parts, object, len(parts)))
    return pd.Series(pd.arrays.ArrowStringArray(pa.chunked_array(parts, pa.large_string())))
