"""A verdict in plain words. Nothing here is stored, so a sentence always has the names of the moment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reseed.trust.rule import RULE

if TYPE_CHECKING:
    from reseed.trust.rule import Decision
    from reseed.trust.verdict import Basis, Check, Cluster, Contrast, Neighbor

RISK_MEASURED = (
    f"That share is measured on {RULE.chance_sets:,} generated data sets without clusters, counting those of "
    "about this size: clouds, sheets, branching paths, blends and drifting signals. It is no p-value."
)
_FAULTS = {
    "parts": "it is in separate parts that are hardly closer to each other than to the rest",
    "loose": "too many of its members' nearest neighbours lie outside it",
    "copies": "its rows are near copies of one row, so they count as one point",
    "path": "its rows are a stretch of one path, which runs on in ordinary steps, in the order of the rows",
}


def of_cluster(cluster: Cluster) -> str:
    basis, size = cluster.basis, len(cluster.members)
    swept = basis.rows + basis.strays
    if basis.sampled and swept < RULE.smallest <= size:
        return (
            f"Unsupported: the sweep took {swept:,} of these {size:,} rows, too few to judge them. "
            "Map them by themselves."
        )
    if sample := cluster.checks.get("sample"):
        return f"Unsupported: the {swept:,} swept rows among these pass. {sample.summary}"
    told = [_verdict(cluster)]
    if basis.sampled and size >= RULE.smallest:
        told.append(f"Judged on the {swept:,} of its {size:,} rows that were swept.")
    if basis.strays:
        told.append(f"This leaves out {_rows(basis.strays)} at its edge, which most maps put elsewhere.")
    if basis.strangers:
        told.append(f"It also takes in {_rows(basis.strangers)} unlike any that were swept.")
    return " ".join(told)


def _verdict(cluster: Cluster) -> str:
    basis, decision = cluster.basis, cluster.decision
    if decision and decision.reason == "copies":
        return f"Unsupported: {_FAULTS['copies']}."
    full_space = full_space_clause(decision, basis, cluster.neighbor)
    if decision is None:
        return f"Unsupported: {full_space}."
    if cluster.status == "checking":
        return f"Still checking against other maps; so far, {full_space}."
    seed, across = cluster.checks["seed"], cluster.checks["perplexity"]
    opening = cluster.kind.capitalize() + (", but a close call" if cluster.close_call else "")
    if seed.passed and across.passed:
        joint = "and" if decision.apart else "but"
    elif basis.distant:
        return (
            f"{opening}: it is in separate parts, as {basis.distant:,} of its {basis.rows:,} rows lie away "
            f"from the others in the maps and {_by_metric(basis)}, so judge each by itself."
        )
    else:
        joint = "although" if decision.apart else "and"
    return f"{opening}: {_maps_clause(seed, across, basis.setting)}, {joint} {full_space}."


def full_space_clause(decision: Decision | None, basis: Basis, neighbor: Neighbor | None = None) -> str:
    if decision is None and basis.points >= RULE.smallest:
        return f"it leaves too few other points to compare it with {_by_metric(basis)}"
    if decision is None:
        return f"it has {counted(basis)}, too few to judge {_by_metric(basis)}"
    beside = "the rows that were left out of this map" if basis.cut else beside_phrase(neighbor)
    if decision.apart:
        reason = f"a gap sets it apart, even from {beside}"
    elif decision.reason == "piece":
        reason = f"it is only part of a larger group, with no clear gap between this and {beside}"
    elif decision.reason in _FAULTS:
        reason = _FAULTS[decision.reason]
    elif neighbor and neighbor.distinct:
        reason = f"no gap is clear all the way round it, though one parts it from {beside}"
    else:
        reason = f"there is no clear gap between this and {beside}"
    return f"{_by_metric(basis)} {reason}"


def _maps_clause(seed: Check, across: Check, setting: str) -> str:
    words = (seed, "seed"), (across, setting)
    if missing := [word for check, word in words if check.value is None]:
        return f"there is no second {' or '.join(missing)} to test it against"
    if failed := [word for check, word in words if not check.passed]:
        return f"it does not hold together when the {' or the '.join(failed)} changes"
    return f"it holds together when the seed or the {setting} changes"


def of_risk(risk: float | None) -> str:
    if risk is None or risk == 1:
        return ""
    share = "Fewer than 1" if risk < 0.01 else f"About {100 * risk:.0f}"
    return f"{share} in 100 data sets without clusters show a gap this clear."


def of_contrast(pair: Contrast) -> str:
    if pair.reason == "too few":
        return f"Each group needs {RULE.smallest} distinct points to be compared."
    if pair.reason == "sample":
        return "The swept rows of these groups do not stand for the others."
    first, second = pair.names
    both = "the two groups" if first == second else f"“{first}” from “{second}”"
    if not pair.distinct:
        finding = f"no clear gap separates {both}, so they may be parts of one whole"
    elif pair.between:
        finding = f"a gap separates {both}, as it sets “{pair.between.name}” apart from the rest"
    else:
        finding = f"a gap separates {both}"
    sampled = " Only swept rows were compared." if pair.basis.sampled else ""
    return as_sentence(f"{_by_metric(pair.basis)} {finding}") + sampled


def counted(basis: Basis) -> str:
    points = f"{basis.points:,} {'point' if basis.points == 1 else 'points'}"
    return (
        points if basis.rows == basis.points else f"{points} in {basis.rows:,} rows, with copies counted once"
    )


def beside_phrase(neighbor: Neighbor | None, quoted: str = "“{}”") -> str:
    """How a sentence refers to the points beyond a group's weakest border."""
    if neighbor is None or neighbor.name is None:
        return "the points next to it"
    return "the rest of " * neighbor.surrounds + quoted.format(neighbor.name)


def as_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _by_metric(basis: Basis) -> str:
    return f"by {'cosine' if basis.metric == 'cosine' else 'Euclidean distance'} in the full space"


def _rows(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"
