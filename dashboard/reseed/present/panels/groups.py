"""The list of groups with its headline and Detail control, and beneath it the clumps of one map."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h

from reseed.maps.settings import Settings
from reseed.present.colors import GREY, Color
from reseed.present.level import Level
from reseed.present.packing import pack_rows
from reseed.present.paint import look_of
from reseed.present.panels.clusters import check_title
from reseed.present.panels.markup import SIGNS, does, flag, kind_of, mark, plural, stops
from reseed.trust.verdict import Cluster

MEANINGS = {
    "distinct": "a gap sets it apart",
    "blended": "runs into a neighbour",
    "unsupported": "no reason to trust it",
}
_CHECKS = ("seed", "perplexity", "cosine")
_SHORT = {"perplexity": "perp", "n_neighbors": "nbrs", "cosine": "cos", "Euclidean": "Eucl"}


def group_list(level: Level, origin: Mapping[str, Any], *, detail: bool = True) -> h.Node:
    """The headline, what the signs mean, and a row for each group.

    Args:
        origin: What the view is told of where a clicked group was picked.
        detail: Whether to offer other levels, which needs a server.
    """
    largest, drawn = max(len(group.members) for group in level.groups), set(level.drawn)

    def row(cluster: Cluster) -> h.Element:
        return _button(cluster, style=f"--share:{len(cluster.members) / largest:.3f}")[
            _chip(cluster, level.colors[cluster]),
            h.span(".name")[cluster.name],
            cluster.close_call and h.abbr(".close-call", title="A close call")["≈"],
            _size(cluster),
        ]

    def entry(group: Cluster) -> h.Element:
        parts = level.parts[group]
        return h.div(".entry", data_key=f"{group.members[0]} {len(group.members)}")[
            row(group),
            bool(parts)
            and h.details(".parts", open=parts[0] in drawn)[
                h.summary[plural(len(parts), "distinct part")], map(row, parts)
            ],
        ]

    kinds = {cluster.kind for cluster in level.listed}
    key = [
        h.li[h.b[f"{SIGNS[kind]} {kind.capitalize()}"], f": {meaning}"]
        for kind, meaning in MEANINGS.items()
        if kind in kinds
    ]
    if any(cluster.close_call for cluster in level.listed):
        key.append(h.li[h.b["≈ A close call"], ": other seeds might turn it"])
    return [
        h.h1(aria_live="polite")[[h.span[phrase] for phrase in re.split("(?<=[,:] )", level.headline)]],
        h.ul(".key")[key],
        detail and len(level.counts) > 1 and _detail(level),
        h.div(".rows.consensus", data_origin=json.dumps(origin), data_arrows="press")[
            map(entry, level.groups)
        ],
    ]


def _detail(level: Level) -> h.Element:
    shown = plural(len(level.groups), "group")
    slider = h.input(
        type="range",
        max=len(level.counts) - 1,
        value=str(level.counts.index(level.count)),
        aria_label="Detail",
        aria_valuetext=shown,
        **stops({"view": {"groups": count}} for count in level.counts),
    )
    return h.div(".detail", data_key="detail")[h.span["Detail"], slider, h.output[shown]]


def clumps_headline(clumps: Sequence[Cluster] | None) -> str:
    """What one map draws. None stands for a map that is not there yet."""
    if clumps is None:
        return "Looking for clumps…"
    if not clumps:
        return "This map draws no clumps"
    if any(clump.status == "checking" for clump in clumps):
        return f"Checking {plural(len(clumps), 'clump')}…"
    return f"{sum(clump.trusted for clump in clumps):,} of {plural(len(clumps), 'clump')} can be trusted"


def clump_fold(
    clumps: Sequence[Cluster] | None, settings: Settings, origin: Mapping[str, Any], *, unfolded: bool
) -> h.Node:
    """The clumps of the map in view. The view says whether they are unfolded, since the map then rings them.

    Args:
        clumps: None while the map is not there. They are not needed unless `unfolded`.
        origin: Names that map.
    """
    button = h.button(".fold.quiet", does(view={"clumps": not unfolded}), aria_expanded=flag(unfolded))
    return [
        button["Clumps of this map"],
        unfolded
        and [
            h.p(".source.own")[clumps_headline(clumps)],
            checked_list(clumps or [], [GREY] * len(clumps or []), settings, origin),
        ],
    ]


def checked_list(
    clusters: Sequence[Cluster],
    colors: Sequence[Color],
    settings: Settings,
    origin: Mapping[str, Any],
) -> h.Node:
    """Clumps, each with its three checks. A click selects one as picked where `origin` says."""
    if not clusters:
        return None
    titles = [check_title(name, settings) for name in _CHECKS]
    heads = [h.abbr(title=f"{title} check")[_SHORT.get(title, title)] for title in titles]

    def row(cluster: Cluster, color: Color) -> h.Element:
        return _button(cluster)[
            _chip(cluster, color),
            h.span(".name")[cluster.name, h.small[f"in {cluster.parent.name}"] if cluster.parent else None],
            _size(cluster),
            [mark(cluster.checks[name].passed, cluster.checks[name].close) for name in _CHECKS],
        ]

    return [
        h.div(".heads")[h.span["rows"], heads],
        h.div(".rows", data_origin=json.dumps(origin), data_arrows="press")[map(row, clusters, colors)],
    ]


def _button(cluster: Cluster, style: str | None = None) -> h.Element:
    return h.button(
        class_=["cluster", *dict.fromkeys([cluster.status, kind_of(cluster)])],
        title=f"{cluster.name}: {cluster.sentence}",
        data_rows=pack_rows(cluster.members),
        style=style,
    )


def _chip(cluster: Cluster, color: Color) -> h.Element:
    """The style sheet draws the verdict's sign in it."""
    shown = look_of(cluster, color).color
    return h.i(".chip", style=f"--chip:{shown.css}", role="img", aria_label=kind_of(cluster))


def _size(cluster: Cluster) -> h.Element:
    return h.span(".size")[f"{len(cluster.members):,}"]
