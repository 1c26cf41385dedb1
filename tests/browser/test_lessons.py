"""The lessons, the playground and the quiz, driven as a lecturer would."""

import math
import re

import pytest

from browser.conftest import PHONE
from browser.waiting import expect
from reseed.lessons import quiz
from reseed.lessons.catalog import FOLDER_VARIABLE, catalog
from reseed.web.state.hub import Hub

DRAWN = ".lesson-card:visible canvas.sketch"
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture(scope="module")
def busy_server(start_server):
    """Its queue never reaches a sweep. A lesson has to draw all the same, and the tests save the wait."""
    hub = Hub()
    hub.jobs.want = lambda *claim: None
    hub.jobs.visitors = lambda: 30  # so its pages poll seldom, and rest in between on the slowest machine
    return start_server(hub)


def map_of(page, card):
    """The points that a card is drawing."""
    return page.evaluate("(slot) => [...probe.map(slot).picture.map.x]", f"map-{card}")


def click_point(page, card, point):
    page.wait_for_function("(slot) => probe.map(slot).plot?.frame", arg=f"map-{card}")
    page.mouse.click(*page.evaluate("(where) => probe.spot(...where)", [f"map-{card}", point]))


def test_next_leads_through_every_lesson_and_each_fits_a_projector(visit, busy_server):
    page = visit("lessons", at=busy_server, **PROJECTOR)
    page.locator(".lesson-contents li a").first.click()
    for name, lesson in catalog().lessons.items():
        expect(page).to_have_url(re.compile(f"/lessons/{name}$"))
        expect(page.locator(DRAWN)).to_have_count(len(lesson.maps))
        expect(page.locator(".lesson-question")).to_have_text(lesson.question)
        expect(page.locator(".lesson-takeaway .computed").first).to_be_visible()
        expect(page.locator(".lesson-source")).to_be_in_viewport()
        page.get_by_role("link", name="Next").click()
    expect(page).to_have_url(re.compile("/lessons/playground$"))


def test_a_control_changes_the_numbers_by_keyboard_and_survives_reload_and_back(visit):
    page = visit("lessons/sizes")
    width = page.locator(".lesson-takeaway .computed").first
    expect(width).to_have_text("9.0")
    page.get_by_role("radiogroup", name="Ratio").get_by_label("10").focus()
    page.keyboard.press("ArrowRight")
    expect(width).to_have_text("45.0")
    page.reload()
    expect(width).to_have_text("45.0")
    page.go_back()
    expect(width).to_have_text("9.0")


def test_every_map_gets_its_verdict_and_a_cluster_shows_its_evidence(visit):
    page = visit("lessons/perplexity")
    verdicts = page.locator(".lesson-verdict:visible")
    expect(verdicts).to_have_text([re.compile("can be trusted|no clumps")] * 3)
    verdicts.nth(1).click()
    expect(page.locator("#lesson-side .clusters h1")).to_have_text("2 of 2 clumps can be trusted")
    click_point(page, 2, 0)
    expect(page.locator("#lesson-side .evidence .verdict")).to_contain_text("Distinct")
    expect(page.locator("#lesson-side .humps")).to_be_visible()
    page.get_by_role("link", name="Open in Explore").click()
    expect(page.locator("#evidence .verdict")).to_contain_text("Distinct")


def test_play_and_scrub(visit, busy_server):
    page = visit("lessons/descent", at=busy_server)
    readout, slider = page.locator("#map-0-player output"), page.get_by_role("slider", name="Step")
    expect(readout).to_contain_text("cost")
    end, finished = readout.inner_text(), map_of(page, 0)
    slider.press("Home")
    slider.press("ArrowRight")
    expect(readout).to_contain_text("step 1 ·")
    assert map_of(page, 0) != finished
    page.reload()
    expect(readout).to_contain_text("step 1 ·")
    slider.fill(str(int(slider.get_attribute("max")) - 5))
    expect(readout).not_to_contain_text("step 1 ·")
    page.get_by_role("button", name="Play").click()
    expect(readout).to_have_text(end)
    assert map_of(page, 0) == finished


def test_a_click_chooses_the_point_whose_neighbours_are_shown(visit):
    page = visit("lessons/neighbours")
    expect(page.locator(DRAWN)).to_have_count(2)
    note = page.locator(".lesson-note .computed").first
    sparse = note.inner_text()
    click_point(page, 1, 100)
    expect(note).not_to_have_text(sparse)
    expect(page.get_by_role("slider", name="Point")).to_have_value("100")


def test_the_playground_offers_each_toys_own_sliders(visit, busy_server):
    page = visit("lessons/playground", at=busy_server)
    expect(page.locator(".lesson-gallery button")).to_have_count(18)
    page.get_by_role("slider", name="Dimensions").press("ArrowRight")
    expect(page.locator(".lesson-card h3").first).to_have_text("The data, in 3-D")
    page.get_by_role("button", name="Trefoil knot").click()
    expect(page.get_by_role("slider", name="Dimensions")).to_have_count(0)
    page.get_by_role("slider", name="Points").press("Home")
    expect(page.locator(".lesson-note").first).to_have_text("20 points in 3 dimensions")
    page.wait_for_function("probe.map('map-1').picture.map.x.length === 20")


def tap_twice(page, name):
    """The second tap comes once the page has answered the first."""
    box, before = page.get_by_role("button", name=name).bounding_box(), page.inner_text(".lesson-controls")
    spot = box["x"] + box["width"] - 5, box["y"] + 10
    page.mouse.click(*spot)
    expect(page.locator(".lesson-controls")).not_to_have_text(before, use_inner_text=True)
    view = page.evaluate("probe.view.get()")
    page.mouse.click(*spot)
    assert page.evaluate("probe.view.get()") == view


def test_a_whole_quiz_is_scored_despite_double_taps_and_can_be_tried_again(visit, busy_server):
    page = visit("lessons/quiz", at=busy_server)
    deck = quiz.deck(0)
    for index, card in enumerate(deck):
        expect(page.locator(".lesson-score")).to_contain_text(f"Map {index + 1} of")
        expect(page.locator("#lesson-side")).to_be_hidden()
        by_key = index not in (1, 3)
        page.get_by_role("button", name="Just noise").press("Enter") if by_key else tap_twice(
            page, "Just noise"
        )
        expect(page.locator(".lesson-controls .verdict")).to_contain_text(
            "Right" if card.answer == "noise" else "Not this time"
        )
        expect(page.locator("#lesson-side .thumbnail").first).to_be_visible()
        if index + 1 < len(deck):
            page.keyboard.press("Enter") if by_key else tap_twice(page, "Next map")
    right = sum(card.answer == "noise" for card in deck)
    expect(page.locator(".lesson-score")).to_contain_text(f"Final score: {right} of {len(deck)}")
    page.get_by_role("button", name="Try these again").click()
    expect(page.locator(".lesson-score")).to_contain_text("Map 1 of 8 · 0 right")
    page.go_back()
    page.get_by_role("button", name="New game").click()
    expect(page).to_have_url(re.compile("game=1$"))


def named_spots(page, card):
    """Where each word that the map names is drawn. No cluster's tag is there to cover it."""
    page.wait_for_function("(slot) => probe.map(slot).plot?.frame", arg=f"map-{card}")
    names = """(slot) => Object.fromEntries(probe.map(slot).picture.annotations
      .filter(({ text }) => text).map(({ text, at }) => [text, probe.spot(slot, at)]))"""
    assert not page.evaluate("(slot) => probe.map(slot).picture.clusters?.length", f"map-{card}")
    return page.evaluate(names, f"map-{card}")


def test_the_word_lessons_draw_what_they_say_beside_a_whole_side_panel(visit):
    def open_lesson(name):
        page.goto(f"{root}/{name}")
        expect(page.locator(".lesson-verdict")).to_contain_text("can be trusted")
        expect(page.locator("#lesson-side .invitation")).to_be_in_viewport(ratio=1)
        expect(page.locator("#lesson-side .cluster").nth(1)).to_be_in_viewport(ratio=1)

    page = visit("lessons", **PROJECTOR)
    root = page.url
    open_lesson("opposites")
    assert math.dist(*named_spots(page, 0).values()) < page.locator("#map-0").bounding_box()["height"] / 3
    open_lesson("limits")
    bank, money, river = named_spots(page, 0).values()
    assert math.dist(bank, river) > math.dist(bank, money)
    expect(page.locator(".lesson-takeaway")).to_contain_text("draws river far away")
    open_lesson("cosine")
    cat, dog, therefore = named_spots(page, 1).values()
    assert 3 * math.dist(cat, dog) < math.dist(cat, therefore)
    expect(page.locator("#lesson-side .cluster").nth(4)).to_be_in_viewport(ratio=1)
    page.locator("#lesson-side .cluster").last.click()
    for part in (".sentence", ".humps", ".cluster[aria-pressed=true]"):
        expect(page.locator(f"#lesson-side {part}")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_swipe_over_a_map_scrolls_the_lesson_and_its_small_header(visit, busy_server):
    page = visit("lessons/sizes", at=busy_server, plotly=True, **PHONE)
    expect(page.locator(".lesson-card .points")).to_have_count(2)
    page.wait_for_function("probe.map('map-0').plot?.frame")
    assert page.locator(".top").bounding_box()["height"] < 90
    browser, start = page.context.new_cdp_session(page), page.locator("#map-0").bounding_box()["y"] + 250
    for step, rise in (("touchStart", 0), *(("touchMove", 40 * i) for i in range(1, 7)), ("touchEnd", None)):
        points = [] if rise is None else [{"x": 180, "y": start - rise}]
        browser.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
    expect(page.locator(".top")).not_to_be_in_viewport()
    assert "selection" not in page.evaluate("probe.view.get()")


def test_a_bad_link_says_so_and_offers_a_way_on(visit):
    page = visit("lessons/sizes#v=2&ratio=7", refusals=True)
    expect(page.locator(".lesson-problem")).to_contain_text("but not 7")
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(DRAWN)).to_have_count(2)
    expect(visit("lessons/nothing").locator("#lessons h1")).to_contain_text("no lesson called")


@pytest.fixture
def own_lessons(tmp_path, monkeypatch):
    head = 'version = 1\ntitle = "<b>Mine</b>"\nquestion = "<i>Why</i>?"\ntakeaway = "<u>{points 1}</u>"\n'
    (tmp_path / "mine.toml").write_text(head + '[[maps]]\nset = "grid"\nmethod = "original"')
    (tmp_path / "broken.toml").write_text(head)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))


def test_a_teachers_lesson_is_shown_as_text_and_takeaways_can_wait(visit, own_lessons):
    page = visit("lessons")
    expect(page.locator(".lesson-contents .error")).to_have_text("broken.toml: “maps” is missing.")
    page.get_by_label("Keep each takeaway closed").check()
    page.get_by_role("link", name="<b>Mine</b>").click()
    expect(page.locator(".lesson-question")).to_have_text("<i>Why</i>?")
    expect(page.locator(".lesson-takeaway p")).to_be_hidden()
    page.locator(".lesson-takeaway summary").click()
    expect(page.locator(".lesson-takeaway p")).to_have_text("<u>100</u>", use_inner_text=True)


def test_a_version_1_link_to_the_opposites_selects_the_words_that_it_did(visit, busy_server):
    page = visit("lessons/opposites#v=1&words=%22good+bad%22&picked=%5B0%2C1%2C59%5D", at=busy_server)
    page.wait_for_function("probe.map('map-0').picture?.selection?.join() === '0,1,59'")
    assert len(map_of(page, 0)) == 60
    expect(page.get_by_role("radiogroup", name="Data").get_by_label("words")).to_be_checked()
    expect(page.get_by_label("good bad")).to_be_checked()
