"""Score flat groupings against people's labels, by adjusted mutual information.

python benchmarks/groups.py SOURCE --classes COLUMN [--last ROWS]

Reseed and k-means are told the number of classes. The others run at their usual settings, and each row that
they leave out takes the group of the nearest row that has one.
"""

import argparse
import random
import warnings
from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.preprocessing import normalize
from verdict_cases import Case
from verdicts import umap_and_hdbscan

import reseed


def numbered(groups: list[np.ndarray], n: int) -> np.ndarray:
    found = np.full(n, -1)
    for number, rows in enumerate(groups):
        found[rows] = number
    return found


def tree(points: np.ndarray, count: int) -> np.ndarray:
    return numbered([one.members for one in reseed.audit(points, metric="cosine").groups(count)], len(points))


def leiden(points: np.ndarray, _: int) -> np.ndarray:
    """Modularity at resolution 1, on the graph of 15 neighbours."""
    import igraph

    random.seed(0)
    graph = igraph.Graph(
        len(points), np.transpose(kneighbors_graph(points, 15).nonzero()).tolist()
    ).simplify()
    return np.array(graph.community_leiden("modularity", n_iterations=-1).membership)


def evoc(points: np.ndarray, _: int) -> np.ndarray:
    from evoc import EVoC

    return EVoC(random_state=0).fit_predict(points)


METHODS: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    "Reseed": tree,
    "k-means": lambda points, count: KMeans(count, n_init=4, random_state=0).fit_predict(points),
    "Leiden": leiden,
    "EVoC": evoc,
    "UMAP and HDBSCAN": lambda points, _: numbered(
        umap_and_hdbscan(Case("", "", "cosine", points, [])), len(points)
    ),
}


def score(source: str, column: str, last: int = 0) -> None:
    space = reseed.load(source)
    rows = space.mappable[-last:]
    points = normalize(np.asarray(space.prepared[rows], np.float32))
    classes = space.metadata[column].astype(str).to_numpy()[rows]
    for name, method in METHODS.items():
        found = method(points, len(set(classes)))
        if (left := found < 0).any():
            found[left] = KNeighborsClassifier(1).fit(points[~left], found[~left]).predict(points[left])
        print(
            f"{name}: {adjusted_mutual_info_score(classes, found):.3f}, in {len(set(found))} groups",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("--classes", required=True, help="the column of the classes")
    parser.add_argument("--last", type=int, default=0, help="use only the last rows")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    score(options.source, options.classes, options.last)
