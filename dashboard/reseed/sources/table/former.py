"""A table as the first release read it, since the keys of stored links and names are hashes of that.

That release skipped empty rows, took years and codes for dimensions, left dates as text, never transposed a
table or embedded its text unasked, and rounded some of the other columns. It also misread two layouts.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.sources.corrections import Corrections
from reseed.sources.formats import bulk, columnar
from reseed.sources.table import roles
from reseed.sources.table.columns import Column, as_texts, examine, whole_if_possible
from reseed.sources.table.grid import Top
from reseed.sources.table.model import Table, unique_names
from reseed.sources.table.other_columns import guess_label, metadata_of
from reseed.sources.table.to_space import number_columns, vectors_of
from reseed.space import Space, columns_of

Cells = dict[str, "pd.Series[Any]"]


def former_readings(space: Space) -> Iterator[tuple[Space, Ints]]:
    """Each space that the release's readers may have made of the same source, with its rows' numbers today.

    There are several, because a space does not say which options were set, or how long its file was. They
    are not finished: rows with a blank are still there. A source with no columns gives none.
    """
    if space.written is None:
        if space.reading.columns and space.genes and not space.reading.entry:  # it was transposed
            first = space.reading.columns[0]
            reading = replace(space.reading, label_column=first, vector_columns=tuple(space.labels or ()))
            turned = Space(
                space.vectors.T.copy(), list(space.dimension_names), name=space.name, reading=reading
            )
            yield turned, np.full(len(turned), -1)
        return
    space, rows = _with_null_partitions(space), _filled_rows(space)
    space = space if len(rows) == len(space) else replace(space.take(rows), lineage=space.lineage)
    cells, decimal = _cells(space), space.reading.decimal or "."
    columns = {name: examine(name, own, decimal) for name, own in cells.items()}
    yield from _as_table(space, columns, rows)
    if space.reading.separator == " " and not space.reading.header:
        yield from ((one, rows) for one in _as_words(space, list(columns.values())))
    if space.reading.header and len(rows) > 1 and any(one.unnamed for one in list(columns.values())[:1]):
        # The first row under a blank corner could be taken for the header.
        names = unique_names(as_texts(own[:1])[0] for own in cells.values())
        below = (own[1:].reset_index(drop=True) for own in cells.values())
        columns = {name: examine(name, own, decimal) for name, own in zip(names, below, strict=True)}
        rest = replace(space.take(np.arange(1, len(space))), lineage=space.lineage)
        yield from _as_table(rest, columns, rows[1:])


def _as_words(space: Space, columns: list[Column]) -> Iterator[Space]:
    """A table with spaces between its cells was words with vectors: the numbers that end each line."""
    texts = [place for place, column in enumerate(columns) if column.kind != "number"]
    if texts and (numbers := columns[(last := texts[-1]) + 1 :]):
        words = list(map(" ".join, zip(*(column.texts() for column in columns[: last + 1]), strict=True)))
        vectors = np.column_stack([column.values for column in numbers]).astype(np.float32)
        yield Space(vectors, words, name=space.name, reading=replace(space.reading, format="word-text"))


def _as_table(space: Space, columns: dict[str, Column], rows: Ints) -> Iterator[tuple[Space, Ints]]:
    for one in (space, *_as_guessed(space, columns)):
        exact = {name: _unrounded(held, columns.get(name)) for name, held in columns_of(one).items()}
        for metadata in filter(None, (exact, _rounded(exact, columns, space))) if exact else [exact]:
            yield replace(one, metadata=pd.DataFrame(metadata, pd.RangeIndex(len(one)))), rows


def _with_null_partitions(space: Space) -> Space:
    """Hive's name for no value was a value."""
    for name in re.findall(r"([^/=]+)=[^/]*/", space.reading.member or ""):
        if name in space.metadata and space.metadata[name].hasnans:
            texts = [text or columnar.NULL_PARTITION for text in as_texts(space.metadata[name])]
            labels = texts if name == space.reading.label_column else space.labels
            space = replace(space, labels=labels, metadata=space.metadata.assign(**{name: texts}))
    return space


def _cells(space: Space) -> Cells:
    """The source's columns, but for one that holds whole vectors."""
    reading, cells = space.reading, {}
    if len(reading.vector_columns) == space.shape[1]:
        cells = dict(zip(reading.vector_columns, map(pd.Series, space.vectors.T), strict=True))
    if reading.label_column and space.labels:
        cells[reading.label_column] = pd.Series(space.labels, dtype=object)
    cells |= columns_of(space) | dict(space.written.items() if space.written else ())
    return {name: cells[name] for name in reading.columns if name in cells}


def _filled_rows(space: Space) -> Ints:
    if space.reading.header is None or not len(space.unmapped):
        return np.arange(len(space))
    texts = [as_texts(cells) for cells in _cells(space.take(space.unmapped)).values()]
    empty = [not "".join(row).strip() for row in zip(*texts, strict=True)]
    return np.delete(np.arange(len(space)), space.unmapped[empty] if texts else [])


def _as_guessed(space: Space, columns: dict[str, Column]) -> Iterator[Space]:
    """With the dimensions that were guessed then, under the label that was guessed and under today's."""
    reading, aside = space.reading, roles.set_aside(list(columns.values()))
    if reading.labels_file:
        return
    if reading.text_column or len(reading.vector_columns) == space.shape[1]:
        if not (chosen := number_columns(list(columns.values()), aside)):
            return
        table = Table({column.name: column.cells for column in chosen}, decimal=reading.decimal or ".")
        names = tuple(table.columns)
        reading = replace(reading, vector_columns=names, text_column=None)
        space = replace(space, stored=vectors_of(chosen, table, []), dimension_names=names, prepared_by=None)
    free = [column for name, column in columns.items() if name not in reading.vector_columns]
    for label in dict.fromkeys([guess_label(free, columns, aside), columns.get(reading.label_column or "")]):
        labels = label.texts() if label else None
        metadata = metadata_of(free, aside, label if labels and not roles.is_category(labels) else None)
        reading = replace(reading, label_column=label.name if label else None)
        yield replace(space, labels=labels, metadata=pd.DataFrame(metadata), reading=reading)


def _unrounded(held: "pd.Series[Any]", column: Column | None) -> "pd.Series[Any]":
    """Dates were text, and a long number with a sign or with spaces was a number."""
    if column is None or column.cells.dtype.kind != "O":
        return held
    if held.dtype.kind == "M":
        return column.as_metadata()
    if column.kind == "number" and not column.unreadable and column.is_coded:
        was_text = pd.Series(column.texts()).str.match(r"\s*(0\d|\d{16})").any()
        return held if was_text else whole_if_possible(column.values)
    return held


def _rounded(metadata: Cells, columns: dict[str, Column], space: Space) -> Cells:
    """Numbers in a long CSV went through float32, and Parquet's whole ones beside a null through float64."""
    changed: Cells = {}
    if space.reading.format == "delimited" and columns:
        top = zip(*(as_texts(column.cells[:200]) for column in columns.values()), strict=True)
        sample = Top(list(columns), [(0, list(row)) for row in top], space.reading.decimal or ".", 0)
        for name in metadata.keys() & bulk.likely_vectors(sample, Corrections())[0]:
            changed[name] = whole_if_possible(
                columns[name].values.astype(np.float32).astype(str).astype(float)
            )
    elif space.reading.format in ("parquet", "arrow"):
        for name, held in metadata.items():
            if held.hasnans and name in columns and columns[name].cells.dtype.kind in "iu":
                changed[name] = whole_if_possible(columns[name].values)
    return metadata | changed if changed else {}
