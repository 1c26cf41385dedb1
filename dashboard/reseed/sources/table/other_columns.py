"""The columns of a table that are not its vectors: the labels, the metadata, and the cells as written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from reseed.sources.corrections import Corrections, choose
from reseed.sources.table import roles
from reseed.sources.table.columns import Column, examine_all
from reseed.sources.table.dates import read_dates
from reseed.sources.table.model import MOST_KEPT_CELLS, Table
from reseed.space import Space
from reseed.space.written import Written


def with_columns(space: Space, table: Table, corrections: Corrections) -> Space:
    """Labels and metadata from a table that has a row for each vector."""
    if not table.columns:
        return space
    columns = examine_all(table)
    # Here no column is a dimension, so numbers that were stored as text are labels like any other.
    columns |= {
        name: replace(column, kind="text")
        for name, column in columns.items()
        if column.kind == "number" and table.header is None and isinstance(column.cells.iloc[0], str)
    }
    return with_others(space, columns, roles.set_aside(list(columns.values())), corrections, table.decimal)


def with_others(
    space: Space,
    columns: Mapping[str, Column],
    aside: Mapping[str, str],
    corrections: Corrections,
    decimal: str,
    dimensions: Sequence[Column] = (),
) -> Space:
    """Labels and metadata from all the `columns` but the `dimensions`. `aside` has their numbers' roles."""
    taken = set(dimensions)
    free = [column for column in columns.values() if column not in taken]
    dates = read_dates(free, corrections.day_first, decimal)
    if corrections.label_column is None:
        label = guess_label(sorted(free, key=lambda column: column.name in dates.columns), columns, aside)
    elif corrections.label_column:
        label = columns[choose("label_column", corrections.label_column, list(columns), noun="column")]
    else:
        label = None
    labels = label.texts() if label else None
    metadata = metadata_of(free, aside, label if labels and not roles.is_category(labels) else None)
    metadata |= dates.columns  # also those that label the rows
    metadata = {name: metadata[name] for name in columns if name in metadata}
    written = {
        column.name: column.cells
        for column in free
        if not (column.unnamed and column.kind == "empty")
        and _differs(column, metadata.get(column.name), label)
    }
    if len(dimensions) * len(space) <= MOST_KEPT_CELLS:
        written |= {column.name: column.cells for column in dimensions if column.kind != "vector"}
    reading = replace(
        space.reading,
        columns=tuple(columns),
        label_column=label.name if label else None,
        day_first=dates.day_first,
    )
    return replace(
        space,
        labels=labels,
        metadata=pd.DataFrame(metadata),
        warnings=[*space.warnings, *dates.warnings],
        reading=reading,
        written=Written(written),
    )


def guess_label(
    free: Sequence[Column], columns: Mapping[str, Column], aside: Mapping[str, str]
) -> Column | None:
    identifiers = [column for column in free if aside.get(column.name) == "identifier"]
    # Under a header, whole numbers without a heading are what is left of a filtered table's row counter.
    has_names = not all(column.unnamed for column in columns.values())
    return roles.guess_label(free, [column for column in identifiers if not (has_names and column.unnamed)])


def metadata_of(
    free: Sequence[Column], aside: Mapping[str, str], label: Column | None
) -> dict[str, "pd.Series[Any]"]:
    """Each column in its own type, but for the `label` and what only numbers the rows."""
    kept = {}
    for column in free:
        if column is not label and not (
            column.unnamed and (column.kind == "empty" or roles.is_counter(column))
        ):
            values = column.as_metadata()
            kept[column.name] = values.astype("category") if aside.get(column.name) == "class" else values
    return kept


def _differs(column: Column, held: "pd.Series[Any] | None", label: Column | None) -> bool:
    """Whether the cells are more than what the space holds of them anyway, in its metadata or labels."""
    if held is not None and held.dtype == column.cells.dtype and held.dtype != object:
        return False
    as_text = column is label if held is None else held.dtype.kind == "O" and held.dtype != "category"
    return not (as_text and not column.cells.hasnans and pd.api.types.infer_dtype(column.cells) == "string")
