"""The words that set a group's texts apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Ints
from reseed._util.imports import IMPORTING
from reseed.explain.texts import languages_in, words_of
from reseed.prepare.text.language import function_words

MOST_KEYWORDS = 10
LEAST_SHARE = 0.08
"""Of the group's texts that use a keyword."""
LEAST_RATIO = 2
"""How many times as common a keyword is inside as outside."""
_BEYOND_CHANCE = 6  # count x log ratio, less the excess count; words of a random group seldom reach it


class Keyword(NamedTuple):
    word: str
    inside: float
    outside: float
    """The shares of texts that use it."""
    score: float


class Vocabulary:
    """Which texts use which words. How often one text repeats a word does not count."""

    def __init__(self, texts: Sequence[str]) -> None:
        with IMPORTING:
            from scipy.sparse import csr_array
            from sklearn.feature_extraction.text import CountVectorizer

        unwanted = function_words(languages_in(texts))
        counter = CountVectorizer(analyzer=lambda text: set(words_of(text)) - unwanted, dtype=np.int8)
        try:
            self._uses, self._words = csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()
        except ValueError:  # there are only function words
            self._uses, self._words = csr_array((len(texts), 0), dtype=np.int8), np.empty(0, object)
        self._totals = np.bincount(self._uses.indices, minlength=len(self._words))

    def keywords(self, rows: Ints, others: Ints | None = None) -> list[Keyword]:
        """Best first, by share inside x log(share inside / share outside). `others` defaults to the rest."""
        counts = self._counts(rows)
        elsewhere = self._totals - counts if others is None else self._counts(others)
        rest = self._uses.shape[0] - len(rows) if others is None else len(others)
        if not rest or not len(rows):
            return []
        common = np.flatnonzero(counts >= max(LEAST_SHARE * len(rows), min(2, len(rows))))
        inside, outside = counts[common] / len(rows), (elsewhere[common] + 0.5) / (rest + 1)
        scores = inside * np.log(inside / outside)
        clear = len(rows) * (scores - inside + outside) >= min(_BEYOND_CHANCE, len(rows) / 2)
        kept = np.flatnonzero(clear & (inside >= LEAST_RATIO * outside))
        found: dict[str, Keyword] = {}
        for place in kept[np.argsort(-scores[kept], kind="stable")]:
            word, share = str(self._words[common[place]]), elsewhere[common[place]] / rest
            keyword = Keyword(word, float(inside[place]), float(share), float(scores[place]))
            found.setdefault(word.removesuffix("s"), keyword)
        return list(found.values())[:MOST_KEYWORDS]

    def _counts(self, rows: Ints) -> Ints:
        """SciPy takes far longer to pick a few rows."""
        first, last = self._uses.indptr[:-1][rows], self._uses.indptr[1:][rows]
        places = np.repeat(last - (last - first).cumsum(), last - first)
        return np.bincount(self._uses.indices[places + np.arange(len(places))], minlength=len(self._words))
