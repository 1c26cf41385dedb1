"""How a group lies along the one axis that leads to it from its surroundings: as a peak, or as a tail.

The corner of a blend, the end of a lineage and the tail of a skewed cloud all beat a Gaussian. But along
that axis they only thin out, so the next points follow at once. Those next to a cluster keep their distance.
"""

from typing import NamedTuple

import numpy as np

from reseed.trust.distinct import Distinct
from reseed.trust.region import Region

EDGE_SHARE, EDGE_POINTS = 0.1, 2
"""The margin leaves out this share of the group's size on each side, and these points more, as strays."""


class Standoff(NamedTuple):
    """Two distances along the axis, in standard deviations of the group."""

    lead: float
    """From the middle of the group to the middle of as many next points: about 2 in a tail."""
    margin: float
    """From the group's edge to the edge of the rest."""


def measure_standoff(space: Distinct, region: Region) -> Standoff:
    size = len(region.group)
    members, others = space.points[region.group], space.points[region.around]
    origin = others.mean(axis=0)
    members, others = members - origin, others - origin
    axis = members.mean(axis=0)
    # In many dimensions a member would pull the axis towards itself, so each gets the axis of the others.
    without = axis - (members - axis) / (size - 1)
    along = np.concatenate(
        [
            np.einsum("ij,ij->i", members, without) / (np.linalg.norm(without, axis=1) + 1e-30),
            others @ axis / (np.linalg.norm(axis) + 1e-30),
        ]
    )
    along = np.sort(along)[::-1]
    ranks = size * np.array([0.5, 1.5, 1 - EDGE_SHARE, 1 + EDGE_SHARE + EDGE_POINTS / size]) - 0.5
    at = np.interp(ranks, np.arange(len(along)), along) / max(float(along[:size].std()), 1e-30)
    return Standoff(float(at[0] - at[1]), float(at[2] - at[3]))
