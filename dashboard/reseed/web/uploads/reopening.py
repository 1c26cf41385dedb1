"""What goes into the recent files, and how a data set comes back from them."""

import json
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.added.joining import joined, read_like
from reseed.errors import InputError
from reseed.maps.cache import content_hash
from reseed.names.identity import file_digest
from reseed.sources import load
from reseed.sources.as_released import as_released
from reseed.space import Space
from reseed.web.state.bounded_store import Gone
from reseed.web.uploads.link_keys import keys_then, linked_by
from reseed.web.uploads.own import OwnFile, opened_at, owners_part
from reseed.web.uploads.recent import Entry, RecentFiles
from reseed.web.uploads.uploads import Upload, read_files


@dataclass(frozen=True)
class RecentFile:
    """An entry's files, to be read like an upload."""

    recent: RecentFiles
    entry: Entry

    @property
    def paths(self) -> dict[str, Path]:
        return {name: self.recent.copy_of(digest) for name, digest in self.entry.copies.items()}

    @property
    def sizes(self) -> dict[str, int]:
        return {name: path.stat().st_size for name, path in self.paths.items()}

    def check_finished(self) -> None:
        if not all(path.is_file() and file_digest(path) == path.name for path in self.paths.values()):
            raise Gone(f"The kept copy of {self.entry.title} is missing or damaged: open the file again.")

    def read(self, **options: Any) -> Space:
        if not self.entry.paths:
            self.check_finished()
            return read_files(self.paths, **options)
        paths = list(map(Path, self.entry.paths))
        options |= owners_part(self.entry.options)
        return opened_at(replace(load(*paths, **options), name=self.entry.title), paths, options)


Source = Upload | OwnFile | RecentFile


def keep(recent: RecentFiles, source: Source, data: str, space: Space, options: Any, visitor: str) -> str:
    """Returns why it could not be kept, or nothing."""
    if isinstance(source, OwnFile):
        options = {**options, **owners_part(source.options)}
        return keep_paths(recent, [source.path, *filter(None, [source.labels])], data, space, options)
    if isinstance(source, RecentFile) and source.entry.paths:
        options = {**options, **owners_part(source.entry.options)}
        return keep_paths(recent, list(map(Path, source.entry.paths)), data, space, options)
    return recent.keep(_entry(data, space, options=dict(options)), source.paths, visitor)


def read_added(source: "Upload | RecentFile", data: str, old: Space, **how: Any) -> Space:
    """New rows for `old`, which links call `data`. They are refused now if they do not fit."""
    new = read_like(old, lambda **options: source.read(**how, **options))
    joined(old, new)
    return linked_by(new, source.paths, {"added_to": data})


def keep_added(
    recent: RecentFiles, source: "Upload | RecentFile", data: str, to: str, space: Space, visitor: str
) -> str:
    return recent.keep(_entry(data, space, added_to=to), source.paths, visitor)


def keep_paths(
    recent: RecentFiles, paths: Sequence[Path], data: str, space: Space, options: Mapping[str, Any]
) -> str:
    """A class is never offered the files of the machine that serves it."""
    if recent.shared or not recent.on:
        return ""
    places = [str(path.absolute()) for path in paths]
    return recent.keep(_entry(data, space, options=dict(options), paths=places, stamp=_stamp(places)), {})


def keep_map(recent: RecentFiles, name: str, paired: Space, data: str) -> None:
    """A map made elsewhere is kept as it was paired with the rows of `data`."""
    if recent.on:
        [(heading, rows)] = paired.metadata.items()
        words = json.dumps([heading, paired.description, paired.warnings])
        with tempfile.TemporaryDirectory() as folder:
            np.savez(path := Path(folder, "map.npz"), points=paired.vectors, rows=rows, words=words)
            recent.keep(_entry(name, paired, map_of=data), {paired.name: path})


def reopened(recent: RecentFiles, data: str, space_of: Callable[[str], Space]) -> Space | None:
    """A link names rows by number, so it is refused if they may no longer be the same.

    `space_of` gives the data set that a map shows, or that rows were added to.
    """
    if (entry := recent.find(data)) is None:
        return None
    file = RecentFile(recent, entry)
    if entry.paths and (lost := [path for path in entry.paths if not Path(path).exists()]):
        raise Gone(f"The data of this link were read from {lost[0]}, which is no longer there.")
    if entry.paths and _stamp(entry.paths) != entry.stamp:
        raise Gone(f"{entry.title} has changed since this link was made. Open file lists it as it is now.")
    old = space_of(entry.added_to) if entry.added_to else None
    try:
        if old:
            space = read_added(file, entry.added_to, old)
        else:
            space = _map(file) if entry.map_of else file.read(**entry.options)
    except InputError as error:
        raise Gone(f"{entry.title} could not be read again. {error}") from error
    if entry.map_of and entry.old_numbers:
        _, rows = as_linked(recent, entry.map_of, space_of(entry.map_of))
        space = replace(space, metadata=space.metadata.apply(lambda old: rows[old]))
    elif entry.old_numbers:
        then, rows = as_linked(recent, data, space)
        space = then if rows[0] < 0 else space  # its links and names are of rows that are now columns
    elif len(space) != entry.shape[0]:
        raise _read_differently(space)
    recent.touch(entry)
    return space


def as_linked(recent: RecentFiles, data: str, space: Space) -> tuple[Space, Ints]:
    """A space as it was read when links of version 1 called it `data`, and each row's number in `space`."""
    entry, first = recent.find(data), None
    is_old = bool(entry and entry.old_numbers)
    for then, rows in as_released(space, entry.shape[0] if entry and is_old else None):
        # A link to the server's own file has no key, but the recent files tell how that was read.
        if any(key == data or (not is_old and recent.find(key)) for key in keys_then(then)):
            return then, rows
        first = first or (then, rows)
    if first is None:
        raise _read_differently(space)
    return first


def _read_differently(space: Space) -> Gone:
    return Gone(f"This Reseed reads {space.name} differently than when this link was made: open it again.")


def _map(file: RecentFile) -> Space:
    file.check_finished()
    with np.load(file.paths[file.entry.title]) as stored:
        heading, matched, warnings = json.loads(str(stored["words"]))
        rows = pd.DataFrame({heading: stored["rows"]})
        return Space(stored["points"], None, rows, warnings, name=file.entry.title, description=matched)


def _entry(data: str, space: Space, **more: Any) -> Entry:
    shape, labels = list(space.shape), space.reading.labels_file
    return Entry(data=data, title=space.name, shape=shape, labels_file=labels, **more)


def _stamp(paths: Sequence[str]) -> str:
    """A file goes by its content, and a folder by its files' sizes and times. Unreadable ones have none."""

    def facts(path: Path) -> object:
        if not path.is_dir():
            return file_digest(path)
        files = sorted(one for one in path.rglob("*") if one.is_file())
        return [(str(one.relative_to(path)), one.stat().st_size, one.stat().st_mtime_ns) for one in files]

    try:
        return content_hash(*(facts(Path(path)) for path in paths))[:32]
    except OSError:
        return ""
