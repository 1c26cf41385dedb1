"""The Seeds field of Rows and sweep."""

import numpy as np
import pytest

from reseed.errors import InputError
from reseed.space import Space
from reseed.web.app import create_app
from reseed.web.layout.settings_dialog import change_of, fill_form
from reseed.web.state.hub import Hub
from tabs import Tab


@pytest.fixture(scope="module")
def hub():
    return Hub(Space(np.random.default_rng(0).standard_normal((40, 5), np.float32)))


def seeds(hub, text):
    return change_of(hub, {}, fill_form(hub, {}) | {"seeds": text})["seeds"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [("3", [0, 1, 2]), ("5, 7", [5, 7]), ("0,100,200", [0, 100, 200]), ("1,000, 2,000", [1000, 2000])],
)
def test_a_number_alone_is_a_count_and_several_are_the_seeds(hub, text, meant):
    assert seeds(hub, text) == meant


@pytest.mark.parametrize("text", ["1,000", "1", "0"])
def test_a_count_that_cannot_be_swept_is_refused(hub, text):
    with pytest.raises(InputError, match=f"from 2 to 10, not {text}"):
        seeds(hub, text)


def test_a_link_with_one_seed_keeps_it_and_says_why_nothing_is_trusted(hub):
    view = {"seeds": [5]}
    assert change_of(hub, view, fill_form(hub, view))["seeds"] == [5]
    tab = Tab(create_app(hub).server.test_client(), "/compare", **view)
    assert "With one seed there is nothing to check against" in tab.text("compare-showing", "notes")
