"""The static site as a download. It takes a few minutes, so it is made while the browser keeps asking."""

import io
import threading
from concurrent.futures import Future, wait

from flask import Response, send_file

from reseed.export.site import Site
from reseed.export.site.folder import zipped
from reseed.lessons.catalog import catalog
from reseed.maps.cache import MapCache
from reseed.web.state.jobs import Busy

_PATIENCE = 0.2  # seconds


class Handout:
    """One site is made for all who ask, on one thread, and again only once a lesson has changed."""

    def __init__(self, cache: MapCache | None) -> None:
        self._cache, self._lock = cache, threading.Lock()
        self._made: Future[bytes] | None = None
        self._lessons: object = None
        self._share = 0.0

    def send(self) -> Response:
        with self._lock:
            if self._made is None or (self._made.done() and self._lessons != catalog()):
                self._made, self._lessons, self._share = Future(), catalog(), 0.0
                threading.Thread(target=self._make, args=[self._made], daemon=True).start()
            made = self._made
        if not wait([made], _PATIENCE).done:
            raise Busy(f"Making the site, which takes a few minutes: {self._share:.0%}")
        if made.exception():
            self._lessons = None  # so that the next press tries again
        return send_file(io.BytesIO(made.result()), "application/zip", True, "reseed-lessons.zip")

    def _make(self, made: Future[bytes]) -> None:
        def progress(done: int, total: int) -> None:
            self._share = done / total

        try:
            made.set_result(zipped(Site(cache=self._cache).files(progress=progress)))
        except Exception as error:
            made.set_exception(error)
