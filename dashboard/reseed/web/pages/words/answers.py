"""What the panels on single words show."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import plotly.graph_objects as go
from dash import dcc, html

from reseed._util.arrays import Floats, Ints
from reseed.errors import InputError
from reseed.present.panels.markup import does, shorten
from reseed.space.analogy import Sum, add_up, solve
from reseed.space.lookup import Lookup, UnknownWord
from reseed.space.parsing import parse_sum, quote, write_sum
from reseed.space.reading import listing
from reseed.web.layout.controls import attributes
from reseed.web.pages.words import figures
from reseed.web.pages.words.question import Question
from reseed.words import arrows, cosines

SHOWN, DRAWN_ANSWERS, AT_EACH_END = 10, 3, 5
MOST_IN_MATRIX, MOST_PLACED = 40, 200
_SUGGESTED_FOR = 3  # unknown words of a list; each search takes a moment
_FLAT = "The answers lie outside the plane of the picture, so go by their cosines."
_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "showTips": False}


class Mendable(InputError):
    """A refusal with buttons that mend it."""

    def __init__(self, message: str, buttons: list[html.Button]) -> None:
        super().__init__(message)
        self.buttons = buttons


def refusal(error: InputError) -> html.Div:
    buttons = error.buttons if isinstance(error, Mendable) else []
    return html.Div([html.P(str(error)), html.Div(buttons, className="offers")], className="notice")


def neighbors(question: Question) -> list[Any]:
    lookup, text = question.lookup, question.text("word")
    if not text.strip() and not lookup.has(text):
        raise InputError("Write a word to see its neighbours.")
    with _mended("word", lambda _, other: other):
        row = lookup.row(text if lookup.has(text) else text.strip())
    vector, word = lookup.vectors_of([row])[0], shorten(lookup.labels[row], 40)
    length = np.linalg.norm(vector.astype(np.float64))
    caption = f"The vector of “{word}”: {len(vector):,} numbers, of length {length:.3g}."
    return [
        _word_ranking(lookup, *lookup.nearest(vector, SHOWN, [row])),
        _graph(figures.heat_strip(vector, question.theme), caption),
        html.P(caption if length else f"{caption} It has cosine 0 with every row.", className="muted"),
    ]


def analogy(question: Question) -> list[Any]:
    lookup, text, exclude = question.lookup, question.text("analogy"), question.switch("exclude")
    with _mended("analogy", _in_sum(lookup, text)):
        answer = solve(lookup, text, SHOWN, exclude)
    drawing = arrows.draw(lookup, answer, DRAWN_ANSWERS)
    names = {row: lookup.labels[row] for row in drawing.inputs}
    names |= {row: f"{rank}. {lookup.labels[row]}" for rank, row in enumerate(answer.rows.tolist(), 1)}
    figure = figures.analogy(drawing, names, question.theme)
    best, cosine = lookup.nearest(answer.asked.vector, 1)
    spelt, nearest = _spelt(answer.asked), f"“{shorten(lookup.labels[best[0]], 40)}” ({cosine[0]:z.3f})"
    if best[0] in answer.asked.rows:
        verdict = f"The nearest of all is the input {nearest}, so the answer depends on excluding the inputs."
    else:
        verdict = f"The nearest is {nearest}, whether or not the inputs are excluded."
    return [
        _word_ranking(lookup, answer.rows, answer.cosines, answer.asked.rows),
        _graph(figure, f"Arrows for {spelt}"),
        html.P([html.B(f"{spelt}. "), f"{verdict} {_FLAT}"], className="muted"),
    ]


def matrix(question: Question) -> list[Any]:
    rows, words, skipped = _listed(question, "matrix", MOST_IN_MATRIX)
    vectors = question.lookup.vectors_of(rows)
    values = cosines.between(vectors, vectors)
    pairs = sorted(zip(*np.triu_indices(len(rows), 1), strict=True), key=lambda pair: -values[pair])
    extremes = [
        f"{name}: {shorten(words[i], 30)} and {shorten(words[j], 30)} ({values[i, j]:z.2f})."
        for name, (i, j) in zip(("Closest", "Furthest"), pairs[:1] + pairs[1:][-1:], strict=False)
    ]
    figure = figures.matrix(values, words, question.theme)
    return [
        *skipped,
        _graph(figure, "The cosine of each pair"),
        html.P(" ".join(extremes), className="muted"),
    ]


def axes(question: Question) -> list[Any]:
    lookup, sums = question.lookup, []
    for key in ("x", "y"):
        with _mended(key, _in_sum(lookup, question.text(key))):
            sums.append(add_up(lookup, question.text(key)))
    rows, words, skipped = _listed(question, "plot", MOST_PLACED)
    poles = [_poles(axis) for axis in sums]
    figure = figures.axes(cosines.along(lookup, rows, sums), words, poles, question.theme)
    ends = [html.H3("Ends of the whole space")]
    lists = [
        html.Div([html.Small(f"towards {pole}"), *(_word_button(lookup.labels[row]) for row in end)])
        for axis, names in zip(sums, poles, strict=True)
        for pole, end in zip(names, cosines.ends(lookup, axis, AT_EACH_END), strict=True)
    ]
    overlap = cosines.between(sums[0].vector[None], sums[1].vector[None]).item()
    note = (
        f"A word's place is its cosine with each axis. The axes have cosine {overlap:z.2f} with each other."
    )
    return [
        *skipped,
        _graph(figure, f"The words along {_spelt(sums[0])} and {_spelt(sums[1])}"),
        html.Div([*ends, *lists], className="ends"),
        html.P(note, className="muted"),
    ]


def ranking(heading: str, cells: Sequence[Any], values: Floats) -> html.Table:
    """Cosines as numbers, each with a bar."""
    head = html.Thead(html.Tr([html.Th(heading), html.Th("cosine")]))
    rows = [
        html.Tr([html.Td(cell), html.Td(f"{value:z.3f}", style={"--share": f"{max(0, value):.0%}"})])
        for cell, value in zip(cells, values.tolist(), strict=True)
    ]
    return html.Table([head, html.Tbody(rows)], className="ranking")


def _word_ranking(lookup: Lookup, rows: Ints, values: Floats, inputs: Sequence[int] = ()) -> html.Table:
    cells = [[_word_button(lookup.labels[row]), *[html.Small("input")] * (row in inputs)] for row in rows]
    return ranking("nearest", cells, values)


def _word_button(label: str) -> html.Button:
    return _button(label, "word", label, className="word", title=f"Neighbours of {shorten(label, 300)}")


def _button(text: str, key: str, value: str, **more: Any) -> html.Button:
    """It sets one key of the view."""
    return html.Button(shorten(text, 80), **does(view={key: value}, focuses=f"words-{key}"), **more)


def _graph(figure: go.Figure, description: str) -> html.Div:
    graph = dcc.Graph(figure=figure, config=_CONFIG, responsive=True, style={"height": figure.layout.height})
    return html.Div(graph, className="figure", role="img", **attributes(aria_label=description))


@contextmanager
def _mended(key: str, rewrite: Callable[[str, str], str]) -> Iterator[None]:
    """`rewrite(unknown word, suggestion)` gives the text that a suggestion's button puts under `key`."""
    try:
        yield
    except UnknownWord as error:
        buttons = [_button(other, key, rewrite(error.word, other)) for other in error.suggestions]
        message = f"“{shorten(error.word, 80)}” is not in this space." + " Did you mean:" * bool(buttons)
        raise Mendable(message, buttons) from error


def _in_sum(lookup: Lookup, text: str) -> Callable[[str, str], str]:
    def rewrite(word: str, other: str) -> str:
        written = write_sum(parse_sum(text, lookup.has))
        before, _, after = f" {written} ".partition(f" {quote(word)} ")
        return f"{before} {quote(other) if lookup.has(other) else other} {after}".strip()

    return rewrite


def _listed(question: Question, key: str, most: int) -> tuple[list[int], list[str], list[html.Div]]:
    """A list's rows and labels, and a notice of its unknown words if it has any."""
    lookup = question.lookup
    rows, unknown = cosines.look_up(lookup, question.text(key), most)
    words = [lookup.labels[row] for row in rows]
    if not unknown:
        return rows, words, []

    def with_word(word: str, other: str) -> str:
        return ", ".join(map(quote, [*words, other, *(rest for rest in unknown if rest != word)]))

    buttons = [
        _button(f"{shorten(word, 30)} → {other}", key, with_word(word, other))
        for word in unknown[:_SUGGESTED_FOR]
        for other in lookup.suggestions(word)[:2]
    ]
    problem = Mendable(f"Not in this space: {listing([shorten(word, 30) for word in unknown])}.", buttons)
    if not rows:
        raise problem
    return rows, words, [refusal(problem)]


def _spelt(asked: Sum) -> str:
    terms = (f"{'+' if sign > 0 else '−'} {quote(shorten(word, 30))}" for sign, word in asked.terms)
    return " ".join(terms).removeprefix("+ ")


def _poles(axis: Sum) -> tuple[str, str]:
    """Names for the low and the high end."""
    low, high = (shorten(", ".join(t.word for t in axis.terms if t.sign == sign), 24) for sign in (-1, 1))
    return low or f"not {high}", high or f"not {low}"
