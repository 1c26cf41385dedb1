"""Small pieces that panels share, and the attributes by which an element acts with no script of its own."""

import json
from collections.abc import Iterable
from typing import Any, Unpack

import htpy as h

from reseed.present.contract.effects import Effects, checked
from reseed.trust.verdict import Cluster

SIGNS = {"distinct": "✓", "blended": "~", "unsupported": "!", "checking": "…"}


def does(**effects: Unpack[Effects]) -> dict[str, Any]:
    """Attributes that make a click have these effects.

    They suit htpy's elements and Dash's alike: `html.Button("Seed 2", **does(view={"seed": 2}))`.
    """
    return {"data-does": json.dumps(checked(effects), separators=(",", ":"))}


def stops(effects: Iterable[Effects]) -> dict[str, str]:
    """The same for a slider: the effects of each of its places."""
    return {"data-stops": json.dumps([checked(one) for one in effects], separators=(",", ":"))}


def menu(label: str, choices: Iterable[tuple[str, bool, dict[str, Any]]], **attributes: Any) -> h.Element:
    """A native menu of (text, whether it is chosen, what choosing it `does`)."""
    options = [h.option(effects, selected=chosen)[text] for text, chosen, effects in choices]
    return h.select(".menu", aria_label=label, **attributes)[options]


def flag(value: bool) -> str:
    """For ARIA, which wants a word where HTML wants an attribute left out."""
    return "true" if value else "false"


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def metric_name(metric: str) -> str:
    return "cosine" if metric == "cosine" else "Euclidean distance"


def mark(passed: bool | None, close: bool = False) -> h.Element:
    kind, sign = ("checking", "…") if passed is None else ("passed", "✓") if passed else ("failed", "✕")
    return h.span(class_=["mark", kind, {"close": close}], role="img", aria_label=kind)[sign]


def kind_of(cluster: Cluster) -> str:
    """Its kind, or "checking" until it has one."""
    return "checking" if cluster.status == "checking" else cluster.kind


def badge(cluster: Cluster | None) -> h.Element:
    if cluster is None:
        return h.span(".verdict.unjudged")["Not judged"]
    kind = kind_of(cluster)
    text = "Checking…" if kind == "checking" else f"{SIGNS[kind]} {kind.capitalize()}"
    return h.span(class_=["verdict", kind])[text, ", a close call" * cluster.close_call]
