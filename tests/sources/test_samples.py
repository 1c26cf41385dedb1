"""Small files with invented values, most of them modelled on a public bug report."""

import json
from pathlib import Path

import numpy as np
import pytest

import reseed

CASES = [
    case | {"folder": folder}
    for folder in sorted(Path(__file__).parent.glob("samples*"))
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8"))
]


def arguments(case):
    folder = case["folder"]
    return folder / case["file"], folder / case["labels_file"] if "labels_file" in case else None


@pytest.mark.parametrize("case", [c for c in CASES if "shape" in c], ids=lambda case: case["file"])
def test_reads(case):
    space = reseed.load(*arguments(case))
    space = space.take(np.isfinite(space.vectors).all(axis=1))  # a case describes the rows without a blank
    assert list(space.vectors.shape) == case["shape"]
    np.testing.assert_allclose(space.vectors[[0, -1]], [case["first_row"], case["last_row"]], atol=1e-5)
    assert "labels" not in case or space.labels == case["labels"]
    assert set(case.get("metadata_columns", ())) <= set(space.metadata)
    warnings = " ".join(space.warnings).lower()
    assert any(word in warnings for word in case.get("warning_mentions", [""]))


@pytest.mark.parametrize("case", [c for c in CASES if "shape" not in c], ids=lambda case: case["file"])
def test_refuses(case, refusal):
    message = refusal(*arguments(case)).lower()
    assert any(word in message for word in case["error_mentions"])
