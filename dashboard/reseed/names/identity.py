"""How the same rows are known again: by their vectors, or by the file that they were read from."""

import hashlib
import os
import re
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from reseed.maps.cache import content_hash
from reseed.sources import BUILT_IN
from reseed.sources.formats.projector import CONFIG
from reseed.sources.io.downloads import DOWNLOADS
from reseed.space import Space

KEY_LENGTH = 20
CORRECTED = " (corrected)"  # after the title of the server's own file, once the page has had it read again
_FILES: WeakKeyDictionary[Space, str] = WeakKeyDictionary()
_ORIGINALS: WeakKeyDictionary[Space, Space] = WeakKeyDictionary()
_KEYS: WeakKeyDictionary[Space, tuple[str, ...]] = WeakKeyDictionary()


def file_digest(path: Path) -> str:
    facts = path.stat()
    return _digest(path, facts.st_ino, facts.st_size, facts.st_mtime_ns)


@lru_cache(maxsize=1_000)
def _digest(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def named_file(source: object) -> Path | None:
    """The one file that a source is, if it is one."""
    if not isinstance(source, str | os.PathLike) or source in (*BUILT_IN, *DOWNLOADS):
        return None
    path = Path(os.path.expanduser(source)).absolute()  # noqa: PTH111  (Path.expanduser raises on "~$book.xlsx")
    return path if os.path.isfile(path) and path.name != CONFIG else None  # noqa: PTH113  (never raises)


def read_from(space: Space, path: Path) -> Space:
    """Say, before anything asks for its keys, which file held the space's vectors."""
    _FILES[space] = file_digest(path)
    return space


def grown_from(space: Space, original: Space) -> Space:
    """Say that the space's first rows are those of `original`, whose names are then its own too."""
    _ORIGINALS[space] = original
    return space


def original_of(space: Space) -> Space | None:
    return _ORIGINALS.get(space)


def keys_of(space: Space) -> tuple[str, ...]:
    """Two spaces that share any key have the same rows in the same order. The surest key comes first.

    Saved names are found by these, so what goes into them must never change.
    """
    if space not in _KEYS:
        _KEYS[space] = (vector_key(space), *file_keys(space, space, space.reading.entry))
    return _KEYS[space]


def vector_key(space: Space) -> str:
    return content_hash(space.stored)[:KEY_LENGTH]


def file_keys(space: Space, rows: Space, entry: str | None) -> list[str]:
    """The keys of `rows`, had they been read from this entry of the file that `space` came from."""
    if not (digest := _FILES.get(space)):
        return []
    kept = (digest, space.reading.member, len(rows), *(places.astype("<i8") for _, places in rows.lineage))
    keys = [content_hash(*kept, entry)]
    if rows.labels:  # which tell that another entry, such as X for X_pca, is of the same items
        keys.append(content_hash(*kept, "\n".join(rows.labels).encode(errors="replace")))
    return [key[:KEY_LENGTH] for key in keys]


def visitor_id(visitor: str) -> str:
    """What a class's server stores of a browser's secret. One that was given a code sends the id itself."""
    return visitor[3:] if re.fullmatch("id-[0-9a-f]{32}", visitor) else content_hash(visitor)[:32]
