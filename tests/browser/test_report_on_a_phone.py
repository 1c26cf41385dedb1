from dataclasses import replace

import numpy as np

from browser.conftest import PHONE
from browser.waiting import expect
from reseed.export.report import report
from reseed.export.snapshot import Snapshot
from reseed.maps.settings import settings_for
from reseed.names.marks import Mark, Names
from reseed.space import Space
from reseed.space.subset import Chosen
from reseed.study import Study

LONG = "W" * 70


def test_long_names_fit_and_a_thumbnail_changes_a_map_that_is_in_sight(offline):
    kinds = np.arange(60) // 20
    vectors = np.random.default_rng(0).normal(size=(60, 3)) + 12 * np.eye(3)[kinds]
    space = Space(vectors.astype(np.float32), [f"{LONG * 3}{row}" for row in range(60)], name=LONG * 3)
    study = Study(space, settings_for(60, perplexities=(5, 10), seeds=2, metric="euclidean"))
    for run in study.settings.runs():
        study.finish(run)
    view = Snapshot(space, Chosen(np.arange(60), "all rows"), study, study.settings.home)
    named = replace(view, names=Names((Mark(np.arange(20), name=LONG),)))
    page = offline(report(named), **PHONE)
    page.locator(".summary button", has_text=LONG).first.tap()
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    thumbnail = page.locator(".thumbnail[data-run='5/1']")
    thumbnail.tap()
    expect(page.locator("#map .caption")).to_contain_text("perplexity 5, seed 1")
    for part in (page.locator("#map"), thumbnail):
        expect(part).to_be_in_viewport(ratio=0.95)
