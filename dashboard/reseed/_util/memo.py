"""Remember answers, so that threads asking the same question at once cost one computation."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache, cached

T = TypeVar("T")


class Memo(Generic[T]):
    """A cachetools cache of the `most` recent answers, for work that comes with each question."""

    def __init__(self, most: int) -> None:
        self._answers: LRUCache[Hashable, T] = LRUCache(most)
        remembered = cached(self._answers, key=lambda key, compute: key, condition=threading.Condition())
        self.get: Callable[[Hashable, Callable[[], T]], T] = remembered(lambda key, compute: compute())
        """`get(key, compute)`. Those who ask during a computation wait for it. Errors are not kept."""

    def __contains__(self, key: Hashable) -> bool:
        return key in self._answers
