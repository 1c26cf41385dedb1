"""Collects the maps of a sweep as evidence, and gives verdicts on groups of rows."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reseed.arrays import Floats, Ints
from reseed.maps.neighbors import Neighbors
from reseed.maps.run import Run
from reseed.trust import persistence
from reseed.trust.candidates import MIN_SIZE, find_candidates
from reseed.trust.hierarchy import Tree, build_tree
from reseed.trust.naming import Namer
from reseed.trust.support import SUPPORT, Support, measure_support
from reseed.trust.verdict import Check, Cluster


class Judge:
    """Verdicts on groups of rows, from the maps added so far and from the full space."""

    def __init__(
        self,
        points: Floats,
        neighbors: Neighbors,
        *,
        metric: str,
        perplexities: Sequence[float],
        seeds: Sequence[int],
        labels: Sequence[str] | None = None,
        metadata: pd.DataFrame | None = None,
        setting: str = "perplexity",
    ) -> None:
        self._points = points
        self._distance = "cosine" if metric == "cosine" else "Euclidean distance"
        self._perplexities, self._seeds, self._setting = tuple(perplexities), tuple(seeds), setting
        self._namer = Namer(points, labels, metadata)
        self._trees: dict[Run, Tree] = {}
        self._candidates: dict[bytes, list[Ints]] = {}
        self._support: dict[bytes, Support | None] = {}

    def add(self, run: Run, layout: Floats) -> None:
        """Take a finished map from a random start as evidence."""
        self._trees[run] = build_tree(layout)

    def clusters(self, layout: Floats, origin: Run | None) -> list[Cluster]:
        """The clumps in a map with their verdicts, trusted first."""
        key = hashlib.blake2b(layout.tobytes()).digest()
        if key not in self._candidates:
            self._candidates[key] = find_candidates(build_tree(layout))
        found: list[Cluster] = []
        holder = np.full(len(layout), -1)
        for members in self._candidates[key]:
            cluster = self.judge(members, origin)
            if holder[members[0]] >= 0:
                parent = found[holder[members[0]]]
                cluster = replace(cluster, parent=parent, depth=parent.depth + 1)
            holder[members] = len(found)
            found.append(cluster)
        return sorted(found, key=lambda cluster: not cluster.trusted)

    def judge(self, rows: ArrayLike, origin: Run | None) -> Cluster:
        """The verdict on any group of rows."""
        members = np.unique(np.asarray(rows, np.intp))
        overlaps = {
            run: persistence.best_overlap(tree, members) for run, tree in sorted(self._trees.copy().items())
        }
        key = members.tobytes()
        if key not in self._support:
            self._support[key] = measure_support(self._points, members) if len(members) else None
        support = self._support[key]
        checks = {}
        for name, pick, threshold in (
            ("seed", persistence.seed_runs, persistence.SEED_OVERLAP),
            ("perplexity", persistence.ladder_runs, persistence.LADDER_OVERLAP),
        ):
            runs = pick(origin, self._perplexities, self._seeds)
            word = name if name == "seed" else self._setting
            if len(self._seeds if name == "seed" else {*self._perplexities, *(origin or ())[:1]}) < 2:
                checks[name] = Check(
                    name, None, threshold, False, False, f"There is no other {word} to compare with."
                )
            elif any(run not in overlaps for run in runs):
                checks[name] = Check(name, None, threshold, None, False, "Waiting for more maps.")
            else:
                rungs = persistence.by_rung(overlaps, runs).values()
                value = max(rungs) if name == "seed" else median(rungs)
                close = abs(value - threshold) < persistence.CLOSE_OVERLAP
                summary = f"It overlaps {value:.0%} with a clump under another {word}."
                checks[name] = Check(name, value, threshold, value >= threshold, close, summary)
        score = support.score if support else None
        apart = score is not None and score >= SUPPORT
        further = "further" if apart else "no further"
        summary = f"By {self._distance} it stands {further} apart than a clump in noise."
        checks["cosine"] = Check("cosine", score, SUPPORT, apart, abs((score or 0) - SUPPORT) < 0.5, summary)
        checks["size"] = Check(
            "size",
            len(members),
            MIN_SIZE,
            len(members) >= MIN_SIZE,
            False,
            f"It has {len(members):,} points.",
        )
        failed = [check for check in checks.values() if not check.passed]
        return Cluster(
            members=members,
            name=self._namer.name(members),
            sentence=" ".join(check.summary for check in failed[:1] if check.name != "cosine") or summary,
            checks=checks,
            overlaps=overlaps,
            separation=support.separation if support else None,
            chance=support.chance if support else (),
            evidence=(replace(checks["cosine"], name="support"),),
        )
