import re

import numpy as np

from browser.waiting import expect
from reseed.space import Space
from reseed.web.state.hub import Hub


def test_a_finished_map_that_has_not_come_is_said_to_be_loading(visit, start_server):
    server = start_server(Hub(Space(np.random.default_rng(0).standard_normal((40, 5), np.float32))))
    page = visit("assets/icon.svg", at=server, refusals=True)
    page.route(re.compile(r"/map\?run=\d"), lambda route: route.fulfill(status=400, json={"error": "No."}))
    page.goto(f"{server.url}compare")
    expect(page.locator(".map .caption").first).to_have_text("Loading the map. Showing PCA.")
