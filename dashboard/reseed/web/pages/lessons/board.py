"""A lesson's maps in the server's sweeps: their scenes, and the verdicts as they stand."""

import json
from collections.abc import Mapping
from urllib.parse import quote, urlencode

import htpy as h
from markupsafe import Markup

from reseed.lessons.demo import Demo
from reseed.lessons.lesson_map import LessonMap
from reseed.present.contract.keys import PROGRESS, fragment
from reseed.present.lessons import board
from reseed.present.lessons.text import title_of
from reseed.present.scenes import Scene, run_key
from reseed.web.layout.panel import EVERY_KEY, Reply, panel, say_nothing
from reseed.web.layout.scenes import clumps_source, map_scene
from reseed.web.pages.lessons.classroom import classroom_of, sweep_of
from reseed.web.state.visit import OpenMap, Visit


def demo_of(visit: Visit) -> Demo:
    return classroom_of(visit.hub).demo(visit.hub, visit.rest, visit.view)


def rendered(fills: Mapping[str, h.Node]) -> dict[str, h.Node]:
    """As HTML, to keep for the next visitor: writing it out costs as much as building it."""
    return {id: Markup(h.fragment[content]) for id, content in fills.items()}


def maps(visit: Visit) -> dict[str, OpenMap]:
    """The maps that get verdicts, with the one in focus first."""

    def open_map(one: LessonMap) -> OpenMap:
        which = {"method": "pca"} if one.recipe.method == "pca" else one.run._asdict()
        return visit.open(sweep_of(one.recipe.data) | which)

    demo = demo_of(visit)
    return {f"map-{index}": open_map(demo.maps[index]) for index in demo.judged(visit.view.focus)}


def _opened(visit: Visit) -> dict[int, OpenMap]:
    return {int(slot.removeprefix("map-")): opened for slot, opened in visit.maps.items()}


def scenes(visit: Visit) -> dict[str, Scene]:
    demo, judged = demo_of(visit), dict[int, Scene]()
    for index, opened in _opened(visit).items():
        one = demo.maps[index]
        colors = {"by": str(one.truth)} if board.has_groups(one) else {}
        clumps = clumps_source(visit, opened, **colors) if opened.is_ready else None
        judged[index] = {"origin": opened.choice, "clumps": clumps}
        if opened is visit.main:
            runs = board.thumbnails(one, opened.study.settings).runs()
            others = {
                run_key(run): OpenMap(opened.live, run, {**opened.choice, **run._asdict()}) for run in runs
            }
            judged[index]["maps"] = {key: map_scene(visit, other) for key, other in others.items()}
    asked = urlencode({"view": json.dumps(dict(demo.choices) | visit.view.only("set"))})
    films = {
        index: {"url": f"lessons/{quote(visit.rest)}/film/{index}?{asked}"}
        for index, one in enumerate(demo.maps)
        if one.recipe.show == "film"
    }
    return board.scenes(demo, judged, films)


@panel("lesson-grid", keys=(*EVERY_KEY, PROGRESS), refuse=say_nothing)
def side(visit: Visit) -> Reply:
    demo, opened = demo_of(visit), _opened(visit)
    if not opened:
        return Reply(fills=board.no_side(demo))
    clumps = {index: one.clusters for index, one in opened.items()}
    errors = {index: one.live.error for index, one in opened.items()}
    elsewhere = "“Open in Explore” shows every map of the sweep at full size."
    main = visit.main

    def work() -> dict[str, h.Node]:
        return rendered(board.side(demo, clumps, main.study.settings, main.choice, elsewhere, errors))

    state = tuple((index, errors[index], one is None, *(one or ())) for index, one in clumps.items())
    return Reply(fills=classroom_of(visit.hub).remember(demo, state, work))


@panel("lesson-focus", keys=("*", "-step", "-pane"), refuse=say_nothing)
def focus(visit: Visit) -> h.Node:
    view = dict(visit.main.choice)
    if visit.selection is not None and visit.picked.choice.get("data") == view["data"]:
        view |= visit.view.only("selection") | {"origin": visit.picked.choice}
    return [
        h.b[title_of(demo_of(visit), next(iter(_opened(visit))))],
        h.a(href=visit.root + fragment(view))["Open in Explore"],
    ]
