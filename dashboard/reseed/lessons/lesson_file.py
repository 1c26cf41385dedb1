"""Read a lesson from its TOML file, and say what is wrong with one that cannot be used."""

import re
import tomllib
from pathlib import Path
from typing import Any

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson, Table
from reseed.lessons.prose import check_prose

VERSION = 1  # teachers keep their files for ever: keys may be added, and none may change its meaning
MOST_MAPS, MOST_VALUES = 6, 30
RESERVED = ("playground", "quiz")
_TEXTS = ("title", "question", "text", "takeaway", "source", "part")
_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(_TEXTS, ((str,), "text in quotes")),
    "order": ((int, float), "a number"),
    "settings": ((dict,), "a [settings] section"),
    "controls": ((dict,), "a [controls] section"),
    "maps": ((list,), "a list of [[maps]] sections"),
    "tables": ((list,), "a list of [[tables]] sections"),
}


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stem in RESERVED or not re.fullmatch(r"[A-Za-z0-9_-]+", path.stem):
            raise InputError(
                f"Name the file with letters, digits and hyphens, and not {' or '.join(RESERVED)}."
            )
        lesson = _lesson(_contents(path), path.parent)
        _check_every_value(lesson)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    return lesson


def _contents(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("Save the file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"This is not valid TOML: {error}.") from None
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None


def _lesson(given: dict[str, Any], folder: Path) -> Lesson:
    version = given.pop("version", None)
    if type(version) is not int or version < 1:
        raise InputError(f"Start the file with the line: version = {VERSION}")
    if version > VERSION:
        raise InputError(f"It is of version {version}, and this Reseed reads version {VERSION}: upgrade it.")
    for key, value in given.items():
        if key not in _KINDS:
            raise InputError(f"There is no key “{key}”: use {', '.join(_KINDS)}.")
        if type(value) not in _KINDS[key][0]:
            raise InputError(f"“{key}” must be {_KINDS[key][1]}.")
    if missing := [key for key in ("title", "question", "takeaway", "maps") if not given.get(key)]:
        raise InputError(f"A lesson needs “{missing[0]}”.")
    _check_maps(given["maps"])
    _check_controls(given.get("controls", {}))
    tables = [_table(table) for table in given.pop("tables", [])]
    return Lesson(**given, tables=tables, folder=folder)


def _check_maps(maps: list[Any]) -> None:
    if len(maps) > MOST_MAPS or not all(isinstance(one, dict) for one in maps):
        raise InputError(f"A lesson has from 1 to {MOST_MAPS} [[maps]] sections.")
    if not all(isinstance(one.get(key, ""), str) for one in maps for key in ("title", "note")):
        raise InputError("A map's title and note must be text in quotes.")


def _check_controls(controls: dict[str, Any]) -> None:
    for name, values in controls.items():
        if not isinstance(values, list) or not 2 <= len(values) <= MOST_VALUES:
            raise InputError(f"The control “{name}” must be a list of 2 to {MOST_VALUES} values.")


def _table(given: Any) -> Table:
    title, rows = (given.get("title", ""), given.get("rows")) if isinstance(given, dict) else ("", None)
    is_grid = isinstance(rows, list) and rows and all(isinstance(row, list) for row in rows)
    if not (rows and is_grid and all(isinstance(cell, str) for row in [[title], *rows] for cell in row)):
        raise InputError('A table needs rows of text, such as rows = [["Word", "Nearest"], ["hot", "cold"]].')
    return Table(title, rows)


def _check_every_value(lesson: Lesson) -> None:
    """Find a mistake when the file is read, and not when a class reaches that end of a slider."""
    asked = [{}, *({name: value} for name, values in lesson.controls.items() for value in values)]
    cells = [cell for table in lesson.tables for row in table.rows for cell in row]
    captions = [one.get(key, "") for one in lesson.maps for key in ("title", "note")]
    for choices in map(lesson.choices, asked):
        lesson.recipes(choices)
        for text in (lesson.text, lesson.takeaway, *cells, *captions):
            check_prose(text, {**lesson.settings, **choices}, len(lesson.maps))
