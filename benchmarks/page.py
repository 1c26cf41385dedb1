"""How quickly the Explore page responds, in headless Chromium. Run it on a quiet machine.

    python benchmarks/page.py [SOURCE] [--rows N] [--starts] [--lessons]

Each action is timed from its event to the frame after it is drawn. Beside it stands a peer in the same
page: Plotly drawing the same map, in one trace, from nothing. With --starts it instead times the first
seconds: once with no compiled code, as after `pip install`, and then in turn with and without the cache.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from reseed.lessons.catalog import catalog

REPEATS, STARTS = 9, 3
WHOLE_UP_TO = 20_000  # rows; a larger sweep is cut to eight maps
VIEWPORT: ViewportSize = {"width": 1440, "height": 900}
TIMED = """async (i) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const pick = (selector, k) => [...document.querySelectorAll(selector)].at(k);
  const answered = async () => { while (document.querySelector("#evidence [aria-busy]")) await frame(); };
  const map = (await import("reseed/stage/linked-map.js")).linkedMaps.get("map").view;
  const points = map.parts.points, box = points.getBoundingClientRect();
  const pointer = (type, x, y) => points.dispatchEvent(
    new PointerEvent(type, {clientX: box.x + x * box.width, clientY: box.y + y * box.height, bubbles: true}));
  do await new Promise((done) => setTimeout(done, 700));
  while (document.querySelector("#clusters[aria-busy], #evidence [aria-busy]"));
  const start = performance.now();
  ACTION;
  await frame();
  return performance.now() - start;
}"""
ACTIONS = {
    "another finished map": "pick('.thumbnail', i % 2 ? 2 : 7).click()",
    "select a cluster": "pick('.cluster', i % 5).click()",
    "select a cluster, to its evidence": "pick('.cluster', i % 5).click(); await answered()",
    "lasso, to its verdict": """pointer('pointerdown', 0.3 + i / 50, 0.4); pointer('pointermove', 0.6, 0.4);
        pointer('pointermove', 0.6, 0.6); pointer('pointerup', 0.6, 0.6); await answered()""",
    "hover": "pointer('pointermove', 0.4 + i / 50, 0.5)",
    "one frame of a pan": """const mouse = (target, type, x) => target.dispatchEvent(
          new MouseEvent(type, {clientX: box.x + x, clientY: box.y + 200, buttons: 1, bubbles: true}));
        if (i === 1) {
          document.querySelector('#map [aria-label=Pan]').click();
          await frame();
          mouse(points.querySelector('.nsewdrag'), 'mousedown', 200);
        }
        mouse(document, 'mousemove', 220 + 5 * i);
        if (i === LAST) setTimeout(() => mouse(document, 'mouseup', 220 + 5 * i), 500)""".replace(
        "LAST", str(REPEATS)
    ),
    "zoom": "map.plot.zoom(i % 2 ? 0.8 : 1.25)",
    "peer: Plotly draws the map": """const {x, y} = map.picture.map;
        const type = x.length > 2000 ? 'scattergl' : 'scatter';
        const blank = document.body.appendChild(document.createElement('div'));
        blank.style = 'position: fixed; top: 0';
        await Plotly.newPlot(blank, [{x, y, type, mode: 'markers'}], {width: box.width, height: box.height});
        setTimeout(() => (Plotly.purge(blank), blank.remove()), 200)""",
}


@contextmanager
def serving(command: list[str], **environment: str) -> Iterator[str]:
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")[0]
        finally:
            server.terminate()


def open_page(page: Page, url: str) -> dict[str, float]:
    """The seconds from opening to each milestone."""
    start, seconds = time.perf_counter(), {}
    page.goto(url)
    milestones = {
        "first picture": "#map .caption:not(:empty)",
        "first t-SNE map": ".thumbnail:not(.waiting)",
        "verdicts": "#clusters .cluster",
    }
    for name, selector in milestones.items():
        # In every frame: `wait_for_selector` looks only twice a second, and would count Plotly's start too.
        page.wait_for_function("(selector) => !!document.querySelector(selector)", arg=selector, timeout=0)
        seconds[name] = time.perf_counter() - start
    return seconds


def time_starts(browser: Browser, command: list[str], view: str) -> None:
    """The first start fills both caches, as `make run` does while it installs."""
    starts: dict[str, list[dict[str, float]]] = {}
    with tempfile.TemporaryDirectory() as compiled, tempfile.TemporaryDirectory() as cache:
        for kind in ("first", *("cached", "not cached") * STARTS):
            page, started = browser.new_page(viewport=VIEWPORT), time.perf_counter()
            flags = ["--no-cache"] * (kind == "not cached")
            with serving(command + flags, NUMBA_CACHE_DIR=compiled, RESEED_CACHE_DIR=cache) as url:
                link = time.perf_counter() - started
                seen = {name: link + seconds for name, seconds in open_page(page, f"{url}#{view}").items()}
                starts.setdefault(kind, []).append({"link": link, **seen})
                page.close()
    for kind, runs in starts.items():
        medians = (f"{name} {statistics.median(run[name] for run in runs):.1f} s" for name in runs[0])
        print(f"{kind}, from the command: {', '.join(medians)}")


def measure(page: Page, url: str) -> None:
    for name, seconds in open_page(page, url).items():
        print(f"{name}: {seconds:.1f} s after opening", flush=True)
    page.wait_for_load_state("networkidle", timeout=0)  # the sweep is no longer polled
    page.wait_for_selector("#map .main-svg", state="attached", timeout=0)
    page.click(".thumbnail >> nth=7")
    page.wait_for_selector("#clusters:not([aria-busy]) .cluster", timeout=0)
    medians = {
        name: statistics.median(page.evaluate(TIMED.replace("ACTION", action), i + 1) for i in range(REPEATS))
        for name, action in ACTIONS.items()
    }
    peer = medians["peer: Plotly draws the map"]
    for name, milliseconds in medians.items():
        print(f"{name}: {milliseconds:.0f} ms ({milliseconds / peer:.2f} of the peer)")


def time_lessons(page: Page, url: str) -> None:
    """From following a link to all its maps being drawn, on a server that has not shown that lesson."""
    seconds = {}
    for name, lesson in catalog().lessons.items():
        start = time.perf_counter()
        page.goto(f"{url}lessons/{name}")
        page.locator(".lesson-card:visible .map:not(.blank)").nth(len(lesson.maps) - 1).wait_for()
        seconds[name] = time.perf_counter() - start
    slowest = max(seconds, key=seconds.__getitem__)
    print(f"lessons: median {statistics.median(seconds.values()):.1f} s; {slowest} {seconds[slowest]:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", nargs="?", default="words")
    parser.add_argument("--rows", type=int, default=1_000)
    parser.add_argument("--starts", action="store_true", help="time a first start, and later ones")
    parser.add_argument("--lessons", action="store_true", help="then open every lesson")
    parser.add_argument("--cache", action="store_true", help="use maps saved by an earlier run")
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "reseed", arguments.source, "--port", "0", "--no-browser"]
    command += [] if arguments.cache or arguments.starts else ["--no-cache"]
    sweep = {"perplexities": "[10,30]", "seeds": "[0,1,2,3]"} if arguments.rows > WHOLE_UP_TO else {}
    view = urlencode({"v": 1, "subset": json.dumps({"count": arguments.rows}), **sweep})
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell"),
            args=["--enable-unsafe-swiftshader", "--disable-background-networking"],
        )
        if arguments.starts:
            time_starts(browser, command, view)
        else:
            with serving(command) as url:
                page = browser.new_page(viewport=VIEWPORT)
                measure(page, f"{url}#{view}")
                if arguments.lessons:
                    time_lessons(page, url)
