"""A sweep: the maps of one set of vectors, over perplexities and seeds."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import metadata

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.matrices import Matrix
from reseed._util.watch import Watch, unwatched
from reseed.errors import NO_MEMORY, InputError
from reseed.maps.align import align
from reseed.maps.cache import MapCache, fingerprint
from reseed.maps.fit import Fitter, fit, neighbors_used
from reseed.maps.graph import Graph, search_for
from reseed.maps.pca import Components, principal_components
from reseed.maps.run import Run
from reseed.maps.settings import Settings
from reseed.maps.smoothing import smooth, smoothed_width
from reseed.space.geometry import as_points, check_mappable
from reseed.space.sparse import stand_in

FEWEST_NEIGHBORS = 30  # what the checks need, however low the perplexities
version = cache(metadata.version)  # each call reads a file


class Sweep:
    """Maps are computed one call at a time, from any thread, and kept."""

    def __init__(
        self,
        vectors: Matrix,
        settings: Settings,
        *,
        cache: MapCache | None = None,
        threads: int = 1,
        fitter: Fitter | None = None,
    ) -> None:
        self.settings, self.cache, self._fit = settings, cache, fitter or fit
        try:
            self.exact = as_points(vectors, settings.metric)
            """The points that are searched and mapped. They may be sparse."""
            self.points = stand_in(self.exact)
            """The same array, or for sparse points a dense one with nearly the same distances."""
        except MemoryError as error:
            raise InputError(NO_MEMORY) from error
        check_mappable(self.points, vectors.shape[1], settings.metric)
        top = Run(max(settings.perplexities), 0)
        widest = max(FEWEST_NEIGHBORS, neighbors_used(settings, top, len(self.points)))
        tuning, plain = settings.tuning, settings.tuning.smoothing == "none"
        self.graph = Graph(self.exact, widest if plain else FEWEST_NEIGHBORS, threads)
        """The neighbours in the original space, even when the maps are fitted to smoothed points."""
        self._fitted_graph = self.graph if plain else None
        self._smooth_to = 0 if plain else smoothed_width(tuning.smooth_to, vectors.shape[1])
        self._widest, self._threads, self._smoothing = widest, threads, threading.Lock()
        library = version("umap-learn" if settings.method == "umap" else "openTSNE")
        # The start joins each map's own key, so a PCA-started sweep finds the usual evidence in the cache.
        self._key = fingerprint(self.exact, settings.method, library, replace(tuning, start="random"))
        if not plain:
            self._key = fingerprint(self._key, version("scikit-learn"))
        self._maps: dict[tuple[Run, str], Floats] = {}
        self._locks: dict[tuple[Run, str], threading.Lock] = {}
        self._components: Components | None = None
        self._home: Floats | None = None

    def components(self) -> Components:
        if self._components is None:
            self._components = self._saved_components()
        return self._components

    def _saved_components(self) -> Components:
        """In the cache too, so that a sweep that is all there waits for no import of scikit-learn."""
        dimensions = self.settings.tuning.dimensions
        key = fingerprint(self._key, "components", version("scikit-learn"))
        if self.cache and (body := self.cache.read_bytes(key, ".pca")):
            layout = np.frombuffer(body, "<f4", offset=8 * dimensions).reshape(-1, dimensions)
            return Components(layout.copy(), tuple(np.frombuffer(body, "<f8", dimensions).tolist()))
        found = principal_components(self.exact, dimensions)
        if self.cache:
            body = np.array(found.explained, "<f8").tobytes() + found.layout.astype("<f4").tobytes()
            self.cache.write_bytes(key, body, ".pca")
        return found

    def compute(self, run: Run, watch: Watch = unwatched) -> Floats:
        """The map from the run's random start, as it was fitted. Only these maps are evidence."""
        return self._map(run, "random", watch)

    def shown(self, run: Run, watch: Watch = unwatched) -> Floats:
        """The map from the chosen start. All seeds share the one that starts from PCA."""
        if self.settings.tuning.start == "random":
            return self.compute(run, watch)
        return self._map(Run(run.perplexity, 0), "pca", watch)

    def layout(self, run: Run) -> Floats:
        """The map turned to face the home map, which itself faces the PCA map."""
        if self._home is None:
            self._home = align(self.shown(self.settings.home), self.components().layout)
        return self._home if run == self.settings.home else align(self.shown(run), self._home)

    def restore(self, maps: Mapping[Run, Floats], home: Floats) -> None:
        """Take maps that `compute` once gave, and the home map as `layout` did, in place of today's."""
        self._maps |= {(run, "random"): layout for run, layout in maps.items()}
        self._home = home

    def is_remote(self) -> bool:
        return self._fit is not fit

    def is_smoothing(self) -> bool:
        return self._fitted_graph is None and self._smoothing.locked()

    def _map(self, run: Run, start: str, watch: Watch) -> Floats:
        """From memory, from the cache, or anew."""
        with self._locks.setdefault((run, start), threading.Lock()):
            if (run, start) not in self._maps:
                n = len(self.points)
                search = search_for(n, self._widest, neighbors_used(self.settings, run, n))
                key = fingerprint(self._key, search, float(run.perplexity), run.seed, start)
                shape = n, self.settings.tuning.dimensions
                layout = self.cache.read(key, shape) if self.cache else None
                if layout is None:
                    first = self.components().layout if start == "pca" else None
                    layout = self._fit(self._graph_to_fit(watch), self.settings, run, watch, first)
                    if self.cache:
                        self.cache.write(key, layout)
                self._maps[run, start] = layout
            return self._maps[run, start]

    def _graph_to_fit(self, watch: Watch) -> Graph:
        with self._smoothing:
            if self._fitted_graph is None:
                method = self.settings.tuning.smoothing
                points = smooth(self.exact, method, self._smooth_to, lambda: watch(0, None))
                self._fitted_graph = Graph(points, self._widest, self._threads)
            return self._fitted_graph
