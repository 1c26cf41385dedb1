"""Fit one map."""

from collections.abc import Callable

from reseed._util.arrays import Floats
from reseed._util.watch import Watch, unwatched
from reseed.maps.graph import Graph
from reseed.maps.run import Run
from reseed.maps.settings import Settings
from reseed.maps.tsne.affinity import neighbors_needed
from reseed.maps.tsne.descent import START_SPREAD, descend, random_start, schedule
from reseed.maps.tsne.head_start import wait_for_child
from reseed.maps.umap_process import fit_umap

Fitter = Callable[[Graph, Settings, Run, Watch, Floats | None], Floats]
"""`fit`, or something that calls it elsewhere."""


def neighbors_used(settings: Settings, run: Run, n: int) -> int:
    """UMAP counts a point among its own neighbours."""
    return int(run.perplexity) - 1 if settings.method == "umap" else neighbors_needed(run.perplexity, n)


def fit(
    graph: Graph, settings: Settings, run: Run, watch: Watch = unwatched, start: Floats | None = None
) -> Floats:
    """The fit starts at random, from the run's seed, unless t-SNE is given a map to `start` from."""

    def tick() -> None:
        watch(0, None)

    tuning = settings.tuning
    if settings.method == "umap":
        neighbors = graph.neighbors(neighbors_used(settings, run, len(graph)), tick)
        return fit_umap(neighbors, run.seed, tuning.dimensions, tick)
    affinities = graph.affinities(run.perplexity, tick)
    n = len(affinities.rows)
    steps = len(schedule(tuning, n))
    first = random_start(n, tuning.dimensions, run.seed)
    if start is not None:
        # A little jitter stays, or an axis that the start lacks could never open.
        first = start * (START_SPREAD / start[:, 0].std()) + first / 100
    wait_for_child()
    for step, layout in descend(affinities, first, tuning):
        watch(step / steps, layout)
    return layout
