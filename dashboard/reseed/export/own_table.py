"""The user's table given back: their rows, headings and order, and then what Reseed found."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reseed.errors import InputError
from reseed.export.corrections import Columns, Copies, Doubts, Relabelling
from reseed.export.findings import findings
from reseed.export.snapshot import Snapshot
from reseed.export.tables import MOST_AS_TEXT, free_heading, header_of, plain, points_file, text_column
from reseed.export.writers import storable
from reseed.sources.table.columns import as_texts, examine
from reseed.space import Space, columns_of

TABLE_FORMAT, CORRECTIONS_FORMAT = 2, 1


def own_table(snapshot: Snapshot, kind: str) -> bytes:
    """Every row of the source. Those that were not mapped have no cluster and no place."""
    snapshot.require_finished()
    return _with_columns(snapshot, kind, header_of(snapshot, "table", TABLE_FORMAT), None, _added(snapshot))


def corrected_table(snapshot: Snapshot, kind: str, doubts: Doubts | None, copies: Copies) -> bytes:
    """Every row of the source, with the suggestions beside their column, and the copies at the end."""
    last = copies.columns(snapshot.names)
    if len(snapshot.chosen.rows) < len(snapshot.whole):
        last["checked"] = pd.Series(np.isin(np.arange(len(snapshot.whole)), snapshot.chosen.rows))
    return _with_columns(snapshot, kind, header_of(snapshot, "corrections", CORRECTIONS_FORMAT), doubts, last)


def _with_columns(
    snapshot: Snapshot, kind: str, header: dict[str, Any], doubts: Doubts | None, last: Columns
) -> bytes:
    """Any column in which the user has accepted a label is followed by its corrected form."""
    theirs, names = given_back(snapshot.whole, kind), snapshot.names
    places = {name: place for place, name in enumerate(snapshot.whole.reading.columns)}
    changed = {one.column for one in names.decisions if one.column and one.was != one.now}
    taken, columns, added = set(map(storable, theirs)), {}, {}

    def add(name: str, column: "pd.Series[Any]") -> None:
        added[name] = free_heading(name, taken)
        taken.add(added[name])
        columns[added[name]] = column

    for name in sorted(theirs, key=lambda name: places.get(name, len(places))):
        cells, beside = columns.setdefault(storable(name), theirs[name]), {}
        if doubts and name == doubts.labels.column:
            beside = doubts.columns(cells, names)
        elif name in changed:
            with suppress(InputError):  # this version of the file has no labels there
                beside = {"corrected": Relabelling(snapshot.whole, name).corrected(cells, names)}
        for word, column in beside.items():
            add(f"{storable(name)}_{word}", column)
    for name, column in last.items():
        add(name, column)
    return points_file(kind, header | {"added": added}, pd.DataFrame(columns))


def own_columns(space: Space) -> dict[str, "pd.Series[Any]"]:
    """The labels and the metadata, under the source's headings."""
    columns = {name: plain(column) for name, column in columns_of(space).items()}
    heading = space.reading.label_column
    if space.labels is None or heading in columns:
        return columns
    return {free_heading(heading or "label", columns): text_column(space.labels), **columns}


def given_back(space: Space, kind: str) -> dict[str, "pd.Series[Any]"]:
    """Every column of the source, with its own cells where reading made something else of them."""
    columns = own_columns(space) | _vector_columns(space, kind)
    of_text = space.reading.header is not None or space.reading.labels_file is not None
    decimal = space.reading.decimal or "."
    for name, cells in space.written.items() if space.written else ():
        # Numbers stay as they were written only in a CSV, and there only beside Reseed's own decimal mark.
        if of_text and (kind != "csv" or decimal != "."):
            held = columns.get(name)
            if held is None or name in space.reading.vector_columns:
                held = examine(name, cells, decimal).as_metadata()
            if held.dtype.kind in "iuf":
                columns[name] = held
                continue
        columns[name] = _storable_cells(cells, kind)
    return columns


def _storable_cells(cells: "pd.Series[Any]", kind: str) -> "pd.Series[Any]":
    """Lists, days, decimals and the like keep their type where the file has one for them."""
    if cells.dtype != object:
        return plain(cells)
    with suppress(pa.ArrowException, OverflowError, UnicodeError):  # of mixed types, or none that Arrow has
        held = pa.array(cells, from_pandas=True).type
        if pa.types.is_integer(held) or pa.types.is_boolean(held):
            return cells.convert_dtypes()
        if kind != "csv" and not pa.types.is_string(held):
            return cells
    return text_column(pd.Series(as_texts(cells), dtype=object).where(cells.notna(), None).tolist())


def _vector_columns(space: Space, kind: str) -> dict[str, "pd.Series[Any]"]:
    """As float32 holds them. A list in each cell is of no use in a spreadsheet."""
    if not (names := space.reading.vector_columns):
        return {}
    vectors = space.vectors
    if len(names) != vectors.shape[1]:
        return {names[0]: pd.Series(list(vectors))} if len(names) == 1 and kind == "parquet" else {}
    if kind != "parquet" and vectors.size > MOST_AS_TEXT:
        raise InputError(
            f"The table holds {vectors.size:,} numbers, and {kind.upper()} takes at most {MOST_AS_TEXT:,}: "
            "choose Parquet."
        )
    return {name: pd.Series(values) for name, values in zip(names, vectors.T, strict=True)}


def _added(snapshot: Snapshot) -> dict[str, "pd.Series[Any]"]:
    swept, rows = snapshot.study.swept, np.arange(len(snapshot.whole))
    sampled = {} if swept is None else {"swept": pd.Series(np.isin(rows, snapshot.chosen.rows[swept]))}
    return {**findings(snapshot), **snapshot.name_columns, **sampled}
