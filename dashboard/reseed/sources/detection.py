"""Tell a file's format from its content."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from reseed.errors import InputError
from reseed.sources import limits, unread
from reseed.sources.corrections import Corrections
from reseed.sources.formats import json_text, word_binary, word_text
from reseed.sources.formats.dialect import guess_separator
from reseed.sources.io.files import File
from reseed.sources.io.text import Text

ZIP = "zip"
_SIGNATURES = {
    "npy": rb"\x93NUMPY",
    "parquet": rb"PAR1[\x00-\x1f]",
    "arrow": rb"ARROW1\x00|\xff{4}..[\x00-\x0f]\x00",
    "hdf5": rb"\x89HDF\r\n",
    "excel": rb"\xd0\xcf\x11\xe0",
    "safetensors": rb".{4}\x00{4}\s*\{",
    ZIP: rb"PK\x03\x04|PK\x05\x06",
}


@dataclass(frozen=True)
class Found:
    format: str
    file: File
    """With any compression taken off."""
    text: Text | None = None


def detect(file: File, corrections: Corrections) -> Found:
    file = file.decompressed()
    head = file.head(1 << 16)
    if not head:
        raise InputError("The file is empty: download or save it again.")
    binary = _binary_format(file, head)
    chosen = ZIP if binary == ZIP else corrections.format or binary
    if chosen not in (None, "word-text", "delimited", "lines", "json"):
        return Found(str(chosen), file)
    text = Text.of(file, corrections.encoding)
    if not (chosen or corrections.encoding) and _is_binary(text.head[: 1 << 16]):
        raise InputError(unread.UNKNOWN)
    if not text.head.strip():
        raise InputError("The file is empty but for blank lines: download or save it again.")
    return Found(chosen or _text_format(text, corrections), file, text)


def _binary_format(file: File, head: bytes) -> str | None:
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.S):
            return _zip_format(file) if name == ZIP else name
    unread.refuse_known(head)
    return "word-binary" if word_binary.fits(head) else None


def _zip_format(file: File) -> str:
    with file.on_disk() as plain:
        names = [PurePosixPath(member.name) for member in plain.zip_members()]
    if PurePosixPath("[Content_Types].xml") in names and any(name.parts[0] == "xl" for name in names):
        return "excel"
    if any(name.name == "data.pkl" for name in names):  # what torch.save writes
        raise InputError(unread.PICKLE)
    if PurePosixPath("content.xml") in names or PurePosixPath("[Content_Types].xml") in names:
        raise InputError(
            "This is an office document that Reseed does not read: save the table as .xlsx or CSV."
        )
    return "npz" if names and all(name.suffix == ".npy" for name in names) else ZIP


def _is_binary(head: str) -> bool:
    """A stray control character in a word does not make a file binary."""
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", head)) > max(2, len(head) / 30)


def _is_endless_prose(line: str) -> bool:
    """Guessing the layout of a line with millions of cells is slow, and as a vector it is past the limit."""
    if len(line) <= 2 * limits.MAX_DIMENSIONS:
        return False
    # Commas may be decimal marks, and spaces may be padding, so the surer separators are asked first.
    counts = (*map(line.count, "\t;|"), len(line.split()), line.count(","))
    count = next((count for count in counts if count > limits.MAX_DIMENSIONS / 4), 0)
    if not re.search(r"[^\W\deE]{2}", line[len(line) // 2 :][:200]):
        limits.check_shape(1, count - limits.SPARE_COLUMNS)
        return False
    return count > 2 * limits.MAX_DIMENSIONS


def _text_format(text: Text, corrections: Corrections) -> str:
    if corrections.corpus:
        return "lines"
    if corrections.separator:
        return "delimited"
    if json_text.fits(text.head):
        return "json"
    sample = text.sample()
    if any(_is_endless_prose(line) for line in sample):
        return "lines"
    if word_text.has_header(sample):
        return "word-text"
    separator = guess_separator(sample)
    if separator == " " and not corrections.vector_columns and word_text.fits(sample):
        return "word-text"
    # A table of one column has no separator to show that it is one.
    return "delimited" if separator or re.search(r"\.[ct]sv(\.\w+)?$", text.file.name, re.I) else "lines"
