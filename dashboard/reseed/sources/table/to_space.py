"""From a table to a space: which columns are the vectors, which the labels, and which metadata."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.prepare.text.sentences import embed_texts
from reseed.sources import limits
from reseed.sources.corrections import ChoiceNeeded, Corrections, choose
from reseed.sources.pictures import split_pictures
from reseed.sources.table import barcodes, leftovers, packed, roles
from reseed.sources.table.bookkeeping import are_measurements, bookkeeping
from reseed.sources.table.columns import Column, as_numbers, examine, examine_all, stack_vectors
from reseed.sources.table.model import Table
from reseed.sources.table.other_columns import with_others
from reseed.space import Space
from reseed.space.reading import Advice, Reading, listing

_WITH_UNIT = re.compile(r"\s*([$€£¥]\s?-?[\d.,]+|-?[\d.,]+\s?[^\d\s.,]{1,4})\s*")
_STRIP = 16  # columns that are written together, which fill one line of the processor's cache
MOST_EMBEDDED_UNASKED = 20_000
"""Rows of text, which take a few minutes. More may be a corpus to train on, so the user is asked."""
_MOST_SCORES, _PHRASE_WORDS, _SENTENCE_WORDS = 5, 4, 8
_TOTALS = {"total", "totals", "grand total", "sum"}


def table_space(table: Table, corrections: Corrections, progress: Progress | None = None) -> Space:
    if not len(table):
        raise InputError("There are no rows of data: the table is empty.")
    limits.check_shape(len(table), len(table.columns) - limits.SPARE_COLUMNS)
    table, pictures = split_pictures(table)
    columns = examine_all(table)
    reading = Reading(
        columns=tuple(columns), header=table.header, decimal=None if table.header is None else table.decimal
    )
    unasked = not corrections.vector_columns and corrections.text_column is None
    if unasked and (cells := barcodes.cell_columns(list(columns.values()))):
        space = barcodes.transposed(cells, list(columns.values()))
        return replace(space, warnings=[*table.warnings, *space.warnings], reading=reading)
    aside = roles.set_aside(list(columns.values()))
    warnings = list(table.warnings)
    if corrections.text_column is not None:
        chosen = [columns[choose("text_column", corrections.text_column, list(columns), noun="column")]]
    else:
        chosen = _named_columns(columns, corrections) or _guessed_columns(
            columns, aside, corrections, warnings
        )
    if corrections.text_column is not None or (unasked and chosen[0].kind == "text"):
        text, chosen = chosen[0], []
        embedded = embed_texts(text.texts(), corrections.text_model, progress=progress)
        reading = replace(reading, text_column=text.name, text_model=embedded.model)
        space = Space(embedded.vectors, warnings=list(embedded.warnings), reading=reading)
        if corrections.label_column is None:
            corrections = replace(corrections, label_column=text.name)
    else:
        space = _numbers_space(chosen, table, reading, warnings)
    if table.as_written:
        exact = table.as_written(sorted(columns.keys() - space.reading.vector_columns))
        columns |= {name: examine(name, cells, table.decimal) for name, cells in exact.items()}
    space = replace(space, warnings=[*warnings, *space.warnings], pictures=pictures)
    return _without_totals(with_others(space, columns, aside, corrections, table.decimal, chosen))


def _numbers_space(chosen: list[Column], table: Table, reading: Reading, warnings: list[str]) -> Space:
    vectors, names = vectors_of(chosen, table, warnings), tuple(column.name for column in chosen)
    named = len(chosen) == vectors.shape[1] and not any(one.unnamed or one.name.isdigit() for one in chosen)
    return Space(vectors, reading=replace(reading, vector_columns=names), dimension_names=names * named)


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
    """The dimensions, the one column of vectors, or the one of text to embed. This adds to `aside`."""
    kept = (corrections.label_column, *(corrections.category_columns or ()))
    free = [column for name, column in columns.items() if name not in kept]
    if best := roles.guess_vector_column(free):
        leftovers.check([best], free, warnings)
        if best.packing:
            warnings.append(f"Read the base64 in {best.name} as {packed.TYPES[best.packing]}.")
        if others := [column.name for column in free if column.kind == "vector" and column is not best]:
            remedy = f". {{}} can name {listing(others)}."
            warnings.append(Advice(f"Took the vectors from {best.name}", remedy, "vector_columns"))
        return [best]
    has_y = any(column.key == "y" and column.kind == "number" for column in free)
    for column in free:
        if aside.get(column.name) == "class" and (are_measurements(column) or (has_y and column.key == "x")):
            del aside[column.name]
    chosen = number_columns(free, aside)
    texts = [column for column in free if column.kind == "text"]
    leftovers.check(chosen, free, warnings)
    notes = bookkeeping(chosen, free)
    measured = [column for column in chosen if column.name not in notes]
    fewest = 1 if corrections.category_columns else 2
    if fewest > 1 and (text := _text_to_embed(list(columns.values()), measured, warnings)):
        return [text]
    if not chosen or (len(chosen) < fewest and texts):
        raise _no_vectors(texts, chosen)
    if len(measured) < fewest:  # a year and one value are still a plot, but a code and one value are not
        headed = any(not column.unnamed for column in measured)  # or the code may be a large measurement
        notes = {name: role for name, role in notes.items() if role == "identifier" and headed}
    chosen = [column for column in chosen if column.name not in notes]
    aside |= notes
    if axes := [name for name, role in aside.items() if role == "map"]:
        warnings.append(
            f"Not used as dimensions, as they are a map of the data: {listing(axes)}. To judge that map, "
            f"open it as a map made elsewhere (with the command, --map {','.join(axes[:2])})."
        )
    left_out = [name for name, role in aside.items() if name not in kept and role != "map"]
    left_out += [column.name for column in texts if _holds_spoilt_numbers(column)]
    if left_out:
        fact = (
            f"Not used as dimensions, as they look like a counter, code, date or class: {listing(left_out)}"
        )
        warnings.append(Advice(fact, ". {} can include them.", "vector_columns"))
    return chosen


def number_columns(free: Sequence[Column], aside: dict[str, str]) -> list[Column]:
    chosen = [column for column in free if column.kind == "number" and column.name not in aside]
    return chosen or [column for column in free if column.cells.dtype.kind == "b"]


def _text_to_embed(columns: list[Column], measured: list[Column], warnings: list[str]) -> Column | None:
    """The longest prose, unless the numbers are more than a few scores of it, such as stars and a price."""
    if len(measured) > _MOST_SCORES or sum(map(roles.is_fractional, measured)) > 1:
        return None
    prose = roles.prose_columns(columns, _SENTENCE_WORDS if len(measured) > 1 else _PHRASE_WORDS)
    if not prose or len(prose[0].cells) > MOST_EMBEDDED_UNASKED:
        return None
    for option, others in (("text_column", prose[1:]), ("vector_columns", measured * (len(measured) > 1))):
        if names := listing([column.name for column in others]):
            warnings.append(
                Advice(f"Embedded the text of {prose[0].name}", f". {{}} can name {names}.", option)
            )
    return prose[0]


def _holds_spoilt_numbers(column: Column) -> bool:
    """Numbers with units, or with so much text among them that the column counts as text."""
    first = column.cells.iloc[:50]
    with_units = sum(bool(_WITH_UNIT.fullmatch(str(cell))) for cell in first)
    plain = int(np.count_nonzero(~np.isnan(as_numbers(first, ".")[0])))
    return 2 * (with_units + plain) > len(first)


def _no_vectors(texts: list[Column], chosen: list[Column]) -> InputError:
    if not texts:
        return InputError(Advice("No columns look like vectors", ": name them with {}.", "vector_columns"))
    names = [column.name for column in sorted(texts, key=lambda column: roles.label_rank(column.key))]
    other, option = "to train word2vec on plain text", "corpus"
    if chosen:
        other, option = f"to map {chosen[0].name} together with some categories", "category_columns"
    remedy = f": {other}, set {{}}, or to embed a column of text, set {{}} to one of {listing(names)}."
    return ChoiceNeeded(
        Advice("There is text but no vectors", remedy, option, "text_column"), "text_column", names
    )


def vectors_of(chosen: list[Column], table: Table, warnings: list[str]) -> Floats:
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
                raise InputError(
                    Advice(f"{spoilt[-1]} is not a number", ": leave it out of {}.", "vector_columns")
                )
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
