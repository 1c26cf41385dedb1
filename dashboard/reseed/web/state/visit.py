"""What a callback works from: one visitor's view of one page, and the maps and verdicts that it leads to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from reseed._util.arrays import Ints
from reseed._util.lazy import cached_property
from reseed.compare.twin import noise_twin
from reseed.errors import InputError
from reseed.names.naming import Naming
from reseed.present.contract.keys import ROWS, Local, View
from reseed.present.level import Level, starts_unfolded
from reseed.present.origin import ALL_MAPS, Origin
from reseed.present.panels.markup import shorten
from reseed.space import Space
from reseed.study import Shown, Study
from reseed.trust.verdict import Cluster
from reseed.web.state.against import against_of, other_view
from reseed.web.state.bounded_store import Gone
from reseed.web.state.external_maps import open_view
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live
from reseed.web.state.spec import checked_run, field_of

if TYPE_CHECKING:
    from reseed.web.layout.page import Page

Choice = Mapping[str, Any]
"""Names a map of the view's rows, by its `method`, `perplexity`, `seed` and `tuning`; the defaults give the
first map of the t-SNE sweep. `foreign` means the view's map made elsewhere, `twin` the rows' noise twin, and
`column` no map at all, but a metadata column or a search. `all` means the list from all the sweep's maps.
A choice with its own `data` ignores the view's rows, and one with `other` is of the view's second space."""
_SWEEP = ("data", "metric", "tuning", "twin", "other")


@dataclass(frozen=True)
class OpenMap:
    """One map of a study that the server holds. It may not be fitted yet."""

    live: Live
    shown: Shown
    choice: Choice
    """Complete, so that it can go with a selection as its `origin`."""

    @property
    def study(self) -> Study:
        return self.live.study

    @property
    def is_ready(self) -> bool:
        return self.live.has_map(self.shown)

    @cached_property
    def clusters(self) -> list[Cluster] | None:
        """The same list throughout a request, however many maps finish meanwhile."""
        return self.live.clusters(self.shown) if self.is_ready else None

    @property
    def starts_unfolded(self) -> bool:
        """Whether its own clumps are shown without being asked for."""
        return starts_unfolded([] if self.live.consensus is None else self.study.groups(), self.shown)

    @property
    def origin(self) -> Origin:
        shown = ALL_MAPS if self.choice.get("all") else self.shown
        return Origin(self.study, shown, self.choice.get("column", ""))

    @property
    def all_maps(self) -> Choice:
        """The origin of a cluster that is picked from the consensus of this map's sweep."""
        sweep = {key: value for key, value in self.choice.items() if key in _SWEEP}
        return {"method": self.study.settings.method, "all": True, **sweep}


@dataclass(frozen=True)
class Visit:
    hub: Hub
    page: "Page | None"
    rest: str
    """What follows the page's own name in the address, such as a lesson's name."""
    view: View
    local: Local
    root: str = "/"
    """The path under which the browser sees the app."""
    polling: bool = False
    """Whether the panel asks only because it said `again`."""

    @staticmethod
    def of(asked: Any, hub: Hub, page: "Page | None", rest: str = "", root: str = "/") -> "Visit":
        """Whatever a browser sends comes in here, and is checked as it is read."""
        view, local = View(field_of(asked, "view", dict, {})), Local(field_of(asked, "local", dict, {}))
        return Visit(hub, page, rest, view, local, root, field_of(asked, "polling", bool, False))

    @property
    def data(self) -> str:
        return self.hub.spaces.default if self.view.data is None else self.view.data

    @property
    def space(self) -> Space:
        """The whole data set, of which a study may map only a part."""
        return self.hub.spaces.get(self.data)

    @property
    def whole(self) -> Space:
        """The data set with any rows that have been added to it."""
        return self.hub.whole(self.view)

    @cached_property
    def maps(self) -> dict[str, OpenMap]:
        """The page's maps by the names of their slots, the main one first."""
        return self.page.maps(self) if self.page and self.page.maps else {}

    @cached_property
    def noted(self) -> dict[Any, Any]:
        """For what several parts of one answer would each look up."""
        return {}

    @property
    def main(self) -> OpenMap:
        if not self.maps:
            raise InputError("There is no map here.")
        return next(iter(self.maps.values()))

    @cached_property
    def picked(self) -> OpenMap:
        """The map in which the selection was picked. A link that does not say means the main one."""
        if origin := self.view.origin:
            sweep = {
                key: value for key, value in self.main.choice.items() if key in ("data", "metric", "tuning")
            }
            with suppress(InputError):
                method = self.main.study.settings.method
                return self.open(origin if "method" in origin else {**sweep, "method": method, **origin})
        return self.main

    @property
    def selection(self) -> Ints | None:
        points = self.view.selected
        return points if points is not None and points[-1] < len(self.picked.study.space) else None

    @cached_property
    def verdict(self) -> Cluster | None:
        """On the selection, in the sweep of the map where it was picked."""
        if self.selection is None:
            return None
        live, column = self.picked.live, self.picked.origin.column
        level = self.picked_level()
        if level and self.picked.choice.get("all") and (listed := level.find(self.selection)):
            return listed
        cluster = live.judge(self.selection, self.picked.shown)
        if label := self.picked.origin.as_label(cluster):
            return label
        if column and live.study.describer.column(column) is None:
            cluster = replace(cluster, name=shorten(column, 60))
        return level.with_neighbor(cluster) if level else cluster

    def picked_level(self, naming: Naming | None = None) -> Level | None:
        """The list of the sweep in which the selection was picked, if the page shows one and it is ready."""
        live = self.picked.live
        return live.level(self.count, naming) if self.gathers and live.consensus is not None else None

    def picked_by(self, what: str, *, judged: bool = True) -> Choice:
        """The origin of rows that no map suggested, but a column, a search or the like.

        Rows that nobody takes for a cluster, such as a month's, are not `judged` until the visitor asks.
        """
        return self.open(self.view.only("method", "tuning") | {"column": what, "unjudged": not judged}).choice

    @property
    def gathers(self) -> bool:
        """Whether the page shows the groups from all the maps."""
        return bool(self.page and self.page.gathers)

    @property
    def compares(self) -> bool:
        """Whether the page shows a second space."""
        return bool(self.page and self.page.path == "compare" and against_of(self.hub, self.view))

    @property
    def count(self) -> int | None:
        """How many groups the visitor has asked for. None means the first level."""
        return self.main.live.offered(self.view.groups)

    @cached_property
    def groups(self) -> list[Cluster]:
        """The list on screen, under Reseed's own names. It is empty until all the maps are compared."""
        return [] if self.main.live.consensus is None else self.main.study.groups(self.count)

    @property
    def listed(self) -> list[Cluster]:
        """All that can be picked from the list: the groups, and then their distinct parts."""
        return [*self.groups, *(part for group in self.groups for part in group.parts)]

    @property
    def unfolded(self) -> bool:
        """Whether the main map's own clumps are shown beside the groups."""
        return self.main.starts_unfolded if self.view.clumps is None else self.view.clumps

    def open(self, choice: Choice) -> OpenMap:
        method = field_of(choice, "method", str, "tsne")
        own = {key: choice[key] for key in _SWEEP if choice.get(key) not in (None, {})}
        spec = ({"added": ""} if "data" in own else self.view.only(*ROWS)) | own | {"method": method}
        live, foreign = open_view(self.hub, spec)
        if "other" in own:
            if not self.compares:
                raise InputError("This page shows no second space.")
            outer, _ = open_view(self.hub, spec | {"inside": None})
            live, foreign = open_view(self.hub, other_view(self.hub, spec, outer) | {"added": ""})
        if "twin" in own:
            live, foreign = self._twin(live, spec), None
        if column := field_of(choice, "column", str, ""):
            own |= {"unjudged": True} if choice.get("unjudged") is True else {}
            return OpenMap(live, None, {"method": live.study.settings.method, "column": column, **own})
        if choice.get("all"):
            return OpenMap(live, None, {"method": live.study.settings.method, "all": True, **own})
        if choice.get("foreign") and foreign:
            return OpenMap(live, foreign, {"method": method, "foreign": True, **own})
        if method == "pca":
            return OpenMap(live, None, {"method": method, **own})
        run = checked_run(live.study, choice.get("perplexity"), choice.get("seed"))
        return OpenMap(live, run, {"method": method, **run._asdict(), **own})

    def _twin(self, live: Live, spec: dict[str, Any]) -> Live:
        study, spaces = live.study, self.hub.spaces

        def add_twin() -> str:
            return spaces.add(noise_twin(study.space, study.settings.metric))

        try:
            spaces.get(data := live.remember("twin", add_twin))
        except Gone:
            data = add_twin()
        rows = {"data": data, "metric": study.settings.metric, "subset": {"count": len(study.space)}}
        return self.hub.open(spec | rows | {"added": ""})
