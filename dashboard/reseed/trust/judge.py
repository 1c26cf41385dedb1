"""Collects the maps of a sweep as evidence, and gives verdicts on groups of rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reseed._util.arrays import Floats, Ints
from reseed._util.memo import Memo
from reseed._util.threads import Spread, on_threads
from reseed.explain.naming import Namer
from reseed.maps.cache import MapCache, fingerprint
from reseed.maps.neighbors import Neighbors
from reseed.maps.run import Run
from reseed.trust import sentences
from reseed.trust.contrast import USUAL_AGREEMENT, contrast
from reseed.trust.measures.examiner import Examined, Examiner, digest
from reseed.trust.measures.picked import PickedExaminer
from reseed.trust.rule import RULE, decide
from reseed.trust.rule.evidence import evidence_of, full_space_check
from reseed.trust.rule.persistence import Grid, perplexity_check, seed_check
from reseed.trust.tree import listing, saved
from reseed.trust.tree.candidates import Candidates, find_candidates
from reseed.trust.tree.consensus import consensus
from reseed.trust.tree.forest import Forest, Match
from reseed.trust.tree.gathering import gather
from reseed.trust.tree.hierarchy import Tree, build_tree
from reseed.trust.tree.linkage import joint_tree
from reseed.trust.tree.strays import distant_part
from reseed.trust.verdict import Check, Cluster, Contrast

KEPT_MAPS = 64
"""How many maps' candidates are remembered."""
Overlaps = tuple[dict[Run, float], int]
"""A group's overlap with each map, and how many members lie apart. Those cap what a map can hold."""


class Judge:
    """Verdicts on groups of rows, from the maps added so far and from the full space. Thread-safe.

    `points` come from `as_points`, and `neighbors` has 30 columns, or n-1. `setting` is the word for what
    the sweep varies. An `origin` is the run whose map a group was picked in, which is no evidence for it, or
    None for a group from anywhere else. `picked_from` is the judge of a map from which all these points were
    picked, and their places in it. `spread` shares out the measuring for the list from all the maps.
    """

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
        keywords: Callable[[Ints], str | None] = lambda rows: None,
        setting: str = "perplexity",
        picked_from: "tuple[Judge, Ints] | None" = None,
        cache: MapCache | None = None,
        spread: Spread | None = None,
    ) -> None:
        self._points, self._spread = points, spread or on_threads(1)
        self._cache = None if picked_from else cache  # the rows that were left out are not in its keys
        self._metric, self._grid = metric, Grid(tuple(perplexities), tuple(seeds), setting)
        self._runs = self._grid.runs(None)
        own = points, neighbors, Namer(points, labels, metadata, keywords)
        self._examiner: Examiner = (
            PickedExaminer(*own, picked_from[0]._examiner, picked_from[1]) if picked_from else Examiner(*own)
        )
        self._trees: dict[Run, tuple[bytes, Tree]] = {}
        self._layouts: dict[Run, Floats] = {}
        self._joint: Memo[Tree] = Memo(1)
        self._candidates: Memo[Candidates] = Memo(KEPT_MAPS)
        self._forests: Memo[Forest] = Memo(2)
        self._consensus: Memo[list[Cluster]] = Memo(1)

    def add(self, run: Run, layout: Floats) -> None:
        """Take a finished map from a random start as evidence. A run always gives the same map."""
        if run not in self._trees:
            self._layouts[run] = layout
            self._trees[run] = digest(layout), build_tree(layout)

    def clusters(self, layout: Floats, origin: Run | None) -> list[Cluster]:
        """The clumps in a map with their verdicts: trusted first, then largest first.

        HDBSCAN's clumps are all listed, with the parts of large flagged ones; islands only when trusted.
        """
        key = digest(layout)
        added = self._trees.get(origin) if origin else None
        candidates = self._candidates.get(
            key, lambda: find_candidates(added[1] if added and added[0] == key else build_tree(layout))
        )
        listed = [self._verdict(members, origin) for members in candidates.clumps]
        flagged = np.zeros(len(layout), bool)
        for cluster in listed:
            flagged[cluster.members] = cluster.status == "flagged"
        listed += [self._verdict(members, origin) for members in candidates.parts if flagged[members[0]]]
        found = listing.nest(listed + self._further(candidates.islands, listed, origin), len(layout))
        return sorted(found, key=lambda cluster: not cluster.trusted)

    def judge(self, rows: ArrayLike, origin: Run | None) -> Cluster:
        """The verdict on any group of rows."""
        return self._verdict(np.unique(np.asarray(rows, np.int32)), origin)

    def consensus(self, tick: Callable[[], None] = lambda: None) -> list[Cluster]:
        """One list from all the maps, or none while one is missing. `tick` may raise to stop the work."""
        runs, forest = self._evidence(None)
        if forest is None or len(runs) < len(self._runs):
            return []

        def survives(match: Match) -> bool:
            checks = self._map_checks(dict(zip(runs, match.overlaps.tolist(), strict=True)), None)
            return all(check.passed or check.value is None for check in checks)

        def gather() -> list[Cluster]:
            judge, examiner, cache = partial(self.judge, origin=None), self._examiner, self._cache
            key = fingerprint(self._points, RULE, self._grid, [self._trees[run][0] for run in runs])
            if cache and (body := cache.read_bytes(key)):
                for members, finding in (entries := saved.unpacked(body)):
                    examiner.remember(members, finding)
                return listing.outline([judge(members) for members, _ in entries], forest.n)
            found = consensus(forest, survives, examiner, judge, self._spread, tick)
            if cache:
                cache.write_bytes(
                    key, saved.packed([(c.members, examiner.examine(c.members).finding) for c in found])
                )
            return listing.outline(found, forest.n)

        return list(self._consensus.get(None, gather))

    def candidates(self) -> list[tuple[Ints, float]]:
        """The rows and the agreement of each group that the list from all the maps is chosen from."""
        runs, forest = self._evidence(None)
        assert forest is not None

        def survives(match: Match) -> bool:
            checks = self._map_checks(dict(zip(runs, match.overlaps.tolist(), strict=True)), None)
            return all(check.passed or check.value is None for check in checks)

        found = gather(forest, survives, self._examiner.cohesion, lambda: None)
        return [(members, fmean(self._overlaps(members, None)[0].values())) for members in found]

    def tree(self) -> Tree | None:
        """One tree over every row, from all the maps, or None while one is missing."""
        if any(run not in self._trees for run in self._runs):
            return None
        return self._joint.get(
            None, lambda: joint_tree([self._layouts[run] for run in self._runs], self._points)
        )

    def contrast(self, a: Ints, b: Ints) -> Contrast:
        """Whether a gap separates two sets of rows. Those that are in both count for the smaller."""
        a, b = (np.setdiff1d(a, b), b) if len(a) > len(b) else (a, np.setdiff1d(b, a))
        first, second = self.judge(a, None), self.judge(b, None)
        return contrast(first, second, self._examiner, self.consensus, self._metric)

    def _further(self, islands: list[Ints], listed: list[Cluster], origin: Run | None) -> list[Cluster]:
        """The trusted islands that clearly pass in the full space, and are no other clusters over again."""
        known = [cluster.members for cluster in listed if cluster.trusted]
        further, is_core = [], self._examiner.is_core
        for members in islands:
            if listing.repeats(members, known):
                continue
            if any(is_core(members, other) or is_core(other, members) for other in known):
                continue
            seen = self._overlaps(members, origin)
            stable = all(check.passed for check in self._map_checks(seen[0], origin))
            if stable and self._examiner.may_be_apart(members):
                cluster = self._verdict(members, origin, seen)
                if cluster.trusted and not cluster.checks["cosine"].close:
                    further.append(cluster)
                    known.append(members)
        return [cluster for cluster in further if not listing.mere_union(cluster, known)]

    def _evidence(self, origin: Run | None) -> tuple[tuple[Run, ...], Forest | None]:
        usual = origin is None or origin.perplexity in self._grid.perplexities
        runs = tuple(filter(self._trees.__contains__, self._runs if usual else self._grid.runs(origin)))
        if not runs:
            return runs, None
        return runs, self._forests.get(runs, lambda: Forest([self._trees[run][1] for run in runs]))

    def _overlaps(self, members: Ints, origin: Run | None) -> Overlaps:
        runs, forest = self._evidence(origin)
        if forest is None:
            return {}, 0
        match = forest.match(members)
        overlaps, apart = match.overlaps, distant_part(self._examiner.space, forest, match, members)
        if len(apart):
            overlaps = np.minimum(overlaps, forest.holds(match, apart).mean(axis=1))
        return dict(zip(runs, overlaps.tolist(), strict=True)), len(apart)

    def _map_checks(self, overlaps: dict[Run, float], origin: Run | None) -> tuple[Check, Check]:
        return seed_check(overlaps, self._grid, origin), perplexity_check(overlaps, self._grid, origin)

    def _verdict(self, members: Ints, origin: Run | None, seen: Overlaps | None = None) -> Cluster:
        overlaps, apart = seen or (self._overlaps(members, origin) if len(members) else ({}, 0))
        agreement = fmean([share for run, share in overlaps.items() if run != origin] or [USUAL_AGREEMENT])
        cluster, clause = self._full_space(members, self._examiner.examine(members), agreement)
        checks = {check.name: check for check in self._map_checks(overlaps, origin)}
        parts = None
        if apart and any(check.passed is False for check in checks.values()):
            parts = sentences.parts_clause(apart, len(members), self._metric)
        cluster = replace(cluster, checks=checks | dict(cluster.checks), overlaps=overlaps)
        return replace(cluster, sentence=sentences.sentence(cluster, clause, self._grid.setting, parts))

    def _full_space(self, members: Ints, examined: Examined, agreement: float) -> tuple[Cluster, str]:
        """The verdict without the checks against other maps, and its clause."""
        name, points, finding, profile, cut = examined
        if cut:  # every map agrees on a border beyond which it has no points, so that earns nothing
            agreement = min(agreement, RULE.seed_overlap)
        summary = f"It has {sentences.counted(len(members), points)}."
        size = Check("size", points, RULE.smallest, points >= RULE.smallest, False, summary)
        if finding is None or profile is None:
            clause = sentences.too_few_clause(len(members), points, bool(size.passed), self._metric)
            apart = Check("cosine", None, RULE.needed, False, False, sentences.as_sentence(clause))
            return Cluster(members, name, "", {"cosine": apart, "size": size}, {}, None, ()), clause

        decision, beside = (
            decide(finding.measures, agreement),
            sentences.beside_phrase(profile.neighbor, name),
        )
        clause = sentences.full_space_clause(decision, self._metric, beside)
        return Cluster(
            members,
            name,
            sentence="",
            checks={"cosine": full_space_check(decision, clause), "size": size},
            overlaps={},
            separation=finding.separation,
            chance=finding.chance,
            evidence=evidence_of(finding.measures, finding.weakest.border, agreement),
            runs_into=beside if decision.touches else None,
            profile=profile,
            measures=finding.measures,
            agreement=agreement,
        ), clause
