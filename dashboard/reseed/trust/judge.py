"""Collects the maps of a sweep as evidence, and gives verdicts on groups of rows."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reseed._util.arrays import Floats, Ints
from reseed._util.aside import aside
from reseed._util.memo import Memo
from reseed._util.threads import Spread, Tick
from reseed.maps.cache import MapCache, fingerprint
from reseed.maps.neighbors import Neighbors
from reseed.maps.run import Run
from reseed.trust import sentences
from reseed.trust.contrast import USUAL_AGREEMENT, contrast
from reseed.trust.measures.examiner import Examiner, digest
from reseed.trust.measures.picked import PickedExaminer
from reseed.trust.rule import RULE, decide, score_needed
from reseed.trust.rule.evidence import evidence_of, full_space_check
from reseed.trust.rule.persistence import Grid, perplexity_check, seed_check
from reseed.trust.tree import listing, saved
from reseed.trust.tree.clumps import Clumps, find_clumps
from reseed.trust.tree.consensus import Candidate, candidates, worth_listing
from reseed.trust.tree.forest import Forest, Match
from reseed.trust.tree.hierarchy import Tree, build_tree
from reseed.trust.tree.levels import Dendrogram, choose_levels
from reseed.trust.tree.linkage import joins
from reseed.trust.tree.strays import distant_part, without_strays
from reseed.trust.verdict import Basis, Check, Cluster, Contrast

KEPT_MAPS = 64
"""How many maps' clumps are remembered."""
_TREE_BYTES = 3_000  # for each point; so only small maps' trees, which are quick, are built aside
Overlaps = tuple[dict[Run, float], int]
"""A group's overlap with each map, and how many members lie apart. Those cap what a map can hold."""


class Summary(NamedTuple):
    """What all the maps say together."""

    tree: Dendrogram
    listed: list[Cluster]
    """The nodes that are worth a look, each followed by those inside it."""
    first_level: int
    levels: tuple[int, ...]


class Judge:
    """Verdicts on groups of rows, from the maps added so far and from the full space. Thread-safe.

    It knows nothing of names: its clusters have none, and no `neighbor`.

    `points` come from `as_points`, and `neighbors` has 30 columns, or n-1. `setting` is the word for what
    the sweep varies. An `origin` is the run whose map a group was picked in, which is no evidence for it, or
    None for a group from anywhere else. `picked_from` is the judge of a map from which all these points were
    picked, and their places in it. `spread` shares out the measuring of many groups. A `tick` is called now
    and then, and may raise to stop the work.
    """

    def __init__(
        self,
        points: Floats,
        neighbors: Neighbors,
        *,
        metric: str,
        perplexities: Sequence[float],
        seeds: Sequence[int],
        setting: str = "perplexity",
        picked_from: "tuple[Judge, Ints] | None" = None,
        cache: MapCache | None = None,
        spread: Spread | None = None,
    ) -> None:
        self._points, self._spread = points, spread
        self._cache = None if picked_from else cache  # the rows that were left out are not in its keys
        self._metric, self._grid = metric, Grid(tuple(perplexities), tuple(seeds), setting)
        self._runs = self._grid.runs(None)
        self._examiner = Examiner(points, neighbors)
        if picked_from:
            self._examiner = PickedExaminer(points, neighbors, picked_from[0]._examiner, picked_from[1])
        self._maps: dict[Run, tuple[Floats, Tree]] = {}
        self._clumps: Memo[Clumps] = Memo(KEPT_MAPS)
        self._forests: Memo[Forest] = Memo(2)
        self._summary: Memo[Summary] = Memo(1)

    def add(self, run: Run, layout: Floats) -> None:
        """Take a finished map from a random start as evidence. A run always gives the same map."""
        if run not in self._maps:
            self._maps[run] = layout, aside(_TREE_BYTES * len(layout), build_tree, layout)

    def judge(self, rows: ArrayLike, origin: Run | None) -> Cluster:
        """The verdict on any group of rows. A node of the tree, once that is there, has its own."""
        members = np.unique(np.asarray(rows, np.int32))
        if origin is None and None in self._summary and (summary := self.summary()):
            node = summary.tree.node_of(members)
            if node is not None:
                return self._of_node(summary.tree, node, self._judged_rows(summary, node))
        return self._verdict(members, origin)

    def contrast(self, a: Ints, b: Ints) -> Contrast:
        """Whether a gap separates two disjoint sets of rows."""
        summary = self.summary()  # first, so that groups of a level have the verdicts that they have there
        return contrast(
            self.judge(a, None), self.judge(b, None), self._examiner, summary.listed if summary else []
        )

    def clusters(self, layout: Floats, origin: Run | None) -> list[Cluster]:
        """The clumps in a map with their verdicts: trusted first, then largest first.

        HDBSCAN's clumps are all listed, with the parts of large flagged ones; islands only when trusted.
        """
        added = self._maps.get(origin) if origin else None
        clumps = self._clumps.get(
            digest(layout),
            lambda: find_clumps(
                added[1] if added and np.array_equal(added[0], layout) else build_tree(layout)
            ),
        )

        def verdicts(groups: list[Ints]) -> list[Cluster]:
            self._examiner.prepare([(members, True) for members in groups])
            return [self._verdict(members, origin) for members in groups]

        listed = verdicts(clumps.chosen)
        flagged = np.zeros(len(layout), bool)
        for cluster in listed:
            flagged[cluster.members] = cluster.status == "flagged"
        listed += verdicts([members for members in clumps.parts if flagged[members[0]]])
        found = listing.nest(listed + self._further(clumps.islands, listed, origin), len(layout))
        return sorted(found, key=lambda cluster: not cluster.trusted)

    def summary(self, tick: Tick = lambda: None) -> Summary | None:
        """None while a map is missing. It is worked out once."""
        if any(run not in self._maps for run in self._runs):
            return None
        return self._summary.get(None, lambda: self._summarize(tick))

    def level(self, count: int, tick: Tick = lambda: None) -> list[Cluster]:
        """`count` disjoint clusters that hold every row: by kind, and then largest first."""
        if (summary := self.summary(tick)) is None:
            return []
        tree = summary.tree
        judged = {node: self._judged_rows(summary, node) for node in tree.level(count)}
        self._examiner.prepare([(rows, True) for rows in judged.values()], self._spread, tick)
        found = [self._of_node(tree, node, rows) for node, rows in judged.items()]
        kinds = "distinct", "blended", "unsupported"
        return sorted(found, key=lambda one: (kinds.index(one.kind), -len(one.members), one.span))

    def candidates(self) -> list[Cluster]:
        """The groups that the list is chosen from. The rule is fitted to these. It needs every map."""
        return [cluster for _, cluster in self._judged(self._tree(lambda: None), lambda: None).values()]

    def _summarize(self, tick: Tick) -> Summary:
        """Join the rows into a tree, pick the nodes that the maps draw, judge those, and list the best."""
        examiner, cache = self._examiner, self._cache
        maps = [self._maps[run][0] for run in self._runs]
        key = fingerprint(saved.FORMAT, self._points, RULE, self._grid, *maps) if cache else ""
        if cache and (body := cache.read_bytes(key)):
            joined, entries = saved.unpacked(body)
            tree = Dendrogram(joined)
            for _, rows, finding in entries:
                examiner.remember(rows, finding)
            listed = {node: self._of_node(tree, node, rows) for node, rows, _ in entries}
        else:
            tree = self._tree(tick)
            judged = self._judged(tree, tick)
            nodes = worth_listing(tree, list(judged.values()), examiner.is_core)
            listed = {node: judged[node][1] for node in nodes}
            if cache:
                chosen = (judged[node][0] for node in nodes)
                entries = [(one.node, one.rows, examiner.examine(one.rows).finding) for one in chosen]
                cache.write_bytes(key, saved.packed(tree.joins, entries))
        levels = choose_levels(tree, [node for node, cluster in listed.items() if cluster.trusted])
        return Summary(tree, listing.outline(list(listed.values()), tree.n), *levels)

    def _tree(self, tick: Tick) -> Dendrogram:
        return Dendrogram(joins(self._examiner.space, [self._maps[run][0] for run in self._runs], tick))

    def _judged(self, tree: Dendrogram, tick: Tick) -> dict[int, tuple[Candidate, Cluster]]:
        """The nodes that the maps draw, without those that are neither notable nor able to pass."""

        def survives(match: Match) -> bool:
            checks = self._map_checks(dict(zip(self._runs, match.overlaps.tolist(), strict=True)), None)
            return all(check.passed or check.value is None for check in checks)

        found = candidates(tree, self._forest(tuple(self._runs)), self._examiner, survives, tick)
        measured = self._examiner.prepare([(one.rows, one.notable) for one in found], self._spread, tick)
        judged = {}
        for one in (found[place] for place in measured):
            tick()
            judged[one.node] = one, self._of_node(tree, one.node, one.rows)
        return judged

    def _judged_rows(self, summary: Summary, node: int) -> Ints:
        """A node's rows without its strays. Beside a trusted cluster, too few rows for a group are strays."""
        rows = summary.tree.rows(node)
        for one in summary.listed:
            if one.trusted and 0 <= len(rows) - len(one.members) < RULE.smallest and one.members[0] in rows:
                rows = one.members
                break
        return without_strays(self._examiner.space, self._forest(tuple(self._runs)), rows)[0]

    def _of_node(self, tree: Dendrogram, node: int, judged: Ints) -> Cluster:
        """All of a node's rows, with the verdict on those that are no strays."""
        found, members = self._verdict(judged, None), tree.rows(node)
        basis, profile = replace(found.basis, strays=len(members) - len(judged)), found.profile
        profile = profile and replace(profile, beside=self._examiner.beyond(members, profile.beside))
        return replace(found, members=members, basis=basis, profile=profile, span=tree.span(node))

    def _further(self, islands: list[Ints], listed: list[Cluster], origin: Run | None) -> list[Cluster]:
        """The trusted islands that are no other clusters over again."""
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
                if cluster.trusted:
                    further.append(cluster)
                    known.append(members)
        return [cluster for cluster in further if not listing.mere_union(cluster, known)]

    def _forest(self, runs: tuple[Run, ...]) -> Forest:
        return self._forests.get(runs, lambda: Forest([self._maps[run][1] for run in runs]))

    def _overlaps(self, members: Ints, origin: Run | None) -> Overlaps:
        usual = origin is None or origin.perplexity in self._grid.perplexities
        runs = tuple(filter(self._maps.__contains__, self._runs if usual else self._grid.runs(origin)))
        if not runs or not len(members):
            return {}, 0
        match = (forest := self._forest(runs)).match(members)
        overlaps, apart = match.overlaps, distant_part(self._examiner.space, forest, match, members)
        if len(apart):
            overlaps = np.minimum(overlaps, forest.holds(match, apart).mean(axis=1))
        return dict(zip(runs, overlaps.tolist(), strict=True)), len(apart)

    def _map_checks(self, overlaps: dict[Run, float], origin: Run | None) -> tuple[Check, Check]:
        return seed_check(overlaps, self._grid, origin), perplexity_check(overlaps, self._grid, origin)

    def _verdict(self, members: Ints, origin: Run | None, seen: Overlaps | None = None) -> Cluster:
        """Look for the group in the other maps, measure it in the full space, and let the rule decide."""
        overlaps, distant = seen or self._overlaps(members, origin)
        agreement = fmean([share for run, share in overlaps.items() if run != origin] or [USUAL_AGREEMENT])
        points, finding, profile, cut = self._examiner.examine(members)
        if cut:  # every map agrees on a border beyond which it has no points, so that earns nothing
            agreement = min(agreement, RULE.seed_overlap)
        decision = decide(finding.measures, agreement) if finding else None

        basis = Basis(self._metric, self._grid.setting, len(members), points, distant, cut)
        clause, counted = sentences.full_space_clause(decision, basis), f"It has {sentences.counted(basis)}."
        needed = score_needed(len(self._points))  # for a group with no decision
        checks = (
            *self._map_checks(overlaps, origin),
            full_space_check(decision, clause)
            if decision
            else Check("cosine", None, needed, False, False, sentences.as_sentence(clause)),
            Check("size", points, RULE.smallest, points >= RULE.smallest, False, counted),
        )
        cluster = Cluster(
            members, checks={check.name: check for check in checks}, overlaps=overlaps, basis=basis
        )
        if finding is None or decision is None or profile is None:
            return cluster
        return replace(
            cluster,
            agreement=agreement,
            measures=finding.measures,
            decision=decision,
            profile=profile if decision.apart else finding.without_bends(profile),
            evidence=evidence_of(finding.measures, agreement),
        )
