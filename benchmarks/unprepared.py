"""Audit data as people have them, with the default preparation and with none.

python benchmarks/unprepared.py [groups] [noise] [FILE:COLUMN ...] [--draws 1]

`groups` counts the known classes that a listed cluster matches. `noise` counts the cluster-free sets in which
some cluster is trusted. FILE:COLUMN scores any file against one of its own columns.
"""

import argparse
import warnings
from collections.abc import Iterator
from typing import Any

import anndata
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn import datasets
from sklearn.decomposition import PCA

import reseed

MATCH = 0.6  # the overlap, as a share of the union, at which a cluster has found a class
Case = tuple[str, Any, Any]


def cells(rng: np.random.Generator, kinds: np.ndarray, depths: np.ndarray) -> anndata.AnnData:
    """Negative binomial counts of 3,000 genes. Each kind of cell has 60 of them at five times the level."""
    levels = np.tile(rng.lognormal(0, 1.5, 3_000), (kinds.max() + 1, 1))
    for own in levels:
        own[rng.choice(3_000, 60, replace=False)] *= 5
    means = (levels / levels.sum(axis=1, keepdims=True))[kinds] * depths[:, None]
    return anndata.AnnData(csr_matrix(rng.poisson(means * rng.gamma(5, 1 / 5, means.shape))))


def with_blanks(rng: np.random.Generator, table: pd.DataFrame, share: float) -> pd.DataFrame:
    return table.mask(rng.random(table.shape) < share)


def groups(rng: np.random.Generator) -> Iterator[Case]:
    wine, cultivars = datasets.load_wine(return_X_y=True, as_frame=True)
    yield "wine", wine, cultivars
    yield "wine, as a bare array", wine.to_numpy(), cultivars
    yield "wine, 5% blank", with_blanks(rng, wine, 0.05), cultivars
    yield "breast cancer", *datasets.load_breast_cancer(return_X_y=True, as_frame=True)
    yield "iris", *datasets.load_iris(return_X_y=True, as_frame=True)
    pixels, digits = (part[:600] for part in datasets.load_digits(return_X_y=True))
    yield "digits, as pixels", pixels, digits
    yield "digits, as principal components", (components := PCA(40).fit_transform(pixels)), digits
    yield "digits, as packed bits", np.packbits(components @ rng.normal(size=(40, 256)) > 0, axis=1), digits
    kinds = np.arange(500) % 5
    yield "simulated counts", cells(rng, kinds, rng.lognormal(8.5, 0.5, 500)), kinds


def noise(rng: np.random.Generator) -> Iterator[tuple[str, Any]]:
    names, units = ["length", "width", "height", "mass", "price"], [1, 0.1, 10, 1_000, 50]
    sizes = rng.normal(size=(400, 1)) + 0.3 * rng.normal(size=(400, 5))
    yield "correlated measurements", (table := pd.DataFrame((6 + sizes) * units, columns=names))
    yield "... with 10% blank", with_blanks(rng, table, 0.1)
    yield "... skewed", pd.DataFrame(np.exp(sizes) * units, columns=names)
    alike = np.zeros(400, int)
    yield "one kind of cell", cells(rng, alike, rng.lognormal(8.5, 0.5, 400))
    depths = rng.lognormal(8, 0.2, 400) * rng.choice([1, 4], 400)
    yield "... in two runs, one four times as deep", cells(rng, alike, depths)
    yield "packed bits", np.packbits(rng.normal(size=(400, 20)) @ rng.normal(size=(20, 256)) > 0, axis=1)


def listed(source: Any, prepare: str) -> list[Any]:
    with warnings.catch_warnings(action="ignore"):
        return reseed.audit(reseed.load(source, prepare=prepare)).consensus()


def matched(clusters: list[Any], classes: Any) -> str:
    classes, trusted, found = np.asarray(classes).astype(str), 0, 0
    for name in np.unique(classes):
        rows = np.flatnonzero(classes == name)
        near = [
            cluster
            for cluster in clusters
            if len(np.intersect1d(rows, cluster.members)) >= MATCH * len(np.union1d(rows, cluster.members))
        ]
        trusted, found = trusted + any(cluster.trusted for cluster in near), found + bool(near)
    return f"{trusted} trusted, {found} found"


def score(name: str, source: Any, classes: Any) -> None:
    results = (f"{how}: {matched(listed(source, how), classes):21}" for how in ("auto", "none"))
    print(f"{name:36}{len(set(classes)):3} classes  ", *results, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["groups", "noise"])
    parser.add_argument("--draws", type=int, default=1, help="of each cluster-free set")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part == "groups":
            for case in groups(np.random.default_rng(0)):
                score(*case)
        elif part == "noise":
            for draws in zip(*(noise(np.random.default_rng(n)) for n in range(arguments.draws)), strict=True):
                spoilt = sum(any(one.trusted for one in listed(source, "auto")) for _, source in draws)
                print(f"{draws[0][0]:44}{spoilt} of {len(draws)} with a trusted cluster", flush=True)
        else:
            path, _, column = part.rpartition(":")
            score(path.rpartition("/")[2], path, reseed.load(path).metadata[column])


if __name__ == "__main__":
    main()
