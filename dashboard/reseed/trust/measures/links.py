"""What the neighbour graph says: the links across a group and out of it, and whether it is one piece."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed.trust.measures.points import Distinct
from reseed.trust.measures.region import Region, neighbors_inside
from reseed.trust.measures.rows import median, squared_between
from reseed.trust.rule import RULE
from reseed.trust.tree.hierarchy import pieces

PART_SHARE = 0.1
"""A part holds at least this share of a group."""
STEPS = 6
"""Of diffusion. They order the points from the heart of a group outwards, round any bend."""
SLACK = 0.1
"""The border is the narrowest cut within this share of the group's size."""
WHOLE = 1.2
"""A group is only a piece if it narrows on to a much clearer border, round this many times its points."""
DRAWN = 200
"""The points that stand for a flow in its picture."""


class Flow(NamedTuple):
    """The links that cross each cut of a region, from the heart of its group outwards."""

    cuts: Floats
    """Entry i is for the cut after i + 1 points."""
    size: int
    """The group's."""
    spare: float
    """Added to the links at a border, so that a handful of missing links proves nothing."""

    @property
    def border(self) -> float:
        near = self.cuts[int((1 - SLACK) * self.size) - 1 : int((1 + SLACK) * self.size) + 1]
        return float(near.min()) + self.spare

    @property
    def inside(self) -> float:
        return median(self.cuts[self.size // 4 : 3 * self.size // 4])

    @property
    def beyond(self) -> float:
        start = min(self.size + self.size // 4, (self.size + len(self.cuts)) // 2, len(self.cuts) - 1)
        return median(self.cuts[start : start + max(self.size // 2, 3)])

    def is_piece(self, size: int) -> bool:
        """Whether the cuts only dwindle from the border on. `size` is the group's before strays moved."""
        further = self.cuts[self.size - 1 : 2 * size] + self.spare
        narrowest = len(further) - 1 - int(further[::-1].argmin())
        if self.size + narrowest < WHOLE * size:
            return False
        return bool(
            3 * further[narrowest] < further[0] and further[:narrowest].max() < (1 + SLACK) * further[0]
        )

    def places(self) -> tuple[Floats, Floats]:
        """Places for members and outsiders, whose histogram is as high as the flow is wide."""
        along = np.cumsum(1 / (self.cuts + self.spare))
        low, high = along[self.size // 2], along[min(3 * self.size // 2, (self.size + len(along)) // 2)]
        taken = np.linspace(0, len(along) - 1, DRAWN)
        places = (np.interp(taken, np.arange(len(along)), along) - low) / (high - low)
        return places[taken < self.size - 0.5], places[taken >= self.size - 0.5]


def flow_of(space: Distinct, region: Region, *, alone: bool = False) -> Flow:
    """With `alone`, the region is taken without its links to the rest of the space."""
    size, both = len(region.group), np.concatenate([region.group, region.around])
    count, width = len(both), min(RULE.neighbors, max(size // 3, 3), space.neighbors.shape[1])
    place = np.full(len(region.inside), count)  # one more place stands for all other points
    place[both] = np.arange(count)
    ends = place[space.neighbors[both, :width]]
    ties = np.bincount(ends.ravel(), minlength=count + 1)[:count] + width
    heat = np.zeros(count + 1)
    heat[:size] = 1

    for _ in range(STEPS):
        sent = np.bincount(ends.ravel(), heat[:count].repeat(width), count + 1)[:count]
        heat[:count] = (heat[:count] + (heat[ends].sum(axis=1) + sent) / ties) / 2
    rank = np.full(count + 1, count)
    rank[np.argsort(-heat[:count].round(9), kind="stable")] = np.arange(count)
    first, others = _links(space, both, width)
    first, second = rank[first], rank[place[others]]
    onward = (first < second) & (second < count if alone else True)
    opened, closed = (np.bincount(end[onward], minlength=count + 1)[:count] for end in (first, second))
    cuts = np.cumsum(opened - closed, dtype=float)
    return Flow(cuts, size, width / 2)


def neighborhood(space: Distinct, size: int) -> int:
    """A small group's neighbourhoods are cut to what could lie inside it."""
    return min(RULE.neighbors, size - 1, space.neighbors.shape[1])


def cohesion(space: Distinct, group: Ints) -> float:
    """The share of the members' neighbours that are members."""
    inside, width = np.zeros(len(space.points), bool), neighborhood(space, len(group))
    inside[group] = True
    return int(neighbors_inside(space, group, width, inside).sum()) / (width * len(group))


def hangers_on(space: Distinct, part: Ints, rest: Ints) -> int:
    """How many points of `rest` have most of their neighbours in `part`."""
    inside, width = np.zeros(len(space.points), bool), neighborhood(space, len(rest))
    inside[part] = True
    return int(np.count_nonzero(2 * neighbors_inside(space, rest, width, inside) >= width))


def _links(space: Distinct, group: Ints, width: int) -> Ints:
    """Each link's place in the group, and its other end. Linked points are each other's neighbours."""
    found = np.empty((2, len(group) * width), np.intp)
    return found[:, : _find_mutual(space.neighbors, group, width, found)]


@kernel
def _find_mutual(neighbors: Ints, group: Ints, width: int, found: Ints) -> int:
    """Returns how many links there are."""
    count = 0
    for place in range(len(group)):
        point = group[place]
        for column in range(width):
            other = neighbors[point, column]
            found[0, count], found[1, count], mutual = place, other, False
            for back in range(width):
                mutual |= neighbors[other, back] == point
            count += mutual
    return count


def measure_unity(space: Distinct, region: Region) -> float | None:
    """How much nearer a group's separate parts are to each other than to outsiders, at worst.

    None for a group in one piece.
    """
    parts = _parts(space, region)
    if not parts:
        return None
    # A part's own fringe is linked to nothing, and must not pass for the other parts.
    linked, others = np.concatenate(parts), np.flatnonzero(~region.inside)

    def reach(part: Ints, targets: Ints) -> float:
        nearest = squared_between(
            space.points, targets, space.points[space.sample(part, RULE.neighbors)]
        ).min(axis=1)
        rank = min(RULE.neighbors, len(targets)) - 1  # beyond the few strays at any cluster's edge
        return max(float(np.partition(nearest, rank)[rank]) ** 0.5, 1e-30)

    return min(reach(part, others) / reach(part, np.setdiff1d(linked, part)) for part in parts)


def _parts(space: Distinct, region: Region) -> list[Ints]:
    """The group's large pieces, if there are several that no links join."""
    group, _, inside = region
    first, others = _links(space, group, neighborhood(space, len(group)))
    place = np.empty(len(inside), np.intp)
    place[group] = np.arange(len(group))
    piece = pieces(len(group), first[inside[others]], place[others[inside[others]]])
    least = max(RULE.smallest - 1, PART_SHARE * len(group))
    large = (np.bincount(piece) >= least).nonzero()[0]
    return [group[piece == number] for number in large] if len(large) > 1 else []
