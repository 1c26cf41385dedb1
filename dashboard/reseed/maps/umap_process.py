"""UMAP, run in a process of its own.

Its first fit compiles for a long time, and concurrent fits can abort a process. Kept
apart, it can delay no other work, can be cancelled, and takes nothing with it if it dies.
"""

import contextlib
import threading
from collections.abc import Callable

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.children import Children, Failed, Stopped, serve
from reseed._util.compiled import compile_on_demand, forgive_all_caches
from reseed.errors import FitError
from reseed.maps.neighbors import Neighbors

_TICK = 0.1  # seconds
_FAILED = "UMAP failed on this data ({}); t-SNE may still work."
_warm = threading.Event()
_first = threading.Lock()


def is_loaded() -> bool:
    """Whether a fit has finished, so that the next will not wait for the compiler."""
    return _warm.is_set()


def fit_umap(neighbors: Neighbors, seed: int, dimensions: int, tick: Callable[[], None]) -> Floats:
    """`tick` is called while waiting, and may raise to end the fit."""
    with contextlib.ExitStack() as stack:
        # One process compiles alone, and those that follow find its machine code on disk.
        while not _warm.is_set():
            if _first.acquire(timeout=_TICK):
                stack.callback(_first.release)
                break
            tick()
        if _warm.is_set():
            stack.close()
        try:
            layout = _children.call(_embed, neighbors, seed, dimensions, tick=tick)
        except Stopped:
            raise FitError("UMAP's process stopped unexpectedly; try again, or use t-SNE.") from None
        except Failed as error:
            raise FitError(_FAILED.format(error)) from None
        _warm.set()
    if not np.isfinite(layout).all():
        raise FitError(_FAILED.format("it gave coordinates that are not numbers"))
    return layout


def _main() -> None:
    forgive_all_caches()
    compile_on_demand()  # most of what UMAP and pynndescent declare is never called here
    serve()


_children = Children(_main)


def _embed(neighbors: Neighbors, seed: int, dimensions: int) -> Floats:
    from umap import UMAP

    n, k = neighbors.rows.shape
    itself = np.arange(n, dtype=np.int32)[:, None]
    graph = (
        np.hstack([itself, neighbors.rows]),
        np.hstack([np.zeros((n, 1), np.float32), neighbors.distances]),
    )
    model = UMAP(
        n_neighbors=k + 1,
        n_components=dimensions,
        init="random",
        random_state=seed,
        n_jobs=1,
        precomputed_knn=graph,
        compatibility_layout=False,
    )
    # Given the graph and a random start, UMAP reads nothing of the data but its length.
    return model.fit_transform(itself.astype(np.float32)).astype(np.float32)
