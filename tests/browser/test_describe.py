"""What a cluster is, wrong labels and copies, on the page and in a report."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.waiting import expect
from export.example import viewed
from reseed.export.contents import Extras
from reseed.export.report import report
from reseed.space.genes import Genes
from reseed.web.state.hub import Hub
from samples import blobs, messages

VECTORS, GROUPS = blobs([50, 40, 30])
VECTORS[61] = VECTORS[60]
MARKUP = "<img src=x onerror=alert(1)>"
CLASSES = np.array([MARKUP, "pin", "refund"])[GROUPS]
CLASSES[100] = "pin"
COUNTS = np.random.default_rng(0).poisson(1 + 6 * np.eye(3, 20)[GROUPS])
SPACE = reseed.Space(
    VECTORS,
    messages(GROUPS),
    pd.DataFrame({"intent": CLASSES}),
    genes=Genes(COUNTS, tuple(f"G{i}" for i in range(20)), "X"),
)
SWEEP = "#v=2&perplexities=[8,20]&seeds=[0,1,2]"
SELECTION = "[...probe.view.get().selection]"


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(SPACE))


def describe_the_first_group(page):
    page.locator(":is(#clusters, .summary) [data-rows]", has_text=MARKUP).first.click()
    page.get_by_role("button", name="What it is").click()
    expect(page.locator(".about .keywords li").first).to_have_text("exchange100%")
    expect(page.locator(".about .features th").first).to_have_text("G0")
    expect(page.locator(".about .explained")).to_contain_text(
        f"explains this group: 100% of it is “{MARKUP}”"
    )


def test_a_cluster_is_described_and_any_gene_colours_the_map(revisit, own):
    page = revisit(SWEEP, at=own, viewport={"width": 1280, "height": 800})
    describe_the_first_group(page)
    assert page.locator("#evidence .tabs").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
    page.get_by_role("button", name="G0", exact=True).click()
    page.wait_for_function("probe.map().picture.paint.title === 'G0' && probe.map().picture.paint.ramp")
    page.click("#color")
    page.get_by_placeholder("Search").fill("G17")
    page.get_by_role("option", name="G17").click()
    page.wait_for_function("probe.map().picture.paint.title === 'G17'")
    page.get_by_role("button", name="Compare with…").click()
    expect(page.locator(".versus .explained")).to_contain_text("0% of the other group")


def test_a_report_carries_the_descriptions_and_a_genes_colours(offline):
    page = offline(report(replace(viewed(SPACE), color="column:G1"), Extras(columns=["intent"])))
    page.click("#evidence > summary")
    describe_the_first_group(page)
    expect(page.locator("#verdicts")).to_contain_text("Keywords: exchange, rate, wrong")
    assert page.evaluate("probe.map().picture.paint.title") == "G1"


def test_a_wrong_label_and_a_copy_are_listed_and_selected(revisit, own):
    page = revisit(SWEEP, at=own)
    page.locator("#data-menu summary").click()
    page.get_by_role("button", name="Wrong labels and copies…").click()
    expect(page.locator(".review tbody td")).to_have_text(
        [SPACE.labels[100], "pin", "refund", "100%", "AcceptDismiss"]
    )
    page.locator(".review tbody [data-rows]").click()
    expect(page.locator("#pane .members tr")).to_have_count(1)
    assert page.evaluate(SELECTION) == [100]
    page.locator("#data-menu summary").click()
    page.get_by_role("button", name="Wrong labels and copies…").click()
    page.get_by_label("Look for").select_option(label="Copies and near copies")
    page.get_by_role("button", name="Select all 2").click()
    expect(page.locator("#review")).to_be_hidden()
    assert page.evaluate(SELECTION) == [60, 61]
