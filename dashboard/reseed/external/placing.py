"""Put a foreign map on the rows that a sweep maps, and check that it is a map of those rows."""

from dataclasses import dataclass, replace

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import Matrix, fullest_columns, unit_rows
from reseed.errors import InputError
from reseed.external.pairing import Paired
from reseed.maps.neighbors import exact_neighbors
from reseed.space import Space
from reseed.space.geometry import as_points
from reseed.space.subset import MAPPED_WHOLE, Subset, choose, default_subset

RELATED = 0.6
"""Rows that are paired wrongly reach an agreement of 0.5, and t-SNE of pure noise about 0.7."""
_TRIAL_ROWS, _NEIGHBORS, _STRANGERS = 300, 5, 200
_SAME_COLUMN = 0.9999  # the correlation, which allows for rounding


@dataclass(frozen=True, eq=False)
class ForeignMap:
    """Stands in for a `Run`. Its clusters are judged against the whole sweep, and it is never evidence."""

    name: str
    layout: Floats
    """One row for each point of the study, as given: not turned to face the sweep's maps."""
    matched: str
    agreement: float
    """The chance that a point's neighbour in the full space is nearer on the map than a random point."""
    warnings: tuple[str, ...]


def subset_on(paired: Paired, whole: Space, subset: Subset | None) -> Subset:
    """The rows to sweep: the usual choice, made among those that the map shows."""
    shown = paired.rows
    if not len(shown):
        raise InputError(f"No row of the vectors has coordinates in {paired.name}.")
    if len(shown) == len(whole.mappable):
        return subset or default_subset(whole)
    if subset or len(shown) > MAPPED_WHOLE:
        shown = _choose_among(shown, whole, subset, paired.name)
    return Subset("rows", len(shown), rows=tuple(shown.tolist()))


def _choose_among(shown: Ints, whole: Space, subset: Subset | None, name: str) -> Ints:
    if subset is None or subset.kind in ("first", "sample", "filter"):
        part = whole.take(shown)
        return shown[choose(part, subset or default_subset(part)).rows]
    # These name rows of the whole space. A neighbourhood reaches as far as it must to find enough.
    near = subset.kind == "near"
    rows = choose(whole, replace(subset, count=len(whole)) if near else subset).rows
    if not len(rows := rows[np.isin(rows, shown)]):
        raise InputError(
            f"None of the chosen rows has coordinates in {name}: choose others, or close that map."
        )
    return rows[: subset.count] if near else rows


def place(paired: Paired, rows: Ints, vectors: Matrix, metric: str) -> ForeignMap:
    """The map of `rows`, which all have coordinates. `vectors` are theirs."""
    layout = np.ascontiguousarray(paired.points[rows])
    if (layout == layout[0]).all():
        raise InputError(f"All the points of {paired.name} are in one place, so it has no clusters to judge.")
    agreement = _agreement(as_points(vectors, metric), layout.astype(np.float64))
    warnings = list(paired.warnings)
    if agreement < RELATED:
        warnings.append(
            f"Neighbours in {paired.name} look unrelated to the vectors' own: a true neighbour is nearer "
            f"than a random point {agreement:.0%} of the time, where chance gives 50%. The rows were paired "
            f"{paired.matched}: check that it is a map of these vectors."
        )
    if vectors.shape[1] > 2 and _is_among(layout, vectors):
        warnings.append(
            f"The coordinates of {paired.name} are also two dimensions of the vectors. Unless they belong "
            "there, as principal components do, the map vouches for itself: leave them out of the vectors."
        )
    return ForeignMap(paired.name, layout, paired.matched, agreement, tuple(warnings))


def _is_among(layout: Floats, vectors: Matrix) -> bool:
    """Whether each coordinate is a dimension of the vectors, at any scale."""
    step = max(1, len(layout) // _TRIAL_ROWS)
    sample = fullest_columns(vectors[::step], _TRIAL_ROWS)  # a coordinate is seldom zero
    axes, dimensions = (unit_rows((rows - rows.mean(axis=0)).T) for rows in (layout[::step], sample))
    return bool((np.abs(axes @ dimensions.T).max(axis=1) > _SAME_COLUMN).all())


def _agreement(points: Matrix, layout: Floats) -> float:
    n, random = len(layout), np.random.default_rng(0)
    trial = random.permutation(n)[:_TRIAL_ROWS]
    near = exact_neighbors(points, max(1, min(_NEIGHBORS, n // 10)), of=trial).rows
    others = (trial[:, None] + random.integers(1, n, (len(trial), _STRANGERS))) % n
    to_near, to_others = (
        np.linalg.norm(layout[rows] - layout[trial, None], axis=2) for rows in (near, others)
    )
    return float(np.mean(np.sign(to_others[:, None, :] - to_near[:, :, None])) + 1) / 2
