"""The many shapes in which JSON holds a table."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.corrections import Corrections, choose
from reseed.sources.finishing import noted
from reseed.sources.formats import json_text
from reseed.sources.formats.json_nesting import (
    flat_records,
    holds_rows,
    holds_vector,
    is_list,
    without_queries,
    wrapped_tables,
)
from reseed.sources.io.text import Text
from reseed.sources.table.cells import is_number
from reseed.sources.table.columns import names_vectors
from reseed.sources.table.model import Table, unique_names
from reseed.sources.table.roles import is_heading
from reseed.sources.table.to_space import table_space
from reseed.space import Space

_KEY = "key"


def read(text: Text, corrections: Corrections) -> Space:
    values, lines = json_text.parse(text)
    if len(values) != 1:
        table = rows_table(values)
        table = replace(table, lines=lines if len(lines) == len(table) else None)
        return table_space(table, corrections, text.file.progress)
    return document_space(values[0], corrections, text.file.progress)


def document_space(document: Any, corrections: Corrections, progress: Progress | None = None) -> Space:
    """Also for the lists and dictionaries of Python, which have the same shapes."""
    table, path, entries = _nested_table(document, corrections.entry)
    space = table_space(table, corrections, progress)
    return noted(space, entry=path, entries=entries) if entries else space


def _nested_table(document: Any, wanted: str | None) -> tuple[Table, str | None, tuple[str, ...]]:
    """The table at any depth, with the key that was chosen on the way and the other choices there."""
    document = without_queries(document)
    if not (keys := wrapped_tables(document)):
        return document_table(document), None, ()
    here = len(keys) > 1 or wanted in keys or not wrapped_tables(document[keys[0]])
    key = choose("entry", wanted if here else None, keys, noun="key")
    table, *inner = _nested_table(document[key], None if here else wanted)
    # The texts that were sent are often kept beside the answer.
    beside = {
        name: value
        for name, value in document.items()
        if is_list(value) and name not in keys and len(value) == len(table) and not holds_vector(value[0])
    }
    table = replace(
        table,
        columns=_table(_parallel_columns(beside) | _left_out(document, len(table))).columns | table.columns,
    )
    return (table, key, tuple(keys)) if here else (table, *inner)  # type: ignore[return-value]


def document_table(document: Any) -> Table:
    if is_list(document):
        return rows_table(document)
    if not isinstance(document, Mapping) or not document:
        raise InputError(
            "There are no vectors: give a list of records, or an object that maps labels to vectors."
        )
    if _is_split(document):
        frame = pd.DataFrame(
            list(document["data"]), document.get("index"), list(document["columns"]), dtype=object
        )
        return Table.of(frame)
    if columns := _parallel_lists(document):
        return _table(columns | _left_out(document, len(next(iter(columns.values())))))
    pairs = getattr(document, "pairs", None) or list(document.items())
    if _is_by_column(document):
        index = list(pairs[0][1])
        return _table({"": index} | _parallel_columns({name: list(cells.values()) for name, cells in pairs}))
    values = [value for _, value in pairs]
    bare = all(is_list(value) or (isinstance(value, str) and holds_vector(value)) for value in values)
    rows = _table({"vector": values}) if bare else rows_table(values)
    if len(rows) != len(pairs):  # a key holds several rows
        rows = rows_table([{_KEY: str(key), "": value} for key, value in pairs])
        return _table({name.lstrip("."): cells for name, cells in rows.columns.items()})
    names = unique_names([*rows.columns, _KEY])
    # A category never passes for numbers, so that keys such as "007" stay labels.
    keys = pd.Series([str(key) for key, _ in pairs], dtype=object).astype(pd.CategoricalDtype())
    return Table({names[-1]: keys} | rows.columns)


def rows_table(rows: Sequence[Any]) -> Table:
    if _is_one_pair_a_row(rows):
        return _pairs_table(rows)
    records = [record for row in rows for record in _records(row)]
    columns: dict[str, list[Any]] = {}
    for position, record in enumerate(records):
        for name, value in record.items():
            if name not in columns:
                limits.check_shape(len(records), len(columns))
                _check_shared(name, len(columns), position)
                columns[name] = [None] * len(records)
            columns[name][position] = value
    return _table(columns)


def _pairs_table(rows: Sequence[Any]) -> Table:
    pairs = [next(iter(row.items())) for row in rows]
    return _table({_KEY: [key for key, _ in pairs], "vector": [value for _, value in pairs]})


def _check_shared(name: str, known: int, row: int) -> None:
    """Records that keep bringing new keys would make a table that grows with the square of the file."""
    if row > 1000 and known > 1000:
        raise InputError(f"Row {row + 1} brings yet another key, {name!r}: give every record the same keys.")


def _table(columns: Mapping[str, Any]) -> Table:
    names = unique_names(map(str, columns))
    series = (pd.Series(list(cells), dtype=object) for cells in columns.values())
    return Table(dict(zip(names, series, strict=True)))


def _records(row: Any) -> Iterator[dict[str, Any]]:
    if isinstance(row, Mapping):
        yield from flat_records(row)
    elif is_list(row) and len(row) and all(isinstance(item, Mapping) for item in row):
        # Objects with different keys are a request and its answer, and any others a page of results.
        answered = len(row) > 1 and not holds_vector(row[0]) and row[0].keys() != row[1].keys()
        for item in [dict(ChainMap(*row))] if answered else row:
            yield from flat_records(item)
    elif is_list(row) and _is_mixed(row):
        yield from flat_records({f"column {position}": value for position, value in enumerate(row, start=1)})
    else:
        yield {} if row is None else {"text" if isinstance(row, str) else "vector": row}


def _is_mixed(row: Any) -> bool:
    """A row such as ["otter", 0.1, 0.2] or ["otter", [0.1, 0.2]]."""
    return len(row) > 1 and any(isinstance(value, str) or is_list(value) for value in (row[0], row[-1]))


def _holds_words(values: Any) -> bool:
    first = values[:20]
    return 2 * sum(isinstance(value, str) and not is_number(value) for value in first) > len(first)


def _is_one_pair_a_row(rows: Sequence[Any]) -> bool:
    """{"otter": [...]} on one line and {"plum": [...]} on the next."""
    single = len(rows) > 1 and all(isinstance(row, Mapping) and len(row) == 1 for row in rows)
    return single and len({key for row in rows for key in row}) > len(rows) / 2


def _is_split(document: Mapping[str, Any]) -> bool:
    """pandas's orient="split"."""
    if not (is_list(document.get("columns")) and holds_rows(document.get("data"))):
        return False
    index = document.get("index", document["data"])
    even = all(is_list(row) and len(row) == len(document["columns"]) for row in document["data"])
    return even and is_list(index) and len(index) == len(document["data"])


def _is_by_column(document: Mapping[str, Any]) -> bool:
    """pandas's default, {column: {row: value}}, as against {label: {column: value}}."""
    first = next(iter(document.values()))
    if not all(isinstance(cells, Mapping) and list(cells) == list(first) for cells in document.values()):
        return False
    kinds = [
        [isinstance(value, str) + 2 * is_list(value) for value in cells.values()]
        for cells in document.values()
    ]
    if any(row != kinds[0] for row in kinds) or len(set(kinds[0])) > 1:
        return len(set(kinds[0])) == 1
    return len(first) > len(document) and len(first) > 1


def _parallel_lists(document: Mapping[str, Any]) -> dict[str, Any]:
    """The columns of {"words": [...], "vectors": [[...], ...]}, or nothing if the lists are all vectors."""
    lists = {name: value for name, value in document.items() if is_list(value) and len(value)}
    telling = [value for value in lists.values() if holds_rows(value)]
    telling = telling or [value for value in lists.values() if _holds_words(value)]
    if not telling:
        return {}
    count = len(next(filter(holds_vector, telling), telling[0]))
    for name, value in lists.items():
        if len(value) != count and is_heading(str(name)):
            raise InputError(
                f"There are {len(value):,} {name} for {count:,} vectors: give one for each vector."
            )
    return _parallel_columns({name: value for name, value in lists.items() if len(value) == count})


def _parallel_columns(lists: Mapping[str, Any]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for name, value in lists.items():
        inner = rows_table(value) if any(isinstance(item, Mapping) for item in value[:20]) else None
        columns |= inner.columns if inner and len(inner) == len(value) else {name: value}
    return columns


def _left_out(document: Mapping[str, Any], count: int) -> dict[str, Any]:
    """A store says "embeddings": null when they were not asked for."""
    absent = (
        name for name, value in document.items() if value is None or (is_list(value) and not len(value))
    )
    return {name: [None] * count for name in absent if names_vectors(str(name))}
