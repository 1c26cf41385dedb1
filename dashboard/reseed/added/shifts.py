"""What grew, shrank and appeared: each group's share of the new rows beside its share of the old ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reseed._util.imports import IMPORTING
from reseed.added.study import GrownStudy, is_new
from reseed.trust.verdict import Cluster

CHANCE = 0.05
"""How often some group is said to grow or shrink when the new rows are like the old ones."""
LEAST_FACTOR = 1.25
"""In large tables any difference is beyond chance, so a share must also change by this factor."""
CHANGES = ("appeared", "grew", "shrank", "steady")


class Shift(NamedTuple):
    group: Cluster
    change: str
    """One of `CHANGES`."""
    old: int
    new: int
    """Its rows of each kind."""
    old_share: float
    new_share: float


def shifts(study: GrownStudy, groups: Sequence[Cluster]) -> list[Shift]:
    """For each of a level's groups, in their order.

    A share must change among all the new rows, and among those that are not novel. Otherwise a large new
    topic would make every old group shrink.
    """
    old, new = study.first_new, len(study.space) - study.first_new
    fitting, found = new - int(study.placement().novel.sum()), []
    for group in groups:
        before = int(np.searchsorted(group.members, old))
        after = len(group.members) - before
        changes = {_change(before, old, after, total, CHANCE / len(groups)) for total in (new, fitting)}
        change = "appeared" if is_new(group) else changes.pop() if len(changes) == 1 else "steady"
        found.append(Shift(group, change, before, after, before / old, after / new))
    return found


def _change(before: int, old: int, after: int, new: int, chance: float) -> str:
    with IMPORTING:
        from scipy.stats import fisher_exact

    if not before or not new or fisher_exact([[before, old - before], [after, new - after]])[1] > chance:
        return "steady"
    factor = after / new / (before / old)
    return "grew" if factor >= LEAST_FACTOR else "shrank" if factor <= 1 / LEAST_FACTOR else "steady"
