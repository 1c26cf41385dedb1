"""A lesson as one visitor has set it up: its maps, and its prose with the numbers filled in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson
from reseed.lessons.lesson_map import LessonMap, make_map
from reseed.lessons.prose import fill
from reseed.lessons.recipe import Recipe


@dataclass(frozen=True)
class Demo:
    lesson: Lesson
    choices: Mapping[str, Any]
    maps: list[LessonMap]

    def say(self, text: str) -> list[str]:
        return fill(text, {**self.lesson.settings, **self.choices}, self.maps)

    @property
    def pointed(self) -> LessonMap | None:
        """The smallest map that is about a chosen point, if any is."""
        about_one = [one for one in self.maps if one.recipe.is_about_a_point]
        return min(about_one, key=lambda one: len(one.layout), default=None)

    def judged(self, focus: int | None = None) -> list[int]:
        """The places of the maps that get verdicts, with the one in focus first."""
        places = [place for place, one in enumerate(self.maps) if one.recipe.is_judged]
        return [] if self.lesson.is_secret else sorted(places, key=lambda place: place != focus)


def set_up(
    lesson: Lesson, asked: Mapping[str, Any], map_of: Callable[[Recipe], LessonMap] = make_map
) -> Demo:
    """`asked` has the values of some controls, and perhaps a `point`."""
    choices = lesson.choices(asked)
    demo = Demo(lesson, choices, [map_of(recipe) for recipe in lesson.recipes(choices)])
    if demo.pointed is None:
        return demo
    point, last = asked.get("point", 0), len(demo.pointed.layout) - 1
    if type(point) is not int or point < 0:
        raise InputError(f"The point must be a whole number from 0 to {last}, not {str(point)[:40]}.")
    # A control can leave fewer points than there were when this one was chosen.
    return replace(demo, maps=[replace(one, point=min(point, last)) for one in demo.maps])
