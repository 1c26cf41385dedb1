import numpy as np

from reseed.compare.advice import Score, recommend, score_sweep
from reseed.compare.quality import Yardstick
from reseed.maps.settings import settings_for
from reseed.maps.sweep import Sweep


def swept(perplexities, **measures):
    return {
        perplexity: {name: Score(row[i]) for name, row in measures.items()}
        for i, perplexity in enumerate(perplexities)
    }


def test_the_range_is_where_no_measure_gives_up_much():
    recall, correlation = [0.60, 0.60, 0.58, 0.56, 0.30], [0.20, 0.30, 0.47, 0.49, 0.50]
    advice = recommend(swept([5, 10, 30, 50, 100], recall=recall, correlation=correlation))
    assert (advice.low, advice.best, advice.high) == (30, 30, 50)
    assert advice.reasons == (
        "It is within 0.04 of the best score on every measure.",
        "At 10, distance correlation falls to 0.30 (from 0.50 at 100).",
        "At 100, recall falls to 0.30 (from 0.60 at 5).",
    )


def test_the_range_does_not_jump_over_a_poor_perplexity():
    advice = recommend(swept([5, 10, 30, 50], recall=[0.59, 0.2, 0.6, 0.59]))
    assert (advice.low, advice.high) == (30, 50)


def test_a_best_perplexity_at_the_end_of_the_sweep_points_beyond_it():
    assert "try higher" in recommend(swept([5, 10], recall=[0.2, 0.6])).reasons[-1]
    assert "try lower" in recommend(swept([5, 10], recall=[0.6, 0.2])).reasons[-1]


def test_agreeing_on_a_less_faithful_map_is_no_merit():
    fidelity = {"recall": [0.20, 0.30, 0.29], "correlation": [0.05, 0.15, 0.18]}
    advice = recommend(swept([5, 30, 100], **fidelity, agreement=[0.9, 0.4, 0.2]))
    assert (advice.low, advice.high) == (30, 30)
    assert "Seeds agree more at 5, but" in advice.reasons[1]
    assert advice.reasons[-1] == "At 100, seed agreement falls to 0.20 (from 0.40 at 30)."


def test_one_perplexity_leaves_nothing_to_choose():
    assert recommend(swept([30], recall=[0.5])) is None


def test_a_perplexity_that_tears_a_sheet_apart_is_not_recommended():
    sheet = np.random.default_rng(0).random((250, 2), np.float32)
    sweep = Sweep(sheet, settings_for(250, perplexities=(2, 30, 60), seeds=3, metric="euclidean"))
    scores = score_sweep(Yardstick(sweep.points), {run: sweep.compute(run) for run in sweep.settings.runs()})
    assert scores[2]["recall"].mean < scores[30]["recall"].mean
    assert scores[2]["agreement"].mean < scores[30]["agreement"].mean
    assert recommend(scores).low >= 30


def test_a_lead_that_seeds_alone_could_give_does_not_decide():
    steady = swept([5, 10, 30], recall=[0.50, 0.52, 0.62], correlation=[0.85, 0.80, 0.65])
    assert recommend(steady).high == 10
    noisy = {p: own | {"correlation": Score(own["correlation"].mean, 0.15)} for p, own in steady.items()}
    assert (recommend(noisy).low, recommend(noisy).high) == (30, 30)


def test_the_leader_on_most_measures_is_always_advised():
    scores = swept(
        [5, 10, 30, 39],
        recall=[0.57, 0.60, 0.63, 0.58],
        trustworthiness=[0.95, 0.96, 0.97, 0.96],
        correlation=[0.80, 0.82, 0.63, 0.62],
        agreement=[0.96, 0.98, 1.0, 0.99],
    )
    advice = recommend(scores)
    assert (advice.best, advice.high) == (30, 30)
    assert advice.reasons[0] == "30 is best on 3 of the 4 measures."
