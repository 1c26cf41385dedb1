"""The report, and the summary that is its opening alone: each one HTML file that makes no request."""

from dataclasses import replace
from importlib.resources import files

import htpy as h
from markupsafe import Markup

from reseed._util.imports import IMPORTING
from reseed._util.paths import bundled
from reseed._version import __version__
from reseed.export import prose
from reseed.export.added import added_section
from reseed.export.contents import NO_EXTRAS, Extras, describing, shared_columns, shared_names
from reseed.export.methods import caption
from reseed.export.report_data import FROM_THE_LIST, ReportData
from reseed.export.snapshot import Snapshot
from reseed.export.summary import MEANINGS, summary_table
from reseed.present.modules import THEME_SCRIPT, as_script, data_url, inline_imports, styles_of
from reseed.present.panels import members, names
from reseed.present.panels.grid import grid
from reseed.present.panels.markup import does, menu, plural, shorten
from reseed.present.scenes import color_choices, run_key
from reseed.space.reading import printable

REPORT_FORMAT = 2
_STILL_DPI = 200  # the picture is printed smaller than it is drawn
_ENTRY = "pages/report/report.js"
_STYLES = ("*.css", "map/*.css", "stage/*.css", "pages/explore/explore.css", "pages/report/*.css")
# The browser itself is told to make no request.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:"


def report(snapshot: Snapshot, extras: Extras = NO_EXTRAS, change: h.Element | None = None) -> bytes:
    """The summary with a live map, and the evidence folded beneath it.

    Args:
        extras: What it may hold beyond the labels, the groups' names and the columns in view.
        change: The section on a second space.
    """
    snapshot.require_finished()
    snapshot, columns = (
        replace(snapshot, names=shared_names(snapshot.names, extras)),
        shared_columns(snapshot, extras),
    )
    drawn = snapshot.of_swept_rows()
    telling = describing(snapshot.study, columns)
    data = ReportData(drawn, telling if drawn is snapshot else describing(drawn.study, columns), columns)
    reading = [
        added_section(snapshot, None if snapshot.is_thinned else FROM_THE_LIST),
        summary_table(snapshot, telling.describer, FROM_THE_LIST),
        h.p(".muted")[MEANINGS],
        prose.breakdown_sections(snapshot, telling.describer, FROM_THE_LIST),
        _evidence_fold(drawn),
        prose.verdicts_section(drawn, data.describe),
        prose.names_section(snapshot),
        prose.methods_section(drawn, columns),
    ]
    return _document(
        snapshot,
        "report",
        [
            h.script[Markup(THEME_SCRIPT)],
            h.script(type="importmap")[as_script({"imports": inline_imports(_ENTRY)})],
        ],
        [
            h.main[_opening(snapshot, _live_map(drawn, [*data.columns]), reading), change],
            h.script(type="application/json", id="reseed-report")[as_script(data.for_the_scripts())],
            "\n",  # a browser finds a script that it has compiled before by its line and column
            h.script[Markup((files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"))],
            h.script(type="module")[Markup(f'import "reseed/{_ENTRY}";')],
        ],
    )


def summary_page(snapshot: Snapshot) -> bytes:
    """The map and the table of groups, with no script: small enough for any mailbox, and fit to print."""
    snapshot.require_finished()
    snapshot = replace(snapshot, selection=None, origin=None)
    reading = [
        added_section(snapshot),
        summary_table(snapshot, describing(snapshot.study, shared_columns(snapshot, NO_EXTRAS)).describer),
        h.p(".muted")[MEANINGS],
        h.p(".muted")[caption(snapshot)],
    ]
    return _document(snapshot, "summary", None, h.main[_opening(snapshot, None, reading)])


def _document(snapshot: Snapshot, what: str, scripts: h.Node, content: h.Node) -> bytes:
    assets, name = bundled("assets"), printable(snapshot.whole.name)
    icon = data_url((assets / "icon.svg").read_bytes(), "image/svg+xml")
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(http_equiv="Content-Security-Policy", content=_POLICY),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.meta(name="generator", content=f"Reseed {__version__}"),
        h.meta(name="reseed-report", content=REPORT_FORMAT),
        h.title[f"{name}: Reseed {what}"],
        h.link(rel="icon", href=icon),
        scripts,
        h.style[Markup(styles_of(_STYLES))],
    ]
    top = h.header(".top")[
        h.span(".brand")[h.img(src=icon, alt=""), f"Reseed {what}"],
        h.b(".subject")[name],
        h.button("#theme.icon", does(theme=True), aria_label="Switch between light and dark", hidden=True),
    ]
    return str(h.html(lang="en")[head, h.body(".report")[top, content]]).encode(errors="replace")


def _opening(snapshot: Snapshot, live_map: h.Node, reading: h.Node) -> h.Element:
    """The map beside the reading. A picture stands in until scripts run, which a mail's preview forbids."""
    with IMPORTING:
        from reseed.export.figures import render
        from reseed.export.pictures import map_picture

    picture = data_url(render(map_picture(snapshot, captioned=False), "png", _STILL_DPI), "image/png")
    mapped, total = len(snapshot.study.space), len(snapshot.whole)
    rows = (
        plural(total, "row") if mapped == total else f"{mapped:,} of {total:,} rows ({snapshot.chosen.how})"
    )
    lead = f"{plural(len(snapshot.groups), 'group')} in {printable(rows)}. {snapshot.whole.preparation}"
    return h.div(".opening")[
        h.section(".panel.map-panel", aria_label="Map")[
            h.img(".still", src=picture, alt=f"{printable(snapshot.title)}, with the groups named"), live_map
        ],
        h.section(".panel.prose", aria_label="Groups")[
            h.div[h.h1[snapshot.level.headline], h.p(".muted")[lead]], reading
        ],
    ]


def _live_map(snapshot: Snapshot, columns: list[str]) -> h.Element:
    colors = [
        (shorten(text, 40), value == snapshot.color, does(view={"color": value}))
        for value, text in color_choices(columns).items()
    ]
    return h.div("#linked", hidden=True)[
        h.div(".toolbar")[
            h.label(".control")[h.span["Colour"], menu("Colour", colors, id="color")],
            h.button("#own-map", does(view={"shown": run_key(snapshot.shown)}))["Back to the report's map"],
            bool(snapshot.study.space.labels) and h.div("#search.search")[h.div("#matches")],
        ],
        h.div("#map"),
        h.div(".evidence")[h.div("#verdict", aria_live="polite")],
    ]


def _evidence_fold(snapshot: Snapshot) -> h.Element:
    """It needs the scripts, which fill it for whatever is selected."""
    study = snapshot.study
    blank = members.member_row("", [], [("name", 0, False)] * members.NEIGHBORS_SHOWN)
    which = f"Each of up to {members.MEMBERS_SHOWN} members"
    tagged = names.chips(snapshot.naming, snapshot.level.listed, {"key": "own"})
    return h.details("#evidence.fold", hidden=True)[
        h.summary["All the maps, and the evidence on the selection"],
        h.div("#grid")[grid(study.settings, "map", lambda run: does(view={"shown": run_key(run)}))],
        h.div(".evidence")[h.div("#tabs"), h.div("#pane.body", tabindex=0)],
        h.div("#clusters.clusters"),
        tagged and h.div(".own-work")[tagged],
        h.template("#members")[members.member_table(study, which, [blank])],
    ]
