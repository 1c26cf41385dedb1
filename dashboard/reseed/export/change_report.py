"""The section of a report that compares two spaces."""

import base64
from collections.abc import Collection, Mapping

import htpy as h

from reseed._util.imports import IMPORTING
from reseed.compare.spaces import classes
from reseed.compare.spaces.change import Change
from reseed.maps.run import Run
from reseed.names.naming import Naming
from reseed.present.panels.change import (
    CLASSES_MEAN,
    MOST_COLUMNS,
    changed_rows,
    class_list,
    fate_list,
    overview,
)
from reseed.present.panels.markup import metric_name
from reseed.space import columns_of
from reseed.space.reading import printable


def report_section(
    change: Change, run: Run | None, shared: Collection[str], namings: Mapping[str, Naming] | None = None
) -> h.Element:
    """It needs no script. Of the columns of classes, it holds the labels and those that are `shared`."""
    with IMPORTING:
        from reseed.export.change_figure import change_figure
        from reseed.export.figures import render

    picture = base64.b64encode(render(change_figure(change, run), "png")).decode()
    a, b = (
        f"{printable(title)} ({study.space.shape[1]:,}-d, by {metric_name(study.settings.metric)})"
        for title, study in zip(change.partners.titles, (change.a, change.b), strict=True)
    )
    allowed = [name for name in change.columns if name in shared or name not in columns_of(change.b.space)]
    columns = {name: change.classes(name) for name in allowed[:MOST_COLUMNS]}
    return h.section("#change.panel.prose.change")[
        h.h2["Two spaces"],
        h.p[f"From A, {a}, to B, {b}. ", h.b[f"{change.headline}."]],
        overview(change),
        [h.p[printable(text)] for text in change.warnings if text != change.partners.sentence],
        h.img(src=f"data:image/png;base64,{picture}", alt="Both spaces' maps, coloured by neighbours kept"),
        h.h3[f"Clusters: {change.tally}"],
        fate_list(change, namings or {}),
        bool(columns) and [h.h3["Classes"], h.p(".muted")[CLASSES_MEAN]],
        [
            h.details[h.summary[f"{printable(name)}: {classes.tally(found)}"], class_list(found)]
            for name, found in columns.items()
        ],
        h.h3["Rows that changed most"],
        changed_rows(change),
    ]
