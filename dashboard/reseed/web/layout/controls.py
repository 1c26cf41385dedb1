"""Small pieces of layout that the pages share, and the wiring between Dash's controls and the view."""

import re
from typing import Any, Unpack

from dash import Dash, Input, dcc, html, set_props

from reseed.maps.settings import METHODS
from reseed.present.contract.effects import Effects, checked
from reseed.present.panels.markup import does
from reseed.web.layout.components import DialogBody

METHOD_NAMES = {"pca": "PCA", **METHODS}


def attributes(**values: str) -> dict[str, Any]:
    """Keyword arguments for `aria-` and `data-` attributes: `aria_label` becomes `aria-label`."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def bind(app: Dash, *ids: str) -> None:
    """Join Dash controls to the view, with no round trip. A panel's `controls` effect says how.

    It gives each control's props, and either the `key` of the view that its value follows (the `value` prop
    is then the default), or what each of its values `does`, or a `store` that gets what the user enters.
    """
    for id in ids:
        script = f"(value) => window.reseed.changed({id!r}, value)"
        app.clientside_callback(script, Input(id, "value"), prevent_initial_call=True)


def effect(**effects: Unpack[Effects]) -> None:
    """From any Dash callback, have the effects that a click on an element with `does` would."""
    set_props("effects", {"data": checked(effects)})


def ungrouped(text: str) -> str:
    """A typed number without the marks between its thousands."""
    return re.sub(r"(?<=\d)[,\s_](?=\d{3}(?!\d))", "", text)


def options(choices: dict[Any, str], **more: Any) -> list[dict[str, Any]]:
    return [{"value": value, "label": label, **more} for value, label in choices.items()]


def field(label: str, control: Any, hint: str = "", **options: Any) -> html.Div:
    """A control with its label above it."""
    parts = [html.Label(label, htmlFor=control.id), control]
    return html.Div([*parts, html.Small(hint)] if hint else parts, className="field", **options)


def select(id: Any, options: Any = (), value: Any = None, **more: Any) -> dcc.Dropdown:
    return dcc.Dropdown(
        id=id, options=options, value=value, **{"clearable": False, "searchable": False, **more}
    )


def segments(id: Any, options: dict[str, str], value: str | None = None) -> dcc.RadioItems:
    return dcc.RadioItems(id=id, options=options, value=value, className="segments")


def drop_zone(title: str, id: str) -> html.Div:
    """Where a dialog takes files of vectors, with any labels. `id` is that of its button."""
    parts = [
        html.B(title),
        html.P("If the labels are in a file of their own, give both at once.", className="muted"),
        html.Button("Choose files…", id=id, className="primary", **does(choose="files")),
    ]
    return html.Div(parts, className="drop-zone needs-uploads")


def dialog(id: str, title: str, *children: Any) -> html.Dialog:
    """A modal dialog, which `does(opens=id)` opens. The store `<id>-opened` then gets the tab's `about`."""
    close = html.Button(
        "×", className="quiet icon close", **does(closes=True), **attributes(aria_label="Close")
    )
    heading = html.Header([html.H2(title, id=f"{id}-title"), close])
    body = DialogBody(f"{id}-contents", children=[heading, *children, dcc.Store(id=f"{id}-opened")])
    return html.Dialog(body, id=id, **attributes(aria_labelledby=f"{id}-title"))
