import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.prepare.text import corpus, models
from reseed.prepare.text.language import is_foreign
from reseed.prepare.text.sentences import embed_texts
from reseed.sources import ChoiceNeeded
from reseed.web.uploads.form import parse_options

SENTENCES = [
    "The cat sat on the mat.",
    "Shares fell sharply today.",
    "A kitten lay on the rug.",
    "long " * 900,
]


@pytest.fixture(scope="module")
def model():
    try:
        embed_texts(["ready"])
    except reseed.InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"The sentence model is not available. {error}")


def differ(vectors):
    return (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].max() < 1 - 1e-5


@pytest.fixture
def story(monkeypatch):
    monkeypatch.setattr(corpus, "_MOST_EPOCHS", 10)
    rng = np.random.default_rng(0)
    topics = [["Cat", "dog", "fox", "owl", "hen"], ["saw", "axe", "nail", "drill", "file"]]
    filler = [[f"{letter}{number}" for number in range(60)] for letter in "ab"]
    return [" ".join(rng.choice(topics[n % 2] + filler[n % 2], 12)) + "." for n in range(1500)] + ["rare"]


def test_short_texts_without_vectors_offer_their_columns(write):
    words = ["cat", "shares", "kitten", "long"]
    table = pd.DataFrame({"author": list("abcd"), "stars": [1, 5, 4, 2], "text": words})
    for content, choices, other_way in (
        (table.to_csv(), ("text", "author"), "category_columns"),
        ("\n".join(words), ("text",), "corpus"),
    ):
        with pytest.raises(ChoiceNeeded, match=f"{other_way} option") as caught:
            reseed.load(write(content))
        assert (caught.value.option, caught.value.choices) == ("text_column", choices)


@pytest.mark.slow
def test_a_text_column_is_embedded_by_meaning(model, write):
    table = pd.DataFrame({"stars": [1, 5, 4, 2], "review": SENTENCES})
    space = reseed.load(write(table.to_csv(index=False)), text_column="review")
    cosines = space.vectors @ space.vectors[0]
    assert cosines[2] > cosines[1] + 0.3
    assert (space.labels, list(space.metadata)) == (SENTENCES, ["stars"])
    np.testing.assert_allclose(
        space.vectors[:1], embed_texts(SENTENCES[:1]).vectors, atol=1e-5
    )  # padding is inert


def test_the_built_in_words_are_what_the_model_gives(model):
    words = reseed.load("words")
    np.testing.assert_allclose(embed_texts(words.labels[::500]).vectors, words.vectors[::500], atol=1e-3)


def test_a_long_text_is_read_to_its_end(model):
    opening = "This message is meant only for the named reader. " * 40
    endings = ["The cat sat on the mat. " * 20, "Shares fell sharply today. " * 20, "Hello.", "Goodbye."]
    vectors = embed_texts([opening + ending for ending in endings] + ["kitten"]).vectors
    assert differ(vectors) and vectors[0] @ vectors[4] > vectors[1] @ vectors[4] + 0.05
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_what_the_vocabulary_lacks_is_spelt_out(model):
    texts = [
        "🐱",
        "🚗",
        "cat",
        "car",
        "so 😀",
        "so 😡",
        "A" * 150 + "C",
        "A" * 150 + "G",
        "x\ud800",
        "钢琴",
        "护照",
    ]
    vectors, _, warnings = embed_texts(texts, "english")
    assert differ(vectors) and not warnings
    assert (vectors[:2] @ vectors[2:4].T).argmax(axis=1).tolist() == [0, 1]


def test_texts_that_still_share_a_vector_are_reported(model):
    assert not embed_texts(["Hello there", "hello  there", "Hello there"]).warnings
    (warning,) = embed_texts(["my résumé", "my resume", "a cat"]).warnings
    assert "'my résumé' from 'my resume'" in warning


def test_blank_texts_keep_their_rows_and_are_not_mapped(model):
    table = pd.DataFrame({"text": [SENTENCES[0], None, " ", SENTENCES[1], "\u200b", SENTENCES[2]]})
    space = reseed.load(table, text_column="text")
    assert len(space) == 6 and space.mappable.tolist() == [0, 3, 5]
    with pytest.raises(reseed.InputError, match="blank"):
        embed_texts(["", " "])


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("猫在睡觉", True),
        ("ฉันไปธนาคาร", True),
        ("Где моя карта?", True),
        ("Wo ist meine Karte?", True),
        ("No puedo pagar con la tarjeta", True),
        ("Nie mogę zapłacić", True),
        ("Where is my card?", False),
        ("We met at a café in São Paulo", False),
        ("The decay of the τ lepton", False),
        ("UN envoy visits Los Angeles", False),
        ("😀 100", False),
    ],
)
def test_another_language_is_noticed(text, foreign):
    assert is_foreign(text) == foreign


def test_a_few_foreign_texts_leave_the_english_model_in_place(model):
    embedded = embed_texts([f"This is message {number}" for number in range(60)] + ["钢琴课程"])
    assert embedded.model == "english" and "钢琴课程" in embedded.warnings[0]


@pytest.mark.parametrize("name", ["someone/model", "/etc", "~/model", ["english"], True, ""])
def test_a_browser_cannot_name_a_model(name):
    assert parse_options({"options": {"text_model": "multilingual"}})
    with pytest.raises(reseed.InputError, match="english or multilingual"):
        parse_options({"options": {"text_model": name}})


@pytest.mark.slow
def test_telemetry_is_off_before_the_libraries_load(model):
    script = """
import json, os, sys
seen = {}
def note(event, details):
    if event == "open" and (name := next((one for one in LIBRARIES if one in str(details[0])), None)):
        seen.setdefault(name, os.environ.get(LIBRARIES[name]))
LIBRARIES = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}
sys.addaudithook(note)
import reseed
reseed.load(["one cat", "two dogs", "three hens"], text_column="text")
print(json.dumps([seen, sys.modules["huggingface_hub"].constants.HF_HUB_DISABLE_TELEMETRY]))
"""
    plain = {name: value for name, value in os.environ.items() if not name.endswith(("_TELEMETRY", "_TRACK"))}
    printed = subprocess.run(
        [sys.executable, "-c", script], env=plain, capture_output=True, check=True
    ).stdout
    assert json.loads(printed) == [{"onnxruntime": "1", "huggingface_hub": "1"}, True]


def test_a_corpus_trains_word2vec(write, story):
    calls = []
    space = reseed.load(write("\n".join(story)), corpus=True, progress=lambda *call: calls.append(call))
    assert space.vectors.shape == (130, 32)
    unit = dict(
        zip(space.labels, space.vectors / np.linalg.norm(space.vectors, axis=1)[:, None], strict=True)
    )
    assert unit["cat"] @ unit["dog"] > unit["cat"] @ unit["axe"] + 0.3
    assert calls[-1] == (10, 10)
    np.testing.assert_array_equal(corpus.train(lambda: story, None).vectors, space.vectors)


def test_too_short_a_corpus(write, refusal):
    assert "longer text" in refusal(write("Once upon a time."), corpus=True)


@pytest.mark.parametrize(
    ("module", "options", "command"),
    [
        ("onnxruntime", {"text_column": "text"}, "pip install onnxruntime"),
        (
            "sentence_transformers",
            {"text_column": "text", "text_model": "a/b"},
            "pip install sentence-transformers",
        ),
        ("gensim.models", {"corpus": True}, "pip install gensim"),
    ],
)
def test_a_missing_extra_gives_the_install_command(write, refusal, monkeypatch, module, options, command):
    monkeypatch.setitem(sys.modules, module, None)
    models.load_model.cache_clear()
    assert command in refusal(write("\n".join(SENTENCES)), **options)


def test_another_language_is_refused_without_its_extra(write, refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    models.load_model.cache_clear()
    message = refusal(write("猫在睡觉\n股票跌停\n蛋糕很甜"), text_column="text")
    assert "other than English" in message and message.endswith("pip install sentence-transformers")
