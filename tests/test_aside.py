"""A class's server hands small work to child processes. The answers must not change."""

import os
import sys

import numpy as np
import pytest

import reseed
from reseed._util import aside
from reseed.trust.measures import measure
from samples import blobs


@pytest.fixture
def children(monkeypatch):
    monkeypatch.setattr(aside, "_turns", [])
    yield lambda: aside.start_children(1, os.getpid)
    aside._children.end_idle()


@pytest.mark.slow
def test_maps_and_verdicts_are_the_same_from_a_child(children, monkeypatch):
    def answers():
        result = reseed.audit(blobs([40, 30, 30])[0], perplexities=[5, 10], seeds=[0, 1], cache=False)
        found = [*result.groups(), *result.clusters(), result.judge(range(20, 60))]
        return result.layout().tolist(), [(one.members.tolist(), one.sentence, one.risk) for one in found]

    expected = answers()
    children()
    monkeypatch.delattr(measure, "region_of")  # so that nothing can be measured here
    assert answers() == expected


def test_what_is_large_or_cannot_be_done_by_a_child_is_done_here(children, monkeypatch):
    assert aside.aside(0, os.getpid) == os.getpid()
    children()
    assert aside.aside(0, os.getpid) != os.getpid()
    assert aside.aside(aside.MOST_BYTES + 1, os.getpid) == os.getpid()
    with pytest.raises(np.linalg.LinAlgError):
        aside.aside(0, np.linalg.inv, np.zeros((2, 2)))
    aside._children.end_idle()
    monkeypatch.setattr(sys, "executable", "no such program")
    assert aside.aside(0, os.getpid) == os.getpid()
