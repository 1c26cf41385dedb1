"""The folded parts of a report that need no script: each verdict's reasons, the user's notes, the methods."""

from collections.abc import Callable, Mapping
from typing import Any

import htpy as h

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.explain.breakdown import bins_of
from reseed.explain.description import Describer, Description
from reseed.export.methods import methods
from reseed.export.snapshot import Snapshot
from reseed.present.origin import ALL_MAPS, Origin
from reseed.present.panels.breakdown import breakdown
from reseed.present.panels.evidence import checks
from reseed.present.panels.markup import badge, plural
from reseed.present.wording import for_the_page
from reseed.space.facts import facts
from reseed.space.reading import listing, printable
from reseed.trust.verdict import Cluster

MOST_BREAKDOWNS = 30


def verdicts_section(snapshot: Snapshot, describe: Callable[[Ints], Description | None]) -> h.Element:
    """The selection, and then each listed group followed by its distinct parts."""

    def article(cluster: Cluster, origin: Origin, title: str, where: str = "") -> h.Element:
        about = describe(cluster.members)
        return h.article(".evidence")[
            h.header[h.h3[printable(title)], badge(cluster), h.span(".muted")[printable(where)]],
            h.p[printable(f"{cluster.sentence} {cluster.risk_sentence}".strip())],
            [h.p[printable(text)] for text in (about.summary(), about.findings) if text] if about else None,
            h.div(".body")[checks(cluster, origin)],
        ]

    articles, everywhere = [], Origin(snapshot.study, ALL_MAPS)
    if snapshot.selected and not snapshot.selects_a_cluster:
        title = f"Selection: {snapshot.selected.name}"
        articles.append(article(snapshot.selected, snapshot.picked, title, snapshot.picked.sentence))
    for group in snapshot.groups:
        articles.append(article(group, everywhere, group.name))
        parts = snapshot.level.parts[group]
        articles += [article(part, everywhere, part.name, f"inside “{group.name}”") for part in parts]
    return h.details("#verdicts.fold")[h.summary["Why each group has its verdict"], articles]


def breakdown_sections(snapshot: Snapshot, describer: Describer, origin: Mapping[str, Any]) -> h.Node:
    """The groups by the column that they were counted by in the view, and by each that `describer` knows."""
    chosen = {snapshot.breakdown.column: snapshot.breakdown} if snapshot.breakdown else {}
    sections, origins = [], (origin, {"key": "breakdown"})
    names = list(dict.fromkeys([*chosen, *describer.countable]))
    for name in names[:MOST_BREAKDOWNS]:
        try:
            bins = chosen.get(name) or bins_of(describer.require_column(name))
            content = breakdown(snapshot.level, bins, origins, drawn=snapshot.study.points_in_core)
        except InputError as error:
            content = h.p(".muted")[printable(str(error))]
        title = h.summary[printable(f"The groups by “{name}”")]
        sections.append(h.details(".fold", open=name in chosen)[title, content])
    left = f"The groups are counted by the first {MOST_BREAKDOWNS} of {len(names):,} columns."
    return [sections, len(names) > MOST_BREAKDOWNS and h.p(".muted")[left]]


def names_section(snapshot: Snapshot) -> h.Node:
    """The user's notes and tags, if the view holds any, whether or not their rows are mapped."""
    marks = [
        mark for mark in (*snapshot.names.groups, *snapshot.names.tags.values()) if mark.note or mark.tag
    ]
    lines = [
        h.tr[
            h.th(scope="row")[printable(mark.tag or mark.name), mark.tag and h.small["tag"]],
            h.td[plural(len(mark.rows), "row")],
            h.td[[h.p[printable(line)] for line in mark.note.splitlines()]],
        ]
        for mark in marks
    ]
    return (
        bool(lines)
        and h.details("#own-names.fold")[
            h.summary["Notes and tags"],
            h.p["These are the author's. They have no part in the verdicts."],
            h.table[h.tbody[lines]],
        ]
    )


def methods_section(snapshot: Snapshot, columns: list[str]) -> h.Element:
    """`columns` are those of the metadata that the report holds. It does not name the others."""
    told = dict(facts(snapshot.whole)) | {"Labels": "", "Metadata": listing(columns, most=12)}
    pairs = [*told.items(), *(("Note", for_the_page(warning)) for warning in snapshot.warnings)]
    return h.details("#methods.fold")[
        h.summary["Methods"],
        h.p[printable(methods(snapshot))],
        h.dl[[[h.dt[heading], h.dd[printable(text)]] for heading, text in pairs if text]],
    ]
