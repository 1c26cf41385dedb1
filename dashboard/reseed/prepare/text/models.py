"""Load a sentence model: the English one with ONNX Runtime, and any other with Sentence Transformers."""

import json
import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from reseed._util import extras
from reseed._util.arrays import Floats
from reseed._util.hub import hub_file
from reseed.errors import InputError

ENGLISH, MULTILINGUAL = "english", "multilingual"
BUILT_IN = {
    ENGLISH: "Xenova/all-MiniLM-L6-v2",
    MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
"""The Hub's name for each model that goes by a short one. A browser may ask for no other."""
_ENGLISH_TOKENS = 256  # the model's own max_seq_length
_MOST_TOKENS = 512  # attention's memory grows with the square, and some models allow 32,000
_MARKS = 2  # tokens that open and close a text


class Model(NamedTuple):
    tokens: Callable[[list[str]], list[list[int]]]
    """Each text's tokens, however many, without those that open and close it."""
    unknown: int | None
    """The token that stands for whatever the vocabulary lacks."""
    longest: int
    """How many tokens it reads at once."""
    embed: Callable[[list[str]], Floats]
    """A unit vector for each of a batch of texts."""


@lru_cache(maxsize=3)
def load_model(name: str) -> Model:
    """`name` is a key of `BUILT_IN`, a model on the Hugging Face Hub, or a folder."""
    return _english() if name == ENGLISH else _sentence_transformer(name)


def _english() -> Model:
    onnxruntime = extras.require("onnxruntime", extra="text", purpose="Embedding text")
    onnxruntime.disable_telemetry_events()  # on Windows, some do not heed the variable
    tokenizers = extras.require("tokenizers", extra="text", purpose="Embedding text")
    described = hub_file(BUILT_IN[ENGLISH], "tokenizer.json").read_text(encoding="utf-8")
    tokens, unknown = _tokenizer(tokenizers, described)
    weights = str(hub_file(BUILT_IN[ENGLISH], "onnx/model.onnx"))
    session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

    def embed(texts: list[str]) -> Floats:
        rows = tokens(texts, marked=True)
        mask = (np.arange(max(map(len, rows))) < [[len(row)] for row in rows]).astype(np.int64)
        ids = np.zeros_like(mask)
        ids[mask > 0] = np.concatenate(rows)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True)

    return Model(tokens, unknown, _ENGLISH_TOKENS - _MARKS, embed)


def _sentence_transformer(name: str) -> Model:
    purpose = "Text in a language other than English" if name == MULTILINGUAL else f"The model {name}"
    library = extras.require("sentence_transformers", extra="models", purpose=purpose)
    tokenizers = extras.require("tokenizers", extra="models", purpose=purpose)
    try:
        place = BUILT_IN.get(name) or os.path.expanduser(name)  # noqa: PTH111  (Path would change a Hub name)
        model = library.SentenceTransformer(place, trust_remote_code=False)
        described = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer).to_str()
    except Exception as error:  # the Hub's errors, the disk's and a model's own have no common base
        raise InputError(
            f"Could not load the sentence model {name} ({type(error).__name__}): check the connection, and "
            "that it is a folder or a name on the Hugging Face Hub, such as sentence-transformers/"
            "all-mpnet-base-v2. A model that brings code of its own is not run."
        ) from error

    def embed(texts: list[str]) -> Floats:
        return model.encode(texts, batch_size=len(texts), normalize_embeddings=True, show_progress_bar=False)

    longest = int(min(model.max_seq_length or _MOST_TOKENS, _MOST_TOKENS))
    return Model(*_tokenizer(tokenizers, described), longest - _MARKS, embed)


def _tokenizer(tokenizers: Any, described: str) -> tuple[Callable[..., list[list[int]]], int | None]:
    """From the text of a tokenizer.json: a function that neither cuts nor pads, and the unknown token."""
    settings = json.loads(described) | {"truncation": None, "padding": None}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    if hasattr(tokenizer, "compile"):  # from 1.0, which Sentence Transformers does not accept yet
        tokenizer = tokenizer.compile()

    def tokens(texts: list[str], marked: bool = False) -> list[list[int]]:
        return [encoding.ids for encoding in tokenizer.encode_batch(texts, add_special_tokens=marked)]

    unknown = settings["model"].get("unk_token")
    return tokens, tokenizer.token_to_id(unknown) if unknown else settings["model"].get("unk_id")
