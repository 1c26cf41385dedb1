"""Things about the numbers that shape the map, and that whoever saved them may not know."""

import numpy as np

from reseed._util.arrays import Ints
from reseed._util.matrices import column_variances, finite_rows, row_of, sample_rows, zero_rows
from reseed.prepare.recognition import is_pairwise
from reseed.space import Space
from reseed.space.outliers import GAP, far_rows
from reseed.space.reading import Advice, listing

BAD_VALUE = "a value that is missing (NaN), infinite or too large for float32"
_NAMED = 4  # rows, in one warning


def warnings_about(space: Space) -> list[str]:
    """For a space whose preparation is known."""
    found = [*_unmapped(space), *_pairwise_table(space)]
    if space.reading.prepare == "standardize":
        found += [*_filled(space), *_far_values(space)]
    elif not space.preparation:
        found += [*_far_values(space), *_offset_column(space), *_zeros(space)]
    return found


def _unmapped(space: Space) -> list[str]:
    if not len(rows := space.unmapped):
        return []
    cause = {"standardize": "too many missing values", "counts": "no counts, or a missing one"}.get(
        space.reading.prepare, BAD_VALUE if space.reading.text_column is None else "a missing or blank text"
    )
    return [f"Not mapped, and in no cluster: {_count(rows)} with {cause} ({_named(space, rows)})."]


def _filled(space: Space) -> list[str]:
    rows = np.setdiff1d(np.flatnonzero(~finite_rows(space.stored)), space.unmapped)
    return [f"Filled in the missing values of {_count(rows)} ({_named(space, rows)})."] if len(rows) else []


def _zeros(space: Space) -> list[str]:
    rows = np.flatnonzero(zero_rows(space.stored))
    if not len(rows) or space.metric != "cosine":
        return []
    return [f"Kept {_count(rows)} of zeros. A zero vector has cosine 0 with every row."]


def _far_values(space: Space) -> list[str]:
    if (far := far_rows(space.prepared, without=space.unmapped)) is None:
        return []
    places = []
    for row in far.rows[:_NAMED]:
        column = int(
            np.abs(row_of(space.prepared, row) - far.middle.astype(float))[: space.shape[1]].argmax()
        )
        value = row_of(space.stored, row)[column]
        places.append(f"{_row_name(space, row)} has {value:.6g} in {_column(space, column)}")
    more = ", ..." * (len(far.rows) > len(places))
    count = "One row lies" if len(far.rows) == 1 else f"{len(far.rows):,} rows lie"
    return [
        f"{count} over {GAP} times further out than any other: {listing(places)}{more}. "
        "If such a value stands for a missing one, leave it blank. Euclidean maps draw it nearer than it is."
    ]


def _offset_column(space: Space) -> list[str]:
    """Cosine measures from the origin, so a large, nearly constant column gives all rows one direction."""
    sample = sample_rows(space.stored)
    sample = sample[np.flatnonzero(finite_rows(sample))]
    if space.metric != "cosine" or not sample.shape[0]:
        return []
    means, spreads = np.abs(sample.mean(axis=0, dtype=np.float64)), np.sqrt(column_variances(sample))
    column, others = int(means.argmax()), np.sort(np.hypot(means, spreads))[:-1]
    if not 0 < GAP * max(np.linalg.norm(others), spreads[column]) < means[column]:
        return []
    fact = (
        f"Every row has about {row_of(sample, 0)[column]:.6g} in {_column(space, column)}, which dwarfs the "
        "rest, so under cosine all rows point the same way"
    )
    return [Advice(fact, ". Leave it out, or standardise the columns with {}.", "prepare")]


def _pairwise_table(space: Space) -> list[str]:
    if not (kind := is_pairwise(space.stored)):
        return []
    return [
        f"The table is square and symmetric, so it seems to hold {kind} and not vectors. Each row was used "
        f"as a vector, which keeps groups but not those {kind}: open the vectors behind it if you have them."
    ]


def _count(rows: Ints) -> str:
    return f"{len(rows):,} row{'s' * (len(rows) != 1)}"


def _named(space: Space, rows: Ints) -> str:
    return ", ".join([_row_name(space, row) for row in rows[:_NAMED]] + ["..."] * (len(rows) > _NAMED))


def _row_name(space: Space, row: int) -> str:
    return f"row {row + 1}" + (f" ({space.labels[row][:30]!r})" if space.labels else "")


def _column(space: Space, column: int) -> str:
    return space.dimension_names[column] if space.dimension_names else f"dimension {column + 1}"
