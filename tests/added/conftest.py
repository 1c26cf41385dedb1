import numpy as np
import pandas as pd
import pytest

import reseed

SWEEP = {"perplexities": (10, 30), "seeds": 2}
UNITS = np.array([1, 1000, 1, 0.01, 1, 50])


@pytest.fixture(scope="session")
def rows():
    """`rows(counts, seed)` is a table of measurements, with so many rows of each kind."""

    def make(counts, seed):
        kinds = np.repeat(np.arange(len(counts)), counts)
        values = np.random.default_rng(seed).standard_normal((len(kinds), 6)) + 12 * np.eye(6)[kinds] + 20
        table = pd.DataFrame(values * UNITS, columns=["length", "mass", "depth", "dose", "age", "price"])
        table.index = [f"{seed}-{row}" for row in range(len(table))]
        return table.assign(kind=[f"kind {'abcdef'[kind]}" for kind in kinds])

    return make


@pytest.fixture(scope="session")
def old(rows):
    return rows([90, 80, 70], 0)


@pytest.fixture(scope="session")
def audit():
    return lambda source, **more: reseed.audit(source, **SWEEP | more)


@pytest.fixture(scope="session")
def result(audit, old):
    return audit(old, cache=False)
