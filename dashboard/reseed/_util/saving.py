"""Write a file so that a failure leaves whatever was there before."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from reseed.errors import InputError

T = TypeVar("T")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if os.name == "nt" else ()  # seconds


def check_writable(path: Path) -> None:
    """Refuse a path now that `save` would refuse after the work is done."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder: give the name of a file.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file: give the name of a file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only: give another name.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent}: make it, or give another path.")
        trial = _beside(path)
        trial.touch(exist_ok=False)
        trial.unlink()
    except (OSError, ValueError) as error:
        raise error if isinstance(error, InputError) else _refusal(path, error) from None


def save(path: Path, content: bytes) -> None:
    """Replace a file so that it outlasts a power cut, and keep its permissions. Raises `InputError`."""
    try:
        with replacing(path) as partial, partial.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise _refusal(path, error) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new path to write to, which is renamed to `path` if the block succeeds. A link is followed.

    A process that is killed leaves a file named `.*.part` in the same folder.
    """
    partial = _beside(path)
    try:
        yield partial
        patiently(lambda: partial.replace(os.path.realpath(path)))
    finally:
        with suppress(OSError):
            partial.unlink()


def patiently(act: Callable[[], T]) -> T:
    """Try again for two seconds on Windows, which does not let a file be read and replaced at once."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return act()
        time.sleep(pause)
    return act()


def _beside(path: Path) -> Path:
    return Path(os.path.realpath(path)).with_name(f".reseed-{secrets.token_hex(6)}.part")


def _refusal(path: Path, error: Exception) -> InputError:
    return InputError(f"Could not write {path} ({getattr(error, 'strerror', None) or error}).")
