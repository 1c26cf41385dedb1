"""What the browser is told, as plain data. Users' text is sent as it is, and only ever drawn as text."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from reseed.arrays import Ints
from reseed.colors import categories_of
from reseed.errors import InputError
from reseed.maps.geometry import unit_rows
from reseed.space import columns_of
from reseed.study import Study
from reseed.trust.verdict import Check, Cluster
from reseed.web.spec import run_key

MEMBERS_SHOWN, NEIGHBORS_SHOWN = 60, 5


def _finite(value: float | None) -> float | None:
    return None if value is None or not math.isfinite(value) else float(value)


def _check_payload(check: Check) -> dict[str, Any]:
    passed = None if check.passed is None else bool(check.passed)
    return asdict(check) | {"value": _finite(check.value), "passed": passed, "close": bool(check.close)}


def cluster_payload(cluster: Cluster) -> dict[str, Any]:
    return {
        "name": cluster.name,
        "members": cluster.members.tolist(),
        "status": cluster.status,
        "closeCall": bool(cluster.close_call),
        "sentence": cluster.sentence,
        "depth": cluster.depth,
        "inside": cluster.parent.name if cluster.parent else None,
        "checks": {name: _check_payload(check) for name, check in cluster.checks.items()},
        "evidence": [_check_payload(check) for check in cluster.evidence],
        "overlaps": {run_key(run): round(float(value), 3) for run, value in cluster.overlaps.items()},
        "separation": _finite(cluster.separation),
        "chance": [round(float(value), 4) for value in cluster.chance],
    }


def members_payload(study: Study, rows: Ints) -> list[dict[str, Any]]:
    """The group's most central members, each with its nearest neighbours in the full space."""
    points, vectors = study.sweep.points[rows], study.space.vectors
    shown = rows[
        np.argsort(np.linalg.norm(points - points.mean(axis=0), axis=1), kind="stable")[:MEMBERS_SHOWN]
    ]
    nearest = study.sweep.graph.neighbors(NEIGHBORS_SHOWN).rows
    members = []
    for row in shown:
        if study.settings.metric == "cosine":
            values = unit_rows(vectors[nearest[row]]) @ unit_rows(vectors[[row]])[0]
        else:
            values = np.linalg.norm(vectors[nearest[row]].astype(np.float64) - vectors[row], axis=1)
        members.append({"row": int(row), "neighbors": nearest[row].tolist(), "values": values.tolist()})
    return members


def column_of(study: Study, name: str | None) -> "pd.Series[Any]":
    if name not in (columns := columns_of(study.space)):
        raise InputError("This data has no such column.")
    return columns[name]


def column_payload(column: "pd.Series[Any]") -> dict[str, Any]:
    """Numbers as `values`. Anything else as `codes` into `categories`, with -1 where it is missing."""
    if found := categories_of(column):
        return {"categories": found[0], "codes": found[1].tolist()}
    return {"values": [_finite(value) for value in column.to_numpy(float, na_value=np.nan)]}
