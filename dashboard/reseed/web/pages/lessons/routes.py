"""The routes from which the lessons' scripts fetch their scenes."""

import json
from dataclasses import asdict
from functools import cache
from typing import Any

from flask import Blueprint, Response

from reseed.arrays import Floats
from reseed.errors import InputError
from reseed.lessons import quiz
from reseed.lessons.catalog import catalog
from reseed.lessons.lesson import Lesson
from reseed.lessons.playground import FIRST_TOY, playground
from reseed.lessons.recipe import Data, recipe_from
from reseed.lessons.scene import Scene, set_scene
from reseed.lessons.toys import TOYS
from reseed.maps.pca import principal_components
from reseed.memo import Memo
from reseed.study import Study
from reseed.web.hub import Hub
from reseed.web.pages.lessons.payloads import film_payload, scene_payload
from reseed.web.routes import as_floats, blueprint, body
from reseed.web.spec import field_of, list_of


class Classroom:
    """Scenes for any number of visitors. Each distinct one is computed once."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._payloads: Memo[str] = Memo(300)
        self._films: Memo[Floats] = Memo(60)

    def scene(self, lesson: Lesson, asked: Any) -> dict[str, Any]:
        scene = self._set(lesson, asked)
        key = lesson, tuple(scene.choices.values()), scene.panels[0].point
        payload = json.loads(self._payloads.get(key, lambda: json.dumps(scene_payload(scene))))
        for panel, sent in zip(scene.panels, payload["panels"], strict=True):
            sent["spec"] = self._spec(panel.recipe.data)  # not remembered: the shelf may have dropped it
        return payload

    def film(self, lesson: Lesson, asked: Any, index: int) -> Floats:
        panels = self._set(lesson, asked).panels
        if index >= len(panels) or panels[index].recipe.show != "film":
            raise InputError("That map has no film.")
        return self._films.get(panels[index].recipe, lambda: film_payload(panels[index]))

    def _set(self, lesson: Lesson, asked: Any) -> Scene:
        return set_scene(lesson, asked, self._study)

    def _spec(self, data: Data) -> dict[str, Any]:
        return {"data": self._hub.shelf.add(data.space), "metric": data.metric, "tuning": asdict(data.tuning)}

    def _study(self, data: Data) -> Study:
        return self._hub.open(self._spec(data)).study


def _lesson(name: str, asked: Any) -> Lesson:
    toy = field_of(asked, "set", str, FIRST_TOY)
    return playground(toy) if name == "playground" else catalog().get(name)


@cache
def _gallery() -> list[dict[str, Any]]:
    spaces = {name: recipe_from({"set": name}).data.space for name in TOYS}
    flat = {name: space.vectors for name, space in spaces.items()}
    flat |= {
        name: principal_components(vectors).layout for name, vectors in flat.items() if vectors.shape[1] > 2
    }
    return [
        {"name": name, "title": TOYS[name].title, "numbers": flat[name].ravel().tolist()} for name in TOYS
    ]


def _quiz_scene(classroom: Classroom, asked: Any) -> dict[str, Any]:
    game, guesses = field_of(asked, "game", int, 0), list_of(asked, "guesses", (str,), quiz.ROUNDS)
    marks, card = quiz.marks(game, guesses), field_of(asked, "card", int, 0)
    if not 0 <= card <= min(len(guesses), quiz.ROUNDS - 1):
        raise InputError(f"The quiz has not reached map {card + 1}.")
    dealt, revealed = quiz.deck(game)[card], card < len(guesses)
    payload = classroom.scene(quiz.card_lesson(dealt, revealed), {})
    if not revealed:
        payload["panels"][0] |= {"truth": None, "run": None, "spec": None}
    state = {"game": game, "games": quiz.GAMES, "card": card, "cards": quiz.ROUNDS, "guesses": guesses}
    return payload | {"quiz": state | {"marks": marks, "answer": dealt.answer if revealed else None}}


def lesson_routes(hub: Hub) -> Blueprint:
    routes, classroom = blueprint("lessons"), Classroom(hub)

    @routes.get("/lessons/toys")
    def toys() -> dict[str, Any]:
        return {"first": FIRST_TOY, "toys": _gallery()}

    @routes.post("/lessons/<name>/scene")
    def scene(name: str) -> dict[str, Any]:
        asked = body()
        return (
            _quiz_scene(classroom, asked) if name == "quiz" else classroom.scene(_lesson(name, asked), asked)
        )

    @routes.post("/lessons/<name>/film/<int:index>")
    def film(name: str, index: int) -> Response:
        asked = body()
        return as_floats(classroom.film(_lesson(name, asked), asked, index))

    return routes
