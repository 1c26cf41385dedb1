"""The view's `inside`: selections that were mapped by themselves, each picked in the one before."""

from typing import Any, NamedTuple

import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.present.contract.keys import View
from reseed.present.packing import unpack_rows
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live
from reseed.web.state.spec import at_most, field_of

MOST_STEPS = 8


class Step(NamedTuple):
    name: str
    points: Ints
    """Of the map before it."""
    raw: dict[str, Any]


def steps_of(view: Any) -> list[Step]:
    path = at_most(MOST_STEPS, "steps inside", View(view).inside)
    return [
        Step(field_of(step, "name", str, "a selection"), unpack_rows(field_of(step, "rows", str, "")), step)
        for step in path
    ]


def open_inside(hub: Hub, view: dict[str, Any], outer: Live) -> Live:
    """The study at the end of the view's path, which starts in `outer`. However deep, that is its judge."""
    places = np.arange(len(outer.study.space))
    if not (steps := steps_of(view)):
        return outer
    for step in steps:
        if not len(step.points) or step.points[-1] >= len(places):
            raise InputError("This link looks inside a selection that these rows do not have.")
        places = places[step.points]
    subset = {
        "kind": "picked",
        "rows": outer.chosen.rows[places].tolist(),
        "count": len(outer.study.space),
        "values": [outer.chosen.how],
    }
    live = hub.open(view | {"subset": subset})
    live.study.pick_from(outer.study, places)
    return live
