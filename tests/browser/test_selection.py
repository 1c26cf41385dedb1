"""A selection carries the map that it was picked in, and each page's keys stay apart."""

import pytest

import reseed
from browser.test_explore import settled
from browser.test_lessons import click_point
from browser.waiting import expect
from reseed.web.state.hub import Hub
from samples import blobs

SWEEP = "#v=1&perplexities=[10,20]&seeds=[0,1]"


@pytest.fixture(scope="module")
def own(start_server):
    return start_server(Hub(reseed.Space(blobs()[0])))


def evidence(page):
    """All that the page says of the selection, numbers included."""
    expect(page.locator("#evidence .verdict")).not_to_contain_text("Checking")
    expect(page.locator("#evidence [aria-busy]")).to_have_count(0)
    text = page.locator("#evidence").text_content()
    return text.replace("Compare with…", "").replace("Map only these", "")  # controls of Explore's alone


def follow(page, name):
    page.locator(".top nav").get_by_text(name).click()
    expect(page.locator(".top nav [aria-current]")).to_have_text(name)


@pytest.mark.parametrize(
    ("lesson", "name", "drawn"), [("sizes", "Explore", "#clusters h1"), ("quiz", "Compare", "#Map-A-foot h2")]
)
def test_what_is_done_in_a_lesson_stays_there(visit, own, lesson, name, drawn):
    page = visit(f"lessons/{lesson}", at=own)
    if lesson == "quiz":
        page.get_by_role("button", name="Just noise").click()
    else:
        expect(page.locator(".lesson-verdict")).to_contain_text("can be trusted")
        click_point(page, 1, 0)
    page.wait_for_url("**focus=1*")
    follow(page, name)
    expect(page.locator(drawn)).to_contain_text("3 distinct")
    assert "#" not in page.url


def test_a_verdict_is_the_same_on_compare_and_explore(visit):
    page = visit('compare#v=2&perplexities=[5,30]&subset={"count":200}&tab="selection"&color=clumps')
    expect(page.locator("#Map-B-foot h2")).to_contain_text("can be trusted")
    drawn = "(probe.map('Map-B').picture.clumps ?? probe.map('Map-B').picture.clusters)"
    flagged = f"{drawn}.findLast(({{ status }}) => status === 'flagged')"
    page.wait_for_function(flagged)
    point = page.evaluate(f"{flagged}.members[0]")
    page.mouse.click(*page.evaluate("(point) => probe.spot('Map-B', point)", point))
    expect(page.locator("#evidence .origin")).to_have_text("Picked in t-SNE, perplexity 5, seed 0.")
    picked = evidence(page)
    follow(page, "Explore")
    assert evidence(settled(page, "t-SNE, perplexity 30, seed 0")) == picked
    follow(page, "Compare")
    page.get_by_role("button", name="Evidence").click()
    assert evidence(page) == picked


@pytest.mark.parametrize(
    ("link", "title"),
    [
        (f"{SWEEP}&seed=1&selection=AQID", "t-SNE, perplexity 20, seed 1"),
        (f'{SWEEP}&selection=AQID&origin={{"perplexity":10,"seed":1}}', "t-SNE, perplexity 10, seed 1"),
        (f'compare{SWEEP}&tab="selection"&selection=AQID&picked="10/1"', "t-SNE, perplexity 10, seed 1"),
        (f'compare{SWEEP}&tab="selection"&twin=true&clump=[1,3,6]', "t-SNE, perplexity 20, seed 0"),
        ("lessons/perplexity#v=1&map=2&picked=[1,3,6]", "t-SNE, perplexity 30, seed 0"),
    ],
)
def test_version_1_links_keep_their_selections(revisit, own, link, title):
    page = revisit(link, at=own)
    expect(page.locator("#evidence .origin")).to_have_text(f"Picked in {title}.")
    page.wait_for_function("probe.view.get().origin?.method")
    assert page.evaluate("probe.view.get().selection") == [1, 3, 6]
