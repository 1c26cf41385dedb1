"""What is being exported: one map of a study, as someone is looking at it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed._util.lazy import cached_property
from reseed.added.study import GrownStudy
from reseed.errors import InputError
from reseed.explain.breakdown import Bins
from reseed.external import ForeignMap
from reseed.maps.run import Run
from reseed.names.marks import Names
from reseed.names.naming import Naming
from reseed.present.level import Level, level_of, starts_unfolded
from reseed.present.origin import ALL_MAPS, Origin, map_title
from reseed.space import Space
from reseed.space.subset import Chosen
from reseed.study import Shown, Study, run_of
from reseed.trust.verdict import Cluster

_MOST_NEW_DRAWN = 50_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The shown map must be finished. Until the whole sweep is too, it has no verdicts at all."""

    whole: Space
    chosen: Chosen
    study: Study
    shown: Shown
    selection: Ints | None = None
    """Points of the study, rising."""
    color: str = "verdict"
    """"verdict", "cluster" or "column:NAME", as in a link."""
    origin: Origin | None = None
    """Where the selection was picked. By default, in the map that is shown."""
    names: Names = field(default_factory=Names)
    """The user's, which the view's clusters then go by."""
    count: int | None = None
    """How many groups are listed. None means the study's first level."""
    unfolded: bool | None = None
    """Whether the shown map's own clumps are drawn too. None means as when the page opens."""
    breakdown: Bins | None = None
    """Of the points, if the groups are being counted by a column."""

    @property
    def is_thinned(self) -> bool:
        """Whether it has too many rows for a file with all its maps. New rows are drawn unless they are."""
        if isinstance(study := self.study, GrownStudy) and not study.old.placed:
            return study.placed > _MOST_NEW_DRAWN
        return bool(study.placed)

    def of_swept_rows(self) -> "Snapshot":
        """For what holds every map of the sweep, and so has no room for the rows that were only placed."""
        study, swept, origin = self.study, self.study.swept, self.picked
        if swept is None or not self.is_thinned:
            return self
        note = (
            f"Only the {len(swept):,} swept rows of the {len(study.space):,} on the map are drawn, and "
            "counted in the evidence. The exported coordinates have every row, with its cluster."
        )
        how = f"the swept sample of {len(study.space):,} mapped rows: {self.chosen.how}"
        points = None if self.selection is None else study.points_in_core(self.selection)

        def thinned(shown: Shown) -> Shown:
            if isinstance(shown, ForeignMap) and shown is not ALL_MAPS:
                return replace(shown, layout=shown.layout[swept])
            return shown

        shown = thinned(self.shown)
        picked = shown if origin.shown is self.shown else thinned(origin.shown)
        return replace(
            self,
            chosen=Chosen(self.chosen.rows[swept], how, (*self.chosen.warnings, note)),
            study=study.core,
            breakdown=self.breakdown and replace(self.breakdown, codes=self.breakdown.codes[swept]),
            shown=shown,
            selection=points if points is not None and len(points) else None,
            origin=Origin(origin.study.core, picked, origin.column),
        )

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.names, self.chosen.rows, len(self.whole))

    @cached_property
    def name_columns(self) -> dict[str, "pd.Series[Any]"]:
        """For each row of the whole source. There are none until the user has named or tagged something."""
        return (
            {str(k): v for k, v in self.names.columns(len(self.whole)).items()} if self.names.written else {}
        )

    @property
    def runs(self) -> list[Run]:
        """The maps that the shown map's verdicts need."""
        return self.study.settings.runs(run_of(self.shown))

    @property
    def picked(self) -> Origin:
        return self.origin or Origin(self.study, self.shown)

    @cached_property
    def unfinished(self) -> int:
        """How many maps the verdicts were waiting for when first asked, which keeps one file consistent."""
        maps = (self.study, self.shown), (self.picked.study, self.picked.shown)
        needed = {(study, run) for study, shown in maps for run in study.settings.runs(run_of(shown))}
        return sum(run not in study.finished for study, run in needed)

    def require_finished(self) -> None:
        if self.unfinished:
            raise InputError(
                f"The verdicts are not final: {self.unfinished:,} of the sweep's maps "
                f"{'is' if self.unfinished == 1 else 'are'} unfinished. Export again when it is done."
            )

    @cached_property
    def layout(self) -> Floats:
        return self.study.layout(self.shown)

    @cached_property
    def clusters(self) -> list[Cluster]:
        return [] if self.unfinished else self.naming.renamed(self.study.clusters(self.shown))

    @cached_property
    def level(self) -> Level:
        """The list on screen, under the user's names. The sweep must be finished."""
        return level_of(self.study, self.count, self.naming)

    @property
    def groups(self) -> Sequence[Cluster]:
        """Those of the level, or none while the sweep is unfinished."""
        return () if self.unfinished else self.level.groups

    @property
    def shows_clumps(self) -> bool:
        return starts_unfolded(self.study.groups(), self.shown) if self.unfolded is None else self.unfolded

    @cached_property
    def consensus(self) -> list[Cluster]:
        return [] if self.unfinished else self.naming.renamed(self.study.consensus())

    @cached_property
    def selected(self) -> Cluster | None:
        """The verdict on the selection."""
        if self.selection is None or self.unfinished:
            return None
        # Only in its level does a group have the name and the neighbour that the list gives it.
        if self.picked == Origin(self.study, ALL_MAPS) and (listed := self.level.find(self.selection)):
            return listed
        cluster = self.picked.study.judge(self.selection, self.picked.shown)
        cluster = (label := self.picked.as_label(cluster)) or cluster
        if self.names.marks:
            cluster = self.naming.selected(cluster, self.picked.listed)
        return self.level.with_neighbor(cluster) if self.picked.study is self.study and not label else cluster

    @property
    def selects_a_cluster(self) -> bool:
        """Whether the selection is a listed group or one of the shown map's clumps, and was picked there."""
        lists = {
            Origin(self.study, ALL_MAPS): self.level.listed,
            Origin(self.study, self.shown): self.clusters,
        }
        selection = self.selection
        return selection is not None and any(
            np.array_equal(one.members, selection) for one in lists.get(self.picked, ())
        )

    @property
    def coloring(self) -> "str | pd.Series[Any]":
        """As on the page, a colouring that these data lack falls back to the verdicts."""
        name = self.color.removeprefix("column:")
        if name != self.color and (column := self.study.describer.column(name)) is not None:
            return column
        return "cluster" if self.color == "cluster" else "verdict"

    @property
    def warnings(self) -> list[str]:
        foreign = self.shown.warnings if isinstance(self.shown, ForeignMap) else ()
        return [*self.whole.warnings, *self.chosen.warnings, *self.study.warnings, *foreign]

    @property
    def title(self) -> str:
        return map_title(self.study, self.shown)

    def file_name(self, what: str, extension: str) -> str:
        """Only letters, digits and dashes, so that it is safe in a header and on any system."""
        shown = self.shown
        which = (
            f"{self.study.settings.method}-p{shown.perplexity}-s{shown.seed}".replace(".", "_")
            if isinstance(shown, Run)
            else _slug(self.title)
        )
        which = "" if what == "names" else which  # they belong to no map
        return "-".join(filter(None, [_slug(self.whole.name) or "reseed", which, what])) + f".{extension}"


def _slug(name: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return "-".join(re.findall("[a-z0-9]+", re.sub(r"\.[a-z]\w{0,7}$", "", letters.lower())))[:40].strip("-")
