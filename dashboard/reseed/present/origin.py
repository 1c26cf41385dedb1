"""Where a selection was picked, and what a map is called."""

from dataclasses import dataclass

import numpy as np

from reseed.errors import InputError
from reseed.external import ForeignMap
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, setting_word
from reseed.study import Shown, Study, run_of
from reseed.study.labels import Labelling
from reseed.trust.verdict import Cluster

ALL_MAPS = ForeignMap("all the maps", np.empty((0, 2), np.float32), "", 1.0, ())
"""Where a cluster of the consensus is picked. Like a foreign map, it leaves no map out of the evidence."""


def map_title(study: Study, shown: Shown) -> str:
    """A map's name, such as "t-SNE, perplexity 30, seed 0"."""
    method = study.settings.method
    if isinstance(shown, Run):
        return f"{METHODS[method]}, {setting_word(method)} {shown.perplexity}, seed {shown.seed}"
    return "PCA" if shown is None else shown.name


@dataclass(frozen=True)
class Origin:
    """Where a selection was picked. It is judged in that map's sweep, whichever map is shown later."""

    study: Study
    shown: Shown
    column: str = ""
    """The metadata column that gave the group, if no map did."""

    @property
    def run(self) -> Run | None:
        """The map that is left out of the evidence, if the evidence would hold it."""
        return run_of(self.shown) if self.study.settings.tuning.start == "random" else None

    @property
    def sentence(self) -> str:
        if self.column:
            method = METHODS[self.study.settings.method]
            return f"Picked by “{self.column}”, and judged against every {method} map."
        if self.shown is ALL_MAPS:
            return f"Picked from all the {METHODS[self.study.settings.method]} maps."
        return f"Picked in {map_title(self.study, self.shown)}."

    @property
    def listed(self) -> list[Cluster]:
        """The list that the selection may be a cluster of. The sweep must be finished."""
        if self.column:
            return []
        return self.study.consensus() if self.shown is ALL_MAPS else self.study.clusters(self.shown)

    def as_label(self, cluster: Cluster) -> Cluster | None:
        """If it is whole labels of the column that gave it, it goes by theirs, and so does its neighbour."""
        if not self.column:
            return None
        try:
            named = Labelling(self.study, self.study.describer.require_column(self.column)).named(cluster)
        except InputError:  # a search gave it, or a column of measurements
            return None
        return None if named is cluster else named

    def beside(self, study: Study, cluster: Cluster) -> Cluster:
        """The group as the maps of `study` show it, which may be another sweep of the same rows."""
        return cluster if study is self.study else study.judge(cluster.members, None)
