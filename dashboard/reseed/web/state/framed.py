"""A server that `reseed.show` started: it reuses the caller's sweep, and hears of one page's selection."""

import hmac
import secrets
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flask import Blueprint

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.space import Space
from reseed.study import Study
from reseed.web.server.requests import blueprint, body
from reseed.web.state.external_maps import open_view
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live
from reseed.web.state.spec import MOST_POINTS, field_of, list_of


@dataclass
class Frame:
    """The page that was opened for the caller. Only it knows the secret, which no shared link holds."""

    secret: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    rows: Ints | None = field(default_factory=lambda: np.empty(0, np.int64))
    """Its selection, as rows of the caller's space. None while it is a selection in other data."""


class FramedHub(Hub):
    def __init__(self, own: Space, study: Study | None = None, **options: Any) -> None:
        super().__init__(own, **options)
        self.own, self.frame, self._study = own, Frame(), study

    def open(self, view: Any) -> Live:
        live, study = super().open(view), self._study
        same_rows = (
            live.data == self.spaces.default and live.chosen.how == "all rows" and live.whole is self.own
        )
        if study and same_rows and live.study.settings == study.settings:
            live.study = study
        return live


def frame_routes(hub: FramedHub) -> Blueprint:
    routes = blueprint("frame")

    @routes.post("/frame")
    def select() -> dict[str, Any]:
        if not hmac.compare_digest(ascii(field_of(body(), "secret", str, "")), ascii(hub.frame.secret)):
            raise InputError("This page is not the one that Python opened.")
        view, rows = field_of(body(), "view", dict, {}), np.empty(0, np.int64)
        own = field_of(view, "data", str, hub.spaces.default) == hub.spaces.default
        selected = list_of(body(), "rows", (int,), MOST_POINTS)
        try:
            if own and selected:
                live, _ = open_view(hub, view)
                if min(selected) < 0 or max(selected) >= len(live.study.space):
                    raise InputError("The selection names points that are not on this map.")
                rows = np.unique(live.chosen.rows[list(selected)]).astype(np.int64)
                rows = rows[rows < len(hub.own)]  # the caller has no rows that were added on the page
        finally:  # a selection that is refused is not on the page either
            hub.frame.rows = None if selected and not own else rows
        return {}

    return routes
