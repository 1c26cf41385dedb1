"""Read a lesson from its TOML file, and say what is wrong with one that cannot be used."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson, Table
from reseed.lessons.prose import check_prose

VERSION = 1  # teachers keep their files for ever: keys may be added, and none may change its meaning
MOST_MAPS, MOST_VALUES = 6, 30
RESERVED = ("playground", "quiz")
_Filled = Annotated[str, Field(min_length=1)]
_COMPLAINTS = {
    "missing": "is missing",
    "string_too_short": "is empty",
    "string_type": "must be text in quotes",
    "float_type": "must be a number",
    "list_type": "must be a list",
    "dict_type": "must be a section",
    "model_type": "must be a section",
    "too_short": "must have {min_length} or more entries",
    "too_long": "must have {max_length} or fewer entries",
}
"""By pydantic's kinds of error, whose own messages speak of Python and not of TOML."""


class _Map(BaseModel):
    """Its other keys are settings, which `recipe_from` checks together with the shared ones."""

    model_config = ConfigDict(strict=True, extra="allow")
    title: str = ""
    note: str = ""


class _Table(BaseModel):
    model_config = ConfigDict(strict=True)
    title: str = ""
    rows: Annotated[list[list[str]], Field(min_length=1)]


class _File(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    title: _Filled
    question: _Filled
    text: str = ""
    takeaway: _Filled
    source: str = ""
    part: str = Lesson.part
    order: float = Lesson.order
    settings: dict[str, Any] = {}
    controls: dict[str, Annotated[list[Any], Field(min_length=2, max_length=MOST_VALUES)]] = {}
    maps: Annotated[list[_Map], Field(min_length=1, max_length=MOST_MAPS)]
    tables: list[_Table] = []


def read_lesson(path: Path) -> Lesson:
    """Raises an `InputError` that names the file and the field."""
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
    """The version comes first, since it says which keys there are."""
    version = given.pop("version", None)
    if type(version) is not int or version < 1:
        raise InputError(f"Start the file with the line: version = {VERSION}")
    if version > VERSION:
        raise InputError(f"It is of version {version}, and this Reseed reads version {VERSION}: upgrade it.")
    try:
        fields = _File.model_validate(given).model_dump()
    except ValidationError as error:
        raise InputError(_first_mistake(error)) from None
    tables = [Table(**table) for table in fields.pop("tables")]
    return Lesson(**fields, tables=tables, folder=folder)


def _first_mistake(error: ValidationError) -> str:
    """A misspelt key comes before the missing one that it was meant to be. Lists count from 1."""
    mistake = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    field = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in mistake["loc"])[1:]
    if mistake["type"] == "extra_forbidden":
        return f"There is no key “{field}”: use {', '.join(_File.model_fields)}."
    complaint = _COMPLAINTS.get(mistake["type"], "is not valid").format_map(mistake.get("ctx", {}))
    return f"“{field}” {complaint}."


def _check_every_value(lesson: Lesson) -> None:
    """Find a mistake when the file is read, and not when a class reaches that end of a slider."""
    asked = [{}, *({name: value} for name, values in lesson.controls.items() for value in values)]
    texts = [("text", lesson.text), ("takeaway", lesson.takeaway)]
    for place, one in enumerate(lesson.maps, 1):
        texts += [(f"maps[{place}].{key}", one[key]) for key in ("title", "note")]
    for place, table in enumerate(lesson.tables, 1):
        texts += [(f"tables[{place}].rows", cell) for row in table.rows for cell in row]
    for choices in map(lesson.choices, asked):
        lesson.recipes(choices)
        for field, text in texts:
            try:
                check_prose(text, {**lesson.settings, **choices}, len(lesson.maps))
            except InputError as error:
                raise InputError(f"In “{field}”: {error}") from None
