"""hf:MODEL, the token embedding table of a Hugging Face model."""

import json
from contextlib import suppress

from reseed._util.hub import NotOnHub, hub_file
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.sources.formats.tensors import token_table
from reseed.sources.io.files import File, damage_reported
from reseed.space.reading import Advice

PREFIX = "hf:"
_WEIGHTS = "model.safetensors"
VOCABULARIES = ("tokenizer.json", "vocab.json", "vocab.txt")


def weights_file(model: str, entry: str | None, progress: Progress | None) -> File:
    """Of a model in several parts, only the part with the table is fetched."""
    with suppress(NotOnHub):
        return File.at(hub_file(model, _WEIGHTS, progress, optional=True))
    try:
        index = hub_file(model, f"{_WEIGHTS}.index.json")
    except NotOnHub as error:
        raise InputError(
            f"{model} has no safetensors weights, and PyTorch's pickles are never opened: "
            "choose another model."
        ) from error
    with damage_reported("index of weights"):
        parts = json.loads(index.read_bytes())["weight_map"]
    name = entry or token_table(parts)
    if name not in parts:
        raise InputError(Advice(f"Found no token table in {model}", ": name its tensor with {}.", "entry"))
    return File.at(hub_file(model, parts[name], progress))


def vocabulary_file(model: str) -> File | None:
    for name in VOCABULARIES:
        with suppress(NotOnHub):
            return File.at(hub_file(model, name, optional=True))
    return None
