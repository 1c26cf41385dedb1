"""Time neighbour and analogy queries against gensim's, on the same vectors in the same process."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
from gensim.models import KeyedVectors

from reseed import Space

Query = Callable[[str, str, str], list[tuple[str, float]]]


def race(ours: Query, theirs: Query, questions: list[list[str]]) -> tuple[list[float], list[float]]:
    """Seconds for each question. The two take turns to go first, so that other load falls on both."""
    seconds: dict[Query, list[float]] = {ours: [], theirs: []}
    for number, words in enumerate(questions):
        answers = []
        for query in (ours, theirs) if number % 2 else (theirs, ours):
            start = time.perf_counter()
            answers.append(query(*words))
            seconds[query].append(time.perf_counter() - start)
        if not np.allclose(*([cosine for _, cosine in answer] for answer in answers), atol=1e-5):
            sys.exit(f"The answers for {words} differ: {answers}")
    return seconds[ours], seconds[theirs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--dimensions", type=int, default=100)
    parser.add_argument("--queries", type=int, default=60)
    arguments = parser.parse_args()

    random = np.random.default_rng(0)
    vectors = random.standard_normal((arguments.rows, arguments.dimensions), dtype=np.float32)
    labels = [f"w{row}" for row in range(arguments.rows)]
    questions = [
        [labels[row] for row in random.choice(len(labels), 3, False)] for _ in range(arguments.queries)
    ]
    space, keyed = Space(vectors, labels), KeyedVectors(arguments.dimensions)
    keyed.add_vectors(labels, vectors)
    kinds: dict[str, tuple[Query, Query]] = {
        "neighbours": (lambda a, b, c: space.neighbors(a), lambda a, b, c: keyed.most_similar(a)),
        "analogy": (
            lambda a, b, c: space.analogy(f"{a} - {b} + {c}"),
            lambda a, b, c: keyed.most_similar([a, c], [b]),
        ),
    }

    print("| Query | Reseed | gensim | Reseed / gensim |\n|---|---|---|---|")
    report("first, which builds the indexes", *race(*kinds["analogy"], questions[:1]))
    ratios = [report(name, *race(*pair, questions)) for name, pair in kinds.items()]
    return int(max(ratios) > 1)


def report(name: str, *seconds: list[float]) -> float:
    ours, theirs = map(statistics.median, seconds)
    print(f"| {name} | {1000 * ours:.1f} ms | {1000 * theirs:.1f} ms | {ours / theirs:.2f} |")
    return ours / theirs


if __name__ == "__main__":
    sys.exit(main())
