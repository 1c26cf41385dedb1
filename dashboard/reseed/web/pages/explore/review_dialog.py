"""The dialogs that check the user's own work: their labels as clusters, and wrong labels and copies."""

import json
from collections.abc import Sequence
from typing import Any

import htpy as h
import numpy as np
import pandas as pd
from dash import html

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.export.corrections import DECISIONS
from reseed.names.marks import KEEP
from reseed.names.naming import Naming
from reseed.present.contract.declaring import one_of
from reseed.present.contract.keys import MAP, PROGRESS, STUDY
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, flag, menu, plural, shorten
from reseed.web.layout.controls import dialog
from reseed.web.layout.labels import labels_panel, selects
from reseed.web.layout.names_dialog import undo_button
from reseed.web.layout.panel import panel, say_why
from reseed.web.state.by_column import copies_of, doubts_of
from reseed.web.state.live import Live
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

PAGE_LINES, MOST_COPIES = 100, 4
_COPIES = "copies"

labels = panel("labels-list", keys=(*MAP, "column", "color", PROGRESS))(labels_panel)


def layout() -> html.Div:
    status = {name: html.P(id=f"{name}-status", role="status") for name in ("labels", "review")}
    return html.Div(
        [
            dialog("labels", "Judge my labels", labels.place(), status["labels"]),
            dialog("review", "Wrong labels and copies", review.place(), status["review"]),
        ],
        className="dialogs",
    )


def decides(column: str, rows: Sequence[int] | Ints, choice: str) -> dict[str, Any]:
    """The attributes of a button that decides about some rows of the whole: see `Doubts` and `Copies`."""
    return does(names={"decide": choice, "column": column, "rows": pack_rows(np.sort(rows))})


def choices(column: str, row: int, state: int) -> h.Node:
    """Accept and Dismiss, for a row whose `state` is a place in `DECISIONS`. A second press takes it back."""
    return [
        h.button(
            ".decide",
            decides(column, [row], "reopen" if state == place else choice),
            aria_pressed=flag(state == place),
        )[(DECISIONS[place] if state == place else choice).capitalize()]
        for place, choice in enumerate(("accept", "dismiss"))
    ]


@panel("review-list", keys=(*STUDY, "reviewing", "reviewPage"))
def review(visit: Visit) -> h.Node:
    live = visit.main.live
    columns, naming = live.study.describer.class_columns, naming_of(visit, live)
    kinds = {f"wrong:{name}": f"Wrong labels in “{shorten(name, 40)}”" for name in columns}
    kinds[_COPIES] = "Copies and near copies"
    chosen = one_of(visit.local.reviewing, kinds)
    offers = [
        (text, key == chosen, does(local={"reviewing": key, "reviewPage": 0})) for key, text in kinds.items()
    ]
    column = None if chosen == _COPIES else chosen.removeprefix("wrong:")
    try:
        found = _copies(visit, naming) if column is None else _suspects(visit, naming, column)
    except InputError as error:  # the menu must stay, to choose another column
        found = say_why(error)
    origin = visit.picked_by(_COPIES if column is None else "likely wrong labels", judged=False)
    export = does(local={"exportedBy": {"corrections": column}}, download="corrections.csv")
    mapped, total = len(live.study.space), len(live.whole.mappable)
    return h.div(".review", data_origin=json.dumps(origin))[
        h.div(".control")[
            menu("Look for", offers),
            h.button(export)["Export corrections"],
            undo_button(naming.names, "Undo"),
        ],
        not columns and h.p(".muted")["With a column of classes, wrong labels would be listed too."],
        mapped < total
        and h.p(".error")[
            f"Only the {mapped:,} mapped rows of {total:,} are checked. The Data menu maps more."
        ],
        found,
    ]


def _suspects(visit: Visit, naming: Naming, column: str) -> h.Node:
    live = visit.main.live
    doubts = doubts_of(live, column)
    if not len(doubts.rows):
        return h.p["Every mapped row's neighbours agree with its label."]
    names, codes = doubts.labels.names, doubts.labels.codes
    states = doubts.labels.states(doubts.labels.settled(naming.names)[1])[doubts.rows]
    shown, pages = _page(visit, len(doubts.rows))
    lines = [
        h.tr(data_key=row, class_=DECISIONS[state] if state >= 0 else None)[
            h.td[_row(live, naming, row, suspects=column)],
            h.td(".was")[shorten(names[codes[row]], 60)],
            h.td(".now")[shorten(names[suggested], 60)],
            h.td[f"{votes:.0%}"],
            h.td[choices(column, row, state)],
        ]
        for row, suggested, votes, state in zip(
            *(part[shown].tolist() for part in (doubts.rows, doubts.suggested, doubts.votes, states)),
            strict=True,
        )
    ]
    about = (
        f"The neighbours of {len(doubts.rows):,} of {plural(doubts.checked, 'labelled row')} vote for "
        "another label. Where classes overlap, some of these are right. "
    )
    counts = np.bincount(states + 1, minlength=3)[1:]
    tally = ", ".join(f"{count:,} {word}" for count, word in zip(counts, DECISIONS, strict=True) if count)
    heads = [h.th(scope="col")[text] for text in ("Row", "Label", "Suggested", "Votes", "Decision")]
    return [
        h.p[about, bool(tally) and h.b[f"{tally}. "], _select_all(naming, doubts.rows, suspects=column)],
        h.table[h.thead[h.tr[heads]], h.tbody[lines]],
        pages,
    ]


def _copies(visit: Visit, naming: Naming) -> h.Node:
    live = visit.main.live
    copies = copies_of(live)
    if not (groups := copies.groups):
        return h.p["No mapped row is a copy or near copy of another."]
    found = pd.DataFrame(copies.columns(naming.names))
    kept, states = found["copy_keep"].to_numpy(), found["copy_decision"].fillna("").to_numpy()

    def button(text: str, rows: Ints, choice: str, *, pressed: bool) -> h.Element:
        effects = decides(KEEP.column, rows, "reopen" if pressed else choice)
        return h.button(".decide", effects, aria_pressed=flag(pressed))[text]

    def entry(rows: Ints) -> h.Element:
        state = "" if (states[rows] == "").any() else states[rows[0]]
        lines = [
            h.li(class_={"dropped": state == "accepted" and not kept[row]})[
                h.span[_row(live, naming, row), h.small(".muted")[f" row {row:,}"]],
                button(
                    "Keep only this",
                    np.array([row]),
                    "accept",
                    pressed=state == "accepted" and bool(kept[row]),
                ),
            ]
            for row in rows[np.sort(np.argsort(~kept[rows], kind="stable")[:MOST_COPIES])].tolist()
        ]
        head = h.li[
            selects(h.b[plural(len(rows), "row")], naming.points(rows), pane="members", table=True),
            button("Keep all", rows[:1], "dismiss", pressed=state == "dismissed"),
        ]
        return h.ul(".copies", data_key=int(rows[0]))[head, lines]

    shown, pages = _page(visit, len(groups))
    every, firsts = (
        np.concatenate(groups),
        [rows[kept[rows]][0] for rows in groups if (states[rows] == "").all()],
    )
    about = f"{len(every):,} mapped rows are copies or near copies, in {plural(len(groups), 'group')}. "
    accept = h.button(".decide", decides(KEEP.column, firsts, "accept"))[
        f"Keep the first in {plural(len(firsts), 'open group')}"
    ]
    return [
        h.p[about, _select_all(naming, every), " ", bool(firsts) and accept],
        map(entry, groups[shown]),
        pages,
    ]


def _page(visit: Visit, total: int) -> tuple[slice, h.Node]:
    """Which lines are shown, and the way to the others."""
    last = (total - 1) // PAGE_LINES
    page = min(max(visit.local.reviewPage, 0), last)
    start, end = page * PAGE_LINES, min((page + 1) * PAGE_LINES, total)

    def turn(text: str, to: int) -> h.Element:
        return h.button(does(local={"reviewPage": to}, reveals="review-title"), disabled=not 0 <= to <= last)[
            text
        ]

    where = h.span[f"{start + 1:,} to {end:,} of {total:,}"]
    return slice(start, end), bool(last) and h.p(".control")[
        turn("Previous", page - 1), where, turn("Next", page + 1)
    ]


def _select_all(naming: Naming, rows: Ints, **view: Any) -> h.Element:
    return selects(f"Select all {len(rows):,}", naming.points(rows), pane="members", table=True, **view)


def _row(live: Live, naming: Naming, row: int, **view: Any) -> h.Element:
    """Its text, or else its label if that is its own, or else its number."""
    points, space, describer = naming.points(np.array([row])), live.study.space, live.study.describer
    are_classes = (space.reading.label_column or "label") in describer.class_columns
    texts = describer.texts or (None if are_classes else space.labels)
    return selects(shorten((texts and texts[points[0]]) or f"row {row}", 200), points, pane="members", **view)
