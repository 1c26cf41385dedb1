"""The main journeys in Firefox. Each fails on an error in a page's scripts."""

import numpy as np
import pandas as pd
import pytest
from marionette_driver.keys import Keys

import reseed
from browser.test_explore import LIT
from reseed.web.state.hub import Hub
from samples import blobs
from system.firefox import started

VECTORS, GROUPS = blobs([50, 40, 30])
LABELS = [f"item {row}" for row in range(120)]
SWEEP = "#v=1&perplexities=[8,20]&seeds=[0,1,2]"
FIGURES = "document.querySelectorAll('.words .js-plotly-plot .cartesianlayer').length === 4"
JUDGED = "probe.map(arguments[0]).picture.clusters.some(({ status }) => status === 'trusted')"


@pytest.fixture(scope="module")
def url(start_server):
    return start_server(
        Hub(reseed.Space(VECTORS, LABELS, pd.DataFrame({"group": GROUPS}))), own_port=True
    ).url


@pytest.fixture(scope="module")
def running(program, tmp_path_factory):
    with started(program("firefox-esr"), tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def fox(running):
    before = len(running.errors())
    yield running
    assert running.errors()[before:] == []


def spots(fox, slot, points):
    fox.until(JUDGED, slot)
    fox.rest()
    return np.array(
        fox.until("arguments[1].map((point) => probe.spot(arguments[0], point))", slot, list(points))
    )


def test_a_cluster_is_clicked_and_lassoed_and_kept_in_the_link(fox, url):
    fox.open(url + SWEEP)
    fox.see("#clusters h1", "3 distinct")
    fox.drag(*spots(fox, "map", [0]))
    fox.see("#evidence .verdict", "Distinct")
    fox.until(f"({LIT})().filter(Boolean).length === 6")
    group = spots(fox, "map", range(90, 120))
    (left, top), (right, bottom) = group.min(axis=0) - 4, group.max(axis=0) + 4
    fox.drag((left, bottom), (left, top), (right, top), (right, bottom))  # the tools may be at the top
    fox.see("[data-tab=members]", "30 members")
    fox.click("[data-run='8/2']")
    fox.see("#map .caption", "perplexity 8, seed 2")
    fox.rest()
    fox.driver.refresh()
    fox.see("[data-tab=members]", "30 members")
    fox.driver.go_back()
    fox.see("#map .caption", "perplexity 20, seed 0")


def test_a_row_is_found_and_the_table_lists_the_rows(fox, url):
    fox.open(url + SWEEP)
    fox.see("#clusters h1", "3 distinct")
    fox.click("#rows-tab")
    fox.see("#rows .ag-row[row-index='1']", "item 1")
    fox.type("#search input", "item 95" + Keys.ENTER)
    fox.see(".row-card h2", "item 95")


def test_a_file_is_opened_and_exported_and_its_report_works(fox, url, tmp_path):
    pd.DataFrame(VECTORS[:90]).add_prefix("x").assign(name=LABELS[:90]).to_csv(
        tmp_path / "mine.csv", index=False
    )
    fox.open(url + SWEEP)
    fox.click("#open-file")
    fox.click("#open-choose")
    fox.type("[data-chooser]", str(tmp_path / "mine.csv"))
    fox.see("#showing", "90 of 90")
    fox.see("#clusters h1", "2 distinct")
    fox.click("#export-button")
    assert len(pd.read_csv(fox.download("Coordinates as CSV", ".csv"))) == 90
    fox.open(fox.download("Report as HTML", ".html").as_uri())
    fox.drag(*spots(fox, "map", [0]))
    fox.see("#verdict .verdict", "Distinct")


def test_a_selection_reaches_both_maps_of_compare(fox, url):
    fox.open(f"{url}compare{SWEEP}")
    fox.see("#Map-B-foot h2", "3 distinct")
    fox.drag(*spots(fox, "Map-A", [0]))
    fox.until("probe.map('Map-B').picture.selection.length === 50")


def test_words_answers_and_keeps_its_sentences(fox, url):
    fox.open(f"{url}words#v=1&data=words")
    fox.see("#words-analogy-answer td", "queen")
    fox.until(FIGURES)
    fox.type("#words-word", "dog" + Keys.ENTER)
    fox.see("#words-neighbors-answer td", "dogs")
    fox.type("#words-sentences", "the sea is blue")
    for page in ("Lessons", "Words"):
        fox.click(".top nav a", page)
        fox.see(".top nav [aria-current]", page)
    fox.see("#words-phrases-answer td", "the sea is blue")
    fox.until(FIGURES)


def test_a_lesson_and_the_quiz(fox, url):
    fox.open(f"{url}lessons/sizes")
    fox.see(".lesson-takeaway .computed", "9.0")
    fox.drag(*spots(fox, "map-1", [0]))
    fox.see("#lesson-side .verdict", "Distinct")
    fox.open(f"{url}lessons/quiz")
    fox.click(".guess", "Just noise")
    fox.see(".lesson-controls .verdict")
    fox.click(".primary", "Next map")
    fox.see(".lesson-score", "Map 2 of 8")
