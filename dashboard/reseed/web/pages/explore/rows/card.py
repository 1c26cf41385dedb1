"""One row: all its cells, the cluster that it is in, and its nearest neighbours in the full space."""

import json
from typing import Any

import htpy as h
import numpy as np

from reseed._util.arrays import Ints
from reseed.explain.columns import categorical_columns
from reseed.explain.nearest import nearest_to
from reseed.present.contract.keys import PROGRESS, STUDY
from reseed.present.packing import pack_rows
from reseed.present.panels.gallery import picture
from reseed.present.panels.markup import badge, does, metric_name, shorten
from reseed.trust.owners import LOOSE, owners
from reseed.trust.verdict import Cluster
from reseed.web.layout.panel import Reply, panel, say_nothing
from reseed.web.layout.search import neighborhood_of
from reseed.web.pages.explore.review_dialog import choices
from reseed.web.pages.explore.rows import columns
from reseed.web.server.picture_routes import picture_address
from reseed.web.state.by_column import doubts_of
from reseed.web.state.live import Live
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

NEIGHBORS, UNMAPPED = 10, 5
_ELSEWHERE = (
    "row",
    "cluster",
    "kind",
    "suggested",
    "votes",
    "decision",
)  # columns that the card shows in other ways
_CELLS_FIRST = 4


def open_point(visit: Visit) -> int | None:
    """The view's `row`, or a selection of one point."""
    row, selection = visit.view.row, visit.selection
    if type(row) is int and 0 <= row < len(visit.main.study.space):
        return row
    return int(selection[0]) if selection is not None and len(selection) == 1 else None


@panel(
    "row-card",
    keys=(*STUDY, "selection", "-origin", "row", "color", *columns.KEYS, PROGRESS),
    refuse=say_nothing,
    alone=("row", "selection"),
)
def card(visit: Visit) -> Reply:
    if (point := open_point(visit)) is None:
        return Reply(local={"nearest": None})
    live, row = visit.main.live, int(visit.main.live.chosen.rows[point])
    is_selected = visit.selection is not None and visit.selection.tolist() == [point]
    near, values = nearest_to(live.study.space, point, live.study.settings.metric, NEIGHBORS)
    close = does(view={"selection" if is_selected else "row": None})
    cells = _cells(visit, point)
    content = h.div(class_=["row-card", {"selected": is_selected}], data_key=row)[
        h.header[
            h.h2[_name(live, row)],
            h.button(".quiet.icon", close, aria_label="Close the row")["×"],
        ],
        h.p(".muted")[f"Row {row:,}. ", _cluster(visit, point)],
        _suggestion(visit, row),
        picture(picture_address(visit.root, live), point, large=True),
        h.dl[cells[:_CELLS_FIRST]],
        h.h3[f"Nearest by {metric_name(live.study.settings.metric)} in the full space"],
        h.ol(".nearest")[_neighbors(visit, point, near, values)],
        _unmapped(live, row, values[-1]),
        h.p(".choices", data_origin=json.dumps(visit.picked_by("nearest rows")))[
            not is_selected and h.button(data_rows=pack_rows(np.array([point])))["Select this row"],
            h.button(data_rows=pack_rows(np.sort([point, *near])))["Select it with these"],
        ],
        len(cells) > _CELLS_FIRST and [h.h3["Its other columns"], h.dl[cells[_CELLS_FIRST:]]],
    ]
    return Reply(content, local={"nearest": [point, *near.tolist()]})


def _name(live: Live, row: int) -> str:
    return (live.whole.labels and live.whole.labels[row]) or f"row {row}"


def _cells(visit: Visit, point: int) -> list[h.Element]:
    name = _name(visit.main.live, visit.main.live.chosen.rows[point])
    shown = [column for id, column in columns.columns_for(visit).items() if id not in _ELSEWHERE]
    texts = [(column.title, column.texts(np.array([point]))[0]) for column in shown]
    return [h.div[h.dt[title], h.dd[text]] for title, text in texts if text and text != name]


def _suggestion(visit: Visit, row: int) -> h.Node:
    """In a review, the label that the row's neighbours vote for."""
    live, column = visit.main.live, visit.view.suspects
    if "suggested" not in columns.columns_for(visit):
        return None
    doubts = doubts_of(live, column)
    if not len(places := np.flatnonzero(doubts.rows == row)):
        return None
    labels = doubts.labels
    was, now = (shorten(labels.names[code], 60) for code in (labels.codes[row], doubts.suggested[places[0]]))
    state = labels.states(labels.settled(naming_of(visit, live).names)[1])[row]
    return h.div(".suggestion")[
        h.p[
            f"Labelled “{was}”, but {doubts.votes[places[0]]:.0%} of the votes are for ", h.b[f"“{now}”"], "."
        ],
        choices(column, row, int(state)),
    ]


def _cluster(visit: Visit, point: int) -> h.Node:
    if not (listed := visit.groups):
        return "Its cluster is known when all the maps are."
    if (owner := owners(listed, len(visit.main.study.space))[point]) == LOOSE:
        return "It is novel: it fits none of the groups."
    level = visit.main.live.level(visit.count, naming_of(visit, visit.main.live))

    def told(cluster: Cluster) -> h.Node:
        text = f"{shorten(cluster.name, 40)} ({len(cluster.members):,})"
        return [h.button(".quiet", data_rows=pack_rows(cluster.members))[text], " ", badge(cluster)]

    group = level.groups[owner]
    parts = [[told(part), ", a part of "] for part in level.parts[group] if point in part.members]
    return h.span(data_origin=json.dumps(visit.main.all_maps))["In ", parts[:1], told(group)]


def _neighbors(visit: Visit, point: int, near: Ints, values: Any) -> list[h.Element]:
    """Each shows its class: in the column under review, or that colours the map, or else in the first."""
    live, view = visit.main.live, visit.view
    known = live.remember("classes", lambda: categorical_columns(live.study.space))
    wanted = view.suspects, view.color.removeprefix("column:"), *known
    classes = next((known[name] for name in wanted if name in known), None)
    texts = live.study.describer.texts
    return [
        h.li(data_marks=f"[{point},{other}]")[
            h.button(".quiet", does(view={"row": other}))[
                picture(picture_address(visit.root, live), other),
                shorten(texts[other] if texts else _name(live, live.chosen.rows[other]), 200),
                classes and h.small[shorten(classes.names[classes.codes[other]], 40)],
            ],
            h.span[f"{value:z.2f}"],
        ]
        for other, value in zip(near.tolist(), values, strict=True)
    ]


def _unmapped(live: Live, row: int, farthest: float) -> h.Node:
    """The rows off the map that are as near as those listed."""
    if len(live.whole) == len(live.study.space):
        return None
    metric = live.study.settings.metric
    near, values = nearest_to(live.whole, row, metric, NEIGHBORS)
    nearer = (values >= farthest if metric == "cosine" else values <= farthest) & ~np.isin(
        near, live.chosen.rows
    )
    names = [
        f"{shorten(_name(live, one), 60)} {value:z.2f}"
        for one, value in zip(near[nearer], values[nearer], strict=True)
    ]
    if not names:
        return None
    button = h.button(".quiet", neighborhood_of(live.whole, row))["Map its neighbourhood"]
    return h.p(".muted")[f"Near too, but not mapped: {', '.join(names[:UNMAPPED])}. ", button]
