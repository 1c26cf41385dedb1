"""Where the groups' names stand on a map of many clusters, measured on what is drawn."""

from itertools import combinations, product

import numpy as np
import pytest

import reseed
from browser.test_explore import settled
from reseed.web.state.hub import Hub
from samples import blobs

# Sizes from 15 to 84, and so close together that some run into their neighbours.
VECTORS, GROUPS = blobs(range(15, 87, 3), dimensions=10, apart=2.0)
TOPICS = product(
    ("lost", "declined", "pending", "unrecognised"), ("card", "cash withdrawal", "transfer abroad")
)
NAMES = [f"{state} {thing}{more}" for state, thing in TOPICS for more in ("", " fee")]
DRAWN = """() => {
  const { overlay: { names }, picture: { map, clusters }, plot: { frame } } = probe.map();
  return {
    size: [frame.width, frame.height],
    points: [...map.x].map((x, i) => [frame.toX(x), frame.toY(map.y[i])]),
    groups: clusters.map(({ name, kind }) => ({ name, kind })),
    names: names.map(({ cluster: { name, members }, at, shape: { width, height, lines } }) =>
      ({ name, members: [...members], at, half: [width / 2, height / 2], text: lines.join(" ") })),
  };
}"""


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(reseed.Space(VECTORS, [NAMES[group] for group in GROUPS])))


def measured(page):
    """What is drawn, once each name is found on its own points and clear of all else."""
    drawn = page.evaluate(DRAWN)
    points, size = np.array(drawn["points"]), np.array(drawn["size"])
    in_sight = ((points >= 0) & (points < size)).all(axis=1)
    for one in drawn["names"]:
        at, half = np.array(one["at"]), np.array(one["half"])
        own = np.isin(np.arange(len(points)), one["members"])
        assert (at - half >= 0).all() and (at + half <= size).all(), one["text"]
        by_distance = np.argsort(np.linalg.norm(points - at, axis=1))
        nearest = by_distance[in_sight[by_distance]][: min(20, (own & in_sight).sum())]
        assert own[nearest].mean() > 0.5, one["text"]
        covered = (np.abs(points - at) < half).all(axis=1)
        assert (covered & ~own).sum() <= 0.05 * own.sum(), one["text"]
    for a, b in combinations(drawn["names"], 2):
        apart = np.abs(np.subtract(a["at"], b["at"])) >= np.add(a["half"], b["half"])
        assert apart.any(), (a["text"], b["text"])
    return drawn


def test_names_stand_on_their_own_groups_and_clear_of_the_others(visit, own):
    page = settled(visit("#v=2&perplexities=[10,30]&seeds=[0,1,2]", at=own))
    for width, height in (1440, 900), (1280, 720):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("probe.map().plot.frame.height === probe.map().parts.points.clientHeight")
        drawn = measured(page)
        groups = {one["name"] for one in drawn["groups"] if one["kind"] != "unsupported"}
        whole = {one["name"] for one in drawn["names"] if one["text"].endswith(one["name"])}
        assert len(groups) >= 15
        assert len(groups & whole) >= 0.9 * len(groups)
    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    page.wait_for_function("probe.map().isClose")
    assert len(measured(page)["names"]) >= 3
