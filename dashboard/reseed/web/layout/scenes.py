"""Scenes for `MapView`: what it fetches from `server/map_routes.py`, and how it draws that."""

import time
from typing import Any
from urllib.parse import urlencode

from reseed.maps.run import Run
from reseed.present.scenes import Scene, lettering, run_key
from reseed.space import columns_of
from reseed.web.server.requests import FETCHED_TOGETHER_UP_TO
from reseed.web.state.live import Live, Task
from reseed.web.state.named import with_names
from reseed.web.state.visit import OpenMap, Visit

WATCHED_FROM = 2_500  # points; a smaller map is finished before it could be watched
_REST_PER_POINT = 4e-5  # seconds between pictures of a fit, whose drawing competes with it


def source(live: Live, route: str, version: Any = None, **query: Any) -> dict[str, Any]:
    """The browser fetches it once, and again for each new `version`."""
    return {"url": f"study/{live.name}/{route}?{urlencode(query)}", "version": version}


def map_scene(visit: Visit, opened: OpenMap, *, clumps: bool = False) -> Scene:
    """One map, and its own `clumps` if they are wanted. It has no `points` until it is fitted."""
    live, shown = opened.live, opened.shown
    scene = lettering(opened.study, shown) | {"origin": opened.choice}
    key, n = run_key(shown), len(opened.study.space)
    if opened.is_ready:
        if opened.study.placed:
            scene["sketch"] = source(live, "map", run=key, only="swept")
        together = isinstance(shown, Run) and n <= FETCHED_TOGETHER_UP_TO
        return scene | {
            "points": source(live, "map", run=key) | {"together": together},
            "clumps": clumps_source(visit, opened) if clumps else None,
            "judged": live.is_judged(shown),
        }
    fit = visit.hub.jobs.running(live).get(Task("fit", shown)) if isinstance(shown, Run) else None
    if fit and fit.layout is not None and n > WATCHED_FROM:
        moment = int(time.monotonic() / (n * _REST_PER_POINT))
        return scene | {"converging": source(live, "converging", moment, run=key)}
    return scene


def clumps_source(visit: Visit, opened: OpenMap, **colors: Any) -> dict[str, Any]:
    """The clumps that a map draws. `colors` tell their route what to colour them like."""
    live = opened.live
    return with_names(
        visit,
        live,
        source(live, "clusters", live.evidence(opened.shown), run=run_key(opened.shown), **colors),
    )


def groups_scene(visit: Visit, opened: OpenMap, **colors: Any) -> Scene:
    """The groups of a map's study at the view's level, once it has them, for any map of its rows."""
    live = opened.live
    if live.consensus is None:
        return {}
    level = {"groups": visit.count} if visit.count else {}
    return {
        "clusters": with_names(visit, live, source(live, "listed", **level, **colors)),
        "parts": with_names(visit, live, source(live, "listed", **level, finer=True)),
        "listOrigin": opened.all_maps,
    }


def study_scene(opened: OpenMap, color: str = "verdict") -> Scene:
    """What all the maps of a study share. PCA stands in for one that is not ready."""
    live, study = opened.live, opened.study
    column = color.removeprefix("column:")
    return {
        "study": live.name,
        "dimensions": study.settings.tuning.dimensions,
        "names": source(live, "names"),
        "swept": source(live, "swept") if study.placed else None,
        "pictures": study.space.pictures and live.name,
        "standIn": lettering(study, None)
        | {
            "points": source(live, "map", run="pca"),
            "caption": "PCA",
            "origin": {**opened.choice, "method": "pca"},
        },
        "unlabelled": study.describer.telling_labels is None,
        "colorAll": color == "cluster",
        "column": source(live, "column", name=column)
        if color != column and (column in columns_of(study.space) or column in study.describer.features)
        else None,
    }


def sweep_scenes(visit: Visit, opened: OpenMap, *, clumps: bool = False) -> Scene:
    """Every map of the sweep, for the thumbnails, and so that the slider finds them without a round trip."""
    choice = {key: value for key, value in opened.choice.items() if key != "foreign"}
    choice |= {"method": opened.study.settings.method}
    others = [OpenMap(opened.live, run, choice | run._asdict()) for run in opened.study.settings.runs()]
    return {
        "shown": run_key(opened.shown),
        "maps": {run_key(one.shown): map_scene(visit, one, clumps=clumps) for one in [*others, opened]},
    }
