"""Tables about one of the user's columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reseed.explain.breakdown import Bins, counts_of, trends_of
from reseed.explain.sentences import of_trend
from reseed.export.snapshot import Snapshot
from reseed.export.tables import free_heading, header_of, text_column
from reseed.export.writers import as_csv, as_json, as_parquet, as_records, storable
from reseed.sources.table.model import unique_names
from reseed.study.labels import Label, Labelling

BREAKDOWN_FORMAT, LABELS_FORMAT = 1, 1  # raise one when a column goes or changes its meaning


def breakdown_file(snapshot: Snapshot, kind: str, bins: Bins) -> bytes:
    """A row for each group on screen, and a column of counts for each of the bins."""
    snapshot.require_finished()
    groups, headings = snapshot.groups, unique_names(list(map(storable, bins.names)))
    counts = counts_of(bins, [group.members for group in groups])
    said = {place: of_trend(trend) for place, trend in trends_of(bins, counts).items()}
    first = {
        "cluster": range(len(groups)),
        "cluster_name": text_column([group.name for group in groups]),
        "cluster_kind": text_column([group.kind for group in groups]),
    }
    columns: dict[str, Any] = {free_heading(name, headings): column for name, column in first.items()}
    columns |= dict(zip(headings, counts.T, strict=True))
    columns[free_heading("trend", headings)] = text_column([said.get(place) for place in range(len(groups))])
    header = header_of(snapshot, "breakdown", BREAKDOWN_FORMAT) | {
        "column": bins.column,
        "by": bins.kind,
        "bins": headings,
    }
    return _file(kind, header, "groups", pd.DataFrame(columns))


def labels_file(snapshot: Snapshot, kind: str, labelling: Labelling, judged: Mapping[int, Label]) -> bytes:
    """A row for each judged label. In CSV, those that it runs into have " | " between them."""
    names = list(map(storable, labelling.names))
    table = label_table(labelling, judged, names).rename_axis("label").reset_index()
    table = table.assign(**{name: text_column(table[name].tolist()) for name in ("whole", "sentence")})
    if kind == "csv":
        table["runs_into"] = table["runs_into"].map(" | ".join)
    header = header_of(snapshot, "labels", LABELS_FORMAT) | {
        "column": labelling.column,
        "total_labels": len(names),
    }
    return _file(kind, header, "labels", table)


def _file(kind: str, header: dict[str, Any], key: str, table: pd.DataFrame) -> bytes:
    if kind == "json":
        return as_json(header | {key: as_records(table)})
    if kind == "parquet":
        return as_parquet(table, header)
    return as_csv(table.assign(**{free_heading("format_version", table): header["version"]}))


def label_table(labelling: Labelling, judged: Mapping[int, Label], values: Sequence[Any]) -> pd.DataFrame:
    """A row for each judged label. `values` has what each of the column's labels is to be called."""
    lines = [
        (
            len(one.cluster.members),
            one.cluster.kind,
            one.cluster.trusted,
            bool(one.cluster.close_call),
            [values[other] for other in one.runs_into],
            round(max(one.runs_into.values(), default=0.0), 3),
            labelling.name_of(one.whole) or None,
            one.cluster.sentence,
        )
        for one in judged.values()
    ]
    headings = ["size", "kind", "trusted", "close_call", "runs_into", "mixed", "whole", "sentence"]
    return pd.DataFrame(lines, pd.Index([values[label] for label in judged]), headings)
