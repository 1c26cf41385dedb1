"""The rule: what it is told of a group, and the one function that decides.

Its score adds up one curve for each measure. `benchmarks/verdicts.py fit` writes those to `fitted.json`, and
docs/method.md draws them.
"""

import json
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import log, sqrt
from typing import Any, NamedTuple

CLOSE = 0.7
"""A score within this many points of what it needs may land on the other side with other seeds."""
LUMP = 0.25
"""A group with no more risk than this is a lump in its own right, and not just any piece of a shape."""
SPIKE_FADES = (5, 25)
"""As the accord rises. One column's tail makes a knot, but a clear gap in one column is still a gap."""
Curve = Sequence[Sequence[float]]
"""Rising values, and the points that each earns. It is straight between them, and level beyond."""


class Chance(NamedTuple):
    """What cluster-free data sets of some sizes scored."""

    points: int
    """The fewest that they had."""
    sets: int
    """How many there were, counting those in which no group got as far as a score."""
    margins: Sequence[float]
    """In rising order, by how much the best group of each exceeded what it needed."""


@dataclass(frozen=True)
class Rule:
    """tests/trust/test_version.py fails unless `version` rises with all that can change a verdict."""

    curves: Mapping[str, Curve]
    """For the agreement and some `Measures`. Each has two rows of points: for deep data, and for flat."""
    needed: Curve
    """The score that is enough, by the logarithm of the number of points. More points offer more groups."""
    chance: Sequence[Chance]
    """From the smallest sets to the largest."""

    version: int = 3
    smallest: int = 6
    """The fewest distinct points that can be judged: fewer show no shape."""
    seed_overlap: float = 0.75
    """Hennig's band for a stable cluster (`clusterboot` in R's fpc)."""
    perplexity_overlap: float = 0.6
    """Hennig's band for a pattern. It is lower because another perplexity looks at another scale."""
    neighbors: int = 12
    """How many neighbours cohesion and links count: enough to link a cloud, and local in a small cluster."""
    cohesion: float = 0.5
    """A group is a neighbourhood when most of its members' neighbours are members."""
    unity: float = 1.1
    """Separate parts are one group only if clearly nearer to each other than to anything else. This much
    is enough when all maps draw them as one; whatever overlap is lost is added."""
    least_valley: float = 1.6
    """A shallower dip cannot be seen in the picture, and nothing makes up for that."""
    flat: Sequence[float] = (0.35, 0.55)
    """Data are deep up to the first flatness, like embeddings, and flat from the second, like most tables.
    Chance makes other shapes in each, so each has its own curves. In between, the two are blended."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "chance", [Chance(*band) for band in self.chance])  # JSON has lists

    @property
    def chance_sets(self) -> int:
        return sum(band.sets for band in self.chance)


RULE = Rule(**json.loads(files(__name__).joinpath("fitted.json").read_text("utf-8")))


class Measures(NamedTuple):
    """All that the rule knows of a group in the full space. docs/method.md defines each."""

    size: int
    points: int
    """Those of the whole space."""
    cohesion: float
    """The share of the members' neighbours that are members."""
    gap: float
    """On the worst way out, by how many standard deviations some stretch is emptier than both sides."""
    valley: float
    """The mean of that over the ways out."""
    near_valley: float
    """The gap among the nearest few points alone."""
    bottleneck: float
    """The links across the group, for each link across its border."""
    outlet: float
    """The same for the links across what lies beyond."""
    separation: float
    """A local silhouette, from -1 to 1."""
    isolation: float
    """How many times further the members at its edge are from outsiders than from members."""
    fringe: float
    """How often those are someone's neighbour, against all members. Low where a group thins out."""
    length: float
    """The variance along the group's first axis, against the next two."""
    alignment: float
    """The share of the way to the nearest outsiders that lies along those three axes."""
    exposure: float
    """The share of the members that some outsider faces. An arm of something is faced at one end only."""
    saddle: float
    """How many times further apart points are on the densest way out than in what lies beyond."""
    flatness: float
    """The share of the variance of the group and its surroundings that lies along three axes."""
    richness: float
    """The share of the first twelve axes' variance that lies along the other nine."""
    knit: float
    """How fast a walk along links mixes inside the group, once noise is taken out. It is slow on a path."""
    kinship: float
    """How alike the ways are in which members and outsiders vary."""
    dimension: float
    noise: float
    """The share of a point's distance to its neighbours that no blend of them explains."""
    blur: float
    """The noise over how widely the neighbour graph branches."""
    spike: float
    """The noise times the share of the group's distance from its surroundings that one column makes."""
    room: float
    """The group's width, against the distance between the points around it."""
    piece: bool
    """Whether a far clearer border lies a little further out, with nothing but the group's tail before it."""
    stride: float | None
    """If the rows follow one another along a path, its longest step across the border, against a jump."""
    unity: float | None
    """None for a group in one piece."""


class Decision(NamedTuple):
    score: float
    needed: float
    reason: str
    """What decided: "score", or one of the faults that no score makes up for. See `fault`."""
    risk: float
    """The share of cluster-free data sets of about this size in which some group scores as high, or 1."""

    @property
    def apart(self) -> bool:
        return self.reason == "score" and self.score >= self.needed

    @property
    def touches(self) -> bool:
        """Whether the group is one real neighbourhood, and only lacks a gap."""
        return not self.apart and self.reason not in ("loose", "parts", "copies")

    @property
    def close(self) -> bool:
        """Whether other seeds might turn the result."""
        return self.reason == "score" and abs(self.score - self.needed) < CLOSE


def unity_needed(agreement: float, rule: Rule = RULE) -> float:
    return rule.unity + 1 - max(agreement, rule.seed_overlap)


def fault(measures: Measures, agreement: float, rule: Rule = RULE) -> str | None:
    """The first thing that rules a group out, whatever its score."""
    faults = {
        "loose": measures.cohesion < rule.cohesion,
        "copies": measures.room * measures.size < 1,
        "parts": measures.unity is not None and measures.unity < unity_needed(agreement, rule),
        "piece": measures.piece,
        "no valley": measures.gap < rule.least_valley,
        "path": measures.stride is not None and measures.stride < 1,
    }
    return next((name for name, found in faults.items() if found), None)


def terms(measures: Measures, agreement: float, rule: Rule = RULE) -> dict[str, tuple[float, float, float]]:
    """For each curve, the group's value, the points that it earns, and the most that it could."""
    values, flat, found = values_of(measures, agreement), flat_share(measures, rule), {}
    for name, (knots, if_deep, if_flat) in rule.curves.items():
        points = [low + flat * (high - low) for low, high in zip(if_deep, if_flat, strict=True)]
        found[name] = values[name], _at(knots, points, values[name]), max(points)
    return found


def values_of(measures: Measures, agreement: float) -> dict[str, Any]:
    """With the accord, which is high only if the maps, the valley and the links all speak for a gap."""
    accord = agreement**4 * measures.gap * sqrt(measures.bottleneck * measures.outlet)
    spike = measures.spike * _at(SPIKE_FADES, (1, 0), accord)
    return measures._asdict() | {"agreement": agreement, "accord": accord, "spike": spike}


def flat_share(measures: Measures, rule: Rule = RULE) -> float:
    """How far the curves for flat data count, from 0 to 1."""
    return _at(rule.flat, (0, 1), measures.flatness)


def score_needed(points: int, rule: Rule = RULE) -> float:
    return _at(rule.needed[0], rule.needed[1], log(points))


def decide(measures: Measures, agreement: float, rule: Rule = RULE) -> Decision:
    """Whether a gap sets the group apart. `agreement` is its mean overlap with the other maps."""
    score = sum(points for _, points, _ in terms(measures, agreement, rule).values())
    needed = score_needed(measures.points, rule)
    if reason := fault(measures, agreement, rule):
        return Decision(score, needed, reason, 1.0)
    _, sets, margins = [band for band in rule.chance if band.points <= measures.points][-1]
    as_high = len(margins) - bisect_left(margins, score - needed)
    return Decision(score, needed, "score", (as_high + 1) / (sets + 1))


def _at(values: Sequence[float], points: Sequence[float], value: float) -> float:
    """As `np.interp`, which takes several times as long for one value."""
    after = bisect_left(values, value)
    if after in (0, len(values)):
        return points[max(after - 1, 0)]
    share = (value - values[after - 1]) / (values[after] - values[after - 1])
    return points[after - 1] + share * (points[after] - points[after - 1])
