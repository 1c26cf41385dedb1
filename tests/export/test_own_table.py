import csv
import datetime
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import reseed
from export.example import KINDS, cells, table, viewed
from reseed.export.own_table import own_table
from reseed.space.subset import Subset
from samples import blobs, messages

ADDED = ["cluster", "cluster_name", "cluster_kind", "map_x", "map_y"]
VECTORS, GROUPS = blobs([30, 30, 30])


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_comes_back_with_its_own_headings_and_order(kind):
    texts = [f"{text} {row}" for row, text in enumerate(messages(GROUPS))]
    theirs = pd.DataFrame({"label": np.array(list("abc"))[GROUPS], "embedding": list(VECTORS), "text": texts})
    found = table(own_table(viewed(reseed.load(theirs, label_column="text")), kind), kind)
    assert list(found) == ["label", *["embedding"] * (kind == "parquet"), "text", *ADDED]
    assert found["text"].tolist() == texts and found["label"].tolist() == theirs["label"].tolist()
    assert set(found["cluster_kind"]) == {"distinct"} and found["cluster_name"][0].startswith("exchange rate")
    assert found.groupby("label")["cluster"].nunique().tolist() == [1, 1, 1]


def test_columns_that_were_dimensions_come_back_in_their_places():
    theirs = pd.DataFrame(VECTORS[:, :4].round(2), columns=["d", "c", "b", "a"])
    theirs.insert(2, "name", [f"=item {row}" for row in range(90)])
    found = table(own_table(viewed(reseed.load(theirs)), "csv"), "csv")
    assert list(found) == [*theirs, *ADDED] and found["name"][0] == "'=item 0"
    np.testing.assert_array_equal(found["b"].to_numpy(np.float32), theirs["b"])


def test_a_csv_comes_back_cell_for_cell_though_it_was_standardised(tmp_path):
    rows = [["", "name", "seen", "phone", "zip", "amount", "mass", "depth", "year", "kind", "parent"]]
    for row, (x, y, z) in enumerate(VECTORS[:, :3].astype(float)):
        codes = str(row), f"item {row}", f"{row % 28 + 1}/3/21", f"+4917{612345 + 7 * row}", f"{row * 9:05}"
        numbers = f"{1234567 + 99 * x:.2f}", f"{900 * y:,.3f}", f"{z:9.1e}" if row != 4 else "NA"
        notes = str(2007 + row % 3), ["a", "NA", ""][row % 3], str(17 * 10**17 + row) * (row != 8)
        rows.append([*codes, *numbers, *notes])
    rows.insert(20, [""] * 11)
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    space = reseed.load(tmp_path / "t.csv")
    assert space.dimension_names == ("amount", "mass", "depth") and space.reading.prepare == "standardize"
    view = viewed(space, Subset("rows", rows=tuple(space.mappable)))
    assert [row[:11] for row in cells(own_table(view, "csv"))[1:]] == rows[1:]
    typed = table(own_table(view, "parquet"), "parquet")
    for place, name in enumerate(rows[0]):
        if name in ("seen", "phone", "zip", "kind", "parent"):
            assert typed[name].tolist() == [row[place] for row in rows[1:]]
    assert typed["amount"].dropna().tolist() == [float(row[5]) for row in rows[1:] if row[5]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_parquet_file_comes_back_in_its_own_types(tmp_path, kind):
    odd = {
        "reply": [None, 17 * 10**17 + 1],
        "note": ["", None],
        "tags": [["b", "a"], []],
        "day": [datetime.date(2021, 3, 4), None],
        "cost": [Decimal("1234567.80"), None],
        "done": [True, None],
    }
    numbers = {
        name: VECTORS[:, place].astype(float) / 3 for place, name in enumerate(["v0", "v1", "v2", "v3"])
    }
    theirs = pa.table({"id": 5 * np.arange(90)} | {name: two * 45 for name, two in odd.items()} | numbers)
    pq.write_table(theirs, tmp_path / "t.parquet")
    content = own_table(viewed(reseed.load(tmp_path / "t.parquet")), kind)
    if kind == "parquet":
        assert pq.read_table(pa.BufferReader(content)).drop(ADDED).to_pylist() == theirs.to_pylist()
    else:
        second = (
            json.loads(content)["points"][1]
            if kind == "json"
            else dict(zip(*cells(content)[:3:2], strict=True))
        )
        assert (int(second["reply"]), float(second["v0"])) == (17 * 10**17 + 1, numbers["v0"][1])


def test_rows_outside_a_sample_are_kept_and_the_users_cluster_column_wins(space, view):
    found = table(content := own_table(view, "json"), "json")
    assert found["label"].tolist() == space.labels
    assert found["cluster"].tolist() == space.metadata["cluster"].tolist()
    assert json.loads(content)["added"]["cluster"] == "reseed_cluster"
    assert np.flatnonzero(found["map_x"].notna()).tolist() == view.chosen.rows.tolist()
    for number, cluster in enumerate(view.study.consensus()):
        rows = np.flatnonzero(found["reseed_cluster"] == number)
        assert rows.tolist() == view.chosen.rows[cluster.members].tolist()
    assert "'=weight" in cells(own_table(view, "csv"))[0]


def test_an_unfinished_sweep_gives_no_table(space):
    with pytest.raises(reseed.InputError, match="not final"):
        own_table(viewed(space, finish=2), "csv")
