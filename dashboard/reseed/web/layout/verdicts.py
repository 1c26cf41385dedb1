"""What any page with maps can show: warnings, the list of groups, and the evidence on a selection."""

from collections.abc import Callable
from typing import Any, NamedTuple

import htpy as h
from dash import html

from reseed._util.arrays import Ints
from reseed.external import ForeignMap
from reseed.maps.cache import content_hash
from reseed.maps.settings import setting_word
from reseed.present.contract.declaring import one_of
from reseed.present.contract.keys import PROGRESS
from reseed.present.panels import description, evidence, groups, members, names
from reseed.present.panels.markup import does, plural
from reseed.present.wording import for_the_page
from reseed.trust.verdict import Cluster
from reseed.web.layout import names_dialog
from reseed.web.layout.description import what_it_is
from reseed.web.layout.panel import Reply, panel, say_why
from reseed.web.layout.versus import versus
from reseed.web.server.picture_routes import picture_address
from reseed.web.state.named import list_of_selection, naming_of
from reseed.web.state.visit import OpenMap, Visit

_LONE = (
    "With one {} there is nothing to check against, so no cluster is trusted: add one under Rows and sweep."
)


class Pane(NamedTuple):
    """A tab under the verdict on the selection."""

    title: Callable[[Ints], str]
    draw: Callable[[Visit, Cluster], Any]
    needs_consensus: bool = False


PANES = {
    "checks": Pane(
        lambda points: "Evidence", lambda visit, cluster: evidence.checks(cluster, visit.picked.origin)
    ),
    "about": Pane(lambda points: description.TITLE, what_it_is),
    "versus": Pane(lambda points: "Compare with…", versus, needs_consensus=True),
    "members": Pane(
        lambda points: plural(len(points), "member") if len(points) < 10_000 else "Members",
        lambda visit, cluster: members.members(
            visit.picked.study,
            visit.picked.live.chosen,
            cluster.members,
            picture_address(visit.root, visit.picked.live),
        ),
    ),
}


def warnings_of(opened: OpenMap) -> list[str]:
    live, cache = opened.live, opened.study.sweep.cache
    foreign = opened.shown.warnings if isinstance(opened.shown, ForeignMap) else ()
    warnings, pictures = live.whole.warnings, live.whole.pictures
    unsaved = [cache.problem] if cache and cache.problem else []
    settings = live.study.settings
    swept = {"seed": settings.seeds, setting_word(settings.method): settings.perplexities}
    return [
        *(_LONE.format(word) for word, values in swept.items() if len(values) == 1),
        *map(for_the_page, foreign),
        *map(for_the_page, pictures.among(warnings) if pictures else warnings),
        *live.chosen.warnings,
        *live.study.warnings,
        *unsaved,
    ]


def group_list(visit: Visit) -> h.Node:
    """The groups at the view's level, or until all the maps are compared, what they are waiting for."""
    opened, live = visit.main, visit.main.live
    if live.consensus is not None:
        return groups.group_list(live.level(visit.count, naming_of(visit, live)), opened.all_maps)
    return [
        h.h1(aria_live="polite")["Comparing all the maps…" if live.is_swept else "Looking for groups…"],
        h.p(".source.awaited")["The groups come from all the maps, and appear when those are finished."],
    ]


def full_list(visit: Visit) -> h.Node:
    """The groups, the main map's own clumps, and the visitor's names."""
    opened = visit.main
    clumps = opened.clusters if visit.unfolded else None
    clumps = clumps and naming_of(visit, opened.live).renamed(clumps)
    return [
        group_list(visit),
        groups.clump_fold(clumps, opened.study.settings, opened.choice, unfolded=visit.unfolded),
        names_dialog.under_the_list(visit),
    ]


@panel(
    "pane",
    keys=(
        "*",
        "-step",
        "-color",
        "-table",
        "-row",
        "-suspects",
        "-breakdown",
        "-period",
        "-shares",
        "-column",
        PROGRESS,
    ),
    refuse=lambda error: Reply(fills={"verdict": say_why(error), "actions": None}),
    alone=("selection",),
)
def pane(visit: Visit) -> Reply:
    """The open tab, under the verdict and the row of tabs."""
    if (cluster := visit.verdict) is None:
        return Reply(fills={"verdict": evidence.invitation(visit.main.study), "actions": None})
    panes = {name: one for name, one in PANES.items() if visit.gathers or not one.needs_consensus}
    if unjudged := visit.picked.choice.get("unjudged"):
        panes = {name: panes[name] for name in ("about", "members")}
    origin, name = visit.picked.origin, one_of(visit.view.pane, panes)
    has_grid = len(visit.main.study.space) == len(origin.study.space) and not visit.picked.choice.get("twin")
    overlaps = origin.beside(visit.main.study, cluster).overlaps if has_grid else {}
    titles = {name: one.title(cluster.members) for name, one in panes.items()}
    naming, remarks = naming_of(visit, visit.picked.live), None
    if naming.names.marks:
        listed = list_of_selection(visit)
        cluster, remarks = naming.selected(cluster, listed), names.remarks(naming, cluster.members, listed)
        if (level := visit.picked_level(naming)) and not origin.as_label(cluster):
            cluster = level.with_neighbor(cluster)
    said = (
        _unjudged(visit, cluster)
        if unjudged
        else [evidence.verdict(cluster, origin, overlaps), name != "about" and _account(visit, cluster)]
    )
    head = [said, remarks, evidence.tabs(titles, name)]
    own = visit.page.actions if visit.page else ()
    actions = [button for action in (*own, names_dialog.name_button) if (button := action(visit))]
    return Reply(PANES[name].draw(visit, cluster), fills={"verdict": head, "actions": actions})


def _account(visit: Visit, cluster: Cluster) -> h.Node:
    live, column = visit.picked.live, visit.picked.origin.column
    question = "account", content_hash(cluster.members), column
    account = live.remember(question, lambda: live.study.describer.account(cluster.members, column))
    return description.beside_the_verdict(cluster, account)


def _unjudged(visit: Visit, cluster: Cluster) -> h.Node:
    judge = does(view={"origin": {**visit.picked.choice, "unjudged": False}, "pane": "checks"})
    return [
        evidence.heading(cluster.name, None),
        h.p(".origin")[
            f"{plural(len(cluster.members), 'row')}. ", h.button(".quiet", judge)["Judge them as a cluster"]
        ],
    ]


def evidence_panel() -> html.Div:
    verdict = html.Div(id="verdict", **{"aria-live": "polite"})  # type: ignore[arg-type]
    parts = [verdict, pane.place("body"), html.Div(id="actions", className="actions")]
    return html.Div(parts, id="evidence", className="evidence")
