"""Fetch word vectors by name, from gensim-data's releases."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from reseed._util.imports import IMPORTING
from reseed._util.paths import cache_root
from reseed._util.saving import replacing
from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.sources import limits

_RELEASES = "https://github.com/RaRe-Technologies/gensim-data/releases/download"
_TIMEOUT_SECONDS = 30
_AS_IT_IS = {"Accept-Encoding": "identity"}
DOWNLOADS: Mapping[str, str] = MappingProxyType(
    {
        **{f"glove-twitter-{d}": "GloVe, trained on 2 billion tweets" for d in (25, 50, 100, 200)},
        **{
            f"glove-wiki-gigaword-{d}": "GloVe, trained on Wikipedia and Gigaword"
            for d in (50, 100, 200, 300)
        },
        "word2vec-google-news-300": "word2vec, trained on Google News",
        "word2vec-ruscorpora-300": "word2vec, trained on the Russian National Corpus",
        "fasttext-wiki-news-subwords-300": "fastText, trained on Wikipedia, web pages and news",
        "conceptnet-numberbatch-17-06-300": "ConceptNet Numberbatch",
    }
)
ALPHABETICAL = {"conceptnet-numberbatch-17-06-300"}  # the others list their commonest words first


def release_file(name: str, progress: Progress | None = None) -> Path:
    """The cached copy, which is only ever there whole."""
    target = cache_root() / "downloads" / f"{name}.gz"
    if target.is_file():
        return target
    with IMPORTING:
        import requests  # it brings its own certificates, which python.org's macOS build lacks

    url = f"{os.environ.get('RESEED_DOWNLOAD_URL', _RELEASES).rstrip('/')}/{name}/{name}.gz"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            replacing(target) as part,
            part.open("wb") as stream,
            requests.get(url, headers=_AS_IT_IS, stream=True, timeout=_TIMEOUT_SECONDS) as response,
        ):
            response.raise_for_status()
            for block in response.iter_content(1 << 18):
                if not stream.tell() and not block.startswith(b"\x1f\x8b"):
                    raise requests.RequestException("the answer is not a gzip file")
                stream.write(block)
                total = max(stream.tell(), int(response.headers.get("Content-Length", 0)))
                limits.check_bytes(total, limits.MAX_BYTES, "The download")
                if progress:
                    progress(stream.tell(), total)
    except requests.RequestException as error:
        raise InputError(
            f"Could not download {name} ({error}): try again, or fetch {url} yourself and open that file."
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot write to {target.parent} ({error.strerror}): set RESEED_CACHE_DIR to a folder of yours."
        ) from error
    return target
