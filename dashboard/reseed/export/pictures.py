"""The figures of a view, with its title, colouring, selection and settings."""

from collections.abc import Sequence
from dataclasses import replace

from matplotlib.figure import Figure

from reseed.export import lettering
from reseed.export.drawing import Drawing
from reseed.export.figures import grid_figure, map_figure
from reseed.export.methods import caption
from reseed.export.snapshot import Snapshot
from reseed.external import ForeignMap
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, setting_word
from reseed.present.panels.groups import clumps_headline
from reseed.study import run_of
from reseed.trust.verdict import Cluster


def map_picture(snapshot: Snapshot, *, captioned: bool = True) -> Figure:
    """The map in view. Unless it is `captioned`, it has only its legend, for a page that says the rest."""
    drawing = _drawing(
        snapshot, snapshot.title, "A map made elsewhere. " * isinstance(snapshot.shown, ForeignMap)
    )
    return map_figure(drawing if captioned else replace(drawing, title="", caption=""))


def grid_picture(snapshot: Snapshot) -> Figure:
    snapshot.require_finished()
    snapshot = replace(snapshot.of_swept_rows(), unfolded=False)
    settings = snapshot.study.settings
    runs = [Run(perplexity, seed) for seed in settings.seeds for perplexity in settings.perplexities]
    current = run_of(snapshot.shown)
    lead = (
        ""
        if snapshot.selection is None
        else "A percentage is the selection's best Jaccard overlap with a clump. "
    )
    return grid_figure(
        _drawing(snapshot, f"{len(runs)} {METHODS[settings.method]} maps", lead),
        {run: snapshot.study.layout(run) for run in runs},
        word=setting_word(settings.method),
        current=current,
        overlaps=snapshot.picked.beside(snapshot.study, snapshot.selected).overlaps
        if snapshot.selected
        else None,
    )


def _drawing(snapshot: Snapshot, title: str, lead: str) -> Drawing:
    groups: Sequence[Cluster] = ()
    colors, clumps = [], []
    if snapshot.unfinished:
        lead += "Not judged: the sweep was unfinished."
    else:
        level = snapshot.level
        groups, colors = level.drawn, [level.colors[group] for group in level.drawn]
        lead += f"From all the maps: {level.headline[0].lower()}{level.headline[1:]}."
        if snapshot.shows_clumps:
            clumps = snapshot.clusters
            lead += f" {'In this map, ' * bool(clumps)}{clumps_headline(clumps)}."
    shares = snapshot.study.sweep.components().explained if snapshot.shown is None else ()
    selected = snapshot.selected
    if selected:
        name = f" ({lettering.shown(selected.name, 40)})" if snapshot.selects_a_cluster else ""
        close = ", a close call" if selected.close_call else ""
        lead += f" The selection{name} is {selected.kind}{close}. "
        lead += lettering.shown(snapshot.picked.sentence, 160)
    return Drawing(
        snapshot.layout,
        groups,
        colors,
        clumps=clumps,
        color=snapshot.coloring,
        selection=snapshot.selection,
        labels=snapshot.study.space.labels,
        title=f"{lettering.shown(snapshot.whole.name, 45)}: {title}",
        caption=f"{lead} {caption(snapshot)}",
        axis_titles=[f"PC {axis}: {share:.1%} of variance" for axis, share in enumerate(shares, start=1)],
        first_new=None if snapshot.unfinished else snapshot.level.first_new,
    )
