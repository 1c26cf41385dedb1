"""Points as their pictures."""

import htpy as h

from reseed._util.arrays import Ints
from reseed.pictures.thumbnails import data_url
from reseed.present.panels.markup import shorten
from reseed.space import Space
from reseed.space.subset import Chosen


def gallery(space: Space, chosen: Chosen, points: Ints) -> h.Node:
    """The pictures are in the markup itself, so that a report can store it."""
    if space.pictures is None:
        return None
    items = []
    for point in points.tolist():
        name = shorten(space.labels[point], 200) if space.labels else f"row {chosen.rows[point]}"
        image = h.img(".picture", src=data_url(space.pictures, point), alt=name, title=name)
        items.append(h.li(data_marks=f"[{point}]")[image])
    return h.ul(".gallery")[items]


def picture(address: str | None, point: int, *, large: bool = False) -> h.Node:
    """One that the browser fetches from a server's `address` when it comes into view."""
    return address and h.img(
        class_=["picture", {"large": large}],
        loading="lazy",
        src=f"{address}{point}{'?large' * large}",
        alt="",
    )
