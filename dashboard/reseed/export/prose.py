"""The written part of a report, as HTML that needs no script: the verdicts, and the methods."""

import html

from reseed.export.methods import methods
from reseed.export.view import View
from reseed.maps.settings import setting_word
from reseed.present.listing import starts_unfolded
from reseed.present.panels.clusters import clumps_title, tally
from reseed.present.panels.gallery import gallery
from reseed.present.panels.markup import badge
from reseed.present.wording import for_the_page
from reseed.space.facts import facts
from reseed.space.reading import printable
from reseed.trust.verdict import Check, Cluster

MEMBERS_LISTED = 200


def escaped(text: str) -> str:
    """Users' text for HTML, with control characters spelt out."""
    return html.escape(printable(text))


def verdicts_section(view: View) -> str:
    articles = [_article(view, cluster) for cluster in view.consensus]
    if view.selected and not view.selects_among(view.clumps):
        articles.insert(0, _article(view, view.selected, "Selection: "))
    if view.clumps:
        articles.append(
            f"<details{' open' * starts_unfolded(view.consensus, view.shown)}>"
            f"<summary>{escaped(view.title)}: {clumps_title(len(view.clumps))}</summary>"
            f"{''.join(_article(view, clump) for clump in view.clumps)}</details>"
        )
    return (
        '<section id="verdicts" class="panel prose"><h2>Verdicts</h2>'
        f"<p>From all the maps: <b>{tally(view.consensus).lower()}</b>. A gap sets a distinct cluster apart; "
        "a blended one runs into a neighbour. Unsupported means that this sweep gives no "
        "reason to trust a cluster, not that it is false. In the full space, gap, bottleneck and "
        "support add up to one score, and each begins to help at its threshold. A close call, which other "
        f"seeds might turn, is marked ≈. Rows are numbered from 0.</p>{''.join(articles)}</section>"
    )


def names_section(view: View) -> str:
    """Everything that the user has said, whether or not its rows are mapped."""
    lines = [
        f'<tr><th scope="row">{escaped(mark.tag or mark.name)}<td>{"tag" if mark.tag else "group"}'
        f"<td>{len(mark.rows):,}<td>{len(view.naming.points(mark.rows)):,}"
        f"<td>{'<br>'.join(map(escaped, mark.note.splitlines()))}"
        for mark in (*view.names.groups, *view.names.tags.values())
    ]
    return bool(lines) * (
        '<section id="own-names" class="panel prose"><h2>Names, tags and notes</h2>'
        "<p>These are the author's. They have no part in the verdicts.</p><table><thead><tr><th>Name<th>Kind"
        f"<th>Rows<th>Mapped<th>Note</thead><tbody>{''.join(lines)}</tbody></table></section>"
    )


def methods_section(view: View) -> str:
    pairs = [*facts(view.whole), *(("Warning", for_the_page(warning)) for warning in view.warnings)]
    listed = "".join(
        f"<dt>{heading}</dt><dd>{escaped(text)}</dd>" for heading, text in pairs if heading != "Labels"
    )
    return (
        f'<section id="methods" class="panel prose"><h2>Methods</h2><p>{escaped(methods(view))}</p>'
        f"<h3>How the source was read</h3><dl>{listed}</dl></section>"
    )


def _article(view: View, cluster: Cluster, prefix: str = "") -> str:
    inside = f", inside “{escaped(cluster.parent.name)}”" if cluster.parent else ""
    origin = f" {escaped(view.picked.sentence)}" if cluster is view.selected else ""
    titles = {"perplexity": setting_word(view.study.settings.method), "cosine": "full space"}
    rows = []
    for name, check in cluster.checks.items():
        parts = cluster.evidence if name == "cosine" else ()
        rows.append(_row(titles.get(name, name), check, numbers=not parts))
        rows += [_row(part.name, part, part_of_check=True) for part in parts]
    return (
        f"<article><header><h3>{prefix}{escaped(cluster.name)}</h3>{badge(cluster)}"
        f'<span class="muted">{len(cluster.members):,} points{inside}</span></header>'
        f"<p>{escaped(cluster.sentence)}{origin}</p>{_about(view, cluster)}"
        "<table><thead><tr><th>Check<th>Result<th>Value<th>Threshold"
        f"<th>Evidence</thead><tbody>{''.join(rows)}</tbody></table>{_members(view, cluster)}</article>"
    )


def _about(view: View, cluster: Cluster) -> str:
    about = view.study.describer.describe(cluster.members)
    told = "".join(f"<p>{escaped(text)}</p>" for text in (about.summary(), about.findings) if text)
    return f"{told}{gallery(view.study.space, view.chosen, about.typical) or ''}"


def _row(title: str, check: Check, *, numbers: bool = True, part_of_check: bool = False) -> str:
    result = "passed" if check.passed else "failed"
    word = "does not count" if part_of_check and check.value is None else "≈ " * check.close + result
    value, needs = (_number(check.value, check), _number(check.threshold, check)) if numbers else ("", "")
    return (
        f'<tr class="{"part" if part_of_check else result}"><th scope="row">{title}<td>{word}<td>{value}'
        f"<td>{needs}<td>{escaped(check.summary)}"
    )


def _number(value: float | None, check: Check) -> str:
    if value is None:
        return "–"
    if check.name == "size":
        return f"{value:,.0f}"
    just_short = check.threshold - 0.005 <= value < check.threshold  # and must not round up to a pass
    return f"{check.threshold - 0.01 if just_short else value:z,.2f}"


def _members(view: View, cluster: Cluster) -> str:
    labels, rows, points = view.study.space.labels, view.chosen.rows, cluster.members[:MEMBERS_LISTED]
    items = [
        f"{escaped(labels[point][:80])} <small>{rows[point]}</small>" if labels else str(rows[point])
        for point in points
    ]
    if more := len(cluster.members) - len(points):
        items.append(f"and {more:,} more")
    return f"<details><summary>Members and their rows</summary><p>{' · '.join(items)}</p></details>"
