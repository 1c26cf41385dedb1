"""The files in `samples/` were exported at version 1, and are never written again."""

import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import reseed
from export.example import KINDS, cells, viewed
from reseed.export import tables
from reseed.external import pair, read_coordinates
from samples import blobs

SAMPLES = Path(__file__).parent / "samples"
# The fitted score and its risk took their place.
GONE_IN_2 = r"evidence\.(support|bottleneck)\b|\b(support|bottleneck)_|\.chance$"
SPACE = reseed.Space(blobs([12, 12], dimensions=4)[0], [f"mot é{i}" for i in range(24)], name="sample")


@pytest.fixture(scope="module")
def today():
    return replace(viewed(SPACE, perplexities=(3, 6), seeds=2), selection=np.arange(12))


def shape(value, path=""):
    """The fields of a JSON value, without their content."""
    if isinstance(value, dict):
        return {f"{path}.{key}" for key in value}.union(*(shape(v, f"{path}.{k}") for k, v in value.items()))
    return set().union(*(shape(item, path) for item in value)) if isinstance(value, list) else set()


def fields(content, kind):
    if kind == "csv":
        return set(cells(content)[0])
    if kind == "json":
        return shape(json.loads(content))
    schema = pq.read_schema(io.BytesIO(content))
    columns = {(field.name, str(field.type).replace("large_", "")) for field in schema}
    return columns | shape(json.loads(schema.metadata[b"reseed"]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_version_1_selection_still_opens(kind):
    space = reseed.load(SAMPLES / f"selection-1.{kind}")
    np.testing.assert_allclose(space.vectors, SPACE.vectors[:12], rtol=1e-6)
    assert space.labels == SPACE.labels[:12]


@pytest.mark.parametrize("kind", KINDS)
def test_version_1_coordinates_still_open_as_a_map(kind):
    paired = pair(read_coordinates(SAMPLES / f"coordinates-1.{kind}", SPACE), SPACE)
    points = json.loads((SAMPLES / "coordinates-1.json").read_bytes())["points"]
    np.testing.assert_array_equal(paired.points, np.float32([[point["x"], point["y"]] for point in points]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("what", ["selection", "coordinates", "verdicts"])
def test_todays_files_have_every_field_of_version_1_but_those_that_went(today, what, kind):
    promised = fields((SAMPLES / f"{what}-1.{kind}").read_bytes(), kind)
    lost = promised - fields(getattr(tables, what)(today, kind), kind)
    assert [field for field in lost if not re.search(GONE_IN_2, str(field))] == []
