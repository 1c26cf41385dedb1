"""A lesson's controls, the playground's gallery and the quiz's buttons. Each only changes the view."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import htpy as h
import numpy as np

from reseed.lessons import quiz
from reseed.lessons.demo import Demo
from reseed.lessons.recipe import recipe_from
from reseed.lessons.toys import TOYS
from reseed.maps.pca import principal_components
from reseed.present.lessons.text import METHOD_NAMES
from reseed.present.panels.markup import does, flag, mark, stops

_MOST_BUTTONS = 6
_TITLES = {"set": "Data", "smooth": "Smooth by", "noise": "Noise dimensions"}
_KEEP_POINTS = {"perplexity", "seed", "smooth", "method"}


def change_of(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The change to the view that moves some controls. A paused step and a selection go with their map."""
    gone = ["step"] * bool(settings) + ["selection"] * bool(settings.keys() - _KEEP_POINTS)
    return {**settings, **dict.fromkeys(gone)}


def controls(demo: Demo, points: Sequence[int] | None = None) -> list[h.Element]:
    """`points` are those that can be chosen, if not all can."""
    offered = {name: (values, demo.choices[name]) for name, values in demo.lesson.controls.items()}
    if pointed := demo.pointed:
        offered["point"] = points or range(len(pointed.layout)), pointed.point
    most = 2 if len(offered) > 3 else _MOST_BUTTONS  # or a row of many controls would not fit
    return [
        _control(name, values, value, len(values) > (_MOST_BUTTONS if name == "seed" else most))
        for name, (values, value) in offered.items()
    ]


def _control(name: str, values: Sequence[Any], chosen: Any, is_slider: bool) -> h.Element:
    title = _TITLES.get(name, name.capitalize())
    changes = [change_of({name: value}) for value in values]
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
                    str(value if name == "words" else METHOD_NAMES.get(value, value)),
                ]
                for value, change in zip(values, changes, strict=True)
            ]
        ]
    return h.div(".control", data_key=name)[h.span[title], widget]


def quiz_controls(state: quiz.Game, games: int = quiz.GAMES) -> h.Node:
    """`games` is how many there are to deal."""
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
    if len(marks) == quiz.ROUNDS:
        parts.append(h.button(does(reset={"game": game}))["Try these again"])
        parts.append(h.button(".primary", does(reset={"game": (game + 1) % games}))["New game"])
    return [parts, h.span(".lesson-score")[[mark(passed) for passed in marks], score]]


def gallery(chosen: str) -> list[h.Element]:
    """Of all the settings, only the perplexity outlasts a change of toy."""
    fresh = dict.fromkeys(["seed", *(name for toy in TOYS.values() for name in toy.sliders)])
    return [
        h.button(does(view=change_of({"set": name, **fresh})), aria_pressed=flag(name == chosen))[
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
