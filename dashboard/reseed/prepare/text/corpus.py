"""Train a small word2vec model on plain text."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from reseed._util import extras
from reseed._util.imports import IMPORTING
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.space import Space
from reseed.space.reading import Reading

_DIMENSIONS, _WINDOW, _MIN_COUNT = 32, 5, 5
_LONGEST_SENTENCE = 10_000  # gensim ignores the rest of a longer one
_WORD = re.compile(r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]+(?:['’]\w+)*")  # \w leaves out vowel signs
# A single book needs many more passes than the usual five before its neighbours make sense.
_WORDS_TO_SEE, _FEWEST_EPOCHS, _MOST_EPOCHS = 5_000_000, 5, 50


def train(lines: Callable[[], Iterable[str]], progress: Progress | None) -> Space:
    """Vectors for the lower-cased words that occur five times or more, the same on every run.

    `lines` is called once for each pass, so that a file need not fit in memory.
    """
    models = extras.require("gensim.models", extra="corpus", purpose="Training word2vec")
    # One worker, because the result of several depends on their timing.
    model = models.Word2Vec(vector_size=_DIMENSIONS, window=_WINDOW, min_count=_MIN_COUNT, workers=1, seed=0)
    model.build_vocab(_sentences(lines()))
    if len(model.wv) < 2:
        raise InputError(f"Fewer than two words occur {_MIN_COUNT} times or more: give a longer text.")
    epochs = min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, _WORDS_TO_SEE // model.corpus_total_words))
    sentences = _Passes(lines)
    model.train(
        sentences, total_examples=model.corpus_count, epochs=epochs, callbacks=_callbacks(progress, epochs)
    )
    return Space(
        model.wv.vectors,
        list(model.wv.index_to_key),
        description=f"word2vec vectors trained on {model.corpus_total_words:,} words of text.",
        ranked=True,
        reading=Reading(corpus=True),
    )


class _Passes:
    def __init__(self, lines: Callable[[], Iterable[str]]) -> None:
        self._lines = lines

    def __iter__(self) -> Iterator[list[str]]:
        return _sentences(self._lines())


def _sentences(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        words = _WORD.findall(line.lower())
        for start in range(0, len(words), _LONGEST_SENTENCE):
            yield words[start : start + _LONGEST_SENTENCE]


def _callbacks(progress: Progress | None, epochs: int) -> list[Any]:
    with IMPORTING:
        from gensim.models.callbacks import CallbackAny2Vec

    finished = iter(range(1, epochs + 1))

    class Report(CallbackAny2Vec):
        def on_epoch_end(self, model: Any) -> None:
            if progress:
                progress(next(finished), epochs)

    return [Report()]
