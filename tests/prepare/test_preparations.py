"""What each preparation does to the numbers."""

import pickle
import tracemalloc
from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.datasets import load_wine

import reseed
from reseed.cli import main
from reseed.explain.features import Features
from reseed.lessons.recipe import recipe_from
from reseed.present.wording import for_the_page
from reseed.sources import as_space
from reseed.space.reading import without_options

WINE = load_wine(as_frame=True).data
SCORES = ((WINE - WINE.mean()) / WINE.std(ddof=0)).to_numpy()
DEEP = np.arange(120) < 40


def counts(genes=300, marked=5):
    """The first 40 cells are sequenced five times as deeply, and have more of the first genes."""
    rng = np.random.default_rng(0)
    means = np.tile(rng.lognormal(0, 1, genes), (120, 1))
    means[DEEP, :marked] += 12
    return rng.poisson(means * np.where(DEEP, 5, 1)[:, None]).astype(np.float32)


def test_a_table_is_standardised_and_its_vectors_stay_as_stored():
    space = reseed.load(WINE)
    np.testing.assert_array_equal(space.vectors, WINE.to_numpy(np.float32))
    np.testing.assert_allclose(space.prepared, SCORES, atol=1e-4)
    assert space.preparation == "The 13 columns are standardised, so that each has the same weight."
    assert (space.metric, space.warnings) == ("euclidean", [])


def test_a_choice_lasts_until_another_is_made():
    plain = as_space(reseed.load(WINE, prepare="none"))
    assert (plain.preparation, plain.metric, plain.prepared is plain.stored) == ("", "cosine", True)
    assert reseed.load(plain, prepare="auto").reading.prepare == "standardize"
    changed = as_space(replace(reseed.load(WINE), vectors=3 * WINE.to_numpy()))
    np.testing.assert_allclose(changed.prepared, SCORES, atol=1e-4)


def test_standardize_is_short_for_a_preparation(tmp_path, capsys):
    assert reseed.load("noise", standardize=True).reading.prepare == "standardize"
    assert reseed.load(WINE, standardize=False).reading.prepare == "none"
    main(["inspect", "noise", "--standardize"])
    assert "The 100 columns are standardised" in capsys.readouterr().out


def test_a_blank_is_never_filled_with_a_value_from_the_gap_between_groups():
    rng, large = np.random.default_rng(0), np.arange(100) % 2 == 1
    table = pd.DataFrame(rng.normal(size=(100, 3)) + 20 * large[:, None], columns=["beak", "wing", "mass"])
    table.loc[:19, "mass"] = np.nan
    table.loc[20, ["beak", "wing"]] = np.nan
    space = reseed.load(table)
    np.testing.assert_allclose(space.prepared[:20, 2], np.where(large[:20], 1, -1), atol=0.4)
    assert np.isnan(space.vectors[:20, 2]).all()
    assert space.unmapped.tolist() == [20]
    assert "blanks are filled in" in space.preparation


def test_a_sentinel_does_not_flatten_its_column():
    table = WINE.copy()
    table.loc[7, "hue"] = -999  # which is an ordinary size for proline
    space = reseed.load(table)
    assert np.delete(space.prepared, 7, axis=0).std(axis=0).min() > 0.95
    assert "row 8 has -999 in hue" in space.warnings[0]


def test_categories_become_features_on_request():
    table = WINE.iloc[:6, :2].assign(cellar=["a", "b", "c", "a", None, "b"])
    space = reseed.load(table, category_columns="cellar", label_column="")
    assert space.prepared[:, 2:].tolist() == [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
        [1, 0, 0],
        [0, 0, 0],
        [0, 1, 0],
    ]
    np.testing.assert_array_equal(space.take([5, 2]).prepared, space.prepared[[5, 2]])
    assert space.preparation.endswith("; the categories of cellar are added as features.")
    with pytest.raises(reseed.InputError, match="category_columns option to one of cellar"):
        reseed.load(table, category_columns=["barrel"], label_column="")


@pytest.mark.parametrize(
    "data", [WINE.mask(np.eye(178, 13) > 0), anndata.AnnData(counts())], ids=["table", "cells"]
)
def test_what_was_learnt_applies_to_subsets_and_to_new_rows(data):
    space, rows = reseed.load(data), [9, 3, 100]
    np.testing.assert_allclose(as_space(space.take(rows)).prepared, space.prepared[rows], atol=1e-4)
    learnt = pickle.loads(pickle.dumps(space.prepared_by))
    np.testing.assert_allclose(
        learnt.apply(space.stored[rows], pd.DataFrame()), space.prepared[rows], atol=1e-4
    )


def test_counts_of_one_depth_follow_the_usual_recipe():
    rng = np.random.default_rng(0)
    values = np.vstack([rng.multinomial(4_000, shares, 50) for shares in rng.dirichlet(np.ones(2_500), 3)])
    logged = np.log1p(values)
    logged = logged[:, np.argsort(-logged.var(axis=0))[:2_000]]
    left, sizes, _ = np.linalg.svd(logged - logged.mean(axis=0), full_matrices=False)
    space = reseed.load(anndata.AnnData(sparse.csr_matrix(values)))
    np.testing.assert_allclose(pdist(space.prepared), pdist(left[:, :50] * sizes[:50]), rtol=0.02)
    assert "the 2,000 genes that vary most are reduced to 50 principal components" in space.preparation


def test_depth_alone_does_not_move_a_cell():
    def gap(marked):
        points = reseed.load(anndata.AnnData(counts(marked=marked))).prepared
        return (
            np.linalg.norm(points[DEEP].mean(axis=0) - points[~DEEP].mean(axis=0)) / points.std(axis=0).max()
        )

    assert gap(marked=0) < 1
    assert gap(marked=5) > 1.8  # two tight groups are a little over two standard deviations apart


def test_counts_stay_sparse_on_the_way():
    values = sparse.random_array((400, 60_000), density=0.005, rng=0, format="csr")
    values.data = np.ceil(5 * values.data)
    cells = anndata.AnnData(sparse.csr_matrix(values, dtype=np.float32))
    tracemalloc.start()
    shape, peak = reseed.load(cells).prepared.shape, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shape == (400, 50)
    assert peak < 400 * 60_000 * 4 / 3


@pytest.mark.parametrize("counts_in", ["X", "raw"])
def test_markers_come_from_normalised_values(counts_in):
    values = counts(marked=3)
    data = anndata.AnnData(sparse.csr_matrix(values), obsm={"X_pca": values[:, :5]})
    if counts_in == "raw":
        data.raw = data
        data = data[:, :100].copy()
        data.X = data.X.log1p()
    features = Features(reseed.load(data))
    assert sorted(features.markers(np.flatnonzero(DEEP))) == ["0", "1", "2"]
    assert features.compare(np.flatnonzero(DEEP))["effect"].iloc[3:].median() < 0.5


def test_measurements_in_anndata_are_not_taken_for_counts():
    space = reseed.load(anndata.AnnData(WINE.to_numpy()))
    assert space.reading.prepare == "standardize"
    np.testing.assert_allclose(Features(space).values("12"), WINE["proline"])


def test_a_cell_without_counts_is_not_mapped():
    values = counts()
    values[4] = 0
    assert reseed.load(anndata.AnnData(values)).unmapped.tolist() == [4]


def test_a_teachers_file_is_prepared_like_any_other(tmp_path):
    WINE.to_csv(tmp_path / "wine.csv", index=False)
    data = recipe_from({"set": "wine.csv"}, tmp_path).data
    np.testing.assert_allclose(data.space.prepared, SCORES, atol=1e-4)
    assert data.metric == "euclidean"


def test_advice_names_its_option_as_each_reader_knows_it():
    space = reseed.load(np.c_[np.full(178, 1e6), SCORES])
    [advice] = pickle.loads(pickle.dumps(space.warnings))
    assert advice.endswith("standardise the columns with the prepare option.")
    wrapped = str(reseed.InputError("In the prepare option.csv: " + advice))
    assert for_the_page(wrapped).startswith("In the prepare option.csv: Every row")
    assert for_the_page(wrapped).endswith("with “Preparation” under How it was read.")
    assert without_options(advice).endswith("all rows point the same way.")
