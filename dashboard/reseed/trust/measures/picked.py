"""Rows that were picked from a map are measured among all the rows of that map.

Picking makes gaps. Two far clumps of noise, taken without the points between them, would pass every check.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.threads import Spread, Tick
from reseed.maps.neighbors import Neighbors
from reseed.trust.measures.examiner import Examined, Examiner
from reseed.trust.measures.measure import Finding


class PickedExaminer(Examiner):
    """`places` rises, and says where each of its points is among those of `outer`."""

    def __init__(self, points: Floats, neighbors: Neighbors, outer: Examiner, places: Ints):
        super().__init__(points, neighbors)
        self._outer, self._places = outer, places

    def prepare(
        self, groups: Sequence[tuple[Ints, bool]], spread: Spread | None = None, tick: Tick = lambda: None
    ) -> list[int]:
        outer = [(self._places[members].astype(np.int32), wanted) for members, wanted in groups]
        return self._outer.prepare(outer, spread, tick)

    def _examine(self, members: Ints, others: Ints | None, finding: Finding | None = None) -> Examined:
        outer, places = self._outer, self._places
        rows = places[members].astype(np.int32)
        found = outer.examine(rows) if others is None else outer.facing(rows, places[others])
        if (profile := found.profile) is None:
            return found
        beside = np.searchsorted(places, profile.beside[np.isin(profile.beside, places)])
        cut = others is None and 2 * len(beside) <= len(profile.beside)
        return found._replace(profile=replace(profile, beside=beside[:0] if cut else beside), cut=cut)
