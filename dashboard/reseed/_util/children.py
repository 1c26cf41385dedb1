"""Child processes that run Reseed's own code. `multiprocessing` would import the user's main script again."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_TICK = 0.1  # seconds
_ONE_THREAD = {"NUMBA_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PROTOCOL = 5  # keeps an array read-only, and numba would compile again for the other kind


class Stopped(Exception):
    """A child could not start, or ended before it answered."""


class Failed(Exception):
    """The call raised an error in the child. The message has its name and words."""


def command_for(function: Callable[[], object]) -> list[str]:
    """The command that calls a function of this package in a new Python."""
    root, name = str(Path(__file__).resolve().parents[2]), function.__name__
    code = f"import sys; sys.path.append({root!r}); from {function.__module__} import {name}; {name}()"
    return [sys.executable, "-P", "-c", code]


class Children:
    """Processes that each take one call at a time. They start on demand, by `main`, which calls `serve`."""

    def __init__(self, main: Callable[[], object]) -> None:
        self._main = main
        self._idle: list[subprocess.Popen[bytes]] = []
        atexit.register(self.end_idle)

    def call(self, function: Callable[..., T], *arguments: Any, tick: Callable[[], None] | None = None) -> T:
        """`tick` is called while waiting, and may raise to end the child."""
        child = self._take()

        def exchange() -> Any:
            assert child.stdin and child.stdout
            # Only ever between this process and its own child.
            child.stdin.write(pickle.dumps((function, arguments), _PROTOCOL))
            child.stdin.flush()
            return pickle.load(child.stdout)

        with ThreadPoolExecutor(1) as pool:
            try:
                waiting = tick and pool.submit(exchange)
                while tick and waiting and not wait([waiting], _TICK).done:
                    tick()
                answer = waiting.result() if waiting else exchange()
            except BaseException as error:
                _end(child)
                if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    raise Stopped from error
                raise
        self._idle.append(child)
        if isinstance(answer, Failed):
            raise answer
        return answer

    def end_idle(self) -> None:
        while self._idle:
            _end(self._idle.pop())

    def _take(self) -> "subprocess.Popen[bytes]":
        with contextlib.suppress(IndexError):
            while (child := self._idle.pop()).poll() is not None:
                _end(child)
            return child
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        try:
            return subprocess.Popen(
                command_for(self._main), stdin=pipe, stdout=pipe, stderr=nowhere, env=os.environ | _ONE_THREAD
            )
        except OSError as error:
            raise Stopped from error


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.wait()
    for pipe in filter(None, (child.stdin, child.stdout)):
        with contextlib.suppress(OSError):
            pipe.close()


def serve() -> None:
    """A child's loop."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    # On Windows, loading a library such as SciPy's hangs while a thread waits on standard input.
    questions = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    warnings.simplefilter("ignore")
    calls: SimpleQueue[tuple[Callable[..., Any], tuple[Any, ...]]] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the parent ends, and then a call under way ends too."""
        try:
            while True:
                calls.put(pickle.load(questions))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = calls.get()
        try:
            answer = function(*arguments)
        except Exception as error:
            answer = Failed(f"{type(error).__name__}: {error}")
        answers.write(pickle.dumps(answer, _PROTOCOL))
        answers.flush()
