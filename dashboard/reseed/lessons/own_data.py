"""A lesson on a lecturer's own data: its maps beside those of its noise twin."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reseed.compare.twin import noise_twin
from reseed.errors import InputError
from reseed.lessons.lesson import Lesson
from reseed.lessons.prose import literal
from reseed.lessons.recipe import Data, Recipe
from reseed.maps.settings import settings_for
from reseed.space import Space, columns_of
from reseed.space.reading import listing, printable
from reseed.space.subset import choose, default_subset


@dataclass(frozen=True, kw_only=True)
class OwnData(Data):
    given: Space
    measured_by: str
    color: str | None = None

    @property
    def space(self) -> Space:
        return self.given

    @property
    def metric(self) -> str:
        return self.measured_by

    @property
    def truth(self) -> str | None:
        return self.color


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnLesson(Lesson):
    data: tuple[OwnData, OwnData]
    """The lecturer's, and then its twin."""

    def recipes(self, choices: Mapping[str, Any]) -> list[Recipe]:
        return [Recipe(one, **choices) for one in self.data]


def own_lesson(whole: Space, metric: str | None = None, color: str | None = None) -> OwnLesson:
    """It maps the rows that Explore would, with the same sweep. Its takeaway waits for the verdicts.

    Args:
        metric: By default the one that suits the data.
        color: The one column of the metadata that the lesson may show.
    """
    if color is not None and color not in (known := columns_of(whole)):
        offered = f": choose among {listing(list(known), most=12)}" if known else ""
        raise InputError(f"There is no column {color[:40]!r} to colour by{offered}.")
    chosen, metric, name = choose(whole, default_subset(whole)), metric or whole.metric, printable(whole.name)
    space = whole if chosen.how == "all rows" else whole.take(chosen.rows)
    settings = settings_for(len(space), metric=metric)
    rows = f"{len(space):,} of {len(whole):,} rows ({chosen.how})"
    return OwnLesson(
        title=f"{name} beside noise",
        question="Which of these clumps are real?",
        text=literal(
            f"{rows if len(space) < len(whole) else f'{len(space):,} rows'} of {name}, beside their noise "
            f"twin: one Gaussian with the same mean and covariance, and so no clusters. {whole.preparation}"
        ),
        takeaway="",
        part="The course's data",
        settings={"perplexity": settings.home.perplexity},
        controls={"perplexity": settings.perplexities, "seed": settings.seeds},
        maps=[{"title": literal(name)}, {"title": "Noise twin"}],
        data=(
            OwnData("own", given=space, measured_by=metric, color=color, rows=tuple(chosen.rows.tolist())),
            OwnData("twin", given=noise_twin(space, metric), measured_by=metric, is_twin=True),
        ),
    )
