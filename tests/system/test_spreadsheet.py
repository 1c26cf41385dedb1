"""Exported tables as LibreOffice Calc opens them, with formulas switched on."""

import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

import reseed
from export.example import FORMULAS, viewed
from reseed.export import tables
from reseed.export.own_table import own_table
from reseed.names.marks import Mark, Names
from samples import blobs

PLAIN = ["日本語", "Café, “quoted”", 'say "hi"', "two\nlines", "a;=1+1"]
TEXTS = [*PLAIN, *FORMULAS]
WRITERS = {"table": own_table} | {
    name: getattr(tables, name) for name in ("verdicts", "coordinates", "selection")
}


@pytest.fixture(scope="module")
def opened(program, tmp_path_factory):
    """`opened(separator)` is each file's sheet. The control holds a formula that nothing guards."""
    office, folder = program("soffice"), tmp_path_factory.mktemp("office")
    labels = [*TEXTS, *(f"item {i}" for i in range(len(TEXTS), 90))]
    metadata = pd.DataFrame({"=weight": -np.arange(90) / 4})
    marks = Mark(np.arange(50), "=2+2", "@note\n=3+3"), Mark(np.arange(3), tag="+tag")
    view = viewed(reseed.Space(blobs([50, 40])[0], labels, metadata))
    view = replace(view, selection=np.arange(50), names=Names(marks))
    for name, write in WRITERS.items():
        (folder / f"{name}.csv").write_bytes(write(view, "csv"))
    (folder / "control.csv").write_text("=1+1\n")

    def convert(separator):
        out, profile = folder / str(ord(separator)), (folder / "profile").as_uri()
        options = f"CSV:{ord(separator)},34,76,1,,1033,false,false,false,false,false,0,true"  # 76 is UTF-8
        command = [office, f"-env:UserInstallation={profile}", "--headless", f"--infilter={options}"]
        command += ["--convert-to", "xlsx", "--outdir", out, *folder.glob("*.csv")]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        return {name: load_workbook(out / f"{name}.xlsx").active for name in (*WRITERS, "control")}

    return {separator: convert(separator) for separator in ",;"}


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_becomes_a_formula(opened, separator):
    formulas = {
        name: [cell.value for row in sheet for cell in row if cell.data_type == "f"]
        for name, sheet in opened[separator].items()
    }
    assert formulas == {name: [] for name in WRITERS} | {"control": ["=1+1"]}


@pytest.mark.parametrize(("name", "rows"), [("table", 90), ("coordinates", 90), ("selection", 50)])
def test_rows_text_and_numbers_arrive_whole(opened, name, rows):
    columns = {column[0]: list(column[1:]) for column in opened[","][name].iter_cols(values_only=True)}
    assert columns["label"][:4] == PLAIN[:4]
    assert columns["'=weight"] == [-row / 4 for row in range(rows)]
    assert (columns["my_name"][0], columns["my_tags"][0]) == ("'=2+2", "'+tag")
