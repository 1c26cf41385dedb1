"""The drawer under the map. Its grid lists the selection, or else every mapped row, a page at a time."""

import json
from collections.abc import Callable
from typing import Any

import dash_ag_grid
import htpy as h
import numpy as np
from dash import html
from flask import Blueprint

from reseed._util.arrays import Ints
from reseed._util.memo import Memo
from reseed.maps.cache import content_hash
from reseed.present.contract.keys import PROGRESS, STUDY
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does, flag, shorten
from reseed.web.layout.panel import Reply, panel, say_nothing
from reseed.web.pages.explore import breakdown
from reseed.web.pages.explore.review_dialog import decides
from reseed.web.pages.explore.rows import columns
from reseed.web.pages.explore.rows.columns import Column, columns_for
from reseed.web.pages.explore.rows.query import TESTS, arranged
from reseed.web.server.requests import blueprint, body
from reseed.web.state.by_column import doubts_of
from reseed.web.state.named import naming_of
from reseed.web.state.spec import field_of
from reseed.web.state.visit import Visit

PAGE_ROWS = 100
LONGEST_CELL = 5_000  # characters; the row's card has the rest
_SAMPLE, _LETTER, _WIDEST, _LINE = 200, 7, 280, 16  # rows; pixels
_NARROWEST = {"cluster": 170, "kind": 110}  # pixels; their texts may come later
_ARRANGEMENTS = 8  # sorted and filtered lists of points that a study keeps
_KEYS = (*STUDY, "selection", "-origin", *columns.KEYS)
_GRID = {
    "cacheBlockSize": PAGE_ROWS,
    "maxBlocksInCache": 20,
    "blockLoadDebounceMillis": 40,
    "headerHeight": 30,
    "enableCellTextSelection": True,
    "suppressMovableColumns": True,
    "suppressOverlays": ["noRows", "noMatchingRows"],
    "tooltipShowMode": "whenTruncated",
    "tooltipShowDelay": 400,
    "rowSelection": {"mode": "multiRow", "headerCheckbox": False},
    "selectionColumnDef": {"width": 32, "minWidth": 32},
}

# Dash would put the grid's 1.3 MB of script in every page. `rows.js` fetches it when the drawer first opens.
dash_ag_grid._js_dist[0]["dynamic"] = True


def layout() -> html.Div:
    take = html.Button(id="rows-select", hidden=True)
    name = html.Button("Name these…", id="rows-name", hidden=True, **does(opens="names"))
    bar = html.Div([drawer.place(), html.Span(id="rows-status", role="status"), take, name], className="bar")
    return html.Div(
        [bar, html.Div(id="rows-holder"), breakdown.counts.place()], id="rows", className="drawer"
    )


@panel("rows-drawer", keys=(*_KEYS, "table", "breakdown", PROGRESS), refuse=say_nothing, alone=("table",))
def drawer(visit: Visit) -> Reply:
    """Its tabs, and for `assets/pages/explore/rows.js` what the grid should be."""
    live, is_open, points = visit.main.live, visit.view.table, _listed(visit)
    count = f"{len(points):,}{'' if visit.selection is None else ' selected'}"
    change = {"table": None, "breakdown": None} if is_open else {"table": True}
    toggle = h.button("#rows-tab.fold.quiet", does(view=change), aria_expanded=flag(is_open))
    tabs = [toggle[f"Rows ({count})"], breakdown.tab(visit)]
    if not is_open:
        return Reply(tabs)
    shown = columns_for(visit).values()
    lengths = {column.id: _usual_length(column) for column in shown}
    lines = min(3, 1 + max(lengths.values()) * _LETTER // _WIDEST)
    lines = max(lines, 2) if "picture" in lengths else lines
    grid = dash_ag_grid.AgGrid(
        id="rows-grid",
        rowModelType="infinite",
        getRowId="params.data.point",
        columnDefs=[_definition(column, lengths[column.id]) for column in shown],
        dashGridOptions=_GRID | {"rowHeight": 10 + _LINE * lines},
        style={"height": "100%", "--lines": lines},
    )
    table = {
        "grid": grid.to_plotly_json(),
        "study": live.name,
        "listed": content_hash(points),
        "version": content_hash([(column.id, column.version) for column in shown]),
        "keys": _KEYS,
        "origin": visit.picked_by("table rows", judged="suggested" not in lengths),
    }
    return Reply([tabs, "suggested" in lengths and _reviewing(visit)], table=table)


def _reviewing(visit: Visit) -> h.Node:
    """Buttons that decide about all the selected rows whose suggestion is still open."""
    live, column = visit.main.live, visit.view.suspects
    selected = () if visit.selection is None else live.chosen.rows[visit.selection]
    doubts = doubts_of(live, column)
    settled = doubts.labels.settled(naming_of(visit, live).names)[1]
    rows = np.intersect1d(doubts.rows[settled[doubts.rows] < 0], selected).astype(np.int64)
    buttons = [
        h.button(
            ".decide",
            decides(column, rows, choice),
            title="All the open suggestions in the selection, whatever the filters hide",
        )[f"{choice.capitalize()} {len(rows):,}"]
        for choice in ("accept", "dismiss")
    ]
    return [bool(len(rows)) and buttons, h.button(".quiet", does(view={"suspects": None}))["Hide Suggested"]]


def _listed(visit: Visit) -> Ints:
    return np.arange(len(visit.main.study.space)) if visit.selection is None else visit.selection


def _usual_length(column: Column) -> int:
    filled = np.flatnonzero(column.values.notna())
    some = filled[:: 1 + len(filled) // _SAMPLE]
    return int(np.quantile([len(text) for text in column.texts(some)] or [0], 0.9))


def _definition(column: Column, length: int) -> dict[str, Any]:
    """Fields have names of our own, because the grid reads a dot in one as a path."""
    tests = TESTS[column.filter]
    width = min(_WIDEST, max(24 + _LETTER * length, 58 + _LETTER * len(column.title)))
    return {
        "field": column.id,
        "headerName": column.title,
        "headerTooltip": column.title,
        "tooltipField": column.id,
        "initialWidth": max(width, _NARROWEST.get(column.id, 0)),
        "cellDataType": False,
        "cellClass": "number" if column.is_numeric else "words",
        "filter": f"ag{column.filter}ColumnFilter",
        "filterParams": {"filterOptions": list(tests), "maxNumConditions": 1, "buttons": ["reset"]},
        **column.options,
    }


def _passing(visit: Visit, asked: Any) -> Ints:
    shown, points = columns_for(visit), _listed(visit)
    models = json.dumps([field_of(asked, "filterModel", dict, {}), field_of(asked, "sortModel", list, [])])
    question = content_hash("table", points, models, [(id, column.version) for id, column in shown.items()])
    latest = visit.main.live.remember("arrangements", lambda: Memo[Ints](_ARRANGEMENTS))
    return latest.get(question, lambda: arranged(shown, points, asked))


def page_of(visit: Visit, asked: Any) -> dict[str, Any]:
    passing, start = _passing(visit, asked), max(0, field_of(asked, "startRow", int, 0))
    points = passing[start : start + PAGE_ROWS]
    cells = {
        id: [shorten(text, LONGEST_CELL) for text in column.texts(points)]
        for id, column in columns_for(visit).items()
    }
    cells["point"] = list(map(str, points))
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    return {"rowData": rows, "rowCount": len(passing)}


def routes(visit_of: Callable[[Any], Visit]) -> Blueprint:
    """A callback would not do: the grid waits for ever for a page whose callback has failed."""
    table = blueprint("rows")

    @table.post("/rows/page")
    def page() -> dict[str, Any]:
        return page_of(visit_of(body()), body())

    @table.post("/rows/passing")
    def passing() -> dict[str, Any]:
        return {"rows": pack_rows(np.sort(_passing(visit_of(body()), body())))}

    return table
