"""The form in which guesses are corrected, made from `Corrections` and a space's `Reading`."""

import json
from collections.abc import Sequence
from dataclasses import Field, fields
from typing import Any

import htpy as h

from reseed.errors import InputError
from reseed.prepare.measurements import category_columns
from reseed.prepare.recognition import NARROW
from reseed.prepare.text.models import BUILT_IN
from reseed.present.panels.markup import does
from reseed.present.wording import title_of
from reseed.sources import Corrections
from reseed.sources.limits import MAX_DIMENSIONS
from reseed.space import Space
from reseed.space.facts import facts
from reseed.space.preparation import PREPARATIONS
from reseed.space.reading import FORMATS, SEPARATORS, Reading
from reseed.web.state.spaces import title_in_menu
from reseed.web.state.spec import field_of

_LONGEST_VALUE = 1000
_MOST_TICKS = 24  # more columns than this are quicker to choose in a list with Shift
_COLUMN_OPTIONS = ("label_column", "vector_columns", "text_column")
_WORDING: dict[str, dict[Any, str]] = {
    "prepare": {kind: words for kind, words in PREPARATIONS.items() if kind != "auto"},
    "format": dict(FORMATS),
    "separator": {mark: name for name, mark in SEPARATORS.items()},
    "decimal": {".": "point", ",": "comma"},
    "day_first": {True: "day first", False: "month first"},
    "header": {True: "a header", False: "data"},
}


def about(space: Space) -> dict[str, Any]:
    """What the dialog shows of a space."""
    return {
        "title": title_in_menu(space),
        "shape": space.shape,
        "labelled": space.labels is not None,
        "facts": facts(space),
        "warnings": space.warnings,
        "fields": form_fields(space.reading, _categories(space)) if space.reading != Reading() else [],
    }


def _categories(space: Space) -> list[str]:
    """Those to offer as features. Beside a model's many dimensions, a category has no natural weight."""
    is_table = space.shape[1] == len(space.reading.vector_columns) <= NARROW
    return list(category_columns(space)) if is_table or space.reading.category_columns else []


def form_fields(reading: Reading | None, categories: Sequence[str] = ()) -> list[dict[str, Any]]:
    """A control for each option that applies. With no reading, as after a refusal, any might.

    `categories` are the columns that could be added as features.
    """
    known = reading or Reading()
    choices = {"member": known.members, "entry": known.entries, "category_columns": tuple(categories)}
    choices |= dict.fromkeys(_COLUMN_OPTIONS, known.columns)
    return [
        _control(
            option, getattr(known, option.name) if reading else option.default, choices.get(option.name, ())
        )
        for option in fields(Corrections)
        if _applies(option.name, reading, choices.get(option.name, ()))
    ]


def _applies(name: str, reading: Reading | None, choices: Sequence[str]) -> bool:
    if reading is None:
        return name not in ("member", "entry", "category_columns")
    if name in (*_COLUMN_OPTIONS, "category_columns"):
        return bool(choices)
    if name in ("member", "entry"):
        return len(choices) > 1
    if name == "corpus":
        return reading.corpus or (reading.text_column is not None and reading.format == "lines")
    return getattr(reading, name) is not None


def _control(option: "Field[Any]", value: Any, own_choices: Sequence[str]) -> dict[str, Any]:
    """`choices` holds (value, wording) pairs. Where there are none, the value is typed or ticked."""
    name = option.name
    choices = _WORDING.get(name) or {choice: choice for choice in option.metadata["choices"] or own_choices}
    if choices and name == "label_column":
        choices, value = {"": "(none)", **choices}, value or ""
    elif choices and name == "text_column":
        choices = {None: "(no)", **choices}
    elif choices and option.metadata["kind"] is not list and value not in choices:
        choices = {value: "(guess)" if value is None else value, **choices}
    return {
        "name": name,
        "title": title_of(name),
        "help": option.metadata["help"],
        "kind": option.metadata["kind"].__name__,
        "value": value,
        "choices": list(choices.items()),
        "flag": f"--{name.replace('_', '-')}",
    }


def corrections_form(controls: list[dict[str, Any]], options: dict[str, Any]) -> h.Element:
    """`assets/shell/corrections.js` adds what the user changes in it to the `options` already in force."""
    key = json.dumps([options, [control["value"] for control in controls]])
    return h.form(".corrections", data_corrects=True, data_key=key)[
        [_field(control, control["name"] in options) for control in controls],
        h.footer[
            bool(options) and h.button(does(reread=None), type="button")["Forget my choices"],
            h.button(".primary", type="submit")["Read again"],
        ],
    ]


def _field(control: dict[str, Any], given: bool) -> h.Element:
    """`data-kind` says how an input is read, and `data-was` what it held at first."""
    name, title, value, choices = (control[key] for key in ("name", "title", "value", "choices"))
    several, hint = control["kind"] == "list", None
    own = {"name": name, "aria-label": title}
    mark = given and h.small["your choice"]
    if control["kind"] == "bool" and not choices:
        tick = h.input(
            own, type="checkbox", checked=bool(value), data_kind="tick", data_was=json.dumps(bool(value))
        )
        return h.div(".field.wide")[h.label[tick, title, mark], h.small[control["help"]]]
    if not choices:
        text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value or "")
        kind, hint = "texts" if several else "text", control["help"]
        widget: h.Node = h.input(
            own,
            type="text",
            placeholder="(guess)",
            value=text,
            data_kind=kind,
            data_was=json.dumps(value or None),
        )
    elif not several:
        listed = [h.option(value=json.dumps(one), selected=one == value)[str(text)] for one, text in choices]
        widget = h.select(own, data_kind="choice", data_was=json.dumps(value))[listed]
    else:
        chosen = [one for one, _ in choices if one in (value or ())]
        own |= {"data-kind": "choices", "data-was": json.dumps(chosen)}
        if len(choices) > _MOST_TICKS:
            hint = "Shift extends the choice, and Ctrl or ⌘ adds one."
            listed = [h.option(value=one, selected=one in chosen)[text] for one, text in choices]
            widget = h.select(own, multiple=True, size=6)[listed]
        else:
            ticks = [
                h.label[h.input(type="checkbox", value=one, checked=one in chosen), text]
                for one, text in choices
            ]
            widget = h.div(".ticks", own, role="group")[ticks]
    return h.div(
        class_=["field", {"wide": name == "prepare" or (several and bool(choices))}], title=control["help"]
    )[h.span(".title")[title, mark], widget, hint and h.small[hint]]


def parse_options(body: Any) -> dict[str, Any]:
    """The corrections in a browser's request. Nothing else may reach a reader."""
    options = {
        name: value for name, value in field_of(body, "options", dict, {}).items() if value is not None
    }
    known = {option.name for option in fields(Corrections)} | {"standardize"}
    for name, value in options.items():
        if name not in known:
            raise InputError(f"There is no option {name[:40]!r}.")
        values = value if isinstance(value, list) else [value]
        plain = all(isinstance(part, str | bool) and len(str(part)) <= _LONGEST_VALUE for part in values)
        if not plain or len(values) > MAX_DIMENSIONS:
            raise InputError(f"The {name} option cannot be {str(value)[:40]!r}.")
    if options.get("vector_columns") == [] and not (options.get("text_column") or options.get("corpus")):
        raise InputError(f"Choose at least one of the “{title_of('vector_columns')}”.")
    if options.get("text_model", "english") not in list(BUILT_IN):  # any other is a download, or a path
        raise InputError(
            "On the page, the sentence model is english or multilingual. Name any other with the command."
        )
    Corrections(**options)
    return options
