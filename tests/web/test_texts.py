"""What Explore says of a bad link, and numbers that must read the same everywhere."""

import json
import re
from dataclasses import replace
from html import unescape

import pytest

import reseed
from reseed.present.panels import evidence
from reseed.web.app import create_app
from reseed.web.state.hub import Hub
from samples import blobs
from tabs import Tab

SWEEP = {"perplexities": [5, 10, 20], "seeds": [0, 1]}


@pytest.fixture(scope="module")
def client():
    return create_app(Hub(reseed.Space(blobs([59, 22, 15])[0]))).server.test_client()


@pytest.mark.parametrize(
    ("view", "message"),
    [({"data": "0123abcd"}, "no longer has"), ({"perplexities": [5, 4000]}, "does not suit 96 points")],
)
def test_a_link_that_cannot_be_shown_says_why(client, view, message):
    assert message in Tab(client, **view).text("showing", "notes")


def test_a_near_miss_does_not_read_as_its_threshold(client, monkeypatch):
    gauge = evidence._gauge  # the exact overlap depends on the maps, which differ between processors
    monkeypatch.setattr(evidence, "_gauge", lambda title, check: gauge(title, replace(check, value=0.746)))
    assert "74.6% needs 75%" in Tab(client, **SWEEP).select(range(0, 96, 2)).wait().text("pane")


def test_a_share_is_rounded_alike_on_the_page_and_in_an_export(client):
    tab = Tab(client, **SWEEP).select(range(59, 80)).wait()  # 21 of 22
    badges = json.loads(unescape(re.search(r'data-overlaps="(.*?)"', tab.markup("pane", "verdict"))[1]))
    assert badges["10/1"] == "95%"
    figure = client.post("/_reseed/export/grid.svg", json=tab.question()).text
    assert ">95%<" in figure and ">96%<" not in figure
