"""Find rows of a space by their label, or by cosine."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from reseed.arrays import Floats, Ints
from reseed.errors import InputError

_SUGGEST_FROM = 50_000  # labels; a table of words has the likely ones first


class Lookup:
    """Its indexes are built on first use, and hold no copy of the vectors."""

    def __init__(self, vectors: Floats, labels: Sequence[str] | None) -> None:
        self._vectors, self._labels = vectors, labels or []

    @cached_property
    def rows(self) -> dict[str, int]:
        """The first row that carries each label."""
        return dict(zip(reversed(self._labels), range(len(self._labels) - 1, -1, -1), strict=True))

    @cached_property
    def _inverse_lengths(self) -> Floats:
        lengths = np.sqrt(np.einsum("ij,ij->i", self._vectors, self._vectors, dtype=np.float64))
        return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-38).astype(np.float32)

    def find(self, label: str) -> int | None:
        """The row with this label: as written, or else in lower case."""
        return self.rows.get(label, self.rows.get(label.lower()))

    def row(self, label: str) -> int:
        if not self._labels:
            raise InputError("These vectors have no labels to look a word up in.")
        if (row := self.find(label)) is None:
            alike = get_close_matches(label[:100], self._labels[:_SUGGEST_FROM], n=3, cutoff=0.7)
            hint = f" Did you mean {' or '.join(f'“{word}”' for word in alike)}?" if alike else ""
            raise InputError(f"“{label}” is not in this space.{hint}")
        return row

    def nearest(self, query: Floats, k: int, without: Sequence[int] = ()) -> tuple[Ints, Floats]:
        """The k rows with the highest cosine to the query, and those cosines. A zero vector scores 0."""
        length = np.linalg.norm(query.astype(np.float64))
        cosines = self._vectors @ (query / (length or 1)).astype(np.float32)
        cosines *= self._inverse_lengths
        cosines[list(without)] = -np.inf
        k = max(0, min(k, len(cosines) - len(set(without))))
        best = np.argpartition(cosines, -k)[len(cosines) - k :]
        best = best[np.lexsort((best, -cosines[best]))]
        return best, np.clip(cosines[best], -1, 1)


def matching(labels: Sequence[str], text: str, most: int) -> list[int]:
    """Rows whose label holds the text, in any case: equal labels first, then those that start with it."""
    text = text.casefold()
    found = [row for row, label in enumerate(labels) if text in label.casefold()]
    found.sort(key=lambda row: (labels[row].casefold() != text, not labels[row].casefold().startswith(text)))
    return found[:most]
