"""The dialog in which the user picks the rows to map and the sweep to run."""

import re
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
from dash import Dash, Input, Output, State, dcc, html, no_update

from reseed.errors import InputError
from reseed.space import Space, columns_of, lookup_of
from reseed.space.folded import cell_texts
from reseed.space.subset import KINDS, SWEPT_SAMPLE, SWEPT_WHOLE, Subset, default_subset
from reseed.web.layout.controls import attributes, dialog, effect, field, segments, select, ungrouped
from reseed.web.state.external_maps import open_view
from reseed.web.state.hub import Hub
from reseed.web.state.spec import MOST_POINTS, MOST_SEEDS, parse_spec

_FORM = ("kind", "count", "seed", "words", "column", "values", "word", "perplexities", "seeds", "metric")
_FILLED = tuple(name for name in _FORM if name != "values")  # which follow their column
_MOST_VALUES = 500
_HOW_MANY = (
    f"Up to {MOST_POINTS:,}. Of more than {SWEPT_WHOLE:,}, a sample of {SWEPT_SAMPLE:,} is swept, "
    "and the others are placed by their neighbours."
)
_THOUSANDS = re.compile(r"(?<=\d),(?=0\d\d\b)")  # as in 1,000; any other comma separates two numbers
_COUNTED, _SEEDED = "first sample filter near", "sample filter"  # the kinds that show each field


def layout() -> html.Dialog:
    def only(kinds: str, *fields: Any) -> html.Div:
        return html.Div(fields, className="row", **attributes(data_kinds=kinds))

    def text(name: str) -> dcc.Input:
        return dcc.Input(id=f"settings-{name}", type="text")

    metrics = {"cosine": "Cosine", "euclidean": "Euclidean"}
    return dialog(
        "settings",
        "Rows and sweep",
        html.P(id="settings-about", className="muted"),
        html.H3("Rows to map"),
        segments("settings-kind", KINDS),
        only(
            "words", field("Labels", dcc.Textarea(id="settings-words"), "One a line, or with commas between.")
        ),
        only(
            "filter",
            field("Column", select("settings-column")),
            field("Values", dcc.Checklist(id="settings-values", className="choices")),
        ),
        only("near", field("Word", text("word"))),
        html.Div(
            [
                only(
                    _COUNTED,
                    field("Number of rows", text("count"), _HOW_MANY),
                ),
                only(_SEEDED, field("Seed of the sample", text("seed"))),
            ],
            className="row",
        ),
        html.H3("Sweep"),
        html.Div(
            [
                field("Perplexities", text("perplexities"), "For UMAP, the values of n_neighbors."),
                field(
                    "Seeds", text("seeds"), "How many, or the seeds themselves. A verdict needs two of each."
                ),
            ],
            className="row",
        ),
        field(
            "Distance",
            segments("settings-metric", metrics),
            "Euclidean suits data in two or three dimensions.",
        ),
        html.P(id="settings-error", className="error", role="alert"),
        html.Footer(html.Button("Apply", id="settings-apply", className="primary")),
    )


def fill_form(hub: Hub, view: dict[str, Any]) -> dict[str, Any]:
    spec = parse_spec(view, hub.spaces.default)
    space = hub.spaces.get(spec.data)
    subset = spec.subset or default_subset(space)
    if (
        view.get("map")
        and not spec.subset
        and (own := open_view(hub, view | {"inside": None})[0].subset).kind == "rows"
    ):
        subset = Subset("first", own.count)  # a count is of the rows that the map shows
    perplexities = spec.perplexities
    with suppress(InputError):  # the dialog is also the way out of a view that does not open
        perplexities = open_view(hub, view)[0].study.settings.perplexities
    return {
        "kind": subset.kind,
        "count": str(subset.count),
        "seed": str(subset.seed),
        "words": "\n".join(subset.values) if subset.kind == "words" else "",
        "column": subset.column or next(map(str, space.metadata.columns), None),
        "values": list(subset.values) if subset.kind == "filter" else [],
        "word": "".join(subset.values) if subset.kind == "near" else "",
        "perplexities": ", ".join(f"{p:g}" for p in perplexities),
        "seeds": ", ".join(map(str, spec.seeds)) + "," * (len(spec.seeds) == 1),  # or it would be a count
        "metric": spec.metric or space.metric,
    }


def read_form(form: dict[str, Any], space: Space) -> dict[str, Any]:
    """The change to the view that the form asks for. Fields that are hidden are not read."""
    kind, count, seed = form["kind"], Subset.count, Subset.seed
    if kind in _COUNTED.split():
        count = _whole(ungrouped(form["count"] or ""), "number of rows")
    if kind in _SEEDED.split():
        seed = _whole(ungrouped(form["seed"] or "0"), "seed of the sample")
    values = {
        "words": lambda: _labels(form["words"] or "", space),
        "filter": lambda: form["values"] or [],
        "near": lambda: [(form["word"] or "").strip()],
    }
    column = form["column"] or "" if kind == "filter" else ""
    subset = Subset(kind, count, seed, column, tuple(values[kind]()) if kind in values else ())
    return {
        "subset": {name: value for name, value in asdict(subset).items() if name != "rows"}
        | {"values": list(subset.values)},
        "perplexities": [_number(part) for part in _parts(form["perplexities"])] or None,
        "seeds": _seeds(form["seeds"] or "") or None,
        "metric": form["metric"],
    }


def change_of(hub: Hub, view: dict[str, Any], form: dict[str, Any]) -> dict[str, Any]:
    """Once it is known to open. Rows that were left as they were stay, with any path inside them."""
    space = hub.spaces.get(parse_spec(view, hub.spaces.default).data)
    patch, before = read_form(form, space), read_form(fill_form(hub, view), space)
    if patch["subset"] == before["subset"]:
        del patch["subset"]
    else:
        patch["inside"] = None
    if patch["perplexities"] == before["perplexities"]:  # any that were shrunk to fit may fit other rows anew
        del patch["perplexities"]
    open_view(hub, view | patch)
    return patch


def values_of(space: Space, name: str | None) -> list[str]:
    """A column's commonest values, in order. Blank cells are not offered."""
    if (column := columns_of(space).get(name or "")) is None:
        return []
    codes, texts = cell_texts(column)
    common = [texts[code] for code in np.argsort(-np.bincount(codes), kind="stable")[:_MOST_VALUES]]
    values = [text for text in dict.fromkeys(common) if text.strip()]
    return sorted(values, key=float if column.dtype.kind in "iuf" else str.casefold)


def _parts(text: str | None) -> list[str]:
    return re.findall(r"[^,;\s]+", _THOUSANDS.sub("", text or ""))


def _seeds(text: str) -> list[int]:
    """A number alone is a count, as in the command and in Python."""
    seeds = [_whole(part, "seed") for part in _parts(text)]
    if len(seeds) != 1 or text.strip().endswith(","):
        return seeds
    if not 2 <= seeds[0] <= MOST_SEEDS:
        raise InputError(
            f"The number of seeds must be from 2 to {MOST_SEEDS}, not {seeds[0]:,}. "
            "To name the seeds themselves, put commas between them."
        )
    return list(range(seeds[0]))


def _labels(text: str, space: Space) -> list[str]:
    """A line is one label if the space has it. Otherwise it is split at commas, then at spaces."""
    known = lookup_of(space).find

    def split(piece: str, separators: tuple[str, ...]) -> list[str]:
        if not separators or known(piece) is not None:
            return [piece]
        return [
            word for part in re.split(separators[0], piece) if part for word in split(part, separators[1:])
        ]

    return split(text, (r"\r\n|\r|\n", r" *[,;\t] *", " +"))


def _whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text.strip()):
        raise InputError(f"The {what} must be a whole number, not “{text}”.")
    return int(text)


def _number(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,10}(\.[0-9]+)?", text):
        raise InputError(f"A perplexity must be a number, not “{text}”.")
    return float(text)


def register(app: Dash, hub: Hub) -> None:
    def space_of(view: dict[str, Any]) -> Space:
        return hub.spaces.get(parse_spec(view, hub.spaces.default).data)

    app.clientside_callback(
        "(kind) => kind", Output("settings", "data-kind"), Input("settings-kind", "value")
    )

    @app.callback(
        *(Output(f"settings-{name}", "value") for name in _FILLED),
        Output("settings-column", "options"),
        Output("settings-about", "children"),
        Output("settings-error", "children"),
        Input("settings-opened", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def fill(_: Any, view: dict[str, Any]) -> list[Any]:
        try:
            form, space = fill_form(hub, view), space_of(view)
        except InputError as error:
            return [*[no_update] * (len(_FILLED) + 2), str(error)]
        about = space.description or f"{space.name}: {len(space):,} rows of {space.shape[1]:,} numbers."
        if view.get("inside"):
            about += " You are inside a selection of these rows: choosing other rows leaves it."
        return [*(form[name] for name in _FILLED), list(map(str, space.metadata.columns)), about, ""]

    @app.callback(
        Output("settings-values", "options"),
        Output("settings-values", "value"),
        Input("settings-column", "value"),
        Input("settings-opened", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def list_values(name: str | None, _: Any, view: dict[str, Any]) -> tuple[list[str], list[str]]:
        """Only the view's own filter is ticked, so no value of another column stays on unseen."""
        try:
            offered, form = values_of(space_of(view), name), fill_form(hub, view)
        except InputError:
            return [], []
        ticked = form["values"] if name == form["column"] else []
        return list(dict.fromkeys([*offered, *ticked])), ticked

    @app.callback(
        Output("settings-error", "children", allow_duplicate=True),
        Input("settings-apply", "n_clicks"),
        *(
            Input(f"settings-{name}", "n_submit")
            for name in ("count", "seed", "word", "perplexities", "seeds")
        ),
        State("view", "data"),
        *(State(f"settings-{name}", "value") for name in _FORM),
        prevent_initial_call=True,
    )
    def apply(*given: Any) -> str:
        view, *values = given[-1 - len(_FORM) :]
        try:
            patch = change_of(hub, view, dict(zip(_FORM, values, strict=True)))
        except InputError as error:
            return str(error)
        effect(view=patch | {"perplexity": None, "seed": None, "selection": None}, closes=True)
        return ""
