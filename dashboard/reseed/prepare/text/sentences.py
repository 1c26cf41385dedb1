"""Turn texts into vectors with a sentence model that can read them, and that reads them whole."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.prepare.text.language import is_foreign
from reseed.prepare.text.models import ENGLISH, MULTILINGUAL, Model, load_model
from reseed.space.reading import Advice

FOREIGN_SHARE = 0.05
"""From this share of texts in other languages, all of them get the multilingual model."""
_FEWEST_FOREIGN = 3  # in a short list, one or two may only look foreign
_SAMPLE = 5_000  # texts
_BATCH, _TOKENIZED_AT_ONCE = 32, 1_000
_OVERLONG_WORD = re.compile(r"[^\W\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]{100}(?=\w)")


class Embedded(NamedTuple):
    vectors: Floats
    """A unit vector for each text, or a row of NaN for a blank one."""
    model: str
    """What to give as `model` to put other texts in the same space."""
    warnings: list[str]


class _Piece(NamedTuple):
    row: int
    text: str
    length: int
    tokens: int
    """The number of its tokens, and their hash."""


def embed_texts(
    texts: Sequence[str], model: str | None = None, *, progress: Progress | None = None
) -> Embedded:
    """Embed texts. A model is downloaded on first use.

    Args:
        texts: Of any length.
        model: "english", "multilingual", a model on the Hugging Face Hub, or a folder. By default, whichever
            of the first two suits the texts.
        progress: Called with how many pieces of text are done, and how many there are.
    """
    name, warnings = (model, []) if model else _model_for(texts)
    reader = load_model(name)
    if not (pieces := list(_pieces(_legible(texts, reader), reader))):
        raise InputError("There is no text to embed: every cell is blank.")
    vectors = _pooled(_embedded(pieces, reader, progress), pieces, len(texts))
    return Embedded(vectors, name, warnings + _confused(texts, pieces))


def _model_for(texts: Sequence[str]) -> tuple[str, list[str]]:
    """The model's name, and a warning if it cannot read a few of the texts."""
    written = [text for text in texts if text.strip()]
    picks = np.random.default_rng(0).permutation(len(written))[:_SAMPLE]
    foreign = [written[pick] for pick in picks if is_foreign(written[pick])]
    if foreign and len(foreign) >= max(FOREIGN_SHARE * len(picks), min(_FEWEST_FOREIGN, len(picks) / 2)):
        return MULTILINGUAL, []
    if not (surely := [text for text in foreign if sum(not one.isascii() for one in text) > 2]):  # not "café"
        return ENGLISH, []
    fact = (
        f"A few texts, such as {surely[0][:40]!r}, are not in English, so they are placed by their spelling"
    )
    return ENGLISH, [
        Advice(fact, f". Set {{}} to {MULTILINGUAL} to place them by their meaning.", "text_model")
    ]


def _legible(texts: Sequence[str], model: Model) -> list[str]:
    """The texts, with what the model would read as one and the same unknown token spelt out.

    A symbol becomes its name ("grinning face"), and a letter its number in Unicode. WordPiece also gives up
    on a word of over 100 letters, so those are broken.
    """
    characters = sorted(one for one in set().union(*texts) if not one.isspace())
    halves = {ord(one): " " for one in characters if unicodedata.category(one) == "Cs"}  # no tokenizer takes
    characters = [one for one in characters if ord(one) not in halves]
    spelt = halves | {
        ord(one): f" {_spelling(one)} "
        for one, tokens in zip(characters, model.tokens(characters), strict=True)
        if model.unknown in tokens
    }
    return [_OVERLONG_WORD.sub(r"\g<0> ", text.translate(spelt) if spelt else text) for text in texts]


def _spelling(character: str) -> str:
    name = unicodedata.name(character, "") if unicodedata.category(character).startswith("S") else ""
    return name.lower() or f"{ord(character):x}"


def _pieces(texts: list[str], model: Model) -> Iterator[_Piece]:
    """Each text in as many pieces as the model needs, in order. A blank text has none."""

    def cut(row: int, text: str, tokens: list[int]) -> Iterator[_Piece]:
        if len(tokens) > model.longest and len(text) > 1:
            parts = _even_parts(text, min(len(text), 1 + int(1.1 * len(tokens) / model.longest)))
            for part, own in zip(parts, model.tokens(parts), strict=True):
                yield from cut(row, part, own)
        elif tokens and text.strip():
            yield _Piece(row, text, len(tokens), hash(tuple(tokens)))

    for start in range(0, len(texts), _TOKENIZED_AT_ONCE):
        some = texts[start : start + _TOKENIZED_AT_ONCE]
        for row, (text, tokens) in enumerate(zip(some, model.tokens(some), strict=True), start):
            yield from cut(row, text, tokens)


def _even_parts(text: str, count: int) -> list[str]:
    """Cut at a space, where one is near."""
    step = len(text) // count
    aims = [len(text) * part // count for part in range(1, count)]
    cuts = [space if (space := text.rfind(" ", aim - step // 4, aim)) > 0 else aim for aim in aims]
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]


def _embedded(pieces: list[_Piece], model: Model, progress: Progress | None) -> Floats:
    by_length = np.argsort([len(piece.text) for piece in pieces], kind="stable")  # batches need less padding
    vectors = None
    for start in range(0, len(pieces), _BATCH):
        places = by_length[start : start + _BATCH]
        batch = model.embed([pieces[place].text for place in places])
        if vectors is None:
            vectors = np.empty((len(pieces), batch.shape[1]), np.float32)
        vectors[places] = batch
        if progress:
            progress(start + len(places), len(pieces))
    assert vectors is not None
    return vectors


def _pooled(vectors: Floats, pieces: list[_Piece], count: int) -> Floats:
    """For each of `count` rows, the direction of the mean of its pieces, each weighed by its length."""
    rows, starts, sizes = np.unique([piece.row for piece in pieces], return_index=True, return_counts=True)
    lengths = np.array([piece.length for piece in pieces], np.float32)
    pooled = np.full((count, vectors.shape[1]), np.nan, np.float32)
    pooled[rows] = vectors[starts]
    for row, start, size in zip(rows[sizes > 1], starts[sizes > 1], sizes[sizes > 1], strict=True):
        total = lengths[start : start + size] @ vectors[start : start + size]
        pooled[row] = total / np.linalg.norm(total)
    return pooled


def _confused(texts: Sequence[str], pieces: list[_Piece]) -> list[str]:
    """A warning, if texts that differ in more than capitals and spacing have the same tokens."""
    read: dict[int, int] = {}
    for piece in pieces:
        read[piece.row] = read.get(piece.row, 0) + piece.tokens  # pooling, too, forgets the pieces' order
    first: dict[int, str] = {}
    pairs = [
        (other, texts[row])
        for row, tokens in read.items()
        if (other := first.setdefault(tokens, texts[row])) != texts[row] and _bare(other) != _bare(texts[row])
    ]
    if not pairs:
        return []
    one, other = (text[:40] for text in pairs[0])
    more = f", and {len(pairs) - 1:,} more like them" if len(pairs) > 1 else ""
    return [f"The model cannot tell {one!r} from {other!r}{more}: they have one vector, and count as copies."]


def _bare(text: str) -> str:
    return "".join(filter(str.isprintable, "".join(text.casefold().split())))
