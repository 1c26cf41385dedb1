"""The arguments that choose rows and a sweep, and running that sweep behind a progress bar."""

import argparse
from typing import NamedTuple

from reseed.cli.source import add_computing_arguments, add_source_arguments, progress_bar, read_source, warn
from reseed.maps.cache import MapCache
from reseed.maps.geometry import METRICS, usual_metric
from reseed.maps.remote import cluster_at
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, PERPLEXITIES, SEEDS, check_perplexity, check_seed, settings_for
from reseed.space import Space
from reseed.study import Study
from reseed.subset import Chosen, Subset, choose, default_subset
from reseed.threads import run_all, thread_count


class Swept(NamedTuple):
    whole: Space
    chosen: Chosen
    study: Study
    run: Run
    warnings: list[str]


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
    add("--method", choices=list(METHODS), default="tsne")
    add("--metric", choices=METRICS, help="default: cosine, or euclidean for up to three dimensions")
    add(
        "--perplexities",
        type=_numbers,
        default=PERPLEXITIES,
        metavar="P,P,...",
        help="default: 5,10,30,50,100",
    )
    add("--seeds", type=int, default=SEEDS, metavar="N", help="how many seeds (default: %(default)s)")
    add("--perplexity", type=float, metavar="P", help="the map to show (default: the rung nearest 30)")
    add("--seed", type=int, default=0, metavar="S", help="the seed of the map to show (default: 0)")
    add_computing_arguments(parser)


def run_sweep(arguments: argparse.Namespace) -> Swept:
    whole = read_source(arguments)
    chosen = choose(whole, _subset(arguments, whole))
    n, threads = len(chosen.rows), thread_count(arguments.threads)
    settings = settings_for(
        n,
        method=arguments.method,
        perplexities=arguments.perplexities,
        seeds=arguments.seeds,
        metric=arguments.metric or usual_metric(whole.vectors.shape[1]),
    )
    perplexity = settings.home.perplexity if arguments.perplexity is None else arguments.perplexity
    run = Run(check_perplexity(perplexity, n, settings.method), check_seed(arguments.seed))
    cache = None if arguments.no_cache else MapCache()
    warnings = [*whole.warnings, *settings.warnings]
    if settings.method == "umap":
        warn("UMAP's very first use compiles for a few minutes.")
    warn(*warnings)
    runs = settings.runs(run)
    with cluster_at(arguments.scheduler) as remote:
        study = Study(whole.take(chosen.rows), settings, cache=cache, threads=threads, fitter=remote)
        with progress_bar(f"{METHODS[settings.method]} maps", total=len(runs), unit="map") as progress:
            run_all(study.finish, runs, remote.slots if remote else threads, progress)
    if cache and cache.problem:
        warn(cache.problem)
        warnings.append(cache.problem)
    return Swept(whole, chosen, study, run, warnings)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"give numbers with commas between, not {text!r}") from None


def _subset(arguments: argparse.Namespace, space: Space) -> Subset:
    if arguments.all:
        return Subset("first", len(space))
    if arguments.first is not None:
        return Subset("first", arguments.first)
    if arguments.sample is not None:
        return Subset("sample", arguments.sample)
    return default_subset(space)
