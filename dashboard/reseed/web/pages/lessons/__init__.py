"""The Lessons pages: their contents, and each lesson's text around its maps."""

import json
from collections.abc import Sequence
from typing import Any

import htpy as h
from dash import Dash, html
from flask import Response, request

from reseed.errors import InputError
from reseed.lessons.catalog import catalog
from reseed.lessons.lesson import Table
from reseed.lessons.scene import Scene
from reseed.present.contract.keys import View
from reseed.present.panels.markup import does
from reseed.web.layout import sweep
from reseed.web.layout.components import FilmPlayer, MapView
from reseed.web.layout.controls import attributes
from reseed.web.layout.page import Page
from reseed.web.layout.panel import EVERY_KEY, Reply, panel
from reseed.web.layout.verdicts import evidence_panel
from reseed.web.pages.lessons import board
from reseed.web.pages.lessons.classroom import classroom_of, game_of
from reseed.web.pages.lessons.contents import PRACTICE, address, contents
from reseed.web.pages.lessons.controls import controls, gallery, quiz_controls
from reseed.web.server.requests import as_floats, blueprint
from reseed.web.state.hub import Hub
from reseed.web.state.visit import Visit


def _problem(error: InputError) -> Reply:
    return Reply(h.p(".lesson-problem", role="alert")[str(error), h.button(does(reset={}))["Start again"]])


@panel("lesson-controls", keys=(*EVERY_KEY, "-focus", "hideTakeaways"), refuse=_problem)
def lesson(visit: Visit) -> Reply:
    """The controls, and all the text that they change."""
    scene, is_quiz = board.scene_of(visit), visit.rest == "quiz"
    fills, paragraphs, pictures = classroom_of(visit.hub).remember(
        visit.hub, scene, lambda: (_texts(scene), _takeaway(scene), board.pictures(visit, scene))
    )
    is_open = is_quiz or not visit.local.hideTakeaways
    takeaway = (
        bool(paragraphs)
        and h.details(".panel.lesson-takeaway", open=is_open)[
            h.summary["The truth" if is_quiz else "Takeaway"], h.div[paragraphs]
        ]
    )
    return Reply(
        quiz_controls(game_of(visit.view)) if is_quiz else controls(scene),
        fills=fills | {"lesson-takeaway": takeaway},
        resources=pictures,
    )


def _prose(scene: Scene, text: str) -> h.Node:
    return [h.b(".computed")[piece] if place % 2 else piece for place, piece in enumerate(scene.say(text))]


def _takeaway(scene: Scene) -> list[h.Element]:
    return [h.p[_prose(scene, part)] for part in scene.lesson.takeaway.split("\n\n") if part.strip()]


def _texts(scene: Scene) -> dict[str, h.Node]:
    texts: dict[str, h.Node] = {
        "lesson-question": scene.lesson.question,
        "lesson-text": _prose(scene, scene.lesson.text),
        "lesson-source": scene.lesson.source,
        "lesson-tables": [_table(scene, table) for table in scene.lesson.tables],
        "map-1-title": None,  # the quiz has its second map only after the guess
    }
    for index, given in enumerate(scene.lesson.maps):
        texts[f"map-{index}-title"] = board.title_of(scene, index)
        texts[f"map-{index}-note"] = _prose(scene, given.get("note", ""))
    return texts


def _table(scene: Scene, table: Table) -> h.Element:
    def line(cells: Sequence[str], tag: h.Element) -> h.Element:
        return h.tr[[tag[_prose(scene, cell)] for cell in cells]]

    heads, *rows = table.rows
    return h.div(".panel.lesson-table", tabindex=0)[
        h.table[
            bool(table.title) and h.caption[table.title],
            h.thead[line(heads, h.th)],
            h.tbody[[line(row, h.td) for row in rows]],
        ]
    ]


def _part(tag: Any, name: str) -> Any:
    return tag(id=name, className=name)


def _card(slot: str) -> html.Section:
    parts = [
        html.H3(id=f"{slot}-title"),
        MapView(slot),
        FilmPlayer(f"{slot}-player", slot=slot, className="lesson-player"),
        html.P(id=f"{slot}-note", className="lesson-note"),
        html.Div(id=f"{slot}-verdict"),
    ]
    return html.Section(parts, className="panel lesson-card", **attributes(aria_labelledby=f"{slot}-title"))


def layout(visit: Visit) -> html.Main:
    name, found = visit.rest, catalog()
    if not name:
        return contents(visit)
    back = html.A("All lessons", href=address(visit, ""))
    try:
        own = None if name in PRACTICE else found.get(name)
    except InputError as error:
        return html.Main(
            [html.H1(str(error), role="alert"), back], id="lessons", className="lessons-page empty"
        )
    names, count = ["", *found.lessons, *PRACTICE, ""], len(own.maps) if own else 2
    place = names.index(name)
    trail = [
        back,
        html.H1(f"{place}. {own.title}" if own else PRACTICE[name][0]),
        html.A("← Previous", href=address(visit, names[place - 1]), rel="prev"),
        html.A("Next →", href=address(visit, names[place + 1]), rel="next"),
    ]
    cards = html.Div(
        [_card(f"map-{index}") for index in range(count)], className="lesson-maps" + " two-rows" * (count > 4)
    )
    arrangement = "maps" if not (own and own.tables) else "stacked" if count > 1 else "beside"
    main = [
        html.Nav(trail, **attributes(aria_label="Lessons")),
        gallery.place("lesson-gallery") if name == "playground" else None,
        _part(html.H2, "lesson-question"),
        _part(html.P, "lesson-text"),
        lesson.place("lesson-controls"),
        html.Div(
            [cards, _part(html.Div, "lesson-tables")],
            className="lesson-board",
            **attributes(data_layout=arrangement),
        ),
        html.Div(id="lesson-takeaway"),
        _part(html.P, "lesson-source"),
    ]
    verdicts = [
        board.focus.place(),
        board.side.place(),
        sweep.progress.place(),
        _part(html.Div, "clusters"),
        evidence_panel(),
    ]
    side = html.Aside(
        verdicts, id="lesson-side", className="panel lesson-verdicts", **attributes(aria_label="Verdicts")
    )
    return html.Main(
        [html.Div(main, className="lesson-main"), side], id="lessons", className="lessons-page lesson"
    )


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
        return as_floats(classroom.film(classroom.scene(hub, name, View(view)), index))

    app.server.register_blueprint(routes)


PAGE = Page(
    "lessons", "Lessons", 3, layout, board.maps, board.scenes, register, own_data=True, judges_all=False
)
