"""Maps made elsewhere, on the page. A view's `map` names one of the data's own, or an uploaded one."""

import hashlib
import json
import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from reseed.errors import InputError
from reseed.external import ForeignMap, Paired, pair, place, subset_on
from reseed.external.coordinates import file_coordinates, own_coordinates
from reseed.present.contract.keys import ROWS
from reseed.present.scenes import run_key
from reseed.space import Space
from reseed.web.state.against import paired_view
from reseed.web.state.bounded_store import Gone
from reseed.web.state.hub import Hub
from reseed.web.state.inside import open_inside
from reseed.web.state.live import Live
from reseed.web.state.spec import field_of, parse_spec

UPLOADED = "file:"
MOST_MAP_BYTES = 200_000_000
_READING = threading.Lock()  # one file at a time bounds the memory that reading takes


def open_view(hub: Hub, view: Any) -> tuple[Live, ForeignMap | None]:
    """The study that a view describes, and its foreign map. The study has only rows that the map shows."""
    field_of(view, "data", str, "")  # which refuses a view that is no object
    described = [view.get(key) for key in (*ROWS, "method", "tuning")]
    key = hashlib.sha256(json.dumps(described).encode()).digest()
    with suppress(KeyError, Gone):  # every panel of a page asks, and choosing the rows is not free
        with hub.naming:
            name, foreign_key = hub.names[key]
        live = hub.find(name)
        return live, live.foreign(foreign_key) if foreign_key else None
    live, foreign = _open(hub, view)
    with hub.naming:
        hub.names[key] = live.name, run_key(foreign) if foreign else None
    return live, foreign


def _open(hub: Hub, view: Any) -> tuple[Live, ForeignMap | None]:
    if not (name := field_of(view, "map", str, "")):
        return open_inside(hub, view, hub.open(paired_view(hub, view))), None
    spec = parse_spec(view, hub.spaces.default)
    whole = hub.spaces.get(spec.data)
    if name.startswith(UPLOADED):
        paired = _from_spaces(hub, name.removeprefix(UPLOADED), spec.data, len(whole))
    else:
        paired = pair(own_coordinates(name, whole), whole)
    subset = subset_on(paired, whole, spec.subset)
    listed = {"values": list(subset.values), "rows": list(subset.rows)}
    if subset.kind == "rows" and spec.subset and spec.subset.kind == "words":
        listed["values"] = ["a list", *spec.subset.values]  # so that a note names those off the map
    live = open_inside(hub, view, hub.open(view | {"subset": asdict(subset) | listed}))
    study = live.study
    return live, live.keep(place(paired, live.chosen.rows, study.space.prepared, study.settings.metric))


def open_upload(hub: Hub, secret: str, data: str) -> str:
    """Pair an uploaded file of coordinates with a data set. Returns the map's name for a view."""
    hub.uploads.check_allowed()
    upload = hub.uploads.get(secret)
    try:
        upload.check_finished()
        if len(upload.paths) != 1 or upload.size > MOST_MAP_BYTES:
            raise InputError(f"A map is one file of at most {MOST_MAP_BYTES // 10**6} MB.")
        [(name, path)] = upload.paths.items()
        with _READING:
            whole = hub.spaces.get(data)
            paired = pair(file_coordinates(path, name), whole)
    finally:
        hub.uploads.discard(secret)
    subset_on(paired, whole, None)  # refuses a map that shows no row
    return UPLOADED + _to_spaces(hub, paired, data)


def _to_spaces(hub: Hub, paired: Paired, data: str) -> str:
    """Kept as a space, a map is private, named by its content, and lasts like any other upload."""
    rows = paired.rows
    places = pd.DataFrame({f"row of {data}": rows})
    notes = list(paired.warnings)
    return hub.add_map(
        Space(paired.points[rows], None, places, notes, name=paired.name, description=paired.matched), data
    )


def _from_spaces(hub: Hub, name: str, data: str, n: int) -> Paired:
    try:
        kept = hub.spaces.get(name)
    except Gone:
        raise Gone(
            "This server no longer has the map of this link: open its file again to restore it."
        ) from None
    if f"row of {data}" not in kept.metadata or kept.shape[1] != 2:
        raise InputError("The map of this link was opened for other data: open its file again.")
    points = np.full((n, 2), np.nan, np.float32)
    points[kept.metadata[f"row of {data}"]] = kept.vectors
    return Paired(kept.name, points, kept.description, tuple(kept.warnings))
