"""What of a view still holds once its file has been read again."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from reseed.errors import InputError
from reseed.names.identity import keys_of
from reseed.web.state.against import against_of
from reseed.web.state.external_maps import UPLOADED, open_view
from reseed.web.state.hub import Hub
from reseed.web.state.spec import field_of

_BY_NUMBER = ("selection", "origin", "versus", "row", "inside")
_GIVEN_UP = (
    (),
    ("map",),
    ("subset",),
    ("map", "subset"),
    ("against",),
    ("added",),
    ("map", "subset", "against", "added", "perplexities", "perplexity"),
)
_WORDS = {
    "subset": "choice of rows",
    "map": "map made elsewhere",
    "against": "second space",
    "added": "new rows",
    "inside": "look inside a selection",
    "selection": "selection",
    "color": "colouring",
    "perplexities": "perplexities",
}


def carried(hub: Hub, view: dict[str, Any], data: str) -> tuple[dict[str, Any], list[str]]:
    """The view for the new reading, and in words what had to be left behind."""
    before, kept = field_of(view, "data", str, hub.spaces.default), view | {"data": data, "zoom": None}
    kept["against"] = against_of(hub, view) or None
    space, mapped = hub.spaces.get(data), None
    with suppress(InputError):
        if set(keys_of(hub.spaces.get(before))) & set(keys_of(space)):
            mapped = open_view(hub, view)[0].chosen.rows
    uploaded = field_of(view, "map", str, "").startswith(UPLOADED)
    if mapped is None:  # other rows, whose numbers mean something else
        picked = field_of(view, "subset", dict, {}).get("kind") == "picked"
        kept |= dict.fromkeys([*_BY_NUMBER, *["subset"] * picked, *["map"] * uploaded])
    elif uploaded:
        kept["map"] = UPLOADED + _paired_again(hub, view["map"].removeprefix(UPLOADED), before, data)
    for keys in _GIVEN_UP:
        trial = kept | dict.fromkeys([*keys, *_BY_NUMBER * bool(keys)])
        with suppress(InputError):
            live, _ = open_view(hub, trial)
            if mapped is None or not np.array_equal(live.chosen.rows, mapped):
                trial |= dict.fromkeys(_BY_NUMBER)
            color = field_of(view, "color", str, "")
            if color.startswith("column:") and live.study.describer.column(color[len("column:") :]) is None:
                trial["color"] = None
            break
    return trial, [words for key, words in _WORDS.items() if view.get(key) and not trial.get(key)]


def _paired_again(hub: Hub, name: str, before: str, data: str) -> str:
    paired = hub.spaces.get(name)
    rows = paired.metadata.rename(columns=lambda heading: heading.replace(before, data))
    return hub.add_map(replace(paired, metadata=rows), data)
