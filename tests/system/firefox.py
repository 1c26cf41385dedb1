"""Firefox through Mozilla's Marionette. Playwright drives only its own patched build, and not Debian's."""

import json
import subprocess
from contextlib import contextmanager

from marionette_driver import By, Wait
from marionette_driver.errors import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    JavascriptException,
    NoSuchElementException,
    StaleElementException,
)
from marionette_driver.marionette import Marionette

from browser.conftest import PROBE
from browser.waiting import PATIENCE, REST, WATCH

NOT_YET = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    JavascriptException,
    NoSuchElementException,
    StaleElementException,
)


@contextmanager
def started(program, folder):
    preferences = {
        "marionette.port": 0,
        "devtools.console.stdout.content": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
        "browser.download.alwaysOpenPanel": False,
    }
    (folder / "downloads").mkdir()
    (folder / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    command, port = (
        [program, "--headless", "--marionette", "--profile", folder],
        folder / "MarionetteActivePort",
    )
    with (folder / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            Wait(None, PATIENCE / 1000).until(lambda _: port.exists() and port.read_text())
            driver = Marionette(port=int(port.read_text()))
            driver.start_session({"strictFileInteractability": False})  # the file chooser is hidden
            driver.timeout.script = 2 * PATIENCE / 1000
            driver.set_window_rect(width=1440, height=980)
            yield Firefox(driver, folder)
        finally:
            process.terminate()


class Firefox:
    """Each step waits until it can be taken."""

    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def wait(self, step, what):
        waiting = Wait(None, PATIENCE / 1000, interval=0.2, ignored_exceptions=NOT_YET)
        return waiting.until(lambda _: step(), message=what)

    def open(self, url):
        self.rest()  # Firefox cuts off a script that is running as it leaves, and Dash then reports errors
        self.driver.navigate("about:blank")
        self.driver.navigate(url)
        self.add_probe()

    def add_probe(self):
        text = f"((addEventListener) => {{ {PROBE} }})((_, run) => run()); window.withPlotly = true; {WATCH}"
        self.value(
            "void document.head.append(Object.assign(document.createElement('script'), arguments[0]))",
            {"text": text},
        )

    def value(self, script, *arguments):
        return self.driver.execute_script(f"return {script}", arguments, sandbox=None)

    def until(self, script, *arguments):
        return self.wait(lambda: self.value(script, *arguments), f"{script} {arguments}")

    def rest(self):
        self.value(REST)

    def see(self, selector, text=""):
        script = """[...document.querySelectorAll(arguments[0])]
          .find((one) => one.checkVisibility() && one.textContent.includes(arguments[1]))"""
        return self.until(script, selector, text)

    def click(self, selector, text=""):
        self.wait(lambda: self.see(selector, text).click() or True, f"a click on {selector} {text}")

    def type(self, selector, keys):
        box = self.wait(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)
        self.value("arguments[0].select()", box)
        box.send_keys(keys)

    def drag(self, *spots):
        """With one spot it is a click."""
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        first, *rest = [(round(x), round(y)) for x, y in spots]
        mouse.pointer_move(*first).pointer_down()
        for spot in rest:
            mouse.pointer_move(*spot)
        mouse.pointer_up().perform()

    def download(self, name, suffix):
        self.click(f"button[aria-label='{name}']")
        folder = self.folder / "downloads"
        return self.wait(
            lambda: (
                not any(folder.glob("*.part"))
                and next((path for path in folder.glob(f"*{suffix}") if path.stat().st_size), None)
            ),
            name,
        )

    def errors(self):
        """Those of pages, and not of Firefox's own scripts."""
        lines = (self.folder / "log").read_text(errors="replace").splitlines()
        return [
            line
            for line in lines
            if line.startswith(tuple(f"JavaScript error: {kind}:" for kind in ("http", "data", "file")))
        ]
