"""Turn vectors into points whose plain Euclidean distance follows the chosen metric."""

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.matrices import Matrix, is_sparse, unit_rows
from reseed._util.room import check_room
from reseed.errors import InputError
from reseed.space.outliers import drawn_in, far_rows
from reseed.space.sparse import sparse_points

METRICS = ("cosine", "euclidean")
_WORKING_BYTES = 16  # for each value: the points, their float64 copy in the search, and PCA's centred one


def usual_metric(dimensions: int) -> str:
    """Cosine, except for points in a line, plane or room, where direction alone says too little."""
    return "cosine" if dimensions > 3 else "euclidean"


def as_points(vectors: Matrix, metric: str) -> Matrix:
    """The float32 points that maps and checks work on.

    Under cosine they are unit vectors, so that squared distance is 2 - 2 cosine. Zero vectors get
    a dimension of their own: that gives them cosine 0 with every other vector, where at the origin
    they would be everybody's near neighbour. Under Euclidean distance the points are centred and
    scaled as a whole, which keeps every ratio of distances and makes float32 safe. Only a row so far
    out that float32 could no longer tell the others apart is drawn in. Sparse vectors give sparse points.
    """
    if is_sparse(vectors):
        return sparse_points(vectors, metric)
    rows, dimensions = vectors.shape
    check_room(_WORKING_BYTES * vectors.size, f"Mapping {rows:,} rows of {dimensions:,} dimensions")
    if metric == "cosine":
        points = unit_rows(vectors)
        zero = ~points.any(axis=1)
        if zero.any():
            points = np.column_stack([points, zero.astype(np.float32)])
        return np.ascontiguousarray(points)
    if far := far_rows(vectors):
        return np.ascontiguousarray(drawn_in(vectors, far), dtype=np.float32)
    centred = vectors - vectors.mean(axis=0, dtype=np.float64)
    centred /= np.sqrt(np.einsum("ij,ij->", centred, centred) / len(centred)) or 1.0
    return np.ascontiguousarray(centred, dtype=np.float32)


def check_mappable(points: Floats, dimensions: int, metric: str) -> None:
    """Refuse points that have nothing to show. `dimensions` is the width of the original vectors."""
    if metric == "cosine" and dimensions == 1:
        raise InputError(
            "The vectors have one dimension, so cosine sees only their sign: use the Euclidean metric."
        )
    if np.ptp(points, axis=0).max(initial=0) > 1e-6:
        return
    if metric == "cosine":
        raise InputError(
            f"All {len(points):,} rows are identical or point the same way, so cosine finds nothing to map. "
            "If a large constant column causes that, leave it out, standardise, or use the Euclidean metric."
        )
    raise InputError(f"All {len(points):,} rows are identical, so there is nothing to map.")
