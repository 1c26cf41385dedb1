"""Verdicts as plain data, for tables and JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reseed._version import __version__
from reseed.arrays import Ints
from reseed.maps.run import Run
from reseed.study import Study
from reseed.trust.verdict import Cluster

VERDICTS_FORMAT = 1  # fields may be added; none is ever removed or changed in meaning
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


def verdict_document(study: Study, run: Run, rows: Ints) -> dict[str, Any]:
    """One map's verdicts with their settings. `rows` turns points into row numbers of the whole source."""
    settings = study.settings
    return {
        "format": "reseed-verdicts",
        "version": VERDICTS_FORMAT,
        "reseed": __version__,
        "source": study.space.name,
        "mapped_rows": len(rows),
        "method": settings.method,
        "metric": settings.metric,
        "perplexities": list(settings.perplexities),
        "seeds": list(settings.seeds),
        **run._asdict(),
        "clusters": [
            cluster_record(cluster) | {"members": sorted(rows[cluster.members].tolist())}
            for cluster in study.clusters(run)
        ],
    }


def cluster_table(found: Mapping[Run, Sequence[Cluster]]) -> pd.DataFrame:
    rows = [
        {**run._asdict(), "cluster": number, **cluster_record(cluster)}
        | {f"{name}_check": cluster.checks[name].value for name in _MEASURED}
        for run, clusters in found.items()
        for number, cluster in enumerate(clusters)
    ]
    return pd.DataFrame(rows, columns=[*Run._fields, "cluster", *_COLUMNS, "members"])
