"""A second space on Compare. It is the first one turned, with the rows of one class replaced by noise."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

from browser.waiting import expect
from reseed.space import Space
from reseed.web.state.against import STARTED_WITH
from reseed.web.state.hub import Hub

N = 160
CLASS = np.arange(N) % 4
RANDOM = np.random.default_rng(0)
OLD = RANDOM.standard_normal((N, 20)) + 9 * np.eye(20)[CLASS]
NEW = np.where((CLASS == 2)[:, None], RANDOM.normal(0, 2, (N, 20)), OLD) @ ortho_group.rvs(20, random_state=0)
TABLE = pd.DataFrame({"text": [f"<b>p{i}" for i in range(N)], "kind": [f"<i>kind {i}" for i in CLASS]})
SWEEP = "#v=2&perplexities=[10,30]&seeds=[0,1,2]"
SELECTIONS = "probe.slots().map((slot) => probe.map(slot).picture?.selection ?? null)"


def space(vectors, name):
    return Space(np.float32(vectors), list(TABLE.text), TABLE[["kind"]], name=name)


def as_file(name, table):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": table.to_parquet(index=False)}


def choose(page, button, file):
    with page.expect_file_chooser() as chooser:
        page.click(button)
    chooser.value.set_files(file)


def wait_for_selection(page, rows):
    page.wait_for_function(
        f"(rows) => JSON.stringify({SELECTIONS}) === JSON.stringify([rows, rows])", arg=rows
    )


@pytest.fixture(scope="module")
def both(start_server):
    hub = Hub(space(OLD, "<i>old"))
    STARTED_WITH[hub] = space(NEW, "<i>new")
    return start_server(hub)


@pytest.fixture
def page(revisit, both):
    page = revisit(f"compare{SWEEP}", at=both)
    expect(page.locator(".change h3")).to_have_text("Clusters: 3 kept, 1 dissolved")
    return page


def test_the_maps_face_each_other_and_show_what_changed(page):
    expect(page.locator(".compare-card footer h2:visible")).to_have_text(["<i>old", "<i>new"])
    expect(page.locator(".reseeding")).to_contain_text("differ by more than reseeding gives")
    page.wait_for_function("probe.slots().every((slot) => probe.map(slot).picture?.paint.ramp)")
    a, b = page.evaluate(
        """probe.slots().map(probe.map).map(
          ({ picture: { map, paint } }) => ({ xy: [[...map.x], [...map.y]], codes: [...paint.codes] }))"""
    )
    steps = np.array(a["codes"])
    assert a["codes"] == b["codes"]
    assert steps[CLASS == 2].mean() < 3 < 8 < steps[CLASS != 2].mean()
    ours, theirs = (np.array(one["xy"]).T - np.mean(one["xy"], axis=1) for one in (a, b))
    left, _, right = np.linalg.svd(theirs.T @ ours)
    assert left @ right == pytest.approx(np.eye(2), abs=1e-3)  # no turn brings it nearer


def test_a_fate_selects_its_rows_with_both_verdicts_and_the_link_keeps_it(page):
    page.locator("[data-fate=dissolved]").click()
    wait_for_selection(page, list(range(2, N, 4)))
    expect(page.locator("#compare-bar .verdict")).to_have_text(["✓ Distinct", re.compile("Unsupported")])
    page.locator("#compare-bar").get_by_role("button", name="Evidence").click()
    expect(page.locator("#verdict .verdict")).to_contain_text("Distinct")
    page.get_by_role("button", name="In B", exact=True).click()
    expect(page.locator("#verdict .verdict")).to_contain_text("Unsupported")
    page.reload()
    expect(page.locator("#verdict .verdict")).to_contain_text("Unsupported")
    page.get_by_role("link", name="Explore").click()  # which shows A alone
    expect(page.locator("#verdict .verdict")).to_contain_text("Distinct")


def test_rows_and_classes_point_at_the_scrambled_class(page):
    page.locator("[data-tab=rows]").click()
    expect(page.locator(".changed-rows li")).to_have_count(20)
    names = page.locator(".changed-rows header b").all_inner_texts()
    assert {int(name.removeprefix("<b>p")) % 4 for name in names} == {2}
    page.locator(".changed-rows [data-space=B]").first.hover()
    expect(page.locator("#neighbors")).to_contain_text(f"{names[0]} is nearest, in B, to")
    page.locator("[data-tab=labels]").click()
    expect(page.locator(".separations tbody tr").first).to_have_text(re.compile(r"<i>kind 2.*100%.*A$"))
    page.get_by_role("button", name="<i>kind 1").click()
    wait_for_selection(page, list(range(1, N, 4)))


def test_the_change_is_exported_and_has_a_place_in_the_report(page, offline):
    def download(name):
        with page.expect_download() as file:
            page.get_by_label(name).click()
        return file.value.path().read_bytes()

    page.click("#export-button")
    fates = json.loads(download("Fates as JSON"))
    assert (fates["format"], fates["version"], fates["b"]["source"]) == ("reseed-fates", 2, "<i>new")
    assert [one["members"] for one in fates["fates"] if one["fate"] == "dissolved"] == [list(range(2, N, 4))]
    rows = pd.read_csv(io.BytesIO(download("Neighbors as CSV")))
    assert rows.neighbors_kept[CLASS == 2].mean() < 0.2
    assert b"B: &lt;i&gt;new" in download("Spaces as SVG")
    report = offline(download("Report as HTML"))
    expect(report.locator("#change")).to_contain_text("From A, <i>old (20-d, by cosine), to B, <i>new")
    expect(report.locator("#change [data-fate=dissolved]")).to_have_count(1)
    assert report.locator("#change img").evaluate("(image) => image.naturalWidth") > 1_000


def test_a_second_file_is_paired_refused_with_its_cause_or_closed(page):
    table = TABLE.assign(vector=list(OLD))
    page.get_by_role("button", name="Second space").click()
    choose(page, "#second-choose", as_file("strangers.parquet", table.assign(text=table.text + "x")))
    expect(page.locator("#second-status")).to_contain_text("None of the 160 labels in strangers.parquet")

    choose(page, "#second-choose", as_file("fewer.parquet", table[:9:-1]))
    expect(page.locator(".change h2")).to_have_text("No change: every row keeps all its 10 neighbours")
    expect(page.locator(".change h3")).to_have_text("Clusters: 4 kept")
    expect(page.locator("#notes")).to_contain_text("10 of A and 0 of B have no partner")
    expect(page.locator("#compare-showing")).to_contain_text("Showing 150 of 160")

    page.get_by_role("button", name="Second space").click()
    page.get_by_role("button", name="Close the second space").click()
    expect(page.locator("#compare-showing")).to_contain_text("Showing 160 of 160")
    expect(page.locator(".compare-advice h2")).to_contain_text("Use perplexity")


def test_another_vector_column_of_an_upload_opens_with_one_click(page):
    page.click("#open-file")
    choose(page, "#open-choose", as_file("both.parquet", TABLE.assign(vector=list(OLD), tuned=list(NEW))))
    expect(page.get_by_role("button", name="Noise twin")).to_be_visible()
    page.get_by_role("button", name="Second space").click()
    page.locator("#second").get_by_role("button", name="tuned").click()
    expect(page.locator(".compare-card footer h2:visible")).to_have_text(["vector", "tuned"])
    expect(page.locator("[data-fate=dissolved]")).to_have_count(1)


def test_a_name_of_the_users_is_in_the_fates_and_on_the_map(page):
    page.locator("[data-fate=dissolved]").click()
    page.locator("#compare-bar").get_by_role("button", name="Evidence").click()
    page.get_by_role("button", name="Name…").click()
    page.get_by_label("Name for").fill("Mine")
    page.keyboard.press("Enter")
    page.locator("[data-tab=fates]").click()
    expect(page.locator("[data-fate=dissolved] b")).to_have_text("Mine")
    page.evaluate("probe.view.set({ color: 'verdict' })")
    page.wait_for_function(
        "probe.map(probe.slots()[0]).picture.clusters?.some(({ name }) => name === 'Mine')"
    )
