"""A against B: is there a gap between these two groups, whatever else each one touches?"""

import numpy as np

from reseed.trust.measures.examiner import Examiner
from reseed.trust.rule import gap_towards
from reseed.trust.verdict import Basis, Cluster, Contrast

HELD = 0.9
"""A cluster comes between two groups when it holds this share of one, and as much of the other is outside."""


def contrast(a: Cluster, b: Cluster, examiner: Examiner, listed: list[Cluster]) -> Contrast:
    """They are distinct if their own border is a gap from both sides, or a trusted cluster comes between.

    The groups are disjoint. `listed` has the clusters that might come between.
    """
    sides = examiner.facing(a.members, b.members), examiner.facing(b.members, a.members)
    profile, basis = sides[0].profile, Basis(a.basis.metric)
    if not all(side.finding for side in sides):
        return Contrast("too few", None, basis)
    if a.trusted or b.trusted:
        return Contrast("gap", profile, basis)
    if _runs_into(a, b) or _runs_into(b, a):
        return Contrast("no gap", profile, basis)
    if all(side.finding and gap_towards(side.finding.measures) for side in sides):
        return Contrast("gap", profile, basis)
    for cluster in listed:
        fewer, more = sorted(np.isin(one.members, cluster.members).mean() for one in (a, b))
        if cluster.trusted and more >= HELD and fewer <= 1 - HELD:
            return Contrast("between", profile, basis, cluster)
    return Contrast("no gap", profile, basis)


def _runs_into(one: Cluster, other: Cluster) -> bool:
    """Whether the first's own verdict finds no gap at a border with the second. That verdict stands."""
    return bool(one.runs_into and one.profile and np.isin(one.profile.beside, other.members).any())
