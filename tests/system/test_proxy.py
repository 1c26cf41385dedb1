"""A class on the real command, behind nginx, under a path."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from browser.test_explore import settled
from browser.test_names import SWEEP, TABLE, name_first_cluster
from browser.test_open import choose
from browser.waiting import expect

TOKEN = "a-token-for-the-test"
# The location is the one that docs/class.md gives.
CONFIG = """daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
  server {
    listen 127.0.0.1:%d;
    location /course/reseed/ {
      proxy_pass http://127.0.0.1:%d/;
      proxy_set_header Host $http_host;
      client_max_body_size 16m;
    }
  }
}"""


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


@contextmanager
def killed_afterwards(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(port, tmp_path):
    command = [sys.executable, "-m", "reseed", tmp_path / "own.csv", "--port", str(port), "--threads", "1"]
    command += ["--prefix", "/course/reseed", "--keep-files"]
    environment = os.environ | {"RESEED_TOKEN": TOKEN, "TMPDIR": str(tmp_path)}
    with killed_afterwards(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        assert process.stdout.readline().split()[-1] == f"/course/reseed/?join={TOKEN}"
        yield


@pytest.fixture
def proxy(program, tmp_path):
    outer, inner = free_ports(2)
    (tmp_path / "nginx.conf").write_text(CONFIG % (outer, inner))
    with killed_afterwards([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        while not (tmp_path / "nginx.pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        yield SimpleNamespace(url=f"http://127.0.0.1:{outer}/course/reseed/", inner=inner)


def test_a_class_works_under_a_path_and_goes_on_after_the_server_is_killed(proxy, visit, tmp_path):
    TABLE.head(12).to_csv(tmp_path / "own.csv", index=False)
    TABLE.assign(padding="x" * 12_000).to_csv(tmp_path / "sent.csv", index=False)  # over nginx's own limit
    with serving(proxy.inner, tmp_path):
        stranger = visit(at=proxy, refusals=True)
        expect(stranger.locator("main")).to_contain_text("needs its join link")
        page = visit(
            f"?join={TOKEN}", at=proxy, refusals=True, permissions=["clipboard-read", "clipboard-write"]
        )
        choose(page, tmp_path / "sent.csv")
        expect(page.locator("#showing")).to_contain_text("120 of 120")
        page.evaluate("(sweep) => probe.view.set(sweep)", SWEEP)
        name_first_cluster(settled(page), "Mine")
        page.click("#share")
        expect(page.locator("#toast")).to_contain_text("copied")
        link = page.evaluate("navigator.clipboard.readText()")
        assert link.startswith(f"{proxy.url}?join={TOKEN}#")
        page.get_by_role("link", name="Lessons").click()
        expect(page).to_have_url(re.compile(f"^{proxy.url}lessons"))
        page.goto("about:blank")

    with serving(proxy.inner, tmp_path):
        page.goto(link)
        expect(page.locator("#clusters")).to_contain_text("Mine")
        page.click("#export-button")
        with page.expect_download() as download:
            page.get_by_role("button", name="Table as CSV").click()
        assert b"Mine" in download.value.path().read_bytes()
        stranger.goto(link)
        expect(settled(stranger).locator("#showing")).to_contain_text("120 of 120")
        expect(stranger.locator("body")).not_to_contain_text("Mine")
