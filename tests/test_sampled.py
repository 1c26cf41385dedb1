"""A sample is swept, and the other rows are placed by their neighbours."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial import KDTree

import reseed
from reseed.cli import main
from reseed.errors import InputError
from reseed.export import own_table, tables
from reseed.export.report import report
from reseed.maps.anchors import nearest_among
from reseed.maps.neighbors import Neighbors
from reseed.maps.placing import choose_hosts, place_rows
from reseed.present.packing import pack_rows, unpack_rows
from reseed.space import subset
from reseed.web.app import create_app
from reseed.web.state import by_column
from reseed.web.state.hub import Hub
from tabs import Tab

SWEEP = {"perplexities": [15, 30], "seeds": [0, 1]}
N, SWEPT = 6_000, 600
GROUPS = np.random.default_rng(1).choice(3, N, p=[0.6, 0.3, 0.1])


def blobs(groups):
    return (12 * np.eye(20)[groups] + np.random.default_rng(0).normal(size=(len(groups), 20))).astype("f4")


@pytest.fixture(scope="module")
def result():
    return reseed.audit(blobs(GROUPS), sweep_rows=SWEPT, **SWEEP)


def test_every_row_is_swept_unless_asked():
    assert len(reseed.audit(blobs(GROUPS[:150]), **SWEEP).swept) == 150
    assert len(reseed.audit(blobs(GROUPS[:150]), sweep_rows=500, **SWEEP).swept) == 150


@pytest.mark.parametrize("wrong", [0, 5, 200.5, "many", True])
def test_a_wrong_number_of_rows_is_refused(wrong):
    with pytest.raises(InputError, match="rows to sweep"):
        reseed.audit(blobs(GROUPS[:150]), sweep_rows=wrong)


def test_every_row_gets_its_place_and_its_cluster(result):
    listed, layout = [one for one in result.consensus() if one.trusted], result.layout(15, 1)
    assert (len(result.swept), layout.shape, len(listed)) == (SWEPT, (N, 2), 3)
    for group, cluster in enumerate(listed):
        assert set(GROUPS[cluster.members]) == {group}
        assert len(cluster.members) >= 0.995 * (group == GROUPS).sum()
        assert f"of its {len(cluster.members):,} rows that were swept" in cluster.sentence
        assert result.judge(cluster.members).trusted
    nearest = result.swept[KDTree(layout[result.swept]).query(layout)[1]]
    assert (GROUPS[nearest] == GROUPS).all()
    assert len(np.unique(layout, axis=0)) > 0.99 * N
    assert result.contrast(GROUPS == 0, GROUPS == 1).distinct


def test_a_row_between_two_clumps_goes_into_one():
    layout = np.random.default_rng(0).normal(size=(100, 2)).astype("f4")
    layout[50:] += 100
    anchors = Neighbors(np.array([[0, 50, 1, 51, 2, 52], [0, 50, 51, 52, 53, 54]]), np.ones((2, 6), "f4"))
    hosts = choose_hosts(layout, anchors)
    assert hosts.tolist() == [0, 50]  # the nearest, unless it is outvoted
    assert np.abs(place_rows(layout, anchors, hosts) - [[0], [100]]).max() < 5


@pytest.mark.parametrize("among", [300, 6_000])
def test_anchors_are_the_nearest_of_the_rows_given(among):
    points = np.random.default_rng(0).normal(size=(7_000, 3)).astype("f4") + 1_000
    found = nearest_among(points, np.arange(among), 5, threads=2)
    distances, rows = KDTree(points[:among]).query(points, 5)
    assert np.isclose(found.distances, distances, atol=1e-4).mean() > 0.95
    assert (found.rows[:, 0] == rows[:, 0]).mean() > 0.99


def test_rows_unlike_any_swept_row_earn_no_trust(result):
    groups = GROUPS.copy()
    hidden = np.setdiff1d(np.flatnonzero(groups == 2), result.swept)[:60]
    groups[hidden] = 3
    audit = reseed.audit(blobs(groups), sweep_rows=SWEPT, **SWEEP)
    assert not any(np.isin(hidden, one.members).any() for one in audit.clusters())
    holders = [one for one in audit.groups() if np.isin(hidden, one.members).any()]
    assert sum(one.basis.strangers for one in holders) >= 60
    for one in holders:
        assert one.flags == {"sample"} or (
            one.basis.strangers < 0.05 * len(one.members) and "unlike" in one.sentence
        )
    assert "took 0 of these 60 rows" in audit.judge(hidden).sentence
    assert audit.judge(groups == 2).trusted
    assert audit.judge(groups >= 2).flags == {"sample"}


def test_swept_rows_do_not_vouch_for_rows_that_they_do_not_stand_for(result):
    swept = np.isin(np.arange(N), result.swept)
    for rows in ((GROUPS == 2) & swept, (GROUPS == 2) | ((GROUPS == 1) & ~swept)):
        assert result.judge(rows).kind == "unsupported"
    assert not result.contrast((GROUPS == 2) | ((GROUPS == 1) & ~swept), GROUPS == 0).distinct


def test_a_level_holds_every_row_and_is_that_of_the_swept_rows(result):
    for count in (2, 3, 20):
        groups, swept = result.groups(count), result._study.core.groups(count)
        assert np.array_equal(np.sort(np.concatenate([one.members for one in groups])), np.arange(N))
        for whole, part in zip(groups, swept, strict=True):
            assert whole.name == part.name
            assert np.array_equal(np.intersect1d(whole.members, result.swept), result.swept[part.members])
    with pytest.raises(InputError, match="from 1 to 600"):
        result.groups(SWEPT + 1)


def test_copies_share_a_cluster():
    audit = reseed.audit(np.tile(blobs(GROUPS[:300]), (10, 1)), sweep_rows=SWEPT, **SWEEP)
    listed = [one for one in audit.consensus() if one.trusted]
    assert len(listed) == 3
    assert all(set(np.bincount(one.members % 300)) <= {0, 10} for one in listed)


def test_saved_anchors_give_the_same_maps(result):
    again = reseed.audit(blobs(GROUPS), sweep_rows=SWEPT, threads=1, **SWEEP)
    assert np.array_equal(again.layout(), result.layout())


def test_exports_say_which_rows_were_swept(result):
    view = result._snapshot(None, None)
    for export in (tables.coordinates, own_table.own_table):
        table = pd.read_parquet(io.BytesIO(export(view, "parquet")))
        assert (len(table), np.flatnonzero(table["swept"]).tolist()) == (N, result.swept.tolist())
    header = json.loads(tables.verdicts(view, "json"))
    assert (header["mapped_rows"], header["swept_rows"]) == (N, SWEPT)
    assert "random sample of 600 rows" in header["methods"]
    assert pd.read_csv(io.BytesIO(tables.verdicts(view, "csv")))["swept_size"].max() < SWEPT
    assert b"Only the 600 swept rows of the 6,000" in report(view)
    assert result.plot(grid=True).axes


def test_the_command_maps_every_row_from_a_sample(tmp_path, capsys):
    np.save(path := tmp_path / "blobs.npy", blobs(GROUPS))
    main(["audit", str(path), "--sweep-rows", "600", "--perplexities", "15,30", "--seeds", "2"])
    printed = capsys.readouterr().out
    assert "showing 6,000 of 6,000" in printed
    assert "600 are swept" in printed


def test_very_many_rows_pack_into_a_short_link():
    rows = np.flatnonzero(np.random.default_rng(0).random(1_000_000) < 0.9)
    assert len(pack_rows(rows)) < 170_000
    assert np.array_equal(unpack_rows(pack_rows(rows)), rows)
    assert pack_rows(np.arange(200_000)).startswith("AAEB")  # as links have always had them


def test_links_of_up_to_200_000_rows_still_sweep_them_all():
    assert (subset.rows_swept(200_000), subset.rows_swept(200_001)) == (200_000, 50_000)


@pytest.fixture
def tab_of(monkeypatch):
    monkeypatch.setattr(subset, "SWEPT_WHOLE", 1_000)
    monkeypatch.setattr(subset, "SWEPT_SAMPLE", SWEPT)

    def open_tab(vectors):
        client = create_app(Hub(reseed.load(vectors))).server.test_client()
        return Tab(client, subset={"count": len(vectors)}, **SWEEP)

    return open_tab


def test_the_page_offers_all_rows_and_says_what_was_swept(tab_of):
    tab = tab_of(blobs(GROUPS))
    assert "Map all 6,000 rows" in Tab(tab.client).text("showing")
    assert "600 are swept" in tab.wait().text("showing")
    sizes = [len(tab.get(f"map?run=30/0{more}").data) // 8 for more in ("", "&only=swept")]
    assert sizes == [N, SWEPT]
    assert "of 2,500 points are sent at once" in tab.get("map?run=30/0&run=30/1").json["error"]
    assert sum(len(one["rows"]) for one in tab.clusters("pca") if one["status"] == "trusted") > 0.9 * N
    tab.select(np.flatnonzero(GROUPS == 1), method="tsne")
    assert "Distinct" in tab.text("pane", "verdict")
    for pane in ("about", "versus", "members"):
        tab.view["pane"] = pane
        assert tab.text("pane")


def test_copies_are_not_sought_among_too_many_rows(tab_of, monkeypatch):
    monkeypatch.setattr(by_column, "SWEPT_WHOLE", 1_000)
    assert "among at most 1,000 rows" in tab_of(blobs(GROUPS)).text("review-list")


def inside(tab, rows):
    tab.view["inside"] = [{"name": "some", "rows": pack_rows(rows)}]
    return tab.wait().clusters("30/0")


def test_looking_inside_finds_a_group_that_the_sample_missed(tab_of):
    groups = GROUPS.copy()
    groups[np.flatnonzero(groups == 2)[:25]] = 3
    rows = np.flatnonzero(groups >= 2)
    found = inside(tab_of(blobs(groups)), rows)
    assert [3] * 25 in [groups[rows[one["rows"]]].tolist() for one in found if one["status"] == "trusted"]


@pytest.mark.parametrize(("dimensions", "each"), [(5, 150), (50, 150), (5, 700)])
def test_picking_two_ends_of_noise_makes_no_trusted_cluster(tab_of, dimensions, each):
    noise = np.random.default_rng(0).normal(size=(N, dimensions)).astype("f4")
    order = np.argsort(noise[:, 0] / np.linalg.norm(noise, axis=1))
    found = inside(tab_of(noise), np.sort([*order[:each], *order[-each:]]))
    assert found
    assert all(one["status"] == "flagged" for one in found)


def test_sparse_rows_are_placed_too():
    rng, groups = np.random.default_rng(0), GROUPS[:2_000]
    words = 100 * groups[:, None] + rng.integers(100, size=(len(groups), 30))
    places = np.repeat(np.arange(len(groups)), 30), words.ravel()
    counts = csr_array((np.ones(words.size, "f4"), places), shape=(len(groups), 5_000))
    listed = [one for one in reseed.audit(counts, sweep_rows=300, **SWEEP).consensus() if one.trusted]
    assert [set(groups[one.members]) for one in listed] == [{0}, {1}, {2}]
    assert sum(len(one.members) for one in listed) > 0.97 * len(groups)
