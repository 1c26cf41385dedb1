"""Everything that one server holds: its spaces, its studies and its queue."""

import threading
from collections import OrderedDict
from typing import Any

from reseed.maps.cache import MapCache, content_hash
from reseed.maps.remote import Remote
from reseed.space import Space
from reseed.study import Study
from reseed.subset import choose, default_subset
from reseed.threads import thread_count
from reseed.web.jobs import Jobs
from reseed.web.live import Live
from reseed.web.opening.own import OwnFile
from reseed.web.opening.reads import Reads
from reseed.web.opening.uploads import Uploads
from reseed.web.shelf import Gone, Shelf, weight
from reseed.web.spec import parse_spec

MOST_STUDIES, MOST_BYTES = 300, 3_000_000_000


class Hub:
    """It keeps nothing about a visitor but their tickets in the queue: each view lives in its browser."""

    def __init__(
        self,
        own: Space | str | None = None,
        *,
        threads: int | None = None,
        cache: bool = True,
        remote: Remote | None = None,
    ) -> None:
        self.shelf = Shelf(own)
        self.uploads, self.reads = Uploads(), Reads(self.shelf)
        self.own_file: OwnFile | None = None
        self.jobs = Jobs(remote.slots if remote else thread_count(threads))
        self._threads, self._remote = thread_count(threads), remote
        self._cache = MapCache() if cache else None
        self._studies: OrderedDict[str, Live] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, view: Any) -> Live:
        """The study that a browser's view describes. Equal views share one, so its maps are computed once."""
        spec = parse_spec(view, self.shelf.default)
        whole = self.shelf.get(spec.data)
        subset = spec.subset or default_subset(whole)
        chosen = choose(whole, subset)
        settings = spec.settings(len(chosen.rows), whole.vectors.shape[1])
        name = content_hash(spec.data, chosen.rows, chosen.how, chosen.warnings, settings)[:24]
        try:
            return self.find(name)
        except Gone:
            space = whole if chosen.how == "all rows" else whole.take(chosen.rows)
            study = Study(space, settings, cache=self._cache, threads=self._threads, fitter=self._remote)
        with self._lock:
            live = self._studies.setdefault(name, Live(name, spec.data, whole, subset, chosen, study))
            self._make_room()
        return live

    def find(self, name: str) -> Live:
        with self._lock:
            if name not in self._studies:
                raise Gone("This server no longer has that sweep.")
            self._studies.move_to_end(name)
            return self._studies[name]

    def _make_room(self) -> None:
        """Forget the studies used least recently that nobody waits for. Their maps stay in the cache."""
        for name in list(self._studies)[:-1]:
            if len(self._studies) <= MOST_STUDIES and self._weight() <= MOST_BYTES:
                return
            if not self.jobs.is_wanted(self._studies[name]):
                del self._studies[name]

    def _weight(self) -> int:
        """Roughly the bytes that the studies use: the rows twice, the graph, the maps and their trees."""
        total = 0
        for live in self._studies.values():
            study = live.study
            per_point = 80 * max(study.settings.perplexities) + 100 * len(study.finished)
            total += 2 * weight(study.space) + int(len(study.space) * per_point)
        return total
