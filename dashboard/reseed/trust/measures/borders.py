"""The ways out of a group: at each, the valley on the straight way to the next points."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed.trust.measures.points import Distinct
from reseed.trust.measures.region import STRAY_SHARE, squared_distances, surroundings
from reseed.trust.measures.rows import frozen
from reseed.trust.measures.valley import Walk, walks
from reseed.trust.rule import RULE

EXITS = 4
SCALES = (20, 60)
"""The points taken on each side of an exit: few see a narrow, empty valley, and many a shallow one."""
MOST_MEMBERS = 300
"""A larger group is thinned with its surroundings, so that a valley looks the same in more data."""
CROSSING = 4
"""The points on each side that stand for the place where two sides meet."""
CLEAR = 3.5
"""A valley this deep among many points is drawn, even if the nearest few have a deeper one."""


class Exit(NamedTuple):
    depth: float
    """That of the valley among `own` and `other`."""
    beside: Ints
    """The points just beyond it."""
    own: Floats
    other: Floats
    """The places of the members and of the other points, on the walk that shows the border best."""


class Arena(NamedTuple):
    """The points on which borders are measured: `size` members, then outsiders, around the origin."""

    rows: Ints
    points: Floats
    square: Floats
    """Their squared lengths."""
    size: int


class Way(NamedTuple):
    """The two sides of an exit, as places in the arena in order of distance from it, and the walks across."""

    arena: Arena
    near: Ints
    far: Ints
    walks: list[Walk]

    @property
    def valley(self) -> float:
        return max(walk.depth for walk in self.walks)


def _arena_rows(space: Distinct, group: Ints, around: Ints) -> Ints:
    outsiders = max(round(min(1, MOST_MEMBERS / len(group)) * len(around)), SCALES[0])
    return np.concatenate([space.sample(group, MOST_MEMBERS), space.sample(around, outsiders)])


def _arena(space: Distinct, rows: Ints, members: int) -> Arena:
    size = min(members, MOST_MEMBERS)
    points = frozen(space.near_origin(rows, size))
    return Arena(rows, points, np.vecdot(points, points), size)


def ways_out(space: Distinct, group: Ints) -> list[Way]:
    """The way to the nearest outsider, then to the nearest one away from those already tried."""
    around = surroundings(space, group, 3 * max(len(group), SCALES[-1]))
    arena = _, points, square, size = _arena(space, _arena_rows(space, group, around), len(group))
    between = points[size:] @ (-2 * points[:size]).T
    between += square[:size]
    nearest = np.sort(between)[:, :3]
    reach = nearest.sum(axis=1) / nearest.shape[1] + square[size:]
    sides = []
    for _ in range(EXITS):
        beyond = int(reach.argmin())
        if reach[beyond] == np.inf:
            break
        near = _nearest_first(arena, slice(size), int(between[beyond].argmin()))
        far = _nearest_first(arena, slice(size, None), size + beyond)
        sides.append((near, size + far))
        reach[far[: max(min(size, 200) // 2, 8)]] = np.inf
    return _ways(arena, sides)


def _ways(arena: Arena, sides: list[tuple[Ints, Ints]]) -> list[Way]:
    scaled = []
    for near, far in sides:
        crossing = np.concatenate([near[:CROSSING], far[:CROSSING]])
        scaled += [
            (near[:scale], far[: max(min(len(near), scale), scale // 2)], crossing) for scale in SCALES
        ]
    # Past the rest of a small cluster, the far side fills up with the next one, and the valley is not ours.
    most = max(RULE.smallest - 1, STRAY_SHARE * arena.size)
    found = [
        walk._replace(depth=0.0) if walk.short > most else walk
        for walk in walks(arena.points, arena.square, scaled)
    ]
    return [Way(arena, *pair, found[at * len(SCALES) :][: len(SCALES)]) for at, pair in enumerate(sides)]


def exit_of(way: Way) -> Exit:
    arena, near, far, (narrow, wide) = way
    depth, tube, places, _ = (
        narrow if narrow.depth > max(wide.depth, RULE.least_valley) and wide.depth < CLEAR else wide
    )
    own, other = (places[side][tube[side]] for side in (slice(arena.size), slice(arena.size, None)))
    return Exit(depth, arena.rows[far[: max(min(len(near), SCALES[0]), SCALES[0] // 2)]], own, other)


def way_towards(space: Distinct, group: Ints, other: Ints) -> Way:
    """The way from one group to another, with everything that lies around or between them in the walk."""
    both = np.concatenate([group, other])
    centres = np.array([space.points[side].mean(axis=0) for side in (group, other)])
    to_middle = squared_distances(np.zeros_like(centres[:1]), space.points - centres.mean(axis=0))[0]
    rows = _arena_rows(space, group, np.setdiff1d(np.flatnonzero(to_middle <= to_middle[both].max()), group))
    if np.count_nonzero(np.isin(rows, other)) < min(len(other), SCALES[0]):
        rows = np.concatenate([rows, np.setdiff1d(space.sample(other, SCALES[0]), rows)])
    arena, theirs = _arena(space, rows, len(group)), np.flatnonzero(np.isin(rows, other))
    between = squared_distances(arena.points[: arena.size], arena.points[theirs[:MOST_MEMBERS]])
    edge, beyond = np.unravel_index(between.argmin(), between.shape)
    near = _nearest_first(arena, slice(arena.size), int(edge))
    return _ways(arena, [(near, theirs[_nearest_first(arena, theirs, theirs[beyond])])])[0]


def _nearest_first(arena: Arena, side: slice | Ints, target: int) -> Ints:
    return (arena.square[side] - 2 * (arena.points[side] @ arena.points[target])).argsort(kind="stable")
