"""Everything that one server holds: its spaces, its studies and its queue."""

import threading
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from reseed._util.threads import thread_count
from reseed.maps.cache import MapCache, content_hash
from reseed.maps.remote import Remote
from reseed.present.colors import keep_label_colors
from reseed.space import Space
from reseed.space.subset import choose, default_subset, rows_swept
from reseed.study import Study
from reseed.web.state.bounded_store import BoundedStore, Gone
from reseed.web.state.jobs import Jobs
from reseed.web.state.lesson_data import lesson_space
from reseed.web.state.live import Live
from reseed.web.state.priority import Priority
from reseed.web.state.spaces import MOST_BYTES, Spaces, weight
from reseed.web.state.spec import parse_spec
from reseed.web.uploads.own import OwnFile
from reseed.web.uploads.reads import Reads
from reseed.web.uploads.recent import RecentFiles
from reseed.web.uploads.reopening import keep_map, reopened
from reseed.web.uploads.uploads import Uploads

MOST_STUDIES = 300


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
        self.shared = False
        """Whether it serves a class, whose visitors see nothing of each other's work or of the user's."""
        self._threads, self._remote = thread_count(threads), remote
        self.priority = Priority(self._threads)
        self.jobs = Jobs(remote.slots if remote else self._threads, self.priority)
        self.cache = MapCache() if cache else None
        self._studies: BoundedStore[Live] = BoundedStore(
            gone="This server no longer has that sweep.",
            full="The server's memory is full of others' sweeps: map fewer rows, or try again later.",
            most=MOST_STUDIES,
            most_bytes=MOST_BYTES,
            weight=_study_weight,
            in_use=lambda name, live: self.jobs.is_wanted(live),
        )
        self._opening: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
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

    def open(self, view: Any) -> Live:
        """The study that a browser's view describes. Equal views share one, so its maps are computed once."""
        spec = parse_spec(view, self.spaces.default)
        whole = self.spaces.get(spec.data)
        subset = spec.subset or default_subset(whole)
        chosen = choose(whole, subset)
        settings = spec.settings(len(chosen.rows), whole.metric)
        name = content_hash(spec.data, chosen.rows, chosen.how, chosen.warnings, settings)[:24]
        with self._lock:
            opening = self._opening.setdefault(name, threading.Lock())
        with opening:  # a class that follows one link must not copy the rows thirty times
            try:
                return self.find(name)
            except Gone:
                space = whole if chosen.how == "all rows" else whole.take(chosen.rows)
            if space is not whole:
                keep_label_colors(space, whole)
            swept = rows_swept(len(space))
            study = Study(
                space, settings, swept, cache=self.cache, threads=self._threads, fitter=self._remote
            )
            live = Live(name, spec.data, whole, subset, chosen, study, self.priority)
            self._studies.put(name, live)
            return live

    def find(self, name: str) -> Live:
        live = self._studies.get(name)
        self.spaces.get(live.data)  # to use a study is to use its space
        return live

    def _restore(self, data: str) -> Space | None:
        made = lesson_space(data)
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
