"""The table of contents."""

from collections import defaultdict

import htpy as h
from dash import html

from reseed.lessons.catalog import catalog
from reseed.lessons.toys import TOYS
from reseed.present.panels.markup import does
from reseed.web.layout.panel import panel
from reseed.web.state.visit import Visit

PRACTICE = {
    "playground": ("Playground", f"Map {len(TOYS)} toy data sets, with every slider in your hands."),
    "quiz": ("Real or noise?", "Look at a map, make a guess, and then see the evidence."),
}


def address(visit: Visit, name: str) -> str:
    return f"{visit.root}lessons/{name}".removesuffix("/")


@panel("lesson-hide", keys=("hideTakeaways",))
def hiding(visit: Visit) -> h.Element:
    hidden = visit.local.hideTakeaways
    box = h.input(does(hidesTakeaways=not hidden), type="checkbox", checked=hidden)
    return h.label[box, "Keep each takeaway closed until I open it"]


def contents(visit: Visit) -> html.Main:
    def card(name: str, mark: str, title: str, question: str) -> html.Li:
        words = [html.I(mark), html.B(title), html.Span(question)]
        return html.Li(html.A(words, href=address(visit, name), className="panel"))

    found, parts = catalog(), defaultdict(list)
    for number, (name, lesson) in enumerate(found.lessons.items(), 1):
        parts[lesson.part].append(card(name, str(number), lesson.title, lesson.question))
    parts["Try it yourself"] += [card(name, "▸", *words) for name, words in PRACTICE.items()]
    lead = html.P(
        "What a t-SNE map can and cannot tell you. Every picture and number is computed as you watch."
    )
    problems = [html.P(problem, className="error", role="alert") for problem in found.problems.values()]
    sections = [html.Section([html.H2(part), html.Ul(cards)]) for part, cards in parts.items()]
    heading = html.Header([html.H1("Lessons"), lead, hiding.place()])
    return html.Main([heading, *problems, *sections], id="lessons", className="lessons-page lesson-contents")
