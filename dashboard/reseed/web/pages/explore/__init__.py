"""The Explore page: one large map, its groups, the grid of all the maps, and the evidence."""

from typing import Any

import htpy as h
from dash import Dash, html

from reseed.errors import InputError
from reseed.external import own_maps
from reseed.present.contract.keys import MAP, PROGRESS, STUDY
from reseed.present.panels import clusters
from reseed.present.panels.grid import grid
from reseed.present.panels.markup import does
from reseed.present.scenes import Scene
from reseed.web.layout import sweep, verdicts
from reseed.web.layout.components import MapView
from reseed.web.layout.controls import attributes
from reseed.web.layout.page import Page
from reseed.web.layout.panel import Reply, panel, say_nothing, say_why
from reseed.web.layout.scenes import groups_scene, study_scene, sweep_scenes
from reseed.web.pages.explore import added, foreign_dialog, inside, review_dialog, toolbar
from reseed.web.pages.explore.rows import card, table
from reseed.web.pages.explore.toolbar import shows_foreign
from reseed.web.server.requests import blueprint, body
from reseed.web.state.against import against_of
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live
from reseed.web.state.spec import MOST_POINTS
from reseed.web.state.visit import OpenMap, Visit


def maps(visit: Visit) -> dict[str, OpenMap]:
    choice = visit.view.only("method", "perplexity", "seed", "tuning")
    return {"map": visit.open(choice | {"foreign": shows_foreign(visit.view)})}


def scenes(visit: Visit) -> dict[str, Scene]:
    opened, settings = visit.main, visit.main.study.settings
    follows = {"method": settings.method, **settings.home._asdict()}
    scene = study_scene(opened, visit.view.color)
    scene |= groups_scene(visit, opened) | sweep_scenes(visit, opened, clumps=visit.unfolded)
    return {"map": scene | {"follows": follows, "findsPoint": True}}


def _menu(
    map_all: h.Node = None, *, offers_foreign: bool = True, has_labels: bool = False, adds: bool = True
) -> h.Element:
    return h.details("#data-menu.popup", data_key="menu")[
        h.summary["Data"],
        h.div[
            map_all,
            adds and h.button(".quiet", does(showsAdded=True))["Add rows…"],
            h.button(".quiet", does(opens="settings"))["Rows and sweep…"],
            has_labels and h.button(".quiet", does(opens="labels"))["Judge my labels…"],
            h.button(".quiet", does(opens="review"))["Wrong labels and copies…"],
            offers_foreign and h.button(".quiet", does(opens="foreign"))["Judge a map made elsewhere…"],
        ],
    ]


def _map_all(visit: Visit, live: Live) -> h.Node:
    """Offered while the rows are the part with which a large table starts."""
    n = len(live.whole.mappable)
    if visit.view.only("subset", "inside", "map") or against_of(visit.hub, visit.view):
        return None
    if not len(live.study.space) < n <= MOST_POINTS:
        return None
    change = {"subset": {"kind": "first", "count": n}, "selection": None}
    return h.button(".quiet", does(view=change))[f"Map all {n:,} rows"]


@panel(
    "showing",
    keys=(*STUDY, "pictureFaults", PROGRESS),
    refuse=lambda error: Reply(_menu(), fills={"notes": say_why(error)}),
    alone=False,
)
def showing(visit: Visit) -> Reply:
    opened = visit.open(visit.view.only("method", "tuning") | {"foreign": True})
    live = opened.live
    offers_foreign = bool(visit.hub.uploads.allowed or own_maps(live.whole) or visit.view.only("map"))
    menu = _menu(
        _map_all(visit, live),
        offers_foreign=offers_foreign,
        has_labels=bool(live.study.describer.class_columns),
        adds=visit.hub.uploads.allowed,
    )
    return Reply(
        [inside.breadcrumb(visit), clusters.showing(live.study, live.whole, live.chosen, menu)],
        fills={"notes": clusters.notes(verdicts.warnings_of(opened))},
    )


@panel("clusters", keys=(*MAP, "groups", "clumps", PROGRESS), refuse=say_nothing)
def cluster_list(visit: Visit) -> h.Node:
    return verdicts.full_list(visit)


@panel("grid", keys=STUDY, refuse=say_nothing, alone=False)
def thumbnails(visit: Visit) -> h.Node:
    settings = visit.main.study.settings
    method = None if settings.method == "tsne" else settings.method
    return grid(settings, "map", lambda run: does(view={**run._asdict(), "method": method}))


def layout(visit: Visit) -> html.Main:
    def section(kind: str, label: str, *parts: Any) -> html.Section:
        return html.Section(parts, className=f"panel {kind}-panel", **attributes(aria_label=label))

    parts = [
        toolbar.layout(),
        section(
            "list",
            "Clusters",
            showing.place("showing"),
            added.changes.place("added"),
            cluster_list.place("clusters"),
        ),
        section(
            "map",
            "Map",
            html.Div(id="notes", className="notes"),
            html.Div([MapView("map"), sweep.progress.place()], className="stage"),
            table.layout(),
        ),
        section(
            "evidence",
            "All maps, and the evidence on the selection",
            thumbnails.place(),
            card.card.place(),
            verdicts.evidence_panel(),
        ),
        foreign_dialog.layout(visit.hub),
        review_dialog.layout(),
        added.layout(),
    ]
    return html.Main(parts, id="explore", className="explore")


def register(app: Dash, hub: Hub) -> None:
    toolbar.register(app, hub)
    foreign_dialog.register(app, hub)
    added.register(app, hub)

    def visit_of(asked: Any) -> Visit:
        return Visit.of(asked, hub, PAGE)

    routes = blueprint("explore")

    @routes.post("/judge")
    def judge() -> dict[str, bool]:
        """A head start for the evidence panel, which then finds the selection measured."""
        try:
            return {"judged": visit_of(body()).verdict is not None}
        except InputError:
            return {"judged": False}

    app.server.register_blueprint(routes)
    app.server.register_blueprint(table.routes(visit_of))


PAGE = Page(
    "",
    "Explore",
    0,
    layout,
    maps,
    scenes,
    register,
    gathers=True,
    judges_all=False,
    actions=(inside.map_only_these,),
)
