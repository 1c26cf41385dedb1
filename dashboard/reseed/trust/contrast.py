"""A against B: is there a gap between these two groups, whatever else each one touches?"""

import numpy as np

from reseed.trust.measures.examiner import Examined, Examiner
from reseed.trust.rule import LUMP, RULE, decide
from reseed.trust.verdict import Basis, Cluster, Contrast

HELD = 0.9
"""A cluster comes between two groups when it holds this share of one, and as much of the other is outside."""
USUAL_AGREEMENT = 0.9
"""That of a typical cluster. It stands in where there are no other maps to agree with."""


def contrast(a: Cluster, b: Cluster, examiner: Examiner, listed: list[Cluster]) -> Contrast:
    """They are distinct if their own border is a gap from both sides, or a trusted cluster comes between.

    The groups are disjoint. `listed` has the clusters that might come between.
    """
    sides = examiner.facing(a.members, b.members), examiner.facing(b.members, a.members)
    profile, basis = sides[0].profile, Basis(a.basis.metric)
    finding = sides[0].finding
    if not (finding and profile and sides[1].finding):
        return Contrast("too few", None, basis)
    if a.trusted or b.trusted:
        return Contrast("gap", profile, basis)
    linked = examiner.are_linked(a.members, b.members)
    if not (_runs_into(a, b) or _runs_into(b, a)):
        # Groups that no link joins may be far ends of one bent shape, with nothing on the line between them.
        if all(map(_is_gap, sides)) and (linked or (_is_lump(a) and _is_lump(b))):
            return Contrast("gap", profile, basis)
        for cluster in listed:
            fewer, more = sorted(np.isin(one.members, cluster.members).mean() for one in (a, b))
            if cluster.trusted and more >= HELD and fewer <= 1 - HELD:
                return Contrast("between", profile, basis, cluster)
    shown = finding.without_bends(profile)
    return Contrast("no gap", shown if linked or shown.straight else None, basis)


def _is_gap(side: Examined) -> bool:
    return bool(side.finding and decide(side.finding.measures, USUAL_AGREEMENT).apart)


def _is_lump(group: Cluster) -> bool:
    """Its valleys are left aside, since it may run into a third group."""
    measures = group.measures and group.measures._replace(gap=RULE.least_valley)
    return bool(measures and decide(measures, group.agreement or 0).risk <= LUMP)


def _runs_into(one: Cluster, other: Cluster) -> bool:
    """Whether the first's own verdict finds no gap at a border with the second. That verdict stands."""
    return bool(one.runs_into and one.profile and np.isin(one.profile.beside, other.members).any())
