"""Work that a server with many visitors hands to child processes.

Measuring a group, or weighing a few hundred points' neighbours, is hundreds of short calls. After each, a
thread would queue for the interpreter lock behind every request. That lock is the whole process's, and so is
this choice.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from reseed._util.children import Children, Failed, Stopped, serve

T = TypeVar("T")
MOST_BYTES = 8_000_000
"""That are sent with a call. Larger arrays are worked on here, where their arithmetic frees the lock."""
_children = Children(serve)
_turns: list[threading.Semaphore] = []


def start_children(count: int, warm_up: Callable[[], object]) -> None:
    """From when each has done `warm_up`, `aside` uses them."""
    with suppress(Stopped, Failed), ThreadPoolExecutor(count) as pool:
        list(pool.map(_children.call, [warm_up] * count))
        _turns[:] = [threading.Semaphore(count)]


def is_aside(size: int) -> bool:
    """Whether a call with arguments of so many bytes goes to a child."""
    return bool(_turns) and size <= MOST_BYTES


def aside(size: int, function: Callable[..., T], *arguments: Any, **here: Any) -> T:
    """Call a function in a child if `is_aside(size)`. Otherwise, or if that fails, call it here.

    Only a call here gets the options in `here`, such as its threads, which must not change the result.
    """
    if is_aside(size):
        with suppress(Stopped, Failed), _turns[0]:
            return _children.call(function, *arguments)
    return function(*arguments, **here)


def long_aside(size: int, function: Callable[..., T], *arguments: Any, tick: Callable[[], None]) -> T:
    """The same for a call of seconds. It takes no turn from short ones, and `tick` may raise to end it."""
    if is_aside(size):
        with suppress(Stopped, Failed):
            return _children.call(function, *arguments, tick=tick)
    return function(*arguments, tick=tick)
