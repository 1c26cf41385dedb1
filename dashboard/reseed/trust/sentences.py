"""A verdict in one plain sentence."""

from reseed.trust.fullspace import SUPPORT, Finding
from reseed.trust.verdict import Check, Cluster

_REASONS = {
    "support": "its members are closer to each other than those of any clump in noise",
    "gap": "a clear gap sets it apart",
    "bottleneck": "its members' neighbours are nearly all members too",
}


def full_space_clause(finding: Finding, metric: str, runs_into: str | None) -> str:
    deciding, support = finding.deciding, finding.evidence[0]
    if deciding.passed:
        reason = _REASONS[deciding.name]
    elif deciding.name == "unity":
        reason = "it is made of separate groups that are hardly closer to each other than to the rest"
    elif support.value is not None and support.value < SUPPORT:
        reason = "it stands out too little to tell it from a clump in noise"
    else:
        reason = f"there is no gap between this and {runs_into}, so it may be a piece of something larger"
    return f"{by_metric(metric)} {reason}"


def by_metric(metric: str) -> str:
    return f"by {'cosine' if metric == 'cosine' else 'Euclidean distance'} in the full space"


def sentence(cluster: Cluster, full_space: str, setting: str) -> str:
    """`full_space` is the clause on the full-space check."""
    seed, ladder, apart = (cluster.checks[name] for name in ("seed", "perplexity", "cosine"))
    if apart.value is None:
        return f"No reason to trust it: {full_space}."
    if cluster.status == "checking":
        return f"Still checking against other maps; so far, {full_space}."
    if cluster.trusted:
        opening = "Trusted, but a close call" if cluster.close_call else "Trusted"
    else:
        opening = "Not trusted, but a close call" if cluster.close_call else "No reason to trust it"
    if seed.passed and ladder.passed:
        joint = "and" if apart.passed else "but"
    else:
        joint = "although" if apart.passed else "and"
    return f"{opening}: {_maps_clause(seed, ladder, setting)}, {joint} {full_space}."


def _maps_clause(seed: Check, ladder: Check, setting: str) -> str:
    words = (seed, "seed"), (ladder, setting)
    if missing := [word for check, word in words if check.value is None]:
        return f"there is no second {' or '.join(missing)} to test it against"
    if failed := [word for check, word in words if not check.passed]:
        return f"it does not hold together when the {' or the '.join(failed)} changes"
    return f"it holds together when the seed or the {setting} changes"


def too_few_clause(rows: int, distinct: int, large_enough: bool, metric: str) -> str:
    if large_enough:
        return f"it leaves too few other points to compare it with {by_metric(metric)}"
    return f"it has {counted(rows, distinct)}, too few to judge {by_metric(metric)}"


def counted(rows: int, distinct: int) -> str:
    points = f"{distinct:,} {'point' if distinct == 1 else 'points'}"
    return points if rows == distinct else f"{points} in {rows:,} rows, with copies counted once"


def beside_phrase(beside: str | None, own_name: str) -> str:
    """How a sentence refers to the points that a group runs into."""
    if beside is None:
        return "the points next to it"
    return f"the rest of “{beside}”" if beside == own_name else f"“{beside}”"


def as_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
