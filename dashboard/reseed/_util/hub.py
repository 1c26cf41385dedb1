"""Fetch a file of a model from the Hugging Face Hub."""

import io
from pathlib import Path
from typing import Any

from reseed._util.extras import require
from reseed._util.imports import IMPORTING
from reseed._util.watch import Progress
from reseed.errors import Cancelled, InputError


class NotOnHub(InputError):
    """The model is there, but this file of it is not."""


def hub_file(model: str, name: str, progress: Progress | None = None, *, optional: bool = False) -> Path:
    """A file of a model, through the Hub's own client and cache.

    Offline, an `optional` file that is not in the cache counts as absent, so that its stand-in is tried.
    """
    require("huggingface_hub", extra="hub", purpose="Fetching a model from the Hugging Face Hub")
    with IMPORTING:
        from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(model, name, tqdm_class=progress and _bar_class(progress)))
    except errors.RemoteEntryNotFoundError as error:
        raise NotOnHub(f"{model} has no file {name}.") from error
    except Cancelled:
        raise
    except Exception as error:  # its own errors, its HTTP library's and the disk's have no common base
        if isinstance(error, errors.LocalEntryNotFoundError) and optional:
            raise NotOnHub(f"{model} has no file {name} in the cache.") from error
        raise InputError(
            f"Could not get {model} from the Hugging Face Hub ({type(error).__name__}): check the name, "
            "as in openai-community/gpt2, and the connection, and log in if the model is gated."
        ) from error


def _bar_class(progress: Progress) -> type:
    with IMPORTING:
        from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO()
            )

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(max(self.n, self.total or 0)))

    return Bar
