"""The Export dialog, and the route that sends its files."""

import io
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote

import htpy as h
from dash import html
from flask import Blueprint, Response, send_file

from reseed._util.imports import IMPORTING
from reseed.errors import InputError
from reseed.export import tables
from reseed.export.by_column import breakdown_file, labels_file
from reseed.export.contents import NO_EXTRAS, Extras, columns_in_view
from reseed.export.own_table import corrected_table, own_table
from reseed.export.report import report, summary_page
from reseed.export.snapshot import Snapshot
from reseed.export.summary import summary
from reseed.maps.run import Run
from reseed.names.document import exported_form
from reseed.present.contract.declaring import one_of
from reseed.present.contract.keys import PROGRESS
from reseed.present.panels.markup import does, menu, plural, shorten
from reseed.space import columns_of
from reseed.web.layout.change_exports import OFFERS, exported_change, has_two_spaces, lacking_change
from reseed.web.layout.controls import dialog
from reseed.web.layout.labels import judged_column
from reseed.web.layout.panel import panel
from reseed.web.server.requests import blueprint, body
from reseed.web.state.by_column import bins_for, copies_of, counted_by, doubts_of, is_counting, labels_judged
from reseed.web.state.jobs import Busy
from reseed.web.state.named import names_for, store_of, visitor_of
from reseed.web.state.spec import field_of, list_of
from reseed.web.state.visit import OpenMap, Visit

MOST_AT_ONCE = 2  # an export holds one of the server's threads, which others need for their maps
MOST_TICKS = 200  # columns that are offered for a report
_TYPES = {
    "csv": ("CSV", "text/csv"),
    "parquet": ("Parquet", "application/vnd.apache.parquet"),
    "json": ("JSON", "application/json"),
    "png": ("PNG", "image/png"),
    "svg": ("SVG", "image/svg+xml"),
    "html": ("HTML", "text/html"),
}
_TABLE, _FIGURE = ("csv", "parquet", "json"), ("png", "svg")


class Export(NamedTuple):
    kinds: tuple[str, ...]
    about: str
    needs: str
    """What must be there first: the "map", a "selection" on it, the whole "sweep", or "names"."""


EXPORTS = {
    "report": Export(("html",), "The map, the groups and the evidence, in one offline file.", "sweep"),
    "summary": Export(("html", "csv"), "Each group's size, verdict and examples, on one page.", "sweep"),
    "map": Export(_FIGURE, "This map for a paper, with its colouring and selection.", "map"),
    "grid": Export(_FIGURE, "All the sweep's maps, likewise.", "sweep"),
    "table": Export(
        _TABLE, "Your rows and headings, with each row's group and your names and tags.", "sweep"
    ),
    "verdicts": Export(_TABLE, "The listed groups, with each check and its evidence.", "sweep"),
    "breakdown": Export(_TABLE, "Each group's count of rows by a value, a range or a period.", "sweep"),
    "labels": Export(_TABLE, "A verdict on each of your labels, and those that it runs into.", "sweep"),
    "corrections": Export(_TABLE, "Your table with suggested labels, copies and your decisions.", "map"),
    "coordinates": Export(_TABLE, "Every point's place, group, label and metadata.", "map"),
    "selection": Export(_TABLE, "The selected rows, with their metadata and vectors.", "selection"),
    "names": Export(("json",), "Your names, tags and notes, to load again or to hand on.", "names"),
}
EXPORTS |= {what: Export(*offer, "sweep") for what, offer in OFFERS.items()}
_BY_COLUMN = ("breakdown", "labels", "corrections")
_TABLES: dict[str, Callable[[Snapshot, str], bytes]] = {
    "summary": summary,
    "table": own_table,
    "verdicts": tables.verdicts,
    "coordinates": tables.coordinates,
    "selection": tables.selection,
}


def layout() -> html.Dialog:
    return dialog("export", "Export", offers.place(), html.P(id="export-status", role="status"))


def _opened(visit: Visit) -> OpenMap:
    """The map that the dialog's menu names, or the page's main one."""
    return visit.maps.get(visit.local.exporting, visit.main)


def snapshot_of(visit: Visit) -> Snapshot:
    opened = _opened(visit)
    live, color = opened.live, visit.view.color
    same_rows = visit.picked.choice.get("twin") == opened.choice.get("twin")
    selection = visit.selection if same_rows else None
    origin = None if selection is None else visit.picked.origin
    names = names_for(visit.hub, visitor_of(visit), live.whole)
    count, unfolded = visit.view.groups or None, visit.view.clumps
    snapshot = Snapshot(
        live.whole, live.chosen, live.study, opened.shown, selection, color, origin, names, count
    )
    if is_counting(visit) and opened is visit.main:
        with suppress(InputError):
            snapshot = replace(snapshot, breakdown=bins_for(live, counted_by(visit) or "", visit.view.period))
    return snapshot if unfolded is None else replace(snapshot, unfolded=unfolded)


def _columns_for(visit: Visit, snapshot: Snapshot, what: str) -> list[str | None]:
    """Those that an export can be about, with the chosen one first. None stands for copies alone."""
    describer, asked = snapshot.study.describer, visit.local.exportedBy
    decided = [one.column for one in snapshot.names.decisions]
    offers: dict[str, tuple[Sequence[str | None], Sequence[str | None]]] = {
        "breakdown": ([counted_by(visit)], [*describer.countable, *filter(None, [counted_by(visit)])]),
        "labels": ([judged_column(visit)], describer.class_columns),
        "corrections": ([visit.view.suspects, *decided[::-1]], [*describer.class_columns, None]),
    }
    likely, known = offers[what]
    wanted = [asked[what], *likely] if what in asked else likely
    return list(dict.fromkeys([*(name for name in wanted if name in known), *known]))


def _by_column(visit: Visit, snapshot: Snapshot, what: str, kind: str) -> bytes:
    live, columns = _opened(visit).live, _columns_for(visit, snapshot, what)
    column = next(iter(columns), None)
    if what == "corrections":
        return corrected_table(
            snapshot, kind, None if column is None else doubts_of(live, column), copies_of(live)
        )
    if column is None:
        raise InputError("These data have no column for this export.")
    snapshot.require_finished()
    if what == "labels":
        return labels_file(snapshot, kind, *labels_judged(live, column))
    return breakdown_file(
        snapshot, kind, bins_for(live, column, visit.view.period if column == counted_by(visit) else None)
    )


def unread_names(visit: Visit, snapshot: Snapshot) -> str:
    """Why the files will lack the user's saved names, if those cannot be read."""
    try:
        store_of(visit.hub, visitor_of(visit)).read(snapshot.whole)
    except InputError as error:
        return f"{error} Exports lack your names until that is mended."
    return ""


def lacking(snapshot: Snapshot, need: str) -> str:
    """What must happen before an export with this need can be made."""
    if need == "names":
        return "" if snapshot.names.marks else "Select some rows and press Name… first."
    if (
        isinstance(snapshot.shown, Run)
        and not {snapshot.shown, snapshot.study.settings.home} <= snapshot.study.finished
    ):
        return "This map is not finished."
    if need == "selection" and snapshot.selection is None:
        return "Click a cluster or lasso some points first."
    return "Ready when the sweep has finished." if need == "sweep" and snapshot.unfinished else ""


@panel("export-offers", keys=("*", "exporting", "exportedBy", "paused", PROGRESS))
def offers(visit: Visit) -> h.Node:
    snapshot, chosen = snapshot_of(visit), one_of(visit.local.exporting, visit.maps)

    def line(what: str, export: Export) -> h.Node:
        columns = _columns_for(visit, snapshot, what) if what in _BY_COLUMN else []
        if what in _BY_COLUMN and not columns:
            return None
        lacks = lacking(snapshot, export.needs) or lacking_change(visit, what)
        if lacks.startswith("Ready") and visit.local.paused is not None:
            lacks = "The sweep has stopped. Let it finish to get final verdicts."
        buttons = [
            h.button(
                does(download=f"{what}.{kind}"),
                disabled=bool(lacks),
                class_={"primary": what == "report"},
                autofocus=what == "report" and not lacks,
                aria_label=f"{what.title()} as {_TYPES[kind][0]}",
            )[_TYPES[kind][0]]
            for kind in export.kinds
        ]
        if what == "names":
            buttons.insert(0, h.button(".needs-uploads", does(opens="names"))["Load…"])
        if any(columns):
            buttons.insert(0, _column_menu(visit, what, columns))
        words = h.div[h.b[what.title()], h.p(".muted")[export.about], h.p(".lacking")[lacks]]
        return h.div(".export")[words, buttons, what == "report" and _contents(visit, snapshot)]

    slots = [(slot.replace("-", " "), slot == chosen, does(local={"exporting": slot})) for slot in visit.maps]
    selected = "" if snapshot.selection is None else f", {len(snapshot.selection):,} selected"
    about = f"{snapshot.whole.name}: {plural(len(snapshot.study.space), 'point')}{selected}"
    return [
        h.div("#export-subject")[
            len(slots) > 1 and menu("Map", slots, id="export-map"), h.span(".muted")[about]
        ],
        (unread := unread_names(visit, snapshot)) and h.p(".error", role="alert")[unread],
        [
            line(what, export)
            for what, export in EXPORTS.items()
            if has_two_spaces(visit) or what not in OFFERS
        ],
    ]


def _column_menu(visit: Visit, what: str, columns: list[str | None]) -> h.Element:
    choices = [
        (
            shorten(name or "Copies only", 24),
            name == columns[0],
            does(local={"exportedBy": {**visit.local.exportedBy, what: name}}),
        )
        for name in sorted(columns, key=lambda name: (name is None, str(name).casefold()))
    ]
    return menu(f"Column for the {what}", choices)


def _contents(visit: Visit, snapshot: Snapshot) -> h.Element:
    """What the report will hold. The ticks stay in the browser until the download, and no link has them."""
    space, in_view = snapshot.whole, columns_in_view(snapshot)
    held = [
        "the maps",
        "the groups' names",
        *(["every mapped row's label"] if space.labels else []),
        *(["some of the pictures"] if space.pictures else []),
        *(f"the column “{shorten(name, 40)}”" for name in in_view),
    ]
    boxes = [("columns", name, shorten(name, 40)) for name in columns_of(space) if name not in in_view]
    if any(mark.note or mark.tag for mark in snapshot.names.marks):
        boxes.insert(0, ("notes", "yes", "Your notes and tags"))
    ticks = [
        h.label(data_key=f"{kind} {value}")[h.input(type="checkbox", name=kind, value=value), text]
        for kind, value, text in boxes[:MOST_TICKS]
    ]
    return h.div("#report-contents", data_key=visit.data)[
        h.p[f"It will hold {', '.join(held[:-1])} and {held[-1]}.", bool(ticks) and " Tick what to add:"],
        bool(ticks) and h.div(".ticks", role="group", aria_label="Add to the report")[ticks],
    ]


def _extras(asked: Any) -> Extras:
    ticked = field_of(asked, "ticked", dict, {})
    return Extras(bool(ticked.get("notes")), list_of(ticked, "columns", (str,), MOST_TICKS))


def exported(snapshot: Snapshot, what: str, kind: str, extras: Extras = NO_EXTRAS) -> tuple[bytes, str]:
    """A file's content, and anything that its user should be told."""
    if what == "report":
        return report(snapshot, extras), ""
    if (what, kind) == ("summary", "html"):
        return summary_page(snapshot), ""
    if what == "names":
        return exported_form(snapshot.names, snapshot.whole), ""
    if what in _TABLES:
        return _TABLES[what](snapshot, kind), ""
    with IMPORTING:
        from reseed.export import figures, pictures

    figure = pictures.map_picture(snapshot) if what == "map" else pictures.grid_picture(snapshot)
    missing = figures.missing_characters(figure) if kind == "png" else ""
    note = (
        f"No font on the server has characters such as {missing[:5]}, so the PNG shows boxes for them. "
        "The SVG keeps them as text."
    )
    return figures.render(figure, kind), note if missing else ""


def export_routes(visit_of: Callable[[Any], Visit]) -> Blueprint:
    routes, turns = blueprint("export"), threading.Semaphore(MOST_AT_ONCE)

    @routes.post("/export/<what>.<kind>")
    def export(what: str, kind: str) -> Response:
        if what not in EXPORTS or kind not in EXPORTS[what].kinds:
            raise InputError(f"There is no export of {what[:20]!r} as {kind[:20]!r}.")
        snapshot = snapshot_of(visit := visit_of(body()))
        if what == "report" and visit.picked.choice.get(
            "unjudged"
        ):  # a report opens on its selection's verdict
            snapshot = replace(snapshot, selection=None, origin=None)
        if unread := unread_names(visit, snapshot):  # so that the file says so too, where it has a header
            snapshot = replace(
                snapshot, chosen=snapshot.chosen._replace(warnings=(*snapshot.chosen.warnings, unread))
            )
        if lacks := lacking(snapshot, "names" if what == "names" else "map"):
            raise InputError(unread if what == "names" and unread else lacks)
        if not turns.acquire(blocking=False):
            raise Busy("Waiting for other exports…")
        try:
            changed = exported_change(visit, snapshot, what, kind, extras := _extras(body()))
            changed = _by_column(visit, snapshot, what, kind) if what in _BY_COLUMN else changed
            content, note = (changed, "") if changed else exported(snapshot, what, kind, extras)
        finally:
            turns.release()
        response = send_file(
            io.BytesIO(content),
            _TYPES[kind][1],
            as_attachment=True,
            download_name=snapshot.file_name(what, kind),
        )
        response.headers["X-Reseed-Note"] = quote(f"{note} {unread}".strip())
        return response

    return routes
