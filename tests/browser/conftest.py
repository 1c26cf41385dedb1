"""A real server and a real Chromium. Every test fails on a console error or an outside request."""

import functools
import os
import shutil
import threading
import uuid
from collections import defaultdict
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import Error, sync_playwright

from browser.waiting import PATIENCE, WATCH, read_at_rest
from reseed.web.app import create_app
from reseed.web.layout import sweep
from reseed.web.server.serve import Server, listen
from reseed.web.state import spec
from reseed.web.state.hub import Hub

VIEWPORT = {"width": 1440, "height": 900}
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first has least to start
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
# Compiling Dash and Plotly is most of a page's cost. So a visitor's pages share one process, which keeps what
# it has compiled and does not parse it again as it arrives. Nor does Chromium draw its toolbar as web pages.
# A test's page is too short-lived to repay the slowest compiler, or collecting its garbage.
SCRIPTS = "--no-flush-bytecode --no-turbofan --single-threaded-gc"
SCRIPTS += " --min-semi-space-size=64 --initial-old-space-size=512"
QUIET += ["--process-per-site", f"--js-flags={SCRIPTS}"]
QUIET += [
    "--disable-features=ScriptStreaming,SpareRendererForSitePerProcess,"
    "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton"
]
# The page's own modules, for tests to look into.
PROBE = """addEventListener("DOMContentLoaded", async () => {
  if (!document.querySelector("[type=importmap]")) return;
  const names = ["state/view", "stage/linked-map", "stage/scenes", "state/link"];
  const [{ view, local }, { linkedMaps }, { sceneOf, namesOf, keyOf }, { encode }] = await Promise.all(
    names.map((name) => import(`reseed/${name}.js`)));
  const map = (slot = "map") => linkedMaps.get(slot)?.view ?? {};
  const slots = () => Object.keys(local.get().scenes ?? {});
  Object.assign(probe, { view, map, slots, keys: () => slots().map((slot) => keyOf(sceneOf(slot).origin)) });
  const sorted = (hash) => `${hash.slice(1).split("&").sort()}`;
  probe.isLinked = () => sorted(location.hash) === sorted(encode(view.get()));
  probe.labels = () => [...map().picture.map.x.keys()].map(namesOf(sceneOf("map")).name);
  probe.spot = (slot, point) => {
    const { element, plot: { frame }, picture } = map(slot), { x, y } = element.getBoundingClientRect();
    return [x + frame.toX(picture.map.x[point]), y + frame.toY(picture.map.y[point])];
  };
});
window.probe = { map: () => ({}), slots: () => [] };"""
# Forget what a test left in a loaded page, and go to a link.
AFRESH = """async (link) => {
  const { local, refresh } = await import("reseed/state/view.js");
  const lasting = ["visitor", "tabName", "colors", "hideTakeaways", "scenes", "progress", "problem"];
  const passing = Object.keys(local.get()).filter((key) => !lasting.includes(key));
  local.set(Object.fromEntries(passing.map((key) => [key, undefined])));
  localStorage.removeItem("reseed-recent");
  sessionStorage.clear();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  for (const fold of document.querySelectorAll("details[open]")) fold.open = false;
  document.querySelector("#toast").textContent = "";
  for (const box of document.querySelectorAll("#search input")) box.value = "";
  for (const { id } of document.querySelectorAll("#rows-holder > [id]")) {
    const grid = await dash_ag_grid.getApiAsync(id);
    grid.setFilterModel(null), grid.resetColumnState(), grid.deselectAll(), grid.ensureIndexVisible(0);
  }
  document.activeElement.blur();
  history.pushState(null, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
  refresh.emit();
}"""
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
# The pairs of texts, among these elements', that touch or cover one another.
TOUCHING = """(elements, gap = 0) => {
  const texts = elements.filter((one) => one.textContent && one.checkVisibility()).map((one) => {
    const range = document.createRange();
    range.selectNodeContents(one);
    return [one.textContent, range.getBoundingClientRect()];
  });
  return texts.flatMap(([one, a], i) => texts.slice(0, i).filter(([, b]) =>
    a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom - 3 && b.top < a.bottom - 3,
  ).map(([other]) => [other, one]));
}"""


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        read_at_rest(patch)
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        try:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        except Error as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"Chromium could not be started: {error.message.splitlines()[0]}")
        yield browser
        browser.close()


class Servers:
    """Compiled scripts are kept by their address, so apps share one port, and a header says which answers."""

    def __init__(self):
        self._apps, self._stops = {}, []
        self.first = self.start(Hub(), own_port=True)
        usual = self.first._waitress.application
        self.first._waitress.application = lambda environ, respond: self._apps.get(
            environ.get("HTTP_X_APP"), usual
        )(environ, respond)

    def start(self, hub, *, access=None, own_port=False):
        if own_port:
            server = Server(hub, listen("127.0.0.1", 0), access=access)
            threading.Thread(target=server.run, daemon=True).start()
            self._stops.append(server.stop)
            return server
        self._apps[name := uuid.uuid4().hex] = create_app(hub, access=access).server
        self._stops.append(lambda: (self._apps.pop(name), hub.jobs.drop_all(), hub.uploads.clear()))
        return SimpleNamespace(hub=hub, url=self.first.url, headers={"X-App": name})

    @contextmanager
    def stopping_new(self):
        before = len(self._stops)
        yield
        while len(self._stops) > before:
            self._stops.pop()()


class Visitor:
    """A browser profile that tests take turns with. An idle page keeps its process alive between them."""

    def __init__(self, chromium, url, **options):
        self.context, self.origins = chromium.new_context(**options), set()
        self._idle = self.context.new_page()
        self._idle.goto(f"{url}assets/icon.svg")
        self._browser = self.context.new_cdp_session(self._idle)

    def forget(self):
        for page in set(self.context.pages) - {self._idle}:
            page.close()
        self.context.set_offline(False)
        self.context.clear_cookies()
        self.context.clear_permissions()
        while self.origins:
            stored = {"origin": self.origins.pop(), "storageTypes": "local_storage"}
            self._browser.send("Storage.clearDataForOrigin", stored)


@pytest.fixture(scope="package")
def servers():
    yield (servers := Servers())
    servers.first.stop()


@pytest.fixture(scope="package")
def server(servers):
    return servers.first


@pytest.fixture(scope="module")
def start_server(servers, server):
    """A server lasts as long as the test, or the module's fixture, that started it."""
    with servers.stopping_new():
        yield servers.start


@pytest.fixture(scope="package")
def visitors(chromium):
    """Those that no test is using, by their devices."""
    return defaultdict(list)


@pytest.fixture(scope="package", autouse=True)
def light_sweeps():
    """Drawing a sweep as it grows costs more than fitting it. So sweeps have two seeds and few polls."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spec, "SEEDS", 2)
        patch.setattr(sweep, "POLL", 500)
        yield


class Watched:
    """A visitor's page, and its `faults`. While it expects `refusals`, those are none."""

    def __init__(self, visitor, at):
        self.visitor, self.at, self.refusals, self.faults = visitor, at, False, []
        visitor.origins.add("/".join(at.url.split("/")[:3]))
        visitor.context.set_extra_http_headers(getattr(at, "headers", {}))
        self.page = page = visitor.context.new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(PROBE + WATCH)
        page.on("console", self._heard)
        page.on("request", self._asked)
        page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))

    def _heard(self, message):
        refused = "Failed to load resource" in message.text or "server did not respond" in message.text
        if message.type == "error" and not (self.refusals and refused):
            self.faults.append(message.text)

    def _asked(self, request):
        if not request.url.startswith((self.at.url, "data:", "blob:")):
            self.faults.append(f"outside request: {request.url}")

    def prepare(self, refusals, viewport, plotly):
        self.refusals = refusals
        if plotly:
            self.page.add_init_script("window.withPlotly = true")
            self.page.evaluate_handle("window.withPlotly = true, window.letPlotlyCome?.()")
        if viewport != self.page.viewport_size:
            self.page.set_viewport_size(viewport)
        return self.page


@pytest.fixture
def visit(chromium, visitors, servers, server):
    """`visit(path)` opens a page as a new visitor.

    A test that provokes refusals passes `refusals=True`, and one that needs Plotly's own work `plotly=True`.
    """
    taken = []

    def open_page(
        path="",
        *,
        at=server,
        refusals=False,
        plotly=False,
        viewport=VIEWPORT,
        color_scheme=None,
        permissions=(),
        **device,
    ):
        free = visitors[str(device)]
        visitor = free.pop() if free else Visitor(chromium, server.url, viewport=viewport, **device)
        taken.append((free, watched := Watched(visitor, at)))
        page = watched.prepare(refusals, viewport, plotly)
        if color_scheme:
            page.emulate_media(color_scheme=color_scheme)
        if permissions:
            visitor.context.grant_permissions(permissions)
        page.goto(at.url + path)
        return page

    with servers.stopping_new():
        yield open_page
        for free, watched in reversed(taken):
            watched.visitor.forget()
            free.append(watched.visitor)
    assert [fault for _, watched in taken for fault in watched.faults] == []


class Regular:
    """A visitor whose one page stays loaded, and goes to each test's link as Back or Forward would."""

    def __init__(self, visitor):
        self.visitor, self.watched = visitor, None

    def open(self, at, path, *options):
        same_server = self.watched and self.watched.at is at
        if (
            same_server
            and self.watched.page.main_frame.url.partition("#")[0] == at.url + path.partition("#")[0]
        ):
            page = self.watched.prepare(*options)
            page.unroute_all()
            page.mouse.move(0, 0)
            page.evaluate(AFRESH, at.url + path)
            page.evaluate("0")  # which waits until nothing of the last view is left
        else:
            self.leave()
            self.watched = Watched(self.visitor, at)
            self.watched.prepare(*options).goto(at.url + path)
        return self.watched.page

    def leave(self):
        self.visitor.forget()
        self.watched = None


@pytest.fixture(scope="module")
def regular(chromium, visitors, server, start_server):
    free = visitors["{}"]
    regular = Regular(free.pop() if free else Visitor(chromium, server.url, viewport=VIEWPORT))
    yield regular
    regular.leave()
    free.append(regular.visitor)


@pytest.fixture
def revisit(regular, server, request):
    """As `visit`, but in the page of the module's last test if it has the same address, which saves its load.

    It is for servers that outlast the test, and for tests that leave no tool or theme set.
    """

    def open_page(path="", *, at=server, refusals=False, plotly=False, viewport=VIEWPORT):
        return regular.open(at, path, refusals, viewport, plotly)

    failed = request.session.testsfailed
    yield open_page
    faults = regular.watched.faults if regular.watched else []
    if faults or request.session.testsfailed > failed:
        regular.leave()
    assert faults == []


@pytest.fixture(scope="package")
def readers(chromium, tmp_path_factory):
    """Browsers with no network, by their options, and the one place of reports. Each keeps an idle page."""
    (path := tmp_path_factory.mktemp("reports") / "report.html").touch()
    (path.parent / "idle.html").touch()

    @functools.cache
    def reader(**options):
        context = chromium.new_context(offline=True, viewport=VIEWPORT, **options)
        context.new_page().goto((path.parent / "idle.html").as_uri())
        return context

    return reader, path


@pytest.fixture
def from_disk(readers):
    """`from_disk(path)` opens a file, and lists in `page.files` what that loads. An error fails the test."""
    pages, faults = [], []

    def open_file(path, *, viewport=VIEWPORT, color_scheme=None, **options):
        pages.append(page := readers[0](**options).new_page())
        page.files = []
        page.set_default_timeout(PATIENCE)
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=color_scheme)
        page.on("request", lambda asked: asked.url.startswith("data:") or page.files.append(asked.url))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.add_init_script(PROBE + WATCH + "window.withPlotly = true")
        page.goto(path.as_uri())
        return page

    yield open_file
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def offline(readers, from_disk):
    """`offline(content)` opens a report from a file. Any other request fails the test."""
    path, pages = readers[1], []

    def open_report(content, **options):
        path.write_bytes(content)
        pages.append(from_disk(path, **options))
        return pages[-1]

    yield open_report
    assert [url for page in pages for url in page.files if not url.startswith(path.as_uri())] == []
