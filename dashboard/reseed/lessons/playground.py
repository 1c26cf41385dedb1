"""The playground: a lesson for each toy, with every slider that it has."""

from functools import cache

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson
from reseed.lessons.toys import TOYS, Slider

FIRST_TOY = "two-clusters"
SOURCE = "After Wattenberg, Viégas and Johnson, “How to Use t-SNE Effectively”, Distill, 2016."
_FINE = {"perplexity": (2, 3, 5, 10, 20, 30, 50, 100), "seed": range(5)}
_COARSE = {"perplexity": (2, 5, 30, 100), "seed": range(2)}


@cache
def playground(toy: str, coarse: bool = False) -> Lesson:
    """A `coarse` one has few enough settings to compute them all ahead."""
    if toy not in TOYS:
        raise InputError(f"The playground has no set called “{toy[:40]}”.")
    sliders = TOYS[toy].sliders
    return Lesson(
        title="Playground",
        question=TOYS[toy].title,
        text=TOYS[toy].about,
        takeaway="",
        source=SOURCE,
        settings={"set": toy, "perplexity": 30, "show": "path" if TOYS[toy].path else "points"}
        | {name: slider.default for name, slider in sliders.items()},
        controls={name: _two_stops(one) if coarse else one.stops for name, one in sliders.items()}
        | (_COARSE if coarse else _FINE),
        maps=[
            {"method": "original", "note": "{points 1} points in {dimensions 1} dimensions"},
            {"show": "film", "note": "The finished map keeps {kept 2} of each point's 10 nearest neighbours"},
        ],
    )


def _two_stops(slider: Slider) -> list[int]:
    """The default, and the stop that is two places from it towards the middle."""
    place = slider.stops.index(slider.default)
    other = place + 2 if 2 * place < len(slider.stops) - 1 else place - 2
    return sorted([slider.default, slider.stops[other]])
