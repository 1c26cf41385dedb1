"""Lesson scenes for any number of visitors. Each distinct one is computed once."""

import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.memo import Memo
from reseed.errors import InputError
from reseed.lessons import quiz
from reseed.lessons.catalog import catalog
from reseed.lessons.forces import divergence
from reseed.lessons.lesson import Lesson
from reseed.lessons.panel import Panel, film, make_panel
from reseed.lessons.playground import FIRST_TOY, playground
from reseed.lessons.recipe import Data, Recipe
from reseed.lessons.scene import Scene, set_scene
from reseed.maps.settings import Tuning
from reseed.present.contract.keys import View
from reseed.web.state.hub import Hub
from reseed.web.state.lesson_data import lesson_name
from reseed.web.state.spec import at_most

T = TypeVar("T")


class Game(NamedTuple):
    """Where a visitor stands in the quiz."""

    game: int
    card: int
    guesses: tuple[str, ...]
    marks: list[bool]

    @property
    def is_revealed(self) -> bool:
        return self.card < len(self.guesses)


def game_of(view: View) -> Game:
    game, guesses = view.game, at_most(quiz.ROUNDS, "guesses", view.guesses)
    marks, card = quiz.marks(game, guesses), view.card
    if not 0 <= card <= min(len(guesses), quiz.ROUNDS - 1):
        raise InputError(f"The quiz has not reached map {card + 1}.")
    return Game(game, card, guesses, marks)


def lesson_of(name: str, view: View) -> Lesson:
    if name == "quiz":
        game = game_of(view)
        return quiz.card_lesson(quiz.deck(game.game)[game.card], game.is_revealed)
    return (
        playground(FIRST_TOY if view.set is None else view.set)
        if name == "playground"
        else catalog().get(name)
    )


def sweep_of(data: Data) -> dict[str, Any]:
    """The keys that name the data's sweep."""
    tuning = {key: value for key, value in asdict(data.tuning).items() if value != getattr(Tuning(), key)}
    return {
        "data": lesson_name(data),
        "metric": data.metric,
        **({"tuning": tuning} if tuning else {}),
    }


class Classroom:
    """What is new is computed while its request waits, a few at a time. What is known never waits."""

    def __init__(self) -> None:
        self._panels: Memo[Panel] = Memo(500)
        self._answers: Memo[Any] = Memo(300)
        self._films: Memo[Floats] = Memo(60)
        self._filming = threading.Lock()

    def scene(self, hub: Hub, name: str, view: View) -> Scene:
        lesson = lesson_of(name, view)
        recipes = tuple(lesson.recipes(lesson.choices(view)))

        def panel_of(recipe: Recipe) -> Panel:
            return self._panels.get(recipe, lambda: make_panel(recipe, lambda d: hub.open(sweep_of(d)).study))

        if all(recipe in self._panels for recipe in recipes):
            return set_scene(lesson, view, panel_of)
        # All its maps take one turn, or a scene of six would queue six times.
        # Training a network takes as long as twenty other scenes, so nothing waits for it or gives way to it.
        trains = any(recipe.data.smooth == "autoencoder" for recipe in recipes)
        turn = hub.priority.in_turn("training", 1) if trains else hub.priority.urgent()
        panels = _once(turn, self._answers, recipes, lambda: {one: panel_of(one) for one in recipes})
        return set_scene(lesson, view, panels.__getitem__)

    def remember(self, hub: Hub, scene: Scene, work: Callable[[], T]) -> T:
        key = (
            scene.lesson,
            tuple(scene.choices.values()),
            scene.panels[0].point,
            *(p.recipe for p in scene.panels),
        )
        return _once(hub.priority.urgent(), self._answers, key, work)

    def film(self, scene: Scene, index: int) -> Floats:
        """A row for each frame: its step, its cost, and then its map."""
        if index >= len(scene.panels) or (panel := scene.panels[index]).recipe.show != "film":
            raise InputError("That map has no film.")

        def record() -> Floats:
            with self._filming:  # its last frame is already on the page, so it is not urgent
                joint = panel.joint()
                rows = [[step, divergence(joint, layout), *layout.ravel()] for step, layout in film(panel)]
                return np.array(rows, np.float32)

        return self._films.get(panel.recipe, record)


def _once(turn: AbstractContextManager[Any], memo: Memo[T], key: Hashable, compute: Callable[[], T]) -> T:
    def in_turn() -> T:
        with turn:
            return compute()

    return memo.get(key, in_turn)


_CLASSROOMS: WeakKeyDictionary[Hub, Classroom] = WeakKeyDictionary()


def classroom_of(hub: Hub) -> Classroom:
    return _CLASSROOMS.setdefault(hub, Classroom())
