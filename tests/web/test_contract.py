"""A wrong key or effect fails here, and not in a browser. Any `Breach` is an error in every test."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed._util.paths import bundled
from reseed.errors import InputError
from reseed.lessons.catalog import catalog
from reseed.lessons.playground import playground
from reseed.lessons.toys import TOYS
from reseed.present.contract.__main__ import written
from reseed.present.contract.declaring import Breach
from reseed.present.contract.effects import Effects
from reseed.present.contract.keys import Local, View
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import does
from reseed.web.app import create_app
from reseed.web.layout.components import PanelView
from reseed.web.layout.panel import PANELS, Panel, Reply, say_why
from reseed.web.layout.verdicts import PANES
from reseed.web.pages import find_pages
from reseed.web.pages.compare.tabs import TABS
from reseed.web.state.hub import Hub
from reseed.web.state.visit import Visit
from tabs import Tab, call_together, tab_on

SWEEP = {"perplexities": [5, 15], "seeds": [0, 1, 2]}


@pytest.fixture(scope="module")
def hub():
    kinds = np.arange(90) // 30
    vectors = np.random.default_rng(0).normal(size=(90, 6)) + 9 * np.eye(6)[kinds]
    labels = [f"word{i}" for i in range(90)]
    metadata = pd.DataFrame({"kind": np.array(list("abc"))[kinds]})
    return Hub(replace(reseed.load(vectors), labels=labels, metadata=metadata))


def test_the_scripts_have_todays_contract():
    for path, text in written().items():
        assert (bundled("assets") / path).read_text("utf-8") == text, "python -m reseed.present.contract"


def test_a_script_carries_out_every_effect():
    scripts = "\n".join(path.read_text("utf-8") for path in bundled("assets").rglob("*.js"))
    tables = re.findall(
        r"(?:handle\(|const handlers = )\{(?: [^\n]*|\n.*?\n *\}\)?;\n(?! ))", scripts, re.DOTALL
    )
    handled = set(re.findall(r"(\w+)(?:[:(,]| \})", "\n".join(tables)))
    assert set(Effects.__annotations__) - handled == {"again"}  # which a panel keeps for itself


@pytest.mark.parametrize(
    "effects", [{"veiw": {}}, {"view": {"colour": "x"}}, {"local": {"color": "x"}}, {"toast": 5}]
)
@pytest.mark.parametrize("write", [does, Reply])
def test_an_effect_that_is_not_declared_is_a_breach(write, effects):
    with pytest.raises(Breach):
        write(**effects)


def test_a_panel_may_read_only_the_keys_that_it_names(hub):
    def color(*keys):
        visit = Visit(hub, None, "", View({}), Local({}))
        return Panel("own", lambda visit: visit.view.color, keys, say_why).reply(visit).content

    assert [color("color"), color("*"), color("-color")] == ["verdict"] * 3
    with pytest.raises(Breach, match="“color” is not among the keys of “own”"):
        color("data")
    with pytest.raises(KeyError, match="colour"):
        color("colour")


def test_a_wrong_value_is_refused_or_counts_as_left_out():
    view = View({"seeds": [0, "1"], "color": 5, "groups": True, "table": "yes"})
    assert (view.groups, view.table, view.method) == (None, False, "tsne")
    with pytest.raises(InputError, match="“seeds” cannot include '1'"):
        _ = view.seeds
    with pytest.raises(InputError, match="“color” cannot be '5'"):
        _ = view.color


def test_every_control_of_a_lesson_is_a_key():
    lessons = [*catalog().lessons.values(), *map(playground, TOYS)]
    assert {name for lesson in lessons for name in lesson.controls} <= set(View.declared)


@pytest.mark.parametrize("path", ["", "compare", "words", "lessons/perplexity"])
def test_no_panel_reads_a_key_that_it_is_not_sent(hub, path):
    app, (page, _, rest) = create_app(hub), path.partition("/")
    layout = find_pages()[page].layout(Visit(hub, find_pages()[page], rest, View({}), Local({})))
    placed = [one.id for part in (app.layout, layout) for one in part._traverse() if type(one) is PanelView]
    assert len(placed) > 5 and set(placed) <= set(PANELS)
    tab = Tab(app.server.test_client(), f"/{path}", **({} if rest else SWEEP))
    if page in ("", "compare"):
        tab.wait()
    picked = {"selection": pack_rows(np.arange(30)), "table": True, "row": 3}
    tabs = [{"pane": name} for name in PANES] * (page == "")
    tabs += [{"tab": name} for name in TABS] * (page == "compare")
    for change in ({}, picked, *tabs):
        tab.view |= change
        for panel in placed:
            tab.ask(panel)


def test_quick_panels_answer_together_as_they_do_alone_and_slow_ones_are_left_out(hub):
    tab = tab_on(hub, **SWEEP).wait()
    questions = dict.fromkeys(["showing", "grid", "pane", "clusters", "no such panel"], tab.question())
    for sent, wanted in ((questions | {"added": 5}, {"showing", "grid", "pane"}), ([1], set())):
        response = tab.client.post("/_dash-update-component", json=call_together(sent)).json["response"]
        answers = response["courier"]["answers"]
        assert set(answers) == wanted
        assert all(answer | {"children": None} == tab.ask(name) for name, answer in answers.items())
