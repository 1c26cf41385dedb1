"""A map of more points than Plotly draws."""

import re

import numpy as np
import pytest

import reseed
from browser.waiting import expect
from reseed.space import subset
from reseed.web.state.hub import Hub

from .test_explore import SPOT, from_menu, settled

GROUPS = np.repeat(np.arange(3), 900)
# The mean place of the drawn pixels, beside that of the points.
CENTRES = """async () => {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const canvas = document.querySelector("#map .sketch"), {plot: {frame}, picture: {map}} = probe.map();
  const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const pixels = [...Array(data.length / 4).keys()].filter((i) => data[4 * i + 3] > 128);
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  return [
    [mean(pixels.map((i) => i % canvas.width)), mean(pixels.map((i) => i / canvas.width))],
    [mean(map.x.map(frame.toX)), mean(map.y.map(frame.toY))],
  ];
}"""


def test_the_dots_follow_a_pan_and_a_zoom_and_can_be_hovered_and_selected(visit, start_server):
    vectors = 10 * np.eye(20)[GROUPS] + np.random.default_rng(0).normal(size=(len(GROUPS), 20))
    page = settled(
        visit(
            "#v=2&perplexities=[20,30]&seeds=[0,1]", at=start_server(Hub(reseed.load(vectors))), plotly=True
        )
    )
    expect(page.locator("#clusters h1")).to_contain_text("3 distinct")
    page.get_by_role("button", name="Zoom out").click()
    drawn, placed = page.evaluate(CENTRES)
    assert drawn == pytest.approx(placed, abs=12)

    page.get_by_role("button", name="Pan", exact=True).click()
    x, y = page.evaluate(SPOT, 0)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y - 40, steps=4)
    assert np.subtract(page.evaluate(CENTRES)[0], drawn) == pytest.approx([60, -40], abs=3)
    page.mouse.up()
    assert page.evaluate(SPOT, 0) == pytest.approx([x + 60, y - 40], abs=2)

    page.get_by_role("button", name="Pan", exact=True).press("ArrowRight")
    assert page.evaluate(SPOT, 0)[0] < x + 30
    page.get_by_role("button", name="Pan", exact=True).press("ArrowLeft")

    page.mouse.move(x + 60.2, y - 40)
    expect(page.locator("#map .tip")).to_contain_text("distinct")
    page.mouse.click(x + 60, y - 40)
    expect(page.locator("#evidence")).to_contain_text("900 members")


INKED = """(selector) => {
  const canvas = document.querySelector(selector);
  const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((value, i) => i % 4 === 3 && value).length > 50;
}"""


def test_a_table_too_long_to_sweep_is_mapped_whole_and_a_vast_selection_survives_its_link(
    visit, start_server, monkeypatch
):
    monkeypatch.setattr(subset, "MAPPED_WHOLE", 300)
    monkeypatch.setattr(subset, "SWEPT_SAMPLE", 600)
    groups = (np.arange(240_000) % 10 == 0).astype(int)
    vectors = 12 * np.eye(8)[groups] + np.random.default_rng(0).normal(size=(len(groups), 8))
    page = visit("#v=2&perplexities=[20,30]&seeds=[0,1]", at=start_server(Hub(reseed.load(vectors))))
    from_menu(page, "Map all 240,000 rows")
    expect(page.locator("#showing")).to_contain_text("600 are swept")
    expect(settled(page).locator("#clusters h1")).to_contain_text("2 distinct")
    page.wait_for_function(INKED, arg=".thumbnail canvas")
    page.wait_for_function("probe.map().picture?.map.x.length === 240000")
    page.wait_for_function(INKED, arg="#map .sketch")

    page.locator(".cluster").first.click()
    expect(page).to_have_url(re.compile(r"selection=\."))
    assert len(page.url) < 50_000
    page.reload()
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Distinct.* of its 21\d,\d{3} rows"))
    expect(page.locator(".cluster").first).to_have_attribute("aria-pressed", "true")
