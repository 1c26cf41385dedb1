"""What was measured of each cell, which stays beside the vectors when those are only a summary of it."""

from dataclasses import dataclass, replace

import numpy as np

from reseed._util.arrays import Ints
from reseed._util.matrices import Matrix, row_totals, rows_scaled, sample_rows, values_of

_LARGEST_LOG = 30  # no logarithm of a count, to any usual base, is larger


@dataclass(frozen=True, eq=False)
class Genes:
    values: Matrix
    """A row for each point and a column for each name, as stored: a NumPy array or a SciPy `csr_array`."""
    names: tuple[str, ...]
    entry: str
    """Where they came from: "X" or "raw"."""
    ids: tuple[str, ...] = ()
    """The file's own name for each gene, where `names` holds symbols in their place."""
    total: float | None = None
    """If the values are counts, the total that each cell is scaled to before cells are compared."""

    def take(self, rows: Ints) -> "Genes":
        return replace(self, values=self.values[rows])

    def normalized(self) -> Matrix:
        """Values that can be compared between cells, however deeply each was sequenced."""
        return self.values if self.total is None else log_normalized(self.values, self.total)


def are_counts(matrix: Matrix) -> bool:
    """Whether genes' values still need their logarithm taken.

    They do if they are whole, or are mostly small with a long tail, as estimated counts and TPM are.
    """
    values = values_of(sample_rows(matrix))
    values = values[np.isfinite(values)]
    if not len(values) or values.min() < 0 or values.max() <= 1:
        return False
    return bool((values % 1 == 0).all() or values.max() > _LARGEST_LOG)


def median_total(counts: Matrix) -> float:
    """Of the cells that have any counts."""
    totals = row_totals(counts)
    totals = totals[np.isfinite(totals) & (totals > 0)]
    return float(np.median(totals)) if len(totals) else 1.0


def log_normalized(counts: Matrix, total: float) -> Matrix:
    """log(1 + x) of the counts, once each row is scaled to add up to `total`. Sparse counts stay sparse."""
    totals = row_totals(counts)
    with np.errstate(invalid="ignore"):
        scaled = rows_scaled(counts, total / np.where(totals > 0, totals, np.inf))
        np.log1p(values_of(scaled), out=values_of(scaled))
    return scaled
