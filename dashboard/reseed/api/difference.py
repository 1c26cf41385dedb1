"""What `diff` returns."""

from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from reseed._util.arrays import Floats, Ints
from reseed.api.results import Audit
from reseed.compare.spaces.change import Change
from reseed.compare.spaces.reseeding import Reseeding
from reseed.errors import InputError
from reseed.export.change_tables import MOST_CHANGED, class_table, fate_table, row_table


class Diff:
    """What changed from space A to space B. Row numbers are A's. Maps are fitted when first needed."""

    def __init__(self, change: Change, threads: int, progress: Callable[[int, int], object] | None) -> None:
        self._change, self._progress = change, progress
        self._audits = [Audit(study.space, study, threads) for study in (change.a, change.b)]

    @property
    def neighbors_kept(self) -> Floats:
        """For each row of A, the share of its 10 nearest neighbours that it keeps. NaN without a partner."""
        kept = np.full(len(self.partners), np.nan)
        kept[self._change.rows] = self._change.near.kept
        return kept

    @property
    def partners(self) -> Ints:
        """For each row of A its row in B, or -1."""
        return self._change.partners.places

    @property
    def warnings(self) -> list[str]:
        """On the pairing, and on the sweeps."""
        swept = [text for audit in self._audits for text in audit.warnings]
        return list(dict.fromkeys([*self._change.warnings, *swept]))

    def most_changed(self, count: int = MOST_CHANGED) -> pd.DataFrame:
        """The rows that keep the fewest neighbours, with those `before` and `after`."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise InputError(f"The count must be a whole number of 0 or more, not {count!r}.")
        return row_table(self._change, self._change.most_changed(count))

    def classes(self, column: Hashable | None = None) -> pd.DataFrame:
        """Which space separates each class `better`, for one column or for all that hold classes."""
        return class_table(self._change, list(self._change.columns) if column is None else [str(column)])

    def to_frame(self) -> pd.DataFrame:
        """One row for each cluster of either space, with its `fate` in the other."""
        self._sweep()
        with threadpool_limits(1, user_api="blas"):
            return fate_table(self._change)

    def reseeding(self) -> Reseeding | None:
        """Whether the two spaces' maps differ by more than two seeds' do. None for a sweep of one seed."""
        self._sweep()
        return self._change.reseeding()

    def __repr__(self) -> str:
        a, b = self._change.partners.titles
        return f"<Diff from {a!r} to {b!r}. {self._change.headline}>"

    def _sweep(self) -> None:
        runs, report = self._change.a.settings.runs(), self._progress or (lambda done, total: None)
        self._audits[0]._fill(runs, lambda done, _: report(done, 2 * len(runs)))
        self._audits[1]._fill(runs, lambda done, _: report(len(runs) + done, 2 * len(runs)))
