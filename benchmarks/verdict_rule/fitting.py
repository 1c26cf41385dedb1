"""Fit the curves to some data sets, set the threshold on others, and write both to the package."""

import json
import pickle
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit
from verdict_cases import Case, cases

import reseed
from reseed.api.results import Audit
from reseed.trust import rule
from reseed.trust.rule import RULE, Measures, Rule, decide, fault
from verdict_rule.families import ROLES, draw

FITTED = Path(rule.__file__).with_name("fitted.json")
MATCH = 0.6
"""The Jaccard overlap at which a cluster counts as a known group."""
WHOLE = 0.8
"""To trust more than this share of one cloud or shape is a true statement."""
SPOILT = 0.025
"""The share of the threshold's sets that may get a trusted cluster. It leaves room under a limit of 3%."""
KNOTS = {
    "agreement": (0.7, 0.8, 0.9, 0.95, 1),
    "size": (6, 12, 25, 50, 200),
    "valley": (2, 3, 4.5, 7, 11),
    "near_valley": (1, 2, 3, 4, 5.5, 7.5),
    "bottleneck": (0.7, 1.5, 3, 6, 15, 50),
    "outlet": (1, 2, 3.5, 7, 20),
    "clearance": (0.3, 0.8, 1.4, 2.2, 4),
    "isolation": (1.1, 1.4, 2, 3, 5, 10, 20, 40),
    "fringe": (1.1, 0.9, 0.7, 0.4),
    "length": (15, 5, 2.5, 1.5),
    "alignment": (0.9, 0.5, 0.2, 0.05),
    "dimension": (1, 1.4, 1.7, 2.5, 4, 8),
    "blur": (0.12, 0.08, 0.05, 0.03, 0.015, 0),
    "streak": (3, 1.2, 0.7, 0.3, 0),
    "spike": (0.3, 0.1, 0.04, 0.02),
    "bulk": (100, 40, 20, 10, 3),
    "huddle": (1, 2, 3, 4, 6),
}
"""Where each curve may bend, from the worst value to the best. Each step earns some points, or none."""
USUAL_STEP = {"valley": 1, "near_valley": 1, "bottleneck": 1, "outlet": 1, "clearance": 1, "isolation": 2}
"""These measure the gap itself, so their steps are pulled towards so many points, and the others' to none."""
ACCORD = [[45, 120], [0, 7]]
"""The one curve that is set by hand: where every witness is overwhelming, the data's shape counts for less.
Fitted with the others, it takes points from the measures that borderline groups need."""
CLEAN = (0.004, 0.008)
"""Up to this noise data are like a drawing, where chance scores less. A last curve evens that out."""
WEIGHTS = {"words": 10, "touching": 3, "bands": 3, "measured groups": 2, "flat groups": 1.5}
WEIGHTS |= {"faint groups": 3, "tree": 2.5, "fan": 2.5, "drift": 2}
"""The families that are nearest to what people open, and hardest, count for more than 1."""
FALSE_WEIGHT = 3
SETS = {"fit": 28, "threshold": 26, "test": 23, "groups": 22, "recall": 5}
"""Of each family. The small ones in `TWICE` are drawn twice as often."""
TWICE = ("touching", "plain groups", "bands")
FEWEST_POINTS, MOST_POINTS = 100, 20_000

Source = tuple[str, Callable[[], Case]]


class Seen(NamedTuple):
    """A group that the maps draw, or that a lasso might take."""

    measures: Measures
    agreement: float
    truth: int
    """The number of the known group that it matches, or `FALSE`, or `PIECE`."""


FALSE, PIECE = -1, -2
"""A group in cluster-free data, and a part of a known group."""


def generated(role: str) -> Iterator[Source]:
    def case(family: str, number: int) -> Case:
        vectors, metric, classes = draw(role, family, number)
        known = (
            []
            if classes is None
            else [np.flatnonzero(classes == k) for k in np.unique(classes[classes >= 0])]
        )
        return Case(
            family, f"{family} {number}", metric, vectors, [g for g in known if len(g) >= RULE.smallest]
        )

    for number in range(2 * SETS[role]):
        for family in ROLES[role] if number < SETS[role] else [name for name in TWICE if name in ROLES[role]]:
            yield f"{role} {family} {number}", partial(case, family, number)


def suite(name: str) -> Iterator[Source]:
    return ((f"{name} {case.name}", lambda case=case: case) for case in cases(name, 0))


def audit(vectors: np.ndarray, metric: str, first_seed: int = 0) -> Audit:
    with warnings.catch_warnings(action="ignore"):  # small sets get smaller perplexities
        return reseed.audit(vectors, seeds=range(first_seed, first_seed + 5), metric=metric)


def jaccard(a: np.ndarray, b: np.ndarray) -> float:
    shared = len(np.intersect1d(a, b, assume_unique=True))
    return shared / (len(a) + len(b) - shared)


def seen_in(case: Case) -> list[Seen]:
    """The candidates whose truth is plain, and three quarters of two of the known groups."""
    result = audit(case.vectors, case.metric)
    rows, whole = result.space.mappable, case.kind in ("words", "measured groups", "groups")

    def truth(members: np.ndarray) -> int | None:
        if not case.groups:
            return FALSE if len(members) < WHOLE * len(case.vectors) else None
        overlaps = [jaccard(members, group) for group in case.groups]
        best = int(np.argmax(overlaps))
        if overlaps[best] >= MATCH:
            return best
        # A real class may have clusters of its own.
        return (
            PIECE
            if not whole and overlaps[best] < 0.55 and np.isin(members, case.groups[best]).mean() > 0.95
            else None
        )

    found = [(one, truth(rows[one.members])) for one in result._study.evidence().candidates()]
    rng = np.random.default_rng(0)
    for group in [group for group in case.groups if len(group) >= 24][: 0 if whole else 2]:
        order = np.argsort(case.vectors[group] @ rng.normal(size=case.vectors.shape[1]))
        found.append((result.judge(group[order[: 3 * len(group) // 4]]), PIECE))
    return [
        Seen(one.measures, one.agreement, what) for one, what in found if one.measures and what is not None
    ]


class Table(NamedTuple):
    family: str
    rows: int
    groups: int
    seen: list[Seen]


def tables(sources: Iterator[Source], keep: Path | None) -> list[Table]:
    """Without the groups that have a fault."""
    found = []
    for name, make in sources:
        path = keep and keep / f"{name}.pickle"
        if path and path.exists():
            table = pickle.loads(path.read_bytes())
        else:
            print(name, flush=True)
            case = make()
            table = Table(case.kind, len(case.vectors), len(case.groups), seen_in(case))
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(pickle.dumps(table))
        found.append(
            table._replace(seen=[one for one in table.seen if not fault(one.measures, one.agreement)])
        )
    return found


def fit_curves(sets: list[Table]) -> dict[str, list[list[float]]]:
    """Logistic regression on bags: some version of a known group should pass, and none of a false bag."""
    bags, weights = [], []
    for table in sets:
        for truth in sorted({one.truth for one in table.seen}):
            bags.append([one for one in table.seen if one.truth == truth])
            share = FALSE_WEIGHT if truth == FALSE else 1 if truth == PIECE else table.groups**-0.5
            weights.append(share * WEIGHTS.get(table.family, 1))
    sizes, true = np.array([len(bag) for bag in bags]), np.array([bag[0].truth >= 0 for bag in bags])
    starts, weight = sizes.cumsum() - sizes, np.array(weights)
    values = [one.measures._asdict() | {"agreement": one.agreement} for bag in bags for one in bag]
    climbed = np.hstack(
        [
            ((np.array([[each[name]] for each in values]) - knots[:-1]) / np.diff(knots)).clip(0, 1)
            for name, knots in KNOTS.items()
        ]
    )
    climbed -= climbed.mean(axis=0)
    owners = np.array([name for name, knots in KNOTS.items() for _ in knots[1:]])
    usual = np.array([USUAL_STEP.get(name, 0) for name in owners])

    def loss(numbers: np.ndarray) -> tuple[float, np.ndarray]:
        steps = numbers[1:]
        scores = numbers[0] + climbed @ steps
        best = np.logaddexp.reduceat(scores, starts)  # a smooth maximum
        slopes = (weight * (expit(best) - true)).repeat(sizes) * np.exp(scores - best.repeat(sizes))
        total = weight @ np.logaddexp(0, np.where(true, -best, best)) + np.square(steps - usual).sum()
        return total, np.r_[slopes.sum(), slopes @ climbed + 2 * (steps - usual)]

    bounds = [(None, None)] + [(0, None)] * len(owners)
    steps = minimize(loss, np.r_[-3, usual], jac=True, method="L-BFGS-B", bounds=bounds).x[1:]
    curves = {}
    for name, knots in KNOTS.items():
        points, rising = np.r_[0, steps[owners == name].cumsum()].round(2), np.argsort(knots)
        curves[name] = [[knots[at] for at in rising], points[rising].tolist()]
    return curves


def best_margins(sets: list[Table], given: Rule) -> np.ndarray:
    """For each set, by how much its best group exceeds the score that it needs."""
    decisions = ([decide(one.measures, one.agreement, given) for one in table.seen] for table in sets)
    return np.array([max((one.score - one.needed for one in own), default=-np.inf) for own in decisions])


def evened(given: Rule, sets: list[Table]) -> Rule:
    """With points for clean data, so that the 90th percentile of chance is that of noisy data."""
    sets = [table for table in sets if table.seen and not table.groups]
    clean = np.array(
        [np.median([one.measures.noise for one in table.seen]) < np.mean(CLEAN) for table in sets]
    )
    best = best_margins(sets, replace(given, needed=[[0], [0]]))
    points = round(max(float(np.quantile(best[~clean], 0.9) - np.quantile(best[clean], 0.9)), 0), 2)
    return replace(given, curves={**given.curves, "noise": [list(CLEAN), [points, 0]]})


def by_size(given: Rule, sets: list[Table]) -> Rule:
    """The score that is needed rises with the rows, as the 90th percentile of chance does."""
    sets = [table for table in sets if not table.groups and table.rows >= FEWEST_POINTS]
    ends = np.log([FEWEST_POINTS, MOST_POINTS]).round(2)
    scores = best_margins(sets, replace(given, needed=[[0], [0]])).clip(0)
    along = np.interp(np.log([table.rows for table in sets]), ends, [0, 1])

    def pinball(rise: float) -> float:
        above = scores - rise * along - np.quantile(scores - rise * along, 0.9)
        return float(np.maximum(0.9 * above, -0.1 * above).sum())

    return replace(given, needed=[ends.tolist(), [0, minimize_scalar(pinball, bounds=(0, 10)).x]])


def with_threshold(given: Rule, sets: list[Table], spoilt: float = SPOILT) -> Rule:
    """Half-way between two sets. The count k of those above keeps (k + 1) / (sets + 1) within the share."""
    passing, (ends, needed) = int(spoilt * (len(sets) + 1)) - 1, given.needed
    more = np.sort(best_margins(sets, given))[::-1][passing - 1 : passing + 1].mean()
    given = replace(given, needed=[ends, [round(float(score + more), 2) for score in needed]])
    margins = np.sort(best_margins(sets, given))
    return replace(given, chance=margins[np.isfinite(margins)].round(2).tolist(), chance_sets=len(sets))


def fit(keep: Path | None) -> Rule:
    sources = generated("fit"), generated("groups"), suite("working"), suite("hard")
    sets = [table for each in sources for table in tables(each, keep)]
    others = tables(generated("threshold"), keep)
    return with_threshold(
        by_size(evened(replace(RULE, curves=fit_curves(sets) | {"accord": ACCORD}), sets), sets + others),
        others,
    )


def write(fitted: Rule) -> None:
    curves = ",\n".join(f'    "{name}": {json.dumps(curve)}' for name, curve in fitted.curves.items())
    others = ",\n".join(
        f'  "{name}": {json.dumps(getattr(fitted, name))}' for name in ("needed", "chance_sets", "chance")
    )
    FITTED.write_text(f'{{\n  "curves": {{\n{curves}\n  }},\n{others}\n}}\n')
