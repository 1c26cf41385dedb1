"""Sparse vectors give what the same vectors give dense, and are never made dense as a whole."""

import tracemalloc
from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

import reseed
from reseed._util import room
from reseed._util.matrices import is_sparse
from reseed.compare.quality import Yardstick
from reseed.compare.twin import noise_twin
from reseed.explain.nearest import nearest_to
from reseed.maps.cache import content_hash
from reseed.maps.neighbors import exact_neighbors
from reseed.maps.pca import principal_components
from reseed.space.geometry import as_points
from reseed.space.sparse import WIDTH, stand_in
from reseed.trust.measures import shape
from reseed.trust.measures.measure import examine
from reseed.trust.measures.points import distinct_points, found_among
from reseed.trust.measures.region import cloud_of, region_of

ROWS, COLUMNS = 150, 3_000
TOPICS = np.arange(ROWS) % 3


def documents():
    """Three topics, with common words, copies and empty rows."""
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.01, (ROWS, COLUMNS)) * rng.uniform(0.5, 1.5, (ROWS, COLUMNS))
    counts[:, :5] += rng.uniform(0, 1, (ROWS, 5))
    for topic in range(3):
        counts[topic::3, 2_000 + 30 * topic : 2_030 + 30 * topic] += rng.poisson(1, (ROWS // 3, 30))
    counts[[3, 6]], counts[[10, 11]] = counts[0], 0
    return counts.astype(np.float32)


DENSE = documents()
SPARSE = sparse.csr_array(DENSE)


@pytest.mark.parametrize("kind", ["csr_matrix", "csc_array", "coo_array", "lil_array", "dok_array"])
def test_every_format_is_held_alike(kind):
    space = reseed.load(getattr(sparse, kind)(DENSE.astype(np.float64)))
    assert content_hash(space.stored) == content_hash(SPARSE) != content_hash(SPARSE[::-1])
    assert space.warnings == ["Kept 2 rows of zeros. A zero vector has cosine 0 with every row."]
    assert space.vectors.dtype == np.float32
    np.testing.assert_array_equal(space.vectors, DENSE)


def test_files_stay_sparse(tmp_path):
    sparse.save_npz(tmp_path / "a.npz", SPARSE)
    cells = anndata.AnnData(sparse.csc_matrix(SPARSE))
    cells.write_h5ad(tmp_path / "a.h5ad")
    for source in (
        tmp_path / "a.npz",
        tmp_path / "a.h5ad",
        cells,
        anndata.read_h5ad(tmp_path / "a.h5ad", "r"),
    ):
        assert content_hash(reseed.load(source).stored) == content_hash(SPARSE)


def test_narrow_or_standardised_data_become_dense():
    assert not is_sparse(reseed.load(SPARSE[:, :WIDTH]).stored)
    ours, theirs = (reseed.load(data, standardize=True).prepared for data in (SPARSE, DENSE))
    np.testing.assert_array_equal(ours, theirs)


def test_a_space_is_made_and_changed_as_before():
    space = reseed.load(reseed.Space(vectors=sparse.coo_matrix(DENSE), labels=list(map(str, range(ROWS)))))
    assert is_sparse(replace(space, name="other").take([4, 2]).stored)
    assert replace(space, vectors=DENSE).vectors is DENSE
    ours, theirs = (dict(one.neighbors("7")) for one in (space, replace(space, vectors=DENSE)))
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_the_callers_matrix_is_untouched_and_a_bad_row_stays():
    given = sparse.csr_array(([1, 0, 2, np.nan, 3], [7, 2, 7, 1, 5], [0, 3, 3, 4, 5]), (4, 2_000), np.float32)
    space = reseed.load(given)
    assert given.indices.tolist() == [7, 2, 7, 1, 5]
    np.testing.assert_array_equal(space.stored.data, [3, np.nan, 3])
    assert (space.stored.indptr.tolist(), space.unmapped.tolist()) == ([0, 1, 1, 2, 3], [2])
    assert "row 3" in space.warnings[0]


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("odd", ["nothing", "far value", "constant column"])
def test_neighbours_and_components_are_those_of_the_dense_points(metric, odd):
    values = DENSE.copy()
    if odd == "far value":
        values[20, 900] = 2**31
    elif odd == "constant column":
        values[:, 900] = 1e7 if metric == "euclidean" else 3
    points = [as_points(data, metric) for data in (sparse.csr_array(values), values)]
    assert is_sparse(points[0])
    ours, theirs = (exact_neighbors(one, 20, threads=2) for one in points)
    np.testing.assert_allclose(ours.distances, theirs.distances, rtol=1e-4, atol=1e-5)
    assert np.mean(ours.rows == theirs.rows) > 0.97  # an empty row is equally far from all
    explained = [principal_components(one).explained for one in points]
    assert explained[0] == pytest.approx(explained[1], rel=1e-3)


def test_the_stand_in_keeps_distances():
    points = as_points(SPARSE, "cosine")
    assert stand_in(points).shape == (ROWS, WIDTH)
    np.testing.assert_allclose(pdist(stand_in(points)), pdist(points.toarray()), rtol=0.1)


def test_a_cloud_is_measured_on_the_true_columns():
    """Even a column that the stand-in spreads out is seen to make a group's case."""
    values = DENSE.copy()
    values[20:28, 2_900] = 20
    points = as_points(sparse.csr_array(values), "cosine")
    graph, clouds = exact_neighbors(points, 30), []
    rotated = points @ np.random.default_rng(0).standard_normal((points.shape[1], WIDTH), np.float32) / 32
    for space in (
        distinct_points(rotated, found_among(points, graph)),
        distinct_points(points.toarray(), graph),
    ):
        assert len(space.points) == ROWS - 3
        clouds.append(cloud_of(space, region_of(space, space.of_row[20:28])))
    ours, theirs = clouds
    assert shape.column_share(ours) == pytest.approx(shape.column_share(theirs), rel=1e-4)
    assert shape.column_share(ours) > 0.5
    np.testing.assert_allclose(ours.gram, theirs.gram, atol=1e-5)


@pytest.fixture(scope="module")
def wide():
    """The documents among two million columns, which would take 1.2 GB dense."""
    matrix = sparse.csr_array((SPARSE.data, SPARSE.indices * 600, SPARSE.indptr), (ROWS, 2_000_000))
    return reseed.load(reseed.Space(matrix, metadata=pd.DataFrame({"topic": TOPICS.astype(str)})))


def test_an_audit_finds_the_topics_and_never_makes_them_dense(wide):
    options = {"perplexities": [10, 20], "seeds": 2}
    theirs = reseed.audit(DENSE, **options).consensus()
    tracemalloc.start()
    try:
        result = reseed.audit(wide, **options)
        ours = result.consensus()
        assert result.describe(ours[0].members).explained_by == ["topic"]
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()
    trusted = [{frozenset(c.members) - {10, 11} for c in listed if c.trusted} for listed in (ours, theirs)]
    assert trusted[0] == trusted[1] >= {frozenset(np.flatnonzero(n == TOPICS)) - {10, 11} for n in range(3)}


def test_identical_or_empty_rows_are_refused():
    with pytest.raises(reseed.InputError, match="only zeros"):
        reseed.load(sparse.csr_array((20, 5_000)))
    for metric in ("cosine", "euclidean"):
        with pytest.raises(reseed.InputError, match="identical"):
            reseed.sweep(SPARSE[[0] * 400], metric=metric)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_suspects_duplicates_and_nearest_rows_agree_with_dense(wide, metric):
    dense = replace(wide, vectors=DENSE)
    ours, theirs = ([g.tolist() for g in one.duplicates(metric=metric)] for one in (wide, dense))
    assert ours == theirs == [[0, 3, 6], [10, 11]]
    ours, theirs = (
        one.suspects("topic", metric=metric).set_index("row").drop([10, 11]) for one in (wide, dense)
    )
    np.testing.assert_allclose(ours["score"].sort_index(), theirs["score"].sort_index(), atol=1e-6)
    for ours, theirs in zip(*(nearest_to(one, 20, metric, 5) for one in (wide, dense)), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)


def test_nothing_changes_between_sparse_and_dense(wide, monkeypatch):
    filled = np.flatnonzero(DENSE.any(axis=1))
    a, b = wide.take(filled), replace(wide, vectors=DENSE).take(filled)
    monkeypatch.setattr(room, "free_bytes", lambda: 10**8)
    change = reseed.diff(a, b, perplexities=[10, 20], seeds=2)._change
    assert change.near.kept.min() == 1


@pytest.mark.slow
def test_the_compare_page_measures_the_true_distances(wide):
    layout = np.random.default_rng(0).random((ROWS, 2))
    ours, theirs = (
        Yardstick(as_points(data, "euclidean")).measure([layout])[0] for data in (wide.stored, DENSE)
    )
    assert ours == pytest.approx(theirs, abs=1e-3)
    assert noise_twin(wide, "cosine").shape == (ROWS, WIDTH)


def test_borders_are_those_of_the_dense_points():
    points = as_points(SPARSE[12:], "cosine")
    graph, group = exact_neighbors(points, 30), np.arange(0, ROWS - 12, 3)
    spaces = (
        distinct_points(stand_in(points), found_among(points, graph)),
        distinct_points(points.toarray(), graph),
    )
    ours, theirs = (examine(space, group).measures for space in spaces)
    assert ours._asdict() == {
        name: value if value is None else pytest.approx(value, rel=1e-3)
        for name, value in theirs._asdict().items()
    }
