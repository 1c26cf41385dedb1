"""Read new rows as the old ones were read, check that they are the same kind, and put them under those."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed._util.matrices import Matrix, dense, sample_rows, stacked, values_of
from reseed.errors import InputError
from reseed.names.identity import grown_from
from reseed.pictures import Pictures
from reseed.pictures.stores import Chain
from reseed.prepare.bits import Bits
from reseed.prepare.counts import Counts, are_logged
from reseed.prepare.text.sentences import embed_texts
from reseed.sources import ChoiceNeeded, load, oddities
from reseed.space import Space, columns_of
from reseed.space.genes import Genes
from reseed.space.preparation import Preparation
from reseed.space.reading import Advice, listing, without_options
from reseed.space.written import Written

OLD = "old rows"
"""In the joined space's last column, which has its source's name for each new row."""
_FAMILY = 3  # headings such as dim_0, dim_1, dim_2


def load_like(old: Space, source: Any, labels: Any = None, **how: Any) -> Space:
    """New rows from anything that `reseed.load` takes, or from one vector. `how` goes to `load`."""
    if isinstance(source, Space):
        return load(source, labels, **_unprepared(old) if source.prepared_by is None else {})
    if isinstance(source, list | tuple | np.ndarray | pd.Series) and len(source):
        first = next(iter(source))
        if isinstance(first, str) and old.reading.text_column is not None:
            source = pd.Series(source).to_frame(old.reading.text_column)
        elif isinstance(first, int | float | np.number) and len(source) == old.shape[1]:
            source = pd.DataFrame([source]) if isinstance(source, pd.Series) else np.asarray([source])
    return read_like(old, lambda **options: load(source, labels, **how, **options))


def read_like(old: Space, read: Callable[..., Space]) -> Space:
    """A few rows are too little to guess from, so `read` is given the choices that were made for `old`."""
    reading = old.reading
    if reading.corpus:
        raise InputError("These vectors were trained on a text, so other words have no place among them.")
    options = _unprepared(old) | {
        "entry": reading.entry,
        "label_column": reading.label_column,
        "vector_columns": reading.vector_columns or None,
        "text_column": reading.text_column,
        "text_model": reading.text_model,
        "day_first": reading.day_first,
    }
    while True:
        try:
            new = read(**options)
        except ChoiceNeeded as error:
            if not options.get(error.option):
                raise InputError(f"In the new rows: {without_options(str(error))}") from error
            if error.option in ("vector_columns", "text_column") and _has_headings(old):
                wanted = reading.vector_columns or [str(reading.text_column)]
                raise _lacking(
                    [name for name in wanted if name not in error.choices], error.choices
                ) from error
            options[error.option] = None  # another sheet, no labels, or dimensions that go by their order
        except InputError as error:
            raise InputError(f"In the new rows: {without_options(str(error))}") from error
        else:  # what holds for the old rows' preparation is said once they are joined
            idle = oddities.warnings_about(new)
            said = (text for text in new.warnings if not isinstance(text, Advice) or text.fact)
            return replace(new, warnings=[without_options(text) for text in said if text not in idle])


def _unprepared(old: Space) -> dict[str, Any]:
    """The old rows' preparation will replace this one, which only lets the same blanks through."""
    return {"prepare": "standardize" if old.reading.prepare == "standardize" else "none"}


def _has_headings(old: Space) -> bool:
    return bool(old.dimension_names) or old.reading.text_column is not None


def _lacking(names: Sequence[str], present: Sequence[str], noun: str = "column") -> InputError:
    return InputError(
        f"The new rows lack the {noun}{'s' * (len(names) > 1)} {listing(names)}, by which the old rows are "
        f"mapped. They have {listing(present, most=12) or 'no other'}: give them the same {noun}s."
    )


def joined(old: Space, *batches: Space) -> Space:
    """The rows of `old` and then the new ones, all with the old rows' preparation.

    Raises `InputError` if the new rows have other columns or dimensions, or none of them can be mapped.
    """
    preparation, parts, warnings = old.prepared_by or Preparation(), [old], list(old.warnings)
    for new in batches:
        stored = _vectors_like(old, new)
        _check_kind(old, new, stored)
        unmapped = np.flatnonzero(~preparation.usable(stored))
        if len(unmapped) == len(new):
            raise InputError("None of the new rows can be mapped: their values are missing or not finite.")
        parts.append(replace(new, stored=stored, unmapped=unmapped))
        left_out = f"{len(unmapped):,} of its {len(new):,} rows cannot be mapped, and have no group."
        warnings += [f"In {new.name}: {text}" for text in (*new.warnings, *[left_out] * bool(len(unmapped)))]
    starts = np.cumsum([0, *map(len, parts)])
    stored = stacked([part.stored for part in parts], like=parts[0].stored)
    space = replace(
        old,
        stored=stored,
        labels=old.labels and [label for part in parts for label in _labels(old, part)],
        metadata=_metadata(parts),
        warnings=list(dict.fromkeys(warnings)),
        maps={},
        genes=_genes(parts, stored),
        pictures=_pictures(parts),
        lineage=(),
        index=None,
        written=_written(parts),
        unmapped=np.concatenate([part.unmapped + start for part, start in zip(parts, starts, strict=False)]),
    )
    return grown_from(space, old)


# The vectors


def _vectors_like(old: Space, new: Space) -> Matrix:
    """The new rows' vectors, in the old rows' dimensions and order."""
    ours, theirs = old.reading, new.reading
    if ours.text_column is not None and (ours.text_column, ours.text_model) != (
        theirs.text_column,
        theirs.text_model,
    ):
        if (texts := _columns(new).get(ours.text_column)) is not None:
            return embed_texts(_texts(texts), ours.text_model).vectors
        if theirs.columns:
            raise _lacking([ours.text_column], theirs.columns)
    if ours.text_column is None and theirs.text_column is not None:
        raise InputError(
            "The new rows are texts, but the old ones came as vectors: embed the texts with the same model."
        )
    stored, wanted, names = new.stored, old.dimension_names, new.dimension_names
    # Read by the old headings, a wider model's vectors would pass with their last dimensions cut off.
    stems = Counter(map(_stem, ours.vector_columns))
    width = old.shape[1] + sum(
        stems[_stem(name)] >= _FAMILY for name in {*theirs.columns} - {*ours.columns} if not old.genes
    )
    if wanted and names and wanted != names:
        stored = _by_heading(new, wanted, "gene" if old.genes else "column")
    if stored.shape[1] != old.shape[1]:
        width = stored.shape[1]
    if width != old.shape[1]:
        raise InputError(
            f"The new rows have {width:,} dimensions, but the old ones have {old.shape[1]:,}: "
            "give vectors from the same model, or the same columns."
        )
    return stacked([stored], like=old.stored)


def _stem(heading: str) -> str:
    return re.sub(r"\d+", "0", heading)


def _by_heading(new: Space, wanted: Sequence[str], noun: str) -> Matrix:
    """A column of numbers will do even if the new rows were read without it among their dimensions."""
    stored, names = new.stored, list(new.dimension_names)
    aside = {name: cells for name, cells in columns_of(new).items() if name in wanted and name not in names}
    if aside:
        numbers = [pd.to_numeric(cells.astype(object), errors="coerce") for cells in aside.values()]
        stored, names = np.column_stack([dense(stored), *numbers]).astype(np.float32), [*names, *aside]
    places = _places(wanted, names)
    if (places < 0).any():
        raise _lacking([wanted[place] for place in np.flatnonzero(places < 0).tolist()], names, noun)
    return stored[:, places]


def _places(wanted: Sequence[str], names: Sequence[str]) -> Ints:
    """Each wanted name's place, or -1. A symbol that several genes share is matched in order."""

    def numbered(texts: Sequence[str]) -> pd.MultiIndex:
        series = pd.Series(list(texts), dtype=object)
        return pd.MultiIndex.from_arrays([series, series.groupby(series).cumcount()])

    return numbered(names).get_indexer(numbered(wanted))


def _check_kind(old: Space, new: Space, stored: Matrix) -> None:
    """The old rows' preparation would make nonsense of another kind of number, and say nothing."""
    preparation = getattr(old.prepared_by, "numbers", old.prepared_by)
    if lacking := [name for name in old.reading.category_columns if name not in _columns(new)]:
        raise _lacking(lacking, new.reading.columns)
    values = values_of(sample := sample_rows(stored))
    values = values[np.isfinite(values)]
    if isinstance(preparation, Bits) and not np.isin(values + preparation.offset, np.arange(256)).all():
        low = -preparation.offset
        raise InputError(f"The old rows are packed bits, from {low} to {low + 255}. The new rows are not.")
    if isinstance(preparation, Counts) and values.any():
        kinds = "raw counts", "logarithms of counts"
        ours, theirs = kinds[preparation.total is None], kinds[are_logged(sample)]
        if ours != (theirs := "scaled values" if values.min() < 0 else theirs):
            raise InputError(f"The old rows are {ours}, but the new ones are {theirs}: give {ours}.")


# Everything else about the rows


def _columns(space: Space) -> dict[str, "pd.Series[Any]"]:
    """With the labels, which are among the metadata only where they repeat."""
    heading = space.reading.label_column
    labels = {heading: pd.Series(space.labels, dtype=object)} if heading and space.labels else {}
    return labels | columns_of(space)


def _texts(cells: "pd.Series[Any]") -> list[str]:
    return cells.astype(object).where(cells.notna(), "").map(str).tolist()


def _labels(old: Space, part: Space) -> list[str]:
    heading = old.reading.label_column
    if heading != part.reading.label_column and heading in (columns := columns_of(part)):
        return _texts(columns[heading])
    elsewhere = heading in columns_of(old) and part.reading.label_column not in (None, heading)
    return part.labels if part.labels and not elsewhere else [""] * len(part)


def _metadata(parts: Sequence[Space]) -> pd.DataFrame:
    """The columns of all the parts, and a last one that says which part each row is from."""
    old, tables = parts[0], [_columns(part) for part in parts]
    taken = {*old.reading.vector_columns, old.reading.label_column} - {*columns_of(old)}
    headings = {str(heading): heading for heading in old.metadata} | {
        name: name for part in parts[1:] for name in columns_of(part) if name not in {*taken, *tables[0]}
    }
    columns = {
        heading: _one_column([own.get(name) for own in tables], parts) for name, heading in headings.items()
    }
    last = "added"
    while last in headings or last in old.reading.columns:
        last = f"reseed_{last}"
    names = [OLD, *("new rows" if len(parts) == 2 else part.name for part in parts[1:])]
    columns[last] = pd.Series(np.repeat(names, [len(part) for part in parts]), dtype="category")
    table = pd.DataFrame(columns)
    table.attrs["added"] = last
    return table


def _one_column(pieces: Sequence["pd.Series[Any] | None"], parts: Sequence[Space]) -> "pd.Series[Any]":
    """It keeps its first piece's type where it can. A part that lacks the column has blanks."""
    first = next(piece for piece in pieces if piece is not None)
    classes = isinstance(first.dtype, pd.CategoricalDtype)
    blank = first.iloc[:0].convert_dtypes() if first.dtype.kind in "iub" else first.iloc[:0]
    filled = [
        blank.reindex(range(len(part))) if piece is None or piece.isna().all() else piece
        for piece, part in zip(pieces, parts, strict=True)
    ]
    column = pd.concat([one.astype(object) if classes else one for one in filled], ignore_index=True)
    if column.dtype == object and pd.api.types.infer_dtype(column) in ("mixed-integer", "mixed"):
        column = column.map(str, na_action="ignore")  # numbers in one file and text in the other
    return column.astype("category") if classes else column


def _written(parts: Sequence[Space]) -> Written | None:
    """Cells as written are kept for a column if every part that has it wrote its numbers alike."""
    if len({(part.reading.header is None, part.reading.decimal or ".") for part in parts}) > 1:
        return None
    kept = [dict(part.written.items()) if part.written else {} for part in parts]
    columns = {}
    for name in dict.fromkeys(name for own in kept for name in own):
        if all(
            name in own or name not in part.reading.columns for own, part in zip(kept, parts, strict=True)
        ):
            columns[name] = _one_column([own.get(name) for own in kept], parts)
    return Written(columns)


def _genes(parts: Sequence[Space], stored: Matrix) -> Genes | None:
    if (genes := parts[0].genes) is None:
        return None
    if genes.names == parts[0].dimension_names and genes.entry == (parts[0].reading.entry or genes.entry):
        return replace(genes, values=stored)
    pieces = []
    for part in parts:
        if part.genes is None or ((places := _places(genes.names, part.genes.names)) < 0).any():
            return None
        pieces.append(part.genes.values[:, places])
    return replace(genes, values=stacked(pieces, like=pieces[0]))


def _pictures(parts: Sequence[Space]) -> Pictures | None:
    if parts[0].pictures is None:
        return None
    stores = [part.pictures.store if part.pictures else None for part in parts]
    items = [part.pictures.items if part.pictures else np.zeros(len(part), np.int64) for part in parts]
    return Pictures(Chain(stores), np.concatenate([own * len(parts) + i for i, own in enumerate(items)]))
