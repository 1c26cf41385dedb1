"""Take every full-space measure of one group. Nothing is decided here."""

from typing import Any, NamedTuple

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.measures import shape
from reseed.trust.measures.borders import Exit, Way, exit_of, measure_borders, way_towards, ways_out
from reseed.trust.measures.links import cohesion, links_of, longest_axes, measure_unity
from reseed.trust.measures.points import Distinct
from reseed.trust.measures.region import Region, cloud_of, region_of, settle_strays
from reseed.trust.measures.support import measure_support
from reseed.trust.rule import RULE, Border, Measures, border_score


class Finding(NamedTuple):
    measures: Measures
    weakest: Exit
    """The exit at which the group is least apart."""
    separation: float | None
    chance: tuple[float, ...]
    """What `support` is made of: the group's separation, and those of the clumps found in noise."""

    def packed(self) -> list[Any]:
        """As lists and numbers, for JSON."""
        border, *arrays = self.weakest
        return [self.measures, [border, *(each.tolist() for each in arrays)], self.separation, self.chance]

    @staticmethod
    def unpacked(packed: list[Any]) -> "Finding":
        (size, borders, *others), (border, *arrays), separation, chance = packed
        measures = Measures(size, tuple(Border(*each) for each in borders), *others)
        return Finding(measures, Exit(Border(*border), *map(np.array, arrays)), separation, tuple(chance))


def examine(space: Distinct, group: Ints, facing: Ints | None = None) -> Finding:
    """Measure a group of distinct points, at all its borders or only at the one `facing` another group."""
    region = region_of(space, group)
    if facing is not None:
        return _finding(space, region, region, [way_towards(space, group, facing)], facing)
    settled = settle_strays(space, region)
    return _finding(space, region, settled, ways_out(space, settled.group))


def measure(space: Distinct, task: tuple[Ints, bool]) -> Finding | None:
    """`examine`, but a group that is not wanted anyway is given up once a gap and support are ruled out."""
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
    space: Distinct, region: Region, settled: Region, ways: list[Way], facing: Ints | None = None
) -> Finding:
    group, cloud = region.group, cloud_of(space, region)
    links, size = links_of(space, settled, longest_axes(cloud)), cloud.size
    crossing = links if facing is None else links._replace(ends=links.ends[np.isin(links.ends, facing)])
    measures = Measures(
        size=len(group),
        borders=measure_borders(space, ways, crossing),
        leaving=len(links.ends),
        cohesion=cohesion(space, group),
        dimension=max(
            shape.dimension(cloud.gram, slice(size)), shape.dimension(cloud.gram, slice(size, None))
        ),
        residual=shape.residual(cloud.gram),
        column_share=shape.column_share(cloud),
        branching=shape.branching(space.neighbors, space.sample(region.around, shape.PROBES)),
        compactness=min(links.thinnest / len(settled.group), 1),
        unity=measure_unity(space, settled, links) if facing is None else None,
    )
    weakest = exit_of(*min(zip(ways, measures.borders, strict=True), key=lambda pair: border_score(pair[1])))
    shallowest = min(border.valley for border in measures.borders)
    if measures.residual < RULE.noisy or measures.cohesion < RULE.cohesion or shallowest < RULE.least_valley:
        return Finding(measures, weakest, None, ())
    spectrum = shape.spectrum(cloud)
    support = measure_support(cloud, spectrum)
    smoothness = measures.residual / max(shape.residual(support.lookalike), 1e-30)
    trends = shape.trends(spectrum, *cloud.shape)
    if trends < RULE.curve:  # the step from a cluster to its surroundings is one trend too, but no line
        trends = max(trends, shape.trends(shape.spectrum(shape.without_step(cloud)), *cloud.shape))
    measures = measures._replace(support=support.score, smoothness=smoothness, trends=trends)
    return Finding(measures, weakest, support.separation, support.chance)
