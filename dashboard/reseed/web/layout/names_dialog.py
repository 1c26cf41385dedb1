"""The Names and tags dialog, and the buttons that open it. `server/name_routes.py` makes the changes."""

import json
from contextlib import suppress
from typing import Any

import htpy as h
from dash import Dash, Input, dcc, html

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.names.document import Damaged
from reseed.names.marks import LONGEST, Mark, Names
from reseed.names.naming import Naming
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, plural, shorten
from reseed.present.panels.names import chip, chips, tags_on
from reseed.web.layout.controls import attributes, dialog
from reseed.web.layout.panel import panel, say_why
from reseed.web.state.named import code_of, list_of_selection, naming_of, naming_on, store_of, visitor_of
from reseed.web.state.visit import Visit

_FILE = "names-file"


def layout() -> html.Dialog:
    status = html.P(id="names-status", role="status")
    body = html.Div(names_body.place(), **attributes(data_drops=_FILE))
    return dialog("names", "Names and tags", body, status, dcc.Store(id=_FILE))


def register(app: Dash) -> None:
    script = "(sent) => window.reseed.apply({ names: { load: sent } })"
    app.clientside_callback(script, Input(_FILE, "data"), prevent_initial_call=True)


def can_name(visit: Visit) -> bool:
    """Only the visitor's own rows can be named: not a lesson's, nor the noise twin's."""
    return bool(visit.page and not visit.page.own_data and visit.picked.live.data == visit.data)


def name_button(visit: Visit) -> h.Node:
    return (
        can_name(visit) and h.button(does(opens="names"), title="Name, tag or annotate these rows")["Name…"]
    )


def under_the_list(visit: Visit) -> h.Node:
    """Nothing, until there is something to show or to undo, or a student may be looking for their names."""
    live, store = visit.main.live, store_of(visit.hub, visitor_of(visit))
    try:
        store.adopt(live.whole)
        names = store.read(live.whole)
    except InputError as error:
        return h.div(".own-work")[_unreadable(error)]
    if not names.marks and not names.steps:
        asks = h.button(".quiet", does(opens="names"))["Named groups here before?"]
        return visit.hub.shared and h.div(".own-work")[h.div(".own-head")[asks]]
    return h.div(".own-work")[
        h.div(".own-head")[
            h.button(".quiet", does(opens="names"))[f"{_count(names)}…"], undo_button(names, "Undo")
        ],
        chips(naming_on(live, names), visit.listed, visit.main.choice),
        _not_found(names),
        visit.hub.shared
        and h.p(".own-remark")["Note your code, to get these back: ", h.code[code_of(visit)]],
    ]


@panel("names-body", keys=("*",))
def names_body(visit: Visit) -> h.Node:
    try:
        names = store_of(visit.hub, visitor_of(visit)).read(visit.whole)
    except InputError as error:
        return _unreadable(error)
    form, table = None, None
    with suppress(InputError):  # the page behind says why nothing can be mapped
        if visit.selection is not None and can_name(visit):
            form = _form(visit, naming_of(visit, visit.picked.live), visit.selection)
        table = _table(naming_on(visit.main.live, names), visit.main.choice)
    where = "on this server, for you alone" if visit.hub.shared else "on this computer"
    last = names.steps[-1].what if names.steps else ""
    return [
        form or h.p(".muted")["Click a cluster or lasso some points, and then name or tag them here."],
        h.section(".own-all")[
            bool(names.marks) and [h.h3[_count(names)], table, _not_found(names)],
            h.p(".muted")[f"They belong to the rows, whichever map shows them, and are saved {where}."],
            h.div(".offers")[
                undo_button(names, f"Undo: {shorten(last, 40)}"),
                bool(names.marks) and h.button(does(download="names.json"))["Export"],
                h.button(".needs-uploads", does(upload=_FILE))["Load a names file…"],
            ],
        ],
        visit.hub.shared and _code_form(visit),
    ]


def _not_found(names: Names) -> h.Node:
    return (
        bool(lost := names.rows_away)
        and h.p(".own-remark", role="status")[
            f"The file has changed: {plural(lost, 'row')} that you named or tagged could not be found in it."
        ]
    )


def _code_form(visit: Visit) -> h.Element:
    return h.form(".own-code.own-all", autocomplete="off")[
        h.p[
            "Your code is ",
            h.code[code_of(visit)],
            ". Keep it to yourself. In another browser, or if the server's address changes, type it here.",
        ],
        h.div(".offers")[
            h.input(name="code", aria_label="Your earlier code", required=True, spellcheck="false"),
            h.button(type="submit")["Get my names back"],
        ],
    ]


def _form(visit: Visit, naming: Naming, points: Ints) -> h.Element:
    """`data-shown` goes back with what was typed, so that only what the user changed is saved."""
    group, tags = naming.group_of(points, list_of_selection(visit)), tags_on(naming, points)
    shown = {"name": group.name if group else "", "note": group.note if group else ""}
    held = [
        h.button(
            ".own.tag",
            does(names={"untag": tag}),
            type="button",
            aria_label=f"Take the tag {tag} off these rows",
        )[h.span[tag], h.small[f"{count:,} ×"]]
        for tag, count in tags.items()
    ]
    name = h.input(
        name="name",
        value=shown["name"],
        placeholder=visit.verdict.name if visit.verdict else None,
        maxlength=LONGEST["name"],
        autofocus=True,
    )
    note = h.textarea(name="note", rows=2, maxlength=LONGEST["note"])[shown["note"]]
    return h.form(".naming", data_shown=json.dumps(shown), data_key=pack_rows(points), autocomplete="off")[
        h.label(".field")[h.span(".title")[f"Name for {plural(len(points), 'selected row')}"], name],
        h.label(".field")[
            h.span(".title")["Add tags"],
            h.input(name="tags", list="own-tags", placeholder="with commas between"),
        ],
        h.datalist("#own-tags")[[h.option(value=tag) for tag in naming.names.tags]],
        h.div(".own-chips")[held],
        h.label(".field.wide")[h.span(".title")["Note"], note],
        h.button(".primary", type="submit")["Save"],
    ]


def _table(naming: Naming, origin: Any) -> h.Element:
    def line(mark: Mark) -> h.Element:
        kind = "tag" if mark.tag else "name" if mark.name else "note"
        remove = does(names={"remove": mark.key})
        return h.li[
            chip(naming, mark, does(closes=True)),
            h.span(".muted", title=mark.note)[mark.note if mark.name and mark.note else kind],
            h.button(".quiet.icon", remove, aria_label=f"Remove the {kind} {shorten(mark.title, 60)}")["×"],
        ]

    ordered = sorted(naming.names.written, key=lambda mark: (not mark.tag, mark.title.casefold()))
    return h.ul(data_origin=json.dumps(origin))[map(line, ordered)]


def _count(names: Names) -> str:
    counts = {
        word: sum(bool(getattr(mark, word)) for mark in names.marks) for word in ("name", "tag", "note")
    }
    counts["decision"] = sum(len(mark.rows) for mark in names.decisions.values())
    return ", ".join(plural(count, word) for word, count in counts.items() if count) or "No names"


def undo_button(names: Names, text: str) -> h.Node:
    if not names.steps:
        return None
    effects = does(names={"undo": True, "revision": names.revision})
    return h.button(effects, title=f"Undo: {shorten(names.steps[-1].what, 200)}")[text]


def _unreadable(error: InputError) -> h.Node:
    afresh = h.button(does(names={"afresh": True}))["Set it aside and start afresh"]
    return [say_why(error), isinstance(error, Damaged) and afresh]
