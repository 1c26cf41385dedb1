"""A lesson's controls, the playground's gallery and the quiz's buttons. Each only changes the view."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import htpy as h
import numpy as np

from reseed.lessons import quiz
from reseed.lessons.playground import FIRST_TOY
from reseed.lessons.recipe import recipe_from
from reseed.lessons.scene import Scene
from reseed.lessons.toys import TOYS
from reseed.maps.pca import principal_components
from reseed.present.panels.markup import does, flag, mark, stops
from reseed.web.layout.controls import METHOD_NAMES
from reseed.web.layout.panel import panel
from reseed.web.pages.lessons.classroom import Game
from reseed.web.state.visit import Visit

_MOST_BUTTONS = 6
_TITLES = {"set": "Data", "smooth": "Smooth by", "noise": "Noise dimensions"}
_VALUES = {**METHOD_NAMES, "sne": "SNE"}
_KEEP_POINTS = ("perplexity", "seed", "smooth", "method")


def controls(scene: Scene) -> list[h.Element]:
    offered = {name: (values, scene.choices[name]) for name, values in scene.lesson.controls.items()}
    if pointed := next((one for one in scene.panels if one.recipe.is_about_a_point), None):
        offered["point"] = range(len(pointed.layout)), pointed.point
    return [
        _control(name, values, value, len(values) > _MOST_BUTTONS or (len(offered) > 3 and name != "seed"))
        for name, (values, value) in offered.items()
    ]


def _control(name: str, values: Sequence[Any], chosen: Any, is_slider: bool) -> h.Element:
    title = _TITLES.get(name, name.capitalize())
    changes = [{name: value} | ({} if name in _KEEP_POINTS else {"selection": None}) for value in values]
    if is_slider:
        place: dict[str, Any] = {
            "max": len(values) - 1,
            "value": values.index(chosen),
            "aria-valuetext": str(chosen),
        }
        widget: h.Node = [
            h.input(place | stops({"view": change} for change in changes), type="range", aria_label=title),
            h.output[str(chosen)],
        ]
    else:
        widget = h.div(".segments", role="radiogroup", aria_label=title)[
            [
                h.label[
                    h.input(does(view=change), type="radio", name=name, checked=value == chosen),
                    str(value if name == "words" else _VALUES.get(value, value)),
                ]
                for value, change in zip(values, changes, strict=True)
            ]
        ]
    return h.div(".control", data_key=name)[h.span[title], widget]


def quiz_controls(state: Game) -> h.Node:
    game, card, guesses, marks = state
    right = sum(marks)
    score = (
        f"Final score: {right} of {quiz.ROUNDS}"
        if len(marks) == quiz.ROUNDS
        else f"Map {card + 1} of {quiz.ROUNDS} · {right} right so far"
    )
    shown, is_over = state.is_revealed, state.is_revealed and card + 1 == quiz.ROUNDS

    def button(text: str, change: dict[str, Any], *, is_on: bool, **more: Any) -> h.Element:
        effect = does(view=change | {"selection": None}) if is_on else {"aria-disabled": "true"}
        return h.button(effect, **more)[text]

    # Every button keeps its place, on or off, so that the second tap of two never lands on another.
    parts = [
        button(
            text,
            {"guesses": [*guesses, guess], "focus": 1},
            is_on=not shown,
            class_="guess",
            aria_pressed=flag(shown and guesses[card] == guess),
        )
        for guess, text in (("real", "Real clusters"), ("noise", "Just noise"))
    ]
    goes_on = shown and not is_over
    onward = {"card": card + 1, "focus": None}
    parts.append(button("Next map", onward, is_on=goes_on, class_="primary", autofocus=goes_on))
    if shown:
        truth = "the clusters are real" if quiz.deck(game)[card].answer == "real" else "it is noise"
        result = f"{'✓ Right' if marks[card] else '✕ Not this time'}: {truth}"
        parts.append(
            h.span(class_=["verdict", "distinct" if marks[card] else "unsupported"], role="status")[result]
        )
    if is_over:
        parts.append(h.button(does(reset={"game": game}))["Try these again"])
        parts.append(h.button(".primary", does(reset={"game": (game + 1) % quiz.GAMES}))["New game"])
    return [parts, h.span(".lesson-score")[[mark(passed) for passed in marks], score]]


@panel("lesson-gallery", keys=("set", "perplexity"))
def gallery(visit: Visit) -> list[h.Element]:
    chosen, kept = visit.view.get("set", FIRST_TOY), visit.view.only("perplexity")
    return [
        h.button(does(reset={"set": name, **kept}), aria_pressed=flag(name == chosen))[
            _sketch(name), h.span[toy.title]
        ]
        for name, toy in TOYS.items()
    ]


@cache
def _sketch(toy: str) -> h.Element:
    vectors = recipe_from({"set": toy}).data.space.vectors
    flat = principal_components(vectors).layout if vectors.shape[1] > 2 else vectors
    spots = 50 + 84 * (flat - (flat.min(axis=0) + flat.max(axis=0)) / 2) / np.ptp(flat, axis=0).max()
    return h.svg(viewBox="0 0 100 100")[
        h.path(d="".join(f"M{x:.0f} {100 - y:.0f}h0" for x, y in spots.tolist()))
    ]
