"""What the checks say about one group of rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from reseed._util.arrays import Floats, Ints
from reseed.maps.run import Run
from reseed.trust.rule import Measures


@dataclass(frozen=True)
class Check:
    """One check's result."""

    name: str
    """One of "seed", "perplexity", "cosine" (the full-space check, under either metric) and "size"."""
    value: float | None
    """None while maps that it needs are unfinished, or when it cannot be measured."""
    threshold: float
    passed: bool | None
    """None while maps that it needs are unfinished."""
    close: bool
    """Whether the value is so near the threshold that other seeds might turn the result."""
    summary: str
    """The result in one short sentence."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A group and its neighbour along the line between them: two humps, or one."""

    own: Floats
    """The members' places. 0 is the middle of those near the border, and 1 that of the points beyond it."""
    other: Floats
    """The places of the other points along the way."""
    neighbor: str | None
    """The name of the points beyond the border, if labels or metadata give one."""
    beside: Ints
    """Their rows."""


@dataclass(frozen=True, eq=False)
class Neighbor:
    """What lies beyond a group's weakest border: a group of the same list, or else the nearest rows."""

    members: Ints
    name: str | None


@dataclass(frozen=True, eq=False)
class Contrast:
    """Whether a gap separates two groups."""

    distinct: bool
    sentence: str
    profile: Profile | None


@dataclass(frozen=True, eq=False)
class Cluster:
    """A group of rows with its verdict. A flag means "no reason to trust it here", never "false"."""

    members: Ints
    """Row numbers, in rising order."""
    name: str
    sentence: str
    """Whether the group can be trusted, and why."""
    checks: Mapping[str, Check]
    overlaps: Mapping[Run, float]
    """For each finished map, how well its best-matching branch overlaps the group (Jaccard)."""
    separation: float | None
    """How far the group stands apart in the full space. It is measured only where support can count."""
    chance: tuple[float, ...]
    """The separations that the same search reaches in data without clusters."""
    evidence: tuple[Check, ...] = ()
    """The parts of the full-space check: "gap", "bottleneck", "support", "cohesion" and, for a group in
    separate parts, "unity". One that does not count on data of this shape has no value."""
    runs_into: str | None = None
    """The name of the adjoining rows from which no gap separates the group, if there are any."""
    depth: int = 0
    """How many other clusters of the same list hold this one."""
    parent: "Cluster | None" = None
    """The smallest of them."""
    profile: Profile | None = None
    """Its weakest border."""
    measures: Measures | None = None
    """What the rule was told. None for a group too small or too large to measure."""
    agreement: float | None = None
    """Its mean overlap with the maps that count as evidence."""
    neighbor: Neighbor | None = None
    """The one that its sentence names. None for a group that has no border to measure."""
    parts: "tuple[Cluster, ...]" = ()
    """For a group of a level, the outermost trusted clusters that it hides."""
    span: tuple[float, float] = (0.0, 1.0)
    """Its stretch of the tree's row of leaves, from 0 to 1. Related groups lie side by side there."""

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


def regrouped(clusters: Sequence[Cluster], rows_of: Callable[[Ints], Ints]) -> list[Cluster]:
    """A list in other row numbers. `rows_of` is given each set of rows that its clusters refer to."""
    copies: dict[Cluster, Cluster] = {}

    def copy(one: Cluster) -> Cluster:
        if one not in copies:
            copies[one] = replace(
                one,
                members=rows_of(one.members),
                parent=one.parent and copy(one.parent),
                parts=tuple(map(copy, one.parts)),
                neighbor=one.neighbor and replace(one.neighbor, members=rows_of(one.neighbor.members)),
                profile=one.profile and replace(one.profile, beside=rows_of(one.profile.beside)),
            )
        return copies[one]

    return [copy(one) for one in clusters]
