"""What the browser's map component is given to draw, on a page and in a report alike.

`assets/types.d.ts` describes the same records from the other side.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from reseed._util.arrays import Floats
from reseed.external import ForeignMap
from reseed.maps.cache import content_hash
from reseed.maps.settings import METHODS
from reseed.present.colors import GREY, Color
from reseed.present.level import Level
from reseed.present.origin import map_title
from reseed.present.packing import finite, pack_numbers, pack_rows
from reseed.present.paint import column_paint, look_of
from reseed.present.panels.markup import SIGNS, kind_of, shorten
from reseed.space.categories import categories_of, is_dates, scale_of
from reseed.space.subset import Chosen
from reseed.study import Shown, Study
from reseed.trust.owners import stacking, topmost
from reseed.trust.verdict import Cluster

FOREIGN = "map:"
MOST_LETTERS = 240  # of a label or a value; the map shows no more, and a browser fetches every row's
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


def drawn_groups(level: Level, colors: Sequence[Color] | None = None) -> list[dict[str, Any]]:
    """A scene's `clusters` or `parts`: the groups of a level, in their own colours or in those given."""
    colors = colors or [level.colors[group] for group in level.drawn]
    return [
        _drawn(group, color) | {"listed": True, "named": True, "outlined": False, "firstNew": level.first_new}
        for group, color in zip(level.drawn, colors, strict=True)
    ]


def drawn_clumps(clumps: Sequence[Cluster], colors: Sequence[Color] | None = None) -> list[dict[str, Any]]:
    """A scene's `clumps`, or its `clusters` if it has no groups. The last one that holds a point claims it.

    Clumps nest, so only those are outlined and named that no other lies over.
    """
    on_top = topmost(clumps)
    return [
        _drawn(clumps[i], colors[i] if colors else GREY)
        | {"listed": False, "named": i in on_top, "outlined": i in on_top}
        for i in stacking(clumps)
    ]


def _drawn(cluster: Cluster, color: Color) -> dict[str, Any]:
    look, kind = look_of(cluster, color), kind_of(cluster)
    return {
        "name": shorten(cluster.name, MOST_LETTERS),
        "status": cluster.status,
        "kind": kind,
        "sign": SIGNS[kind],
        "rows": pack_rows(cluster.members),
        "color": look.color,
        "fullColor": look.full_color,
        "ink": look.ink,
        "symbol": look.symbol,
    }


def point_names(study: Study, chosen: Chosen) -> dict[str, Any]:
    """What the points are called: their labels, cut short, or else their rows."""
    if not study.space.labels:
        return {"rows": chosen.rows.tolist()}
    return {"labels": [shorten(label, MOST_LETTERS) for label in study.space.labels]}


def column_values(
    title: str,
    column: "pd.Series[Any]",
    *,
    shapes: bool = False,
    limits: tuple[float, float] | None = None,
) -> dict[str, Any]:
    """A scene's `column`: its paint, and each point's value for the tip.

    Quantities and dates are `values`. Anything else is `codes` into `categories`, or -1 where it is missing.
    `shapes` and `limits` go to `column_paint`.
    """
    paint = column_paint(column, shapes=shapes, limits=limits)
    record = {
        "title": title,
        "swatches": [swatch._asdict() for swatch in paint.swatches],
        "painted": pack_numbers(paint.codes, "u1"),
    }
    if found := categories_of(column):
        names, codes = found
        return record | {
            "categories": [shorten(name, MOST_LETTERS) for name in names],
            "codes": codes.tolist(),
        }
    values = [finite(value) for value in scale_of(column).values]
    return record | {"values": values, "ends": paint.ends} | ({"unit": "date"} if is_dates(column) else {})


def share_values(title: str, shares: Floats) -> dict[str, Any]:
    """A scene's `column` for a measure between 0 and 1."""
    column = pd.Series(shares.astype(float).round(3))
    column.attrs["quantity"] = True
    return column_values(title, column, limits=(0, 1)) | {"unit": "share", "ends": ("0%", "100%")}


def color_choices(columns: Sequence[str]) -> dict[str, str]:
    return {"verdict": "Verdict", "cluster": "Cluster", **{f"column:{name}": name for name in columns}}
