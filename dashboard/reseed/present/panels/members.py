"""A group's members, each with its nearest neighbours in the full space."""

import json
from collections.abc import Sequence

import htpy as h
import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import pair_distances, row_products, unit_rows
from reseed.present.panels.gallery import picture
from reseed.present.panels.markup import metric_name, shorten
from reseed.space.subset import Chosen
from reseed.study import Study

MEMBERS_SHOWN, NEIGHBORS_SHOWN = 60, 5


def nearest_of(study: Study, points: Ints) -> tuple[Ints, Floats]:
    """Each point's nearest neighbours in the full space, and their cosines or distances."""
    vectors, nearest = study.space.prepared, study.sweep.graph.neighbors(NEIGHBORS_SHOWN).rows[points]
    own, others = vectors[points], (vectors[column] for column in nearest.T)
    if study.settings.metric == "cosine":
        units = unit_rows(own)
        values = [row_products(units, unit_rows(other)) for other in others]
    else:
        values = [pair_distances(vectors, points, column) for column in nearest.T]
    return nearest, np.column_stack(values)


def members(study: Study, chosen: Chosen, points: Ints, address: str | None = None) -> h.Node:
    """With the `address` of their pictures, the neighbours are shown by those."""
    places, labels = study.sweep.points[points], study.space.labels
    central = np.argsort(np.linalg.norm(places - places.mean(axis=0), axis=1), kind="stable")
    shown = points[central[:MEMBERS_SHOWN]]
    nearest, values = nearest_of(study, shown)

    def name(point: int) -> str:
        return labels[point] if labels else f"row {chosen.rows[point]}"

    rows = [
        member_row(
            name(point), [point, *others], list(zip(map(name, others), own, inside, strict=True)), address
        )
        for point, others, own, inside in zip(
            shown.tolist(), nearest.tolist(), values.tolist(), np.isin(nearest, points).tolist(), strict=True
        )
    ]
    which = "Each member" if len(shown) == len(points) else f"Each of the {len(shown)} most central members"
    return member_table(study, which, rows, "framed" if address else "bold")


def member_table(study: Study, which: str, rows: Sequence[h.Element], marked: str = "bold") -> h.Node:
    metric, among = metric_name(study.settings.metric), "mapped" if study.swept is None else "swept"
    return [
        h.p(".muted")[
            f"{which}, with its nearest {among} points by {metric} in the full space. "
            f"Fellow members are {marked}."
        ],
        h.table(".members")[h.tbody[rows]],
    ]


def member_row(
    name: str, points: list[int], neighbors: Sequence[tuple[str, float, bool]], address: str | None = None
) -> h.Element:
    """Pointing at it joins the first of `points` to the others on the map."""
    cells = [
        h.span(class_=["neighbor", {"inside": inside}], title=address and other)[
            picture(address, points[place]) if address else shorten(other, 40), h.small[f"{value:z.2f}"]
        ]
        for place, (other, value, inside) in enumerate(neighbors, 1)
    ]
    heading = h.th(scope="row", title=name)[address and picture(address, points[0]), shorten(name, 80)]
    return h.tr(data_marks=json.dumps(points))[heading, h.td[cells]]
