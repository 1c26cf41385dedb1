"""Finished maps and lists of clusters on disk. An entry is read whole and checked, or not at all."""

import contextlib
import hashlib
import os
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.matrices import is_sparse
from reseed._util.paths import cache_root
from reseed._util.saving import replacing
from reseed._version import __version__

FORMAT = 3  # raise it whenever the same settings come to give other maps
MOST_BYTES = 1_000_000_000
_DIGEST = hashlib.sha256().digest_size
_ABANDONED_AFTER = 3_600  # seconds, for a file that a killed process was still writing


def fingerprint(*parts: object) -> str:
    """A cache key, which no other version of Reseed shares."""
    return content_hash(__version__, FORMAT, *parts)


def content_hash(*parts: Any) -> str:
    """A hash of arrays, by their content, and of anything else, by its repr."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"|{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).data)
        elif is_sparse(part):
            places = (np.asarray(one, "<i8") for one in (part.indptr, part.indices))
            digest.update(f"|sparse{content_hash(part.shape, part.data, *places)}".encode())
        else:
            digest.update(f"|{part!r}".encode(errors="backslashreplace"))
    return digest.hexdigest()


class MapCache:
    """One file for each entry: a checksum of the key and the body, then the body. A map's is float32.

    Files are written under another name and then renamed, so several processes can share a folder.
    A folder that cannot be written costs only time; `problem` then says why.
    """

    def __init__(self, folder: Path | None = None, most_bytes: int = MOST_BYTES) -> None:
        self.folder = folder or cache_root() / "maps"
        self.problem: str | None = None
        self._most_bytes = most_bytes
        self._until_trim = 0
        self._lock = threading.Lock()

    def read(self, key: str, shape: tuple[int, int]) -> Floats | None:
        body = self.read_bytes(key, ".map") or b""
        return np.frombuffer(body, "<f4").reshape(shape) if len(body) == 4 * shape[0] * shape[1] else None

    def write(self, key: str, layout: Floats) -> None:
        self.write_bytes(key, layout.astype("<f4").tobytes(), ".map")

    def read_bytes(self, key: str, suffix: str = ".list") -> bytes | None:
        path = self.folder / f"{key}{suffix}"
        try:
            with path.open("rb") as file:
                checksum, body = file.read(_DIGEST), file.read()
        except OSError:
            return None
        if checksum != _checksum(key, body):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return body

    def write_bytes(self, key: str, body: bytes, suffix: str = ".list") -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(self.folder / f"{key}{suffix}") as partial:
                partial.touch(0o600)  # a map shows the user's data
                partial.write_bytes(_checksum(key, body) + body)
        except OSError as error:
            self.problem = (
                f"Maps are not being saved, because {self.folder} cannot be written ({error.strerror}); "
                "set RESEED_CACHE_DIR to use another folder."
            )
            return
        self.problem = None
        with self._lock:
            self._until_trim -= len(body)
            if self._until_trim < 0:
                self._until_trim = self._most_bytes // 20
                self._trim(self._most_bytes - self._until_trim)

    def _trim(self, room: int) -> None:
        """Keep the most recently used entries that fit."""
        entries = []
        for path in self.folder.glob("*.*"):
            with contextlib.suppress(OSError):  # another process may be trimming too
                status = path.stat()
                if path.suffix in (".map", ".list", ".pca"):
                    entries.append((status.st_mtime_ns, status.st_size, path))
                elif path.suffix == ".part" and status.st_mtime < time.time() - _ABANDONED_AFTER:
                    path.unlink()
        for _, size, path in sorted(entries, reverse=True):
            room -= size
            if room < 0:
                with contextlib.suppress(OSError):
                    path.unlink()


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()
