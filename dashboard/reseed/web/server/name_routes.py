"""The route that changes a visitor's names. `assets/shell/names.js` calls it."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.export.writers import storable
from reseed.names import edits
from reseed.names.document import read_for
from reseed.names.marks import Names
from reseed.present.panels.markup import plural, shorten
from reseed.web.server.requests import blueprint, body
from reseed.web.state.named import list_of_selection, naming_on, store_of, visitor_of
from reseed.web.state.spec import field_of
from reseed.web.state.visit import Visit

MOST_FILE_BYTES = 200_000_000
Edit = Callable[[Names], Names]


def name_routes(visit_of: Callable[[Any], Visit]) -> Blueprint:
    routes = blueprint("names")

    @routes.post("/names")
    def change() -> dict[str, str]:
        visit, asked = visit_of(body()), field_of(body(), "change", dict, {})
        store, space = store_of(visit.hub, visitor_of(visit)), visit.space
        if store.visitor == "":
            raise InputError("This page does not say whose names these are: reload it.")
        if "afresh" in asked:
            store.set_aside(space)
            return {"said": "The damaged file is kept under another name."}
        edit, note = _loading(visit, asked["load"]) if "load" in asked else (_edit_of(visit, asked), "")
        said = ["Nothing was changed."]

        def told(before: Names) -> Names:
            if "revision" in asked and asked["revision"] != before.revision:
                raise edits.Stale(
                    "Another tab has changed the names since. This one now shows them as they are."
                )
            if (after := edit(before)) is not before:
                word, step = ("Undone", before.steps[-1]) if "undo" in asked else ("Saved", after.steps[-1])
                said[0] = f"{word}: {shorten(step.what, 120)}."
            return after

        store.change(space, told)
        return {"said": said[0] + note}

    return routes


def _edit_of(visit: Visit, asked: dict[str, Any]) -> Edit:
    """Whatever may take long is done here, before the file is locked."""
    if "undo" in asked:
        return Names.undone
    if "remove" in asked:
        return lambda names: edits.without(names, field_of(asked, "remove", int, -1))
    points, live = _selection(visit), visit.picked.live
    if "untag" in asked:
        return lambda names: edits.untagged(
            names, field_of(asked, "untag", str, ""), live.chosen.rows[points]
        )
    given, shown = (_texts(field_of(asked, part, dict, {})) for part in ("given", "shown"))
    listed = list_of_selection(visit)
    return lambda names: edits.described(naming_on(live, names), points, listed, given, shown)


def _selection(visit: Visit) -> Ints:
    if visit.selection is None or visit.picked.live.data != visit.data:
        raise InputError("Select some rows of the data first.")
    return visit.selection


def _texts(form: dict[str, Any]) -> dict[str, str]:
    texts = {key: storable(field_of(form, key, str, "")) for key in ("name", "tags", "note")}
    return {key: text.replace("\r\n", "\n").replace("\0", "") for key, text in texts.items()}


def _loading(visit: Visit, sent: Any) -> tuple[Edit, str]:
    if error := field_of(sent, "error", str, ""):
        raise InputError(error)
    with visit.hub.uploads.one_file(field_of(sent, "source", str, ""), MOST_FILE_BYTES) as (name, path):
        marks, lost = read_for(path.read_bytes(), visit.space)
    note = f" Left out {plural(lost, 'row')} that no label here tells apart." if lost else ""
    return lambda names: names.merged(f"load {storable(name)}", marks), note
