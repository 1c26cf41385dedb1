"""What a whole audit costs, and where the time goes. Run it on a quiet machine.

    python benchmarks/audit.py price mnist.npz [--points 1000 10000]
    python benchmarks/audit.py growth mnist.npz [--points 12000 24000 48000]
    python benchmarks/audit.py search mnist.npz [--points 12500 25000 50000]
    python benchmarks/audit.py cluster mnist.npz [--points 10000]

`price` is the processor time of `audit` with its list, on one thread and with no cache, in fits of
Intel's t-SNE: the medians of rounds in which they take turns. `growth` takes one map apart. `cluster` gives
wall times here and on a Dask cluster of this machine's cores. Needs the `bench` extra,
and `dask` for the last. `search` times the neighbours where all pairs must be compared: in noise, and in
sparse rows.
"""

import os

os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))

import argparse
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from digit_data import mnist_rows
from sparse_data import tf_idf, word_counts
from speed import ROUNDS, intel, timed

import reseed
from reseed._util.threads import run_all, thread_count
from reseed.maps.remote import Remote, cluster_at
from reseed.maps.settings import settings_for
from reseed.maps.sweep import Sweep
from reseed.maps.tsne.descent import default_steps
from reseed.precompile import precompile
from reseed.study import Study


def stages(rows: np.ndarray, remote: Remote | None = None) -> dict[str, Callable[[], object]]:
    """An audit, in order."""
    study = Study(reseed.load(rows), settings_for(len(rows)), fitter=remote)
    runs, slots = study.settings.runs(), remote.slots if remote else 1
    return {
        "Neighbours": lambda: study.sweep.graph.neighbors(1),
        "25 maps": lambda: run_all(study.sweep.compute, runs, slots),
        "Their trees": lambda: run_all(study.finish, runs, 1),
        "The list": study.consensus,
    }


def print_row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def price(data: list[np.ndarray]) -> None:
    print_row("Points", *stages(data[0]), "Peer", "Price")
    intel(data[0][:100])  # load its library
    for rows in data:
        rounds = [
            [*(timed(stage)[0] for stage in stages(rows).values()), timed(intel, rows)[0]]
            for _ in range(ROUNDS)
        ]
        *ours, theirs = np.median(rounds, axis=0)
        print_row(f"{len(rows):,}", *ours, theirs, np.median([sum(one[:-1]) for one in rounds]) / theirs)


def growth(data: list[np.ndarray]) -> None:
    print_row("Points", "Neighbours", "Affinities", "Steps", "Descent", "ms a step")
    found = []
    for rows in data:
        sweep, steps = (
            Study(reseed.load(rows), settings_for(len(rows), perplexities=[30])).sweep,
            default_steps(len(rows)),
        )
        search, weights = timed(sweep.graph.neighbors, 1)[0], timed(sweep.graph.affinities, 30)[0]
        descent = timed(sweep.compute, sweep.settings.home)[0]
        found.append((search, weights, steps, descent, 1000 * descent / steps))
        print_row(f"{len(rows):,}", *found[-1])
    more = math.log(len(data[-1]) / len(data[0]))
    print_row(
        "Power of n",
        *(math.log(last / first) / more for first, last in zip(found[0], found[-1], strict=True)),
    )


def search(data: list[np.ndarray]) -> None:
    print_row("Points", "Noise, 100-d", "TF-IDF of 80 words in 30,000")
    for n in map(len, data):
        rng = np.random.default_rng(0)
        kinds = (
            rng.standard_normal((n, 100), np.float32),
            tf_idf(word_counts(rng, rng.poisson(80, n), 30_000)),
        )
        graphs = (Sweep(reseed.load(rows).prepared, settings_for(n)).graph for rows in kinds)
        print_row(f"{n:,}", *(timed(graph.neighbors, 1)[0] for graph in graphs))


def cluster(data: list[np.ndarray]) -> None:
    from distributed import LocalCluster

    def wall(work: Callable[[], Any]) -> str:
        start, own = time.perf_counter(), time.process_time()
        work()
        return f"{time.perf_counter() - start:.1f} ({time.process_time() - own:.1f})"

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=thread_count(), **options) as workers,
        cluster_at(workers.scheduler_address) as remote,
    ):
        for stage in stages(data[0][:500], remote).values():  # the workers import and compile
            stage()
        print_row("Seconds (of them, in this process)", *stages(data[0]))
        for rows in data:
            for name, fitter in (("one thread", None), (f"{thread_count()} workers", remote)):
                print_row(f"{len(rows):,} points, {name}", *map(wall, stages(rows, fitter).values()))


if __name__ == "__main__":
    points = {price: [1_000, 10_000], growth: [12_000, 24_000, 48_000], cluster: [10_000]}
    points[search] = [12_500, 25_000, 50_000]
    parts = {part.__name__: part for part in points}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("mnist", type=Path, help="an .npz file that holds MNIST images")
    parser.add_argument("--points", type=int, nargs="+")
    arguments = parser.parse_args()
    precompile()
    reseed.audit(mnist_rows(arguments.mnist, 500), cache=False).consensus()  # load the rest
    part = parts[arguments.part]
    part([mnist_rows(arguments.mnist, n) for n in arguments.points or points[part]])
