"""Read files in the background, so that the page can show progress and cancel."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from reseed.errors import Cancelled, InputError
from reseed.present.wording import for_the_page
from reseed.sources import ChoiceNeeded
from reseed.space import Space
from reseed.web.state.bounded_store import BoundedStore
from reseed.web.state.spaces import Spaces

MOST_AT_ONCE = 3
MOST_READS = 100  # running, waiting or remembered
_UNWATCHED_SECONDS = 60  # a read that nobody asks about for this long has lost its page

Reader = Callable[..., Space]
"""Reads files that are already decided. It takes only `progress` and the fields of `Corrections`."""
Keeper = Callable[[str, Space], str]
"""Hears of a space and its name once it is read. It returns anything that the user should be told."""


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

    def run(
        self,
        reader: Reader,
        options: Mapping[str, Any],
        keep: Keeper,
        spaces: Spaces,
        turns: threading.Semaphore,
    ) -> None:
        try:
            while not turns.acquire(timeout=0.2):
                self._advance(0, 0)
            try:
                space = reader(progress=self._advance, **options)
            finally:
                turns.release()
            self._advance(0, 0)
            data = spaces.add(space)
            self._status = {"data": data, "note": keep(data, space)}
        except Cancelled:
            self._status = {"refusal": "Reading was cancelled."}
        except InputError as error:
            offer = (
                {"option": error.option, "choices": error.choices} if isinstance(error, ChoiceNeeded) else {}
            )
            self._status = {"refusal": for_the_page(str(error), in_dialog=True), **offer}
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
    """A few files are read at once, and the others wait their turn."""

    def __init__(self, spaces: Spaces) -> None:
        self._spaces, self._turns = spaces, threading.Semaphore(MOST_AT_ONCE)
        self._reads: BoundedStore[Read] = BoundedStore(
            gone="This server is no longer reading that file: open it again.",
            full="The server is busy reading other files: try again in a moment.",
            most=MOST_READS,
            in_use=lambda name, read: not read.finished.is_set(),
        )
        self.get = self._reads.get

    def start(self, reader: Reader, options: Mapping[str, Any], keep: Keeper = lambda data, space: "") -> str:
        name, read = secrets.token_urlsafe(18), Read()
        self._reads.put(name, read)
        work = reader, options, keep, self._spaces, self._turns
        threading.Thread(target=read.run, args=work, daemon=True).start()
        return name
