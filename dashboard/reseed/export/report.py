"""The report: Explore's linked views with their data in one HTML file, above the verdicts and methods."""

import base64
import gzip
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import htpy as h
import numpy as np
import pandas as pd
from markupsafe import Markup

from reseed._util.arrays import Floats
from reseed._util.paths import bundled
from reseed._version import __version__
from reseed.export.prose import methods_section, names_section, verdicts_section
from reseed.export.records import map_record
from reseed.export.tables import free_heading
from reseed.export.view import View
from reseed.present import scenes
from reseed.present.listing import Listing, listing, starts_unfolded
from reseed.present.modules import modules_of
from reseed.present.origin import ALL_MAPS, Origin
from reseed.present.packing import pack_numbers, pack_rows
from reseed.present.panels import clusters, description, evidence, members, names
from reseed.present.panels.grid import grid
from reseed.present.panels.markup import does, menu, shorten
from reseed.present.scenes import run_key
from reseed.present.wording import for_the_page
from reseed.space import columns_of
from reseed.space.reading import printable
from reseed.study import Shown
from reseed.trust.verdict import Cluster

REPORT_FORMAT = 1
ALL_JUDGED_UP_TO = 5_000  # points; a larger report has the clumps of its own map only
MOST_COLUMNS = 30
MOST_DESCRIBED = 200  # groups, unless the report's own map has more
_ENTRY = "pages/report/report.js"
_STYLES = ("*.css", "map/*.css", "stage/*.css", "pages/explore/*.css", "pages/report/*.css")
# The browser itself is told to make no request.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:"
_THEME = (
    'if (matchMedia("(prefers-color-scheme: dark)").matches) document.documentElement.dataset.theme = "dark";'
)
_NOT_DESCRIBED = "This report does not describe these points. It describes the list and its own map."
_NO_VECTORS = (
    "These points are lit in every map. Judging a new selection needs the vectors, which a report does not "
    "hold: open the data in Reseed."
)


def report(view: View, change: h.Element | None = None) -> bytes:
    """`change` is the section on a second space."""
    view.require_finished()
    view = view.of_swept_rows()
    assets, name = bundled("assets"), printable(view.whole.name)
    icon = _data_url(assets / "icon.svg", "image/svg+xml")
    styles = "".join(path.read_text("utf-8") for pattern in _STYLES for path in sorted(assets.glob(pattern)))
    imports = {module: _data_url(path, "text/javascript") for module, path in modules_of(_ENTRY).items()}
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(http_equiv="Content-Security-Policy", content=_POLICY),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.meta(name="generator", content=f"Reseed {__version__}"),
        h.meta(name="reseed-report", content=REPORT_FORMAT),
        h.title[f"{name}: Reseed report"],
        h.link(rel="icon", href=icon),
        h.script[Markup(_THEME)],
        h.script(type="importmap")[_json({"imports": imports})],
        h.style[Markup(styles)],
    ]
    top = h.header(".top")[
        h.span(".brand")[h.img(src=icon, alt=""), "Reseed report"],
        h.b(".subject")[name],
        h.nav(aria_label="Sections")[
            change and h.a(href="#change")["Two spaces"],
            h.a(href="#verdicts")["Verdicts"],
            h.a(href="#methods")["Methods"],
        ],
        h.button("#theme.icon", does(theme=True), aria_label="Switch between light and dark", hidden=True),
    ]
    body = h.body(".report")[
        top,
        h.main[
            h.noscript[h.p(".panel.prose")["The linked maps need JavaScript. The verdicts below do not."]],
            _linked_views(view),
            change,
            Markup(verdicts_section(view) + names_section(view) + methods_section(view)),
        ],
        h.script(type="application/json", id="reseed-report")[_json(_data(view))],
        "\n",  # a browser finds a script that it has compiled before by its line and column
        h.script[Markup((files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"))],
        h.script(type="module")[Markup(f'import "reseed/{_ENTRY}";')],
    ]
    return str(h.html(lang="en")[head, body]).encode(errors="replace")


def judged_maps(view: View) -> list[Shown]:
    """The maps whose verdicts the report holds."""
    return _maps(view) if len(view.study.space) <= ALL_JUDGED_UP_TO else [view.shown]


def _maps(view: View) -> list[Shown]:
    return [view.shown, *(run for run in view.study.settings.runs() if run != view.shown)]


def _columns(view: View) -> dict[str, "pd.Series[Any]"]:
    columns = dict(list(columns_of(view.study.space).items())[:MOST_COLUMNS])
    for name, column in view.name_columns.items():
        if name != "my_note" and (mapped := column.iloc[view.chosen.rows]).notna().any():
            columns[free_heading(name, columns)] = mapped.reset_index(drop=True)
    if not isinstance(coloring := view.coloring, str):
        columns[view.color.removeprefix("column:")] = coloring
    return columns


def _linked_views(view: View) -> h.Element:
    study = view.study
    colors = [
        (shorten(text, 40), value == view.color, does(view={"color": value}))
        for value, text in scenes.color_choices([*_columns(view)]).items()
    ]
    warnings = [*map(for_the_page, view.warnings)]
    warnings += ["These maps are 3-D, seen from above."] * (view.layout.shape[1] > 2)
    blank = members.member_row("", [], [("name", 0, False)] * members.NEIGHBORS_SHOWN)
    tagged = names.chips(view.naming, view.consensus, {"key": "own"})
    which = f"Each of up to {members.MEMBERS_SHOWN} members"
    return h.div("#linked.explore", hidden=True)[
        h.div(".toolbar")[
            h.label(".control")[h.span["Colour"], menu("Colour", colors, id="color")],
            h.button("#own-map", does(view={"shown": run_key(view.shown)}))["Back to the report's map"],
            bool(study.space.labels) and h.div("#search.search")[h.div("#matches")],
        ],
        h.section(".panel.list-panel", aria_label="Clusters")[
            h.div(".showing")[clusters.showing(study, view.whole, view.chosen)],
            h.div("#clusters.clusters"),
            tagged and h.div(".own-work")[tagged],
        ],
        h.section(".panel.map-panel", aria_label="Map")[
            h.div(".notes")[clusters.notes(warnings)], h.div("#map")
        ],
        h.section(".panel.evidence-panel", aria_label="All maps, and the evidence on the selection")[
            h.div("#grid")[grid(study.settings, "map", lambda run: does(view={"shown": run_key(run)}))],
            h.div("#evidence.evidence")[h.div("#verdict"), h.div("#pane.body", tabindex=0)],
        ],
        h.template("#members")[members.member_table(study, which, [blank])],
    ]


def _data(view: View) -> dict[str, Any]:
    """What a page would get from a server. `panels` is JSON too, packed because it repeats itself."""
    study = view.study
    judged = {shown: _judged(view, shown) for shown in judged_maps(view)}
    panels = json.dumps(_panels(view, judged)).encode()
    return {
        "format": "reseed-report",
        "version": REPORT_FORMAT,
        **map_record(study, view.shown),
        "key": run_key(view.shown),
        "color": view.color,
        "selection": None if view.selection is None else pack_rows(view.selection),
        "names": scenes.point_names(study, view.chosen),
        "maps": {
            run_key(one): scenes.lettering(study, one) | {"numbers": _packed(study.layout(one))}
            for one in _maps(view)
        },
        "consensus": scenes.listed_outlines(judged[view.shown], unfolded=False),
        "verdicts": {
            run_key(shown): scenes.listed_outlines(found, unfolded=True) for shown, found in judged.items()
        },
        "unfolded": starts_unfolded(view.consensus, view.shown),
        "columns": {name: scenes.column_values(name, column) for name, column in _columns(view).items()},
        "nearest": _nearest(view),
        "panels": base64.b64encode(gzip.compress(panels, mtime=0)).decode(),
    }


def _judged(view: View, shown: Shown) -> Listing:
    found = view.clusters if shown == view.shown else view.naming.renamed(view.study.clusters(shown))
    return listing(view.consensus, found, view.home_clusters, len(view.study.space))


def _panels(view: View, judged: dict[Shown, Listing]) -> dict[str, Any]:
    """Every panel that a reader can reach. Evidence goes by the map of a selection, and then by its rows."""
    lists: dict[str, Any] = {}
    everywhere, settings = Origin(view.study, ALL_MAPS), view.study.settings
    evidences = {"all": _evidences(view, view.consensus, everywhere, view.consensus)}
    for shown, found in judged.items():
        key, origin = run_key(shown), Origin(view.study, shown)
        lists[key] = {
            mode: _html(
                clusters.clump_fold(
                    found, settings, {"key": key}, unfolded=mode != "folded", color_all=mode == "cluster"
                )
            )
            for mode in ("folded", "verdict", "cluster")
        }
        evidences[key] = _evidences(view, found.clumps, origin, found.drawn)
    if view.selected and view.selection is not None:
        in_grid = view.picked.beside(view.study, view.selected)
        evidence_on = _evidence(view, view.selected, view.picked, view.picked.listed, in_grid)
        evidences["exported"] = {pack_rows(view.selection): evidence_on}
    here, drawn = Origin(view.study, view.shown), view.study.clusters(view.shown)
    marked = (view.naming.points(mark.rows) for mark in names.chipped(view.naming, view.consensus))
    own = [view.naming.selected(view.study.judge(points, view.shown), drawn) for points in marked]
    evidences["own"] = _evidences(view, own, here, drawn)
    unjudged = _html(evidence.heading("Selection", None), h.p(".sentence")[_NO_VECTORS])
    titles = {"checks": "Evidence", "about": description.TITLE, "members": "Members"}
    return {
        "consensus": _html(clusters.consensus_list(judged[view.shown], {"key": "all"})),
        "lists": lists,
        "evidence": evidences,
        "about": _descriptions(view, [*own, *(one for found in judged.values() for one in found.clumps)]),
        "noAbout": _html(h.p(".muted")[_NOT_DESCRIBED]),
        "noList": _html(h.p(".source")["This large report has the clumps of its own map only."]),
        "noEvidence": [unjudged, ""],
        "invitation": _html(evidence.invitation(view.study)),
        "tabs": {name: _html(evidence.tabs(titles, name)) for name in titles},
    }


def _descriptions(view: View, found: list[Cluster]) -> dict[str, str]:
    """By their rows: the selection, the list, the report's own map, and as many others as are allowed."""
    own = [cluster.members for cluster in (*view.consensus, *view.clusters)]
    own += [] if view.selection is None else [view.selection]
    groups = {pack_rows(rows): rows for rows in [*own, *(cluster.members for cluster in found)]}
    study = view.study
    return {
        key: _html(description.description(study, view.chosen, study.describer.describe(rows), colors=False))
        for key, rows in list(groups.items())[: max(len(own), MOST_DESCRIBED)]
    }


def _evidences(
    view: View, found: Sequence[Cluster], origin: Origin, listed: Sequence[Cluster]
) -> dict[str, list[str]]:
    return {pack_rows(one.members): _evidence(view, one, origin, listed, one) for one in found}


def _evidence(
    view: View, cluster: Cluster, origin: Origin, listed: Sequence[Cluster], in_grid: Cluster
) -> list[str]:
    remarks = names.remarks(view.naming, cluster.members, listed)
    return [
        _html(evidence.verdict(cluster, origin, in_grid.overlaps), remarks),
        _html(evidence.checks(cluster, origin)),
    ]


def _nearest(view: View) -> dict[str, Any]:
    n = len(view.study.space)
    blocks = [members.nearest_of(view.study, rows) for rows in np.array_split(np.arange(n), -(-n // 2_000))]
    rows, values = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return {
        "most": members.MEMBERS_SHOWN,
        "rows": pack_numbers(rows, "<u4"),
        "values": pack_numbers(values, "<f4"),
    }


def _packed(layout: Floats) -> str:
    """Two bytes a coordinate, on one scale: far finer than a screen."""
    shifted = layout[:, :2].astype(np.float64) - layout[:, :2].min(axis=0)
    return pack_numbers(np.rint(shifted * 65_535 / (shifted.max() or 1)), "<u2")


def _html(*nodes: h.Node) -> str:
    return str(h.fragment[nodes])


def _json(value: Any) -> Markup:
    """With no "<" in it, no label can end the element or open a comment."""
    return Markup(json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"))


def _data_url(path: Path, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
