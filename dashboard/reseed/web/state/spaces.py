"""The spaces that a server holds, by the names that browsers use for them."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakValueDictionary

import psutil

from reseed._util.matrices import bytes_of
from reseed._util.memo import Memo
from reseed.sources import BUILT_IN, load
from reseed.space import Space
from reseed.web.state.bounded_store import BoundedStore, Gone
from reseed.web.uploads.link_keys import key_of, under_earlier_key, with_pictures

MOST_SPACES = 2_000
MOST_BYTES = min(4_000_000_000, psutil.virtual_memory().total // 6)


class Spaces:
    """A name is only ever a key here: it is never opened as a path or fetched as an address.

    The built-in sets and the space that the server was started with are listed for everybody. Any
    other space goes by a hash of its files, or else of its content, so only someone with its link can open
    it, and the link works again whenever the same file is opened again. Those that are not `in_use` make
    room, and `release` hears of it. One that is not held is asked of `restore`.
    """

    def __init__(
        self,
        own: Space | str | None = None,
        most_bytes: int = MOST_BYTES,
        *,
        in_use: Callable[[str], bool] = lambda name: False,
        release: Callable[[str], None] = lambda name: None,
        restore: Callable[[str], Space | None] = lambda name: None,
    ) -> None:
        self._built_in: Memo[Space] = Memo(len(BUILT_IN))
        self._unlisted: BoundedStore[Space] = BoundedStore(
            gone="This server no longer has the data of this link: open the file again to restore it.",
            full="The server's memory is full of data that others are mapping: try again in a few minutes.",
            most=MOST_SPACES,
            most_bytes=most_bytes,
            weight=weight,
            in_use=lambda name, space: in_use(name),
            release=lambda name, space: release(name),
        )
        self._names: WeakKeyDictionary[Space, str] = WeakKeyDictionary()
        self._restore, self._lock = restore, threading.Lock()
        self._restoring: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._own = own if isinstance(own, Space) else None
        self._pictured: WeakValueDictionary[str, Space] = WeakValueDictionary()
        self.default = self._name(own) if isinstance(own, Space) else own or "words"
        self.titles = ({} if self._own is None else {self.default: title_in_menu(self._own)}) | dict(BUILT_IN)

    def add(self, space: Space) -> str:
        """Adding the same object again costs next to nothing."""
        if space not in self._names:
            self._names[space] = self._name(space)
        name = self._names[space]
        try:
            if self._unlisted.get(name) is space:
                return name
        except Gone:
            pass
        self._unlisted.put(name, space)
        return name

    def get(self, name: str) -> Space:
        if self._own is not None and name == self.default:
            return self._own
        if name in BUILT_IN:
            return self._built_in.get(name, lambda: load(name))
        with self._lock:
            restoring = self._restoring.setdefault(name, threading.Lock())
        with restoring:  # every panel of a page asks at once, and the file is read for the first alone
            with suppress(Gone):
                return self._unlisted.get(name)
            if (space := self._restore(name)) is None and name in self._pictured:
                space = replace(self._pictured[name], pictures=None)
            if space is None and (space := self._under_earlier_key(name)) is None:
                return self._unlisted.get(name)
            self._unlisted.put(name, space)
            return space

    def discard(self, names: Collection[str]) -> None:
        """Stop serving these spaces, under any of their names."""
        held = self._unlisted.items()
        vectors = [space.stored for name, space in held if name in names]
        for name, space in held:
            if any(space.stored is stored for stored in vectors):
                self._unlisted.discard(name)
        for name, space in list(self._pictured.items()):
            if any(space.stored is stored for stored in vectors):
                self._pictured.pop(name, None)

    def _under_earlier_key(self, name: str) -> Space | None:
        held = [self._own, *(space for _, space in self._unlisted.items())]
        found = (under_earlier_key(space, name) for space in held if space is not None)
        return next((space for space in found if space is not None), None)

    def _name(self, space: Space) -> str:
        """Pictures count too. A link that was made without them opens the same rows, without them."""
        name = key_of(space)
        if space.pictures is None:
            return name
        self._pictured[name] = space
        return with_pictures(name, space)


def title_in_menu(space: Space) -> str:
    return " + ".join(filter(None, [space.name, space.reading.labels_file]))


def weight(space: Space) -> int:
    """Roughly the bytes that a space keeps in use."""
    held = bytes_of(space.stored)
    held += bytes_of(space.prepared) if space.preparation else 0
    held += space.pictures.store.weight if space.pictures else 0
    return held + len(space) * 100 * (1 + len(space.metadata.columns))
