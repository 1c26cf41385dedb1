"""The named numbers that differ most between a group and other rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed._util.lazy import cached_property
from reseed._util.matrices import column_sums, dense, origin_of, rows_per_block
from reseed.sources.table.model import unique_names
from reseed.sources.table.roles import map_axes
from reseed.space import Space, columns_of

LARGEST_EFFECT = 99.0
"""What a feature gets that differs between the two sides and varies in neither."""
NOTABLE = 0.5
"""The smallest effect that is worth a place in a summary."""
_MARKERS, _MARKER_ROWS = 3, 1_000
_ROUNDING = 1e-7  # of a feature's size


def least_notable(size: int, rest: int, features: int) -> float:
    """An effect that is clear, and more than the best of so many features would have in a random group."""
    return max(NOTABLE, np.sqrt(2 * np.log(1 + features) * (1 / max(size, 1) + 1 / max(rest, 1))))


class _Matrix:
    """Dense or sparse values, summed a block of rows at a time. Missing values are left out."""

    def __init__(self, kind: str, names: Sequence[str], values: Any) -> None:
        self.kind, self.names, self.values = kind, names, values
        self.origin = origin_of(values)

    @cached_property
    def totals(self) -> Floats:
        return self.sums(np.arange(self.values.shape[0]))

    def sums(self, rows: Ints) -> Floats:
        """For each feature: how many values there are, their sum, and the sum of their squares."""
        step = rows_per_block(self.values)
        blocks = (self.values[rows[start : start + step]] for start in range(0, len(rows), step))
        return sum((column_sums(block, self.origin) for block in blocks), np.zeros((3, len(self.names))))

    def compare(self, rows: Ints, others: Ints | None) -> Floats:
        """Three rows: the effect, the mean inside and the mean outside."""
        own = self.sums(rows)
        return self._effects(own, self.totals - own if others is None else self.sums(others))

    @cached_property
    def _sample(self) -> tuple[Ints, Floats]:
        rows = _spaced(np.arange(self.values.shape[0]))
        return rows, self.sums(rows)

    def highest(self, rows: Ints) -> list[int]:
        """The places of the few that are most notably higher here. For speed, both sides are sampled."""
        (sample, totals), own = self._sample, _spaced(rows)
        shared = np.intersect1d(sample, rows)
        effect = self._effects(self.sums(own), totals - self.sums(shared))[0]
        notable = np.flatnonzero(effect >= least_notable(len(own), len(sample) - len(shared), len(effect)))
        return notable[np.argsort(-effect[notable])[:_MARKERS]].tolist()

    def _effects(self, own: Floats, other: Floats) -> Floats:
        counts, sums, squares = np.stack([own, other], 1)
        with np.errstate(all="ignore"):
            means = np.where(counts > 0, sums / counts, np.nan)
            spread = np.sqrt(np.maximum(squares / counts - means**2, 0).mean(axis=0))
            gap = means[0] - means[1]
            effect = np.clip(gap / spread, -LARGEST_EFFECT, LARGEST_EFFECT)
            effect[np.abs(gap) <= _ROUNDING * np.abs(means).max(axis=0)] = 0
        return np.vstack([effect, means + self.origin])


def _spaced(rows: Ints) -> Ints:
    return rows[:: 1 + len(rows) // _MARKER_ROWS]


class Features:
    """A space's numeric columns, named dimensions and genes. A name that repeats is given a number."""

    def __init__(self, space: Space) -> None:
        self._matrices: list[_Matrix] = []
        numeric = {name: one for name, one in columns_of(space).items() if one.dtype.kind in "iuf"}
        for axis in map_axes(numeric):  # that a cluster lies apart on a map explains nothing
            del numeric[axis]
        if numeric:
            values = np.column_stack([one.to_numpy(np.float64, na_value=np.nan) for one in numeric.values()])
            self._matrices.append(_Matrix("column", list(numeric), values))
        genes = space.genes
        if genes:
            self._matrices.append(_Matrix("gene", genes.names, genes.normalized()))
        if not set(space.headings) <= set(genes.names if genes else ()):
            self._matrices.append(_Matrix("dimension", space.headings, space.stored))
        taken = [name for name in columns_of(space) if name not in numeric]
        names = unique_names([*taken, *(name for one in self._matrices for name in one.names)])[len(taken) :]
        places = ((matrix, place) for matrix in self._matrices for place in range(len(matrix.names)))
        self._places = dict(zip(names, places, strict=True))
        self._genes = [name for name, (matrix, _) in self._places.items() if matrix.kind == "gene"]
        self._symbols = dict(zip(genes.ids if genes else (), self._genes, strict=False))

    @property
    def names(self) -> list[str]:
        return list(self._places)

    def __contains__(self, name: str) -> bool:
        return name in self._places or name in self._symbols

    def markers(self, rows: Ints) -> list[str]:
        """The genes that mark the rows best."""
        return [
            self._genes[place] for one in self._matrices if one.kind == "gene" for place in one.highest(rows)
        ]

    def values(self, name: str) -> Floats:
        """One feature, for every row. A gene answers to its id as well as to its symbol."""
        matrix, place = self._places.get(name) or self._places[self._symbols[name]]
        return dense(matrix.values[:, [place]]).astype(np.float64).ravel()

    def compare(self, rows: Ints, others: Ints | None = None, *, only: str | None = None) -> pd.DataFrame:
        """Largest effect first: the gap between the means, over the root of the mean of the two variances.

        Each side's variance counts alike, so that a large rest does not drown a small group's own spread.
        `only` is the one kind of feature that is wanted.
        """
        matrices = [one for one in self._matrices if only in (None, one.kind)]
        kinds = {name: one.kind for name, (one, _) in self._places.items() if one in matrices}
        numbers = np.hstack([np.empty((3, 0)), *(one.compare(rows, others) for one in matrices)])
        table = pd.DataFrame(
            numbers.T, pd.Index(list(kinds), name="feature"), ["effect", "inside", "outside"]
        )
        table["kind"] = list(kinds.values())
        return table.dropna().sort_values("effect", key=lambda effect: -effect.abs(), kind="stable")
