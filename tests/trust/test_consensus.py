"""One list from all the maps, the three kinds, and A against B, on real sweeps of small data."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group
from sklearn.cluster import KMeans
from sklearn.datasets import make_swiss_roll

import reseed
from reseed.cli import main
from reseed.maps.neighbors import exact_neighbors
from reseed.trust.measures.examiner import Examiner
from reseed.trust.rule import Measures, Rule, decide

SMALL = {"perplexities": (10, 40, 100), "seeds": 3, "metric": "euclidean"}
GROUPS = np.repeat(np.arange(5), 70)


def scene():
    """A stands alone; B and C are near but apart; D and E are one thread, thinner where they meet."""
    centres = np.zeros((5, 8))
    centres[1:3, 0], centres[2, 1], centres[3:, 2] = 40, 10, 40
    spread = np.where(GROUPS < 3, 1, 0.02)[:, None]
    vectors = centres[GROUPS] + spread * np.random.default_rng(0).normal(size=(350, 8))
    vectors[210:, 3] += 0.1 * np.r_[0:70, 73:143]
    return reseed.Space(vectors.astype("f4"), metadata=pd.DataFrame({"name": np.array([*"ABCDE"])[GROUPS]}))


@pytest.fixture(scope="module")
def result():
    return reseed.audit(scene(), **SMALL)


def rows_of(*groups):
    return np.flatnonzero(np.isin(GROUPS, groups))


def like(clusters, rows):
    def overlap(cluster):
        return len(np.intersect1d(cluster.members, rows)) / len(np.union1d(cluster.members, rows))

    best = max(clusters, key=overlap)
    assert overlap(best) > 0.7
    return best


def test_the_list_holds_each_group_once_and_nests_them(result):
    listed = result.consensus()
    trusted = {tuple(cluster.members) for cluster in listed if cluster.trusted}
    assert trusted >= {tuple(rows_of(*groups)) for groups in ([0], [1], [2], [3, 4])}
    assert len(listed) <= 10
    assert like(listed, rows_of(3)).parent is like(listed, rows_of(3, 4))
    for first, second in combinations(listed, 2):
        shared = len(np.intersect1d(first.members, second.members))
        assert shared in (0, len(second.members)) and shared <= 0.8 * len(first.members)
        assert len(first.members) - shared >= 6


def test_parts_that_touch_are_blended_and_their_whole_is_offered(result):
    part = like(result.consensus(), rows_of(3))
    assert (part.kind, part.trusted, part.flags) == ("blended", False, {"cosine"})
    assert (
        part.sentence.startswith("Blended")
        and f"“{like(result.consensus(), rows_of(4)).name}”" in part.sentence
    )
    assert np.isin(part.profile.beside, rows_of(4)).mean() > 0.7
    assert like(result.consensus(), rows_of(3, 4)).kind == "distinct"


def test_most_of_a_blob_is_not_listed_inside_that_blob():
    blob = np.arange(1_750) % 7
    vectors = (
        np.random.default_rng(0).normal(size=(1_750, 16)) + 10 * ortho_group.rvs(16, random_state=0)[blob]
    )
    result = reseed.audit(vectors, metric="euclidean")
    for listed in (result.consensus(), *(result.clusters(p, 0) for p in (30, 100))):
        large = [one for one in listed if 125 < len(one.members) <= 250 and one.kind != "unsupported"]
        assert sorted(blob[one.members[0]] for one in large) == list(range(7))


@pytest.mark.parametrize("dims", [16, 100])
@pytest.mark.parametrize(("gap", "expected"), [(0, True), (8, False)])
def test_three_quarters_are_a_core_unless_the_rest_is_a_group(dims, gap, expected):
    points = np.random.default_rng(0).normal(size=(200, dims)).astype("f4")
    points = points[points[:, 0].argsort()]
    points[150:, 0] += gap
    examiner = Examiner(points, exact_neighbors(points, 30))
    assert examiner.is_core(np.arange(150), np.arange(200)) is expected


def test_other_seeds_give_the_same_trusted_clusters(result):
    again = reseed.audit(scene(), **SMALL | {"seeds": [7, 8, 9]})
    found = {tuple(cluster.members) for cluster in again.consensus() if cluster.trusted}
    assert found >= {tuple(cluster.members) for cluster in result.consensus() if cluster.trusted}


def test_the_cache_gives_the_list_again_unmeasured_and_a_damaged_one_is_made_anew(tmp_path, monkeypatch):
    def listed(**changes):
        found = reseed.audit(scene(), **SMALL | changes).consensus()
        return [(c.members.tolist(), c.depth, c.sentence, c.measures, c.profile.own.tolist()) for c in found]

    monkeypatch.setenv("RESEED_CACHE_DIR", str(tmp_path))
    first = listed()
    with monkeypatch.context() as patch:
        patch.setattr("reseed.trust.measures.measure.ways_out", None)
        assert listed() == first
        with pytest.raises(TypeError):
            listed(seeds=2)
    (entry,) = tmp_path.rglob("*.list")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert listed() == first == listed(threads=1, cache=False)


def test_the_picture_of_a_distinct_cluster_has_two_humps(result):
    cluster = like(result.consensus(), rows_of(1))
    profile = cluster.profile
    assert np.array_equal(cluster.neighbor.members, rows_of(2))
    assert np.quantile(profile.own, 0.95) < 0.4 < 0.6 < np.quantile(profile.other, 0.05)


def test_at_most_one_in_fifty_clumps_in_noise_of_many_dimensions_is_blended():
    noise = reseed.audit(np.random.default_rng(0).normal(size=(400, 50)))
    drawn = [c for p in noise.perplexities for seed in noise.seeds for c in noise.clusters(p, seed)]
    kinds = [cluster.kind for cluster in (*noise.consensus(), *drawn)]
    assert len(kinds) > 200
    assert "distinct" not in kinds
    assert kinds.count("blended") <= 0.02 * len(kinds)


@pytest.mark.parametrize("extra", [3, 10, 70])
def test_a_selection_in_two_places_is_told_so(result, extra):
    vectors = result.space.vectors
    knot = np.argsort(np.linalg.norm(vectors - vectors[80], axis=1))[:extra]
    verdict = result.judge(np.r_[rows_of(0), knot])
    assert verdict.kind == "unsupported"
    assert "separate parts" in verdict.sentence and "holds together" not in verdict.sentence


def test_a_slip_of_the_lasso_is_forgiven(result):
    assert result.judge(np.r_[rows_of(0)[2:], 100]).trusted


@pytest.mark.parametrize(("a", "b"), [(0, 1), (1, 2), (0, 3), (2, 4)])
def test_a_gap_separates_groups_that_are_apart(result, a, b):
    for first, second in ((rows_of(a), rows_of(b)), (rows_of(b)[:30], rows_of(a)[:20])):
        pair = result.contrast(first, second)
        assert pair.distinct and "a gap separates" in pair.sentence


def test_no_gap_separates_groups_that_touch_or_that_are_too_small(result):
    assert not result.contrast(rows_of(3), rows_of(4)).distinct
    assert not result.contrast(rows_of(0), rows_of(0)).distinct
    assert "6 distinct points" in result.contrast([0, 1], rows_of(1)).sentence
    with pytest.raises(reseed.InputError, match="no row 350"):
        result.contrast([350], rows_of(1))


CLOUDS = {
    "2-d": lambda rng: rng.normal(size=(300, 2)),
    "cube": lambda rng: rng.random((300, 5)),
    "long": lambda rng: rng.normal(size=(300, 40)) / np.arange(1, 41),
    "more columns than rows": lambda rng: rng.normal(size=(150, 600)),
    "swiss roll": lambda _: make_swiss_roll(500, random_state=0)[0],
}


@pytest.mark.parametrize("name", CLOUDS)
def test_two_halves_of_one_cloud_do_not_pass_however_they_are_cut(name):
    rng = np.random.default_rng(1)
    vectors = CLOUDS[name](rng)
    cloud, n = reseed.audit(vectors, **SMALL), len(vectors)
    along = [
        vectors[:, 0],
        vectors @ rng.normal(size=vectors.shape[1]),
        cloud.layout()[:, 0],
        KMeans(2, n_init=1, random_state=0).fit(vectors).transform(vectors) @ [1, -1],
        np.linalg.norm(vectors - vectors.mean(axis=0), axis=1),
        rng.random(n),
    ]
    for order in map(np.argsort, along):
        for size in (n // 2, n // 4):  # the two halves, and the two ends
            assert not cloud.contrast(order[:size], order[-size:]).distinct


def test_an_export_has_all_that_it_takes_to_decide_again(tmp_path, capsys):
    np.save(tmp_path / "scene.npy", scene().vectors)
    flags = ["--json", "--perplexities", "10,40,100", "--seeds", "3", "--metric", "euclidean"]
    main(["audit", str(tmp_path / "scene.npy"), *flags])
    document = json.loads(capsys.readouterr().out)
    rule, records = Rule(**document["rule"]), document["consensus"] + document["clusters"]
    assert {record["kind"] for record in records} >= {"distinct", "blended"}
    for record in records:
        decision = decide(Measures(**record["measures"]), record["agreement"], rule)
        assert (decision.score, decision.needed, decision.apart) == tuple(
            record["checks"]["cosine"][key] for key in ("value", "threshold", "passed")
        )


def test_a_small_cluster_is_listed_beside_large_ones():
    groups = np.repeat(np.arange(4), [150, 150, 150, 10])
    vectors = 20 * np.eye(8)[groups] + np.random.default_rng(0).normal(size=(460, 8))
    listed = reseed.audit(vectors, cache=False, **SMALL).consensus()
    assert all(cluster.trusted for cluster in listed)
    assert like(listed, np.arange(450, 460)).parent is None
