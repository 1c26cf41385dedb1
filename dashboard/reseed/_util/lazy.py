"""A cached property whose work holds up nobody else."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class cached_property(Generic[T]):
    """Like the one in `functools`, but with a lock for each instance.

    In Python 3.11 that one has a single lock for all instances, so one visitor's slow work stops every other
    visitor's. From 3.12 it has none, so threads that ask together each do the work.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__
        # Kept here, by the instance's id, because an instance that held a lock could not be pickled.
        self._locks: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()
        self._choosing = threading.Lock()

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        with self._choosing:
            lock = self._locks.setdefault(id(instance), threading.RLock())
        with lock:
            if self._name not in vars(instance):
                vars(instance)[self._name] = self._compute(instance)
            return vars(instance)[self._name]
