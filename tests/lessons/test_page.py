"""What the server computes for a browser, and what it refuses."""

import json
import re

import numpy as np
import pytest

from reseed.lessons import quiz
from reseed.lessons.catalog import catalog
from reseed.lessons.toys import TOYS
from reseed.web.app import create_app
from reseed.web.state.hub import Hub
from tabs import Tab, text_of


@pytest.fixture(scope="module")
def hub():
    hub = Hub()
    hub.jobs.want = lambda *claim: None  # a lesson's own maps need no sweep
    return hub


@pytest.fixture(scope="module")
def lesson(hub):
    client = create_app(hub).server.test_client()
    return lambda name, **view: Tab(client, f"/lessons/{name}", **view)


def drawn(tab, index, part="points"):
    source = tab.scene(f"map-{index}")[part]
    return source and tab.ask("lesson-controls")["effects"]["resources"][source["url"]]


@pytest.mark.parametrize("name", catalog().lessons)
def test_every_lesson_fills_its_blanks_at_the_far_end_of_its_controls(lesson, name):
    given = catalog().get(name)
    for control, values in given.controls.items():
        for value in values if control == "words" else values[-1:]:
            fills = lesson(name, **{control: value}).ask("lesson-controls")["fills"]
            computed = re.findall('class="computed">(.*?)<', fills["lesson-takeaway"])
            assert computed and not {"nan", "inf"} & set(computed) and "{" not in fills["lesson-takeaway"]
            assert all(fills[f"map-{index}-title"] for index in range(len(given.maps)))


@pytest.mark.parametrize("toy", TOYS)
def test_every_toy_maps_with_fewer_points_than_the_perplexity(lesson, toy):
    asked = {name: slider.stops[0] for name, slider in TOYS[toy].sliders.items()}
    tab = lesson("playground", set=toy, perplexity=100, **asked)
    n = len(drawn(tab, 0)) // tab.scene("map-0")["dimensions"]
    assert tab.text("lesson-controls", "map-1-title") == f"t-SNE, perplexity {n - 1}"
    assert len(drawn(tab, 1)) == 2 * n


def test_a_lessons_map_is_the_one_that_its_verdicts_are_about(hub, lesson):
    study = hub.open(lesson("sizes").scene("map-1")["origin"]).study
    np.testing.assert_allclose(
        drawn(lesson("sizes"), 1), study.layout(study.settings.home).ravel(), rtol=1e-5
    )


def test_a_film_has_rising_steps_and_a_falling_cost(lesson):
    tab = lesson("playground")
    film = tab.client.get(f"/_reseed/{tab.scene('map-1')['film']['url']}")
    frames = np.frombuffer(film.data, "<f4").reshape(-1, 2 + 2 * 100)
    assert frames[0, 0] == 0 and (np.diff(frames[:, 0]) > 0).all()
    assert frames[-1, 1] < frames[0, 1] / 5


@pytest.mark.parametrize(
    ("route", "message"), [("0", "no film"), ("9", "no film"), ("0?view=[]", "not a JSON object")]
)
def test_a_film_that_there_is_not_is_refused(lesson, route, message):
    assert message in lesson("sizes").client.get(f"/_reseed/lessons/sizes/film/{route}").json["error"]


def test_the_quiz_keeps_its_answer_until_the_guess(lesson):
    before = lesson("quiz")
    told = json.dumps([before.ask(panel) for panel in ("lesson-controls", "progress", "lesson-grid", "pane")])
    assert not re.search("categories|study/|Gaussian", told)
    for guess in quiz.ANSWERS:
        after = lesson("quiz", guesses=[guess])
        assert ("✓ Right" in after.text("lesson-controls")) == (guess == quiz.deck(0)[0].answer)
        assert "Gaussian" in after.text("lesson-controls", "lesson-takeaway")
        assert drawn(after, 0) == drawn(before, 0)


@pytest.mark.parametrize(
    ("name", "view", "message"),
    [
        ("nothing", {}, "no lesson called “nothing”"),
        ("sizes", {"ratio": 7}, "can be 2, 5, 10, 50, but not 7"),
        ("sizes", {"ratio": {"a": 1}}, "can be 2, 5, 10, 50"),
        ("perplexity", {"seed": True}, "can be 0, 1"),
        ("springs", {"point": -1}, "whole number from 0 to 149"),
        ("springs", {"point": "1"}, "whole number from 0 to 149"),
        ("rings", {"set": "sizes.toml"}, "can be linked-rings, unlinked-rings"),
        ("playground", {"set": "data.csv"}, "no set called"),
        ("playground", {"points": 10**9}, "but not 1000000000"),
        ("quiz", {"game": -1}, "numbered from 0"),
        ("quiz", {"card": 3}, "has not reached map 4"),
        ("quiz", {"guesses": ["maybe"]}, "each “real” or “noise”"),
    ],
)
def test_a_bad_link_gets_one_sentence(lesson, name, view, message):
    assert message in text_of(lesson(name, **view).markup("lesson-controls"))


def test_a_map_is_among_its_thumbnails_whatever_its_perplexity(lesson):
    tab = lesson("one-hot", perplexity=2)
    assert 'data-run="2/0"' in tab.markup("lesson-grid")
    assert {"2/0", "2/4", "23/0"} <= set(tab.scene("map-0")["maps"])


def test_cosine_offers_its_thumbnails_perplexities_and_an_earlier_link_opens(lesson):
    tab = lesson("cosine", perplexity=20)
    shown = re.findall(r'data-run="(\d+)/0"', tab.markup("lesson-grid"))
    assert list(map(int, shown)) == catalog().get("cosine").controls["perplexity"]
    assert tab.scene("map-1")["origin"]["perplexity"] == 23
