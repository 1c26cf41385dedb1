"""Time and memory to read a GloVe text file, against gensim in the same run.

    python benchmarks/reading.py

Each reading runs in a new process, after its imports. Memory is the rise in peak resident size.
Runs on Linux and macOS.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

DIMENSIONS = 100


def write_glove(path: Path, rows: int) -> None:
    """Five significant digits, as in the published files, with the odd word that is not ASCII."""
    rng = np.random.default_rng(0)
    numbers = np.array([f"{value:.5g}" for value in rng.normal(0, 0.5, 100_000)], dtype=object)
    with path.open("w", encoding="utf-8") as stream:
        for row in range(rows):
            word = f"word{row}" if row % 500 else f"mot{row}é"
            stream.write(f"{word} {' '.join(numbers[rng.integers(len(numbers), size=DIMENSIONS)])}\n")


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(reader: str, path: str) -> dict[str, float]:
    if reader == "reseed":
        from reseed import load as read
    else:
        from gensim.models import KeyedVectors

        def read(path: str) -> KeyedVectors:
            return KeyedVectors.load_word2vec_format(path, no_header=True)

    before, start = peak_bytes(), time.perf_counter()
    vectors = read(path).vectors
    seconds, memory = time.perf_counter() - start, peak_bytes() - before
    return {
        "seconds": seconds,
        "memory": memory / vectors.nbytes,
        "sum": float(vectors.sum(dtype=np.float64)),
    }


def best_of(repeats: int, reader: str, path: Path) -> dict[str, float]:
    command = [sys.executable, __file__, "--measure", reader, str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    return min(runs, key=lambda run: run["seconds"])


def compare(rows: int, repeats: int) -> None:
    print("| Rows | Reseed | gensim | Faster by | Reseed per row | Peak memory / matrix |")
    print("|---|---|---|---|---|---|")
    for count in (rows // 10, rows):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "glove.txt"
            write_glove(path, count)
            ours, theirs = (best_of(repeats, reader, path) for reader in ("reseed", "gensim"))
        if not np.isclose(ours["sum"], theirs["sum"]):
            sys.exit("The two readers disagree about the numbers.")
        print(
            f"| {count:,} | {ours['seconds']:.2f} s | {theirs['seconds']:.1f} s "
            f"| {theirs['seconds'] / ours['seconds']:.1f}x | {1e6 * ours['seconds'] / count:.1f} µs "
            f"| {ours['memory']:.2f}x |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=400_000)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure(*arguments.measure)))
    else:
        compare(arguments.rows, arguments.repeats)
