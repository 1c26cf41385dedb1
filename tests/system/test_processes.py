"""Real servers in processes of their own: killed, interrupted, short of disk, and sharing one cache."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest

import reseed
from samples import blobs
from tabs import call

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")]

PATIENCE = 180
VECTORS = blobs([120, 100, 80])[0]
SWEEP = {"perplexities": [5, 30], "seeds": list(range(5))}
SLOW = SWEEP | {"tuning": {"steps": 5_000}}
LAUNCH = """
import resource, sys
if most := int(sys.argv.pop(1)):
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
from reseed.cli import main
sys.exit(main())
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


class Running:
    def __init__(self, source, environment, most_file_bytes):
        command = [sys.executable, "-c", LAUNCH, str(most_file_bytes), source, "--port", "0", "--no-browser"]
        self.process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.address = None

    def ask(self, path, body=None):
        self.address = self.address or urlsplit(re.findall(r"http\S+", self.process.stdout.readline())[0])
        connection = http.client.HTTPConnection(self.address.netloc, timeout=PATIENCE)
        request = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(
            request[0],
            path if path.startswith("/") else f"/_reseed/{path}",
            request[1],
            {"Content-Type": "application/json"},
        )
        with connection.getresponse() as response:
            content = response.read()
        connection.close()
        assert response.status == 200, content
        return json.loads(content) if response.headers.get_content_type() == "application/json" else content

    def open(self, view):
        self.view = view

    def panel(self, name):
        asked = call(name, {"path": "/", "view": self.view, "polling": True})
        return self.ask("/_dash-update-component", asked)["response"][name]["answer"]

    def want(self):
        """The sweep's maps, as its scene names them."""
        answer = self.panel("progress")
        assert answer["effects"]["local"]["problem"] is None and "error" not in answer["fills"]["progress"]
        return answer["effects"]["local"]["scenes"]["map"]["maps"]

    def maps(self):
        """Every map, each fetched as soon as the server says that it is finished."""
        maps = {}

        def fetch():
            named = self.want()
            for key in {key for key, one in named.items() if "points" in one} - set(maps):
                maps[key] = self.ask(named[key]["points"]["url"])
            return len(maps) == len(named)

        until(fetch)
        return maps


@pytest.fixture
def start(tmp_path):
    np.save(tmp_path / "vectors.npy", VECTORS)
    (tmp_path / "tmp").mkdir()
    folders = {"RESEED_CACHE_DIR": str(tmp_path / "cache"), "TMPDIR": str(tmp_path / "tmp")}
    servers = []

    def start(source=None, most_file_bytes=0, **more):
        environment = os.environ | folders | {"RESEED_TOKEN": ""} | more
        servers.append(Running(source or str(tmp_path / "vectors.npy"), environment, most_file_bytes))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        print(server.process.communicate()[1])  # shown if the test failed


@pytest.fixture(scope="module")
def expected():
    maps = reseed.sweep(VECTORS, cache=False, **SWEEP)
    return {f"{p}/{seed}": maps.layout(p, seed).tobytes() for p in maps.perplexities for seed in maps.seeds}


def test_a_killed_server_leaves_only_whole_maps_and_its_uploads_are_cleared(start, expected, tmp_path):
    killed, bystander = start(), start()
    uploads = []
    for server in (killed, bystander):
        server.ask("uploads", {"files": [{"name": "a.csv", "size": 9}]})
        uploads += set((tmp_path / "tmp").glob("reseed-upload-*")) - set(uploads)
    killed.open(SWEEP)
    killed.want()
    until(lambda: list(tmp_path.glob("cache/maps/*.map")))
    killed.process.kill()
    killed.process.wait()
    torn = next(tmp_path.glob("cache/maps/*.map"))  # as a power cut can leave it
    torn.write_bytes(torn.read_bytes()[:1000].ljust(torn.stat().st_size, b"\0"))

    restarted = start()
    restarted.open(SWEEP)
    assert restarted.maps() == expected
    assert [folder.exists() for folder in uploads] == [False, True]


def test_two_servers_fill_one_cache_at_once(start, expected, tmp_path):
    servers = start(), start()
    for server in servers:
        server.open(SWEEP)
    for server in servers:
        server.want()
    assert [server.maps() for server in servers] == [expected, expected]
    until(lambda: any(tmp_path.glob("cache/maps/*.list")) and not any(tmp_path.glob("cache/maps/*.part")))
    assert len(list(tmp_path.glob("cache/maps/*.map"))) == len(expected)
    assert len(list(tmp_path.glob("cache/maps/*.list"))) == 1


def test_a_full_disk_costs_one_warning(start, expected, tmp_path):
    server = start(most_file_bytes=1_000)
    server.open(SWEEP)
    assert server.maps() == expected
    assert "Maps are not being saved" in server.panel("showing")["fills"]["notes"]
    assert list(tmp_path.glob("cache/maps/*")) == []


def interrupt(server):
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(signal.SIGINT)
    complaints = server.process.communicate(timeout=60)[1]
    assert (server.process.returncode, complaints) == (130, ""), complaints
    assert not any(child.is_running() for child in children)


def test_ctrl_c_ends_a_sweep_and_removes_uploads(start, tmp_path):
    server = start()
    server.ask("uploads", {"files": [{"name": "a.csv", "size": 9}]})
    server.open(SLOW)
    until(lambda: " value=" in server.panel("progress")["fills"]["progress"])
    interrupt(server)
    assert list(tmp_path.glob("tmp/reseed-*")) == []


def test_ctrl_c_ends_the_neighbour_search_of_a_large_space(start, tmp_path):
    np.save(tmp_path / "large.npy", np.random.default_rng(0).standard_normal((60_000, 50), np.float32))
    server = start(str(tmp_path / "large.npy"))
    server.open({"subset": {"count": 60_000}})
    until(lambda: "Finding neighbours" in server.panel("progress")["fills"]["progress"])
    interrupt(server)
