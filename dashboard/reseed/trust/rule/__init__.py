"""The rule: its constants, what it is told of a group, and the one function that decides.

docs/method.md gives the formulas, and how the constants were set.
"""

from dataclasses import dataclass
from math import log, sqrt
from typing import NamedTuple


@dataclass(frozen=True)
class Rule:
    """Raise `version` with any change to a constant, a measure or `decide`."""

    version: int = 2

    smallest: int = 6
    """The fewest distinct points that can be judged: fewer show no shape."""
    seed_overlap: float = 0.75
    """Hennig's band for a stable cluster (`clusterboot` in R's fpc)."""
    perplexity_overlap: float = 0.6
    """Hennig's band for a pattern. It is lower because another perplexity looks at another scale."""
    neighbors: int = 12
    """The size of a neighbourhood, in every measure: enough to link a cloud, and local in a small cluster."""
    cohesion: float = 0.5
    """A group is a neighbourhood when most of its members' neighbours are members."""
    unity: float = 1.1
    """Separate parts are one group only if clearly nearer to each other than to anything else. This much
    is enough when all maps draw them as one; whatever overlap is lost is added."""

    least_valley: float = 1.6
    """A shallower dip cannot be seen in the picture, and nothing makes up for that."""
    clear_valley: float = 4.4
    """Chance rarely digs deeper, even along a curve. Bends do, so more depth earns no more."""
    spare_links: float = 6
    """Added to the links across a border, so that a handful of missing links proves nothing."""
    weight: float = 2
    """Of neck and support, beside the valley. Links do not depend on bends, and noise blurs valleys."""
    even_support: float = 6.7
    """The support that neither adds to the score nor takes from it."""
    least_support: float = 4
    """Caps the penalty, so that a clear valley with a thin neck is enough in any data."""
    needed: float = 4.3
    """The score that is enough when all maps draw exactly the same group."""
    doubt: float = 11
    """What more is needed for each unit of overlap lost, down to `seed_overlap`: a cut through a continuum
    moves from map to map, and a gap does not."""
    roomy: float = 6
    """Where data branch more than this, even a real group's edge moves a little, and that is doubted less."""
    reach: float = 100
    """Chance makes many small knots, so a group needs more if its size times its branching is less."""

    curve: float = 1.45
    """Below this local dimension one chance gap cuts the data, so only complete isolation counts."""
    noisy: float = 0.04
    """Below this residual, neighbours explain a point fully, and the data have no noise to test against."""
    smooth: float = 0.45
    """Below this share of a Gaussian's residual, the data are a bent surface: any piece beats a Gaussian."""
    one_column: float = 0.5
    """So does the tail of one skewed or sparse column, which may not make this share of the case."""


RULE = Rule()


class Border(NamedTuple):
    """One way out of a group."""

    valley: float
    """Standard deviations by which the emptiest stretch on the way is emptier than both sides."""
    near_valley: float
    """The same among the nearest few points alone."""
    links: int
    """The links between mutual neighbours that cross it."""
    middle: float
    """The links that cross the group's own middle."""


class Measures(NamedTuple):
    """All that the rule knows of a group in the full space."""

    size: int
    borders: tuple[Border, ...]
    leaving: int
    """The links that leave the group anywhere."""
    cohesion: float
    dimension: float
    residual: float
    column_share: float
    branching: float
    compactness: float
    """The links across the group's middle for each member, up to 1. A long group has few."""
    support: float | None = None
    smoothness: float | None = None
    """The residual as a share of a Gaussian's. It, `support` and `trends` are None if they cannot count."""
    trends: float | None = None
    """The directions in which the group and its surroundings spread beyond their noise."""
    unity: float | None = None
    """None for a group in one piece."""


class Decision(NamedTuple):
    score: float
    needed: float
    reason: str
    """What decided: "score", "isolated", "curve", "no valley", "loose", "parts" or "copies"."""
    risk: float | None = None
    """The share of cluster-free data sets in which some group scores as high."""

    @property
    def apart(self) -> bool:
        return self.score >= self.needed

    @property
    def touches(self) -> bool:
        """Whether the group is one real neighbourhood, and only lacks a gap."""
        return not self.apart and self.reason not in ("loose", "parts", "copies")

    @property
    def close(self) -> bool:
        """Whether other seeds might turn the result."""
        return abs(self.score / self.needed - 1) < 0.1


def neck(border: Border, rule: Rule = RULE) -> float:
    """About 1 where the border is just another cut through something larger."""
    return max(border.middle, 1) / (border.links + rule.spare_links)


def border_score(border: Border, rule: Rule = RULE) -> float:
    return min(border.valley, rule.clear_valley) + rule.weight * log(neck(border, rule))


def unfair_to_noise(measures: Measures, rule: Rule = RULE) -> bool:
    """Whether the group would beat a Gaussian for reasons other than being a cluster."""
    on_a_line = measures.size > 2 * rule.neighbors and (measures.trends or 0) < rule.curve
    return on_a_line or (measures.smoothness or 0) < rule.smooth or measures.column_share >= rule.one_column


def support_score(measures: Measures, rule: Rule = RULE) -> float:
    """What beating a Gaussian adds. It counts for less where the data have room to bend."""
    if measures.residual < rule.noisy:
        return 0.0
    room = 0 if unfair_to_noise(measures, rule) else sqrt(measures.branching * measures.compactness)
    support = (measures.support or 0) * room
    return rule.weight * log(max(support, rule.least_support) / rule.even_support)


def on_a_curve(measures: Measures, rule: Rule = RULE) -> bool:
    """Noise raises a curve's dimension but not its branching, which is about one more."""
    by_steps = measures.branching - 1 if measures.residual >= rule.noisy else measures.dimension
    return min(measures.dimension, (measures.dimension + by_steps) / 2) < rule.curve


def disagreement(agreement: float, rule: Rule = RULE) -> float:
    return 1 - max(agreement, rule.seed_overlap)


def doubt(agreement: float, branching: float, rule: Rule = RULE) -> float:
    """A group that is barely stable is doubted in full, in any data."""
    lost = disagreement(agreement, rule)
    return rule.doubt * lost * min(max(rule.roomy / branching, lost / (1 - rule.seed_overlap)), 1)


def unity_needed(agreement: float, rule: Rule = RULE) -> float:
    return rule.unity + disagreement(agreement, rule)


def decide(measures: Measures, agreement: float, rule: Rule = RULE) -> Decision:
    """Whether a gap sets the group apart. `agreement` is its mean overlap with the other maps."""
    valley = min(border.valley for border in measures.borders)
    isolation = 0.0 if measures.leaving else min(border.near_valley for border in measures.borders)
    if measures.cohesion < rule.cohesion:
        return Decision(measures.cohesion, rule.cohesion, "loose")
    if measures.unity is not None and measures.unity < unity_needed(agreement, rule):
        return Decision(measures.unity, unity_needed(agreement, rule), "parts")
    if on_a_curve(measures, rule):
        return Decision(isolation, rule.clear_valley, "curve")
    if valley < rule.least_valley:
        return Decision(valley, rule.least_valley, "no valley")
    score = min(border_score(border, rule) for border in measures.borders) + support_score(measures, rule)
    needed = rule.needed + doubt(agreement, measures.branching, rule)
    needed += log(max(rule.reach / (measures.size * measures.branching), 1))
    if score < needed and isolation >= rule.clear_valley:
        return Decision(isolation, rule.clear_valley, "isolated")
    return Decision(score, needed, "score")


def gap_towards(measures: Measures) -> bool:
    """Whether the one border that was measured is a gap.

    Where no link crosses it, the two may be far ends of one shape. The line between such ends is empty only
    if the shape bends, so the valley must be clear, and the group a lump in data that are not thin or smooth.
    """
    border = measures.borders[0]
    if border.links:
        return decide(measures, 0.9).apart
    lump = measures.cohesion >= RULE.cohesion and support_score(measures) >= RULE.weight
    return lump and not on_a_curve(measures) and border.valley >= RULE.clear_valley
