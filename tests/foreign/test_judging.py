import json

import h5py
import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.cli import main
from samples import blobs, figure_of

VECTORS, GROUPS = blobs([110, 110, 110])
WORDS = [f"word{row}" for row in range(len(VECTORS))]
XY = figure_of(GROUPS)
TRUE = [list(range(110)), list(range(110, 220))]
QUICK = ["--perplexities", "10,30", "--seeds", "3"]


@pytest.fixture(scope="module")
def result():
    return reseed.audit(reseed.load(VECTORS, WORDS), perplexities=(10, 30), seeds=3)


def audited(capsys, *words):
    assert main(["audit", *map(str, words), "--json", *QUICK]) == 0
    document = json.loads(capsys.readouterr().out)
    return document, sorted(cluster["members"] for cluster in document["clusters"] if cluster["trusted"])


def test_true_clusters_are_trusted_and_the_halves_of_a_torn_one_are_not(result):
    theirs = result.with_map(XY)
    assert sorted(c.members.tolist() for c in theirs.clusters() if c.trusted) == TRUE
    assert [len(c.members) for c in theirs.clusters() if not c.trusted] == [55, 55]
    np.testing.assert_array_equal(theirs.layout(), XY)
    np.testing.assert_array_equal(theirs.layout(30, 0), result.layout())
    assert theirs.judge(TRUE[0]).trusted


def test_a_shuffled_map_warns_and_has_nothing_trusted(result):
    with pytest.warns(UserWarning, match="look unrelated"):
        theirs = result.with_map(np.random.default_rng(0).permutation(XY))
    assert len(theirs.clusters()) >= 4
    assert not any(cluster.trusted for cluster in theirs.clusters())
    assert not result.warnings


def test_an_audit_refuses_a_map_of_only_some_rows(result):
    with pytest.raises(reseed.InputError, match=r"329 of the audit's 330 rows.*'word0'"):
        result.with_map(pd.DataFrame(XY, WORDS).iloc[1:])


def test_the_command_sweeps_the_rows_of_a_partial_map(tmp_path, capsys):
    pd.DataFrame(VECTORS, WORDS).to_csv(tmp_path / "vectors.csv")
    pd.DataFrame(XY, WORDS, ["x", "y"]).iloc[:19:-1].to_csv(tmp_path / "figure.csv")
    document, trusted = audited(capsys, tmp_path / "vectors.csv", "--map", tmp_path / "figure.csv")
    assert trusted == [TRUE[0][20:], TRUE[1]]
    assert (document["mapped_rows"], document["perplexity"], document["seed"]) == (310, None, None)


@pytest.mark.parametrize("rows", [330, 220])
def test_an_unlabelled_map_is_of_the_source_or_of_the_chosen_rows(tmp_path, capsys, rows):
    np.save(tmp_path / "vectors.npy", VECTORS)
    np.save(tmp_path / "figure.npy", XY[:rows])
    words = [tmp_path / "vectors.npy", "--map", tmp_path / "figure.npy", "--first", 220]
    assert audited(capsys, *words)[1] == TRUE


def test_a_tables_own_columns_are_kept_out_of_the_vectors_that_judge_them(tmp_path, capsys):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(330, 6)), columns=list("abcdef"))
    noise.assign(u=XY[:, 0], v=XY[:, 1]).to_csv(tmp_path / "table.csv", index=False)
    document, trusted = audited(capsys, tmp_path / "table.csv", "--map", "u,v")
    assert len(document["clusters"]) >= 4
    assert trusted == []


def test_an_obsm_entry_follows_its_cells_when_a_row_cannot_be_mapped(tmp_path, capsys):
    with h5py.File(tmp_path / "cells.h5ad", "w") as root:
        root["X"] = np.where(np.arange(330)[:, None] == 0, np.nan, VECTORS)
        root["obsm/X_umap"], root["obs/_index"] = XY, WORDS
        root["obs"].attrs["_index"] = "_index"
    for name in ("X_umap", tmp_path / "cells.h5ad"):
        trusted = audited(capsys, tmp_path / "cells.h5ad", "--map", name)[1]
        assert trusted == [list(range(1, 110)), list(range(110, 220))]
    assert main(["audit", str(tmp_path / "cells.h5ad"), "--map", "X_tsne"]) == 2
    assert "The source has 'X_umap'" in capsys.readouterr().err
