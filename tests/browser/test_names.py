"""Naming, tagging and taking the work away, in the browser."""

import pandas as pd
import pytest

import reseed
from browser.test_explore import settled
from browser.test_export import download
from browser.waiting import expect
from reseed.names.store import NameStore
from reseed.present.contract.keys import fragment
from reseed.web.state.hub import Hub
from samples import blobs, messages

VECTORS, GROUPS = blobs([50, 40, 30], dimensions=5)
TABLE = pd.DataFrame(
    {
        "text": [f"{text} {i}" for i, text in enumerate(messages(GROUPS))],
        "label": [f"kind {g}" for g in GROUPS],
    }
).join(pd.DataFrame(VECTORS).add_prefix("v"))
SWEEP = {"perplexities": [8, 20], "seeds": [0, 1]}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(reseed.Space(VECTORS, TABLE.text.tolist(), TABLE[["label"]])))


def open_names(page):
    page.locator("#clusters .cluster").first.click()
    page.get_by_role("button", name="Name…").click()
    expect(page.get_by_label("Name for")).to_be_focused()


def name_first_cluster(page, name, **more):
    open_names(page)
    page.get_by_label("Add tags").fill(more.get("tags", ""))
    page.locator("#names textarea").fill(more.get("note", ""))
    page.get_by_label("Name for").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#names")).to_be_hidden()
    expect(page.locator("#clusters .cluster").first).to_contain_text(name)


def test_a_name_shows_everywhere_as_text_and_outlives_the_seed_until_it_is_undone(revisit, own, offline):
    page = settled(revisit(fragment(SWEEP), at=own))
    name_first_cluster(page, MARKUP, tags="<b>check</b>", note="A <i>note</i>")
    for text in (MARKUP, "<b>check</b>", "A <i>note</i>"):
        expect(page.locator("#verdict")).to_contain_text(text)
    page.wait_for_function(
        "(name) => probe.map().picture.clusters?.some((one) => one.name === name)", arg=MARKUP
    )
    page.click("[data-run='8/1']")
    expect(settled(page, "t-SNE, perplexity 8, seed 1").locator("#clusters")).to_contain_text(MARKUP)
    page.click("#export-button")
    page.get_by_label("Your notes and tags").check()
    report = offline(download(page, "Report as HTML"))
    expect(report.locator(".summary")).to_contain_text(MARKUP)
    report.click("#evidence > summary")
    report.locator(".own.tag").click()
    expect(report.locator("#verdict")).to_contain_text("A <i>note</i>")

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.locator("#clusters")).not_to_contain_text(MARKUP)


def test_two_tabs_follow_each_other_and_do_not_overwrite(visit, own):
    page = settled(visit(fragment(SWEEP), at=own, refusals=True))
    other = page.context.new_page()
    other.goto(page.url)
    open_names(other)
    other.get_by_label("Name for").fill("Second")
    name_first_cluster(page, "First")
    other.get_by_role("button", name="Save").click()
    expect(other.locator("#names-status")).to_contain_text("changed this name to “First”")
    expect(other.get_by_label("Name for")).to_have_value("Second")
    expect(other.locator("#names .own-all")).to_contain_text("First")
    other.get_by_role("button", name="Save").click()
    expect(page.locator("#clusters .cluster").first).to_contain_text("Second")


def test_exported_names_are_loaded_again(visit, own, tmp_path):
    page = settled(
        visit(fragment(SWEEP), at=own, viewport={"width": 1280, "height": 720}, color_scheme="dark")
    )
    name_first_cluster(page, "Rates", note="Checked")
    page.get_by_role("button", name="1 name, 1 note…").click()
    with page.expect_download() as saved:
        page.locator("#names").get_by_role("button", name="Export").click()
    saved.value.save_as(tmp_path / "names.json")
    page.get_by_role("button", name="Remove the name Rates").click()
    expect(page.locator("#clusters")).not_to_contain_text("Rates")
    expect(page.get_by_label("Name for")).to_have_value("")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a names file…").click()
    chooser.value.set_files(tmp_path / "names.json")
    expect(page.locator("#clusters")).to_contain_text("Rates")
    expect(page.locator("#names textarea")).to_have_value("Checked")


def test_changes_made_while_a_save_is_under_way_are_all_saved(revisit, own):
    page = revisit(fragment(SWEEP | {"selection": "AQID", "method": "pca"}), at=own)
    expect(page.locator("#map .caption")).to_contain_text("PCA")
    page.evaluate("reseed.apply({ opens: 'names' })")
    expect(page.get_by_label("Name for")).to_be_visible()
    page.evaluate(
        """() => {
          const form = document.querySelector("form.naming");
          for (const [name, tags] of [["First", "a"], ["Second", "b"], ["Second", "b"]]) {
            [form.elements.name.value, form.elements.tags.value] = [name, tags];
            form.requestSubmit();
          }
        }"""
    )
    expect(page.locator("#names")).to_be_hidden()
    names = NameStore().read(own.hub.spaces.get(own.hub.spaces.default))
    assert (sorted(mark.title for mark in names.marks), len(names.steps)) == (["Second", "a", "b"], 2)
