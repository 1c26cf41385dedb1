"""The lines above the list that say what is mapped, the warnings above a map, and the checks' titles."""

from collections.abc import Sequence

import htpy as h

from reseed.added.study import GrownStudy
from reseed.maps.settings import Settings, setting_word
from reseed.present.panels.markup import shorten
from reseed.space import Space
from reseed.space.subset import Chosen
from reseed.study import Study


def check_title(name: str, settings: Settings) -> str:
    """What the page calls a check: by the real names of the swept setting and the metric."""
    metric = "cosine" if settings.metric == "cosine" else "Euclidean"
    return {"perplexity": setting_word(settings.method), "cosine": metric}.get(name, name)


def showing(study: Study, whole: Space, chosen: Chosen, menu: h.Node = None) -> h.Node:
    """How many rows are mapped, and how they are prepared and measured. A `menu` stands beside that."""
    n, dimensions = study.space.shape
    part = f"{shorten(chosen.how, 60)} · " if n < len(whole) else ""
    sampled = study.old if isinstance(study, GrownStudy) else study  # new rows have lines of their own
    count = f"{n:,} of {len(whole):,}" if part or not study.placed else f"all {n:,}"
    swept = bool(sampled.placed) and f", {len(study.core.space):,} swept"
    return [
        h.p(title=whole.description)[h.b[f"Showing {count}"], " rows", swept],
        menu,
        h.p(".muted")[f"{part}{dimensions:,}-d · {check_title('cosine', study.settings)}"],
        bool(whole.preparation) and h.p(".muted.preparation")[whole.preparation],
        bool(sampled.placed) and h.p(".muted.placing")[placing_note(sampled)],
    ]


def placing_note(study: Study) -> str:
    return (
        f"{len(study.core.space):,} are swept, the others placed by their neighbours. "
        f"A group of under about {study.smallest_seen:,} rows can be missed."
    )


def notes(warnings: Sequence[str]) -> h.Node:
    """Each is dismissed by its box, which `assets/stage/notes.css` draws as a cross."""
    return [
        h.p(data_key=text)[h.span[text], h.input(type="checkbox", aria_label="Dismiss")] for text in warnings
    ]
