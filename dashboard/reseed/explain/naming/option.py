"""A name that a group could have, and what all the kinds of name share."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Ints

LONGEST = 34
"""Characters in a name that is put together. A map shows that many in two lines."""
LONGEST_LABEL = 40
"""Characters in a name that is one label."""


class Option(NamedTuple):
    text: str
    score: float
    """From 0 to about 1. Of two groups that want one name, the one with the higher score gets it."""
    meaning: Hashable = None
    """Equal for names that only differ in order or in word endings."""


def listed(parts: Sequence[str]) -> str:
    """As in a heading: "a, b & c"."""
    return " & ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def shortened(text: str, longest: int) -> str:
    """On one line, and cut after a word if that loses little."""
    text = " ".join(text.split())
    if len(text) <= longest:
        return text
    space = text.rfind(" ", 2 * longest // 3, longest)
    return text[: space if space > 0 else longest - 1].rstrip(" ,;:") + "…"


def sampled(rows: Ints, most: int) -> Ints:
    """Always the same ones. Even steps could fall in with the order of a file's classes."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def among(some: Ints, rows: Ints) -> np.ndarray:
    """Which of `some` are in `rows`, which rise. It takes no longer for a million of those."""
    return rows[np.minimum(np.searchsorted(rows, some), len(rows) - 1)] == some


def fit(share: float, held: float) -> float:
    """The harmonic mean of the share of a group that a name is true of, and its share of all such rows."""
    return 2 * share * held / (share + held) if share else 0.0
