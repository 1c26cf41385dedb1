"""Counts of genes in cells, prepared as scanpy's tutorial does: normalised, logged, cut and reduced."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints, Mask
from reseed._util.imports import IMPORTING
from reseed._util.matrices import (
    Matrix,
    column_variances,
    dense,
    row_blocks,
    row_totals,
    rows_per_block,
    values_of,
)
from reseed.errors import InputError
from reseed.space.genes import are_counts, log_normalized, median_total
from reseed.space.preparation import Preparation
from reseed.space.subset import sample_of

GENES, COMPONENTS = 2_000, 50
_MOST_CELLS = 20_000  # that the genes and components are learnt from
_DEPTHS = 48  # at which the effect of depth is worked out; it is interpolated between them
_MANY_COUNTS = 25  # from this mean on, a Poisson count is nearly normal


@dataclass(frozen=True, eq=False)
class Counts(Preparation):
    total: float | None
    """What each row is scaled to add up to, or None if the values are logarithms already."""
    genes: Ints
    """The columns that are kept, rising."""
    components: Floats | None
    """A column for each principal component, or None if the genes are too few to need any."""
    log_depths: Floats
    """Logarithms of a row's total, rising."""
    centers: Floats
    """Where the average cell would land at each of those depths. Each row is measured from its own."""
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
        points = np.vstack(
            [dense(one) if self.components is None else one @ self.components for one in blocks]
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            log_depths = np.log(row_totals(stored))
        for column, center in zip(points.T, self.centers.T, strict=True):
            column -= np.interp(log_depths, self.log_depths, center)
        return points


def learn(stored: Matrix, *, of_genes: bool) -> Counts:
    if any((values_of(block) < 0).any() for block in row_blocks(stored)):
        raise InputError(
            "Counts cannot be negative, and some of these values are: choose another preparation."
        )
    cells = sample_of(np.flatnonzero(_have_counts(stored)), _MOST_CELLS, 0)
    if len(cells) < 2:
        raise InputError("Fewer than two rows have any counts: choose other columns, or another preparation.")
    sample = _sparse_rows(stored, cells)
    total = None if are_logged(sample) else median_total(sample)
    logged = _logged(sample, total)
    variances = column_variances(logged)
    genes = np.sort(np.argsort(-variances, kind="stable")[:GENES])
    logged = logged[:, genes]
    components = _components(logged) if len(genes) > COMPONENTS and variances.any() else None
    depths = row_totals(sample)
    log_depths = np.linspace(np.log(depths.min() / 4), np.log(depths.max() * 4), _DEPTHS)
    centers = np.tile(np.ravel(logged.mean(axis=0, dtype=np.float64)), (_DEPTHS, 1))
    if total is not None:
        shares = (1 / depths) @ sample[:, genes] / len(depths)
        expected = np.array([_expected_log(depth * shares, total / depth) for depth in np.exp(log_depths)])
        nearest = np.abs(np.log(depths)[:, None] - log_depths).argmin(axis=1)
        centers += expected - np.bincount(nearest, minlength=_DEPTHS) / len(depths) @ expected
    centers = centers if components is None else centers @ components
    return Counts(total, genes, components, log_depths, centers, stored.shape[1], of_genes)


def are_logged(values: Matrix) -> bool:
    """Whether values that are not negative are logarithms of counts already."""
    return not are_counts(values) and bool(np.nanmax(values_of(values)) > 1)


def _expected_log(means: Floats, scale: float) -> Floats:
    """The mean of log(1 + scale x) for Poisson counts x with these means.

    Scaling does not undo depth: a shallow cell has more zeros, so its logarithms are lower on average. Left
    in, that becomes the first component, and one kind of cell from two runs makes two islands.
    """
    counts, few = np.arange(1, 3 * _MANY_COUNTS), np.minimum(means, _MANY_COUNTS)[:, None]
    exact = (np.exp(-few) * np.cumprod(few / counts, axis=1)) @ np.log1p(scale * counts)
    nearly = np.log1p(scale * means) - scale**2 * means / (2 * (1 + scale * means) ** 2)
    return np.where(means < _MANY_COUNTS, exact, nearly)


def _sparse_rows(stored: Matrix, rows: Ints) -> Matrix:
    """Counts that were stored dense are mostly zeros too, and would be copied several times over."""
    with IMPORTING:
        from scipy.sparse import csr_array, vstack

    step = rows_per_block(stored)
    return vstack([csr_array(stored[rows[at : at + step]]) for at in range(0, len(rows), step)], format="csr")


def _have_counts(stored: Matrix) -> Mask:
    totals = row_totals(stored)
    return np.isfinite(totals) & (totals > 0)


def _logged(values: Matrix, total: float | None) -> Matrix:
    return values if total is None else log_normalized(values, total)


def _components(logged: Matrix) -> Floats:
    with IMPORTING:
        from sklearn.decomposition import PCA

    if logged.shape[0] <= 2 * COMPONENTS:
        model = PCA(min(COMPONENTS, logged.shape[0] - 1), svd_solver="full").fit(dense(logged))
    elif logged.shape[0] > GENES:  # the kept genes are seldom zero, and dense products are far quicker
        model = PCA(COMPONENTS, svd_solver="covariance_eigh").fit(dense(logged))
    else:  # ARPACK centres sparse values without filling them in
        model = PCA(COMPONENTS, svd_solver="arpack", random_state=0).fit(logged)
    return np.ascontiguousarray(model.components_.T, np.float32)
