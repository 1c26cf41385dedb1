"""The name of one map in a sweep."""

from typing import NamedTuple


class Run(NamedTuple):
    """One fit. For UMAP, `perplexity` holds `n_neighbors`."""

    perplexity: float
    seed: int
