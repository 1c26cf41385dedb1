"""The two to four maps that the view's `maps` and `twin` put on the Compare page."""

import math
from typing import Any

from reseed.errors import InputError
from reseed.present.contract.declaring import one_of
from reseed.present.contract.effects import Effects
from reseed.present.contract.keys import View
from reseed.web.layout.controls import METHOD_NAMES
from reseed.web.state.visit import OpenMap, Visit

SLOTS, TWIN = ("Map-A", "Map-B", "Map-C", "Map-D"), "Noise-twin"
USUAL: tuple[dict[str, Any], ...] = ({}, {"perplexity": 5}, {"perplexity": 100}, {"method": "pca"})


def listed(view: View) -> list[dict[str, Any]]:
    chosen = [one for one in view.maps if isinstance(one, dict)][: len(USUAL)]
    return [*chosen, *USUAL[len(chosen) : 2]]


def method_of(choice: dict[str, Any]) -> str:
    return str(one_of(choice.get("method"), ("tsne", *METHOD_NAMES)))


def tuning_of(choice: dict[str, Any]) -> dict[str, Any]:
    """The map's settings that apply to its method. The others are kept for when the method changes back."""
    given = tuning if isinstance(tuning := choice.get("tuning"), dict) else {}
    applying = {"tsne": given, "umap": ("dimensions", "smoothing", "smooth_to"), "pca": ("dimensions",)}
    return {name: given[name] for name in applying[method_of(choice)] if given.get(name) is not None}


def changes(view: View, place: int, patch: dict[str, Any] | None) -> Effects:
    """The effect that adds a map or gives it other settings. None removes a setting, or the map."""
    return {"changesMap": {"seen": listed(view), "place": place, "patch": patch}}


def shown(visit: Visit) -> dict[str, dict[str, Any]]:
    """The choice in each slot."""
    view, maps = visit.view, listed(visit.view)
    if visit.compares:
        return {SLOTS[0]: maps[0] | {"other": None}, SLOTS[1]: maps[0] | {"other": True}}
    if view.twin:
        return {SLOTS[0]: maps[0], TWIN: maps[0] | {"twin": True}}
    return dict(zip(SLOTS, maps, strict=False))


def open_map(visit: Visit, choice: dict[str, Any]) -> OpenMap:
    """One of the sweep's own maps: the nearest perplexity's, at the first seed unless it has this one."""
    sweep = {"method": method_of(choice), "tuning": tuning_of(choice), "twin": choice.get("twin")}
    sweep["other"] = choice.get("other")
    settings, wanted = visit.open(sweep).study.settings, choice.get("perplexity")
    usable = isinstance(wanted, int | float) and 0 < wanted < 1e9
    target = wanted if usable else settings.home.perplexity
    perplexity = min(settings.perplexities, key=lambda one: abs(math.log(one / target)))  # type: ignore[operator]
    return visit.open(sweep | {"perplexity": perplexity, "seed": one_of(choice.get("seed"), settings.seeds)})


def maps(visit: Visit) -> dict[str, OpenMap]:
    """Those that can be opened. A second space must be, and so must map A, which gives the colours."""
    (first, choice), *others = shown(visit).items()
    opened = {first: open_map(visit, choice)}
    for slot, choice in others:
        try:
            opened[slot] = open_map(visit, choice)
        except InputError:  # its card says why
            if visit.compares:
                raise
    return opened
