"""The page while a second space is open: map A is of the data set, and map B of the second space."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import htpy as h
import numpy as np
from flask import Blueprint, Response, request

from reseed._util.arrays import Ints
from reseed.compare.spaces import classes
from reseed.compare.spaces.change import Change
from reseed.compare.spaces.fates import renamed as renamed_fates
from reseed.errors import InputError
from reseed.maps.align import align
from reseed.present.contract.declaring import one_of
from reseed.present.panels import change as panels
from reseed.present.panels.markup import badge, does, flag, menu, shorten
from reseed.present.scenes import Scene, run_key, share_values
from reseed.space.reading import without_options
from reseed.web.layout.change_exports import namings_of
from reseed.web.layout.scenes import source, study_scene
from reseed.web.server.requests import as_floats, finished_run
from reseed.web.state.against import against_of, change_between, second_space
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live
from reseed.web.state.visit import OpenMap, Visit

MOVED, MOVED_TITLE = "moved", "Neighbours kept"
_WAITING = "Waiting for both sweeps…"


def change_of(visit: Visit) -> Change:
    a, b = visit.maps.values()
    return _change(visit.hub, visit.view, a.live, b.live)


def _change(hub: Hub, view: Any, a: Live, b: Live) -> Change:
    """The queue finds the neighbours with the first map. A request never waits for that."""
    if not (a.home_is_fitted and b.home_is_fitted):
        raise InputError("Finding the neighbours in both spaces…")
    return change_between(hub, view, a, b)


def warnings_of(visit: Visit) -> list[str]:
    second = second_space(visit.hub, visit.view)
    own = [f"In B: {without_options(text)}" for text in second.warnings if text not in visit.space.warnings]
    with suppress(InputError):  # the others come with the neighbours
        return [*change_of(visit).warnings, *own]
    return own


def _is_listed(visit: Visit) -> bool:
    return all(one.live.consensus is not None for one in visit.maps.values())


def scene_of(visit: Visit, opened: OpenMap, scene: Scene, color: str) -> Scene:
    """The changes to a map's usual scene: B faces A, and one legend holds for both."""
    (a, b), is_b = visit.maps.values(), opened is not visit.main
    changes: Scene = {"space": "B" if is_b else "A"}
    if is_b and b.is_ready and a.is_ready:
        changes["points"] = source(b.live, "compare/facing", run=run_key(b.shown), like=a.live.name)
    if scene["column"] and color.startswith("column:"):
        changes["column"] = study_scene(a, color)["column"] or scene["column"]
    if color == MOVED and a.live.home_is_fitted and b.live.home_is_fitted:
        against = against_of(visit.hub, visit.view)
        changes["column"] = source(a.live, "compare/moved", to=b.live.name, against=against)
    return changes


def clusters_tab(visit: Visit) -> h.Node:
    try:
        change, listed = change_of(visit), _is_listed(visit)
    except InputError as error:
        return h.p(".muted")[str(error)]
    origins = {letter: one.all_maps for letter, one in zip("ab", visit.maps.values(), strict=True)}
    fates = (
        [h.h3[f"Clusters: {change.tally}"], panels.fate_list(change, namings_of(visit), origins)]
        if listed
        else None
    )
    return h.div(".change")[
        h.h2[change.headline], panels.overview(change, swept=listed), fates or h.p(".muted")[_WAITING]
    ]


def rows_tab(visit: Visit) -> h.Node:
    among = visit.selection
    title = "Rows that changed most" + ("" if among is None else f", of the {len(among):,} selected")
    return h.div(".change")[h.h2[title], panels.changed_rows(change_of(visit), among)]


def classes_tab(visit: Visit) -> h.Node:
    change = change_of(visit)
    if not change.columns:
        how = "Neither space has a column of classes. Open a table that has one, or add a labels file."
        return h.div(".change")[h.h2["Which space separates my classes better?"], h.p[how]]
    column = one_of(visit.view.column, change.columns)
    found, is_own = change.classes(column), visit.main.study.describer.column(column) is not None
    offered = [(shorten(name, 40), name == column, does(view={"column": name})) for name in change.columns]
    origin = visit.open({**visit.main.choice, "column": column}).choice if is_own else visit.main.all_maps
    return h.div(".change")[
        h.h2[classes.tally(found)],
        h.div(".control")[
            menu("Column of classes", offered),
            is_own and h.button(does(view={"color": f"column:{column}"}))["Colour by it"],
        ],
        h.p(".muted")[panels.CLASSES_MEAN],
        panels.class_list(found, origin),
    ]


def selection_tab(visit: Visit) -> h.Node:
    """The evidence panel shows through below it."""
    if visit.selection is None:
        return None
    picked = {key: value for key, value in visit.picked.choice.items() if key != "other"}
    buttons = [
        h.button(does(view={"origin": origin}), aria_pressed=flag(origin == visit.picked.choice))[text]
        for text, origin in (("In A", picked), ("In B", picked | {"other": True}))
    ]
    return h.div(".control.sides")[h.span(".muted")["Evidence"], buttons]


TABS: dict[str, tuple[str, Callable[[Visit], Any]]] = {
    "fates": ("Clusters", clusters_tab),
    "rows": ("Rows", rows_tab),
    "labels": ("Classes", classes_tab),
    "selection": ("Selection", selection_tab),
}


def verdicts_on(visit: Visit, points: Ints) -> tuple[h.Node, str]:
    """The selection's badge in each space, and what became of it."""
    sides = [visit.open({**visit.picked.choice, "other": other}) for other in (None, True)]
    both = [one.live.judge(points, one.shown) for one in sides]
    try:
        change, listed = change_of(visit), _is_listed(visit)
        fates = renamed_fates(change.fates, namings_of(visit)) if listed else []
        reseeding = change.reseeding(points) if listed else None
        said = [one.sentence for one in fates if np.array_equal(one.cluster.members, points)]
        said += [reseeding.sentence] if reseeding else []
        words = f"{change.near.kept[points].mean():.0%} of neighbours kept. {''.join(said[:1])}"
    except InputError as error:
        words = str(error)
    return [h.span(".side")[letter, badge(one)] for letter, one in zip("AB", both, strict=True)], words


def add_routes(routes: Blueprint, hub: Hub) -> None:
    def beside(live: Live, key: str) -> Live:
        other = hub.find(request.args.get(key, ""))
        if len(other.study.space) != len(live.study.space):
            raise InputError("These two sweeps are not of the same rows.")
        return other

    @routes.get("/study/<name>/compare/facing")
    def facing(name: str) -> Response:
        live = hub.find(name)
        ours, theirs = (one.study.layout(finished_run(one)) for one in (live, beside(live, "like")))
        if ours.shape != theirs.shape:
            raise InputError("These two maps differ in their dimensions.")
        return as_floats(align(ours, theirs))

    @routes.get("/study/<name>/compare/moved")
    def moved(name: str) -> dict[str, Any]:
        live = hub.find(name)
        change = _change(hub, {"against": request.args.get("against", "")}, live, beside(live, "to"))
        return share_values(MOVED_TITLE, change.near.kept)
