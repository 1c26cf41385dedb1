"""A view's selection, coordinates and verdicts as CSV, Parquet or JSON."""

import json
from collections.abc import Callable, Container, Sequence
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed._util.matrices import dense
from reseed.errors import InputError
from reseed.export.findings import NO_GROUP, group_columns, group_numbers, novel_columns, novel_points, spread
from reseed.export.methods import methods
from reseed.export.records import (
    VERDICTS_FORMAT,
    cluster_records,
    map_record,
    rule_record,
    source_record,
    verdict_lists,
)
from reseed.export.snapshot import Snapshot
from reseed.export.writers import as_csv, as_json, as_parquet, as_records, storable
from reseed.sources.table.model import unique_names
from reseed.space import columns_of
from reseed.trust.rule import RULE

POINTS_FORMAT = 2  # of selections and coordinates; raise it when a column goes or changes its meaning
MOST_AS_TEXT = 10_000_000  # numbers in a selection's vectors
_CHECKS = ("seed", "perplexity", "cosine", "size", "gap", "unity", "cohesion")
_CHECK_FIELDS = {
    "value": float,
    "threshold": float,
    "passed": "boolean",
    "close": "boolean",
    "summary": object,
}
_FIRST_LABELS = 20
_MEMBERS_IN_A_CELL = 3_000  # of up to eight digits; a spreadsheet's cell holds 32,767 characters


def coordinates(snapshot: Snapshot, kind: str) -> bytes:
    """Every mapped point with its place on the map."""
    points = np.arange(len(snapshot.layout))
    own: dict[str, Any] = dict(zip("xyz", snapshot.layout.T, strict=False))
    own["selected"] = np.isin(points, [] if snapshot.selection is None else snapshot.selection)
    table = _point_table(snapshot, points, own)
    return points_file(kind, header_of(snapshot, "coordinates", POINTS_FORMAT), table)


def selection(snapshot: Snapshot, kind: str) -> bytes:
    """The selected points with their vectors, and the verdict on them as a group."""
    if snapshot.selection is None:
        raise InputError("Nothing is selected: click a cluster or lasso some points first.")
    points, selected, space = snapshot.selection, snapshot.selected, snapshot.study.space
    if kind != "parquet" and (count := len(points) * space.shape[1]) > MOST_AS_TEXT:
        raise InputError(
            f"The selection's vectors hold {count:,} numbers, and {kind.upper()} takes at most "
            f"{MOST_AS_TEXT:,}: choose Parquet, or the coordinates, whose column “selected” marks these rows."
        )
    vectors = dense(space.stored[points])
    ending = (
        pd.DataFrame(vectors).add_prefix("dim_") if kind == "csv" else pd.DataFrame({"vector": list(vectors)})
    )
    own = {"selection_verdict": [selected.status if selected else "checking"] * len(points)}
    header = header_of(snapshot, "selection", POINTS_FORMAT)
    header["verdict"] = selected and source_record(selected, snapshot.study, snapshot.chosen.rows)
    origin = map_record(snapshot.picked.study, snapshot.picked.shown)
    header["picked_in"] = {key: origin[key] for key in ("method", "perplexity", "seed", "map")}
    if snapshot.picked.column:
        header["picked_in"] |= {"map": None, "column": snapshot.picked.column}
    return points_file(kind, header, _point_table(snapshot, points, own, ending))


def verdicts(snapshot: Snapshot, kind: str) -> bytes:
    """The groups on screen with their evidence. JSON also has the nested list and the map's own clumps."""
    snapshot.require_finished()
    header = header_of(snapshot, "verdicts", VERDICTS_FORMAT) | {"rule": rule_record()}
    if kind == "json":
        return as_json(header | verdict_lists(snapshot))
    records = cluster_records(snapshot.groups, snapshot.study, snapshot.chosen.rows)
    table, members = _verdict_table(snapshot, header, records), [record["members"] for record in records]
    if kind == "parquet":
        return as_parquet(table.assign(members=pd.Series(members, dtype=object)), header)
    return as_csv(table.assign(**member_cells(members, json.dumps), format_version=VERDICTS_FORMAT))


def member_cells(members: Sequence[list[int]], spell: Callable[[list[int]], str]) -> dict[str, Any]:
    """Lists of rows as the column `members`. What a spreadsheet's cell cannot hold goes on in `members_2`."""
    starts = range(0, max(map(len, members), default=1), _MEMBERS_IN_A_CELL)
    return {
        f"members_{part}" if start else "members": text_column(
            [spell(cell) if (cell := rows[start : start + _MEMBERS_IN_A_CELL]) else None for rows in members]
        )
        for part, start in enumerate(starts, start=1)
    }


def header_of(snapshot: Snapshot, what: str, version: int) -> dict[str, Any]:
    return {
        "format": f"reseed-{what}",
        "version": version,
        **map_record(snapshot.study, snapshot.shown),
        "total_rows": len(snapshot.whole),
        "warnings": snapshot.warnings,
        "methods": methods(snapshot),
    }


def points_file(kind: str, header: dict[str, Any], table: pd.DataFrame) -> bytes:
    if kind == "json":
        return as_json(header | {"points": as_records(table)})
    return as_csv(table) if kind == "csv" else as_parquet(table, header)


def _point_table(
    snapshot: Snapshot, points: Ints, own: dict[str, Any], ending: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Row and label, the file's own columns, the point's cluster, the metadata, and then `ending`."""
    labels, last = (
        snapshot.study.space.labels,
        {} if ending is None else {str(k): v for k, v in ending.items()},
    )
    columns: dict[str, Any] = {"row": snapshot.chosen.rows[points].astype(np.int64)}
    if labels is not None:
        columns["label"] = text_column([labels[point] for point in points])
    columns |= own | _cluster_columns(snapshot, points)
    reserved = list(dict.fromkeys([*columns, "label", *last]))
    metadata = columns_of(snapshot.study.space)
    names = unique_names([*reserved, *map(storable, metadata)])[len(reserved) :]
    columns |= {
        name: plain(column.iloc[points]) for name, column in zip(names, metadata.values(), strict=True)
    }
    for name, column in snapshot.name_columns.items():
        columns[free_heading(name, columns)] = column.iloc[snapshot.chosen.rows[points]].reset_index(
            drop=True
        )
    if (swept := snapshot.study.swept) is not None:
        columns[free_heading("swept", columns)] = np.isin(points, swept)
    return pd.DataFrame(columns | last)


def free_heading(name: str, taken: Container[str]) -> str:
    """For a column of Reseed's, which gives way to the user's."""
    while name in taken:
        name = f"reseed_{name}"
    return name


def _cluster_columns(snapshot: Snapshot, points: Ints) -> dict[str, Any]:
    numbers, novel = group_numbers(snapshot)[points], novel_points(snapshot)[points]
    added, numbers = novel_columns(snapshot, novel, numbers), np.where(novel, NO_GROUP, numbers)
    statuses = spread([group.status for group in snapshot.groups], numbers)
    verdicts = text_column(["checking"] * len(points)) if snapshot.unfinished else statuses
    return group_columns(snapshot, numbers) | {"cluster_verdict": verdicts} | added


def text_column(values: list[Any]) -> "pd.Series[Any]":
    return pd.Series([None if value is None else storable(str(value)) for value in values], dtype="string")


def plain(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers, booleans and times keep their type. Anything else becomes text."""
    column = column.reset_index(drop=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).convert_dtypes()
    if column.dtype.kind in "biufM":
        return column
    return text_column(
        [None if missing else value for value, missing in zip(column, column.isna(), strict=True)]
    )


def _verdict_table(snapshot: Snapshot, header: dict[str, Any], records: list[dict[str, Any]]) -> pd.DataFrame:
    """The records flattened. Its columns and their types do not depend on which clusters there are."""

    def column(values: Any, kind: Any) -> "pd.Series[Any]":
        return text_column(list(values)) if kind is object else pd.Series(list(values), dtype=kind)

    kinds = {"cluster": "Int64", "parent": "Int64", "name": object, "size": "Int64"}
    kinds |= {"trusted": bool, "close_call": bool, "sentence": object}
    table = {name: column((record[name] for record in records), kind) for name, kind in kinds.items()}
    table["flags"] = text_column([" ".join(record["flags"]) for record in records])
    table["first_labels"] = text_column(
        [", ".join(label[:100] for label in (r["labels"] or [])[:_FIRST_LABELS]) for r in records]
    )
    about = {"method": object, "metric": object, "perplexity": float, "seed": "Int64", "map": object}
    table |= {name: column([header[name]] * len(records), kind) for name, kind in about.items()}
    checks = [record["checks"] | record["evidence"] for record in records]
    for check in dict.fromkeys([*_CHECKS, *(name for own in checks for name in own)]):
        for field, kind in _CHECK_FIELDS.items():
            table[f"{check}_{field}"] = column((own.get(check, {}).get(field) for own in checks), kind)
    for name in RULE.curves:
        for field in ("value", "points"):
            earned = (record["score"].get(name, {}).get(field) for record in records)
            table.setdefault(f"{name}_{field}", column(earned, float))
    table |= {name: column((record[name] for record in records), float) for name in ("separation", "risk")}
    table["runs_into"] = text_column([record["runs_into"] for record in records])
    for run in sorted(snapshot.runs):
        overlaps = (group.overlaps.get(run) for group in snapshot.groups)
        table[f"overlap_p{run.perplexity}_s{run.seed}"] = column(overlaps, float)
    table["kind"] = text_column([record["kind"] for record in records])
    table["distinct_parts"] = column((len(group.parts) for group in snapshot.groups), "Int64")
    table["rule"] = column([RULE.version] * len(records), "Int64")
    if snapshot.study.swept is not None:
        table["swept_size"] = column(
            (len(snapshot.study.points_in_core(c.members)) for c in snapshot.groups), "Int64"
        )
    return pd.DataFrame(table)
