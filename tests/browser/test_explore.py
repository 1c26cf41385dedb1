"""The Explore page, driven as a person would."""

import re
import threading

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.conftest import VIEWPORT
from browser.waiting import expect
from reseed.maps import sweep as sweep_module
from reseed.maps.settings import SEEDS
from reseed.web.state import spec
from reseed.web.state.hub import Hub
from samples import blobs

# The number of pixels in the selection's colour, for each thumbnail.
LIT = """() => [...document.querySelectorAll("#grid canvas")].map((canvas) => {
  const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 === 0 && red > 190 && data[i + 1] < 90 && data[i + 3] > 0).length;
})"""
HEADLINE = re.compile("distinct|blended|unsupported|No gaps")
# The rows of the list that a map draws: the groups, and the parts of those that are not distinct.
DRAWN = ".entry > .cluster, .entry > .cluster:not(.distinct) + .parts .cluster"
SMALL = "#v=2&perplexities=[10,20]&seeds=[0,1]"
FINE = "#v=2&perplexities=[5,10,30]&seeds=[0,1,2]"
SPOTS = "(points) => points.map((point) => probe.spot('map', point))"
SPOT = "(point) => probe.spot('map', point)"


@pytest.fixture(scope="module")
def own(start_server):
    """Three blobs, the first of them with clumps of its own in a fine map."""
    vectors, groups = blobs([110, 40, 30])
    return start_server(Hub(reseed.Space(vectors, [f"{'abc'[one]}{row}" for row, one in enumerate(groups)])))


def settled(page, caption="t-SNE"):
    expect(page.locator("#map .caption")).to_have_text(re.compile(f"^{caption}"))
    expect(page.locator("#clusters:not([aria-busy]) h1")).to_contain_text(HEADLINE)
    expect(page.locator("#progress:not([aria-busy])")).to_be_empty()
    page.wait_for_function("probe.map().picture?.clusters")
    page.evaluate("0")  # which waits for Plotly
    return page


def labels_of(page):
    page.wait_for_function("probe.map().picture?.labelled")
    return page.evaluate("probe.labels()")


def spot_of(page, word):
    return page.evaluate(SPOT, reseed.load("words").labels.index(word))


def expect_lit_everywhere(page, maps=25):
    expect(page.locator("#grid .badge", has_text=re.compile(r"\d%|split"))).to_have_count(maps)
    expect(page.locator(".thumbnail.waiting")).to_have_count(0)
    assert min(page.evaluate(LIT)) > 0


def from_menu(page, button):
    page.click("#data-menu summary")
    page.get_by_role("button", name=button).click()


def choose(page, control, option):
    page.click(control)
    page.get_by_role("option", name=option).click()


def test_a_click_on_a_word_lights_its_cluster_in_all_25_maps_and_the_list_stays_put(visit, monkeypatch):
    monkeypatch.setattr(spec, "SEEDS", SEEDS)
    page = visit(plotly=True, viewport={"width": 1280, "height": 800})
    settled(page, "t-SNE, perplexity 30, seed 0")
    expect(page.locator("#showing")).to_contain_text("Showing 1,000 of 10,000")
    expect(page.locator("#map .point")).to_have_count(1_000)
    expect(page.locator("dialog *")).to_have_count(0)
    page.mouse.move(*spot_of(page, "january"))
    expect(page.locator("#map .tip b")).to_have_text("january")
    page.mouse.click(*spot_of(page, "january"))
    expect(page.locator("#evidence .verdict")).to_contain_text("Distinct")
    expect(page.locator("#evidence .sentence")).to_contain_text("cosine")
    expect_lit_everywhere(page)
    for part in ("#map", "#grid", "#evidence .sentence", ".humps"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-check=seed]")).to_be_hidden()
    page.get_by_text("Details").click()
    expect(page.locator("[data-check=seed]")).to_be_visible()
    page.click("[data-tab=members]")
    expect(page.locator(".members tr", has=page.locator("th", has_text="october"))).to_contain_text(
        "november"
    )

    rows = f"[...document.querySelectorAll('{DRAWN}')].map((row) => row.dataset.rows).sort().join()"
    agree = f"{rows} === probe.map().picture.clusters?.map(({{ rows }}) => rows).sort().join()"
    listed = page.evaluate(rows)
    expect(page.locator(".entry > .cluster").nth(5)).to_be_in_viewport(ratio=1)
    page.click("[data-run='5/2']")
    settled(page, "t-SNE, perplexity 5, seed 2").wait_for_function(agree)
    assert page.evaluate(rows) == listed
    expect(page.locator("#evidence .origin")).to_have_text("Picked from all the t-SNE maps.")
    page.set_viewport_size(VIEWPORT)
    page.click("#clusters .fold")
    expect(page.locator(".rows:not(.consensus) .unsupported").first).to_be_in_viewport()
    page.wait_for_function(agree)
    page.reload()
    expect(page.locator("#evidence .origin")).to_have_text("Picked from all the t-SNE maps.")


def test_a_lasso_is_judged_and_survives_reload_and_back(revisit):
    page = settled(revisit(SMALL))
    box = page.locator("#map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x - 150, y - 15)
    page.mouse.down()
    for corner in ((x + 150, y - 15), (x + 150, y + 15), (x - 150, y + 15)):
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    expect(page.locator("#evidence .verdict")).to_contain_text("Unsupported")
    selection = page.evaluate("probe.view.get().selection")
    assert len(selection) > 10
    assert all(abs(down - y) < 16 for _, down in page.evaluate(SPOTS, selection))
    page.reload()
    expect(page.locator("[data-tab=members]")).to_have_text(f"{len(selection)} members")
    expect_lit_everywhere(page, 4)
    page.go_back()
    expect(page.locator("#evidence")).to_contain_text("Click a cluster")


def test_the_menu_opens_noise_whose_clumps_are_all_flagged(revisit):
    page = settled(revisit(SMALL))
    choose(page, "#data-set", "noise")
    expect(page.locator("#showing")).to_contain_text("500 of 500")
    page.evaluate("probe.view.set({ perplexities: [5, 10], perplexity: 5 })")
    settled(page, "t-SNE, perplexity 5, seed 0")
    expect(page.locator("#clusters h1")).to_contain_text("No gaps found")
    expect(page.locator("#clusters .own")).to_contain_text(re.compile(r"^0 of [2-9]\d clumps"))
    assert page.locator(".cluster").count() == page.locator(".cluster.flagged").count()


def test_search_selects_a_mapped_word_and_maps_the_neighbourhood_of_another(revisit):
    page = settled(revisit(SMALL))
    page.get_by_label("Find a label").fill("March")
    page.keyboard.press("Enter")
    expect(page.locator(".row-card .verdict").first).to_contain_text("Distinct")
    page.get_by_label("Find a label").fill("violin")
    page.get_by_role("option", name="not mapped").first.click()
    expect(page.locator("#showing")).to_contain_text("nearest to “violin”")


def test_a_version_1_link_opens_whole(revisit, monkeypatch):
    monkeypatch.setattr(spec, "SEEDS", SEEDS)
    subset = "%7B%22kind%22%3A%22first%22%2C%22count%22%3A400%7D"
    page = revisit(f"#v=1&data=words&subset={subset}&perplexity=10&seed=2&color=cluster&selection=AQLIAQ")
    expect(page.locator("#map .caption")).to_have_text("t-SNE, perplexity 10, seed 2")
    expect(page.locator("#showing")).to_contain_text("400 of 10,000")
    expect(page.locator("#color")).to_contain_text("Cluster")
    assert page.evaluate("probe.view.get().selection") == [1, 3, 203]


def test_a_selection_keeps_its_verdict_in_other_maps_so_that_its_own_is_never_evidence(revisit, own):
    page = settled(revisit(f"{FINE}&perplexity=5", at=own))
    page.click("#clusters .fold")
    page.locator(".rows:not(.consensus) .unsupported").first.click()
    expect(page.locator("#evidence .verdict")).to_contain_text("Unsupported")
    page.wait_for_function("probe.map().picture.clumps?.length")
    picked = page.locator("[data-gauge=seed]").text_content()
    for change in (page.locator("[data-run='30/2']").click, page.reload):
        change()
        settled(page, "t-SNE, perplexity 30, seed 2")
        expect(page.locator("[data-gauge=seed]")).to_have_text(picked)
        expect(page.locator("#evidence .origin")).to_have_text("Picked in t-SNE, perplexity 5, seed 0.")
    page.keyboard.press("Escape")
    assert "origin" not in page.url


def test_a_cluster_is_compared_with_its_neighbour_and_then_with_another(revisit, own):
    page = settled(revisit(f"{FINE}&groups=5", at=own))
    page.locator(".entry > .cluster.unsupported").first.click()
    page.get_by_role("button", name="Compare with…").click()
    expect(page.locator(".versus .humps")).to_be_visible()
    page.select_option("#versus", page.locator("#versus option", has_text="(40)").text_content())
    expect(page.locator(".versus > p").first).to_contain_text(re.compile(r"a gap separates .*b1\d\d"))
    page.locator(".entry > .cluster").first.click()
    assert "versus" not in page.evaluate("probe.view.get()")


def test_slider_seeds_and_grid_move_between_maps(revisit, own):
    page = settled(revisit(FINE, at=own))
    page.locator("#perplexity [role=slider]").hover()
    page.mouse.down()
    mark = page.locator("#perplexity").get_by_text("5", exact=True).bounding_box()
    page.mouse.move(mark["x"] + mark["width"] / 2, mark["y"], steps=8)
    page.mouse.up()
    settled(page, "t-SNE, perplexity 5, seed 0")
    page.locator("#seed").get_by_text("2").click()
    settled(page, "t-SNE, perplexity 5, seed 2")
    expect(page.locator("[data-run='5/2']")).to_have_attribute("aria-pressed", "true")
    page.click("[data-run='10/1']")
    page.keyboard.press("ArrowRight")
    settled(page, "t-SNE, perplexity 30, seed 1")
    expect(page.locator("#perplexity-number")).to_have_value("30")
    page.locator("#perplexity [role=slider]").press("Home")
    page.keyboard.press("ArrowRight")
    settled(page, "t-SNE, perplexity 3, seed 1")
    page.fill("#perplexity-number", "1000")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("from 2 to 179")


def test_rows_and_both_lists_can_be_changed_and_a_bad_value_is_explained(revisit, own):
    page = settled(revisit(FINE, at=own))
    from_menu(page, "Rows and sweep…")
    expect(page.locator("#settings-count")).to_have_value("180")
    for name, text in {"count": "130", "perplexities": "8, 130", "seeds": "4, 9"}.items():
        page.fill(f"#settings-{name}", text)
    page.click("#settings-apply")
    expect(page.locator("#settings-error")).to_contain_text("130 does not suit 130 points")
    page.fill("#settings-perplexities", "8, 20, 40")
    page.click("#settings-apply")
    settled(page, "t-SNE, perplexity 40, seed 4")
    expect(page.locator("#showing")).to_contain_text("Showing 130 of 180")
    expect(page.locator(".thumbnail")).to_have_count(6)


@pytest.fixture(scope="module")
def odd_text(start_server):
    vectors, groups = blobs()
    labels = ["</s>", "<img src=x onerror=alert(1)>", "%{x} &amp;"] * 40
    metadata = pd.DataFrame({"<b>kind</b>": np.array(["<i>a", "nan", "007"])[groups]})
    return start_server(Hub(reseed.Space(vectors, labels, metadata, name="<u>mine</u>")))


def test_each_thumbnail_of_a_shared_answer_is_its_own_map(revisit, odd_text):
    page = settled(revisit(SMALL, at=odd_text))
    # The large map goes with the three others, or ahead of them if its scene comes before the grid.
    with page.expect_request(re.compile(r"/map\?(run=[^&]+&){2,3}run=")):
        page.reload()
    maps = reseed.sweep(blobs()[0], perplexities=[10, 20], seeds=2)
    for perplexity, seed in ((10, 1), (20, 1), (10, 0)):
        page.click(f"[data-run='{perplexity}/{seed}']")
        settled(page, f"t-SNE, perplexity {perplexity}, seed {seed}")
        drawn = np.array(page.evaluate("[...probe.map().picture.map.x]"))
        across = maps.layout(perplexity, seed)[:, 0]
        np.testing.assert_allclose(
            (drawn - drawn.min()) / np.ptp(drawn), (across - across.min()) / np.ptp(across), atol=1e-4
        )


def test_a_small_space_of_odd_text_in_pca_and_dark(visit, odd_text):
    page = settled(visit(at=odd_text))
    expect(page.locator("#notes")).to_contain_text("goes up to 39 and not to 100")
    page.locator("#method").get_by_text("PCA").click()
    settled(page, "PCA, judged against")
    expect(page.locator("#map .axes")).to_contain_text("% of variance")
    choose(page, "#color", "<b>kind</b>")
    expect(page.locator("#map .legend button")).to_have_text(["007", "<i>a", "missing"])
    page.mouse.move(*page.evaluate(SPOT, 1))
    expect(page.locator("#map .tip b")).to_have_text("<img src=x onerror=alert(1)>")
    page.locator("#map .legend button").first.click()
    expect(page.locator("#evidence .verdict")).to_contain_text("Distinct")
    page.click("[data-tab=members]")
    expect(page.locator(".members")).to_contain_text("</s>")
    assert page.locator("#page img, #page u, #data-set u").count() == 0
    page.click("#theme")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_pca_stands_in_until_maps_come_and_cancel_stops_them(visit, start_server, monkeypatch):
    allowed, stopped, fit = threading.Semaphore(0), threading.Event(), sweep_module.fit

    def gated(graph, settings, run, watch, start):
        try:
            while not allowed.acquire(timeout=0.02):
                watch(0, None)
        except reseed.errors.Cancelled:
            stopped.set()
            raise
        return fit(graph, settings, run, watch, start)

    monkeypatch.setattr(sweep_module, "fit", gated)
    page = visit(
        FINE,
        at=start_server(Hub(reseed.Space(blobs([110, 110, 110])[0]), threads=1, cache=False)),
    )
    expect(page.locator("#map .caption")).to_contain_text("Showing PCA")
    assert page.evaluate("probe.map().picture.map.x.length") == 330
    allowed.release(3)
    expect(page.locator("#clusters h1")).to_contain_text("Looking for groups")
    expect(page.locator(".thumbnail.waiting")).to_have_count(6)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#progress")).to_contain_text("Cancelled at 3 of 9 maps")
    assert stopped.wait(60)
    allowed.release(6)
    page.get_by_role("button", name="Resume").click()
    expect(settled(page).locator(".thumbnail.waiting")).to_have_count(0)
