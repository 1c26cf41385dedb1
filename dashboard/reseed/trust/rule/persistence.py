"""Whether a group turns up again in other maps: the seed and perplexity checks."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

from reseed.maps.run import Run
from reseed.trust.rule import RULE
from reseed.trust.verdict import Check

CLOSE_OVERLAP = 0.07
"""An overlap this near its threshold may land on the other side with other seeds."""


class Grid(NamedTuple):
    """The runs of a sweep, and the word for the setting that it varies."""

    perplexities: tuple[float, ...]
    seeds: tuple[int, ...]
    setting: str

    def values(self, origin: Run | None) -> tuple[float, ...]:
        """The perplexities, and the origin's own if it is none of them."""
        if origin is None or origin.perplexity in self.perplexities:
            return self.perplexities
        return (*self.perplexities, origin.perplexity)

    def runs(self, origin: Run | None) -> list[Run]:
        """The maps that a verdict on a group from `origin` may look at."""
        return [Run(value, seed) for value in self.values(origin) for seed in self.seeds]


def seed_check(overlaps: Mapping[Run, float], grid: Grid, origin: Run | None) -> Check:
    """The median overlap in the origin's reseeds.

    A map from outside is tried at the perplexity that suits it best.
    """
    seeds = [seed for seed in grid.seeds if origin is None or seed != origin.seed]
    if not seeds or (origin is None and len(seeds) < 2):
        return Check(
            "seed", None, RULE.seed_overlap, False, False, "There is no second seed to compare with."
        )
    table = _table(overlaps, grid.perplexities if origin is None else [origin.perplexity], seeds)
    if table is None:
        return Check("seed", None, RULE.seed_overlap, None, False, "Waiting for the maps from other seeds.")
    row = max(table, key=median)
    held = sum(overlap >= RULE.seed_overlap for overlap in row)
    summary = f"It holds together in {held} of {len(row)} reseed{'s' * (len(row) > 1)}."
    return _check("seed", row, RULE.seed_overlap, summary)


def perplexity_check(overlaps: Mapping[Run, float], grid: Grid, origin: Run | None) -> Check:
    """The median, over the other perplexities, of the median overlap at each."""
    if len(grid.values(origin)) < 2:
        summary = f"There is no second {grid.setting} to compare with."
        return Check("perplexity", None, RULE.perplexity_overlap, False, False, summary)
    values = [value for value in grid.perplexities if origin is None or value != origin.perplexity]
    table = _table(overlaps, values, grid.seeds)
    if table is None:
        summary = f"Waiting for the maps at other values of {grid.setting}."
        return Check("perplexity", None, RULE.perplexity_overlap, None, False, summary)
    row = [median(value) for value in table]
    held = sum(overlap >= RULE.perplexity_overlap for overlap in row)
    which = ("other " if origin else "") + ("values" if len(row) > 1 else "value")
    summary = f"It holds together at {held} of {len(row)} {which} of {grid.setting}."
    return _check("perplexity", row, RULE.perplexity_overlap, summary)


def _table(
    overlaps: Mapping[Any, float], values: Sequence[float], seeds: Sequence[int]
) -> list[list[float]] | None:
    """One row of overlaps for each perplexity, or None while a map is unfinished."""
    try:
        return [[overlaps[value, seed] for seed in seeds] for value in values]
    except KeyError:
        return None


def _check(name: str, overlaps: Sequence[float], threshold: float, summary: str) -> Check:
    value = median(overlaps)
    return Check(name, value, threshold, value >= threshold, abs(value - threshold) < CLOSE_OVERLAP, summary)
