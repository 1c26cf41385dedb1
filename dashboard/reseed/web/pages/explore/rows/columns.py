"""The table's columns. To add some, write a function from a visit to columns, and list it in `SOURCES`."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed._util.lazy import cached_property
from reseed._util.memo import Memo
from reseed.errors import InputError
from reseed.export.findings import spread
from reseed.export.own_table import own_columns
from reseed.sources.table.columns import as_numbers
from reseed.space.folded import Folded, cell_texts
from reseed.space.written import Written
from reseed.trust.owners import owners
from reseed.web.server.picture_routes import picture_address
from reseed.web.state.by_column import doubts_of
from reseed.web.state.live import Live
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit

MOST_DIMENSIONS = 100  # named ones; more are an embedding's, and mean nothing one by one
_FIRST = 2  # of the user's columns; the others follow Reseed's, which a wide table would push out of sight
_LABEL_WIDTH = 140  # pixels, in a review
_VERSIONS = 4  # of the columns that change, each as long as the map


@dataclass(frozen=True)
class Column:
    id: str
    """Letters, digits and dashes. It stays the same while other columns come and go."""
    title: str
    values: "pd.Series[Any]"
    """One for each mapped point."""
    version: Hashable = None
    """Changes whenever the values do, within one study."""
    options: dict[str, Any] = field(default_factory=dict)
    """More of AG Grid's column definition, such as a `cellRenderer`."""
    written: "pd.Series[Any] | None" = None
    """The user's own cells, which are shown in place of the values that they are sorted by."""

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "iuf"

    @cached_property
    def filter(self) -> Literal["Text", "Number", "Date"]:
        """AG Grid's kind of filter. Its number filter would round a long identifier as it is typed."""
        if self.values.dtype.kind == "M":
            return "Date"
        is_long = self.values.dtype.kind in "iu" and (self.values.astype("Float64").abs() >= 1e15).any()
        return "Number" if self.is_numeric and not is_long else "Text"

    @cached_property
    def folded(self) -> Folded:
        return Folded(self.values)

    def texts(self, points: Ints) -> list[str]:
        """As they are shown. Numbers go as text too, because a browser would round a long identifier."""
        codes, texts = cell_texts((self.values if self.written is None else self.written).iloc[points])
        return [texts[code] for code in codes]


def _own(visit: Visit) -> list[Column]:
    live = visit.main.live
    return live.remember("table columns", lambda: _from_the_source(live))


def _from_the_source(live: Live) -> list[Column]:
    space = live.study.space
    written = space.written or Written({})
    columns = [
        (name, values, written.get(name) if values.dtype.kind in "iufM" else None)
        for name, values in own_columns(space).items()
    ]
    if 0 < len(space.headings) <= MOST_DIMENSIONS:
        for name, numbers in zip(space.headings, space.vectors.T, strict=False):
            if (cells := written.get(name)) is not None and cells.dtype.kind == "O":
                columns.append((name, pd.Series(as_numbers(cells, space.reading.decimal or ".")[0]), cells))
            else:
                columns.append((name, pd.Series(numbers) if cells is None else cells, None))
    return [
        Column(f"own-{place}", title, values, written=cells)
        for place, (title, values, cells) in enumerate(columns)
    ]


def _found_and_named(visit: Visit) -> list[Column]:
    """The user's name, tags and note each have a column once some row has one."""
    live = visit.main.live
    listed, naming = visit.groups, naming_of(visit, live)
    version = visit.count, len(listed), naming.names.revision

    def columns() -> list[Column]:
        owner = owners(listed, len(live.study.space))
        found = {
            "cluster": [one.name for one in naming.renamed(listed)],
            "kind": [one.kind for one in listed],
        }
        made = {id: pd.Series([*texts, None], dtype="category").iloc[owner] for id, texts in found.items()}
        if naming.names.marks:
            named = naming.names.columns(len(live.whole)).iloc[live.chosen.rows].dropna(axis=1, how="all")
            made = {str(id).replace("_", "-"): values for id, values in named.items()} | made
        return [Column(id, id.replace("-", " ").capitalize(), values, version) for id, values in made.items()]

    return live.remember("named columns", lambda: Memo[list[Column]](_VERSIONS)).get(version, columns)


def _picture(visit: Visit) -> list[Column]:
    """It has no values: `rows.js` draws each cell from its row's point."""
    live = visit.main.live
    if not (address := picture_address(visit.root, live)):
        return []
    blank = pd.Series(np.full(len(live.study.space), np.nan, np.float32))
    drawn = {"cellRenderer": "Picture", "cellRendererParams": {"address": address}, "initialWidth": 70}
    return [
        Column(
            "picture",
            "Picture",
            blank,
            options=drawn | {"cellClass": None, "sortable": False, "filter": False},
        )
    ]


def _number(visit: Visit) -> list[Column]:
    return [Column("row", "Row", pd.Series(visit.main.live.chosen.rows))]


def _suggested(visit: Visit) -> list[Column]:
    """For the column whose wrong labels the user went to look over."""
    live, name = visit.main.live, visit.view.suspects
    names = naming_of(visit, live).names

    def columns() -> list[Column]:
        doubts = doubts_of(live, name)
        found = doubts.columns(spread(doubts.labels.names, doubts.labels.codes), names)
        own = {word: cells.iloc[live.chosen.rows].reset_index(drop=True) for word, cells in found.items()}
        return [
            Column("suggested", "Suggested", own["suggested"], name, {"initialWidth": _LABEL_WIDTH}),
            Column(
                "votes",
                "Votes %",
                (100 * own["votes"]).round(),
                name,
                {"initialSort": "desc", "initialWidth": 112},
            ),
            Column("decision", "Decision", own["decision"], (name, names.revision), {"initialWidth": 105}),
        ]

    latest = live.remember("suggested columns", lambda: Memo[list[Column]](_VERSIONS))
    try:
        return latest.get((name, names.revision), columns) if name else []
    except InputError:  # these rows have no such classes
        return []


def _leading(visit: Visit) -> list[Column]:
    """The first of the user's columns. In a review, the text and the label lead to the suggestion."""
    own, space = _own(visit), visit.main.study.space
    label = next((column for column in own if column.title == visit.view.suspects), None)
    if label is None or not (suggested := _suggested(visit)):
        return own[:_FIRST]
    others = [column for column in own if column is not label]
    texts = [column for column in others if column.title == space.reading.text_column]
    return [*(texts or others)[:1], replace(label, options={"initialWidth": _LABEL_WIDTH}), *suggested]


SOURCES: list[Callable[[Visit], Iterable[Column]]] = [
    _picture,
    _leading,
    _found_and_named,
    _own,
    _number,
]
KEYS = ("suspects", "groups")
"""Keys of the view or the tab that a source reads, besides those of the study."""


def columns_for(visit: Visit) -> dict[str, Column]:
    """A column that two sources give stands where the first has it."""
    columns: dict[str, Column] = {}
    for column in (column for source in SOURCES for column in source(visit)):
        columns.setdefault(column.id, column)
    return columns
