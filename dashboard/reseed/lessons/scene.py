"""A lesson as one visitor has set it: its maps, and its prose with the numbers filled in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson
from reseed.lessons.panel import Panel, make_panel
from reseed.lessons.prose import fill
from reseed.lessons.recipe import Recipe


@dataclass(frozen=True)
class Scene:
    lesson: Lesson
    choices: Mapping[str, Any]
    panels: list[Panel]

    def say(self, text: str) -> list[str]:
        return fill(text, {**self.lesson.settings, **self.choices}, self.panels)


def set_scene(
    lesson: Lesson, asked: Mapping[str, Any], panel_of: Callable[[Recipe], Panel] = make_panel
) -> Scene:
    """`asked` has the values of some controls, and perhaps a `point`."""
    choices = lesson.choices(asked)
    panels = [panel_of(recipe) for recipe in lesson.recipes(choices)]
    point = asked.get("point", 0)
    n = min((len(panel.layout) for panel in panels if panel.recipe.is_about_a_point), default=None)
    if n is None:
        return Scene(lesson, choices, panels)
    if type(point) is not int or point < 0:
        raise InputError(f"The point must be a whole number from 0 to {n - 1}, not {str(point)[:40]}.")
    # A control can leave fewer points than there were when this one was chosen.
    return Scene(lesson, choices, [replace(panel, point=min(point, n - 1)) for panel in panels])
