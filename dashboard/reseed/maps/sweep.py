"""A sweep: the maps of one set of vectors, over perplexities and seeds."""

import threading
from importlib.metadata import version

from reseed.arrays import Floats
from reseed.maps.align import align
from reseed.maps.cache import MapCache, fingerprint
from reseed.maps.fit import fit
from reseed.maps.geometry import as_points, check_mappable
from reseed.maps.graph import Graph
from reseed.maps.pca import Components, principal_components
from reseed.maps.run import Run, Watch, unwatched
from reseed.maps.settings import Settings
from reseed.maps.tsne.affinity import neighbors_needed

FEWEST_NEIGHBORS = 30  # what the checks need, however low the perplexities


class Sweep:
    """Maps are computed one call at a time, from any thread, and kept."""

    def __init__(
        self, vectors: Floats, settings: Settings, *, cache: MapCache | None = None, threads: int = 1
    ) -> None:
        self.settings, self.cache = settings, cache
        self.points = as_points(vectors, settings.metric)
        check_mappable(self.points, vectors.shape[1], settings.metric)
        widest = neighbors_needed(max(settings.perplexities), len(vectors))
        self.graph = Graph(self.points, max(widest, FEWEST_NEIGHBORS), threads)
        library = version("umap-learn" if settings.method == "umap" else "openTSNE")
        self._key = fingerprint(self.points, settings.method, library, settings.tuning)
        self._maps: dict[Run, Floats] = {}
        self._locks: dict[Run, threading.Lock] = {}
        self._components: Components | None = None

    def components(self) -> Components:
        if self._components is None:
            self._components = principal_components(self.points, self.settings.tuning.dimensions)
        return self._components

    def compute(self, run: Run, watch: Watch = unwatched) -> Floats:
        """The map as it was fitted: from memory, from the cache, or anew."""
        with self._locks.setdefault(run, threading.Lock()):
            if run not in self._maps:
                key = fingerprint(self._key, float(run.perplexity), run.seed)
                shape = len(self.points), self.settings.tuning.dimensions
                layout = self.cache.read(key, shape) if self.cache else None
                if layout is None:
                    layout = fit(self.graph, self.settings, run, watch)
                    if self.cache:
                        self.cache.write(key, layout)
                self._maps[run] = layout
            return self._maps[run]

    def layout(self, run: Run) -> Floats:
        """The map turned to face the home map, which itself faces the PCA map."""
        home = align(self.compute(self.settings.home), self.components().layout)
        return home if run == self.settings.home else align(self.compute(run), home)
