"""A table of single cells as sequencing pipelines write it, with a row for each gene."""

import re
from collections.abc import Sequence

import numpy as np

from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, dense
from reseed.sources import limits
from reseed.sources.table.columns import Column
from reseed.sources.table.model import unique_names
from reseed.space import Space
from reseed.space.genes import Genes
from reseed.space.reading import Advice
from reseed.space.sparse import stays_sparse

# Shorter runs are k-mers and longer ones are whole sequences, and both are dimensions.
_BARCODE = re.compile(r"(?<![ACGT])(?:[ACGT]{12,32}|[ACGT]{6,11}[-_+.]?[ACGT]{6,11}[-_.]\w+)(?![ACGT])")
_TRANSPOSED = "The headings are cell barcodes, so the table was transposed: each column is a point"
_GENE_ID = re.compile(r"ENS[A-Z]*G\d+|FBgn\d|WBGene\d")


def cell_columns(columns: Sequence[Column]) -> list[Column]:
    """The columns that are cells, if nearly all the numbers stand under barcodes."""
    numeric = [column for column in columns if column.kind == "number"]
    cells = [column for column in numeric if _BARCODE.search(column.name)]
    return cells if len(cells) > 2 and len(cells) >= 0.8 * len(numeric) else []


def transposed(cells: Sequence[Column], columns: Sequence[Column]) -> Space:
    """A point for each barcode. Genes go by their symbols, if there is a column of them beside their ids."""
    texts = [column for column in columns if column.kind == "text"]
    named = min(texts, key=lambda column: bool(_GENE_ID.match(str(column.cells.iloc[0]))), default=None)
    counts = _counts(cells)
    names = tuple(unique_names(named.texts())) if named else ()
    return Space(
        counts,
        [column.name for column in cells],
        warnings=[Advice(_TRANSPOSED, ". To map the rows instead, set {}.", "vector_columns")],
        dimension_names=names,
        genes=Genes(counts, names, "X") if names else None,
    )


def _counts(cells: Sequence[Column]) -> Matrix:
    """Built without its zeros, since most of a large table is zeros. A blank is a count of none."""
    with IMPORTING:
        from scipy.sparse import csr_array

    limits.check_shape(len(cells), len(cells[0].values), sparse=True)
    genes = [np.flatnonzero(np.abs(column.values) > 0).astype(np.int32) for column in cells]
    values = [column.values[own].astype(np.float32) for column, own in zip(cells, genes, strict=True)]
    starts = np.cumsum([0, *map(len, genes)])
    counts = csr_array(
        (np.concatenate(values), np.concatenate(genes), starts), (len(cells), len(cells[0].values))
    )
    return counts if stays_sparse(counts) else dense(counts)
