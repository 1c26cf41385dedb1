"""One module or package for each page.

A page has a `PATH` (the first part of its address), a `TITLE`, an `ORDER` among the tabs,
`layout(hub, rest_of_path)` and `register(app, hub)`.
"""

import pkgutil
from importlib import import_module
from types import ModuleType


def find_pages() -> dict[str, ModuleType]:
    pages = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return {page.PATH: page for page in sorted(pages, key=lambda page: page.ORDER)}
