"""How strongly each pair of points attracts at one perplexity."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from reseed.arrays import Ints
from reseed.maps.neighbors import Neighbors
from reseed.maps.tsne.attraction import Springs, lay_out

NEIGHBORS_PER_PERPLEXITY = 3  # van der Maaten, "Accelerating t-SNE using tree-based algorithms", 2014
_NEGLIGIBLE = 1e-9  # of a row's weight; far smaller values become subnormal floats, which are slow


class Affinities(NamedTuple):
    """The springs of a map, with the points renumbered so that their rows pack tightly."""

    springs: Springs
    rows: Ints
    """Point i of the springs is row `rows[i]` of the space."""


def neighbors_needed(perplexity: float, n: int) -> int:
    return min(n - 1, math.ceil(NEIGHBORS_PER_PERPLEXITY * perplexity))


def joint_probabilities(neighbors: Neighbors, perplexity: float) -> csr_matrix:
    """t-SNE's symmetric matrix P, which sums to 1."""
    from openTSNE.affinity import joint_probabilities_nn

    k = neighbors_needed(perplexity, len(neighbors.rows))
    squared = neighbors.distances[:, :k].astype(np.float64) ** 2
    # A row's affinities do not change when its squared distances are shifted or scaled. On a scale
    # of 0 to 1 the search for the bandwidth is short, and the nearest neighbour cannot underflow.
    squared -= squared[:, :1]
    squared /= np.where(squared[:, -1:] > 0, squared[:, -1:], 1)
    # The copy matters: openTSNE's matrix shares, and may sort, the array of neighbours.
    return joint_probabilities_nn(neighbors.rows[:, :k].copy(), np.sqrt(squared), [perplexity]).tocsr()


def affinities(neighbors: Neighbors, perplexity: float) -> Affinities:
    joint = joint_probabilities(neighbors, perplexity).astype(np.float32)
    n = joint.shape[0]
    joint.data[joint.data < _NEGLIGIBLE / n] = 0
    joint.eliminate_zeros()
    rows = np.argsort(-np.diff(joint.indptr), kind="stable")
    joint = joint[rows]
    joint.indices = np.argsort(rows).astype(joint.indices.dtype)[joint.indices]
    return Affinities(lay_out(joint), rows)
