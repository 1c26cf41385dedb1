"""What a browser asks to have mapped. Nothing that it sends is trusted until it has passed through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from reseed.errors import InputError
from reseed.maps.run import Run
from reseed.maps.settings import (
    PERPLEXITIES,
    SEEDS,
    Settings,
    Tuning,
    check_perplexity,
    check_seed,
    require_number,
    setting_word,
    settings_for,
)
from reseed.present.contract.keys import View
from reseed.space.subset import Subset, rows_swept
from reseed.study import Study

MOST_POINTS = 2_000_000
MOST_PERPLEXITIES = MOST_SEEDS = 10
MOST_NEIGHBORS = 60_000_000  # in the whole graph: 200,000 points at perplexity 100
MOST_PERPLEXITY = 1_000
MOST_STEPS = 5_000

T = TypeVar("T")


@dataclass(frozen=True)
class Spec:
    data: str
    subset: Subset | None
    method: str
    metric: str | None
    perplexities: tuple[float, ...]
    seeds: tuple[int, ...]
    tuning: Tuning

    def settings(self, n: int, usual_metric: str) -> Settings:
        if n > MOST_POINTS:
            raise InputError(f"The page maps at most {MOST_POINTS:,} points at once, not {n:,}.")
        settings = settings_for(
            rows_swept(n),
            method=self.method,
            perplexities=self.perplexities,
            seeds=self.seeds,
            metric=self.metric or usual_metric,
            tuning=self.tuning,
        )
        _check_affordable(max(settings.perplexities), n, self.method)
        return settings


def field_of(body: Any, name: str, kind: type[T], default: T) -> T:
    """One field of a JSON object, which must be of this kind if it is there."""
    if not isinstance(body, Mapping):
        raise InputError("The request is not a JSON object.")
    value = body.get(name)
    if value is None:
        return default
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise InputError(f"The setting “{name}” cannot be {str(value)[:40]!r}.")
    return value


def at_most(most: int, name: str, values: Sequence[T]) -> tuple[T, ...]:
    if len(values) > most:
        raise InputError(f"The page takes at most {most:,} {name}, not {len(values):,}.")
    return tuple(values)


def list_of(body: Any, name: str, kinds: tuple[type, ...], most: int) -> tuple[Any, ...]:
    values = at_most(most, name, field_of(body, name, list, []))
    if wrong := [value for value in values if type(value) not in kinds]:
        raise InputError(f"The {name} cannot include {str(wrong[0])[:40]!r}.")
    return tuple(v.encode(errors="replace").decode() if isinstance(v, str) else v for v in values)


def parse_spec(sent: Mapping[str, Any], default_data: str) -> Spec:
    """The sweep that a view asks for. PCA is shown beside the t-SNE sweep that judges it."""
    view = View(sent)
    given = view.tuning
    if given.get("steps") is not None:
        require_number(given["steps"], "Steps", 1, MOST_STEPS, int)
    tuning = Tuning(**{f.name: given[f.name] for f in fields(Tuning) if given.get(f.name) is not None})
    return Spec(
        data=default_data if view.data is None else view.data,
        subset=_parse_subset(view.subset) if view.subset else None,
        method="tsne" if view.method == "pca" else view.method,
        metric=view.metric or None,
        perplexities=at_most(MOST_PERPLEXITIES, "perplexities", view.perplexities) or PERPLEXITIES,
        seeds=at_most(MOST_SEEDS, "seeds", view.seeds) or tuple(range(SEEDS)),
        tuning=tuning,
    )


def _parse_subset(body: dict[str, Any]) -> Subset:
    return Subset(
        kind=field_of(body, "kind", str, Subset.kind),
        count=field_of(body, "count", int, Subset.count),
        seed=check_seed(field_of(body, "seed", int, Subset.seed)),
        column=field_of(body, "column", str, Subset.column),
        values=list_of(body, "values", (str,), MOST_POINTS),
        rows=list_of(body, "rows", (int,), MOST_POINTS),
    )


def checked_run(study: Study, perplexity: Any, seed: Any) -> Run:
    """What is None is taken from the study's first map. UMAP takes a t-SNE's perplexity to a whole number."""
    n, method, home = len(study.core.space), study.settings.method, study.settings.home
    if perplexity is None:
        perplexity = home.perplexity
    elif method == "umap":
        perplexity = round(check_perplexity(perplexity, n, "tsne"))
    run = Run(check_perplexity(perplexity, n, method), home.seed if seed is None else check_seed(seed))
    _check_affordable(run.perplexity, n, method)
    return run


def parse_run(key: str, study: Study) -> Run | None:
    if key == "pca":
        return None
    try:
        perplexity, seed = key.split("/")
        numbers = float(perplexity), int(seed)
    except ValueError:
        raise InputError(f"There is no map called {key[:40]!r}.") from None
    return checked_run(study, *numbers)


def highest_perplexity(n: int) -> int:
    swept = rows_swept(n)
    return min(swept - 1, MOST_PERPLEXITY, MOST_NEIGHBORS // (3 * swept))


def _check_affordable(perplexity: float, n: int, method: str) -> None:
    if perplexity > (highest := highest_perplexity(n)):
        word = setting_word(method)
        raise InputError(
            f"For {n:,} points the page allows a {word} of at most {highest:,}, not {perplexity:g}."
        )
