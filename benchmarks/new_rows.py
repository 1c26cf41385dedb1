"""How often new rows are called novel: ordinary ones, a class that was held out, and a class that grows.

Each trial hides a quarter of the rows from an audit, and then places them. docs/new-rows.md lists the files.

    python benchmarks/new_rows.py FOLDER [NAME ...]
"""

import argparse
import os
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import reseed
from reseed._util.arrays import Mask

SEED, HIDDEN, MOST_ROWS, MOST_CLASSES = 2027, 0.25, 2_000, 5
FEWEST = 25  # rows, in a class that is held out
KEPT = 0.2  # of a class that grows, among the old rows


def data_sets(folder: Path) -> dict[str, Any]:
    """Each is a function that gives a space and its makers' classes."""

    def arrays(name: str, classes: str) -> tuple[reseed.Space, np.ndarray]:
        with np.load(folder / name) as stored:
            return reseed.load(stored["vectors"].reshape(len(stored[classes]), -1)), stored[classes]

    def table(name: str, classes: str) -> tuple[reseed.Space, np.ndarray]:
        space = reseed.load(next(folder.rglob(name)))
        return space, space.metadata[classes].astype(str).to_numpy()

    def news_among_banking() -> tuple[reseed.Space, np.ndarray]:
        (banking, _), (news, topics) = found["banking"](), found["news"]()
        classes = np.concatenate([np.full(len(banking), ""), topics[:600].astype(str)])
        return reseed.load(np.vstack([banking.vectors, news.vectors[:600]])), classes

    found: dict[str, Any] = {
        "banking": lambda: arrays("banking77-minilm.npz", "intent"),
        "news": lambda: arrays("ag-news-minilm.npz", "topic"),
        "news among banking": news_among_banking,
        "digits": lambda: arrays("mnist-10k.npz", "labels"),
        "cell lines": lambda: table("five-cell-lines.h5ad", "cell_line"),
        "blood cells": lambda: table("pbmc68k.h5ad", "bulk_labels"),
        "penguins": lambda: table("penguins.csv", "species"),
        "wine": lambda: table("wine.csv", "cultivar"),
    }
    return found


def trial(space: reseed.Space, classes: np.ndarray, old: Mask, new: Mask, special: Mask) -> dict[str, float]:
    """`special` are the rows of the class that is held out or grows."""
    before = reseed.load(replace(space.take(old), prepared_by=None), prepare=space.reading.prepare)
    result = reseed.audit(before)
    placed, special = result.place(space.take(new)), special[new]
    novel, groups = placed["novel"].to_numpy(), result.table()["cluster"].to_numpy(int)
    usual = pd.Series(classes[old]).groupby(groups).agg(lambda own: own.mode()[0]).to_numpy()
    fitting = ~novel & ~special
    made_of = pd.Series(special).groupby(placed["new_group"].to_numpy()).mean()
    return {
        "ordinary novel": novel[~special].mean(),
        "class novel": novel[special].mean(),
        "class's groups": (made_of > 0.5).sum(),
        "other groups": (made_of <= 0.5).sum(),
        "old agree": np.mean(usual[groups] == classes[old]),
        "new agree": np.mean(usual[placed["cluster"][fitting].to_numpy(int)] == classes[new][fitting]),
    }


def trials(space: reseed.Space, classes: np.ndarray) -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng(SEED)
    names, sizes = np.unique(classes[space.mappable], return_counts=True)
    chosen = rng.permutation([name for name in names[sizes >= FEWEST] if name != ""])[:MOST_CLASSES]
    for turn, name in enumerate(chosen):
        used = np.isin(np.arange(len(space)), space.mappable)
        if len(names) > 20:  # whole classes are left out, so that the others keep their rows
            used &= np.isin(classes, [name, *rng.permutation(names)[: len(names) * MOST_ROWS // len(space)]])
        else:
            used &= rng.random(len(space)) < MOST_ROWS / len(space)
        special, draws = classes == name, rng.random(len(space))
        if "" in names:  # one foreign class at a time
            used &= special | (classes == "")
        plans = {"held out": special | (draws < HIDDEN)}
        if turn < 2 and "" not in names:
            plans["grows"] = np.where(special, draws > KEPT, draws < HIDDEN)
        for plan, new in plans.items():
            yield {"plan": plan, "class": str(name)} | trial(space, classes, used & ~new, used & new, special)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RESEED_DATA_DIR"] = scratch  # so that no trial's groups are saved among the user's
        for name, load in data_sets(arguments.folder).items():
            if name in (arguments.names or [name]):
                table = pd.DataFrame(trials(*load()))
                means = table.drop(columns="class").groupby("plan").mean().round(3)
                print(
                    name, table.round(2).to_string(index=False), means.to_string(), "", sep="\n", flush=True
                )


if __name__ == "__main__":
    main()
