"""A change as tables and as one document. Row numbers are those of A."""

from typing import Any

import numpy as np
import pandas as pd

from reseed._version import __version__
from reseed.compare.spaces.change import Change
from reseed.errors import InputError
from reseed.export.tables import member_cells, text_column
from reseed.export.writers import as_csv, as_json, as_parquet, as_records

CHANGE_FORMAT = 2  # raise it when a field goes or changes its meaning
MOST_CHANGED = 20
_FATE_COLUMNS = (
    *("space", "cluster", "name", "size", "kind", "fate", "kind_in_other"),
    *("neighbors_kept", "beyond_reseeding", "sentence", "members"),
)
_CLASS_COLUMNS = ("column", "class", "size", "a", "b", "better")


def fate_table(change: Change) -> pd.DataFrame:
    lines, numbers = [], {"a": 0, "b": 0}
    for one in change.fates:
        space, cluster, points = one.space, one.cluster, one.cluster.members
        kept, reseeding = float(change.near.kept[points].mean()), change.reseeding(points)
        own = space, numbers[space], cluster.name, len(points), cluster.kind, one.fate, one.there.kind
        rows = np.sort(change.rows[points]).tolist()
        lines.append((*own, kept, reseeding and reseeding.exceeded, one.sentence, rows))
        numbers[space] += 1
    return pd.DataFrame(lines, columns=list(_FATE_COLUMNS))


def row_table(change: Change, points: Any = slice(None)) -> pd.DataFrame:
    near, rows, labels = change.near, change.rows.astype(np.int64), change.b.space.labels
    columns: dict[str, Any] = {"row": rows[points], "row_in_b": change.partners.places[rows[points]]}
    if labels:
        columns["label"] = np.array(labels, object)[points]
    columns["neighbors_kept"] = near.kept[points]
    columns |= {"before": rows[near.before[points]].tolist(), "after": rows[near.after[points]].tolist()}
    return pd.DataFrame(columns)


def class_table(change: Change, columns: list[str]) -> pd.DataFrame:
    lines = [
        (column, one.name, len(one.members), one.a, one.b, one.better)
        for column in columns
        for one in change.classes(column)
    ]
    return pd.DataFrame(lines, columns=list(_CLASS_COLUMNS))


def header_of(change: Change, what: str) -> dict[str, Any]:
    partners, settings, reseeding = change.partners, change.a.settings, change.reseeding()
    spaces = {
        letter: {
            "source": title,
            "dimensions": study.space.shape[1],
            "metric": study.settings.metric,
            "unpaired_rows": alone,
        }
        for letter, title, study, alone in zip(
            "ab", partners.titles, (change.a, change.b), partners.alone, strict=True
        )
    }
    return {
        "format": f"reseed-{what}",
        "version": CHANGE_FORMAT,
        "reseed": __version__,
        **spaces,
        "paired": partners.paired.matched.removeprefix("by "),
        "mapped_rows": len(change.rows),
        "method": settings.method,
        "perplexities": list(settings.perplexities),
        "seeds": list(settings.seeds),
        "neighbors": change.k,
        "neighbors_kept": float(change.near.kept.mean()),
        "reseeding": reseeding and reseeding._asdict(),
        "warnings": change.warnings,
    }


def change_document(change: Change) -> dict[str, Any]:
    return header_of(change, "change") | {
        "fates": as_records(fate_table(change)),
        "classes": as_records(class_table(change, list(change.columns))),
        "most_changed": as_records(row_table(change, change.most_changed(MOST_CHANGED))),
    }


def table_file(change: Change, what: str, kind: str) -> bytes:
    """`what` is "fates", "neighbors" or "classes", and `kind` "csv", "parquet" or "json"."""
    if what == "classes" and not change.columns:
        raise InputError("Neither space has a column of classes.")
    makers = {"fates": fate_table, "neighbors": row_table}
    table = makers[what](change) if what in makers else class_table(change, list(change.columns))
    if kind == "json":
        return as_json(header_of(change, what) | {what: as_records(table)})
    for name in {"name", "sentence", "label", "column", "class"} & set(table):
        table[name] = text_column(table[name].tolist())
    if kind == "parquet":
        return as_parquet(table, header_of(change, what))
    cells = {name: table[name].map(_spaced) for name in ("before", "after") if name in table}
    if "members" in table:
        cells |= member_cells(table["members"].tolist(), _spaced)
    return as_csv(table.assign(**cells, format_version=CHANGE_FORMAT))


def _spaced(rows: list[int]) -> str:
    return " ".join(map(str, rows))
