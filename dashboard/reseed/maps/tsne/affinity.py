"""How strongly each pair of points attracts at one perplexity."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack

from reseed._util.arrays import Ints
from reseed._util.imports import IMPORTING
from reseed.maps.neighbors import Neighbors
from reseed.maps.tsne.attraction import Springs, lay_out

NEIGHBORS_PER_PERPLEXITY = 3  # van der Maaten, "Accelerating t-SNE using tree-based algorithms", 2014
_BLOCK = 4_096  # rows that are in float64 at once
_NEGLIGIBLE = 1e-9  # of a row's weight; far smaller values become subnormal floats, which are slow
_SAMPLED = 11  # times the root of the perplexity: about how many of a point's springs are sampled
_WORTH_SAMPLING = 0.5  # of the springs, at most


class Affinities(NamedTuple):
    """The springs of a map, with the points renumbered so that their rows pack tightly."""

    springs: Springs
    rows: Ints
    """Point i of the springs is row `rows[i]` of the space."""
    sample: Springs | None = None
    """Far fewer springs that pull about as all do."""


def neighbors_needed(perplexity: float, n: int) -> int:
    return min(n - 1, math.ceil(NEIGHBORS_PER_PERPLEXITY * perplexity))


def joint_probabilities(
    neighbors: Neighbors, perplexity: float, threads: int = 1, tick: Callable[[], None] = lambda: None
) -> csr_matrix:
    """t-SNE's symmetric matrix P, in float32. It sums to 1."""
    with IMPORTING:
        from openTSNE.affinity import joint_probabilities_nn

    n = len(neighbors.rows)
    k = neighbors_needed(perplexity, n)

    def conditional(first: int) -> csr_matrix:
        tick()
        squared = neighbors.distances[first : first + _BLOCK, :k].astype(np.float64) ** 2
        # A row's affinities do not change when its squared distances are shifted or scaled. On a scale
        # of 0 to 1 the search for the bandwidth is short, and the nearest neighbour cannot underflow.
        squared -= squared[:, :1]
        squared /= np.where(squared[:, -1:] > 0, squared[:, -1:], 1)
        rows = neighbors.rows[first : first + _BLOCK, :k].copy()  # openTSNE may sort them in place
        block = joint_probabilities_nn(rows, np.sqrt(squared), [perplexity], False, n_reference_samples=n)
        return (block * (len(rows) / (2 * n))).astype(np.float32)

    with ThreadPoolExecutor(threads) as pool:
        half = vstack(list(pool.map(conditional, range(0, n, _BLOCK))), format="csr")
    return (half + half.T).tocsr()


def affinities(
    neighbors: Neighbors, perplexity: float, threads: int = 1, tick: Callable[[], None] = lambda: None
) -> Affinities:
    joint = joint_probabilities(neighbors, perplexity, threads, tick)
    n = joint.shape[0]
    joint.data[joint.data < _NEGLIGIBLE / n] = 0
    joint.eliminate_zeros()
    rows = np.argsort(-np.diff(joint.indptr), kind="stable")
    joint = joint[rows]
    joint.indices = np.argsort(rows).astype(joint.indices.dtype)[joint.indices]
    sample = sampled(joint, perplexity)
    return Affinities(
        lay_out(joint), rows, lay_out(sample) if sample.nnz < _WORTH_SAMPLING * joint.nnz else None
    )


def sampled(joint: csr_matrix, perplexity: float) -> csr_matrix:
    """The strong springs, and weak ones drawn by their strength and raised to make up for the rest.

    A pair's lot is the product of its points' lots, modulo 2^32, so the sample is symmetric.
    """
    n = joint.shape[0]
    least = np.float32(1 / (n * _SAMPLED * math.sqrt(perplexity)))
    lots = np.random.default_rng(round(perplexity)).integers(2**32, size=n, dtype=np.uint32) | 1
    drawn = np.repeat(lots, np.diff(joint.indptr)) * lots[joint.indices]
    kept = np.flatnonzero(np.multiply(drawn, least / 2**32, dtype=np.float32) < joint.data)
    parts = np.maximum(joint.data[kept], least), joint.indices[kept], np.searchsorted(kept, joint.indptr)
    return csr_matrix(parts, joint.shape)
