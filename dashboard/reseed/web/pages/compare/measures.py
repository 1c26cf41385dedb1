"""The numbers that the Compare page shows. Each is worked out once for a study."""

from reseed._util.arrays import Floats, Ints
from reseed.compare.advice import Scores, score_sweep
from reseed.compare.nearby import kept_across, kept_share, map_neighbors, neighbor_count
from reseed.compare.quality import Quality, Yardstick, pair_distances
from reseed.errors import InputError
from reseed.maps.run import Run
from reseed.study import Study
from reseed.web.state.live import Live

SHEPARD_PAIRS = 3_000
MEASURES = {
    "recall": ("Recall", "The share of a point's true neighbours that are also its nearest on the map."),
    "trustworthiness": (
        "Trustworthiness",
        "1 if all neighbours on the map are true neighbours; about 0.5 for a random map.",
    ),
    "correlation": (
        "Distance correlation",
        "Spearman's rank correlation between distances in the full space and on the map.",
    ),
    "agreement": ("Seed agreement", "The share of neighbours that two seeds' maps have in common."),
}


def score(value: float, name: str = "") -> str:
    return f"{value:z.{3 if name == 'trustworthiness' else 2}f}".replace("-", "−")


def yardstick(live: Live) -> Yardstick:
    return live.remember("yardstick", lambda: Yardstick(live.study.core.sweep.exact))


def basis(live: Live) -> str:
    """What the measures were taken on, with any sampling."""
    sample, n = yardstick(live), len(live.study.core.space)
    rows, pairs = len(sample.rows), len(sample.pairs)
    points = f"a sample of {rows:,} of the {n:,} points" if rows < n else f"all {n:,} points"
    between = f"a sample of {pairs:,} pairs" if pairs < n * (n - 1) / 2 else f"all {pairs:,} pairs"
    swept = "" if live.study.swept is None else " that were swept"
    return f"Measured on {sample.k} neighbours of {points}{swept}, and on {between}."


def quality(live: Live, run: Run | None) -> Quality:
    return live.remember(("quality", run), lambda: yardstick(live).measure([_swept_map(live.study, run)])[0])


def shepard(live: Live, run: Run | None) -> tuple[Floats, Floats]:
    """The distances of some pairs in the full space, and on the map."""
    sample = yardstick(live)
    full = sample.distances[:SHEPARD_PAIRS]
    on_map = pair_distances(_swept_map(live.study, run), sample.pairs[:SHEPARD_PAIRS])
    return (
        full**2 if live.study.settings.metric == "cosine" else full,
        on_map,
    )  # squared, it goes as 1 - cosine


def scores(live: Live) -> Scores:
    """Each perplexity's, from the random starts."""
    study, runs = live.study.core, _finished(live, live.study.settings.runs())
    return live.remember(
        "scores", lambda: score_sweep(yardstick(live), {r: study.sweep.compute(r) for r in runs})
    )


def true_neighbors(live: Live) -> Ints:
    _finished(live, [live.study.settings.home])
    return live.study.sweep.graph.neighbors(neighbor_count(len(live.study.space))).rows


def kept(live: Live, run: Run | None) -> Floats:
    """For each point, the share of its true neighbours that the map keeps."""
    study, k = live.study, neighbor_count(len(live.study.space))
    _finished(live, [study.settings.home])

    def measure() -> Floats:
        true = study.core.sweep.graph.neighbors(k).rows
        return _for_all_rows(study, kept_share(true, map_neighbors(_swept_map(study, run), k)))

    return live.remember(("kept", run), measure)


def reseeds(study: Study, run: Run | None) -> list[Run]:
    """The random starts to set against a map. For one that starts from PCA, that is all of them."""
    if run is None:
        raise InputError("PCA has no seeds to compare")
    own = run.seed if study.settings.tuning.start == "random" else None
    if runs := [Run(run.perplexity, seed) for seed in study.settings.seeds if seed != own]:
        return runs
    raise InputError("The sweep has no other seed to compare")


def steady(live: Live, run: Run | None) -> Floats:
    """For each point, the share of its neighbours on the map that other seeds give it too."""
    study, others = live.study, _finished(live, reseeds(live.study, run))
    k = neighbor_count(len(study.space))

    def measure() -> Floats:
        maps = [study.core.sweep.compute(one) for one in others]
        return _for_all_rows(study, kept_across(_swept_map(study, run), maps, k))

    return live.remember(("steady", run), measure)


def _swept_map(study: Study, run: Run | None) -> Floats:
    """Only swept rows are measured: the others were put beside their neighbours, and would flatter a map."""
    return study.swept_layout(run)


def _for_all_rows(study: Study, values: Floats) -> Floats:
    """A row that was only placed shows its host's value."""
    return values[study.hosts()]


def _finished(live: Live, runs: list[Run]) -> list[Run]:
    """Maps are fitted only by the queue, never while a request waits."""
    if not live.study.finished.issuperset(runs):
        raise InputError("Waiting for the maps…")
    return runs


RELIABILITY = {"kept": ("True neighbours kept", kept), "steady": ("Neighbours kept across seeds", steady)}
