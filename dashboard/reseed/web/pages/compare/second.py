"""The dialog that opens a second space: another part of the same file, another file, or another data set."""

from typing import Any

import htpy as h
from dash import Dash, Input, State, dcc, html

from reseed.compare.spaces.partners import other_parts
from reseed.errors import InputError
from reseed.present.contract.keys import View
from reseed.present.panels.markup import does, menu, shorten
from reseed.web.layout.controls import dialog, drop_zone, effect
from reseed.web.layout.panel import Reply, panel, say_nothing
from reseed.web.state.against import STARTED_WITH, against_of, partners_of
from reseed.web.state.hub import Hub
from reseed.web.state.spec import at_most, field_of
from reseed.web.state.visit import Visit

_CHOSEN = "second-chosen"
"""A store, which gets the {data} of the second space once it is read, or "" to close it."""
_MOST_PARTS, _MOST_KNOWN = 30, 50


@panel("second-offers", keys=("data", "against", "known", "unpaired"), refuse=say_nothing)
def offers(visit: Visit) -> Reply:
    def choose(data: str) -> dict[str, Any]:
        return does(second=data)

    known = {
        field_of(one, "value", str, ""): field_of(one, "label", str, "")
        for one in at_most(_MOST_KNOWN, "data sets", visit.local.known)
    }
    others = [
        (shorten(title, 60), False, choose(data)) for data, title in known.items() if data != visit.data
    ]
    parts = list(other_parts(visit.space).items())[:_MOST_PARTS]
    buttons = [h.button(does(readsSecond=options))[shorten(name, 50)] for name, options in parts]
    is_open = bool(against_of(visit.hub, visit.view))
    return Reply(
        [
            bool(parts) and h.div(".offers")[h.span["In the same file:"], buttons],
            bool(others) and menu("Another data set", [("Another data set…", True, does()), *others]),
        ],
        fills={
            "second-status": visit.local.unpaired,
            "second-close": is_open and h.button(choose(""))["Close the second space"],
        },
    )


def layout() -> html.Dialog:
    return dialog(
        "second",
        "Compare with a second space",
        html.P(
            "Open another embedding of the same items, such as a newer model's. Rows are paired by label "
            "or id, and otherwise by order. The dimensions may differ."
        ),
        offers.place(),
        drop_zone("Drop the second file here", "second-choose"),
        html.Div(id="second-status", className="error", role="alert"),
        html.Div(id="second-close"),
        dcc.Store(id=_CHOSEN),
    )


def change_for(hub: Hub, view: View, data: str) -> dict[str, Any]:
    """The change to the view that opens a second space, once its rows are known to pair."""
    if data:
        partners_of(hub.spaces.get(view.data or hub.spaces.default), hub.spaces.get(data))
    if data == against_of(hub, view):  # which restores a link that the server had lost
        return {}
    cleared = dict.fromkeys(("selection", "map", "inside", "twin", "color", "tab", "column"))
    return cleared | {"against": data or ("" if hub in STARTED_WITH else None)}


def register(app: Dash, hub: Hub) -> None:
    @app.callback(Input(_CHOSEN, "data"), State("view", "data"), prevent_initial_call=True)
    def show(chosen: Any, view: Any) -> None:
        try:
            change = change_for(hub, View(view), field_of(chosen, "data", str, ""))
        except InputError as error:
            effect(local={"unpaired": str(error)}, opens="second")
        else:
            effect(view=change, closes=True, refresh=True)
