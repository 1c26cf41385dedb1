"""Say whether a column accounts for a group, and how the group moves over time."""

import pandas as pd

from reseed.explain.breakdown import Trend
from reseed.explain.columns import MOSTLY, Explanation

READING = (
    "If that column says what the rows are, it tells you what this group is. "
    "If it says how they were collected, that may be the only reason for the gap."
)
"""It suits a class and a batch alike, and gives no examples, which would read as names of columns."""
FAR_APART = 3
"""The effect from which a numeric column alone tells the two sides apart."""
_FEWEST_ROWS = 5
_MOST_NAMED = 4
_LONGEST = 40


def explaining_numbers(features: pd.DataFrame, explained: list[Explanation], size: int) -> pd.DataFrame:
    far = (features["kind"] == "column") & (features["effect"].abs() >= FAR_APART) & (size >= _FEWEST_ROWS)
    return features[far & ~features.index.isin([one.column for one in explained])]


def findings(
    explained: list[Explanation], numbers: pd.DataFrame, outside: str, most: int = _MOST_NAMED
) -> str:
    """Empty if no column explains the group. `outside` names the other side, and `most` get a sentence."""
    parts = [_of_values(one, outside) for one in explained]
    parts += [
        f"{_quoted(name)} sets it apart: {amount(own)} on average, against {amount(other)} in {outside}."
        for name, own, other in zip(numbers.index, numbers["inside"], numbers["outside"], strict=True)
    ]
    names = [*(one.column for one in explained), *numbers.index]
    if more := names[most:]:
        parts[most:] = [f"It also follows {', '.join(map(_quoted, more))}."]
    return " ".join(parts)


def of_trend(trend: Trend, name: str | None = None) -> str:
    """With the group's `name` for a reader who sees the column, and otherwise with the column's."""
    subject = _quoted(name) if name else f"By {_quoted(trend.column)}, it"
    (start, end), (first, last) = trend.periods, map(percent, trend.shares)
    if trend.way == "peaks":
        return f"{subject} peaks at {last} of the rows in {end}, against {first} at other times."
    return f"{subject} {trend.way} from {first} of the rows in {start} to {last} in {end}."


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def amount(value: float) -> str:
    return f"{value:z,.0f}" if 100 <= abs(value) < 1e15 else f"{value:z.3g}"


def _of_values(one: Explanation, outside: str) -> str:
    *first, last = map(_quoted, one.values)
    values = f"{', '.join(first)} or {last}" if first else last
    claim = "explains this group" if one.held >= MOSTLY else "hardly varies in this group"
    shares = f"{one.inside:.0%} of it is {values}, against {one.outside:.0%} of {outside}"
    return f"{_quoted(one.column)} {claim}: {shares}."


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST else text[: _LONGEST - 1] + '…'}”"
