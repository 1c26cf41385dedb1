"""Downloads, against a server on loopback that stands in for gensim-data's releases and for the Hub."""

import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants

import reseed
from sources.example import VECTORS, WORDS, assert_example, glove

NAME = "glove-twitter-25"
ROUTE = f"/{NAME}/{NAME}.gz"
PACKED = gzip.compress(("12 4\n" + glove()).encode())


@pytest.fixture
def server(monkeypatch, tmp_path):
    state = SimpleNamespace(files={}, fetched=[], cut=None)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = state.files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            if not body:
                self.send_header("X-Error-Code", "EntryNotFound" if state.files else "RepoNotFound")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            state.fetched.append(self.path)
            self.wfile.write(state.files.get(self.path, b"")[: state.cut])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        url = f"http://127.0.0.1:{http.server_port}"
        monkeypatch.setenv("RESEED_DOWNLOAD_URL", url)
        monkeypatch.setenv("RESEED_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield state
        http.shutdown()


def test_a_download_reports_progress_and_is_fetched_once(server):
    server.files[ROUTE], calls = PACKED, []
    assert_example(reseed.load(NAME, progress=lambda *call: calls.append(call)))
    assert calls[0] == (len(PACKED), len(PACKED))
    assert reseed.load(NAME).name == NAME
    assert server.fetched == [ROUTE]


@pytest.mark.parametrize(
    ("body", "cut", "cause"),
    [
        (b"", None, "404"),
        (PACKED, 99, "99 bytes read"),
        (b"<html>", None, "gzip"),
        (PACKED[:-9], None, "damaged"),
    ],
    ids=range(4),
)
def test_a_failed_download_leaves_nothing_behind(server, refusal, tmp_path, body, cut, cause):
    server.files[ROUTE], server.cut = body, cut
    assert cause in refusal(NAME)
    assert not list((tmp_path / "cache" / "downloads").iterdir())
    server.files[ROUTE], server.cut = PACKED, None
    assert_example(reseed.load(NAME))


def test_an_unwritable_cache_names_the_remedy(server, write, refusal):
    write("in the way", "cache")
    assert "RESEED_CACHE_DIR" in refusal(NAME)


def test_an_address_is_not_fetched(server, refusal):
    assert "does not fetch" in refusal(constants.ENDPOINT + ROUTE)
    assert not server.fetched


def test_a_models_token_table(server):
    weights = safetensors.numpy.save({"wte.weight": VECTORS, "wpe.weight": np.ones((12, 4))})
    server.files = {"/o/m/model.safetensors": weights, "/o/m/vocab.txt": "\n".join(WORDS).encode()}
    calls = []
    assert_example(reseed.load("hf:o/m", progress=lambda *call: calls.append(call)))
    assert calls[-1] == (len(weights), len(weights))


def test_only_the_part_with_the_table_is_fetched(server):
    index = {"weight_map": {"lm_head.weight": "2.safetensors", "shared.weight": "1.safetensors"}}
    server.files = {
        "/o/m/model.safetensors.index.json": json.dumps(index).encode(),
        "/o/m/1.safetensors": safetensors.numpy.save({"shared.weight": VECTORS}),
        "/o/m/2.safetensors": b"not needed",
        "/o/m/tokenizer.json": json.dumps({"model": {"vocab": [[word, -1.5] for word in WORDS]}}).encode(),
    }
    assert_example(reseed.load("hf:o/m"))
    assert "/o/m/2.safetensors" not in server.fetched


def test_models_that_cannot_be_opened(server, refusal):
    assert "check the name" in refusal("hf:o/m")
    server.files = {"/o/old/pytorch_model.bin": b"pickled"}
    assert "no safetensors" in refusal("hf:o/old")


def test_a_cached_model_opens_offline(server, monkeypatch):
    server.files = {
        "/o/m/model.safetensors.index.json": json.dumps({"weight_map": {"wte": "1.safetensors"}}).encode(),
        "/o/m/1.safetensors": safetensors.numpy.save({"wte": VECTORS}),
        "/o/m/vocab.txt": "\n".join(WORDS).encode(),
    }
    reseed.load("hf:o/m")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    server.files = {}
    assert_example(reseed.load("hf:o/m"))
