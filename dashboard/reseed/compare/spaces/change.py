"""Everything that is said of two spaces. The API, the commands, the page and the report all ask this."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import pair_distances
from reseed._util.memo import Memo
from reseed.compare.nearby import neighbor_count
from reseed.compare.spaces.classes import Separation, separations
from reseed.compare.spaces.fates import FATES, Fate, fates
from reseed.compare.spaces.neighborhoods import Neighborhoods, neighborhoods
from reseed.compare.spaces.partners import Partners
from reseed.compare.spaces.reseeding import Reseeding, SeedPairs
from reseed.errors import InputError
from reseed.maps.align import align
from reseed.maps.run import Run
from reseed.sources.table.roles import is_category
from reseed.space import columns_of
from reseed.space.categories import categories_of
from reseed.space.reading import listing
from reseed.study import Study

UNRELATED = 2
"""Spaces that keep no more than this many times the neighbours that chance keeps may be paired wrongly."""

T = TypeVar("T")


class Change:
    """Two studies whose points are the same items in the same order. `rows` are their rows of A.

    Each answer is worked out once. `fates` and `reseeding` need both sweeps to be finished.
    """

    def __init__(self, a: Study, b: Study, partners: Partners, rows: Ints) -> None:
        self.a, self.b, self.partners, self.rows = a, b, partners, rows
        self.k = neighbor_count(len(rows))
        self._answers: Memo[Any] = Memo(8)

    @property
    def near(self) -> Neighborhoods:
        def search() -> Neighborhoods:
            a, b = self.a.sweep, self.b.sweep
            return neighborhoods(a.exact, b.exact, *(one.graph.neighbors(self.k).rows for one in (a, b)))

        return self._once("near", search)

    @property
    def fates(self) -> list[Fate]:
        return self._once("fates", lambda: fates(self.a, self.b, self.near))

    def reseeding(self, points: Ints | None = None) -> Reseeding | None:
        """For some points or all, in the maps at the perplexity nearest 30."""

        def pairs() -> SeedPairs:
            runs = [Run(self.a.settings.home.perplexity, seed) for seed in self.a.settings.seeds]
            a, b = ([study.sweep.compute(run) for run in runs] for study in (self.a, self.b))
            return SeedPairs(a, b, self.k)

        points = np.arange(len(self.rows)) if points is None else points
        return self._once("seeds", pairs).of(points, bool((self.near.kept[points] < 1).any()))

    def most_changed(self, count: int, among: Ints | None = None) -> Ints:
        """Points that lost neighbours. Of those that lost as many, the ones that went furthest come first."""
        points = np.arange(len(self.rows)) if among is None else among
        kept = self.near.kept
        points = points[kept[points] < 1]
        return points[np.lexsort((-self._once("strides", self._strides)[points], kept[points]))[:count]]

    @property
    def columns(self) -> dict[str, "pd.Series[Any]"]:
        """Those that hold classes, in either space, and the labels if they are classes."""

        def find() -> dict[str, "pd.Series[Any]"]:
            space = self.b.space
            columns = columns_of(space)
            if space.labels:
                columns.setdefault(space.reading.label_column or "label", pd.Series(space.labels))
            classes = {name: column for name, column in columns.items() if categories_of(column)}
            return {name: one for name, one in classes.items() if _are_classes(one.dropna().astype(str))}

        return self._once("columns", find)

    def classes(self, column: str) -> list[Separation]:
        if column not in self.columns:
            offered = f": choose one of {listing(list(self.columns))}" if self.columns else ""
            raise InputError(f"There is no column of classes called {column[:40]!r}{offered}.")
        return separations(self.columns[column], self.near)

    def name(self, point: int) -> str:
        labels = self.b.space.labels
        return labels[point] if labels else f"row {self.rows[point]}"

    def layouts(self, run: Run | None) -> tuple[Floats, Floats]:
        """The same map of both spaces, with B's turned to face A's."""
        ours = self.a.layout(run)
        return ours, align(self.b.layout(run), ours)

    @property
    def headline(self) -> str:
        kept = self.near.kept
        if (kept == 1).all():
            return f"No change: every row keeps all its {self.k} neighbours"
        return f"Rows keep {min(kept.mean(), 0.99):.0%} of their {self.k} neighbours"

    @property
    def tally(self) -> str:
        """The fates of A's clusters, and how many of B's are new."""
        counts = Counter(one.fate for one in self.fates if one.space == "a" or one.fate == "new")
        return ", ".join(f"{counts[fate]:,} {fate}" for fate in FATES if counts[fate]) or "no clusters"

    @property
    def warnings(self) -> list[str]:
        """On the pairing. They need the neighbours."""
        partners, chance = self.partners, self.k / (len(self.rows) - 1)
        found = partners.warnings
        if self.near.kept.mean() <= min(UNRELATED * chance, (1 + chance) / 2):
            found.append(
                f"The two spaces look unrelated: chance alone keeps {chance:.1%} of the neighbours. The rows "
                f"were paired {partners.paired.matched}: check that they are the same items."
            )
        return found

    def _strides(self) -> Floats:
        """How far each point's old neighbours are from it in B, less how far its new ones are."""
        points, rows = self.b.sweep.exact, np.arange(len(self.b.space))
        old, new = (
            sum(pair_distances(points, rows, others) for others in table.T)
            for table in (self.near.before, self.near.after)
        )
        return np.asarray(old - new)

    def _once(self, name: str, work: Callable[[], T]) -> T:
        return self._answers.get(name, work)


def _are_classes(values: "pd.Series[str]") -> bool:
    return values.nunique() > 1 and is_category(values.tolist())
