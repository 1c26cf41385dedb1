"""What a site's script gets in place of a server: the parts of a lesson's page, made ahead for each setting.

One data file has many *pieces*, each packed by itself so that a browser unpacks only what it shows:

    index     for each setting, its `board` and any fills of its own
    board     for each point that can be chosen the text, and for each map in focus the scenes and the side
    the rest  `resources` and `films` that scenes name, and the `evidence` on a map's clumps

`assets/pages/site/site.js` reads them.
"""

import base64
import gzip
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import htpy as h
import numpy as np
from scipy.spatial import KDTree

from reseed._util.arrays import Floats
from reseed._util.watch import Watch
from reseed.lessons.demo import Demo, set_up
from reseed.lessons.lesson import Lesson
from reseed.lessons.lesson_map import LessonMap, StudyOf, film_rows, make_map, run_of
from reseed.lessons.recipe import Data, Recipe
from reseed.maps.cache import content_hash
from reseed.maps.run import Run
from reseed.present.lessons import board, text
from reseed.present.lessons.controls import controls
from reseed.present.origin import Origin
from reseed.present.packing import pack_rows
from reseed.present.panels import evidence
from reseed.present.scenes import Scene, drawn_clumps, run_key
from reseed.space import columns_of
from reseed.space.categories import categories_of
from reseed.study import Study
from reseed.trust.verdict import Cluster

_MAP_DIGITS, _THUMBNAIL_STEPS, _FILM_STEPS = 4, 250, 400  # how finely each is placed, across its width
_MOST_LABELS = 30  # of a legend, whose rows are judged ahead
_ELSEWHERE = "Reseed itself shows every map of the sweep at full size."


def as_html(*nodes: h.Node) -> str:
    return str(h.fragment[nodes])


def _filled(fills: Mapping[str, h.Node]) -> dict[str, str]:
    return {id: as_html(content) for id, content in fills.items()}


class Recording:
    """The pieces of one data file."""

    def __init__(self, study_of: StudyOf, watch: Watch) -> None:
        self._study_of, self._watch = study_of, watch
        self.frames_apart = 1
        """Films are most of a file's size, so one with many keeps only some of their frames."""
        self._pieces: dict[str, str] = {}
        self._names: dict[object, str] = {}
        self._map_of = cache(lambda recipe: make_map(recipe, study_of))
        self._clumps, self._thumbnails = cache(self._judge), cache(self._column)

    def finished(self, index: dict[str, Any]) -> dict[str, str]:
        return self._pieces | {"index": _packed(index)}

    def swept(self, data: Data, first: Run | None = None) -> Study:
        study = self._study_of(data)
        for run in study.settings.runs(first):
            study.finish(run, self._watch)
        return study

    def board(
        self, lesson: Lesson, choices: Mapping[str, Any], most_points: int, *, is_quiz: bool = False
    ) -> str:
        """Record a lesson at one setting, and return the name of its piece."""
        return self._piece(
            (lesson, *choices.values()), lambda: self._board(lesson, choices, most_points, is_quiz)
        )

    def _piece(self, key: object, make: Callable[[], dict[str, Any]]) -> str:
        if key not in self._names:
            content = _packed(make())
            self._names[key] = name = str(len(self._pieces))
            self._pieces[name] = content
        return self._names[key]

    def _board(
        self, lesson: Lesson, choices: Mapping[str, Any], most_points: int, is_quiz: bool
    ) -> dict[str, Any]:
        self._watch(0, None)
        demo = set_up(lesson, choices, self._map_of)
        points, nearest = _offered_points(demo, most_points)
        texts, resources = [], dict[str, Any]()
        for point in points:
            pointed = set_up(lesson, {**choices, "point": point}, self._map_of)
            fills = text.texts(pointed) | {"lesson-takeaway": text.takeaway(pointed, is_quiz=is_quiz)}
            fills["lesson-controls"] = [controls(pointed, points), _point_note(points, nearest)]
            drawings = [board.sent(board.name_of(one, "annotations")) for one in pointed.maps]
            texts.append({"fills": _filled(fills), "annotations": drawings})
            resources |= board.pictures(pointed)
        needs, films = [], {}
        for index, one in enumerate(demo.maps):
            resources[board.name_of(one, "points")] = _rounded(resources[board.name_of(one, "points")])
            if one.recipe.show == "film":
                films[index] = f"film {board.name_of(one, 'points')}"
        # All the settings share the labels and the colours.
        for name in [name for name in resources if name.startswith(("names", "column"))]:
            needs.append(self._piece(name, partial(dict, resources={name: resources.pop(name)})))
        foci: Sequence[int | None] = demo.judged() or (None,)
        sides = [self._side(demo, focus, films, needs) for focus in foci]
        return {
            "texts": texts,
            "nearest": nearest,
            "sides": sides,
            "needs": list(dict.fromkeys(needs)),
            "resources": resources,
            "films": {
                name: _film(film_rows(demo.maps[index], self.frames_apart)) for index, name in films.items()
            },
        }

    def _side(
        self, demo: Demo, focus: int | None, films: Mapping[int, str], needs: list[str]
    ) -> dict[str, Any]:
        """The scenes and the side panel with one map in focus. The pieces that they name join `needs`."""
        judged: dict[int, Scene] = {}
        for index in demo.judged(focus):
            one = demo.maps[index]
            piece = self._piece((one.recipe.data, _shown(one.recipe)), partial(self._verdicts, one))
            origin = {"key": run_key(_shown(one.recipe)), "piece": piece}
            judged[index] = {"origin": origin, "clumps": board.sent(_clumps_name(one))}
            needs.append(piece)
        fills = board.no_side(demo) | {"lesson-focus": None}
        if focus is None:
            invitation = ""
        else:
            one, clumps = demo.maps[focus], {index: self._clumps(demo.maps[index].recipe) for index in judged}
            study = self._study_of(one.recipe.data)
            for perplexity in board.thumbnails(one, study.settings).perplexities:
                piece, column = self._thumbnails(one.recipe.data, perplexity)
                judged[focus].setdefault("maps", {}).update(column)
                needs.append(piece)
            fills = board.side(demo, clumps, study.settings, judged[focus]["origin"], _ELSEWHERE)
            fills["lesson-focus"] = h.b[text.title_of(demo, focus)]
            invitation = as_html(evidence.invitation(study))
        sources = {index: board.sent(name) for index, name in films.items()}
        scenes = board.scenes(demo, judged, sources)
        return {"focus": focus, "scenes": scenes, "fills": _filled(fills), "invitation": invitation}

    def _judge(self, recipe: Recipe) -> list[Cluster]:
        return self.swept(recipe.data, _shown(recipe)).clusters(_shown(recipe))

    def _verdicts(self, one: LessonMap) -> dict[str, Any]:
        """A map's clumps, and the evidence on those and on the groups that its legend selects."""
        data, clumps = one.recipe.data, self._clumps(one.recipe)
        study = self.swept(data, _shown(one.recipe))

        def labels() -> dict[str, Any]:
            found = board.has_groups(one) and categories_of(columns_of(one.space)[str(one.truth)])
            names, codes = found or ([], np.empty(0))
            judged = [
                replace(study.judge(np.flatnonzero(codes == code), None), name=name)
                for code, name in enumerate(names[:_MOST_LABELS])
            ]
            return {"evidence": _evidence(judged, Origin(study, None, str(one.truth)))}

        return {
            "resources": {_clumps_name(one): drawn_clumps(clumps, board.clump_colors(one, clumps))},
            "evidence": _evidence(clumps, Origin(study, _shown(one.recipe))),
            "sweep": self._piece(data, labels),
        }

    def _column(self, data: Data, perplexity: float) -> tuple[str, dict[str, Scene]]:
        """The thumbnails at one perplexity: their piece, and their scenes."""
        study, resources, scenes = self.swept(data), {}, dict[str, Scene]()
        for run in (Run(perplexity, seed) for seed in study.settings.seeds):
            numbers = _on_grid(study.layout(run), _THUMBNAIL_STEPS)[1]
            resources[name := f"thumbnail {content_hash(numbers)[:16]}"] = numbers
            scenes[run_key(run)] = {"points": board.sent(name)}
        return self._piece((data, perplexity), lambda: {"resources": resources}), scenes


def _shown(recipe: Recipe) -> Run | None:
    return None if recipe.method == "pca" else run_of(recipe)


def _clumps_name(one: LessonMap) -> str:
    return f"clumps {board.name_of(one, 'points')}"


def _evidence(clusters: Sequence[Cluster], origin: Origin) -> dict[str, list[str]]:
    return {
        pack_rows(one.members): [
            as_html(evidence.verdict(one, origin, one.overlaps)),
            as_html(evidence.checks(one, origin)),
        ]
        for one in clusters
    }


def _offered_points(demo: Demo, most: int) -> tuple[list[int], list[int]]:
    """The points that can be chosen, and for every point the place among those of the nearest on the map."""
    if demo.pointed is None:
        return [0], [0]
    layout = demo.pointed.layout[:, :2]
    points = np.linspace(0, len(layout) - 1, min(most, len(layout))).round().astype(int)
    nearest = KDTree(layout[points]).query(layout)[1]
    nearest[points] = np.arange(len(points))
    return points.tolist(), nearest.tolist()


def _point_note(points: Sequence[int], nearest: Sequence[int]) -> h.Node:
    told = f"A click goes to the nearest of the {len(points)} points that were computed ahead."
    return len(points) < len(nearest) and h.span(".muted")[told]


def _rounded(numbers: Sequence[float]) -> list[float]:
    width = float(np.ptp(np.array(numbers))) or 1.0
    return np.round(numbers, _MAP_DIGITS - int(np.floor(np.log10(width)))).tolist()


def _on_grid(layout: Floats, steps: int) -> tuple[float, list[int]]:
    """A unit, and the map about its mean in whole numbers of that unit."""
    unit = float(np.ptp(layout, axis=0).max()) / steps or 1.0
    return unit, np.rint((layout - layout.mean(axis=0)) / unit).astype(int).ravel().tolist()


def _film(rows: Floats) -> list[list[float]]:
    """Each frame's step, cost and unit, and then its points' moves since the last one, which pack well."""
    units, places = zip(*(_on_grid(row[2:].reshape(-1, 2), _FILM_STEPS) for row in rows), strict=True)
    moves = np.diff(places, axis=0, prepend=0).tolist()
    return [
        [int(row[0]), round(float(row[1]), 3), float(f"{unit:.4g}"), *own]
        for row, unit, own in zip(rows, units, moves, strict=True)
    ]


def _packed(value: Any) -> str:
    content = json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
