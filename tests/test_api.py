import subprocess
import sys
from html import escape

import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

import reseed
from reseed.maps.settings import default_perplexities
from samples import blobs

VECTORS, GROUPS = blobs([110, 110, 110])
QUICK = {"perplexities": (5, 15), "seeds": 2, "cache": False}


@pytest.fixture(scope="module")
def result():
    return reseed.audit(VECTORS, cache=False)


@pytest.mark.slow
def test_importing_and_auditing_load_neither_dash_nor_umap():
    code = (
        "import sys, reseed; assert not {'numba', 'pandas', 'sklearn'} & set(sys.modules);"
        "reseed.audit('noise', perplexities=(5, 10), seeds=2, cache=False).clusters();"
        "print(sorted({'dash', 'flask', 'umap', 'pynndescent'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_true_groups_are_trusted(result):
    trusted = {
        tuple(cluster.members) for cluster in result.clusters(perplexity=30, seed=0) if cluster.trusted
    }
    assert trusted == {tuple(np.flatnonzero(group == GROUPS)) for group in range(3)}


def test_noise_shows_dozens_of_clumps_and_all_are_flagged():
    clusters = reseed.audit(reseed.load("noise")).clusters(perplexity=5, seed=0)
    assert len(clusters) >= 20
    assert all(cluster.flags and not cluster.trusted for cluster in clusters)


def test_any_group_can_be_judged_by_numbers_or_by_mask(result):
    assert result.judge(range(110)).trusted
    assert result.judge(GROUPS == 1).members.tolist() == list(range(110, 220))
    assert {"seed", "perplexity", "cosine"} <= result.judge(range(0, 330, 7)).flags
    assert "size" in result.judge([3, 3, 4]).flags


@pytest.mark.parametrize("rows", [[], [330], [-1], [0.5], ["a"], [[1, 2]], [True, False], None])
def test_a_bad_group_is_refused(result, rows):
    with pytest.raises(reseed.InputError):
        result.judge(rows)


def test_the_frame_has_a_row_for_each_cluster_of_each_map(result):
    frame = result.to_frame()
    assert len(frame.groupby(["perplexity", "seed"])) == 25
    shown = frame[(frame.perplexity == 10) & (frame.seed == 3)]
    assert shown.members.tolist() == [cluster.members.tolist() for cluster in result.clusters(10, 3)]
    assert shown.trusted.tolist() == [cluster.trusted for cluster in result.clusters(10, 3)]


def test_a_perplexity_off_the_grid_is_computed_and_changes_no_other_verdict(result):
    before = [cluster.checks for cluster in result.clusters(30, 0)]
    assert all(cluster.status != "checking" for cluster in result.clusters(perplexity=3, seed=9))
    assert result.layout(perplexity=200, seed=0).shape == (330, 2)
    assert [cluster.checks for cluster in result.clusters(30, 0)] == before


def test_maps_differ_by_seed_and_are_aligned(result):
    home, other = result.layout(30, 0), result.layout(10, 4)
    assert np.abs(home - result.layout(30, 1)).max() > 1
    np.testing.assert_allclose(orthogonal_procrustes(other, home)[0], np.eye(2), atol=1e-4)


@pytest.mark.slow
def test_a_seed_gives_the_same_map_whatever_the_threads_and_the_other_perplexities():
    vectors = blobs([1_100, 900], 30)[0]
    one = reseed.sweep(vectors, perplexities=(10, 30), seeds=2, threads=1, cache=False)
    three = reseed.sweep(vectors, perplexities=(5, 10, 30, 60), seeds=3, threads=3, cache=False)
    np.testing.assert_array_equal(one.layout(10, 1), three.layout(10, 1))


def test_a_frame_is_taken_and_neither_input_nor_results_can_be_changed_by_the_other():
    frame = pd.DataFrame(VECTORS.copy()).add_prefix("x")
    maps = reseed.sweep(frame, **QUICK)
    maps.layout()[:] = 0
    np.testing.assert_array_equal(frame, VECTORS)
    np.testing.assert_array_equal(maps.layout(), reseed.sweep(VECTORS, **QUICK).layout())


@given(st.integers(10, 400))
def test_the_default_perplexities_always_fit_and_differ(n):
    values = default_perplexities(n)
    assert len(values) >= 2
    assert list(values) == sorted(set(values))
    assert values[0] >= 2
    assert 3 * values[-1] < n


def test_a_small_space_gets_fewer_perplexities_and_is_told():
    with pytest.warns(UserWarning, match="only 40 points.*up to 13"):
        small = reseed.audit(VECTORS[90:130], cache=False)
    assert max(small.perplexities) == 13
    assert sum(cluster.trusted for cluster in small.clusters()) == 2


def test_a_row_that_cannot_be_mapped_keeps_its_number_in_every_result():
    frame = pd.DataFrame(VECTORS.copy(), index=[f"cell {row}" for row in range(330)]).add_prefix("dim_")
    frame.iloc[blank := np.arange(3, 330, 11)] = np.nan
    with pytest.warns(UserWarning, match="30 of the 330 rows cannot be mapped"):
        result = reseed.audit(frame, **QUICK)
    true = {tuple(np.setdiff1d(np.flatnonzero(group == GROUPS), blank)) for group in range(3)}
    for found in (result.groups(3), result.consensus(), result.clusters()):
        assert {tuple(cluster.members) for cluster in found if cluster.trusted} == true
    assert true <= set(map(tuple, result.to_frame()["members"]))
    assert tuple(result.judge(GROUPS == 2).members) in true
    assert tuple(result.swept) == tuple(np.setdiff1d(range(330), blank))
    assert np.flatnonzero(np.isnan(result.layout()[:, 0])).tolist() == blank.tolist()
    assert set(GROUPS[result.describe(GROUPS == 2).typical]) == {2}
    assert result.contrast(GROUPS == 0, GROUPS == 2).distinct
    assert tuple(result.with_map(VECTORS[:, :2]).judge(GROUPS == 1).members) in true

    joined = frame.assign(group=GROUPS).join(result.table(3))
    assert np.flatnonzero(joined["cluster"].isna()).tolist() == blank.tolist()
    assert joined.groupby("group")["cluster"].nunique().tolist() == [1, 1, 1]
    with pytest.raises(reseed.InputError, match="None of the group's rows can be mapped"):
        result.judge(blank)


def test_a_table_can_be_joined_to_anndata_and_saved(tmp_path):
    cells = anndata.AnnData(
        obsm={"X_pca": VECTORS}, obs=pd.DataFrame(index=[f"c{row}" for row in range(330)])
    )
    cells.obs = cells.obs.join(reseed.audit(cells, **QUICK).table())
    cells.write(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad").obs
    assert list(saved) == ["cluster", "cluster_name", "cluster_kind", "map_x", "map_y"]
    assert saved.groupby(GROUPS)["cluster"].nunique().tolist() == [1, 1, 1]


def test_a_listed_group_keeps_its_verdict_when_it_is_judged_again(result):
    for group in result.groups(8):
        again = result.judge(group.members)
        assert (again.name, again.sentence) == (group.name, group.sentence)


def test_flat_data_are_judged_by_distance_as_on_the_page():
    along_a_ray = 15 * (1 + GROUPS[:, None]) + np.random.default_rng(0).normal(size=(330, 2))
    assert [group.trusted for group in reseed.audit(along_a_ray, **QUICK).groups()] == [True] * 3


@pytest.mark.parametrize("count", [0, 331, 2.5, "3"])
def test_a_bad_count_of_groups_is_refused(result, count):
    with pytest.raises(reseed.InputError, match="number of groups"):
        result.table(count)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (VECTORS[:4], {}, "Too few rows"),
        (VECTORS[:, :1], {"metric": "cosine"}, "one dimension"),
        (np.ones((50, 4)), {}, "identical"),
        (np.ones((50, 4)), {"metric": "euclidean"}, "identical"),
        (np.zeros((50, 4)), {}, "identical"),
        (np.geomspace(1, 50)[:, None] * np.ones(4), {}, "same way"),
        (np.full((50, 4), np.nan), {}, "missing"),
        (VECTORS, {"perplexities": (5, 330)}, "330 does not suit 330 points"),
        (VECTORS, {"perplexities": (1,)}, "2 to 329"),
        (VECTORS, {"perplexities": (float("nan"),)}, "must be a number"),
        (VECTORS, {"perplexities": ()}, "at least one"),
        (VECTORS, {"seeds": 0}, "number of seeds"),
        (VECTORS, {"seeds": [-1]}, "seed must be"),
        (VECTORS, {"metric": "manhattan"}, "'cosine' or 'euclidean'"),
        (VECTORS, {"threads": 0}, "threads"),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, options, cause):
    with pytest.raises(reseed.InputError, match=cause):
        reseed.audit(data, **options)


@pytest.mark.parametrize(
    ("vectors", "metric"),
    [
        (VECTORS[:, :1], "euclidean"),
        (np.vstack([VECTORS[:60], np.zeros((30, 12))]), "cosine"),
        (np.repeat(VECTORS[[0, 200]], 250, axis=0), "cosine"),
        (np.vstack([np.ones((60, 12)), VECTORS[:1]]), "euclidean"),
        (1e30 * VECTORS, "euclidean"),
        (1e-30 * VECTORS, "euclidean"),
        (VECTORS[:16], "cosine"),
    ],
)
def test_awkward_data_gets_finite_maps_and_finished_verdicts(vectors, metric):
    awkward = reseed.audit(vectors, metric=metric, **QUICK)
    assert all(np.isfinite(awkward.layout(p, 1)).all() and awkward.layout(p, 1).std() > 0 for p in (5, 15))
    assert all(cluster.status != "checking" for cluster in awkward.clusters())
    assert not awkward.judge(range(0, len(vectors), 2)).trusted


def test_neighbours_are_ranked_by_cosine_and_an_unknown_word_gets_suggestions():
    words = reseed.load("words")
    units = words.vectors / np.linalg.norm(words.vectors, axis=1, keepdims=True)
    cosines = units @ units[words.labels.index("january")]
    best = np.argsort(-cosines)[1:6]
    assert words.neighbors("january", k=5) == [
        (words.labels[i], pytest.approx(cosines[i], abs=1e-5)) for i in best
    ]
    with pytest.raises(reseed.InputError, match=r"Did you mean.*january"):
        words.neighbors("janury")


@pytest.mark.parametrize(
    "topic", [{"january", "june", "october"}, {"red", "green", "blue"}, {"france", "germany", "canada"}]
)
@pytest.mark.slow
def test_months_colours_and_countries_are_trusted_in_the_list_and_in_most_fine_maps(topic):
    """Any one map may run a topic into its neighbour, and which map does so differs between processors."""
    words = reseed.load("words").take(np.arange(1_000))
    result, rows = reseed.audit(words), {words.labels.index(word) for word in topic}

    def trusts(found):
        return any(c.trusted and rows <= set(c.members) and len(c.members) < 150 for c in found)

    assert trusts(result.consensus())
    assert sum(trusts(result.clusters(5, seed)) for seed in result.seeds) > len(result.seeds) / 2


def test_the_summary_keeps_users_text_as_text():
    space = reseed.Space(VECTORS, [f"<img src={row}>" for row in range(330)], name="<u>mine</u>")
    result = reseed.audit(space, **QUICK)
    html = result._repr_html_()
    assert html.count("✓ Distinct") == 3
    assert all(escape(text) in html for text in ("<u>mine</u>", result.groups()[0].sentence, "<img src="))
    assert "<img" not in html


def test_a_plot_shows_the_asked_map_or_the_whole_grid():
    result = reseed.audit(reseed.Space(VECTORS, None, pd.DataFrame({"kind": GROUPS})), **QUICK)
    one = result.plot(5, 1, color="kind", selection=[])
    assert len(one.axes) == 1
    assert {"vectors: t-SNE, perplexity 5, seed 1", "kind:"} <= {text.get_text() for text in one.texts}
    grid = result.plot(selection=GROUPS == 0, grid=True)
    assert len(grid.axes) == 4
    assert "selected (110)" in [text.get_text() for text in grid.texts]
    with pytest.raises(reseed.InputError, match="kind, verdict, cluster"):
        result.plot(color="sort")
