"""A million rows on the page: the wait, the memory, the smallest group found, and how the page responds.

    python benchmarks/million.py [--rows N] [--noise] [--cache] [--picture FILE]

The rows are unit Gaussians in 100 dimensions: 20 large groups, and 8 small ones of each size in SMALL, whose
centres are about 14 apart. With --noise there is one Gaussian, where neighbours are hardest to find and
nothing may be trusted. Processor time is the server's; on two free cores the wait is about half of it.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from page import ACTIONS, REPEATS, TIMED
from playwright.sync_api import Page, sync_playwright

from reseed.present.packing import unpack_rows

DIMENSIONS, LARGE, EACH = 100, 20, 8
SMALL = (50, 100, 200, 300, 400, 800)
FOUND = 0.8  # the Jaccard overlap with a distinct cluster
DETAILS = (25, 50, 100, 200)  # numbers of groups; the first level is too short to hold all that are planted
MILESTONES = {
    "first picture (PCA)": "#map .caption:not(:empty)",
    "first t-SNE picture": "#map .caption:has-text('seed 0'):not(:has(b))",
    "verdicts": "#clusters .cluster",
}
SCENE = "async () => (await import('reseed/stage/scenes.js')).sceneOf('map').study"


def planted(n: int, noise: bool) -> tuple[np.ndarray, np.ndarray]:
    rng, sizes = np.random.default_rng(0), np.repeat(SMALL, EACH)
    small = np.repeat(LARGE + np.arange(len(sizes)), sizes)
    groups = rng.permutation(np.concatenate([small, rng.integers(LARGE, size=n - len(small))]))
    vectors = rng.standard_normal((n, DIMENSIONS), np.float32)
    if not noise:
        vectors += rng.standard_normal((LARGE + len(sizes), DIMENSIONS), np.float32)[groups]
    return vectors, groups


def wait_for_verdicts(page: Page, url: str, server: psutil.Process) -> None:
    start, used = time.perf_counter(), sum(server.cpu_times()[:2])
    page.goto(url)
    for name, selector in MILESTONES.items():
        page.wait_for_selector(selector, timeout=0)
        seconds, working = time.perf_counter() - start, sum(server.cpu_times()[:2]) - used
        print(f"{name}: after {seconds:.0f} s, and {working:.0f} s of processor time", flush=True)


def score(listed: list[dict[str, str]], groups: np.ndarray) -> None:
    sizes, best, wrong = np.bincount(groups), np.zeros(groups.max() + 1), 0
    right = np.zeros(len(groups), bool)
    for rows in (unpack_rows(one["rows"]) for one in listed if one["kind"] == "distinct"):
        shared = np.bincount(groups[rows], minlength=len(sizes))
        overlaps = shared / (sizes + len(rows) - shared)
        best, wrong = (
            np.maximum(best, overlaps),
            wrong + int(shared[shared >= FOUND * sizes].sum() < FOUND * len(rows)),
        )
        right[rows] |= (groups[rows] == overlaps.argmax()) & (overlaps.max() >= FOUND)
    print(f"large groups found: {(best[:LARGE] >= FOUND).sum()} of {LARGE}")
    for size, own in zip(SMALL, best[LARGE:].reshape(-1, EACH), strict=True):
        print(f"groups of {size} found: {(own >= FOUND).sum()} of {EACH}")
    print(f"distinct clusters that are not made of whole planted groups: {wrong}")
    print(f"rows in their group's cluster: {right.mean():.2%}", flush=True)


def respond(page: Page) -> None:
    """No peer: without a GPU, Plotly takes minutes over this many points."""
    for name, action in ACTIONS.items():
        if not name.startswith("peer"):
            times = [page.evaluate(TIMED.replace("ACTION", action), i + 1) for i in range(REPEATS)]
            print(f"{name}: {statistics.median(times):.0f} ms, at worst {max(times):.0f}", flush=True)


def peak_memory(server: psutil.Process) -> str:
    """Linux keeps the peak. Elsewhere this is the memory in use now."""
    status = Path(f"/proc/{server.pid}/status")
    peak = re.findall(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else []
    return f"{(1024 * int(peak[0]) if peak else server.memory_info().rss) / 1e9:.1f} GB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--noise", action="store_true")
    parser.add_argument("--cache", action="store_true", help="save maps, and use those saved before")
    parser.add_argument("--picture", type=Path, help="where to save a screenshot")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        vectors, groups = planted(arguments.rows, arguments.noise)
        np.save(path := Path(folder, "million.npy"), vectors)
        del vectors
        command = [sys.executable, "-m", "reseed", str(path), "--port", "0", "--no-browser"]
        command += [] if arguments.cache else ["--no-cache"]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell"),
            args=["--disable-background-networking"],
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")[0]
                view = urlencode({"v": 1, "subset": json.dumps({"count": arguments.rows})})
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                wait_for_verdicts(page, f"{url}#{view}", process := psutil.Process(server.pid))
                route = f"{url.partition('?')[0]}_reseed/study/{page.evaluate(SCENE)}/listed"
                levels = [page.request.get(f"{route}?groups={count}", timeout=0).json() for count in DETAILS]
                score([one for level in levels for one in level], groups)
                if arguments.picture:
                    page.wait_for_load_state("networkidle", timeout=0)
                    page.screenshot(path=arguments.picture)
                if not arguments.noise:
                    respond(page)
                print(f"the server's peak memory: {peak_memory(process)}")
            finally:
                server.terminate()
