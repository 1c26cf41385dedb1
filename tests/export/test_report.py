import base64
import errno
import gzip
import json
import os
import re
from dataclasses import replace
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest

import reseed
from export.example import HOSTILE, viewed
from reseed.cli import main
from reseed.cli import report as command
from reseed.export import report_data
from reseed.export.contents import Extras
from reseed.export.report import report, summary_page
from reseed.names.marks import Mark, Names
from reseed.trust.rule import RULE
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
    assert "3 distinct." in capsys.readouterr().out
    page = (tmp_path / "out.html").read_text("utf-8")
    data = data_of(page)
    assert '<meta name="reseed-report" content="2">' in page and data["key"] == "20/1"
    assert list(data["clumps"]) == ["20/1"]
    assert set(data["maps"]) == {f"{p}/{s}" for p in (8, 20) for s in range(3)}
    methods = re.search('<details id="methods".*?</details>', page)[0]
    versions = [f"{name} {version(name)}" for name in ("numpy", "openTSNE")]
    for fact in ("perplexity 8, 20", "seeds 0, 1, 2", "cosine", "600 steps", reseed.__version__, *versions):
        assert fact in methods
    assert f"version {RULE.version} of Reseed" in methods
    assert page.count("<article ") == 3
    assert str(tmp_path) not in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.html", "vectors.npy"]


def test_a_map_made_elsewhere_is_the_reports_own(source, tmp_path):
    np.save(tmp_path / "theirs.npy", np.load(source)[:, :2])
    arguments = ["-o", str(tmp_path / "out.html"), "--map", str(tmp_path / "theirs.npy")]
    assert main(["report", source, *arguments, *QUICK]) == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    data = data_of(page)
    assert len(data["maps"]) == 7
    assert data["clumps"][data["key"]] and data["unfolded"]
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


def test_a_large_report_judges_only_its_own_map(view, monkeypatch):
    view = replace(view, unfolded=True)
    assert len(data_of(report(view).decode())["clumps"]) == 6
    monkeypatch.setattr(report_data, "ALL_JUDGED_UP_TO", 100)
    data = data_of(report(view).decode())
    assert (list(data["clumps"]), len(data["maps"])) == (["20/0"], 6)


@pytest.fixture(scope="module")
def private():
    """Each of these columns sets the groups apart, so a description would quote it."""
    vectors, groups = blobs([30, 30, 30])
    metadata = {
        "team": [f"team {group}" for group in groups],
        "owner": [f"owner{group}@example.org" for group in groups],
        "salary": 50_000.5 + 9_000 * groups + np.arange(90),
        "remark": [f"the confidential remark number {row} is here" for row in range(90)],
    }
    labels = [f"{['red apple', 'green pear', 'blue plum'][g]} for sale {row}" for row, g in enumerate(groups)]
    marks = Mark(np.arange(30), "Apples", "dismiss them all"), Mark(np.arange(9), tag="whistleblower")
    view = viewed(reseed.Space(vectors, labels, pd.DataFrame(metadata)))
    return replace(view, names=Names(marks), color="column:team")


def all_text_of(content):
    page = content.decode()
    return page + gzip.decompress(base64.b64decode(data_of(page)["panels"])).decode()


@pytest.mark.slow
def test_a_report_holds_only_the_labels_the_names_and_the_column_in_view_unless_more_is_added(private):
    secrets = ["@example.org", "salary", "confidential", "dismiss them", "whistleblower"]
    plain = all_text_of(report(private))
    assert all(text in plain for text in ("red apple for sale 7", "Apples", "team 2"))
    assert [text for text in secrets if text in plain + summary_page(private).decode()] == []
    some = all_text_of(report(private, Extras(columns=("owner",))))
    assert [text for text in secrets if text in some] == ["@example.org"]
    everything = all_text_of(report(private, Extras(True, ("owner", "salary", "remark"))))
    assert all(text in everything for text in secrets)
    with pytest.raises(reseed.InputError, match=r"no column 'wage'.*owner"):
        report(private, Extras(columns=("wage",)))


def test_the_summary_is_a_small_page_without_scripts(source, tmp_path):
    assert main(["report", source, "-o", str(tmp_path / "out.html"), "--summary", *QUICK]) == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    assert page.count("✓ Distinct") == 3
    assert "<script" not in page
    assert len(page) < 1_000_000
