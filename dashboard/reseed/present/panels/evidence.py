"""The evidence on a selection: the verdict in a sentence, its pictures, and the numbers behind a fold."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

import htpy as h

from reseed.maps.run import Run
from reseed.maps.settings import Settings, setting_word
from reseed.present.origin import Origin
from reseed.present.panels.clusters import check_title
from reseed.present.panels.humps import humps
from reseed.present.panels.markup import badge, does, flag, mark, metric_name
from reseed.present.scenes import run_key
from reseed.study import Study
from reseed.trust.rule.evidence import terms_of
from reseed.trust.sentences import RISK_MEASURED, beside_phrase
from reseed.trust.verdict import Check, Cluster

_WIDTH, _HEIGHT = 120, 46


def invitation(study: Study) -> h.Element:
    word, dimensions = setting_word(study.settings.method), study.space.prepared.shape[1]
    steps = {
        "Seed": "It forms again from other random starts.",
        "Perplexity" if word == "perplexity" else word: "It holds when that setting changes.",
        "Full space": f"By {metric_name(study.settings.metric)} in all {dimensions:,} dimensions, "
        "it stands apart from the points around it.",
    }
    return h.div(".invitation")[
        h.h2["Click a cluster, or lasso any points"],
        h.p["They light up in every map. A cluster is distinct only if it passes three checks:"],
        h.ol[[h.li[h.b[f"{name}. "], text] for name, text in steps.items()]],
        h.p(".muted")[
            "A blended cluster lacks only a gap to one neighbour. Unsupported means that this sweep gives no "
            "reason to trust a cluster, not that it is false."
        ],
    ]


def heading(name: str, cluster: Cluster | None) -> h.Element:
    clear = h.button(".quiet.icon", does(view={"selection": None}), aria_label="Clear the selection")["×"]
    return h.header[h.h2(title=name)[name], badge(cluster), clear]


def verdict(cluster: Cluster, origin: Origin, overlaps: Mapping[Run, float]) -> h.Node:
    """`overlaps` are with the maps of the grid in view, whose thumbnails show them.

    For a selection in separate parts they say only whether a map joins those, so a low one reads "split".
    """
    shares = {
        run_key(run): "split" if cluster.basis.distant and overlap < 0.5 else f"{overlap:.0%}"
        for run, overlap in overlaps.items()
    }
    return [
        heading(cluster.name, cluster),
        h.p(".sentence", data_overlaps=json.dumps(shares))[cluster.sentence],
        bool(cluster.risk_sentence) and h.p(".risk", title=RISK_MEASURED)[cluster.risk_sentence],
        h.p(".origin")[origin.sentence],
    ]


def tabs(titles: Mapping[str, str], chosen: str) -> h.Element:
    buttons = [
        h.button(".quiet", does(view={"pane": name}), data_tab=name, aria_pressed=flag(name == chosen))[title]
        for name, title in titles.items()
    ]
    return h.div(".tabs")[buttons]


def checks(cluster: Cluster, origin: Origin) -> h.Node:
    settings, own = origin.study.settings, origin.run
    uses: dict[str, Callable[[Run], bool]] = {
        "seed": lambda run: not own or (run.perplexity == own.perplexity and run.seed != own.seed),
        "perplexity": lambda run: not own or run.perplexity != own.perplexity,
    }
    shown = [check for check in cluster.checks.values() if check.name != "size" or check.passed is False]
    rows = [
        h.div(".check", data_check=check.name)[
            mark(check.passed, check.close),
            h.p[h.b[check_title(check.name, settings)], " ", check.summary],
            check.name in uses and _heat_map(cluster, settings, uses[check.name]),
        ]
        for check in shown
    ]
    measured = [check for check in shown if check.name != "cosine"]
    gauges = [_gauge(check_title(check.name, settings), check) for check in (*measured, *cluster.evidence)]
    return [_picture(cluster), h.details(".numbers")[h.summary["Details"], rows, gauges, _score(cluster)]]


def _score(cluster: Cluster) -> h.Node:
    """The sum, and what each measure adds to it. Only the sum can fall short."""
    if not cluster.decision or cluster.decision.reason != "score":
        return None
    about = f"The points below, added up. {cluster.risk_sentence and RISK_MEASURED}"
    parts = [
        h.div(".gauge.term", data_term=term.name)[
            h.span[term.name.replace("_", " ")],
            h.span(".bar", style=f"--share:{term.points / term.most:.0%}"),
            h.span[h.b[f"+{term.points:.1f}"], f" of {term.most:.1f}"],
            h.p[term.summary],
        ]
        for term in terms_of(cluster.measures, cluster.agreement)
        if term.most
    ]
    return [_gauge("score", replace(cluster.checks["cosine"], name="score", summary=about)), parts]


def _picture(cluster: Cluster) -> h.Node:
    """Its weakest border."""
    if (profile := cluster.profile) is None:
        return None
    return humps(profile, cluster.name, beside_phrase(cluster.neighbor, "{}"))


def as_measured(value: float, check: Check) -> str:
    """A check's value or threshold. A value that misses is never rounded to look equal to the threshold."""
    if check.name == "size":
        return f"{value:,.0f}"
    kind, digits = ("%", 0) if check.name in ("seed", "perplexity") else ("f", 2 if abs(value) < 10 else 1)
    misses = check.passed is False and value != check.threshold
    while misses and digits < 6 and f"{value:.{digits}{kind}}" == f"{check.threshold:.{digits}{kind}}":
        digits += 1
    return f"{value:z,.{digits}{kind}}"


def _gauge(title: str, check: Check) -> h.Element:
    """A bar with the threshold half-way along it."""
    if check.value is None:
        share, numbers = 0.0, h.span["–" if check.passed is None else "does not count"]
    else:
        share = min(1.0, max(0.0, check.value / (2 * check.threshold))) if check.threshold else 0.0
        numbers = h.span[
            h.b[as_measured(check.value, check)], f" needs {as_measured(check.threshold, check)}"
        ]
    bar = h.span(class_=["bar", {"passed": bool(check.passed)}], style=f"--share:{share:.0%}")
    explained = check.name not in ("seed", "perplexity", "size")  # those have rows of their own
    return h.div(".gauge", data_gauge=check.name)[
        h.span[title], bar, numbers, explained and h.p[check.summary]
    ]


def _heat_map(cluster: Cluster, settings: Settings, uses: Callable[[Run], bool]) -> h.Element:
    """Overlap in each map, laid out like the grid. The maps that the check does not use are hollow."""
    width, height = _WIDTH / len(settings.perplexities), _HEIGHT / len(settings.seeds)
    cells: dict[int | None, str] = {}
    for column, perplexity in enumerate(settings.perplexities):
        for row, seed in enumerate(settings.seeds):
            run = Run(perplexity, seed)
            strength = round(100 * cluster.overlaps.get(run, 0) ** 2) if uses(run) else None
            box = (
                f"M{column * width:.1f} {row * height:.1f}h{width - 1:.1f}v{height - 1:.1f}h{1 - width:.1f}z"
            )
            cells[strength] = cells.get(strength, "") + box
    paths = [
        h.path(".unused", d=boxes) if strength is None else h.path(d=boxes, style=f"--strength:{strength}%")
        for strength, boxes in cells.items()
    ]
    about = "Overlap in each map: the stronger the colour, the better it holds together"
    return h.svg(".picture", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=about)[paths]
