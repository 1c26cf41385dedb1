"""A class on one server: visitors browse lessons, move sliders and draw lassos while a large sweep runs.

    python benchmarks/load.py [--visitors 30] [--seconds 60]

It starts its own server on loopback, with a token and an empty cache. Each visitor reads the panels from the
page's layout, asks them as a browser does, over six connections, and keeps what a browser would keep. Times
include the wait for a connection. The peer is a small static file from the same server, asked for among the
maps. Run it on a quiet machine.
"""

import argparse
import contextlib
import gzip
import http.client
import json
import math
import os
import random
import re
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil

from reseed.lessons.catalog import catalog
from reseed.present.packing import pack_rows

LOOKING = 2.0, 6.0  # seconds between one visitor's actions
MOVES = 4  # of a slider, on each page
LASSOING = 0.5  # the share of views in which a lasso follows
EXPLORING = 0.2  # the share of pages that are Explore and not a lesson
SETTLING = 10  # seconds between the teacher's first look and the class
LARGE_SWEEP = 8_000  # words
MAP, PEER, LASSO = "finished map", "peer: a static file", "verdict on a lasso"
NEW_SCENE, OLD_SCENE = "lesson scene, new", "lesson scene, seen before"
SWEPT, UNSWEPT = "view, until all is judged", "view, left before that"
SLOW = re.compile(r"/(clusters\?|listed\?|film/)")  # two at a time, as in state/resources.js
OTHERS = "other panels"
KINDS = {"progress": "poll", "clusters": "list of verdicts", "lesson-grid": "list of verdicts"}
PARTS = {"clusters": "outlines", "clumps": "outlines", "film": "film", "names": "labels"}
_LATE_SCRIPTS = [
    "/_reseed/plotly.js",
    *(f"/_dash-component-suites/dash/dcc/async-{name}.js" for name in ("dropdown", "datepicker")),
]


class Record:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.scenes: set[str] = set()
        self.bytes: list[int] = []


class Browser:
    def __init__(self, link: str, record: Record) -> None:
        self.record, self.pool = record, ThreadPoolExecutor(6)
        self._link, self._local = urlsplit(link), threading.local()
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip"}
        self._kept: dict[str, str | None] = {}  # a file's ETag, or None if it need not be asked about
        cookie = self._send(f"/?{self._link.query}")[0].headers["Set-Cookie"]
        self._headers["Cookie"] = cookie.partition(";")[0]

    def _send(
        self, path: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> tuple[http.client.HTTPResponse, bytes]:
        if not hasattr(self._local, "connection"):
            self._local.connection = http.client.HTTPConnection(self._link.netloc, timeout=120)
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        try:
            self._local.connection.request(method, path, data, self._headers | (headers or {}))
            response = self._local.connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException):
            self._local.connection.close()
            raise
        self.record.bytes.append(len(content))
        if response.status >= 400:
            raise RuntimeError(f"{path[:40]}: {response.status} {content[:120]!r}")
        return response, content

    def start(self, kind: str, path: str, body: Any = None, since: float | None = None) -> Future[Any]:
        started = since or time.perf_counter()

        def timed() -> Any:
            result = self.ask(path, body)
            self.record.seconds[kind].append(time.perf_counter() - started)
            return result

        return self.pool.submit(timed)

    def ask(self, path: str, body: Any = None) -> Any:
        response, content = self._send(path, body)
        if response.headers["Content-Encoding"] == "gzip":
            content = gzip.decompress(content)
        return json.loads(content) if response.headers.get_content_type() == "application/json" else content

    def load(self, path: str) -> list["Panel"]:
        files = re.findall(r'(?:src|href)="(/[^"]+)"', self.ask(path).decode())
        list(self.pool.map(self._file, [*files, *_LATE_SCRIPTS]))
        frame, _ = self.pool.map(self.ask, ("/_dash-layout", "/_dash-dependencies"))
        call = {
            "output": "page.children",
            "outputs": {"id": "page", "property": "children"},
            "inputs": [{"id": "location", "property": "pathname", "value": path}],
            "changedPropIds": ["location.pathname"],
        }
        return list(panels_in([frame, self.ask("/_dash-update-component", call)]))

    def _file(self, path: str) -> None:
        if (tag := self._kept.get(path, "")) is not None:
            headers = self._send(path, headers={"If-None-Match": tag})[0].headers
            lasting = re.search("max-age=[1-9]", headers.get("Cache-Control", ""))
            self._kept[path] = None if lasting else headers.get("ETag", tag)


@dataclass
class Panel:
    id: str
    keys: list[str]
    alone: bool | list[str]
    asked: dict[str, Any] | None = None
    answer: Future[Any] | None = None
    again: float = math.inf


def panels_in(layout: Any) -> Iterator[Panel]:
    """Those in a dialog ask nothing until it is opened."""
    if isinstance(layout, dict) and layout.get("type") == "PanelView":
        yield Panel(*(layout["props"][name] for name in ("id", "keys", "alone")))
    elif isinstance(layout, list) or (isinstance(layout, dict) and layout.get("type") != "Dialog"):
        for part in layout if isinstance(layout, list) else layout.values():
            yield from panels_in(part)


class Tab:
    """What a page's panels and maps ask for, as `shell/panel.js` and `state/resources.js` do."""

    def __init__(self, browser: Browser, visitor: str, path: str) -> None:
        started = time.perf_counter()
        self._browser, self._path, self._panels = browser, path, browser.load(path)
        browser.record.seconds["page, with its scripts"].append(time.perf_counter() - started)
        self.view: dict[str, Any] = {}
        self.kinds = dict(KINDS)
        self._local: dict[str, Any] = {"visitor": visitor, "tabName": secrets.token_hex(8), "scenes": {}}
        self._fetched: dict[str, tuple[Any, Future[Any]]] = {}
        self._values: dict[str, Any] = {}
        self._wanted_since: dict[str, float] = {}
        self._under_way: dict[Future[Any], list[str]] = {}

    def settle(self, seconds: float) -> bool:
        """Go on until nothing is left to ask, or the time is up. Returns whether nothing is left."""
        until, self._wanted_since = time.monotonic() + seconds, {}
        while time.monotonic() < until:
            for panel in self._panels:
                self._take_answer(panel)
            self._ask()
            self._fetch_scenes()
            pending = [*self._under_way, *(panel.answer for panel in self._panels if panel.answer)]
            again = min(panel.again for panel in self._panels)
            if not pending and again == math.inf:
                return True
            rest = max(0, min(again, until) - time.monotonic())
            wait(pending, rest, FIRST_COMPLETED) if pending else time.sleep(rest)
        return False

    def lasso(self, rng: random.Random) -> bool:
        """Select a random disc in the first map that gets verdicts, if it is drawn."""
        for scene in self._local["scenes"].values():
            shown = _shown(scene)
            values = self._values.get((shown.get("points") or {}).get("url", ""))
            if values and shown.get("origin"):
                numbers = np.frombuffer(values, np.float32) if isinstance(values, bytes) else np.array(values)
                points = numbers.reshape(-1, shown["dimensions"])
                nearest = np.linalg.norm(points - rng.choice(points), axis=1).argsort()
                rows = np.sort(nearest[: max(2, int(len(points) * rng.uniform(0.05, 0.4)))])
                self.view = self.view | {"selection": pack_rows(rows), "origin": shown["origin"]}
                return True
        return False

    def close(self) -> None:
        self._browser.ask("/_reseed/cancel", {key: self._local[key] for key in ("visitor", "tabName")})

    def _question(self, panel: Panel) -> dict[str, Any]:
        keys = panel.keys
        view = {k: v for k, v in self.view.items() if ("*" in keys or k in keys) and f"-{k}" not in keys}
        local = {k: v for k, v in self._local.items() if k in (*keys, "visitor", "tabName")}
        return {"path": self._path, "view": view, "local": local}

    def _ask(self) -> None:
        together: dict[str, Any] = {}
        for panel in self._panels:
            asked = self._question(panel)
            if panel.answer or (asked == panel.asked and time.monotonic() < panel.again):
                continue
            kind, sent = self.kinds.get(panel.id, OTHERS), asked | {"polling": asked == panel.asked}
            if panel.id == "pane" and (selection := self.view.get("selection")):
                is_new = not panel.asked or panel.asked["view"].get("selection") != selection
                kind = LASSO if is_new else "verdict, with more maps"
            panel.asked, panel.again = asked, math.inf
            if any(map(self.view.get, panel.alone)) if isinstance(panel.alone, list) else panel.alone:
                outputs = [{"id": panel.id, "property": name} for name in ("answer", "children")]
                panel.answer = self._call(
                    kind, f"..{panel.id}.answer...{panel.id}.children..", outputs, panel.id, sent
                )
            else:
                together[panel.id] = sent
        if together:
            output = {"id": "courier", "property": "answers"}
            answer = self._call(OTHERS, "courier.answers", output, "courier", together)
            for panel in self._panels:
                panel.answer = answer if panel.id in together else panel.answer

    def _call(self, kind: str, name: str, outputs: Any, id: str, asked: Any) -> Future[Any]:
        call = {
            "output": name,
            "outputs": outputs,
            "inputs": [{"id": id, "property": "asked", "value": asked}],
        }
        return self._browser.start(kind, "/_dash-update-component", call)

    def _take_answer(self, panel: Panel) -> None:
        if not (panel.answer and panel.asked and panel.answer.done()):
            return
        answer, panel.answer = panel.answer.result(), None
        if panel.asked["view"] == self._question(panel)["view"]:
            response = answer["response"]
            own = (
                response["courier"]["answers"][panel.id]
                if "courier" in response
                else response[panel.id]["answer"]
            )
            effects = own["effects"]
            self._local |= effects.get("local") or {}
            self._values |= effects.get("resources") or {}
            panel.again = time.monotonic() + (effects.get("again") or math.inf) / 1000
            if problem := self._local.get("problem"):
                raise RuntimeError(problem)

    def _fetch_scenes(self) -> None:
        for done in [future for future in self._under_way if future.done()]:
            urls, value = self._under_way.pop(done), done.result()
            size = len(value) // len(urls)
            for place, url in enumerate(urls):
                self._values[url] = value[place * size : (place + 1) * size] if len(urls) > 1 else value
        for scene in self._local["scenes"].values():
            together = []
            for points in filter(None, (one.get("points") for one in (scene.get("maps") or {}).values())):
                if not points.get("together"):
                    self._fetch(MAP, points)
                elif points["url"] not in self._fetched:
                    together.append(points["url"])
            if together:
                self._fetch_together(together)
            for part, kind in PARTS.items():
                self._fetch(kind, _shown(scene).get(part))

    def _fetch_together(self, urls: list[str]) -> None:
        route, queries = urls[0].partition("?")[0], "&".join(url.partition("?")[2] for url in urls)
        future = self._start(MAP, f"{route}?{queries}", time.perf_counter())
        self._fetched |= dict.fromkeys(urls, (None, future))
        self._under_way[future] = urls

    def _start(self, kind: str, url: str, since: float) -> Future[Any]:
        if kind == MAP and random.random() < 0.5:
            self._browser.start(PEER, "/assets/icon.svg")
        return self._browser.start(kind, f"/_reseed/{url}", since=since)

    def _fetch(self, kind: str, source: dict[str, Any] | None) -> None:
        if not source or source.get("sent"):
            return
        url, version = source["url"], source.get("version")
        if url in self._fetched and (self._fetched[url][0] == version or not self._fetched[url][1].done()):
            return
        started = self._wanted_since.setdefault(url, time.perf_counter())
        if SLOW.search(url) and sum(bool(SLOW.search(other[0])) for other in self._under_way.values()) >= 2:
            return
        del self._wanted_since[url]
        future = self._start(kind, url, started)
        self._fetched[url], self._under_way[future] = (version, future), [url]


def _shown(scene: dict[str, Any]) -> dict[str, Any]:
    return scene | (scene.get("maps") or {}).get(scene.get("shown"), {})


class Visitor:
    def __init__(self, link: str, number: int, record: Record, stop: threading.Event) -> None:
        self._browser, self._name, self._stop = Browser(link, record), f"visitor {number}", stop
        self._record, self._random = record, random.Random(number)

    def browse(self) -> None:
        self._stop.wait(self._random.uniform(0, LOOKING[1]))
        while not self._stop.is_set():
            with self._noting_errors():
                self._explore() if self._random.random() < EXPLORING else self._lesson()

    def sweep(self, rows: int, seed: int) -> None:
        with self._noting_errors(), contextlib.closing(Tab(self._browser, self._name, "/")) as tab:
            tab.view = {"subset": {"count": rows}, "seeds": list(range(seed, seed + 5))}
            while not (tab.settle(1) or self._stop.is_set()):
                pass

    def finish(self) -> None:
        self._browser.pool.shutdown()

    @contextlib.contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, http.client.HTTPException, RuntimeError) as error:
            self._record.errors.append(str(error))
            self._stop.wait(1)

    def _explore(self) -> None:
        with contextlib.closing(Tab(self._browser, self._name, "/")) as tab:
            for _ in range(1 + MOVES):
                self._look(tab)
                tab.view = {"perplexity": self._random.randint(2, 100)}

    def _lesson(self) -> None:
        name, lesson = self._random.choice(list(catalog().lessons.items()))
        choices: dict[str, Any] = {}
        with contextlib.closing(Tab(self._browser, self._name, f"/lessons/{name}")) as tab:
            for _ in range(1 + MOVES * bool(lesson.controls)):
                key, tab.view = repr((name, lesson.choices(choices))), dict(choices)
                tab.kinds["lesson-controls"] = OLD_SCENE if key in self._record.scenes else NEW_SCENE
                self._record.scenes.add(key)
                self._look(tab)
                if lesson.controls:
                    control = self._random.choice(list(lesson.controls))
                    choices[control] = self._random.choice(lesson.controls[control])

    def _look(self, tab: Tab) -> None:
        if self._stop.is_set():
            return
        started, seconds = time.perf_counter(), self._random.uniform(*LOOKING)
        kind = SWEPT if tab.settle(seconds) else UNSWEPT
        self._record.seconds[kind].append(spent := time.perf_counter() - started)
        if (
            not self._stop.wait(seconds - spent)
            and self._random.random() < LASSOING
            and tab.lasso(self._random)
        ):
            started, seconds = time.perf_counter(), self._random.uniform(*LOOKING)
            tab.settle(seconds)
            self._stop.wait(started + seconds - time.perf_counter())


def warm_up(link: str) -> None:
    """Open the first page and let it finish, as a teacher does before class. That compiles the kernels."""
    record = Record()
    Visitor(link, -1, record, threading.Event()).sweep(1_000, 0)
    if record.errors:
        sys.exit(record.errors[0])


def run_class(link: str, visitors: int, seconds: float) -> Record:
    stop, record = threading.Event(), Record()
    sweeper = Visitor(link, -1, record, stop)

    def keep_sweeping() -> None:
        while not stop.is_set():
            sweeper.sweep(LARGE_SWEEP, random.randrange(10**6))

    others = [Visitor(link, number, record, stop) for number in range(visitors)]
    work = [keep_sweeping, *(visitor.browse for visitor in others)]
    with ThreadPoolExecutor(len(work)) as pool:
        running = [pool.submit(task) for task in work]
        try:
            time.sleep(seconds)
        finally:
            stop.set()
        for task in running:
            task.result()
    for visitor in (sweeper, *others):  # a slow answer counts too
        visitor.finish()
    return record


def report(record: Record) -> None:
    print(f"{'':28}{'requests':>9}{'median':>10}{'95%':>10}{'most':>10}")
    for kind, seconds in sorted(record.seconds.items()):
        times = "".join(f"{1000 * value:7.0f} ms" for value in np.percentile(seconds, [50, 95, 100]))
        print(f"{kind:28}{len(seconds):9,}{times}")
    for error, count in Counter(record.errors).most_common(10):
        print(f"{count} x {error}")
    print(f"errors: {len(record.errors)}; sent: {sum(record.bytes) / 1e6:.0f} MB")
    if record.seconds[MAP] and record.seconds[PEER]:
        own, peer = (np.percentile(record.seconds[kind], 95) for kind in (MAP, PEER))
        print(f"95th percentile for finished maps: {1000 * own:.0f} ms, {own / peer:.2f} of the peer's")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "reseed", "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"RESEED_CACHE_DIR": cache, "RESEED_TOKEN": secrets.token_hex(8)}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")[0]
                process = psutil.Process(server.pid)
                warm_up(link)
                time.sleep(SETTLING)
                process.cpu_percent()
                before = sum(process.cpu_times()[:2]), time.process_time()
                record = run_class(link, arguments.visitors, arguments.seconds)
                cores, memory = process.cpu_percent() / 100, process.memory_info().rss
                spent = sum(process.cpu_times()[:2]) - before[0], time.process_time() - before[1]
            finally:
                server.terminate()
    report(record)
    print(f"the server used {cores:.1f} of {os.cpu_count()} cores, and {memory / 1e6:.0f} MB at the end")
    print(f"CPU: {spent[0]:.0f} s serving, {spent[1]:.0f} s visiting, {len(record.bytes):,} requests")
    return int(bool(record.errors))


if __name__ == "__main__":
    sys.exit(main())
