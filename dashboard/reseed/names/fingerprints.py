"""How single rows are known again in an edited file: by an id or a label, or else by their content.

Saved names hold these hashes, so what goes into them must never change.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed._util.matrices import Matrix, is_sparse
from reseed.space import Space, columns_of

BYTES = 6  # in a hash; among a million rows, a row is mistaken for another once in 300 million times
LABEL, ID, TEXT, VALUES, VECTOR = "label", "id", "text", "values", "vector"
Recipe = tuple[str, ...]
"""What is hashed: one of the kinds above, and then its columns' headings, or a vector's length."""
Hashes = np.ndarray[Any, np.dtype[np.uint64]]

_MOST_RECIPES, _MOST_HEADINGS = 6, 200
_TIE_BREAKERS = 10  # columns
_BLOCK_VALUES = 1 << 18
_ID_HEADING = re.compile(r"(?i:(.*[\W_])?(id|uid|uuid|key|barcode))|.*[a-z]I[Dd]")


@dataclass(frozen=True, eq=False)
class Fingerprints:
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Rising."""
    hashes: Mapping[Recipe, Hashes] = field(default_factory=dict)
    """One for each of the rows, or 0 where there is none. The latest recipe comes first."""


class Found(NamedTuple):
    places: Ints
    """For each row of the fingerprints, its row in the space, or -1."""
    by_content: int
    """How many rows have their content in the space."""


class _Column(NamedTuple):
    """A recipe's result for a whole space."""

    hashes: Hashes
    """0 for an id that is blank or repeated. Copies of one content are numbered, so that they differ."""
    content: Hashes | None = None
    """The same for copies. None for ids and labels."""
    counts_rows: bool = False
    """Whether the ids are like 1, 2, 3, which any two tables share and an edit may renumber."""


_COLUMNS: WeakKeyDictionary[Space, dict[Recipe, _Column | None]] = WeakKeyDictionary()


def fingerprints_of(space: Space, rows: Ints, earlier: Fingerprints) -> Fingerprints:
    """Those of some rising rows. Rows past the space's end, and recipes that it lacks, keep the `earlier`."""
    present, hashes = rows < len(space), dict[Recipe, Hashes]()
    places = pd.Index(earlier.rows).get_indexer(pd.Index(rows))
    for recipe in dict.fromkeys([*_recipes(space), *earlier.hashes]):
        own = np.zeros(len(rows), np.uint64)
        if recipe in earlier.hashes:
            own[places >= 0] = earlier.hashes[recipe][places[places >= 0]]
        if column := _column(space, recipe):
            own[present] = column.hashes[rows[present]]
        if own.any() and len(hashes) < _MOST_RECIPES:
            hashes[recipe] = own
    return Fingerprints(rows, hashes)


def of_labels(labels: Mapping[int, str]) -> Fingerprints:
    rows = sorted(labels)
    return Fingerprints(np.array(rows, np.int64), {(LABEL,): _unique([labels[row] for row in rows])})


def find(prints: Fingerprints, space: Space, *, trust_counters: bool = False) -> Found:
    """Where the rows are in a space. Ids and labels come first, unless the content contradicts them."""
    ids: list[tuple[Ints, _Column]] = []
    contents: list[tuple[Ints, Hashes]] = []
    for recipe, hashes in prints.hashes.items():
        if column := _column(space, recipe):
            places = _places(hashes, column.hashes)
            if column.content is None:
                ids.append((places, column))
            else:
                contents.append((places, column.content))
    contents.sort(key=lambda pair: -np.count_nonzero(pair[0] >= 0))
    believed = []
    for places, column in ids:
        agree = np.empty(0, bool)
        for alike, content in contents[:1]:
            both = (places >= 0) & (alike >= 0)
            agree = content[places[both]] == content[alike[both]]
        if not len(agree):
            believed += [places] * (trust_counters or not column.counts_rows)
        elif agree.mean() >= (1 if column.counts_rows else 0.5):
            believed.append(places)
    found = np.full(len(prints.rows), -1)
    for places in (*believed, *(places for places, _ in contents)):
        free = (found < 0) & ~np.isin(places, found)
        found[free] = places[free]
    return Found(found, max((int(np.count_nonzero(places >= 0)) for places, _ in contents), default=0))


def shares_columns(prints: Fingerprints, space: Space) -> bool:
    """False if the rows were in a table of which this space has none of the dimensions."""
    headings = {heading for kind, *own in prints.hashes if kind == VALUES for heading in own}
    return not headings or not headings.isdisjoint({*space.dimension_names, *columns_of(space)})


def _places(wanted: Hashes, hashes: Hashes) -> Ints:
    """A hash that is wanted twice finds one row once."""
    _, asked, rows = np.intersect1d(wanted, hashes, return_indices=True)
    places = np.full(len(wanted), -1)
    places[asked] = rows
    return np.where(wanted == 0, -1, places)


def _recipes(space: Space) -> list[Recipe]:
    """A table's content goes by its headings, so that it outlasts a new column. A text's vector can vary."""
    headings = space.dimension_names
    content: Recipe = (VECTOR, str(space.shape[1]))
    if space.reading.text_column is not None:
        content = (TEXT, space.reading.text_column)
    elif 0 < len(set(headings)) == len(headings) <= _MOST_HEADINGS and not is_sparse(space.stored):
        content = (VALUES, *headings)
    ids = [(ID, heading) for heading in columns_of(space) if _ID_HEADING.fullmatch(heading)]
    return [*ids[:2], (LABEL,), content]


def _column(space: Space, recipe: Recipe) -> _Column | None:
    """None if the space lacks what the recipe needs."""
    known = _COLUMNS.setdefault(space, {})
    if recipe not in known:
        known[recipe] = _computed(space, *recipe)
    return known[recipe]


def _computed(space: Space, kind: str, *headings: str) -> _Column | None:
    if kind in (VECTOR, VALUES):
        whole = kind == VECTOR and headings == (str(space.shape[1]),)
        matrix = space.stored if whole else _values(space, headings) if kind == VALUES else None
        return None if matrix is None else _numbered(_row_hashes(matrix), space)
    texts = space.labels if kind == LABEL or headings == (space.reading.label_column,) else None
    if texts is None and headings and (cells := columns_of(space).get(headings[0])) is not None:
        texts = cells.astype(str).where(cells.notna(), "").tolist()
    if texts is None:
        return None
    if kind == TEXT:
        return _numbered(_text_hashes(texts), space)
    return _Column(_unique(texts), counts_rows=_counts_rows(texts))


def _values(space: Space, headings: Sequence[str]) -> Matrix | None:
    """These columns of numbers, whether or not they are dimensions now."""
    if tuple(headings) == space.dimension_names:
        return space.stored
    dimensions = (
        {} if is_sparse(space.stored) else dict(zip(space.dimension_names, space.stored.T, strict=False))
    )
    others = {name: cells for name, cells in columns_of(space).items() if name in headings}
    columns = {name: pd.to_numeric(cells, errors="coerce").astype(float) for name, cells in others.items()}
    columns |= dimensions
    return np.column_stack([columns[name] for name in headings]) if columns.keys() >= {*headings} else None


def _row_hashes(matrix: Matrix) -> Hashes:
    """The sum of each float32's bits times a fixed random number for its column, modulo 2**64."""

    def bits(values: Any) -> Hashes:
        with np.errstate(over="ignore", invalid="ignore"):
            plain = np.where(np.isnan(values), np.nan, values).astype(np.float32) + np.float32(0)  # not -0
        return plain.view(np.uint32).astype(np.uint64)

    rows, width = matrix.shape
    weights = np.frombuffer(hashlib.shake_256(b"reseed").digest(8 * width), "<u8") | np.uint64(1)
    step, parts = max(1, _BLOCK_VALUES // width), []
    for start in range(0, rows, step):
        block = matrix[start : start + step]
        if is_sparse(block):
            sums = np.cumsum(np.append(np.uint64(0), bits(block.data) * weights[block.indices]))
            parts.append(np.diff(sums[block.indptr]))
        else:
            parts.append(bits(block) @ weights)
    return np.concatenate(parts)


def _numbered(content: Hashes, space: Space) -> _Column:
    """Copies are numbered in the order of their other cells, so that sorting the file changes no number."""
    copies = np.flatnonzero(pd.Series(content).duplicated(keep=False))
    others = [
        cells.iloc[copies].astype(str).tolist() for cells in [*columns_of(space).values()][:_TIE_BREAKERS]
    ]
    others = [[space.labels[row] for row in copies], *others] if space.labels else others
    copies = copies[sorted(range(len(copies)), key=lambda place: [cells[place] for cells in others])]
    numbers = np.ones(len(content), np.uint64)
    numbers[copies] += pd.Series(content[copies]).groupby(content[copies]).cumcount().to_numpy(np.uint64)
    return _Column(_shortened(content + numbers), content)


def _unique(texts: Sequence[str]) -> Hashes:
    hashes = _text_hashes(texts)
    useless = pd.Series(hashes).duplicated(keep=False).to_numpy() | (hashes == _text_hashes([""]))
    return np.where(useless, np.uint64(0), _shortened(hashes))


def _text_hashes(texts: Iterable[str]) -> Hashes:
    encoded = (text.strip().encode(errors="replace") for text in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in encoded), "<u8")


def _shortened(hashes: Hashes) -> Hashes:
    return (hashes * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - 8 * BYTES)


def _counts_rows(texts: Sequence[str]) -> bool:
    """Whether they differ mostly in numbers that lie close together, as "item 1" and "item 2" do."""
    some = [text[:100] for text in texts[:2_000]]
    numbers = [int("".join(re.findall("[0-9]", text)) or 0) for text in some]
    stems = {re.sub("[0-9]", "", text) for text in some}
    return 2 * len(stems) <= len(some) and max(numbers) - min(numbers) < 10 * len(texts)
