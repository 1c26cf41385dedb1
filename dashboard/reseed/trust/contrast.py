"""A against B: is there a gap between these two groups, whatever else each one touches?"""

from collections.abc import Callable, Iterable

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.measures.examiner import Examiner
from reseed.trust.measures.measure import Finding
from reseed.trust.rule import RULE, decide, on_a_curve, support_score
from reseed.trust.sentences import as_sentence, by_metric
from reseed.trust.verdict import Cluster, Contrast

HELD = 0.9
"""A cluster comes between two groups when it holds this share of one, and as much of the other is outside."""
USUAL_AGREEMENT = 0.9
"""The maps say nothing about one border alone, so it is held to the standard of a typical cluster."""


def contrast(
    a: Cluster, b: Cluster, examiner: Examiner, listed: Callable[[], list[Cluster]], metric: str
) -> Contrast:
    """They are distinct if their own border is a gap from both sides, or a trusted cluster comes between."""
    sides = examiner.facing(a.members, b.members), examiner.facing(b.members, a.members)
    profile, names = sides[0].profile, f"“{a.name}” from “{b.name}”"
    if a.name == b.name:
        names = "the two groups"
    if not all(side.finding for side in sides):
        return Contrast(False, f"Each group needs {RULE.smallest} distinct points to be compared.", None)
    if all(side.finding and _gap_towards(side.finding) for side in sides):
        return Contrast(True, as_sentence(f"{by_metric(metric)} a gap separates {names}"), profile)
    if holder := _between((a, b), a.members, b.members) or _between(listed(), a.members, b.members):
        clause = (
            f"{by_metric(metric)} a gap separates {names}, as it sets “{holder.name}” apart from the rest"
        )
        return Contrast(True, as_sentence(clause), profile)
    clause = f"{by_metric(metric)} no clear gap separates {names}, so they may be parts of one whole"
    return Contrast(False, as_sentence(clause), profile)


def _between(clusters: Iterable[Cluster], a: Ints, b: Ints) -> Cluster | None:
    """The first trusted cluster whose gap runs between the two groups."""
    for cluster in clusters:
        fewer, more = sorted(np.isin(rows, cluster.members).mean() for rows in (a, b))
        if cluster.trusted and more >= HELD and fewer <= 1 - HELD:
            return cluster
    return None


def _gap_towards(finding: Finding) -> bool:
    """Whether the one border that was measured is a gap.

    Where no link crosses it, the two may be far ends of one shape. The line between such ends is empty only
    if the shape bends, so the valley must be clear, and the group a lump in data that are not thin or smooth.
    """
    measures = finding.measures
    border = measures.borders[0]
    if border.links:
        return decide(measures, USUAL_AGREEMENT).apart
    lump = measures.cohesion >= RULE.cohesion and support_score(measures) >= RULE.weight
    return lump and not on_a_curve(measures) and border.valley >= RULE.clear_valley
