"""Find the running text among a space's labels and columns, and split it into words."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
from icu4py.breakers import WordBreaker

from reseed.prepare.text.language import function_words, languages_of

# Thai, Lao, Burmese, Khmer, kana and Chinese characters
_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # \w lacks them
_LETTERS = rf"(?:[^\W{_UNSPACED}]+|[{_MARKS}]+)++"
_ELIDED = r"(?i:[cdjlmnst]|qu|dell|nell|all|un)'(?=[^\W\d]{3}|a\b)"  # as in French and Italian
_WORD = re.compile(rf"{_ELIDED}|([{_UNSPACED}]+)|({_LETTERS}(?:['-]{_LETTERS})*)")
_TOKEN = re.compile(
    rf"[ -]?(?:{_ELIDED}|[{_UNSPACED}]+|(?:[A-Z]\.){{2,}}|{_LETTERS}(?:['&]{_LETTERS})*)|[^ ]"
)
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_MARKUP = re.compile(r"https?://\S+|www\.\S+|</?[a-zA-Z][^<>]{0,200}>|&#?\w{2,6};")
_HIRAGANA = re.compile("[\u3041-\u309f]{1,2}")
_CHINESE_GRAMMAR = function_words(["zh"])
_LONGEST_WORD = 30
_READ_UP_TO = 5_000  # characters of each text
_SAMPLE = 300
_PROSE_WORDS, _SENTENCE_WORDS = 2.5, 5


def words_of(text: str) -> list[str]:
    """In lower case, without numbers. A script that has no spaces is divided with ICU's dictionaries."""
    words: list[str] = []
    for run, word in _WORD.findall(_plain(text).lower()):
        if run:
            words += filter(is_word, _divided(run))
        elif is_word(word):
            words.append(word)
    return words


def tokens_of(text: str) -> list[str]:
    """The words as they are written, each with the space or hyphen before it, and the punctuation."""
    tokens = _TOKEN.findall(text := _plain(text))
    if text.isascii() or not _HAS_UNSPACED.search(text):
        return tokens
    return [part for one in tokens for part in (_divided(one) if _HAS_UNSPACED.search(one) else [one])]


def is_word(token: str) -> bool:
    """Not a number, punctuation, a lone letter, a Japanese word's ending or a long code."""
    if len(token) == 1:
        return _is_ideograph(token)
    return len(token) <= _LONGEST_WORD and any(map(str.isalpha, token)) and not _HIRAGANA.fullmatch(token)


def _is_ideograph(token: str) -> bool:
    return len(token) == 1 and "\u3400" <= token <= "\u9fff"


def _divided(run: str) -> list[str]:
    """A Chinese word that the dictionary lacks comes back as lone characters, so those are paired again."""
    parts: list[str] = []
    for part in WordBreaker(run, "und"):
        if parts and all(_is_ideograph(one) and one not in _CHINESE_GRAMMAR for one in (parts[-1], part)):
            parts[-1] += part
        else:
            parts.append(part)
    return parts


def _plain(text: str) -> str:
    return _MARKUP.sub("\n", text[:_READ_UP_TO]).replace("’", "'")


def languages_in(texts: Sequence[str]) -> list[str]:
    """The ISO codes of the texts' languages, commonest first."""
    return languages_of([words_of(text) for text in texts[:: max(1, len(texts) // _SAMPLE)] if text])


def is_prose(cells: Sequence[Any], *, may_repeat: bool = True) -> bool:
    """Whether the cells are phrases or more. Unless they `may_repeat`, short repeated ones are categories."""
    some = [cell for cell in cells[:: max(1, len(cells) // _SAMPLE)] if isinstance(cell, str) and cell]
    spaced = [cell for cell in some if " " in cell or not cell.isascii()]  # not paths or addresses
    length = sum(len(words_of(cell)) for cell in spaced) / max(len(some), 1)
    return length >= (_PROSE_WORDS if may_repeat or 2 * len(set(some)) > len(some) else _SENTENCE_WORDS)


def texts_of(labels: Sequence[str] | None, metadata: pd.DataFrame | None) -> Sequence[str] | None:
    """Each row's running text, from all the columns that hold some. None if none does."""
    found: list[Sequence[str]] = [labels] if labels and is_prose(labels) else []
    for _, column in () if metadata is None else metadata.items():
        if column.dtype.kind in "OU" and is_prose(cells := column.tolist(), may_repeat=False):
            texts = [cell if isinstance(cell, str) else "" for cell in cells]
            if texts not in found:
                found.append(texts)
    if len(found) < 2:
        return found[0] if found else None
    return ["\n".join(filter(None, parts)) for parts in zip(*found, strict=True)]
