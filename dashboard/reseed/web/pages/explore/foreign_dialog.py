"""The dialog that opens a map made elsewhere: a file of coordinates, or a map that came with the data."""

from typing import Any

import htpy as h
from dash import Dash, Input, Output, State, dcc, html

from reseed.errors import InputError
from reseed.external import own_maps
from reseed.present.contract.keys import ROWS, View
from reseed.present.panels.markup import does, shorten
from reseed.present.wording import for_the_page
from reseed.web.layout.controls import attributes, dialog, effect
from reseed.web.layout.panel import Reply, panel, say_nothing
from reseed.web.state.external_maps import open_upload, open_view
from reseed.web.state.hub import Hub
from reseed.web.state.spec import field_of
from reseed.web.state.visit import Visit

_CHOSEN = "foreign-chosen"
"""A store, which gets {map} from a button, or from an upload its {source} or {error}."""


@panel("foreign-own", keys=ROWS, refuse=say_nothing)
def own(visit: Visit) -> Reply:
    def button(name: str | None, text: str) -> h.Element:
        return h.button(does(store={_CHOSEN: {"map": name}}))[text]

    names = own_maps(visit.space)
    return Reply(
        [bool(names) and h.span["In this data:"], [button(name, shorten(name, 50)) for name in names]],
        fills={"foreign-close": bool(visit.view.only("map")) and button(None, "Close the open map")},
    )


def layout(hub: Hub) -> html.Dialog:
    how = (
        "Two columns of numbers, in CSV, Excel, Parquet, JSON or NumPy. Rows are paired by label "
        "if the file and the vectors both have labels, and otherwise by order."
    )
    parts = [
        html.B("Drop a file of coordinates here"),
        html.P(how, className="muted"),
        html.Button("Choose a file…", id="foreign-choose", className="primary", **does(upload=_CHOSEN)),
    ]
    zone = html.Div(parts, className="drop-zone", **attributes(data_drops=_CHOSEN))
    return dialog(
        "foreign",
        "Judge a map made elsewhere",
        html.P(
            "Open a 2-D map of this data set's vectors, such as a paper's figure or a scanpy UMAP. "
            "Its clusters are judged against Reseed's own sweep."
        ),
        own.place(),
        zone if hub.uploads.allowed else html.P("This server takes no uploads.", className="muted"),
        html.Div(id="foreign-status", className="error", role="alert"),
        html.Div(id="foreign-close"),
        dcc.Store(id=_CHOSEN),
    )


def chosen_map(hub: Hub, view: View, chosen: Any) -> str | None:
    """The map's name for a view, once it is known to open."""
    if error := field_of(chosen, "error", str, ""):
        raise InputError(error)
    name = field_of(chosen, "map", str, "")
    if source := field_of(chosen, "source", str, ""):
        name = open_upload(hub, source, view.data or hub.spaces.default)
    if name:
        open_view(hub, view.only(*ROWS) | {"map": name, "inside": None})
    return name or None


def register(app: Dash, hub: Hub) -> None:
    @app.callback(
        Output("foreign-status", "children"),
        Input(_CHOSEN, "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def show(chosen: Any, view: dict[str, Any]) -> str:
        try:
            name = chosen_map(hub, View(view), chosen)
        except InputError as error:
            return for_the_page(str(error))
        method = "umap" if view.get("method") == "umap" else None
        change = {"map": name, "method": method, "perplexity": None, "seed": None, "selection": None}
        # The same name again restores a map that the server had lost, with all of its link's view.
        effect(view={} if name == view.get("map") else change, closes=True, refresh=True)
        return ""
