"""Name a group of texts by the short phrases that most of them contain, and few of the other texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from math import log
from operator import and_
from typing import NamedTuple

import numpy as np
import Stemmer

from reseed._util.arrays import Floats, Ints
from reseed._util.memo import Memo
from reseed.explain.naming.option import LONGEST, Option, among, fit, listed, sampled
from reseed.explain.texts import is_word, languages_in, tokens_of
from reseed.prepare.text.language import function_words

_BACKGROUND_TOKENS, _GROUP_TOKENS = 150_000, 8_000  # how much text stands for the whole, and for one group
_FEWEST_TEXTS, _MOST_TEXTS = 40, 250  # that stand for a group
_LEAST_SHARE = 0.03  # of a group's texts, that have a phrase's words
_BEYOND_CHANCE = 6  # count x log ratio, less the excess count; words of a random group seldom reach it
_MOST_TOKENS, _MOST_PHRASES = 5, 3
_KEY_WORDS, _KEPT_PHRASES, _BEAM = 25, 24, 6
_WORTH = {1: 0.54, 2: 1.0, 3: 1.1}
"""By its number of words that carry meaning: how much more a reader learns from a phrase than from a word."""
_WORTH_OF_A_LIST = 0.8  # at most
_NEEDLESS_COST, _REPEATED_COST = 0.3, 0.4
_VAGUE = 0.6
"""A word is vague if a group has less than this share of the texts that use it."""
_LEAST_GAIN, _ENOUGH, _PLENTY = 0.03, 0.35, 0.68
"""Shares of a group's texts: what a phrase must add to a name; below which a list of phrases ends in "…";
and from which a name is as good as true of all."""
_ROOT = 5  # letters, which the stems of "verify" and "verification" share
_BOUND = 0.65
"""A word needs its neighbour if that stands beside it this often, as "top" needs "up"."""
_NEGATIONS = (
    "not no can't cannot couldn't didn't doesn't don't hasn't haven't isn't wasn't won't wouldn't aren't"
)
_LINKS = "a an at by for from in is my of on or the was with"
"""The English function words that may stand inside a phrase."""
_FILLER_WORDS = """
    able actually against ago already always anyone anything anywhere around back believe between come
    currently different during else even ever every find first get getting give go going gone got gotten
    happen hello help hey hi keep know last let like long look made make many more most much need new next
    not now off ok okay one only other out over possible really said same say see seem show since someone
    something still sure take tell thank thing think through today told try two unable under until up use
    want way went wonder year yesterday yet monday tuesday wednesday thursday friday saturday sunday inc
    corp ltd co reuters ap afp
"""
FILLERS = frozenset(_FILLER_WORDS.split())
"""Words that may stand beside another ("top up", "not working"), and are no name alone."""
_PARTICLES = {"up", "out", "off", "back", "through"}  # the fillers that may end a phrase
_BREAK, _GRAMMAR = "\n", ""  # the stems of what ends a phrase, and of function words that may be inside one

Stems = tuple[str, ...]
Tokens = tuple[str, ...]
Bits = int
"""A set of texts, with one bit for each."""


class _Text(NamedTuple):
    tokens: list[str]
    stems: list[str]


class _Phrase(NamedTuple):
    stems: Stems
    inside: Bits
    outside: Bits
    """The texts that have all its words, in any order: "my card was stolen" counts for "stolen card"."""
    worth: float
    text: str
    words: int
    """How many carry meaning."""
    own_words: list[str]
    """The stems that are not vague."""
    rarest: float
    """The share of the group's texts that have its rarest word."""
    topic: Floats = np.zeros(1)
    """Where its texts lie, scaled so that the product of two phrases on one topic is about 1."""


class _Sides(NamedTuple):
    """How many texts stand for the group and for the rest, and how many rows each has."""

    own: int
    other: int
    size: int
    rest: int

    def held(self, inside: Bits, outside: Bits) -> float:
        """The group's share of the rows that have a phrase."""
        own = self.size * inside.bit_count() / self.own
        return own / (own + self.rest * outside.bit_count() / max(self.other, 1))

    def fit(self, inside: Bits, outside: Bits) -> float:
        return fit(inside.bit_count() / self.own, self.held(inside, outside))

    def is_telling(self, inside: Bits, outside: Bits) -> bool:
        """Whether more of the group's texts have it than chance would give."""
        if not self.other:
            return True
        share, usual = inside.bit_count() / self.own, (outside.bit_count() + 0.5) / (self.other + 1)
        surprise = self.own * (share * log(share / usual) - share + usual)
        return share > 1.5 * usual and surprise >= min(_BEYOND_CHANCE, self.own / 2)


class Phrases:
    """Works on samples of the texts, so that neither a million rows nor long texts take longer."""

    def __init__(self, texts: Sequence[str], points: Floats) -> None:
        languages = languages_in(texts)
        self._texts, self._language = texts, languages[0] if languages else "en"
        self._special = {
            **dict.fromkeys(function_words(languages), _BREAK if self._language == "en" else _GRAMMAR),
            **dict.fromkeys(_LINKS.split(), _GRAMMAR),
            **dict.fromkeys(_NEGATIONS.split(), "not"),
        }
        self._stems: dict[str, str] = {}
        self._fillers = set(self._stem_all(sorted(FILLERS)))
        self._parsed: Memo[_Text] = Memo(20_000)
        every = np.arange(len(texts))
        length = 1 + int(np.mean([len(self._read(row).stems) for row in sampled(every, 50).tolist()]))
        self._per_group = int(np.clip(_GROUP_TOKENS // length, _FEWEST_TEXTS, _MOST_TEXTS))
        self._background = sampled(every, max(_BACKGROUND_TOKENS // length, 10 * _FEWEST_TEXTS))
        self._points, self._middle = points, points[self._background].mean(axis=0)
        self._uses = _uses(self._read(row) for row in self._background.tolist())
        self._common = frozenset(self._stems)
        """The tokens of the background. Those of groups would make a name depend on what was named before."""

    def options(self, rows: Ints, others: Ints | None = None) -> list[Option]:
        """Best first: one phrase if it is true of enough of the texts, and else two or three."""
        own = sampled(rows, self._per_group)
        texts = [self._read(row) for row in own.tolist()]
        beyond = ~among(self._background, rows) if others is None else among(self._background, others)
        rest = len(self._texts) - len(rows) if others is None else len(others)
        sides = _Sides(len(texts), int(beyond.sum()), len(rows), rest)
        mask = int.from_bytes(np.packbits(beyond, bitorder="little").tobytes(), "little")
        phrases = _topical(self._phrases(texts, mask, sides), self._points[own] - self._middle)
        phrases.sort(key=lambda one: -one.worth * sides.fit(one.inside, one.outside))
        options = [*_combinations(phrases, sides, LONGEST, _ENOUGH), *_with_details(phrases, sides)]
        return sorted(options, key=lambda option: -option.score)

    def _phrases(self, texts: list[_Text], beyond: Bits, sides: _Sides) -> list[_Phrase]:
        fewest = max(_LEAST_SHARE * len(texts), 2)
        inside = {stem: bits for stem, bits in _uses(texts).items() if bits.bit_count() >= fewest}
        outside = {stem: self._uses.get(stem, 0) & beyond for stem in inside}
        telling = [
            one for one in inside if one not in self._fillers and sides.is_telling(inside[one], outside[one])
        ]
        keys = set(sorted(telling, key=lambda one: (-sides.fit(inside[one], outside[one]), one))[:_KEY_WORDS])
        forms = Counter(token.lstrip(" -") for text in texts for token in text.tokens)
        found = []
        for stems, written in _runs(texts, set(inside), keys, self._fillers).items():
            own, other = (reduce(and_, map(side.__getitem__, stems)) for side in (inside, outside))
            meant = [stem for stem in stems if stem not in self._fillers]
            if own.bit_count() < fewest or len(written) < max(2, 0.1 * own.bit_count()):
                continue
            tokens = _usual_spelling(written, forms)
            worth = _WORTH[len(meant)] * 0.94 ** (len(tokens) - len(stems))
            worth *= min(1, len(written) / own.bit_count()) ** 0.2
            if "not" in stems:
                worth *= 0.5 if stems[0] == "not" else 1.2
            elif len(meant) < len(stems):  # a filler belongs only where it nearly always stands
                bare = reduce(and_, map(inside.__getitem__, meant))
                worth *= 1.15 if len(written) > _BOUND * bare.bit_count() else 0.7
            own_words = [stem for stem in meant if sides.held(inside[stem], outside[stem]) >= _VAGUE]
            rarest = min(inside[stem].bit_count() for stem in meant) / sides.own
            found.append(
                _Phrase(stems, own, other, worth, self._written(tokens), len(meant), own_words, rarest)
            )
        return found

    def _written(self, tokens: Tokens) -> str:
        """Without the capital that the start of a sentence gave it."""
        text = "".join(tokens).lstrip(" -")
        opens = tokens[0].istitle() and tokens[0] == tokens[0].lstrip(" -") and text[1:].islower()
        return text.lower() if opens and f" {tokens[0].lower()}" in self._common else text

    def _read(self, row: int) -> _Text:
        return self._parsed.get(row, lambda: self._parse(row))

    def _parse(self, row: int) -> _Text:
        tokens = tokens_of(self._texts[row])
        if new := [token for token in tokens if token not in self._stems]:
            self._stems.update(
                zip(new, self._stem_all([one.lstrip(" -").lower() for one in new]), strict=True)
            )
        return _Text(tokens, [self._stems[token] for token in tokens])

    def _stem_all(self, words: list[str]) -> list[str]:
        try:  # a stemmer must not be shared among threads
            stems = Stemmer.Stemmer(self._language, 0).stemWords(
                [word if is_word(word) else "" for word in words]
            )
        except KeyError:  # there is none for this language
            stems = words
        return [self._role(word, stem) for word, stem in zip(words, stems, strict=True)]

    def _role(self, word: str, stem: str) -> str:
        if word in self._special:
            return self._special[word]
        return _BREAK if not is_word(word) else _GRAMMAR if word.endswith("'") else stem  # as "l'" does


def _uses(texts: Iterable[_Text]) -> dict[str, Bits]:
    uses: dict[str, Bits] = defaultdict(int)
    for place, text in enumerate(texts):
        bit = 1 << place
        for stem in set(text.stems) - {_BREAK, _GRAMMAR}:
            uses[stem] |= bit
    return uses


def _runs(
    texts: list[_Text], common: set[str], keys: set[str], fillers: set[str]
) -> dict[Stems, list[Tokens]]:
    """Each run of common words that holds a key word, with its tokens wherever it is written.

    A run that mostly leaves out a word that it needs is dropped, unless it has no room for another.
    """
    loose = fillers - _PARTICLES
    uses = Counter(stem for text in texts for stem in text.stems)
    pairs = Counter(pair for text in texts for pair in pairwise(text.stems) if common.issuperset(pair))
    needs_next, needs_last = (
        {
            pair
            for pair, count in pairs.items()
            if count > _BOUND * uses[pair[own]] and pair[1 - own] not in loose
        }
        for own in (0, 1)
    )
    runs, cuts = defaultdict(list), Counter[Stems]()
    for tokens, stems in texts:
        for start, first in enumerate(stems):
            if first not in common:
                continue
            run: Stems = ()
            words, headless = 0, start and (stems[start - 1], first) in needs_last
            for stop, stem in enumerate(stems[start : start + _MOST_TOKENS], start + 1):
                if stem == _GRAMMAR:
                    continue
                words += stem not in fillers
                if stem not in common or stem in run or words > len(_WORTH):
                    break
                run += (stem,)
                if stem not in loose and not keys.isdisjoint(run):
                    runs[run].append(tuple(tokens[start:stop]))
                    cuts[run] += words < len(_WORTH) and (
                        headless or tuple(stems[stop - 1 : stop + 1]) in needs_next
                    )
    return {run: written for run, written in runs.items() if 2 * cuts[run] <= len(written)}


def _usual_spelling(written: list[Tokens], forms: Counter[str]) -> Tokens:
    """Capitals stay where they are the rule ("Red Sox", "PIN"), and not where only headlines have them."""

    def weight(tokens: Tokens) -> tuple[float, int]:
        text = "".join(tokens).lstrip(" -")
        plain = text.islower() or (text.isupper() and len(text) < 5)
        return counts[tokens] / len(tokens) * (1 if plain else 0.3), forms[tokens[-1].lstrip(" -")]

    return max(counts := Counter(written), key=weight)


def _topical(phrases: list[_Phrase], offsets: Floats) -> list[_Phrase]:
    """A phrase is worth more if its texts lie close together: those with "Iraq" do, unlike with "released".

    `offsets` has each of the group's texts, measured from the middle of the space.
    """
    if not phrases:
        return []
    packed = b"".join(one.inside.to_bytes(len(offsets) // 8 + 1, "little") for one in phrases)
    has = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(len(phrases), -1), 1, len(offsets), "little")
    sums = has.astype(np.float32) @ (
        offsets / np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-9)
    )
    counts = has.sum(axis=1, dtype=np.float32)
    cosines = np.maximum((np.einsum("ij,ij->i", sums, sums) - counts) / (counts * (counts - 1)), 0.01)
    weights = np.minimum(cosines / np.median(cosines), 1.15) ** 0.7
    topics = sums / (counts * np.sqrt(cosines))[:, None]
    return [
        one._replace(worth=one.worth * weight, topic=topic)
        for one, weight, topic in zip(phrases, weights.tolist(), topics, strict=True)
    ]


class _Name(NamedTuple):
    """Some phrases, and the texts that have any of them."""

    phrases: tuple[_Phrase, ...] = ()
    inside: Bits = 0
    outside: Bits = 0
    worth: float = 0
    """The sum, over those of the group's texts, of the worth of the first phrase that each has."""
    ease: float = 1
    """Less than 1 for a name that is long or repeats a word."""
    score: float = 0


def _combinations(phrases: list[_Phrase], sides: _Sides, longest: int, enough: float) -> list[Option]:
    """Grow the best names a phrase at a time, each for texts that the name does not speak of yet."""
    options: dict[frozenset[str], Option] = {}
    beam = [_Name()]
    for _ in range(_MOST_PHRASES):
        grown = (longer for name in beam for longer in _grown(name, phrases[:_KEPT_PHRASES], sides, longest))
        best = sorted(grown, key=lambda name: -name.score)[: 2 * _BEAM]
        for name in best:
            meaning = frozenset(stem for one in name.phrases for stem in one.stems)
            if meaning not in options or options[meaning].score < name.score:
                texts = [one.text for one in name.phrases]
                partial = len(texts) > 1 and name.inside.bit_count() < enough * sides.own
                options[meaning] = Option(
                    f"{', '.join(texts)}…" if partial else listed(texts), name.score, meaning
                )
        beam = best[:_BEAM]
    return sorted(options.values(), key=lambda option: -option.score)


def _grown(name: _Name, phrases: list[_Phrase], sides: _Sides, longest: int) -> Iterator[_Name]:
    """The name with each phrase that could come next: a rarer one, which repeats none but a vague word."""
    said = {stem[:_ROOT] for one in name.phrases for stem in one.stems}
    own_words = {stem[:_ROOT] for one in name.phrases for stem in one.own_words}
    room = longest - sum(len(one.text) + 3 for one in name.phrases)
    covered, last = name.inside.bit_count(), name.phrases[-1].inside.bit_count() if said else sides.own
    for one in phrases:
        gain, roots = (one.inside & ~name.inside).bit_count(), {stem[:_ROOT] for stem in one.stems}
        adds = gain >= max(_LEAST_GAIN * sides.own, covered / 5, 2) and one.inside.bit_count() <= last
        if not adds or len(one.text) > room or roots <= said or roots & own_words:
            continue
        inside, outside, worth = (
            name.inside | one.inside,
            name.outside | one.outside,
            name.worth + gain * one.worth,
        )
        mean, share, ease = worth / inside.bit_count(), one.rarest, 1.0
        if said:
            mean, share = min(mean, _WORTH_OF_A_LIST), inside.bit_count() / sides.own
            ease = name.ease * _ease(name, one, gain, sides) * 0.85 ** len(roots & said)
        score = sides.fit(inside, outside) * mean * ease * min(1, share / _PLENTY) ** 0.8
        yield _Name((*name.phrases, one), inside, outside, worth, ease, score)


def _ease(name: _Name, further: _Phrase, gain: int, sides: _Sides) -> float:
    """A further phrase is a burden if the name is true of most texts already, or has said the same thing."""
    covered = name.inside.bit_count()
    share, alike = covered / sides.own, max(float(further.topic @ one.topic) for one in name.phrases)
    needless = min(1, share / _PLENTY) ** 2 * (1 - gain / covered)
    repeated = min(1, share / _ENOUGH) ** 4 * min(max(alike - 0.5, 0) / 0.25, 1)
    return (1 - _NEEDLESS_COST * needless) * (1 - _REPEATED_COST * repeated)


def _with_details(phrases: list[_Phrase], sides: _Sides) -> list[Option]:
    """The best phrase with what the group says about it, as in "card: activate, link & expires".

    That comes before the phrase alone if it is one word that other texts use about as much, and else after.
    """
    if not phrases or (head := phrases[0]).inside.bit_count() < 0.6 * sides.own:
        return []
    details = [
        one._replace(topic=np.zeros(1), own_words=list(one.stems))
        for one in phrases
        if set(head.stems).isdisjoint(one.stems)
    ]
    held = sides.held(head.inside, head.outside)
    score = head.worth * sides.fit(head.inside, head.outside)
    score *= 0.6 * head.rarest if held > 0.8 else 1.1 if head.words == 1 and held < _VAGUE else 0.9
    return [
        Option(f"{head.text}: {one.text}", score * 0.95**place, (frozenset(head.stems), one.meaning))
        for place, one in enumerate(_combinations(details, sides, LONGEST - len(head.text) - 2, 0)[:2])
    ]
