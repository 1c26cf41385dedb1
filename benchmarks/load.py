"""A class on one server: visitors browse lessons and move sliders while a large sweep runs.

    python benchmarks/load.py [--visitors 30] [--seconds 60]

It starts its own server on loopback, with a token and an empty cache. Each visitor makes the requests that
the pages' scripts make, over six connections, and keeps what a browser would keep. The peer is a small static
file from the same server, asked for among the maps. Run it on a quiet machine.
"""

import argparse
import contextlib
import gzip
import http.client
import json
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
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil

from reseed.lessons.catalog import catalog

POLL = 0.2  # seconds, as in assets/study.js
LOOKING = 2.0, 6.0  # seconds between one visitor's actions
MOVES = 4  # of a slider, on each page
EXPLORING = 0.2  # the share of pages that are Explore and not a lesson
LARGE_SWEEP = 8_000  # words
MAP, PEER = "finished map", "peer: a static file"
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
        cookie = self._send("join", f"/?{self._link.query}")[0].headers["Set-Cookie"]
        self._headers["Cookie"] = cookie.partition(";")[0]

    def _send(
        self, kind: str, path: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> tuple[http.client.HTTPResponse, bytes]:
        if not hasattr(self._local, "connection"):
            self._local.connection = http.client.HTTPConnection(self._link.netloc, timeout=120)
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        start = time.perf_counter()
        try:
            self._local.connection.request(method, path, data, self._headers | (headers or {}))
            response = self._local.connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException):
            self._local.connection.close()
            raise
        self.record.seconds[kind].append(time.perf_counter() - start)
        self.record.bytes.append(len(content))
        if response.status >= 400:
            raise RuntimeError(f"{kind}: {response.status} {content[:120]!r}")
        return response, content

    def ask(self, kind: str, path: str, body: Any = None) -> Any:
        response, content = self._send(kind, path, body)
        if response.headers["Content-Encoding"] == "gzip":
            content = gzip.decompress(content)
        return json.loads(content) if response.headers.get_content_type() == "application/json" else content

    def load(self, path: str) -> None:
        files = re.findall(r'(?:src|href)="(/[^"]+)"', self.ask("page", path).decode())
        list(self.pool.map(self._file, [*files, *_LATE_SCRIPTS]))
        for route in ("/_dash-layout", "/_dash-dependencies", "/_reseed/reading"):
            self.ask("page", route)
        call = {
            "output": "page.children",
            "outputs": {"id": "page", "property": "children"},
            "inputs": [{"id": "location", "property": "pathname", "value": path}],
            "changedPropIds": ["location.pathname"],
        }
        self.ask("page", "/_dash-update-component", call)

    def _file(self, path: str) -> None:
        if (tag := self._kept.get(path, "")) is not None:
            headers = self._send("script or style", path, headers={"If-None-Match": tag})[0].headers
            lasting = re.search("max-age=[1-9]", headers.get("Cache-Control", ""))
            self._kept[path] = None if lasting else headers.get("ETag", tag)


class Study:
    """What `R.Study` of assets/study.js does."""

    def __init__(self, browser: Browser, visitor: str, spec: dict[str, Any]) -> None:
        self.browser, self.idle = browser, False
        self.info = browser.ask("open a study", "/_reseed/study", spec)
        self._holder = {"visitor": visitor, "ticket": secrets.token_hex(8)}
        self._maps: set[str] = set()
        self._verdicts: dict[str, float] = {}  # the maps that each rested on; infinite once it is final
        self._finished: list[str] = []
        self._ask("open a study", "map", "pca")
        self.look("{perplexity}/{seed}".format(**self.info["home"]))

    def look(self, key: str) -> None:
        self._focus, self.idle = key, False

    def update(self) -> None:
        status = self._ask("poll", "want", self._focus, self._holder)
        if status["error"]:
            raise RuntimeError(status["error"])
        self._finished = status["finished"]
        list(self.browser.pool.map(self._map, self._finished))
        list(self.browser.pool.map(self._clusters, {self._focus, *status["judged"]}))
        self.idle = status["idle"]

    def close(self) -> None:
        if not self.idle:
            self.browser.ask("poll", "/_reseed/cancel", self._holder)

    def _ask(self, kind: str, route: str, key: str, body: Any = None) -> Any:
        return self.browser.ask(kind, f"/_reseed/study/{self.info['id']}/{route}?run={key}", body)

    def _map(self, key: str) -> None:
        if key not in self._maps:
            self._maps.add(key)
            if len(self._ask(MAP, "map", key)) != 4 * self.info["axes"] * self.info["n"]:
                raise RuntimeError("A map has the wrong size.")
            if random.random() < 0.1:
                self.browser.ask(PEER, "/assets/icon.svg")

    def _clusters(self, key: str) -> None:
        if key in self._maps and self._verdicts.get(key, 0) < len(self._finished):
            final = self._ask("verdicts", "clusters", key)["final"]
            self._verdicts[key] = np.inf if final else len(self._finished)


class Visitor:
    def __init__(self, link: str, number: int, record: Record, stop: threading.Event) -> None:
        self._browser, self._name, self._stop = Browser(link, record), f"visitor {number}", stop
        self._random = random.Random(number)
        self._studies: dict[str, Study] = {}

    def browse(self) -> None:
        self._stop.wait(self._random.uniform(0, LOOKING[1]))
        while not self._stop.is_set():
            with self._noting_errors():
                self._explore() if self._random.random() < EXPLORING else self._lesson()
                self._show([])

    def sweep(self, rows: int, seed: int) -> None:
        with self._noting_errors():
            (study,) = self._show([{"subset": {"count": rows}, "seeds": list(range(seed, seed + 5))}])
            while not study.idle and not self._stop.wait(POLL):
                study.update()

    @contextlib.contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, http.client.HTTPException, RuntimeError) as error:
            self._browser.record.errors.append(str(error))
            self._stop.wait(1)

    def _explore(self) -> None:
        self._browser.load("/")
        (study,) = self._show([{}])
        for _ in range(1 + MOVES):
            self._look()
            study.look(f"{self._random.randint(2, 100)}/0")

    def _lesson(self) -> None:
        name, lesson = self._random.choice(list(catalog().lessons.items()))
        self._browser.load(f"/lessons/{name}")
        asked: dict[str, Any] = {}
        for _ in range(1 + MOVES * bool(lesson.controls)):
            if self._stop.is_set():
                return
            scenes, key = self._browser.record.scenes, repr((name, lesson.choices(asked)))
            kind = "lesson, seen before" if key in scenes else "lesson, computed anew"
            panels = self._browser.ask(kind, f"/_reseed/lessons/{name}/scene", asked)["panels"]
            scenes.add(key)
            judged = [panel for panel in panels if panel["run"]][
                ::-1
            ]  # the first map of a study has the focus
            for study, panel in zip(self._show([panel["spec"] for panel in judged]), judged, strict=True):
                study.look("pca" if panel["run"]["pca"] else "{perplexity}/{seed}".format(**panel["run"]))
            for index, panel in enumerate(panels):
                if panel["show"] == "film":
                    self._browser.ask("film", f"/_reseed/lessons/{name}/film/{index}", asked)
            self._look()
            if lesson.controls:
                control = self._random.choice(list(lesson.controls))
                asked[control] = self._random.choice(lesson.controls[control])

    def _show(self, specs: list[dict[str, Any]]) -> list[Study]:
        keys = list(map(json.dumps, specs))
        for key in self._studies.keys() - keys:
            self._studies.pop(key).close()
        for key, spec in zip(keys, specs, strict=True):
            if key not in self._studies:
                self._studies[key] = Study(self._browser, self._name, spec)
        return [self._studies[key] for key in keys]

    def _look(self) -> None:
        until = time.monotonic() + self._random.uniform(*LOOKING)
        while time.monotonic() < until and not self._stop.wait(POLL):
            for study in self._studies.values():
                if not study.idle:
                    study.update()


def warm_up(link: str) -> None:
    """Open the first page and let it finish, as a teacher does before class. That compiles the kernels."""
    record = Record()
    Browser(link, record).load("/")
    Visitor(link, -1, record, threading.Event()).sweep(1_000, 0)
    if record.errors:
        sys.exit(record.errors[0])


def run_class(link: str, visitors: int, seconds: float) -> Record:
    stop, record = threading.Event(), Record()
    sweeper = Visitor(link, -1, record, stop)

    def keep_sweeping() -> None:
        while not stop.is_set():
            sweeper.sweep(LARGE_SWEEP, random.randrange(10**6))

    work = [keep_sweeping, *(Visitor(link, number, record, stop).browse for number in range(visitors))]
    with ThreadPoolExecutor(len(work)) as pool:
        running = [pool.submit(task) for task in work]
        try:
            time.sleep(seconds)
        finally:
            stop.set()
        for task in running:
            task.result()
    return record


def report(record: Record) -> None:
    print(f"{'':24}{'requests':>9}{'median':>10}{'95%':>10}{'most':>10}")
    for kind, seconds in sorted(record.seconds.items()):
        times = "".join(f"{1000 * value:7.0f} ms" for value in np.percentile(seconds, [50, 95, 100]))
        print(f"{kind:24}{len(seconds):9,}{times}")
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
                process.cpu_percent()
                record = run_class(link, arguments.visitors, arguments.seconds)
                cores, memory = process.cpu_percent() / 100, process.memory_info().rss
            finally:
                server.terminate()
    report(record)
    print(f"the server used {cores:.1f} of {os.cpu_count()} cores, and {memory / 1e6:.0f} MB at the end")
    return int(bool(record.errors))


if __name__ == "__main__":
    sys.exit(main())
