"""Counts of genes in cells, prepared as scanpy's tutorial does: normalised, logged, cut and reduced."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, column_variances, dense, row_blocks, values_of
from reseed.errors import InputError
from reseed.space.genes import are_counts, log_normalized, median_total, row_totals
from reseed.space.preparation import Preparation
from reseed.space.subset import sample_of

GENES, COMPONENTS = 2_000, 50
_MOST_CELLS = 20_000  # that the genes and components are learnt from


@dataclass(frozen=True, eq=False)
class Counts(Preparation):
    total: float | None
    """What each row is scaled to add up to, or None if the values are logarithms already."""
    genes: Ints
    """The columns that are kept, rising."""
    means: Floats
    components: Floats | None
    """A column for each principal component, or None if the genes are too few to need any."""
    width: int
    of_genes: bool

    @property
    def kind(self) -> str:
        return "counts"

    @property
    def sentence(self) -> str:
        row, columns = ("cell", "genes") if self.of_genes else ("row", "columns")
        steps = [] if self.total is None else [f"each {row}'s counts are scaled to the same total and logged"]
        if self.components is not None:
            kept = f"the {len(self.genes):,} {columns}" + " that vary most" * (len(self.genes) < self.width)
            steps.append(f"{kept} are reduced to {self.components.shape[1]} principal components")
        text = ", and ".join(steps) or "the values are logarithms already, and are only centred"
        return f"{text[0].upper()}{text[1:]}."

    @property
    def metric(self) -> str:
        return "euclidean"

    def usable(self, stored: Matrix) -> Mask:
        return _have_counts(stored)

    def apply(self, stored: Matrix, metadata: pd.DataFrame) -> Floats:
        blocks = (_logged(block, self.total)[:, self.genes] for block in row_blocks(stored))
        if self.components is None:
            return np.vstack([dense(block) for block in blocks]) - self.means
        return np.vstack([block @ self.components for block in blocks]) - self.means @ self.components


def learn(stored: Matrix, *, of_genes: bool) -> Counts:
    if (values_of(stored) < 0).any():
        raise InputError(
            "Counts cannot be negative, and some of these values are: choose another preparation."
        )
    cells = sample_of(np.flatnonzero(_have_counts(stored)), _MOST_CELLS, 0)
    if not len(cells):
        raise InputError("No row has any counts: choose other columns, or another preparation.")
    sample = stored if len(cells) == stored.shape[0] else stored[cells]
    values = values_of(sample)
    logged_already = not are_counts(sample) and values.max() > 1
    total = None if logged_already else median_total(sample)
    logged = _logged(sample, total)
    variances = column_variances(logged)
    genes = np.sort(np.argsort(-variances, kind="stable")[:GENES])
    logged = logged[:, genes]
    means = np.ravel(logged.mean(axis=0, dtype=np.float64)).astype(np.float32)
    reduces = len(genes) > COMPONENTS and variances.any()
    return Counts(total, genes, means, _components(logged) if reduces else None, stored.shape[1], of_genes)


def _have_counts(stored: Matrix) -> Mask:
    with np.errstate(invalid="ignore"):
        totals = row_totals(stored)
    return np.isfinite(totals) & (totals > 0)


def _logged(values: Matrix, total: float | None) -> Matrix:
    return values if total is None else log_normalized(values, total)


def _components(logged: Matrix) -> Floats:
    with IMPORTING:
        from sklearn.decomposition import PCA

    if logged.shape[0] <= 2 * COMPONENTS:
        model = PCA(min(COMPONENTS, logged.shape[0] - 1), svd_solver="full").fit(dense(logged))
    else:  # ARPACK centres sparse values without filling them in
        model = PCA(COMPONENTS, svd_solver="arpack", random_state=0).fit(logged)
    return np.ascontiguousarray(model.components_.T, np.float32)
