"""The Words page, in the browser."""

import re

import numpy as np

from browser.conftest import PHONE, TOUCHING
from browser.test_explore import choose, labels_of
from browser.waiting import expect
from reseed.space import Space
from reseed.web.state.hub import Hub


def first_answer(page, panel):
    return page.locator(f"#words-{panel}-answer tbody td").first


def enter(page, key, text):
    page.locator(f"#words-{key}").fill(text)
    page.keyboard.press("Enter")


def test_it_opens_with_answers_and_keeps_its_questions_in_the_link(visit):
    page = visit("words")
    expect(first_answer(page, "analogy")).to_have_text("queen")
    expect(page.locator(".words .js-plotly-plot")).to_have_count(4)
    expect(page.locator("#words-analogy-answer .annotation-arrow-g")).to_have_count(2)
    expect(page.locator(".modebar-btn")).to_have_count(0)

    page.get_by_text("Exclude the inputs").click()
    expect(first_answer(page, "analogy")).to_contain_text("input")
    enter(page, "analogy", "paris - frence + italy")
    page.locator("#words-analogy-answer").get_by_role("button", name="france").click()
    expect(page.locator("#words-analogy")).to_have_value("paris - france + italy")
    page.locator("#words-analogy-answer").get_by_role("button", name="rome", exact=True).click()
    expect(page.locator("#words-neighbors-answer")).to_contain_text("The vector of “rome”")

    page.reload()
    expect(page.locator("#words-word")).to_have_value("rome")
    expect(page.locator("#words-exclude input")).not_to_be_checked()
    page.go_back()
    expect(page.locator("#words-neighbors-answer")).to_contain_text("The vector of “music”")

    page.locator("#theme").click()
    expect(page.locator("#words-axes-answer .main-svg").first).to_have_css(
        "background-color", "rgb(23, 28, 34)"
    )


def test_uploaded_sentences_are_searched_and_mapped(revisit, tmp_path):
    lines = [
        f"the {thing} is {color}"
        for thing in ("car", "dog", "sea")
        for color in ("red", "blue", "café", "old")
    ]
    (tmp_path / "lines.txt").write_bytes("\r\n".join(lines).encode("utf-16"))
    page = revisit("words")
    expect(first_answer(page, "phrases")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload sentences…").click()
    chooser.value.set_files(tmp_path / "lines.txt")
    enter(page, "phrase", "blue ocean xqzt")
    expect(first_answer(page, "phrases")).to_have_text("the sea is blue")
    expect(page.locator(".tokens s")).to_have_text("xqzt")
    page.get_by_role("button", name="Map and judge them").click()
    expect(page.locator("#showing")).to_contain_text("12 of 12")
    assert labels_of(page) == lines
    page.locator(".top nav").get_by_text("Words").click()
    expect(first_answer(page, "phrases")).to_have_text("the sea is blue")
    expect(page.locator("#words-phrases-answer")).to_contain_text("the word vectors are the built-in ones")


def test_questions_outlast_another_page_and_another_data_set(revisit):
    page = revisit("words")
    expect(first_answer(page, "phrases")).to_be_visible()
    typed = {"word": "xqzt", "x": "old - young", "plot": "cat, dog", "matrix": "red, blue"}
    for key, text in typed.items():
        enter(page, key, text)

    def expect_kept(sentences):
        expect(page.locator("#words-phrases-answer")).to_contain_text(f"{sentences} sentences")
        for key, text in typed.items():
            expect(page.locator(f"#words-{key}")).to_have_value(text)

    page.fill("#words-sentences", "the sea is blue\n" * 300)  # and away at once, before typing has paused
    for tab in ("Lessons", "Words"):
        page.locator(".top nav").get_by_text(tab).click()
        expect(page.locator(".top nav [aria-current]")).to_have_text(tab)
    expect_kept(300)
    page.fill("#words-sentences", "the sky is red\n" * 5)
    choose(page, "#data-set", "noise")
    page.get_by_role("button", name="Use the built-in words").click()
    expect_kept(5)


def test_what_cannot_be_mapped_is_refused_on_the_spot(revisit):
    page = revisit("words")
    expect(first_answer(page, "phrases")).to_be_visible()
    enter(page, "word", "dgo")
    page.get_by_role("button", name="Map its neighbourhood").click()
    expect(page.locator("#words-word-problem")).to_contain_text("“dgo” is not in this space")
    page.locator("#words-neighbors-answer").get_by_role("button", name="dog", exact=True).click()
    expect(page.locator("#words-neighbors-answer")).to_contain_text("The vector of “dog”")
    expect(page.locator("#words-word-problem")).to_be_empty()
    page.fill("#words-sentences", "the sea is blue\nthe sky is red")
    page.get_by_role("button", name="Map and judge them").click()
    expect(page.locator("#words-sentences-problem")).to_contain_text("at least")
    assert "/words" in page.url


def test_a_text_file_dropped_on_the_box_fills_it(revisit, tmp_path):
    (tmp_path / "lines.txt").write_text("the sea is blue\nwe ate pasta")
    page = revisit("words")
    expect(first_answer(page, "phrases")).to_be_visible()
    page.locator("#words-sentences").scroll_into_view_if_needed()
    box, browser = page.locator("#words-sentences").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "dragOperationsMask": 1, "files": [str(tmp_path / "lines.txt")]}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 50, "y": box["y"] + 50, "data": data}
        )
    expect(page.locator("#words-phrases-answer")).to_contain_text("we ate pasta")
    assert "data" not in page.evaluate("probe.view.get()")


def test_no_old_answer_stands_under_a_new_word_while_the_server_is_away(revisit):
    page = revisit("words", refusals=True)
    expect(page.locator(".words .js-plotly-plot")).to_have_count(4)
    page.route("**/*", lambda route: route.abort())
    enter(page, "word", "dog")
    expect(page.locator("#away")).to_be_visible()
    expect(first_answer(page, "neighbors")).to_be_hidden()
    expect(first_answer(page, "analogy")).to_be_visible()
    page.unroute("**/*")
    expect(first_answer(page, "neighbors")).to_have_text("dogs")
    expect(page.locator("#away")).to_be_hidden()


def test_labels_keep_clear_of_one_another_on_a_phone(visit):
    page = visit("words", **PHONE)
    for panel, texts, count in (("axes", ".textpoint", 16), ("analogy", ".textpoint", 7)):
        labels = page.locator(f"#words-{panel}-answer {texts}")
        expect(labels).to_have_count(count)
        assert labels.evaluate_all(TOUCHING) == []
    expect(page.locator("#words-matrix-answer .xtick text:visible")).to_have_count(8)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_data_without_labels_has_a_way_on(revisit):
    page = revisit("words#v=2&data=noise")
    expect(page.locator("#words-about")).to_contain_text("has no labels")
    expect(page.locator("#words-panels")).to_be_hidden()
    page.get_by_role("button", name="Use the built-in words").click()
    expect(first_answer(page, "analogy")).to_have_text("queen")


def test_labels_stay_text_and_zero_has_no_sign(visit, start_server):
    labels = ["</s>", "<b>x</b>", "007", "%{x}", "a&amp;b"]
    page = visit("words", at=start_server(Hub(Space(np.eye(5, dtype=np.float32) - 1e-5, labels))))
    expect(page.locator("#words-matrix-answer .xtick")).to_have_text(labels)
    expect(page.locator("#words-axes-answer .textpoint")).to_have_text(labels)
    assert sorted(page.locator("#words-neighbors-answer button").all_inner_texts()) == sorted(labels[1:])
    expect(page.locator("#words-matrix-answer .heatmap-label")).to_have_count(25)
    expect(page.locator("#words-neighbors-answer td").last).to_have_text("0.000")
    expect(page.locator("#words-axes-answer")).to_contain_text("The axes have cosine")
    assert not re.search(r"[-−]0\.00+(?!\d)", " ".join(page.locator("td, p, text").all_text_contents()))
