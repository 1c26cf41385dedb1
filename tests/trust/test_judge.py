"""Verdicts from made-up maps, whose clumps are known."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from reseed.maps.neighbors import exact_neighbors
from reseed.maps.run import Run
from reseed.space.geometry import as_points
from reseed.trust.judge import Judge

GROUPS = np.repeat(np.arange(4), 50)
VECTORS = 9 * np.eye(20)[GROUPS] + np.random.default_rng(0).normal(size=(200, 20))
RUNS = [Run(perplexity, seed) for perplexity in (5, 10, 30) for seed in range(3)]
HOME = Run(10, 0)


def drawn(run, groups=GROUPS):
    """A map with one round clump for each group, in an order of its own."""
    rng = np.random.default_rng([int(run.perplexity), run.seed])
    places = 30 * np.c_[rng.permutation(groups.max() + 1), rng.random(groups.max() + 1)]
    return places[groups] + rng.normal(size=(len(groups), 2))


def judge_of(vectors=VECTORS, draw=drawn, runs=RUNS, added=None, metric="cosine", **options):
    points = as_points(vectors, metric)
    judge = Judge(
        points,
        exact_neighbors(points, min(30, len(points) - 1)),
        metric=metric,
        perplexities=sorted({run.perplexity for run in runs}),
        seeds=sorted({run.seed for run in runs}),
        **options,
    )
    for run in runs if added is None else added:
        judge.add(run, draw(run))
    return judge


def facts(clusters):
    return [(c.members.tolist(), c.sentence, c.checks, c.evidence, c.overlaps) for c in clusters]


def shuffled_unless(keep):
    return lambda run: drawn(run, GROUPS if keep(run) else np.random.default_rng(run).permutation(GROUPS))


@pytest.mark.parametrize("origin", [HOME, None])
@pytest.mark.parametrize(("metric", "word"), [("cosine", "cosine"), ("euclidean", "Euclidean distance")])
def test_true_groups_are_trusted_and_the_sentence_names_the_metric(origin, metric, word):
    clusters = judge_of(metric=metric).clusters(drawn(HOME), origin)
    assert [cluster.members.tolist() for cluster in clusters] == np.arange(200).reshape(4, 50).tolist()
    for cluster in clusters:
        assert cluster.trusted and not cluster.close_call
        assert list(cluster.checks) == ["seed", "perplexity", "cosine", "size"]
        assert cluster.sentence.startswith("Distinct: ") and word in cluster.sentence


def test_each_check_can_fail_alone():
    reseeded = judge_of(draw=shuffled_unless(lambda run: run.perplexity != 10 or run == HOME))
    assert reseeded.judge(range(50), HOME).flags == {"seed"}
    other_rungs = judge_of(draw=shuffled_unless(lambda run: run.perplexity == 10), setting="n_neighbors")
    cluster = other_rungs.judge(range(50), HOME)
    assert cluster.flags == {"perplexity"}
    assert "n_neighbors" in cluster.sentence and "perplexity" not in cluster.sentence
    assert judge_of(np.random.default_rng(1).normal(size=(200, 20))).judge(range(50), HOME).flags == {
        "cosine"
    }


def test_an_overlap_near_its_threshold_is_a_close_call():
    regrouped = np.where(np.arange(200) < 11, 1, GROUPS)
    judge = judge_of(draw=lambda run: drawn(run, GROUPS if run == HOME else regrouped))
    cluster = judge.judge(range(50), HOME)
    assert cluster.checks["seed"].value == pytest.approx(39 / 50)
    assert cluster.trusted and cluster.close_call and "close call" in cluster.sentence


def test_a_verdict_waits_for_its_maps():
    judge = judge_of(added=[run for run in RUNS if run.perplexity == 10])
    cluster = judge.clusters(drawn(HOME), HOME)[0]
    assert [check.passed for check in cluster.checks.values()] == [True, None, True, True]
    assert cluster.status == "checking" and not cluster.trusted
    for run in RUNS:
        judge.add(run, drawn(run))
    assert facts(judge.clusters(drawn(HOME), HOME)) == facts(judge_of().clusters(drawn(HOME), HOME))


@pytest.mark.parametrize("origin", [HOME, None])
@pytest.mark.parametrize(("runs", "flag"), [(RUNS[::3], "seed"), (RUNS[3:6], "perplexity")])
def test_no_evidence_is_no_trust(runs, flag, origin):
    cluster = judge_of(runs=runs).judge(range(50), origin)
    assert cluster.flags == {flag}
    assert f"no second {flag}" in cluster.sentence


def test_runs_outside_the_sweep_serve_only_their_own_seed_check():
    judge = judge_of()
    assert judge.judge(range(50), Run(3, 0)).checks["seed"].passed is None
    for seed in range(3):
        judge.add(Run(3, seed), shuffled_unless(lambda run: run.seed == 0)(Run(3, seed)))
    assert judge.judge(range(50), Run(3, 0)).flags == {"seed"}
    for origin in (HOME, None):
        assert facts(judge.clusters(drawn(HOME), origin)) == facts(judge_of().clusters(drawn(HOME), origin))


def test_threads_and_order_change_nothing():
    judge = judge_of(added=[])

    def work(run):
        judge.add(run, drawn(run))
        judge.clusters(drawn(run), run)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, RUNS[::-1]))
    assert facts(judge.clusters(drawn(HOME), HOME)) == facts(judge_of().clusters(drawn(HOME), HOME))


@pytest.mark.parametrize(
    ("rows", "flag"),
    [
        ([], "size"),
        ([7], "size"),
        ([1, 2, 2, 3], "size"),
        (range(200), "cosine"),
        (range(198), "cosine"),
        (range(0, 200, 7), "seed"),
        (range(25), "cosine"),
        (np.r_[0:50, 100:150], "cosine"),
        (range(150), "cosine"),
    ],
)
def test_odd_groups_are_flagged_in_one_sentence(rows, flag):
    cluster = judge_of().judge(rows, HOME)
    assert flag in cluster.flags
    assert cluster.sentence.count(".") == 1 and "cosine" in cluster.sentence


def test_copies_of_a_few_rows_are_no_cluster():
    vectors = VECTORS.copy()
    vectors[:50] = 0
    cluster = judge_of(vectors).judge(range(50), HOME)
    assert "size" in cluster.flags and "copies counted once" in cluster.sentence
    assert not any(cluster.trusted for cluster in judge_of(np.ones((200, 3))).clusters(drawn(HOME), HOME))


@pytest.mark.parametrize("n", [2, 5, 12, 13, 20, 31])
@pytest.mark.parametrize("dims", [1, 5])
def test_tiny_spaces_get_verdicts(n, dims):
    groups = np.arange(n) % 2
    vectors = np.random.default_rng(n).normal(size=(n, dims)) + 100 * groups[:, None]
    judge = judge_of(vectors, lambda run: drawn(run, groups), metric="euclidean")
    assert judge.judge(np.flatnonzero(groups), HOME).trusted == (n >= 12)
    assert sum(cluster.trusted for cluster in judge.clusters(drawn(HOME, groups), HOME)) == (
        2 if n >= 12 else 0
    )


def test_a_cluster_may_hold_most_of_the_data():
    groups = (np.arange(400) >= 380).astype(int)
    vectors = np.random.default_rng(0).normal(size=(400, 20)) + 10 * np.eye(20)[groups]
    clusters = judge_of(vectors, lambda run: drawn(run, groups)).clusters(drawn(HOME, groups), HOME)
    assert [len(cluster.members) for cluster in clusters if cluster.trusted] == [380, 20]


def test_clusters_inside_a_cluster_are_listed_under_it():
    def draw(run):
        return np.random.default_rng(run).normal(size=(200, 2)) + np.array([0, 12, 90, 102])[GROUPS, None]

    clusters = judge_of(draw(Run(1, 1)), draw, metric="euclidean").clusters(draw(HOME), HOME)
    trusted = [cluster for cluster in clusters if cluster.trusted]
    assert [(len(cluster.members), cluster.depth) for cluster in trusted] == [(100, 0)] * 2 + [(50, 1)] * 4
    assert all(np.isin(cluster.members, cluster.parent.members).all() for cluster in trusted[2:])


def test_a_piece_of_a_line_runs_into_the_next():
    line = np.c_[np.linspace(0, 1, 200), np.zeros(200)]
    cluster = judge_of(line, metric="euclidean").judge(range(50), HOME)
    assert (cluster.flags, cluster.kind) == ({"cosine"}, "blended")
    assert set(GROUPS[cluster.profile.beside]) == {1}
