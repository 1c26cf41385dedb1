"""Fit one map from a random start."""

from reseed.arrays import Floats
from reseed.maps.graph import Graph
from reseed.maps.run import Run, Watch, unwatched
from reseed.maps.settings import Settings
from reseed.maps.tsne.descent import descend, random_start, schedule
from reseed.maps.umap_process import fit_umap


def fit(graph: Graph, settings: Settings, run: Run, watch: Watch = unwatched) -> Floats:
    def tick() -> None:
        watch(0, None)

    tuning = settings.tuning
    if settings.method == "umap":
        # UMAP counts a point among its own neighbours.
        return fit_umap(graph.neighbors(int(run.perplexity) - 1, tick), run.seed, tuning.dimensions, tick)
    affinities = graph.affinities(run.perplexity, tick)
    n = len(affinities.rows)
    steps = len(schedule(tuning, n))
    for step, layout in descend(affinities, random_start(n, tuning.dimensions, run.seed), tuning):
        watch(step / steps, layout)
    return layout
