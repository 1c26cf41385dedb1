"""Looking inside a selection: the button that maps it by itself, and the way back."""

from typing import Any

import htpy as h
import numpy as np

from reseed.maps.settings import FEWEST_ROWS
from reseed.present.contract.keys import ROWS
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, shorten
from reseed.web.state.external_maps import open_view
from reseed.web.state.inside import MOST_STEPS, Step, steps_of
from reseed.web.state.named import naming_of
from reseed.web.state.spec import highest_perplexity
from reseed.web.state.visit import Visit

_OF_ONE_SWEEP = ("perplexities", "perplexity", "seed", "clumps", "groups")
"""Keys that a step keeps for the way back, because fewer points may not suit them."""


def map_only_these(visit: Visit) -> h.Node:
    cluster, study, steps = visit.verdict, visit.main.study, steps_of(visit.view)
    if not cluster or visit.picked.choice.get("twin") or len(steps) == MOST_STEPS:
        return None
    if not FEWEST_ROWS <= (n := len(cluster.members)) < len(study.space):
        return None
    step = {
        "name": shorten(cluster.name, 60),  # Reseed's name, since links never hold the user's
        "rows": pack_rows(cluster.members),
        "back": visit.view.only(*_OF_ONE_SWEEP, "origin"),
    }
    change: dict[str, Any] = dict.fromkeys(_OF_ONE_SWEEP)
    if max(study.settings.perplexities) <= highest_perplexity(n):
        del change["perplexities"]
    if visit.view.only("map"):  # or the map made elsewhere would stay in view
        change["seed"] = study.settings.home.seed
    change |= {"inside": [*(one.raw for one in steps), step], "selection": None}
    title = f"Sweep and judge these {n:,} rows by themselves"
    return h.button(does(view=change), title=title)["Map only these"]


def breadcrumb(visit: Visit) -> h.Node:
    """Each crumb returns to its map, with the selection that was picked there."""
    steps, outer = steps_of(visit.view), visit.main.study.picked_from
    if not steps or not outer:
        return None
    names = [f"All {len(outer[0].space):,}"]
    names += [f"{shorten(_name(visit, steps[:i], s), 40)} ({len(s.points):,})" for i, s in enumerate(steps)]
    crumbs = []
    for depth, step in enumerate(steps):
        back = back if isinstance(back := step.raw.get("back"), dict) else {}
        change = {key: back.get(key) for key in (*_OF_ONE_SWEEP, "origin")}
        change |= {"inside": [one.raw for one in steps[:depth]] or None, "selection": pack_rows(step.points)}
        crumbs.append(h.button(".quiet", does(view=change))[names[depth]])
    return h.nav(".crumbs", aria_label="Inside")[crumbs, h.b(aria_current="location")[names[-1]]]


def _name(visit: Visit, before: list[Step], step: Step) -> str:
    """The visitor's own name or tag for a step's rows, or else the name in the link."""
    view = visit.view.only(*ROWS, "method", "tuning") | {"inside": [one.raw for one in before] or None}
    live, _ = open_view(visit.hub, view)
    naming = naming_of(visit, live)
    group = naming.group_of(step.points, live.consensus or [])
    tags = (
        tag for tag, one in naming.names.tags.items() if np.array_equal(naming.points(one.rows), step.points)
    )
    return (group and group.name) or next((f"Tagged “{tag}”" for tag in tags), step.name)
