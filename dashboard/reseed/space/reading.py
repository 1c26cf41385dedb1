"""How a source was read: every guess, and what else could have been chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from reseed.errors import InputError

FORMATS = {
    "word-text": "GloVe, word2vec or fastText text",
    "word-binary": "word2vec binary",
    "delimited": "CSV, TSV or another text table",
    "lines": "plain text",
    "json": "JSON or JSON Lines",
    "excel": "Excel workbook",
    "parquet": "Parquet",
    "arrow": "Arrow or Feather",
    "npy": "NumPy array",
    "npz": "NumPy archive",
    "safetensors": "safetensors",
    "hdf5": "AnnData or other HDF5",
    "zarr": "AnnData or other Zarr",
}
SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A field named like an option of `reseed.load` holds the value used, or None where it does not apply."""

    format: str | None = None
    """A key of `FORMATS`, or None for built-in and in-memory data."""
    packing: tuple[str, ...] = ()
    """The compression around the file, outermost first."""
    folder: str | None = None
    """The name of the folder in which the source lies, if it was opened by its path."""
    member: str | None = None
    members: tuple[str, ...] = ()
    """The files of an archive, folder or upload that `member` can name."""
    entry: str | None = None
    entries: tuple[str, ...] = ()
    """The sheets, arrays or tensors that `entry` can name."""
    labels_file: str | None = None
    columns: tuple[str, ...] = ()
    """The columns that `label_column`, `vector_columns` and `text_column` can name."""
    label_column: str | None = None
    vector_columns: tuple[str, ...] = ()
    text_column: str | None = None
    text_model: str | None = None
    corpus: bool = False
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    day_first: bool | None = None
    prepare: str = "none"
    """The preparation in force: a key of `PREPARATIONS` other than "auto"."""
    category_columns: tuple[str, ...] = ()


class Advice(str):
    """A warning, or an error's message, that points to a reading option. As text it names it as Python does.

    `Advice("Read 1,234 as 1234", ". If that is wrong, set {}.", "decimal")` ends in "set the decimal option."
    The `fact` has no closing mark, and the `remedy` has a {} for each of the `options`.
    """

    fact: str
    remedy: str
    options: tuple[str, ...]

    def __new__(cls, fact: str, remedy: str, *options: str) -> Self:
        self = super().__new__(cls, fact + _filled(remedy, [f"the {option} option" for option in options]))
        self.fact, self.remedy, self.options = fact, remedy, options
        return self

    def naming(self, name_of: Callable[[str], str]) -> str:
        """The same advice, with other words for each option."""
        return self.fact + _filled(self.remedy, [name_of(option) for option in self.options])

    def __str__(self) -> str:  # so that `str(error)` is still advice
        return self

    def __radd__(self, opening: str) -> "Advice":
        return Advice(opening + self.fact, self.remedy, *self.options)

    def __getnewargs__(self) -> Any:
        return self.fact, self.remedy, *self.options


def _filled(remedy: str, names: list[str]) -> str:
    text, *rests = remedy.split("{}", len(names))
    for name, rest in zip(names, rests, strict=True):
        text += (name[0].upper() + name[1:] if text.endswith(". ") or not text else name) + rest
    return text


def without_options(sentence: str) -> str:
    """Advice to set an option is of no use for a file that takes none, such as a map."""
    return f"{sentence.fact}." if isinstance(sentence, Advice) and sentence.fact else sentence


class ChoiceNeeded(InputError):
    """Reading can go on once the option named `option` is set to one of `choices`."""

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


def ask(problem: str, option: str, choices: Sequence[str]) -> ChoiceNeeded:
    message = Advice(problem, f": set {{}} to one of {listing(choices, most=12)}.", option)
    return ChoiceNeeded(message, option, choices)


def listing(names: Sequence[str], most: int = 6) -> str:
    """Names for a sentence, with the middle of a long list left out."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 2])}, ..., {names[-1]} ({len(names):,} in all)"


def printable(text: str) -> str:
    """Names come from the file, so they may hold line breaks or terminal escapes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
