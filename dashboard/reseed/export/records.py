"""Verdicts as plain data, for tables and JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from reseed._util.arrays import Ints
from reseed._version import __version__
from reseed.explain.description import Description
from reseed.export.snapshot import Snapshot
from reseed.maps.run import Run
from reseed.present.packing import finite
from reseed.study import Shown, Study
from reseed.trust.rule import RULE
from reseed.trust.rule.evidence import terms_of
from reseed.trust.verdict import Check, Cluster

VERDICTS_FORMAT = 2  # raise it when a field goes or changes its meaning
MOST_FEATURES = 10
_MEASURED = ("seed", "perplexity", "cosine")
_COLUMNS = ("name", "size", "trusted", "close_call", "flags", *(f"{c}_check" for c in _MEASURED), "sentence")


def rule_record() -> dict[str, Any]:
    return asdict(RULE)


def check_record(check: Check) -> dict[str, Any]:
    return {
        "value": check.value if isinstance(check.value, int) else finite(check.value),
        "threshold": check.threshold,
        "passed": None if check.passed is None else bool(check.passed),
        "close": bool(check.close),
        "summary": check.summary,
    }


def cluster_record(cluster: Cluster) -> dict[str, Any]:
    return {
        "name": cluster.name,
        "size": len(cluster.members),
        "trusted": cluster.trusted,
        "kind": cluster.kind,
        "close_call": bool(cluster.close_call),
        "risk": cluster.risk,
        "flags": sorted(cluster.flags),
        "sentence": cluster.sentence,
        "checks": {name: check_record(check) for name, check in cluster.checks.items()},
        "evidence": {check.name: check_record(check) for check in cluster.evidence},
        "score": {
            term.name: {"value": finite(term.value), "points": finite(term.points)}
            for term in terms_of(cluster.measures, cluster.agreement)
        },
        "separation": cluster.measures and finite(cluster.measures.separation),
        # With these two, `rule.decide` gives the full-space verdict again.
        "agreement": finite(cluster.agreement),
        "measures": cluster.measures and cluster.measures._asdict(),
        "runs_into": cluster.runs_into,
        "overlaps": [
            run._asdict() | {"overlap": float(overlap)} for run, overlap in sorted(cluster.overlaps.items())
        ],
        "members": cluster.members.tolist(),
    }


def source_record(cluster: Cluster, study: Study, rows: Ints) -> dict[str, Any]:
    """The record with its members as rising rows of the whole source, and their labels."""
    points, labels = cluster.members[rows[cluster.members].argsort()], study.space.labels
    return cluster_record(cluster) | {
        "members": rows[points].tolist(),
        "labels": None if labels is None else [labels[point] for point in points],
    }


def cluster_records(clusters: Sequence[Cluster], study: Study, rows: Ints) -> list[dict[str, Any]]:
    """One list's clusters, numbered from 0, each with the number of the one that holds it."""
    numbers: dict[Cluster | None, int] = {cluster: number for number, cluster in enumerate(clusters)}
    return [
        {"cluster": number, "parent": numbers.get(cluster.parent), **source_record(cluster, study, rows)}
        for number, cluster in enumerate(clusters)
    ]


def description_record(about: Description) -> dict[str, Any]:
    features = about.notable.head(MOST_FEATURES)
    return {
        "keywords": about.keywords,
        "features": [
            {"name": name, "effect": finite(effect), "inside": finite(own), "outside": finite(other)}
            for name, effect, own, other, _ in features.itertuples()
        ],
        "explained_by": about.explained_by,
        "sentence": about.sentence,
    }


def map_record(study: Study, shown: Shown) -> dict[str, Any]:
    """Which map of which sweep is meant. One that is no run of the sweep has a name instead."""
    settings = study.settings
    which = (
        {**shown._asdict(), "map": None}
        if isinstance(shown, Run)
        else {"perplexity": None, "seed": None, "map": "PCA" if shown is None else shown.name}
    )
    return {
        "reseed": __version__,
        "source": study.space.name,
        "mapped_rows": len(study.space),
        "swept_rows": len(study.core.space),
        "picked_from": study.picked_from and len(study.picked_from[0].space),
        "method": settings.method,
        "metric": settings.metric,
        "perplexities": list(settings.perplexities),
        "seeds": list(settings.seeds),
        **which,
    }


def verdict_lists(snapshot: Snapshot, *, described: bool = False) -> dict[str, list[dict[str, Any]]]:
    """The `groups` on screen, the nested `consensus`, and the shown map's own `clusters`."""

    def records(clusters: Sequence[Cluster]) -> list[dict[str, Any]]:
        found = cluster_records(clusters, snapshot.study, snapshot.chosen.rows)
        for cluster, record in zip(clusters, found, strict=True) if described else ():
            record["description"] = description_record(snapshot.study.describer.describe(cluster.members))
        return found

    return {
        "groups": records(snapshot.groups),
        "consensus": records(snapshot.consensus),
        "clusters": records(snapshot.clusters),
    }


def cluster_table(found: Mapping[Run, Sequence[Cluster]]) -> pd.DataFrame:
    rows = [
        {**run._asdict(), "cluster": number, **cluster_record(cluster)}
        | {f"{name}_check": cluster.checks[name].value for name in _MEASURED}
        for run, clusters in found.items()
        for number, cluster in enumerate(clusters)
    ]
    return pd.DataFrame(rows, columns=[*Run._fields, "cluster", *_COLUMNS, "members", "kind", "risk"])
