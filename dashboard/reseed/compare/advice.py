"""Which perplexities to use, and why. KL plays no part: each perplexity gives it another target."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Mask
from reseed.compare.nearby import agreements
from reseed.compare.quality import Quality, Yardstick
from reseed.maps.run import Run

MEASURES = {
    "recall": "recall",
    "trustworthiness": "trustworthiness",
    "correlation": "distance correlation",
    "agreement": "seed agreement",
}
SLACK = 0.05
"""Shortfalls this close count as equal."""


class Score(NamedTuple):
    mean: float
    spread: float | None = None
    """The standard deviation over seeds."""


Scores = Mapping[float, Mapping[str, Score]]
"""For each perplexity, its score on each measure."""


class Advice(NamedTuple):
    low: float
    high: float
    best: float
    reasons: tuple[str, ...]


def score_sweep(yardstick: Yardstick, maps: Mapping[Run, Floats]) -> Scores:
    """`maps` must come from random starts, or their seeds would agree for no reason."""
    qualities = dict(zip(maps, yardstick.measure(list(maps.values())), strict=True))
    swept = {}
    for perplexity in sorted({run.perplexity for run in maps}):
        runs = [run for run in maps if run.perplexity == perplexity]
        measured = dict(zip(Quality._fields, np.array([qualities[r] for r in runs]).T, strict=True))
        measured["agreement"] = agreements([maps[run] for run in runs], yardstick.k, yardstick.rows)
        swept[perplexity] = {
            name: Score(float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else None)
            for name, values in measured.items()
            if len(values)
        }
    return swept


def recommend(swept: Scores) -> Advice | None:
    """The best perplexity, and those beside it that fall no further short on any measure.

    The best is the one that leads on most of the measures, or else the one whose largest shortfall is least.
    A shortfall counts only as far as it exceeds what a change of seed does to the two scores.
    None for a single perplexity, which leaves nothing to choose.
    """
    perplexities = sorted(swept)
    if len(perplexities) < 2:
        return None
    names = list(swept[perplexities[0]])
    table = np.array([[swept[perplexity][name].mean for name in names] for perplexity in perplexities])
    caveats = []
    if "agreement" in names and (unearned := _unearned(table, names.index("agreement"))).any():
        table[unearned, names.index("agreement")] = np.nan
        listed = ", ".join(f"{perplexity:g}" for perplexity in np.array(perplexities)[unearned])
        caveats.append(f"Seeds agree more at {listed}, but on less faithful maps, so that is not counted.")
    spreads = np.array([[swept[one][name].spread or 0 for name in names] for one in perplexities])
    leaders, behind = np.nanargmax(table, axis=0), np.nan_to_num(np.nanmax(table, axis=0) - table)
    shortfalls = np.maximum(behind - np.hypot(spreads, spreads[leaders, np.arange(len(names))]), 0)
    worst, leads = shortfalls.max(axis=1), (table == np.nanmax(table, axis=0)).sum(axis=1)
    has_majority = 2 * leads > len(names)
    low = high = best = int(np.lexsort((-leads, worst, ~has_majority))[0])
    # Where seeds vary much, nearly any shortfall could be theirs, and a range of everything is no advice.
    furthest = behind.max(axis=1)
    is_equal = (worst <= worst.min() + SLACK) & (furthest <= furthest[best] + SLACK)
    while low > 0 and is_equal[low - 1]:
        low -= 1
    while high < len(perplexities) - 1 and is_equal[high + 1]:
        high += 1

    def weakness(place: int) -> str:
        column = int(np.lexsort((behind[place], shortfalls[place]))[-1])
        scores = table[:, column]
        return (
            f"At {perplexities[place]:g}, {MEASURES[names[column]]} falls to {scores[place]:.2f} "
            f"(from {np.nanmax(scores):.2f} at {perplexities[np.nanargmax(scores)]:g})."
        )

    reasons = [_merit(float(behind[low : high + 1].max())), *caveats]
    if has_majority[best] and leads[best] < len(names):
        reasons[0] = f"{perplexities[best]:g} is best on {leads[best]} of the {len(names)} measures."
    reasons += [weakness(place) for place in (low - 1, high + 1) if 0 <= place < len(perplexities)]
    if best in (0, len(perplexities) - 1) and high - low < len(perplexities) - 1:
        further = "higher" if best else "lower"
        reasons.append(f"The sweep ends at {perplexities[best]:g}, so try {further} too.")
    return Advice(perplexities[low], perplexities[high], perplexities[best], tuple(reasons))


def _unearned(table: Floats, column: int) -> Mask:
    """The perplexities whose lead in seed agreement is no merit, because another beats them on all else.

    Seeds agree well on the clumps that a low perplexity makes out of noise.
    """
    fidelity = np.delete(table, column, axis=1)
    outdone = np.array([(fidelity > own).all(axis=1).any() for own in fidelity])
    return np.asarray(table[:, column] > table[~outdone, column].max())


def _merit(shortfall: float) -> str:
    if shortfall == 0:
        return "It has the best score on every measure."
    return f"It is within {np.ceil(round(100 * shortfall, 6)) / 100:.2f} of the best score on every measure."
