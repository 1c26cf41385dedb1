"""What a user has said of a space's rows, and the changes that can be undone."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.errors import InputError

COLUMNS = ("my_name", "my_tags", "my_note")
LONGEST = {"name": 200, "tag": 60, "note": 5_000}  # characters
MOST_MARKS = 2_000
MOST_STEPS = 50
NO_ROWS: Ints = np.empty(0, np.int64)


class Decision(NamedTuple):
    """What the user made of a suggestion: rows whose label in a column `was` one should `now` have another.

    The two are the same if it was dismissed.
    """

    column: str
    was: str
    now: str


KEEP, DROP = Decision("", "copy", "keep"), Decision("", "copy", "drop")
"""Those about copies, which belong to no column."""


@dataclass(frozen=True, eq=False)
class Mark:
    """A tag or a decision with its rows, or else a group with a name, a note or both. Groups may overlap."""

    rows: Ints
    """Rising row numbers of the whole space."""
    name: str = ""
    note: str = ""
    tag: str = ""
    among: Ints | None = None
    """The rows that were on the map when the group was picked, unless all were."""
    away: Ints = field(default_factory=lambda: NO_ROWS)
    """Its rows that only other versions of the data have, numbered past the end. `rows` may then be empty."""
    among_away: Ints = field(default_factory=lambda: NO_ROWS)
    """The same for `among`."""
    decision: Decision | None = None

    def __post_init__(self) -> None:
        for kind, most in LONGEST.items():
            if (length := len(getattr(self, kind))) > most:
                raise InputError(f"A {kind} takes at most {most:,} characters, not {length:,}.")

    @property
    def title(self) -> str:
        return self.tag or self.name or self.note

    @property
    def is_group(self) -> bool:
        return not self.tag and not self.decision

    @property
    def key(self) -> str:
        """Tells it from the others, and from what another tab may since have made of it."""
        texts = ascii((self.name, self.note, self.tag)).encode()
        return hashlib.sha256(texts + _packed_rows(self)).hexdigest()[:16]


class Step(NamedTuple):
    """One change. It took out the `removed` marks, each given with its place, and `added` some at the end."""

    what: str
    removed: tuple[tuple[int, Mark], ...]
    added: int


@dataclass(frozen=True, eq=False)
class Names:
    marks: tuple[Mark, ...] = ()
    steps: tuple[Step, ...] = ()
    """The latest changes, oldest first."""
    revision: str = ""
    """It is new each time that they are saved."""

    @property
    def groups(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.is_group]

    @property
    def written(self) -> list[Mark]:
        """The groups and the tags."""
        return [mark for mark in self.marks if not mark.decision]

    @property
    def decisions(self) -> dict[Decision, Mark]:
        """A row has at most one for each column."""
        return {mark.decision: mark for mark in self.marks if mark.decision}

    @property
    def tags(self) -> dict[str, Mark]:
        """In alphabetical order."""
        ordered = sorted(self.marks, key=lambda mark: mark.tag.casefold())
        return {mark.tag: mark for mark in ordered if mark.tag}

    @property
    def rows_away(self) -> int:
        """How many of the marked rows this version of the data lacks."""
        return len(np.unique(np.concatenate([NO_ROWS, *(mark.away for mark in self.marks)])))

    def changed(self, what: str, removed: Iterable[Mark], added: Iterable[Mark]) -> "Names":
        """One step. A mark without rows or without text is not added."""
        gone = set(removed)
        new = [mark for mark in added if len(mark.rows) + len(mark.away) and (mark.title or mark.decision)]
        if not gone and not new:
            return self
        marks = (*(mark for mark in self.marks if mark not in gone), *new)
        if sum(not mark.decision for mark in marks) > MOST_MARKS:
            raise InputError(f"One data set takes at most {MOST_MARKS:,} names, notes and tags: remove some.")
        step = Step(what, tuple(pair for pair in enumerate(self.marks) if pair[1] in gone), len(new))
        return replace(self, marks=marks, steps=(*self.steps, step)[-MOST_STEPS:])

    def undone(self) -> "Names":
        if not self.steps:
            raise InputError("There is nothing to undo.")
        marks = list(self.marks[: len(self.marks) - self.steps[-1].added])
        for place, mark in self.steps[-1].removed:
            marks.insert(place, mark)
        return replace(self, marks=tuple(marks), steps=self.steps[:-1])

    def merged(self, what: str, marks: Sequence[Mark], replaced: Iterable[Mark] = ()) -> "Names":
        """With these marks too. A tag or a decision gains their rows, and a group replaces its equal."""
        held, removed = {_identity(mark): mark for mark in self.marks}, list(replaced)
        added: dict[Hashable, Mark] = {}
        for mark in marks:
            key = _identity(mark)
            if old := added.get(key) or (None if held.get(key) in removed else held.get(key)):
                rows, name, note = (
                    np.union1d(old.rows, mark.rows),
                    mark.name or old.name,
                    mark.note or old.note,
                )
                if (len(rows), name, note) == (len(old.rows), old.name, old.note):
                    continue
                mark = replace(mark, rows=rows, name=name, note=note, away=old.away)
                removed += [held[key]] if key in held else []
            added[key] = mark
        return self.changed(what, removed, added.values())

    def columns(self, n: int) -> pd.DataFrame:
        """For each row: the name of the smallest named group that holds it, its tags, and all its notes."""
        groups = sorted(self.groups, key=lambda group: -len(group.rows))
        names = np.full(n, "", object)
        for group in groups:
            if group.name:
                names[group.rows] = group.name
        tags = _joined(n, [(mark.rows, tag) for tag, mark in self.tags.items()], ", ")
        notes = _joined(n, [(group.rows, group.note) for group in reversed(groups) if group.note], "\n")
        table = pd.DataFrame(dict(zip(COLUMNS, (names, tags, notes), strict=True)), dtype="string[python]")
        return table.mask(table == "")


def _identity(mark: Mark) -> Hashable:
    return mark.tag or mark.decision or _packed_rows(mark)


def _packed_rows(mark: Mark) -> bytes:
    return np.concatenate([mark.rows, mark.away]).astype(np.int64).tobytes()


def _joined(n: int, texts: Iterable[tuple[Ints, str]], separator: str) -> np.ndarray:
    """Rows with the same texts share one string, so a long note on many rows takes its room once."""
    codes, joined = np.zeros(n, np.int64), [""]
    for rows, text in texts:
        before, which = np.unique(codes[rows], return_inverse=True)
        codes[rows] = len(joined) + which
        joined += [joined[code] + separator + text if code else text for code in before]
    return np.array(joined, object)[codes]
