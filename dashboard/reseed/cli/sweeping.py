"""The arguments that choose rows and a sweep, and running that sweep behind a progress bar."""

import argparse
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reseed._util.threads import run_all, thread_count
from reseed.added.joining import joined
from reseed.cli.against import add_against_arguments, read_against
from reseed.cli.place import add_place_arguments, read_placed
from reseed.cli.source import add_computing_arguments, add_source_arguments, progress_bar, read_source, warn
from reseed.compare.spaces.change import Change
from reseed.compare.spaces.partners import find_partners
from reseed.errors import InputError
from reseed.export.added import with_rows
from reseed.export.snapshot import Snapshot
from reseed.external import Paired, pair, place, read_coordinates, subset_on
from reseed.external.coordinates import column_names
from reseed.maps.cache import MapCache
from reseed.maps.remote import cluster_at
from reseed.maps.run import Run
from reseed.maps.settings import (
    METHODS,
    PERPLEXITIES,
    SEEDS,
    check_perplexity,
    check_seed,
    require_number,
    settings_for,
)
from reseed.space import Space
from reseed.space.geometry import METRICS
from reseed.space.subset import Subset, choose, default_subset
from reseed.study import Study, sample_size
from reseed.study.saved import SavedFile


class Swept(NamedTuple):
    snapshot: Snapshot
    """The map and the level that were asked for."""
    run: Run
    """That map or, beside a foreign one, the sweep's home map."""
    warnings: list[str]
    change: Change | None = None
    grown: Snapshot | None = None
    """The same view with the rows of `--place`."""


def add_sweep_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    about = "Up to 5,000 rows are all mapped. Of more, the first 1,000 words or a sample of 5,000."
    rows = parser.add_argument_group("rows to map", about).add_mutually_exclusive_group()
    rows.add_argument("--all", action="store_true", help="every row")
    rows.add_argument("--first", type=int, metavar="N", help="the first N rows")
    rows.add_argument(
        "--sample", type=int, metavar="N", help="a random sample of N rows, the same every time"
    )
    add = parser.add_argument_group("the sweep").add_argument
    add(
        "--sweep-rows",
        type=int,
        metavar="N",
        help="sweep a sample of N rows, and place the other mapped rows by their neighbours; "
        "by itself it maps every row",
    )
    add("--method", choices=list(METHODS), default="tsne")
    add("--metric", choices=METRICS, help="default: the one that suits the data, as on the page")
    add(
        "--perplexities",
        type=_numbers,
        default=PERPLEXITIES,
        metavar="P,P,...",
        help="default: 5,10,30,50,100",
    )
    add("--seeds", type=int, default=SEEDS, metavar="N", help="how many seeds (default: %(default)s)")
    add("--perplexity", type=float, metavar="P", help="the map to show (default: the one nearest 30)")
    add("--seed", type=int, metavar="S", help="the seed of the map to show (default: 0)")
    add("--groups", type=int, metavar="N", help="how many groups to list (default: as on the page)")
    add(
        "--map",
        metavar="FILE",
        help="show and judge a map made elsewhere: a file of 2-D coordinates, two columns of the source "
        "as X,Y, or an obsm entry of the source such as X_umap",
    )
    add_against_arguments(parser)
    add_place_arguments(parser)
    add_computing_arguments(parser)


def run_sweep(arguments: argparse.Namespace) -> Swept:
    if arguments.map is not None and (arguments.perplexity is not None or arguments.seed is not None):
        raise InputError("--map is the map to show, so it goes with neither --perplexity nor --seed.")
    if arguments.map is not None and arguments.against is not None:
        raise InputError("--map judges a map and --against compares two spaces: give one of them.")
    if arguments.sweep_rows is not None and arguments.against is not None:
        raise InputError("--against compares only rows that are swept: use --sample instead of --sweep-rows.")
    whole = _without_map_columns(read_source(arguments), arguments)
    batches = read_placed(arguments, whole)
    with_new = joined(whole, *batches) if batches else None
    subset, paired = _subset(arguments, whole), None
    if arguments.map is not None:
        paired = _paired(arguments.map, whole, subset)
        subset = subset_on(paired, whole, subset)
    other = read_against(arguments, whole)
    if partners := other and find_partners(whole, other):
        subset = partners.subset(whole, subset)
    chosen = choose(whole, subset or default_subset(whole))
    space = whole if chosen.how == "all rows" else whole.take(chosen.rows)
    n, threads = sample_size(len(space), arguments.sweep_rows), thread_count(arguments.threads)
    settings = settings_for(
        n,
        method=arguments.method,
        perplexities=arguments.perplexities,
        seeds=arguments.seeds,
        metric=arguments.metric or whole.metric,
    )
    perplexity = settings.home.perplexity if arguments.perplexity is None else arguments.perplexity
    run = Run(check_perplexity(perplexity, n, settings.method), check_seed(arguments.seed or 0))
    foreign = place(paired, chosen.rows, space.prepared, settings.metric) if paired else None
    if arguments.groups is not None:
        require_number(arguments.groups, "The number of groups", 1, n, int)
    cache = None if arguments.no_cache else MapCache()
    saved = SavedFile(space, settings, n) if cache else None
    warnings = [*(with_new or whole).warnings, *settings.warnings, *(foreign.warnings if foreign else ())]
    if settings.method == "umap":
        warn("UMAP's very first use compiles for a few minutes.")
    warn(*warnings)
    runs = settings.runs(run)
    with cluster_at(arguments.scheduler) as remote:
        study = Study(space, settings, n, cache=cache, threads=threads, fitter=remote, saved=saved)
        change = None
        if other and partners:
            own = replace(settings, metric=arguments.metric or other.metric)
            second = Study(
                partners.other(whole, other, chosen.rows), own, cache=cache, threads=threads, fitter=remote
            )
            change = Change(study, second, partners, chosen.rows)
            warn(*change.warnings)
            warnings += change.warnings
        studies = [change.a, change.b] if change else [study]
        fits = [(one, run) for one in studies for run in runs]
        with progress_bar(f"{METHODS[settings.method]} maps", total=len(fits), unit="map") as progress:
            slots = remote.slots if remote else threads
            run_all(lambda fit, watch: fit[0].finish(fit[1], watch), fits, slots, progress)
        run_all(lambda one, watch: one.consensus(watch), studies, 1)
        snapshot, grown = Snapshot(whole, chosen, study, foreign or run, count=arguments.groups), None
        if with_new:
            grown = with_rows(snapshot, with_new, threads)
    late = [text for text in (*study.warnings, cache and cache.problem) if text and text not in warnings]
    warn(*late)
    return Swept(snapshot, run, [*warnings, *late], change, grown)


def _without_map_columns(space: Space, arguments: argparse.Namespace) -> Space:
    """A map's columns must not be dimensions too, or the map would vouch for itself."""
    names, dimensions = column_names(arguments.map or "", space), space.reading.vector_columns
    others = [name for name in dimensions if name not in names]
    if len(others) == len(dimensions):
        return space
    if not others:
        raise InputError("The source has no vectors besides the map's two columns, so nothing can judge it.")
    return read_source(arguments, vector_columns=others)


def _paired(given: str, whole: Space, subset: Subset | None) -> Paired:
    """A map without labels may also have one point for each row that the arguments choose."""
    coordinates = read_coordinates(given, whole)
    rows = choose(whole, subset).rows if subset else ()
    if len(whole) > len(rows) == len(coordinates.points):
        with suppress(InputError):
            return pair(coordinates, whole)
        paired = pair(coordinates, whole.take(np.asarray(rows)))
        points = np.full((len(whole), 2), np.nan, np.float32)
        points[rows] = paired.points
        return replace(paired, points=points)
    return pair(coordinates, whole)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"give numbers with commas between, not {text!r}") from None


def _subset(arguments: argparse.Namespace, space: Space) -> Subset | None:
    if arguments.all:
        return Subset("first", len(space))
    if arguments.first is not None:
        return Subset("first", arguments.first)
    if arguments.sample is not None:
        return Subset("sample", arguments.sample)
    return None if arguments.sweep_rows is None else Subset("first", len(space))
