import base64
import errno
import json
import os
import re
from dataclasses import replace
from importlib.metadata import version

import htpy as h
import numpy as np
import pytest

import reseed
from export.example import HOSTILE, viewed
from reseed.cli import main
from reseed.cli import report as command
from reseed.export import report as exporting_report
from reseed.export.prose import verdicts_section
from reseed.export.report import report
from reseed.export.summary import summary_html
from reseed.present.panels.evidence import checks
from reseed.trust.rule import RULE
from reseed.trust.verdict import Check
from samples import blobs

QUICK = ["--perplexities", "8,20", "--seeds", "3"]


def data_of(page):
    return json.loads(
        re.search(r'<script type="application/json" id="reseed-report">(.*?)</script>', page)[1]
    )


@pytest.fixture
def source(tmp_path):
    np.save(tmp_path / "vectors.npy", blobs([40, 40, 40])[0])
    return str(tmp_path / "vectors.npy")


def test_the_command_writes_every_map_the_verdicts_and_the_methods(source, tmp_path, capsys):
    assert main(["report", source, "-o", str(tmp_path / "out.html"), "--seed", "1", *QUICK]) == 0
    assert "3 distinct, 0 blended" in capsys.readouterr().out
    page = (tmp_path / "out.html").read_text("utf-8")
    data = data_of(page)
    assert (data["format"], data["version"], data["key"]) == ("reseed-report", 1, "20/1")
    assert set(data["maps"]) == set(data["verdicts"]) == {f"{p}/{s}" for p in (8, 20) for s in range(3)}
    methods = re.search('<section id="methods".*?</section>', page)[0]
    versions = [f"{name} {version(name)}" for name in ("numpy", "openTSNE")]
    for fact in ("perplexity 8, 20", "seeds 0, 1, 2", "cosine", "600 steps", reseed.__version__, *versions):
        assert fact in methods
    assert f"version {RULE.version} of Reseed" in methods
    assert page.count("<article>") == 3
    assert str(tmp_path) not in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.html", "vectors.npy"]


def test_a_map_made_elsewhere_is_the_reports_own(source, tmp_path):
    np.save(tmp_path / "theirs.npy", np.load(source)[:, :2])
    arguments = ["-o", str(tmp_path / "out.html"), "--map", str(tmp_path / "theirs.npy")]
    assert main(["report", source, *arguments, *QUICK]) == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    data = data_of(page)
    assert (data["map"], data["perplexity"], len(data["maps"])) == ("theirs.npy", None, 7)
    assert data["verdicts"][data["key"]]
    assert "theirs.npy, was made elsewhere and paired by order" in page


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (".", "is a folder"),
        ("new/", "is a folder"),
        ("absent/out.html", "There is no folder absent"),
        ("vectors.npy", "one of the inputs"),
        ("x" * 300, "Could not write"),
        (os.devnull, "not an ordinary file"),
    ],
)
def test_a_bad_output_path_is_refused_before_the_sweep(source, tmp_path, monkeypatch, capsys, output, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "run_sweep", lambda _: pytest.fail("the sweep was started"))
    assert main(["report", source, "-o", output]) == 2
    assert cause in capsys.readouterr().err


def test_a_failure_keeps_the_old_file(source, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (old := tmp_path / "out.html").write_text("last week's")
    assert main(["report", str(tmp_path / "absent.npy"), "-o", str(old)]) == 2
    monkeypatch.setattr(os, "fsync", full)
    assert main(["report", source, "-o", str(old), "--no-cache", *QUICK]) == 2
    assert "No space left on device" in capsys.readouterr().err
    assert old.read_text() == "last week's"
    assert len(list(tmp_path.iterdir())) == 2


def test_writing_follows_a_link_and_keeps_the_files_permissions(source, tmp_path):
    (old := tmp_path / "private.html").touch(0o600)
    (link := tmp_path / "latest.html").symlink_to(old)
    assert main(["report", source, "-o", str(link), *QUICK]) == 0
    assert link.is_symlink()
    assert (old.stat().st_mode & 0o777, old.read_bytes()[:9]) == (0o600, b"<!doctype")


def test_no_text_can_leave_its_element():
    labels = HOSTILE * 6
    space = reseed.Space(blobs([21, 21])[0], labels, warnings=[HOSTILE[0]], name=HOSTILE[0])
    page = report(viewed(space)).decode()
    assert data_of(page)["names"]["labels"] == labels
    assert page.count("</script") == 5
    assert "<!--" not in page


def test_the_report_has_every_module_that_its_modules_import(view):
    imports = json.loads(re.search('"importmap">(.*?)</script>', report(view).decode())[1])["imports"]
    sources = [base64.b64decode(url.partition(",")[2]).decode() for url in imports.values()]
    assert {name for source in sources for name in re.findall('"(reseed/.*?)"', source)} < set(imports)
    assert not [name for name in imports if name.startswith("reseed/shell/")]  # those need a server


def test_an_unfinished_sweep_gives_no_report(space):
    with pytest.raises(reseed.InputError, match="not final"):
        report(viewed(space, finish=5))


def test_a_large_report_judges_only_its_own_map_and_keeps_the_chosen_column(view, monkeypatch):
    monkeypatch.setattr(exporting_report, "ALL_JUDGED_UP_TO", 100)
    monkeypatch.setattr(exporting_report, "MOST_COLUMNS", 1)
    data = data_of(report(replace(view, color="column:cluster")).decode())
    assert (list(data["verdicts"]), len(data["maps"])) == (["20/0"], 6)
    assert list(data["columns"]) == ["kind", "cluster"]


def test_a_note_names_the_control_and_not_the_option(view):
    whole = replace(view.whole, warnings=["The standardize option gives each the same weight."])
    page = report(replace(view, whole=whole)).decode()
    assert "<span>“Standardise” under How it was read gives" in page
    assert "standardize option" not in page


def test_zero_has_no_sign_and_a_near_miss_is_not_its_threshold_in_a_report_or_a_notebook(view):
    view, cluster = replace(view), view.consensus[0]
    seed, gap = Check("seed", 0.746, 0.75, False, True, ""), Check("gap", -0.001, 0.5, False, False, "")
    vars(view)["consensus"] = [replace(cluster, checks={**cluster.checks, "seed": seed}, evidence=(gap,))]
    written = verdicts_section(view)
    assert "<td>0.74<td>0.75" in written
    assert "<td>0.00<td>0.50" in written
    assert "✕≈ 74.6%" in summary_html(view)
    assert "<b>0.00</b> needs 0.50" in str(h.fragment[checks(view.consensus[0], view.picked)])
