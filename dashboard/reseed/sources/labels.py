"""Attach labels or metadata, from a file or from Python, to the vectors."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reseed.errors import InputError
from reseed.sources.arrays import array_table
from reseed.sources.corrections import ChoiceNeeded, Corrections
from reseed.sources.detection import detect
from reseed.sources.finishing import noted, warned
from reseed.sources.formats import columnar, json_tables, json_text, numpy_files, vocabulary, workbook
from reseed.sources.formats.label_text import label_table, sheet_table
from reseed.sources.io.files import File
from reseed.sources.pictures import split_pictures
from reseed.sources.row_numbers import in_row_order
from reseed.sources.table import roles
from reseed.sources.table.columns import as_texts
from reseed.sources.table.model import Table, unique_names
from reseed.sources.table.other_columns import with_columns
from reseed.space import Space
from reseed.space.written import Written


@dataclass(frozen=True)
class Guessed:
    """A file that was found beside the vectors, and may turn out not to be their labels."""

    file: File


def with_labels(read: Callable[[Corrections], Space], labels: Any, corrections: Corrections) -> Space:
    """Read the vectors and label them, from a File, a DataFrame, a vocabulary, or a value for each row."""
    if labels is None:
        return read(corrections)
    try:
        space = read(corrections)
    except ChoiceNeeded as error:
        if error.option != "label_column":
            raise
        space = read(replace(corrections, label_column=None))  # it may be a column of the labels
    if not isinstance(labels, Guessed):
        return _attach(space, labels, corrections)
    try:
        return _attach(space, labels.file, corrections)
    except ChoiceNeeded:
        raise
    except InputError as error:
        return warned(space, f"Did not use {labels.file.name} as labels. " + str(error))


def _attach(space: Space, labels: Any, corrections: Corrections) -> Space:
    if isinstance(labels, File):
        table = _file_table(labels, space, corrections)
        space = noted(space, labels_file=labels.name)
    else:
        table = _python_table(labels, len(space))
    if key := _shared_key(space, table):
        return _joined(warned(space, *table.warnings), table, key, corrections)
    if len(table) != len(space):
        raise InputError(
            f"There are {len(space):,} vectors but {len(table):,} labels, so they cannot be paired: "
            "give one label for each vector, in the same order."
        )
    if not any(as_texts(cells) == space.labels for cells in table.columns.values() if space.labels):
        table = in_row_order(table)
    return _merged(warned(space, *table.warnings), table, corrections)


def _file_table(file: File, space: Space, corrections: Corrections) -> Table:
    try:
        found = detect(
            file, Corrections(encoding=corrections.encoding if not space.reading.encoding else None)
        )
        if found.format == "json" and found.text:
            with suppress(InputError):  # a vocabulary may well begin with "{" or "["
                return _json_table(json_text.parse(found.text)[0], len(space))
        if found.text:
            return label_table(found.text, len(space), space.labels)
        if found.format == "npy":
            return array_table(numpy_files.read_array(found.file))
        if found.format in ("parquet", "arrow"):
            return columnar.read_table(found.file)
        if found.format == "excel":
            return sheet_table(workbook.first_sheet(found.file), len(space))
        raise InputError(
            "Labels must be text, CSV, TSV, JSON, Excel, Parquet or .npy: save them as one of those."
        )
    except InputError as error:
        raise InputError(f"In the labels file {file.name}: " + str(error)) from error


def _json_table(values: list[Any], count: int) -> Table:
    document = values[0] if len(values) == 1 else values
    if isinstance(document, Mapping):
        return vocabulary.table(document, count) or json_tables.document_table(document)
    return _python_table(document, count)


def _python_table(labels: Any, count: int) -> Table:
    if isinstance(labels, pd.DataFrame):
        return Table.of(labels)
    if isinstance(labels, Mapping):
        return _json_table([labels], count)
    if not isinstance(labels, Iterable) or isinstance(labels, set | frozenset | bytes):
        raise InputError(f"The labels must be a path, a list or a DataFrame, not {type(labels).__name__}.")
    if isinstance(labels, np.ndarray):
        return array_table(labels)
    values = list(labels)
    if values and isinstance(values[0], Mapping):
        return json_tables.rows_table(values)
    return Table({str(getattr(labels, "name", None) or "label"): pd.Series(as_texts(values), dtype=object)})


def _shared_key(space: Space, table: Table) -> str | None:
    """The column that holds the vectors' own labels, so that rows can be matched in any order."""
    if not space.labels or len(table.columns) < 2:
        return None
    own, shared = set(space.labels), {}
    for name, cells in table.columns.items():
        keys = as_texts(cells)
        if keys == space.labels:
            return None
        count = len(own.intersection(keys))
        if len(set(keys)) == len(keys) and 2 * count > min(len(own), len(keys)):
            shared[name] = count
    # Another column, such as each word's opposite, may hold the same words.
    return min(shared, key=lambda name: (-shared[name], roles.label_rank(name.lower())), default=None)


def _joined(space: Space, table: Table, key: str, corrections: Corrections) -> Space:
    rows = pd.Index(as_texts(table.columns[key]), dtype=object).get_indexer(
        pd.Index(space.labels, dtype=object)
    )
    # Plain whole numbers would turn into floats beside a row that has no match.
    exact = {
        name: cells.convert_dtypes() for name, cells in table.columns.items() if cells.dtype.kind in "iu"
    }
    columns = table.columns | (exact if (rows < 0).any() else {})
    columns = {name: cells.reindex(rows).reset_index(drop=True) for name, cells in columns.items()}
    columns[key] = pd.Series(space.labels, dtype=object)
    if corrections.label_column not in columns:
        corrections = replace(corrections, label_column=key)
    matched = (
        f"Matched the metadata by {key}: {np.count_nonzero(rows >= 0):,} of {len(space):,} rows have some."
    )
    return warned(_merged(space, replace(table, columns=columns), corrections), matched)


def _merged(space: Space, table: Table, corrections: Corrections) -> Space:
    """The new labels win, unless they are only categories and the vectors have names of their own."""
    table, pictures = split_pictures(table)
    space = replace(space, pictures=pictures or space.pictures)
    wanted = corrections.label_column
    if wanted in space.reading.columns and wanted not in table.columns:
        wanted = ""
    elif wanted is None and len(table.columns) == 1:
        [(name, cells)] = table.columns.items()
        wanted = "" if space.labels and roles.is_category(as_texts(cells)) else name
    added = with_columns(Space(space.stored), table, replace(corrections, label_column=wanted))
    replaces = added.labels is not None and not (
        wanted is None and space.labels and roles.is_category(added.labels)
    )
    frames = [space.metadata, added.metadata]
    if replaces and space.labels and space.labels != added.labels and not roles.is_category(space.labels):
        frames.append(pd.DataFrame({space.reading.label_column or "row name": space.labels}))
    metadata = pd.concat([frame for frame in frames if frame.shape[1]] or [pd.DataFrame()], axis=1)
    metadata.columns = pd.Index(unique_names(map(str, metadata.columns)))
    space = noted(
        warned(replace(space, metadata=metadata, written=_written(added, space)), *added.warnings),
        columns=tuple(dict.fromkeys([*space.reading.columns, *table.columns])),
        day_first=space.reading.day_first if added.reading.day_first is None else added.reading.day_first,
    )
    return (
        noted(replace(space, labels=added.labels), label_column=added.reading.label_column)
        if replaces
        else space
    )


def _written(added: Space, space: Space) -> Written:
    """The written cells of both. Where they share a heading, the space's own column keeps it."""
    theirs = (
        {name: cells for name, cells in added.written.items() if name not in space.metadata}
        if added.written
        else {}
    )
    return Written(theirs | dict(space.written.items() if space.written else ()))
