"""The compared maps: each one's controls above it, its scene, and its scores below."""

from typing import Any

import htpy as h
from dash import html

from reseed.compare.quality import Quality
from reseed.errors import InputError
from reseed.maps.settings import setting_word
from reseed.present.contract.keys import PROGRESS
from reseed.present.panels.clusters import check_title
from reseed.present.panels.groups import clumps_headline
from reseed.present.panels.markup import does, flag, menu, shorten
from reseed.present.scenes import Scene, run_key
from reseed.study import run_of
from reseed.web.layout.components import MapView
from reseed.web.layout.controls import METHOD_NAMES, attributes
from reseed.web.layout.panel import EVERY_KEY, Reply, panel
from reseed.web.layout.scenes import clumps_source, groups_scene, map_scene, source, study_scene
from reseed.web.pages.compare import choices, measures, spaces
from reseed.web.pages.compare.choices import SLOTS, TWIN
from reseed.web.pages.compare.shepard import shepard_plot
from reseed.web.pages.compare.tuning import describe
from reseed.web.state.against import partners_of, second_space
from reseed.web.state.visit import OpenMap, Visit

CLUMPS = "clumps"
"""The colouring by which each map shows its own clumps, and not the groups."""
_SLIDERS_ICON = "M3 5h7M13 5h2M3 13h2M8 13h7M11.5 3v4M6.5 11v4"


def layout() -> list[html.Section]:
    """A card shows once its header is filled."""
    return [
        html.Section(
            [html.Header(id=f"{slot}-head"), MapView(slot), html.Footer(id=f"{slot}-foot")],
            className="panel compare-card",
            **attributes(aria_label=slot.replace("-", " ")),
        )
        for slot in (*SLOTS, TWIN)
    ]


def scenes(visit: Visit) -> dict[str, Scene]:
    drawn = {}
    for slot, choice in choices.shown(visit).items():
        try:
            drawn[slot] = _scene(visit, slot, visit.maps.get(slot) or choices.open_map(visit, choice))
        except InputError as error:
            drawn[slot] = {"message": str(error)}
    return drawn


def usual_color(visit: Visit) -> str:
    return spaces.MOVED if visit.compares else "verdict"


def _scene(visit: Visit, slot: str, opened: OpenMap) -> Scene:
    """One choice of colour holds for all the maps. Where it means something else, they show no groups."""
    color, first, live = (
        visit.view.color if visit.view.only("color") else usual_color(visit),
        visit.main,
        opened.live,
    )
    scene = study_scene(opened, color) | map_scene(visit, opened)
    notes = ["Gaussian noise with the mean and covariance of A"] * (slot == TWIN)
    if len(scene.get("axisTitles", ())) > 2:
        shares = ", ".join(f"{share:.1%}" for share in opened.study.sweep.components().explained)
        notes, scene["axisTitles"] = (
            [*notes, f"PC 1 to 3 hold {shares} of variance"],
            ["PC 1", "PC 2", "PC 3"],
        )
    notes += describe(opened.choice.get("tuning", {}))
    if color in measures.RELIABILITY and opened.is_ready:
        title, measure = measures.RELIABILITY[color]
        try:
            notes.append(f"{title}: {measure(live, run_of(opened.shown)).mean():.0%} on average")
            scene["column"] = source(live, f"compare/{color}", run=run_key(opened.shown))
        except InputError as error:
            notes.append(str(error))
    if not scene["column"] and color not in (*measures.RELIABILITY, spaces.MOVED):
        scene |= _clusters(visit, slot, opened, color)
    if visit.compares:
        scene |= spaces.scene_of(visit, opened, scene, color)
    return scene | {
        "caption": " · ".join(notes) if opened.is_ready else scene["caption"],
        "neighbors": source(live, "compare/neighbors") if live.home_is_fitted else None,
        "metric": opened.study.settings.metric,
        "legend": opened is first and "compare-legend",
        "findsPoint": True,
    }


def _clusters(visit: Visit, slot: str, opened: OpenMap, color: str) -> Scene:
    """Every map draws the groups of map A, unless it is of other vectors, or its own clumps are asked for."""
    first = visit.main
    if slot == TWIN:  # noise has no groups to speak of, and its clumps are the lesson
        clumps = clumps_source(visit, opened) if opened.is_ready else None
        return {"clusters": clumps, "clumps": clumps}
    if color == CLUMPS:
        if not opened.is_ready or first.live.consensus is None:
            return {}
        clumps = clumps_source(visit, opened, like=first.live.name, groups=visit.count or "")
        return {"clusters": clumps, "clumps": clumps}
    if visit.compares and opened is not first:
        drawn = groups_scene(visit, opened, like=first.live.name) if first.live.consensus is not None else {}
    else:
        drawn = groups_scene(visit, first)
    return drawn | {"colorAll": color == "first"}


@panel("compare-actions", keys=EVERY_KEY, alone=False)
def controls(visit: Visit) -> Reply:
    """The toolbar's buttons, and every card's header."""
    listed, shown, twin = (
        choices.listed(visit.view),
        choices.shown(visit),
        visit.view.twin,
    )
    usual = choices.USUAL[len(listed) :]
    adds = does(**choices.changes(visit.view, len(listed), usual[0])) if usual else {}
    buttons = [
        h.button(adds, disabled=twin or not usual)["+ Add a map"],
        h.button(
            does(view={"twin": None if twin else True}, leavesTwin=twin),
            title="Put map A beside a Gaussian with the same mean and covariance",
            aria_pressed=flag(twin),
        )["✓ Noise twin" if twin else "Noise twin"],
    ]
    second = h.button(
        does(showsSecond=True), title="Compare with another embedding", aria_pressed=flag(visit.compares)
    )["✓ Second space…" if visit.compares else "Second space…"]
    heads = {f"{slot}-head": slot in shown and _head(visit, slot, len(shown) > 2) for slot in (*SLOTS, TWIN)}
    return Reply([not visit.compares and buttons, second], fills=heads)


def _head(visit: Visit, slot: str, removable: bool) -> h.Node:
    if slot == TWIN:
        return [h.b(".compare-letter")["Noise twin"], h.span(".muted")["mapped with the settings of A"]]
    if visit.compares and slot != SLOTS[0]:
        return [
            h.b(".compare-letter")["B"],
            h.span(".muted")["mapped with the settings of A, and turned to face it"],
        ]
    name, place, listed = slot.replace("-", " "), SLOTS.index(slot), choices.listed(visit.view)
    method, tuning = choices.method_of(listed[place]), choices.tuning_of(listed[place])

    def changes(patch: dict[str, Any] | None) -> dict[str, Any]:
        return does(**choices.changes(visit.view, place, patch))

    def choose(key: str, word: str, texts: dict[Any, str], chosen: Any) -> h.Element:
        return menu(
            f"{name}: {word}",
            [(text, value == chosen, changes({key: value})) for value, text in texts.items()],
        )

    def button(kind: str, title: str, effects: dict[str, Any], **more: Any) -> h.Element:
        return h.button(f".quiet.{kind}", effects, title=title, aria_label=f"{name}: {title}", **more)

    try:
        opened = choices.open_map(visit, listed[place])
        run, settings = run_of(opened.shown), opened.study.settings
    except InputError:
        run = None
    runs = None
    if run:
        word = setting_word(settings.method)
        runs = h.div(".run")[
            choose(
                "perplexity", word, {one: f"{word} {one}" for one in settings.perplexities}, run.perplexity
            ),
            tuning.get("start") != "pca"
            and choose("seed", "seed", {s: f"seed {s}" for s in settings.seeds}, run.seed),
        ]
    solid = tuning.get("dimensions") == 3
    turned = changes({"tuning": {"dimensions": None if solid else 3}})
    icon = h.svg(viewBox="0 0 18 18")[h.path(d=_SLIDERS_ICON)]
    return [
        h.b(".compare-letter")[slot[-1]],
        choose("method", "method", METHOD_NAMES, method),
        runs,
        button("solid", "3-D", turned, aria_pressed=flag(solid))["3-D"],
        method != "pca" and button("icon", "Settings", does(local={"about": place}, opens="tuning"))[icon],
        removable and button("icon", "Remove", changes(None))["×"],
    ]


@panel(
    "compare-scores",
    keys=(*EVERY_KEY, "-column", PROGRESS),
    refuse=lambda error: Reply(fills={f"{slot}-foot": None for slot in (*SLOTS, TWIN)}),
)
def scores(visit: Visit) -> Reply:
    """Every card's footer."""
    if visit.compares:
        titles = partners_of(visit.space, second_space(visit.hub, visit.view)).titles
        feet = {
            slot: _space_foot(visit, title, one)
            for title, (slot, one) in zip(titles, visit.maps.items(), strict=True)
        }
    else:
        feet = {slot: _foot(visit, slot, opened) for slot, opened in visit.maps.items()}
    return Reply(fills={f"{slot}-foot": feet.get(slot) for slot in (*SLOTS, TWIN)})


def _groups_headline(visit: Visit, opened: OpenMap) -> str:
    live = opened.live
    return "Looking for groups…" if live.consensus is None else live.level(visit.count).headline


def _space_foot(visit: Visit, title: str, opened: OpenMap) -> h.Node:
    study = opened.study
    facts = f"{study.space.shape[1]:,}-d · {check_title('cosine', study.settings)}"
    return h.div[h.h2[shorten(title, 50)], h.p(".muted")[f"{facts} · {_groups_headline(visit, opened)}"]]


def _foot(visit: Visit, slot: str, opened: OpenMap) -> h.Node:
    own_clumps = slot == TWIN or visit.view.color == CLUMPS
    headline = clumps_headline(opened.clusters) if own_clumps else _groups_headline(visit, visit.main)
    live, run = opened.live, run_of(opened.shown)
    values = measures.quality(live, run)._asdict() if opened.is_ready else {}
    basis = f" {measures.basis(live)}" if values else ""
    terms = [
        h.div(title=measures.MEASURES[name][1] + basis, data_measure=name)[
            h.dt[measures.MEASURES[name][0]], h.dd[measures.score(values[name], name) if values else "–"]
        ]
        for name in Quality._fields
    ]
    enlarge = h.button(
        does(view={"tab": "distances"}, reveals="compare-side"),
        title="Shepard plot: click to enlarge",
        aria_label=f"{slot.replace('-', ' ')}: Shepard plot",
    )
    return [
        h.div[h.h2[headline], h.dl[terms]],
        bool(values) and enlarge[shepard_plot(live, run, most=600)],
    ]
