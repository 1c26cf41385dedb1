"""The spaces that a server holds, by the names that browsers use for them."""

import threading
from collections import OrderedDict

import pandas as pd

from reseed.errors import InputError
from reseed.maps.cache import content_hash
from reseed.sources import BUILT_IN, load
from reseed.space import Space

MOST_BYTES = 4_000_000_000


class Gone(InputError):
    """A browser named something that the server does not hold, or no longer holds."""


class Shelf:
    """A name is only ever a key here: it is never opened as a path or fetched as an address.

    The built-in sets and the space that the server was started with are listed for everybody. Any
    other space goes by a hash of its content, so only someone with its link can open it, and the
    link works again whenever the same data is opened again. Those used least recently make room.
    """

    def __init__(self, own: Space | str | None = None, most_bytes: int = MOST_BYTES) -> None:
        self._listed: dict[str, Space] = {}
        self._unlisted: OrderedDict[str, Space] = OrderedDict()
        self._most_bytes = most_bytes
        self._lock = threading.Lock()
        self.titles = dict(BUILT_IN)
        if isinstance(own, Space):
            self.default = _name_of(own)
            self._listed[self.default] = own
            self.titles = {self.default: own.name, **BUILT_IN}
        else:
            self.default = own or "words"

    def add(self, space: Space) -> str:
        name = _name_of(space)
        with self._lock:
            self._unlisted[name] = space
            self._unlisted.move_to_end(name)
            while len(self._unlisted) > 1 and sum(map(weight, self._unlisted.values())) > self._most_bytes:
                self._unlisted.popitem(last=False)
        return name

    def get(self, name: str) -> Space:
        with self._lock:
            if name in BUILT_IN and name not in self._listed:
                self._listed[name] = load(name)
            if name in self._listed:
                return self._listed[name]
            if name not in self._unlisted:
                raise Gone(
                    "This server no longer has the data of this link: open the file again to restore it."
                )
            self._unlisted.move_to_end(name)
            return self._unlisted[name]


def weight(space: Space) -> int:
    """Roughly the bytes that a space keeps in use."""
    return space.vectors.nbytes + len(space) * 100 * (1 + len(space.metadata.columns))


def _name_of(space: Space) -> str:
    columns = [
        (str(name), pd.util.hash_array(column.astype(str).to_numpy()))
        for name, column in space.metadata.items()
    ]
    return content_hash(space.vectors, space.labels, *(part for column in columns for part in column))[:24]
