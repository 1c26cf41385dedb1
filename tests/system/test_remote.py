"""Sweeps on a real Dask cluster of two processes on loopback."""

import json
import operator
import os
import signal
import socket
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

from reseed import InputError, Space
from reseed._util.threads import run_all
from reseed.cli import main
from reseed.errors import FitError
from reseed.maps import graph, remote
from reseed.maps.run import Run
from reseed.maps.settings import settings_for
from reseed.maps.sweep import Sweep
from reseed.study import Study
from reseed.trust.measures import measure
from samples import blobs

VECTORS = blobs([400, 300, 300])[0]
SETTINGS = settings_for(len(VECTORS), perplexities=(10, 30), seeds=6)


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def local():
    return Sweep(VECTORS, SETTINGS)


@pytest.fixture
def sendings(monkeypatch):
    """One entry for each time that a graph is packed to be sent."""
    packed, pack = [], graph.Graph.__reduce__
    monkeypatch.setattr(graph.Graph, "__reduce__", lambda self: packed.append(1) or pack(self))
    return packed


def test_the_maps_are_those_of_a_local_run_and_the_graph_is_sent_once(cluster, local, sendings):
    with remote.cluster_at(cluster.scheduler.address) as fitter:
        sweep = Sweep(VECTORS, SETTINGS, fitter=fitter)
        sweep.compute(SETTINGS.home)
        after_one = len(sendings)
        run_all(sweep.compute, SETTINGS.runs(), fitter.slots)
        assert len(sendings) == after_one > 0
        wider = Run(100, 0)
        np.testing.assert_array_equal(sweep.compute(wider), local.compute(wider))
    assert all((sweep.layout(run) == local.layout(run)).all() for run in SETTINGS.runs())


@pytest.mark.parametrize("victims", [1, 2])
def test_workers_killed_mid_sweep_change_no_map(cluster, local, victims):
    def kill(done, total):
        if done == 3:
            for process in processes[:victims]:
                os.kill(process, signal.SIGKILL)

    cluster.wait_for_workers(2)
    processes = list(cluster.run(os.getpid).values())
    with remote.cluster_at(cluster.scheduler.address) as fitter:
        sweep = Sweep(VECTORS, SETTINGS, fitter=fitter)
        run_all(sweep.compute, SETTINGS.runs(), fitter.slots, kill)
    assert all((sweep.layout(run) == local.layout(run)).all() for run in SETTINGS.runs())


def test_the_command_gives_the_same_verdicts_with_a_scheduler(cluster, capsys):
    words = ["audit", "noise", "--json", "--no-cache", "--perplexities", "5,10", "--seeds", "2"]
    assert main(words) == 0
    alone = json.loads(capsys.readouterr().out)
    assert main([*words, "--scheduler", cluster.scheduler.address]) == 0
    assert json.loads(capsys.readouterr().out) == alone


def test_the_checks_run_on_the_workers(cluster, monkeypatch):
    space, settings = Space(VECTORS), settings_for(len(VECTORS), perplexities=(10, 30), seeds=2)
    with remote.cluster_at(cluster.scheduler.address) as fitter:
        assert os.getpid() not in fitter.spread(lambda *_: os.getpid(), None, range(40), lambda: None)
        with pytest.raises(FitError, match=r"could not check a group.*ZeroDivisionError"):
            fitter.spread(operator.truediv, 1, [1, 0], lambda: None)
        study = Study(space, settings, fitter=fitter)
        run_all(study.finish, settings.runs(), fitter.slots)
        monkeypatch.setattr(measure, "ways_out", None)  # here, and not in the workers
        assert [len(cluster.members) for cluster in study.consensus() if cluster.trusted] == [400, 300, 300]


def test_workers_with_other_code_are_refused_and_nothing_of_theirs_is_kept(cluster, monkeypatch):
    with remote.cluster_at(cluster.scheduler.address) as fitter:
        monkeypatch.setattr(remote, "_build", lambda: "Reseed 9.9")  # here, and not in the workers
        sweep = Sweep(VECTORS, SETTINGS, fitter=fitter)
        with pytest.raises(FitError, match=r"worker has Reseed .* this machine has Reseed 9\.9"):
            sweep.compute(SETTINGS.home)
    with pytest.raises(FitError, match="install the same on both"):
        remote.Remote(cluster.scheduler.address)


def test_a_silent_address_and_a_missing_extra_are_named(monkeypatch):
    monkeypatch.setattr(remote, "_ANSWER_WITHIN", 0.3)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(InputError, match="No Dask scheduler"),
    ):
        remote.Remote(f"127.0.0.1:{silent.getsockname()[1]}")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="pip install distributed"):
        remote.Remote("unused")
