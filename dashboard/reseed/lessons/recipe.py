"""The settings of one map in a lesson, and the data that they name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from reseed.errors import InputError
from reseed.lessons.examples import EXAMPLES
from reseed.lessons.toys import TOYS, DataSet
from reseed.maps.settings import SMOOTHINGS, Tuning
from reseed.sources import load
from reseed.space import Space
from reseed.space.subset import Subset, choose

SETS = {**TOYS, **EXAMPLES}
MOST_POINTS = 1_000
"""Lessons hold n x n tables and are computed while the page waits, so a teacher's file is sampled."""

_SMOOTH_TO = 5
_CHOICES = {
    "method": ("tsne", "pca", "sne", "original"),
    "smooth": SMOOTHINGS,
    "show": ("points", "path", "arrows", "film", "neighbours", "springs", "cells"),
}
_RANGES = {"perplexity": (2, 1_000), "seed": (0, 2**32 - 1), "steps": (1, 5_000), "theta": (0, 2)}
_FRACTIONAL = ("perplexity", "theta")


@dataclass(frozen=True)
class Data:
    set: str
    """A key of `SETS`, or else the path of a teacher's file."""
    options: tuple[tuple[str, int | str], ...] = ()
    smooth: str = "none"
    is_twin: bool = False
    """Whether it is noise made to match other data, with which it shares no rows."""
    rows: tuple[int, ...] | None = None
    """Where its points are in a lecturer's table."""

    @property
    def space(self) -> Space:
        return _make(self.set, self.options)

    @property
    def truth(self) -> str | None:
        """The column to colour by."""
        return next(iter(self.space.metadata.columns), None)

    @property
    def tuning(self) -> Tuning:
        if self.smooth == "none":
            return Tuning()
        return Tuning(
            smoothing=self.smooth, smooth_to=min(_SMOOTH_TO, max(1, self.space.prepared.shape[1] - 1))
        )

    @property
    def metric(self) -> str:
        return SETS[self.set].metric if self.set in SETS else self.space.metric


@dataclass(frozen=True)
class Recipe:
    data: Data
    method: str = "tsne"
    perplexity: float = 30
    seed: int = 0
    steps: int | None = None
    """Where to stop the descent. None lets it finish."""
    show: str = "points"
    theta: float = 0.5
    """The Barnes-Hut threshold, when cells are shown."""
    words: tuple[str, ...] = ()
    """The labels to ring and name on the map."""

    @property
    def is_judged(self) -> bool:
        """Whether the map is one of those that Explore would draw and judge for the same data."""
        return self.method in ("tsne", "pca") and self.steps is None

    @property
    def is_about_a_point(self) -> bool:
        return self.show in ("neighbours", "springs", "cells")


@lru_cache(128)
def _make(name: str, options: tuple[tuple[str, int | str], ...]) -> Space:
    if name not in SETS:
        whole = load(name)
        return whole.take(choose(whole, Subset("first" if whole.ranked else "sample", MOST_POINTS)).rows)
    kind = SETS[name]
    space = kind.make(np.random.default_rng(0), **dict(options))
    return replace(space, name=kind.title, description=kind.about)


def _check_number(name: str, value: Any, low: float, high: float) -> None:
    kinds, what = ((int, float), "a number") if name in _FRACTIONAL else ((int,), "a whole number")
    if type(value) not in kinds or not low <= value <= high:
        raise InputError(f"“{name}” must be {what} from {low:,} to {high:,}, not {value!r}.")


def _options(name: str, kind: DataSet | None, given: dict[str, Any]) -> dict[str, int | str]:
    sliders = kind.sliders if kind else {}
    options: dict[str, Any] = {key: slider.default for key, slider in sliders.items()}
    if name == "words":
        options["words"] = ""
    if unknown := [key for key in given if key not in options]:
        known = ", ".join(["set", *options, *_CHOICES, *_RANGES])
        raise InputError(f"There is no setting “{unknown[0]}” for the set “{name}”: use {known}.")
    options |= given
    for key, slider in sliders.items():
        _check_number(key, options[key], slider.stops[0], slider.stops[-1])
    if name == "words" and not (isinstance(options["words"], str) and options["words"].split()):
        raise InputError('The set “words” needs some words to start from, such as words = "hot cold".')
    return options


def _data(name: Any, given: dict[str, Any], folder: Path | None) -> Data:
    if not isinstance(name, str):
        raise InputError('Every map needs the name of its data, such as set = "two-clusters".')
    if name not in SETS and not (folder and (folder / name).is_file()):
        raise InputError(
            f"“{name}” is neither a file beside the lesson nor one of the sets {', '.join(SETS)}."
        )
    options = tuple(sorted(_options(name, SETS.get(name), given).items()))
    return Data(name if name in SETS or folder is None else str(folder / name), options)


def recipe_from(settings: Mapping[str, Any], folder: Path | None = None) -> Recipe:
    """Check a map's settings. `folder` is where a set that is a file is looked for."""
    rest = dict(settings)
    own = {name: rest.pop(name) for name in (*_CHOICES, *_RANGES) if name in rest}
    for name, value in own.items():
        if name in _RANGES:
            _check_number(name, value, *_RANGES[name])
        elif value not in _CHOICES[name]:
            raise InputError(f"“{name}” must be one of {', '.join(_CHOICES[name])}, not {value!r}.")
    words = rest.get("words", "") if rest.get("set") == "words" else rest.pop("words", "")
    data = replace(_data(rest.pop("set", None), rest, folder), smooth=own.pop("smooth", "none"))
    if not isinstance(words, str):
        raise InputError(f'“words” must be text, such as words = "hot cold", not {words!r}.')
    recipe = Recipe(data, **own, words=tuple(words.split()))
    if data.smooth != "none" and (
        recipe.method != "tsne" or recipe.steps or recipe.show not in ("points", "path")
    ):
        raise InputError("Smoothing goes only with a finished t-SNE map that shows points or a path.")
    if recipe.method != "tsne" and (recipe.show in ("film", "springs", "cells") or recipe.steps):
        raise InputError(f"Steps, a film, springs and cells need the method tsne, not {recipe.method}.")
    return recipe
