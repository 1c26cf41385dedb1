import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import reseed
from export.example import FORMULAS, HOSTILE, KINDS, cells, table, viewed
from reseed.export import tables
from reseed.export.snapshot import Snapshot
from reseed.export.writers import inert
from reseed.external import pair, read_coordinates
from reseed.maps.run import Run
from reseed.maps.settings import Tuning
from reseed.present.origin import Origin
from reseed.space.subset import Subset
from reseed.study import Study
from samples import blobs

EACH_KIND = pytest.mark.parametrize("kind", KINDS)


@EACH_KIND
def test_coordinates_have_rows_of_the_source_with_their_labels_metadata_and_clusters(space, view, kind):
    found = table(tables.coordinates(replace(view, selection=np.array([1, 5])), kind), kind)
    rows = view.chosen.rows
    assert found["row"].tolist() == rows.tolist() != list(range(120))
    assert found["label"].tolist() == [space.labels[row] for row in rows]
    assert found["kind"].tolist() == space.metadata["kind"][rows].tolist()
    np.testing.assert_array_equal(found[["x", "y"]].to_numpy(np.float32), view.layout)
    weights = found["'=weight" if kind == "csv" else "=weight"]
    np.testing.assert_array_equal(weights, space.metadata["=weight"][rows])
    assert np.flatnonzero(found["selected"]).tolist() == [1, 5]
    assert found.iloc[:, -1].tolist() == space.metadata["cluster"][rows].tolist()  # renamed, not overwritten
    for number, cluster in enumerate(view.groups):
        assert np.flatnonzero(found["cluster"] == number).tolist() == cluster.members.tolist()
        assert set(found["cluster_verdict"][cluster.members]) == {"trusted"}


@EACH_KIND
def test_a_selection_opens_again_as_its_vectors(space, view, kind, tmp_path):
    points = np.arange(0, 120, 4)
    content = tables.selection(replace(view, selection=points), kind)
    (path := tmp_path / f"selection.{kind}").write_bytes(content)
    again, rows = reseed.load(path), view.chosen.rows[points]
    np.testing.assert_array_equal(again.vectors, space.vectors[rows])
    assert again.labels == [space.labels[row] for row in rows]
    assert set(table(content, kind)["selection_verdict"]) == {
        "flagged"
    }  # though each point's cluster is trusted


@EACH_KIND
def test_coordinates_open_again_as_a_map_of_the_whole_source(space, view, kind, tmp_path):
    (path := tmp_path / f"map.{kind}").write_bytes(tables.coordinates(view, kind))
    paired = pair(read_coordinates(path, space), space)
    np.testing.assert_array_equal(paired.rows, view.chosen.rows)
    np.testing.assert_array_equal(paired.points[paired.rows], view.layout)


@EACH_KIND
def test_coordinates_of_an_unlabelled_sample_open_again_beside_another_map(space, view, kind, tmp_path):
    other = pd.DataFrame(np.random.default_rng(0).random((len(space), 2)), columns=["umap_1", "umap_2"])
    bare = reseed.Space(space.vectors, None, other)
    study = Study(bare.take(view.chosen.rows), view.study.settings)
    exported = Snapshot(bare, view.chosen, study, None)
    (path := tmp_path / f"map.{kind}").write_bytes(tables.coordinates(exported, kind))
    paired = pair(read_coordinates(path, bare), bare)
    np.testing.assert_array_equal(paired.rows, view.chosen.rows)
    np.testing.assert_array_equal(paired.points[paired.rows], exported.layout)


def test_json_verdicts_hold_all_the_evidence(space, view):
    document = json.loads(tables.verdicts(view, "json"))
    assert (document["format"], document["version"], document["total_rows"]) == ("reseed-verdicts", 2, 150)
    assert len(document["clusters"]) == len(view.clusters) >= 3
    for record, cluster in zip(document["clusters"], view.clusters, strict=True):
        assert record["members"] == view.chosen.rows[cluster.members].tolist()
        assert record["labels"] == [space.labels[row] for row in record["members"]]
        assert {Run(o["perplexity"], o["seed"]): o["overlap"] for o in record["overlaps"]} == cluster.overlaps
        assert {name: part["value"] for name, part in record["evidence"].items()} == {
            part.name: part.value for part in cluster.evidence
        }
        assert {"gap", "cohesion"} <= set(record["evidence"]) and record["risk"] == cluster.risk
        assert sum(term["points"] for term in record["score"].values()) == pytest.approx(
            record["checks"]["cosine"]["value"], abs=1e-3
        )


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_table_of_verdicts_says_what_the_json_says(view, kind):
    found = table(tables.verdicts(view, kind), kind).to_dict("records")
    records = json.loads(tables.verdicts(view, "json"))["groups"]
    for row, record in zip(found, records, strict=True):
        assert (json.loads(row["members"]) if kind == "csv" else list(row["members"])) == record["members"]
        assert (row["trusted"], row["sentence"]) == (record["trusted"], record["sentence"])
        assert row["seed_value"] == pytest.approx(record["checks"]["seed"]["value"])
        assert row["gap_passed"] == record["evidence"]["gap"]["passed"]
        assert row["overlap_p8_s0"] == pytest.approx(record["overlaps"][0]["overlap"])


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_table_of_verdicts_has_the_same_columns_at_any_level(view, kind):
    one, many = (table(tables.verdicts(replace(view, count=count), kind), kind) for count in (1, 30))
    assert (len(one), len(many), one["distinct_parts"][0]) == (1, 30, 3)
    assert list(one) == list(many) == list(table(tables.verdicts(view, kind), kind))


def test_a_selection_gives_a_value_that_was_filled_in_as_missing(space):
    frame = pd.DataFrame(space.vectors[:, :6] * 10.0 ** np.arange(6), columns=list("abcdef"))
    frame.iloc[3, 1] = np.nan
    filled = replace(viewed(reseed.load(frame)), selection=np.arange(10))
    assert table(tables.selection(filled, "json"), "json")["vector"][3][1] is None


def test_a_long_list_of_members_continues_in_further_cells(view, monkeypatch):
    monkeypatch.setattr(tables, "_MEMBERS_IN_A_CELL", 20)
    first = table(tables.verdicts(view, "csv"), "csv").iloc[0]
    parts = [json.loads(first[name]) for name in ("members", "members_2", "members_3")]
    assert [row for part in parts for row in part] == view.chosen.rows[view.groups[0].members].tolist()


def test_parquet_carries_its_version_and_settings(view):
    header = json.loads(pq.read_schema(io.BytesIO(tables.coordinates(view, "parquet"))).metadata[b"reseed"])
    assert (header["format"], header["version"]) == ("reseed-coordinates", 2)
    assert (header["perplexity"], header["seed"], header["seeds"]) == (20, 0, [0, 1, 2])


@EACH_KIND
def test_an_unfinished_sweep_gives_no_verdict(space, kind):
    early = replace(viewed(space, finish=5), selection=np.arange(60))
    with pytest.raises(reseed.InputError, match="not final: 1 of the sweep's maps is unfinished"):
        tables.verdicts(early, kind)
    for run in early.runs:  # a sweep that ends during an export does not change the file half-way
        early.study.finish(run)
    found = table(tables.selection(early, kind), kind)
    assert {*found["selection_verdict"], *found["cluster_verdict"]} == {"checking"}
    assert found["cluster"].isna().all()


def test_a_map_outside_the_sweep_needs_its_own_reseeds(space):
    view = viewed(space)
    view.study.finish(Run(12, 0))
    with pytest.raises(reseed.InputError, match="2 of the sweep's maps are unfinished"):
        tables.verdicts(replace(view, shown=Run(12, 0)), "json")


@pytest.fixture(scope="module")
def risky():
    texts = [*FORMULAS, *HOSTILE, "-5", "naïve, “ok”\nnext"]
    texts += [f"word {i}" for i in range(40 - len(texts))]
    metadata = {
        "@note": pd.Series(texts, dtype=object),
        "class": pd.Categorical(["=a", None] * 20),
        "mixed": [1, "=b", None, [2]] * 10,
        "when": pd.date_range("2020-01-01", periods=40),
        "depth": [-1.5, np.inf] * 20,
    }
    return viewed(reseed.Space(blobs([20, 20])[0], texts, pd.DataFrame(metadata)))


@pytest.mark.parametrize("export", [tables.coordinates, tables.selection, tables.verdicts])
def test_no_csv_cell_or_heading_is_a_formula(risky, export):
    content = export(replace(risky, selection=np.arange(30)), "csv")
    assert content.startswith(b"\xef\xbb\xbf")
    every = [cell for row in cells(content) for cell in row]
    for cell in every:
        if cell.lstrip(" ").startswith(tuple("=+-@\t\r＝")):
            assert float(cell) <= 0
    assert any(cell.startswith("'=1+1") for cell in every)


def test_csv_keeps_numbers_and_harmless_text_as_they_are(risky):
    headings, *rows = cells(tables.coordinates(risky, "csv"))
    found = dict(zip(headings, zip(*rows, strict=True), strict=True))
    assert found["label"][: len(FORMULAS)] == tuple("'" + text.replace("\r", "\r'") for text in FORMULAS)
    assert {"日本語", "-5", "naïve, “ok”\nnext"} <= set(found["'@note"])
    assert (found["depth"][0], found["class"][:2], found["mixed"][1]) == ("-1.5", ("'=a", ""), "'=b")


def test_a_formula_cannot_start_after_a_semicolon_or_a_line_break():
    assert inert("a;=1+1\n@b; c-d") == "a;'=1+1\n'@b; c-d"


@pytest.mark.parametrize("kind", ["parquet", "json"])
def test_parquet_and_json_keep_text_unchanged(risky, kind):
    found = table(tables.coordinates(risky, kind), kind)
    labels = [label.replace("\ud800", "\\ud800") for label in risky.whole.labels]
    assert found["label"].tolist() == found["@note"].tolist() == labels
    assert pd.Timestamp(found["when"][1]) == pd.Timestamp("2020-01-02")


def test_members_rise_even_when_the_rows_were_chosen_in_another_order(space):
    near = viewed(space, Subset("near", 100, values=("word 70",)))
    for record in json.loads(tables.verdicts(near, "json"))["clusters"]:
        assert record["labels"] == [f"word {row}" for row in sorted(record["members"])]
    assert table(tables.coordinates(near, "csv"), "csv")["row"][0] == 70


def test_a_3_d_map_has_a_third_column_and_says_how_it_was_fitted(space):
    solid = viewed(space, seeds=2, tuning=Tuning(dimensions=3, steps=50, start="pca"))
    document = json.loads(tables.coordinates(solid, "json"))
    assert "z" in document["points"][0]
    assert all(words in document["methods"] for words in ("in 3 dimensions", "50 steps", "started from PCA"))


def test_a_selection_is_refused_when_empty_or_too_large_for_text(view, monkeypatch):
    with pytest.raises(reseed.InputError, match="Nothing is selected"):
        tables.selection(view, "csv")
    monkeypatch.setattr(tables, "MOST_AS_TEXT", 100)
    selected = replace(view, selection=np.arange(20))
    with pytest.raises(reseed.InputError, match=r"240 numbers.*choose Parquet"):
        tables.selection(selected, "json")
    assert len(table(tables.selection(selected, "parquet"), "parquet")) == 20


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Café “1”.csv", "cafe-1"), ('../a"\r\nSet-Cookie: b', "a-set-cookie-b"), ("日本語", "reseed")],
)
def test_file_names_are_plain(view, name, stem):
    named = replace(view, whole=replace(view.whole, name=name), shown=Run(7.5, 2))
    assert named.file_name("map", "svg") == f"{stem}-tsne-p7_5-s2-map.svg"


def test_a_selection_is_judged_without_the_map_that_it_was_picked_in(view):
    origin = Run(view.shown.perplexity, view.study.settings.seeds[-1])
    layout = view.study.layout(origin)
    balls = (np.sort(np.argsort(np.linalg.norm(layout - spot, axis=1))[:12]) for spot in layout)

    def seed_check(rows, run):
        return view.study.judge(rows, run).checks["seed"].value

    rows = next(rows for rows in balls if seed_check(rows, origin) < seed_check(rows, view.shown))
    verdict = json.loads(
        tables.selection(replace(view, selection=rows, origin=Origin(view.study, origin)), "json")
    )["verdict"]
    assert verdict["checks"]["seed"]["value"] == seed_check(rows, origin)
