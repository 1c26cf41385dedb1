"""Lessons' demos for any number of visitors. Each distinct one is computed once."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import asdict
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from reseed._util.arrays import Floats
from reseed._util.memo import Memo
from reseed.errors import InputError
from reseed.lessons import quiz
from reseed.lessons.catalog import catalog
from reseed.lessons.demo import Demo, set_up
from reseed.lessons.lesson import Lesson
from reseed.lessons.lesson_map import LessonMap, film_rows, make_map
from reseed.lessons.playground import FIRST_TOY, playground
from reseed.lessons.recipe import Data, Recipe
from reseed.maps.settings import Tuning
from reseed.present.contract.keys import View
from reseed.web.state.hub import Hub
from reseed.web.state.lesson_data import lesson_name

T = TypeVar("T")
_AT_ONCE = 4  # new demos


def game_of(view: View) -> quiz.Game:
    return quiz.game_at(view.game, view.card, view.guesses)


def lesson_of(name: str, view: View) -> Lesson:
    if name == "quiz":
        return game_of(view).lesson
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
        self._maps: Memo[LessonMap] = Memo(500)
        self._answers: Memo[Any] = Memo(600)
        self._films: Memo[Floats] = Memo(60)
        self._filming, self._training = threading.Lock(), threading.Lock()
        self._turns = threading.Semaphore(_AT_ONCE)

    def demo(self, hub: Hub, name: str, view: View) -> Demo:
        lesson = lesson_of(name, view)
        recipes = tuple(lesson.recipes(lesson.choices(view)))

        def map_of(recipe: Recipe) -> LessonMap:
            return self._maps.get(recipe, lambda: make_map(recipe, lambda d: hub.open(sweep_of(d)).study))

        if all(recipe in self._maps for recipe in recipes):
            return set_up(lesson, view, map_of)
        # All its maps take one turn, or a demo of six would queue six times.
        # Training a network takes as long as twenty other demos, so nothing waits for it.
        trains = any(recipe.data.smooth == "autoencoder" for recipe in recipes)

        def make() -> dict[Recipe, LessonMap]:
            with self._training if trains else self._turns:
                return {one: map_of(one) for one in recipes}

        return set_up(lesson, view, self._answers.get(recipes, make).__getitem__)

    def remember(self, demo: Demo, variant: Hashable, work: Callable[[], T]) -> T:
        key = (
            variant,
            demo.lesson,
            tuple(demo.choices.values()),
            demo.maps[0].point,
            *(p.recipe for p in demo.maps),
        )
        return self._answers.get(key, work)

    def film(self, demo: Demo, index: int) -> Floats:
        if index >= len(demo.maps) or (drawn := demo.maps[index]).recipe.show != "film":
            raise InputError("That map has no film.")

        def record() -> Floats:
            with self._filming:  # its last frame is already on the page, so it is not urgent
                return film_rows(drawn)

        return self._films.get(drawn.recipe, record)


_CLASSROOMS: WeakKeyDictionary[Hub, Classroom] = WeakKeyDictionary()


def classroom_of(hub: Hub) -> Classroom:
    return _CLASSROOMS.setdefault(hub, Classroom())
