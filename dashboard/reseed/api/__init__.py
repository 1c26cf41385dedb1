"""`sweep`, `audit` and `diff`: the Python API's verbs."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from os import PathLike
from typing import Any, TypeVar

from reseed._util.threads import thread_count
from reseed.api.difference import Diff
from reseed.api.results import Audit, Maps
from reseed.compare.spaces.change import Change
from reseed.compare.spaces.partners import find_partners
from reseed.maps.cache import MapCache
from reseed.maps.settings import PERPLEXITIES, SEEDS, Settings, settings_for
from reseed.sources import as_space, load
from reseed.space import Space
from reseed.study import Study, sample_size
from reseed.study.saved import SavedFile

Progress = Callable[[int, int], object]
Result = TypeVar("Result", bound=Maps)


def sweep(
    space: Any,
    *,
    perplexities: Iterable[float] = PERPLEXITIES,
    seeds: int | Iterable[int] = SEEDS,
    metric: str | None = None,
    method: str = "tsne",
    threads: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Maps:
    """Map every row of a space, array or DataFrame at each perplexity and seed, from random starts.

    Args:
        space: A `Space`, or anything that `load` takes.
        perplexities: For UMAP, the values of `n_neighbors`. Only the default shrinks to suit a few rows.
        seeds: A count, or the seeds themselves.
        metric: "cosine" or "euclidean". By default, the space's own.
        method: "tsne" or "umap".
        threads: By default, every core. The maps do not depend on it.
        cache: Whether to read and save maps on disk, and the groups to which rows have been added.
        progress: Called with (maps done, maps in all).

    Returns:
        The maps, each of which `layout` gives.
    """
    space = space_of(space)
    n, metric = len(space.mappable), metric or space.metric
    settings = settings_for(n, method=method, perplexities=perplexities, seeds=seeds, metric=metric)
    return _complete(Maps, space, settings, threads, cache, progress)


def audit(
    space: Any,
    *,
    perplexities: Iterable[float] = PERPLEXITIES,
    seeds: int | Iterable[int] = SEEDS,
    metric: str | None = None,
    method: str = "tsne",
    threads: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    sweep_rows: int | None = None,
) -> Audit:
    """Map a space as `sweep` does, find its groups, and give each a name and a verdict.

    Args:
        space: As for `sweep`, like all the arguments but the last.
        sweep_rows: Sweep and judge only a random sample of this many rows. The others take their places
            and their groups from their neighbours in it.

    Returns:
        The maps with their verdicts. Start with its `groups` and `table`.
    """
    space = space_of(space)
    n, metric = sample_size(len(space.mappable), sweep_rows), metric or space.metric
    settings = settings_for(n, method=method, perplexities=perplexities, seeds=seeds, metric=metric)
    return _complete(Audit, space, settings, threads, cache, progress, n)


def diff(
    a: Any,
    b: Any,
    *,
    perplexities: Iterable[float] = PERPLEXITIES,
    seeds: int | Iterable[int] = SEEDS,
    metric: str | None = None,
    method: str = "tsne",
    threads: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Diff:
    """What changed between two spaces of the same items, paired by label or id, or else by order.

    Args:
        a: A `Space`, or anything that `load` takes. Results have its row numbers.
        b: The same. Its dimensions may differ. Rows without a partner are left out of both.
        metric: By default, each space has its own. The other arguments are those of `sweep`.

    Returns:
        The neighbours that each row keeps, and what became of each cluster. Maps are fitted when needed.
    """
    a, b, threads = space_of(a), space_of(b), thread_count(threads)
    partners = find_partners(a, b)
    rows = partners.paired.rows
    metrics = [metric or space.metric for space in (a, b)]
    settings = settings_for(
        len(rows), method=method, perplexities=perplexities, seeds=seeds, metric=metrics[0]
    )

    def study(space: Space, own: str) -> Study:
        return Study(
            space, replace(settings, metric=own), cache=MapCache() if cache else None, threads=threads
        )

    ours = study(a.take(rows) if len(rows) < len(a) else a, metrics[0])
    theirs = study(partners.other(a, b, rows), metrics[1])
    result = Diff(Change(ours, theirs, partners, rows), threads, progress)
    for text in result.warnings:
        warnings.warn(text, stacklevel=2)
    return result


def space_of(data: Any) -> Space:
    return load(data) if isinstance(data, str | PathLike) else as_space(data)


def _complete(
    kind: type[Result],
    space: Space,
    settings: Settings,
    threads: int | None,
    cache: bool,
    progress: Progress | None,
    sweep_rows: int | None = None,
) -> Result:
    threads = thread_count(threads)
    mapped = space.take(space.mappable) if len(space.unmapped) else space
    maps, saved = (
        (MapCache(), SavedFile(mapped, settings, sweep_rows or len(mapped))) if cache else (None, None)
    )
    study = Study(mapped, settings, sweep_rows, cache=maps, threads=threads, saved=saved)
    result = kind(space, study, threads)
    result._fill(settings.runs(), progress)
    for text in result.warnings:
        warnings.warn(text, stacklevel=3)
    return result
