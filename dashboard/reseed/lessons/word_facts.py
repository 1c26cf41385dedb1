"""What a lesson can quote about words. A phrase is written with underscores: not_good."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.matrices import unit_rows
from reseed.errors import InputError
from reseed.lessons.examples import vocabulary
from reseed.lessons.lesson_map import LessonMap
from reseed.space import Space, lookup_of

_LISTED, _NUMBERS_SHOWN = 3, 4


def words_of(drawn: LessonMap) -> Space:
    """A map of a few neighbours stands for the whole vocabulary."""
    return vocabulary() if drawn.recipe.data.set in ("words", "opposites") else drawn.space


def _vector(space: Space, phrase: str) -> Floats:
    """The mean of the words' vectors, each looked up in the table."""
    return space.vectors[[lookup_of(space).row(word) for word in phrase.split("_")]].mean(axis=0)


def cosine(space: Space, first: str, second: str) -> float:
    one, other = unit_rows(np.array([_vector(space, first), _vector(space, second)]))
    return float(one @ other)


def distance(space: Space, first: str, second: str) -> float:
    return float(np.linalg.norm(_vector(space, first) - _vector(space, second)))


def rank(space: Space, first: str, second: str) -> int:
    """The second word's place among the first one's neighbours, counted from 1."""
    lookup = lookup_of(space)
    rows, _ = lookup.nearest(_vector(space, first), len(space), without=[lookup.row(first)])
    if lookup.row(second) not in rows:
        raise InputError("A rank needs two different words.")
    return rows.tolist().index(lookup.row(second)) + 1


def _analogy(space: Space, start: str, minus: str, plus: str, *, exclude: bool) -> str:
    return _listed(space.analogy(f'"{start}" - "{minus}" + "{plus}"', _LISTED, exclude_inputs=exclude))


def _listed(found: list[tuple[str, float]]) -> str:
    return ", ".join(f"{word} {value:z.2f}" for word, value in found)


def _numbers(space: Space, word: str) -> str:
    if lookup_of(space).find(word) is None:
        return "no vector"
    vector = _vector(space, word)
    shown = ", ".join(f"{value:z.2g}" for value in vector[:_NUMBERS_SHOWN])
    return f"({shown}{', …' * (len(vector) > _NUMBERS_SHOWN)})"


class Fact(NamedTuple):
    tell: Callable[..., str]
    words: int


FACTS: Mapping[str, Fact] = {
    "cosine": Fact(lambda *given: f"{cosine(*given):z.3f}", 2),
    "distance": Fact(lambda *given: f"{distance(*given):.3f}", 2),
    "rank": Fact(lambda *given: f"{rank(*given):,}", 2),
    "nearest": Fact(lambda space, word: _listed(space.neighbors(word, _LISTED)), 1),
    "vector": Fact(_numbers, 1),
    "analogy": Fact(partial(_analogy, exclude=True), 3),
    "raw-analogy": Fact(partial(_analogy, exclude=False), 3),
}
