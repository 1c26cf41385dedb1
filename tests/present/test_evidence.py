"""What the evidence on a selection says, on five clear clusters."""

import html
import json
import re

import htpy as h
import numpy as np
import pytest

from reseed.maps.settings import settings_for
from reseed.present.origin import Origin
from reseed.present.panels.evidence import verdict
from reseed.space import Space
from reseed.study import Study


@pytest.fixture(scope="module")
def study():
    centres = np.repeat([[0, 0], [20, 0], [95, 0], [75, 0], [48, 9]], [22, 21, 17, 20, 30], axis=0)
    vectors = (centres + np.random.default_rng(0).normal(size=centres.shape)).astype(np.float32)
    study = Study(Space(vectors), settings_for(110, perplexities=(5, 10), seeds=2, metric="euclidean"))
    for run in study.settings.runs():
        study.finish(run)
    return study


def badges(study, rows):
    cluster = study.judge(np.array(rows), study.settings.home)
    markup = str(h.fragment[verdict(cluster, Origin(study, study.settings.home), cluster.overlaps)])
    return set(json.loads(html.unescape(re.search('data-overlaps="(.*?)"', markup)[1])).values())


def test_thumbnails_call_a_union_of_two_clumps_split_and_not_0_percent(study):
    assert badges(study, range(22)) == {"100%"}
    assert badges(study, [*range(22), *range(60, 80)]) & {"split", "0%"} == {"split"}


def test_only_a_group_from_one_map_has_other_perplexities(study):
    own, every = (study.judge(np.arange(22), one).checks["perplexity"] for one in (study.settings.home, None))
    assert own.summary == "It holds together at 1 of 1 other value of perplexity."
    assert every.summary == "It holds together at 2 of 2 values of perplexity."
