"""The lessons on offer: those that come with Reseed, and a teacher's own."""

import os
from functools import lru_cache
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
    """The folders are looked at on every call, so a teacher sees an edit by reloading the page."""
    paths = {path.stem: path for path in sorted(_BUNDLED.glob("*.toml"))}
    lessons, problems = {}, {}
    if named := os.environ.get(FOLDER_VARIABLE):
        folder = Path(named).expanduser()
        paths |= {path.stem: path for path in sorted(folder.glob("[!.]*.toml")) if path.is_file()}
        if not folder.is_dir():
            problems[FOLDER_VARIABLE] = f"{FOLDER_VARIABLE} names “{folder.name}”, which is not a folder."
    for name, path in paths.items():
        try:
            lessons[name] = _read(path, path.stat().st_mtime_ns, path.stat().st_size)
        except InputError as error:
            problems[name] = str(error)
    return Catalog(dict(sorted(lessons.items(), key=lambda item: item[1].order)), problems)


@lru_cache(512)
def _read(path: Path, changed: int, size: int) -> Lesson:
    return read_lesson(path)
