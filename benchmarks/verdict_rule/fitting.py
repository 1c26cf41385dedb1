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
from reseed.trust.rule import RULE, Chance, Measures, Rule, decide, fault, flat_share, values_of
from verdict_rule.families import REAL, ROLES, draw

FITTED = Path(rule.__file__).with_name("fitted.json")
MATCH = 0.6
"""The Jaccard overlap at which a cluster counts as a known group."""
WHOLE = 0.8
"""To trust more than this share of one cloud or shape is a true statement."""
SPOILT = 0.0275
"""The share of the threshold's sets that may get a trusted cluster. It leaves room under a limit of 3%."""
HIGH = 1 - SPOILT
"""The quantile of chance that is evened out between sizes, and between drawings and noisy data."""
GAP = {
    "agreement": (0.65, 0.8, 0.9, 0.95, 1),
    "valley": (2, 2.6, 3.2, 4.5, 7, 11),
    "near_valley": (1, 2, 2.5, 3.3, 4.5, 6),
    "bottleneck": (0.6, 1.2, 2, 4, 10, 30),
    "outlet": (0.5, 1.3, 2.2, 4, 8, 20),
    "separation": (0, 0.06, 0.13, 0.25, 0.45, 0.8),
    "saddle": (0.9, 1, 1.1, 1.4, 2.2, 5),
    "isolation": (1, 1.1, 1.4, 2.5, 4, 6, 9, 13, 18, 25, 35, 50),
    "accord": (8, 12, 18, 25, 35, 50, 70, 100),
}
"""Where each curve may bend, from the worst value to the best. Each step earns some points, or none.

These measure the gap itself, so their steps are pulled towards `USUAL_STEP`. Where data have little to say, a
clearer gap then still earns more."""
SHAPE = {
    "size": (6, 9, 15, 25, 45, 200),
    "fringe": (1.2, 0.95, 0.75, 0.35),
    "length": (30, 6, 3, 2, 1.6, 1.35, 1.1),
    "alignment": (0.95, 0.55, 0.3, 0.15, 0.08, 0.02),
    "exposure": (0.1, 0.35, 0.6, 0.8, 0.92, 1),
    "knit": (0.005, 0.04, 0.1, 0.17, 0.3, 0.7),
    "kinship": (1.1, 0.85, 0.65, 0.45, 0.2),
    "richness": (0.1, 0.33, 0.43, 0.49, 0.54, 0.63),
    "dimension": (1, 1.5, 2.2, 3, 4, 5.5, 8, 16),
    "noise": (0.5, 0.41, 0.32, 0.24, 0.17, 0.08, 0.008, 0.004),
    "blur": (0.2, 0.09, 0.055, 0.04, 0.02, 0.002),
    "spike": (0.2, 0.05, 0.025, 0.014, 0.006),
}
"""These tell how often chance makes such a group, and their steps are pulled towards none."""
TURNED = "noise"
"""In deep data its curve runs the other way: there, a smooth surface that is much bent makes the lumps."""
USUAL_STEP, PULL = 0.6, 2
WEIGHTS = {"words": 10, "touching": 4, "bands": 3, "measured groups": 3, "flat groups": 2, "faint groups": 3}
WEIGHTS |= {"messages": 4, "digits": 3, "plain groups": 6}
WEIGHTS |= {"tree": 2.5, "fan": 2.5, "drift": 2, "rough cloud": 2, "rough path": 2, "folded": 2}
"""The families that are nearest to what people open, and hardest, count for more than 1."""
FALSE_WEIGHT, PIECE_WEIGHT = 2, 2.5
SETS = {"fit": 50, "threshold": 50, "large": 5, "test": 23, "groups": 22, "recall": 5}
"""Of each family. The small ones in `TWICE` are drawn twice as often."""
TWICE = ("touching", "plain groups", "bands", "messages")
FEWEST_POINTS, MOST_POINTS = 100, 20_000
BANDS = (0, 300, 1_500)
"""The fewest rows in each band of sizes, for which risks are counted apart."""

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
    rows, whole = result.space.mappable, case.kind in (*REAL, "groups")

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
            share = {FALSE: FALSE_WEIGHT, PIECE: PIECE_WEIGHT}.get(truth) or table.groups**-0.5
            weights.append(share * WEIGHTS.get(table.family, 1))
    sizes, true = np.array([len(bag) for bag in bags]), np.array([bag[0].truth >= 0 for bag in bags])
    starts, weight = sizes.cumsum() - sizes, np.array(weights)
    values = [values_of(one.measures, one.agreement) for bag in bags for one in bag]
    flat = np.array([[flat_share(one.measures)] for bag in bags for one in bag])
    knots = GAP | SHAPE
    owners = np.array([name for name, bends in knots.items() for _ in bends[1:]])
    climbed = np.hstack(
        [
            ((np.array([[each[name]] for each in values]) - bends[:-1]) / np.diff(bends)).clip(0, 1)
            for name, bends in knots.items()
        ]
    )
    kinds, ways = np.c_[1 - flat, flat], np.array([np.where(owners == TURNED, -1, 1), np.ones(len(owners))])
    middles = kinds.T @ climbed / kinds.sum(axis=0)[:, None]
    design = np.hstack(
        [kinds, *(kinds[:, [kind]] * (climbed - middles[kind]) * ways[kind] for kind in (0, 1))]
    )
    usual = np.tile(USUAL_STEP * np.isin(owners, list(GAP)), 2)

    def loss(numbers: np.ndarray) -> tuple[float, np.ndarray]:
        scores, pulled = design @ numbers, numbers[2:] - usual
        best = np.logaddexp.reduceat(scores, starts)  # a smooth maximum
        slopes = (weight * (expit(best) - true)).repeat(sizes) * np.exp(scores - best.repeat(sizes))
        total = weight @ np.logaddexp(0, np.where(true, -best, best)) + PULL * pulled @ pulled
        return total, slopes @ design + np.r_[0, 0, 2 * PULL * pulled]

    bounds = [(None, None)] * 2 + [(0, None)] * len(usual)
    found = minimize(loss, np.r_[-3, -3, usual], jac=True, method="L-BFGS-B", bounds=bounds).x
    steps = found[2:].reshape(2, -1) * ways
    curves, starting = {}, found[:2] - (steps * middles).sum(axis=1)
    for name, bends in knots.items():
        points = np.c_[[0, 0], steps[:, owners == name].cumsum(axis=1)][:, np.argsort(bends)]
        starting += points.min(axis=1)
        curves[name] = [sorted(bends), *(points - points.min(axis=1, keepdims=True)).round(2).tolist()]
    return curves | {"flatness": [[0], *(starting - starting.min()).round(2)[:, None].tolist()]}


def best_margins(sets: list[Table], given: Rule) -> np.ndarray:
    """For each set, by how much its best group exceeds the score that it needs."""
    decisions = ([decide(one.measures, one.agreement, given) for one in table.seen] for table in sets)
    return np.array([max((one.score - one.needed for one in own), default=-np.inf) for own in decisions])


def evened(given: Rule, sets: list[Table]) -> Rule:
    """With more points for drawings, which have no noise, until chance scores as high as elsewhere."""
    sets, (bends, if_deep, if_flat) = (
        [one for one in sets if one.seen and not one.groups],
        given.curves["noise"],
    )
    clean = np.array([np.median([one.measures.noise for one in table.seen]) < bends[1] for table in sets])
    best = best_margins(sets, replace(given, needed=[[0], [0]]))
    more = max(float(np.quantile(best[~clean], HIGH) - np.quantile(best[clean], HIGH)), 0)
    noise = [bends, if_deep, [round(if_flat[0] + more, 2), *if_flat[1:]]]
    return replace(given, curves={**given.curves, "noise": noise})


def by_size(given: Rule, sets: list[Table]) -> Rule:
    """The score that is needed rises with the rows, as far as chance does."""
    sets = [table for table in sets if not table.groups and table.rows >= FEWEST_POINTS]
    ends = np.log([FEWEST_POINTS, MOST_POINTS]).round(2)
    scores = best_margins(sets, replace(given, needed=[[0], [0]])).clip(0)
    along = np.interp(np.log([table.rows for table in sets]), ends, [0, 1])

    def pinball(rise: float) -> float:
        above = scores - rise * along - np.quantile(scores - rise * along, HIGH)
        return float(np.maximum(HIGH * above, (HIGH - 1) * above).sum())

    return replace(given, needed=[ends.tolist(), [0, minimize_scalar(pinball, bounds=(0, 10)).x]])


def with_threshold(given: Rule, sets: list[Table], spoilt: float = SPOILT) -> Rule:
    """Half-way between two sets. The count k of those above keeps (k + 1) / (sets + 1) within the share."""
    passing, (ends, needed) = int(spoilt * (len(sets) + 1)) - 1, given.needed
    more = np.sort(best_margins(sets, given))[::-1][passing - 1 : passing + 1].mean()
    given = replace(given, needed=[ends, [round(float(score + more), 2) for score in needed]])
    margins = best_margins(sets, given).round(2)
    bands = np.searchsorted(BANDS, [table.rows for table in sets], side="right") - 1
    scored = (np.sort(margins[bands == band]) for band in range(len(BANDS)))
    chance = [
        Chance(least, len(own), own[np.isfinite(own)].tolist())
        for least, own in zip(BANDS, scored, strict=True)
    ]
    return replace(given, chance=chance)


def fitted_to(sets: list[Table], others: list[Table]) -> Rule:
    curved = evened(replace(RULE, curves=fit_curves(sets)), sets + others)
    return with_threshold(by_size(curved, sets + others), others)


def fit(keep: Path | None) -> Rule:
    def joined(*sources: Iterator[Source]) -> list[Table]:
        return [table for each in sources for table in tables(each, keep)]

    sets = joined(generated("fit"), generated("groups"), suite("working"), suite("hard"))
    return fitted_to(sets, joined(generated("threshold"), generated("large")))


def write(fitted: Rule) -> None:
    curves = ",\n".join(f'    "{name}": {json.dumps(curve)}' for name, curve in fitted.curves.items())
    chance = ",\n".join(f"    {json.dumps(band)}" for band in fitted.chance)
    needed = json.dumps(fitted.needed)
    FITTED.write_text(
        f'{{\n  "curves": {{\n{curves}\n  }},\n  "needed": {needed},\n  "chance": [\n{chance}\n  ]\n}}\n'
    )
