"""Find a column of ids that both a map and its vectors have, when their labels cannot pair them."""

import re
from typing import NamedTuple

from reseed.errors import InputError
from reseed.external.coordinates import Coordinates
from reseed.sources.table.columns import as_texts, key_of
from reseed.sources.table.roles import is_category
from reseed.space import Space, columns_of

_ID_NAME = re.compile(r"(.*_)?(id|uid|uuid|idx|index|key|barcode|no|nr)")


class SharedId(NamedTuple):
    heading: str
    theirs: list[str]
    ours: list[str]


def shared_id(coordinates: Coordinates, space: Space, *, unique: bool = False) -> SharedId | None:
    """The same heading counts most. Numbers need headings that speak of ids, as any two counters overlap.

    With `unique`, a column in which any value repeats is passed over.
    """
    if not coordinates.keys:
        return None
    columns = {name: as_texts(cells) for name, cells in columns_of(space).items() if cells.dtype.kind != "f"}
    if space.labels:
        columns[space.reading.label_column or "label"] = space.labels
    own = {name: ids for name, ids in columns.items() if not is_category(ids)}
    pairs = [(a, b) for a, ids in coordinates.keys.items() if not is_category(ids) for b in own]
    pairs.sort(key=lambda pair: (key_of(pair[0]) != key_of(pair[1]), not _names_id(pair[0])))
    for heading, ours in pairs:
        found = SharedId(heading, coordinates.keys[heading], own[ours])
        same, of_ids = key_of(heading) == key_of(ours), _names_id(heading) and _names_id(ours)
        left, right = set(found.theirs), set(found.ours)
        within = left <= right or right <= left
        once = len(left) == len(found.theirs) and len(right) == len(found.ours)
        if unique and not once:
            continue
        if all(map(_is_whole, right)):
            fits = within and ((same and (of_ids or once)) or (of_ids and left == right))
        else:
            fits = 2 * len(left & right) > min(len(left), len(right))
        if fits or (same and of_ids and _overlap_plainly(left, right)):
            return found
        if same and of_ids:
            raise InputError(
                f"Both files have a column {heading}, but {len(left - right):,} of the {len(left):,} values "
                f"in {coordinates.name} are not among the vectors', such as {min(left - right)[:30]!r}: "
                "write them alike, or remove that column to pair the rows by order."
            )
    return None


def _overlap_plainly(left: set[str], right: set[str]) -> bool:
    """Counting from 0 on one side and from 1 on the other also overlaps, and pairs every row wrongly."""
    shifted = all(map(_is_whole, left | right)) and len(left) == len(right)
    return not shifted and 2 * len(left & right) > min(len(left), len(right))


def _names_id(heading: str) -> bool:
    return bool(_ID_NAME.fullmatch(key_of(heading)))


def _is_whole(text: str) -> bool:
    return text.removeprefix("-").isdecimal()
