import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.present.packing import pack_rows, unpack_rows
from reseed.present.panels.evidence import as_measured
from reseed.present.panels.humps import bar_heights
from reseed.present.scenes import column_values
from reseed.trust.measures.examiner import Examiner
from reseed.trust.verdict import Check, Profile
from reseed.web.app import create_app
from reseed.web.layout.panel import PANELS
from reseed.web.layout.settings_dialog import fill_form, read_form
from reseed.web.pages.explore.toolbar import typed_perplexity
from reseed.web.state import hub as hub_module
from reseed.web.state.bounded_store import Gone
from reseed.web.state.hub import Hub
from reseed.web.state.spaces import Spaces
from samples import blobs
from tabs import Tab

VECTORS, GROUPS = blobs([50, 40, 30])
SPACE = reseed.Space(VECTORS, [f"point {i}" for i in range(120)], pd.DataFrame({"group": GROUPS}))
SWEEP = {"perplexities": [5, 15], "seeds": [0, 1, 2]}


@pytest.fixture(scope="module")
def hub():
    return Hub(SPACE)


@pytest.fixture(scope="module")
def client(hub):
    return create_app(hub).server.test_client()


@pytest.fixture
def tab(client):
    return Tab(client, **SWEEP).wait()


def test_the_page_gets_the_maps_and_verdicts_of_the_api(tab):
    result = reseed.audit(SPACE, cache=False, **SWEEP)
    layout = np.frombuffer(tab.get("map?run=5/1").data, "<f4").reshape(-1, 2)
    np.testing.assert_array_equal(layout, result.layout(5, 1))
    expected = result.clusters(5, 1)
    assert sorted((c["rows"], c["status"]) for c in tab.clusters("5/1")) == sorted(
        (c.members.tolist(), c.status) for c in expected
    )
    tab.view |= {"perplexity": 5, "seed": 1, "clumps": True}
    assert f"{sum(c.trusted for c in expected)} of {len(expected)} clumps" in tab.text("clusters")
    rows = np.arange(30, 70)
    assert result.judge(rows, 15, 2).sentence in tab.select(rows, perplexity=15, seed=2).text(
        "pane", "verdict"
    )


def test_the_list_is_the_first_level_and_its_groups_keep_their_verdicts(tab):
    expected = reseed.audit(SPACE, cache=False, **SWEEP).groups()
    assert tab.text("clusters").startswith("3 distinct✓")
    assert re.findall('data-rows="(.*?)"', tab.markup("clusters")) == [pack_rows(c.members) for c in expected]
    verdict = tab.select(expected[1].members, method="tsne", all=True).text("pane", "verdict")
    assert f"{expected[1].sentence}{expected[1].risk_sentence}Picked from all the t-SNE maps." in verdict


def test_detail_changes_the_list_the_maps_and_compare_alike(client, tab):
    stops = json.loads(html.unescape(re.search('data-stops="(.*?)"', tab.markup("clusters"))[1]))
    tab.view |= stops[-1]["view"]
    expected = [pack_rows(c.members) for c in reseed.audit(SPACE, **SWEEP).groups(tab.view["groups"])]
    assert len(expected) > 3
    compare = Tab(client, "/compare", **tab.view, tab="groups").wait()
    for markup in (tab.markup("clusters"), compare.markup("compare-tab")):
        assert re.findall('data-rows="(.*?)"', re.sub("<details.*?</details>", "", markup)) == expected
    for scene in (tab.scene(), compare.scene("Map-A"), compare.scene("Map-B")):
        assert [one["rows"] for one in client.get(f"/_reseed/{scene['clusters']['url']}").json] == expected


@pytest.mark.parametrize(("asked", "listed"), [(-4, 1), ("many", 3), (True, 3), (10**9, 120)])
def test_a_link_that_asks_for_an_impossible_level_gets_the_nearest(tab, asked, listed):
    tab.view["groups"] = asked
    assert tab.markup("clusters").count('class="entry"') == listed


def test_a_group_lists_the_distinct_parts_that_it_hides(tab):
    tab.view["groups"] = 2
    assert "2 distinct parts" in tab.text("clusters")
    parts = re.findall('data-rows="(.*?)"', re.search("<details.*?</details>", tab.markup("clusters"))[0])
    assert [len(set(GROUPS[unpack_rows(part)])) for part in parts] == [1, 1]
    assert "Distinct" in tab.select(unpack_rows(parts[0]), method="tsne", all=True).text("pane", "verdict")


def test_the_map_draws_the_distinct_parts_of_a_group_that_is_not_distinct(tab):
    tab.view["groups"] = 1
    drawn = [(one["kind"], len(unpack_rows(one["rows"]))) for one in tab.get("listed?groups=1").json]
    assert drawn[0] == ("unsupported", 120) and ("distinct", 50) in drawn[1:]
    assert f"1 unsupported, with {len(drawn) - 1} distinct parts" in tab.text("clusters")


def test_compare_with_opens_on_the_neighbour_that_the_verdict_names(tab):
    tab.view |= {"groups": 6, "pane": "versus"}
    groups = reseed.audit(SPACE, **SWEEP).groups(6)
    assert sum(group.neighbor is not None for group in groups) >= 3
    for group in (group for group in groups if group.neighbor):
        tab.select(group.members, method="tsne", all=True)
        chosen = html.unescape(re.search("selected>([^<]*)<", tab.markup("pane"))[1])
        assert chosen == f"{group.neighbor.name} ({len(group.neighbor.members)})"
        assert group.neighbor.name in tab.text("clusters")


def test_noise_is_said_to_have_no_gaps_and_its_clumps_unfold(client):
    tab = Tab(client, data="noise", subset={"kind": "first", "count": 200}, **SWEEP).wait()
    assert tab.text("clusters").startswith("No gaps found")
    assert re.search(r"0 of \d+ clumps? can be trusted", tab.text("clusters"))
    assert tab.scene()["maps"]["15/0"]["clumps"]
    tab.view["clumps"] = False
    assert not tab.scene()["maps"]["15/0"]["clumps"]


def test_long_texts_are_cut_short_before_a_browser_fetches_them():
    texts = [f"{i} {'long text ' * 10_000}" for i in range(120)]
    hub = Hub(reseed.Space(VECTORS, texts, pd.DataFrame({"body": texts})))
    tab = Tab(create_app(hub).server.test_client(), **SWEEP)
    assert tab.get("names").json["labels"][7].startswith("7 long text")
    assert max(len(tab.get(route).data) for route in ("names", "column?name=body")) < 120 * 400
    hub.jobs.drop("ann", "1")


def test_only_the_queue_compares_the_maps(client, hub):
    view = SWEEP | {"seeds": [4, 5]}
    for run in (study := hub.open(view).study).settings.runs():
        study.finish(run)
    tab = Tab(client, **view).select(range(50))
    tab.view["pane"] = "versus"
    assert tab.text("clusters").startswith("Comparing all the maps…")
    assert "Ready when" in tab.text("pane")
    assert hub.open(view).consensus is None
    assert tab.wait().text("clusters").startswith("3 distinct")


def test_a_selection_is_compared_with_its_neighbour_or_a_chosen_cluster(tab):
    tab.select(range(50)).view |= {"pane": "versus", "versus": pack_rows(np.arange(90, 120))}
    assert re.search(r"selected>[^<]*\(30\)<.*Two groups.*a gap separates.*<svg", tab.markup("pane"))
    tab.select(np.flatnonzero(VECTORS[:50, 0] > np.median(VECTORS[:50, 0]))).view["versus"] = "damaged"
    assert "no clear gap separates" in tab.text("pane")


def test_the_picture_dips_at_a_gap_and_not_in_one_cloud():
    def middle(own, other):
        heights = sum(bar_heights(Profile(own, other, np.arange(0))))
        return heights[len(heights) // 2]

    noise = np.random.default_rng(0).normal(size=2_000)
    assert middle(noise / 10, 1 + noise / 10) == 0
    cloud = 0.5 + noise * 0.7
    assert middle(cloud[cloud < 0.5], cloud[cloud >= 0.5]) > 0.7


def test_a_cluster_keeps_its_colour_from_map_to_map(tab):
    def colours(run):
        return {tuple(c["rows"]): c["color"] for c in tab.clusters(run) if len(c["rows"]) in (30, 40, 50)}

    assert colours("15/0") == colours("5/2") == colours("pca")
    assert len({light for light, _ in colours("15/0").values()}) == 3


def test_maps_asked_for_together_come_in_the_order_asked(tab):
    keys = ["15/2", "5/0", "5/1"]
    together = tab.get("map?" + "&".join(f"run={key}" for key in keys))
    assert together.data == b"".join(tab.get(f"map?run={key}").data for key in keys)
    assert "not finished" in tab.get("map?run=5/1&run=7/1").json["error"]
    assert "At most 101 maps" in tab.get("map?" + "run=5/1&" * 102).json["error"]


def test_before_its_maps_a_verdict_is_checking_and_no_map_is_served(client, hub):
    view = SWEEP | {"seeds": [7, 8]}
    assert "Looking for groups" in Tab(client, **view).text("clusters")
    assert "Checking 3 clumps" in Tab(client, **view, method="pca", clumps=True).text("clusters")
    assert "Checking…" in Tab(client, **view).select(range(50)).text("pane", "verdict")
    assert "not finished" in client.get(f"/_reseed/study/{hub.open(view).name}/map?run=5/7").json["error"]


def test_a_sweep_is_queued_for_the_map_that_a_selection_came_from(tab, hub):
    tab.select(range(50), method="tsne", perplexity=3, seed=0).wait()
    assert {(3, 0), (3, 1), (3, 2)} <= hub.open(SWEEP).study.finished


def test_members_come_with_their_true_cosine_neighbours(tab):
    tab.select([3]).view["pane"] = "members"
    shown = re.findall(r'"neighbor">(.*?)<small>(.*?)<', tab.markup("pane"))
    assert shown == [(label, f"{cosine:.2f}") for label, cosine in SPACE.neighbors("point 3", k=5)]


def test_search_covers_rows_that_are_not_mapped(client):
    tab = Tab(client, **SWEEP, subset={"kind": "first", "count": 100})
    tab.local["find"] = "POINT 11"
    assert tab.text("matches").startswith("point 11point 110not mapped")


def test_a_value_that_misses_is_never_shown_as_its_threshold():
    assert as_measured(0.746, Check("seed", 0.746, 0.75, False, True, "")) == "74.6%"
    assert as_measured(0.754, Check("seed", 0.754, 0.75, True, True, "")) == "75%"


@pytest.mark.parametrize(
    ("view", "cause"),
    [
        ({"perplexities": [120]}, "does not suit"),
        ({"perplexities": list(range(2, 30))}, "at most 10"),
        ({"perplexities": ["5"]}, "cannot include"),
        ({"seeds": [-1]}, "seed must be"),
        ({"seeds": 5}, "cannot be"),
        ({"method": "other"}, "method must be"),
        ({"subset": {"count": 3}}, "Too few rows"),
        ({"tuning": {"steps": 50_000}}, "from 1 to 5,000"),
        ({"tuning": {"learning_rate": "fast"}}, "must be a number"),
        ({"data": "words", "subset": {"count": 9_000}, "perplexities": [5_000]}, "at most 1,000"),
    ],
)
def test_settings_from_a_browser_are_checked(client, view, cause):
    assert cause in Tab(client, **SWEEP | view).problem()


@pytest.mark.parametrize("route", ["map?run=nan/0", "map?run=5", "clusters?run=500/0", "column?name=none"])
def test_a_bad_question_is_refused(tab, route):
    assert tab.get(route).status_code == 400


def test_a_selection_beyond_the_map_is_not_judged(tab):
    assert "Click a cluster" in tab.select([120]).text("pane", "verdict")


def test_a_data_name_is_never_opened_as_a_path(client, tmp_path):
    np.save(tmp_path / "private.npy", VECTORS)
    assert "no longer has" in Tab(client, data=str(tmp_path / "private.npy")).problem()


def test_panels_are_told_of_a_sweep_that_was_forgotten_and_is_finished_again(hub, client):
    def stamp():
        return tab.wait().ask("progress")["effects"]["local"]["progress"]

    tab = Tab(client, seeds=[7, 8], perplexities=[5, 15])
    before = stamp()
    assert stamp() == before
    hub._studies.discard(tab.scene()["study"])
    assert stamp() != before


def test_idle_studies_and_spaces_make_room(monkeypatch):
    monkeypatch.setattr(hub_module, "MOST_STUDIES", 2)
    hub = Hub(SPACE)
    first, second = (hub.open({"seeds": [seed]}) for seed in (0, 1))
    assert hub.open({"seeds": [0]}) is first
    hub.open({"seeds": [2]})
    assert hub.find(first.name) is first
    with pytest.raises(Gone):
        hub.find(second.name)

    spaces = Spaces(most_bytes=1)
    old = spaces.add(SPACE)
    spaces.add(SPACE.take(np.arange(50)))
    with pytest.raises(Gone):
        spaces.get(old)
    assert spaces.add(SPACE) == old


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["b", None, "c", "b"], {"categories": ["b", "c"], "codes": [0, -1, 1, 0]}),
        ([10, 2, 2], {"categories": ["2", "10"], "codes": [1, 0, 0]}),
        ([True, False], {"categories": ["False", "True"], "codes": [1, 0]}),
        (pd.to_datetime(["1970-01-02", None]), {"values": [86_400, None], "unit": "date"}),
        ([0.5, np.nan, np.inf], {"values": [0.5, None, None]}),
    ],
)
def test_columns_become_categories_or_numbers(column, expected):
    assert column_values("", pd.Series(column)).items() >= expected.items()


def test_the_form_reads_what_people_type(hub):
    typed = {
        "kind": "words",
        "count": "1,000",
        "words": "point 1\r\npoint 2, point 3\n\ncat dog",
        "seeds": "3 4",
    }
    patch = read_form(fill_form(hub, {}) | typed | {"perplexities": "7.5; 20"}, SPACE)
    assert patch["subset"]["values"] == ["point 1", "point 2", "point 3", "cat", "dog"]
    assert (patch["subset"]["count"], patch["perplexities"], patch["seeds"]) == (1_000, [7.5, 20], [3, 4])


def test_a_perplexity_may_have_a_mark_between_its_thousands():
    hub = Hub(reseed.Space(blobs([600, 600])[0]))
    assert [typed_perplexity(hub, {}, text) for text in ("1,000", "1 000", "7,5")] == [1_000, 1_000, 7.5]
    form = fill_form(hub, {}) | {"perplexities": "5,100, 1,000"}
    assert read_form(form, SPACE)["perplexities"] == [5, 100, 1_000]


def test_the_time_left_is_estimated_before_the_first_fit_ends(monkeypatch):
    live, left = Hub(SPACE, cache=False).open(SWEEP), []
    tasks = live.tasks(live.study.settings.home)
    monkeypatch.setattr(live, "_is_warm", lambda: True)

    def half_a_fit(run, watch):
        for share in (0.05, 0.1, 0.5):
            watch(share, None)
            left.append(live.status(tasks, {}, 1).seconds)

    monkeypatch.setattr(live.study, "finish", half_a_fit)
    live.do(tasks[0], lambda *_: None)
    assert [seconds is None for seconds in left] == [True, True, False]


def test_the_manuals_recipe_for_a_panel_works(hub, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    monkeypatch.setitem(PANELS, "share", None)  # so that it is removed afterwards
    exec(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], {})
    tab = Tab(create_app(hub).server.test_client(), **SWEEP).select(range(30))
    assert tab.ask("share")["children"]["props"]["children"] == "25% of the points"


def test_a_selection_that_had_a_head_start_is_not_measured_again(tab, monkeypatch):
    tab.select(range(3, 90, 2), method="tsne")
    assert tab.client.post("/_reseed/judge", json=tab.question()).json == {"judged": True}
    monkeypatch.setattr(Examiner, "_examine", None)
    assert "Unsupported" in tab.text("pane", "verdict")
    assert tab.client.post("/_reseed/judge", json={"view": {"data": "gone"}}).json == {"judged": False}
