"""The queue, with work that finishes only when a test lets it."""

import os
import queue
import sys
import threading

import pytest

from reseed.errors import Cancelled, FitError
from reseed.web.state import jobs as jobs_module
from reseed.web.state.jobs import Busy, Jobs

PATIENCE = 30


class Gated:
    """Reports each task as it starts and ends. A task runs until `proceed` is released."""

    error = None

    def __init__(self, events, lane="quick"):
        self.events, self.lane, self.done = events, lane, set()
        self.proceed = threading.Semaphore(0)

    def ready(self, task):
        return task not in self.done

    def do(self, task, watch):
        self.events.put(task)
        if task == "bad":
            raise FitError("It broke.")
        try:
            while not self.proceed.acquire(timeout=0.005):
                watch(0.5, None)
        except Cancelled:
            self.events.put(f"{task} stopped")
            raise
        self.done.add(task)


@pytest.fixture
def events():
    return queue.Queue()


@pytest.fixture
def jobs():
    jobs = Jobs(threads=1)
    yield jobs
    jobs.drop_all()


def heard(events, count=1):
    return [events.get(timeout=PATIENCE) for _ in range(count)]


def test_visitors_take_turns_however_many_sweeps_one_asks_for(jobs, events):
    work = Gated(events)
    jobs.want("ann", "one", work, ["a1", "a2"])
    assert heard(events) == ["a1"]
    jobs.want("ann", "two", work, ["a3", "a4"])
    jobs.want("bob", "one", work, ["b1", "b2"])
    work.proceed.release(6)
    assert heard(events, 5) == ["b1", "a3", "b2", "a2", "a4"]


def test_shared_work_is_done_once_and_stops_only_when_nobody_wants_it(jobs, events):
    work = Gated(events)
    for visitor in ("ann", "bob"):
        jobs.want(visitor, "one", work, ["first", "second"])
    assert heard(events) == ["first"]
    jobs.drop("ann", "one")
    work.proceed.release()
    assert heard(events) == ["second"]
    jobs.drop("bob", "one")
    assert heard(events) == ["second stopped"]
    assert work.done == {"first"}


def test_work_stops_when_its_browser_goes_silent(jobs, events, monkeypatch):
    jobs.want("ann", "one", Gated(events), ["task"])
    assert heard(events) == ["task"]
    monkeypatch.setattr(jobs_module, "LEASE", 0)
    assert heard(events) == ["task stopped"]


def test_a_small_sweep_does_not_wait_behind_umap(jobs, events):
    jobs.want("ann", "one", Gated(events, "umap"), ["slow"])
    jobs.want("ann", "two", Gated(events), ["quick"])
    assert sorted(heard(events, 2)) == ["quick", "slow"]


def test_a_failure_is_recorded_and_the_queue_goes_on(jobs, events):
    broken = Gated(events)
    jobs.want("ann", "one", broken, ["bad", "never"])
    assert heard(events) == ["bad"]
    jobs.want("bob", "one", Gated(events), ["good"])
    assert heard(events) == ["good"]
    assert broken.error == "It broke."


def test_the_queue_is_bounded_for_each_visitor(jobs, events):
    work = Gated(events)
    for claim in range(jobs_module.MOST_CLAIMS_EACH):
        jobs.want("ann", str(claim), work, ["task"])
    with pytest.raises(Busy):
        jobs.want("ann", "one more", work, ["task"])
    jobs.want("ann", "0", work, ["task"])
    jobs.want("bob", "0", work, ["task"])


@pytest.mark.skipif(sys.platform != "linux", reason="only there has a thread a priority of its own")
def test_a_class_s_sweeps_yield_the_processor_to_its_requests(jobs, events):
    work, usual = Gated(events), os.nice(0)
    work.do = lambda task, watch: (work.done.add(task), events.put(os.nice(0)))
    jobs.in_background = True
    jobs.want("ann", "one", work, ["task"])
    assert heard(events) == [min(19, usual + jobs_module._NICENESS[work.lane])]
    assert os.nice(0) == usual
