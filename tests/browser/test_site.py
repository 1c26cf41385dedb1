"""A small static site, opened from a disk with no network, as a student would."""

from dataclasses import replace

import pytest

from browser.conftest import PHONE
from browser.waiting import expect
from reseed.export import site
from reseed.export.site.folder import write_folder
from reseed.lessons import quiz
from reseed.lessons.catalog import FOLDER_VARIABLE
from reseed.lessons.playground import playground

HEAD = """version = 1
title = "Mine"
question = "Why?"
settings = { set = "two-clusters", points = 20, perplexity = 5 }
"""
LESSONS = {
    "pair": 'takeaway = "{apart 2}"\ncontrols.seed = [0, 1]\nmaps = [{ method = "original" }, {}]',
    "near": 'takeaway = "{sigma 1}"\nmaps = [{ show = "neighbours" }]',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    own, folder = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("site") / "a course #1"
    for name, text in LESSONS.items():
        (own / f"{name}.toml").write_text(HEAD + text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(own))
        patch.setattr(site, "GAMES", 1)
        patch.setattr(site, "TOYS", ["grid"])
        patch.setattr(
            site, "playground", lambda toy, coarse: replace(playground(toy), controls={"seed": (0, 1)})
        )
        write_folder(folder, site.Site(only=[*LESSONS, "playground", "quiz"]).files())
    return folder


@pytest.fixture
def student(from_disk, folder):
    pages = []

    def open_page(path, **device):
        pages.append(from_disk(folder / path, **device))
        return pages[-1]

    yield open_page
    assert [url for page in pages for url in page.files if not url.startswith(folder.as_uri())] == []


def spot(page, card, point):
    page.wait_for_function("(slot) => probe.map(slot).plot?.frame", arg=f"map-{card}")
    return page.evaluate("(where) => probe.spot(...where)", [f"map-{card}", point])


def test_controls_clusters_and_lassos_work_with_only_the_lessons_own_data(student):
    page = student("index.html")
    page.get_by_label("Keep each takeaway closed").check()
    page.locator("a[href$='pair.html']").click()
    page.locator(".lesson-takeaway:not([open]) summary").click()
    number = page.locator(".lesson-takeaway .computed")
    first = number.inner_text()
    page.mouse.click(*spot(page, 1, 0))
    expect(page.locator("#verdict .verdict")).to_contain_text("Distinct")
    page.wait_for_function("probe.map('map-0').picture.selection?.length === 20")
    page.locator(".thumbnail[data-run='5/1']").click()
    expect(number).not_to_have_text(first)
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Picked in t-SNE, perplexity 5, seed 0")
    page.go_back()
    expect(number).to_have_text(first)
    page.locator("#map-0 .legend button").last.click()
    expect(page.locator("#verdict h2")).to_have_text("group B")
    page.evaluate("probe.view.set({ selection: [0, 1, 25] })")
    expect(page.locator("#verdict")).to_contain_text("needs a server")
    page.evaluate("location.hash = 'v=2&seed=7'")
    expect(page.locator(".lesson-problem")).to_contain_text("not computed ahead")
    assert {
        url.split("/")[-1].split("?")[0] for url in page.files if "/lessons/" in url and ".js" in url
    } == {"pair.js"}


def test_a_click_chooses_a_point(student):
    page = student("lessons/near.html")
    number = page.locator(".lesson-takeaway .computed")
    first = number.inner_text()
    page.mouse.click(*spot(page, 0, 30))
    expect(number).not_to_have_text(first)
    page.wait_for_function("probe.map('map-0').picture.annotations.at(-1).circle === 30")


def test_a_film_plays_and_a_paused_step_goes_with_its_map(student):
    page = student("lessons/playground.html")
    readout, slider = page.locator("#map-1-player output"), page.get_by_role("slider", name="Step")
    expect(readout).to_contain_text("step 600")
    slider.press("Home")
    expect(readout).to_contain_text("step 0 ")
    page.get_by_role("radiogroup", name="Seed").get_by_text("1").click()
    expect(readout).to_contain_text("step 600")
    slider.fill(str(int(slider.get_attribute("max")) - 3))
    expect(readout).not_to_contain_text("step 600")
    page.get_by_role("button", name="Play").click()
    expect(readout).to_contain_text("step 600")
    page.get_by_role("button", name="Square grid").click()
    expect(page.locator(".lesson-question")).to_have_text("Square grid")


def test_the_quiz_keeps_score_and_back_takes_no_guess_back(student):
    page, deck = student("lessons/quiz.html"), quiz.deck(0)
    for index, card in enumerate(deck):
        expect(page.locator(".lesson-score")).to_contain_text(f"Map {index + 1} of")
        expect(page.locator("#lesson-side")).to_be_hidden()
        page.get_by_role("button", name="Just noise").click()
        result = "Right" if card.answer == "noise" else "Not this time"
        expect(page.locator(".lesson-controls .verdict")).to_contain_text(result)
        if index == 0:
            page.go_back()
            page.wait_for_function("probe.view.get().focus === undefined")
            expect(page.locator(".lesson-controls .verdict")).to_contain_text(result)
        if index + 1 < len(deck):
            page.get_by_role("button", name="Next map").click()
    right = sum(card.answer == "noise" for card in deck)
    expect(page.locator(".lesson-score")).to_contain_text(f"Final score: {right} of 8")
    page.get_by_role("button", name="Try these again").click()
    expect(page.locator(".lesson-score")).to_contain_text("Map 1 of 8 · 0 right")


def test_on_a_phone_what_a_tap_changes_is_in_sight(student):
    page = student("lessons/pair.html", **PHONE)
    page.locator(".thumbnail[data-run='5/1']").tap()
    for part in ("#map-1", ".lesson-controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    expect(page.locator("#map-1-title")).to_contain_text("seed 1")
    page.touchscreen.tap(*spot(page, 1, 0))
    expect(page.locator("#verdict .sentence")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
