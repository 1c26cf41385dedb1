"""Picking cells of the breakdown, and deciding about suggestions on a phone."""

import numpy as np
import pandas as pd
import pytest

import reseed
from browser.test_explore import settled
from browser.waiting import expect
from reseed.web.state.hub import Hub
from samples import blobs, messages

SWEEP = "#v=2&perplexities=[8,20]&seeds=[0,1,2]"
SELECTION = "probe.view.get().selection"
VECTORS, GROUPS = blobs([60, 50, 40])
MONTHS = np.resize([6, 7, 8, 9], 150)


@pytest.fixture(scope="module")
def own(start_server):
    intents = np.array([f"{word}_{'very_' * 8}long" for word in ("rate", "pin", "refund")])[GROUPS]
    intents[100] = intents[0]
    columns = pd.DataFrame(
        {"date": pd.to_datetime([f"2024-{month:02}-15" for month in MONTHS]), "intent": intents}
    )
    return start_server(Hub(reseed.Space(VECTORS, messages(GROUPS), columns)))


def test_a_cell_a_drag_and_the_keyboard_light_their_rows(revisit, own):
    page = settled(revisit(SWEEP, at=own))
    page.get_by_role("button", name="Breakdown").click()
    page.locator(".breakdown tbody td").first.click()
    assert page.evaluate(SELECTION) == list(range(0, 60, 4))
    expect(page.locator("#verdict header")).to_contain_text("date: 2024-06, in 1 groupNot judged")
    months = page.locator(".breakdown [data-name] button")
    months.nth(2).drag_to(months.nth(1))
    assert page.evaluate(SELECTION) == np.flatnonzero(np.isin(MONTHS, [7, 8])).tolist()
    expect(page.locator(".breakdown .lit")).to_have_count(6)
    months.nth(2).press("Enter")
    months.nth(3).click(modifiers=["Shift"])
    assert page.evaluate(SELECTION) == np.flatnonzero(MONTHS >= 8).tolist()
    page.get_by_role("button", name="Judge them as a cluster").click()
    expect(page.locator("#verdict header")).to_contain_text("Unsupported")


def test_a_decision_on_a_phone_outlasts_a_reload(revisit, own):
    page = settled(revisit(SWEEP, at=own, viewport={"width": 360, "height": 740}))
    for before, after in [("Accept", "Accepted"), ("Accepted", "Accept")]:
        page.click("#data-menu summary")
        page.get_by_role("button", name="Wrong labels and copies…").click()
        page.get_by_role("button", name=before, exact=True).click()
        expect(page.get_by_role("button", name=after, exact=True)).to_be_in_viewport(ratio=1)
        assert page.locator("#review").evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")
        page.reload()
