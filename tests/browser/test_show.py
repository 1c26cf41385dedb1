"""`reseed.show` in a frame, and every page behind a proxy that adds a path."""

import threading
import time
import webbrowser
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

import reseed
from browser.waiting import expect
from reseed.maps import sweep as sweep_module
from reseed.present.packing import pack_rows
from reseed.web.server.serve import listen
from samples import blobs, figure_of

VECTORS, GROUPS = blobs([110, 110, 110])


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: None)


def selected(dashboard, page, count):
    deadline = time.monotonic() + 120
    while len(dashboard.selection) != count and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    return dashboard.selection.tolist()


def test_an_audit_is_shown_without_a_new_fit_and_only_its_own_page_is_read_back(visit, monkeypatch):
    result = reseed.audit(VECTORS, perplexities=(10, 30), seeds=3, metric="euclidean", cache=False)
    monkeypatch.setattr(sweep_module, "fit", None)  # any other sweep would fail
    with reseed.show(result.with_map(figure_of(GROUPS)), block=False) as dashboard:
        at = SimpleNamespace(url=f"http://{urlsplit(dashboard.url).netloc}/")
        page = visit(dashboard.url.removeprefix(at.url), at=at)
        expect(page.locator("#map .caption")).to_contain_text("the given map")
        expect(page.locator("#clusters .own")).to_contain_text("2 of")
        page.click(f".consensus .trusted[data-rows='{pack_rows(np.arange(110))}']")
        assert selected(dashboard, page, 110) == list(range(110))

        friend = visit(
            page.evaluate(
                "import('reseed/shell/header.js').then((header) => header.shareLink())"
            ).removeprefix(at.url),
            at=at,
        )
        friend.locator(".rows:not(.consensus) .flagged").first.click()
        expect(friend.locator("[data-tab=members]")).to_have_text("55 members")
        assert dashboard.selection.tolist() == list(range(110))

        page.reload()
        page.get_by_label("Clear the selection").click()
        assert selected(dashboard, page, 0) == []
        for opened in (page, friend):
            opened.close()


@pytest.fixture
def proxied():
    """A dashboard, and a proxy that shows it under /user/ann/proxy/PORT/ and nothing else."""
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    target = {"target": f"http://127.0.0.1:{port}/", "remove_prefix": True, "host": None}
    proxy = make_server(
        "127.0.0.1",
        0,
        ProxyMiddleware(NotFound(), {f"/user/ann/proxy/{port}": target}, timeout=300),
        threaded=True,
    )
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    with reseed.show("words", port=port, proxy="/user/ann/proxy/{port}", block=False) as dashboard:
        yield dashboard, SimpleNamespace(url=f"http://127.0.0.1:{proxy.port}")
    proxy.shutdown()


def test_every_page_works_behind_a_prefix(visit, proxied):
    dashboard, proxy = proxied
    page = visit(
        dashboard.url + '#v=2&perplexities=[10,30]&seeds=[0,1]&subset={"count":300}', at=proxy, plotly=True
    )
    page.locator(".cluster.trusted").first.click()
    size = len(page.evaluate("probe.view.get().selection"))
    assert len(selected(dashboard, page, size)) == size
    tabs = page.locator(".top nav")
    for tab, drawn in (("Compare", ".map .point"), ("Words", ".js-plotly-plot"), ("Lessons", "#page a")):
        tabs.get_by_text(tab).click()
        expect(tabs.locator("[aria-current]")).to_have_text(tab)
        expect(page.locator(drawn).first).to_be_visible()
    page.locator("#page a[href*='/lessons/noise']").first.click()
    expect(page.locator(".map .point").first).to_be_visible()
    page.close()
