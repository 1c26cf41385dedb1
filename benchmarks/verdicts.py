"""Fit the rule, and score the verdicts on data whose truth is known, beside UMAP with HDBSCAN.

python benchmarks/verdicts.py fit [--keep FOLDER]
python benchmarks/verdicts.py unseen [--role test|recall] [--sets N] [--peer]
python benchmarks/verdicts.py truth [--suite working|hard|sealed|large] [--seeds 0 1 2] [--peer]
python benchmarks/verdicts.py labelled FILE.npz [--classes KEY] [--peer]
python benchmarks/verdicts.py again SOURCE [--first 1000]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.cluster import HDBSCAN
from verdict_cases import SUITES, Case, cases
from verdict_rule import fitting
from verdict_rule.drawing import draw_curves
from verdict_rule.families import BRANCHING
from verdict_rule.fitting import BANDS, MATCH, WHOLE, audit, generated, jaccard

import reseed

CURVES = Path(__file__).parents[1] / "docs" / "images" / "curves.png"
RISKS = (0.01, 0.02, 0.05, 0.1, 0.2)


def umap_and_hdbscan(case: Case) -> list[np.ndarray]:
    """BERTopic's usual settings: five dimensions, 15 neighbours, and clusters of ten or more."""
    from umap import UMAP

    reducer = UMAP(
        n_components=5, min_dist=0.0, metric=case.metric, random_state=0, n_jobs=1, compatibility_layout=True
    )
    found = HDBSCAN(min_cluster_size=10, copy=True).fit_predict(reducer.fit_transform(case.vectors))
    return [np.flatnonzero(found == number) for number in range(found.max() + 1)]


def offered(case: Case, peer: bool) -> dict[str, list[np.ndarray]]:
    """The groups that each method stands by."""
    result = audit(case.vectors, case.metric)
    listed = [*result.consensus(), *result.groups()]
    return {
        "Reseed": [c.members for c in listed if c.trusted],
        "... or blended": [c.members for c in listed if c.kind != "unsupported"],
    } | ({"UMAP and HDBSCAN": umap_and_hdbscan(case)} if peer else {})


def tally(case: Case, peer: bool) -> Counter[str]:
    """For each method, the known groups that it finds, or whether it finds one where there is none."""
    counts = Counter({"Of": len(case.groups) or 1})
    for name, found in offered(case, peer).items():
        if case.groups:
            counts[name] = sum(any(jaccard(group, rows) >= MATCH for rows in found) for group in case.groups)
        else:
            counts[name] = int(any(len(rows) < WHOLE * len(case.vectors) for rows in found))
    return counts


def print_table(all_cases: Iterable[Case], peer: bool) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for case in all_cases:
        counts = tally(case, peer)
        if not totals:
            print("| Data |", " | ".join(counts), "|\n" + "|---" * (1 + len(counts)) + "|")
        print(f"| {case.kind}: {case.name} |", " | ".join(map(str, counts.values())), "|", flush=True)
        totals[f"{case.kind}: groups found" if case.groups else "sets with a false cluster"].update(counts)
    for name, counts in totals.items():
        print(f"| **{name}** |", " | ".join(map(str, counts.values())), "|")


def fit(options: argparse.Namespace) -> None:
    """Write the rule's curves and threshold to the package, and draw them."""
    fitted = fitting.fit(options.keep)
    fitting.write(fitted)
    draw_curves(fitted, CURVES)
    print(f"Wrote {fitting.FITTED} and {CURVES}.")


def unseen(options: argparse.Namespace) -> None:
    """On generated sets that played no part in the fit: the errors, and whether each risk is true."""
    made = (make() for _, make in islice(generated(options.role), options.sets))
    if options.role == "recall" or options.peer:
        print_table((case._replace(kind="generated") for case in made), options.peer)
        return
    found = []
    for case in made:
        result = audit(case.vectors, case.metric)
        shown = [
            *result.consensus(),
            *(one for count in result._study.levels() for one in result.groups(count)),
        ]
        parts = [one for one in shown if len(one.members) < WHOLE * len(case.vectors)]
        spoilt, risk = any(one.trusted for one in parts), min((one.risk for one in parts), default=1)
        found.append(
            (case.kind in BRANCHING, np.searchsorted(BANDS, len(case.vectors), "right"), spoilt, risk)
        )
        print(
            f"{case.name}: {len(case.vectors):,} rows, least risk {risk:.3f}{', spoilt' * spoilt}", flush=True
        )
    branching, bands, spoilt, risks = map(np.array, zip(*found, strict=True))
    kinds = {"All": bands >= 0, "Branching": branching}
    kinds |= {f"From {least:,} rows": bands == band for band, least in enumerate(BANDS, 1)}
    print("| | Sets | Spoilt |", " | ".join(f"Risk of {risk} or less" for risk in RISKS), "|")
    for name, these in kinds.items():
        counts = these.sum(), spoilt[these].sum(), *((risks[these] <= risk).sum() for risk in RISKS)
        print(f"| {name} |", " | ".join(map(str, counts)), "|")


def truth(options: argparse.Namespace) -> None:
    print_table((case for seed in options.seeds for case in cases(options.suite, seed)), options.peer)


def labelled(options: argparse.Namespace) -> None:
    """The file has `vectors` and their classes, or tables whose first column is the class, or 0."""
    data = np.load(options.file)

    def case(kind: str, name: str, metric: str, vectors: np.ndarray, classes: np.ndarray) -> Case:
        groups = [np.flatnonzero(classes == value) for value in np.unique(classes)]
        return Case(
            kind, name, metric, vectors.astype(np.float32), [rows for rows in groups if len(rows) >= 6]
        )

    def table(name: str) -> Case:
        vectors, classes = data[name][:, 1:], data[name][:, 0]
        kind = "shapes" if vectors.shape[1] <= 3 else "measured"
        if vectors.shape[1] > 4:
            vectors = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)
        return case(kind, name, "euclidean", vectors, np.where(classes, classes, np.nan))

    if "vectors" in data:
        found = [case("vectors", options.file.stem, "cosine", data["vectors"], data[options.classes])]
    else:
        found = [table(name) for name in data]
    print_table(found, options.peer)


def again(options: argparse.Namespace) -> None:
    """How many trusted clusters are trusted again when all five seeds are replaced."""
    vectors = reseed.load(options.source).vectors[: options.first]
    lists = [
        [c.members for c in audit(vectors, "cosine", first).consensus() if c.trusted]
        for first in range(0, 5 * options.sweeps, 5)
    ]
    recurs = [
        any(jaccard(rows, other) >= MATCH for other in second)
        for first in lists
        for second in lists
        if first is not second
        for rows in first
    ]
    print(f"Trusted: {[len(found) for found in lists]}; {sum(recurs)} of {len(recurs)} recur")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = parser.add_subparsers(required=True)
    runs = fit, unseen, truth, labelled, again
    fitted, new, made, real, twice = (parts.add_parser(run.__name__, help=run.__doc__) for run in runs)
    for run in runs:
        parts.choices[run.__name__].set_defaults(run=run)
    fitted.add_argument(
        "--keep", type=Path, help="a folder for each set's measures; empty it when they change"
    )
    new.add_argument("--role", choices=("test", "recall"), default="test")
    new.add_argument("--sets", type=int, help="use only the first sets")
    made.add_argument("--suite", choices=SUITES, default="working")
    made.add_argument("--seeds", type=int, nargs="+", default=[0], help="seeds of the data")
    real.add_argument("file", type=Path)
    real.add_argument("--classes", default="labels", help="the key of the classes")
    for part in (new, made, real):
        part.add_argument("--peer", action="store_true", help="also run UMAP with HDBSCAN")
    twice.add_argument("source")
    twice.add_argument("--first", type=int, help="use only the first rows")
    twice.add_argument("--sweeps", type=int, default=3)
    arguments = parser.parse_args()
    arguments.run(arguments)
