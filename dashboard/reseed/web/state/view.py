"""The view: all that a visitor has chosen. It lives in their address, and comes with each callback."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from reseed._util.arrays import Ints
from reseed.present.packing import unpack_rows
from reseed.web.state.spec import field_of

ROWS = ("data", "subset", "metric", "perplexities", "seeds", "map", "inside", "against")
"""The keys that say which rows are swept, and how. With the selection, they go from page to page."""
SELECTION = ("selection", "origin")
_TEXT = ("data", "method", "metric", "color", "map", "selection")  # in a link, any other value is JSON

T = TypeVar("T")


@dataclass(frozen=True)
class ViewState:
    """A link may hold anything, so every key is read with its type. `assets/types.d.ts` lists them."""

    raw: Mapping[str, Any]

    def get(self, key: str, kind: type[T], default: T) -> T:
        """A value that must be right, or else is refused with a sentence."""
        return field_of(self.raw, key, kind, default)

    def one_of(self, key: str, choices: Any) -> Any:
        """A value that can be done without: if it is not among the choices, the first of them."""
        return next((choice for choice in choices if choice == self.raw.get(key)), next(iter(choices)))

    def only(self, *keys: str) -> dict[str, Any]:
        return {key: self.raw[key] for key in keys if self.raw.get(key) is not None}

    @cached_property
    def selection(self) -> Ints | None:
        """Rising point numbers."""
        return unpack_rows(packed) if (packed := self.get("selection", str, "")) else None

    @property
    def origin(self) -> dict[str, Any]:
        """The map in which the selection was picked, as `Visit.open` takes it. Old links lack parts."""
        return origin if isinstance(origin := self.raw.get("origin"), dict) else {}


def fragment(view: Mapping[str, Any]) -> str:
    """The end of a link to a view, in the format of `assets/state/link.js`."""
    values = {
        key: value if key in _TEXT else json.dumps(value, separators=(",", ":"))
        for key, value in view.items()
    }
    return f"#{urlencode({'v': 2} | values)}" if view else ""
