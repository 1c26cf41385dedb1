"""From bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import chardet
import numpy as np

from reseed.errors import InputError
from reseed.sources import limits
from reseed.sources.io.files import File
from reseed.space.reading import Advice

_BLOCK = 1 << 18
_SAMPLE_LINES = 100
_SHORT_LINE = 200
_ENCODINGS = (  # what spreadsheets and editors write; a few words cannot tell rarer ones apart
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp932", "cp949"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
)
_ENOUGH_WORDS = 500
_BREAKS = bytes.maketrans(b',;"', b"   ")


@dataclass(frozen=True)
class Text:
    file: File
    encoding: str
    head: str
    """The first few hundred kilobytes, to guess the format from. They may stop in the middle of a letter."""
    cr_ends: bool
    """Whether lines end at a bare CR. Elsewhere that can be part of a word."""
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, file: File, encoding: str | None = None) -> "Text":
        found = encoding or _encoding(file)
        guessed = not encoding and not found.startswith("utf")
        warning = Advice(
            f"The text is not UTF-8 and was read as {found}",
            ". If letters look wrong, set {}, such as cp1252 (Western), cp1250 (Central European), "
            "cp1251 (Cyrillic), gb18030 (Chinese) or cp932 (Japanese).",
            "encoding",
        )
        head = file.head(_BLOCK).decode(found, "replace").lstrip("\ufeff")
        cr_ends = head.count("\r") - head.count("\r\n") > head.count("\n")
        return cls(
            file, found, re.sub("\r\n?", "\n", head) if cr_ends else head, cr_ends, (warning,) * guessed
        )

    @contextmanager
    def open(self, *, report: bool = False) -> Iterator[IO[str]]:
        """U+0085 and U+2028 do not end a line."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        with self.file.open(report=report) as stream:
            try:
                yield io.TextIOWrapper(stream, encoding, "strict", None if self.cr_ends else "\n")
            except UnicodeError as error:
                start = getattr(error, "start", 0)
                before = getattr(error, "object", b"")[max(0, start - 40) : start].decode(encoding, "ignore")
                place = before.rpartition("\n")[2]
                fact = f"The text is not {self.encoding}" + f" after {place!r}" * bool(place)
                raise InputError(Advice(fact, ": correct the file, or set {}.", "encoding")) from error

    def lines(self, *, report: bool = False) -> Iterator[str]:
        """Each line with its line end."""
        with self.open(report=report) as stream:
            while line := read_line(stream):
                yield line

    def check_rows(self) -> None:
        """Count the lines of a file that may pass the row limit, which is far quicker than parsing them."""
        length = len(self.head) / (self.head.count("\n") + 1)
        few = 2 * self.file.packed_size / length < limits.MAX_ROWS
        if length > _SHORT_LINE if self.file.packing else few:
            return
        rows = quotes = 0
        with self.open() as stream:
            while block := stream.read(4 * _BLOCK):
                codes = np.frombuffer(block.encode("ascii", "replace").replace(b"\r", b""), np.uint8)
                ends = np.flatnonzero((codes[1:] == ord("\n")) & (codes[:-1] != ord("\n")))
                marks = np.flatnonzero(codes == ord('"'))
                rows += int(np.count_nonzero((quotes + np.searchsorted(marks, ends, "right")) % 2 == 0))
                quotes += len(marks)
                if rows > limits.MAX_ROWS + _SAMPLE_LINES:  # titles and notes are not rows
                    limits.check_shape(rows, 1)

    def passages(self) -> Iterator[str]:
        """Lines, with a very long one in pieces: some corpora are a single line."""
        with self.open() as stream:
            rest = ""
            while piece := stream.readline(_BLOCK):
                text, _, last = (
                    piece.rpartition(" ") if len(piece) == _BLOCK and " " in piece else (piece, "", "")
                )
                yield rest + text
                rest = last
            yield rest

    def sample(self) -> list[str]:
        """Enough whole lines to guess the layout from."""
        lines: list[str] = []
        size = 0
        for line in self.lines():
            lines.append(line)
            size += len(line)
            if len(lines) == _SAMPLE_LINES or (size > _BLOCK // 4 and len(lines) > 7):
                break
        return lines


def _encoding(file: File) -> str:
    """chardet is shown the words of the whole text that are not ASCII, which a table's digits would drown."""
    words: dict[bytes, None] = {}
    with file.open() as stream:
        while len(words) < _ENOUGH_WORDS and (block := stream.read(_BLOCK) + stream.readline(16 * _BLOCK)):
            if b"\0" in block and not words:  # UTF-16 and UTF-32 are known by their zeros
                words[block] = None
                break
            if not block.isascii():
                lines = b" ".join(line for line in block.splitlines() if not line.isascii())
                words |= dict.fromkeys(
                    word for word in lines.translate(_BREAKS).split() if not word.isascii()
                )
    shown = b" ".join(words)
    found = chardet.detect(shown, max_bytes=len(shown) + 1, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def read_line(stream: IO[str]) -> str:
    line = stream.readline(limits.MAX_LINE_CHARACTERS + 1)
    if len(line) > limits.MAX_LINE_CHARACTERS:
        raise InputError(
            f"A line is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters: "
            "put each row on a line of its own."
        )
    return line
