"""Find rows of a space by their label, or by cosine."""

from collections.abc import Sequence
from difflib import get_close_matches
from string import ascii_lowercase

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.lazy import cached_property
from reseed._util.matrices import Matrix, dense, squared_lengths
from reseed.errors import InputError

_SUGGEST_FROM = 50_000  # labels; a table of words has the likely ones first
_SUGGESTIONS = 3
_STRIDE = 64


class UnknownWord(InputError):
    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        hint = f" Did you mean {' or '.join(f'“{other}”' for other in suggestions)}?" if suggestions else ""
        super().__init__(f"“{word}” is not in this space.{hint}")
        self.word, self.suggestions = word, tuple(suggestions)


class Lookup:
    """Its indexes are built on first use, and hold no copy of the vectors. It finds no `unmapped` row."""

    def __init__(self, vectors: Matrix, labels: Sequence[str] | None, unmapped: Ints | None = None) -> None:
        self.stored, self.labels = vectors, labels or []
        self._unmapped: list[int] = [] if unmapped is None else unmapped.tolist()

    @cached_property
    def rows(self) -> dict[str, int]:
        """The first row that carries each label."""
        pairs = zip(reversed(self.labels), range(len(self.labels) - 1, -1, -1), strict=True)
        unmapped = set(self._unmapped)
        return {label: row for label, row in pairs if row not in unmapped} if unmapped else dict(pairs)

    @cached_property
    def _repeats(self) -> dict[str, list[int]]:
        later: dict[str, list[int]] = {}
        if len(self.rows) < len(self.labels):
            for row, label in enumerate(self.labels):
                if self.rows.get(label, row) != row:
                    later.setdefault(label, []).append(row)
        return later

    @cached_property
    def _inverse_lengths(self) -> Floats:
        lengths = np.sqrt(squared_lengths(self.stored))
        return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-38).astype(np.float32)

    def vectors_of(self, rows: Sequence[int] | Ints) -> Floats:
        return dense(self.stored[np.asarray(rows, np.intp)])

    def find(self, label: str) -> int | None:
        """The row with this label: as written, or else in lower case."""
        return self.rows.get(label, self.rows.get(label.lower()))

    def has(self, label: str) -> bool:
        return self.find(label) is not None

    def row(self, label: str) -> int:
        if not self.labels:
            raise InputError("These vectors have no labels to look a word up in.")
        if (row := self.find(label)) is None:
            if any(self.labels[blank] == label for blank in self._unmapped):
                raise InputError(f"“{label}” has missing values, so it has no place in this space.")
            raise UnknownWord(label, self.suggestions(label))
        return row

    def suggestions(self, text: str) -> list[str]:
        """Labels that the text may mean: in another case, as a phrase or subword token, or spelt alike."""
        cases = (text.lower(), text.title(), text.upper())
        forms = [form for case in cases for form in (case, case.replace(" ", "_"), f"Ġ{case}", f"▁{case}")]
        typed = text[:100].lower()
        slips = sorted(  # those with the very same letters first
            _one_slip_from(typed) & self.rows.keys(),
            key=lambda slip: (sorted(slip) != sorted(typed), self.rows[slip]),
        )
        found = [label for label in dict.fromkeys(forms + slips) if label in self.rows][:_SUGGESTIONS]
        return found or get_close_matches(typed, self.labels[:_SUGGEST_FROM], _SUGGESTIONS, cutoff=0.7)

    def namesakes(self, rows: Sequence[int]) -> list[int]:
        """These rows, and every later one that repeats the label of one of them."""
        return [same for row in rows for same in (row, *self._repeats.get(self.labels[row], ()))]

    def nearest(self, query: Floats, k: int, without: Sequence[int] = ()) -> tuple[Ints, Floats]:
        """The k rows with the highest cosine to the query, and those cosines. A zero vector scores 0."""
        length = np.linalg.norm(query.astype(np.float64))
        with np.errstate(invalid="ignore"):
            cosines = self.stored @ (query / (length or 1)).astype(np.float32)
            cosines *= self._inverse_lengths
        left_out = list({*without, *self._unmapped})
        cosines[left_out] = -np.inf
        k = max(0, min(k, len(cosines) - len(left_out)))
        best = _highest(cosines, k)
        return best, np.clip(cosines[best], -1, 1)


def _one_slip_from(word: str) -> set[str]:
    """With a letter added, dropped, changed or swapped. difflib alone would not get from "dgo" to "dog"."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    letters = ["", *ascii_lowercase]
    edited = {head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)}
    return edited | {head + tail[1::-1] + tail[2:] for head, tail in cuts}


def _highest(values: Floats, k: int) -> Ints:
    """The places of the k highest values, with the earlier of equal ones first."""
    # The k-th highest of a sample is no higher than that of all, so few values are left to sort.
    sample = values[::_STRIDE] if len(values) > k * _STRIDE**2 else values
    places = np.flatnonzero(values >= np.partition(sample, -k)[-k]) if k else np.arange(0)
    return places[np.argsort(-values[places], kind="stable")[:k]]
