"""The settings of a sweep, and the checks that make them fit the data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from reseed.errors import InputError
from reseed.maps.run import Run
from reseed.space.geometry import METRICS

METHODS = {"tsne": "t-SNE", "umap": "UMAP"}
STARTS = ("random", "pca")
SMOOTHINGS = ("none", "pca", "autoencoder")
MOST_SMOOTHED = 100
PERPLEXITIES = (5, 10, 30, 50, 100)
SEEDS = 5
LOWEST_PERPLEXITY = 2
FEWEST_ROWS = 10
MOST_SEEDS = 1_000
_USUAL_PERPLEXITY = 30


def setting_word(method: str) -> str:
    """What the method calls the setting that the sweep varies."""
    return "n_neighbors" if method == "umap" else "perplexity"


def require_number(value: Any, name: str, low: float, high: float, kind: type = Real) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:  # type: ignore[operator]
        what = "a whole number" if issubclass(kind, Integral) else "a number"
        raise InputError(f"{name} must be {what} from {low:,} to {high:,}, not {value!r}.")


def _require_choice(value: Any, name: str, choices: Iterable[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"The {name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


@dataclass(frozen=True)
class Tuning:
    """How maps are fitted. None stands for a value chosen to suit the data."""

    steps: int | None = None
    exaggeration: float = 12.0
    learning_rate: float | None = None
    dimensions: int = 2
    start: str = "random"
    """Where the maps that are shown begin. The evidence always comes from random starts."""
    smoothing: str = "none"
    smooth_to: int | None = None
    """The dimensions that smoothing keeps."""

    def __post_init__(self) -> None:
        if self.steps is not None:
            require_number(self.steps, "Steps", 1, 100_000, Integral)
        require_number(self.exaggeration, "Exaggeration", 1, 100)
        if self.learning_rate is not None:
            require_number(self.learning_rate, "The learning rate", 0.001, 10_000_000)
        require_number(self.dimensions, "The map's dimensions", 2, 3, Integral)
        _require_choice(self.start, "start", STARTS)
        _require_choice(self.smoothing, "smoothing", SMOOTHINGS)
        if self.smooth_to is not None:
            require_number(self.smooth_to, "The number of dimensions to keep", 1, MOST_SMOOTHED, Integral)


@dataclass(frozen=True)
class Settings:
    """What a sweep computes. `settings_for` makes one that has been checked against the data."""

    method: str = "tsne"
    perplexities: tuple[float, ...] = PERPLEXITIES
    seeds: tuple[int, ...] = tuple(range(SEEDS))
    metric: str = "cosine"
    tuning: Tuning = Tuning()
    warnings: tuple[str, ...] = field(default=(), compare=False)
    """What was changed to suit the data."""

    @property
    def home(self) -> Run:
        """The map that is shown first, and that the others are aligned to."""
        return Run(min(self.perplexities, key=lambda p: abs(math.log(p / _USUAL_PERPLEXITY))), self.seeds[0])

    def runs(self, first: Run | None = None) -> list[Run]:
        """Every run, in the order that suits someone looking at `first`: that map, the home map, its
        reseeds, and then the other perplexities from the nearest outward."""
        first = first or self.home
        nearest_first = sorted(
            {first.perplexity, *self.perplexities}, key=lambda p: abs(math.log(p / first.perplexity))
        )
        return list(
            dict.fromkeys([first, self.home, *(Run(p, s) for p in nearest_first for s in self.seeds)])
        )


def check_perplexity(value: Any, n: int, method: str) -> float:
    """The value as a plain number, an int where it is whole."""
    word = setting_word(method)
    if isinstance(value, bool) or not isinstance(value, Real) or not -1e300 < value < 1e300:  # type: ignore[operator]
        raise InputError(f"The {word} must be a number, not {value!r:.40}.")
    number = float(value)
    if not LOWEST_PERPLEXITY <= number <= n - 1:
        raise InputError(
            f"The {word} {number:g} does not suit {n:,} points: use {LOWEST_PERPLEXITY} to {n - 1:,}."
        )
    if method == "umap" and not number.is_integer():
        raise InputError(f"The {word} must be a whole number, not {number:g}.")
    return int(number) if number.is_integer() else number


def check_seed(value: Any) -> int:
    require_number(value, "A seed", 0, 2**32 - 1, Integral)
    return int(value)


def default_perplexities(n: int) -> tuple[float, ...]:
    """The usual perplexities, cut down so that each point can have three times as many neighbours."""
    top = (n - 1) // 3
    values = [p for p in PERPLEXITIES if p <= top]
    if top < PERPLEXITIES[-1] and top >= 1.3 * max(values, default=0):
        values.append(top)
    lower = [p for p in (3, LOWEST_PERPLEXITY) if p < values[0]]
    return tuple(sorted(values + lower[: max(0, 3 - len(values))]))


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def settings_for(
    n: int,
    *,
    method: str = "tsne",
    perplexities: Iterable[float] = PERPLEXITIES,
    seeds: int | Iterable[int] = SEEDS,
    metric: str = "cosine",
    tuning: Tuning | None = None,
) -> Settings:
    """Settings for n points. Only the default perplexities are cut down to fit; others must fit as given."""
    _require_choice(method, "method", METHODS)
    _require_choice(metric, "metric", METRICS)
    if method == "umap" and tuning and tuning.start != "random":
        raise InputError("UMAP always starts at random here; only t-SNE can start from PCA.")
    if n < FEWEST_ROWS:
        raise InputError(f"Too few rows: a map needs at least {FEWEST_ROWS}, and there are {n}.")

    asked, warnings = _listed(perplexities), []
    if asked == list(PERPLEXITIES) and default_perplexities(n) != PERPLEXITIES:
        asked = list(default_perplexities(n))
        warnings.append(
            f"With only {n} points, the {setting_word(method)} goes up to {asked[-1]} "
            f"and not to {PERPLEXITIES[-1]}."
        )
    values = tuple(sorted({check_perplexity(p, n, method) for p in asked}))

    if not isinstance(seeds, Iterable):
        require_number(seeds, "The number of seeds", 1, MOST_SEEDS, Integral)
        seeds = range(seeds)
    chosen = tuple(dict.fromkeys(map(check_seed, _listed(seeds))))
    if not values or not chosen:
        raise InputError(f"A sweep needs at least one {setting_word(method)} and one seed.")
    return Settings(method, values, chosen, metric, tuning or Tuning(), tuple(warnings))
