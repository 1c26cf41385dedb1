"""The browser's ES modules, which import one another by names such as "reseed/lib/dom.js"."""

import re
from pathlib import Path

from reseed._util.paths import bundled

_IMPORT = re.compile(r'^(?:import|export|\})[^"\n]*"reseed/([\w/.-]+)";$', re.MULTILINE)


def modules_of(entry: str) -> dict[str, Path]:
    """A module and all that it imports, by the names that an import map must give them."""
    found: dict[str, Path] = {}
    waiting = [entry]
    while waiting:
        if (name := f"reseed/{(relative := waiting.pop())}") not in found:
            found[name] = bundled("assets") / relative
            waiting += _IMPORT.findall(found[name].read_text("utf-8"))
    return found
