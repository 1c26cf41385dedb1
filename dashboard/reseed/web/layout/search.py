"""The search box: it finds text in the labels and the columns of the whole space, mapped or not."""

from typing import Any

import htpy as h
import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.prepare.text.sentences import embed_texts
from reseed.present.contract.keys import ROWS
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, plural, shorten
from reseed.space import Space, lookup_of
from reseed.space.finding import Match, find, has_texts, texts_in
from reseed.web.layout.components import SearchBox
from reseed.web.layout.panel import Reply, panel
from reseed.web.state.live import Live
from reseed.web.state.visit import Visit

MOST_MATCHES, BY_MEANING, NEIGHBORHOOD = 8, 5, 500
_SHOWN, _LONGEST = 70, 1_000  # characters


@panel("matches", keys=(*ROWS, "method", "tuning", "find"), alone=("find",))
def matches(visit: Visit) -> Reply:
    live, wanted = visit.open({}).live, visit.local.find.strip()[:_LONGEST]
    if not (searchable := has_texts(live.whole)) or not wanted:
        return Reply(searchable=searchable)
    texts = live.remember("searched", lambda: texts_in(live.whole))
    point_of = np.full(len(live.whole), -1)
    point_of[live.chosen.rows] = np.arange(len(live.chosen.rows))
    found = find(texts, wanted, point_of >= 0, MOST_MATCHES)
    options = [_option(visit, live, match, wanted, point_of) for match in found.best]
    if len(points := _mapped(found.rows, point_of)) > 1:
        off = len(found.rows) - len(points)
        options.append(
            h.li(".all", _selects(visit, points, shorten(wanted, 40)), role="option")[
                f"Select all {len(points):,} matches", bool(off) and h.small[f"{off:,} more not mapped"]
            ]
        )
    listed = [options or h.li(".muted")["No text matches."], _by_meaning(visit, live, wanted, point_of)]
    return Reply(h.ul(role="listbox")[listed], searchable=True)


def _option(visit: Visit, live: Live, match: Match, wanted: str, point_of: Ints, note: str = "") -> h.Element:
    """A text that several mapped rows share selects them all."""
    points = _mapped(match.rows, point_of)
    notes = [note, shorten(match.column or "", 24)]
    if len(points) > 1:
        effects = _selects(visit, points, match.column or shorten(match.text, 40))
        notes.append(plural(len(points), "row"))
    elif len(points):
        effects = does(finds=int(points[0]))
    else:
        effects = neighborhood_of(live.whole, int(match.rows[0]))
        notes.append("not mapped: show its neighbourhood")
    about = ", ".join(filter(None, notes))
    return h.li(effects, role="option")[_around(match.text, wanted), about and h.small[about]]


def _by_meaning(visit: Visit, live: Live, wanted: str, point_of: Ints) -> h.Node:
    """Only where Reseed embedded the texts does it know the model that puts a new one among them."""
    whole = live.whole
    if whole.reading.text_column is None or whole.reading.corpus or whole.preparation:
        return None
    try:
        asked = embed_texts([wanted], whole.reading.text_model).vectors[0]
        rows, cosines = lookup_of(whole).nearest(asked, BY_MEANING)
    except InputError as error:
        return h.li(".muted")[str(error)]
    column = whole.metadata.get(whole.reading.text_column)
    texts = [str(column.iloc[row] if column is not None else (whole.labels or [])[row]) for row in rows]
    return [
        h.li(".muted.heading")["Nearest in meaning"],
        [
            _option(visit, live, Match(None, text, np.array([row])), wanted, point_of, f"{cosine:z.2f}")
            for text, row, cosine in zip(texts, rows, cosines, strict=True)
        ],
    ]


def _mapped(rows: Ints, point_of: Ints) -> Ints:
    points = point_of[rows]
    return np.sort(points[points >= 0])


def _around(text: str, wanted: str) -> str:
    """The part of a long text that holds the match."""
    at = text.casefold().find(wanted.casefold())
    start = max(0, at - _SHOWN // 3) if at + len(wanted) >= _SHOWN else 0
    return shorten("…" * bool(start) + text[start:], _SHOWN)


def _selects(visit: Visit, points: Ints, by: str) -> dict[str, Any]:
    return does(view={"selection": pack_rows(points), "origin": visit.picked_by(by), "zoom": None})


def neighborhood_of(whole: Space, row: int) -> dict[str, Any]:
    """Attributes that map a row with its nearest, and select it."""
    name = shorten(whole.labels[row], 200) if whole.labels else f"row {row}"
    subset = {"kind": "near", "count": NEIGHBORHOOD, "values": [name], "rows": [row]}
    return does(view={"subset": subset, "inside": None, "map": None, "selection": [0]})


def search_box() -> SearchBox:
    return SearchBox("search", className="search", children=matches.place())
