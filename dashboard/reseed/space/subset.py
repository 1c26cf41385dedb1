"""Which rows of a space are mapped. The whole space stays in memory for search."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.space import Space, columns_of, lookup_of
from reseed.space.folded import cell_texts
from reseed.space.order import is_alphabetical

KINDS = {
    "first": "The first",
    "sample": "A sample",
    "words": "A list of labels",
    "filter": "A filter",
    "near": "A word's neighbourhood",
}
MAPPED_WHOLE = 5_000  # rows; a larger space starts with a part
COMMON_WORDS = 1_000
SWEPT_WHOLE = 200_000  # rows; of more, the page sweeps a sample. Links rely on both numbers.
SWEPT_SAMPLE = 50_000


@dataclass(frozen=True)
class Subset:
    kind: str = "first"
    count: int = COMMON_WORDS
    """The most rows to take. A filter that matches more is sampled."""
    seed: int = 0
    column: str = ""
    values: tuple[str, ...] = ()
    """The labels of the list, the values of the filter, or the one word of the neighbourhood."""
    rows: tuple[int, ...] = ()
    """For "near", the row itself. Two more kinds are not offered as choices: the "rows" that a map made
    elsewhere shows, and those "picked" from a map of `count` rows. Their first value says how they were
    chosen, and any others are the labels that were asked for."""


class Chosen(NamedTuple):
    rows: Ints
    how: str
    """A few words, such as "the first 1,000"."""
    warnings: tuple[str, ...] = ()


def default_subset(space: Space) -> Subset:
    """Everything, if that is quick. Otherwise the first words, or a sample: tables are often sorted."""
    if (count := len(space.mappable)) <= MAPPED_WHOLE:
        return Subset("first", count)
    words = space.reading.format in ("word-text", "word-binary") and not is_alphabetical(space.labels or ())
    return Subset("first", COMMON_WORDS) if space.ranked or words else Subset("sample", MAPPED_WHOLE)


def rows_swept(n: int) -> int:
    """How many of n mapped rows the page sweeps. The others are placed by their neighbours."""
    return n if n <= SWEPT_WHOLE else SWEPT_SAMPLE


def choose(space: Space, subset: Subset) -> Chosen:
    """The rows that a subset stands for. They are all mappable, and are numbered as in the space."""
    if subset.count < 1:
        raise InputError(f"The number of rows must be 1 or more, not {subset.count}.")
    everything = space.mappable
    count = min(subset.count, len(everything))
    has_rows = subset.rows and 0 <= min(subset.rows) <= max(subset.rows) < len(space)
    match subset.kind:
        case "first" | "sample" if count == len(space):
            return Chosen(everything, "all rows")
        case "first" | "sample" if count == len(everything):
            return Chosen(everything, "all rows that can be mapped")
        case "first":
            return Chosen(everything[:count], "the most common" if space.ranked else "the first rows")
        case "sample":
            return Chosen(sample_of(everything, count, subset.seed), f"a sample, seed {subset.seed}")
        case "rows" if has_rows:
            rows, asked = _mappable(space, subset.rows), subset.values[1:]
            shown = {space.labels[row] for row in rows} if space.labels and asked else set()
            off = [word for word in asked if not {word, word.lower()} & shown]
            how = "".join(subset.values[:1]) or "rows on the map"
            return Chosen(rows, how, _left_out("on the opened map", off))
        case "picked" if has_rows:
            among = "".join(f": {how}" for how in subset.values[:1] if not how.startswith("all rows"))
            return Chosen(_mappable(space, subset.rows), f"picked from a map of {count:,}{among}")
        case "words":
            return _listed(space, subset.values)
        case "filter":
            return _filtered(space, subset)
        case "near":
            word, lookup = "".join(subset.values[:1]), lookup_of(space)
            row = int(_mappable(space, subset.rows[:1])[0]) if has_rows else lookup.row(word)
            near, _ = lookup.nearest(lookup.vectors_of([row])[0], count - 1, without=[row])
            return Chosen(np.concatenate([[row], near]), f"nearest to “{word}”")
    raise InputError(f"Rows can be chosen by {', '.join(KINDS)}, not by {subset.kind!r}.")


def sample_of(rows: Ints, count: int, seed: int) -> Ints:
    return (
        rows
        if len(rows) <= count
        else np.sort(np.random.default_rng(seed).choice(rows, count, replace=False))
    )


def _mappable(space: Space, asked: tuple[int, ...]) -> Ints:
    """Once each, in the order given."""
    rows = np.array(list(dict.fromkeys(asked)))
    if not len(rows := rows[~np.isin(rows, space.unmapped)]):
        raise InputError("The chosen rows have missing values, and cannot be mapped.")
    return rows


def _listed(space: Space, words: tuple[str, ...]) -> Chosen:
    if space.labels is None:
        raise InputError("These vectors have no labels, so rows cannot be chosen by a list.")
    found = {word: lookup_of(space).find(word) for word in words}
    rows = list(dict.fromkeys(row for row in found.values() if row is not None))
    unknown = [word for word, row in found.items() if row is None]
    if not rows:
        raise InputError("No label of the list is in this space.")
    return Chosen(np.array(rows), "a list", _left_out("in this space", unknown))


def _left_out(where: str, words: list[str]) -> tuple[str, ...]:
    named = ", ".join(words[:8]) + (f" and {len(words) - 8:,} more" if len(words) > 8 else "")
    return (f"Not {where}, and left out: {named}.",) if words else ()


def _filtered(space: Space, subset: Subset) -> Chosen:
    columns = columns_of(space)
    if subset.column not in columns:
        raise InputError(f"There is no metadata column “{subset.column}” to filter by.")
    column = columns[subset.column]
    codes, texts = cell_texts(column)
    as_pandas = column.astype(str).isin(subset.values)  # early links say "1.0"
    rows = np.flatnonzero(pd.Index(texts).isin(subset.values)[codes] | as_pandas)
    rows = np.setdiff1d(rows, space.unmapped, assume_unique=True)
    how = f"{subset.column} = {', '.join(subset.values)}"
    if not len(rows):
        raise InputError(
            f"No row{' that can be mapped' * bool(len(space.unmapped))} has {how}."
            if subset.values
            else "Choose at least one value to filter by."
        )
    sampled = f", sampled from its {len(rows):,}, seed {subset.seed}" if len(rows) > subset.count else ""
    return Chosen(sample_of(rows, subset.count, subset.seed), how + sampled)
