"""Libraries that a plain install leaves out."""

import os
from importlib import import_module
from types import ModuleType

from reseed._util.imports import IMPORTING
from reseed.errors import InputError

_REQUIREMENTS = {
    "hub": "huggingface_hub",
    "text": "onnxruntime tokenizers",
    "models": "sentence-transformers",
    "corpus": "gensim",
    "dask": "distributed",
}


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import a module of an extra, or refuse with the command that installs it."""
    stop_telemetry()
    try:
        with IMPORTING:
            return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the {extra} extra. Install it with: pip install {_REQUIREMENTS[extra]}"
        ) from error


def stop_telemetry() -> None:
    """ONNX Runtime and Hugging Face's libraries report their use unless these are set when they load."""
    for variable in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        os.environ.setdefault(variable, "1")
