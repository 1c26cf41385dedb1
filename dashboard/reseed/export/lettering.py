"""Users' text in a figure: written as it is, in whichever installed fonts have its characters."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from reseed.present.paint import TEXT
from reseed.space.reading import printable

_USUAL = "DejaVu Sans"  # it comes with matplotlib
# Invisible, but part of the spelling in Persian and Indic scripts, or of the direction of Arabic and Hebrew.
_JOINERS = "\u200c\u200d\u200e\u200f"


def shown(text: str, most: int = 10_000) -> str:
    """The text on one line and in at most so many characters. Control characters are spelt out."""
    spelt = "".join(c if c in _JOINERS else printable(c) for c in text[: most + 1])
    return spelt if len(spelt) <= most else f"{spelt[: most - 1]}…"


def style(text: str, size: float, color: str = TEXT, bold: bool = False) -> dict[str, Any]:
    """The properties of a `Text` in which `$` and `\\` mean nothing."""
    families = dict.fromkeys([_USUAL, *filter(None, map(_family, text)), "sans-serif"])
    return {
        "fontfamily": list(families),
        "fontsize": size,
        "fontweight": "bold" if bold else "normal",
        "color": color,
        "parse_math": False,
        "usetex": False,
    }


def width(text: str, size: float, bold: bool = False) -> float:
    """In points, without kerning."""
    return size * sum(_advance(character, bold) for character in text)


def fitted(text: str, size: float, room: float, bold: bool = False) -> str:
    """The text, cut short if it is wider than `room` points."""
    most = min(len(text), 400)
    while most > 1 and width(shown(text, most), size, bold) > room:
        most -= 1
    return shown(text, most)


def wrapped(text: str, size: float, room: float) -> list[str]:
    """The text in lines of at most `room` points."""
    lines: list[str] = []
    for word in shown(text).split():
        if lines and width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(fitted(word, size, room))
    return lines


def unlettered(texts: Iterable[str]) -> str:
    """The characters that no installed font can draw."""
    return "".join(c for c in dict.fromkeys("".join(texts)) if _family(c) is None)


def _usual_font(bold: bool) -> FT2Font:
    wanted = font_manager.FontProperties(family=_USUAL, style="normal", weight="bold" if bold else "normal")
    return font_manager.get_font(font_manager.findfont(wanted))


@lru_cache(10_000)
def _advance(character: str, bold: bool) -> float:
    """A character's width as a share of the font size. One from another font is taken to be square."""
    font = _usual_font(bold)
    if not font.get_char_index(ord(character)):
        return 1.0
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65_536 / 100


@lru_cache(10_000)
def _family(character: str) -> str | None:
    if _usual_font(False).get_char_index(ord(character)):
        return _USUAL
    return next((name for name, characters in _other_fonts() if ord(character) in characters), None)


@cache
def _other_fonts() -> list[tuple[str, frozenset[int]]]:
    """Each installed family with its characters, sans-serif ones first."""
    upright = [font for font in font_manager.fontManager.ttflist if font.style == "normal"]
    paths = {font.name: font.fname for font in upright if font.weight in (400, "normal", "regular")}
    found = []
    for name in sorted(paths, key=lambda name: ("Sans" not in name, name)):
        if not name.startswith(("Last Resort", "cm", "STIX")):  # placeholders, and symbols for formulas
            try:
                found.append((name, frozenset(FT2Font(paths[name]).get_charmap())))
            except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
                continue
    return found
