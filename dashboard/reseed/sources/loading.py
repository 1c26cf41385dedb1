"""The three doors: anything by name or object, data already in Python, and uploads."""

import difflib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from reseed._util.watch import Progress
from reseed.errors import NO_MEMORY, InputError
from reseed.pictures.decoding import names_picture
from reseed.sources import pictures
from reseed.sources.builtin import BUILT_IN, load_built_in
from reseed.sources.corrections import Corrections
from reseed.sources.finishing import finish, noted, warned
from reseed.sources.formats import token_table as hub
from reseed.sources.formats.projector import is_config
from reseed.sources.io.bundles import folder_files
from reseed.sources.io.downloads import ALPHABETICAL, DOWNLOADS, release_file
from reseed.sources.io.files import File
from reseed.sources.labels import Guessed, with_labels
from reseed.sources.memory import python_space
from reseed.sources.opening import open_bundle, open_file
from reseed.space import Space
from reseed.space.reading import Advice

_NAME_A_FOLDER = "name their folder with --picture-folder, or picture_folder in Python"
_SEND_THEM = "open them together with the table, in a folder or a zip archive, or use `reseed FILE`"


def load(
    source: Any,
    labels: Any = None,
    *,
    progress: Progress | None = None,
    picture_folder: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Space:
    """Read vectors with their labels and other columns, and choose how they are prepared for mapping.

    Args:
        source: A path to a file or folder, a built-in name, the name of a download, "hf:MODEL", or data in
            memory: an array, a sparse matrix, a DataFrame, an AnnData, a list of texts or KeyedVectors.
        labels: A path, a list or a DataFrame, with a row for each of the source's.
        progress: Called with (done, total) during each long step. It starts again for the next.
        picture_folder: Where paths of pictures may lead, besides the source's own folder.
        **options: Any of those in docs/formats.md, such as `prepare` or `text_column`. They overrule the
            guesses, which `space.reading` reports.

    Returns:
        A space with a row for each of the source's.

    Raises:
        InputError: The source cannot be read. The message has the cause and the remedy.
    """
    corrections = Corrections(**options)
    with _failures_explained():
        labels = _labels_argument(labels)
        folders = [] if picture_folder is None else [_folder(picture_folder)]
        if isinstance(source, str | os.PathLike):
            space = _open_named(source, labels, corrections, progress)
            folders += _own_folders(source, space)
        else:
            space = with_labels(lambda own: python_space(source, own, progress), labels, corrections)
        return pictures.surveyed(pictures.from_disk(_finished(space, corrections), folders), _NAME_A_FOLDER)


def as_space(data: Any, labels: Any = None) -> Space:
    """A space from a Space, array, nested list, sparse matrix, DataFrame or gensim KeyedVectors.

    The data is never changed, but a float32 array is shared and not copied.
    """
    with _failures_explained():
        space = with_labels(lambda own: python_space(data, own), _labels_argument(labels), Corrections())
        return finish(space, Corrections())


def open_upload(files: Mapping[str, Path], *, progress: Progress | None = None, **options: Any) -> Space:
    """Read uploaded files, given as {the name to show: where the server stored it}.

    Only those paths are opened. The names, the `options` and the content may all come from a stranger.
    """
    corrections = Corrections(**options)
    with _failures_explained():
        members = [File.at(Path(path), name, progress) for name, path in files.items()]
        if len(members) == 1 and not is_config(members[0]):
            space = open_file(members[0], None, corrections)
        else:
            space = open_bundle(members, None, corrections, all_meant=True)
        beside = [name for name in files if names_picture(name) or name == space.reading.labels_file]
        largest = max(files, key=lambda name: (name not in beside, Path(files[name]).stat().st_size))
        name = space.reading.member if len(members) > 1 and space.reading.member else largest
        return pictures.surveyed(_finished(replace(space, name=name), corrections), _SEND_THEM)


def _finished(space: Space, corrections: Corrections) -> Space:
    space = finish(space, corrections)
    given = [name for name, value in vars(corrections).items() if value]
    unused = [name for name in given if getattr(space.reading, name) in (None, ())]
    notes = (Advice("", "{} does not apply here, and was not used.", name) for name in unused)
    return warned(space, *notes)


def _open_named(source: Any, labels: Any, corrections: Corrections, progress: Progress | None) -> Space:
    """Only a string can be a name: a Path is always a path."""
    if isinstance(source, str):
        if source in BUILT_IN:
            return with_labels(lambda _: load_built_in(source), labels, corrections)
        if source in DOWNLOADS:
            return _open_download(source, labels, corrections, progress)
        if source.startswith(hub.PREFIX):
            return _open_model(source.removeprefix(hub.PREFIX), labels, corrections, progress)
    path = _existing(source, [*BUILT_IN, *DOWNLOADS])
    if path.is_file() and is_config(config := File.at(path)):
        beside = [file for file in folder_files(path.parent, progress) if not is_config(file)]
        path, space = path.parent, open_bundle([config, *beside], labels, corrections)
    elif path.is_dir():
        space = open_bundle(folder_files(path, progress), labels, corrections)
    else:
        space = open_file(File.at(path, progress=progress), labels, corrections)
    return replace(noted(space, folder=path.absolute().parent.name), name=path.absolute().name)


def _open_download(name: str, labels: Any, corrections: Corrections, progress: Progress | None) -> Space:
    path = release_file(name, progress)
    try:
        space = open_file(File.at(path, progress=progress), labels, corrections)
    except InputError as error:
        if labels is None and corrections == Corrections():
            path.unlink(missing_ok=True)  # the copy is damaged, so the next try fetches a new one
        raise InputError(f"In the download {name}: {error}") from error
    description = f"{DOWNLOADS[name]}, as published by gensim-data."
    return replace(space, name=name, description=description, ranked=name not in ALPHABETICAL)


def _open_model(model: str, labels: Any, corrections: Corrections, progress: Progress | None) -> Space:
    weights = hub.weights_file(model, corrections.entry, progress)
    if labels is None and (vocabulary := hub.vocabulary_file(model)):
        labels = Guessed(vocabulary)
    space = open_file(weights, labels, corrections)
    description = f"The table {space.reading.entry} of the Hugging Face model {model}."
    return replace(space, name=hub.PREFIX + model, description=description)


def _folder(given: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(given))  # noqa: PTH111
    if not os.fspath(given) or not path.is_dir():
        raise InputError(f"There is no folder {os.fspath(given)!r} for the pictures: check the path.")
    return path


def _own_folders(source: Any, space: Space) -> list[Path]:
    """Where the paths in a source start from. One that goes by a name has no such folder."""
    if isinstance(source, str) and (source in (*BUILT_IN, *DOWNLOADS) or source.startswith(hub.PREFIX)):
        return []
    path = _existing(source)
    return [(path / (space.reading.member or "_")).parent, path] if path.is_dir() else [path.parent]


def _labels_argument(labels: Any) -> Any:
    return File.at(_existing(labels)) if isinstance(labels, str | os.PathLike) else labels


def _existing(given: Any, names: Sequence[str] = ()) -> Path:
    text = os.fsdecode(given)
    path = Path(os.path.expanduser(text))  # noqa: PTH111  (Path.expanduser raises on "~$book.xlsx")
    if text and (path.is_file() or path.is_dir()):
        return path
    if "://" in text:
        raise InputError(f"Reseed does not fetch addresses: download {text} and open the file.")
    if path.exists() and text:
        raise InputError(f"{text} is a pipe or a device, which cannot be read twice: save it as a file.")
    close = difflib.get_close_matches(text, names, n=3) or list(BUILT_IN)
    remedy = f", or give a name such as {', '.join(close)}" if names else ""
    raise InputError(f"There is no file {text!r}: check the path{remedy}.")


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise InputError(NO_MEMORY) from error
    except OSError as error:
        raise InputError(
            f"Could not read the file ({error.strerror or error}): check it and try again."
        ) from error
    finally:
        pa.default_memory_pool().release_unused()  # or Arrow keeps it for the life of the server
