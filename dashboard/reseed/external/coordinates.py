"""Find two coordinates for each point in a file, in Python data, or in the source of the vectors."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.errors import InputError
from reseed.sources.corrections import ChoiceNeeded, Corrections
from reseed.sources.io.files import File
from reseed.sources.memory import python_space
from reseed.sources.opening import open_file
from reseed.sources.table.columns import as_texts
from reseed.space import Space, columns_of
from reseed.space.reading import Advice, listing, without_options

_AXIS = re.compile(r"(?P<first>[xyz])[\W_]+(?P<rest>\D+)|(?P<stem>.*?)(?P<last>[xyz]|\d+|one|two)", re.S)
_TWO_AXES = (["x", "y"], ["0", "1"], ["1", "2"], ["one", "two"])
_KEEP_TWO = "keep only the map's two columns, and its labels"


@dataclass(frozen=True, eq=False)
class Coordinates:
    name: str
    points: Floats
    """One row for each row of the source, so a point that the map leaves out is still there, as NaN."""
    keys: Mapping[str, list[str]] = field(default_factory=dict)
    """The columns that might name the points, with the likeliest first."""
    warnings: tuple[str, ...] = ()
    rows: Ints | None = None
    """Each point's row of the vectors, which Reseed's own export of unlabelled data gives."""
    counts_kept_rows: bool = False
    """Whether it is an export of version 1, whose row numbers skip the rows with missing values."""


def read_coordinates(given: Any, space: Space) -> Coordinates:
    """From a path, an array or a DataFrame, or from the name of a map that came with `space`."""
    if isinstance(given, list | tuple) and given and all(isinstance(name, str) for name in given):
        return _own_columns(space, list(given))
    if not isinstance(given, str | os.PathLike):
        return _coordinates("the given map", _explained("the map", python_space, given, Corrections()))
    path = Path(os.path.expanduser(given))  # noqa: PTH111  (Path.expanduser raises on "~$book.xlsx")
    if isinstance(given, str) and (given in space.maps or not os.path.isfile(path)):  # noqa: PTH113
        return own_coordinates(given, space)
    return file_coordinates(path, path.name)


def file_coordinates(path: Path, name: str) -> Coordinates:
    return _coordinates(name, _explained(f"the map {name}", _open, path, name))


def own_coordinates(name: str, space: Space) -> Coordinates:
    """An entry such as "X_umap", or two columns as "x,y". The name is never taken for a path."""
    if (entry := name.removeprefix("obsm/")) in space.maps:
        return Coordinates(entry, _float32(space.maps[entry]))
    if names := column_names(name, space):
        return _own_columns(space, names)
    if entry == space.reading.entry:
        raise InputError(f"{entry} holds the vectors themselves: a map is judged against other vectors.")
    offered = f" The source has {' and '.join(map(repr, own))}." if (own := own_maps(space)) else ""
    raise InputError(
        f"There is no map {name[:200]!r}: give a file, two columns of the source as X,Y, "
        f"or a two-column obsm entry.{offered}"
    )


def own_maps(space: Space) -> list[str]:
    """The names of the maps that seem to have come with the vectors."""
    return [*space.maps, *map(",".join, _named_pairs(_numeric_columns(space)))]


def column_names(text: str, space: Space) -> list[str]:
    """The two columns of the source that "x,y" names, or none. A heading may hold a comma itself."""
    known = {*columns_of(space), *space.reading.vector_columns}
    splits = ([text[: at.start()].strip(), text[at.end() :].strip()] for at in re.finditer(",", text[:500]))
    return next((names for names in splits if known.issuperset(names)), [])


def _own_columns(space: Space, names: list[str]) -> Coordinates:
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"A map needs two different columns, not {listing(names)}.")
    numeric = _numeric_columns(space)
    for name in names:
        if name in space.reading.vector_columns:
            fact = (
                f"The column {name} was read as a dimension of the vectors, so the map would vouch for itself"
            )
            raise InputError(
                Advice(fact, ": leave it out of {}, and read the source again.", "vector_columns")
            )
        if name not in numeric:
            raise InputError(f"The source has no column of numbers called {name!r}.")
    return Coordinates(", ".join(names), _float32(np.column_stack([numeric[name] for name in names])))


def _open(path: Path, name: str) -> Space:
    """Not `load`: a map needs no preparation, and its blank rows no warning."""
    try:
        return open_file(File.at(path, name), None, Corrections())
    except ChoiceNeeded as error:
        if error.option == "text_column":
            raise InputError("There are not two columns of numbers: a map needs an x and a y.") from error
        raise InputError(f"It holds {listing(error.choices)}: save the map in a file of its own.") from error


def _explained(what: str, read: Any, *arguments: Any) -> Space:
    try:
        return read(*arguments)
    except OSError as error:
        raise InputError(f"Could not read {what} ({error.strerror or error}): check the path.") from error
    except InputError as error:
        raise InputError(f"In {what}: {without_options(str(error))}") from error


def _coordinates(name: str, table: Space) -> Coordinates:
    found = _keyed(name, table)
    return replace(found, counts_kept_rows=_is_exported(table) and "cluster_kind" not in columns_of(table))


def _keyed(name: str, table: Space) -> Coordinates:
    points, taken = _two_columns(table, name)
    if (
        _is_exported(table)
        and table.reading.label_column == "row"
        and all(map(str.isdecimal, table.labels or "-"))
    ):
        return Coordinates(name, _float32(points), rows=np.array(table.labels).astype(float).astype(np.int64))
    keys = {table.reading.label_column or "label": table.labels} if table.labels else {}
    for heading, column in columns_of(table).items():
        if column.dtype.kind != "f":
            keys.setdefault(heading, as_texts(column))
    # What the reader says of its choice of dimensions is overruled here.
    kept = [
        text for text in table.warnings if not {"vector_columns", "entry"} & {*getattr(text, "options", ())}
    ]
    notes = [f"In {name}: {without_options(text)}" for text in kept]
    return Coordinates(
        name, _float32(points), keys, (*notes, *([f"Took {taken} of {name}."] if taken else []))
    )


def _two_columns(table: Space, name: str) -> tuple[Any, str]:
    """The coordinates, and what they are called if there was a choice."""
    rows, width = table.shape
    if table.maps:
        entry = "X_umap" if "X_umap" in table.maps else next(iter(table.maps))
        return table.maps[entry], entry
    numeric = _numeric_columns(table)
    if len(table.reading.vector_columns) == width:
        numeric |= dict(zip(table.reading.vector_columns, table.vectors.T, strict=True))
    pairs = _named_pairs(numeric)
    if _is_exported(table) and ("x", "y") in pairs:  # any other pair came with the metadata
        pairs = [("x", "y")]
    if len(pairs) > 1:
        named = " and ".join(f"({x}, {y})" for x, y in pairs[:4])
        raise InputError(f"There is more than one map in {name}, {named}: {_KEEP_TWO}.")
    if pairs:
        x, y = pairs[0]
        return np.column_stack([numeric[x], numeric[y]]), f"the columns {x} and {y}" * (width != 2)
    if width == 2:
        return table.vectors, ""
    remedy = _KEEP_TWO if width > 2 else "give a column of x and a column of y"
    if rows == 2:
        remedy = "transpose it, so that each point is a row"
    raise InputError(f"A map has two coordinates for each point, but {name} has {width:,}: {remedy}.")


def _is_exported(table: Space) -> bool:
    return {"selected", "cluster_verdict"} <= columns_of(table).keys()


def _numeric_columns(space: Space) -> dict[str, Any]:
    return {
        name: column.to_numpy(float, na_value=np.nan)
        for name, column in columns_of(space).items()
        if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    }


def _named_pairs(headings: Iterable[str]) -> list[tuple[str, str]]:
    """Headings such as x and y, UMAP_1 and UMAP_2, or x_tsne and y_tsne, which have no third."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for heading in headings:
        if (found := _AXIS.fullmatch(heading.lower()[:100])) and found["stem"] != "column ":
            families[found["rest"] or found["stem"]][found["first"] or found["last"]] = heading
    return [(axes[min(axes)], axes[max(axes)]) for axes in families.values() if sorted(axes) in _TWO_AXES]


def _float32(points: Any) -> Floats:
    with np.errstate(over="ignore"):
        return np.array(points, np.float32)
