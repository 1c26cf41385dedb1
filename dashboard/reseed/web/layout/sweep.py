"""The callback that drives a page: it queues the sweeps of the page's maps, and reports how far they are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import htpy as h

from reseed.errors import InputError
from reseed.present.panels.markup import does, plural
from reseed.present.scenes import run_key
from reseed.present.wording import for_the_page
from reseed.space.subset import MAPPED_WHOLE
from reseed.study import Shown
from reseed.web.layout.panel import EVERY_KEY, Reply, panel
from reseed.web.state.hub import Hub
from reseed.web.state.jobs import Busy
from reseed.web.state.live import Live, Status, Task
from reseed.web.state.visit import OpenMap, Visit

POLL = 200  # milliseconds
_AT_FULL_RATE, _SLOWEST = 3, 10  # more visitors than this share the polls; each poll can ask for new verdicts


@panel("progress", keys=(*(key for key in EVERY_KEY if key != "-origin"), "paused"))
def progress(visit: Visit) -> Reply:
    hub, holder = visit.hub, (visit.local.visitor[:64], visit.local.tabName[:64])
    try:
        wanted = [*visit.maps.values(), visit.picked] if visit.maps else []
        scenes = visit.page.scenes(visit) if visit.page and visit.page.scenes else {}
    except InputError as error:
        hub.jobs.drop(*holder)
        again = 10 * POLL if isinstance(error, Busy) else None
        return Reply(
            local={"scenes": {}, "problem": for_the_page(str(error)), "progress": str(error)}, again=again
        )

    looked_at: dict[Live, list[Shown]] = defaultdict(list)
    for one in wanted:
        looked_at[one.live].append(one.shown)
        one.live.error = one.live.error if visit.polling else None  # any change is a reason to try again
    judge_all = bool(wanted and visit.page and (visit.page.judges_all or (visit.gathers and visit.unfolded)))
    tasks = {
        live: live.tasks(*maps, gather=visit.gathers, judge_all=judge_all) for live, maps in looked_at.items()
    }
    awaited = _awaited(wanted)
    paused = all(name in (visit.local.paused or ()) for name in awaited)
    queued = {
        live: own for live, own in tasks.items() if not (paused or live.error or all(map(live.is_done, own)))
    }
    waiting = None
    try:
        hub.jobs.want_only(*holder, queued)
    except Busy as error:
        waiting = str(error)
    statuses = [_status(hub, live, own) for live, own in tasks.items()]
    stamp = [
        paused,
        *(
            f"{live.opening} {_stride(live, status, looked_at[live])} {live.error}"
            for live, status in zip(tasks, statuses, strict=True)
        ),
        *(live.consensus is not None for live in tasks if visit.gathers),
    ]
    failure = next((live.error for live in tasks if live.error), None)
    slowed = _SLOWEST if waiting else min(max(1, hub.jobs.visitors() / _AT_FULL_RATE), _SLOWEST)
    return Reply(
        _failure(failure) if failure else _bar(statuses, awaited, paused, waiting),
        local={"scenes": scenes, "problem": None, "progress": stamp},
        origin=visit.picked.choice if wanted else None,
        again=round(POLL * slowed) if queued else None,
    )


def _stride(live: Live, status: Status, shown: list[Shown]) -> object:
    """Panels are asked again when this changes. A quick sweep's evidence comes all at once."""
    if live.lane != "quick":
        return status.done
    return status.done == status.total, [(live.has_map(one), live.evidence(one)) for one in shown]


def _status(hub: Hub, live: Live, tasks: list[Task]) -> Status:
    """In a large study, placing the rows and comparing the maps take long enough to be told."""
    status, study = live.status(tasks, hub.jobs.running(live), hub.jobs.threads), live.study
    if (share := study.placing_progress) is not None:
        return status._replace(stage=f"Placing {len(study.space):,} rows: {share:.0%}")
    gathers = any(task.kind == "gather" and not live.is_done(task) for task in tasks)
    if gathers and status.done == status.total and len(study.space) > MAPPED_WHOLE:
        return status._replace(stage="Comparing all the maps")
    return status


def _awaited(wanted: Sequence[OpenMap]) -> list[str]:
    """Cancel holds for these. Whoever then turns to another study, or a missing map, wants it fitted."""
    missing = [f"{one.live.name} {run_key(one.shown)}" for one in wanted if not one.is_ready]
    return [*(one.live.name for one in wanted), *missing]


def _failure(sentence: str) -> h.Element:
    return h.div(".progress.error")[
        h.span(role="status")[sentence], h.button(does(refresh=True))["Try again"]
    ]


def _bar(statuses: Sequence[Status], awaited: list[str], paused: bool, waiting: str | None) -> h.Node:
    done, total = sum(status.done for status in statuses), sum(status.total for status in statuses)
    if done == total and not any(status.stage for status in statuses):
        return None
    maps, share = f"{done} of {plural(total, 'map')}", sum(s.share * s.total for s in statuses) / total
    stage = waiting or next(
        (f"{status.stage}…" for status in statuses if status.stage and done in (0, total)), None
    )
    stage = stage or (f"{statuses[0].stage}…" if len(statuses) == 1 and statuses[0].stage else None)
    text = f"Cancelled at {maps}" if paused else stage or maps + _time_left([s.seconds for s in statuses])
    return h.div(".progress")[
        h.span(role="status")[text],
        h.progress(
            max=1,
            value=f"{share:.3f}" if 0 < share < 1 or paused else None,
            aria_label="Progress of the sweep",
        ),
        h.button(does(local={"paused": None if paused else awaited}))["Resume" if paused else "Cancel"],
    ]


def _time_left(estimates: Sequence[Any]) -> str:
    seconds = sum(filter(None, estimates))
    if seconds < 3:
        return ""
    return (
        f", about {-(-seconds // 5) * 5:.0f} s left"
        if seconds < 90
        else f", about {seconds / 60:.0f} min left"
    )
