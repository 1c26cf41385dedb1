"""A lesson's sentences and tables, with the computed numbers in bold."""

from collections.abc import Sequence

import htpy as h

from reseed.errors import InputError
from reseed.lessons.demo import Demo
from reseed.lessons.lesson import Table
from reseed.maps.settings import METHODS
from reseed.present.panels.markup import does, plural

METHOD_NAMES = {"pca": "PCA", "sne": "SNE", **METHODS}
_SMOOTHED = {"none": "", "pca": " after PCA", "autoencoder": " after an autoencoder"}


def texts(demo: Demo) -> dict[str, h.Node]:
    """All but the takeaway, by the ids of the elements that they fill."""
    fills: dict[str, h.Node] = {
        "lesson-question": demo.lesson.question,
        "lesson-text": _prose(demo, demo.lesson.text),
        "lesson-source": demo.lesson.source,
        "lesson-tables": [_table(demo, table) for table in demo.lesson.tables],
        "map-1-title": None,  # the quiz has its second map only after the guess
    }
    for index, given in enumerate(demo.lesson.maps):
        fills[f"map-{index}-title"] = title_of(demo, index)
        fills[f"map-{index}-note"] = _prose(demo, given.get("note", ""))
    return fills


def takeaway(demo: Demo, *, is_quiz: bool, is_open: bool = True) -> h.Node:
    parts = [h.p[_prose(demo, part)] for part in demo.lesson.takeaway.split("\n\n") if part.strip()]
    heading = h.summary["The truth" if is_quiz else "Takeaway"]
    return bool(parts) and h.details(".panel.lesson-takeaway", open=is_open or is_quiz)[heading, h.div[parts]]


def problem(error: InputError | str) -> h.Element:
    return h.p(".lesson-problem", role="alert")[str(error), h.button(does(reset={}))["Start again"]]


def title_of(demo: Demo, index: int) -> str:
    if given := "".join(demo.say(demo.lesson.maps[index].get("title", ""))):
        return given
    one = demo.maps[index]
    recipe, dimensions = one.recipe, one.layout.shape[1]
    if recipe.method == "original":
        return "The data" + (f": 2 of its {dimensions:,} axes" if dimensions > 3 else f", in {dimensions}-D")
    if recipe.method == "pca":
        return METHOD_NAMES["pca"]
    if recipe.steps:
        return f"After {plural(recipe.steps, 'step')}"
    method = METHOD_NAMES[recipe.method] + _SMOOTHED[recipe.data.smooth]
    return f"{method}, perplexity {one.run.perplexity:g}" + (f", seed {recipe.seed}" if recipe.seed else "")


def _prose(demo: Demo, text: str) -> h.Node:
    return [h.b(".computed")[piece] if place % 2 else piece for place, piece in enumerate(demo.say(text))]


def _table(demo: Demo, table: Table) -> h.Element:
    def line(cells: Sequence[str], tag: h.Element) -> h.Element:
        return h.tr[[tag[_prose(demo, cell)] for cell in cells]]

    heads, *rows = table.rows
    return h.div(".panel.lesson-table", tabindex=0)[
        h.table[
            bool(table.title) and h.caption[table.title],
            h.thead[line(heads, h.th)],
            h.tbody[[line(row, h.td) for row in rows]],
        ]
    ]
