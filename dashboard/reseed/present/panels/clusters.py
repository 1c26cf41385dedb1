"""The list of clusters, and the lines above it that say what is mapped."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h

from reseed.maps.settings import Settings, setting_word
from reseed.present.listing import Listing
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import SIGNS, does, flag, kind_of, mark, plural, shorten
from reseed.space import Space
from reseed.space.subset import Chosen
from reseed.study import Study
from reseed.study.sampled import smallest_seen
from reseed.trust.verdict import Cluster

_MEANINGS = {
    "distinct": "has a gap around it",
    "blended": "runs into a neighbour",
    "unsupported": "is unsupported",
}
_CHECKS = ("seed", "perplexity", "cosine")
_SHORT = {"perplexity": "perp", "n_neighbors": "nbrs", "cosine": "cos", "Euclidean": "Eucl"}


def check_title(name: str, settings: Settings) -> str:
    """What the page calls a check: by the real names of the swept setting and the metric."""
    metric = "cosine" if settings.metric == "cosine" else "Euclidean"
    return {"perplexity": setting_word(settings.method), "cosine": metric}.get(name, name)


def headline(clusters: Sequence[Cluster] | None) -> str:
    """None stands for a map that is not there yet."""
    if clusters is None:
        return "Looking for clusters…"
    if not clusters:
        return "This map shows no clusters"
    if any(cluster.status == "checking" for cluster in clusters):
        return f"Checking {plural(len(clusters), 'cluster')}…"
    return f"{sum(c.trusted for c in clusters):,} of {plural(len(clusters), 'cluster')} can be trusted"


def tally(consensus: Sequence[Cluster]) -> str:
    """The headline of the list from all the maps."""
    kinds = [cluster.kind for cluster in consensus]
    if set(kinds) <= {"unsupported"}:
        return "No distinct or blended clusters"
    return f"{kinds.count('distinct'):,} distinct, {kinds.count('blended'):,} blended"


def listed_name(cluster: Cluster) -> str:
    """The core of a group has the same central rows as the whole, and so often the same name."""
    holder = cluster.parent
    while holder and holder.name != cluster.name:
        holder = holder.parent
    return f"part of {cluster.name}" if holder else cluster.name


def clumps_title(count: int) -> str:
    if not count:
        return "No clumps that only this map draws"
    return f"{plural(count, 'clump')} that only this map draws"


def showing(study: Study, whole: Space, chosen: Chosen, menu: h.Node = None) -> h.Node:
    """How many rows are mapped, and how they are prepared and measured. A `menu` stands beside that."""
    n, dimensions = study.space.shape
    part = f"{shorten(chosen.how, 60)} · " if n < len(whole) else ""
    count = f"{n:,} of {len(whole):,}" if part or study.swept is None else f"all {n:,}"
    swept = study.swept is not None and f", {len(study.swept):,} swept"
    return [
        h.p(title=whole.description)[h.b[f"Showing {count}"], " rows", swept],
        menu,
        h.p(".muted")[f"{part}{dimensions:,}-d · {check_title('cosine', study.settings)}"],
        bool(whole.preparation) and h.p(".muted.preparation")[whole.preparation],
        study.swept is not None and h.p(".muted.placing")[placing_note(study)],
    ]


def placing_note(study: Study) -> str:
    return (
        f"{len(study.core.space):,} are swept, the others placed by their neighbours. "
        f"A group of under about {smallest_seen(study):,} rows can be missed."
    )


def notes(warnings: Sequence[str]) -> h.Node:
    """Each is dismissed by its box, which `assets/stage/notes.css` draws as a cross."""
    return [
        h.p(data_key=text)[h.span[text], h.input(type="checkbox", aria_label="Dismiss")] for text in warnings
    ]


def cluster_list(
    clusters: Sequence[Cluster],
    slots: Sequence[Any],
    settings: Settings,
    origin: Mapping[str, Any],
    *,
    color_all: bool = False,
) -> h.Node:
    """A click selects a cluster as picked in the map that `origin` names."""
    if not clusters:
        return None
    titles = [check_title(name, settings) for name in _CHECKS]
    heads = [h.abbr(title=f"{title} check")[_SHORT.get(title, title)] for title in titles]
    rows = [_row(cluster, slot, color_all) for cluster, slot in zip(clusters, slots, strict=True)]
    return [
        h.div(".heads")[h.span["points"], heads],
        h.div(".rows", data_origin=json.dumps(origin), data_arrows="press")[rows],
    ]


def consensus_list(listed: Listing, origin: Mapping[str, Any]) -> h.Node:
    """The clusters of all the maps, each indented under the one that holds it."""
    rows = [
        _button(cluster, style=f"--depth:{cluster.depth}")[
            _chip(cluster, slot, False), h.span(".name")[listed_name(cluster)], _size(cluster), _sign(cluster)
        ]
        for cluster, slot in zip(listed.consensus, listed.slots, strict=True)
    ]
    kinds = {cluster.kind for cluster in listed.consensus}
    key = "".join(f" {SIGNS[kind]}\xa0{meaning}." for kind, meaning in _MEANINGS.items() if kind in kinds)
    return [
        h.h1(aria_live="polite")[tally(listed.consensus)],
        h.p(".source")[f"From all the maps.{key}"],
        bool(rows) and h.div(".rows.consensus", data_origin=json.dumps(origin), data_arrows="press")[rows],
    ]


def clump_fold(
    listed: Listing, settings: Settings, origin: Mapping[str, Any], *, unfolded: bool, color_all: bool
) -> h.Node:
    """The map's own clumps. The view says whether they are unfolded, because the map then draws them too."""
    button = h.button(".fold.quiet", does(view={"clumps": not unfolded}), aria_expanded=flag(unfolded))
    rows = cluster_list(listed.clumps, listed.clump_slots, settings, origin, color_all=color_all)
    return [
        bool(listed.drawn) and button[clumps_title(len(listed.clumps))],
        bool(listed.drawn)
        and unfolded
        and [h.p(".source.own")[f"In this map, {headline(listed.drawn)}."], rows],
    ]


def _row(cluster: Cluster, slot: Any, color_all: bool) -> h.Element:
    holder = cluster.parent.name if cluster.parent else cluster.name
    return _button(cluster)[
        _chip(cluster, slot, color_all),
        h.span(".name")[listed_name(cluster), holder != cluster.name and h.small[f"in {holder}"]],
        _size(cluster),
        [mark(cluster.checks[name].passed, cluster.checks[name].close) for name in _CHECKS],
    ]


def _button(cluster: Cluster, style: str | None = None) -> h.Element:
    return h.button(
        class_=["cluster", *dict.fromkeys([cluster.status, kind_of(cluster)])],
        title=f"{cluster.name}: {cluster.sentence}",
        data_rows=pack_rows(cluster.members),
        style=style,
    )


def _chip(cluster: Cluster, slot: Any, color_all: bool) -> h.Element:
    colored = color_all or cluster.kind != "unsupported"
    color = slot.css if colored else "var(--point-flagged)"
    return h.i(".chip", style=f"--chip:{color}", role="img", aria_label=kind_of(cluster))


def _size(cluster: Cluster) -> h.Element:
    return h.span(".size")[f"{len(cluster.members):,}"]


def _sign(cluster: Cluster) -> h.Element:
    return h.span(class_=["mark", cluster.kind], aria_hidden="true")[SIGNS[cluster.kind]]
