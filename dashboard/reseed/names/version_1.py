"""The migration of names files of version 1.

Those have no fingerprints. Their row numbers skip the rows that Reseed 0.1 dropped, and their keys are of the
vectors as it read them.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from reseed.names.fingerprints import of_labels
from reseed.names.identity import file_keys, keys_of, vector_key
from reseed.names.sheet import Sheet
from reseed.sources.as_released import as_released
from reseed.space import Space


def labels_in(document: dict[str, Any]) -> dict[int, str]:
    """An exported file has the whole label of each row that it mentions."""
    records = [record for record in document["marks"] if "labels" in record]
    return {row: str(label) for one in records for row, label in zip(one["rows"], one["labels"], strict=True)}


def migrated(sheet: Sheet, labels: dict[int, str], space: Space, *, asked: bool) -> Sheet | None:
    """The sheet in the row numbers of `space`, or None if it is of other data. See `Sheet.on`."""
    if set(sheet.keys) & set(keys_of(space)) and sheet.total == len(space):
        return sheet
    # Reading a large table over again is not worth it for the names of some other, small one.
    if asked or sheet.source == space.name or len(space) // 2 <= sheet.total <= len(space):
        for then, rows in as_released(space, sheet.total):
            same_labels = labels and then.labels and all(then.labels[row] == labels[row] for row in labels)
            # Texts are now embedded differently, so nothing but the user's word may tie names to them.
            same_texts = asked and not labels and space.reading.text_column and sheet.source == space.name
            if rows[0] >= 0 and (same_labels or same_texts or set(sheet.keys) & _keys_then(then, space)):
                return sheet.moved(np.arange(len(rows)), rows, len(space))
    return replace(sheet, prints=of_labels(labels)).on(space, asked=asked) if labels else None


def was_named(stem: str, space: Space) -> bool:
    """Whether a saved file's name, which is all that a damaged one tells, is that of this space's."""
    return any(key in stem for then, _ in as_released(space) for key in _keys_then(then, space))


def _keys_then(then: Space, space: Space) -> set[str]:
    """Another entry of the file may have been the usual one."""
    entries = {space.reading.entry, *space.reading.entries}
    return {vector_key(then), *(key for entry in entries for key in file_keys(space, then, entry))}
