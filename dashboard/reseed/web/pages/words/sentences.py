"""The Phrases panel: search sentences by cosine, or make a space of them."""

from dataclasses import replace
from typing import Any

from dash import html

from reseed.errors import InputError
from reseed.present.panels.markup import shorten
from reseed.sources import as_space
from reseed.space import Space, lookup_of
from reseed.space.lookup import Lookup
from reseed.space.reading import listing
from reseed.web.pages.words.answers import SHOWN, ranking
from reseed.web.pages.words.question import Question
from reseed.words.phrases import MOST_CHARACTERS, Phrases, embed, sentences_in

_WORDS_SHOWN = 40
_BORROWED = "This data set's labels are sentences, so the word vectors are the built-in ones."


def search(question: Question) -> list[Any]:
    sentences, phrase = _sentences(question), embed(lookup_of(question.vocabulary), [question.text("phrase")])
    borrowed = [_BORROWED] * (question.vocabulary is not question.space)
    summary = html.P(" ".join([_counted(sentences), *borrowed, *_notes(sentences)]), className="muted")
    if not phrase.words[0]:
        return [html.P("Write a phrase to search for."), summary]
    words = [
        html.Span(shorten(word, 30))
        if row is not None
        else html.Span([html.S(shorten(word, 30)), " unknown"])
        for word, row in phrase.words[0][:_WORDS_SHOWN]
    ]
    used = html.P(["The mean of ", *words, "…" * (len(phrase.words[0]) > _WORDS_SHOWN)], className="tokens")
    if not phrase.vectors.any():
        return [used, html.P("The phrase's vector is all zeros, so every sentence has cosine 0."), summary]
    rows, values = Lookup(sentences.vectors, None).nearest(phrase.vectors[0], SHOWN)
    return [used, ranking("sentence", [_cell(sentences, row) for row in rows], values), summary]


def as_a_space(question: Question) -> Space:
    sentences = _sentences(question)
    if not sentences.vectors.any():
        raise InputError("No word of these sentences is in this space, so there is nothing to map.")
    space = as_space(sentences.vectors, sentences.texts)
    return replace(
        space,
        name=f"{_counted(sentences)[:-1]}: {shorten(sentences.texts[0], 24)}",
        description=f"Each sentence is the mean of its words' vectors in {question.vocabulary.name}.",
        warnings=[*_notes(sentences)[:1], *space.warnings],
    )


def _sentences(question: Question) -> Phrases:
    return embed(lookup_of(question.vocabulary), sentences_in(question.text("sentences", MOST_CHARACTERS)))


def _counted(sentences: Phrases) -> str:
    return f"{len(sentences.texts):,} sentence{'s' * (len(sentences.texts) != 1)}."


def _notes(sentences: Phrases) -> list[str]:
    notes = []
    if skipped := sentences.skipped():
        notes.append(f"Unknown words are skipped: {_some(skipped)}.")
    if empty := sum(all(row is None for _, row in words) for words in sentences.words):
        notes.append(f"With no known word, {empty:,} of the sentences became zeros.")
    return notes


def _cell(sentences: Phrases, row: int) -> list[Any]:
    skipped = [word for word, found in sentences.words[row] if found is None]
    note = [html.Small(f"skipped: {_some(skipped)}")] if skipped else []
    return [html.Span(shorten(sentences.texts[row], 300)), *note]


def _some(words: list[str]) -> str:
    return listing([shorten(word, 30) for word in dict.fromkeys(words)], most=10)
