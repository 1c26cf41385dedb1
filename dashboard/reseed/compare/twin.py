"""The noise twin: data with the same mean and covariance as a space, and no clusters."""

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.matrices import unit_rows
from reseed.space import Space
from reseed.space.sparse import stand_in

_BLOCK = 5_000  # rows


def gaussian_like(vectors: Floats, seed: int = 0) -> Floats:
    """As many rows, drawn from the Gaussian with the rows' mean and covariance."""
    n, rng = len(vectors), np.random.default_rng(seed)
    mean = vectors.mean(axis=0, dtype=np.float64)
    # R of a QR decomposition is a square root of the scatter matrix, also when that is singular.
    root = np.empty((0, vectors.shape[1]))
    for first in range(0, n, _BLOCK):
        stacked = np.vstack([root, vectors[first : first + _BLOCK] - mean])
        root = np.asarray(np.linalg.qr(stacked, mode="r"))
    root /= np.sqrt(n - 1)
    drawn = np.empty(vectors.shape, np.float32)
    for first in range(0, n, _BLOCK):
        block = drawn[first : first + _BLOCK]
        block[:] = mean + rng.standard_normal((len(block), len(root))) @ root
    return drawn


def noise_twin(space: Space, metric: str) -> Space:
    """Cosine sees only directions, so under it the twin is that of the rows at unit length.

    A Gaussian is never sparse, so sparse rows get the twin of their dense stand-in.
    """
    vectors = stand_in(unit_rows(space.prepared) if metric == "cosine" else space.prepared)
    return Space(
        gaussian_like(vectors),
        name=f"Noise twin of {space.name}",
        description="One Gaussian with the data's mean and covariance. There are no clusters to find.",
    )
