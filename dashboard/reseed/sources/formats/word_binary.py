"""word2vec binary: a header line, then each word, a space and its float32 values."""

import re

import numpy as np

from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.corrections import Corrections
from reseed.sources.formats.word_text import count_warnings
from reseed.sources.io.files import File
from reseed.space import Space
from reseed.space.order import is_by_frequency
from reseed.space.reading import Advice, Reading

_HEADER = re.compile(rb" *(\d{1,18}) +(\d{1,18}) *\r?\n")
_TEXT_LINE_END = re.compile(rb"\s(?:[-+]?[\d.,]+(?:e[-+]?\d+)?|nan|-?inf)\s*$", re.I)
_LONGEST_WORD = 10_000
_BLOCK = 1 << 20


def fits(head: bytes) -> bool:
    header = _HEADER.match(head)
    if not header:
        return False
    body = head[header.end() :]
    lines = [line for line in body.split(b"\n", 9)[:9] if line.strip()]
    if 2 * sum(bool(_TEXT_LINE_END.search(line[-40:])) for line in lines) >= len(lines):
        return False
    return bool(re.search(rb"[\x00-\x08\x0e-\x1f\x80-\xff]", body))


def read(file: File, corrections: Corrections) -> Space:
    with file.open(report=True) as stream:
        header = _HEADER.fullmatch(stream.readline(64))
        if not header or not int(header[2]):
            raise InputError(
                "Line 1 should give the rows and dimensions of word2vec binary: try another format."
            )
        promised, dimensions = int(header[1]), int(header[2])
        limits.check_shape(promised, dimensions)
        encoding = corrections.encoding or "utf-8"
        words: list[str] = []
        values = bytearray()
        rest = b""
        while block := stream.read(_BLOCK):
            rest = _take_records(rest + block, 4 * dimensions, encoding, words, values)
            limits.check_shape(len(words), dimensions)
    if rest.strip():
        raise InputError(
            f"The file is cut short in row {len(words) + 1:,} of {promised:,}, or its values are not "
            "float32: download or save it again."
        )
    vectors = np.frombuffer(values, "<f4").reshape(len(words), dimensions)
    warnings = count_warnings(promised, len(words))
    if cut := sum("\ufffd" in word for word in words):  # the original tool cuts a long word at a byte count
        fact = f"In {cut:,} of the labels, \ufffd stands for bytes that are not valid {encoding}"
        warnings.append(Advice(fact, ". If there are many, set {}.", "encoding"))
    return Space(
        vectors, words, warnings=warnings, ranked=is_by_frequency(words), reading=Reading(encoding=encoding)
    )


def _take_records(data: bytes, size: int, encoding: str, words: list[str], values: bytearray) -> bytes:
    """Move the whole records to `words` and `values`, and return what is left."""
    start = 0
    while 0 <= (space := data.find(b" ", start, start + _LONGEST_WORD)) < len(data) - size:
        # The original tool ends each record with a newline, and gensim does not.
        words.append(data[start:space].removeprefix(b"\n").decode(encoding, "replace"))
        start = space + 1 + size
        values += data[space + 1 : start]
    if space < 0 and len(data) - start >= _LONGEST_WORD:
        raise InputError(
            f"The file is damaged at row {len(words) + 1:,}, which has no word: download it again."
        )
    return data[start:]
