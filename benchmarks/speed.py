"""Time per map and KL divergence against other t-SNE libraries, in one run.

    python benchmarks/speed.py mnist.npz [--points 1000 3000 10000] [--peers intel ...] [--rounds 3]

Time per map is five seeds at perplexity 30 on one thread, neighbours included, divided by five. Each
peer fits once, on one thread, from a random start. All take turns for some rounds, and the medians are
given. Every map is scored against the same affinities, from exact neighbours. Needs the `bench` extra.
"""

import os

os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import openTSNE
from digit_data import mnist_rows
from scipy.sparse import coo_matrix
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

import reseed
from reseed._util.compiled import kernel
from reseed.maps.graph import Graph
from reseed.maps.neighbors import Neighbors
from reseed.maps.tsne.affinity import joint_probabilities
from reseed.precompile import precompile

T = TypeVar("T")
SEEDS, ROUNDS = 5, 3


def intel(rows: np.ndarray) -> np.ndarray:
    """The fastest other t-SNE that we know. It is built for x86-64 only."""
    import daal4py
    from sklearnex.manifold import TSNE

    daal4py.daalinit(1)
    return TSNE(init="random", random_state=0).fit_transform(rows)


PEERS = {
    "intel": intel,
    "scikit-learn": TSNE(init="random", random_state=0).fit_transform,
    "openTSNE": openTSNE.TSNE(neighbors="annoy", initialization="random", random_state=0).fit,
}


@kernel
def total_closeness(x: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for i in range(len(x)):
        row = np.float32(0)
        for j in range(i):
            row += np.float32(1) / (np.float32(1) + (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2)
        total += row
    return 2 * total


def kl_divergence(joint: coo_matrix, layout: np.ndarray) -> float:
    x, y = np.array(np.asarray(layout).T, np.float32, order="C")
    stretch = 1 + (x[joint.row] - x[joint.col]) ** 2 + (y[joint.row] - y[joint.col]) ** 2
    p = joint.data.astype(np.float64)
    return float(p @ np.log(np.maximum(p, 1e-300) * stretch * total_closeness(x, y)))


def timed(work: Callable[..., T], *arguments: object) -> tuple[float, T]:
    """Processor time, which on one thread is the wall time of a quiet machine."""
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def five_maps(rows: np.ndarray) -> list[np.ndarray]:
    maps = reseed.sweep(rows, perplexities=[30], seeds=SEEDS, threads=1, cache=False)
    return [maps.layout(30, seed) for seed in range(SEEDS)]


def true_neighbors(rows: np.ndarray, k: int) -> Neighbors:
    distances, found = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(rows).kneighbors()
    return Neighbors(found, distances)


def recall(found: Neighbors, truth: Neighbors) -> float:
    return float(
        np.mean([np.isin(a, b).mean() for a, b in zip(found.rows[::20], truth.rows[::20], strict=True)])
    )


def compare(rows: np.ndarray, peers: list[str], rounds: int) -> None:
    truth = true_neighbors(rows, 90)
    joint = joint_probabilities(truth, 30).tocoo()
    sides = [five_maps, *(PEERS[name] for name in peers)]
    runs = zip(*([timed(side, rows) for side in sides] for _ in range(rounds)), strict=True)
    (seconds, maps), *others = ((statistics.median(run[0] for run in own), own[0][1]) for own in runs)
    ours, kl = seconds / SEEDS, np.mean([kl_divergence(joint, layout) for layout in maps])
    found = recall(Graph(rows, 90).neighbors(90), truth)
    print(f"| {len(rows):,} | Reseed (recall {found:.3f}) | {ours:.3f} | {kl:.3f} | | |", flush=True)
    for name, (theirs, layout) in zip(peers, others, strict=True):
        their_kl = kl_divergence(joint, layout)
        print(
            f"| | {name} | {theirs:.2f} | {their_kl:.3f} | {theirs / ours:.1f}x | {kl / their_kl - 1:+.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mnist", type=Path, help="an .npz file that holds MNIST images")
    parser.add_argument("--points", type=int, nargs="+", default=[1_000, 3_000, 10_000])
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=["intel"])
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    arguments = parser.parse_args()
    precompile()
    for name in arguments.peers:  # load its library
        PEERS[name](mnist_rows(arguments.mnist, 100))
    print(
        "| Points | Library | Seconds a map | KL | Reseed is faster by | Reseed's KL |\n" + "|---" * 6 + "|"
    )
    for n in arguments.points:
        compare(mnist_rows(arguments.mnist, n), arguments.peers, arguments.rounds)
