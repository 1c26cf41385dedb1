"""`reseed.diff` and `--against`, on blobs whose changes are known."""

import io
import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

import reseed
from reseed.cli import main
from reseed.compare.spaces.fates import renamed
from reseed.compare.spaces.neighborhoods import neighborhoods
from reseed.export.change_tables import table_file
from reseed.maps import graph
from reseed.maps.neighbors import exact_neighbors
from reseed.names.marks import Mark, Names
from reseed.names.naming import Naming
from reseed.present.packing import pack_rows
from reseed.web.app import create_app
from reseed.web.server.serve import Server
from reseed.web.state.against import second_space
from reseed.web.state.hub import Hub
from tabs import Tab

N, WIDTH = 360, 24
SWEEP = {"perplexities": (10, 30), "seeds": 3}
CLASS = np.arange(N) % 6
NOISE = np.random.default_rng(0).standard_normal((N, WIDTH))
AXES = 10 * np.eye(WIDTH)
VECTORS = NOISE + AXES[CLASS]
LABELS = [f"item {row}" for row in range(N)]


def space(vectors, rows=slice(None)):
    table = pd.DataFrame({"kind": [f"kind {one}" for one in CLASS]})
    return reseed.Space(np.float32(vectors), LABELS, table).take(rows)


def rotated(vectors):
    return 7.3 * vectors @ ortho_group.rvs(vectors.shape[1], random_state=1)


def fates(frame, side):
    """The fates of the clusters that are one class, or most of one."""
    own = frame[(frame.space == side) & (frame["size"] <= 80) & (frame["size"] >= 50)]
    return {int(np.bincount(CLASS[line.members]).argmax()): line.fate for line in own.itertuples()}


@pytest.fixture(scope="module")
def changed():
    """Class 0 is strewn over the others, 1 and 2 become one, and 3 falls in two."""
    homes, rng = CLASS.copy(), np.random.default_rng(1)
    homes[CLASS == 2] = 1
    homes[(CLASS == 3) & (np.arange(N) >= N / 2)] = 9
    vectors = NOISE + AXES[homes]
    vectors[CLASS == 0] = rng.standard_normal((N // 6, WIDTH)) + AXES[rng.choice([1, 1, 3, 4, 5, 9], N // 6)]
    return reseed.diff(space(VECTORS), space(rotated(vectors)), **SWEEP)


@pytest.mark.parametrize("spread", [1, 2.6])
def test_a_rotated_rescaled_and_reordered_copy_shows_no_change(spread):
    vectors, order = spread * NOISE + AXES[CLASS], np.random.default_rng(2).permutation(N)
    change = reseed.diff(space(vectors), space(rotated(vectors), order), **SWEEP)
    assert (change.neighbors_kept == 1).all()
    assert order[change.partners].tolist() == list(range(N))
    assert set(change.to_frame().fate) == {"kept"}
    assert set(change.to_frame().space) == {"a", "b"}
    assert set(change.classes().better) == {"neither"}
    assert change.most_changed().empty
    assert not change.reseeding().exceeded


def test_a_copy_at_half_precision_keeps_its_clusters():
    vectors = 2.2 * NOISE + AXES[CLASS]
    change = reseed.diff(vectors, vectors.astype(np.float16), **SWEEP)
    assert 0.99 < change.neighbors_kept.mean() < 1
    assert set(change.to_frame().fate) == {"kept"}
    assert not change.reseeding().exceeded


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_ties_and_copies_are_no_change(metric):
    vectors = np.random.default_rng(0).integers(0, 2, (N, 6)).astype(float)
    assert (reseed.diff(vectors, rotated(vectors), metric=metric).neighbors_kept == 1).all()


def test_rows_that_collapse_to_one_point_have_changed():
    vectors = np.where((CLASS == 0)[:, None], AXES[0], VECTORS)
    assert reseed.diff(VECTORS, vectors).neighbors_kept[CLASS == 0].mean() < 0.4


def test_the_share_kept_is_that_of_a_plain_search_at_any_width():
    def nearest(vectors):
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.argsort(-unit @ unit.T, axis=1)[:, 1:11]

    expected = [len({*a} & {*b}) / 10 for a, b in zip(nearest(VECTORS), nearest(VECTORS[:, :9]), strict=True)]
    assert reseed.diff(VECTORS, VECTORS[:, :9]).neighbors_kept.tolist() == expected


def test_what_a_search_misses_is_no_change():
    points = np.float32(NOISE / 5)
    found = exact_neighbors(points, 12).rows
    assert (neighborhoods(points, points, found[:, :10], found[:, 2:]).kept == 1).all()


@pytest.mark.slow
def test_no_table_of_all_pairs_is_held(monkeypatch):
    monkeypatch.setattr(graph, "EXACT_UP_TO", 1_000)
    vectors = np.random.default_rng(0).standard_normal((12_000, 4), np.float32)
    tracemalloc.start()
    kept = reseed.diff(vectors, rotated(vectors), perplexities=[10], threads=1).neighbors_kept
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (kept == 1).all()
    assert peak < len(vectors) ** 2


def test_each_cluster_has_the_fate_that_was_planted(changed):
    frame = changed.to_frame()
    assert fates(frame, "a") == {0: "dissolved", 1: "merged", 2: "merged", 3: "split", 4: "kept", 5: "kept"}
    theirs = frame[frame.space == "b"]
    assert sorted(theirs.fate[theirs.kind == "distinct"]) == ["kept", "kept", "merged", "split", "split"]
    # The maps may also agree on a chance clump inside a blob. That has no planted fate, and no gap.
    assert (theirs["size"][theirs.kind != "distinct"] < 50).all()
    one, other = frame[(frame.space == "a") & (frame.fate == "merged")].itertuples()
    assert one.sentence == f"In B its rows mix with “{other.name}”."
    assert changed.reseeding().exceeded


@pytest.mark.parametrize("scrambled", ["noise", "columns"])
def test_scrambling_one_class_shows_in_that_class(scrambled):
    vectors, rng = VECTORS.copy(), np.random.default_rng(3)
    own = vectors[CLASS == 4]
    vectors[CLASS == 4] = rng.normal(0, 2, own.shape) if scrambled == "noise" else rng.permuted(own, axis=1)
    change = reseed.diff(space(VECTORS), space(vectors), **SWEEP)
    assert change.neighbors_kept[CLASS == 4].mean() < 0.2
    assert change.neighbors_kept[CLASS != 4].mean() > 0.9
    assert fates(change.to_frame(), "a") == dict.fromkeys(range(6), "kept") | {4: "dissolved"}
    assert set(CLASS[change.most_changed().row]) == {4}
    assert change.classes("kind").iloc[0][["class", "better"]].tolist() == ["kind 4", "a"]
    backwards = reseed.diff(space(vectors), space(VECTORS), **SWEEP)
    assert fates(backwards.to_frame(), "b") == dict.fromkeys(range(6), "kept") | {4: "new"}
    assert backwards.classes("kind").better[0] == "b"


def test_rows_without_a_partner_are_counted_and_left_out():
    with pytest.warns(UserWarning) as heard:
        change = reseed.diff(space(VECTORS, slice(10, None)), space(VECTORS, slice(None, -25)), **SWEEP)
    said = "325 rows are paired by label. 25 of A and 10 of B have no partner."
    assert [str(one.message) for one in heard] == [said]
    assert np.isnan(change.neighbors_kept[-25:]).all()
    assert (change.neighbors_kept[:-25] == 1).all()
    assert change.partners.tolist() == [*range(10, N - 25), *[-1] * 25]


@pytest.mark.filterwarnings("ignore:.*no partner")
@pytest.mark.parametrize("ours", [[], [3]])
def test_rows_that_cannot_be_mapped_shift_no_others(tmp_path, ours):
    for name, bad in (("a", ours), ("b", [200])):
        np.save(tmp_path / f"{name}.npy", np.where(np.isin(np.arange(N), bad)[:, None], np.nan, VECTORS))
    kept = reseed.diff(tmp_path / "a.npy", tmp_path / "b.npy").neighbors_kept
    assert np.flatnonzero(kept != 1).tolist() == [*ours, 200]


def test_a_column_of_ids_pairs_rows_whose_labels_are_classes():
    table = pd.DataFrame({"id": np.arange(N) + 500})
    a = reseed.Space(np.float32(VECTORS), [f"kind {one}" for one in CLASS], table)
    change = reseed.diff(a, a.take(np.arange(N)[::-1]))
    assert (change.neighbors_kept == 1).all()
    assert len(change.classes("label")) == 6


def test_an_ambiguous_pairing_is_refused_with_its_cause():
    classes = reseed.Space(np.float32(VECTORS), [f"kind {one}" for one in CLASS])
    plain = reseed.Space(np.float32(VECTORS))
    for a, b, cause in [
        (classes, classes.take(np.arange(N)[::-1]), "repeat"),
        (VECTORS, VECTORS[:-1], "no labels in common"),
        (space(VECTORS), reseed.Space(plain.vectors, [f"other {row}" for row in range(N)]), "None of the"),
    ]:
        with pytest.raises(reseed.InputError, match=cause):
            reseed.diff(a, b)


def test_rows_in_another_order_without_labels_get_a_warning():
    with pytest.warns(UserWarning, match="look unrelated"):
        reseed.diff(VECTORS, np.random.default_rng(0).permutation(VECTORS))


def test_every_table_is_written_in_every_format_with_its_version(changed):
    frame, change = changed.to_frame(), changed._change
    for what, count in {"fates": len(frame), "neighbors": N, "classes": 6}.items():
        document = json.loads(table_file(change, what, "json"))
        assert (document["format"], document["version"], len(document[what])) == (f"reseed-{what}", 2, count)
        assert len(pd.read_csv(io.BytesIO(table_file(change, what, "csv")))) == count
        assert len(pd.read_parquet(io.BytesIO(table_file(change, what, "parquet")))) == count


def test_the_command_takes_a_file_or_another_column(tmp_path, capsys):
    vectors = np.where((CLASS == 4)[:, None], 2 * NOISE[::-1], VECTORS)
    table = pd.DataFrame({"text": LABELS, "kind": CLASS, "old": list(VECTORS), "new": list(vectors)})
    table.to_parquet(both := tmp_path / "both.parquet")
    table.drop(columns="old")[:-4][::-1].to_parquet(other := tmp_path / "other.parquet")
    start = ["audit", str(both), "--vector-columns", "old", "--perplexities", "10,30", "--seeds", "3"]

    assert main([*start, "--against", "new"]) == 0
    text = capsys.readouterr().out
    assert "From A, old, to B, new. 360 rows are paired by label." in text
    assert "Clusters: 5 kept, 1 dissolved" in text

    assert main([*start, "--against", str(other), "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    change = document["change"]
    assert (document["mapped_rows"], change["a"]["unpaired_rows"]) == (N - 4, 4)
    assert {one["row"] % 6 for one in change["most_changed"]} == {4}
    assert all(one["row_in_b"] == N - 5 - one["row"] for one in change["most_changed"])

    assert main([*start, "--against", "newer"]) == 2
    assert "also holds new" in capsys.readouterr().err


def test_the_report_and_the_server_take_a_second_space(tmp_path, capsys, monkeypatch):
    np.save(old := tmp_path / "old.npy", VECTORS)
    np.save(new := tmp_path / "new.npy", rotated(VECTORS))
    both, sweep = [str(old), "--against", str(new)], ["--perplexities", "10,30", "--seeds", "3"]
    assert main(["report", *both, *sweep, "-o", str(tmp_path / "report.html")]) == 0
    assert "Clusters: 6 kept" in (tmp_path / "report.html").read_text("utf-8")
    assert main(["report", *both, "-o", str(new)]) == 2
    assert "is one of the inputs" in capsys.readouterr().err

    served = []
    monkeypatch.setattr(Server, "run", lambda server: served.append(server.hub))
    monkeypatch.setattr("reseed.web.server.process.dedicate_process", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    assert main([*both, "--no-browser", "--port", "0"]) == 0
    assert "/compare (Ctrl-C" in capsys.readouterr().out
    assert second_space(served[0], {}).name == "new.npy"


@pytest.mark.parametrize(
    "view",
    [
        {"maps": [{"method": "pca", "tuning": {"dimensions": 3}}]},
        {"subset": {"kind": "sample", "count": 120}},
        {"inside": [{"name": "some", "rows": pack_rows(np.arange(0, 300, 2))}]},
    ],
)
def test_the_page_compares_the_same_items_whichever_rows_it_maps(view):
    hub = Hub(space(VECTORS), threads=1)
    against = hub.spaces.add(space(rotated(VECTORS), np.arange(N - 1, 20, -1)))
    client = create_app(hub).server.test_client()
    tab = Tab(client, "/compare", against=against, perplexities=[10], seeds=[0, 1], **view).wait()
    assert "No change" in tab.text("compare-tab")
    a, b = (tab.scene(slot) for slot in ("Map-A", "Map-B"))
    assert (
        client.get(f"/_reseed/{a['names']['url']}").json == client.get(f"/_reseed/{b['names']['url']}").json
    )
    assert set(client.get(f"/_reseed/{b['column']['url']}").json["values"]) == {1}
    assert client.get(f"/_reseed/{b['points']['url']}").status_code == 200


def test_a_link_whose_second_space_is_gone_says_how_to_go_on():
    tab = Tab(create_app(Hub(space(VECTORS))).server.test_client(), "/compare", against="0" * 24)
    assert "under “Second space” on Compare" in tab.problem()
    assert "Second space" in tab.text("compare-actions")
    assert "Close the second space" in tab.text("second-offers", "second-close")


def test_blank_cells_are_no_class():
    table = pd.DataFrame({"kind": np.where(CLASS < 2, np.where(CLASS, " ", ""), CLASS.astype(str))})
    a = reseed.Space(np.float32(VECTORS), None, table)
    assert sorted(reseed.diff(a, a).classes()["class"]) == ["2", "3", "4", "5"]


def test_fates_go_by_the_users_names(changed):
    changed.to_frame()  # which sweeps
    found = changed._change.fates
    split = next(one for one in found if one.space == "a" and one.fate == "split")
    names = Names((Mark(split.others[0].members, "Mine"),))
    told = renamed(found, {"b": Naming(names, np.arange(N), N)})
    assert "“Mine”" in told[found.index(split)].sentence
    assert [one.cluster.name for one in told].count("Mine") == 1


def test_a_long_list_of_members_goes_on_in_further_cells(changed, monkeypatch):
    monkeypatch.setattr("reseed.export.tables._MEMBERS_IN_A_CELL", 25)
    members = changed.to_frame()["members"]
    cells = pd.read_csv(io.BytesIO(table_file(changed._change, "fates", "csv")), dtype=str)
    joined = cells.filter(regex="^members").fillna("").agg(" ".join, axis=1)
    assert [list(map(int, line.split())) for line in joined] == members.tolist()


def test_a_shared_id_pairs_rows_whose_text_repeats():
    texts = [f"message {row // 2}" if row < 20 else f"message number {row}" for row in range(120)]
    table = pd.DataFrame(VECTORS[:120]).add_prefix("dim_").assign(text=texts, id=1_000 + 7 * np.arange(120))
    order = np.random.default_rng(0).permutation(120)
    a, b = reseed.load(table), reseed.load(table.iloc[order])
    assert a.labels == texts
    assert np.array_equal(reseed.diff(a, b, **SWEEP).partners, order.argsort())
    # Ids that each file counted for itself must not overrule the texts.
    with pytest.warns(UserWarning, match="repeat|100 rows are paired by label"):
        counted = reseed.diff(a, reseed.load(table.iloc[order].assign(id=table["id"].to_numpy())), **SWEEP)
    assert np.array_equal(counted.partners[20:], order.argsort()[20:])


def test_a_parent_has_not_merged_because_one_of_its_parts_has():
    """Classes 0 to 2 are one family, 3 to 5 another, and 6 and 7 a third. Class 2 is put on class 1."""
    kinds, noise = np.arange(480) % 8, np.random.default_rng(0).standard_normal((480, WIDTH))
    places = 0.45 * AXES[:8] + 2 * AXES[8 + np.arange(8) // 3]
    a, b = (np.float32(noise + places[homes]) for homes in (kinds, np.where(kinds == 2, 1, kinds)))
    frame = reseed.diff(a, b, **SWEEP).to_frame()
    holds_0 = np.array([np.count_nonzero(kinds[rows] == 0) > 30 for rows in frame.members])
    assert (frame["size"][holds_0] > 100).any()
    assert "merged" not in set(frame.fate[holds_0])
    assert list(frame.fate[~holds_0]).count("merged") == 3
