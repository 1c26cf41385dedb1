"""From a table to a space: which columns are the vectors, which the labels, and which metadata."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.prepare.text.sentences import embed_sentences
from reseed.sources import limits
from reseed.sources.corrections import ChoiceNeeded, Corrections, choose
from reseed.sources.pictures import split_pictures
from reseed.sources.table import leftovers, packed, roles
from reseed.sources.table.columns import Column, as_numbers, examine, stack_vectors
from reseed.sources.table.model import Table
from reseed.space import Space
from reseed.space.reading import Reading, listing

_WITH_UNIT = re.compile(r"\s*([$€£¥]\s?-?[\d.,]+|-?[\d.,]+\s?[^\d\s.,]{1,4})\s*")
_STRIP = 16  # columns that are written together, which fill one line of the processor's cache
_TOTALS = {"total", "totals", "grand total", "sum"}


def table_space(table: Table, corrections: Corrections, progress: Progress | None = None) -> Space:
    if not len(table):
        raise InputError("There are no rows of data: the table is empty.")
    limits.check_shape(len(table), len(table.columns) - 1)
    table, pictures = split_pictures(table)
    columns = examine_all(table)
    aside = roles.set_aside(list(columns.values()))
    warnings = list(table.warnings)
    if corrections.text_column is not None:
        text = columns[choose("text_column", corrections.text_column, list(columns), noun="column")]
        chosen, vectors = [], embed_sentences(text.texts(), progress=progress)
        label = text if corrections.label_column is None else pick_label(columns, corrections)
    else:
        chosen = _named_columns(columns, corrections) or _guessed_columns(
            columns, aside, corrections, warnings
        )
        vectors = _matrix(chosen, table, warnings)
        label = pick_label(columns, corrections, aside, used=chosen)
    labels = label.texts() if label else None
    used = {column.name for column in chosen}
    if label and labels and not roles.is_category(labels):
        used.add(label.name)
    reading = Reading(
        columns=tuple(columns),
        label_column=label.name if label else None,
        vector_columns=tuple(column.name for column in chosen),
        text_column=corrections.text_column,
        header=table.header,
        decimal=None if table.header is None else table.decimal,
    )
    metadata = metadata_frame((column for name, column in columns.items() if name not in used), aside)
    named = len(chosen) == vectors.shape[1] and not any(
        column.unnamed or column.name.isdigit() for column in chosen
    )
    names = reading.vector_columns if named else ()
    return _without_totals(
        Space(vectors, labels, metadata, warnings, reading=reading, dimension_names=names, pictures=pictures)
    )


def examine_all(table: Table) -> dict[str, Column]:
    of_text = table.header is not None
    return {
        name: examine(name, series, table.decimal, of_text=of_text) for name, series in table.columns.items()
    }


def pick_label(
    columns: dict[str, Column],
    corrections: Corrections,
    aside: dict[str, str] | None = None,
    used: Sequence[Column] = (),
) -> Column | None:
    if corrections.label_column == "":
        return None
    if corrections.label_column is not None:
        return columns[choose("label_column", corrections.label_column, list(columns), noun="column")]
    taken = set(used)
    free = [column for column in columns.values() if column not in taken]
    identifiers = [column for column in free if (aside or {}).get(column.name) == "identifier"]
    # Under a header, whole numbers without a heading are what is left of a filtered table's row counter.
    has_names = not all(column.unnamed for column in columns.values())
    return roles.guess_label(free, [column for column in identifiers if not (has_names and column.unnamed)])


def metadata_frame(columns: Iterable[Column], aside: dict[str, str]) -> pd.DataFrame:
    kept = {}
    for column in columns:
        if not (column.unnamed and (column.kind == "empty" or roles.is_counter(column))):
            values = column.as_metadata()
            kept[column.name] = values.astype("category") if aside.get(column.name) == "class" else values
    return pd.DataFrame(kept)


def _named_columns(columns: dict[str, Column], corrections: Corrections) -> list[Column]:
    names = list(columns)
    chosen: list[str] = []
    for wanted in corrections.vector_columns or ():
        first, _, last = wanted.partition(":")
        if wanted in columns:
            chosen.append(wanted)
        elif first in columns and last in columns:
            start, stop = sorted((names.index(first), names.index(last)))
            chosen += names[start : stop + 1]
        else:
            choose("vector_columns", wanted, names, noun="column")
    return [columns[name] for name in dict.fromkeys(chosen)]


def _guessed_columns(
    columns: dict[str, Column], aside: dict[str, str], corrections: Corrections, warnings: list[str]
) -> list[Column]:
    free = [column for name, column in columns.items() if name != corrections.label_column]
    if best := roles.guess_vector_column(free):
        leftovers.check([best], free, warnings)
        if best.packing:
            warnings.append(f"Read the base64 in {best.name} as {packed.TYPES[best.packing]}.")
        if others := [column.name for column in free if column.kind == "vector" and column is not best]:
            warnings.append(
                f"Took the vectors from {best.name}. The vector_columns option can name {listing(others)}."
            )
        return [best]
    chosen = [column for column in free if column.kind == "number" and column.name not in aside]
    chosen = chosen or [column for column in free if column.cells.dtype.kind == "b"]
    texts = [column for column in free if column.kind == "text"]
    leftovers.check(chosen, free, warnings)
    if not chosen or (len(chosen) == 1 and texts):
        raise _no_vectors(texts)
    if axes := [name for name, role in aside.items() if role == "map"]:
        warnings.append(
            f"Not used as dimensions, as they are a map of the data: {listing(axes)}. To judge that map, "
            f"open it as a map made elsewhere, or give --map {','.join(axes[:2])}."
        )
    left_out = [name for name, role in aside.items() if name != corrections.label_column and role != "map"]
    left_out += [column.name for column in texts if _holds_spoilt_numbers(column)]
    if left_out:
        warnings.append(
            f"Not used as dimensions, as they look like a counter, class or note: {listing(left_out)}. "
            "The vector_columns option can include them."
        )
    return chosen


def _holds_spoilt_numbers(column: Column) -> bool:
    """Numbers with units, or with so much text among them that the column counts as text."""
    first = column.cells.iloc[:50]
    with_units = sum(bool(_WITH_UNIT.fullmatch(str(cell))) for cell in first)
    plain = int(np.count_nonzero(~np.isnan(as_numbers(first, ".")[0])))
    return 2 * (with_units + plain) > len(first)


def _no_vectors(texts: list[Column]) -> InputError:
    if not texts:
        return InputError("No columns look like vectors: name them with the vector_columns option.")
    names = [column.name for column in sorted(texts, key=lambda column: roles.label_rank(column.key))]
    return ChoiceNeeded(
        f"There is text but no vectors: to embed a column with a sentence model, set the text_column "
        f"option to one of {listing(names)}, or to train word2vec on plain text, set the corpus option.",
        "text_column",
        names,
    )


def _matrix(chosen: list[Column], table: Table, warnings: list[str]) -> Floats:
    if len(chosen) == 1 and chosen[0].kind == "vector":
        return stack_vectors(chosen[0], table)
    limits.check_new(len(table), len(chosen))
    matrix = np.empty((len(table), len(chosen)), np.float32)
    strip = np.empty((min(_STRIP, len(chosen)), len(table)), np.float32)
    spoilt = []
    for position, column in enumerate(chosen):
        values, unreadable = column.values, list(column.unreadable)
        if column.kind != "number":
            values, unreadable = as_numbers(column.cells, table.decimal)
        if unreadable:
            row = unreadable[0]
            spoilt.append(f"{str(column.cells.iloc[row])[:30]!r} in {column.name} on {table.place(row)}")
            if np.isnan(values).all():
                raise InputError(f"{spoilt[-1]} is not a number: leave it out of the vector_columns option.")
        with np.errstate(over="ignore"):
            strip[position % _STRIP] = values
        if (position + 1) % _STRIP == 0 or position + 1 == len(chosen):
            matrix[:, position - position % _STRIP : position + 1] = strip[: position % _STRIP + 1].T
    if spoilt:
        warnings.append(f"Cells that are not numbers count as missing, such as {listing(spoilt, most=4)}.")
    return matrix


def _without_totals(space: Space) -> Space:
    if not space.labels or len(space) < 3 or space.labels[-1].strip(" :").lower() not in _TOTALS:
        return space
    if not np.isclose(np.nansum(space.vectors[:-1], axis=0), space.vectors[-1], rtol=1e-3, atol=1e-3).all():
        return space
    space.warnings.append("Dropped the last row, which holds the totals of the columns.")
    return space.take(np.arange(len(space) - 1))
