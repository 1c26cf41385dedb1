"""What the Export dialog adds while a second space is open."""

from reseed._util.imports import IMPORTING
from reseed.compare.spaces.change import Change
from reseed.errors import InputError
from reseed.export.change_report import report_section
from reseed.export.change_tables import table_file
from reseed.export.contents import Extras, shared_columns
from reseed.export.report import report
from reseed.export.snapshot import Snapshot
from reseed.names.naming import Naming
from reseed.study import run_of
from reseed.web.state.against import change_between
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

_TABLE = ("csv", "parquet", "json")
OFFERS = {
    "spaces": (("png", "svg"), "Both spaces' maps, coloured by the neighbours that each row keeps."),
    "fates": (_TABLE, "Each cluster of either space, and what became of it in the other."),
    "neighbors": (_TABLE, "Every row's neighbours in both spaces, and the share that it keeps."),
    "classes": (_TABLE, "Which space separates each class better."),
}


def has_two_spaces(visit: Visit) -> bool:
    return any(one.choice.get("other") for one in visit.maps.values())


def namings_of(visit: Visit) -> dict[str, Naming]:
    return {letter: naming_of(visit, one.live) for letter, one in zip("ab", visit.maps.values(), strict=True)}


def lacking_change(visit: Visit, what: str) -> str:
    """The report waits for the second space too, on the page that sweeps it."""
    if not has_two_spaces(visit):
        return "Open a second space on Compare first." if what in OFFERS else ""
    if what not in (*OFFERS, "report"):
        return ""
    if not all(one.live.is_swept for one in visit.maps.values()):
        return "Ready when both sweeps have finished."
    return (
        "Neither space has a column of classes." if what == "classes" and not _change(visit).columns else ""
    )


def exported_change(visit: Visit, snapshot: Snapshot, what: str, kind: str, extras: Extras) -> bytes | None:
    """None for an export that a second space does not alter."""
    if lacks := lacking_change(visit, what):
        raise InputError(lacks)
    if not has_two_spaces(visit) or what not in (*OFFERS, "report"):
        return None
    change, run = _change(visit), run_of(visit.main.shown)
    if what == "report":
        return report(
            snapshot, extras, report_section(change, run, shared_columns(snapshot, extras), namings_of(visit))
        )
    if what != "spaces":
        return table_file(change, what, kind)
    with IMPORTING:
        from reseed.export.change_figure import change_figure
        from reseed.export.figures import render

    return render(change_figure(change, run, visit.selection), kind)


def _change(visit: Visit) -> Change:
    a, b = visit.maps.values()
    return change_between(visit.hub, visit.view, a.live, b.live)
