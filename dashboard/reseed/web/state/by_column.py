"""What pages and exports ask about one of the user's columns. Each answer is worked out once for a study."""

from contextlib import suppress

from reseed.errors import InputError
from reseed.explain.breakdown import PERIODS, Bins, bins_of
from reseed.export.corrections import Copies, Doubts, copies_in, doubts_in
from reseed.space.subset import SWEPT_WHOLE
from reseed.study.labels import Label, Labelling
from reseed.web.state.live import Live
from reseed.web.state.visit import Visit

MOST_JUDGED = 100  # labels


def counted_by(visit: Visit) -> str | None:
    """The view's column, which a link may name among the features too, or else the likeliest."""
    describer, asked = visit.main.study.describer, visit.view.breakdown
    if asked is not None and (asked in describer.countable or asked in describer.features):
        return asked
    return next(iter(describer.countable), None)


def is_counting(visit: Visit) -> bool:
    return visit.view.breakdown is not None and not visit.view.table and counted_by(visit) is not None


def bins_for(live: Live, column: str, period: str | None) -> Bins:
    """A period that does not suit the column gives way to the usual one."""

    def cut(period: str | None) -> Bins:
        return live.remember(
            ("bins", column, period), lambda: bins_of(live.study.describer.require_column(column), period)
        )

    with suppress(InputError):
        return cut(period if period in PERIODS else None)
    return cut(None)


def labels_judged(live: Live, column: str) -> tuple[Labelling, dict[int, Label]]:
    if not live.is_swept:  # maps are fitted only by the queue, never while a request waits
        raise InputError("Waiting for the maps…")

    def judge() -> tuple[Labelling, dict[int, Label]]:
        labelling = Labelling(live.study, live.study.describer.require_column(column))
        return labelling, labelling.judged(MOST_JUDGED)

    return live.remember(("labels", column), judge)


def doubts_of(live: Live, column: str) -> Doubts:
    _require_searchable(live)
    return live.remember(
        ("doubts", column), lambda: doubts_in(live.whole, live.chosen.rows, live.study, column)
    )


def copies_of(live: Live) -> Copies:
    _require_searchable(live)
    return live.remember("copies", lambda: copies_in(live.whole, live.chosen.rows, live.study))


def _require_searchable(live: Live) -> None:
    """Finding the neighbours of more rows would hold up a request for too long."""
    if len(live.study.space) > SWEPT_WHOLE:
        raise InputError(
            f"The page looks for these among at most {SWEPT_WHOLE:,} rows: select some and press “Map only "
            "these”, or use space.suspects() and space.duplicates() in Python."
        )
