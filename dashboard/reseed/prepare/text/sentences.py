"""Turn texts into vectors with a sentence model, through ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from reseed._util import extras
from reseed._util.arrays import Floats
from reseed._util.hub import hub_file
from reseed._util.watch import Progress

MODEL = "all-MiniLM-L6-v2"
REPOSITORY = f"Xenova/{MODEL}"
_MAX_TOKENS = 256  # the model's own max_seq_length
_BATCH = 32
_PURPOSE = "Embedding text"


def embed_sentences(texts: Sequence[str], *, progress: Progress | None = None) -> Floats:
    """One unit vector of 384 numbers for each text. The model, 90 MB, is downloaded on first use."""
    tokenizer, session = _model()
    vectors = np.empty((len(texts), session.get_outputs()[0].shape[-1]), np.float32)
    by_length = np.argsort(
        [len(text) for text in texts], kind="stable"
    )  # so that batches need little padding
    for start in range(0, len(texts), _BATCH):
        rows = by_length[start : start + _BATCH]
        vectors[rows] = _embed_batch(tokenizer.encode_batch([texts[row] for row in rows]), session)
        if progress:
            progress(start + len(rows), len(texts))
    return vectors


def _embed_batch(encodings: list[Any], session: Any) -> Floats:
    ids = np.array([encoding.ids for encoding in encodings], np.int64)
    mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    pooled = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
    return pooled / np.linalg.norm(pooled, axis=1, keepdims=True)


@cache
def _model() -> tuple[Any, Any]:
    onnxruntime = extras.require("onnxruntime", extra="text", purpose=_PURPOSE)
    tokenizers = extras.require("tokenizers", extra="text", purpose=_PURPOSE)
    if not hasattr(tokenizers, "CompiledTokenizer"):  # older than 1.0
        raise extras.missing("text", _PURPOSE)
    tokenizer = tokenizers.Tokenizer.from_file(str(hub_file(REPOSITORY, "tokenizer.json")))
    tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
    tokenizer.padding = tokenizers.Padding()
    weights = str(hub_file(REPOSITORY, "onnx/model.onnx"))
    return tokenizer.compile(), onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])
