"""Tests that need other programs, run whole servers, or compile from cold. `make test-all` runs them."""

import pytest

from browser import conftest as browser
from browser.conftest import server, servers, start_server, visit  # noqa: F401
from system.test_processes import start  # noqa: F401

# Dask cannot start beside the event loop that Playwright runs on this thread, so that ends with each module.
chromium = pytest.fixture(scope="module")(browser.chromium.__wrapped__)
visitors = pytest.fixture(scope="module")(browser.visitors.__wrapped__)
