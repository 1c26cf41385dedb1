"""A lesson's maps side by side, and beside them the verdicts on the one in `focus`."""

import json
from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlencode

import htpy as h

from reseed.lessons.panel import Panel
from reseed.lessons.recipe import Data
from reseed.lessons.scene import Scene
from reseed.lessons.toys import POSITION
from reseed.maps.cache import content_hash
from reseed.maps.run import Run
from reseed.present.colors import category_colors
from reseed.present.contract.keys import PROGRESS, fragment
from reseed.present.panels.grid import grid
from reseed.present.panels.groups import checked_list, clumps_headline
from reseed.present.panels.markup import does, flag
from reseed.present.scenes import Scene as MapScene
from reseed.present.scenes import column_values
from reseed.web.layout.controls import METHOD_NAMES
from reseed.web.layout.panel import EVERY_KEY, Reply, panel, say_nothing
from reseed.web.layout.scenes import clumps_source, map_scene, sweep_scenes
from reseed.web.pages.lessons.classroom import classroom_of, game_of, sweep_of
from reseed.web.pages.lessons.drawings import annotations
from reseed.web.state.visit import OpenMap, Visit

_SMOOTHED = {"none": "", "pca": " after PCA", "autoencoder": " after an autoencoder"}
_NOT_HERE = (
    "That map is not part of this lesson. “Open in Explore” shows every map of the sweep at full size."
)


def scene_of(visit: Visit) -> Scene:
    return classroom_of(visit.hub).scene(visit.hub, visit.rest, visit.view)


def is_secret(visit: Visit) -> bool:
    """Until the guess, nothing that a browser is told may give the quiz's answer away."""
    return visit.rest == "quiz" and not game_of(visit.view).is_revealed


def title_of(scene: Scene, index: int) -> str:
    if given := "".join(scene.say(scene.lesson.maps[index].get("title", ""))):
        return given
    one = scene.panels[index]
    recipe, dimensions = one.recipe, one.layout.shape[1]
    if recipe.method == "original":
        return "The data" + (f": 2 of its {dimensions:,} axes" if dimensions > 3 else f", in {dimensions}-D")
    if recipe.method == "pca":
        return METHOD_NAMES["pca"]
    if recipe.steps:
        return f"After {recipe.steps:,} step{'s' * (recipe.steps > 1)}"
    method = "SNE" if recipe.method == "sne" else METHOD_NAMES["tsne"] + _SMOOTHED[recipe.data.smooth]
    return f"{method}, perplexity {one.run.perplexity:g}" + (f", seed {recipe.seed}" if recipe.seed else "")


def maps(visit: Visit) -> dict[str, OpenMap]:
    """The maps that get verdicts, with the one in focus first."""
    panels = [] if is_secret(visit) else scene_of(visit).panels
    judged = [index for index, one in enumerate(panels) if one.recipe.is_judged]
    judged.sort(key=lambda index: index != visit.view.focus)

    def open_map(one: Panel) -> OpenMap:
        which = {"method": "pca"} if one.recipe.method == "pca" else one.run._asdict()
        return visit.open(sweep_of(one.recipe.data) | which)

    return {f"map-{index}": open_map(panels[index]) for index in judged}


def _name(one: Panel, part: str) -> dict[str, Any]:
    """Of something that `pictures` sends with the lesson's text, which saves the map a round trip."""
    values = one.space.metadata[one.truth].astype(str).tolist() if one.truth and part == "column" else None
    digest = content_hash(one.layout, one.point, one.recipe.show, one.recipe.words, values)
    return {"url": f"{part} {digest[:24]}", "sent": True}


def _truth(visit: Visit, one: Panel) -> dict[str, Any] | None:
    if not one.truth or is_secret(visit):
        return None
    return _column(one.recipe.data, one.truth)


@lru_cache(128)  # every poll asks, for every map
def _column(data: Data, truth: str) -> dict[str, Any]:
    column = data.space.metadata[truth]
    is_share = truth == POSITION and bool(column.between(0, 1).all())
    return column_values(str(truth), column, shapes=True, limits=(0, 1) if is_share else None)


def pictures(visit: Visit, scene: Scene) -> dict[str, Any]:
    """The numbers that the scenes name."""
    sent: dict[str, Any] = {}
    for one in scene.panels:
        parts = {
            "points": one.layout[:, : _dimensions(one)].astype(float).ravel().tolist(),
            "names": {"labels": one.space.labels},
            "column": _truth(visit, one),
            "annotations": annotations(one),
        }
        sent |= {_name(one, part)["url"]: value for part, value in parts.items() if value is not None}
    return sent


def _dimensions(one: Panel) -> int:
    return 3 if one.layout.shape[1] == 3 else 2


def _has_groups(one: Panel) -> bool:
    return bool(one.truth) and "categories" in _column(one.recipe.data, one.truth)


def scenes(visit: Visit) -> dict[str, MapScene]:
    scene, drawn, last_key = scene_of(visit), {}, None
    size = len(visit.main.study.space) if visit.maps else None
    asked = json.dumps(dict(scene.choices) | visit.view.only("set"))
    for index, one in enumerate(scene.panels):
        slot, truth, recipe = f"map-{index}", _truth(visit, one), one.recipe
        key = truth and (truth["title"], truth.get("categories"))
        own = {
            "dimensions": _dimensions(one),
            **{part: _name(one, part) for part in ("points", "names", "annotations")},
            "column": truth and _name(one, "column"),
            "caption": "",
            "axisTitles": None,
            "legend": key != last_key,
            "unlit": size not in (None, len(one.layout)),
            "withZero": recipe.show == "arrows",
            "unlabelled": recipe.show == "arrows",
            # Outlines and names would hide a drawing, or the named words until something is selected.
            "bare": recipe.is_about_a_point or (bool(recipe.words) and "until selected"),
            "picks": "point" if recipe.is_about_a_point else None,
        }
        if recipe.show == "film":
            own["film"] = {"url": f"lessons/{quote(visit.rest)}/film/{index}?{urlencode({'view': asked})}"}
        if opened := visit.maps.get(slot):
            colors = {"by": str(one.truth)} if _has_groups(one) else {}
            sweep = sweep_scenes(visit, opened)["maps"] if opened is visit.main else None
            clumps = clumps_source(visit, opened, **colors) if opened.is_ready else None
            own = map_scene(visit, opened) | own | {"clusters": clumps, "clumps": clumps}
            own |= {"patch": {"focus": index}, "maps": sweep}
        drawn[slot], last_key = own | {"study": own["points"]["url"], "converging": None}, key  # type: ignore[index]
    return drawn


@panel("lesson-grid", keys=(*EVERY_KEY, PROGRESS), refuse=say_nothing)
def side(visit: Visit) -> Reply:
    """The grid and the list of the map in focus, and each map's line of verdict."""
    scene = scene_of(visit)
    fills: dict[str, h.Node] = {f"map-{index}-verdict": None for index in range(max(2, len(scene.panels)))}
    if not visit.maps:
        return Reply(fills=fills | {"clusters": None})
    for slot, opened in visit.maps.items():
        effects = does(view={"focus": _index(slot), "selection": None})
        button = h.button(".quiet.lesson-verdict", effects, aria_pressed=flag(opened is visit.main))
        fills[f"{slot}-verdict"] = button[opened.live.error or clumps_headline(opened.clusters)]
    (slot, main), *_ = visit.maps.items()
    one = scene.panels[_index(slot)]
    found = main.clusters or []
    by_truth = _has_groups(one)
    colors = (
        category_colors(found, one.space.metadata[one.truth])
        if by_truth
        else main.live.colors_like_groups(found)
    )
    listed = [
        h.h1(aria_live="polite")[clumps_headline(main.clusters)],
        checked_list(found, colors, main.study.settings, main.choice),
    ]

    def go_to(run: Run) -> dict[str, Any]:
        shown = [name for name, other in visit.maps.items() if (other.live, other.shown) == (main.live, run)]
        return does(view={"focus": _index(shown[0])}) if shown else does(toast=_NOT_HERE)

    return Reply(grid(main.study.settings, slot, go_to), fills=fills | {"clusters": listed})


@panel("lesson-focus", keys=("*", "-step", "-pane"), refuse=say_nothing)
def focus(visit: Visit) -> h.Node:
    slot, view = next(iter(visit.maps), ""), dict(visit.main.choice)
    if visit.selection is not None and visit.picked.choice.get("data") == view["data"]:
        view |= visit.view.only("selection") | {"origin": visit.picked.choice}
    return [
        h.b[title_of(scene_of(visit), _index(slot))],
        h.a(href=visit.root + fragment(view))["Open in Explore"],
    ]


def _index(slot: str) -> int:
    return int(slot.removeprefix("map-"))
