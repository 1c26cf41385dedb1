"""The lessons on offer: those that come with Reseed, and a teacher's own."""

import os
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson
from reseed.lessons.lesson_file import read_lesson

FOLDER_VARIABLE = "RESEED_LESSONS"
_BUNDLED = Path(__file__).parent / "files"


class Catalog(NamedTuple):
    lessons: dict[str, Lesson]
    """By the name in their address, in teaching order."""
    problems: dict[str, str]
    """What is wrong with each file that could not be read."""

    def get(self, name: str) -> Lesson:
        if name not in self.lessons:
            raise InputError(self.problems.get(name, f"There is no lesson called “{name[:40]}”."))
        return self.lessons[name]


def catalog() -> Catalog:
    """A teacher's folder is looked at on every call, so an edit shows when the page is reloaded."""
    lessons, problems = dict(_bundled()), {}
    if named := os.environ.get(FOLDER_VARIABLE):
        folder = Path(named).expanduser()
        if not folder.is_dir():
            problems[FOLDER_VARIABLE] = f"{FOLDER_VARIABLE} names “{folder.name}”, which is not a folder."
        for path in sorted(filter(Path.is_file, folder.glob("[!.]*.toml"))):
            try:
                status = path.stat()
                lessons[path.stem] = _read(path, status.st_mtime_ns, status.st_size)
            except FileNotFoundError:  # an editor is replacing it
                continue
            except InputError as error:
                lessons.pop(path.stem, None)
                problems[path.stem] = str(error)
    return Catalog(dict(sorted(lessons.items(), key=lambda item: item[1].order)), problems)


@cache
def _bundled() -> dict[str, Lesson]:
    return {path.stem: read_lesson(path) for path in sorted(_BUNDLED.glob("*.toml"))}


@lru_cache(512)
def _read(path: Path, changed: int, size: int) -> Lesson:
    return read_lesson(path)
