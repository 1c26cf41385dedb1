"""The tabs beside the compared maps: which perplexity, distances, the user's labels, and the selection."""

from collections.abc import Callable
from typing import Any

import htpy as h
from dash import html

from reseed.compare.advice import Advice, Scores, recommend
from reseed.errors import InputError
from reseed.maps.run import Run
from reseed.maps.settings import setting_word
from reseed.present.contract.declaring import one_of
from reseed.present.contract.keys import PROGRESS
from reseed.present.panels.markup import does, flag, plural
from reseed.study import run_of
from reseed.web.layout.controls import attributes
from reseed.web.layout.labels import labels_panel
from reseed.web.layout.panel import Reply, panel, say_why
from reseed.web.layout.verdicts import evidence_panel, group_list
from reseed.web.pages.compare import choices, measures, spaces
from reseed.web.pages.compare.flow import flow
from reseed.web.pages.compare.shepard import distances_tab
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit


def perplexity_tab(visit: Visit) -> h.Node:
    first, settings = visit.main, visit.main.study.settings
    word, seed = setting_word(settings.method), (run_of(first.shown) or settings.home).seed
    if not first.live.is_swept:
        waiting = "The advice comes when all of map A's sweep is fitted and measured."
        return h.div(".compare-advice")[h.h2[f"Which {word}?"], h.p(".muted")[waiting]]
    scores = measures.scores(first.live)
    clusters = (one for perplexity in scores for one in first.live.clusters(Run(perplexity, seed)))
    if not (advice := recommend(scores)):
        title, reasons = (
            f"Which {word}?",
            [f"The sweep has only one {word}: add others under “Rows and sweep”."],
        )
    else:
        span = f"{advice.low}" if advice.low == advice.high else f"{advice.low} to {advice.high}"
        title, reasons = f"Use {word} {span}", list(advice.reasons)
        if not any(one.trusted for one in clusters):
            title = f"No {word} gives a trusted cluster"
            reasons.insert(
                0, f"With this seed, no clump can be believed. The most faithful {word} is {span}."
            )
    starts = plural(len(settings.seeds), "random start")
    large = len(visit.maps) > 2 if visit.view.largeFlow is None else visit.view.largeFlow
    selection = None if visit.picked.choice.get("twin") else visit.selection
    diagram = flow(first, seed, selection, naming_of(visit, first.live), large=large)
    table = [
        _score_table(visit, scores, advice),
        h.p(".small")[f"Means over {starts} of map A's sweep. {measures.basis(first.live)}"],
    ]
    told = [
        h.h2[title],
        h.ul[[h.li[reason] for reason in reasons[: 1 if large else None]]],
        not large and table,
    ]
    return [h.div(".compare-advice")[told], diagram]


def _score_table(visit: Visit, scores: Scores, advice: Advice | None) -> h.Element:
    run, names = run_of(visit.main.shown), list(next(iter(scores.values())))

    def cell(perplexity: float, name: str) -> h.Element:
        mean, spread = scores[perplexity][name]
        text = measures.score(mean, name)
        is_best = text == measures.score(max(own[name].mean for own in scores.values()), name)
        return h.td(title=None if spread is None else f"{mean:.3f} ± {spread:.3f} over seeds")[
            h.b[text] if is_best else text
        ]

    def line(perplexity: float) -> h.Element:
        advised = bool(advice and advice.low <= perplexity <= advice.high)
        change = choices.changes(
            visit.view, 0, {"perplexity": perplexity} | ({} if run else {"method": None})
        )
        shown = flag(run is not None and run.perplexity == perplexity)
        button = h.button(".quiet", does(**change), title="Show it in map A", aria_pressed=shown)[
            str(perplexity)
        ]
        star = advised and h.span(role="img", aria_label="recommended")["★"]
        return h.tr(class_={"advised": advised})[
            h.th(scope="row")[button, star], [cell(perplexity, n) for n in names]
        ]

    heads = [
        h.th(scope="col", title=measures.MEASURES[name][1])[measures.MEASURES[name][0]] for name in names
    ]
    word = h.th(scope="col")[setting_word(visit.main.study.settings.method)]
    return h.table(".compare-scores")[h.thead[h.tr[word, heads]], h.tbody[[line(one) for one in scores]]]


TABS: dict[str, tuple[str, Callable[[Visit], Any]]] = {
    "ladder": ("Perplexity", perplexity_tab),  # links hold these names
    "groups": ("Groups", lambda visit: h.div(".clusters")[group_list(visit)]),
    "distances": ("Distances", distances_tab),
    "labels": ("Judge my labels", labels_panel),
    "selection": ("Selection", lambda visit: None),  # the evidence panel shows through
}


@panel("compare-tab", keys=("*", "-pane", PROGRESS))
def open_tab(visit: Visit) -> Reply:
    tabs = spaces.TABS if visit.compares else TABS
    chosen = one_of(visit.view.tab, tabs)
    buttons = [
        h.button(".quiet", does(view={"tab": name}), data_tab=name, aria_pressed=flag(name == chosen))[title]
        for name, (title, _) in tabs.items()
    ]
    try:
        content = tabs[chosen][1](visit)
    except InputError as error:
        content = say_why(error)
    return Reply(content, fills={"compare-tabs": buttons})


def layout() -> html.Section:
    parts = [
        html.Div(id="compare-tabs", className="compare-tabs"),
        open_tab.place("compare-tab"),
        evidence_panel(),
    ]
    return html.Section(parts, id="compare-side", className="panel", **attributes(aria_label="Evidence"))
