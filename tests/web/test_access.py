import os
import re
import shlex
import socket
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import requests
from waitress.adjustments import Adjustments

from reseed.errors import InputError
from reseed.web.app import create_app
from reseed.web.server import accounts
from reseed.web.server.access import Access
from reseed.web.server.addresses import network_urls, own_url
from reseed.web.server.serve import Server, listen
from reseed.web.state.hub import Hub

TOKEN = "a-token-for-tests"
ELSEWHERE = {"REMOTE_ADDR": "192.0.2.7"}


@pytest.fixture(scope="module")
def hub():
    return Hub("noise")


@pytest.fixture(scope="module")
def local(hub):
    return create_app(hub).server


@pytest.fixture(scope="module")
def shared(hub):
    return create_app(hub, access=Access(TOKEN)).server


@pytest.fixture
def serve(hub, monkeypatch):
    """Starts a real server on loopback."""
    monkeypatch.setattr("reseed.precompile.in_background", lambda children: None)
    started = []

    def start(**options):
        started.append(server := Server(hub, listen("127.0.0.1", 0), **options))
        threading.Thread(target=server.run, daemon=True).start()
        return server

    yield start
    for server in started:
        server.stop()


def get(url, **options):
    with requests.Session() as session:
        session.trust_env = False  # or a proxy might be asked
        return session.get(url, timeout=60, **options)


def chosen(rule):
    """A value for the one argument that takes only certain words."""
    return {"kind": "steady"} if "any(kept, steady)" in rule.rule else {}


def test_every_route_needs_the_token(shared):
    client, urls = shared.test_client(), shared.url_map.bind("localhost")
    rules = list(shared.url_map.iter_rules())
    assert len(rules) > 25
    for rule in rules:
        for method in rule.methods:
            path = urls.build(rule.endpoint, dict.fromkeys(rule.arguments, 1) | chosen(rule), method=method)
            response = client.open(path, method=method)
            assert response.status_code == 403, (method, path)
            assert TOKEN not in response.text
    assert "join link" in client.get("/assets/shell/main.js").text
    assert "join link" in client.post("/_dash-update-component", json={}).json["error"]


def test_the_link_becomes_a_cookie_and_leaves_the_address(shared):
    client = shared.test_client()
    options = {"base_url": "http://teacher.test:8050", "environ_base": ELSEWHERE}
    welcome = client.get(f"/lessons/noise?join={TOKEN}&more=1", **options)
    assert (welcome.status_code, welcome.location) == (303, "./noise?more=1")
    assert {"HttpOnly", "SameSite=Lax"} <= set(welcome.headers["Set-Cookie"].split("; "))
    assert client.get("/assets/shell/main.js", **options).status_code == 200
    assert client.get("/_reseed/reading", **options).json["data"] == "noise"


@pytest.mark.parametrize("given", ["", TOKEN[:-1], TOKEN + "x", "é"])
def test_a_wrong_token_is_told_so(shared, given):
    response = shared.test_client().get("/", query_string={"join": given})
    assert response.status_code == 403
    assert "new join link" in response.text
    assert "Set-Cookie" not in response.headers


def test_two_servers_on_one_host_keep_separate_cookies(hub, shared):
    other = Access.with_new_token()
    servers = {TOKEN: shared, other.token: create_app(hub, access=other).server}
    cookies = [
        server.test_client().get(f"/?join={token}").headers["Set-Cookie"].partition(";")[0]
        for token, server in servers.items()
    ]
    assert len({cookie.partition("=")[0] for cookie in cookies}) == 2
    stranger = shared.test_client(use_cookies=False)
    assert stranger.get("/", headers={"Cookie": cookies[1]}).status_code == 403
    assert stranger.get("/", headers={"Cookie": "; ".join(cookies)}).status_code == 200


def test_behind_a_proxy_the_cookie_stays_under_the_prefix(hub):
    server = create_app(hub, "/user/ada/proxy/8050/", Access(TOKEN)).server
    welcome = server.test_client().get(f"/?join={TOKEN}", base_url="https://hub.test")
    assert welcome.location == "./"
    assert {"Path=/user/ada/proxy/8050/", "Secure"} <= set(welcome.headers["Set-Cookie"].split("; "))


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8050", 200),
        ("127.0.0.1:9", 200),
        ("[::1]:8050", 200),
        ("LOCALHOST", 200),
        ("rebound.test:8050", 403),
        ("localhost.rebound.test", 403),
        ("127.0.0.1.rebound.test", 403),
        ("[::1", 403),
    ],
)
def test_without_a_token_the_host_must_be_loopback(local, host, status):
    response = local.test_client(use_cookies=False).get("/", environ_overrides={"HTTP_HOST": host})
    assert response.status_code == status


def test_without_a_token_another_machine_is_refused_whatever_host_it_names(local):
    response = local.test_client().get("/", environ_base=ELSEWHERE)
    assert response.status_code == 403
    assert "RESEED_TOKEN" in response.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://proxy.test", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost:8888"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
    ],
)
def test_only_the_page_itself_may_write(local, shared, headers, status):
    for server in (local, shared):
        client = server.test_client()
        client.get(f"/?join={TOKEN}")
        assert client.post("/_reseed/cancel", json={}, headers=headers).status_code == status


def test_another_site_may_link_to_a_page_but_not_fetch_from_it(local):
    for mode, status in ("navigate", 200), ("no-cors", 403):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
        assert local.test_client().get("/", headers=headers).status_code == status


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="Only root can be another user.")
def test_another_account_is_refused_on_loopback_unless_it_has_the_printed_token(serve, program, caplog):
    def as_nobody(port, path):
        request = f"GET {path} HTTP/1.0\\r\\nAccept: text/html\\r\\nHost: localhost\\r\\n\\r\\n"
        script = f"exec 3<>/dev/tcp/127.0.0.1/{port}; printf '{request}' >&3; cat <&3"
        return subprocess.check_output([program("bash"), "-c", script], user=65_534, cwd="/", text=True)

    own, shared = serve(), serve(access=Access(TOKEN))
    assert get(f"{own.url}_reseed/reading").json()["data"] == "noise"
    refusal = as_nobody(own.port, "/_reseed/reading")
    [token] = re.findall(r"join=(\S+)", caplog.text)
    assert ("403" in refusal[:15], "another account" in refusal, token in refusal) == (True, True, False)
    assert " 303 " in as_nobody(own.port, f"/?join={token}")
    assert " 303 " in as_nobody(shared.port, f"/?join={TOKEN}")  # as a proxy asks


@pytest.mark.parametrize(
    ("sockets", "is_own"),
    [
        ([(8050, 5000, 1000), (5000, 8050, 1000)], True),
        ([(8050, 5000, 1000), (5000, 8050, 1001)], False),
        ([(8050, 5000, 1000), (5000, 9000, 1000), (5000, 8050, 1001)], False),
        ([(8050, 0, 1000)], False),  # the client has hung up
        ([], True),  # the system does not tell
    ],
)
def test_linux_is_asked_whose_the_far_socket_is(monkeypatch, sockets, is_own):
    monkeypatch.setattr(accounts, "_sockets", lambda: sockets)
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr("platform.release", lambda: "6.1")
    assert accounts._by_socket_table(5000, 8050) is is_own


def test_other_systems_are_asked_about_the_accounts_own_processes(monkeypatch):
    monkeypatch.setattr(psutil, "pids", lambda: [os.getpid()])
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as own,
    ):
        ports = own.getsockname()[1], server.getsockname()[1]
        assert accounts._by_own_processes(*ports)
        users = iter(["owner"])
        monkeypatch.setattr(psutil.Process, "username", lambda process: next(users, "other"))
        assert not accounts._by_own_processes(*ports)


@pytest.mark.parametrize(
    ("headers", "secure"),
    [
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Host": "course.test", "Sec-Fetch-Site": "none"}, True),
        ({"Host": "course.test"}, False),
        ({"Sec-Fetch-Site": "none"}, False),
    ],
)
def test_behind_an_https_proxy_the_cookie_is_secure(serve, headers, secure):
    welcome = get(Access(TOKEN).link(serve(access=Access(TOKEN)).url), headers=headers, allow_redirects=False)
    assert ("Secure" in welcome.headers["Set-Cookie"].split("; ")) == secure


def test_the_manuals_waitress_line_takes_a_whole_class():
    manual = (Path(__file__).parents[2] / "docs" / "class.md").read_text("utf-8").replace("\\\n", " ")
    options, _ = Adjustments.parse_args(shlex.split(re.search("waitress-serve (--.*)", manual)[1]))
    given = Adjustments(**{name: value for name, value in options.items() if name not in ("help", "call")})
    assert (given.connection_limit >= 6 * 200, given.asyncore_use_poll) == (True, True)


def test_the_environment_keeps_a_token_over_restarts(monkeypatch):
    monkeypatch.delenv("RESEED_TOKEN", raising=False)
    assert Access.from_environment() == Access()
    assert Access.from_environment(needs_token=True) != Access.from_environment(needs_token=True)
    monkeypatch.setenv("RESEED_TOKEN", TOKEN)
    assert Access.from_environment() == Access.from_environment(needs_token=True) == Access(TOKEN)
    monkeypatch.setenv("RESEED_TOKEN", "short")
    with pytest.raises(InputError, match="RESEED_TOKEN must be 12"):
        Access.from_environment()


@pytest.mark.parametrize(
    ("environment", "statuses"),
    [({}, "200 403 403 200"), ({"RESEED_TOKEN": TOKEN, "RESEED_NO_UPLOADS": "1"}, "403 403 303 400")],
)
@pytest.mark.slow
def test_the_wsgi_object_is_set_up_by_the_environment(environment, statuses):
    script = f"""
from app import server
client = server.test_client()
answers = [client.get("/"), client.get("/", environ_base={ELSEWHERE})]
answers += [client.get("/?join={TOKEN}", environ_base={ELSEWHERE})]
answers += [client.post("/_reseed/uploads", json=dict(files=[dict(name="a", size=1)]))]
print(*(answer.status_code for answer in answers))
"""
    environment = os.environ | {"RESEED_TOKEN": "", "RESEED_NO_UPLOADS": ""} | environment
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    assert subprocess.check_output(command, cwd=root, env=environment, text=True).strip() == statuses


def test_the_join_address_is_that_of_a_real_network(monkeypatch):
    interfaces = {
        "lo": "127.0.0.1",
        "docker0": "198.51.100.1",
        "eth0": "203.0.113.9",
        "usb0": "169.254.3.3",
        "wlan0": "192.0.2.5",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=a)] for name, a in interfaces.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"eth0": SimpleNamespace(isup=False)})

    def listener(host):
        return SimpleNamespace(family=socket.AF_INET, getsockname=lambda: (host, 80))

    assert network_urls(listener("0.0.0.0")) == ["http://192.0.2.5:80/", "http://198.51.100.1:80/"]
    assert network_urls(listener("203.0.113.9")) == ["http://203.0.113.9:80/"]
    assert network_urls(listener("127.0.0.1")) == []
    assert own_url(listener("0.0.0.0")) == "http://127.0.0.1:80/"
