"""What `sweep` and `audit` return."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING
from reseed._util.threads import run_all
from reseed._util.watch import Watch
from reseed.errors import InputError
from reseed.explain.description import Description
from reseed.export.records import cluster_table
from reseed.export.summary import summary_html
from reseed.export.view import View
from reseed.external import ForeignMap, pair, place, read_coordinates
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, check_perplexity, check_seed
from reseed.space import Space, columns_of
from reseed.space.reading import listing
from reseed.space.subset import Chosen
from reseed.study import Study, run_of
from reseed.trust.verdict import Cluster, Contrast

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Maps:
    """The maps of one sweep.

    Wherever a perplexity or seed is left out, the perplexity nearest 30 and the first seed are meant.
    One that is not part of the sweep is computed on demand.
    """

    def __init__(self, study: Study, threads: int, foreign: ForeignMap | None = None) -> None:
        self._study, self._threads, self._foreign = study, threads, foreign

    @property
    def space(self) -> Space:
        return self._study.space

    @property
    def perplexities(self) -> tuple[float, ...]:
        return self._study.settings.perplexities

    @property
    def seeds(self) -> tuple[int, ...]:
        return self._study.settings.seeds

    @property
    def warnings(self) -> list[str]:
        """What was changed to suit the data, and anything that kept the maps from being cached."""
        cache = self._study.sweep.cache
        return [
            *self._study.settings.warnings,
            *([cache.problem] if cache and cache.problem else []),
            *(self._foreign.warnings if self._foreign else ()),
        ]

    def layout(self, perplexity: float | None = None, seed: int | None = None) -> Floats:
        """One map, n x 2, turned to face the same way as the others."""
        return self._study.layout(self._run(perplexity, seed)).copy()

    def __repr__(self) -> str:
        method = METHODS[self._study.settings.method]
        grid = f"{len(self.perplexities)} x {len(self.seeds)}"
        return f"<{type(self).__name__}: {grid} {method} maps of {self.space!r}>"

    def _run(self, perplexity: float | None, seed: int | None) -> Run | ForeignMap:
        if self._foreign and perplexity is None and seed is None:
            return self._foreign
        settings = self._study.settings
        if perplexity is not None:
            perplexity = check_perplexity(perplexity, len(self._study.core.space), settings.method)
        return Run(
            perplexity or settings.home.perplexity, settings.home.seed if seed is None else check_seed(seed)
        )

    def _finish(self, run: Run, watch: Watch) -> None:
        self._study.sweep.compute(run, watch)

    def _fill(self, runs: Iterable[Run], progress: Callable[[int, int], object] | None = None) -> None:
        if missing := [run for run in runs if run not in self._study.finished]:
            run_all(self._finish, missing, self._threads, progress)


class Audit(Maps):
    """The maps of one sweep, with verdicts."""

    @property
    def swept(self) -> Ints:
        """The rows that were swept and judged: all of them, unless `sweep_rows` was given."""
        return np.arange(len(self.space)) if self._study.swept is None else self._study.swept.copy()

    def consensus(self) -> list[Cluster]:
        """One list of clusters from all the maps, each judged once and followed by those inside it."""
        with threadpool_limits(1, user_api="blas"):
            return self._study.consensus()

    def contrast(self, a: Any, b: Any) -> Contrast:
        """Whether a gap in the full space separates two groups, each given as to `judge`."""
        return self._study.contrast(*(_row_numbers(rows, len(self.space)) for rows in (a, b)))

    def describe(self, rows: Any, against: Any = None) -> Description:
        """What sets a group apart from the rest, or from the group `against`. Give each as to `judge`."""
        others = None if against is None else _row_numbers(against, len(self.space))
        return self._study.describer.describe(_row_numbers(rows, len(self.space)), others)

    def clusters(self, perplexity: float | None = None, seed: int | None = None) -> list[Cluster]:
        """The clusters that one map shows, each with its verdict. One may lie inside another."""
        return self._study.clusters(self._ready(perplexity, seed))

    def judge(self, rows: Any, perplexity: float | None = None, seed: int | None = None) -> Cluster:
        """The verdict on any group: row numbers, or one boolean for each row.

        Name the map in which the group was picked, because that map is not counted as evidence.
        """
        return self._study.judge(_row_numbers(rows, len(self.space)), self._ready(perplexity, seed))

    def with_map(self, coordinates: Any) -> "Audit":
        """This audit, with a map made elsewhere as the one meant when no perplexity or seed is given.

        `coordinates` is an n x 2 array, a DataFrame, a path, or what the source calls a map of its own:
        "X_umap", or two columns as ("x", "y"). Rows are paired by label if both sides have labels, and
        otherwise by order. The map's clusters are judged against the whole sweep.
        """
        space = self.space
        paired = pair(read_coordinates(coordinates, space), space)
        if len(paired.rows) < len(space):
            row = int(np.setdiff1d(np.arange(len(space)), paired.rows)[0])
            raise InputError(
                f"Only {len(paired.rows):,} of the audit's {len(space):,} rows are on {paired.name}, which "
                f"lacks row {row}{f' ({space.labels[row][:30]!r})' if space.labels else ''}. A map is judged "
                "against a sweep of its own rows: audit those, as in reseed.audit(space.take(rows))."
            )
        foreign = place(paired, paired.rows, space.prepared, self._study.settings.metric)
        for text in foreign.warnings:
            warnings.warn(text, stacklevel=2)
        return Audit(self._study, self._threads, foreign)

    def to_frame(self) -> pd.DataFrame:
        """One row for each cluster in each map of the sweep."""
        found: dict[Run, list[Cluster]] = {}
        runs = sorted(self._study.settings.runs())
        run_all(lambda run, _: found.update({run: self._study.clusters(run)}), runs, self._threads)
        return cluster_table({run: found[run] for run in runs})

    def plot(
        self,
        perplexity: float | None = None,
        seed: int | None = None,
        *,
        color: str = "verdict",
        selection: Any = None,
        grid: bool = False,
    ) -> "Figure":
        """A matplotlib figure of one map with its verdicts, or with `grid` of all the sweep's maps.

        `color` is "verdict", "cluster", a column or a feature. `selection` lights rows, given as to `judge`.
        """
        with IMPORTING:
            from reseed.export.pictures import grid_picture, map_picture

        names = [*columns_of(self.space), *self._study.describer.features.names]
        choices = {name: f"column:{name}" for name in names}
        choices |= {"verdict": "verdict", "cluster": "cluster"}
        if not isinstance(color, str) or color not in choices:
            raise InputError(f"The color must be one of {listing(list(choices), most=12)}.")
        rows = None if selection is None else _row_numbers(selection, len(self.space), may_be_empty=True)
        view = self._view(perplexity, seed)
        view = replace(view, color=choices[color], selection=rows if rows is not None and len(rows) else None)
        figure = grid_picture(view) if grid else map_picture(view)
        # A notebook shows a figure by itself only once pyplot has been used.
        figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
        return figure

    def _repr_html_(self) -> str:
        return summary_html(self._view(None, None))

    def _view(self, perplexity: float | None, seed: int | None) -> View:
        everything = Chosen(np.arange(len(self.space)), "all rows")
        return View(self.space, everything, self._study, self._ready(perplexity, seed))

    def _finish(self, run: Run, watch: Watch) -> None:
        self._study.finish(run, watch)

    def _ready(self, perplexity: float | None, seed: int | None) -> Run | ForeignMap:
        run = self._run(perplexity, seed)
        self._fill(self._study.settings.runs(run_of(run)))
        return run


def _png(figure: "Figure") -> tuple[bytes, dict[str, int]]:
    with IMPORTING:
        from reseed.export.figures import render

    return render(figure, "png"), {"width": 760}


def _row_numbers(rows: Any, n: int, *, may_be_empty: bool = False) -> Ints:
    chosen = np.asarray(
        list(rows) if isinstance(rows, Iterable) and not isinstance(rows, np.ndarray) else rows
    )
    if chosen.dtype == bool:
        if chosen.shape != (n,):
            raise InputError(
                f"A mask needs one value for each of the {n:,} rows, but this has {chosen.size:,}."
            )
        chosen = np.flatnonzero(chosen)
    if chosen.size == 0:
        if may_be_empty:
            return np.empty(0, np.int64)
        raise InputError("The group is empty: give at least one row.")
    if chosen.dtype.kind not in "iu" or chosen.ndim != 1:
        raise InputError("Give the group as a list of row numbers, or as one boolean for each row.")
    if (outside := chosen[(chosen < 0) | (chosen >= n)]).size:
        raise InputError(f"There is no row {outside[0]}: rows are numbered from 0 to {n - 1:,}.")
    return np.unique(chosen).astype(np.int64)
