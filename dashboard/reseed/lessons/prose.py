"""Fill the blanks in a lesson's sentences.

`$name` is the value of a setting, and `$word2` the second of the setting `words`. `{spread 2}` is a measure
of the second map, and `{cosine 1 cat dog}` is a fact about words in the first map's data. `{{` and `}}` are
plain braces.
"""

import re
from collections.abc import Mapping, Sequence
from string import Template
from typing import Any

from reseed.errors import InputError
from reseed.lessons.lesson_map import LessonMap
from reseed.lessons.measures import MEASURES
from reseed.lessons.word_facts import FACTS, words_of

_BLANK = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def _parse(blank: str, maps: int) -> tuple[str, list[int], list[str]]:
    """The blank's name, the indexes of its maps, and its words."""
    name, *rest = blank.split() or [""]
    if name not in MEASURES and name not in FACTS:
        raise InputError(f"{{{blank}}} is not a measure: use {', '.join([*MEASURES, *FACTS])}.")
    numbers, words = (MEASURES[name].maps, 0) if name in MEASURES else (1, FACTS[name].words)
    valid = [str(number + 1) for number in range(maps)]
    if len(rest) != numbers + words or any(number not in valid for number in rest[:numbers]):
        usage = " ".join([name, *["MAP"] * numbers, *["WORD"] * words])
        raise InputError(f"Write {{{blank}}} as {{{usage}}}, where MAP is a number from 1 to {maps}.")
    return name, [int(number) - 1 for number in rest[:numbers]], rest[numbers:]


def _with_settings(text: str, settings: Mapping[str, Any]) -> str:
    words = enumerate(str(settings.get("words", "")).split(), 1)
    return Template(text).safe_substitute(settings, **{f"word{place}": word for place, word in words})


def literal(text: str) -> str:
    """Prose that reads as the text does, whatever signs that has."""
    return re.sub(r"[${}]", r"\g<0>\g<0>", text)


def check_prose(text: str, settings: Mapping[str, Any], maps: int) -> None:
    for match in _BLANK.finditer(_with_settings(text, settings)):
        if match[1] is not None:
            _parse(match[1], maps)


def fill(text: str, settings: Mapping[str, Any], maps: Sequence[LessonMap]) -> list[str]:
    """The text in pieces, of which every second one is a computed value."""
    text, pieces, done = _with_settings(text, settings), [""], 0
    for match in _BLANK.finditer(text):
        pieces[-1] += text[done : match.start()]
        done = match.end()
        if match[1] is None:
            pieces[-1] += match[0][0]
        else:
            pieces += [_value(match[1], maps), ""]
    pieces[-1] += text[done:]
    return pieces


def _value(blank: str, maps: Sequence[LessonMap]) -> str:
    name, indexes, words = _parse(blank, len(maps))
    if name in FACTS:
        return FACTS[name].tell(words_of(maps[indexes[0]]), *words)
    measure = MEASURES[name]
    try:
        return format(measure.compute(*(maps[index] for index in indexes)), measure.format)
    except ZeroDivisionError:
        raise InputError(f"{{{blank}}} cannot be measured, because a group has no width.") from None
