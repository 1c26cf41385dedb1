"""The one way to make a page: a `Page` in a module under `web/pages/`, whose layout places panels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import htpy as h
from dash import Dash

from reseed.present.scenes import Scene
from reseed.web.state.hub import Hub

if TYPE_CHECKING:
    from reseed.web.state.visit import OpenMap, Visit


@dataclass(frozen=True)
class Page:
    path: str
    """The first part of its address."""
    title: str
    order: int
    """Its place among the header's links."""
    layout: "Callable[[Visit], Any]"
    """Its Dash components. The visit has no view yet: whatever depends on that is a panel."""
    maps: "Callable[[Visit], dict[str, OpenMap]] | None" = None
    """The maps to sweep and judge, by slot, the main one first. `sweep.progress` drives them."""
    scenes: "Callable[[Visit], dict[str, Scene]] | None" = None
    """What each `MapView` draws, by slot."""
    register: Callable[[Dash, Hub], None] | None = None
    """Adds any callbacks and routes besides those of its panels."""
    keeps: tuple[str, ...] = ()
    """Keys of its view that outlast a change of data set, and a visit to another page."""
    own_data: bool = False
    """Whether the pages below it bring their own data, so that nothing of their view goes to other pages."""
    gathers: bool = False
    """Whether it shows the groups from all the maps, which are then worked out after the sweep."""
    judges_all: bool = True
    """Whether every map of its sweeps is judged ahead, even while no map's own clumps are unfolded."""
    actions: "tuple[Callable[[Visit], h.Node], ...]" = ()
    """Each gives buttons for the selection, which stand under its verdict."""
