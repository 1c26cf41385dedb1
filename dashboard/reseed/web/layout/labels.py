"""“Judge my labels”: each label's verdict, those that no gap parts, and those that lie in two clusters."""

import json
from collections.abc import Mapping
from typing import Any

import htpy as h
import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.explain.labels import divided
from reseed.present.contract.declaring import one_of
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import badge, does, menu, plural, shorten
from reseed.study.labels import Label, Labelling
from reseed.web.state.by_column import labels_judged
from reseed.web.state.live import Live
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

MOST_BESIDE, MOST_SPLITS = 4, 40


def judged_column(visit: Visit) -> str | None:
    """The one that was chosen, or else the one that colours the map, or else the first."""
    columns = visit.main.study.describer.class_columns
    return one_of(visit.view.column or visit.view.color.removeprefix("column:"), columns) if columns else None


def labels_panel(visit: Visit) -> h.Element:
    if (column := judged_column(visit)) is None:
        digits = does(reset={"data": "digits", "tab": "labels", "color": "column:digit"})
        how = "Open a table with a column of classes or clusters, and each of its values gets a verdict."
        return h.div(".labels")[h.p[how], h.button(digits)["Try it on the handwritten digits"]]
    live, columns = visit.main.live, visit.main.study.describer.class_columns
    offered = [(shorten(name, 40), name == column, does(view={"column": name})) for name in columns]
    top = h.div(".control")[
        menu("Column to judge", offered),
        h.button(does(view={"color": f"column:{column}"}, closes=True))["Colour by it"],
        h.button(
            does(local={"exportedBy": {"labels": column}}, download="labels.csv"),
            disabled=live.consensus is None,
            aria_label="Export these verdicts as CSV",
        )["CSV"],
    ]
    if live.consensus is None:
        return h.div(".labels")[top, h.p(".muted")["Ready when all the maps have been compared."]]
    try:
        labelling, judged = labels_judged(live, column)
    except InputError as error:
        return h.div(".labels")[top, h.p(".muted")[str(error)]]
    origin = visit.open({**visit.main.choice, "column": column}).choice
    return h.div(".labels", data_origin=json.dumps(origin))[
        top, _verdicts(labelling, judged), _splits(visit, labelling)
    ]


def selects(text: h.Node, points: Ints, **view: Any) -> h.Element:
    """A button that closes its dialog, selects the points and changes the view so."""
    return h.button(
        ".quiet", does(closes=True), data_rows=pack_rows(np.sort(points)), data_also=json.dumps(view)
    )[text]


def _verdicts(labelling: Labelling, judged: Mapping[int, Label]) -> h.Node:
    def line(label: int) -> h.Element:
        cluster, beside = judged[label].cluster, list(judged[label].runs_into.items())
        others = [
            [
                ", " * bool(place),
                selects(
                    shorten(labelling.names[other], 60),
                    cluster.members,
                    pane="versus",
                    versus=pack_rows(labelling.rows(other)),
                ),
                f" ({mixed:.0%} mixed)" * (mixed >= 0.005),
            ]
            for place, (other, mixed) in enumerate(beside[:MOST_BESIDE])
        ]
        more = f" and {len(beside) - MOST_BESIDE} more" * (len(beside) > MOST_BESIDE)
        return h.li(title=cluster.sentence)[
            selects(shorten(cluster.name, 80), cluster.members, pane="checks"),
            h.span(".muted")[f"{len(cluster.members):,}"],
            badge(cluster),
            bool(others) and h.p(".muted")["No gap to ", others, more],
        ]

    distinct = [label for label, one in judged.items() if one.cluster.trusted]
    wholes = list(dict.fromkeys(one.whole for one in judged.values() if one.whole[1:]))
    rest = [label for label, one in judged.items() if not one.whole]
    rest.sort(key=lambda label: -max(judged[label].runs_into.values(), default=0))
    values, missing = len(labelling.names), int(np.count_nonzero(labelling.codes < 0))
    return [
        h.h3[f"{len(distinct)} of {plural(len(judged), 'label')} can be trusted as a cluster"],
        h.p(".muted")[
            "A label that is not distinct may still be right: it is just not one separate clump. At 100% "
            "mixed, two labels might have been dealt at random.",
            f" Only the {len(judged)} most common of {values:,} values are judged." * (values > len(judged)),
            f" Left out for having no value: {plural(missing, 'row')}." * bool(missing),
        ],
        bool(distinct) and h.ul[map(line, distinct)],
        [
            [
                h.h4[
                    "Distinct only together: ",
                    selects(shorten(labelling.name_of(whole), 120), labelling.rows(*whole), pane="checks"),
                ],
                h.ul[map(line, whole)],
            ]
            for whole in wholes
        ],
        bool(rest) and [h.h4["Not distinct, the most mixed first"], h.ul[map(line, rest)]],
    ]


def _splits(visit: Visit, labelling: Labelling) -> h.Node:
    live = visit.main.live
    distinct = [one for one in naming_of(visit, live).renamed(live.consensus or []) if one.trusted]
    members, points = [one.members for one in distinct], live.study.sweep.points
    found = live.remember(
        ("divided", judged_column(visit)), lambda: divided(labelling.codes, members, points)
    )
    lines = [
        h.li[
            selects(shorten(labelling.names[label], 80), rows := labelling.rows(label), pane="checks"),
            h.span(".muted")[f"{len(rows):,}"],
            h.p(".muted")[
                _part(live, parts[0], parts[1], distinct[clusters[0]].name),
                ", and ",
                _part(live, parts[1], parts[0], distinct[clusters[1]].name),
            ],
        ]
        for label, clusters, parts in found[:MOST_SPLITS]
    ]
    about = "Large parts that lie far apart come first. Read them: they may differ in nothing that matters."
    return bool(lines) and [
        h.h4["Divided between two distinct clusters"],
        h.p(".muted")[about],
        h.ul(".splits")[lines],
    ]


def _part(live: Live, part: Ints, other: Ints, cluster: str) -> h.Element:
    """Its words against the other part's say more than the name of a cluster, which may be far larger."""
    vocabulary = live.study.describer.vocabulary
    words = ", ".join(one.word for one in vocabulary.keywords(part, other)[:3]) if vocabulary else ""
    text = f"{len(part):,} with “{words}”" if words else f"{len(part):,} in “{shorten(cluster, 40)}”"
    return selects(text, part, pane="about")
