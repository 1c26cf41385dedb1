"""Tests that need more than Python and Chromium, or that compile from cold. `make test-all` runs them."""

from browser.conftest import chromium, server, servers, start_server, visit, visitors  # noqa: F401
from web.test_processes import start  # noqa: F401
