"""The browser's styles and its ES modules, which import one another by names such as "reseed/lib/dom.js"."""

import base64
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from reseed._util.paths import bundled

_IMPORT = re.compile(r'^(?:import|export|\})[^"\n]*"reseed/([\w/.-]+)";$', re.MULTILINE)
THEME_SCRIPT = """document.documentElement.dataset.theme =
  matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
try {
  const chosen = JSON.parse(localStorage.getItem("reseed-theme"));
  if (chosen) document.documentElement.dataset.theme = chosen;
} catch {}"""
"""It runs before the first paint, so that a dark page does not flash white."""


def modules_of(entry: str) -> dict[str, Path]:
    """A module and all that it imports, by the names that an import map must give them."""
    found: dict[str, Path] = {}
    waiting = [entry]
    while waiting:
        if (name := f"reseed/{(relative := waiting.pop())}") not in found:
            found[name] = bundled("assets") / relative
            waiting += _IMPORT.findall(found[name].read_text("utf-8"))
    return found


def inline_imports(entry: str) -> dict[str, str]:
    """An import map that holds the modules themselves. A last comment names each for a debugger."""
    return {
        name: data_url(path.read_bytes() + f"//# sourceURL={name}".encode(), "text/javascript")
        for name, path in modules_of(entry).items()
    }


def modules_script(entry: str) -> bytes:
    """A script that gives its page that import map. So a browser fetches one file, and not sixty."""
    imports = as_script({"imports": inline_imports(entry)})
    return (
        'const importMap = Object.assign(document.createElement("script"), { type: "importmap" });\n'
        f"importMap.textContent = JSON.stringify({imports});\ndocument.head.append(importMap);\n"
    ).encode()


def styles_of(patterns: Sequence[str]) -> str:
    assets = bundled("assets")
    return "".join(path.read_text("utf-8") for pattern in patterns for path in sorted(assets.glob(pattern)))


def as_script(value: Any) -> Markup:
    """JSON for a script element. With no "<" in it, no label can end the element or open a comment."""
    return Markup(json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"))


def data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
