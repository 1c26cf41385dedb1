"""The dialog of what to look over: wrong labels, labels to merge or split, and copies. Lines select rows."""

import json
from collections.abc import Callable
from typing import Any

import htpy as h
import numpy as np
from dash import html

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.explain.columns import categorical_columns
from reseed.explain.labels import divided, mingled
from reseed.explain.suspects import VOTERS
from reseed.present.contract.declaring import one_of
from reseed.present.contract.keys import MAP, PROGRESS
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, menu, plural, shorten
from reseed.space.categories import categories_of
from reseed.web.layout.controls import dialog
from reseed.web.layout.panel import panel
from reseed.web.pages.explore.rows.columns import searchable, suspects_in
from reseed.web.state.live import Live
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

MOST_LINES, MOST_PAIRS = 200, 20
_COPIES = "copies"
_OFFERED = "Choose wrong labels, labels to merge or to split, or copies."
_WAITING = "Ready when all the maps have been compared."


def layout() -> html.Dialog:
    return dialog("review", "Wrong labels and copies", review.place())


@panel("review-list", keys=(*MAP, "reviewing", PROGRESS))
def review(visit: Visit) -> h.Node:
    live = visit.main.live
    columns = live.remember("classes", lambda: categorical_columns(live.study.space))
    choices = {
        f"{kind}:{name}": f"{title} in “{shorten(name, 40)}”"
        for name in columns
        for kind, (title, _) in _OF_A_COLUMN.items()
    }
    choices[_COPIES] = "Copies and near copies"
    chosen = one_of(visit.local.reviewing, choices)
    offers = [(text, key == chosen, does(local={"reviewing": key})) for key, text in choices.items()]
    kind, _, column = chosen.partition(":")
    try:
        found = _copies(live) if chosen == _COPIES else _OF_A_COLUMN[kind][1](visit, column)
    except InputError as error:  # the menu must stay, to choose another column
        found = h.p(".error", role="alert")[str(error)]
    origin = visit.picked_by({"wrong": "likely wrong labels", _COPIES: _COPIES}.get(kind, column))
    return h.div(".review", data_origin=json.dumps(origin))[
        h.div(".control")[menu("Look for", offers), bool(columns) and h.span(".muted")[_OFFERED]],
        None if columns else h.p(".muted")["With a column of classes, wrong labels would be listed too."],
        found,
    ]


def _suspects(visit: Visit, column: str) -> h.Node:
    live = visit.main.live
    ranking = suspects_in(live, column)
    doubted = ranking.dropna(subset="suggested")
    if doubted.empty:
        return h.p["Every mapped row's neighbours agree with its label."]
    lines = [
        h.tr[
            h.td[_selects(_text(live, row), np.array([row]), suspects=column)],
            h.td[shorten(str(label), 60)],
            h.td[shorten(str(suggested), 60)],
            h.td[f"{score + agreement:.0%}"],
        ]
        for row, label, suggested, score, agreement in doubted.head(MOST_LINES).itertuples(index=False)
    ]
    about = (
        f"The neighbours of {len(doubted):,} of {plural(len(ranking), 'labelled row')} vote for another "
        "label. Where classes overlap, some of these are right."
    )
    every = _select_all(doubted["row"].to_numpy(), suspects=column)
    return _listing([about, every], ("Row", "Label", "Suggested", "Votes"), lines, len(doubted))


def _labels(live: Live, column: str) -> tuple[list[str], Ints]:
    if (found := categories_of(live.column(column))) is None:
        raise InputError("This column holds measurements, not labels.")
    return found


def _merges(visit: Visit, column: str) -> h.Node:
    live, graph = visit.main.live, visit.main.study.sweep.graph
    if not live.is_swept:
        return h.p(".muted")[_WAITING]
    names, codes = _labels(live, column)
    pairs = live.remember(
        ("mingled", column), lambda: mingled(codes, graph.neighbors(min(VOTERS, len(codes) - 1)).rows)
    )
    if not pairs:
        return h.p["No two labels mingle: each one's rows have their neighbours among their own."]
    sides = [[np.flatnonzero(codes == code) for code in pair[:2]] for pair in pairs[:MOST_PAIRS]]
    lines = [
        h.tr[
            h.td[_selects(shorten(names[first], 60), a, pane="versus", versus=pack_rows(b))],
            h.td[_selects(shorten(names[second], 60), b, pane="versus", versus=pack_rows(a))],
            h.td[f"{mixed:.0%}"],
        ]
        for (first, second, mixed), (a, b) in zip(pairs, sides, strict=False)
    ]
    about = (
        "These labels' rows are each other's neighbours in the full space. At 100% they are as mixed as if "
        "the two labels had been dealt at random. Click one to see whether a gap separates them."
    )
    return _listing(about, ("Label", "Mingles with", "Mixed"), lines, len(pairs))


def _splits(visit: Visit, column: str) -> h.Node:
    live = visit.main.live
    if live.consensus is None:
        return h.p(".muted")[_WAITING]
    names, codes = _labels(live, column)
    distinct = [one for one in naming_of(visit, live).renamed(live.consensus) if one.trusted]
    members, points = [one.members for one in distinct], live.study.sweep.points
    if not (found := live.remember(("divided", column), lambda: divided(codes, members, points))):
        return h.p["No label is divided between two distinct clusters."]
    lines = [
        h.tr[
            h.td[_selects(shorten(names[label], 60), rows := np.flatnonzero(codes == label), pane="checks")],
            _part(live, parts[0], parts[1], distinct[clusters[0]].name),
            _part(live, parts[1], parts[0], distinct[clusters[1]].name),
            h.td[f"{len(rows):,}"],
        ]
        for label, clusters, parts in found[:MOST_LINES]
    ]
    about = (
        "Each of these labels has a fifth or more of its rows in each of two distinct clusters. Large parts "
        "that lie far apart come first. Read the parts: they may differ only in their wording."
    )
    return _listing(about, ("Label", "One part", "Another", "Rows"), lines, len(found))


def _part(live: Live, part: Ints, other: Ints, cluster: str) -> h.Element:
    """Its words against the other part's say more than the name of a cluster, which may be far larger."""
    vocabulary = live.study.describer.vocabulary
    words = ", ".join(one.word for one in vocabulary.keywords(part, other)[:3]) if vocabulary else ""
    text = f"{len(part):,} with “{words}”" if words else f"{len(part):,} in “{shorten(cluster, 40)}”"
    return h.td[_selects(text, part, pane="about")]


_OF_A_COLUMN: dict[str, tuple[str, Callable[[Visit, str], h.Node]]] = {
    "wrong": ("Wrong labels", _suspects),
    "merge": ("Labels to merge", _merges),
    "split": ("Labels to split", _splits),
}


def _copies(live: Live) -> h.Node:
    groups = live.remember("copies", lambda: searchable(live).duplicates(metric=live.study.settings.metric))
    if not groups:
        return h.p["No mapped row is a copy or near copy of another."]
    lines = [
        h.tr[h.td[_selects(_text(live, rows[0]), rows)], h.td[_text(live, rows[1])], h.td[f"{len(rows):,}"]]
        for rows in groups[:MOST_LINES]
    ]
    rows = np.concatenate(groups)
    about = f"{len(rows):,} mapped rows are copies or near copies, in {plural(len(groups), 'group')}."
    return _listing([about, _select_all(rows)], ("First row", "Second row", "Rows"), lines, len(groups))


def _listing(about: h.Node, headings: tuple[str, ...], lines: list[h.Element], total: int) -> h.Node:
    return [
        h.p[about, f" The first {len(lines)} are listed." * (total > len(lines))],
        h.table[h.thead[h.tr[[h.th(scope="col")[heading] for heading in headings]]], h.tbody[lines]],
    ]


def _select_all(points: Ints, **view: Any) -> h.Node:
    return [" ", _selects(f"Select all {len(points):,}", points, table=True, **view)]


def _selects(text: str, points: Ints, **view: Any) -> h.Element:
    also = json.dumps({"pane": "members"} | view)
    return h.button(".quiet", does(closes=True), data_rows=pack_rows(np.sort(points)), data_also=also)[text]


def _text(live: Live, point: int) -> str:
    texts = live.study.describer.texts or live.study.space.labels
    return shorten(texts[point], 200) if texts and texts[point] else f"row {live.chosen.rows[point]}"
