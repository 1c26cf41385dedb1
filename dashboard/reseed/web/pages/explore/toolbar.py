"""Explore's controls: the method, the perplexity, the seed and the colours."""

from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, State, dcc, html

from reseed.errors import InputError
from reseed.maps.run import Run
from reseed.maps.settings import LOWEST_PERPLEXITY, setting_word
from reseed.present.contract.keys import MAP, View
from reseed.study import run_of
from reseed.web.layout.controls import METHOD_NAMES, bind, effect, options, segments, ungrouped
from reseed.web.layout.panel import Reply, panel
from reseed.web.layout.search import search_box
from reseed.web.pages.explore import coloring
from reseed.web.state.external_maps import open_view
from reseed.web.state.hub import Hub
from reseed.web.state.spec import highest_perplexity
from reseed.web.state.visit import Visit

_STOPS = (2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200)
_TRACK, _DIGIT = 180, 7  # pixels, on a phone


def shows_foreign(view: View) -> bool:
    """A map made elsewhere is the one in view until the view names one of Reseed's own."""
    return bool(view.only("map")) and view.get("method") != "pca" and not view.only("perplexity", "seed")


def layout() -> html.Div:
    slider = dcc.Slider(
        0, 1, 1, value=0, id="perplexity", updatemode="drag", allow_direct_input=False, marks={}
    )
    number = dcc.Input(id="perplexity-number", type="text", inputMode="numeric", debounce=True)
    parts: list[Any] = [
        segments("method", METHOD_NAMES),
        html.Div(
            [html.Label(controls.place(), htmlFor="perplexity-number"), slider, number],
            className="control swept",
        ),
        html.Div([html.Span("Seed"), segments("seed", {})], className="control"),
        coloring.layout(),
        search_box(),
        dcc.Store(id="perplexity-typed"),
    ]
    return html.Div(parts, className="toolbar")


@panel("swept-word", keys=MAP, alone=False)
def controls(visit: Visit) -> Reply:
    """It shows the name of the swept setting, and sets up every control."""
    try:
        opened = visit.main
    except InputError:
        return Reply("Perplexity", controls={"method": _methods(visit.view, None)})
    study, settings = opened.study, opened.study.settings
    word, disabled = setting_word(settings.method), run_of(opened.shown) is None
    run = run_of(opened.shown) or settings.home
    highest = highest_perplexity(len(study.core.space))
    stops = sorted({*(stop for stop in _STOPS if stop <= highest), *settings.perplexities})
    slider = {
        "max": len(stops) - 1,
        "marks": _marks(stops, settings.perplexities),
        "value": min(range(len(stops)), key=lambda i: abs(stops[i] - run.perplexity)),
        "does": {i: {"view": {"perplexity": stop}} for i, stop in enumerate(stops)},
        "spoken": [word, f"{run.perplexity:g}"],
    }
    seeds = options({seed: str(seed) for seed in settings.seeds}, disabled=disabled)
    return Reply(
        "Perplexity" if word == "perplexity" else word,
        controls={
            "method": _methods(visit.view, run),
            "perplexity": slider | {"disabled": disabled},
            "perplexity-number": {
                "value": f"{run.perplexity:g}",
                "disabled": disabled,
                "store": "perplexity-typed",
            },
            "seed": {"key": "seed", "options": seeds, "value": settings.home.seed},
        },
    )


def _marks(stops: Sequence[float], swept: Sequence[float]) -> dict[int, str]:
    """The swept values, except any whose number would run into the one before it."""
    marks, free = {}, -float("inf")
    for value in sorted(swept):
        stop, text = stops.index(value), f"{value:g}"
        middle, half = _TRACK * stop / max(1, len(stops) - 1), _DIGIT * len(text) / 2
        if middle - half >= free:
            marks[stop], free = text, middle + half + _DIGIT / 2
    return marks


def _methods(view: View, run: Run | None) -> dict[str, Any]:
    foreign, method = shows_foreign(view), view.get("method") or "tsne"
    leaving = run._asdict() if foreign and run else {}
    changes: dict[str, Any] = {name: {"method": name, **leaving} for name in METHOD_NAMES}
    changes["foreign"] = {"method": "umap" if method == "umap" else None, "perplexity": None, "seed": None}
    return {
        "options": options({"foreign": "Opened map", **METHOD_NAMES} if view.only("map") else METHOD_NAMES),
        "value": "foreign" if foreign else method,
        "does": {name: {"view": change} for name, change in changes.items()},
    }


def typed_perplexity(hub: Hub, view: dict[str, Any], text: Any) -> float:
    study = open_view(hub, view)[0].study
    highest, umap = highest_perplexity(len(study.core.space)), study.settings.method == "umap"
    try:
        value = float(ungrouped(str(text)).replace(",", "."))
    except ValueError:
        value = 0
    if not LOWEST_PERPLEXITY <= value <= highest or (umap and value % 1):
        raise InputError(
            f"For these points the {setting_word(study.settings.method)} must be a {'whole ' * umap}number "
            f"from {LOWEST_PERPLEXITY} to {highest:,}."
        )
    return value


def register(app: Dash, hub: Hub) -> None:
    bind(app, "method", "perplexity", "perplexity-number", "seed", "color")

    @app.callback(
        Input("perplexity-typed", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def type_perplexity(text: Any, view: dict[str, Any]) -> None:
        try:
            effect(view={"perplexity": typed_perplexity(hub, view, text)})
        except InputError as error:
            effect(toast=str(error), refresh=True)
