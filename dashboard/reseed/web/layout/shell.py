"""What every page has around it: the header, its dialogs, and the stores that join Dash to the view."""

from collections.abc import Iterable
from typing import Any

from dash import Dash, Input, dcc, html

from reseed.present.panels.markup import does
from reseed.web.layout import export_dialog, names_dialog, open_dialogs, settings_dialog
from reseed.web.layout.controls import attributes, bind, options, select
from reseed.web.layout.page import Page
from reseed.web.layout.panel import COURIER
from reseed.web.state.hub import Hub


def frame(hub: Hub, pages: Iterable[Page], root: str) -> html.Div:
    """The store `view` mirrors the view for plain callbacks, as a `State` or an `Input`."""
    parts = [
        dcc.Location(id="location"),
        _header(hub, pages, root),
        html.P(id="away", role="alert"),
        html.Div(id="page"),
        COURIER,
        dcc.Store(id="view"),
        dcc.Store(id="effects"),
        html.Div(id="toast", role="status"),
        export_dialog.layout(),
        settings_dialog.layout(),
        names_dialog.layout(),
        *open_dialogs.layout(hub),
    ]
    return html.Div(parts, className="frame")


def _header(hub: Hub, pages: Iterable[Page], root: str) -> html.Header:
    links = [html.A(page.title, href=root + page.path, **attributes(data_page=page.path)) for page in pages]
    menu = select("data-set", options(hub.spaces.titles), hub.spaces.default, placeholder="Choose a data set")
    theme = does(theme=True) | attributes(aria_label="Switch between light and dark")
    parts: list[Any] = [
        html.A([html.Img(src=f"{root}assets/icon.svg", alt=""), "Reseed"], href=root, className="brand"),
        html.Nav(links, **attributes(aria_label="Pages")),
        html.Div(
            [html.Label("Data set", htmlFor="data-set", className="unseen"), menu], className="data-set"
        ),
        *open_dialogs.buttons(),
        html.Button(
            "Export…", id="export-button", title="Save figures, tables or a report", **does(opens="export")
        ),
        html.Button("Share", id="share", title="Copy a link to this view", **does(share=True)),
        html.Button(id="theme", className="icon", **theme),
    ]
    return html.Header(parts, className="top")


def not_found(root: str) -> html.Main:
    return html.Main(
        [html.H1("There is no such page"), html.A("Go to Explore", href=root)], className="empty"
    )


def register(app: Dash, hub: Hub) -> None:
    bind(app, "data-set")
    script = "(effects) => window.reseed.apply(effects)"
    app.clientside_callback(script, Input("effects", "data"), prevent_initial_call=True)
    settings_dialog.register(app, hub)
    names_dialog.register(app)
