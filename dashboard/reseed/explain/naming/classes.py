"""The classes that a group's rows have, in the labels or in any column of categories."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from reseed._util.arrays import Ints
from reseed.explain.columns import MISSING, PURE, Categories
from reseed.explain.naming.option import LONGEST_LABEL, fit, listed, sampled, shortened

_CELLS = 200_000  # that are counted for one group, in all columns together
_LEAST_SHARE = 0.12  # of a group, that a class must hold to be in its name
_LEAST_COVER, _MOST_CLASSES = 0.7, 3
_CHANCE = 1e-2  # that any class of any column is so common in a random group
_SNAKE_CASE = re.compile(r"[^\W\d_]{2,}(_[^\W\d_]+)+\W?")
_NEEDS_ITS_HEADING = re.compile(
    r"[\W\d_]*|.{1,2}|yes|true|false|none|other|unknown|low|medium|high|small|large|good|bad|old|new",
    re.IGNORECASE,
)
_DIGITS, _LOOKED_AT = re.compile(r"\d+"), 50
_PLAIN_HEADING = re.compile(r"labels?|class(es)?|names?|category|target|y|", re.IGNORECASE)


class Held(NamedTuple):
    """Up to three classes of one column, which together hold most of a group."""

    column: int
    codes: list[int]
    names: list[str]
    share: float
    """Of the group's rows, those that have one of them."""
    held: float
    """Of the rows that have one of them, those that are in the group."""
    speaks: bool
    """Whether they tell a reader something, which "louvain 3" and "topic_12" do not."""

    @property
    def fit(self) -> float:
        return fit(self.share, self.held)

    @property
    def is_pure(self) -> bool:
        return len(self.codes) == 1 and self.share >= PURE

    @property
    def text(self) -> str:
        return f"mostly {self.names[0]}" if len(self.codes) == 1 and not self.is_pure else listed(self.names)


class Classes:
    """`columns` is by heading. The first is the one that labels the rows, if `labelled`."""

    def __init__(self, columns: Mapping[str, Categories], labelled: bool) -> None:
        self._columns, self._labelled = list(columns.items()), labelled
        sizes = [len(one.names) for one in columns.values()]
        self._starts = np.cumsum([0, *sizes])
        small = np.min_scalar_type(max(sizes))
        self._codes = np.stack([one.codes.astype(small) for one in columns.values()], axis=1)
        self._totals = np.concatenate(
            [np.bincount(one.codes, minlength=len(one.names)) for one in columns.values()]
        )
        self._missing = np.array([name == MISSING for one in columns.values() for name in one.names])

    def of(self, rows: Ints, others: Ints | None = None) -> list[Held]:
        """For each column whose commonest classes set the rows apart from the others, those. Best first."""
        shares, counted = self._shares(rows)
        if others is None:
            rest = len(self._codes) - len(rows)
            usual = np.maximum(self._totals - shares * len(rows), 0) / max(rest, 1)
        else:
            rest, usual = len(others), self._shares(others)[0]
        named = (shares >= _LEAST_SHARE) & (shares > 1.2 * usual) & ~self._missing
        cover, elsewhere = (np.add.reduceat(side * named, self._starts[:-1]) for side in (shares, usual))
        likely = np.flatnonzero(cover >= _LEAST_COVER)
        found = []
        for column in likely[np.argsort((elsewhere - cover)[likely], kind="stable")][:10].tolist():
            start, stop = self._starts[column : column + 2]
            places = start + np.flatnonzero(named[start:stop])
            places = places[np.argsort(-shares[places], kind="stable")][:_MOST_CLASSES]
            if shares[places[0]] >= PURE:
                places = places[:1]
            share, beyond = shares[places].sum(), usual[places].sum()
            luck = bdtrc(round(share * counted) - 1, counted, min(1, (beyond * rest + 0.5) / (rest + 1)))
            is_label = self._labelled and not column
            if (
                share >= _LEAST_COVER
                and share - beyond >= 0.25
                and (is_label or luck * len(self._columns) < _CHANCE)
            ):
                held = share * len(rows) / (share * len(rows) + beyond * rest)
                found.append(self._held(column, (places - start).tolist(), share, held, is_label))
        return sorted(found, key=lambda one: -one.fit - (self._labelled and not one.column) / 4)

    def rows_of(self, held: Held) -> Ints:
        return np.flatnonzero(np.isin(self._codes[:, held.column], held.codes))

    def _shares(self, rows: Ints) -> tuple[np.ndarray, int]:
        some = sampled(rows, int(np.clip(_CELLS // len(self._columns), 100, 5_000)))
        counts = np.bincount((self._codes[some] + self._starts[:-1]).ravel(), minlength=len(self._totals))
        return counts / len(some), len(some)

    def _held(self, column: int, codes: list[int], share: float, held: float, is_label: bool) -> Held:
        heading, categories = self._columns[column]
        names = [shortened(in_words(categories.names[code]), LONGEST_LABEL) for code in codes]
        coded = any(map(_NEEDS_ITS_HEADING.fullmatch, names))
        if coded and not _PLAIN_HEADING.fullmatch(heading):
            names[0] = f"{shortened(in_words(heading), 20)}{' =' * heading[-1].isdigit()} {names[0]}"
        numbered = (
            len({_DIGITS.sub("", name) for name in categories.names[:_LOOKED_AT] if name != MISSING}) == 1
        )
        return Held(column, codes, names, share, held, is_label or not (coded or numbered))


def in_words(label: str) -> str:
    """A label such as "card_arrival" with spaces. Codes such as "p1_A7" stay as they are."""
    return label.replace("_", " ") if _SNAKE_CASE.fullmatch(label) else label
