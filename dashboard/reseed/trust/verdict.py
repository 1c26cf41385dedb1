"""What the checks say about one group of rows. These are data: `sentences` words them when they are read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reseed._util.arrays import Floats, Ints
from reseed.maps.run import Run
from reseed.trust import sentences
from reseed.trust.rule import Decision, Measures


@dataclass(frozen=True)
class Check:
    """One check's result."""

    name: str
    """One of "seed", "perplexity", "cosine" (the full-space check, under either metric), "size", "sample"."""
    value: float | None
    """None while maps that it needs are unfinished, or when it cannot be measured."""
    threshold: float
    passed: bool | None
    """None while maps that it needs are unfinished."""
    close: bool
    """Whether the value is so near the threshold that other seeds might turn the result."""
    summary: str
    """The result in one short sentence, which names no group."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A group and its neighbour along the line between them: two humps, or one."""

    own: Floats
    """The members' places. 0 is the middle of those near the border, and 1 that of the points beyond it."""
    other: Floats
    """The places of the other points along the way."""
    beside: Ints
    """The rows just beyond the border."""
    straight: bool = True
    """False if the way follows the links between neighbours instead, round any bend."""


@dataclass(frozen=True, eq=False)
class Neighbor:
    """What lies beyond a group's weakest border: a cluster that is listed, or else just the nearest rows."""

    members: Ints
    name: str | None
    surrounds: bool = False
    """Whether it holds the group, whose neighbour is then the rest of it."""
    distinct: bool = False
    """Whether it is a trusted cluster, so that a gap parts the two whatever the group's own verdict."""


@dataclass(frozen=True)
class Basis:
    """What a verdict was reached on."""

    metric: str = "cosine"
    setting: str = "perplexity"
    """The word for what the sweep varies."""
    rows: int = 0
    """How many rows were judged."""
    points: int = 0
    """How many of those are no copies."""
    distant: int = 0
    """How many of them lie away from the others."""
    cut: bool = False
    """Whether the weakest border is with rows that were left out when these maps' rows were picked."""
    strays: int = 0
    """How many rows at the group's edge were not judged, because most maps put them elsewhere."""
    sampled: bool = False
    """Whether only the group's swept rows were judged."""
    strangers: int = 0
    """How many of the other rows are unlike any of the swept ones."""


@dataclass(frozen=True, eq=False)
class Contrast:
    """Whether a gap separates two groups."""

    reason: str
    """One of "gap", "between" (a trusted cluster's gap parts them), "no gap", "too few" and "sample"."""
    profile: Profile | None
    basis: Basis
    between: "Cluster | None" = None
    """For the reason "between", that cluster, unless it is one of the two."""
    names: tuple[str, str] = ("", "")

    @property
    def distinct(self) -> bool:
        return self.reason in ("gap", "between")

    @property
    def sentence(self) -> str:
        return sentences.of_contrast(self)


@dataclass(frozen=True, eq=False)
class Cluster:
    """A group of rows with its verdict. A flag means "no reason to trust it here", never "false"."""

    members: Ints
    """Row numbers, in rising order."""
    name: str = ""
    checks: Mapping[str, Check] = field(default_factory=dict)
    overlaps: Mapping[Run, float] = field(default_factory=dict)
    """For each finished map, how well its best-matching branch overlaps the group (Jaccard)."""
    agreement: float | None = None
    """Its mean overlap with the maps that count as evidence."""
    basis: Basis = Basis()
    measures: Measures | None = None
    """What the rule was told. None for a group too small or too large to measure, as are the next two."""
    decision: Decision | None = None
    profile: Profile | None = None
    """Its weakest border."""
    evidence: tuple[Check, ...] = ()
    """What the full-space check demands besides its score."""
    neighbor: Neighbor | None = None
    """The one that its sentence names."""
    depth: int = 0
    """How many other clusters of the same list hold this one."""
    parent: "Cluster | None" = None
    """The smallest of them."""
    parts: "tuple[Cluster, ...]" = ()
    """For a group of a level, the outermost trusted clusters that it hides."""
    span: tuple[float, float] = (0.0, 1.0)
    """For a node of the tree, its stretch of the leaves, from 0 to 1. Related groups adjoin there."""

    @property
    def sentence(self) -> str:
        """Whether the group can be trusted, and why."""
        return sentences.of_cluster(self)

    @property
    def runs_into(self) -> str | None:
        """How its sentence refers to the adjoining rows from which no gap separates it, if there are any."""
        if not (self.decision and self.decision.touches):
            return None
        return sentences.beside_phrase(None if self.neighbor and self.neighbor.distinct else self.neighbor)

    @property
    def risk(self) -> float | None:
        """The share of cluster-free data sets in which some group looks as distinct.

        It is 1 for a group that fails whatever its score, and None while maps are unfinished.
        """
        if self.status == "checking":
            return None
        return self.decision.risk if self.decision and self.flags <= {"cosine"} else 1.0

    @property
    def risk_sentence(self) -> str:
        """The risk in plain words. Empty unless the score decided the verdict."""
        return sentences.of_risk(self.risk)

    @property
    def kind(self) -> str:
        """Is "distinct" if trusted, "blended" if it lacks only a gap to a neighbour, else "unsupported"."""
        if self.trusted:
            return "distinct"
        lacks_a_gap = self.status == "flagged" and self.flags == {"cosine"} and self.runs_into is not None
        return "blended" if lacks_a_gap else "unsupported"

    @property
    def flags(self) -> frozenset[str]:
        """The names of the failed checks."""
        return frozenset(name for name, check in self.checks.items() if check.passed is False)

    @property
    def trusted(self) -> bool:
        return all(check.passed for check in self.checks.values())

    @property
    def status(self) -> str:
        """One of "trusted", "flagged" and, while maps are unfinished, "checking"."""
        if any(check.passed is None for check in self.checks.values()):
            return "checking"
        return "trusted" if self.trusted else "flagged"

    @property
    def close_call(self) -> bool:
        """Whether the verdict rests only on values near their thresholds."""
        if self.status == "flagged":
            return all(self.checks[name].close for name in self.flags)
        return self.trusted and any(check.close for check in self.checks.values())


def changed(clusters: Sequence[Cluster], change: Callable[[Cluster], dict[str, Any]]) -> list[Cluster]:
    """Copies of a list's clusters, and of their parents and parts, with the fields that `change` gives."""
    copies: dict[Cluster, Cluster] = {}
    return [_copy(one, change, copies) for one in clusters]


def _copy(
    one: Cluster, change: Callable[[Cluster], dict[str, Any]], copies: dict[Cluster, Cluster]
) -> Cluster:
    # An inner function that calls itself is a cycle, which would keep a study in memory through `change`.
    if one not in copies:
        parent = one.parent and _copy(one.parent, change, copies)
        parts = tuple(_copy(part, change, copies) for part in one.parts)
        copies[one] = replace(one, parent=parent, parts=parts, **change(one))
    return copies[one]


def regrouped(clusters: Sequence[Cluster], rows_of: Callable[[Ints], Ints]) -> list[Cluster]:
    """A list in other row numbers. `rows_of` is given each set of rows that its clusters refer to."""
    return changed(
        clusters,
        lambda one: {
            "members": rows_of(one.members),
            "neighbor": one.neighbor and replace(one.neighbor, members=rows_of(one.neighbor.members)),
            "profile": one.profile and replace(one.profile, beside=rows_of(one.profile.beside)),
        },
    )


def called(clusters: Sequence[Cluster], names: Mapping[Cluster, str]) -> list[Cluster]:
    """A list in which some clusters have new names, wherever they appear: as parent, part or neighbour."""
    by_rows = {_key(one.members): name for one, name in names.items()}
    sizes = {len(one.members) for one in names}

    def name_of(one: Cluster | Neighbor) -> str | None:
        return by_rows.get(_key(one.members), one.name) if len(one.members) in sizes else one.name

    def change(one: Cluster) -> dict[str, Any]:
        neighbor = one.neighbor and replace(one.neighbor, name=name_of(one.neighbor))
        return {"name": name_of(one), "neighbor": neighbor}

    return changed(clusters, change) if names else list(clusters)


def _key(rows: Ints) -> bytes:
    return rows.astype("i4", copy=False).tobytes()
