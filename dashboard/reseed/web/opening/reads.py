"""Read files in the background, so that the page can show progress and cancel."""

import logging
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any

from reseed.errors import Cancelled, InputError
from reseed.sources import ChoiceNeeded
from reseed.space import Space
from reseed.web.jobs import Busy
from reseed.web.shelf import Gone, Shelf

MOST_AT_ONCE = 3
_MOST_REMEMBERED = 100
_UNWATCHED_SECONDS = 60  # a read that nobody asks about for this long has lost its page

Reader = Callable[..., Space]
"""Reads files that are already decided. It takes only `progress` and the fields of `Corrections`."""


class Read:
    def __init__(self) -> None:
        self.finished = threading.Event()
        self.cancelled = False
        self._status: dict[str, Any] = {"done": 0, "total": 0}
        self._watched_at = time.monotonic()

    def status(self, wait: float) -> dict[str, Any]:
        """`done` and `total`; at the end the space's `data` name, or else a `refusal`."""
        self._watched_at = time.monotonic()
        self.finished.wait(wait)
        return self._status

    def run(self, reader: Reader, options: Mapping[str, Any], shelf: Shelf) -> None:
        try:
            space = reader(progress=self._advance, **options)
            self._advance(0, 0)
            self._status = {"data": shelf.add(space)}
        except Cancelled:
            self._status = {"refusal": "Reading was cancelled."}
        except ChoiceNeeded as error:
            self._status = {"refusal": str(error), "option": error.option, "choices": error.choices}
        except InputError as error:
            self._status = {"refusal": str(error)}
        except Exception:
            logging.getLogger(__name__).exception("Reading a file failed")
            self._status = {"refusal": "Reseed failed on this file. The server's log has the details."}
        finally:
            self.finished.set()

    def _advance(self, done: int, total: int) -> None:
        if self.cancelled or time.monotonic() - self._watched_at > _UNWATCHED_SECONDS:
            raise Cancelled
        self._status = {"done": done, "total": total}


class Reads:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._reads: OrderedDict[str, Read] = OrderedDict()
        self._lock = threading.Lock()

    def start(self, reader: Reader, options: Mapping[str, Any]) -> str:
        name, read = secrets.token_urlsafe(18), Read()
        with self._lock:
            over = [other for other, earlier in self._reads.items() if earlier.finished.is_set()]
            if len(self._reads) - len(over) >= MOST_AT_ONCE:
                raise Busy("The server is busy reading other files: try again in a moment.")
            for other in over[:-_MOST_REMEMBERED]:
                del self._reads[other]
            self._reads[name] = read
        threading.Thread(target=read.run, args=(reader, options, self._shelf), daemon=True).start()
        return name

    def get(self, name: str) -> Read:
        with self._lock:
            if name not in self._reads:
                raise Gone("This server is no longer reading that file: open it again.")
            return self._reads[name]
