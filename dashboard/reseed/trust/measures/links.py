"""What the neighbour graph says: the links across a group and out of it, and whether it is one piece."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel
from reseed._util.matrices import Matrix
from reseed.trust.measures.points import Distinct
from reseed.trust.measures.region import Cloud, Region, centred_gram, neighbors_inside
from reseed.trust.measures.rows import squared_between
from reseed.trust.rule import RULE
from reseed.trust.tree.hierarchy import pieces

CUTS = 3
"""The group is halved across this many of its longest axes."""
PART_SHARE = 0.1
"""A part holds at least this share of a group."""


class Links(NamedTuple):
    """A group's links. Two points are linked when each is among the other's nearest neighbours."""

    members: Matrix
    """The group's points."""
    inner: tuple[Ints, Ints]
    """Both ends of the links within the group, as places in `members`, once in each direction."""
    ends: Ints
    """The outer end of each link that leaves it."""
    thinnest: int = 0
    """The fewest links across its middle, along one of its longest axes."""

    def across(self, axes: Floats) -> list[int]:
        """The links that are cut when the group is halved across each of the axes, which are columns."""
        along = np.ascontiguousarray((self.members @ axes).T)
        upper = along > np.sort(along)[:, (along.shape[1] - 1) // 2, None]
        cut = upper.take(self.inner[0], axis=1) > upper.take(self.inner[1], axis=1)
        return [int(np.count_nonzero(links)) for links in cut]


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


def links_of(space: Distinct, region: Region, axes: Floats) -> Links:
    group, _, inside = region
    width = neighborhood(space, len(group))
    found = np.empty((2, len(group) * width), np.intp)
    rows, ends = found[:, : _find_mutual(space.neighbors, group, width, found)]
    stays = inside[ends]
    place = np.empty(len(inside), np.intp)
    place[group] = np.arange(len(group))
    links = Links(space.exact[group], (rows[stays], place[ends[stays]]), ends[~stays])
    return links._replace(thinnest=min(links.across(axes)))


@kernel
def _find_mutual(neighbors: Ints, group: Ints, width: int, found: Ints) -> int:
    """Write each link's place in the group and its other end. Returns how many there are."""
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


def longest_axes(cloud: Cloud) -> Floats:
    """The members' first principal axes, as columns."""
    if cloud.sparse is not None:
        weights = np.linalg.eigh(centred_gram(cloud.gram[: cloud.size, : cloud.size]))[1][:, -CUTS:]
        return cloud.sparse[: cloud.size].T @ weights
    members = cloud.points[: cloud.size] - cloud.points[: cloud.size].sum(axis=0) / cloud.size
    if len(members) > members.shape[1]:
        return np.linalg.eigh(members.T @ members)[1][:, -CUTS:]
    return members.T @ np.linalg.eigh(members @ members.T)[1][:, -CUTS:]


def measure_unity(space: Distinct, region: Region, links: Links) -> float | None:
    """How much nearer a group's separate parts are to each other than to outsiders, at worst.

    None for a group in one piece.
    """
    parts = _parts(region.group, links)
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


def _parts(group: Ints, links: Links) -> list[Ints]:
    """The group's large pieces, if there are several that no links join."""
    piece = pieces(len(group), *links.inner)
    least = max(RULE.smallest - 1, PART_SHARE * len(group))
    large = (np.bincount(piece) >= least).nonzero()[0]
    return [group[piece == number] for number in large] if len(large) > 1 else []
