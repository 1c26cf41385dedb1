"""The address holds the whole view. The literal links here were given out, and must open for ever."""

import re

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.test_explore import settled
from browser.test_open import choose
from browser.waiting import expect
from linked_files import BY_KEY, LINES
from reseed.present.contract.keys import fragment
from reseed.present.packing import pack_rows, unpack_rows
from reseed.web.state.hub import Hub
from samples import blobs, figure_of
from stored.test_release import CASES, STORED

VECTORS, GROUPS = blobs([60, 60, 60])
COLUMNS = pd.DataFrame(figure_of(GROUPS), columns=["x", "y"]).assign(**{"a & b=é#": GROUPS})
SWEEP = "perplexities=%5B5%2C12.5%5D&seeds=%5B3%2C7%5D"
# What a visitor sees of the view.
SEEN = """() => [
  ...["#map .caption", "#showing", "#color", "#clusters h1", "[data-tab=members]"].map(
    (part) => document.querySelector(part).textContent),
  document.querySelectorAll(".thumbnail").length,
  probe.map().picture.selection.join(),
]"""


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(reseed.Space(VECTORS, None, COLUMNS)))


def seen(page):
    settled(page, "")
    expect(page.locator("#evidence .verdict")).not_to_contain_text("Checking")
    expect(page.locator("main [aria-busy]:not(dialog *)")).to_have_count(0)
    return page.evaluate(SEEN)


@pytest.mark.parametrize(
    ("link", "caption", "showing", "color"),
    [
        (
            "subset=%7B%22kind%22%3A%22sample%22%2C%22count%22%3A150%2C%22seed%22%3A2%7D&metric=euclidean"
            "&method=tsne&perplexity=12.5&seed=7&color=column%3Aa+%26+b%3D%C3%A9%23",
            "t-SNE, perplexity 12.5, seed 7",
            re.compile("150 of 180 rows.*a sample, seed 2 · 12-d · Euclidean"),
            "a & b=é#",
        ),
        ("data=noise&method=pca&color=cluster", "PCA", "500 of 500", "Cluster"),
        ("map=x%2Cy", "x, y, paired by order", "180 of 180", "Verdict"),
    ],
)
def test_version_1_links_open_whole(revisit, own, link, caption, showing, color):
    page = revisit(f"#v=1&{SWEEP}&{link}&selection=AQKCAQ", at=own)
    for part, text in {"#map .caption": caption, "#showing": showing, "#color": color}.items():
        expect(page.locator(part)).to_contain_text(text)
    assert seen(page)[-2:] == [4, "1,3,133"]


def test_what_was_chosen_survives_reload_back_forward_and_pasting(revisit, visit, own):
    page = revisit(f"#v=1&{SWEEP}", at=own)
    page.click("#data-menu summary")
    page.get_by_text("Rows and sweep…").click()
    expect(page.locator("#settings-count")).to_have_value("180")
    page.fill("#settings-count", "130")
    page.click("#settings-apply")
    expect(page.locator("#showing")).to_contain_text("130 of 180")
    page.click("#color")
    page.get_by_role("option", name="a & b").click()
    page.locator("#map .legend button").first.click()
    before = seen(page)
    page.click("[data-run='5/7']")
    expect(page.locator("#map .caption")).to_have_text("t-SNE, perplexity 5, seed 7")
    after, link = seen(page), page.url
    for go, view in ((page.go_back, before), (page.go_forward, after), (page.reload, after)):
        go()
        expect(page.locator("#map .caption")).to_have_text(view[0])
        expect(page.locator("#color")).to_have_text(view[2])
        assert seen(page) == view
    other = visit(f"#v=1&{SWEEP}&subset={{%22count%22:60}}", at=own)
    expect(other.locator("#showing")).to_contain_text("60 of 180")
    other.goto(link)  # as if pasted into the open tab, which loads no new document
    expect(other.locator("#color")).to_have_text(after[2])
    assert seen(other) == after


def test_a_selection_of_most_of_the_largest_map_fits_in_the_address(visit, own):
    rows = np.flatnonzero(np.random.default_rng(0).random(200_000) < 0.9).tolist()
    page = visit(f"#v=1&{SWEEP}", at=own)
    expect(page.locator("#showing")).to_contain_text("180 of 180")
    page.evaluate("(rows) => probe.view.set({ selection: JSON.parse(rows) })", str(rows))
    page.reload()
    expect(page.locator("#showing")).to_contain_text("180 of 180")
    assert page.evaluate("probe.view.get().selection.join(', ')") == str(rows)[1:-1]


def test_a_link_to_a_file_that_is_now_read_differently_opens_whole_with_that_file(revisit, own, tmp_path):
    key = next(key for key, files in BY_KEY.items() if "glove.txt" in files)
    (tmp_path / "glove.txt").write_text(LINES)
    page = revisit(f"#v=1&data={key}&seeds=[0,1]&selection=AQID", at=own, refusals=True)
    expect(page.locator("#notes")).to_contain_text("open the file again")
    choose(page, tmp_path / "glove.txt")
    expect(page.locator("[data-tab=members]")).to_have_text("3 members")
    assert key in page.url


def test_share_leaves_the_view_as_it_is_and_sends_all_of_it(visit, own):
    inside = [{"name": "a part", "rows": pack_rows(np.arange(60, 180))}]
    view = {"seeds": [0, 1], "inside": inside, "selection": "AQID", "row": 3, "zoom": {"map": [0, 0, 0.5]}}
    page = visit(fragment(view), at=own, permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator(".crumbs")).to_contain_text("a part")
    before = page.evaluate("[probe.view.get(), location.href]")
    page.click("#share")
    expect(page.locator("#toast")).to_contain_text("copied")
    assert page.evaluate("[probe.view.get(), location.href]") == before
    other = visit(page.evaluate("navigator.clipboard.readText()").removeprefix(own.url), at=own)
    expect(other.locator(".crumbs")).to_contain_text("a part")
    assert other.evaluate("probe.view.get()") == before[0] | {"data": own.hub.spaces.default}


def test_a_link_of_version_1_is_renumbered_once_its_file_is_there(visit, own):
    link = CASES["blanks"]["links"][1]
    address = "#v=1&" + fragment(link["view"] | {"seeds": [0, 1]}).partition("&")[2]
    page = visit(address, at=own, refusals=True)
    expect(page.locator("main")).to_contain_text("open the file again")
    assert page.url.endswith(address)
    choose(page, STORED / "files" / "birds.csv")
    for _ in range(2):  # the address that it becomes is not renumbered again
        expect(page.locator(".crumbs")).to_contain_text("b (30)")
        page.wait_for_function("probe.map().picture?.selection?.length")
        selected = page.evaluate("probe.view.get().selection.map((point) => probe.labels()[point])")
        assert selected == [link["mapped"][point] for point in unpack_rows(link["view"]["selection"])]
        assert "#v=2&" in page.url
        page.reload()
