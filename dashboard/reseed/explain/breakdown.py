"""Groups against a column's values, ranges or periods, and how a group's share moves over time."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from reseed._util.arrays import Floats, Ints
from reseed.errors import InputError
from reseed.explain.columns import MISSING
from reseed.space.categories import DAY, FEW_VALUES, holds_classes, is_dates, labels_of, scale_of

MOST_BINS = 2_000
RANGES = 6
CHANGE = 2
"""The factor by which the odds of a row being in a group must change, for its share to rise or fall."""
_CLEAR = 4  # standard errors, which chance reaches once in 16,000 groups
_STILL = 2  # the same for a move that is already clear, when it is tested again among fewer rows
_PEAK_CHANCE = 1e-5
_FEWEST_ROWS, _LEAST_SHARE = 30, 0.05  # that a quoted share rests on, so thin periods at the ends are pooled
_CALENDAR = [
    [name.casefold() for name in names if name]
    for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
]


class Period(NamedTuple):
    unit: str
    """NumPy's."""
    length: int
    usual_from: float
    """The span of the dates, in days, from which it is the default."""


PERIODS = {
    "minute": Period("m", 1, 0),
    "hour": Period("h", 1, 0.05),
    "day": Period("D", 1, 2),
    "week": Period("D", 7, 21),
    "month": Period("M", 1, 80),
    "quarter": Period("M", 3, 3 * 365),
    "year": Period("Y", 1, 8 * 365),
    "decade": Period("Y", 10, 40 * 365),
}
_MONDAY = 3  # days from a week's start to 1 January 1970


@dataclass(frozen=True, eq=False)
class Bins:
    """A column cut into the values, ranges or periods by which groups are counted."""

    column: str
    kind: str
    """"value", "range", or one of `PERIODS`."""
    names: list[str]
    """In their natural order. `MISSING` comes last, if any row has no value."""
    codes: Ints
    """Each row's place in `names`."""

    @property
    def known(self) -> int:
        """How many bins there are without `MISSING`."""
        return len(self.names) - (self.names[-1:] == [MISSING])

    def commonest(self, most: int) -> "Bins":
        """With the rarer values joined into one, so that there are at most so many."""
        if self.kind != "value" or self.known <= most:
            return self
        kept = np.sort(np.argsort(-np.bincount(self.codes)[: self.known], kind="stable")[: most - 1])
        places = np.append(np.full(self.known, most - 1), most)
        places[kept] = np.arange(most - 1)
        names = [*(self.names[code] for code in kept), f"({self.known - most + 1:,} others)"]
        return replace(self, names=[*names, *self.names[self.known :]], codes=places[self.codes])


class Trend(NamedTuple):
    """How the share of the rows that a group holds moves over time."""

    column: str
    way: str
    """"rises", "falls" or "peaks"."""
    periods: tuple[str, str]
    shares: tuple[float, float]
    """At the start and at the end. For a peak: in all the other periods, and in that one."""


def bins_of(column: "pd.Series[Any]", period: str | None = None) -> Bins:
    """`period` is for dates. By default it is the one that gives a readable number of them."""
    title = str(column.name)
    if period is not None and (not isinstance(period, str) or period not in PERIODS):
        raise InputError(f"The period must be one of {', '.join(PERIODS)}, not {period!r}.")
    if is_dates(column):
        kind, names, codes = _periods(scale_of(column).values, period, title)
    elif is_years(column):
        years = column.to_numpy(np.float64, na_value=np.nan)
        starts = (
            (np.nan_to_num(years) - 1970).astype(np.int64).astype("M8[Y]").astype("M8[s]").astype(np.int64)
        )
        kind, names, codes = _periods(np.where(np.isnan(years), np.nan, starts), period, title)
    elif period is not None:
        raise InputError(f"“{title}” holds no dates, so it has no {period}s.")
    elif holds_classes(column):
        kind, (names, codes) = "value", _values(column)
    else:
        kind, (names, codes) = "range", _ranges(scale_of(column).values)
    if (codes < 0).any():
        names, codes = [*names, MISSING], np.where(codes < 0, len(names), codes)
    return Bins(title, kind, names, codes)


def is_years(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind not in "iuf" or not re.search(
        r"(?i:(^|[\W_])(year|yr))$|[a-z]Year$", str(column.name)
    ):
        return False
    known = column.dropna()
    return bool(len(known) and (known.between(1_000, 2_200) & (known % 1 == 0)).all())


def counts_of(bins: Bins, groups: Sequence[Ints]) -> Ints:
    """A row for each group, and a column for each bin."""
    counts = [np.bincount(bins.codes[rows], minlength=len(bins.names)) for rows in groups]
    return np.array(counts, np.int64).reshape(len(groups), len(bins.names))


def _values(column: "pd.Series[Any]") -> tuple[list[str], Ints]:
    names, codes = labels_of(column)
    if len(names) > MOST_BINS or len(names) > max(FEW_VALUES, len(column) / 2):
        raise InputError(
            f"“{column.name}” has {len(names):,} different values in {len(column):,} rows: choose a column "
            "of categories, numbers or dates."
        )
    folded = [name.casefold() for name in names]
    order = next((order for order in _CALENDAR if set(folded) <= set(order)), None)
    if order is None or (column.dtype == "category" and column.cat.ordered):
        return names, codes
    places = np.argsort([order.index(name) for name in folded], kind="stable")
    return [names[place] for place in places], np.append(np.argsort(places), -1)[codes]


def _ranges(values: Floats) -> tuple[list[str], Ints]:
    """They hold about as many rows each, between round numbers. A range has its lower end."""
    known = np.sort(values[np.isfinite(values)])
    if len(known) == 0:
        return [], np.full(len(values), -1)
    edges, rest = set(), known
    if np.mean(known == known[0]) > 1 / RANGES and known[0] < known[-1]:  # such as a gene's zeros
        rest = known[known > known[0]]
        edges.add(_roundest(np.nextafter(known[0], np.inf), rest[0]))
    for step in range(1, count := RANGES - len(edges)):
        edges.add(_roundest(*np.quantile(rest, (step + np.array([-0.2, 0.2])) / count, method="nearest")))
    # One edge for each place between the values, so that no range is empty.
    cuts = {int(np.searchsorted(known, edge)): edge for edge in sorted(edges) if known[0] < edge <= known[-1]}
    ends = [_number(edge) for edge in cuts.values()]
    names = [f"{low} to {high}" for low, high in pairwise(ends)]
    names = [f"under {ends[0]}", *names, f"{ends[-1]} or more"] if ends else ["any"]
    for place, (start, end) in enumerate(pairwise([0, *cuts, len(known)])):
        if known[start] == known[end - 1] and len(text := _number(known[start])) < 8:
            names[place] = text
    return names, np.where(np.isnan(values), -1, np.searchsorted(list(cuts.values()), values, side="right"))


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`."""
    if low <= 0 <= high:
        return 0.0
    top, middle = int(np.log10(max(abs(low), abs(high)))), float(low / 2 + high / 2)
    rounded = (round(middle, digits) for digits in range(-top - 1, 16 - top))
    return next((number for number in rounded if low <= number <= high), float(high))


def _number(value: float) -> str:
    return f"{value:z,.15g}" if abs(value) >= 10_000 else f"{value:z.15g}"


def _periods(seconds: Floats, period: str | None, title: str) -> tuple[str, list[str], Ints]:
    """Empty periods are listed too, except on the way to a few far dates, such as a 1970 for "unknown"."""
    dated, codes = ~np.isnan(seconds), np.full(len(seconds), -1)
    if not dated.any():
        return period or "month", [], codes
    times = np.floor(seconds[dated]).astype(np.int64).astype("datetime64[s]")
    usual = np.quantile(times.view(np.int64), [0.02, 0.98], method="nearest").astype("datetime64[s]")
    period = period or _usual_period(times, float(np.ptp(usual.view(np.int64))) / DAY)
    numbers, (first, last) = _period_numbers(times, period), _period_numbers(usual, period)
    reach, found = last - first + 1, np.unique(numbers)
    near = found[(found >= first - reach) & (found <= last + reach)]
    if (count := near[-1] - near[0] + 1 + len(found) - len(near)) > MOST_BINS:
        raise InputError(
            f"“{title}” spans {count:,} {period}s, and {MOST_BINS:,} is the most: take longer ones."
        )
    listed = np.union1d(found, np.arange(near[0], near[-1] + 1))
    codes[dated] = np.searchsorted(listed, numbers)
    return period, [_period_name(number, period) for number in listed.tolist()], codes


def _usual_period(times: Any, days: float) -> str:
    """By the span, but no finer than the dates are given: yearly figures have no quarters."""
    period = [name for name, one in PERIODS.items() if days >= one.usual_from][-1]
    given = ("year", "month", "day")
    coarsest = next(
        (name for name in given if (times.astype(f"M8[{PERIODS[name].unit}]") == times).all()), period
    )
    return max(period, coarsest, key=list(PERIODS).index) if days else "day"


def _period_numbers(times: Any, period: str) -> Ints:
    unit, length, _ = PERIODS[period]
    return (times.astype(f"M8[{unit}]").astype(np.int64) + _MONDAY * (period == "week")) // length


def _period_name(number: int, period: str) -> str:
    """Its start. For a week that is its Monday."""
    unit, length, _ = PERIODS[period]
    start = np.array(number * length - _MONDAY * (period == "week")).astype(f"M8[{unit}]")
    text = str(start).replace("T", " ")
    if period == "quarter":
        return f"{text[:-3]}-Q{number % 4 + 1}"
    return text + {"decade": "s", "hour": ":00"}.get(period, "")


def trend_of(bins: Bins, own: Ints, totals: Ints, clear: float = _CLEAR) -> Trend | None:
    """A change that is both large and beyond chance, if there is one.

    Args:
        own: The group's rows in each bin.
        totals: All the rows in each.
        clear: The standard errors from which a rise or a fall is beyond chance.
    """
    if bins.kind not in PERIODS:
        return None
    held = np.flatnonzero(totals[: bins.known])
    own, totals = own[held], totals[held]
    n, size = int(totals.sum()), int(own.sum())
    least = max(_FEWEST_ROWS, _LEAST_SHARE * n)
    early, late = (1 + int(np.searchsorted(side.cumsum(), least)) for side in (totals, totals[::-1]))
    if not 0 < size < n or early + late > len(held):
        return None
    ends = slice(early), slice(-late, None)
    first, last = (float(own[end].sum() / totals[end].sum()) for end in ends)

    top = int(((own - totals * size / n) / np.sqrt(totals)).argmax())
    peak, others = float(own[top] / totals[top]), float((size - own[top]) / (n - totals[top]))
    is_inside = early <= top < len(held) - late
    is_high = _grows(others, peak, CHANGE**2) and _grows(max(first, last), peak, CHANGE**2)
    if is_inside and is_high and bdtrc(own[top] - 1, totals[top], size / n) < _PEAK_CHANCE / len(held):
        return Trend(bins.column, "peaks", ("", _stretch(bins, held[[top]])), (others, peak))

    # The Cochran-Armitage statistic, with each period at the middle rank of its rows.
    ranks = totals.cumsum() - totals / 2 - n / 2
    score = ranks @ own / np.sqrt(size / n * (1 - size / n) * (totals @ ranks**2))
    if abs(score) < clear or not (_grows(first, last, CHANGE) if score > 0 else _grows(last, first, CHANGE)):
        return None
    start, end = (_stretch(bins, held[end]) for end in ends)
    return Trend(bins.column, "rises" if score > 0 else "falls", (start, end), (first, last))


def trends_of(bins: Bins, counts: Ints) -> dict[int, Trend]:
    """The groups whose shares move, by their places, the largest move first.

    When one group grows, all the others' shares fall. Such a group is left out, unless it also moves among
    the rows that the larger movers leave.
    """
    left = totals = np.bincount(bins.codes, minlength=len(bins.names))
    found = {place: trend for place, own in enumerate(counts) if (trend := trend_of(bins, own, totals))}
    moves = {place: round(trend.shares[1] - trend.shares[0], 9) for place, trend in found.items()}
    kept = {}
    for place in sorted(found, key=lambda place: (-abs(moves[place]), -moves[place])):
        if (still := trend_of(bins, counts[place], left, _STILL)) and still.way == found[place].way:
            kept[place], left = found[place], left - counts[place]
    return kept


def _stretch(bins: Bins, places: Ints) -> str:
    first, last = bins.names[places[0]], bins.names[places[-1]]
    if len(places) > 1:
        return f"the {bins.kind}s {first} – {last}"
    return f"the week of {first}" if bins.kind == "week" else first


def _grows(share: float, into: float, factor: float) -> bool:
    return into > share and into * (1 - share) >= factor * share * (1 - into)
