import json
import signal
import subprocess
import sys
import threading
import urllib.error
import urllib.request
import webbrowser
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

import reseed
from reseed.notebook import jupyter
from samples import blobs

VECTORS, GROUPS = blobs()
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: None)


def tell(url, **message):
    address = urlsplit(url)
    body = json.dumps({"secret": parse_qs(address.query)["frame"][0]} | message).encode()
    headers = {"Content-Type": "application/json"}
    DIRECT.open(urllib.request.Request(f"http://{address.netloc}/_reseed/frame", body, headers)).close()


def test_the_selection_is_in_rows_of_the_source_and_only_from_the_frame():
    with reseed.show(VECTORS, block=False) as dashboard:
        assert dashboard.selection.tolist() == []
        subset = {"kind": "sample", "count": 30, "seed": 4}
        sample = np.sort(np.random.default_rng(4).choice(120, 30, replace=False))
        tell(dashboard.url, view={"subset": subset}, rows=[1, 29])
        with pytest.raises(urllib.error.HTTPError, match="400"):
            tell(dashboard.url, secret="añother", rows=[5])
        assert dashboard.selection.tolist() == sample[[1, 29]].tolist()
        tell(dashboard.url, view={"data": "noise"}, rows=[3])
        with pytest.warns(UserWarning, match="another data set"):
            assert dashboard.selection.tolist() == []
        tell(dashboard.url, rows=[7])
    dashboard.close()
    assert dashboard.selection.tolist() == [7]
    with pytest.raises(urllib.error.URLError, match="refused"):
        tell(dashboard.url)


def test_a_dashboard_on_the_same_port_or_from_the_same_cell_replaces_the_last(monkeypatch):
    def shown(cell, request, **options):
        monkeypatch.setattr(jupyter, "execution", lambda: jupyter.Execution(cell, request))
        return reseed.show("noise", block=False, **options)

    first, twin, other = shown("a", "1"), shown("a", "1"), shown("b", "2")
    assert "closed" not in repr(first)
    with shown("a", "3") as again:
        assert ["closed" in repr(one) for one in (first, twin, other)] == [True, True, False]
        with shown(None, None, port=urlsplit(other.url).port):
            assert ["closed" in repr(one) for one in (other, again)] == [True, False]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (VECTORS[:4], {}, "Too few rows"),
        (np.full_like(VECTORS, np.nan), {}, "missing"),
        (VECTORS, {"proxy": '/a"><b>/'}, "The proxy must be"),
        (VECTORS, {"proxy": "/proxy/{prot}/"}, "The proxy must be"),
        (VECTORS, {"proxy": 8888}, "The proxy must be"),
        (VECTORS, {"port": "80"}, "The port must be"),
        (VECTORS, {"height": "50%"}, "The height must be"),
    ],
)
def test_what_cannot_be_shown_is_refused_in_python(data, options, cause):
    with pytest.raises(reseed.InputError, match=cause):
        reseed.show(data, block=False, **options)


def test_a_proxy_is_detected_under_the_base_path_of_the_kernels_server(tmp_path, monkeypatch):
    (tmp_path / "jpserver-7.json").write_text('{"base_url": "/lab-of-ann/"}')
    monkeypatch.delenv("JUPYTERHUB_SERVICE_PREFIX", raising=False)
    monkeypatch.setenv("JPY_PARENT_PID", "7")
    monkeypatch.setattr("ipykernel.connect.get_connection_file", lambda: str(tmp_path / "kernel-1.json"))
    monkeypatch.setattr(jupyter, "kernel", object)
    for installed, detected in ((None, None), (True, "/lab-of-ann/proxy/{port}/")):
        monkeypatch.setattr(jupyter, "find_spec", lambda name, found=installed: found)
        assert [jupyter.proxy_template(proxy) for proxy in (None, False)] == [detected, None]
    monkeypatch.setenv("JPY_PARENT_PID", "8")  # as under an editor, which starts kernels itself
    assert [jupyter.proxy_template(proxy) for proxy in (None, True)] == [None, "/proxy/{port}/"]


def test_a_lasting_token_turns_the_guard_on_but_is_not_given_out(monkeypatch):
    monkeypatch.setenv("RESEED_TOKEN", "a-lasting-secret")
    with reseed.show("noise", block=False) as dashboard:
        assert "a-lasting-secret" not in dashboard.url
        with pytest.raises(urllib.error.HTTPError, match="403"):
            tell(dashboard.url)


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT can be sent")
@pytest.mark.slow
def test_a_script_opens_the_browser_and_serves_until_ctrl_c():
    code = (
        "import webbrowser, reseed;"
        "webbrowser.open = lambda url: print(f'opened {url}\\n', end='', flush=True);"
        "print(reseed.show('noise').selection.tolist())"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as script:
        try:
            said = "".join(script.stdout.readline() for _ in range(3))
            tell(said.partition("opened ")[2].split()[0], rows=[2, 3])
            script.send_signal(signal.SIGINT)
            assert script.communicate(timeout=120)[0].strip() == "[2, 3]"
        finally:
            script.kill()
    assert script.returncode == 0


def test_a_dashboard_takes_a_few_threads():
    before = set(threading.enumerate())
    with reseed.show(VECTORS, block=False) as shown:
        for _ in range(20):
            tell(shown.url, view={}, rows=[1])
        assert len(set(threading.enumerate()) - before) <= 8
