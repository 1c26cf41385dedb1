"""A map made elsewhere, on the Explore page."""

import re
from types import SimpleNamespace

import numpy as np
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
    ragged = pd.DataFrame(XY, columns=["x", "y"]).to_csv().replace("\n5,", "\n5,1,2,")
    send(page, "ragged.csv", SimpleNamespace(to_csv=lambda: ragged))
    expect(page.locator("#foreign-status")).to_contain_text("In the map ragged.csv")
    expect(page.locator("#foreign-status")).not_to_contain_text("option")
    send(page, "<b>fig.csv", pd.DataFrame(XY, WORDS, ["x", "y"]).iloc[:19:-1])
    showing(page, "<b>fig.csv, paired by label", 2)
    expect(page.locator("#showing")).to_contain_text("310 of 330")
    page.locator(".cluster.flagged").first.click()
    expect(page.locator("#grid .badge", has_text="%")).to_have_count(6)

    page.click("[data-run='10/1']")
    showing(page, "t-SNE, perplexity 10, seed 1", 3)
    page.locator("#method").get_by_text("Opened map").click()
    friend = visit(page.url.removeprefix(own.url), at=own)
    showing(friend, "<b>fig.csv", 2)
    expect(friend.locator("[data-tab=members]")).to_have_text("55 members")
    friend.locator("#method").get_by_text("t-SNE").click()
    showing(friend, "t-SNE, perplexity 30, seed 0", 3)

    forgetful = start_server(Hub(SPACE, keep_files=False))
    later = visit(page.url.removeprefix(own.url), at=forgetful, refusals=True)
    expect(later.locator("#notes")).to_contain_text("no longer has the map")
    send(later, "<b>fig.csv", pd.DataFrame(XY, WORDS, ["x", "y"]).iloc[:19:-1])
    showing(later, "<b>fig.csv", 2)


def test_a_wrongly_ordered_map_carries_a_warning(visit, own):
    page = visit(QUICK, at=own)
    send(page, "mixed.csv", pd.DataFrame(np.random.default_rng(0).permutation(XY)))
    showing(page, "mixed.csv, paired by order", 0)
    expect(page.locator("#notes")).to_contain_text("look unrelated")


def test_without_uploads_only_the_datas_own_maps_open(visit, start_server):
    page = visit(QUICK, at=start_server(Hub(SPACE, uploads=False)))
    from_menu(page, "Judge a map made elsewhere")
    expect(page.locator("#foreign")).to_contain_text("takes no uploads")
    expect(page.locator("#foreign-choose")).to_be_hidden()
    page.get_by_role("button", name="umap_1,umap_2").click()
    showing(page, "umap_1, umap_2", 2)
    from_menu(page, "Judge a map made elsewhere")
    page.get_by_role("button", name="Close the open map").click()
    showing(page, "t-SNE", 3)
    assert "map=" not in page.url
