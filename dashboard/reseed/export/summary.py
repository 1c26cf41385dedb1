"""An audit as HTML. It sets no text or background colour, so that it suits a light and a dark notebook."""

from collections.abc import Sequence
from html import escape

from reseed.export.methods import caption, headline
from reseed.export.view import View
from reseed.maps.settings import setting_word
from reseed.present.listing import starts_unfolded
from reseed.present.panels.clusters import clumps_title, tally
from reseed.present.panels.evidence import as_measured
from reseed.present.panels.markup import SIGNS
from reseed.trust.verdict import Check, Cluster

MOST_LISTED, MOST_CLUMPS = 30, 30
_CHECKS = ("seed", "perplexity", "cosine")
_CELL = "padding:3px 8px;vertical-align:top;text-align:left;border-bottom:1px solid rgba(128,128,128,.3)"


def summary_html(view: View) -> str:
    """The clusters of all the maps, and the shown map's own clumps folded away beneath them."""
    lead = headline(view) if view.unfinished else tally(view.consensus)
    parts = [
        f"<p><b>{lead}</b> in {_text(view.whole.name, 80)}, from all the maps</p>",
        *(f"<p>Note: {_text(warning)}</p>" for warning in view.warnings),
        _table(view, view.consensus, MOST_LISTED, "consensus") if view.consensus else "",
    ]
    if view.clusters:
        parts.append(f"<p>{_text(view.title, 120)}: {headline(view)}.</p>")
    if view.clumps:
        parts.append(
            f"<details{' open' * starts_unfolded(view.consensus, view.shown)}>"
            f"<summary style='cursor:pointer'>{clumps_title(len(view.clumps))}</summary>"
            f"{_table(view, view.clumps, MOST_CLUMPS, 'clusters')}</details>"
        )
    parts.append(f"<p style='opacity:.75'><small>{_text(caption(view))} ≈ marks a close call.</small></p>")
    return f"<div class='tex2jax_ignore mathjax_ignore'>{''.join(parts)}</div>"


def _table(view: View, clusters: Sequence[Cluster], most: int, method: str) -> str:
    settings = view.study.settings
    space = "cosine" if settings.metric == "cosine" else "Euclidean"
    head = _row("th", "Cluster", "Points", "seed", setting_word(settings.method), space, "Why")
    rows = "".join(
        _row(
            "td",
            f"<b style='display:block;margin-left:{cluster.depth if method == 'consensus' else 0}em'>"
            f"{SIGNS[cluster.kind]}&nbsp;{_text(cluster.name, 60)}</b>",
            f"{len(cluster.members):,}",
            *(_mark(cluster.checks[name]) for name in _CHECKS),
            _text(cluster.sentence),
        )
        for cluster in clusters[:most]
    )
    more = f"<p>and {len(clusters) - most:,} more, which <code>{method}()</code> lists</p>"
    table = f"<table style='table-layout:auto;margin-left:0;border-collapse:collapse'><thead>{head}</thead>"
    return f"{table}<tbody>{rows}</tbody></table>{more if len(clusters) > most else ''}"


def _row(tag: str, *cells: str) -> str:
    return "<tr>" + "".join(f"<{tag} style='{_CELL}'>{cell}</{tag}>" for cell in cells) + "</tr>"


def _mark(check: Check) -> str:
    mark = ("✓" if check.passed else "✕") + "≈" * bool(check.close)
    share = (
        f" {as_measured(check.value, check)}" if check.value is not None and check.name != "cosine" else ""
    )
    return f"<span title='{escape(check.summary)}' style='white-space:nowrap'>{mark}{share}</span>"


def _text(text: str, most: int = 600) -> str:
    return escape(text if len(text) <= most else text[: most - 1] + "…")
