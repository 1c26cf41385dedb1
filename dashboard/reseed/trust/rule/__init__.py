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
from typing import NamedTuple

import numpy as np

CLOSE = 0.7
"""A score within this many points of what it needs may land on the other side with other seeds."""
Curve = Sequence[Sequence[float]]
"""Rising values, and the points that each earns. It is straight between them, and level beyond."""


@dataclass(frozen=True)
class Rule:
    """tests/trust/test_version.py fails unless `version` rises with all that can change a verdict."""

    curves: Mapping[str, Curve]
    """For some `Measures`, the agreement, and the accord between that, the valley and the links."""
    needed: Curve
    """The score that is enough, by the logarithm of the number of points. More points offer more groups."""
    chance: Sequence[float]
    """In rising order, by how much the best group of each cluster-free data set exceeded what it needed."""
    chance_sets: int
    """How many such sets there were, counting those in which no group got as far as a score."""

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
    clearance: float
    """That of the members at the edge, times the dimension: many dimensions make all distances alike."""
    isolation: float
    """How many times further those are from outsiders than from members."""
    fringe: float
    """How often those are someone's neighbour, against all members. Low where a group thins out."""
    length: float
    """The variance along the group's first axis, against the next two."""
    alignment: float
    """The share of the way to the nearest outsiders that lies along those three axes."""
    dimension: float
    noise: float
    """The share of a point's distance to its neighbours that no blend of them explains."""
    blur: float
    """The noise over how widely the graph branches. From here on, noise fades out as the edge clears."""
    streak: float
    """The noise times the length."""
    spike: float
    """The noise times the share of the group's distance from its surroundings that one column makes."""
    bulk: float
    """The noise times the size, unless the group is round."""
    huddle: float
    """The cohesion beyond a half, times how widely the neighbour graph branches."""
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
    """The share of cluster-free data sets in which some group scores as high. With a fault it is 1."""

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


def terms(measures: Measures, agreement: float, rule: Rule = RULE) -> dict[str, tuple[float, float]]:
    """For each curve, the group's value and the points that it earns."""
    sure = max((agreement - 0.8) / 0.2, 0) ** 2
    accord = sure * measures.valley * sqrt(measures.bottleneck * measures.outlet)
    values = measures._asdict() | {"agreement": agreement, "accord": accord}
    return {name: (values[name], _at(curve, values[name])) for name, curve in rule.curves.items()}


def score_needed(points: int, rule: Rule = RULE) -> float:
    return _at(rule.needed, log(points))


def decide(measures: Measures, agreement: float, rule: Rule = RULE) -> Decision:
    """Whether a gap sets the group apart. `agreement` is its mean overlap with the other maps."""
    score = sum(points for _, points in terms(measures, agreement, rule).values())
    needed = score_needed(measures.points, rule)
    if reason := fault(measures, agreement, rule):
        return Decision(score, needed, reason, 1.0)
    as_high = len(rule.chance) - bisect_left(rule.chance, score - needed)
    return Decision(score, needed, "score", (as_high + 1) / (rule.chance_sets + 1))


def _at(curve: Curve, value: float) -> float:
    return float(np.interp(value, curve[0], curve[1]))
