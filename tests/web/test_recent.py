"""Files and their links over a restart, which is here a new hub on the same data folder."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from linked_files import BY_KEY, WORDS
from reseed.lessons.catalog import catalog
from reseed.lessons.recipe import Data
from reseed.sources import load
from reseed.web.app import create_app
from reseed.web.server.access import Access
from reseed.web.state.bounded_store import Gone
from reseed.web.state.hub import Hub
from reseed.web.state.lesson_data import lesson_name
from reseed.web.uploads import recent
from reseed.web.uploads.own import opened_at
from reseed.web.uploads.reopening import keep_paths
from tabs import Tab

CSV = b"name,code,x,y,z\nant,a1,0.1,0.2,0.9\nbee,b2,0.5,0.1,0.3\ncat,c3,0.7,0.8,0.2\n"
ACCESS = Access.with_new_token()


class Started:
    def __init__(self, access=None, **options):
        self.hub = Hub("noise", **options)
        self.client = create_app(self.hub, access=access).server.test_client()
        if access:
            self.client.get(access.link("/"))

    def post(self, route, visitor="ann", **body):
        return self.client.post(f"/_reseed/{route}", json={"visitor": visitor, **body}).json

    def upload(self, files, **more):
        return Tab(self.client).upload(files, **more)

    def read(self, source, visitor="ann", **options):
        return Tab(self.client, visitor=visitor).read(source, **options)

    def open(self, name="t.csv", content=CSV, visitor="ann", **options):
        return self.read(self.upload({name: content}), visitor, **options)["data"]

    def listed(self, visitor="ann"):
        return Tab(self.client, visitor=visitor).text("recent-files")


def copies(folder):
    return list(folder.glob("*/files/*"))


def test_each_reading_comes_back_with_its_corrections_from_one_copy(data_folder):
    first = Started()
    source = first.upload({"t.csv": CSV})
    plain = first.read(source)["data"]
    corrected = first.read(source, label_column="code", vector_columns=["x", "z"])["data"]
    first.hub.uploads.clear()

    second = Started()
    assert second.listed().count("t.csv") == 1
    assert "corrected" in second.listed()
    assert second.hub.spaces.get(plain).labels == ["ant", "bee", "cat"]
    space = second.hub.spaces.get(corrected)
    assert (space.labels, space.vectors.shape) == (["a1", "b2", "c3"], (3, 2))
    assert len(copies(data_folder)) == 1
    origin = second.client.get(f"/_reseed/reading?data={corrected}").json["origin"]
    assert origin["options"] == {"label_column": "code", "vector_columns": ["x", "z"]}
    assert second.read(origin["source"])["data"] == plain


def test_labels_can_follow_after_a_restart():
    np.save(array := io.BytesIO(), np.eye(3))
    data, second = Started().open("a.npy", array.getvalue()), Started()
    labelled = second.read(second.upload({"l.txt": b"p\nq\nr\n"}, beside=f"recent:{data}"))["data"]
    assert Started().hub.spaces.get(labelled).labels == ["p", "q", "r"]
    assert "a.npy + l.txt" in second.listed()


def test_removing_a_file_takes_all_its_readings_and_no_other(data_folder):
    server = Started()
    names = [server.open(), server.open(label_column="code")]
    other = server.open("u.csv")  # the same bytes
    assert sorted(server.post("recent/remove", data=names[0])["removed"]) == sorted(names)
    for name in names:
        with pytest.raises(Gone):
            Started().hub.spaces.get(name)
    assert Started().hub.spaces.get(other).name == "u.csv"
    server.post("recent/remove", data=other)
    assert copies(data_folder) == []
    assert "no longer" in server.post("recent/remove", data=other)["error"]


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", 2 * len(CSV)), ("MOST_ENTRIES", 2)])
def test_the_file_used_least_recently_makes_room(monkeypatch, data_folder, limit, value):
    monkeypatch.setattr(recent, limit, value)
    server = Started()
    first, _ = (server.open(f"{word}.csv", CSV.replace(b"ant", word.encode())) for word in ("one", "two"))
    Started().hub.spaces.get(first)
    server.open("six.csv")
    assert [entry.title for entry in server.hub.recent.listed("")] == ["six.csv", "one.csv"]
    assert len(copies(data_folder)) == 2


def test_a_file_that_cannot_be_kept_opens_and_says_so(monkeypatch, data_folder):
    server = Started()
    server.open("small.csv")
    monkeypatch.setattr(recent, "MOST_BYTES", len(CSV))
    assert "not kept" in server.read(server.upload({"t.csv": CSV + b"dog,d4,1,2,3\n"}))["note"]
    assert "small.csv" in server.listed()
    (data_folder / "file").touch()
    monkeypatch.setenv("RESEED_DATA_DIR", str(data_folder / "file"))
    status = server.read(server.upload({"t.csv": CSV}))
    assert "could not be kept" in status["note"]
    assert len(server.hub.spaces.get(status["data"])) == 3


def test_a_class_forgets_unless_told_and_never_sees_the_users_own(data_folder):
    own = Started().open("own.csv")
    sent = Started(ACCESS).open()
    assert [path.name for path in data_folder.iterdir()] == ["recent"]
    for name in (own, sent):
        with pytest.raises(Gone):
            Started(ACCESS, keep_files=True).hub.spaces.get(name)
    with pytest.raises(Gone):
        Started(keep_files=False).hub.spaces.get(own)


def test_a_class_that_keeps_files_lists_each_visitors_own(data_folder):
    data = Started(ACCESS, keep_files=True).open()
    server = Started(ACCESS, keep_files=True)
    assert len(server.hub.spaces.get(data)) == 3
    assert ("t.csv" in server.listed("ann"), server.listed("bob"), server.listed("")) == (True, "", "")
    assert "error" in server.post("reads", "bob", source=f"recent:{data}")
    assert "error" in server.post("recent/remove", "bob", data=data)
    server.open(visitor="bob")
    server.post("recent/remove", "ann", data=data)
    assert (server.listed("ann"), len(copies(data_folder))) == ("", 1)
    server.post("recent/remove", "bob", data=data)
    assert copies(data_folder) == []


def test_equal_data_in_a_classmates_file_is_kept_apart():
    server = Started(ACCESS, keep_files=True)
    anns, bobs = server.open(), server.open(content=CSV.replace(b"\n", b"\r\n"), visitor="bob")
    assert "error" in server.post("reads", "ann", source=f"recent:{bobs}")
    server.post("recent/remove", "bob", data=bobs)
    assert "t.csv" in server.listed("ann")
    assert len(Started(ACCESS, keep_files=True).hub.spaces.get(anns)) == 3


def test_a_classmate_never_sees_the_name_of_anothers_labels_file():
    np.save(array := io.BytesIO(), np.eye(3))
    server = Started(ACCESS)
    anns, _ = (
        server.read(server.upload({"a.npy": array.getvalue(), f"{who}.txt": b"p\nq\nr\n"}), who)["data"]
        for who in ("ann", "bob")
    )
    assert server.client.get(f"/_reseed/reading?data={anns}").json["title"] == "a.npy + ann.txt"


def test_a_removed_upload_is_served_no_longer_unless_a_classmate_has_it_too():
    server = Started(ACCESS, keep_files=True)
    data = server.open()
    server.open(visitor="bob")
    study = server.hub.open(
        {"data": server.open("big.csv", b"x,y\n" + b"".join(b"%d.5,0.%d\n" % (i * i, i) for i in range(20)))}
    )
    for who, status in ("ann", 200), ("bob", 410):
        server.post("recent/remove", who, data=data)
        assert server.client.get(f"/_reseed/reading?data={data}").status_code == status
    server.post("recent/remove", data=study.data)
    with pytest.raises(Gone):
        server.hub.find(study.name)


def test_following_an_older_link_does_not_take_the_corrections_out_of_the_list():
    first = Started()
    plain, corrected = first.open(), first.open(label_column="code")
    (second := Started()).hub.spaces.get(plain)
    assert [entry.data for entry in second.hub.recent.listed("")] == [corrected]


def test_a_files_key_is_of_its_bytes_and_corrections_and_never_changes():
    assert Started().open(label_column="code") == "f91f84c63c009e5cb0a81426"


def test_a_file_opened_by_its_path_is_not_copied_and_is_refused_once_changed(tmp_path, data_folder):
    (path := tmp_path / "t.csv").write_bytes(CSV)
    hub = Hub(space := opened_at(load(path, label_column="code"), [path], {"label_column": "code"}))
    keep_paths(hub.recent, [path], data := hub.spaces.default, space, {"label_column": "code"})
    assert Started().hub.spaces.get(data).labels == ["a1", "b2", "c3"]
    assert copies(data_folder) == []
    path.write_bytes(CSV.replace(b"0.9", b"0.4"))
    with pytest.raises(Gone, match="has changed since"):
        Started().hub.spaces.get(data)
    assert Started().read(f"recent:{data}", label_column="code")["data"] != data
    path.unlink()
    with pytest.raises(Gone, match="no longer there"):
        Started().hub.spaces.get(data)


def test_damage_is_never_misread_and_is_mended_by_opening_the_file(data_folder):
    data = Started().open()
    [copy] = copies(data_folder)
    copy.unlink()
    copy.write_bytes(CSV.replace(b"0.9", b"0.45"))
    with pytest.raises(Gone, match="missing or damaged"):
        Started().hub.spaces.get(data)
    (data_folder / "recent" / f"{data}.json").write_text("[1")
    assert Started().listed() == ""
    Started().open()
    assert Started().hub.spaces.get(data).vectors[0, 2] == pytest.approx(0.9)


def test_a_stored_entry_of_version_1_opens(data_folder):
    shutil.copytree(Path(__file__).parent / "recent-1", data_folder / "recent")
    [entry] = (data_folder / "recent").glob("*.json")
    assert json.loads(entry.read_text())["version"] == 1
    space = Started().hub.spaces.get(entry.stem)
    assert (space.name, space.labels, space.vectors.shape) == ("t.csv", ["a1", "b2", "c3"], (3, 2))


def test_every_lessons_data_is_made_again_from_its_name():
    spaces = Hub("noise").spaces
    for lesson in catalog().lessons.values():
        for recipe in lesson.recipes(lesson.choices({})):
            assert np.array_equal(spaces.get(lesson_name(recipe.data)).vectors, recipe.data.space.vectors)


def test_a_teachers_file_opens_only_while_a_lesson_names_it(tmp_path, monkeypatch):
    for name in ("t.csv", "private.csv"):
        (tmp_path / name).write_bytes(CSV)
    words = (
        'version = 1\ntitle = "T"\nquestion = "Q"\ntakeaway = "A"\n[[maps]]\nset = "t.csv"\nmethod = "pca"\n'
    )
    (tmp_path / "own.toml").write_text(words)
    monkeypatch.setenv("RESEED_LESSONS", str(tmp_path))
    spaces = Hub("noise").spaces
    assert spaces.get(lesson_name(Data(str(tmp_path / "t.csv")))).labels == ["ant", "bee", "cat"]
    for name in (lesson_name(Data(str(tmp_path / "private.csv"))), "lesson-", "lesson-W10", "lesson-é"):
        with pytest.raises(Gone):
            spaces.get(name)


@pytest.mark.parametrize("key", BY_KEY)
def test_a_link_that_was_given_out_opens_once_its_file_is_uploaded_again(key):
    server = Started()
    with pytest.raises(Gone):
        server.hub.spaces.get(key)
    data = server.read(server.upload(BY_KEY[key]))["data"]
    assert server.hub.spaces.get(key).labels == WORDS
    assert server.hub.spaces.get(key).ranked == ("glove.txt" in BY_KEY[key])
    assert server.client.get(f"/_reseed/reading?data={data}&link={key}").json["data"] == key
    assert server.client.get(f"/_reseed/reading?data={data}&link=noise").json["data"] == data
