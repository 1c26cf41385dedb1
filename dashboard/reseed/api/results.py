"""What `sweep` and `audit` return. Row i of every result is row i of the source.

A study holds only the rows that can be mapped, as its points. This is where the two numberings meet.
"""

import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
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
from reseed.added.joining import joined, load_like
from reseed.errors import InputError
from reseed.explain.breakdown import bins_of, counts_of, trends_of
from reseed.explain.columns import column_named
from reseed.explain.description import Description
from reseed.explain.sentences import of_trend
from reseed.export.added import new_row_table, saved_names, shift_table, with_rows
from reseed.export.by_column import label_table
from reseed.export.corrections import copies_in, doubts_in
from reseed.export.findings import findings
from reseed.export.records import cluster_table
from reseed.export.snapshot import Snapshot
from reseed.export.summary import for_a_notebook
from reseed.export.tables import free_heading
from reseed.export.writers import as_records
from reseed.external import ForeignMap, pair, place, read_coordinates
from reseed.maps.cache import content_hash
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, check_perplexity, check_seed
from reseed.names.store import NameStore
from reseed.space import Space, columns_of
from reseed.space.categories import FEW_VALUES
from reseed.space.reading import listing
from reseed.space.subset import Chosen
from reseed.study import Study, run_of
from reseed.study.labels import MOST_LABELS, Labelling
from reseed.trust.verdict import Cluster, Contrast, regrouped

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Maps:
    """The maps of one sweep.

    Wherever a perplexity or seed is left out, the perplexity nearest 30 and the first seed are meant.
    One that is not part of the sweep is computed on demand.
    """

    def __init__(self, space: Space, study: Study, threads: int, foreign: ForeignMap | None = None) -> None:
        self._space, self._rows = space, space.mappable
        self._study, self._threads, self._foreign = study, threads, foreign
        self._listed: dict[str, Cluster] = {}
        """The clusters that `groups` and `consensus` have given, by a hash of their rows."""

    @property
    def space(self) -> Space:
        return self._space

    @property
    def perplexities(self) -> tuple[float, ...]:
        return self._study.settings.perplexities

    @property
    def seeds(self) -> tuple[int, ...]:
        return self._study.settings.seeds

    @property
    def warnings(self) -> list[str]:
        """What was changed to suit the data, and anything that kept the maps from being cached."""
        cache, left_out = self._study.sweep.cache, len(self.space.unmapped)
        unmapped = (
            f"{left_out:,} of the {len(self.space):,} rows cannot be mapped, for values that are missing or "
            "not finite. They keep their numbers, and are in no cluster."
        )
        return [
            *([unmapped] if left_out else []),
            *self._study.warnings,
            *([cache.problem] if cache and cache.problem else []),
            *(self._foreign.warnings if self._foreign else ()),
        ]

    def layout(self, perplexity: float | None = None, seed: int | None = None) -> Floats:
        """One map, turned to face the same way as the others.

        Args:
            perplexity: The map's. By default, the sweep's that is nearest 30.
            seed: The map's. By default, the sweep's first.

        Returns:
            An n x 2 array. A row that is not mapped has NaN.
        """
        points = self._study.layout(self._run(perplexity, seed))
        layout = np.full((len(self.space), points.shape[1]), np.nan, points.dtype)
        layout[self._rows] = points
        return layout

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
    """The maps of one sweep, with verdicts.

    A group is given as row numbers, or as one boolean for each row. Rows that are not mapped are left out.
    """

    @property
    def swept(self) -> Ints:
        """The rows that were swept and judged: all that can be mapped, unless `sweep_rows` was given."""
        return self._rows[slice(None) if self._study.swept is None else self._study.swept].copy()

    def groups(self, count: int | None = None) -> list[Cluster]:
        """One flat list of groups, each with its name and verdict.

        Args:
            count: How many there are to be. By default, as many as the page lists at first.

        Returns:
            Disjoint groups that hold every mapped row. Those of a higher count lie inside those of a lower.
        """
        with threadpool_limits(1, user_api="blas"):
            return self._noted(self._study.groups(count))

    def table(self, count: int | None = None) -> pd.DataFrame:
        """Each row's group and place, with the source's rows and index, to join to the source.

        Args:
            count: As for `groups`.

        Returns:
            `cluster`, the group's place in that list, `cluster_name`, `cluster_kind`, `map_x` and `map_y`.
            They are missing for a row that is not mapped. A heading that the source has too becomes
            `reseed_cluster` or the like, so that the two can be joined.
        """
        with threadpool_limits(1, user_api="blas"):
            found = findings(self._snapshot(None, None, count))
        if (index := self.space.index) is not None and index.has_duplicates:
            advice = "so `join` would pair each of its repeats with all: use pd.concat([...], axis=1)"
            warnings.warn(f"The source's index is not unique, {advice}.", stacklevel=2)
        taken = {*columns_of(self.space), *self.space.reading.columns}
        return self._joinable({free_heading(name, taken): column for name, column in found.items()})

    def place(self, new: Any, count: int | None = None) -> pd.DataFrame:
        """Put new rows on this map and in these groups. Nothing old moves.

        They are read, embedded and prepared as the old rows were. Unless the audit was made with
        `cache=False`, its maps and groups are saved, and a later audit of the same rows starts from them.

        Args:
            new: A `Space`, or anything that `reseed.load` takes, with the same columns or dimensions.
            count: As for `groups`.

        Returns:
            `table` for the new rows, with their own index, and `novel`. A novel row fits no group, and has no
            cluster. Where novel rows gather, `new_group` has a name for them and `new_group_kind` a verdict.
            If you have named groups on the page, `my_name` has those names. `attrs["groups"]` has a record
            for each group, which says whether it grew, shrank or appeared.
        """
        batch, said = load_like(self.space, new), {*self.space.warnings, *self.warnings}
        with threadpool_limits(1, user_api="blas"):
            snapshot = with_rows(self._snapshot(None, None, count), joined(self.space, batch), self._threads)
            table, named = new_row_table(snapshot), replace(snapshot, names=saved_names(snapshot.whole))
            if named.naming.pairs(snapshot.groups):
                own = {number: group.name for number, group in enumerate(named.groups)}
                mine = {number: name for number, name in own.items() if name != snapshot.groups[number].name}
                table["my_name"] = table["cluster"].map(mine).astype("string")
            groups = as_records(shift_table(snapshot))
        for text in snapshot.warnings:
            if text not in said:
                warnings.warn(text, stacklevel=2)
        taken = {*columns_of(snapshot.whole), *self.space.reading.columns, *batch.reading.columns}
        placed = self._joinable({free_heading(str(name), taken): own for name, own in table.items()}, batch)
        placed.attrs["groups"] = groups
        return placed

    def breakdown(self, column: Any, count: int | None = None, *, period: str | None = None) -> pd.DataFrame:
        """How many rows each group has with each of a column's values, or in each range or period.

        Args:
            column: A heading or a feature such as a gene, or else a value for each row.
            count: As for `groups`.
            period: For dates: "minute", "hour", "day", "week", "month", "quarter", "year" or "decade".
                By default it suits their span.

        Returns:
            Counts, with a row for each of `groups(count)` under its name. Rows without a value are counted
            under "(missing)". `attrs["trends"]` has a sentence for each group that rises, falls or peaks.
        """
        cells = self._column(column)
        bins, groups = bins_of(cells, period), self.groups(count)
        names = [group.name for group in groups]
        counts = counts_of(bins, [np.searchsorted(self._rows, group.members) for group in groups])
        headings = _own_values(cells, bins.names) if bins.kind == "value" else bins.names
        table = pd.DataFrame(
            counts, pd.Index(names, name="cluster_name"), pd.Index(headings, name=cells.name)
        )
        table.attrs["trends"] = [
            of_trend(one, names[place]) for place, one in trends_of(bins, counts).items()
        ]
        return table

    def labels(self, column: Any) -> pd.DataFrame:
        """The verdict on each of your own labels, such as classes or another tool's clusters.

        Args:
            column: A heading, or else a label for each row.

        Returns:
            A row for each label: its `size`, `kind`, `trusted` and `close_call`; `runs_into`, the adjoining
            labels that no gap parts it from, and how `mixed` it is with the first; `whole`, the labels that
            make one distinct group with it, as in "2 + 5", which is missing if none do; and its `sentence`.
        """
        cells = self._column(column)
        labelling = Labelling(self._study, cells)
        if (count := len(labelling.names)) > min(MOST_LABELS, max(FEW_VALUES, len(cells) / 2)):
            raise InputError(
                f"“{cells.name}” has {count:,} different values in {len(cells):,} rows: choose a column of "
                f"at most {MOST_LABELS:,} labels that rows share."
            )
        with threadpool_limits(1, user_api="blas"):
            judged = labelling.judged(count)
        return label_table(labelling, judged, _own_values(cells, labelling.names)).rename_axis(
            str(cells.name)
        )

    def corrections(
        self, column: Hashable | None = None, *, accept: Any = (), dismiss: Any = ()
    ) -> pd.DataFrame:
        """Suggested labels and copies, with the source's rows and index, and your decisions on the page.

        Args:
            column: The heading of the labels to check. Without one, only copies are looked for.
            accept: More rows whose suggested labels to accept. They are not saved.
            dismiss: More rows whose labels are right, likewise.

        Returns:
            For a column "intent": `intent`, `intent_corrected`, which has the accepted labels,
            `intent_suggested`, `intent_votes` and `intent_decision`. Then `copy_group`, `copy_keep`,
            `copy_of`, the row that is kept instead, and `copy_decision`.
        """
        space, columns = self.space, {}
        choices = {"accept": _row_numbers(accept, len(space)), "dismiss": _row_numbers(dismiss, len(space))}
        if column is None and any(map(len, choices.values())):
            raise InputError("Name the column whose suggested labels are accepted or dismissed.")
        if not isinstance(column, Hashable):
            raise InputError("Give the heading of the column to correct.")
        names = NameStore().read(space)
        if column is not None:
            doubts, cells = (
                doubts_in(space, self._rows, self._study, str(column)),
                column_named(space, column),
            )
            for choice, rows in choices.items():
                names = doubts.decided(names, rows, choice)
            beside = doubts.columns(cells.reset_index(drop=True), names)
            columns = {cells.name: cells.reset_index(drop=True)}
            columns |= {f"{cells.name}_{word}": one for word, one in beside.items()}
        return self._joinable(columns | copies_in(space, self._rows, self._study).columns(names))

    def consensus(self) -> list[Cluster]:
        """The clusters worth a look at any level of detail.

        Returns:
            The distinct clusters and the clearest blended ones, each followed by those inside it.
        """
        with threadpool_limits(1, user_api="blas"):
            return self._noted(self._study.consensus())

    def contrast(self, a: Any, b: Any) -> Contrast:
        """Whether a gap in the full space separates two groups.

        Args:
            a: One group.
            b: The other. Rows that are in both count for the smaller.

        Returns:
            The answer as `distinct`, with its `sentence`.
        """
        return self._study.contrast(self._points(a), self._points(b))

    def describe(self, rows: Any, against: Any = None) -> Description:
        """What sets a group apart.

        Args:
            rows: The group.
            against: The group to set it against. By default, all the other rows.

        Returns:
            Its keywords, the features and columns that differ, its typical rows, and a `sentence`.
        """
        others = None if against is None else self._points(against)
        about = self._study.describer.describe(self._points(rows), others)
        numbered = ("rows", "others", "typical", "borderline")
        return replace(about, **{name: self._rows[getattr(about, name)] for name in numbered})

    def clusters(self, perplexity: float | None = None, seed: int | None = None) -> list[Cluster]:
        """The clumps that one map shows.

        Args:
            perplexity: As for `layout`.
            seed: Likewise.

        Returns:
            Each with its verdict, the trusted ones first. One may lie inside another.
        """
        return self._in_rows(self._study.clusters(self._ready(perplexity, seed)))

    def judge(self, rows: Any, perplexity: float | None = None, seed: int | None = None) -> Cluster:
        """The verdict on any group.

        Args:
            rows: The group.
            perplexity: With `seed`, the map in which it was picked, which is not counted as evidence.
            seed: Without either, the rows of a cluster from `groups` or `consensus` get that one's verdict.

        Returns:
            A cluster of those rows, with its `kind`, `risk` and `sentence`.
        """
        points, listed = self._points(rows), None
        if perplexity is None and seed is None:
            listed = self._listed.get(_key(points))
        return self._in_rows([listed or self._study.judge(points, self._ready(perplexity, seed))])[0]

    def with_map(self, coordinates: Any) -> "Audit":
        """This audit, with a map made elsewhere as the one meant when no perplexity or seed is given.

        Args:
            coordinates: An n x 2 array, a DataFrame, a path, or what the source calls a map of its own:
                "X_umap", or two columns as ("x", "y"). Rows are paired by label if both sides have labels,
                and otherwise by order.

        Returns:
            An audit that shares this one's sweep, against which the map's clusters are judged.
        """
        space, study = self.space, self._study
        paired = pair(read_coordinates(coordinates, space), space)
        if len(lacking := np.setdiff1d(self._rows, paired.rows)):
            row, mapped = int(lacking[0]), len(self._rows)
            raise InputError(
                f"Only {mapped - len(lacking):,} of the audit's {mapped:,} rows are on {paired.name}, which "
                f"lacks row {row}{f' ({space.labels[row][:30]!r})' if space.labels else ''}. A map is judged "
                "against a sweep of its own rows: audit those, as in reseed.audit(space.take(rows))."
            )
        foreign = place(paired, self._rows, study.space.prepared, study.settings.metric)
        for text in foreign.warnings:
            warnings.warn(text, stacklevel=2)
        return Audit(space, study, self._threads, foreign)

    def to_frame(self) -> pd.DataFrame:
        """One row for each clump in each map of the sweep."""
        found: dict[Run, list[Cluster]] = {}
        runs = sorted(self._study.settings.runs())
        run_all(lambda run, _: found.update({run: self._study.clusters(run)}), runs, self._threads)
        return cluster_table({run: self._in_rows(found[run]) for run in runs})

    def plot(
        self,
        perplexity: float | None = None,
        seed: int | None = None,
        *,
        count: int | None = None,
        color: str = "verdict",
        selection: Any = None,
        grid: bool = False,
    ) -> "Figure":
        """Draw the groups on a map, with matplotlib.

        Args:
            perplexity: As for `layout`.
            seed: Likewise.
            count: As for `groups`.
            color: "verdict", "cluster", a column or a feature.
            selection: A group to light.
            grid: Whether to draw all the sweep's maps.

        Returns:
            The figure, which a notebook shows and `savefig` writes.
        """
        with IMPORTING:
            from reseed.export.pictures import grid_picture, map_picture

        names = [*columns_of(self.space), *self._study.describer.features.names]
        choices = {name: f"column:{name}" for name in names}
        choices |= {"verdict": "verdict", "cluster": "cluster"}
        if not isinstance(color, str) or color not in choices:
            raise InputError(f"The color must be one of {listing(list(choices), most=12)}.")
        points = () if selection is None else self._points(selection, may_be_empty=True)
        snapshot = self._snapshot(perplexity, seed, count)
        snapshot = replace(
            snapshot, color=choices[color], selection=np.asarray(points) if len(points) else None
        )
        figure = grid_picture(snapshot) if grid else map_picture(snapshot)
        # A notebook shows a figure by itself only once pyplot has been used.
        figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
        return figure

    def _repr_html_(self) -> str:
        return for_a_notebook(self._snapshot(None, None))

    def _snapshot(self, perplexity: float | None, seed: int | None, count: int | None = None) -> Snapshot:
        how = "all rows that can be mapped" if len(self.space.unmapped) else "all rows"
        shown = self._ready(perplexity, seed)
        return Snapshot(self.space, Chosen(self._rows, how), self._study, shown, count=count)

    def _finish(self, run: Run, watch: Watch) -> None:
        self._study.finish(run, watch)

    def _ready(self, perplexity: float | None, seed: int | None) -> Run | ForeignMap:
        run = self._run(perplexity, seed)
        self._fill(self._study.settings.runs(run_of(run)))
        return run

    def _joinable(self, columns: Mapping[Any, "pd.Series[Any]"], source: Space | None = None) -> pd.DataFrame:
        table = pd.DataFrame(dict(columns))
        for name, column in columns.items():
            if column.dtype == "string":  # AnnData cannot save pandas' own type for text
                table[name] = column.astype(object).astype("category")
        index = (source or self.space).index
        return table if index is None else table.set_axis(index)

    def _column(self, column: Any) -> "pd.Series[Any]":
        """One value for each point. A Series is matched to the source by its index."""
        if column is None or np.ndim(column) == 0:
            return self._study.describer.require_column(column)
        n, index = len(self.space), self.space.index
        if np.ndim(column) != 1 or len(column) != n:
            raise InputError(f"Give a column's heading, or one value for each of the {n:,} rows.")
        cells = pd.Series(column)
        if index is not None and not cells.index.equals(index) and not cells.index.equals(pd.RangeIndex(n)):
            if not (cells.index.is_unique and index.isin(cells.index).all()):
                raise InputError(
                    "This Series has another index than the source. To go by order, give its values."
                )
            cells = cells.loc[index]
        return (
            cells.iloc[self._rows]
            .reset_index(drop=True)
            .rename("values" if cells.name is None else str(cells.name))
        )

    def _noted(self, clusters: Sequence[Cluster]) -> list[Cluster]:
        self._listed |= {_key(cluster.members): cluster for cluster in clusters}
        return self._in_rows(clusters)

    def _in_rows(self, clusters: Sequence[Cluster]) -> list[Cluster]:
        return regrouped(clusters, self._rows.__getitem__) if len(self.space.unmapped) else list(clusters)

    def _points(self, group: Any, *, may_be_empty: bool = False) -> Ints:
        rows = _row_numbers(group, len(self.space))
        points = np.flatnonzero(np.isin(self._rows, rows))
        if not len(points) and not may_be_empty:
            cause = "None of the group's rows can be mapped" if len(rows) else "The group is empty"
            raise InputError(f"{cause}: give at least one row that is on the map.")
        return points


def _own_values(column: "pd.Series[Any]", names: list[str]) -> list[Any]:
    """Numbers and booleans as the user has them, so that `column.map(result)` finds them."""
    if (column.cat.categories if column.dtype == "category" else column).dtype.kind not in "biuf":
        return names
    own = {str(value).removesuffix(".0"): value for value in column.dropna().unique().tolist()}
    return [own.get(name.removesuffix(".0"), name) for name in names]


def _key(points: Ints) -> str:
    return content_hash(points.astype(np.int64))


def _png(figure: "Figure") -> tuple[bytes, dict[str, int]]:
    with IMPORTING:
        from reseed.export.figures import render

    return render(figure, "png"), {"width": 760}


def _row_numbers(rows: Any, n: int) -> Ints:
    chosen = np.asarray(
        list(rows) if isinstance(rows, Iterable) and not isinstance(rows, np.ndarray) else rows
    )
    if chosen.dtype == bool:
        if chosen.shape != (n,):
            raise InputError(
                f"A mask needs one value for each of the {n:,} rows, but this has {chosen.size:,}."
            )
        return np.flatnonzero(chosen)
    if chosen.size == 0:
        return np.empty(0, np.int64)
    if chosen.dtype.kind not in "iu" or chosen.ndim != 1:
        raise InputError("Give the group as a list of row numbers, or as one boolean for each row.")
    if (outside := chosen[(chosen < 0) | (chosen >= n)]).size:
        raise InputError(f"There is no row {outside[0]}: rows are numbered from 0 to {n - 1:,}.")
    return chosen
