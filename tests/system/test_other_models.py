"""Models that need Sentence Transformers, for which `make test-all` builds an environment."""

import os

import numpy as np
import pytest

import reseed
from reseed.prepare.text.sentences import embed_texts
from sources.test_text_models import SENTENCES, differ

if not os.environ.get("RESEED_TEST_MODELS"):
    pytest.importorskip("sentence_transformers")


def test_other_languages_are_embedded_by_meaning(tmp_path):
    texts = [
        "猫在睡觉",
        "股票跌停",
        "แมวกำลังนอนหลับ",
        "Die Aktien fallen",
        "这是一封保密邮件。" * 60 + "猫",
        "🪿",
        "🫎",
    ]
    (tmp_path / "texts").write_text("\n".join(texts), encoding="utf-8")
    space = reseed.load(tmp_path / "texts", text_column="text")
    assert space.reading.text_model == "multilingual" and differ(space.vectors)
    assert (space.vectors[2:4] @ space.vectors[:2].T).argmax(axis=1).tolist() == [0, 1]


def test_any_sentence_model_can_be_named(tmp_path):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    space = reseed.load(SENTENCES, text_column="text", text_model=name)
    assert space.reading.text_model == name
    np.testing.assert_allclose(space.vectors, embed_texts(SENTENCES).vectors, atol=1e-4)
    with pytest.raises(reseed.InputError, match="Could not load the sentence model"):
        embed_texts(SENTENCES, str(tmp_path))
