"""The table of rows, a row's neighbours, search, looking inside a selection, and Rows and sweep."""

import re
import threading

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.test_explore import choose, settled
from browser.waiting import expect
from reseed.study import Study
from reseed.web.layout import search
from reseed.web.state import visit as visit_module
from reseed.web.state.hub import Hub
from samples import blobs, messages

VECTORS, GROUPS = blobs([100, 80, 60])
MARKUP = "<img src=x onerror=alert(1)>"
TEXTS = [f"{text} #{row}" for row, text in enumerate(messages(GROUPS))]
TEXTS[1] = MARKUP
INTENTS = np.array(["rate", "pin", "refund"], object)[GROUPS]
INTENTS[:100:2] = "fx"
COLUMNS = pd.DataFrame(
    {
        "intent": INTENTS,
        "a.b": np.arange(240) * 10,
        "team": np.array(["zed", "  ", "amy"])[GROUPS],
        "class": np.where(np.arange(240) == 0, np.nan, GROUPS + 1),
    }
)
SPACE = reseed.Space(VECTORS, TEXTS, COLUMNS)
SWEEP = "#v=2&perplexities=[8,20]&seeds=[0,1,2]"
SELECTION = "probe.view.get().selection"
MIDDLE = """(point) => {
  const { plot: { frame }, picture: { map } = {} } = probe.map();
  if (!frame) return false;
  const [x, y] = [frame.toX(map.x[point]), frame.toY(map.y[point])];
  return Math.hypot(x - frame.width / 2, y - frame.height / 2) < 2;
}"""
SCALE = "Math.round(probe.map().plot.frame.toX(1) - probe.map().plot.frame.toX(0))"


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(SPACE))


def cell(page, index, column="own-0"):
    return page.locator(f"#rows .ag-row[row-index='{index}'] [col-id='{column}']")


def find(page, text):
    page.get_by_label("Find a label").fill(text)
    page.keyboard.press("Enter")


def settings(page, kind=None):
    page.click("#data-menu summary")
    page.get_by_text("Rows and sweep…").click()
    expect(page.locator("#settings-seeds")).not_to_have_value("")
    if kind:
        page.locator("#settings-kind").get_by_text(kind).click()


def test_the_table_pages_sorts_filters_and_selects_on_the_map(visit, own):
    page = settled(visit(SWEEP, at=own))
    assert page.evaluate("typeof dash_ag_grid") == "undefined"
    page.get_by_role("button", name="Rows (240)").click()
    expect(cell(page, 1)).to_have_text(MARKUP)
    cell(page, 1).hover()
    page.mouse.wheel(0, 50_000)
    page.wait_for_function("document.querySelector('#rows .ag-row[row-index=\"239\"] [col-id=own-0]')")
    expect(cell(page, 239)).to_have_text(TEXTS[239])
    page.locator(".ag-header-cell[col-id=own-1] .ag-header-cell-text").click()
    expect(cell(page, 0, "own-1")).to_have_text("fx")
    page.locator(".ag-header-cell[col-id=own-1] .ag-header-cell-filter-button").click()
    page.locator(".ag-filter input").first.fill("REF")
    page.get_by_role("button", name="Select these 60").click()
    expect(page.locator("#evidence .verdict")).to_contain_text("Distinct")
    assert page.evaluate(SELECTION) == list(range(180, 240))
    page.locator(".ag-header-cell[col-id=own-1] .ag-header-cell-filter-button").click()
    page.locator(".ag-filter input").first.fill("REF")  # which the next selection must not inherit
    expect(page.locator("#rows-status")).to_have_text("Passing the filters: 60")
    page.locator(".entry > .cluster", has_text="pin").first.click()
    expect(page.locator("#rows-tab")).to_have_text("Rows (80 selected)")
    expect(cell(page, 0)).to_have_text(TEXTS[100])


def test_a_row_opens_its_true_neighbours_and_ticked_rows_are_tagged(revisit, own):
    page = settled(revisit(f"{SWEEP}&table=true", at=own))
    cell(page, 2).click()
    nearest = [label for label, _ in SPACE.neighbors(TEXTS[2])]
    expect(page.locator(".nearest button")).to_contain_text(nearest)
    page.reload()
    expect(page.locator(".row-card h2")).to_have_text(TEXTS[2])
    for index in (0, 3):
        page.locator(f"#rows .ag-row[row-index='{index}'] input").check()
    page.get_by_role("button", name="Name these…").click()
    expect(page.get_by_label("Name for 2 selected rows")).to_be_visible()
    page.get_by_label("Add tags").fill("<b>check")
    page.keyboard.press("Enter")
    expect(cell(page, 1, "my-tags")).to_have_text("<b>check")
    expect(cell(page, 1)).to_have_text(TEXTS[3])


def test_ticks_and_the_scroll_outlast_a_column_that_arrives_late(visit, start_server, monkeypatch):
    gathered, consensus = threading.Event(), Study.consensus
    monkeypatch.setattr(Study, "consensus", lambda *given: gathered.wait(180) and consensus(*given))
    page = visit(f"{SWEEP}&table=true", at=start_server(Hub(SPACE)))
    page.locator("#rows .ag-row[row-index='0'] input").check()
    page.mouse.wheel(0, 50_000)
    page.locator("#rows .ag-row[row-index='239'] input").check()
    expect(cell(page, 239, "kind")).to_have_text("")
    gathered.set()
    expect(cell(page, 239, "kind")).to_have_text("distinct")
    page.get_by_role("button", name="Select these 2", exact=True).click()
    assert page.evaluate(SELECTION) == [0, 239]


def test_a_row_cannot_be_ticked_until_it_has_come(visit, own):
    page, held = settled(visit(SWEEP, at=own)), []
    page.route("**/rows/page", lambda route: held.append(route))
    box = page.locator("#rows .ag-row[row-index='0'] input")
    with page.expect_request("**/rows/page"):
        page.get_by_role("button", name="Rows (240)").click()
    expect(box).to_have_count(1)
    expect(box).to_be_hidden()
    page.unroute("**/rows/page")  # which lets those that are held go on
    box.check()
    expect(page.locator("#rows-select")).to_have_text("Select this row")


def test_rows_that_failed_to_come_are_asked_for_when_the_server_is_back(revisit, own):
    page = settled(revisit(f"{SWEEP}&table=true", at=own, refusals=True))
    page.locator("#rows .ag-row[row-index='0'] input").check()
    page.context.set_offline(True)
    page.mouse.wheel(0, 50_000)
    expect(page.locator("#away")).to_be_visible()
    page.context.set_offline(False)
    expect(cell(page, 239)).to_have_text(TEXTS[239])
    expect(page.locator("#rows-select")).to_have_text("Select this row")


def test_a_filter_that_cannot_be_selected_says_so_and_stays(revisit, own):
    page = settled(revisit(f"{SWEEP}&table=true", at=own, refusals=True))
    expect(cell(page, 1)).to_have_text(MARKUP)
    page.locator(".ag-header-cell[col-id=own-1] .ag-header-cell-filter-button").click()
    page.locator(".ag-filter input").first.fill("REF")
    page.route("**/rows/passing", lambda route: route.fulfill(status=502), times=1)
    page.get_by_role("button", name="Select these 60").click()
    expect(page.locator("#toast")).to_contain_text("failed (502)")
    page.get_by_role("button", name="Select these 60").click()
    page.wait_for_function(f"{SELECTION}?.length === 60")


def test_a_match_is_zoomed_to_and_shown_with_its_neighbours(revisit, own):
    page = settled(revisit(SWEEP, at=own))
    whole = page.evaluate(SCALE)
    find(page, "#123")
    expect(page.locator(".row-card h2")).to_have_text(TEXTS[123])
    expect(page.locator(".row-card .verdict").first).to_contain_text("Distinct")
    expect(page.locator(".nearest li")).to_have_count(10)
    expect(page.locator("#evidence .verdict")).to_be_hidden()
    page.wait_for_function(MIDDLE, arg=123)
    assert page.evaluate(SCALE) > 2 * whole
    page.click("[data-run='8/1']")
    settled(page, "t-SNE, perplexity 8, seed 1").wait_for_function(MIDDLE, arg=123)


def test_enter_after_back_finds_the_text_and_not_an_old_row_number(revisit, own, monkeypatch):
    monkeypatch.setattr(search, "NEIGHBORHOOD", 70)
    page = settled(revisit(f'{SWEEP}&subset={{"count":70}}', at=own))
    find(page, "#123")
    expect(page.locator("#showing")).to_contain_text(f"nearest to “{TEXTS[123][:20]}")
    expect(page.locator(".row-card h2")).to_have_text(TEXTS[123])
    nearest = SPACE.neighbors(TEXTS[123])[0][0]
    find(page, nearest)
    expect(page.locator(".row-card h2")).to_have_text(nearest)
    page.go_back()
    page.go_back()
    page.get_by_label("Find a label").press("Enter")
    expect(page.locator("#showing")).to_contain_text(f"nearest to “{nearest[:20]}")
    expect(page.locator(".row-card h2")).to_have_text(nearest)


def test_search_covers_columns_and_outlasts_a_slow_start_and_a_lost_server(visit, own, monkeypatch):
    opened, open_view = threading.Event(), visit_module.open_view
    monkeypatch.setattr(visit_module, "open_view", lambda *given: opened.wait(60) and open_view(*given))
    page = visit(SWEEP, at=own, refusals=True)
    find(page, "#123")
    expect(page.locator("#showing")).to_be_empty()
    opened.set()
    expect(page.locator(".row-card h2")).to_have_text(TEXTS[123])
    find(page, "amy")
    page.wait_for_function(f"{SELECTION}.length === 60")
    page.get_by_label("Find a label").fill("blocked")
    page.get_by_role("option", name="Select all 80 matches").click()
    expect(page.locator("#evidence .origin")).to_contain_text("Picked by “blocked”")
    page.context.set_offline(True)
    find(page, "#201")
    expect(page.locator("#away")).to_be_visible()
    expect(page.locator("#matches")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.locator("#matches")).to_contain_text(TEXTS[201])
    assert len(page.evaluate(SELECTION)) == 80


def test_a_link_keeps_the_zoom_and_the_open_tab(visit, own):
    page = settled(visit(SWEEP, at=own, plotly=True))
    page.locator(".entry > .cluster").first.click()
    page.get_by_role("button", name="What it is").click()
    whole = page.evaluate(SCALE)
    page.mouse.move(*page.evaluate("probe.spot('map', 0)"))
    page.mouse.wheel(0, -300)
    page.wait_for_url(re.compile("zoom="))
    spot = page.evaluate("probe.spot('map', 0)")
    page.reload()
    settled(page)
    expect(page.locator(".about")).to_be_visible()
    assert page.evaluate(SCALE) > whole
    assert page.evaluate("probe.spot('map', 0)") == pytest.approx(spot, abs=1)
    page.get_by_role("button", name="Show the whole map").click()
    page.wait_for_function(f"{SCALE} === {whole} && !location.hash.includes('zoom')")


def test_map_only_these_has_a_way_back(revisit, own):
    page = settled(revisit(f"{SWEEP}&table=true", at=own))
    page.locator(".entry > .cluster", has_text="pin").first.click()
    page.get_by_role("button", name="Map only these").click()
    expect(page.locator("#showing")).to_contain_text("80 of 240")
    expect(settled(page).locator(".consensus .distinct")).to_have_count(0)
    expect(cell(page, 0)).to_have_text(TEXTS[100])
    page.get_by_role("button", name="All 240").click()
    expect(page.locator("#evidence .verdict")).to_contain_text("Distinct")
    assert page.evaluate(SELECTION) == list(range(100, 180))


def color_of(chip):
    return chip.evaluate("(chip) => getComputedStyle(chip).backgroundColor")


def test_labels_to_merge_are_listed_and_compared(revisit, own):
    page = settled(revisit(SWEEP, at=own))
    page.click("#data-menu summary")
    page.get_by_role("button", name="Judge my labels…").click()
    page.get_by_label("Column to judge").select_option("intent")
    page.locator(".labels li p").get_by_role("button", name="rate", exact=True).click()
    expect(page.locator(".versus > p").first).to_contain_text("no clear gap separates “fx” from “rate”")
    page.click("#data-menu summary")
    page.get_by_role("button", name="Wrong labels and copies…").click()
    page.get_by_label("Look for").select_option(label="Wrong labels in “intent”")
    page.get_by_role("button", name="Select all").click()
    expect(cell(page, 0, "suggested")).to_have_text(re.compile("fx|rate"))
    page.get_by_role("button", name="Hide Suggested").click()
    expect(cell(page, 0, "suggested")).to_have_count(0)


def test_the_dialog_shows_a_shrunk_sweep_and_reads_only_what_it_shows(revisit, own):
    page = settled(revisit('#v=2&seeds=[0,1]&subset={"count":30}', at=own))
    settings(page)
    expect(page.locator("#settings-perplexities")).to_have_value(re.compile(r" 9$"))
    page.fill("#settings-count", "many")
    page.locator("#settings-kind").get_by_text("A list of labels").click()
    page.fill("#settings-words", "\n".join(TEXTS[:12]))
    page.locator("#settings-metric input:checked").press("Enter")
    expect(page.locator("#showing")).to_contain_text("12 of 240")
    settings(page)
    expect(page.locator("#settings-perplexities")).not_to_have_value(re.compile(r" 9$"))
    page.locator("#settings-kind").get_by_text("The first").click()
    page.fill("#settings-count", "1,000")
    page.keyboard.press("Enter")
    expect(page.locator("#showing")).to_contain_text("240 of 240")
    expect(page.locator(".thumbnail")).to_have_count(10)


def test_a_filter_lists_whole_numbers_and_forgets_the_last_column(revisit, own):
    page = settled(revisit(SWEEP, at=own))
    settings(page, "A filter")
    page.locator("#settings-values").get_by_text("pin").click()
    choose(page, "#settings-column", "class")
    expect(page.locator("#settings-values label")).to_have_text(["1", "2", "3"])
    page.locator("#settings-values").get_by_text("1").click()
    page.click("#settings-apply")
    expect(page.locator("#showing")).to_contain_text(re.compile("99 of 240 rows.*class = 1 ·"))


def test_a_move_is_not_undone_when_the_one_before_it_reaches_the_link(revisit, own):
    moved, later = settled(revisit(SWEEP, at=own, plotly=True)).evaluate("""() => new Promise((done) => {
      const { plot } = probe.map();
      const stop = probe.view.changed.on(() => {
        stop();
        plot.pan([0.1, 0]);
        const moved = probe.spot("map", 0);
        requestAnimationFrame(() => done([moved, probe.spot("map", 0)]));
      });
      plot.zoom(2);
    })""")
    assert later == pytest.approx(moved, abs=1)


def test_a_label_has_one_colour_and_blank_cells_are_no_label(revisit, own):
    page = settled(revisit(f"{SWEEP}&color=column:team", at=own))
    legend = page.locator("#map .legend button")
    expect(legend).to_have_text(["amy", "zed", "missing"])
    amy = color_of(legend.first.locator(".chip"))
    expect(page.locator(".cluster", has_text="refund").locator(".chip").first).to_have_css(
        "background-color", amy
    )
    points, strip = (page.locator(f"#map > {part}").bounding_box() for part in (".points", ".legend"))
    assert points["y"] + points["height"] <= strip["y"] + 1
