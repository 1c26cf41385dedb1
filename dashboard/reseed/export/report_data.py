"""What a report's scripts get in place of a server: the maps, and every panel that a reader can reach."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import htpy as h
import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.explain.description import Description
from reseed.export.contents import column_in_view
from reseed.export.snapshot import Snapshot
from reseed.export.tables import free_heading
from reseed.present import scenes
from reseed.present.level import finer_level
from reseed.present.origin import ALL_MAPS, Origin
from reseed.present.packing import pack_numbers, pack_rows
from reseed.present.panels import description, evidence, members, names
from reseed.present.panels.groups import clump_fold
from reseed.present.scenes import run_key
from reseed.space import columns_of
from reseed.study import Shown, Study
from reseed.trust.verdict import Cluster

ALL_JUDGED_UP_TO = 5_000  # points; a larger report has the clumps of its own map only
MOST_DESCRIBED = 200  # groups, the listed ones first
FROM_THE_LIST = {"key": "all"}
"""The origin of a group that is picked from the list."""
_INVITATION = "Click a group, on the map or in the table, to see why it has its verdict."
_NOT_DESCRIBED = f"A report describes {MOST_DESCRIBED} groups at most, and these points are not among them."
_NO_VECTORS = (
    "These points are lit in every map. Judging a new selection needs the vectors, which a report does not "
    "hold: open the data in Reseed."
)


def judged_maps(snapshot: Snapshot) -> list[Shown]:
    """The maps whose own clumps the report holds: all of them only where clumps are what the view shows."""
    is_small = len(snapshot.study.core.space) <= ALL_JUDGED_UP_TO
    return _maps(snapshot) if is_small and snapshot.shows_clumps else [snapshot.shown]


class ReportData:
    """`view` is of swept rows only. `telling` is its study, as far as the metadata `columns` describe it."""

    def __init__(self, snapshot: Snapshot, telling: Study, columns: list[str]) -> None:
        self._snapshot, self._telling = snapshot, telling
        self._descriptions: dict[bytes, Description] = {}
        self._finer = finer_level(snapshot.study, snapshot.level, snapshot.naming)
        self._clumps = {
            one: snapshot.naming.renamed(snapshot.study.clusters(one)) for one in judged_maps(snapshot)
        }
        self.columns = _colorings(snapshot, columns)

    def describe(self, rows: Ints) -> Description | None:
        """Each group is described once, and None means that too many have been."""
        key = rows.astype(np.int64).tobytes()
        if key not in self._descriptions and len(self._descriptions) < MOST_DESCRIBED:
            self._descriptions[key] = self._telling.describer.describe(rows)
        return self._descriptions.get(key)

    def for_the_scripts(self) -> dict[str, Any]:
        """`panels` is JSON too, packed because it repeats itself."""
        snapshot, study = self._snapshot, self._snapshot.study
        return {
            "key": run_key(snapshot.shown),
            "color": snapshot.color,
            "selection": None if snapshot.selection is None else pack_rows(snapshot.selection),
            "names": scenes.point_names(study, snapshot.chosen),
            "maps": {
                run_key(one): scenes.lettering(study, one) | {"numbers": _packed(study.layout(one))}
                for one in _maps(snapshot)
            },
            "groups": scenes.drawn_groups(snapshot.level),
            "parts": scenes.drawn_groups(self._finer),
            "clumps": {run_key(one): scenes.drawn_clumps(found) for one, found in self._clumps.items()},
            "unfolded": snapshot.shows_clumps,
            "columns": {name: scenes.column_values(name, column) for name, column in self.columns.items()},
            "nearest": _nearest(study),
            "panels": base64.b64encode(gzip.compress(json.dumps(self._panels()).encode(), mtime=0)).decode(),
        }

    def _panels(self) -> dict[str, Any]:
        """Evidence goes by the map in which a selection is picked, and then by its rows."""
        snapshot, study = self._snapshot, self._snapshot.study
        listed, drawn = [*snapshot.level.listed, *self._finer.groups], study.clusters(snapshot.shown)
        marked = (
            snapshot.naming.points(mark.rows)
            for mark in names.chipped(snapshot.naming, snapshot.level.listed)
        )
        own = [snapshot.naming.selected(study.judge(points, snapshot.shown), drawn) for points in marked]
        evidences = {
            "all": self._evidences(listed, Origin(study, ALL_MAPS), snapshot.level.listed),
            "own": self._evidences(own, Origin(study, snapshot.shown), drawn),
            **{
                run_key(one): self._evidences(found, Origin(study, one), found)
                for one, found in self._clumps.items()
            },
        }
        if selected := snapshot.selected:
            in_grid = snapshot.picked.beside(study, selected)
            told = self._evidence(selected, snapshot.picked, snapshot.picked.listed, in_grid)
            evidences["exported"] = {pack_rows(selected.members): told}
        clumps = [clump for found in self._clumps.values() for clump in found]
        titles = {"checks": "Evidence", "about": description.TITLE, "members": "Members"}
        return {
            "folded": _html(clump_fold(None, study.settings, {}, unfolded=False)),
            "clumps": {
                run_key(one): _html(clump_fold(found, study.settings, {"key": run_key(one)}, unfolded=True))
                for one, found in self._clumps.items()
            },
            "noClumps": _html(h.p(".source")["This report has the clumps of its own map only."]),
            "evidence": evidences,
            "noEvidence": [_html(evidence.heading("Selection", None), h.p(".sentence")[_NO_VECTORS]), ""],
            "about": self._abouts([*filter(None, [selected]), *listed, *own, *clumps]),
            "noAbout": _html(h.p(".muted")[_NOT_DESCRIBED]),
            "hint": _html(h.p(".muted")[_INVITATION]),
            "invitation": _html(evidence.invitation(study)),
            "tabs": {name: _html(evidence.tabs(titles, name)) for name in titles},
        }

    def _abouts(self, clusters: Sequence[Cluster]) -> dict[str, str]:
        groups = {pack_rows(cluster.members): cluster.members for cluster in clusters}
        return {
            key: _html(description.description(self._telling, self._snapshot.chosen, about, colors=False))
            for key, rows in groups.items()
            if (about := self.describe(rows))
        }

    def _evidences(
        self, found: Sequence[Cluster], origin: Origin, listed: Sequence[Cluster]
    ) -> dict[str, list[str]]:
        return {pack_rows(one.members): self._evidence(one, origin, listed, one) for one in found}

    def _evidence(
        self, cluster: Cluster, origin: Origin, listed: Sequence[Cluster], in_grid: Cluster
    ) -> list[str]:
        remarks = names.remarks(self._snapshot.naming, cluster.members, listed)
        account = description.beside_the_verdict(
            cluster, self._telling.describer.account(cluster.members, origin.column)
        )
        return [
            _html(evidence.verdict(cluster, origin, in_grid.overlaps), account, remarks),
            _html(evidence.checks(cluster, origin)),
        ]


def _maps(snapshot: Snapshot) -> list[Shown]:
    return [snapshot.shown, *(run for run in snapshot.study.settings.runs() if run != snapshot.shown)]


def _colorings(snapshot: Snapshot, shared: list[str]) -> dict[str, "pd.Series[Any]"]:
    columns = {name: column for name, column in columns_of(snapshot.study.space).items() if name in shared}
    for name, column in snapshot.name_columns.items():
        if name != "my_note" and (mapped := column.iloc[snapshot.chosen.rows]).notna().any():
            columns[free_heading(name, columns)] = mapped.reset_index(drop=True)
    if in_view := column_in_view(snapshot):  # which may be a gene, and no column of the metadata
        columns[in_view] = pd.Series(snapshot.coloring)
    return columns


def _nearest(study: Study) -> dict[str, Any]:
    n = len(study.space)
    blocks = [members.nearest_of(study, rows) for rows in np.array_split(np.arange(n), -(-n // 2_000))]
    rows, values = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return {
        "most": members.MEMBERS_SHOWN,
        "rows": pack_numbers(rows, "<u4"),
        "values": pack_numbers(values, "<f4"),
    }


def _packed(layout: Floats) -> str:
    """Two bytes a coordinate, on one scale: far finer than a screen."""
    shifted = layout[:, :2].astype(np.float64) - layout[:, :2].min(axis=0)
    return pack_numbers(np.rint(shifted * 65_535 / (shifted.max() or 1)), "<u2")


def _html(*nodes: h.Node) -> str:
    return str(h.fragment[nodes])
