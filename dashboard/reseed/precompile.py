"""Compile Reseed's kernels ahead of need, and audit the built-in sets into the cache."""

import argparse
import contextlib
import threading
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from reseed._util.aside import start_children
from reseed._util.threads import run_all, thread_count
from reseed.maps.cache import MapCache
from reseed.maps.copies import copies_of, with_copies
from reseed.maps.neighbors import among_all_pairs, exact_neighbors
from reseed.maps.run import Run
from reseed.maps.settings import settings_for
from reseed.maps.tsne.affinity import affinities
from reseed.maps.tsne.head_start import compile_descent
from reseed.maps.umap_process import fit_umap
from reseed.sources import BUILT_IN, load
from reseed.space.subset import choose, default_subset
from reseed.study import Study
from reseed.trust.judge import Judge


def precompile() -> None:
    """Take three small clumps through all that an audit does."""
    points = (np.random.default_rng(0).normal(size=(90, 30)) + np.tile(15 * np.eye(3, 30), (30, 1))).astype(
        "f4"
    )
    neighbors, layout = exact_neighbors(points, 30), points[:, :2].copy()
    affinities(neighbors, 5)
    judge = Judge(points, neighbors, metric="euclidean", perplexities=[5], seeds=[0, 1])
    for seed in (0, 1):
        judge.add(Run(5, seed), layout)
    judge.clusters(layout, Run(5, 0))
    judge.summary()
    compile_descent()  # last, since it waits for any child that is compiling it
    with_copies(neighbors, copies_of(points), 30)
    for precision in (np.float32, np.float64):
        among_all_pairs(points, 5, precision)
    among_all_pairs(csr_array(points), 5, np.float64)


def audit_built_in(name: str) -> None:
    """Leave in the cache what the page first shows of a built-in set."""
    whole, threads = load(name), thread_count()
    space = whole.take(choose(whole, default_subset(whole)).rows)
    study = Study(space, settings_for(len(space), metric=whole.metric), cache=MapCache(), threads=threads)
    run_all(study.finish, study.settings.runs(), threads)
    study.layout(None)
    study.groups()


@cache
def in_background(children: int = 0) -> None:
    """Once in a process. With the code on disk, this loads it and the libraries that a fit imports.

    So many `children` then do the same, and take the work that is done aside.
    """

    def attempt() -> None:
        with contextlib.suppress(MemoryError, RuntimeError):  # no thread can start while Python exits
            precompile()
            if children:
                start_children(children, precompile)

    threading.Thread(target=attempt, name="reseed-precompile", daemon=True).start()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m reseed.precompile", description=__doc__)
    parser.add_argument("--umap", action="store_true", help="UMAP's too, which takes about a minute")
    umap = parser.parse_args().umap
    print("Compiling Reseed for this machine...", flush=True)
    precompile()
    for name in BUILT_IN:
        audit_built_in(name)
    for n in (300, 5_000) if umap else ():  # UMAP has other code for larger data
        fit_umap(exact_neighbors(np.random.default_rng(0).random((n, 3), "f4"), 14), 0, 2, lambda: None)


if __name__ == "__main__":
    main()
