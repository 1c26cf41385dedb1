"""What became of each cluster in the other space.

Two sweeps of the same data can list other clusters, so the lists are never merely matched. A cluster's own
rows are judged in the other space, and only what changed in the full space counts. docs/compare.md has
the steps.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed.compare.spaces.neighborhoods import Neighborhoods
from reseed.names.naming import Naming
from reseed.study import Study
from reseed.trust.rule import RULE, decide
from reseed.trust.verdict import Cluster

FATES = ("kept", "split", "merged", "dissolved", "new")
MOST = 0.75
"""The share that counts as most: of a cluster's rows, or of the neighbours that they had among them."""
CORE = 0.6
"""The least share of a cluster that its counterpart, or its parts, must make up."""
MOST_JOINED = 3
"""Rows that go to more clusters than this have not merged with them, but dissolved."""


class Fate(NamedTuple):
    space: str
    """"a" or "b": the one that lists the cluster."""
    cluster: Cluster
    there: Cluster
    """The verdict on the same rows in the other space."""
    fate: str
    reason: str
    """A `_Finding.how`; "part of" for a cluster of B in one of A's that split; or "one part" that merged."""
    cohesions: tuple[float, float]
    """The share of its rows' neighbours that are its rows: in its own space, and in the other."""
    others: Sequence[Cluster] = ()
    """Those of either list that the reason refers to."""

    @property
    def sentence(self) -> str:
        if self.reason == "one part":
            return f"Its part “{self.others[0].name}” merged, but “{self.others[1].name}” did not."
        if self.fate == "kept":
            return _why_kept(self)
        return _why_changed(self) if self.space == "a" else _why_new(self)


class _Finding(NamedTuple):
    how: str
    """"same", "stands", "close", "twin", "holds", "parts", "joins", "touches" or "scattered"."""
    others: Sequence[Cluster] = ()


class _Direction:
    """The clusters of one space, seen in the other."""

    def __init__(self, here: Study, there: Study, near_here: Ints, near_there: Ints, kept: Floats) -> None:
        self.listed, self._theirs = here.consensus(), there.consensus()
        self._near_here, self._near_there, self._kept = near_here, near_there, kept
        self.judged = cache(lambda cluster: there.judge(cluster.members, None))

    def cohesions(self, cluster: Cluster) -> tuple[float, float]:
        """The share of its rows' neighbours that are its rows, here and there."""
        rows = cluster.members
        return float(np.isin(self._near_here[rows], rows).mean()), self._held_by(rows, rows)

    def standing(self, cluster: Cluster) -> _Finding | None:
        """Why the other space bears the cluster out as well as this one does, if it does."""
        there = self.judged(cluster)
        if (self._kept[cluster.members] == 1).all():
            return _Finding("same")
        if there.trusted:
            return _Finding("stands")
        for twin in self._theirs:
            alike = _share(cluster, twin) >= MOST and _share(twin, cluster) >= CORE
            if alike and twin.trusted and not self._beside(cluster, twin):
                return _Finding("twin", [twin])
        before, after = self.cohesions(cluster)
        if after < MOST * before:
            return None
        if not cluster.trusted:
            return _Finding("holds")
        # With this space's maps, would the other's vectors pass? Then the maps alone turned the verdict.
        apart = there.measures is not None and decide(there.measures, cluster.agreement or 0).apart
        return _Finding("close") if apart or there.checks["cosine"].close else None

    def follow(self, cluster: Cluster, back: "_Direction") -> _Finding:
        standing = self.standing(cluster)
        if standing and standing.how == "same":
            return standing
        parts = _outermost(
            [
                one
                for one in self._theirs
                if one.trusted and _share(one, cluster) >= MOST > _share(cluster, one)
            ]
        )
        covered = len(parts) > 1 and sum(_share(cluster, part) for part in parts) >= CORE
        if covered and (not standing or sum(back.standing(part) is None for part in parts) > 1):
            return _Finding("parts", parts)
        if standing:
            return standing
        before, after = self.cohesions(cluster)
        if after < MOST * before and (joined := self._joined(cluster, before, after)):
            return _Finding("joins", joined)
        if after < MOST * before and after <= RULE.cohesion:
            return _Finding("scattered")
        if _in_parts(self.judged(cluster)) and not _in_parts(cluster):
            return _Finding("parts")
        return _Finding("touches" if cluster.trusted else "holds")

    def _joined(self, cluster: Cluster, before: float, after: float) -> list[Cluster]:
        """The few clusters of this list that have most of the neighbours that it lost, if there are such."""
        rows, joined = cluster.members, list[Cluster]()
        room = len(self._kept) - len(rows)
        others = [one for one in self.listed if not _share(cluster, one)]
        while others and len(joined) < MOST_JOINED:
            joined.append(max(others, key=lambda one: self._held_by(rows, one.members) - _size(one) / room))
            others = [one for one in others if not _share(joined[-1], one)]
            theirs = np.concatenate([one.members for one in joined])
            if self._held_by(rows, theirs) >= MOST * (before - after):
                # Rows that are strewn over the whole space also have their neighbours in a large part of it.
                return joined if len(joined) == 1 or len(theirs) <= room / 2 else []
        return []

    def _beside(self, cluster: Cluster, holder: Cluster) -> list[Cluster]:
        """The other distinct clusters of this list that one of the other list holds."""
        held = [one for one in self.listed if one.trusted and _share(one, holder) >= MOST]
        return _outermost([one for one in held if not _share(cluster, one)])

    def _held_by(self, rows: Ints, group: Ints) -> float:
        return float(np.isin(self._near_there[rows], group).mean())


def fates(a: Study, b: Study, near: Neighborhoods) -> list[Fate]:
    """Those of A's list, and then those of B's. Each is told as the step from A to B."""
    forth = _Direction(a, b, near.before, near.after, near.kept)
    back = _Direction(b, a, near.after, near.before, near.kept)
    found = [_of_a(cluster, forth.follow(cluster, back), forth) for cluster in forth.listed]
    theirs = [_of_b(cluster, back.follow(cluster, forth), back, found) for cluster in back.listed]
    return [_of_a_parent(one, own) for own in (found, theirs) for one in own]


def renamed(found: Sequence[Fate], namings: Mapping[str, Naming]) -> list[Fate]:
    """Under the user's names in each space, by its letter."""
    lists = {space: [one.cluster for one in found if one.space == space] for space in "ab"}
    called: dict[Cluster, Cluster] = {}
    for space, listed in lists.items():
        called |= zip(listed, namings[space].renamed(listed) if space in namings else listed, strict=True)

    def told(one: Fate) -> Fate:
        there, other = one.there, "b" if one.space == "a" else "a"
        if other in namings and one.reason == "touches":
            there = namings[other].selected(there, lists[other])
        return one._replace(cluster=called[one.cluster], there=there, others=[called[c] for c in one.others])

    return [told(one) for one in found]


def _of_a(cluster: Cluster, found: _Finding, forth: _Direction) -> Fate:
    changes = {"parts": "split", "joins": "merged", "touches": "merged", "scattered": "dissolved"}
    fate = changes.get(found.how, "kept")
    return Fate("a", cluster, forth.judged(cluster), fate, found.how, forth.cohesions(cluster), found.others)


def _of_b(cluster: Cluster, found: _Finding, back: _Direction, of_a: list[Fate]) -> Fate:
    fate = {"parts": "merged", "joins": "new", "touches": "new", "scattered": "new"}.get(found.how, "kept")
    wholes = [one.cluster for one in of_a if one.fate == "split" and _share(cluster, one.cluster) >= MOST]
    if fate == "new" and wholes:
        fate, found = "split", _Finding("part of", [min(wholes, key=_size)])
    return Fate("b", cluster, back.judged(cluster), fate, found.how, back.cohesions(cluster), found.others)


def _of_a_parent(whole: Fate, listed: list[Fate]) -> Fate:
    """A cluster has not merged if only some of its parts have, and a distinct one is as it was."""
    if whole.fate != "merged":
        return whole
    inside = [one for one in listed if one is not whole and _share(one.cluster, whole.cluster) == 1]
    merged = [one.cluster for one in inside if one.fate == "merged"]
    kept = [one.cluster for one in inside if one.fate == "kept" and one.cluster.trusted]
    kept = [one for one in kept if not any(_share(one, other) for other in merged)]
    if not merged or not kept:
        return whole
    fate = "kept" if whole.there.trusted else "split" if whole.space == "a" else "new"
    return whole._replace(fate=fate, reason="one part", others=[min(merged, key=_size), max(kept, key=_size)])


def _why_changed(one: Fate) -> str:
    names, (before, after) = _names(one.others), one.cohesions
    match one.reason:
        case "parts" if names:
            return f"In B its rows form {len(one.others)} distinct clusters, {names}."
        case "parts":
            return "In B its rows form separate parts."
        case "joins":
            return f"In B its rows mix with {names}."
        case "touches":
            return f"In B it has lost its gap, and runs into {_neighbor(one.there)}."
    return f"In B only {after:.0%} of its rows' neighbours are among them, down from {before:.0%}."


def _why_new(one: Fate) -> str:
    names, (after, before) = _names(one.others), one.cohesions
    match one.reason:
        case "parts":
            return f"It joins {names or 'parts'}, which were apart in A."
        case "part of":
            return f"It is a part of {names} of A."
        case "touches":
            return f"In A it had no gap, and ran into {_neighbor(one.there)}."
        case "joins":
            return f"In A its rows were mixed with {names}."
    return f"In A only {before:.0%} of its rows' neighbours were among them, and now {after:.0%} are."


def _why_kept(one: Fate) -> str:
    cluster, other = one.cluster, "B" if one.space == "a" else "A"
    match one.reason:
        case "same":
            return f"Each of its rows has the same neighbours in {other}."
        case "stands":
            return f"Its rows are distinct in {other}{' too' * cluster.trusted}."
        case "twin":
            twin = one.others[0]
            shared = round(_share(cluster, twin) * _size(cluster))
            return f"In {other}, {shared:,} of its rows are in a distinct cluster of {_size(twin):,}."
        case "close":
            return f"In {other} it is {one.there.kind}, but only just: other seeds might turn that."
    return f"Its rows are together in {other} too, and distinct in neither space."


def _in_parts(cluster: Cluster) -> bool:
    return bool(cluster.measures and (cluster.measures.unity or RULE.unity) < RULE.unity)


def _size(cluster: Cluster) -> int:
    return len(cluster.members)


def _share(of: Cluster, within: Cluster) -> float:
    return float(np.isin(of.members, within.members, kind="table").mean())


def _outermost(clusters: list[Cluster]) -> list[Cluster]:
    """Those of one list that lie in no other, largest first."""
    found: list[Cluster] = []
    for cluster in sorted(clusters, key=_size, reverse=True):
        if not any(cluster.members[0] in outer.members for outer in found):
            found.append(cluster)
    return found


def _names(clusters: Sequence[Cluster]) -> str:
    names = [f"“{one.name}”" for one in clusters[:MOST_JOINED]]
    names += [f"{len(clusters) - MOST_JOINED} more"] * (len(clusters) > MOST_JOINED)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _neighbor(cluster: Cluster) -> str:
    return cluster.runs_into or "the rows around it"
