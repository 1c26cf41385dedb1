"""Take every full-space measure of one group. Nothing is decided here."""

from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import pair_distances
from reseed.trust.measures import shape
from reseed.trust.measures.borders import Exit, Way, exit_of, way_towards, ways_out
from reseed.trust.measures.links import cohesion, flow_of, measure_unity
from reseed.trust.measures.points import Distinct
from reseed.trust.measures.region import Cloud, Region, cloud_of, region_of, settle_strays
from reseed.trust.measures.rows import median
from reseed.trust.rule import RULE, Measures
from reseed.trust.verdict import Profile

SEEN = 2.0
"""A valley of this depth is taken for a gap by anyone who sees its picture."""


class Finding(NamedTuple):
    measures: Measures
    weakest: Exit
    """The exit with the shallowest valley."""
    round_bends: tuple[Floats, Floats]
    """The places of members and outsiders along the flow."""

    def without_bends(self, straight: Profile) -> Profile:
        """For a group without a gap. A straight line across a bend is empty, and would show two humps."""
        if self.weakest.depth < SEEN:
            return straight
        return replace(straight, own=self.round_bends[0], other=self.round_bends[1], straight=False)

    def packed(self) -> list[Any]:
        """As lists and numbers, for JSON."""
        return [self.measures, *(np.asarray(each).tolist() for each in (*self.weakest, *self.round_bends))]

    @staticmethod
    def unpacked(packed: list[Any]) -> "Finding":
        beside, own, other, *flow = map(np.array, packed[2:])
        return Finding(Measures(*packed[0]), Exit(packed[1], beside, own, other), (flow[0], flow[1]))


def examine(space: Distinct, group: Ints, facing: Ints | None = None) -> Finding:
    """Measure a group of distinct points, at all its borders or only at the one `facing` another group."""
    region = region_of(space, group)
    if facing is not None:
        return _finding(
            space, region, region._replace(around=facing), [way_towards(space, group, facing)], True
        )
    settled = settle_strays(space, region)
    return _finding(space, region, settled, ways_out(space, settled.group))


def measure(space: Distinct, task: tuple[Ints, bool]) -> Finding | None:
    """`examine`, but a group that is not wanted anyway is given up once a gap is ruled out."""
    group, wanted = task
    if wanted:
        return examine(space, group)
    if cohesion(space, group) < RULE.cohesion:
        return None
    region = region_of(space, group)
    settled = settle_strays(space, region)
    ways = ways_out(space, settled.group)
    if any(way.valley < RULE.least_valley for way in ways):
        return None
    return _finding(space, region, settled, ways)


def _finding(
    space: Distinct, region: Region, settled: Region, ways: list[Way], facing: bool = False
) -> Finding:
    group, flow = region.group, flow_of(space, settled, alone=facing)
    cloud, gap = cloud_of(space, region), min(way.valley for way in ways)
    noise, sides = shape.residual(cloud.gram), (slice(cloud.size), slice(cloud.size, None))
    measures = Measures(
        size=len(group),
        points=len(space.points),
        cohesion=cohesion(space, group),
        gap=gap,
        valley=fmean(way.valley for way in ways),
        near_valley=min(way.walks[0].depth for way in ways),
        bottleneck=flow.inside / flow.border,
        outlet=flow.beyond / flow.border,
        **shape.outline(cloud, space.chosen)._asdict(),
        **shape.build(cloud)._asdict(),
        kinship=shape.kinship(cloud),
        dimension=max(shape.dimension(cloud.gram, side) for side in sides),
        noise=noise,
        blur=noise / shape.branching(space.neighbors, space.sample(region.around, shape.PROBES)),
        spike=noise * shape.column_share(cloud),
        room=_room(space, cloud),
        piece=not facing and flow.is_piece(len(group)),
        stride=_stride(space, region),
        unity=None if facing else measure_unity(space, settled),
    )
    # The nearest exit that is about as shallow as any leads to the neighbour that a reader would name.
    weakest = next(way for way in ways if way.valley <= max(gap + 0.5, RULE.least_valley))
    return Finding(measures, exit_of(weakest), flow.places())


def _room(space: Distinct, cloud: Cloud) -> float:
    others = cloud.rows[cloud.size :][: shape.BALL_POINTS]
    spacing = median(pair_distances(space.exact, others, space.neighbors[others, 2]))
    # The median distance between members, so that copies with a few hangers-on are still copies.
    own = cloud.gram[: cloud.size, : cloud.size]
    squared = own.diagonal() + own.diagonal()[:, None] - 2 * own
    width = max(median(np.median(squared, axis=1)), 0) ** 0.5
    return float(width / max(spacing, 1e-30))


def _stride(space: Distinct, region: Region) -> float | None:
    if not space.ordinary_step:
        return None
    crossings = np.flatnonzero(region.inside[1:] != region.inside[:-1])
    return float(pair_distances(space.exact, crossings, crossings + 1).max() / space.ordinary_step)
