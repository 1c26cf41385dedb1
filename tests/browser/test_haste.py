"""Someone who clicks without waiting, while the server's answers come late and out of order."""

import json
import os
import random

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.test_explore import DRAWN, settled
from browser.test_export import download
from reseed.present.packing import unpack_rows
from reseed.web.state.hub import Hub
from samples import blobs, messages

VECTORS, GROUPS = blobs([80, 60, 40])
VECTORS[:40, 0] += 9  # so that there is something to find inside
SPACE = reseed.Space(VECTORS, messages(GROUPS), pd.DataFrame({"team": np.array(["a", "b", "c"])[GROUPS]}))
JOURNEYS = int(os.environ.get("RESEED_TEST_JOURNEYS", 1))
CLICKS = 60
CONTROLS = (
    *[".consensus .cluster"] * 3,
    *["#actions button:first-child:not(:last-child)"] * 2,  # Map only these
    *(".rows:not(.consensus) .cluster", "#clusters .fold", ".detail input", ".crumbs button"),
    *(".thumbnail", "#seed label", "#method label:not(:last-child)", "#evidence [data-tab]"),
    *("#map .point", "#map .legend button", "#map [name=in]", "#rows .fold"),
    "[aria-label='Clear the selection']",
)
# Answers wait in a queue, and the test says which go on. So their order does not depend on the machine.
HOLD = """() => {
  const [plain, held] = [fetch, []];
  window.fetch = (...question) => plain(...question).finally(() =>
    window.fetch === plain || new Promise((go) => held.push(go)));
  window.letThrough = (shares) => shares.forEach((share) => held.splice(share * held.length, 1)[0]?.());
  window.stopHolding = () => ((window.fetch = plain), held.splice(0).reverse().forEach((go) => go()));
}"""
# After some answers and a frame, a spot on one of the controls that can then be hit.
AIM = """async ([answers, selectors, ...shares]) => {
  letThrough(answers);
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go, 20)));
  for (const selector of selectors) {
    const found = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const control = found[Math.floor(shares[0] * found.length)];
    const { x = 0, y = 0, width = 0, height = 0 } = control?.getBoundingClientRect() ?? {};
    const spot = [x + (0.1 + 0.8 * shares[1]) * width, y + height / 2];
    const hit = document.elementFromPoint(...spot);
    if (control?.contains(hit) || control?.closest(".points")?.contains(hit)) return { selector, spot };
  }
}"""
SCREEN = """() => {
  const { map, selection = [], clusters, clumps = [] } = probe.map().picture;
  const texts = (part) => [...document.querySelectorAll(part)].map((one) => one.textContent);
  const parts = ["#showing", "#clusters", "#evidence", ".row-card", "#grid", "#map .caption", "#map .legend",
    "#rows .fold", "#color", ".toolbar label:has(:checked)", "[aria-pressed=true]:is(.cluster, [data-tab])"];
  return {
    ...Object.fromEntries(parts.map((part) => [part, texts(part)])),
    perplexity: document.querySelector("#perplexity-number").value,
    thumbnail: document.querySelector(".thumbnail[aria-pressed=true]")?.dataset.run,
    listed: [...document.querySelectorAll(".entry > .cluster")].map((one) =>
      [one.querySelector(".name").textContent, one.dataset.rows]),
    drawn: clusters.map(({ name, rows }) => [name, rows]),
    clumps: clumps.map(({ rows }) => rows),
    zoom: probe.map().plot.magnified.toFixed(2),
    selection: [...selection],
    x: [...map.x],
  };
}"""


def hurry(page, rng):
    """Playwright's mouse, unlike its `click`, waits for nothing."""
    page.evaluate(HOLD)
    for _ in range(CLICKS):
        answers = [rng.random() for _ in range(rng.choice([0, 2, 6, 12]))]
        asked = [answers, rng.sample(CONTROLS, len(CONTROLS)), rng.random(), rng.random()]
        aim, kind = page.evaluate_handle(AIM, asked).json_value(), rng.random()
        if kind < 0.1:
            print("Back")
            page.evaluate_handle("navigation.canGoBack && history.back()")
        elif aim:
            print(aim)  # shown if the test fails
            page.mouse.click(*aim["spot"], click_count=1 + (kind > 0.9))
    page.evaluate_handle("stopHolding()")


def screen(page):
    settled(page, "(t-SNE|PCA)")
    page.wait_for_function(
        "probe.isLinked() && !probe.view.get().zoom === (probe.map().plot.magnified === 1)"
    )
    return page.evaluate(SCREEN)


@pytest.mark.parametrize("seed", range(JOURNEYS))
def test_after_hasty_clicks_the_screen_its_link_and_an_export_agree(visit, start_server, seed):
    own = start_server(Hub(SPACE))
    page = settled(visit("#v=2&perplexities=[5,10]&seeds=[0,1]&color=column:team", at=own, plotly=True))
    hurry(page, random.Random(seed))
    seen = screen(page)
    print(page.url)
    on_the_map = page.locator(DRAWN).evaluate_all("(rows) => rows.map((row) => row.dataset.rows)")
    assert sorted(rows for _, rows in seen["drawn"]) == sorted(on_the_map)
    assert seen["drawn"][: len(seen["listed"])] == seen["listed"]
    assert screen(visit(page.url.removeprefix(own.url), at=own)) == seen

    page.click("#export-button")
    points = pd.DataFrame(json.loads(download(page, "Coordinates as JSON"))["points"])
    exported = [(one.cluster_name.iloc[0], one.index.tolist()) for _, one in points.groupby("cluster")]
    assert exported == [(name, unpack_rows(rows).tolist()) for name, rows in seen["listed"]]
    assert points.index[points.selected].tolist() == seen["selection"]
    assert np.corrcoef(points.x, seen["x"])[0, 1] == pytest.approx(1)
