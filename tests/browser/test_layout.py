"""Small windows, crowded controls, and numbers that must read the same everywhere."""

import pandas as pd
import pytest

import reseed
from browser.conftest import PHONE, TOUCHING
from browser.test_explore import choose, from_menu, settled
from browser.test_export import lasso
from browser.waiting import expect
from reseed.web.state.hub import Hub
from samples import blobs

VECTORS, _ = blobs([59, 22, 15])
CLASSES = pd.DataFrame({"letter": [f"class {chr(65 + row % 26)}" for row in range(96)]})
SWEEP = "#v=2&perplexities=[5,10,20]&seeds=[0,1]"
SCROLLED = "document.querySelector('#page').scrollTop + scrollY"


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(reseed.Space(VECTORS, metadata=CLASSES)))


@pytest.mark.parametrize("size", [{"width": 1024, "height": 700}, {"width": 820, "height": 1000}])
def test_a_small_window_stays_on_the_map_through_a_pick_a_slide_and_a_link(revisit, own, size):
    page = settled(revisit(SWEEP, at=own, viewport=size))
    page.mouse.click(*page.evaluate("probe.spot('map', 95)"))
    for step in (
        lambda: None,
        lambda: page.locator("#perplexity [role=slider]").press("ArrowLeft"),
        page.reload,
    ):
        step()
        expect(settled(page).locator("#evidence .verdict")).to_contain_text("Distinct")
        assert page.evaluate(SCROLLED) == 0
        for part in ("#map", "#evidence .verdict"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("window", [{"viewport": {"width": 1280, "height": 720}}, PHONE])
def test_the_sliders_marks_keep_apart(visit, own, window):
    page = visit("#v=2&perplexities=[5,10,11,12,22]&seeds=[0,1]", at=own, **window)
    marks = page.locator("#perplexity .dash-slider-mark")
    expect(marks).to_have_text(["5", "10", "12", "22"])
    assert marks.evaluate_all(TOUCHING, 3) == []
    assert page.evaluate("document.querySelector('#page').scrollWidth") == window["viewport"]["width"]


def test_umap_follows_a_fractional_perplexity(visit, start_server):
    hub = Hub(reseed.Space(VECTORS))
    hub.jobs.want = lambda *claim: None  # no fit is needed, and UMAP compiles slowly
    page = visit(SWEEP, at=start_server(hub))
    expect(page.locator("#perplexity-number")).to_have_value("20")
    page.fill("#perplexity-number", "7.5")
    page.keyboard.press("Enter")
    page.wait_for_url("**perplexity=7.5*")
    page.locator("#method").get_by_text("UMAP").click()
    expect(page.locator("#perplexity-number")).to_have_value("8")
    expect(page.locator("#map .caption")).to_contain_text("UMAP")
    expect(page.locator(".thumbnail")).to_have_count(6)


def test_a_lasso_and_a_dialog_outlast_the_servers_absence(revisit, own):
    page = settled(revisit(SWEEP, at=own, refusals=True))
    page.route("**/*", lambda route: route.abort())
    lasso(page, range(59))
    expect(page.locator("#away")).to_be_visible()
    page.unroute("**/*")
    expect(page.locator("#evidence .verdict")).to_contain_text("Distinct")

    notice = "getComputedStyle(document.querySelector('#settings'), '::before').display"
    from_menu(page, "Rows and sweep")
    expect(page.locator("#settings-seeds")).to_have_value("0, 1")
    page.fill("#settings-seeds", "0, 1, 2")
    page.route("**/*", lambda route: route.abort())
    page.click("#settings-apply")
    page.wait_for_function(f"{notice} === 'block'")
    page.unroute("**/*")
    page.wait_for_function(f"{notice} === 'none'")
    expect(page.locator(".thumbnail")).to_have_count(9)


def test_on_a_phone_the_list_has_room_the_header_two_rows_and_a_tap_a_verdict_in_sight(visit, own):
    page = settled(visit(SWEEP, at=own, **PHONE))
    row, rows = page.locator(".consensus .cluster").first, page.locator(".consensus")
    assert rows.bounding_box()["height"] >= 2 * row.bounding_box()["height"]
    assert page.locator(".top").bounding_box()["height"] < 90
    expect(page.get_by_role("button", name="How it was read", exact=True)).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*page.evaluate("probe.spot('map', 95)"))
    expect(page.locator("#evidence .verdict")).to_be_in_viewport(ratio=1)
    assert page.evaluate(SCROLLED) == 0
    page.set_viewport_size({"width": 320, "height": 740})
    expect(page.locator(".swept input:visible")).to_be_in_viewport(ratio=1)


def test_the_header_keeps_to_one_row_on_a_small_laptop(revisit, own):
    page = settled(revisit(SWEEP, at=own, viewport={"width": 1024, "height": 700}))
    first, last = (page.locator(part).bounding_box() for part in (".brand", "#theme"))
    assert last["y"] < first["y"] + first["height"]


def test_a_legend_of_26_classes_covers_no_point_and_headings_keep_apart(revisit, own):
    page = settled(revisit(SWEEP, at=own, viewport={"width": 1280, "height": 720}))
    choose(page, "#color", "letter")
    expect(page.locator("#map .legend button")).to_have_count(26)
    top = page.locator("#map .legend").bounding_box()["y"]
    page.wait_for_function(
        "(top) => probe.map().picture.map.x.every((_, i) => probe.spot('map', i)[1] < top)", arg=top
    )
    page.goto(f"{own.url}lessons/sizes")
    heads = page.locator(".clusters .heads > *")
    expect(heads).to_have_count(4)
    assert heads.evaluate_all(TOUCHING, 3) == []
