"""The key by which a link names an opened file, and the keys that the same file had in earlier links."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from reseed.maps.cache import content_hash
from reseed.names.identity import file_digest
from reseed.pictures.stores import Cells
from reseed.sources.as_released import as_released
from reseed.sources.table.columns import as_texts
from reseed.space import Space

_WORD_FORMATS = ("word-text", "word-binary")
_by_files: WeakKeyDictionary[Space, str] = WeakKeyDictionary()
_earlier: WeakKeyDictionary[Space, dict[str, Space | None]] = WeakKeyDictionary()
"""A space's keys of version 1, each with the space that it then was if none of those rows is a row now."""


def linked_by(space: Space, files: Mapping[str, Path], options: Mapping[str, Any]) -> Space:
    """Let links name a space by its files and the user's corrections, which no change to a reader alters.

    The files' names count too, so that two visitors share a key only if neither has anything that the
    other lacks.
    """
    given = {name: value for name, value in options.items() if value is not None and name != "progress"}
    digests = {name: file_digest(path) for name, path in files.items()}
    _by_files[space] = content_hash(json.dumps([digests, given], sort_keys=True))[:24]
    return space


def key_of(space: Space) -> str:
    """A space that came from no files, or from a folder, goes by its title, content and preparation."""
    if space in _by_files:
        return _by_files[space]
    key, reading = _key(space, _columns(space)), space.reading
    return content_hash(key, reading.prepare, reading.category_columns)[:24] if space.preparation else key


def with_pictures(key: str, space: Space) -> str:
    return (
        content_hash(key, space.pictures.store.digest, space.pictures.items)[:24] if space.pictures else key
    )


def under_earlier_key(space: Space, key: str) -> Space | None:
    """The space as a link of version 1 means it, if `key` is what it had then."""
    if space not in _earlier:
        _earlier[space] = {
            one: then if rows[0] < 0 else None for then, rows in as_released(space) for one in keys_then(then)
        }
    return (_earlier[space][key] or _as_it_was(space)) if key in _earlier[space] else None


def keys_then(space: Space) -> Iterator[str]:
    """The keys that version 1 gave to a space that was read like this one."""
    yield (key := _key(space, _columns(space)))
    yield with_pictures(key, space)
    yield from _earliest_keys(space)


def _as_it_was(space: Space) -> Space:
    """Every file of word vectors counted as ranked, which decides the rows that a link opens on."""
    return replace(space, ranked=True) if space.reading.format in _WORD_FORMATS else space


def _earliest_keys(space: Space) -> Iterator[str]:
    """A column of image bytes was text among the metadata, in a place that is no longer known."""
    if (before := _as_it_was(space)).ranked != space.ranked:
        yield _key(before, _columns(before))
    if space.pictures and isinstance(store := space.pictures.store, Cells):
        cells = [store.cells[item] for item in space.pictures.items]
        if not any(isinstance(cell, bytes) for cell in cells):
            return
        name, columns = store.origin.removeprefix("the column "), _columns(space)
        texts = _hashed(pd.Series(as_texts([cell if isinstance(cell, bytes) else None for cell in cells])))
        own = [(f"{name}.bytes" if f"{name}.path" in space.metadata else name, texts)]
        pathless = [(f"{name}.bytes", texts), (f"{name}.path", _hashed(pd.Series([""] * len(cells))))]
        for place in range(len(columns) + 1):
            for added in (own, pathless):
                yield _key(space, [*columns[:place], *added, *columns[place:]])


def _columns(space: Space) -> list[tuple[str, Any]]:
    return list({str(name): _hashed(column) for name, column in space.metadata.items()}.items())


def _hashed(column: "pd.Series[Any]") -> Any:
    try:
        return pd.util.hash_array(column.astype(str).to_numpy())
    except UnicodeEncodeError:  # text that was cut in the middle of an emoji
        return _hashed(column.map(ascii))


def _key(space: Space, columns: Sequence[tuple[str, Any]]) -> str:
    named = (part for pair in (*columns, *space.maps.items()) for part in pair)
    return content_hash(space.name, space.ranked, space.stored, space.labels, *named)[:24]
