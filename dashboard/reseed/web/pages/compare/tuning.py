"""The dialog with one map's settings: how t-SNE descends, where it starts, and any smoothing."""

import re
from collections.abc import Mapping
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html

from reseed.errors import InputError
from reseed.present.contract.keys import ROWS, View
from reseed.web.layout.controls import dialog, effect, field, segments
from reseed.web.pages.compare import choices
from reseed.web.state.external_maps import open_view
from reseed.web.state.hub import Hub

_NUMBERS = {
    "steps": ("Steps", "automatic", "Too few leave the map unfinished."),
    "exaggeration": ("Exaggeration", "12", "The early pull between neighbours."),
    "learning_rate": ("Learning rate", "automatic", "Automatic grows with the points."),
    "smooth_to": (
        "Dimensions to keep",
        "automatic",
        "Automatic is 20, or half of the data's if that is fewer.",
    ),
}
_MENUS = {
    "start": (
        "Start",
        {"random": "Random", "pca": "PCA"},
        "A map that starts from PCA is the same for every seed, so it is judged against random starts.",
    ),
    "smoothing": (
        "Smooth first",
        {"none": "No", "pca": "By PCA", "autoencoder": "By an autoencoder"},
        "Scores and the full-space check still use the original vectors.",
    ),
}
_USUAL = dict.fromkeys(_NUMBERS, "") | {name: next(iter(menu[1])) for name, menu in _MENUS.items()}


def describe(tuning: Mapping[str, Any]) -> list[str]:
    """A few words on each setting that is not the usual one."""
    how = {"pca": "PCA", "autoencoder": "an autoencoder"}.get(tuning.get("smoothing", ""))
    width = f" to {tuning['smooth_to']}-d" if "smooth_to" in tuning else ""
    forms = {
        "steps": "1 step" if tuning.get("steps") == 1 else "{:,} steps",
        "exaggeration": "exaggeration {:g}",
        "learning_rate": "learning rate {:g}",
    }
    return [
        *(form.format(tuning[name]) for name, form in forms.items() if name in tuning),
        *["PCA start, judged against random starts"] * (tuning.get("start") == "pca"),
        *[f"smoothed by {how}{width}"] * bool(how),
    ]


def layout() -> html.Dialog:
    def row(*names: str) -> html.Div:
        return html.Div([control(name) for name in names], className="row")

    def control(name: str) -> html.Div:
        if name in _MENUS:
            return field(_MENUS[name][0], segments(f"tuning-{name}", _MENUS[name][1]), _MENUS[name][2])
        label, usual, hint = _NUMBERS[name]
        return field(
            label, dcc.Input(id=f"tuning-{name}", type="text", placeholder=usual, autoComplete="off"), hint
        )

    buttons = [
        html.Button("Use the defaults", id="tuning-reset"),
        html.Button("Apply", id="tuning-apply", className="primary"),
    ]
    return dialog(
        "tuning",
        "Settings of this map",
        html.Div([row("steps", "exaggeration", "learning_rate"), row("start")], id="tuning-descent"),
        row("smoothing", "smooth_to"),
        html.P(id="tuning-error", className="error", role="alert"),
        html.Footer(buttons),
    )


def read_form(form: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with None for each usual one. Text that is no number is left for `Tuning` to refuse."""

    def read(name: str, text: str) -> Any:
        plain = re.sub(r"(?<=\d),(?=\d{3})", "", text)
        if name in _NUMBERS and re.fullmatch(r"\d{1,12}(\.\d*)?([eE]-?\d)?|\.\d+", plain, re.ASCII):
            return int(number) if (number := float(plain)).is_integer() else number
        return None if text == _USUAL[name] else text

    tuning = {name: read(name, str(value or _USUAL[name]).strip()) for name, value in form.items()}
    return tuning if tuning["smoothing"] else tuning | {"smooth_to": None}


def register(app: Dash, hub: Hub) -> None:
    app.clientside_callback(
        '(smoothing) => smoothing === "none"',
        Output("tuning-smooth_to", "disabled"),
        Input("tuning-smoothing", "value"),
    )

    @app.callback(
        Output("tuning-title", "children"),
        Output("tuning-descent", "hidden"),
        Output("tuning-error", "children"),
        *(Output(f"tuning-{name}", "value") for name in _USUAL),
        Input("tuning-opened", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def fill(opened: dict[str, Any], view: dict[str, Any]) -> list[Any]:
        choice = choices.listed(View(view))[opened["about"]]
        values = _USUAL | choices.tuning_of(choice)
        title = f"Settings of map {choices.SLOTS[opened['about']][-1]}"
        return [title, choices.method_of(choice) != "tsne", "", *(str(values[name]) for name in _USUAL)]

    @app.callback(
        Output("tuning-error", "children", allow_duplicate=True),
        inputs={
            "_": [Input("tuning-apply", "n_clicks"), Input("tuning-reset", "n_clicks")]
            + [Input(f"tuning-{name}", "n_submit") for name in _NUMBERS],
            "opened": State("tuning-opened", "data"),
            "raw": State("view", "data"),
            "form": {name: State(f"tuning-{name}", "value") for name in _USUAL},
        },
        prevent_initial_call=True,
    )
    def apply(_: Any, opened: dict[str, Any], raw: dict[str, Any], form: dict[str, Any]) -> str:
        view, place = View(raw), opened["about"]
        tuning = read_form(_USUAL if ctx.triggered_id == "tuning-reset" else form)
        choice = choices.listed(view)[place]
        choice = choice | {"tuning": choices.tuning_of(choice) | tuning}
        try:
            open_view(
                hub,
                view.only(*ROWS) | {"method": choices.method_of(choice), "tuning": choices.tuning_of(choice)},
            )
        except InputError as error:
            return str(error)
        effect(**choices.changes(view, place, {"tuning": tuning}) | {"closes": True})
        return ""
