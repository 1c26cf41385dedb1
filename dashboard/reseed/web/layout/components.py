"""Reseed's own Dash components. `assets/shell/components.js` is their other half, and needs no build."""

from typing import Any, ClassVar

from dash.development.base_component import Component


class _Own(Component):
    _namespace = "reseed"
    _base_nodes: ClassVar[list[str]] = ["children"]  # type: ignore[misc]
    _children_props: ClassVar[list[str]] = []  # type: ignore[misc]

    def __init__(self, id: str, **props: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = self.available_properties = ["children", "id", "className", *props]
        self._valid_wildcard_attributes: list[str] = []
        self.available_wildcard_properties: list[str] = []
        self.children = None
        super().__init__(id=id, **props)


class PanelView(_Own):
    """Sets `asked` whenever the view's `keys` change, and shows the `answer` or `children` that come back."""


class Courier(_Own):
    """Sets `asked` to the questions of several panels, by id, and hands each its part of the `answers`."""


class DialogBody(_Own):
    """Its `children` are mounted when their dialog first opens.

    Dash consults every mounted component at each step of every callback, and most components are in dialogs.
    """


class MapView(_Own):
    """The large map. It draws the scene of the slot that has its id, and selects into the view."""


class FilmPlayer(_Own):
    """Plays the film of the scene in `slot`, if that has one."""


class SearchBox(_Own):
    """A text box that sets the tab's `find`, above `children` that list the matches."""
