"""Names on disk: one file for each data set, read and replaced under a lock on every change."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from filelock import FileLock

from reseed._util.paths import data_root
from reseed._util.saving import patiently, save
from reseed.errors import InputError
from reseed.names import version_1
from reseed.names.document import Damaged, read_sheet, saved_form
from reseed.names.identity import keys_of, original_of, visitor_id
from reseed.names.marks import Mark, Names
from reseed.names.sheet import Sheet
from reseed.space import Space

MOST_BYTES = 100_000_000  # in one file
MOST_VISITOR_BYTES, MOST_CLASS_BYTES = 5_000_000, 250_000_000
_BLOCK = 4_096  # bytes; the least that a file or a folder takes
_LOCK_SECONDS = 20
_READ: WeakKeyDictionary[Space, dict[Path, tuple[object, Sheet | InputError | None]]] = WeakKeyDictionary()
"""What each file, as it last was, holds for a space."""
_ADOPTED: WeakKeyDictionary[Space, set[Path]] = WeakKeyDictionary()


@dataclass(frozen=True)
class NameStore:
    """The names of this machine's user, or those of one `visitor` to a class server."""

    visitor: str | None = None

    @property
    def _root(self) -> Path:
        return data_root() / ("names" if self.visitor is None else "class-names")

    @property
    def _folder(self) -> Path:
        return self._root if self.visitor is None else self._root / visitor_id(self.visitor)

    def read(self, space: Space) -> Names:
        """The names of this space, or of another version of its data, in its own row numbers.

        A file that cannot be read raises `InputError`, so that no change can replace it.
        """
        return self._sheet(space)[1].names

    def change(self, space: Space, edit: Callable[[Names], Names]) -> Names:
        """`edit` is given what is on disk now, whichever tab or process wrote it."""
        self.read(space)  # the first search through a large space is slow, and needs no lock
        try:
            with self._locked():
                path, sheet = self._sheet(space)
                if (names := edit(sheet.names)) is sheet.names:
                    return names
                return self._write(path, sheet, replace(names, revision=secrets.token_hex(8)), space)
        except OSError as error:
            raise _unsaved(error) from error

    def adopt(self, space: Space) -> None:
        """Note in the file that the user has opened this version, so that names follow its next edit.

        It is done once for each space, or two versions that are open would take turns for ever.
        """
        space = original_of(space) or space  # to add rows is not to edit the file
        if self._folder in (adopted := _ADOPTED.setdefault(space, set())):
            return
        adopted.add(self._folder)
        with suppress(OSError, InputError):  # the names are as they were, and the next change tries again
            path, sheet = self._sheet(space)
            known = sheet.prints.hashes and set(keys_of(space)) <= set(sheet.keys)
            if path is None or (known and not self._strays(space, path)):
                return
            with self._locked():
                path, sheet = self._sheet(space)
                names, strays = sheet.names, self._strays(space, path)
                for marks in strays.values():
                    names = names.merged("add the names of another reading", marks)
                revision = secrets.token_hex(8) if strays else names.revision
                self._write(path, sheet, replace(names, revision=revision), space)
                for stray in strays:
                    stray.rename(stray.with_suffix(f".merged-{secrets.token_hex(4)}"))

    def _strays(self, space: Space, main: Path | None) -> dict[Path, tuple[Mark, ...]]:
        """Version 1 had a file for each reading that dropped other rows. All are now of this one space."""
        sheets = {
            path: _read(path, space, named=False) for path in self._folder.glob("*.json") if path != main
        }
        return {
            path: sheet.names.marks
            for path, sheet in sheets.items()
            if isinstance(sheet, Sheet) and not sheet.prints.hashes
        }

    def set_aside(self, space: Space) -> None:
        """Keep a damaged file under another name, so that work can go on."""
        try:
            with self._locked():
                path, found = self._find(space)
                if path and isinstance(found, Damaged):
                    path.rename(path.with_suffix(f".damaged-{secrets.token_hex(4)}"))
        except OSError as error:
            raise _unsaved(error) from error

    def visitors(self) -> list[str]:
        """The `visitor_id` of everyone who has names on a class's server."""
        return [path.name for path in self._root.glob("*") if path.is_dir()]

    def _locked(self) -> FileLock:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._root / "lock", timeout=_LOCK_SECONDS)

    def _sheet(self, space: Space) -> tuple[Path | None, Sheet]:
        path, found = self._find(space)
        if isinstance(found, Damaged):
            where = "on the server" if self.visitor else path
            raise Damaged(f"The file of your saved names is damaged, and was left as it is ({where}).")
        if isinstance(found, InputError):
            raise InputError(str(found))
        return path, found

    def _find(self, space: Space) -> tuple[Path | None, Sheet | InputError]:
        """A file is named by the keys that it was last saved for. Failing those, every file is tried."""
        paths = sorted(self._folder.glob("*.json"))
        keys = (*keys_of(space), *keys_of(original_of(space) or space)) if paths else ()
        try:
            for path in (path for key in keys for path in paths if key in path.stem):
                if found := _read(path, space, named=True):
                    return path, found
            others = [(path, found) for path in paths if (found := _read(path, space, named=False))]
            return max(
                others, key=lambda pair: _fit(pair[0], pair[1], keys), default=(None, Sheet.blank(space))
            )
        except FileNotFoundError:  # another thread has renamed one
            return self._find(space)

    def _write(self, path: Path | None, sheet: Sheet, names: Names, space: Space) -> Names:
        target = self._folder / f"{'-'.join(keys_of(space))}.json"
        names, content = self._fitted(sheet, names, space, path or target)
        self._folder.mkdir(exist_ok=True)
        _save(path or target, content)
        if path and not target.exists():
            with suppress(OSError):  # it is found under its old name too
                path.rename(target)
        return names

    def _fitted(self, sheet: Sheet, names: Names, space: Space, path: Path) -> tuple[Names, bytes]:
        """The oldest steps of undo make room, and then the fingerprints."""
        room, full = MOST_BYTES, f"The names of one data set may take {MOST_BYTES // 10**6} MB: remove some."
        if self.visitor is not None:
            room, full = min(
                (
                    MOST_VISITOR_BYTES - _taken(self._folder, path),
                    f"Each visitor may keep {MOST_VISITOR_BYTES / 10**6:g} MB of names here: remove some.",
                ),
                (
                    MOST_CLASS_BYTES - _taken(self._root, path) - 2 * _BLOCK,
                    "This server has no more room for visitors' names: tell whoever started it.",
                ),
            )
        room = max(room, path.stat().st_size if path.exists() else 0)  # so that removing always works
        asked, lean = names, False
        while len(content := saved_form(sheet.holding(names, space, lean=lean))) > room:
            if names.steps:
                names = replace(names, steps=names.steps[len(names.steps) // 2 + len(names.steps) % 2 :])
            elif lean:
                raise InputError(f"Nothing was changed. {full}")
            else:
                names, lean = asked, True
        return names, content


def _read(path: Path, space: Space, *, named: bool) -> Sheet | InputError | None:
    """What a file holds for a space. One that cannot be read counts only if it is `named` for that space."""
    known = _READ.setdefault(space, {})
    try:
        facts = path.stat()
        stamp = facts.st_ino, facts.st_mtime_ns, facts.st_size
        if (last := known.get(path, (None, None)))[0] != stamp:
            try:
                found: Sheet | InputError | None = read_sheet(patiently(path.read_bytes), space)
            except InputError as error:
                own = named or version_1.was_named(path.stem, space)
                found = type(error)(str(error)) if own else None  # a traceback would keep the space alive
            known[path] = last = stamp, found
        return last[1]
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not path.is_symlink():
            raise
        return InputError(f"Your saved names could not be read ({error.strerror}).") if named else None


def _fit(path: Path, found: Sheet | InputError, keys: tuple[str, ...]) -> tuple[int, ...]:
    """Of several files, the one that has been on these very rows is the best, and then the latest."""
    if isinstance(found, InputError):
        return (3,)
    exact, seen = (bool(set(keys) & set(own)) for own in (found.keys, found.earlier_keys))
    return 2 * exact or seen, bool(found.names.marks), path.stat().st_mtime_ns


def _save(path: Path, content: bytes) -> None:
    for partial in path.parent.glob(".*.part"):  # left by a process that was killed
        partial.unlink()
    try:
        save(path, content)
    except InputError as error:
        raise _unsaved(error.__cause__) from error
    finally:  # a coarse clock and a reused inode can give the new file the old one's stamp
        for known in list(_READ.values()):
            known.pop(path, None)


def _taken(folder: Path, without: Path) -> int:
    return sum(max(_BLOCK, path.stat().st_size) for path in folder.rglob("*") if path != without)


def _unsaved(error: BaseException | None) -> InputError:
    cause = getattr(error, "strerror", None) or "another Reseed holds the folder"
    return InputError(f"This change could not be saved ({cause}). Your earlier names are as they were.")
