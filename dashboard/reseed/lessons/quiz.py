"""The quiz "Real or noise?": dealing its maps, and marking the guesses."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson

ROUNDS, GAMES = 8, 1_000
ANSWERS = ("real", "noise")


class Card(NamedTuple):
    clusters: int
    deal: int
    perplexity: int

    @property
    def answer(self) -> str:
        return "real" if self.clusters > 1 else "noise"


@lru_cache(64)
def deck(game: int) -> list[Card]:
    """At least three cards of each kind. Both are drawn at the same low perplexities, so that is no clue."""
    if not 0 <= game < GAMES:
        raise InputError(f"Games are numbered from 0 to {GAMES - 1}, not {game}.")
    rng = np.random.default_rng(game)
    real = rng.permutation(ROUNDS) < rng.integers(3, ROUNDS - 2)
    return [
        Card(int(rng.integers(2, 6)) if is_real else 1, game * ROUNDS + index, int(rng.integers(2, 4)))
        for index, is_real in enumerate(real)
    ]


def marks(game: int, guesses: Sequence[str]) -> list[bool]:
    if len(guesses) > ROUNDS or not set(guesses) <= set(ANSWERS):
        raise InputError(f"A game has {ROUNDS} guesses, each “real” or “noise”.")
    return [guess == card.answer for guess, card in zip(guesses, deck(game), strict=False)]


class Game(NamedTuple):
    """Where a visitor stands in the quiz."""

    game: int
    card: int
    guesses: tuple[str, ...]
    marks: list[bool]

    @property
    def is_revealed(self) -> bool:
        return self.card < len(self.guesses)

    @property
    def lesson(self) -> Lesson:
        return card_lesson(deck(self.game)[self.card], self.is_revealed)


def game_at(game: int, card: int, guesses: Sequence[str]) -> Game:
    marked = marks(game, guesses)
    if not 0 <= card <= min(len(guesses), ROUNDS - 1):
        raise InputError(f"The quiz has not reached map {card + 1}.")
    return Game(game, card, tuple(guesses), marked)


@lru_cache(256)
def card_lesson(card: Card, revealed: bool) -> Lesson:
    truth = (
        f"The points came from {card.clusters} separate Gaussians. A low perplexity still breaks them into "
        "smaller pieces, but at perplexity 30 the groups stand {apart 2} radii apart or more."
        if card.clusters > 1
        else "All the points came from one Gaussian, so every clump is the map's own work. Clumping is "
        "{clumping 1} at perplexity {perplexity 1} and {clumping 2} at perplexity 30; a random scatter has 1."
    )
    return Lesson(
        title="Real or noise?",
        question="Does this data have real clusters, or is it noise?",
        text="It is either one round cloud in {dimensions 1} dimensions, or several separate ones.",
        takeaway=truth if revealed else "",
        settings={"set": "mystery", "clusters": card.clusters, "deal": card.deal},
        maps=[{"perplexity": card.perplexity}, {"perplexity": 30}][: 1 + revealed],
        is_secret=not revealed,
    )
