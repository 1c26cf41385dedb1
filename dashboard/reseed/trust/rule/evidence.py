"""The numbers behind a full-space verdict, each with a sentence that says what it is."""

from math import sqrt
from typing import Any

from reseed.trust.rule import RULE, Decision, Measures, border_score, neck, unfair_to_noise, unity_needed
from reseed.trust.sentences import as_sentence
from reseed.trust.verdict import Check

CLOSE = 0.1
"""A measure within this share of its threshold is a close call."""


def full_space_check(decision: Decision, clause: str) -> Check:
    return _check("cosine", decision.score, decision.needed, as_sentence(clause))


def evidence_of(measures: Measures, *rest: Any) -> tuple[Check, ...]:
    """Gap, bottleneck and support add up to one score. A threshold here is where each begins to help."""
    weakest, agreement = min(measures.borders, key=border_score), rest[-1]
    valley = min(border.valley for border in measures.borders)
    checks = (
        _check(
            "gap",
            valley,
            RULE.least_valley,
            f"On the way to each neighbour, points thin out by at least {valley:.1f} standard deviations.",
        ),
        _check(
            "bottleneck",
            neck(weakest),
            1.0,
            f"Of the links between neighbours, {weakest.middle:,.0f} cross its middle and {weakest.links:,} "
            "its weakest border.",
        ),
        _support(measures),
        _check(
            "cohesion",
            measures.cohesion,
            RULE.cohesion,
            f"{measures.cohesion:.0%} of its members' nearest neighbours are members too.",
        ),
    )
    if measures.unity is None:
        return checks
    summary = (
        f"It is in separate parts, {measures.unity:.1f} times as far from other points as from each other."
    )
    return (*checks, _check("unity", measures.unity, unity_needed(agreement), summary))


def _support(measures: Measures) -> Check:
    needed = RULE.even_support / max(sqrt(measures.branching * measures.compactness), 0.1)
    if measures.residual < RULE.noisy:
        reason = "the data here have too little noise"
    elif measures.support is None:
        reason = "it fails whatever that would show"
    elif unfair_to_noise(measures):
        reason = "a bend, a trend or the tail of one column would beat noise too"
    else:
        side = "above" if measures.support >= 0 else "below"
        summary = (
            f"It stands {abs(measures.support):.1f} standard deviations {side} the clumps found in noise."
        )
        return _check("support", measures.support, needed, summary)
    return Check("support", None, needed, False, False, f"It is not compared with clumps in noise: {reason}.")


def _check(name: str, value: float, threshold: float, summary: str) -> Check:
    return Check(name, value, threshold, value >= threshold, abs(value / threshold - 1) < CLOSE, summary)
