import os
import sys

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.prepare.text import corpus, models
from reseed.prepare.text.sentences import embed_texts
from reseed.sources import ChoiceNeeded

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


@pytest.fixture
def story(monkeypatch):
    monkeypatch.setattr(corpus, "_MOST_EPOCHS", 10)
    rng = np.random.default_rng(0)
    topics = [["Cat", "dog", "fox", "owl", "hen"], ["saw", "axe", "nail", "drill", "file"]]
    filler = [[f"{letter}{number}" for number in range(60)] for letter in "ab"]
    return [" ".join(rng.choice(topics[n % 2] + filler[n % 2], 12)) + "." for n in range(1500)] + ["rare"]


def test_text_without_vectors_offers_its_columns(write):
    table = pd.DataFrame({"author": list("abcd"), "stars": [1, 5, 4, 2], "text": SENTENCES})
    for content, choices in ((table.to_csv(), ("text", "author")), ("\n".join(SENTENCES), ("text",))):
        with pytest.raises(ChoiceNeeded, match="corpus option") as caught:
            reseed.load(write(content))
        assert (caught.value.option, caught.value.choices) == ("text_column", choices)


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
        ("gensim.models", {"corpus": True}, "pip install gensim"),
    ],
)
def test_a_missing_extra_gives_the_install_command(write, refusal, monkeypatch, module, options, command):
    monkeypatch.setitem(sys.modules, module, None)
    models.load_model.cache_clear()
    assert command in refusal(write("\n".join(SENTENCES)), **options)
