"""Recent files: how each data set was read, kept in the data folder so that its links outlive the server.

An entry is one JSON file, named like the data set in links. Uploaded files are copied, once however often
they are read. A file that was opened by its path stays where it is.
"""

import json
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from reseed._util.paths import data_root
from reseed._util.saving import patiently, replacing, save
from reseed.errors import InputError
from reseed.names.identity import file_digest, visitor_id
from reseed.web.state.bounded_store import Gone

FORMAT, VERSION = "reseed-recent", 2
MOST_BYTES = 2 * 10**9  # of copies
MOST_ENTRIES = 300
_LOCK_SECONDS = 120  # another server may be copying a large file


@dataclass(frozen=True, kw_only=True)
class Entry:
    data: str
    """The name that links use."""
    title: str
    shape: list[int]
    options: dict[str, Any] = field(default_factory=dict)
    copies: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each uploaded file, by the name that it came with."""
    paths: list[str] = field(default_factory=list)
    """Or else the file or folder that was opened, and perhaps its labels."""
    stamp: str = ""
    """Of what those paths held."""
    labels_file: str | None = None
    map_of: str = ""
    """For a map made elsewhere, the data set that it shows."""
    added_to: str = ""
    """For new rows, the data set like which they are read."""
    opened: dict[str, float] = field(default_factory=dict)
    """When each visitor last chose this reading, by `visitor_id`, or "" for the machine's user."""
    old_numbers: bool = False
    """Whether `shape`, and the rows of a map, leave out the rows that Reseed 0.1 dropped."""

    @property
    def files(self) -> tuple[Any, ...]:
        """The same for all readings of the same files."""
        return (*sorted(self.copies.items()), *self.paths, self.added_to)


@dataclass(frozen=True)
class RecentFiles:
    """Those of this machine's user, or apart from them those of a class, where each sees only their own."""

    on: bool = False
    shared: bool = False

    @property
    def _folder(self) -> Path:
        return data_root() / ("class-recent" if self.shared else "recent")

    def copy_of(self, digest: str) -> Path:
        return self._folder / "files" / digest

    def find(self, data: str) -> Entry | None:
        """An entry that is damaged, or from a newer Reseed, counts as none."""
        if not self.on or not re.fullmatch("[0-9a-f]{24}", data):
            return None
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            stored = json.loads(patiently(self._path(data).read_bytes))
            if stored["version"] == 1:
                stored = _from_version_1(stored, self._path(data).stat().st_mtime)
            if (stored.pop("format"), stored.pop("version")) == (FORMAT, VERSION):
                entry = Entry(**stored | {"opened": {who: float(t) for who, t in stored["opened"].items()}})
                if entry.data == data and all(re.fullmatch(r"\w{64}", one) for one in entry.copies.values()):
                    return entry
        return None

    def own(self, data: str, visitor: str) -> Entry | None:
        """Anyone with a link sees its data, but only those who sent the files may have them read again."""
        entry = self.find(data) if visitor or not self.shared else None
        return entry if entry and self._who(visitor) in entry.opened else None

    def listed(self, visitor: str) -> list[Entry]:
        """The reading of each file that the visitor chose last, the latest first. A link chooses nothing."""
        entries = self._entries() if visitor or not self.shared else []
        own = [entry for entry in entries if self._who(visitor) in entry.opened]
        own.sort(key=lambda entry: -self.last_opened(entry, visitor))
        latest = {entry.files: entry for entry in reversed(own)}
        return [entry for entry in own if latest[entry.files] is entry]

    def size(self, entry: Entry) -> int:
        return sum(_size(self.copy_of(digest)) for digest in set(entry.copies.values()))

    def keep(self, entry: Entry, files: Mapping[str, Path], visitor: str = "") -> str:
        """Copy the `files` too. Returns why the entry could not be kept, or nothing."""
        if not self.on:
            return ""
        try:
            if sum(path.stat().st_size for path in files.values()) > MOST_BYTES:
                return f"It is over {MOST_BYTES / 10**9:g} GB, so it is not kept among the recent files."
            entry = replace(entry, copies={name: file_digest(path) for name, path in files.items()})
            with self._locked():
                try:
                    for name, path in files.items():
                        self._copy(path, self.copy_of(entry.copies[name]))
                    before = self.find(entry.data)
                    # A map's name is a hash of its points, which other files can give too.
                    earlier = before.opened if before and before.files == entry.files else {}
                    self._write(replace(entry, opened=earlier | {self._who(visitor): time.time()}))
                finally:
                    self._make_room()
        except (OSError, InputError) as error:
            cause = getattr(error.__cause__ or error, "strerror", None) or "another Reseed holds the folder"
            return f"It could not be kept among the recent files ({cause})."
        return ""

    def last_opened(self, entry: Entry, visitor: str) -> float:
        return entry.opened[self._who(visitor)]

    def visitors(self) -> set[str]:
        return {who for entry in self._entries() for who in entry.opened}

    def touch(self, entry: Entry) -> None:
        """It has been used, so other entries make room first."""
        with suppress(OSError, InputError):
            if entry.old_numbers:  # version 1 kept `opened` as the file's time, which is about to change
                with self._locked():
                    self._write(self.find(entry.data) or entry)
            os.utime(self._path(entry.data))

    def remove(self, data: str, visitor: str) -> tuple[list[str], list[str]]:
        """Take every reading of a file out of a visitor's list, with their maps and new rows.

        Returns the names of those readings, and the names of all that is now gone because nobody else has it.
        """
        if (chosen := self.own(data, visitor)) is None:
            raise Gone("That is no longer among the recent files.")
        gone, who = [], self._who(visitor)
        try:
            with self._locked():
                entries = self._entries()
                readings = [one for one in entries if one.files == chosen.files and who in one.opened]
                for entry in readings:
                    if others := {one: when for one, when in entry.opened.items() if one != who}:
                        self._write(replace(entry, opened=others))
                        continue
                    for one in (entry, *(one for one in entries if entry.data in (one.map_of, one.added_to))):
                        self._path(one.data).unlink(missing_ok=True)
                        gone.append(one.data)
                self._make_room()
        except OSError as error:
            raise InputError(
                f"It could not be removed ({error.strerror or 'the folder is in use'})."
            ) from error
        return [entry.data for entry in readings], gone

    def _who(self, visitor: str) -> str:
        return visitor_id(visitor) if self.shared else ""

    def _path(self, data: str) -> Path:
        return self._folder / f"{data}.json"

    def _stored(self) -> list[Path]:
        """The latest first."""
        times = {}
        for path in self._folder.glob("*.json") if self.on else ():
            with suppress(OSError):
                times[path] = path.stat().st_mtime_ns
        return sorted(times, key=times.__getitem__, reverse=True)

    def _entries(self) -> list[Entry]:
        return [entry for path in self._stored() if (entry := self.find(path.stem))]

    def _write(self, entry: Entry) -> None:
        document = {"format": FORMAT, "version": VERSION, **asdict(entry)}
        save(self._path(entry.data), json.dumps(document).encode())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / "files").mkdir(exist_ok=True)
        with FileLock(self._folder / "lock", timeout=_LOCK_SECONDS):
            yield

    def _copy(self, path: Path, copy: Path) -> None:
        if not copy.exists() or file_digest(copy) != copy.name:
            with replacing(copy) as partial:
                link_or_copy(path, partial)

    def _make_room(self) -> None:
        """The oldest entries go, and then each copy that none mentions, even one that a kill cut short."""
        needed: dict[str, int] = {}
        for place, path in enumerate(self._stored()):
            digests = re.findall(r'"([0-9a-f]{64})"', path.read_text("latin-1"))  # in any version's entry
            grown = needed | {digest: _size(self.copy_of(digest)) for digest in digests}
            if place < MOST_ENTRIES and sum(grown.values()) <= MOST_BYTES:
                needed = grown
            else:
                path.unlink()
        for path in (*(self._folder / "files").iterdir(), *self._folder.glob(".*.part")):
            if path.name not in needed:
                path.unlink()


def link_or_copy(path: Path, to: Path) -> None:
    """For files that are never written again."""
    to.unlink(missing_ok=True)
    try:
        to.hardlink_to(path)
    except OSError:  # another disk, or one without links
        shutil.copyfile(path, to)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _from_version_1(stored: dict[str, Any], written: float) -> dict[str, Any]:
    """It listed a class's `visitors`, and had no time but the file's own."""
    opened = dict.fromkeys(stored.pop("visitors") or [""], written)
    return stored | {"version": 2, "opened": opened, "old_numbers": True}
