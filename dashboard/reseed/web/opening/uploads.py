"""Uploaded files on disk. They are kept so that a guess can be corrected without sending them again."""

import secrets
import shutil
import tempfile
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from reseed.errors import InputError
from reseed.sources import open_upload
from reseed.space import Space
from reseed.web.jobs import Busy
from reseed.web.shelf import Gone

MOST_UPLOAD_BYTES = 8 * 10**9
MOST_TOTAL_BYTES = 16 * 10**9
MOST_UPLOADS = 40
MOST_FILES = 500
# waitress stores a whole request before the app hears of it, so a file comes in pieces that can be refused.
PIECE_BYTES = 8 * 2**20
_IDLE_SECONDS = 120  # after this, an unfinished upload counts as abandoned


class Upload:
    """The files of one drop. They are stored by number: the names that came with them are only ever shown."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.size = sum(sizes.values())
        self.folder = tempfile.TemporaryDirectory(prefix="reseed-upload-", ignore_cleanup_errors=True)
        self.paths = {name: Path(self.folder.name) / str(number) for number, name in enumerate(sizes)}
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
            with self.paths[name].open("ab") as file:
                try:
                    shutil.copyfileobj(piece, file)
                finally:
                    self.missing[name] = self.sizes[name] - file.tell()
            self._written_at = time.monotonic()

    def take_over(self, earlier: "Upload") -> None:
        """Share the files of a finished upload, whose names and sizes are among this one's."""
        for name, path in earlier.paths.items():
            self.paths[name].unlink()
            self.paths[name].hardlink_to(path)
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
            return open_upload(self.paths, **options)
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
    ) -> None:
        self.most_bytes, self._most_total, self._most_uploads = most_bytes, most_total, most_uploads
        self._held: OrderedDict[str, Upload] = OrderedDict()
        self._lock = threading.Lock()

    def begin(self, files: Sequence[tuple[str, int]], beside: Upload | None = None) -> str:
        """Reserve room for files, given as (name, bytes). `beside` adds those of an earlier upload."""
        if beside:
            beside.check_finished()
        sizes = _checked([*files, *(beside.sizes.items() if beside else ())], self.most_bytes)
        with self._lock:
            self._make_room(sum(sizes.values()), beside)
            self._check_disk(sum(size for _, size in files))
            upload = Upload(sizes)
            if beside:
                upload.take_over(beside)
            secret = secrets.token_urlsafe(18)
            self._held[secret] = upload
        return secret

    def get(self, secret: str) -> Upload:
        with self._lock:
            if secret not in self._held:
                raise Gone("This server no longer has the uploaded file: open it again.")
            self._held.move_to_end(secret)
            return self._held[secret]

    def discard(self, secret: str) -> None:
        with self._lock:
            if secret in self._held:
                self._held.pop(secret).folder.cleanup()

    def clear(self) -> None:
        for secret in list(self._held):
            self.discard(secret)

    def _make_room(self, size: int, spared: Upload | None) -> None:
        kept = dict(self._held)
        idle = [secret for secret, upload in kept.items() if not upload.in_use and upload is not spared]
        while len(kept) >= self._most_uploads or size + sum(u.size for u in kept.values()) > self._most_total:
            if not idle:
                raise Busy("The server is full with other uploads: try again in a minute or two.")
            del kept[idle.pop(0)]
        for secret in self._held.keys() - kept.keys():
            self._held.pop(secret).folder.cleanup()

    def _check_disk(self, size: int) -> None:
        promised = sum(sum(upload.missing.values()) for upload in self._held.values() if upload.in_use)
        if size + promised > shutil.disk_usage(tempfile.gettempdir()).free:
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
