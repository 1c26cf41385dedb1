"""Uploaded files on disk. They are kept so that a guess can be corrected without sending them again."""

import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from reseed.errors import InputError
from reseed.names.identity import read_from
from reseed.sources import open_upload
from reseed.space import Space
from reseed.web.state.bounded_store import BoundedStore
from reseed.web.uploads.folders import Folder, remove_abandoned
from reseed.web.uploads.link_keys import linked_by
from reseed.web.uploads.recent import link_or_copy

if TYPE_CHECKING:
    from reseed.web.uploads.reopening import RecentFile

MOST_UPLOAD_BYTES = 8 * 10**9
MOST_TOTAL_BYTES = 8 * 10**9  # besides the largest upload
MOST_UPLOADS = 60
MOST_FILES = 500
# waitress stores a whole request before the app hears of it, so a file comes in pieces that can be refused.
PIECE_BYTES = 8 * 2**20
_IDLE_SECONDS = 120  # after this, an unfinished upload counts as abandoned


def read_files(paths: Mapping[str, Path], **options: Any) -> Space:
    space = open_upload(paths, **options)
    held = paths.get(space.reading.member or "") or max(paths.values(), key=lambda path: path.stat().st_size)
    return linked_by(read_from(space, held), paths, options)


class Upload:
    """The files of one drop. They are stored by number: the names that came with them are only ever shown."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.size = sum(sizes.values())
        self.folder = Folder()
        self.paths = {name: self.folder.path / str(number) for number, name in enumerate(sizes)}
        self.missing = dict(sizes)
        self._readers = 0
        self._written_at = time.monotonic()
        self._lock = threading.Lock()
        for path in self.paths.values():
            path.touch()

    def write(self, number: int, offset: int, piece: IO[bytes], length: int) -> None:
        """Append a stream of `length` bytes to a file, but never past the size announced for it."""
        with self._lock:
            name = list(self.sizes)[number] if 0 <= number < len(self.sizes) else None
            if name is None or offset != self.sizes[name] - self.missing[name]:
                raise InputError("A piece of the upload came out of order: open the file again.")
            if length > self.missing[name]:
                raise InputError("The file is larger than was announced: open it again.")
            try:
                with self.paths[name].open("ab") as file:
                    shutil.copyfileobj(piece, file)
            finally:  # on a full disk, the last bytes fail only as the file is closed
                self.missing[name] = self.sizes[name] - self.paths[name].stat().st_size
            self._written_at = time.monotonic()

    def take_over(self, earlier: "Upload | RecentFile") -> None:
        """Share the files of a finished upload, whose names and sizes are among this one's."""
        for name, path in earlier.paths.items():
            link_or_copy(path, self.paths[name])
            self.missing[name] = 0

    def check_finished(self) -> None:
        if any(self.missing.values()):
            raise InputError("The upload did not finish: open the file again.")

    @property
    def in_use(self) -> bool:
        arriving = any(self.missing.values()) and time.monotonic() - self._written_at < _IDLE_SECONDS
        return arriving or self._readers > 0

    def read(self, **options: Any) -> Space:
        with self._lock:
            self.check_finished()
            self._readers += 1
        try:
            return read_files(self.paths, **options)
        finally:
            with self._lock:
                self._readers -= 1


class Uploads:
    """Each upload goes by a secret that only its sender is told. Those used least recently make room."""

    def __init__(
        self,
        most_bytes: int = MOST_UPLOAD_BYTES,
        most_total: int = MOST_TOTAL_BYTES,
        most_uploads: int = MOST_UPLOADS,
        *,
        allowed: bool = True,
    ) -> None:
        self.most_bytes, self.allowed = most_bytes, allowed
        self._held: BoundedStore[Upload] = BoundedStore(
            gone="This server no longer has the uploaded file: open it again.",
            full="The server is full with other uploads: try again in a minute or two.",
            most=most_uploads,
            most_bytes=most_total,
            weight=lambda upload: upload.size,
            in_use=lambda secret, upload: upload.in_use,
            release=lambda secret, upload: upload.folder.remove(),
        )
        self.get, self.discard = self._held.get, self._held.discard
        remove_abandoned()

    def check_allowed(self) -> None:
        """Every route that would keep a visitor's data calls this first."""
        if not self.allowed:
            raise InputError("This server takes no uploads: choose one of its data sets.")

    def begin(self, files: Sequence[tuple[str, int]], beside: "Upload | RecentFile | None" = None) -> str:
        """Reserve room for files, given as (name, bytes). `beside` adds those of an earlier upload."""
        self.check_allowed()
        if beside:
            beside.check_finished()
        sizes = _checked([*files, *(beside.sizes.items() if beside else ())], self.most_bytes)
        secret, upload = secrets.token_urlsafe(18), Upload(sizes)
        try:
            if beside:
                upload.take_over(beside)
            self._held.put(secret, upload)
            self._check_disk()
        except BaseException:
            self.discard(secret)
            upload.folder.remove()
            raise
        return secret

    @contextmanager
    def one_file(self, secret: str, most_bytes: int) -> Iterator[tuple[str, Path]]:
        """The name and path of an upload that is read once, and then discarded."""
        upload = self.get(secret)
        try:
            upload.check_finished()
            if len(upload.paths) != 1 or upload.size > most_bytes:
                raise InputError(f"Give one file of at most {most_bytes // 10**6} MB.")
            yield next(iter(upload.paths.items()))
        finally:
            self.discard(secret)

    def clear(self) -> None:
        for secret, _ in self._held.items():
            self.discard(secret)

    def _check_disk(self) -> None:
        promised = sum(sum(upload.missing.values()) for _, upload in self._held.items() if upload.in_use)
        if promised > shutil.disk_usage(tempfile.gettempdir()).free:
            raise InputError("The server's disk has no room for this upload: open it with `reseed FILE`.")


def _checked(files: Sequence[tuple[str, int]], most_bytes: int) -> dict[str, int]:
    sizes = dict(files)
    if not 0 < len(files) <= MOST_FILES:
        raise InputError(f"An upload takes 1 to {MOST_FILES} files: choose the vectors and their labels.")
    if len(sizes) < len(files):
        raise InputError("Two of the files have the same name: rename one.")
    if not all(0 < len(name) <= 1000 and size >= 0 for name, size in files):
        raise InputError("Each file needs a size, and a name of up to 1,000 characters.")
    if sum(sizes.values()) > most_bytes:
        raise InputError(
            f"The upload is over the limit of {most_bytes / 10**9:g} GB: "
            "open the file with `reseed FILE`, which needs no upload."
        )
    return sizes
