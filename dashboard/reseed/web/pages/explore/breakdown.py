"""The drawer's second tab: the groups counted by a column's values, ranges or periods."""

from contextlib import suppress

import htpy as h

from reseed.errors import InputError
from reseed.explain.breakdown import PERIODS
from reseed.present.contract.declaring import one_of
from reseed.present.contract.keys import PROGRESS, STUDY
from reseed.present.panels.breakdown import MEASURES, MOST_PERIODS, breakdown
from reseed.present.panels.markup import does, flag, menu, shorten
from reseed.web.layout.panel import panel, say_nothing, say_why
from reseed.web.state.by_column import bins_for, counted_by, is_counting
from reseed.web.state.named import naming_of
from reseed.web.state.visit import Visit


def tab(visit: Visit) -> h.Node:
    """Its button, if the data have a column to count by."""
    if (column := counted_by(visit)) is None:
        return None
    is_open = is_counting(visit)
    change = {"breakdown": None} if is_open else {"breakdown": column, "table": None}
    return h.button(".fold.quiet", does(view=change), aria_expanded=flag(is_open))["Breakdown"]


@panel(
    "breakdown",
    keys=(*STUDY, "groups", "table", "breakdown", "period", "shares", PROGRESS),
    refuse=say_nothing,
    alone=("breakdown",),
)
def counts(visit: Visit) -> h.Node:
    if not is_counting(visit) or (column := counted_by(visit)) is None:
        return None
    live, shares = visit.main.live, one_of(visit.view.shares, MEASURES)
    columns = [
        (shorten(name, 40), name == column, does(view={"breakdown": name}))
        for name in dict.fromkeys([*live.study.describer.countable, column])
    ]
    measures = [(text, key == shares, does(view={"shares": key})) for key, text in MEASURES.items()]
    periods: h.Node = None
    content: h.Node = h.p(".muted")["The groups are counted when all the maps have been compared."]
    try:
        bins = bins_for(live, column, visit.view.period)
        periods = bins.kind in PERIODS and _periods(visit, column, bins.kind)
        if live.consensus is not None:
            origins = visit.main.all_maps, visit.picked_by(column, judged=False)
            content = breakdown(live.level(visit.count, naming_of(visit, live)), bins, origins, shares)
    except InputError as error:  # the menus must stay, to choose another column
        content = say_why(error)
    export = does(local={"exportedBy": {"breakdown": column}}, download="breakdown.csv")
    return [
        h.div(".control")[
            menu("Count by", columns),
            periods,
            menu("Show", measures),
            h.button(export, disabled=live.consensus is None, aria_label="Export the counts as CSV")["CSV"],
        ],
        content,
    ]


def _periods(visit: Visit, column: str, chosen: str) -> h.Element:
    """Those that give a table worth drawing."""
    live = visit.main.live

    def sizes() -> dict[str, int]:
        found = {}
        with suppress(InputError):  # each is finer than the last, until there are too many
            for period in reversed(PERIODS):
                found[period] = bins_for(live, column, period).known
        return found

    known = live.remember(("periods", column), sizes)
    offered = [name for name in PERIODS if name == chosen or 1 < known.get(name, 0) < MOST_PERIODS]
    return menu("Period", [(f"by {name}", name == chosen, does(view={"period": name})) for name in offered])
