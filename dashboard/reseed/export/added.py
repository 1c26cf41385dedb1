"""New rows in files: their own table, a record for JSON, and a section of the report."""

import warnings
from collections.abc import Mapping
from typing import Any

import htpy as h
import numpy as np
import pandas as pd

from reseed._util.threads import run_all
from reseed.added.shifts import shifts
from reseed.added.study import GrownStudy, grow
from reseed.errors import InputError
from reseed.export.findings import findings
from reseed.export.snapshot import Snapshot
from reseed.export.writers import as_records
from reseed.names.identity import original_of
from reseed.names.marks import Names
from reseed.names.store import NameStore
from reseed.present.panels.added import change_list, novel_sentence
from reseed.space import Space

ADDED_FORMAT = 1  # raise it when a field goes or changes its meaning


def with_rows(snapshot: Snapshot, whole: Space, threads: int) -> Snapshot:
    """A finished view of the old rows, with the new ones placed. `whole` is the space that `joined` made."""
    study, chosen = grow(snapshot.study, whole, snapshot.chosen, threads)
    run_all(study.finish, snapshot.runs, 1)
    study.groups(snapshot.count)
    return Snapshot(whole, chosen, study, snapshot.shown, count=snapshot.count)


def saved_names(space: Space) -> Names:
    """Those of this machine's user. If their file cannot be read, the groups keep Reseed's names."""
    try:
        return NameStore().read(space)
    except InputError as error:
        warnings.warn(str(error), stacklevel=3)
        return Names()


def new_row_table(snapshot: Snapshot) -> pd.DataFrame:
    """What `findings` has for the rows that were added, numbered from 0."""
    original = original_of(snapshot.whole)
    assert original
    return pd.DataFrame(findings(snapshot)).iloc[len(original) :].reset_index(drop=True)


def shift_table(snapshot: Snapshot) -> pd.DataFrame:
    """A row for each group, the new ones last, with what became of it."""
    assert isinstance(snapshot.study, GrownStudy)
    lines = [
        (one.group.name, one.group.kind, *one[1:], one.group.sentence)
        for one in shifts(snapshot.study, snapshot.groups)
    ]
    headings = ["name", "kind", "change", "old", "new", "old_share", "new_share", "sentence"]
    return pd.DataFrame(lines, columns=headings)


def added_document(snapshot: Snapshot) -> dict[str, Any]:
    table = new_row_table(snapshot)
    return {
        "version": ADDED_FORMAT,
        "novel": int(table["novel"].sum()),
        "groups": as_records(shift_table(snapshot)),
        "rows": as_records(table.assign(row=np.arange(len(table)))),
    }


def added_section(snapshot: Snapshot, origin: Mapping[str, Any] | None = None) -> h.Node:
    """Nothing, unless rows were added. With an `origin`, its lines select their groups."""
    if not isinstance(snapshot.study, GrownStudy):
        return None
    return h.section(".added")[
        h.h2["New rows"],
        h.p[novel_sentence(snapshot.study)],
        change_list(snapshot.study, snapshot.groups, origin),
    ]
