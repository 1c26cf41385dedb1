"""Verdicts are reached on the rows that were swept, and carried over here to those that were placed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from reseed._util.arrays import Floats, Ints
from reseed.maps.neighbors import Neighbors
from reseed.trust.verdict import Check, Cluster, changed

ANCHORED = 0.95
"""The share of a group's rows that must lie by its swept ones, for the verdict on those to be the group's."""
TAKEN = 0.5
"""The share of the rows that go with those swept ones that the group must hold."""


class Sample:
    """A *point* is a place in `swept`, the rising rows that were swept. Every row has one as its host.

    A *stranger* is further from every swept row than any point of its host's group is from its last anchor.
    """

    def __init__(self, swept: Ints, hosts: Ints, anchors: Neighbors) -> None:
        self._swept, self._anchors, n = swept, anchors, len(hosts)
        self._guests = csr_array((np.ones(n, bool), (hosts, np.arange(n))), (len(swept), n))
        self._nearest: Floats = anchors.distances[:, 0].copy()

    def rows_of(self, points: Ints, *, strangers: bool = True) -> Ints:
        """Some points and the rows that they host. Groups that are nested or disjoint stay so."""
        rows = np.sort(self._guests[points].indices).astype(np.int32)
        return rows if strangers else rows[self._nearest[rows] <= self._reach(points)]

    def with_all_rows(self, found: Sequence[Cluster], *, strangers: bool) -> list[Cluster]:
        """A list of clusters of points, each with the rows that it hosts."""
        return changed(
            found, lambda one: self._standing_for(one, self.rows_of(one.members, strangers=strangers))
        )

    def standing_for(self, found: Cluster, rows: Ints) -> Cluster:
        """The verdict on the points among some rows, as one on all those rows."""
        return replace(found, **self._standing_for(found, rows))

    def check(self, points: Ints, rows: Ints) -> Check:
        """Whether the points among some rows stand for the rest of them."""
        own = self.rows_of(points, strangers=False)
        others = rows[~np.isin(rows, own, kind="table")]
        near = np.isin(self._anchors.rows[others], self._swept[points], kind="table")
        near &= self._anchors.distances[others] <= self._reach(points)
        anchored = 1 - np.count_nonzero(~near.any(axis=1)) / len(rows)
        if anchored < ANCHORED:
            summary = f"But {1 - anchored:.0%} of the rows lie away from all the swept ones."
            return Check("sample", anchored, ANCHORED, False, False, summary)
        taken = (len(rows) - len(others)) / len(own)
        summary = f"But the group holds only {taken:.0%} of the rows that are placed among them."
        return Check("sample", taken, TAKEN, taken >= TAKEN, False, summary)

    def _standing_for(self, found: Cluster, rows: Ints) -> dict[str, Any]:
        points, checks, profile = found.members, found.checks, found.profile
        if found.trusted and not (check := self.check(points, rows)).passed:
            checks = {**checks, check.name: check}
        strangers = int(np.count_nonzero(self._nearest[rows] > self._reach(points))) if len(points) else 0
        return {
            "members": rows,
            "checks": checks,
            "basis": replace(found.basis, sampled=True, strangers=strangers),
            "profile": profile and replace(profile, beside=self._swept[profile.beside]),
        }

    def _reach(self, points: Ints) -> float:
        return float(self._anchors.distances[self._swept[points], -1].max())
