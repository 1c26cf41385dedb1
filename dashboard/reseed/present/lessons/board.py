"""A lesson's maps side by side, and beside them the verdicts on the one in focus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import htpy as h

from reseed.lessons.demo import Demo
from reseed.lessons.lesson_map import LessonMap, run_of
from reseed.lessons.recipe import Data
from reseed.lessons.toys import POSITION
from reseed.maps.cache import content_hash
from reseed.maps.run import Run
from reseed.maps.settings import Settings
from reseed.present.colors import Color, category_colors, colors_like
from reseed.present.lessons.controls import change_of
from reseed.present.lessons.drawings import annotations
from reseed.present.panels.grid import grid
from reseed.present.panels.groups import checked_list, clumps_headline
from reseed.present.panels.markup import does, flag, shorten
from reseed.present.scenes import MOST_LETTERS, Scene, column_values
from reseed.space import columns_of
from reseed.trust.verdict import Cluster


def sent(name: str) -> dict[str, Any]:
    """The source of something that comes with the lesson's text, which saves the map a round trip."""
    return {"url": name, "sent": True}


def name_of(one: LessonMap, part: str) -> str:
    """The name of one of a map's `pictures`. It changes whenever that does."""
    if part in ("names", "column"):
        return _of_data(one.recipe.data, part)[0]
    drawing = (one.point, one.recipe.show, one.recipe.words, one.recipe.theta, one.recipe.perplexity)
    return f"{part} {content_hash(one.layout, part == 'annotations' and drawing)[:24]}"


@lru_cache(256)  # every poll asks, for every map
def _of_data(data: Data, part: str) -> tuple[str, dict[str, Any]]:
    if part == "names":
        labels = [shorten(label, MOST_LETTERS) for label in data.space.labels or ()]
        value: dict[str, Any] = {"labels": labels} if labels else {"rows": data.rows}
    else:
        column = columns_of(data.space)[str(data.truth)]
        is_share = data.truth == POSITION and bool(column.between(0, 1).all())
        value = column_values(str(data.truth), column, shapes=True, limits=(0, 1) if is_share else None)
    return f"{part} {content_hash(value)[:24]}", value


def _truth(demo: Demo, one: LessonMap) -> dict[str, Any] | None:
    return _of_data(one.recipe.data, "column")[1] if one.truth and not demo.lesson.is_secret else None


def _dimensions(one: LessonMap) -> int:
    return 3 if one.layout.shape[1] == 3 else 2


def has_groups(one: LessonMap) -> bool:
    """Whether it is coloured by true groups, and not by a quantity or by its clumps."""
    return bool(one.truth) and "categories" in _of_data(one.recipe.data, "column")[1]


def clump_colors(one: LessonMap, clumps: Sequence[Cluster]) -> list[Color]:
    if has_groups(one):
        return category_colors(clumps, columns_of(one.space)[str(one.truth)])
    return colors_like(clumps, {}, len(one.layout))


def pictures(demo: Demo) -> dict[str, Any]:
    """The numbers that the scenes name."""
    found: dict[str, Any] = {}
    for one in demo.maps:
        parts = {
            "points": one.layout[:, : _dimensions(one)].astype(float).ravel().tolist(),
            "names": _of_data(one.recipe.data, "names")[1],
            "column": _truth(demo, one),
            "annotations": annotations(one),
        }
        found |= {name_of(one, part): value for part, value in parts.items() if value is not None}
    return found


def scenes(demo: Demo, judged: Mapping[int, Scene], films: Mapping[int, Any]) -> dict[str, Scene]:
    """What each slot draws.

    Args:
        judged: By a map's place, its `origin` and `clumps`. The one in focus is first, and has the `maps` of
            its thumbnails too.
        films: By a map's place, the source of its film.
    """
    drawn, last_key = {}, None
    rows = [(len(one.layout), one.recipe.data.is_twin) for one in demo.maps]
    for index, one in enumerate(demo.maps):
        truth, recipe = _truth(demo, one), one.recipe
        key = truth and (truth["title"], truth.get("categories"))
        scene = {
            "study": name_of(one, "points"),
            "dimensions": _dimensions(one),
            **{part: sent(name_of(one, part)) for part in ("points", "names", "annotations")},
            "column": truth and sent(name_of(one, "column")),
            "film": films.get(index),
            "caption": "",
            "legend": key != last_key,
            "unlit": rows[index] != rows[next(iter(judged), index)],
            "withZero": recipe.show == "arrows",
            "unlabelled": recipe.show == "arrows",
            # Outlines and names would hide a drawing, or the named words until something is selected.
            "bare": recipe.is_about_a_point or (bool(recipe.words) and "until selected"),
            "picks": "point" if recipe.is_about_a_point else None,
        }
        if own := judged.get(index):
            scene |= own | {"clusters": own["clumps"], "patch": {"focus": index}}
        drawn[f"map-{index}"], last_key = scene, key
    return drawn


def thumbnails(one: LessonMap, settings: Settings) -> Settings:
    """The sweep with the map's own perplexity, whose other seeds are evidence for it too."""
    own = [one.run.perplexity] if one.recipe.method == "tsne" else []
    return replace(settings, perplexities=tuple(sorted({*settings.perplexities, *own})))


def no_side(demo: Demo) -> dict[str, h.Node]:
    verdicts = [f"map-{index}-verdict" for index in range(max(2, len(demo.maps)))]
    return dict.fromkeys(["lesson-grid", "clusters", *verdicts])


def side(
    demo: Demo,
    clumps: Mapping[int, Sequence[Cluster] | None],
    settings: Settings,
    origin: Mapping[str, Any],
    elsewhere: str,
    errors: Mapping[int, str | None] | None = None,
) -> dict[str, h.Node]:
    """The grid and the list of the map in focus, and each map's line of verdict, by their elements' ids.

    Args:
        clumps: By a map's place, with the one in focus first. None stands for those that are awaited.
        settings: The sweep of the map in focus.
        origin: Names that map.
        elsewhere: Where to find a thumbnail's map if the lesson does not offer it.
        errors: By a map's place, why its sweep failed.
    """
    fills, focus = no_side(demo), next(iter(clumps))
    for index, own in clumps.items():
        effects = does(view={"focus": index, "selection": None}, reveals="lesson-side")
        button = h.button(".quiet.lesson-verdict", effects, aria_pressed=flag(index == focus))
        fills[f"map-{index}-verdict"] = button[(errors or {}).get(index) or clumps_headline(own)]
    one, found = demo.maps[focus], clumps[focus] or []

    def go_to(run: Run) -> dict[str, Any]:
        """Turn to a map of the lesson that shows this run, or that would if the controls were moved."""
        offered = {key: own for key, own in run._asdict().items() if own in demo.lesson.controls.get(key, ())}
        for moved in ({}, offered):
            recipes = demo.lesson.recipes({**demo.choices, **moved})
            for index in clumps:
                if (recipe := recipes[index]).method == "tsne" and (recipe.data, run_of(recipe)) == (
                    one.recipe.data,
                    run,
                ):
                    return does(view=change_of(moved) | {"focus": index}, reveals=f"map-{index}")
        return does(toast=f"That map is not part of this lesson. {elsewhere}")

    return fills | {
        "lesson-grid": grid(thumbnails(one, settings), f"map-{focus}", go_to),
        "clusters": [
            h.h1(aria_live="polite")[clumps_headline(clumps[focus])],
            checked_list(found, clump_colors(one, found), settings, origin),
        ],
    }
