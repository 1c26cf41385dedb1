"""Open files: hand each to its reader, and put vectors and labels together.

Nothing here opens a path that it was not handed, which is what makes it safe for uploads.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reseed.errors import InputError
from reseed.pictures.decoding import names_picture
from reseed.prepare.text import corpus
from reseed.sources import pictures
from reseed.sources.corrections import Corrections, choose
from reseed.sources.detection import ZIP, Found, detect
from reseed.sources.finishing import noted, warned
from reseed.sources.formats import (
    columnar,
    delimited,
    hdf5,
    json_tables,
    numpy_files,
    plain_text,
    projector,
    tensors,
    word_binary,
    word_text,
    workbook,
    zarr_store,
)
from reseed.sources.io import bundles
from reseed.sources.io.files import File
from reseed.sources.io.text import Text
from reseed.sources.labels import Guessed, with_labels
from reseed.space import Space
from reseed.space.reading import Advice, listing

_TEXT_READERS: dict[str, Callable[[Text, Corrections], Space]] = {
    "word-text": word_text.read,
    "delimited": delimited.read,
    "lines": plain_text.read,
    "json": json_tables.read,
}
_BINARY_READERS: dict[str, Callable[[File, Corrections], Space]] = {
    "word-binary": word_binary.read,
    "excel": workbook.read,
    "parquet": columnar.read,
    "arrow": columnar.read,
    "npy": numpy_files.read_npy,
    "npz": numpy_files.read_npz,
    "safetensors": tensors.read,
    "hdf5": hdf5.read,
}


def open_file(file: File, labels: Any, corrections: Corrections) -> Space:
    found = detect(file, corrections)
    if found.format == ZIP:
        with found.file.on_disk() as plain:
            return open_bundle(plain.zip_members(), labels, corrections)
    space = with_labels(lambda own: _read(found, own), labels, corrections)
    return noted(space, format=found.format, packing=found.file.packing)


def open_bundle(
    members: list[File], labels: Any, corrections: Corrections, *, all_meant: bool = False
) -> Space:
    """With `all_meant`, the user handed over each file, so the second of two must be the labels."""
    everything = {file.name: file for file in members}
    if (stores := list(zarr_store.roots(everything))) and corrections.member in (None, *stores):
        return _open_zarr(stores, everything, labels, corrections)
    files = bundles.without_clutter(members)
    configs = [name for name, file in files.items() if projector.is_config(file)]
    if configs and corrections.member is None:
        return _open_projector(files[min(configs, key=len)], files, labels, corrections)
    images = {name: file for name, file in files.items() if names_picture(name)}
    files = {name: file for name, file in files.items() if name not in images} or files
    if corrections.member not in files:
        files = bundles.with_shards_joined(files)
    # The member option may be meant for an archive among the files.
    inner = corrections.member not in files and any(name.lower().endswith(".zip") for name in files)
    member = bundles.pick_vectors(files, None if inner else corrections.member)
    others = [name for name in files if name != member]
    if labels is None:
        beside = others[0] if all_meant and len(others) == 1 else bundles.pick_labels(files, member)
        labels = beside and (files[beside] if all_meant else Guessed(files[beside]))
    space = open_file(files[member], labels, corrections if inner else replace(corrections, member=None))
    if all_meant or files[member].zip_member:  # those of a folder stay on the disk until they are shown
        space = pictures.from_files(space, images, member)
    others += [] if space.pictures else list(images)
    if all_meant and (unused := [name for name in others if name != space.reading.labels_file]):
        space = warned(space, f"Did not use {listing(unused)}.")
    return space if len(space.reading.members) > 1 else noted(space, member=member, members=tuple(files))


def _open_zarr(stores: list[str], files: bundles.Bundle, labels: Any, corrections: Corrections) -> Space:
    store = choose("member", corrections.member, stores, noun="store")
    space = with_labels(lambda own: zarr_store.read(store, files, own), labels, corrections)
    return noted(space, format="zarr", member=store or None, members=tuple(filter(None, stores)))


def _open_projector(config: File, files: bundles.Bundle, labels: Any, corrections: Corrections) -> Space:
    embeddings = projector.read_config(config)
    entry = choose("entry", corrections.entry, list(embeddings), noun="embedding")
    embedding = embeddings[entry]
    file = projector.locate(embedding.tensor_path, files)
    if labels is None and embedding.metadata_path:
        labels = projector.locate(embedding.metadata_path, files)
    if projector.is_raw(file, embedding.shape):
        space = with_labels(lambda _: projector.read_raw(file, embedding.shape), labels, corrections)
    else:
        space = open_file(file, labels, replace(corrections, entry=None))
    if embedding.sprite_path:
        space = _with_sprite(space, embedding, files)
    return noted(space, entry=entry, entries=tuple(embeddings))


def _with_sprite(space: Space, embedding: projector.Embedding, files: bundles.Bundle) -> Space:
    try:
        return pictures.with_sprite(
            space, projector.locate(embedding.sprite_path, files), embedding.sprite_cell
        )
    except InputError as error:
        return warned(space, f"There are no pictures. {error}")


def _read(found: Found, corrections: Corrections) -> Space:
    if found.text is None:
        if corrections.corpus:
            raise InputError(Advice("This is not a file of plain text", ": leave out {}.", "corpus"))
        if found.format == "zarr":
            raise InputError("A Zarr store is a folder: open the folder, or a zip archive of it.")
        return _BINARY_READERS[found.format](found.file, corrections)
    if corrections.corpus:
        space = corpus.train(found.text.passages, found.file.progress)
    else:
        space = _TEXT_READERS[found.format](found.text, corrections)
    return warned(noted(space, encoding=found.text.encoding), *found.text.warnings)
