"""Reading a file again, finding it after a restart, and the dialogs' keys and words."""

import threading

import numpy as np
import pytest

import reseed
from browser.test_explore import labels_of, settled
from browser.test_names import SWEEP, TABLE, VECTORS
from browser.test_open import choose
from browser.waiting import expect
from reseed.present.contract.keys import fragment
from reseed.web.layout import export_dialog
from reseed.web.state.hub import Hub
from tabs import tab_on, view_of

SMALL = reseed.Space(VECTORS[:12])
MENU = "JSON.parse(localStorage['reseed-recent']).map(({ label }) => label)"


@pytest.fixture(scope="module")
def small(start_server):
    return start_server(Hub(SMALL))


@pytest.fixture
def page(revisit, small):
    page = revisit(at=small, refusals=True)
    expect(page.locator("#showing")).to_contain_text("12 of 12")
    return page


@pytest.fixture
def opened(page, tmp_path):
    TABLE.to_csv(tmp_path / "items.csv", index=False)
    choose(page, tmp_path / "items.csv")
    expect(page.locator("#showing")).to_contain_text("120 of 120")
    page.evaluate("(sweep) => probe.view.set(sweep)", SWEEP)
    return page


def read_again(page):
    with page.expect_response("**/carry"):
        page.get_by_role("button", name="Read again").click()
    expect(page.locator("#reading-facts:not([aria-busy]) .done")).to_be_visible()


def untick(page, *columns):
    page.get_by_role("button", name="How it was read").click()
    for column in columns:
        page.get_by_label(column, exact=True).uncheck()


def test_a_link_opens_after_a_restart_with_its_corrections_until_the_file_is_removed(
    opened, visit, start_server
):
    chosen = {"color": "column:label", "selection": [1, 2, 3]}
    opened.evaluate("(chosen) => probe.view.set(chosen)", chosen)
    untick(opened, "v4")
    read_again(opened)
    assert opened.evaluate("probe.view.get()").items() >= (chosen | SWEEP).items()
    link = "#" + opened.url.partition("#")[2]
    later = visit(link, at=start_server(Hub(SMALL)), refusals=True)
    expect(later.locator("#showing")).to_contain_text("4-d")
    untick(later, "v3")
    read_again(later)
    expect(later.locator("#showing")).to_contain_text("3-d")
    later.keyboard.press("Escape")
    later.get_by_role("button", name="Open file").click()
    expect(later.locator("#recent-files li")).to_have_count(1)
    later.locator("#recent-files .file").click()
    expect(later.locator("#toast")).to_contain_text("120 rows of 3 numbers")
    later.get_by_role("button", name="Open file").click()
    later.get_by_role("button", name="Remove items.csv").click()
    expect(later.locator("#recent-files")).to_be_empty()
    assert later.evaluate(MENU) == []
    assert "no longer has the data" in tab_on(Hub(SMALL), **view_of(link)).text("showing", "notes")


def test_the_form_sends_what_it_shows_through_an_escape_a_refusal_and_a_lost_choice(page, tmp_path):
    TABLE.drop(columns="text").assign(label="kind").head(20).to_csv(tmp_path / "numbers.csv", index=False)
    choose(page, tmp_path / "numbers.csv")
    expect(page.locator("#showing")).to_contain_text("20 of 20")
    untick(page, "v3")
    page.get_by_label("Preparation").select_option('"standardize"')
    page.keyboard.press("Escape")
    untick(page, "v4")
    expect(page.get_by_label("v3", exact=True)).to_be_checked()
    expect(page.get_by_label("Preparation")).to_have_value('"none"')
    page.get_by_label("Preparation").select_option('"standardize"')
    read_again(page)
    expect(page.locator("#reading dl")).to_contain_text("The 4 columns are standardised")

    page.get_by_label("Separator").select_option(label="semicolon")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#reading-refusal .notice")).to_be_visible()
    expect(page.locator("#reading .done")).to_have_count(0)
    page.get_by_label("Separator").select_option(label="comma")
    page.get_by_label("Encoding").fill("cp1252")
    with page.expect_response("**/carry"):
        page.keyboard.press("Enter")
    expect(page.locator("#reading .field", has_text="Encoding")).to_contain_text("your choice")
    expect(page.get_by_label("v4", exact=True)).not_to_be_checked()
    expect(page.locator("#reading .notice")).to_have_count(0)

    for column in ("v0", "v1", "v2", "v3"):
        page.get_by_label(column, exact=True).uncheck()
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#reading-refusal")).to_contain_text("at least one of the “Vector columns”")
    expect(page.locator("#reading .done")).to_have_count(0)
    for column in ("v0", "v1", "v2", "v3"):
        page.get_by_label(column, exact=True).check()
    page.get_by_label("First row").select_option("false")
    page.get_by_label("First row").press("Enter")
    expect(page.locator("#reading .notice")).to_contain_text("your choice of “Vector columns”")


def test_no_two_entries_of_the_menu_read_alike(page, tmp_path):
    np.save(tmp_path / "a.npy", VECTORS[:14])
    for word, name in ("p", "one.txt"), ("q", "two.txt"), ("r", "two.txt"):
        (tmp_path / name).write_text("\n".join(f"{word}{i}" for i in range(14)))
        choose(page, [tmp_path / "a.npy", tmp_path / name])
        expect(page.locator("#open")).to_be_hidden()
    assert page.evaluate(MENU) == ["a.npy + two.txt (2)", "a.npy + two.txt", "a.npy + one.txt"]
    page.get_by_role("button", name="Open file").click()
    expect(page.locator("#recent-files li")).to_have_count(3)


def test_enter_chooses_files_and_exports_the_report(page):
    page.get_by_role("button", name="Open file").click()
    page.on("filechooser", lambda chooser: None)  # Playwright takes a moment to start listening
    expect(page.get_by_role("button", name="Choose files…")).to_be_focused()
    with page.expect_file_chooser():
        page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    settled(page).click("#export-button")
    expect(page.get_by_role("button", name="Report as HTML")).to_be_focused()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename.endswith("report.html")


def test_exports_asked_for_while_others_are_made_all_arrive(visit, small, monkeypatch):
    make, go, names = export_dialog.exported, threading.Event(), []
    monkeypatch.setattr(export_dialog, "exported", lambda *what: go.wait(120) and make(*what))
    page = settled(visit(fragment({"seeds": [0, 1, 2]}), at=small, refusals=True))
    page.on("download", lambda download: names.append(download.suggested_filename.rpartition("-")[2]))
    page.click("#export-button")
    for name in ("Table as CSV", "Table as CSV", "Verdicts as CSV", "Coordinates as CSV"):
        page.get_by_role("button", name=name).click()
    expect(page.locator("#export-status")).to_contain_text("Waiting for other exports")
    page.keyboard.press("Escape")
    expect(page.locator("#toast")).to_contain_text("Waiting for other exports")
    go.set()
    while len(names) < 3:
        page.wait_for_event("download")
    assert sorted(names) == ["coordinates.csv", "table.csv", "verdicts.csv"]


@pytest.mark.parametrize("dropped", ["run/vectors.csv", "run"])
def test_a_file_or_a_folder_is_dropped_through_the_browsers_own_drag(page, tmp_path, dropped):
    (tmp_path / "run" / "inner").mkdir(parents=True)
    np.savetxt(tmp_path / "run" / "vectors.csv", VECTORS[:16], delimiter=",")
    (tmp_path / "run" / "inner" / "labels.txt").write_text("\n".join(TABLE.text[:16]))
    (tmp_path / "run" / ".DS_Store").write_bytes(b"\0")
    browser, data = page.context.new_cdp_session(page), {"items": [], "dragOperationsMask": 1}

    def drag(step):
        files = {"files": [str(tmp_path / dropped)]}
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 400, "data": data | files})

    drag("dragEnter")
    drag("dragOver")
    expect(page.locator("#drop-veil")).to_be_visible()
    drag("drop")
    expect(page.locator("#showing")).to_contain_text("16 of 16")
    expect(page.locator("#drop-veil")).to_be_hidden()
    if dropped == "run":
        assert labels_of(page) == TABLE.text[:16].tolist()
