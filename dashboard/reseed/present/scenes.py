"""What the browser's map component is given to draw, on a page and in a report alike.

`assets/types.d.ts` describes the same records from the other side.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reseed.external import ForeignMap
from reseed.maps.cache import content_hash
from reseed.maps.settings import METHODS
from reseed.present.colors import COLORED, label_slots
from reseed.present.listing import Listing
from reseed.present.origin import map_title
from reseed.present.packing import finite, pack_rows
from reseed.present.panels.markup import kind_of, shorten
from reseed.space.categories import categories_of
from reseed.space.subset import Chosen
from reseed.study import Shown, Study
from reseed.trust.owners import stacking
from reseed.trust.verdict import Cluster

FOREIGN = "map:"
Scene = dict[str, Any]


def run_key(run: Shown) -> str:
    """A map's name in the browser: "30/0", "pca", or for a foreign map a hash that nobody else can guess."""
    if isinstance(run, ForeignMap):
        return FOREIGN + content_hash(run.layout, run.name)[:24]
    return "pca" if run is None else f"{run.perplexity}/{run.seed}"


def lettering(study: Study, shown: Shown) -> Scene:
    """The caption of a map, and the titles of its axes if they mean anything."""
    against = f"judged against the {METHODS[study.settings.method]} sweep"
    if isinstance(shown, ForeignMap):
        return {"caption": f"{shorten(shown.name, 50)}, paired {shown.matched}, {against}"}
    if shown is None:
        shares = enumerate(study.sweep.components().explained, 1)
        return {
            "caption": f"PCA, {against}",
            "axisTitles": [f"PC {axis}: {share:.1%} of variance" for axis, share in shares],
        }
    return {"caption": map_title(study, shown)}


def outlines(clusters: Sequence[Cluster], slots: Sequence[int]) -> list[dict[str, Any]]:
    """Clusters with their places in the palette, in an order that lets the last one claim a point."""
    return [
        {
            "name": clusters[i].name,
            "status": clusters[i].status,
            "kind": kind_of(clusters[i]),
            "color": slots[i],
            "rows": pack_rows(clusters[i].members),
        }
        for i in stacking(clusters)
    ]


def listed_outlines(listed: Listing, *, unfolded: bool) -> list[dict[str, Any]]:
    """What the list shows. Those that are `listed` are picked from all the maps, not in the one in view."""
    found = [*listed.consensus, *(listed.clumps if unfolded else ())]
    drawn = outlines(found, [*listed.slots, *listed.clump_slots])
    return [
        one | {"listed": i < len(listed.consensus)} for one, i in zip(drawn, stacking(found), strict=True)
    ]


def point_names(study: Study, chosen: Chosen) -> dict[str, Any]:
    return {"labels": study.space.labels} if study.space.labels else {"rows": chosen.rows.tolist()}


def column_values(title: str, column: "pd.Series[Any]") -> dict[str, Any]:
    """Numbers as `values`. Anything else as `codes` into `categories`, with -1 where it is missing."""
    if found := categories_of(column):
        names, codes = found
        slots = label_slots(column, names[:COLORED])
        return {"title": title, "categories": names, "slots": slots, "codes": codes.tolist()}
    return {"title": title, "values": [finite(value) for value in column.to_numpy(float, na_value=np.nan)]}


def color_choices(columns: Sequence[str]) -> dict[str, str]:
    return {"verdict": "Verdict", "cluster": "Cluster", **{f"column:{name}": name for name in columns}}
