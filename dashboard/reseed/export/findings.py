"""What Reseed found for each of the source's rows: its group in the list on screen, and its place."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints, Mask
from reseed.added.study import GrownStudy
from reseed.export.snapshot import Snapshot
from reseed.export.writers import storable

NO_GROUP = -1


def findings(snapshot: Snapshot) -> dict[str, "pd.Series[Any]"]:
    """`cluster`, `cluster_name`, `cluster_kind`, `map_x` and `map_y`, and `map_z` for a 3-D map.

    Each has a value for every row of the source. They are missing for a row that is not mapped.
    """
    rows, n = snapshot.chosen.rows, len(snapshot.whole)
    numbers, layout = np.full(n, NO_GROUP), np.full((n, snapshot.layout.shape[1]), np.nan, np.float32)
    numbers[rows], layout[rows] = group_numbers(snapshot), snapshot.layout
    places = {f"map_{axis}": pd.Series(values) for axis, values in zip("xyz", layout.T, strict=False)}
    novel = np.zeros(n, bool)
    novel[rows] = novel_points(snapshot)
    return (
        group_columns(snapshot, np.where(novel, NO_GROUP, numbers))
        | places
        | novel_columns(snapshot, novel, numbers)
    )


def novel_points(snapshot: Snapshot) -> Mask:
    """Which points are new rows that fit no old group. Until the sweep is finished, none is known to."""
    study = snapshot.study
    if isinstance(study, GrownStudy) and not snapshot.unfinished:
        return study.placement().novel
    return np.zeros(len(study.space), bool)


def novel_columns(snapshot: Snapshot, novel: Mask, numbers: Ints) -> dict[str, "pd.Series[Any]"]:
    """Where rows were added: `novel`, and for such rows any `new_group` and its `new_group_kind`."""
    if not isinstance(snapshot.study, GrownStudy):
        return {}
    _, name, kind = group_columns(snapshot, np.where(novel, numbers, NO_GROUP)).values()
    return {"novel": pd.Series(novel), "new_group": name, "new_group_kind": kind}


def group_numbers(snapshot: Snapshot) -> Ints:
    """For each point, its group's place in the list. Until the sweep is finished, none has a group."""
    numbers = np.full(len(snapshot.study.space), NO_GROUP)
    for number, group in enumerate(snapshot.groups):
        numbers[group.members] = number
    return numbers


def group_columns(snapshot: Snapshot, numbers: Ints) -> dict[str, "pd.Series[Any]"]:
    return {
        "cluster": pd.Series(numbers, dtype="Int64").mask(numbers == NO_GROUP),
        "cluster_name": spread([group.name for group in snapshot.groups], numbers),
        "cluster_kind": spread([group.kind for group in snapshot.groups], numbers),
    }


def spread(texts: Sequence[str], numbers: Ints) -> "pd.Series[Any]":
    """A column of text, from one text for each group and the group of each row."""
    each = pd.array([storable(text) for text in texts], dtype="string")
    return pd.Series(each.take(numbers, allow_fill=True))
