"""A file as the readers see it: a stream of plain bytes, whatever it is packed in."""

import bz2
import gzip
import io
import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from reseed._util.watch import Progress
from reseed.errors import Cancelled, InputError
from reseed.sources import limits

_CODECS: dict[str, tuple[tuple[bytes, ...], Callable[[Any], Any]]] = {
    "gzip": ((b"\x1f\x8b",), gzip.open),
    "bzip2": (tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)), bz2.open),
    "xz": ((b"\xfd7zXZ\x00",), lzma.open),
}
_BUFFER = 1 << 16


@dataclass(frozen=True)
class File:
    name: str
    """What to call it. This is never used as a path."""
    path: Path
    progress: Progress | None = None
    zip_member: str | None = None
    codecs: tuple[str, ...] = ()
    packing: tuple[str, ...] = ()
    """Every layer taken off so far, including those that `on_disk` has already undone."""
    packed_size: int = limits.MAX_BYTES
    """The size of the user's own file, by which expansion is measured through all the layers."""
    shards: tuple["File", ...] = ()
    """All the parts of a table that was saved in several files. This file is then the first."""
    opened: tuple[IO[bytes], zipfile.ZipFile] | None = None
    """The archive, while `zip_opened` holds it open."""

    @classmethod
    def at(cls, path: Path, name: str | None = None, progress: Progress | None = None) -> "File":
        return cls(name or path.name, path, progress, packed_size=path.stat().st_size)

    @property
    def plain(self) -> bool:
        return self.zip_member is None and not self.codecs

    @contextmanager
    def open(self, *, report: bool = False) -> Iterator[IO[bytes]]:
        """Only the pass that does the work should `report` its progress."""
        with ExitStack() as stack:
            raw = stream = self.opened[0] if self.opened else stack.enter_context(self.path.open("rb"))
            if self.zip_member is not None:
                with damage_reported("zip archive"):
                    archive = self.opened[1] if self.opened else stack.enter_context(zipfile.ZipFile(raw))
                    stream = stack.enter_context(archive.open(self.zip_member))
            for codec in self.codecs:
                stream = stack.enter_context(_CODECS[codec][1](stream))
            meter = _Meter(self, stream, raw, self.progress if report else None)
            yield stack.enter_context(io.BufferedReader(meter, _BUFFER))

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @contextmanager
    def on_disk(self) -> Iterator["File"]:
        """The same bytes as a plain file, for a library that has to seek."""
        if self.plain:
            yield self
            return
        with tempfile.TemporaryDirectory(prefix="reseed-") as folder:
            path = Path(folder) / "unpacked"
            with self.open(report=True) as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
            yield replace(self, path=path, zip_member=None, codecs=(), opened=None)

    def decompressed(self) -> "File":
        limits.check_bytes(self.packed_size, limits.MAX_BYTES, "The file")
        head = self.head(16)
        for codec, (signatures, _) in _CODECS.items():
            if head.startswith(signatures):
                return self._inside(codec, codecs=(*self.codecs, codec)).decompressed()
        return self

    def zip_members(self) -> list["File"]:
        """The files in this plain zip archive. Nothing is extracted, so a member's name leads nowhere."""
        with damage_reported("zip archive"), zipfile.ZipFile(self.path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) > limits.MAX_MEMBERS:
            raise InputError(
                f"The archive passes the limit of {limits.MAX_MEMBERS:,} files: unpack the one you need."
            )
        if any(member.flag_bits & 1 for member in members):
            raise InputError("The zip archive is protected by a password: unpack it and open the result.")
        limits.check_unpacked(sum(member.file_size for member in members), self.packed_size)
        return [self._inside("zip", name=member.filename, zip_member=member.filename) for member in members]

    @contextmanager
    def zip_opened(self) -> Iterator[list["File"]]:
        """The members, without the cost of reading the archive's directory again for each."""
        members = self.zip_members()
        with self.path.open("rb") as raw, zipfile.ZipFile(raw) as archive:
            yield [replace(member, opened=(raw, archive)) for member in members]

    def _inside(self, layer: str, **changes: Any) -> "File":
        if len(self.packing) >= limits.MAX_LAYERS:
            raise InputError(
                f"The file is packed more than the limit of {limits.MAX_LAYERS} times over: unpack it."
            )
        return replace(self, packing=(*self.packing, layer), **changes)


class _Meter(io.RawIOBase):
    """Counts what a decompressor gives, to stop at the limits and to report progress."""

    def __init__(self, file: File, stream: IO[bytes], raw: IO[bytes], progress: Progress | None) -> None:
        self._file, self._stream, self._raw, self._progress = file, stream, raw, progress
        self._size = file.path.stat().st_size
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(min(len(buffer), 16 * _BUFFER))
        except (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise damaged("file", error) from error
        buffer[: len(data)] = data
        self._count += len(data)
        done = self._raw.tell()
        if self._file.packing:
            limits.check_unpacked(self._count, min(done, self._file.packed_size))
        if self._progress:
            self._progress(done if data else self._size, self._size)
        return len(data)


def damaged(what: str, cause: object) -> InputError:
    detail = " ".join(str(cause).split())[:120].rstrip(".")
    return InputError(f"The {what} is damaged or incomplete ({detail}): download or save it again.")


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    """Around calls to a format's library, which may answer a broken file with any exception."""
    try:
        yield
    except (InputError, Cancelled, MemoryError):
        raise
    except Exception as error:
        raise damaged(what, error) from error
