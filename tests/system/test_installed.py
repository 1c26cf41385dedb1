"""The product as users start it: an installed wheel away from the checkout, and `app.py`."""

import json
import os
import re
import signal
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from tabs import call

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def no_checkout_on_the_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        yield


@pytest.fixture(scope="module")
def installed(tmp_path_factory, no_checkout_on_the_path):
    """The `reseed` command of a new environment that borrows this one's libraries, but not its checkout."""
    folder = tmp_path_factory.mktemp("installed")
    # `build` makes the wheel from a source archive, so this also shows that the archive is whole.
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", folder, ROOT], check=True, capture_output=True
    )
    venv.create(folder / "venv")
    places = sysconfig.get_paths(vars={"base": folder / "venv", "platbase": folder / "venv"})
    python = Path(places["scripts"]) / "python"
    install = ["install", "--no-deps", "--no-index", *folder.glob("*.whl")]
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, *install], check=True, capture_output=True
    )
    (Path(places["purelib"]) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output(
        [python, "-c", "import reseed; print(reseed.__file__)"], cwd=folder, text=True
    )
    assert Path(where).is_relative_to(folder)
    return Path(places["scripts"]) / "reseed"


@contextmanager
def serving(command, folder):
    options = {"cwd": folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port", "0", "--no-browser"], **options) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def check_page(url):
    page = urlopen(url).read().decode()
    modules = re.search(r'src="/(_reseed/modules.js[^"]*)"', page)[1]
    assert urlopen(url + modules).read().count(b"data:text/javascript") > 20
    asked = json.dumps(call("showing", {"path": "/"})).encode()
    answer = urlopen(Request(url + "_dash-update-component", asked, {"Content-Type": "application/json"}))
    assert b"Showing 1,000 of 10,000" in answer.read()


FIRST_START = """
import sys
import numpy as np
from numba.core.dispatcher import Dispatcher
from reseed.maps.tsne import descent, head_start
child = head_start.compile_in_child()

import reseed
from reseed.precompile import precompile
precompile()
print(child and child.returncode, sum(descent._advance.stats.cache_hits.values()))

def kernels():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("reseed.")]
    return {one for module in modules for one in vars(module).values() if isinstance(one, Dispatcher)}

before = {one: len(one.signatures) for one in kernels()}
points = np.random.default_rng(0).normal(size=(450, 9)) + np.tile(5 * np.eye(3, 9), (150, 1))
for metric in ("cosine", "euclidean"):
    result = reseed.audit(points, perplexities=[10, 30], seeds=2, metric=metric, cache=False)
    assert result.clusters(30, 0) and result.judge(range(0, 450, 3)).trusted
print(*(one.__name__ for one in kernels() if len(one.signatures) != before.get(one, 0)))
"""


def test_a_first_start_takes_the_descent_from_a_child_and_leaves_an_audit_nothing_to_compile(
    installed, tmp_path
):
    """The tests below then find the wheel's kernels compiled."""

    def run(script):
        (tmp_path / "script.py").write_text(script)
        command = [installed.with_name("python"), "script.py"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert run(FIRST_START) == ["0", "1"]
    assert run(FIRST_START.partition("import reseed")[0] + "print(child)") == ["None"]


def test_the_wheel_audits_outside_the_checkout(installed, tmp_path):
    command = [
        installed,
        "audit",
        "words",
        "--json",
        "--first",
        "300",
        "--perplexities",
        "10,30",
        "--seeds",
        "2",
    ]
    document = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert len(document["clusters"]) > 3


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_the_wheel_serves_the_page_and_stops_on_ctrl_c(installed, tmp_path):
    with serving([installed], tmp_path) as url:
        check_page(url)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_app_py_serves_the_page(tmp_path):
    with serving([sys.executable, ROOT / "app.py"], tmp_path) as url:
        check_page(url)


def test_app_server_is_a_wsgi_object():
    code = "from app import server; print(server.test_client().get('/').status_code)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "200"
