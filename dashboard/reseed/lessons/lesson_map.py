"""One map of a lesson, computed by the same engine as Explore's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.aside import aside
from reseed._util.matrices import dense
from reseed.errors import InputError
from reseed.lessons.forces import divergence
from reseed.lessons.recipe import Data, Recipe
from reseed.lessons.sne import fit_sne
from reseed.lessons.toys import POSITION
from reseed.maps.align import align
from reseed.maps.cache import MapCache
from reseed.maps.graph import Graph
from reseed.maps.run import Run
from reseed.maps.settings import Tuning, settings_for
from reseed.maps.tsne.affinity import joint_probabilities, neighbors_needed
from reseed.maps.tsne.descent import descend, random_start
from reseed.space import Space
from reseed.space.geometry import as_points
from reseed.study import Study

StudyOf = Callable[[Data], Study]
"""Gives the usual sweep of some data. A server passes its own, so that no map is fitted twice."""
_SINGLE_STEPS, _STEPS_PER_FRAME = 24, 8


class Frame(NamedTuple):
    step: int
    layout: Floats


@dataclass(frozen=True, eq=False)
class LessonMap:
    recipe: Recipe
    layout: Floats
    """The map, or for the method "original" the vectors themselves."""
    point: int = 0
    """The point whose neighbours, springs or cells are shown."""

    @property
    def space(self) -> Space:
        return self.recipe.data.space

    @property
    def run(self) -> Run:
        return run_of(self.recipe)

    @property
    def points(self) -> Floats:
        """The vectors, so that plain distance follows the metric. Euclidean ones keep their units."""
        cosine = self.recipe.data.metric == "cosine"
        return dense(as_points(self.space.prepared, "cosine") if cosine else self.space.prepared)

    @property
    def truth(self) -> str | None:
        return self.recipe.data.truth

    @property
    def groups(self) -> list[Ints]:
        """The rows of each true group. Data without groups is one group."""
        if self.truth in (None, POSITION):
            return [np.arange(len(self.space))]
        return list(self.space.metadata.groupby(self.truth, observed=True).indices.values())  # type: ignore[arg-type]

    def joint(self) -> Floats:
        return _joint(self.recipe)


def own_study(data: Data, cache: MapCache | None = None) -> Study:
    settings = settings_for(len(data.space), metric=data.metric, tuning=data.tuning)
    return Study(data.space, settings, cache=cache)


def run_of(recipe: Recipe) -> Run:
    """A perplexity cannot exceed the number of other points. Titles give the one that is used."""
    perplexity = min(recipe.perplexity, len(recipe.data.space) - 1)
    return Run(int(perplexity) if perplexity == int(perplexity) else perplexity, recipe.seed)


def _graph(recipe: Recipe) -> Graph:
    return Graph(as_points(dense(recipe.data.space.prepared), recipe.data.metric), 1)


def _joint(recipe: Recipe) -> Floats:
    perplexity = run_of(recipe).perplexity
    neighbors = _graph(recipe).neighbors(neighbors_needed(perplexity, len(recipe.data.space)))
    return joint_probabilities(neighbors, perplexity).toarray()


def _descent(graph: Graph, recipe: Recipe, **options: Any) -> list[Frame]:
    start = random_start(len(recipe.data.space), 2, recipe.seed)
    affinities = graph.affinities(run_of(recipe).perplexity)
    steps = descend(affinities, start, Tuning(steps=recipe.steps), **options)
    return [Frame(0, start), *(Frame(*step) for step in steps)]


def make_map(recipe: Recipe, study_of: StudyOf = own_study) -> LessonMap:
    if recipe.method == "original":
        if recipe.data.space.prepared.shape[1] < 2:
            raise InputError("The original shape needs at least two dimensions.")
        return LessonMap(recipe, dense(recipe.data.space.prepared))
    study = study_of(recipe.data)
    if recipe.method == "pca":
        return LessonMap(recipe, study.layout(None))
    if recipe.is_judged:
        return LessonMap(recipe, study.layout(run_of(recipe)))
    if recipe.method == "sne":
        layout = aside((joint := _joint(recipe)).nbytes, fit_sne, joint, recipe.seed)
    else:
        layout = _descent(_graph(recipe), recipe)[-1].layout
    return LessonMap(recipe, align(layout, study.layout(run_of(recipe))))


def film(drawn: LessonMap) -> list[Frame]:
    """The descent that ends in the map: each of the first steps, and then every few."""
    *frames, last = _descent(_graph(drawn.recipe), drawn.recipe, every=1)
    shown = [frame for frame in frames if frame.step < _SINGLE_STEPS or frame.step % _STEPS_PER_FRAME == 0]
    turn = np.linalg.lstsq(last.layout - last.layout.mean(axis=0), drawn.layout)[0]
    return [Frame(step, layout @ turn) for step, layout in (*shown, last)]


def film_rows(drawn: LessonMap, every: int = 1) -> Floats:
    """A row for `every` so many frames of the film, and for its last: the step, the cost, then the map."""
    joint, (*frames, last) = drawn.joint(), film(drawn)
    rows = [[step, divergence(joint, one), *one.ravel()] for step, one in (*frames[::every], last)]
    return np.array(rows, np.float32)
