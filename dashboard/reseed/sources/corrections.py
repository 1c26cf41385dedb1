"""The options with which a user overrules a guess."""

import codecs
from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field, fields
from typing import Any

from reseed.errors import InputError
from reseed.prepare.text.models import BUILT_IN
from reseed.space.preparation import PREPARATIONS
from reseed.space.reading import FORMATS, SEPARATORS, Advice, ChoiceNeeded, ask

__all__ = ["ChoiceNeeded", "Corrections", "ask", "choose"]

_NOT_FOR_FILES = {"punycode", "unicode-escape", "raw-unicode-escape", "utf-7"}


def _option(text: str, kind: type = str, choices: Sequence[str] = (), default: object = None) -> Any:
    return field(default=default, metadata={"help": text, "kind": kind, "choices": tuple(choices)})


@dataclass(frozen=True, kw_only=True)
class Corrections:
    """The keyword options of `reseed.load`. None means "guess".

    Each field's metadata has a `help` sentence, a `kind` (str, bool or list) and the usual `choices`, if
    they do not depend on the file. Those that do are in `space.reading`.
    """

    prepare: str | None = _option(
        "What is done to the numbers before they are mapped.", choices=list(PREPARATIONS)
    )
    category_columns: Sequence[str] | None = _option("Columns of categories to add as features.", list)
    format: str | None = _option("The file's format.", choices=list(FORMATS))
    member: str | None = _option("The file that holds the vectors, in a zip archive, folder or upload.")
    entry: str | None = _option("The sheet, array, tensor or obsm entry that holds the vectors.")
    label_column: str | None = _option("The column that names the points. An empty name means no labels.")
    vector_columns: Sequence[str] | None = _option(
        "The columns of numbers, where FIRST:LAST is a range, or the one column of vectors.", list
    )
    separator: str | None = _option(
        "What separates columns: a name or one character.", choices=list(SEPARATORS)
    )
    decimal: str | None = _option("The decimal mark.", choices=[".", ","])
    encoding: str | None = _option("The text encoding, such as utf-8, cp1252 or shift_jis.")
    header: bool | None = _option("Whether the first row is a header.", bool)
    day_first: bool | None = _option("Whether 03/04/2021 is 3 April, and not March 4.", bool)
    text_column: str | None = _option("Make the vectors by embedding this column with a sentence model.")
    text_model: str | None = _option(
        "The sentence model: english, multilingual, a model on the Hugging Face Hub, or a folder.",
        choices=list(BUILT_IN),
    )
    corpus: bool = _option("Make the vectors by training word2vec on this plain text.", bool, default=False)
    standardize: InitVar[bool | None] = None
    """True is short for prepare="standardize", and False for prepare="none"."""

    def __post_init__(self, standardize: bool | None) -> None:
        _check_kind("standardize", standardize, bool)
        if standardize is not None and self.prepare is None:
            object.__setattr__(self, "prepare", "standardize" if standardize else "none")
        for option in fields(self):
            _check_kind(option.name, getattr(self, option.name), option.metadata["kind"])
        for name in ("vector_columns", "category_columns"):
            names = getattr(self, name)
            names = [names] if isinstance(names, str) else names or ()
            object.__setattr__(self, name, tuple(map(str, names)) or None)
        object.__setattr__(self, "separator", _separator(self.separator))
        if self.format not in (None, *FORMATS):
            raise InputError(f"There is no format {self.format!r}: choose one of {', '.join(FORMATS)}.")
        if self.prepare not in (None, *PREPARATIONS):
            raise InputError(
                f"There is no preparation {self.prepare!r}: choose one of {', '.join(PREPARATIONS)}."
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.text_column is not None and (self.vector_columns or self.corpus):
            raise InputError(
                Advice(
                    "There are several ways to make the vectors here",
                    ": give only one of {}, {} and {}.",
                    "text_column",
                    "vector_columns",
                    "corpus",
                )
            )
        if self.encoding is not None:
            _check_encoding(self.encoding)


def choose(
    option: str, wanted: str | None, choices: Sequence[str], likely: Sequence[str] = (), *, noun: str
) -> str:
    """The user's choice, or else the only likely one."""
    if wanted is not None:
        if wanted not in choices:
            raise ask(f"There is no {noun} {wanted!r}", option, choices)
        return wanted
    candidates = likely or choices
    if len(candidates) > 1:
        raise ask(f"More than one {noun} could hold the vectors", option, candidates)
    return candidates[0]


def _check_kind(name: str, value: object, kind: type) -> None:
    allowed = (list, tuple, str) if kind is list else kind
    if value is not None and not isinstance(value, allowed):
        raise InputError(f"The {name} option must be a {kind.__name__}, not {value!r}.")


def _separator(given: str | None) -> str | None:
    if given is None:
        return None
    mark = {**SEPARATORS, "\\t": "\t"}.get(given, given)
    if len(mark) != 1 or mark in '"\r\n':
        raise InputError(
            f"The separator must be one character or one of {', '.join(SEPARATORS)}, not {given!r}."
        )
    return mark


def _check_encoding(name: str) -> None:
    try:
        b"text".decode(name, "replace")
        if codecs.lookup(name).name in _NOT_FOR_FILES:
            raise LookupError(name)
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no text encoding {name!r}: try utf-8, utf-16 or cp1252.") from error
