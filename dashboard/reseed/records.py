"""Verdicts as plain data, for tables and JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reseed.maps.run import Run
from reseed.trust.verdict import Cluster

_MEASURED = ("seed", "perplexity", "cosine")
_COLUMNS = ("name", "size", "trusted", "close_call", "flags", *(f"{c}_check" for c in _MEASURED), "sentence")


def cluster_record(cluster: Cluster) -> dict[str, Any]:
    return {
        "name": cluster.name,
        "size": len(cluster.members),
        "trusted": cluster.trusted,
        "close_call": cluster.close_call,
        "flags": sorted(cluster.flags),
        "sentence": cluster.sentence,
        "checks": {
            name: {"value": check.value, "threshold": check.threshold, "passed": check.passed}
            for name, check in cluster.checks.items()
        },
        "members": cluster.members.tolist(),
    }


def cluster_table(found: Mapping[Run, Sequence[Cluster]]) -> pd.DataFrame:
    rows = [
        {**run._asdict(), "cluster": number, **cluster_record(cluster)}
        | {f"{name}_check": cluster.checks[name].value for name in _MEASURED}
        for run, clusters in found.items()
        for number, cluster in enumerate(clusters)
    ]
    return pd.DataFrame(rows, columns=[*Run._fields, "cluster", *_COLUMNS, "members"])
