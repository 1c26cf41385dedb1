"""A panel is a function from a `Visit` to what it shows. This makes a Dash callback of each one.

    @panel("size", keys=(*MAP, *SELECTION))
    def size(visit):
        return html.P(f"{len(visit.selection)} points") if visit.selection is not None else None

`size.place()` then goes in a page's layout. A panel returns Dash components, or htpy elements if the report
shows it too or it is large. An `InputError` becomes its content.

A callback costs the browser more than most panels cost the server, so quick panels share one: see `alone`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import htpy as h
from dash import Dash, Input, Output, no_update
from dash.development.base_component import Component

from reseed._util.lazy import cached_property
from reseed.errors import NO_MEMORY, InputError
from reseed.present.contract.effects import Effects, checked
from reseed.present.contract.keys import IDENTITY, Local, View
from reseed.web.layout.components import Courier, PanelView
from reseed.web.state.visit import Visit

EVERY_KEY = ("*", "-selection", "-origin", "-pane", "-step", "-tab", "-versus", "-row", "-table", "-suspects")
"""All of the view that can change which maps a page shows."""

PANELS: dict[str, "Panel"] = {}
COURIER = Courier("courier")
"""Carries the questions of the panels that need not ask alone. Every page has it."""


class Reply:
    """A panel's content, with HTML that `fills` other elements by id, and effects as for `does`."""

    def __init__(
        self, content: Any = None, *, fills: Mapping[str, h.Node] | None = None, **effects: Unpack[Effects]
    ) -> None:
        self.content, self.fills, self.effects = content, fills or {}, checked(effects)


@dataclass(frozen=True)
class Panel:
    id: str
    draw: Callable[[Visit], Any]
    keys: Sequence[str]
    """The keys of the view and the tab that it is given, and for which it is drawn again. "*" is the whole
    view. "-key" is one that it is not given, and may read all the same: the default will do."""
    refuse: Callable[[InputError], Any]
    alone: bool | Sequence[str] = True
    """Whether it asks by itself, so that no other panel waits for it: always, never, or while one of these
    keys is set. Only a panel that always does can return Dash components."""

    def __post_init__(self) -> None:
        named = self._readable.union(() if isinstance(self.alone, bool) else self.alone)
        if unknown := named - {"*", *View.declared, *Local.declared}:
            raise KeyError(f"The panel “{self.id}” asks for “{min(unknown)}”, which is not declared.")

    @cached_property
    def _readable(self) -> set[str]:
        named = {key.removeprefix("-") for key in self.keys}
        return {*named, *IDENTITY, *(View.declared if "*" in named else ())}

    def place(self, className: str = "") -> PanelView:
        """Its place in a page's layout. The zoom matters to no panel."""
        return PanelView(self.id, className=className, keys=[*self.keys, "-zoom"], alone=self.alone)

    def reply(self, visit: Visit) -> Reply:
        view = visit.view.limited_to(self._readable, self.id)
        local = visit.local.limited_to(self._readable, self.id)
        try:
            drawn = self.draw(replace(visit, view=view, local=local))
        except InputError as error:
            drawn = self.refuse(error)
        except MemoryError:
            drawn = self.refuse(InputError(NO_MEMORY))
        return drawn if isinstance(drawn, Reply) else Reply(drawn)


def say_why(error: InputError) -> h.Element:
    return h.p(".error", role="alert")[str(error)]


def say_nothing(error: InputError) -> None:
    """For a panel beside another that gives the reason."""


def panel(
    id: str,
    *,
    keys: Sequence[str],
    refuse: Callable[[InputError], Any] = say_why,
    alone: bool | Sequence[str] = True,
) -> Callable[[Callable[[Visit], Any]], Panel]:
    def declare(draw: Callable[[Visit], Any]) -> Panel:
        PANELS[id] = Panel(id, draw, keys, refuse, alone)
        return PANELS[id]

    return declare


def is_dash(content: Any) -> bool:
    return any(map(is_dash, content)) if isinstance(content, list | tuple) else isinstance(content, Component)


def register_panels(app: Dash, visit_of: Callable[[Any], Visit]) -> None:
    def answer(one: Panel, asked: Any) -> tuple[Any, Any]:
        try:
            reply = one.reply(visit_of(asked))
        except InputError:  # no page of ours sent it
            return no_update, no_update
        components = reply.content if is_dash(reply.content) else None
        if components and one.alone is not True:
            raise TypeError(f"The panel “{one.id}” returns Dash components, so it must always ask alone.")
        html = {one.id: None if components else reply.content, **reply.fills}
        fills = {id: str(h.fragment[content]) for id, content in html.items()}
        return {"serial": asked.get("serial"), "fills": fills, "effects": reply.effects}, components

    for one in PANELS.values():
        outputs = Output(one.id, "answer"), Output(one.id, "children")
        app.callback(*outputs, Input(one.id, "asked"), prevent_initial_call=True)(partial(answer, one))

    @app.callback(Output(COURIER, "answers"), Input(COURIER, "asked"), prevent_initial_call=True)
    def answer_together(questions: Any) -> dict[str, Any]:
        asked = questions if isinstance(questions, dict) else {}
        quick = (one for one in PANELS.values() if one.id in asked and one.alone is not True)
        answers = {one.id: answer(one, asked[one.id])[0] for one in quick}
        return {id: given for id, given in answers.items() if given is not no_update}
