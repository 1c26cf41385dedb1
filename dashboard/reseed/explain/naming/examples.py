"""Name a group of words, or of other short labels, by a few that stand for the rest."""

from collections.abc import Sequence

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed.explain.naming.option import LONGEST, Option, sampled, shortened
from reseed.explain.naming.phrases import FILLERS
from reseed.prepare.text.language import function_words

_EMPTY_WORDS = function_words([]) | FILLERS
_ROWS, _SHOWN, _OPTIONS = 300, 3, 4
_LONGEST_EXAMPLE = 24
_STEM = 4  # letters that two forms of one word begin with
_FAMILIAR = 0.06
"""Where the commonest words come first, how much better an example is than one ten times as far down."""


class Examples:
    def __init__(self, points: Floats, labels: Sequence[str], ranked: bool) -> None:
        self._points, self._labels, self._ranked = points, labels, ranked
        usual = np.median([len(labels[row]) for row in sampled(np.arange(len(labels)), 200)])
        self._longest = (
            LONGEST if usual > _LONGEST_EXAMPLE else _LONGEST_EXAMPLE
        )  # one sentence says more than two stubs
        self._middle = points[sampled(np.arange(len(points)), 5_000)].mean(axis=0)

    def options(self, rows: Ints, others: Ints | None = None) -> list[Option]:
        """Best first. Each example is near many of the rows that the earlier ones are not near."""
        rows = sampled(rows, _ROWS)
        texts = [shortened(self._labels[row], self._longest) for row in rows.tolist()]
        offsets = self._points[rows] - self._middle
        squares = np.einsum("ij,ij->i", offsets, offsets)
        distances = squares[:, None] + squares - 2 * offsets @ offsets.T
        nearness = np.exp(-distances / (distances.mean() or 1))
        np.fill_diagonal(nearness, 0)
        worth = np.array([0 if not text else 1 if _says_something(text) else 0.8 for text in texts])
        if self._ranked:
            worth = worth * (1 + _FAMILIAR) ** -np.log10(rows + 100)
        options = []
        for place in range(_OPTIONS):
            if chosen := _cover(nearness, worth, texts):
                words = [texts[one] for one in chosen]
                options.append(
                    Option(", ".join(words), 0.9**place / (1 + np.log(len(rows))), frozenset(words[:2]))
                )
                worth[chosen[min(1, len(chosen) - 1)]] = 0
        return options


def _cover(nearness: Floats, worth: Floats, texts: list[str]) -> list[int]:
    chosen: list[int] = []
    covered, typical = np.zeros(len(texts), nearness.dtype), nearness.mean(axis=1)
    for _ in range(_SHOWN):
        gains = (np.maximum(nearness, covered).mean(axis=1) + 0.5 * typical + 1e-9) * worth
        room = LONGEST - sum(len(texts[one]) + 2 for one in chosen)
        fits = (
            one
            for one in np.argsort(-gains, kind="stable")[:20].tolist()
            if gains[one]
            and len(texts[one]) <= room
            and not any(_alike(texts[one], texts[two]) for two in chosen)
        )
        if (best := next(fits, None)) is None:
            break
        chosen.append(best)
        covered = np.maximum(covered, nearness[best])
    return chosen


def _says_something(label: str) -> bool:
    return len(label) > 2 and label[0].isalnum() and label.lower() not in _EMPTY_WORDS


def _alike(one: str, other: str) -> bool:
    """Such as "walk" and "walking", but not "New York" and "New Jersey"."""
    one, other = sorted((one.casefold().removesuffix("s"), other.casefold().removesuffix("s")), key=len)
    return one == other or (
        one.isalpha() and len(one) > 2 and other.startswith(one[: max(_STEM, len(one) - 3)])
    )
