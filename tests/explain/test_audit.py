"""Descriptions as the API and the command give them."""

import json

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.cli import main
from reseed.space.genes import Genes
from samples import blobs, messages

VECTORS, GROUPS = blobs([60, 60, 60])
SWEEP = {"perplexities": (8, 20), "seeds": 3}


def test_each_cluster_that_is_one_batch_of_a_type_says_so():
    batch = np.arange(180) % 2
    shifted = VECTORS + np.outer(batch * (GROUPS < 2), 15 * np.eye(12)[0]).astype(np.float32)
    result = reseed.audit(reseed.Space(shifted, None, pd.DataFrame({"batch": batch})), **SWEEP)
    small = [one.members for one in result.consensus() if one.trusted and len(one.members) == 30]
    assert len(small) == 4 and all("“batch”" in result.describe(rows).sentence for rows in small)
    assert "batch" not in result.describe(GROUPS == 2).sentence
    assert "the other group" in result.describe(small[0], against=batch != batch[small[0][0]]).sentence
    with pytest.raises(reseed.InputError, match="no row 180"):
        result.describe([1], against=[180])


def test_long_texts_are_named_by_a_phrase():
    result = reseed.audit(reseed.Space(VECTORS, messages(GROUPS)), **SWEEP)
    assert {one.name for one in result.consensus() if one.trusted} == {
        "exchange rate",
        "blocked pin",
        "refund",
    }


@pytest.mark.parametrize("barcode", ["{:b}-1", "{:b}"])
def test_cells_are_named_by_their_genes(barcode):
    counts = np.random.default_rng(0).poisson(1 + 6 * np.eye(3, 40)[GROUPS])
    labels = [barcode.format(i).replace("0", "A").replace("1", "C", 8) for i in range(180)]
    space = reseed.Space(VECTORS, labels, genes=Genes(counts, tuple(f"G{i}" for i in range(40)), "X"))
    found = [one for one in reseed.audit(space, **SWEEP).consensus() if one.trusted]
    assert {one.name: GROUPS[one.members[0]] for one in found} == {"G0": 0, "G1": 1, "G2": 2}


def test_the_command_prints_features_and_the_column_that_explains(tmp_path, capsys):
    table = pd.DataFrame(VECTORS).add_prefix("gene ").assign(site=np.array(["north", "east", "west"])[GROUPS])
    table.to_csv(path := tmp_path / "table.csv", index=False)
    main(["audit", str(path), "--perplexities", "8,20", "--seeds", "3"])
    entries = [entry for entry in capsys.readouterr().out.split("\n\n") if "(60 rows)" in entry]
    assert len(entries) == 3
    assert all("Higher: gene " in entry and "“site” explains this group" in entry for entry in entries)
    main(["audit", str(path), "--perplexities", "8,20", "--seeds", "3", "--json"])
    about = json.loads(capsys.readouterr().out)["consensus"][0]["description"]
    assert about["explained_by"] == ["site"] and about["features"][0]["name"].startswith("gene ")
    assert "what the rows are" in about["sentence"] and "how they were collected" in about["sentence"]
