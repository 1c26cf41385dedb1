"""`Rule.version` stands in exports and methods, so it must rise with anything that can change a verdict.

If a test here fails, fit the rule again (`benchmarks/verdicts.py fit`), measure docs/method.md again,
raise the version, and add its line to `KNOWN`. The line of a released version never changes.
"""

import ast
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from reseed import trust
from reseed.maps import cache, settings
from reseed.maps.neighbors import exact_neighbors
from reseed.maps.run import Run
from reseed.trust.judge import Judge
from reseed.trust.rule import RULE

KNOWN = {3: ("d22d6da282c74cbe", [42.46, 43.77, 43.28, 45.27, 41.62])}
"""For each version, a digest of its numbers, and the scores that its code gives to the groups below."""
ONLY_WORDS = ("sentences.py", "evidence.py", "owners.py", "saved.py")


def numbers_in(path):
    """Every number in a file's code but those that mostly index. Comments and names may change freely."""
    found = (
        node.value for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Constant)
    )
    return [value for value in found if type(value) is float or (type(value) is int and value > 2)]


def test_the_numbers_are_those_of_this_version():
    files = [path for path in Path(trust.__file__).parent.rglob("*.py") if path.name not in ONLY_WORDS]
    in_code = sorted(number for path in files for number in numbers_in(path))
    numbers = json.dumps([asdict(RULE), in_code, cache.FORMAT, settings.PERPLEXITIES, settings.SEEDS])
    assert hashlib.sha256(numbers.encode()).hexdigest()[:16] == KNOWN[RULE.version][0]


def test_the_scores_are_those_of_this_version():
    """From the maps to the list. The maps are made up, so they are the same on every processor."""
    rng, kinds = np.random.RandomState(0), np.repeat(np.arange(6), [80, 60, 40, 30, 20, 10])
    centres = np.eye(6, 20) * np.array([[3], [4], [5], [6], [8], [12]])
    points = (centres[kinds] + rng.normal(size=(240, 20)) / np.arange(1, 21) ** 0.3).astype("f4")
    judge = Judge(points, exact_neighbors(points, 30), metric="euclidean", perplexities=(5, 30), seeds=(0, 1))
    for run in (Run(5, 0), Run(5, 1), Run(30, 0), Run(30, 1)):
        judge.add(run, 8 * np.c_[rng.permutation(6), rng.rand(6)][kinds] + rng.normal(size=(240, 2)))
    scores = [one.decision.score for one in judge.summary().listed]
    assert scores == pytest.approx(KNOWN[RULE.version][1], abs=0.02)
