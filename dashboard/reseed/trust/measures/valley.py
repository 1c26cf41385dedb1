"""Walking in a straight line from one set of points to another, do the points thin out on the way?"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.compiled import kernel
from reseed.trust.measures.rows import centres_of

CELLS = 20
"""Windows are made of cells, this many from one side's middle to the other's and half as many beyond each."""
TUBE_SHARE = 0.9
"""The tube around the line is wide enough for this share of each side."""
HUMP = 0.25
"""The near side's hump reaches this far along the line."""
_HALF = CELLS // 2
_LOG_WIDTH = np.log(np.maximum(np.arange(3 * CELLS), 1))
_PEAK_STARTS, _PEAK_ENDS = np.transpose(
    [(_HALF - 1, _HALF + 1)]
    + [(low, high) for high in range(_HALF - 2, CELLS + 5, 2) for low in range(0, min(high, _HALF + 3), 2)]
)
"""The windows at the near side's middle, as their first cell and the one after their last."""
_PEAK_PAIRS = (_PEAK_ENDS - _PEAK_STARTS) // 2
"""Their widths, in pairs of cells."""
_PEAK_WIDTHS = int(_PEAK_PAIRS.max()) + 1
_BEYOND = 1e300  # kernels may not hold infinity


class Walk(NamedTuple):
    depth: float
    """Standard deviations by which the emptiest window is emptier than one on either side of it."""
    tube: Mask
    """Which points are in the tube."""
    places: Floats
    """Where each point lies along it: 0 is the near side's median, and 1 the far side's."""
    short: int
    """How many of the far side lie in the near side's hump."""


def walks(points: Floats, square: Floats, sides: Sequence[tuple[Ints, Ints, Ints]]) -> list[Walk]:
    """A walk for each near side, far side, and the points where they meet, which the tube must hold.

    Every point in a tube counts, so that leaving some out of both sides cannot make a valley. `points` lie
    around the origin, and `square` holds their squared lengths.
    """
    centres = centres_of(points, [side for near, far, _ in sides for side in (near, far)])
    distances = np.ascontiguousarray((points @ (-2 * centres).T).T) + square
    distances += np.vecdot(centres, centres)[:, None]
    steps, sets = centres[1::2] - centres[::2], [rows for each in sides for rows in each]
    bounds = np.array([0, *accumulate(map(len, sets))])
    places, tubes = np.zeros((len(sides), len(points))), np.zeros((len(sides), len(points)), bool)
    shorts, lengths = np.zeros(len(sides), np.intp), np.vecdot(steps, steps).astype(float)
    _walk(np.concatenate(sets), bounds, distances.astype(float), lengths, places, tubes, shorts)
    found = list(map(Walk, deepest_dips(places, tubes), tubes, places, shorts.tolist()))
    for at, (near, far, _) in enumerate(sides):
        if found[at].short < 0:
            tube, along = tubes[at], places[at]
            tube[near] = tube[far] = True
            found[at] = Walk(0.0, tube, 0.5 + along / (4 * along[tube].std() + 1e-30), 0)
    return found


@kernel
def _walk(
    rows: Ints, bounds: Ints, distances: Floats, lengths: Floats, places: Floats, tubes: Mask, shorts: Ints
) -> None:
    """From the squared distances to both sides' centres, and between them. `bounds` cut `rows` into sets.

    If the far side lies no farther along than the near one, its `short` is -1, and there is no tube or scale.
    """
    for at in range(len(places)):
        near, far = rows[bounds[3 * at] : bounds[3 * at + 1]], rows[bounds[3 * at + 1] : bounds[3 * at + 2]]
        along, aside, to_far, length = places[at], distances[2 * at], distances[2 * at + 1], lengths[at]
        _leave_out(aside, near, 1.0, along)
        _leave_out(to_far, far, -1.0, along)
        zero = _quantile(along, near, 0.5)
        span = _quantile(along, far, 0.5) - zero
        for i in range(len(along)):
            along[i] -= zero
        if span <= 0 or length == 0:
            shorts[at] = -1
            continue
        for i in range(len(along)):
            ahead = aside[i] - to_far[i] + length
            aside[i] -= ahead * ahead / (4 * length)
        radius = -_BEYOND
        for each in range(3 * at, 3 * at + 3):
            radius = max(radius, _quantile(aside, rows[bounds[each] : bounds[each + 1]], TUBE_SHARE))
        radius += 1e-4 * length  # points exactly on the line differ in `aside` only by rounding
        for i in range(len(along)):
            tubes[at, i] = aside[i] <= radius
            along[i] = 1.0 if along[i] == span else along[i] / span  # fast math could round it off its cell
        for i in range(len(far)):
            shorts[at] += along[far[i]] < HUMP


@kernel
def _leave_out(distances: Floats, side: Ints, sign: float, places: Floats) -> None:
    """Correct the squared distances to a side's centre, and add them to `places` less the centre's noise.

    A point is left out of its own side's centre: in many dimensions it would pull the centre towards
    itself, and any two sets would separate.
    """
    m, noise = len(side), 0.0
    for i in range(m):
        noise += distances[side[i]] / (m * (m - 1))
    for i in range(m):
        distances[side[i]] *= m * m / ((m - 1) * (m - 1))
        places[side[i]] -= sign * noise / (m - 1)
    for i in range(len(places)):
        places[i] += sign * (distances[i] - noise)


@kernel
def _quantile(values: Floats, rows: Ints, share: float) -> float:
    """Of a few rows' values, without interpolation. Each value that is ranked narrows the search."""
    rank, low, high = int(share * (len(rows) - 0.5)), -_BEYOND, _BEYOND
    for i in range(len(rows)):
        value = values[rows[i]]
        if low < value < high:
            less = 0
            for j in range(len(rows)):
                less += values[rows[j]] < value
            if less <= rank:
                low = value
            else:
                high = value
    return low


def deepest_dips(places: Floats, tubes: Mask) -> list[float]:
    """For each row of places, the depth of the valley among those in its tube."""
    counts, ratios = np.zeros((len(places), 2, 2 * CELLS + 1), np.intp), np.zeros(len(places))
    _count_cells(places, tubes, counts)
    below = counts.cumsum(axis=2)
    # Of the peaks of one width that end before a dip begins, only the fullest can stand out most.
    fullest = np.zeros((len(places), 2, 3 * _HALF, _PEAK_WIDTHS), np.intp)
    fullest[:, :, _PEAK_ENDS, _PEAK_PAIRS] = below.take(_PEAK_ENDS, axis=2) - below.take(_PEAK_STARTS, axis=2)
    numbers = np.arange(below.max() + 1.0)
    _find_dips(below, np.maximum.accumulate(fullest, axis=2), xlogy(numbers, numbers), ratios)
    return np.sqrt(2 * ratios).tolist()


@kernel
def _count_cells(places: Floats, tubes: Mask, counts: Ints) -> None:
    """For each walk, from its near end and from its far end, after a leading zero."""
    for walk in range(len(places)):
        for i in range(places.shape[1]):
            place = (places[walk, i] + 0.5) * CELLS
            if tubes[walk, i] and 0 <= place < 2 * CELLS:
                counts[walk, 0, 1 + int(place)] += 1
                counts[walk, 1, 2 * CELLS - int(place)] += 1


@kernel
def _find_dips(below: Ints, fullest: Ints, n_log_n: Floats, ratios: Floats) -> None:
    """Try every window of two cells or more between the sides' middles. `below` holds running counts."""
    for walk in range(len(below)):
        best, near, far = 0.0, fullest[walk, 0], fullest[walk, 1]
        for low in range(_HALF + 1, 3 * _HALF - 2):
            for high in range(low + 2, 3 * _HALF):
                count, width = below[walk, 0, high] - below[walk, 0, low], high - low
                left = _best_peak(near, low, count, width, n_log_n)
                if left > best:
                    best = max(best, min(left, _best_peak(far, 2 * CELLS - high, count, width, n_log_n)))
        ratios[walk] = best


@kernel
def _best_peak(fullest: Ints, before: int, empty: int, empty_width: int, n_log_n: Floats) -> float:
    """The log of the binomial likelihood ratio by which a peak is denser than the dip, at most."""
    best = 0.0
    for pairs in range(1, _PEAK_WIDTHS):
        full, full_width = fullest[before, pairs], 2 * pairs
        if full * empty_width > empty * full_width:
            widths = (full + empty) * _LOG_WIDTH[full_width + empty_width]
            widths -= full * _LOG_WIDTH[full_width] + empty * _LOG_WIDTH[empty_width]
            best = max(best, n_log_n[full] + n_log_n[empty] - n_log_n[full + empty] + widths)
    return best
