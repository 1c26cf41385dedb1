"""Everything that one server holds: its spaces, its studies and its queue."""

import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from reseed._util.threads import thread_count
from reseed.added.joining import joined
from reseed.added.study import grow
from reseed.errors import InputError
from reseed.maps.cache import MapCache, content_hash
from reseed.maps.remote import Remote
from reseed.present.colors import keep_label_colors
from reseed.present.contract.keys import View
from reseed.space import Space
from reseed.space.subset import choose, default_subset, rows_swept
from reseed.study import Study
from reseed.study.saved import SavedFile
from reseed.web.state.bounded_store import BoundedStore, Gone
from reseed.web.state.jobs import Jobs
from reseed.web.state.lesson_data import lesson_space
from reseed.web.state.live import Live
from reseed.web.state.spaces import MOST_BYTES, Spaces, weight
from reseed.web.state.spec import MOST_POINTS, at_most, field_of, parse_spec
from reseed.web.uploads.own import OwnFile
from reseed.web.uploads.reads import Reads
from reseed.web.uploads.recent import RecentFiles
from reseed.web.uploads.reopening import keep_map, reopened
from reseed.web.uploads.uploads import Uploads

MOST_STUDIES, MOST_ADDED = 300, 60


class Hub:
    """It keeps nothing about a visitor but their claims in the queue: each view lives in its browser.

    A study that nobody waits for may be forgotten, and goes when its space does. Its maps stay in the cache.
    """

    def __init__(
        self,
        own: Space | str | None = None,
        *,
        threads: int | None = None,
        cache: bool = True,
        remote: Remote | None = None,
        uploads: bool = True,
        keep_files: bool | None = None,
    ) -> None:
        """By default it will `keep_files` over a restart unless it serves a class."""
        self.keep_files = keep_files
        self.spaces = Spaces(
            own, MOST_BYTES, in_use=self._is_being_swept, release=self._forget_studies, restore=self._restore
        )
        self.uploads, self.reads = Uploads(allowed=uploads), Reads(self.spaces)
        self.own_file: OwnFile | None = None
        self.started_with: dict[str, Space] = {}
        """The new rows of the server's own data, from `--place`, by their names."""
        self._joined: WeakValueDictionary[tuple[str, ...], Space] = WeakValueDictionary()
        self.shared = False
        """Whether it serves a class, whose visitors see nothing of each other's work or of the user's."""
        self._threads, self._remote = thread_count(threads), remote
        self.jobs = Jobs(remote.slots if remote else self._threads)
        self.cache = MapCache() if cache else None
        self._studies: BoundedStore[Live] = BoundedStore(
            gone="This server no longer has that sweep.",
            full="The server's memory is full of others' sweeps: map fewer rows, or try again later.",
            most=MOST_STUDIES,
            most_bytes=MOST_BYTES,
            weight=_study_weight,
            in_use=lambda name, live: self.jobs.is_wanted(live),
        )
        self._opening: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock, self.naming = threading.Lock(), threading.Lock()
        self.names: LRUCache[bytes, tuple[str, str | None]] = LRUCache(4 * MOST_STUDIES)
        """The study and the foreign map that a view led to, by the view's hash. `naming` guards it."""

    @property
    def recent(self) -> RecentFiles:
        return RecentFiles(not self.shared if self.keep_files is None else self.keep_files, self.shared)

    def add_map(self, paired: Space, data: str) -> str:
        """Hold a map made elsewhere for the data set `data`, and keep it as long as a recent file."""
        name = self.spaces.add(paired)
        keep_map(self.recent, name, paired, data)
        return name

    def added_in(self, sent: Mapping[str, Any]) -> tuple[str, ...]:
        """The names of a view's new rows. A map made elsewhere and a second space have no place for them."""
        view = View(sent)
        if view.map or view.against:
            return ()
        if view.added is None:
            return tuple(self.started_with) if view.data in (None, self.spaces.default) else ()
        return at_most(MOST_ADDED, "files of new rows", [*dict.fromkeys(filter(None, view.added.split(",")))])

    def whole(self, view: Mapping[str, Any]) -> Space:
        """A view's data set, and under it any new rows."""
        data = field_of(view, "data", str, self.spaces.default)
        old, added = self.spaces.get(data), self.added_in(view)
        if not added:
            return old
        with self._turn(key := (data, *added)):
            if (whole := self._joined.get(key)) is None:
                whole = self._joined[key] = joined(old, *map(self._new_rows, added))
            return whole

    def _new_rows(self, name: str) -> Space:
        try:
            return self.spaces.get(name)
        except Gone:
            raise Gone(
                "This server no longer has the new rows of this link: add their file again, or take it out, "
                "under “Add rows…” in the Data menu."
            ) from None

    def open(self, view: Any) -> Live:
        """The study that a browser's view describes. Equal views share one, so its maps are computed once."""
        spec, whole, added = parse_spec(view, self.spaces.default), self.whole(view), self.added_in(view)
        subset = spec.subset or default_subset(whole)
        if added and subset.kind != "picked":
            return self._with_new_rows(self.open(view | {"added": ""}), whole, added)
        chosen = choose(whole, subset)
        settings = spec.settings(len(chosen.rows), whole.metric)

        def make(name: str) -> Live:
            space = whole if chosen.how == "all rows" else whole.take(chosen.rows)
            if space is not whole:
                keep_label_colors(space, whole)
            swept = rows_swept(len(space))
            keeps = self.cache and self.recent.on and subset.kind != "picked"
            saved = SavedFile(space, settings, swept, shared=self.shared) if keeps else None
            study = Study(
                space,
                settings,
                swept,
                cache=self.cache,
                threads=self._threads,
                fitter=self._remote,
                saved=saved,
            )
            return Live(name, spec.data, whole, subset, chosen, study)

        return self._held(make, spec.data, chosen.rows, chosen.how, chosen.warnings, settings, *added)

    def _with_new_rows(self, old: Live, whole: Space, added: tuple[str, ...]) -> Live:
        def make(name: str) -> Live:
            if (rows := len(old.study.space) + len(whole) - len(old.whole)) > MOST_POINTS:
                raise InputError(f"The page maps at most {MOST_POINTS:,} points at once, not {rows:,}.")
            study, chosen = grow(old.study, whole, old.chosen, self._threads)
            return Live(name, old.data, whole, old.subset, chosen, study)

        return self._held(make, old.name, *added)

    def _held(self, make: Callable[[str], Live], *described: object) -> Live:
        name = content_hash(*described)[:24]
        with self._turn(name):  # a class that follows one link must not copy the rows thirty times
            with suppress(Gone):
                return self.find(name)
            self._studies.put(name, live := make(name))
            return live

    def _turn(self, what: Hashable) -> threading.Lock:
        with self._lock:
            return self._opening.setdefault(what, threading.Lock())

    def find(self, name: str) -> Live:
        live = self._studies.get(name)
        self.spaces.get(live.data)  # to use a study is to use its space
        return live

    def _restore(self, data: str) -> Space | None:
        made = self.started_with.get(data) or lesson_space(data)
        return reopened(self.recent, data, self.spaces.get) if made is None else made

    def _is_being_swept(self, data: str) -> bool:
        return any(live.data == data and self.jobs.is_wanted(live) for _, live in self._studies.items())

    def _forget_studies(self, data: str) -> None:
        for name, live in self._studies.items():
            if live.data == data:
                self._studies.discard(name)


def _study_weight(live: Live) -> int:
    """Roughly the bytes that a study comes to use: the rows twice, the graph, the maps and their trees."""
    study, settings = live.study, live.study.settings
    maps = max(len(study.finished), len(settings.perplexities) * len(settings.seeds))
    return 2 * weight(study.space) + int(
        len(study.core.space) * (80 * max(settings.perplexities) + 100 * maps)
    )
