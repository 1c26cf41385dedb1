"""The Export dialog, and a report opened from disk with the network off."""

import json
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.test_explore import LIT, SPOTS, settled
from browser.waiting import expect
from export.example import HOSTILE, viewed
from export.test_report import data_of
from reseed.export import report_data
from reseed.export.report import report
from reseed.external import pair, place, read_coordinates
from reseed.maps import sweep as sweep_module
from reseed.maps.run import Run
from reseed.present.origin import Origin
from reseed.web.state.hub import Hub
from samples import blobs

VECTORS, GROUPS = blobs([50, 40, 30])
LABELS = [f"{HOSTILE[i % 6]} {i}" for i in range(120)]
SPACE = reseed.Space(VECTORS, LABELS, pd.DataFrame({"group": GROUPS}), name=HOSTILE[0])
SWEEP = "#v=2&perplexities=[8,20]&seeds=[0,1,2]"


@pytest.fixture(scope="module")
def own(start_server):
    hub = Hub(SPACE)
    return hub, start_server(hub)


@pytest.fixture(scope="module")
def view():
    return viewed(SPACE)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#export-status")).to_contain_text(f"Downloaded {started.value.suggested_filename}")
    return started.value.path().read_bytes()


def lasso(page, points):
    spots = np.array(page.evaluate(SPOTS, list(points)))
    (left, top), (right, bottom) = spots.min(axis=0) - 1, spots.max(axis=0) + 1
    page.mouse.move(left, bottom)  # the map's tools may be at the top
    page.mouse.down()
    for corner in ((left, top), (right, top), (right, bottom)):
        page.mouse.move(*corner)
    page.mouse.up()


def test_the_dialog_exports_what_is_in_view(revisit, own, offline):
    page = settled(revisit(f"{SWEEP}&seed=1&color=column:group", at=own[1]))
    page.click("#export-button")
    expect(page.get_by_role("button", name="Selection as CSV")).to_be_disabled()
    page.keyboard.press("Escape")
    page.locator(".cluster").first.click()
    page.click("#export-button")
    selection = json.loads(download(page, "Selection as JSON"))
    assert [point["label"] for point in selection["points"]] == LABELS[:50]
    assert (selection["seed"], selection["verdict"]["trusted"]) == (1, True)
    assert selection["picked_in"]["map"] == "all the maps"
    figure = download(page, "Map as SVG").decode()
    assert "selected (50)" in figure
    assert "group:" in figure

    saved = offline(download(page, "Report as HTML"))
    expect(saved.locator("#map .caption")).to_have_text("t-SNE, perplexity 20, seed 1")
    expect(saved.locator("#verdict .verdict")).to_contain_text("Distinct")
    expect(saved.locator("#map .legend")).to_contain_text("group")


def test_a_report_holds_a_column_only_once_it_is_ticked(revisit, own):
    page = settled(revisit(SWEEP, at=own[1]))
    page.click("#export-button")
    expect(page.locator("#report-contents")).to_contain_text("the groups' names and every mapped row's label")
    assert data_of(download(page, "Report as HTML").decode())["columns"] == {}
    page.locator("#report-contents").get_by_label("group", exact=True).check()
    assert list(data_of(download(page, "Report as HTML").decode())["columns"]) == ["group"]


def test_an_export_brings_back_a_study_that_the_server_forgot(revisit, own, monkeypatch):
    hub, server = own
    page = settled(revisit(SWEEP, at=server, refusals=True))
    monkeypatch.setattr(hub, "_studies", Hub(SPACE)._studies)
    page.click("#export-button")
    assert len(json.loads(download(page, "Verdicts as JSON"))["clusters"]) >= 3


def test_verdicts_wait_for_the_sweep(visit, start_server, monkeypatch):
    go, fit = threading.Event(), sweep_module.fit

    def held_back(graph, settings, run, *more):
        if run == (8, 2):
            go.wait(120)
        return fit(graph, settings, run, *more)

    monkeypatch.setattr(sweep_module, "fit", held_back)
    try:
        page = visit(SWEEP, at=start_server(Hub(SPACE, cache=False)))
        page.click("#export-button")
        assert b"checking" in download(page, "Coordinates as CSV")
        for name in ("Verdicts as CSV", "Grid as PNG", "Report as HTML"):
            expect(page.get_by_role("button", name=name)).to_be_disabled()
    finally:
        go.set()
    assert b"Distinct" in download(page, "Verdicts as CSV")


def test_compare_exports_the_chosen_map_and_other_pages_have_no_button(visit, own):
    page = visit(f"compare{SWEEP}", at=own[1])
    page.click("#export-button")
    page.select_option("#export-map", "Map B")
    expect(page.locator("#export-offers:not([aria-busy])")).to_be_visible()
    document = json.loads(download(page, "Coordinates as JSON"))
    assert f"{document['perplexity']}/{document['seed']}" == page.evaluate("probe.keys()[1]")
    page.goto(own[1].url + "nowhere")
    expect(page.locator("#share")).to_be_visible()
    expect(page.locator("#export-button")).to_be_hidden()


def test_a_report_links_its_maps_without_a_network(offline, view):
    page = offline(report(view))
    expect(page.locator("h1")).to_have_text("3 distinct")
    expect(page.locator("#grid")).to_be_hidden()
    page.click("#evidence > summary")
    expect(page.locator(".thumbnail")).to_have_count(6)
    assert max(page.evaluate(LIT)) == 0
    page.locator(".summary button").first.click()
    expect(page.locator("#grid .badge", has_text="%")).to_have_count(6)
    assert min(page.evaluate(LIT)) > 0
    sentence = view.groups[0].sentence.replace("\0", "")  # HTML has no such character
    expect(page.locator("#verdict .sentence")).to_have_text(sentence)
    page.click("[data-tab=members]")
    expect(page.locator(".members tr").first).to_contain_text(LABELS[0])
    assert page.evaluate("window.hacked") is None

    lasso(page, [55, 95])
    expect(page.locator("#verdict .verdict")).to_have_text("Not judged")
    assert min(page.evaluate(LIT)) > 0
    page.keyboard.press("Escape")
    expect(page.locator(".invitation")).to_be_visible()

    page.fill("#search input", "日本語 95")
    page.keyboard.press("Enter")
    expect(page.locator(".members tr")).to_have_count(30)


def test_a_report_takes_a_selection_without_an_origin_for_one_of_its_own_map(offline, view):
    page = offline(report(replace(view, selection=np.arange(30, 70))))
    expect(page.locator("#verdict .origin")).to_contain_text("Picked in t-SNE, perplexity 20, seed 0")
    expect(page.locator("#verdict .verdict")).to_contain_text("Unsupported")


def test_a_report_names_the_map_of_a_selection_made_before_the_export_or_in_it(offline, view):
    page = offline(report(replace(view, selection=np.arange(30, 70), origin=Origin(view.study, Run(8, 2)))))
    sentence = page.locator("#verdict .origin")
    expect(sentence).to_contain_text("Picked in t-SNE, perplexity 8, seed 2")
    expect(page.locator("#verdicts article").first).to_contain_text("Selection:")
    page.click("#evidence > summary")
    page.click('[data-run="8/1"]')
    expect(page.locator("#map .caption")).to_have_text("t-SNE, perplexity 8, seed 1")
    expect(sentence).to_contain_text("Picked in t-SNE, perplexity 8, seed 2")
    expect(page.locator("#verdict .verdict")).to_contain_text("Unsupported")
    page.locator(".summary button").first.click()
    page.click('[data-run="20/1"]')
    expect(sentence).to_contain_text("Picked from all the t-SNE maps.")


def test_a_large_report_of_a_foreign_map_says_which_maps_it_did_not_judge(offline, view, monkeypatch):
    monkeypatch.setattr(report_data, "ALL_JUDGED_UP_TO", 100)
    foreign = place(pair(read_coordinates(VECTORS[:, :2], SPACE), SPACE), np.arange(120), VECTORS, "cosine")
    page = offline(report(replace(view, shown=foreign)), color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("#map .caption")).to_contain_text("the given map")
    page.click("#evidence > summary")
    page.click('[data-run="8/1"]')
    expect(page.locator("#clusters")).to_contain_text("its own map only")
    page.click("#own-map")
    expect(page.locator("#clusters")).to_contain_text("clumps can be trusted")


def test_a_report_reads_without_javascript(offline, view):
    page = offline(report(view), java_script_enabled=False)
    expect(page.locator(".still")).to_be_visible()
    expect(page.locator(".summary tbody tr")).to_have_count(3)
    expect(page.locator("#verdicts article")).to_have_count(3)
    expect(page.locator("#methods")).to_contain_text("seeds 0, 1, 2")
