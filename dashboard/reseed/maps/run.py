"""One fit of a sweep: its name, and how to follow it."""

from collections.abc import Callable
from typing import NamedTuple

from reseed.arrays import Floats


class Run(NamedTuple):
    """One fit. For UMAP, `perplexity` holds `n_neighbors`."""

    perplexity: float
    seed: int


Watch = Callable[[float, Floats | None], None]
"""Called often during a fit with the share that is done and, if there is one, the map so far.

It stops the fit by raising `Cancelled`.
"""


def unwatched(share: float, layout: Floats | None) -> None:
    """The watch that does nothing."""
