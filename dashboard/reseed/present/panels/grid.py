"""The grid of a sweep's maps. `assets/stage/thumbnails.js` paints its canvases."""

from collections.abc import Callable
from typing import Any

import htpy as h

from reseed.maps.run import Run
from reseed.maps.settings import Settings, setting_word
from reseed.present.scenes import run_key


def grid(settings: Settings, slot: str, on_click: Callable[[Run], dict[str, Any]]) -> h.Element:
    """`slot` names the scene whose maps and colours it shows. `on_click` gives what a thumbnail `does`."""
    word, (first, *others) = setting_word(settings.method), settings.perplexities

    def thumbnail(run: Run) -> h.Element:
        title, key = f"{word} {run.perplexity}, seed {run.seed}", run_key(run)
        return h.button(".thumbnail.waiting", on_click(run), title=title, aria_label=title, data_run=key)[
            h.canvas, h.span(".badge")
        ]

    shape = f"--columns:{len(settings.perplexities)};--rows:{len(settings.seeds)}"
    return h.div(".grid", style=shape, data_slot=slot, data_arrows="press")[
        h.span["seed"],
        h.span[f"{'perp.' if word == 'perplexity' else 'nbrs'} {first}"],
        [h.span[str(perplexity)] for perplexity in others],
        [
            [h.span[seed], [thumbnail(Run(perplexity, seed)) for perplexity in settings.perplexities]]
            for seed in settings.seeds
        ],
    ]
