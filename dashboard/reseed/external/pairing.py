"""Decide which row of the vectors each point of a foreign map stands for."""

import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import finite_rows
from reseed.errors import InputError
from reseed.external.coordinates import Coordinates
from reseed.external.identifiers import SharedId, shared_id
from reseed.sources.as_released import as_released
from reseed.sources.table.roles import is_category
from reseed.space import Space


@dataclass(frozen=True, eq=False)
class Paired:
    name: str
    points: Floats
    """One row for each row of the space, with NaN where the map does not show it."""
    matched: str
    """"by label", "by order", "by row", or by the heading of a column of ids."""
    warnings: tuple[str, ...]

    @property
    def rows(self) -> Ints:
        """The rows of the space that are on the map."""
        return np.flatnonzero(np.isfinite(self.points).all(axis=1))


def pair(coordinates: Coordinates, space: Space) -> Paired:
    """By label or id where both sides name their points, and otherwise by order.

    A map that lacks just the rows with missing values, as after `dropna`, is paired with the others.
    """
    rows = _rows_counted(coordinates, space)
    if rows is None or len(rows) == len(space):
        return _pair(coordinates, space)
    paired = _pair(coordinates, space.take(rows))
    points = np.full((len(space), paired.points.shape[1]), np.nan, paired.points.dtype)
    points[rows] = paired.points
    return replace(paired, points=points)


def _rows_counted(coordinates: Coordinates, space: Space) -> Ints | None:
    """The rows that the map's order or numbers refer to, if it skips some."""
    count = len(coordinates.points)
    if coordinates.counts_kept_rows:
        return next((rows for _, rows in as_released(space) if rows.min() >= 0), None)
    if coordinates.rows is not None or _in_order(count, space) is not None:
        return None
    complete = np.flatnonzero(finite_rows(space.stored))
    return next((rows for rows in (space.mappable, complete) if len(rows) == count), None)


def _pair(coordinates: Coordinates, space: Space) -> Paired:
    in_order, key = _in_order(len(coordinates.points), space), _key(coordinates, space)
    notes: list[str] = []
    rows = coordinates.rows
    if (
        in_order is None
        and rows is not None
        and len(set(rows)) == len(rows)
        and 0 <= rows.min() <= rows.max() < len(space)
    ):
        found, matched = np.full(len(space), -1), "by row"
        found[rows] = np.arange(len(rows))
    elif ids := _better_than(key, coordinates, space):
        same = in_order is not None and [ids.theirs[row] for row in in_order] == ids.ours
        found = in_order if same else _by_label(ids.theirs, ids.ours, coordinates.name, notes)  # type: ignore[assignment]
        matched = f"by {ids.heading}"
    elif key is None or space.labels is None:
        _refuse_strangers(coordinates, space)
        if in_order is None:
            raise InputError(_other_length(coordinates, space))
        found, matched = in_order, "by order"
    elif in_order is not None and [key[row] for row in in_order] == space.labels:
        found, matched = in_order, "by order" if is_category(space.labels) else "by label"
    else:
        found, matched = _by_label(key, space.labels, coordinates.name, notes), "by label"
    points = np.where(found[:, None] >= 0, coordinates.points[found], np.float32("nan"))
    if blank := np.count_nonzero(((found >= 0) & ~np.isfinite(points).all(axis=1))[space.mappable]):
        notes.append(f"In {coordinates.name}, {blank:,} of the rows have no coordinates.")
    points[space.unmapped] = np.nan
    return Paired(coordinates.name, points, matched, (*coordinates.warnings, *notes))


def _better_than(key: list[str] | None, coordinates: Coordinates, space: Space) -> SharedId | None:
    """A column of ids, if the labels are missing or are classes, or if some repeat and the ids do not."""
    if key is None or is_category(key):
        return shared_id(coordinates, space)
    if all(len(set(labels)) == len(labels) for labels in (key, space.labels or [])):
        return None
    with suppress(InputError):  # ids that do not match are no reason to refuse labels that mostly do
        if ids := shared_id(coordinates, space, unique=True):
            labels, ours = (
                dict(zip(ids.theirs, key, strict=True)),
                zip(ids.ours, space.labels or [], strict=True),
            )
            # Each file may have numbered its own rows, and the labels then contradict the ids.
            agree = [labels[id] == label for id, label in ours if id in labels]
            return ids if 2 * sum(agree) > len(agree) else None
    return None


def _in_order(count: int, space: Space) -> Ints | None:
    """Each row's place in a table of `count` rows: the space itself, or one that it was taken from."""
    if count == len(space):
        return np.arange(count)
    return next((rows for total, rows in space.lineage if total == count), None)


def _key(coordinates: Coordinates, space: Space) -> list[str] | None:
    """The map's first column that holds the space's labels: most of the shorter of the two are shared."""
    own = set(space.labels or ())
    alike = {_plain(label): label for label in own} if coordinates.keys else {}
    if len(alike) < len(own):  # spaces or accents tell some labels apart, as in a tokenizer's vocabulary
        alike = {}
    for names in coordinates.keys.values():
        key = [alike.get(_plain(name), name) for name in names]
        shared = 2 * len(own.intersection(key)) > min(len(own), len(set(key)))
        if shared and _same_kind(key, space.labels or []):
            return key
    return None


def _same_kind(key: list[str], labels: list[str]) -> bool:
    """A vocabulary holds numbers and clusters' names by chance, and any two sets of classes share numbers."""
    numbered, classes = _is_numbered(key), is_category(key)
    return numbered == _is_numbered(labels) and classes == is_category(labels) and not (numbered and classes)


def _is_numbered(labels: list[str]) -> bool:
    return 2 * sum(map(str.isdigit, labels)) > len(labels)


def _plain(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip()


def _refuse_strangers(coordinates: Coordinates, space: Space) -> None:
    """Classes or numbers on one side say nothing against pairing by order. Other names do."""
    names = next(iter(coordinates.keys.values()), None)
    if not names or not space.labels or is_category(names) or is_category(space.labels):
        return
    if _is_numbered(names) and not _is_numbered(space.labels):
        return
    shared = len(set(names) & set(space.labels))
    raise InputError(
        f"{'Only ' + format(shared, ',') if shared else 'None'} of the {len(names):,} labels in "
        f"{coordinates.name} ({_some(names)}) are among those of the vectors ({_some(space.labels)}): "
        "spell them alike, or remove those labels to pair the rows by order."
    )


def _by_label(key: list[str], labels: list[str], name: str, notes: list[str]) -> Ints:
    """For each row of the space its place in the map, or -1. A label that repeats places no row."""
    theirs, ours = Counter(key), Counter(labels)
    repeated = [label for label in theirs if ours[label] and max(ours[label], theirs[label]) > 1]
    places = {label: place for place, label in enumerate(key) if theirs[label] == ours[label] == 1}
    if sum(theirs[label] for label in repeated) > len(places):
        raise InputError(
            f"The labels in {name} repeat ({_some(repeated)}) and do not come in the order of the vectors, "
            "so the rows cannot be paired: give each row a label of its own, or keep the vectors' order."
        )
    if repeated:
        notes.append(f"Left out {len(repeated):,} of the labels in {name}, which repeat: {_some(repeated)}.")
    if unknown := [label for label in theirs if not ours[label]]:
        notes.append(
            f"Left out {len(unknown):,} of the labels in {name}, which have no vector: {_some(unknown)}."
        )
    return np.array([places.get(label, -1) for label in labels])


def _other_length(coordinates: Coordinates, space: Space) -> str:
    taken = f", taken from {space.lineage[-1][0]:,}" if space.lineage else ""
    problem = (
        f"There are {len(space):,} vectors{taken}, but {len(coordinates.points):,} points in "
        f"{coordinates.name}, and no labels in common to pair them by: give one point for each vector, "
        "in the same order, or the same labels on both sides."
    )
    blank = np.flatnonzero(~np.isfinite(coordinates.points).all(axis=1))
    return " ".join(
        [problem, *(f"Its row {row + 1} has no coordinates." for row in blank[:1]), *coordinates.warnings]
    )


def _some(labels: list[str]) -> str:
    return ", ".join([repr(label[:30]) for label in labels[:3]] + ["..."] * (len(labels) > 3))
