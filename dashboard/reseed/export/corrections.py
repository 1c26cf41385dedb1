"""What to correct in a source: suggested labels and copies, with what the user decided about each.

Rows are those of the whole source, of which a study may have checked only some.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.explain.columns import column_named
from reseed.explain.suspects import ranking
from reseed.export.findings import spread
from reseed.names import edits
from reseed.names.marks import DROP, KEEP, NO_ROWS, Decision, Names
from reseed.space import Space
from reseed.space.categories import first_rows, labels_of
from reseed.study import Study

DECISIONS = ("accepted", "dismissed")
Columns = dict[str, "pd.Series[Any]"]


class Relabelling:
    """One column's labels, and those that the user has settled on."""

    def __init__(self, whole: Space, column: str) -> None:
        cells = column_named(whole, column)
        self.column, (self.names, self.codes) = str(cells.name), labels_of(cells)

    def settled(self, names: Names) -> tuple[list[str], Ints]:
        """The labels, and each row's place among them as it was decided, or -1.

        A decision lapses once the file gives its row another label. An accepted label that no row of the file
        has any more comes after the others.
        """
        places, settled = {name: code for code, name in enumerate(self.names)}, np.full(len(self.codes), -1)
        for (column, was, now), mark in names.decisions.items():
            if column == self.column and was in places:
                rows = mark.rows[self.codes[mark.rows] == places[was]]
                settled[rows] = places.setdefault(now, len(places))
        return list(places), settled

    def states(self, settled: Ints) -> Ints:
        """Each row's place in `DECISIONS`, or -1."""
        return np.where(settled < 0, -1, settled == self.codes)

    def corrected(self, cells: "pd.Series[Any]", names: Names) -> "pd.Series[Any]":
        """The column's `cells` with the accepted labels, spelt and typed as its other rows have them."""
        labels, settled = self.settled(names)
        return self.spelt(cells, labels, np.where(self.states(settled) == 0, settled, -1), others=cells)

    def spelt(
        self,
        cells: "pd.Series[Any]",
        labels: Sequence[str],
        codes: Ints,
        others: "pd.Series[Any] | None" = None,
    ) -> "pd.Series[Any]":
        """For each code, the first of the `cells` that has that label. For -1, the row's cell in `others`."""
        if codes.max(initial=-1) >= len(self.names):
            own = spread(labels, codes)
            return own if others is None else own.fillna(others.astype("string"))
        sources = np.where(codes < 0, np.arange(len(codes)), first_rows(self.codes)[codes])
        own = cells.iloc[sources].reset_index(drop=True)
        return own if others is not None else own.convert_dtypes().mask(codes < 0)


@dataclass(frozen=True, eq=False)
class Doubts:
    """The rows whose neighbours vote for another label, the likeliest wrong first."""

    labels: Relabelling
    checked: int
    """How many labelled rows were looked at."""
    rows: Ints
    suggested: Ints
    """Places among the labels' names."""
    votes: Floats
    """The suggested label's share of them."""

    def decided(self, names: Names, rows: Ints, choice: str) -> Names:
        """With the suggestions for these rows accepted, dismissed, or for any other `choice` open again."""
        labels, chosen = self.labels, np.isin(self.rows, rows)
        rows, was = self.rows[chosen], labels.codes[self.rows[chosen]]
        now = self.suggested[chosen] if choice == "accept" else was
        pairs: Any = pd.Series(rows).groupby([was, now]) if choice in ("accept", "dismiss") else ()
        made = {
            Decision(labels.column, labels.names[old], labels.names[new]): np.sort(own.to_numpy(np.int64))
            for (old, new), own in pairs
        }
        what = f"{choice} {len(rows):,} suggested label{'s' * (len(rows) != 1)}"
        return edits.decided(names, what, labels.column, rows, made)

    def columns(self, cells: "pd.Series[Any]", names: Names) -> Columns:
        """To stand beside the column's own `cells`, under its heading and these words."""
        labels, n = self.labels, len(self.labels.codes)
        suggested, votes = np.full(n, -1), np.full(n, np.nan)
        suggested[self.rows], votes[self.rows] = self.suggested, self.votes.round(3)
        return {
            "corrected": labels.corrected(cells, names),
            "suggested": labels.spelt(cells, labels.names, suggested),
            "votes": pd.Series(votes),
            "decision": spread(DECISIONS, labels.states(labels.settled(names)[1])),
        }


def doubts_in(whole: Space, rows: Ints, study: Study, column: str) -> Doubts:
    """Among the points of a study, which are these `rows` of the whole."""
    labels = Relabelling(whole, column)
    ranked = ranking(study.space, labels.codes[rows], f"“{labels.column}”", study.settings.metric)
    doubted = ranked[ranked["score"] > 0]
    votes = (doubted["score"] + doubted["agreement"]).to_numpy()
    return Doubts(labels, len(ranked), rows[doubted["row"]], doubted["suggested"].to_numpy(), votes)


@dataclass(frozen=True, eq=False)
class Copies:
    """Groups of copies and near copies, the largest first. Each one's rows rise."""

    groups: list[Ints]
    total: int
    """The rows of the whole."""

    def decided(self, names: Names, rows: Ints, choice: str) -> Names:
        """For the groups of these rows: keep only the first such row, keep all, or leave it open again."""
        given = np.zeros(self.total, bool)
        given[rows] = True
        groups = [group for group in self.groups if given[group].any()]
        every = np.sort(np.concatenate([NO_ROWS, *groups]))
        kept = np.array(sorted(group[given[group]][0] for group in groups), np.int64)
        made = {"accept": {KEEP: kept, DROP: np.setdiff1d(every, kept)}, "dismiss": {KEEP: every}}
        what = {"accept": "keep one row", "dismiss": "keep every row"}.get(choice, "undecide the rows")
        what += f" of {len(groups):,} group{'s' * (len(groups) != 1)} of copies"
        return edits.decided(names, what, KEEP.column, every, made.get(choice, {}))

    def columns(self, names: Names) -> Columns:
        """Of each group the first row is to be kept, unless the user chose others."""
        kept, dropped = np.zeros((2, self.total), bool)
        for decision, chosen in ((KEEP, kept), (DROP, dropped)):
            chosen[mark.rows if (mark := names.decisions.get(decision)) else NO_ROWS] = True
        numbers, originals, states = np.full((3, self.total), -1)
        for number, rows in enumerate(self.groups):
            keepers = rows[kept[rows]] if kept[rows].any() else rows[:1]
            numbers[rows], originals[rows], originals[keepers] = number, keepers[0], -1
            states[rows[kept[rows] | dropped[rows]]] = not dropped[rows].any()
        return {
            "copy_group": pd.Series(numbers, dtype="Int64").mask(numbers < 0),
            "copy_keep": pd.Series(originals < 0),
            "copy_of": pd.Series(originals, dtype="Int64").mask(originals < 0),
            "copy_decision": spread(DECISIONS, states),
        }


def copies_in(whole: Space, rows: Ints, study: Study) -> Copies:
    """Among the points of a study, which are these `rows` of the whole."""
    found = study.space.duplicates(metric=study.settings.metric)
    return Copies([np.sort(rows[points]).astype(np.int64) for points in found], len(whole))
