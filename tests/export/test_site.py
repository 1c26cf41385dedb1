"""The static site: what its files hold, and what writing them leaves alone."""

import base64
import gzip
import io
import json
import re
import time
import zipfile

import numpy as np
import pandas as pd
import pytest

from reseed.cli import main
from reseed.errors import InputError
from reseed.export.site import Site
from reseed.export.site.folder import LIST, check_folder, write_folder
from reseed.lessons.catalog import FOLDER_VARIABLE
from reseed.web.app import create_app
from reseed.web.pages.lessons import handout
from reseed.web.state.hub import Hub
from tabs import Tab

LESSON = """version = 1
title = "</title><b>Mine"
question = "Why?"
takeaway = "Clusters {apart 1} radii apart."
[settings]
set = "two-clusters"
points = 20
perplexity = 5
[controls]
seed = [0, 1]
[[maps]]
"""
FILES = {"index.html": b"one", "lessons/a.html": b"a", "shared/site.css": b"css"}


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    (folder := tmp_path / "mine").mkdir()
    (folder / "mine.toml").write_text(LESSON)
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    return folder


def pieces(script):
    packed = json.loads(script.decode().partition(" = ")[2].rstrip(";\n"))
    return {name: json.loads(gzip.decompress(base64.b64decode(one))) for name, one in packed.items()}


def contents(folder):
    return {str(p.relative_to(folder).as_posix()): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_page_names_only_files_of_the_site_and_no_other_lessons_data(lessons):
    (lessons / "index.toml").write_text(LESSON)
    site = Site(only=["mine", "index"])
    files = site.files()
    assert sorted(files) == sorted(site.paths)
    for path in ("index.html", "lessons/mine.html"):
        page = files[path].decode()
        named = {one.removeprefix("../") for one in re.findall(r'(?:href|src)="([^"?]*)', page)}
        assert named <= set(files) and "<b>Mine" not in page
    assert "mine.js" in page and "index.js" not in page
    assert b"plotly" not in files["index.html"]


@pytest.mark.slow
def test_the_site_says_what_the_live_page_does(lessons):
    found = pieces(Site(only=["mine"]).files()["lessons/mine.js"])
    client = create_app(Hub()).server.test_client()
    for (seed,), name, _ in found["index"]["states"]:
        tab, board = Tab(client, "/lessons/mine", seed=seed).wait(), found[name]
        assert board["texts"][0]["fills"] == tab.ask("lesson-controls")["fills"]
        assert "2 of 2" in board["sides"][0]["fills"]["map-0-verdict"]
        assert board["sides"][0]["fills"]["map-0-verdict"] == tab.markup("lesson-grid", "map-0-verdict")
        evidence = found[board["sides"][0]["scenes"]["map-0"]["origin"]["piece"]]["evidence"]
        for rows, (verdict, checks) in evidence.items():
            tab.view["selection"] = rows
            assert tab.markup("pane", "verdict").startswith(verdict) and tab.markup("pane") == checks


@pytest.mark.slow
def test_of_a_lecturers_table_it_holds_only_what_a_report_would(lessons, tmp_path):
    kinds = np.arange(40) // 20
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)) + 12 * kinds[:, None]).add_prefix("x")
    table.insert(0, "name", [f"item {row}" for row in range(40)])
    table["ward"] = [f"secret{row % 3}" for row in range(40)]
    table.to_csv(path := tmp_path / "a {b} $seed.csv", index=False)

    def held(*flags):
        assert main(["site", str(path), "-o", str(tmp_path / "out"), "--only", "mine", *flags]) == 0
        return json.dumps(pieces((tmp_path / "out/lessons/course-data.js").read_bytes()))

    told = held()
    assert "item 39" in told and "Noise twin" in told and path.name in told and "2 distinct" in told
    assert "secret" not in told
    assert "secret2" in held("--color", "ward")
    assert main(["site", "-o", str(tmp_path / "out"), "--only", "mine"]) == 0
    assert not list((tmp_path / "out").rglob("course-data*"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("question", "questoin", "mine.toml: There is no key “questoin”"),
        ("seed = [0, 1]", f"seed = {[*range(30)]}\nsteps = {[*range(1, 31)]}", "mine.toml: .* 900 comb"),
        ("{apart 1}", "{gaps 1}", "mine.toml: .*at least 3 groups"),
    ],
)
def test_a_lesson_that_cannot_be_made_is_refused_by_name(lessons, old, new, message):
    (lessons / "mine.toml").write_text(LESSON.replace(old, new))
    with pytest.raises(InputError, match=message):
        Site(only=["mine"]).files()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--only", "nothing"], "no lesson called “nothing”"),
        (["--color", "kind"], "give its file too"),
        (["digits", "--color", "kind"], "no column 'kind' to colour by: choose among"),
    ],
)
def test_bad_flags_are_refused_and_nothing_is_written(tmp_path, capsys, flags, message):
    assert main(["site", "-o", str(tmp_path / "out"), *flags]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_later_site_replaces_and_removes_only_its_own_files(tmp_path):
    write_folder(tmp_path, FILES | {"lessons/old.js": b"old", "lessons/edited.js": b"old"})
    for path in ("notes.txt", "lessons/walk.toml", "lessons/edited.js"):
        (tmp_path / path).write_bytes(b"mine")
    write_folder(tmp_path, later := FILES | {"index.html": b"two"})
    after = contents(tmp_path)
    assert list(json.loads(after.pop(LIST))["files"]) == list(later)
    assert after == later | dict.fromkeys(["notes.txt", "lessons/walk.toml", "lessons/edited.js"], b"mine")


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("path", ["index.html", "shared/site.css", LIST])
def test_a_users_file_in_the_way_stops_it_before_anything_changes(tmp_path, path, earlier):
    if earlier:
        write_folder(tmp_path, FILES)
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=re.escape(str(tmp_path / path))):
        write_folder(tmp_path, dict.fromkeys(FILES, b"new"))
    assert contents(tmp_path) == before


def test_a_path_that_is_no_folder_is_refused(tmp_path):
    (tmp_path / "lessons").touch()
    refused = {"lessons": "not a folder", "a/b": "no folder", ".": "would replace .*lessons"}
    for path, message in refused.items():
        with pytest.raises(InputError, match=message):
            check_folder(tmp_path / path, FILES)


def test_a_write_that_broke_off_can_be_run_again(tmp_path):
    write_folder(tmp_path, FILES)

    class Breaking(dict):
        def items(self):
            for place, item in enumerate(super().items()):
                if place == 1 and (tmp_path / "index.html").read_bytes() == b"new":
                    raise KeyboardInterrupt
                yield item

    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path, Breaking.fromkeys(FILES, b"new"))
    write_folder(tmp_path, dict.fromkeys(FILES, b"newer"))
    assert {(tmp_path / path).read_bytes() for path in FILES} == {b"newer"}


def test_a_list_of_files_cannot_lead_out_of_the_folder(tmp_path):
    write_folder(tmp_path / "site", FILES)
    (tmp_path / "beside").write_bytes(b"a")
    listed = tmp_path / "site" / LIST
    listed.write_text(listed.read_text().replace("lessons/a.html", "../beside"))
    write_folder(tmp_path / "site", {"index.html": b"two"})
    assert (tmp_path / "beside").exists()


@pytest.mark.slow
def test_the_pages_button_gives_a_zip_that_follows_the_lessons(lessons, monkeypatch):
    monkeypatch.setattr(handout, "Site", lambda cache: Site(only=["mine"], cache=cache))
    client = create_app(Hub()).server.test_client()
    assert "site.zip" in Tab(client, "/lessons").markup("lesson-hide")

    def download():
        while (response := client.post("/_reseed/export/site.zip")).status_code == 503:
            time.sleep(0.05)
        return response

    assert b"Why?" in zipfile.ZipFile(io.BytesIO(download().data)).read("index.html")
    (lessons / "mine.toml").write_text(LESSON.replace("Why?", "How so?"))
    assert b"How so?" in zipfile.ZipFile(io.BytesIO(download().data)).read("index.html")
    (lessons / "mine.toml").write_text("version = 1")
    assert "mine.toml" in download().json["error"]
