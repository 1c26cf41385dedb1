"""The route that changes a visitor's names. `assets/shell/names.js` calls it."""

import re
from collections.abc import Callable
from typing import Any

from flask import Blueprint

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.export.writers import storable
from reseed.names import edits
from reseed.names.document import read_for
from reseed.names.identity import visitor_id
from reseed.names.marks import Names
from reseed.present.packing import unpack_rows
from reseed.present.panels.markup import plural, shorten
from reseed.web.server.requests import blueprint, body
from reseed.web.state.by_column import copies_of, doubts_of
from reseed.web.state.named import CODE_LENGTH, code_of, list_of_selection, naming_on, store_of, visitor_of
from reseed.web.state.spec import field_of
from reseed.web.state.visit import Visit

MOST_FILE_BYTES = 1_000_000_000  # an exported file of version 1 has every label whole
Edit = Callable[[Names], Names]


def name_routes(visit_of: Callable[[Any], Visit]) -> Blueprint:
    routes = blueprint("names")

    @routes.post("/names")
    def change() -> dict[str, Any]:
        """The answer has what was `said`, and what the page must know to send its next change."""
        visit, asked = visit_of(body()), field_of(body(), "change", dict, {})
        store, space = store_of(visit.hub, visitor_of(visit)), visit.whole
        if store.visitor == "":
            raise InputError("This page does not say whose names these are: reload it.")
        if "code" in asked:
            return _returning(visit, field_of(asked, "code", str, ""))
        if "afresh" in asked:
            store.set_aside(space)
            return {"said": "The damaged file is kept under another name."}
        notes: list[str] = []
        edit = _loading(visit, asked["load"], notes) if "load" in asked else _edit_of(visit, asked)
        answer: dict[str, Any] = {"said": "Nothing was changed."}

        def told(before: Names) -> Names:
            if "revision" in asked and asked["revision"] != before.revision:
                raise edits.Stale(
                    "Another tab has changed the names since. This one now shows them as they are."
                )
            answer["before"] = before.revision
            if (after := edit(before)) is not before:
                word, step = ("Undone", before.steps[-1]) if "undo" in asked else ("Saved", after.steps[-1])
                answer["said"] = f"{word}: {shorten(step.what, 120)}."
            return after

        answer["revision"] = store.change(space, told).revision
        if "given" in asked:
            answer["shown"] = edits.tidied(_texts(field_of(asked, "given", dict, {})))
        return answer | {"said": " ".join([answer["said"], *notes])}

    return routes


def _returning(visit: Visit, code: str) -> dict[str, Any]:
    """Let a browser be the visitor whose code it gives."""
    hub, wanted = visit.hub, re.sub(r"[\s-]", "", code).lower()
    known = {*store_of(hub, "").visitors(), *hub.recent.visitors()} if hub.shared else set()
    if (found := next((one for one in known if one[:CODE_LENGTH] == wanted), None)) is None:
        raise InputError("Nothing on this server is saved under that code.")
    said = "This browser now has the names and files of that code."
    if (own := visitor_id(visitor_of(visit))) in known - {found}:
        said += f" What it had before stays under the code {code_of(visit)}."
    return {"said": said, "visitor": f"id-{found}" if own != found else None}


def _edit_of(visit: Visit, asked: dict[str, Any]) -> Edit:
    """Whatever may take long is done here, before the file is locked."""
    if "undo" in asked:
        return Names.undone
    if "remove" in asked:
        return lambda names: edits.without(names, field_of(asked, "remove", str, ""))
    if "decide" in asked:
        choice, column = (field_of(asked, part, str, "") for part in ("decide", "column"))
        rows, main = unpack_rows(field_of(asked, "rows", str, "")), visit.main.live
        if (
            choice not in ("accept", "dismiss", "reopen")
            or rows.max(initial=0) >= len(visit.whole)
            or main.data != visit.data
        ):
            raise InputError("This suggestion is not among those for the data in view: reload the page.")
        found = doubts_of(main, column) if column else copies_of(main)
        return lambda names: found.decided(names, rows, choice)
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


def _loading(visit: Visit, sent: Any, notes: list[str]) -> Edit:
    """What the user should be told is added to `notes`."""
    if error := field_of(sent, "error", str, ""):
        raise InputError(error)
    with visit.hub.uploads.one_file(field_of(sent, "source", str, ""), MOST_FILE_BYTES) as (name, path):
        marks, lost = read_for(path.read_bytes(), visit.whole)
    notes += [f"Left out {plural(lost, 'row')} that could not be found here."] * bool(lost)

    def edit(names: Names) -> Names:
        names, stayed = edits.loaded(names, marks, f"load {storable(name)}")
        for mine, other in stayed[:3]:
            notes.append(f"Kept your “{shorten(mine, 40)}” where the file has “{shorten(other, 40)}”.")
        notes.extend([f"Kept {len(stayed) - 3:,} more of yours."] * (len(stayed) > 3))
        return names

    return edit
