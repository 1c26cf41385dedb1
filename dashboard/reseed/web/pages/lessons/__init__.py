"""The live Lessons pages. What they show is in `present/lessons/`, which the static site shares."""

import json
from collections.abc import Sequence
from typing import Any

import htpy as h
from dash import Dash, html
from flask import Response, request

from reseed.errors import InputError
from reseed.lessons.catalog import catalog
from reseed.lessons.playground import FIRST_TOY
from reseed.present.contract.keys import View
from reseed.present.lessons import controls, text
from reseed.present.lessons.board import pictures
from reseed.present.lessons.layout import PRACTICE, Builder, contents, entries_of, hiding, lesson_page
from reseed.present.panels.markup import does
from reseed.web.layout import sweep
from reseed.web.layout.components import FilmPlayer, MapView
from reseed.web.layout.page import Page
from reseed.web.layout.panel import EVERY_KEY, PANELS, Reply, panel
from reseed.web.layout.verdicts import evidence_panel
from reseed.web.pages.lessons import board
from reseed.web.pages.lessons.classroom import classroom_of, game_of
from reseed.web.pages.lessons.handout import Handout
from reseed.web.server.requests import as_floats, blueprint
from reseed.web.state.hub import Hub
from reseed.web.state.visit import Visit


@panel("lesson-controls", keys=(*EVERY_KEY, "-focus", "hideTakeaways"), refuse=text.problem)
def lesson(visit: Visit) -> Reply:
    """The controls, and all the text that they change."""
    demo, is_quiz, is_open = board.demo_of(visit), visit.rest == "quiz", not visit.local.hideTakeaways

    def work() -> tuple[dict[str, h.Node], dict[str, Any]]:
        takeaway = text.takeaway(demo, is_quiz=is_quiz, is_open=is_open)
        return board.rendered(text.texts(demo) | {"lesson-takeaway": takeaway}), pictures(demo)

    fills, resources = classroom_of(visit.hub).remember(demo, is_open, work)
    shown = controls.quiz_controls(game_of(visit.view)) if is_quiz else controls.controls(demo)
    return Reply(shown, fills=fills, resources=resources)


@panel("lesson-gallery", keys=("set",))
def gallery(visit: Visit) -> h.Node:
    return controls.gallery(visit.view.get("set", FIRST_TOY))


@panel("lesson-hide", keys=("hideTakeaways",), alone=False)
def teachers_tools(visit: Visit) -> h.Node:
    about = "A zip of pages that work without Reseed, from a folder or a course's site"
    button = h.button(does(download="site.zip"), title=about)["Download as a site"]
    return [hiding(visit.local.hideTakeaways), button]


class _DashBuilder(Builder):
    def tag(self, name: str, *children: Any, **attributes: str) -> Any:
        props = {
            "className" if key == "class_" else key.replace("_", "-"): attributes[key] for key in attributes
        }
        return getattr(html, name.capitalize())(list(children) or None, **props)

    def panel(self, id: str) -> Any:
        return PANELS[id].place(id)

    def map(self, slot: str) -> Any:
        return MapView(slot)

    def player(self, slot: str) -> Any:
        return FilmPlayer(f"{slot}-player", slot=slot, className="lesson-player")

    def evidence(self) -> Sequence[Any]:
        return [sweep.progress.place(), html.Div(id="clusters", className="clusters"), evidence_panel()]


def layout(visit: Visit) -> html.Main:
    name, found = visit.rest, catalog()
    build = _DashBuilder(lambda page: f"{visit.root}lessons/{page}".removesuffix("/"))
    if not name:
        lead = "Every picture and number is computed as you watch."
        return contents(build, entries_of(found.lessons), lead, list(found.problems.values()))
    try:
        if name not in PRACTICE:
            found.get(name)
    except InputError as error:
        parts = [html.H1(str(error), role="alert"), html.A("All lessons", href=build.address(""))]
        return html.Main(parts, id="lessons", className="lessons-page empty")
    return lesson_page(build, entries_of(found.lessons), name)


def register(app: Dash, hub: Hub) -> None:
    routes = blueprint("lessons")

    @routes.get("/lessons/<name>/film/<int:index>")
    def film(name: str, index: int) -> Response:
        try:
            view = json.loads(request.args.get("view", "{}"))
        except (ValueError, RecursionError):
            view = None
        if not isinstance(view, dict):
            raise InputError("The lesson's settings are not a JSON object.")
        classroom = classroom_of(hub)
        return as_floats(classroom.film(classroom.demo(hub, name, View(view)), index))

    routes.post("/export/site.zip")(Handout(hub.cache).send)
    app.server.register_blueprint(routes)


PAGE = Page(
    "lessons", "Lessons", 3, layout, board.maps, board.scenes, register, own_data=True, judges_all=False
)
