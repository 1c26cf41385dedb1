"""Verdicts on the labels that a user brings, such as classes or another tool's clusters."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from reseed._util.arrays import Ints
from reseed.explain.labels import LEAST_MIXED, mingled
from reseed.explain.suspects import VOTERS
from reseed.space.categories import labels_of
from reseed.study import Study
from reseed.trust.verdict import Cluster, Neighbor

MOST_LABELS = 2_000
_TOUCHING = 0.01  # how mixed two labels must be, for the gap between them to be measured
_MOST_TOUCHED = 5  # by one label


@dataclass(frozen=True, eq=False)
class Label:
    cluster: Cluster
    """Its rows and verdict, under its own name."""
    runs_into: dict[int, float]
    """The adjoining labels that no gap parts it from, by their places, with how mixed the two are."""
    whole: tuple[int, ...]
    """The labels that make one distinct group with it, itself among them. Empty if there are none."""


class Labelling:
    """One column's labels on a study. No map suggested them, so every map is evidence."""

    def __init__(self, study: Study, column: "pd.Series[Any]") -> None:
        self._study, self._judged = study, dict[int, Cluster]()
        self.column, (self.names, self.codes) = str(column.name), labels_of(column)

    def rows(self, *labels: int) -> Ints:
        return np.flatnonzero(np.isin(self.codes, labels))

    def name_of(self, labels: tuple[int, ...]) -> str:
        return " + ".join(self.names[label] for label in labels)

    def named(self, cluster: Cluster) -> Cluster:
        """A cluster that is some whole labels goes by theirs, and its neighbour is a label too."""
        own = tuple(np.unique(self.codes[cluster.members]).tolist())
        if own[0] < 0 or len(self.rows(*own)) != len(cluster.members):
            return cluster
        neighbor = None
        if (other := self._beside(cluster)) is not None:
            theirs = self._verdict(other)
            neighbor = Neighbor(theirs.members, self.names[other], distinct=theirs.trusted)
        return replace(cluster, name=self.name_of(own), neighbor=neighbor)

    def judged(self, most: int) -> dict[int, Label]:
        """The commonest labels by their places, in the order of `names`. The maps must be finished."""
        sizes = np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]
        labels = sorted(np.argsort(-sizes, kind="stable")[:most].tolist())
        joined, runs_into = DisjointSet(labels), defaultdict[int, dict[int, float]](dict)
        wholes = {one: (one,) if self._verdict(one).trusted else tuple[int, ...]() for one in labels}
        for (a, b), mixed in self._adjoining(labels).items():
            if not self._lacks_a_gap(a, b, mixed):
                continue
            runs_into[a][b] = runs_into[b][a] = mixed
            # Each step is judged, since in the end a label of doublets may chain two wholes together.
            if joined.merge(a, b):
                whole = tuple(sorted(joined.subset(a)))
                if self._study.judge(self.rows(*whole), None).trusted:
                    wholes |= dict.fromkeys(whole, whole)
        return {one: Label(self.named(self._verdict(one)), runs_into[one], wholes[one]) for one in labels}

    def _verdict(self, label: int) -> Cluster:
        if label not in self._judged:
            self._judged[label] = self._study.judge(self.rows(label), None)
        return self._judged[label]

    def _beside(self, cluster: Cluster) -> int | None:
        """The label of most of the rows beyond its weakest border."""
        beside = () if cluster.profile is None else np.setdiff1d(cluster.profile.beside, cluster.members)
        label = int(np.bincount(self.codes[beside] + 1).argmax()) - 1 if len(beside) else -1
        return None if label < 0 else label

    def _adjoining(self, labels: list[int]) -> dict[tuple[int, int], float]:
        """Pairs that share neighbours or a weakest border, the most mixed first."""
        core, swept = self._study.core, self._study.swept
        codes = self.codes if swept is None else self.codes[swept]
        neighbors = core.sweep.graph.neighbors(min(VOTERS, len(codes) - 1)).rows
        pairs, touched = {}, dict.fromkeys(labels, 0)
        for a, b, mixed in mingled(codes, neighbors, _TOUCHING):
            if {a, b} <= touched.keys() and min(touched[a], touched[b]) < _MOST_TOUCHED:
                pairs[a, b], touched[a], touched[b] = mixed, touched[a] + 1, touched[b] + 1
        for label in labels:
            if (other := self._beside(self._verdict(label))) is not None and other in touched:
                pairs.setdefault((min(label, other), max(label, other)), 0.0)
        return pairs

    def _lacks_a_gap(self, a: int, b: int, mixed: float) -> bool:
        """Labels that are too small to measure lack one only if their rows mingle."""
        first, second = self._verdict(a), self._verdict(b)
        if first.trusted or second.trusted:
            return False
        pair = self._study.contrast(first.members, second.members)
        return pair.reason == "no gap" or (not pair.distinct and mixed >= LEAST_MIXED)
