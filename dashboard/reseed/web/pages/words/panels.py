"""The Words page's panels, with their controls and room for their answers."""

from collections.abc import Callable
from typing import Any

import htpy as h
from dash import dcc, html

from reseed.errors import InputError
from reseed.present.contract.keys import View
from reseed.present.panels.markup import does, plural
from reseed.space import lookup_of
from reseed.web.layout.controls import attributes, field
from reseed.web.layout.panel import Panel, Reply, panel
from reseed.web.pages.words import answers, sentences
from reseed.web.pages.words.question import Question
from reseed.web.state.visit import Visit
from reseed.words.examples import examples

TYPED = ("word", "analogy", "matrix", "x", "y", "plot", "phrase")
"""The keys of the view that have a text box."""


def _answering(name: str, answer: Callable[[Question], list[Any]], *keys: str) -> Panel:
    """What the view leaves open is taken from the worked examples."""

    def draw(visit: Visit) -> Reply:
        usual = examples(Question(visit.hub, visit.view.only("data")).lookup)
        given = {key: getattr(visit.view, key) for key in ("data", *keys) if key in View.declared}
        typed = {
            key: str(value) if type(value) in (int, float) else value
            for key, value in given.items()
            if value is not None
        }
        if isinstance(typed.get("sentences"), dict):  # too long for a link, they stay in the browser's tab
            if visit.local.long is None:
                raise InputError("The sentences of this link were too long to go with it: paste them again.")
            typed["sentences"] = visit.local.long
        theme = visit.local.colors if "colors" in keys else {}
        return Reply(answer(Question(visit.hub, usual | typed | {"theme": theme})))

    return panel(f"words-{name}-answer", keys=("data", *keys), refuse=answers.refusal)(draw)


ANSWERS = {
    "neighbors": _answering("neighbors", answers.neighbors, "word", "colors"),
    "analogy": _answering("analogy", answers.analogy, "analogy", "exclude", "colors"),
    "matrix": _answering("matrix", answers.matrix, "matrix", "colors"),
    "axes": _answering("axes", answers.axes, "x", "y", "plot", "colors"),
    "phrases": _answering("phrases", sentences.search, "phrase", "sentences", "long"),
}


def _way_on(heading: str, sentence: str, *, was_read: bool = False) -> h.Element:
    return h.div(".panel.way-on")[
        h.h1[heading],
        h.p[sentence],
        h.div(".offers")[
            h.button(".primary", does(opensData="words"))["Use the built-in words"],
            was_read and h.button(does(showReading=True))["See how it was read"],
            h.button(".needs-uploads", does(showChooser=True))["Open a file"],
        ],
    ]


@panel(
    "words-about", keys=("data",), refuse=lambda error: _way_on("This data set cannot be shown", str(error))
)
def about(visit: Visit) -> Any:
    space = visit.space
    title, (rows, dimensions) = visit.hub.spaces.titles.get(visit.data, space.name), space.shape
    if not space.labels:
        how = (
            "This page looks rows up by their labels. "
            "Choose a label column, or open the vectors together with a labels file."
        )
        return _way_on(f"“{title}” has no labels", how, was_read=True)
    lead = (
        f"All {plural(rows, 'label')} are searched, by cosine in {plural(dimensions, 'dimension')}. "
        "Change any example and press Enter."
    )
    usual = examples(lookup_of(space))
    controls = {f"words-{key}": {"key": key, "value": usual[key], "text": True} for key in TYPED}
    controls["words-sentences"] = {"key": "sentences", "value": usual["sentences"], "long": True}
    return Reply([h.h1[title], h.p(".muted", title=space.description)[lead]], controls=controls)


@panel("words-exclude", keys=("exclude",), alone=False)
def exclude(visit: Visit) -> h.Element:
    excluded = visit.view.get("exclude") is not False
    box = h.input(does(view={"exclude": False if excluded else None}), type="checkbox", checked=excluded)
    return h.label[box, "Exclude the inputs"]


def layout(visit: Visit) -> html.Main:
    parts = [_neighbors(), _analogy(), _matrix(), _axes(), _phrases()]
    return html.Main([about.place(), html.Div(parts, id="words-panels")], id="words", className="words")


def _problem(name: str) -> html.P:
    return html.P(id=f"words-{name}-problem", className="error", role="alert")


def _typed(key: str, label: str) -> html.Div:
    return field(label, dcc.Input(id=f"words-{key}", type="text", debounce=True, spellCheck=False))


def _panel(name: str, title: str, lead: str, *controls: Any) -> html.Section:
    return html.Section(
        [
            html.Header([html.H2(title, id=f"words-{name}-title"), html.P(lead, className="muted")]),
            html.Div(controls, className="asking"),
            html.Div(ANSWERS[name].place("answer"), className="spoken", **attributes(aria_live="polite")),
        ],
        className=f"panel {name}",
        **attributes(aria_labelledby=f"words-{name}-title"),
    )


def _neighbors() -> html.Section:
    explore = html.Button("Map its neighbourhood", id="words-map-word")
    return _panel(
        "neighbors", "Neighbours", "Near means used alike.", _typed("word", "Word"), explore, _problem("word")
    )


def _analogy() -> html.Section:
    lead = "Add and subtract words, then find the nearest to the result."
    return _panel(
        "analogy", "Analogy", lead, _typed("analogy", "Sum, with spaces around a minus"), exclude.place()
    )


def _matrix() -> html.Section:
    lead = "1 is the same direction, and 0 a right angle."
    return _panel("matrix", "Cosine matrix", lead, _typed("matrix", "Words to compare"))


def _axes() -> html.Section:
    lead = "A difference of words is a direction. It shows meaning, and the corpus's bias."
    controls = _typed("x", "Across"), _typed("y", "Up"), _typed("plot", "Words to place")
    return _panel("axes", "Custom axes", lead, *controls)


def _phrases() -> html.Section:
    lead = "A phrase is the mean of its words' vectors, so word order and negation are lost."
    buttons = [
        html.Button("Upload sentences…", id="words-upload", **does(readsText="words-sentences")),
        html.Button("Map and judge them", id="words-map-sentences", className="primary"),
    ]
    text = dcc.Textarea(id="words-sentences", spellCheck=False, wrap="off")
    box = html.Div(
        [
            field("Sentences, one a line", text),
            html.Div(buttons, className="offers needs-uploads"),
            _problem("sentences"),
        ],
        className="sentences",
        **attributes(data_drops_text="words-sentences"),
    )
    return _panel("phrases", "Phrases", lead, box, _typed("phrase", "Search them for"))
