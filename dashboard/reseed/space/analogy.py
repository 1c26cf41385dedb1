"""Sums of words, worked out as gensim's `most_similar` does: each word counts as a unit vector."""

from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import unit_rows
from reseed.errors import InputError
from reseed.space.lookup import Lookup, UnknownWord
from reseed.space.parsing import Term, parse_sum

MOST_TERMS = 40
_NOTHING = 1e-6  # the length below which a sum of unit vectors is only rounding error


class Sum(NamedTuple):
    terms: list[Term]
    """With each word spelt as the space has it."""
    rows: list[int]
    vector: Floats


class Answer(NamedTuple):
    asked: Sum
    rows: Ints
    cosines: Floats


def add_up(lookup: Lookup, expression: str) -> Sum:
    terms = parse_sum(expression, lookup.has)
    if len(terms) > MOST_TERMS:
        raise InputError(f"A sum takes at most {MOST_TERMS} words, not {len(terms):,}.")
    rows = [_row(lookup, word) for _, word in terms]
    vector = np.array([sign for sign, _ in terms], np.float64) @ unit_rows(lookup.vectors_of(rows))
    if np.linalg.norm(vector) < _NOTHING:
        raise InputError("These words add up to zero, which has no direction: change one of them.")
    return Sum([Term(t.sign, lookup.labels[row]) for t, row in zip(terms, rows, strict=True)], rows, vector)


def solve(lookup: Lookup, expression: str, k: int, exclude_inputs: bool) -> Answer:
    asked = add_up(lookup, expression)
    without = lookup.namesakes(asked.rows) if exclude_inputs else []
    return Answer(asked, *lookup.nearest(asked.vector, k, without))


def _row(lookup: Lookup, word: str) -> int:
    """An unknown word that is made of known ones may be a sum that lacks its signs or its spaces."""
    if not lookup.has(word):
        for mark, sign in (("-", " - "), (" ", " + ")):
            if mark in word and all(map(lookup.has, word.split(mark))):
                raise UnknownWord(word, [*lookup.suggestions(word)[:2], word.replace(mark, sign)])
    return lookup.row(word)
