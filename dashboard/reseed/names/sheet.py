"""Names together with what is known of their rows, and how they move to another version of the data."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from reseed._util.arrays import Ints
from reseed.names.fingerprints import Fingerprints, find, fingerprints_of, shares_columns
from reseed.names.identity import CORRECTED, keys_of, original_of
from reseed.names.marks import NO_ROWS, Mark, Names
from reseed.space import Space

ALL_KNOWN_UP_TO = 10_000  # rows; of a larger space, only those that the names mention have fingerprints
_MOST_KEYS = 60


@dataclass(frozen=True, eq=False)
class Sheet:
    """All that a names file holds. Rows from `total` on are in other versions of the data only."""

    names: Names
    source: str
    total: int
    keys: tuple[str, ...] = ()
    """Of the spaces that have these very rows, in this order."""
    earlier_keys: tuple[str, ...] = ()
    """Of the other versions that the names have been on."""
    prints: Fingerprints = field(default_factory=Fingerprints)

    @classmethod
    def blank(cls, space: Space) -> "Sheet":
        return cls(Names(), space.name, len(space))

    def on(self, space: Space, *, asked: bool = False) -> "Sheet | None":
        """The sheet in the row numbers of `space`, or None unless that is a version of the same data.

        If the user has `asked` for these names there, any row that is found will do.
        """
        keys = set(keys_of(space))
        if keys & set(self.keys) and self.total == len(space):
            return self
        original = original_of(space)
        if original and set(keys_of(original)) & set(self.keys) and self.total == len(original):
            return self.moved(np.arange(self.total), np.arange(self.total), len(space))
        keys |= set(keys_of(original)) if original else set()
        places, by_content = find(self.prints, space, trust_counters=asked)
        found, most = np.count_nonzero(places >= 0), min(len(places), len(space))
        # Labels alone do not show it: any two models of English share most of their words.
        alike = self._is_same_source(space) and (10 * by_content >= most or 2 * found >= most)
        same = alike or 2 * by_content >= most
        if not found or not (same or asked or keys & set(self.earlier_keys)):
            return None
        return self.moved(self.prints.rows[places >= 0], places[places >= 0], len(space))

    def _is_same_source(self, space: Space) -> bool:
        """By its title, which says nothing of an array or a DataFrame: they all have the same."""
        titled = bool(space.reading.format or space.reading.entries)
        same = space.name.removesuffix(CORRECTED) == self.source.removesuffix(CORRECTED)
        return titled and same and shares_columns(self.prints, space)

    def moved(self, rows: Ints, places: Ints, total: int) -> "Sheet":
        """With `rows` at their `places` among `total` rows, and every other row set aside past the end."""
        before = np.union1d(_mentioned(self.names), self.prints.rows)
        everything = np.arange(self.total)
        all_known = np.isin(everything, np.union1d(self.prints.rows, rows)).all()
        lost = np.setdiff1d(before, rows)
        numbers = np.zeros(max(self.total, before.max(initial=0) + 1), np.int64)
        numbers[lost], numbers[rows] = total + np.arange(len(lost)), places
        samples: dict[tuple[int, int], tuple[Ints, Ints]] = {}  # so that marks go on sharing theirs

        def split(*parts: Ints) -> tuple[Ints, Ints]:
            after = np.sort(numbers[np.concatenate(parts)])
            return after[after < total], after[after >= total]

        def move(mark: Mark) -> Mark:
            present, away = split(mark.rows, mark.away)
            # Rows that are new since a group was picked must not count against its likeness to a cluster.
            among = everything if mark.among is None and all_known and mark.is_group else mark.among
            if among is None:
                return replace(mark, rows=present, away=away)
            if (key := (id(among), id(mark.among_away))) not in samples:
                samples[key] = split(among, mark.among_away)
            here, gone = samples[key]
            whole = len(here) == total and not len(gone)
            return replace(mark, rows=present, away=away, among=None if whole else here, among_away=gone)

        steps = [
            step._replace(removed=tuple((place, move(mark)) for place, mark in step.removed))
            for step in self.names.steps
        ]
        names = replace(self.names, marks=tuple(map(move, self.names.marks)), steps=tuple(steps))
        order = np.argsort(numbers[self.prints.rows])
        hashes = {recipe: own[order] for recipe, own in self.prints.hashes.items()}
        prints = Fingerprints(numbers[self.prints.rows][order], hashes)
        return Sheet(names, self.source, total, (), _latest(*self.keys, *self.earlier_keys), prints)

    def holding(self, names: Names, space: Space, *, lean: bool = False) -> "Sheet":
        """With these names and all that `space` tells of their rows, which are numbered as in that space.

        A `lean` one has only the fingerprints that nothing could make again: those of the rows set aside.
        """
        rows = np.union1d(_mentioned(names), np.arange(len(space) * (len(space) <= ALL_KNOWN_UP_TO)))
        prints = fingerprints_of(space, rows[rows >= len(space)] if lean else rows, self.prints)
        keys = _latest(*keys_of(space), *self.keys)
        return Sheet(names, space.name, len(space), keys, self.earlier_keys, prints)


def all_marks(names: Names) -> Iterator[Mark]:
    """With those that undo would bring back."""
    yield from names.marks
    yield from (mark for step in names.steps for _, mark in step.removed)


def _mentioned(names: Names) -> Ints:
    parts = (
        part for mark in all_marks(names) for part in (mark.rows, mark.away, mark.among, mark.among_away)
    )
    distinct = {id(part): part for part in parts if part is not None}
    return np.unique(np.concatenate([NO_ROWS, *distinct.values()]))


def _latest(*keys: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(keys))[:_MOST_KEYS]
