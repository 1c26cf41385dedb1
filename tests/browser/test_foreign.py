"""A map made elsewhere, on the Explore page."""

import re

import pandas as pd
import pytest

import reseed
from browser.test_explore import from_menu
from browser.waiting import expect
from reseed.web.state.hub import Hub
from samples import blobs, figure_of

VECTORS, GROUPS = blobs([110, 110, 110])
WORDS = [f"word{row}" for row in range(len(VECTORS))]
XY = figure_of(GROUPS)
SPACE = reseed.Space(VECTORS, WORDS, pd.DataFrame(XY, columns=["umap_1", "umap_2"]))
QUICK = "#v=2&perplexities=[10,30]&seeds=[0,1,2]"


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(SPACE))


def send(page, name, table):
    if not page.locator("#foreign").is_visible():
        from_menu(page, "Judge a map made elsewhere")
    with page.expect_file_chooser() as chooser:
        page.click("#foreign-choose")
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": table.to_csv().encode()})


def showing(page, caption, trusted):
    expect(page.locator("#map .caption")).to_have_text(re.compile(f"^{caption}"))
    expect(page.locator("#clusters h1")).to_have_text("3 distinct")
    if caption.startswith("t-SNE"):
        expect(page.locator(".cluster.trusted")).to_have_count(trusted)
    else:
        expect(page.locator("#clusters .own")).to_contain_text(re.compile(f"^{trusted} of"))


def test_an_uploaded_map_is_judged_linked_to_the_grid_and_kept_in_the_address(visit, own, start_server):
    page = visit(QUICK, at=own, refusals=True)
    send(page, "short.csv", pd.DataFrame(XY[1:], columns=["x", "y"]))
    expect(page.locator("#foreign-status")).to_contain_text("330 vectors, but 329 points")
    send(page, "<b>fig.csv", pd.DataFrame(XY, WORDS, ["x", "y"]).iloc[:19:-1])
    showing(page, "<b>fig.csv, paired by label", 2)
    expect(page.locator("#showing")).to_contain_text("310 of 330")
    page.locator(".cluster.flagged").first.click()
    expect(page.locator("#grid .badge", has_text="%")).to_have_count(6)

    page.click("[data-run='10/1']")
    showing(page, "t-SNE, perplexity 10, seed 1", 3)
    page.locator("#method").get_by_text("Opened map").click()
    expect(page.locator("#map .caption")).to_contain_text("<b>fig.csv")

    forgetful = start_server(Hub(SPACE, keep_files=False))
    later = visit(page.url.removeprefix(own.url), at=forgetful, refusals=True)
    expect(later.locator("#notes")).to_contain_text("no longer has the map")
    send(later, "<b>fig.csv", pd.DataFrame(XY, WORDS, ["x", "y"]).iloc[:19:-1])
    showing(later, "<b>fig.csv", 2)
    expect(later.locator("[data-tab=members]")).to_have_text("55 members")
    from_menu(later, "Judge a map made elsewhere")
    later.get_by_role("button", name="Close the open map").click()
    showing(later, "t-SNE", 3)
    assert "map=" not in later.url
