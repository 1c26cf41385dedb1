"""AnnData, as its own library writes it."""

import json
import shutil
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
import zarr
from scipy import sparse

import reseed
from reseed._util import room
from reseed.explain.features import Features
from reseed.sources import open_upload
from sources.example import GROUPS, VECTORS, WORDS, assert_example

pytestmark = pytest.mark.filterwarnings("ignore")
COUNTS = np.random.default_rng(1).poisson(0.4, (12, 80)).astype(np.float32)
GENES = [f"gene{number}" for number in range(80)]


@pytest.fixture(autouse=True)
def plain_strings():
    """anndata 0.12 cannot write the strings of pandas 3."""
    with pd.option_context("future.infer_string", False):
        yield


def cells(counts=COUNTS, pca=VECTORS):
    reads = pd.array([None, *range(11)], dtype="Int64")
    obs = pd.DataFrame({"group": pd.Categorical(GROUPS), "reads": reads}, index=WORDS)
    notes = pd.DataFrame({"left": GROUPS, "right": GROUPS}, index=WORDS)
    umap = pd.DataFrame(VECTORS[:, :2], WORDS, ["u", "v"])
    obsm = {"X_pca": pca, "X_umap": umap, "notes": notes}
    return anndata.AnnData(counts, obs, pd.DataFrame(index=GENES), obsm=obsm)


def as_h5ad(data, folder):
    data.write_h5ad(folder / "cells.h5ad", compression="gzip")
    return reseed.load(folder / "cells.h5ad")


def as_zarr(data, folder, version=2):
    anndata.io.write_elem(zarr.open_group(folder / "cells.zarr", mode="w", zarr_format=version), "/", data)
    return reseed.load(folder / "cells.zarr")


def as_zarr_3_in_a_folder(data, folder):
    as_zarr(data, folder, 3)
    return reseed.load(folder)


def as_zipped_zarr(data, folder):
    as_zarr(data, folder)
    return reseed.load(shutil.make_archive(folder / "packed", "zip", folder, "cells.zarr"))


def as_uploaded_zarr(data, folder):
    as_zarr(data, folder, 3)
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return open_upload(
        {path.relative_to(folder).as_posix(): path.rename(folder / str(n)) for n, path in enumerate(paths)}
    )


def as_backed(data, folder):
    as_h5ad(data, folder)
    return reseed.load(anndata.read_h5ad(folder / "cells.h5ad", backed="r"))


def as_object(data, folder):
    return reseed.load(data)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
@pytest.mark.parametrize(
    "opened",
    [as_h5ad, as_zarr, as_zarr_3_in_a_folder, as_zipped_zarr, as_uploaded_zarr, as_backed, as_object],
)
def test_every_part_arrives(tmp_path, opened, kind):
    space = opened(cells(kind(COUNTS)), tmp_path)
    assert_example(space)
    assert space.metadata["group"].tolist() == GROUPS
    assert space.metadata["reads"].tolist() == [pd.NA, *range(11)]
    assert list(space.maps) == ["X_umap"]
    np.testing.assert_array_equal(space.maps["X_umap"], VECTORS[:, :2])
    assert (space.genes.names, space.dimension_names) == (tuple(GENES), ())
    assert sparse.issparse(space.genes.values) == (kind is not np.asarray)
    np.testing.assert_array_equal(sparse.csr_array(space.genes.values).toarray(), COUNTS)


def test_genes_follow_taken_rows(tmp_path):
    pca = VECTORS.copy()
    pca[0] = np.nan
    part = as_h5ad(cells(sparse.csr_matrix(COUNTS), pca), tmp_path).take([4, 2])
    np.testing.assert_array_equal(part.genes.values.toarray(), COUNTS[[4, 2]])


@pytest.mark.parametrize("opened", [as_h5ad, as_zarr, as_object])
def test_raw_gives_the_genes_once_x_is_cut_down(tmp_path, opened):
    data = cells()
    data.raw = data
    assert opened(data, tmp_path).genes.entry == "X"
    space = opened(data[:, :6].copy(), tmp_path)
    assert (space.reading.entry, space.dimension_names) == ("X", tuple(GENES[:6]))
    assert (space.genes.entry, space.genes.names) == ("raw", tuple(GENES))


@pytest.mark.parametrize("opened", [as_h5ad, as_zarr, as_object])
def test_the_space_behind_the_files_own_map_is_mapped(tmp_path, opened):
    data = cells(pca=VECTORS[::-1])
    data.obsm["X_scVI"], data.uns["neighbors"] = VECTORS, {"params": {"use_rep": "X_scVI"}}
    space = opened(data, tmp_path)
    assert_example(space)
    assert "from which the file's own neighbours were found" in space.warnings[0]
    assert space.index.tolist() == WORDS
    data.uns["neighbors"]["params"]["use_rep"] = "X_deleted"
    assert opened(data, tmp_path).reading.entry == "X_pca"


@pytest.mark.parametrize("opened", [as_h5ad, as_object])
@pytest.mark.parametrize("heading", ["feature_name", "gene_symbols", "Symbol", "gene_short_name"])
def test_genes_go_by_their_symbols_and_answer_to_their_ids(tmp_path, opened, heading):
    ids, data = [f"ENSG{number:011}.2" for number in range(80)], cells()
    data.var_names = ids
    data.raw = data  # which has the ids alone
    data = data[:, :60].copy()
    data.var[heading] = pd.Categorical([None, *GENES[1:60]])
    space = opened(data, tmp_path)
    assert space.genes.names == (ids[0], *GENES[1:60], *ids[60:])
    features = Features(space)
    np.testing.assert_array_equal(features.values(ids[5]), features.values("gene5"))


def test_symbols_are_not_replaced_by_a_column_of_descriptions(tmp_path):
    data = cells()
    data.var["gene_name"] = [f"protein {number}" for number in range(80)]
    assert as_h5ad(data, tmp_path).genes.names == tuple(GENES)


def test_a_backed_file_without_x(tmp_path):
    cells(None).write_h5ad(tmp_path / "cells.h5ad")
    assert_example(reseed.load(anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")))


def test_no_x_at_all(tmp_path):
    space = as_h5ad(cells(None), tmp_path)
    assert_example(space)
    assert space.genes is None


def test_genes_that_do_not_fit_are_left_out_and_the_vectors_still_open(tmp_path, monkeypatch):
    monkeypatch.setattr(room, "_TRIFLE", 0)
    monkeypatch.setattr(room, "free_bytes", lambda: COUNTS.nbytes - 1)
    space = as_h5ad(cells(), tmp_path)
    assert_example(space)
    assert space.genes is None
    assert "Left out the genes in X" in space.warnings[-1]


def test_the_layout_before_anndata_07():
    space = reseed.load(Path(__file__).parent / "samples-2" / "old_layout.h5ad")
    assert (space.reading.entry, list(space.maps), len(space.genes.names)) == ("X_pca", ["X_umap"], 64)
    assert all(isinstance(name, str) for name in space.metadata["kind"].cat.categories)


def test_plain_zarr(tmp_path):
    zarr.save_array(tmp_path / "one", VECTORS)
    assert_example(reseed.load(tmp_path / "one"), None)
    zarr.save_group(tmp_path / "two", vectors=VECTORS, words=np.array(WORDS))
    assert_example(reseed.load(tmp_path / "two"))


def test_zarr_never_unpickles(tmp_path, refusal):
    zarr.save_array(tmp_path, VECTORS, zarr_format=2)
    described = json.loads((tmp_path / ".zarray").read_text())
    (tmp_path / ".zarray").write_text(json.dumps(described | {"compressor": {"id": "pickle"}}))
    assert "stored with pickle" in refusal(tmp_path)
