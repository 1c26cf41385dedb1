"""Where pictures are kept: as the cells of a sprite, or as a column of bytes or paths."""

import hashlib
import io
import os
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from PIL import Image, ImageOps

from reseed._util.lazy import cached_property
from reseed.pictures.decoding import MISSING, MOST_BYTES, OVERSIZED, Unreadable, opened, plain

ADDRESS = "on the web, from which nothing is fetched"
OUTSIDE = "outside the data's folder and the picture folder"
Cell = bytes | str | None
_ADDRESS = re.compile(r"[a-zA-Z][\w+.-]+://|[/\\]{2}")  # Windows would ask the network about \\host


class Store(ABC):
    def __init__(self, origin: str) -> None:
        self.origin = origin
        """A few words, such as "the column image"."""
        self.faults: dict[int, str] = {}
        """Why each item that has failed did."""
        self.token = secrets.token_bytes(12)
        """Names its thumbnails in the cache."""

    @abstractmethod
    def check(self, item: int) -> None:
        """Raise `Unreadable` for what can be seen without decoding."""

    @abstractmethod
    def image(self, item: int, size: int) -> Image.Image:
        """Upright and `plain`. It may be reduced, to no less than `size` pixels."""

    @property
    @abstractmethod
    def digest(self) -> str:
        """Of the content, wherever that is kept."""

    @property
    @abstractmethod
    def weight(self) -> int:
        """Roughly the bytes that it holds."""

    def name(self, item: int) -> str | None:
        return None


class Chain(Store):
    """Those of several tables, which take turns: item i is in store i % n. Only the first must be there."""

    def __init__(self, stores: Sequence[Store | None]) -> None:
        self._stores, self._held = stores, [store for store in stores if store]
        super().__init__(self._held[0].origin)

    def _own(self, item: int) -> tuple[Store, int]:
        own, turn = divmod(item, len(self._stores))
        if (store := self._stores[turn]) is None:
            raise Unreadable(MISSING)
        return store, own

    def check(self, item: int) -> None:
        store, own = self._own(item)
        store.check(own)

    def image(self, item: int, size: int) -> Image.Image:
        store, own = self._own(item)
        return store.image(own, size)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr([store and store.digest for store in self._stores]).encode()).hexdigest()

    @property
    def weight(self) -> int:
        return sum(store.weight for store in self._held)


class Sprite(Store):
    """One image of equal cells, row by row."""

    def __init__(
        self, origin: str, sheet: Image.Image, cell: tuple[int, int], path: Path | None = None
    ) -> None:
        super().__init__(origin)
        self._sheet, self._cell = sheet, cell
        self._across, self._down = sheet.width // cell[0], sheet.height // cell[1]
        self.path = path
        """The file that it was read from, if that was not packed."""

    def check(self, item: int) -> None:
        if item >= self._across * self._down:
            raise Unreadable("past the end of the sprite")

    def image(self, item: int, size: int) -> Image.Image:
        self.check(item)
        (row, column), (width, height) = divmod(item, self._across), self._cell
        return plain(
            self._sheet.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))
        )

    @cached_property
    def digest(self) -> str:
        facts = repr((self._cell, self._sheet.size, self._sheet.getpalette()))
        return hashlib.sha256(facts.encode() + hashlib.sha256(self._sheet.tobytes()).digest()).hexdigest()

    @property
    def weight(self) -> int:
        return self._sheet.width * self._sheet.height * (1 if self._sheet.mode in ("L", "P") else 4)


class Cells(Store):
    """Each is an image's bytes, or its path. With no `folders`, the disk is never touched."""

    def __init__(self, origin: str, cells: Sequence[Cell], folders: Sequence[Path] = ()) -> None:
        super().__init__(origin)
        self.cells, self._folders = cells, folders

    def check(self, item: int) -> None:
        with self._stream(item) as stream, opened(stream):
            pass

    def image(self, item: int, size: int) -> Image.Image:
        with self._stream(item) as stream, opened(stream) as image:
            image.draft(None, (size, size))  # a JPEG then decodes at up to an eighth of its width
            image.load()
            with suppress(Exception):  # Pillow has no one error for bad EXIF, which leaves the pixels sound
                ImageOps.exif_transpose(image, in_place=True)
            return plain(image)

    def name(self, item: int) -> str | None:
        cell = self.cells[item]
        return cell if not isinstance(cell, bytes | None) and len(cell) <= 80 else None

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for cell in self.cells:
            data = cell if isinstance(cell, bytes) else ascii(cell).encode()
            digest.update(b"%d:%b" % (len(data), data))
        return digest.hexdigest()

    @cached_property
    def weight(self) -> int:
        return sum(60 + len(cell or "") for cell in self.cells)

    def _stream(self, item: int) -> IO[bytes]:
        if not (cell := self.cells[item]):
            raise Unreadable(MISSING)
        if isinstance(cell, bytes):
            if len(cell) > MOST_BYTES:
                raise Unreadable(OVERSIZED)
            return io.BytesIO(cell)
        try:
            if (path := find(cell, self._folders)).stat().st_size > MOST_BYTES:
                raise Unreadable(OVERSIZED)
            return path.open("rb")
        except (OSError, ValueError) as error:  # no permission, or no name that a file can have
            raise Unreadable(MISSING) from error


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def find(text: str, folders: Sequence[Path]) -> Path:
    """The file that a path names, from any of the `folders`, which must be resolved already.

    With `..` and links followed it must lie under one of them. This is asked anew at every reading.
    """
    if is_address(text):
        raise Unreadable(ADDRESS)
    paths = [Path(os.path.realpath(folder / text.replace("\\", "/"))) for folder in folders]
    allowed = [path for path in paths if any(map(path.is_relative_to, folders))]
    for path in allowed:
        if path.is_file():  # and so no pipe or device
            return path
    raise Unreadable(MISSING if allowed and allowed == paths else OUTSIDE)
