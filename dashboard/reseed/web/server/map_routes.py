"""The routes from which the map component fetches what it draws: coordinates, groups, names and colours."""

from importlib.resources import files
from typing import Any

import numpy as np
from flask import Blueprint, Response, jsonify, request, send_file

from reseed.errors import InputError
from reseed.maps.align import align
from reseed.names.naming import Naming
from reseed.present.colors import Color, category_colors
from reseed.present.level import finer_level
from reseed.present.packing import pack_rows
from reseed.present.scenes import column_values, drawn_clumps, drawn_groups, point_names
from reseed.trust.verdict import Cluster
from reseed.web.server.requests import as_floats, asked_run, blueprint, body, finished_map, finished_runs
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live, Task
from reseed.web.state.named import names_for, naming_on
from reseed.web.state.spec import field_of


def map_routes(hub: Hub) -> Blueprint:
    routes = blueprint("maps")

    def naming(live: Live) -> Naming:
        return naming_on(live, names_for(hub, request.args.get("visitor", ""), live.whole))

    def count() -> int | None:
        return request.args.get("groups", type=int)

    def colors_like(live: Live, clusters: list[Cluster]) -> list[Color]:
        """The colours of the groups of the study that `like` names, or else of this one."""
        other = hub.find(request.args.get("like") or live.name)
        if len(other.study.space) != len(live.study.space):
            raise InputError("These two sweeps are not of the same rows.")
        return other.colors_like_groups(clusters, count())

    @routes.get("/plotly.js")
    def plotly_script() -> Response:
        path = files("plotly") / "package_data" / "plotly.min.js"
        return send_file(str(path), "text/javascript", max_age=86_400)

    @routes.post("/cancel")
    def cancel() -> dict[str, Any]:
        """From a page that is closing, which can wait for no callback."""
        hub.jobs.drop(field_of(body(), "visitor", str, "")[:64], field_of(body(), "tabName", str, "")[:64])
        return {}

    @routes.get("/study/<name>/map")
    def layout(name: str) -> Response:
        """With `only`, the swept rows alone, for a thumbnail. Several `run`s come one after another."""
        live = hub.find(name)
        if len(request.args.getlist("run")) > 1:
            return as_floats(np.concatenate([live.study.layout(run).ravel() for run in finished_runs(live)]))
        study, shown = live.study, finished_map(live)
        return as_floats(study.swept_layout(shown) if "only" in request.args else study.layout(shown))

    @routes.get("/study/<name>/swept")
    def swept(name: str) -> dict[str, Any]:
        study = hub.find(name).study
        return {"rows": pack_rows(np.arange(len(study.space)) if study.swept is None else study.swept)}

    @routes.get("/study/<name>/converging")
    def converging_map(name: str) -> Response:
        """The map so far, or nothing if it is not being fitted."""
        live = hub.find(name)
        run, home = asked_run(live), live.study.settings.home
        progress = hub.jobs.running(live).get(run and Task("fit", run))
        if progress is None or progress.layout is None:
            return as_floats(np.empty(0))
        return as_floats(align(progress.layout, live.study.layout(home if live.has_map(home) else None)))

    @routes.get("/study/<name>/clusters")
    def clusters(name: str) -> Response:
        """A map's own clumps, coloured `by` a column's categories or else like the groups."""
        live = hub.find(name)
        found, by = live.clusters(finished_map(live)), request.args.get("by")
        colors = category_colors(found, live.column(by)) if by else colors_like(live, found)
        return jsonify(drawn_clumps(naming(live).renamed(found), colors))

    @routes.get("/study/<name>/listed")
    def listed(name: str) -> Response:
        """The level of so many `groups`; or with `finer`, the parts into which a later level divides them."""
        live = hub.find(name)
        level = live.level(count(), naming(live))
        if "finer" in request.args:
            return jsonify(drawn_groups(finer_level(live.study, level, naming(live))))
        colors = colors_like(live, level.drawn) if "like" in request.args else None
        return jsonify(drawn_groups(level, colors))

    @routes.get("/study/<name>/names")
    def names(name: str) -> dict[str, Any]:
        live = hub.find(name)
        return point_names(live.study, live.chosen)

    @routes.get("/study/<name>/column")
    def column(name: str) -> dict[str, Any]:
        title = request.args.get("name", "")
        return column_values(title, hub.find(name).column(title))

    return routes
