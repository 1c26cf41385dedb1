"""The migration of links of version 1, whose numbers count only the rows that Reseed 0.1 kept.

`assets/shell/address.js` holds a link's numbers back until they have been through here. The keys that such
links give to files are in `web/uploads/link_keys.py`.
"""

from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.external import Paired, pair, subset_on
from reseed.external.coordinates import own_coordinates
from reseed.present.packing import pack_rows, unpack_rows
from reseed.space import Space
from reseed.space.subset import Subset, choose, default_subset
from reseed.web.state.against import against_of, partners_of, second_space
from reseed.web.state.external_maps import UPLOADED, open_view
from reseed.web.state.hub import Hub
from reseed.web.state.inside import steps_of
from reseed.web.state.spec import field_of, parse_spec
from reseed.web.uploads.reopening import as_linked

_MOST_LISTED = 100_000  # rows that a link may list one by one


def upgraded(hub: Hub, view: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """The view that shows the same rows today, and how many of its selected rows can no longer be mapped."""
    spec = parse_spec(view, hub.spaces.default)
    whole = hub.spaces.get(spec.data)
    then, rows = as_linked(hub.recent, spec.data, whole)
    old = rows[choose(then, _subset_then(hub, view, whole, then, rows)).rows]
    view = view | {"subset": _subset_now(hub, view, whole, old, rows)}
    new, inside = _mapped(hub, view), []
    for step in steps_of(view):
        if not len(step.points) or step.points[-1] >= len(old):
            raise InputError("This link looks inside a selection that these rows do not have.")
        points = _points(old[step.points], new)
        inside.append(step.raw | {"rows": pack_rows(points)})
        old, new = old[step.points], new[points]
    view, lost = view | {"inside": inside or None}, 0
    for key in ("selection", "versus"):
        before = unpack_rows(field_of(view, key, str, ""))
        points = _points(old[before], new) if before.max(initial=0) < len(old) else before[:0]
        view[key] = pack_rows(points) if len(points) else None
        lost += len(before) - len(points) if key == "selection" else 0
    row = field_of(view, "row", int, -1)
    card = _points(old[[row]], new).tolist() if 0 <= row < len(old) else []
    return view | {"row": card[0] if card else None}, lost


def counts_alike(space: Space) -> bool:
    """Whether it is plain, without any work, that old links to a space need no change."""
    return not (space.reading.columns or space.preparation or len(space.unmapped))


def _subset_then(hub: Hub, view: dict[str, Any], whole: Space, then: Space, rows: Ints) -> Subset:
    """A map made elsewhere, or else a second space, narrowed the choice to the rows that it has."""
    subset, name = parse_spec(view, hub.spaces.default).subset, field_of(view, "map", str, "")
    if name.startswith(UPLOADED):
        shown = hub.spaces.get(name.removeprefix(UPLOADED)).metadata.to_numpy().ravel()
    elif name:
        shown = pair(own_coordinates(name, whole), whole).rows
    elif against_of(hub, view):
        shown = partners_of(whole, second_space(hub, view)).paired.rows
    else:
        return subset or default_subset(then)
    points = np.where(np.isin(rows, shown), 0, np.nan)[:, None].astype(np.float32)
    return subset_on(Paired(name or "the second space", points, "", ()), then, subset)


def _subset_now(hub: Hub, view: dict[str, Any], whole: Space, old: Ints, rows: Ints) -> Any:
    """The link's own choice if that still gives all its rows, and otherwise a list of them."""
    subset = dict(field_of(view, "subset", dict, {}))
    if listed := subset.get("rows"):
        subset["rows"] = [int(rows[row]) for row in listed if 0 <= row < len(rows)]
    if subset.get("kind", "first") in ("first", "sample") and field_of(subset, "count", int, 0) >= len(rows):
        subset["count"] = max(subset["count"], len(whole.mappable))  # it meant all of them
    try:
        holds = set(old) <= {*whole.unmapped, *_mapped(hub, view | {"subset": subset})}
    except InputError:  # such as a filter by a value that now counts as missing
        holds = False
    if holds or len(old) > _MOST_LISTED:
        return subset or None
    return {"kind": "rows", "count": len(old), "rows": old.tolist(), "values": ["the rows of this link"]}


def _mapped(hub: Hub, view: dict[str, Any]) -> Ints:
    return open_view(hub, view | {"inside": None})[0].chosen.rows


def _points(rows: Ints, mapped: Ints) -> Ints:
    """The rising places in `mapped` of those rows that are there."""
    places = pd.Index(mapped).get_indexer(pd.Index(rows))
    return np.sort(places[places >= 0])
