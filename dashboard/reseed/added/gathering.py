"""The groups that novel rows make. They are swept and judged together with the rows around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.threads import run_all
from reseed._util.watch import Watch
from reseed.explain.description import Describer
from reseed.maps.anchors import nearest_among
from reseed.maps.settings import Tuning, default_perplexities
from reseed.maps.sweep import FEWEST_NEIGHBORS
from reseed.space import Space
from reseed.space.subset import sample_of
from reseed.study import Study
from reseed.trust.verdict import Cluster, regrouped

FEWEST = 10
"""The novel rows that a new group needs."""
MOST_OLD = 0.2
"""The share of a new group that may be old rows. At least half of it must be novel."""
_MOST_GATHERED, _FEWEST_AROUND = 1_500, 300  # rows, in the sweep
_WORTH = {"distinct": 2, "blended": 1.25, "unsupported": 1}  # a gap is worth leaving some novel rows out
_COVERED = 0.8  # of a cluster's rows, by its distinct parts
_GRID = 60  # places along each side of a map, at which a new group may be drawn


@dataclass(frozen=True)
class Gathering:
    """Rows are numbered as in the grown study."""

    study: Study
    """Of the novel rows that gather, and of the rows around them."""
    rows: Ints
    """Its rows, rising."""
    hosts: Ints
    """For each row of the grown study, the point here that stands for it, or -1. No old row has one."""
    groups: list[Cluster]

    def verdict(self, found: Cluster, rows: Ints) -> Cluster:
        """A cluster of this study as one of these rows. The grown study's maps say nothing of it."""
        moved = regrouped([replace(found, parent=None, parts=())], self.rows.__getitem__)[0]
        return replace(moved, members=rows.astype(np.int32), depth=0, overlaps={})

    def draw_apart(self, layout: Floats, old: int) -> None:
        """Move each group into the nearest free room of a map, whose first `old` rows stay where they are.

        Beside their hosts its rows would cover the groups in which they do not belong.
        """
        own, taken = self.study.layout(self.study.settings.home), layout[:old]
        for group in self.groups:
            if group.kind == "unsupported":
                continue
            shape = own[self.hosts[group.members]]
            shape = (shape - np.median(shape, axis=0)) * _spacing(layout[:old]) / _spacing(own)
            lengths = np.linalg.norm(shape, axis=1, keepdims=True)
            radius = 1.2 * np.quantile(lengths, 0.9)
            shape *= np.minimum(1, radius / np.maximum(lengths, 1e-12))
            wanted = np.median(layout[group.members, :2], axis=0)
            layout[group.members, :2] = shape + _free_spot(taken[:, :2], wanted, radius)
            taken = np.vstack([taken, layout[group.members]])


def gather(
    old: Study,
    space: Space,
    points: Floats,
    pool: Ints,
    new: Ints,
    novel: Mask,
    gathered: Mask,
    *,
    threads: int,
    watch: Watch,
) -> Gathering | None:
    """Sweep the novel rows that gather, and find their groups. None if they are too few.

    Args:
        old: The study whose settings are used.
        space: The old rows and the new ones, and `points` the same as the maps see them.
        pool: The rows that may be swept, rising.
        new: The rows that may join a new group.
        novel: For each row of the space, as is `gathered`.
    """
    if (count := np.count_nonzero(gathered[pool])) < FEWEST:
        return None
    unthinned, pool = pool, sample_of(pool, round(len(pool) * min(1, _MOST_GATHERED / count)), 0)
    inside, others = pool[gathered[pool]], pool[~gathered[pool]]
    gaps = nearest_among(points, inside, 1, of=others, threads=threads).distances[:, 0]
    # Rows that were picked for being far would look distinct by themselves, so they are judged among all.
    rows = np.union1d(inside, others[np.argsort(gaps, kind="stable")[: max(len(inside), _FEWEST_AROUND)]])
    fitting = tuple(p for p in old.settings.perplexities if 3 * p < len(rows))
    settings = replace(old.settings, perplexities=fitting or default_perplexities(len(rows)), tuning=Tuning())
    study = Study(space.take(rows), settings, cache=old.sweep.cache, threads=threads)
    if len(rows) < len(pool):
        narrow = replace(settings, perplexities=(FEWEST_NEIGHBORS // 3,))  # it fits no map
        study.pick_from(Study(space.take(pool), narrow, threads=threads), np.searchsorted(pool, rows))
    run_all(lambda run, _: study.finish(run, lambda *_: watch(0, None)), settings.runs(), threads)

    place, hosts = np.full(len(space), -1), np.full(len(space), -1)
    place[rows] = np.arange(len(rows))
    hosts[new] = place[nearest_among(points, pool, 1, of=new, threads=threads).rows[:, 0]]
    gathering = Gathering(study, rows, hosts, [])
    for found in _mostly_novel(study, novel[rows], rows < len(old.space), watch):
        holds = np.isin(hosts, found.members)
        members = np.flatnonzero(holds & novel if found.kind == "unsupported" else holds)
        gathering.groups.append(gathering.verdict(found, members))
    names = _names(gathering.groups, old.groups(None, watch), space, points, unthinned)
    groups = [replace(one, name=name) for one, name in zip(gathering.groups, names, strict=True)]
    return replace(gathering, groups=groups)


def _names(new: list[Cluster], old: list[Cluster], space: Space, points: Floats, pool: Ints) -> list[str]:
    """Names for the new groups, from their rows in the pool. None is that of an old group."""
    if not new:
        return []
    rows = [np.flatnonzero(np.isin(pool, group.members)) for group in (*new, *old)]
    known = [(own, group.name) for own, group in zip(rows[len(new) :], old, strict=True)]
    return Describer(space.take(pool), points[pool]).names(rows, known)[: len(new)]


def _mostly_novel(study: Study, novel: Mask, is_old: Mask, watch: Watch) -> list[Cluster]:
    """Disjoint clusters, first those in which the novel rows outnumber the others by most.

    One that the first level divides into distinct groups gives way to those.
    """
    first, summary = study.groups(None, watch), study.evidence(watch).summary()
    assert summary

    def surplus(rows: Ints) -> int:
        """It is negative for rows that are no new group."""
        count = int(np.count_nonzero(novel[rows]))
        return 2 * count - len(rows) if count >= FEWEST and is_old[rows].mean() <= MOST_OLD else -1

    def is_divided(cluster: Cluster) -> bool:
        parts = (one for one in first if one.trusted and np.isin(one.members, cluster.members).all())
        sizes = [len(one.members) for one in parts]
        return len(sizes) > 1 and sum(sizes) >= _COVERED * len(cluster.members)

    # A topic that runs into an old one may be in no list, but it is a node of the tree. Of so many nodes,
    # a small one at the fringe of a growing group is mostly novel by chance, so these need twice the rows.
    nodes = [summary.tree.rows(node) for node in np.flatnonzero(summary.tree.size >= FEWEST).tolist()]
    nodes = [rows for rows in nodes if np.count_nonzero(novel[rows]) >= 2 * FEWEST]
    best = [study.judge(nodes[i], None) for i in _disjoint(nodes, list(map(surplus, nodes)))]
    found = [one for one in (*first, *study.consensus(), *best) if not is_divided(one)]
    worth = [surplus(one.members) * _WORTH[one.kind] for one in found]
    return [found[i] for i in _disjoint([one.members for one in found], worth)]


def _disjoint(groups: Sequence[Ints], worth: Sequence[float]) -> list[int]:
    """The places of some groups that share no row, the worthiest first. None is worth less than nothing."""
    chosen, taken = [], set[int]()
    for place in sorted(range(len(groups)), key=lambda place: -worth[place]):
        if worth[place] >= 0 and taken.isdisjoint(rows := groups[place].tolist()):
            chosen.append(place)
            taken.update(rows)
    return chosen


def _spacing(layout: Floats) -> float:
    """The usual distance from a point of a map to its fifth neighbour."""
    points = np.unique(layout[:, :2], axis=0)
    probes = points[:: 1 + len(points) // 2_000]
    return float(np.median(KDTree(points).query(probes, [min(6, len(points))])[0])) or 1.0


def _free_spot(taken: Floats, wanted: Floats, radius: float) -> Floats:
    """The nearest place for a disc that touches no point. One inside the map's frame is preferred."""
    low, high = taken.min(axis=0), taken.max(axis=0)
    reach = radius + 0.04 * float((high - low).max())
    axes = np.linspace(low - 1.1 * reach, high + 1.1 * reach, _GRID).T
    spots = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    spots = spots[KDTree(taken).query(spots)[0] >= reach]
    beyond = np.maximum(np.maximum(low - spots, spots - high) + radius, 0).sum(axis=1)
    return spots[np.argmin(np.linalg.norm(spots - wanted, axis=1) + 2 * beyond)]
