"""The upload and reading routes, and the store behind them."""

import http.client
import io
import subprocess
import sys
import threading
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.errors import InputError
from reseed.sources import Corrections
from reseed.web.app import create_app
from reseed.web.pages.words import sentence_map
from reseed.web.server.serve import Server, listen
from reseed.web.state.bounded_store import Gone
from reseed.web.state.hub import Hub
from reseed.web.state.jobs import Busy
from reseed.web.uploads import reads
from reseed.web.uploads.form import form_fields
from reseed.web.uploads.own import own_file
from reseed.web.uploads.uploads import MOST_UPLOAD_BYTES, PIECE_BYTES, Uploads

CSV = b"name,code,x,y,z\nant,a1,0.1,0.2,0.9\nbee,b2,0.5,0.1,0.3\ncat,c3,0.7,0.8,0.2\n"


@pytest.fixture(scope="module")
def hub():
    return Hub()


@pytest.fixture(scope="module")
def client(hub):
    return create_app(hub).server.test_client()


def begin(client, name, size):
    return client.post("/_reseed/uploads", json={"files": [{"name": name, "size": size}]})


def upload(client, name="t.csv", content=CSV):
    source = begin(client, name, len(content)).json["source"]
    for offset in range(0, len(content), 30):
        piece = content[offset : offset + 30]
        assert client.put(f"/_reseed/uploads/{source}/0/{offset}", data=piece).status_code == 200
    return source


def read(client, source, **options):
    name = client.post("/_reseed/reads", json={"source": source, "options": options}).json["read"]
    while "done" in (status := client.get(f"/_reseed/reads/{name}").json):
        pass
    return status


def finished(uploads, size):
    secret = uploads.begin([("file", size)])
    uploads.get(secret).write(0, 0, io.BytesIO(bytes(size)), size)
    return secret


def test_pieces_are_joined_and_can_be_read_again(client, hub):
    source = upload(client)
    assert hub.spaces.get(read(client, source)["data"]).labels == ["ant", "bee", "cat"]
    space = hub.spaces.get(read(client, source, label_column="code", vector_columns=["x", "z"])["data"])
    assert space.labels == ["a1", "b2", "c3"]
    assert space.vectors[0].tolist() == pytest.approx([0.1, 0.9])


def test_a_name_is_never_a_path(client, hub, tmp_path):
    other = tmp_path / "other.csv"
    other.write_bytes(CSV.replace(b"ant", b"private"))
    source = upload(client, str(other))
    assert hub.spaces.get(read(client, source)["data"]).labels[0] == "ant"
    assert b"private" in other.read_bytes()
    for wrong in (str(other), "words", "own"):
        assert client.post("/_reseed/reads", json={"source": wrong}).status_code == 410


@pytest.mark.parametrize(
    "options",
    [
        {"labels": "a.txt"},
        {"progress": "x"},
        {"header": "yes"},
        {"vector_columns": [{}]},
        {"entry": "x" * 2000},
    ],
)
def test_only_corrections_reach_the_reader(client, options):
    response = client.post("/_reseed/reads", json={"source": upload(client), "options": options})
    assert response.status_code == 400
    assert next(iter(options)) in response.json["error"]


def test_a_large_upload_is_refused_before_any_of_it_is_sent(client):
    assert "limit of 8 GB" in begin(client, "big.bin", MOST_UPLOAD_BYTES + 1).json["error"]


def test_pieces_must_fit_what_was_announced(client):
    source = begin(client, "t.csv", 10).json["source"]
    for place, piece in [("0/0", bytes(11)), ("0/3", b"x"), ("1/0", b"x"), ("0/0", bytes(PIECE_BYTES + 1))]:
        assert client.put(f"/_reseed/uploads/{source}/{place}", data=piece).status_code == 400
    assert "did not finish" in read(client, source)["refusal"]


def test_a_browser_may_not_remember_that_data_is_gone(client):
    response = client.get("/_reseed/reading?data=lost")
    assert (response.status_code, response.headers["Cache-Control"]) == (410, "no-store")


def test_a_refusal_carries_its_choices(client):
    status = read(client, upload(client, "notes.txt", b"the cat sat\nthe dog ran off\nbirds sing\n"))
    assert (status["option"], status["choices"]) == ("text_column", ["text"])


def test_every_correction_has_a_control(client, hub):
    shown = client.get("/_reseed/reading", query_string={"data": read(client, upload(client))["data"]}).json
    names = {field["name"] for field in [*shown["fields"], *form_fields(None)]}
    assert names | {"member", "entry", "category_columns"} == {option.name for option in fields(Corrections)}
    assert shown["origin"]["source"] == f"recent:{shown['data']}"


@pytest.mark.parametrize("limit", [{"most_total": 15}, {"most_uploads": 2}])
def test_the_least_recently_used_upload_makes_room(limit):
    uploads = Uploads(**limit)
    first, second = finished(uploads, 10), finished(uploads, 10)
    gone, kept = uploads.get(second).paths["file"], uploads.get(first).paths["file"]
    finished(uploads, 10)
    assert kept.exists()
    assert not gone.parent.exists()
    with pytest.raises(Gone):
        uploads.get(second)


def test_an_upload_under_way_is_not_evicted():
    uploads = Uploads(most_total=5)
    folder = uploads.get(uploads.begin([("file", 20)])).folder.path
    with pytest.raises(Busy):
        uploads.begin([("file", 10)])
    assert folder.exists()


def test_with_uploads_off_nothing_is_taken_in():
    client = create_app(Hub(uploads=False)).server.test_client()
    response = begin(client, "t.csv", 10)
    assert (response.status_code, response.json["error"][:28]) == (400, "This server takes no uploads")
    with pytest.raises(InputError, match="takes no uploads"):
        sentence_map(Hub(uploads=False), None, "a cat")
    assert client.post("/_reseed/reads", json={"source": "any"}).status_code == 410


@pytest.mark.parametrize("files", [[], [("a", -1)], [("", 1)], [("a", 1), ("a", 2)]])
def test_senseless_lists_of_files_are_refused(files):
    with pytest.raises(InputError):
        Uploads().begin(files)


def test_reads_wait_their_turn_are_bounded_and_can_be_cancelled(hub, monkeypatch):
    started = threading.Semaphore(0)

    def endless(progress):
        started.release()
        while True:
            progress(1, 2)
            threading.Event().wait(0.01)

    monkeypatch.setattr(reads, "MOST_READS", reads.MOST_AT_ONCE + 1)
    queue = reads.Reads(hub.spaces)
    running = [queue.get(queue.start(endless, {})) for _ in range(reads.MOST_READS)]
    assert all(started.acquire(timeout=60) for _ in range(reads.MOST_AT_ONCE))
    assert not started.acquire(timeout=0.1)
    with pytest.raises(Busy):
        queue.start(endless, {})
    for one in running:
        one.cancelled = True
        assert one.status(wait=60) == {"refusal": "Reading was cancelled."}


def test_only_a_single_file_is_read_again_for_a_browser(tmp_path):
    for name in ("t.csv", "projector_config.pbtxt"):
        (tmp_path / name).write_bytes(CSV)
    file = own_file(str(tmp_path / "t.csv"), None, {"header": False, "corpus": False, "port": 1})
    assert file.options == {"header": False}
    for source in (tmp_path, tmp_path / "projector_config.pbtxt", "words", "hf:some/model"):
        assert own_file(str(source), None, {}) is None


def test_the_server_refuses_a_huge_body_from_its_header_and_tidies_up():
    server = Server(Hub("noise"), listen("127.0.0.1", 0))
    path = server.hub.uploads.get(finished(server.hub.uploads, 5)).paths["file"]
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("PUT", "/_reseed/uploads/x/0/0", headers={"Content-Length": str(10**8)})
    assert connection.getresponse().status == 413
    server.stop()
    thread.join(60)
    assert not path.parent.exists()


def test_uploads_are_removed_when_python_exits():
    script = (
        "from reseed.web.uploads.uploads import Uploads\n"
        "uploads = Uploads()\n"
        "print(uploads.get(uploads.begin([('a', 0)])).folder.path)"
    )
    folder = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "reseed-upload-" in folder
    assert not Path(folder.strip()).exists()


def test_text_that_ends_in_half_an_emoji_can_be_served():
    def key(last):
        notes = pd.DataFrame({"note": pd.Series(["a", "b"] * 6 + [last], dtype=object)})
        return Hub(replace(reseed.load(np.eye(13)), metadata=notes)).spaces.default

    assert key("cut \ud83d") != key("cut \ud83e")
