"""The figures of a view, with its title, colouring, selection and settings."""

from collections.abc import Sequence
from dataclasses import replace

from matplotlib.figure import Figure

from reseed.export import lettering
from reseed.export.drawing import Drawing
from reseed.export.figures import grid_figure, map_figure
from reseed.export.methods import caption
from reseed.export.view import View
from reseed.external import ForeignMap
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, setting_word
from reseed.present.panels.groups import clumps_headline
from reseed.study import run_of
from reseed.trust.verdict import Cluster


def map_picture(view: View, *, captioned: bool = True) -> Figure:
    """The map in view. Unless it is `captioned`, it has only its legend, for a page that says the rest."""
    drawing = _drawing(view, view.title, "A map made elsewhere. " * isinstance(view.shown, ForeignMap))
    return map_figure(drawing if captioned else replace(drawing, title="", caption=""))


def grid_picture(view: View) -> Figure:
    view.require_finished()
    view = replace(view.of_swept_rows(), unfolded=False)
    settings = view.study.settings
    runs = [Run(perplexity, seed) for seed in settings.seeds for perplexity in settings.perplexities]
    current = run_of(view.shown)
    lead = (
        ""
        if view.selection is None
        else "A percentage is the selection's best Jaccard overlap with a clump. "
    )
    return grid_figure(
        _drawing(view, f"{len(runs)} {METHODS[settings.method]} maps", lead),
        {run: view.study.layout(run) for run in runs},
        word=setting_word(settings.method),
        current=current,
        overlaps=view.picked.beside(view.study, view.selected).overlaps if view.selected else None,
    )


def _drawing(view: View, title: str, lead: str) -> Drawing:
    groups: Sequence[Cluster] = ()
    colors, clumps = [], []
    if view.unfinished:
        lead += "Not judged: the sweep was unfinished."
    else:
        level = view.level
        groups, colors = level.drawn, [level.colors[group] for group in level.drawn]
        lead += f"From all the maps: {level.headline[0].lower()}{level.headline[1:]}."
        if view.shows_clumps:
            clumps = view.clusters
            lead += f" {'In this map, ' * bool(clumps)}{clumps_headline(clumps)}."
    shares = view.study.sweep.components().explained if view.shown is None else ()
    selected = view.selected
    if selected:
        name = f" ({lettering.shown(selected.name, 40)})" if view.selects_a_cluster else ""
        close = ", a close call" if selected.close_call else ""
        lead += (
            f" The selection{name} is {selected.kind}{close}. {lettering.shown(view.picked.sentence, 160)}"
        )
    return Drawing(
        view.layout,
        groups,
        colors,
        clumps=clumps,
        color=view.coloring,
        selection=view.selection,
        labels=view.study.space.labels,
        title=f"{lettering.shown(view.whole.name, 45)}: {title}",
        caption=f"{lead} {caption(view)}",
        axis_titles=[f"PC {axis}: {share:.1%} of variance" for axis, share in enumerate(shares, start=1)],
        first_new=None if view.unfinished else view.level.first_new,
    )
