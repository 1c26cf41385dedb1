"""The Compare page, on three blobs whose labels look like markup."""

import json
import re
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from browser.waiting import expect
from reseed.space import Space
from reseed.web.state.hub import Hub

N = 150
BLOB = np.arange(N) % 3
VECTORS = np.random.default_rng(0).standard_normal((N, 20), np.float32) + 9 * np.eye(20, dtype="f4")[BLOB]
SETTLED = """(count) => probe.slots().length === count
  && !document.querySelector("[aria-busy]:not(dialog *), .progress")
  && document.querySelectorAll(".compare-card footer .shepard").length === count
  && probe.slots().map(probe.map).every(
    ({ picture, plot }) => picture?.clusters && !picture.warning && plot.frame)"""
SPOT = "([place, point]) => probe.spot(probe.slots()[place], point)"
IS_PAINTED = """([slot, title]) => (probe.map(slot).picture.paint.title || "") === title
  && (title || probe.map(slot).picture.clusters.some(({ listed }) => listed))"""
PAINTED = """(slot) => {
  const { swatches, codes } = probe.map(slot).picture.paint;
  return [...codes].map((code) => swatches[code].color);
}"""
SELECTIONS = "probe.slots().map((slot) => probe.map(slot).picture.selection ?? null)"


@pytest.fixture(scope="module")
def blobs(start_server):
    columns = {
        "kind": [f"<i>kind {i}" for i in BLOB],
        "half": np.where(np.arange(N) < N / 2, "top", "bottom"),
    }
    return start_server(Hub(Space(VECTORS, [f"<b>p{i}" for i in range(N)], pd.DataFrame(columns))))


@pytest.fixture
def compare(revisit, blobs):
    def open_page(count=2, refusals=False, **view):
        view = {"v": 2, "perplexities": [5, 15, 30], "seeds": [0, 1, 2], **view}
        parts = {key: value if key == "color" else json.dumps(value) for key, value in view.items()}
        page = revisit(f"compare#{urlencode(parts)}", at=blobs, refusals=refusals)
        page.wait_for_function(SETTLED, arg=count)
        return page

    return open_page


def wait_until_equal(page, expression, value):
    page.wait_for_function(f"(value) => JSON.stringify({expression}) === JSON.stringify(value)", arg=value)


def test_each_map_has_its_own_settings_which_survive_reload_and_back(compare):
    page = compare()
    expect(page.locator("#compare-showing")).to_contain_text("Showing 150 of 150")
    page.get_by_label("Map B: seed").select_option("seed 2")
    for _ in range(2):
        page.get_by_role("button", name="Add a map").click()
    expect(page.get_by_role("button", name="Add a map")).to_be_disabled()
    page.reload()
    page.wait_for_function(SETTLED, arg=4)
    keys = "probe.keys().map((key) => key.includes('undefined') ? 'pca' : key)"
    assert page.evaluate(keys) == ["30/0", "5/2", "30/0", "pca"]
    page.get_by_label("Map A: Remove").click()
    wait_until_equal(page, keys, ["5/2", "30/0", "pca"])
    page.go_back()
    wait_until_equal(page, keys, ["30/0", "5/2", "30/0", "pca"])


def test_controls_that_are_a_step_behind_undo_nothing(compare):
    page = compare(3, maps=[{}, {"seed": 1}, {"method": "pca"}], largeFlow=False)
    maps = "probe.view.get().maps"
    press = """(names) => names.forEach((name) => [...document.querySelectorAll("button")]
      .find((one) => (one.ariaLabel ?? one.textContent) === name).click())"""
    expect(page.locator(".compare-scores")).to_be_visible()
    page.evaluate(press, ["Map A: 3-D", "Map B: 3-D", "+ Add a map", "15"])
    solid = {"tuning": {"dimensions": 3}}
    assert page.evaluate(maps) == [solid | {"perplexity": 15}, {"seed": 1} | solid, *[{"method": "pca"}] * 2]
    page.evaluate(press, ["Map B: 3-D", "Map A: Remove", "Map A: Remove"])
    assert page.evaluate(maps) == [{"seed": 1}, *[{"method": "pca"}] * 2]


def test_hover_and_selection_reach_every_map(compare):
    page = compare()
    page.evaluate("""() => {
      const view = probe.map('Map-B');
      const mark = view.mark.bind(view);
      view.mark = (...marks) => mark(...(window.marks = marks));
    }""")
    page.mouse.move(*page.evaluate(SPOT, [0, 4]))
    expect(page.locator("#neighbors")).to_contain_text("is nearest, by cosine")
    [[point, *others]] = page.evaluate("marks")
    unit = VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
    assert others == np.argsort(-unit @ unit[point])[1:11].tolist()
    expect(page.locator("#neighbors")).to_contain_text(f"<b>p{others[0]},")

    page.mouse.click(*page.evaluate(SPOT, [0, 4]))
    wait_until_equal(page, SELECTIONS, [list(range(1, N, 3))] * 2)
    page.mouse.move(0, 0)
    page.locator("#compare-bar").get_by_role("button", name="Evidence").click()
    expect(page.locator("#compare-side .verdict")).to_contain_text("Distinct")
    page.keyboard.press("Escape")
    wait_until_equal(page, SELECTIONS, [None, None])


def test_the_advice_gives_reasons_and_a_band_selects_its_points(compare):
    page = compare()
    expect(page.locator(".compare-advice h2")).to_have_text(re.compile(r"Use perplexity \d+"))
    expect(page.locator(".compare-advice")).to_contain_text(re.compile("best .*on .* measure"))
    page.locator(".compare-scores").get_by_role("button", name="15").click()
    expect(page.get_by_label("Map A: perplexity")).to_have_value("perplexity 15")

    page.locator(".compare-flow path.trusted").last.click()
    page.wait_for_function(f"{SELECTIONS}.every(Boolean)")
    clicked, other = page.evaluate(SELECTIONS)
    assert clicked == other == list(range(clicked[0], N, 3))

    page.locator(".compare-flow [data-entry]").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    size = int(page.locator(".compare-flow path:focus").get_attribute("aria-label").split()[0])
    expect(page.locator(".compare-flow path:focus")).to_have_class(re.compile("lit"))
    assert len(page.evaluate("probe.view.get().selection")) == size


def test_reliability_colours_agree_with_the_scores_and_shepard_plots(compare):
    page = compare(maps=[{}, {"method": "pca"}])
    page.click("#compare-color")
    page.get_by_role("option", name="True neighbours kept").click()
    recall = page.locator("[data-measure=recall] dd").first.inner_text()
    expect(page.locator(".caption").first).to_contain_text(f"{100 * float(recall):.0f}% on average")
    page.click("#compare-color")
    page.get_by_role("option", name="across seeds").click()
    expect(page.locator(".caption:visible")).to_have_text(
        [re.compile(r"seeds: \d+%"), "PCA has no seeds to compare"]
    )
    page.get_by_label("Map A: Shepard plot").click()
    expect(page.get_by_role("img", name="Shepard plot of")).to_have_count(2)
    expect(page.locator("#compare-tab")).to_contain_text("all 150 points, and on all 11,175 pairs")


def test_the_noise_twin_follows_map_a_and_has_nothing_to_trust(compare):
    page = compare(maps=[{"perplexity": 15, "seed": 1}])
    page.get_by_role("button", name="Noise twin").click()
    headlines = page.locator(".compare-card h2")
    expect(page.get_by_role("region", name="Noise twin")).to_be_visible()
    expect(headlines).to_have_text(["3 distinct", re.compile("^0 of|no clumps")])
    assert page.evaluate("probe.keys()[1]") == "15/1"
    page.mouse.click(*page.evaluate(SPOT, [1, 0]))
    wait_until_equal(page, f"{SELECTIONS}.map(Boolean)", [False, True])
    page.get_by_role("button", name="✓ Noise twin").click()
    expect(page.get_by_label("Map B: method")).to_be_visible()


def test_maps_in_three_dimensions_turn_by_pointer_and_keyboard(compare):
    page = compare(maps=[{}, {"method": "pca"}])
    for letter in "AB":
        page.get_by_label(f"Map {letter}: 3-D").click()
    page.wait_for_function("probe.slots().every((slot) => probe.map(slot).picture?.map.depth)")
    page.wait_for_function(SETTLED, arg=2)
    first = "probe.map('Map-B').picture.map.x[0]"
    before, (x, y) = page.evaluate(first), page.evaluate(SPOT, [1, 0])
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=3)
    page.mouse.up()
    page.wait_for_function(f"{first} !== {before}")
    for _ in range(3):
        page.locator("#Map-B").get_by_label("Turn:").press("ArrowRight")
    page.wait_for_function(f"Math.abs({first} - {before}) < 1e-4")
    page.mouse.click(*page.evaluate(SPOT, [0, 0]))
    page.wait_for_function(f"{SELECTIONS}.every((rows) => rows?.length === 50)")


def test_settings_are_checked_and_then_named_on_the_map(compare):
    page = compare(refusals=True)
    page.get_by_label("Map B: Settings").click()
    expect(page.locator("#tuning-title")).to_have_text("Settings of map B")
    page.get_by_label("Steps").fill("many")
    page.keyboard.press("Enter")
    expect(page.locator("#tuning-error")).to_contain_text("Steps must be a whole number")
    page.get_by_label("Steps").fill("300")
    page.locator("#tuning-start").get_by_text("PCA").click()
    page.locator("#tuning-smoothing").get_by_text("By PCA").click()
    page.get_by_label("Dimensions to keep").fill("4")
    page.keyboard.press("Enter")
    words = "300 steps · PCA start, judged against random starts · smoothed by PCA to 4-d"
    expect(page.locator(".compare-card:visible .caption")).to_have_text(["", words])
    expect(page.get_by_label("Map B: seed")).to_have_count(0)


def test_cancel_stops_the_sweeps_of_all_the_maps(compare, blobs):
    page = compare()
    slow = {"perplexities": [*range(20, 120, 10)], "seeds": [*range(10)]}
    page.evaluate("(view) => probe.view.set(view)", slow | {"maps": [{"tuning": {"steps": 5000}}] * 2})
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert not any(
        blobs.hub.jobs.is_wanted(live)
        for _, live in blobs.hub._studies.items()
        if live.study.settings.tuning.steps == 5000
    )


@pytest.mark.parametrize("count", [3, 4])
def test_the_flow_diagram_is_whole_on_the_first_screen_beside_many_maps(compare, count):
    page = compare(count, maps=[{}] * count)
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator(".compare-flow .diagram")).to_be_in_viewport(ratio=1)
    assert page.locator(".compare-flow .diagram").bounding_box()["height"] > 350
    assert page.locator("#compare-tabs").evaluate("(tabs) => tabs.scrollWidth <= tabs.clientWidth")
    for card in page.locator(".compare-card:visible").all():
        expect(card).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Scores").click()
    expect(page.locator(".compare-scores")).to_be_visible()


def test_a_row_has_the_same_colour_here_and_on_explore(compare):
    """The labels of `kind` are in another order than the clusters, and those of `half` cut across them."""

    def colors(slot):
        found = {}
        for color in ("column:kind", "column:half", "verdict"):
            page.evaluate("(color) => probe.view.set({ color })", color)
            title = color.partition(":")[2]
            page.wait_for_function(IS_PAINTED, arg=[slot, title])
            found[color] = page.evaluate(PAINTED, slot)
        return found

    page = compare(maps=[{"seed": 1}])
    here = colors("Map-A")
    assert [len(set(one)) for one in here.values()] == [3, 2, 3]
    page.get_by_role("link", name="Explore").click()
    page.wait_for_selector(".rows.consensus")
    assert colors("map") == here
