"""Which space separates each class better: in which its rows have more neighbours of their own class."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.compare.spaces.neighborhoods import Neighborhoods
from reseed.errors import InputError
from reseed.space.categories import categories_of

LEAST_GAIN = 0.02
ERRORS = 3
"""Standard errors that a gain must reach. Rows share neighbours, and many classes are tried at once."""


class Separation(NamedTuple):
    name: str
    members: Ints
    a: float
    b: float
    """The share of its rows' neighbours that are of the class, among those that have one."""
    better: str
    """"a", "b" or "neither"."""


def separations(column: "pd.Series[Any]", near: Neighborhoods) -> list[Separation]:
    """One for each class of two or more rows, the largest difference first."""
    if (found := categories_of(column)) is None:
        raise InputError("This column holds measurements, not classes.")
    names, codes = found
    a, b = (
        (codes[table] == codes[:, None]).sum(axis=1) / np.maximum((codes[table] >= 0).sum(axis=1), 1)
        for table in (near.before, near.after)
    )
    classes = []
    for code, rows in pd.Series(codes).groupby(codes).indices.items():
        if code >= 0 and len(rows) > 1:  # type: ignore[operator]
            members = np.asarray(rows)
            gains = b[members] - a[members]
            clear = abs(gains.mean()) >= max(LEAST_GAIN, ERRORS * gains.std(ddof=1) / np.sqrt(len(gains)))
            better = "neither" if not clear else "b" if gains.mean() > 0 else "a"
            shares = float(a[members].mean()), float(b[members].mean())
            classes.append(Separation(names[code], members, *shares, better))  # type: ignore[call-overload]
    return sorted(classes, key=lambda one: (one.better == "neither", -abs(one.b - one.a)))


def tally(classes: Sequence[Separation]) -> str:
    better = [one.better for one in classes]
    if set(better) <= {"neither"}:
        return "Neither space separates any class clearly better"
    a, b = better.count("a"), better.count("b")
    return f"A separates {a:,} of the {len(better):,} classes better, and B {b:,}"
