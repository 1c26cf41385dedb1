"""Whether texts are in English, and which of their words are mere grammar."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import stopwordsiso

# The published English lists would also take "top", "bill", "interest", "amount" and "system".
_ENGLISH = """
    a about after again all also am an and any are as at be because been before being both but by can could
    did do does doing each for from had has have having he he's her here hers him his how i i'd i'll i'm i've
    if in into is it it's its just may me might must my myself of on onto or our please she shall should so
    some such than that that's the their them then there there's these they they're this those to too us very
    was we we're were what what's when where where's whether which while who whose why will with would you
    you're your
"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff]")  # letters that are not Latin
_OTHER_SCRIPT_SHARE = 0.2  # of a text's letters; a formula has a few Greek ones
_READ_UP_TO = 1_000  # characters of each text
_LANGUAGE_SHARE = 0.05  # of the texts


def is_foreign(text: str) -> bool:
    """Whether a text is in another script, or has more signs of another language than of English.

    The signs are function words and accents. A short text with neither passes for English.
    """
    words = _WORD.findall(text[:_READ_UP_TO].replace("’", "'"))
    letters = "".join(words)
    if not letters.isascii() and len(_OTHER_SCRIPT.findall(letters)) > _OTHER_SCRIPT_SHARE * len(letters):
        return True
    # Capitals mark names and abbreviations, which look alike in every language.
    plain = {
        word.lower() for place, word in enumerate(words) if word.islower() or (not place and word.istitle())
    }
    accented = sum(not word.isascii() for word in plain)
    signs = 2 * accented + max(_votes(plain).values(), default=0)
    return signs >= 2 and signs > 2 * len(_ENGLISH_WORDS.intersection(map(str.lower, words)))


def languages_of(texts: Sequence[Sequence[str]]) -> list[str]:
    """The ISO codes of the languages that some of the texts are in, commonest first. A text is its words."""
    languages: Counter[str] = Counter()
    for words in texts:
        votes = _votes(sorted(set(words))) if is_foreign(" ".join(words)) else Counter(["en"])
        languages.update(language for language, _ in votes.most_common(1))
    return [language for language, count in languages.most_common() if count >= _LANGUAGE_SHARE * len(texts)]


def function_words(languages: Sequence[str]) -> frozenset[str]:
    """Those of some languages, and of English, which turns up among any."""
    return _ENGLISH_WORDS | stopwordsiso.stopwords([language for language in languages if language != "en"])


def _votes(words: Iterable[str]) -> Counter[str]:
    """For each language but English, how many of the words are among its function words."""
    languages = _languages_of_words()
    return Counter(language for word in words for language in languages.get(word, ()))


@cache
def _languages_of_words() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for language in sorted(stopwordsiso.langs() - {"en"}):
        for word in stopwordsiso.stopwords(language) - _ENGLISH_WORDS:
            if len(word) > 1 or not word.isascii():
                languages[word].append(language)
    return dict(languages)
