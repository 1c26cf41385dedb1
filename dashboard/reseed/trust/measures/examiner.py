"""The part of a verdict that no map can change: a group's size and full-space measures."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.aside import aside
from reseed._util.memo import Memo
from reseed._util.threads import Spread, Tick, on_each
from reseed.maps.neighbors import Neighbors
from reseed.trust.measures.links import cohesion, hangers_on
from reseed.trust.measures.measure import Finding, examine, measure
from reseed.trust.measures.points import Distinct, distinct_points
from reseed.trust.measures.region import surroundings
from reseed.trust.rule import RULE
from reseed.trust.tree.listing import is_same
from reseed.trust.verdict import Profile

KEPT_GROUPS = 10_000
BATCH = 10
"""Groups. A lasso waits for no more than one batch."""


class Examined(NamedTuple):
    points: int
    """How many distinct points the group has."""
    finding: Finding | None
    """None when the group, or the rest, is too small to measure."""
    profile: Profile | None
    cut: bool = False
    """Whether its weakest border is with rows that the maps leave out."""


def digest(values: np.ndarray) -> bytes:
    return hashlib.blake2b(values.tobytes(), digest_size=16).digest()


def in_batches(
    work: Callable[[Any, Any], Any], space: Distinct, items: Sequence[Any], tick: Tick
) -> list[Any]:
    """A `Spread` that is done `aside`."""
    found = []
    for first in range(0, len(items), BATCH):
        tick()
        found += aside(space.bytes, on_each, partial(work, space), items[first : first + BATCH])
    return found


class Examiner:
    """Measures each group once, from any thread."""

    def __init__(self, points: Floats, neighbors: Neighbors) -> None:
        self._points, self._neighbors = points, neighbors
        self._groups: Memo[Examined] = Memo(KEPT_GROUPS)
        self._hopes: Memo[bool] = Memo(KEPT_GROUPS)
        self._space: Memo[Distinct] = Memo(1)

    @property
    def space(self) -> Distinct:
        return self._space.get(None, lambda: distinct_points(self._points, self._neighbors))

    def points_of(self, rows: Ints) -> Ints:
        return self.space.points_of(rows)

    def examine(self, members: Ints) -> Examined:
        return self._groups.get(digest(members), lambda: self._examine(members, None))

    def may_be_apart(self, members: Ints) -> bool:
        """False if its first measures rule out a gap. That is far quicker to learn than all of them."""
        key, task = digest(members), [(members, False)]
        return key in self._groups or self._hopes.get(key, lambda: bool(self.prepare(task)))

    def cohesion(self, members: Ints) -> float:
        group = self.points_of(members)
        return cohesion(self.space, group) if len(group) > 1 else 0.0

    def are_linked(self, first: Ints, second: Ints) -> bool:
        """Whether each of two groups has neighbours in the other."""
        a, b, near = self.points_of(first), self.points_of(second), self.space.neighbors[:, : RULE.neighbors]
        return bool(np.isin(near[a], b).any() and np.isin(near[b], a).any())

    def beyond(self, members: Ints, beside: Ints) -> Ints:
        """Those of the rows `beside` a group that are no members. If all are, the nearest other rows."""
        outside = beside[~np.isin(beside, members, kind="table")]
        if len(outside) or not len(beside):
            return outside
        return self.space.first_row[surroundings(self.space, self.points_of(members), RULE.neighbors)]

    def is_core(self, part: Ints, whole: Ints) -> bool:
        """Of groups that nest or are disjoint, whether one is the other without a fringe.

        Most of a cluster borrows that cluster's gap and the maps' agreement on it, so it may pass on those.
        """
        if not len(part) < len(whole) < 2 * len(part) or part[0] not in whole:
            return False
        core, points = self.points_of(part), self.points_of(whole)
        return is_same(len(core) + hangers_on(self.space, core, np.setdiff1d(points, core)), len(points))

    def prepare(
        self, groups: Sequence[tuple[Ints, bool]], spread: Spread | None = None, tick: Tick = lambda: None
    ) -> list[int]:
        """Measure many groups at once, and return the places of those that were not given up.

        With each comes whether it is wanted even if it cannot be apart.
        """
        tasks = [(self.points_of(members), wanted) for members, wanted in groups]
        known = {place for place, (members, _) in enumerate(groups) if digest(members) in self._groups}
        most = len(self.space.points) - RULE.smallest
        measurable = [
            place
            for place, task in enumerate(tasks)
            if RULE.smallest <= len(task[0]) <= most and not (task[1] and place in known)
        ]
        spread = spread or in_batches
        findings = (
            spread(measure, self.space, [tasks[place] for place in measurable], tick) if measurable else []
        )
        found = {place: finding for place, finding in zip(measurable, findings, strict=True) if finding}
        for place, finding in found.items():
            self.remember(groups[place][0], finding)
        return [place for place, (_, wanted) in enumerate(groups) if wanted or place in found]

    def remember(self, members: Ints, finding: Finding | None) -> None:
        """Take a group's measures from elsewhere."""
        self._groups.get(digest(members), lambda: self._examine(members, None, finding))

    def facing(self, members: Ints, others: Ints) -> Examined:
        """The group's one border with some other rows."""
        return self._examine(members, others)

    def _examine(self, members: Ints, others: Ints | None, finding: Finding | None = None) -> Examined:
        group = self.points_of(members)
        facing = None if others is None else np.setdiff1d(self.points_of(others), group)
        outside = len(self.space.points) - len(group) if facing is None else len(facing)
        if min(len(group), outside) < RULE.smallest:
            return Examined(len(group), None, None)
        finding = finding or aside(self.space.bytes, examine, self.space, group, facing)
        weakest = finding.weakest
        return Examined(
            len(group),
            finding,
            Profile(weakest.own, weakest.other, self.space.first_row[weakest.beside]),
        )
