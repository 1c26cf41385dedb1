"""Which new rows fit nothing that the old rows hold. `benchmarks/new_rows.py` measures how well this works.

Each measure of a new row is ranked among the same measure of the old rows, each taken without itself. So a
row like the old ones has a rank that is uniform between 0 and 1, whatever the data.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints, Mask
from reseed.maps.anchors import anchors_of
from reseed.maps.copies import copies_of

FALSE_RATE = 0.05
"""The share of ordinary rows that are far enough from the old ones to be called novel."""
STRANGE, ODD = 0.68, 0.58
"""Mean ranks around a row: from the first it is novel, and from the second if it adjoins such rows."""
_NEAREST = 3  # old rows, whose mean distance is a row's distance from the old ones
_STEPS = 4  # through the neighbour graph, over which distances and ranks are averaged
_MOST_CROWDED = 50  # new rows to each old one
_ADJOINING = 0.3  # of a row's neighbours


class Novelty(NamedTuple):
    """Each has a value for every new row."""

    novel: Mask
    gathered: Mask
    """The novel rows that have other novel rows for neighbours."""


def novelty(
    points: Floats,
    old: Ints,
    new: Ints,
    pool: Ints,
    *,
    threads: int = 1,
    watch: Callable[[float], None] = lambda share: None,
) -> Novelty:
    """A row is novel if it is far from the old rows, or if the new rows around it all lie a little outside.

    The second test finds a topic that is too near the old ones for a single row to show it. Both measure
    a distance against those between the old rows nearby, so that a sparse group is held to its own scale.

    Args:
        points: All the rows, as the maps see them.
        old: The rows to measure from.
        new: The rows to judge.
        pool: The rows that may be neighbours: `old`, and `new` or a sample of it.
    """
    old = old[copies_of(points[old]).first]  # a copy has a neighbour at no distance, which no new row has
    rows, place = np.concatenate([old, new]), np.zeros(len(points), np.intp)
    place[rows] = np.arange(len(rows))
    anchors = anchors_of(points, old, of=rows, threads=threads, watch=watch)
    near = place[anchors_of(points, pool, of=rows, threads=threads, watch=watch).rows]
    is_new = np.arange(len(rows)) >= len(old)

    def ranks(values: Floats) -> Floats:
        return np.searchsorted(np.sort(values[~is_new]), values) / (len(old) + 1)

    distances = anchors.distances[:, :_NEAREST].mean(axis=1, dtype=np.float64)
    usual = regional = distances[place[anchors.rows]].mean(axis=1) + 1e-12
    for _ in range(_STEPS):
        regional = regional[place[anchors.rows]].mean(axis=1)
    far = ranks(distances / regional) >= min(1 - FALSE_RATE, len(old) / (len(old) + 1))
    spread, around = np.where(is_new, ranks(distances / usual), 0.5), np.zeros(len(rows))
    # Among many more new rows than old, a few steps would cover only one hole between the old ones.
    steps = round(_STEPS * np.clip(np.count_nonzero(np.isin(pool, new)) / len(old), 1, _MOST_CROWDED))
    for _ in range(steps):
        spread = spread[near].mean(axis=1)
        around += spread / steps
    strange, undecided = is_new & (around > STRANGE), np.flatnonzero(is_new & (around > ODD))
    while (joins := ~strange[undecided] & (strange[near[undecided]].mean(axis=1) >= _ADJOINING)).any():
        strange[undecided[joins]] = True
    novel = is_new & (far | strange)
    return Novelty(novel[is_new], (novel & (novel[near].mean(axis=1) >= _ADJOINING))[is_new])
