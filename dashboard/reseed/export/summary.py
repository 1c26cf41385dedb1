"""The summary: one line for each group on screen, with its name, size, share, verdict and examples."""

import json
from collections.abc import Mapping
from typing import Any

import htpy as h
import pandas as pd

from reseed._util.arrays import Ints
from reseed.explain.description import Describer
from reseed.explain.members import typical_and_borderline
from reseed.explain.sentences import of_trend
from reseed.export.methods import caption, headline
from reseed.export.snapshot import Snapshot
from reseed.export.tables import header_of, text_column
from reseed.export.writers import as_csv, as_json, as_parquet, as_records
from reseed.present.packing import pack_rows
from reseed.present.paint import look_of
from reseed.present.panels.gallery import gallery
from reseed.present.panels.groups import clumps_headline
from reseed.present.panels.markup import SIGNS, plural, shorten
from reseed.space.reading import printable
from reseed.trust.verdict import Cluster

SUMMARY_FORMAT = 1  # raise it when a column goes or changes its meaning
EXAMPLES, _EXAMPLE_LENGTH = 3, 90
MEANINGS = (
    "A distinct group has a gap around it. A blended one holds together, but runs into a neighbour. An "
    "unsupported one is a region that these data give no reason to treat as a group. ≈ marks a close call."
)
# It sets no text or background colour, so that it suits a light and a dark notebook.
_NOTEBOOK_STYLE = """
.reseed table { table-layout: auto; margin-left: 0 }
.reseed table :is(th, td) { text-align: left; vertical-align: top }
.reseed ul { margin: 0; padding: 0 !important; list-style: none !important }
.reseed .gallery { display: flex; gap: 4px } .reseed img { height: 40px }
.reseed td small { display: block }
.reseed details { font-weight: normal } .reseed .verdict { white-space: nowrap }
"""


def summary(snapshot: Snapshot, kind: str) -> bytes:
    """The summary as a file: `kind` is "csv", "parquet" or "json"."""
    snapshot.require_finished()
    groups, header = snapshot.groups, header_of(snapshot, "summary", SUMMARY_FORMAT)
    table = pd.DataFrame(
        {
            "cluster": range(len(groups)),
            "name": text_column([group.name for group in groups]),
            "size": [len(group.members) for group in groups],
            "share": [round(_share(snapshot, group), 4) for group in groups],
            "kind": text_column([group.kind for group in groups]),
            "close_call": [bool(group.close_call) for group in groups],
            "risk": [group.risk for group in groups],
            "distinct_parts": [len(group.parts) for group in groups],
            "examples": text_column([" | ".join(_examples(snapshot, _typical(snapshot, g))) for g in groups]),
            "sentence": text_column([group.sentence for group in groups]),
        }
    )
    if kind == "json":
        return as_json(header | {"groups": as_records(table)})
    return as_csv(table.assign(format_version=SUMMARY_FORMAT)) if kind == "csv" else as_parquet(table, header)


def summary_table(
    snapshot: Snapshot, describer: Describer, origin: Mapping[str, Any] | None = None
) -> h.Element:
    """The summary as HTML. With an `origin`, a group's name is a button that selects its swept rows.

    Beside each verdict are those of the `describer`'s columns that explain the group, and its trends.
    """

    level = snapshot.level

    def name(group: Cluster) -> h.Node:
        text = printable(group.name)
        points = snapshot.study.points_in_core(group.members) if snapshot.is_thinned else group.members
        return h.button(".quiet", data_rows=pack_rows(points))[text] if origin and len(points) else text

    def line(group: Cluster) -> h.Element:
        share, typical = _share(snapshot, group), _typical(snapshot, group)
        pictures = gallery(snapshot.study.space, snapshot.chosen, typical[:EXAMPLES])
        parts = [h.li[name(part), f" ({len(part.members):,})"] for part in level.parts[group]]
        examples = [h.li(title=text)[text] for text in map(printable, _examples(snapshot, typical))]
        return h.tr[
            h.th(scope="row")[
                h.i(".chip", style=f"--chip:{look_of(group, level.colors[group]).color.css}"),
                name(group),
                bool(parts) and h.details[h.summary[plural(len(parts), "distinct part")], h.ul[parts]],
            ],
            h.td(".number")[f"{len(group.members):,}"],
            h.td(".number")[f"{share:.0%}" if share >= 0.01 else "<1%"],
            h.td(title=printable(group.sentence))[_verdict(group), _account(group, describer)],
            h.td[pictures or h.ul(".sample")[examples]],
        ]

    heads = [
        h.th(scope="col", class_={"number": text in ("Rows", "Share")})[text]
        for text in ("Group", "Rows", "Share", "Verdict", "Examples")
    ]
    return h.table(".summary", data_origin=json.dumps(origin) if origin else None)[
        h.thead[h.tr[heads]], h.tbody[[line(group) for group in snapshot.groups]]
    ]


def for_a_notebook(snapshot: Snapshot) -> str:
    """What a notebook shows of an audit."""
    said = [snapshot.whole.preparation, *(f"Note: {warning}" for warning in snapshot.warnings)]
    if not snapshot.unfinished and snapshot.shows_clumps and snapshot.clusters:
        said.insert(0, f"In this map, {clumps_headline(snapshot.clusters)}.")
    return str(
        h.div(".reseed.tex2jax_ignore.mathjax_ignore")[
            h.style[_NOTEBOOK_STYLE],
            h.p[h.b[f"{shorten(printable(snapshot.whole.name), 80)}: {headline(snapshot)}"]],
            [h.p[shorten(printable(text), 600)] for text in said if text],
            summary_table(snapshot, snapshot.study.describer),
            h.small[f"{MEANINGS} {caption(snapshot)}"],
        ]
    )


def _verdict(group: Cluster) -> h.Element:
    close = group.close_call and h.abbr(title="A close call")[" ≈"]
    return h.span(class_=["verdict", group.kind])[f"{SIGNS[group.kind]} {group.kind.capitalize()}", close]


def _account(group: Cluster, describer: Describer) -> h.Node:
    account = describer.account(group.members)
    names = [f"“{shorten(name, 30)}”" for name in account.explained_by]
    columns = ", ".join(names[:2]) + f" and {len(names) - 2} more" * (len(names) > 2)
    return [
        group.trusted
        and bool(account.explained_by)
        and h.small(title=printable(account.findings))[printable(f"follows {columns}")],
        [h.small(title=printable(of_trend(trend)))[f"{trend.way} over time"] for trend in account.trends[:1]],
    ]


def _share(snapshot: Snapshot, group: Cluster) -> float:
    return len(group.members) / len(snapshot.study.space)


def _typical(snapshot: Snapshot, group: Cluster) -> Ints:
    if not len(swept := snapshot.study.points_in_core(group.members)):  # a group of novel rows
        return typical_and_borderline(snapshot.study.sweep.points, group.members, swept)[0]
    typical = typical_and_borderline(snapshot.study.core.sweep.points, swept, swept[:0])[0]
    return typical if snapshot.study.swept is None else snapshot.study.swept[typical]


def _examples(snapshot: Snapshot, points: Ints) -> list[str]:
    """The points' different labels or, without labels, their row numbers."""
    if not (labels := snapshot.study.space.labels):
        return [f"rows {', '.join(map(str, snapshot.chosen.rows[points[:EXAMPLES]]))}"]
    texts = (shorten(" ".join(labels[point].split()), _EXAMPLE_LENGTH) for point in points)
    return list(dict.fromkeys(texts))[:EXAMPLES]
