"""Small studies to export, and text that is dangerous somewhere."""

import csv
import io
import json

import pandas as pd

from reseed.export.snapshot import Snapshot
from reseed.maps.settings import settings_for
from reseed.space.subset import choose, default_subset
from reseed.study import Study

KINDS = ("csv", "parquet", "json")
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@user", "\t=1", "\r=1", "  =1", "＝1", '=HYPERLINK("x","y")']
HOSTILE = [
    "</script><script>window.hacked=1</script>",
    "<!--",
    "$x^{$",
    "a\\b & c",
    "nul\0\x1b[2J",
    "日本語",
    "\ud800",
]


def viewed(space, subset=None, *, finish=None, **settings):
    chosen = choose(space, subset or default_subset(space))
    settings = settings_for(len(chosen.rows), **{"perplexities": (8, 20), "seeds": 3, **settings})
    study = Study(space.take(chosen.rows), settings)
    for run in settings.runs()[:finish]:
        study.finish(run)
    return Snapshot(space, chosen, study, settings.home)


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def table(content, kind):
    if kind == "json":
        document = json.loads(content)
        return pd.DataFrame(document.get("points", document.get("clusters")))
    return (pd.read_csv if kind == "csv" else pd.read_parquet)(io.BytesIO(content))
