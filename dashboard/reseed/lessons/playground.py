"""The playground: a lesson for each toy, with every slider that it has."""

from functools import cache

from reseed.errors import InputError
from reseed.lessons.lesson import Lesson
from reseed.lessons.toys import TOYS

FIRST_TOY = "two-clusters"
SOURCE = "After Wattenberg, Viégas and Johnson, “How to Use t-SNE Effectively”, Distill, 2016."


@cache
def playground(toy: str) -> Lesson:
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
        controls={name: slider.stops for name, slider in sliders.items()}
        | {"perplexity": (2, 3, 5, 10, 20, 30, 50, 100), "seed": range(5)},
        maps=[
            {"method": "original", "note": "{points 1} points in {dimensions 1} dimensions"},
            {"show": "film", "note": "The finished map keeps {kept 2} of each point's 10 nearest neighbours"},
        ],
    )
