"""How a source was read: every guess, and what else could have been chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reseed.space import Space

FORMATS = {
    "word-text": "GloVe, word2vec or fastText text",
    "word-binary": "word2vec binary",
    "delimited": "CSV, TSV or another text table",
    "lines": "plain text",
    "json": "JSON or JSON Lines",
    "excel": "Excel workbook",
    "parquet": "Parquet",
    "npy": "NumPy array",
    "npz": "NumPy archive",
    "safetensors": "safetensors",
    "hdf5": "AnnData or other HDF5",
}
SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A field named like an option of `reseed.load` holds the value used, or None where it does not apply."""

    format: str | None = None
    """A key of `FORMATS`, or None for built-in and in-memory data."""
    packing: tuple[str, ...] = ()
    """The compression around the file, outermost first."""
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
    corpus: bool = False
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    standardize: bool = False
    standardize_advised: bool = False
    """Whether the columns, as stored, have very different scales."""


def listing(names: Sequence[str], most: int = 6) -> str:
    """Names for a sentence, with the middle of a long list left out."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 2])}, ..., {names[-1]} ({len(names):,} in all)"


def facts(space: "Space") -> list[tuple[str, str]]:
    """How the space was read, as (heading, plain text) pairs. Warnings are not among them."""
    reading = space.reading
    rows, dimensions = space.vectors.shape
    separator_names = {mark: name for name, mark in SEPARATORS.items()}
    pairs = {
        "Source": space.name,
        "About": space.description,
        "Format": " in ".join([FORMATS[reading.format], *reading.packing[::-1]]) if reading.format else None,
        "Member": _chosen(reading.member, reading.members),
        "Entry": _chosen(reading.entry, reading.entries),
        "Shape": f"{rows:,} rows x {dimensions:,} dimensions",
        "Labels": "none" if space.labels is None else _first_labels(space.labels),
        "Labels file": reading.labels_file,
        "Label column": reading.label_column,
        "Vector columns": listing(reading.vector_columns),
        "Embedded column": reading.text_column,
        "Metadata": listing([str(name) for name in space.metadata.columns], most=12),
        "Encoding": reading.encoding,
        "Separator": separator_names.get(reading.separator or "", reading.separator),
        "Decimal mark": {".": "point", ",": "comma"}.get(reading.decimal or ""),
        "Header": None if reading.header is None else "yes" if reading.header else "no",
        "Standardised": "yes" if reading.standardize else None,
    }
    return [(heading, text) for heading, text in pairs.items() if text]


def describe(space: "Space") -> str:
    """The text that `reseed inspect` prints."""
    pairs = facts(space) + [("Warning", warning) for warning in space.warnings]
    width = max(len(heading) for heading, _ in pairs) + 2
    return "\n".join(f"{heading + ':':<{width}}{printable(text)}" for heading, text in pairs)


def _chosen(name: str | None, choices: Sequence[str]) -> str | None:
    others = [choice for choice in choices if choice != name]
    return f"{name} (others: {listing(others)})" if name and others else name


def _first_labels(labels: list[str]) -> str:
    shown = [repr(label if len(label) <= 30 else label[:27] + "...") for label in labels[:5]]
    return ", ".join(shown + ["..."] * (len(labels) > 5))


def printable(text: str) -> str:
    """Names come from the file, so they may hold line breaks or terminal escapes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
