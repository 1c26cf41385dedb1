"""The frame of the contents page and of a lesson's page, which the other parts fill by id."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import htpy as h

from reseed.lessons.lesson import Lesson
from reseed.lessons.toys import TOYS
from reseed.present.panels.markup import does


class Entry(NamedTuple):
    """A page, as the contents list it."""

    title: str
    question: str
    part: str = "Try it yourself"
    number: int | None = None
    maps: int = 2
    has_tables: bool = False


PRACTICE = {
    "playground": Entry("Playground", f"Map {len(TOYS)} toy data sets, with the settings in your hands."),
    "quiz": Entry("Real or noise?", "Look at a map, make a guess, and then see the evidence."),
}


def entries_of(lessons: Mapping[str, Lesson]) -> dict[str, Entry]:
    """Every page by its name, in teaching order."""
    return {
        name: Entry(one.title, one.question, one.part, number, len(one.maps), bool(one.tables))
        for number, (name, one) in enumerate(lessons.items(), 1)
    } | PRACTICE


class Builder:
    """Makes a page's elements as plain HTML. The live pages have a subclass that makes Dash's components."""

    def __init__(self, address: Callable[[str], str]) -> None:
        self.address = address
        """Of a page by its name. The contents are called ""."""

    def tag(self, name: str, *children: Any, **attributes: str) -> Any:
        return getattr(h, name)(**attributes)[children]

    def panel(self, id: str) -> Any:
        """An element whose content follows the view."""
        return self.tag("div", id=id, class_=id)

    def map(self, slot: str) -> Any:
        return self.tag("div", id=slot)

    def player(self, slot: str) -> Any:
        return self.tag("div", id=f"{slot}-player", class_="lesson-player")

    def evidence(self) -> Sequence[Any]:
        """All of the side that is under its thumbnails."""
        verdict = h.div("#verdict", aria_live="polite")
        return [h.div("#clusters.clusters"), h.div("#evidence.evidence")[verdict, h.div("#pane.body")]]


def hiding(hidden: bool) -> h.Element:
    box = h.input(does(hidesTakeaways=not hidden), type="checkbox", checked=hidden)
    return h.label[box, "Keep each takeaway closed until I open it"]


def contents(build: Builder, entries: Mapping[str, Entry], lead: str, problems: Sequence[str] = ()) -> Any:
    tag, parts = build.tag, defaultdict(list)
    for name, entry in entries.items():
        words = tag("i", str(entry.number or "▸")), tag("b", entry.title), tag("span", entry.question)
        parts[entry.part].append(tag("li", tag("a", *words, href=build.address(name), class_="panel")))
    about = tag("p", f"What a t-SNE map can and cannot tell you. {lead}")
    return tag(
        "main",
        tag("header", tag("h1", "Lessons"), about, build.panel("lesson-hide")),
        *(tag("p", problem, class_="error", role="alert") for problem in problems),
        *(tag("section", tag("h2", part), tag("ul", *cards)) for part, cards in parts.items()),
        id="lessons",
        class_="lessons-page lesson-contents",
    )


def lesson_page(build: Builder, entries: Mapping[str, Entry], name: str) -> Any:
    tag, entry, names = build.tag, entries[name], ["", *entries, ""]
    place = names.index(name)

    def card(slot: str) -> Any:
        parts = [
            tag("h3", id=f"{slot}-title"),
            build.map(slot),
            build.player(slot),
            tag("p", id=f"{slot}-note", class_="lesson-note"),
            tag("div", id=f"{slot}-verdict"),
        ]
        return tag("section", *parts, class_="panel lesson-card", aria_labelledby=f"{slot}-title")

    def part(kind: str, id: str) -> Any:
        return tag(kind, id=id, class_=id)

    trail = [
        tag("a", "All lessons", href=build.address("")),
        tag("h1", f"{entry.number}. {entry.title}" if entry.number else entry.title),
        tag("a", "← Previous", href=build.address(names[place - 1]), rel="prev"),
        tag("a", "Next →", href=build.address(names[place + 1]), rel="next"),
    ]
    cards = [card(f"map-{index}") for index in range(entry.maps)]
    board = [tag("div", *cards, class_="lesson-maps" + " two-rows" * (entry.maps > 4))]
    arrangement = "maps" if not entry.has_tables else "stacked" if entry.maps > 1 else "beside"
    main = [
        tag("nav", *trail, aria_label="Lessons"),
        build.panel("lesson-gallery") if name == "playground" else None,
        part("h2", "lesson-question"),
        part("p", "lesson-text"),
        build.panel("lesson-controls"),
        tag("div", *board, part("div", "lesson-tables"), class_="lesson-board", data_layout=arrangement),
        tag("div", id="lesson-takeaway"),
        part("p", "lesson-source"),
    ]
    side = [build.panel("lesson-focus"), build.panel("lesson-grid"), *build.evidence()]
    return tag(
        "main",
        tag("div", *main, class_="lesson-main"),
        tag("aside", *side, id="lesson-side", class_="panel lesson-verdicts", aria_label="Verdicts"),
        id="lessons",
        class_="lessons-page lesson",
    )
