"""A visitor's names, as panels and routes read them."""

import textwrap
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from reseed.errors import InputError
from reseed.names.identity import visitor_id
from reseed.names.marks import Names
from reseed.names.naming import Naming
from reseed.names.store import NameStore
from reseed.space import Space
from reseed.trust.verdict import Cluster
from reseed.web.state.hub import Hub
from reseed.web.state.live import Live
from reseed.web.state.visit import Visit

CODE_LENGTH = 12


def visitor_of(visit: Visit) -> str:
    return visit.local.visitor[:64]


def code_of(visit: Visit) -> str:
    """What a student types to have their names again in another browser, or at another address."""
    return "-".join(textwrap.wrap(visitor_id(visitor_of(visit))[:CODE_LENGTH], 4))


def store_of(hub: Hub, visitor: str) -> NameStore:
    return NameStore(visitor if hub.shared else None)


def names_for(hub: Hub, visitor: str, space: Space) -> Names:
    """None at all if their file cannot be read: the list of clusters says why, and the maps go on."""
    try:
        return store_of(hub, visitor).read(space)
    except InputError:
        return Names()


def naming_on(live: Live, names: Names) -> Naming:
    return Naming(names, live.chosen.rows, len(live.whole))


def naming_of(visit: Visit, live: Live) -> Naming:
    return naming_on(live, names_for(visit.hub, visitor_of(visit), live.whole))


def name_columns(visit: Visit) -> pd.DataFrame:
    """`my_name`, `my_tags` and `my_note` for each row of `visit.whole`, missing where there is none.

    `.iloc[visit.main.live.chosen.rows]` has those of the mapped points. After a change, every panel is
    asked again.
    """
    return names_for(visit.hub, visitor_of(visit), visit.whole).columns(len(visit.whole))


def list_of_selection(visit: Visit) -> list[Cluster]:
    """The list that the selection may be a cluster of."""
    picked = visit.picked
    if picked.choice.get("column"):
        return []
    if not picked.choice.get("all"):
        return picked.clusters or []
    return visit.listed if picked.live is visit.main.live else picked.live.consensus or []


def named_verdict(visit: Visit) -> Cluster | None:
    """`visit.verdict`, under the visitor's names."""
    if (cluster := visit.verdict) is None or not (naming := naming_of(visit, visit.picked.live)).names.marks:
        return cluster
    return naming.selected(cluster, list_of_selection(visit))


def with_names(visit: Visit, live: Live, outlines: dict[str, Any]) -> dict[str, Any]:
    """A scene's source of outlines, made to carry the visitor's names and to follow their changes."""
    if (key := ("names", live.data)) not in visit.noted:  # a poll has 25 maps, and each read goes to the disk
        visit.noted[key] = names_for(visit.hub, visitor_of(visit), live.whole)
    names = visit.noted[key]
    if not names.marks:
        return outlines
    url = f"{outlines['url']}&{urlencode({'visitor': visitor_of(visit)})}"
    return {"url": url, "version": f"{outlines['version']} {names.revision}"}
