"""The Compare page: two to four maps of the same rows, or of two spaces, and the evidence on them."""

from typing import Any

import htpy as h
from dash import Dash, html
from flask import Response

from reseed.present.contract.keys import PROGRESS, ROWS
from reseed.present.panels import clusters
from reseed.present.panels.markup import badge, does, plural, shorten
from reseed.present.scenes import color_choices, share_values
from reseed.space import columns_of
from reseed.web.layout import sweep, verdicts
from reseed.web.layout.controls import bind, options, select
from reseed.web.layout.page import Page
from reseed.web.layout.panel import Reply, panel, say_nothing, say_why
from reseed.web.layout.search import search_box
from reseed.web.pages.compare import cards, choices, measures, second, spaces, tabs, tuning
from reseed.web.server.requests import as_floats, blueprint, finished_run
from reseed.web.state.hub import Hub
from reseed.web.state.named import named_verdict
from reseed.web.state.visit import Visit

_HINT = (
    "Hover over a point to see its true neighbours. "
    "Click a cluster or lasso any points to light them in every map."
)


@panel(
    "compare-showing",
    keys=(*ROWS, "maps", PROGRESS),
    refuse=lambda error: Reply(fills={"notes": say_why(error)}),
    alone=("against",),
)
def showing(visit: Visit) -> Reply:
    opened = visit.open({})
    live = opened.live
    colors = {spaces.MOVED: spaces.MOVED_TITLE} if visit.compares else {}
    colors |= {"verdict": "Verdict", "first": "Cluster", cards.CLUMPS: "Each map's own clumps"}
    colors |= {name: title for name, (title, _) in measures.RELIABILITY.items()}
    colors |= {
        key: name for key, name in color_choices([*columns_of(live.study.space)]).items() if ":" in key
    }
    notes = verdicts.warnings_of(opened)
    if visit.compares:
        notes += spaces.warnings_of(visit)
    return Reply(
        clusters.showing(live.study, live.whole, live.chosen),
        fills={"notes": clusters.notes(notes)},
        controls={
            "compare-color": {"key": "color", "options": options(colors), "value": cards.usual_color(visit)}
        },
    )


@panel(
    "compare-bar", keys=("*", "-tab", "-pane", "-color", PROGRESS), refuse=say_nothing, alone=("selection",)
)
def verdict_bar(visit: Visit) -> h.Node:
    if (cluster := named_verdict(visit)) is None:
        return h.p(".muted")[_HINT]
    badges, sentence = (
        spaces.verdicts_on(visit, cluster.members) if visit.compares else (badge(cluster), cluster.sentence)
    )
    if len(cluster.members) == 1:  # as search selects it
        badges, sentence = badge(None), "Lines join it to its true neighbours."
    return [
        badges,
        h.p(aria_live="polite", title=sentence)[
            h.b[shorten(cluster.name, 40)],
            h.span(".muted")[f" · {plural(len(cluster.members), 'point')} · "],
            sentence,
        ],
        h.button(does(view={"tab": "selection"}, reveals="compare-side"))["Evidence"],
        h.button(".quiet.icon", does(view={"selection": None}), aria_label="Clear the selection")["×"],
    ]


def layout(visit: Visit) -> html.Main:
    toolbar: list[Any] = [
        html.Div(
            [showing.place("control"), html.Button("Rows and sweep…", **does(opens="settings"))],
            className="control",
        ),
        html.Div(
            [html.Label("Colour", htmlFor="compare-color"), select("compare-color")],
            className="control color",
        ),
        cards.controls.place("control"),
        search_box(),
    ]
    below = [html.Div(id="compare-legend"), html.P(id="neighbors"), verdict_bar.place()]
    main = [
        html.Div(id="notes", className="notes"),
        html.Div([*cards.layout(), sweep.progress.place()], id="compare-maps"),
        html.Div(below, className="panel"),
        cards.scores.place(),
    ]
    parts = [
        html.Div(toolbar, className="toolbar"),
        html.Div(main, className="compare-main"),
        tabs.layout(),
        tuning.layout(),
        second.layout(),
    ]
    return html.Main(parts, id="compare", className="compare")


def register(app: Dash, hub: Hub) -> None:
    bind(app, "compare-color")
    tuning.register(app, hub)
    second.register(app, hub)
    routes = blueprint("compare")
    spaces.add_routes(routes, hub)

    @routes.get("/study/<name>/compare/neighbors")
    def neighbors(name: str) -> Response:
        return as_floats(measures.true_neighbors(hub.find(name)).astype("f4"))

    @routes.get("/study/<name>/compare/<any(kept, steady):kind>")
    def reliability(name: str, kind: str) -> dict[str, Any]:
        live, (title, measure) = hub.find(name), measures.RELIABILITY[kind]
        return share_values(title, measure(live, finished_run(live)))

    app.server.register_blueprint(routes)


PAGE = Page("compare", "Compare", 1, layout, choices.maps, cards.scenes, register, gathers=True)
