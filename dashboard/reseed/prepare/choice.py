"""Choose a space's preparation, and learn it."""

from collections.abc import Sequence

from reseed.prepare import bits, counts, measurements, recognition
from reseed.space import Space
from reseed.space.preparation import Preparation


def preparation_for(space: Space, kind: str = "auto", categories: Sequence[str] = ()) -> Preparation:
    """Learn how to prepare a space's rows.

    Args:
        space: Its `stored` is float32, and may have blanks.
        kind: A key of `PREPARATIONS`.
        categories: Columns of the metadata to add as features.

    Returns:
        What was learnt, which can be applied to these rows or to others with the same columns.
    """
    if kind == "auto":
        kind = recognition.kind_of(space, with_categories=bool(categories))
    learnt = Preparation()
    if kind == "standardize":
        learnt = measurements.learn(space.stored)
    elif kind == "counts":
        learnt = counts.learn(space.stored, of_genes=recognition.holds_genes(space))
    elif kind == "bits":
        learnt = bits.learn(space.stored)
    return measurements.with_categories(learnt, space, categories) if categories else learnt
