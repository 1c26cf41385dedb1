"""The Explore page. Dash lays it out and owns the controls; `assets/explore.js` fills in the linked views."""

from dash import Dash, dcc, html

from reseed.web.controls import METHOD_OPTIONS, attributes, on, on_start, segments, select
from reseed.web.hub import Hub

PATH, TITLE, ORDER = "", "Explore", 0


def layout(hub: Hub, rest: str) -> html.Main:
    return html.Main(
        [
            _toolbar(),
            html.Section(
                [html.Div(id="showing", className="showing"), html.Div(id="clusters", className="clusters")],
                className="panel list-panel",
                **attributes(aria_label="Clusters"),
            ),
            html.Section(
                [html.Div(id="notes", className="notes"), html.Div(id="map"), html.Div(id="progress")],
                className="panel map-panel",
                **attributes(aria_label="Map"),
            ),
            html.Section(
                [html.Div(id="grid"), html.Div(id="evidence")],
                className="panel evidence-panel",
                **attributes(aria_label="All maps, and the evidence on the selection"),
            ),
        ],
        id="explore",
        className="explore",
    )


def _toolbar() -> html.Div:
    slider = dcc.Slider(
        0, 1, 1, value=0, id="perplexity", updatemode="drag", allow_direct_input=False, marks={}
    )
    return html.Div(
        [
            segments("method", METHOD_OPTIONS),
            html.Div(
                [
                    html.Label("Perplexity", id="ladder-word", htmlFor="perplexity-number"),
                    slider,
                    dcc.Input(id="perplexity-number", type="text", inputMode="numeric", debounce=True),
                ],
                className="control ladder",
            ),
            html.Div([html.Span("Seed"), segments("seed", {})], className="control"),
            html.Div([html.Label("Colour", htmlFor="color"), select("color")], className="control color"),
            html.Div(id="search"),
        ],
        className="toolbar",
    )


def register(app: Dash, hub: Hub) -> None:
    on_start(app, "explore.start", "explore")
    for control in ("method", "perplexity", "perplexity-number", "seed", "color"):
        on(app, "explore.control", (control, "value"))
