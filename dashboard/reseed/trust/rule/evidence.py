"""The numbers behind a full-space verdict, each with a sentence that says what it is."""

from typing import NamedTuple

from reseed.trust.rule import RULE, Decision, Measures, terms, unity_needed
from reseed.trust.sentences import as_sentence
from reseed.trust.verdict import Check

CLOSE = 0.1
"""A measure within this share of its threshold is a close call."""
_MEANINGS = {
    "agreement": "The maps draw the same group with a mean overlap of {:.0%}.",
    "size": "It has {:,} distinct points. Chance makes many small knots.",
    "valley": "On the ways to its neighbours, points thin out by {:.1f} standard deviations on average.",
    "near_valley": "Right at its weakest border they thin out by {:.1f}.",
    "bottleneck": "{:.1f} times as many links between neighbours cross its middle as its border.",
    "outlet": "{:.1f} times as many cross what lies beyond it as its border.",
    "separation": "Its members lean towards each other by {:.2f}, on a scale from −1 to 1.",
    "isolation": "Its edge is {:.1f} times as far from other points as from its own.",
    "fringe": "Points at its edge are someone's neighbour {:.0%} as often as its others. Less is better.",
    "length": "Its first axis has {:.1f} times the variance of the next two. Less is better.",
    "alignment": "{:.0%} of the way to its neighbours runs along its own main axes. Less is better.",
    "dimension": "The data here have about {:.1f} dimensions. Along a line, chance alone makes gaps.",
    "accord": "The maps, the valley and the links together speak for a gap by {:.0f}.",
    "saddle": "On the densest way out, points are {:.1f} times as far apart as in what lies beyond.",
    "exposure": "Outsiders face {:.0%} of its members. An arm of something is faced at one end only.",
    "knit": "With noise taken out, its members mix at a rate of {:.2f}. Along a path they hardly do.",
    "kinship": "It varies in the same ways as its surroundings, by {:.0%}. Less is better.",
    "richness": "{:.0%} of the main variation here needs more than three axes.",
    "flatness": "Three axes hold {:.0%} of the variance here. That chooses the curves above.",
    "noise": "Noise here measures {:.2f}. In flat data noise makes lumps; in deep data smooth bends do.",
    "blur": "Noise on a thin shape makes lumps. Here that measures {:.2f}.",
    "spike": "The tail of one noisy column can look like a group. Here that measures {:.2f}.",
}


class Term(NamedTuple):
    """One measure's part of the score. None passes or fails by itself."""

    name: str
    value: float
    points: float
    most: float
    """The points that the measure can earn."""

    @property
    def summary(self) -> str:
        return _MEANINGS[self.name].format(self.value)


def terms_of(measures: Measures | None, agreement: float | None) -> list[Term]:
    found = terms(measures, agreement or 0) if measures else {}
    return [Term(name, *earned) for name, earned in found.items()]


def full_space_check(decision: Decision, clause: str) -> Check:
    return Check(
        "cosine", decision.score, decision.needed, decision.apart, decision.close, as_sentence(clause)
    )


def evidence_of(measures: Measures, agreement: float) -> tuple[Check, ...]:
    """What a distinct cluster must pass, whatever its score."""
    dip = f"On the way to each neighbour, points thin out by at least {measures.gap:.1f} standard deviations."
    held = f"{measures.cohesion:.0%} of its members' nearest neighbours are members too."
    checks = (
        _check("gap", measures.gap, RULE.least_valley, dip),
        _check("cohesion", measures.cohesion, RULE.cohesion, held),
    )
    if measures.unity is None:
        return checks
    summary = (
        f"It is in separate parts, {measures.unity:.1f} times as far from other points as from each other."
    )
    return (*checks, _check("unity", measures.unity, unity_needed(agreement), summary))


def _check(name: str, value: float, threshold: float, summary: str) -> Check:
    return Check(name, value, threshold, value >= threshold, abs(value / threshold - 1) < CLOSE, summary)
