"""Adding rows: the dialog that takes their file, and the lines above the list that say what changed."""

from typing import Any

import htpy as h
import numpy as np
from dash import Dash, Input, State, dcc, html

from reseed.added.study import GrownStudy
from reseed.errors import InputError
from reseed.present.contract.keys import PROGRESS, ROWS, STUDY, View
from reseed.present.packing import pack_rows
from reseed.present.panels.added import change_list, novel_sentence
from reseed.present.panels.markup import does, plural, shorten
from reseed.web.layout.controls import dialog, drop_zone, effect
from reseed.web.layout.panel import panel, say_nothing
from reseed.web.state.against import against_of
from reseed.web.state.bounded_store import Gone
from reseed.web.state.hub import Hub
from reseed.web.state.named import naming_of
from reseed.web.state.spec import field_of
from reseed.web.state.visit import Visit

_CHOSEN = "added-chosen"
"""A store, which gets the {data} of new rows once they are read."""


@panel("added", keys=(*STUDY, "groups", PROGRESS), refuse=say_nothing, alone=("added",))
def changes(visit: Visit) -> h.Node:
    live, study = visit.main.live, visit.main.study
    if not isinstance(study, GrownStudy):
        return None
    if live.consensus is None:
        return h.p(".muted")[f"Placing {plural(len(study.space) - study.first_new, 'new row')}…"]

    def selects(points: Any, noun: str, sign: str) -> h.Node:
        also = {"origin": visit.picked_by(f"{noun} rows", judged=False), "table": True}
        return (
            bool(len(points))
            and h.button(".quiet", does(view={"selection": pack_rows(points), **also}))[
                h.span(aria_hidden="true")[sign], f"\u00a0{len(points):,} {noun}"
            ]
        )

    level = live.level(visit.count, naming_of(visit, live))
    return [
        h.header(title=novel_sentence(study))[
            selects(np.arange(study.first_new, len(study.space)), "new", "◆"),
            selects(np.flatnonzero(study.placement().novel), "novel", "✚"),
            h.button(".quiet", does(showsAdded=True))["Files…"],
        ],
        change_list(study, level.groups, visit.main.all_maps),
    ]


@panel("added-files", keys=(*STUDY, "refused", PROGRESS))
def files(visit: Visit) -> h.Node:
    names, refused = visit.hub.added_in(visit.view), visit.local.refused

    def line(name: str) -> h.Element:
        try:
            space = visit.hub.spaces.get(name)
            text = f"{shorten(space.name, 50)}: {plural(len(space), 'row')}"
        except Gone:
            text = "A file that this server no longer has"
        others = ",".join(other for other in names if other != name)
        return h.li[h.span[text], h.button(does(view={"added": others}))["Take out"]]

    try:
        study = visit.main.study if visit.main.live.consensus is not None else None
    except InputError:  # the page behind says why, and a lost file can be taken out here
        study = None
    return [
        bool(refused.get("addsTo")) and h.p(".error", role="alert")[field_of(refused, "refusal", str, "")],
        bool(names) and h.ul(".added-files")[map(line, names)],
        isinstance(study, GrownStudy) and h.p(".muted")[novel_sentence(study)],
    ]


def layout() -> html.Dialog:
    return dialog(
        "adding",
        "Add rows",
        html.P(
            "Open a file with the same columns, such as next week's. Its rows go on this map and into these "
            "groups, and nothing old moves. A row that fits no group is marked as novel."
        ),
        drop_zone("Drop the new rows here", "adding-choose"),
        html.Div(id="adding-progress"),
        files.place(),
        dcc.Store(id=_CHOSEN),
    )


def change_for(hub: Hub, view: View, data: str) -> dict[str, Any]:
    """The change to the view that adds these rows, once they are known to fit with any others."""
    names = hub.added_in(view)
    if data in names:  # which restores a link that the server had lost
        return {}
    change = {
        "added": ",".join([*names, data]),
        "map": None,
        "against": "" if against_of(hub, view) else None,
    }
    hub.whole({key: view.get(key) for key in ROWS} | change)
    return change


def register(app: Dash, hub: Hub) -> None:
    @app.callback(Input(_CHOSEN, "data"), State("view", "data"), prevent_initial_call=True)
    def show(chosen: Any, view: Any) -> None:
        try:
            change = change_for(hub, View(view), field_of(chosen, "data", str, ""))
        except InputError as error:
            effect(local={"refused": {"addsTo": True, "refusal": str(error)}})
        else:
            effect(view=change, closes=True, refresh=True)
