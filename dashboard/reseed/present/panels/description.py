"""What a group is: its keywords, the features and columns that set it apart, and some of its members."""

import htpy as h
import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.explain.description import Account, Description
from reseed.explain.sentences import READING, amount, of_trend
from reseed.present.panels.gallery import gallery
from reseed.present.panels.markup import does, shorten
from reseed.space.subset import Chosen
from reseed.study import Study
from reseed.trust.verdict import Cluster

TITLE = "What it is"
FEATURES_SHOWN, COLUMNS_SHOWN, VALUES_SHOWN, MARKERS_SHOWN = 8, 6, 3, 6
_WIDTH, _HEIGHT, _BINS = 96, 22, 16


def description(
    study: Study, chosen: Chosen, about: Description, *, other: str = "the rest", colors: bool = True
) -> h.Element:
    """`other` names the rows that it is set against. With `colors`, a feature's name colours the map."""
    if not len(about.others):
        return h.div(".about")[h.p(".muted")[about.sentence]]
    key = h.span(".key")[h.i(".own"), "this group", h.i(".other"), shorten(other, 24)]
    members = [
        _members(study, chosen, "Typical", about.typical),
        _members(study, chosen, "Borderline", about.borderline),
    ]
    return h.div(".about")[
        bool(study.space.pictures) and members,  # which say most, where there are any
        _keywords(about, other, colors),
        bool(about.findings)
        and h.p(".explained", role="note")[
            about.findings, bool(about.explained_by) and [" ", h.small[READING]]
        ],
        _features(study, about, key, colors),
        _columns(about, key),
        not study.space.pictures and members,
        h.p(".muted")[_lacking(study, about)],
    ]


def beside_the_verdict(cluster: Cluster, account: Account) -> h.Node:
    """What explains a distinct group, since its gap may be a batch's, and how any group moves over time."""
    said = [account.findings * cluster.trusted, *map(of_trend, account.trends)]
    return any(said) and h.p(".account", title=READING if said[0] else None)[" ".join(said).strip()]


def _keywords(about: Description, other: str, colors: bool) -> h.Node:
    words = [
        h.li(title=f"In {one.inside:.0%} of these texts, and {one.outside:.1%} of {other}")[
            one.word, h.small[f"{one.inside:.0%}"]
        ]
        for one in about.words
    ]
    if words:
        return h.ul(".keywords", aria_label="Keywords")[words]
    higher = about.notable[(about.notable["effect"] > 0) & (about.notable["kind"] == "gene")]
    markers = [
        h.li[_feature_name(str(name), colors), h.small[f"▲ {effect:.1f}"]]
        for name, effect in higher["effect"].head(MARKERS_SHOWN).items()
    ]
    return h.ul(".keywords", aria_label="Marker genes")[markers] if markers else None


def _feature_name(name: str, colors: bool) -> h.Node:
    color = does(view={"color": f"column:{name}"})
    return h.button(color, title=f"Colour the map by {name}")[name] if colors else name


def _features(study: Study, about: Description, key: h.Element, colors: bool) -> h.Node:
    rows = []
    for name, effect, inside, outside, _ in about.notable.head(FEATURES_SHOWN).itertuples():
        values, means = study.describer.features.values(name), f"{amount(inside)} against {amount(outside)}"
        rows.append(
            h.tr[
                h.th(scope="row")[_feature_name(name, colors)],
                h.td[_histograms(values[about.rows], values[about.others], f"On average {means}")],
                h.td(title="The gap between the means, in standard deviations")[
                    f"{'▲' if effect > 0 else '▼'} {abs(effect):.1f}"
                ],
            ]
        )
    return [h.h3["Features", key], h.table(".features")[h.tbody[rows]]] if rows else None


def _histograms(own: Floats, other: Floats, label: str) -> h.Element:
    """Each side's outline is scaled to its own peak, so that a small group shows beside a large rest."""
    sides = [side[np.isfinite(side)] for side in (other, own)]
    ends = np.array([np.quantile(side, [0.01, 0.99]) for side in sides])
    low, span = ends.min(), np.ptp(ends) or 1
    paths = []
    for side, kind in zip(sides, (".other", ".own"), strict=True):
        counts = np.bincount(np.clip((side - low) / span * _BINS, 0, _BINS - 1).astype(int), minlength=_BINS)
        steps = "".join(f"V{_HEIGHT * (1 - count / counts.max()):.0f}h{_WIDTH // _BINS}" for count in counts)
        paths.append(h.path(kind, d=f"M0 {_HEIGHT}{steps}V{_HEIGHT}"))
    return h.svg(viewBox=f"0 -1 {_WIDTH} {_HEIGHT + 2}", role="img")[h.title[label], paths]


def _columns(about: Description, key: h.Element) -> h.Node:
    titles = about.columns.index.unique()
    tables = [_column(title, about.columns.loc[[title]]) for title in titles[:COLUMNS_SHOWN]]
    more = (
        h.p(".muted")[f"{len(titles) - len(tables):,} more differ less."]
        if titles[len(tables) :].size
        else None
    )
    return [h.h3["Columns", key], tables, more] if tables else None


def _column(title: str, values: pd.DataFrame) -> h.Element:
    shown = values[values["count"] > 0].head(VALUES_SHOWN)
    shares = list(zip(shown["value"], shown["inside"], shown["outside"], strict=True))
    if len(rest := values.iloc[len(shown) :]):
        name = rest["value"].iloc[0] if len(rest) == 1 else f"{len(rest):,} others"
        shares.append((name, rest["inside"].sum(), rest["outside"].sum()))
    rows = [
        h.tr[
            h.th(scope="row", title=name)[name],
            h.td[h.i(".own", style=f"width:{inside:.0%}"), h.i(".other", style=f"width:{outside:.0%}")],
            h.td[f"{inside:.0%}", h.small[f" / {outside:.0%}"]],
        ]
        for name, inside, outside in shares
    ]
    return h.table(".shares")[h.caption[shorten(title, 60)], h.tbody[rows]]


def _members(study: Study, chosen: Chosen, title: str, points: Ints) -> h.Node:
    texts = study.describer.texts or study.space.labels
    items = [
        h.li(data_marks=f"[{point}]")[shorten(texts[point], 200) if texts else f"row {chosen.rows[point]}"]
        for point in points.tolist()
    ]
    pictures = gallery(study.space, chosen, points)
    listed = (study.describer.texts or not pictures) and h.ul(".examples")[items]
    return [h.h3[title], pictures, listed] if items else None


def _lacking(study: Study, about: Description) -> str:
    """Why a part is empty, and what would fill it."""
    describer, notes = study.describer, []
    if describer.texts and not about.words:
        notes.append("No word sets these texts apart.")
    if describer.features.names and about.notable.empty:
        notes.append("No feature differs clearly.")
    if not describer.texts and not study.space.genes:
        notes.append("A column of text would give keywords here.")
    if not describer.features.names:
        notes.append("Columns of numbers, or genes, would be ranked by how far they differ.")
    if about.columns.empty:
        notes.append("A column of categories, such as a batch or a class, would be checked too.")
    elif not about.findings:
        notes.append(about.sentence)
    return " ".join(notes)
