"""The user's table given back: their rows, headings and order, and then what Reseed found."""

from typing import Any

import numpy as np
import pandas as pd

from reseed.errors import InputError
from reseed.export.tables import MOST_AS_TEXT, free_heading, header_of, plain, points_file, text_column
from reseed.export.view import View
from reseed.export.writers import storable
from reseed.space import Space, columns_of
from reseed.trust.owners import LOOSE, owners

TABLE_FORMAT = 1


def own_table(view: View, kind: str) -> bytes:
    """Every row of the source. Those that were not mapped have no cluster and no place."""
    view.require_finished()
    theirs = own_columns(view.whole) | _vector_columns(view.whole, kind)
    places = {name: place for place, name in enumerate(view.whole.reading.columns)}
    ordered = sorted(theirs, key=lambda name: places.get(name, len(places)))
    columns, added = {storable(name): theirs[name] for name in ordered}, {}
    for name, column in _findings(view).items():
        added[name] = free_heading(name, columns)
        columns[added[name]] = column
    header = header_of(view, "table", TABLE_FORMAT) | {"added": added}
    return points_file(kind, header, pd.DataFrame(columns))


def own_columns(space: Space) -> dict[str, "pd.Series[Any]"]:
    """The labels and the metadata, under the source's headings."""
    columns = {name: plain(column) for name, column in columns_of(space).items()}
    heading = space.reading.label_column
    if space.labels is None or heading in columns:
        return columns
    return {free_heading(heading or "label", columns): text_column(space.labels), **columns}


def _vector_columns(space: Space, kind: str) -> dict[str, "pd.Series[Any]"]:
    """Standardised values are no longer the user's, and a list in each cell is of no use in a spreadsheet."""
    names = space.reading.vector_columns
    if space.reading.standardize or not names:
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


def _findings(view: View) -> dict[str, "pd.Series[Any]"]:
    clusters, rows, n = view.consensus, view.chosen.rows, len(view.whole)
    numbers, layout = np.full(n, LOOSE), np.full((n, view.layout.shape[1]), np.nan, np.float32)
    swept = view.study.swept
    numbers[rows], layout[rows] = owners(clusters, len(rows)), view.layout
    names, kinds = [*(one.name for one in clusters), None], [*(one.kind for one in clusters), None]
    return {
        "cluster": pd.Series(numbers, dtype="Int64").mask(numbers == LOOSE),
        "cluster_name": text_column([names[number] for number in numbers]),
        "cluster_kind": text_column([kinds[number] for number in numbers]),
        **{f"map_{axis}": pd.Series(values) for axis, values in zip("xyz", layout.T, strict=False)},
        **view.name_columns,
        **({} if swept is None else {"swept": pd.Series(np.isin(np.arange(n), rows[swept]))}),
    }
