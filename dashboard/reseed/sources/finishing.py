"""The last step for every source: float32, a preparation, and the rows that cannot be mapped."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reseed._util.matrices import is_sparse
from reseed.errors import InputError
from reseed.prepare.choice import preparation_for
from reseed.prepare.recognition import holds_genes, need_normalizing
from reseed.sources import limits, oddities
from reseed.sources.corrections import Corrections
from reseed.space import Space
from reseed.space.genes import Genes, median_total


def finish(space: Space, corrections: Corrections) -> Space:
    """Make what a reader found, which may have any number type and gaps, into a true space. No row is lost.

    A space that has been here before keeps its preparation, unless `corrections` asks for one.
    """
    if 0 in space.shape:
        raise InputError("There are no vectors: the table is empty.")
    metadata = space.metadata if len(space.metadata) else pd.DataFrame(index=pd.RangeIndex(len(space)))
    space = replace(_as_float32(space), metadata=metadata)
    preparation, categories = space.prepared_by, tuple(corrections.category_columns or ())
    if preparation is None or corrections.prepare or categories:
        preparation = preparation_for(space, corrections.prepare or "auto", categories)
        space = noted(_with_genes(space), prepare=preparation.kind, category_columns=categories)
    is_new = preparation is not space.prepared_by
    space = replace(
        space, prepared_by=preparation, unmapped=np.flatnonzero(~preparation.usable(space.stored))
    )
    if not len(space.mappable):
        raise InputError(
            f"Every row has {oddities.BAD_VALUE}: fill in or rescale the values, or choose other columns."
        )
    found = oddities.warnings_about(space) if is_new else []
    return replace(space, warnings=list(dict.fromkeys([*space.warnings, *found])))


def warned(space: Space, *warnings: str) -> Space:
    return replace(space, warnings=[*space.warnings, *warnings])


def noted(space: Space, **facts: object) -> Space:
    """The space with more fields of its reading filled in."""
    return replace(space, reading=replace(space.reading, **facts))  # type: ignore[arg-type]


def _as_float32(space: Space) -> Space:
    vectors = space.stored
    if is_sparse(vectors) or (vectors.dtype == np.float32 and vectors.flags.c_contiguous):
        return space
    limits.check_new(*space.shape)
    with np.errstate(over="ignore"):
        return replace(space, stored=np.ascontiguousarray(vectors, dtype=np.float32))


def _with_genes(space: Space) -> Space:
    """Markers are found among normalised values, whatever is mapped."""
    genes = space.genes
    if genes is None and holds_genes(space):
        genes = Genes(space.stored, space.dimension_names, "X")
    if genes and genes.total is None and need_normalizing(genes.values):
        genes = replace(genes, total=median_total(genes.values))
    return replace(space, genes=genes)
