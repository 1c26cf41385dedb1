"""Among the files of a folder, zip archive or upload, which holds the vectors and which the labels?"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from reseed._util.watch import Progress
from reseed.errors import InputError
from reseed.pictures.decoding import names_picture
from reseed.sources import limits
from reseed.sources.corrections import Corrections, choose
from reseed.sources.detection import Found, detect
from reseed.sources.formats import columnar, numpy_files, zarr_store
from reseed.sources.formats.dialect import guess_separator, numbers_per_row, split_rows
from reseed.sources.formats.token_table import VOCABULARIES
from reseed.sources.io.files import File
from reseed.sources.unread import UnreadVectors

Bundle = Mapping[str, File]

_CLUTTER = re.compile(
    r"(.*/)?(\.[^/.][^/]*|__MACOSX)(/.*)?|(.*/)?((readme|licen[cs]e|notice|citation)(\.\w+)?|thumbs\.db|events\.out.*)"
    # What Spark, Dask and Hugging Face's datasets write beside their shards:
    r"|(.*/)?(_SUCCESS|_(common_)?metadata|_(started|committed)_\d+|cache-\w+\.arrow)"
    r"|(.*/)?(state|dataset_infos?|dataset_dict)\.json",
    re.I,
)
_LABELS_NAME = re.compile(
    r"meta|label|vocab|names|ids\b|(words|tokens|sentences|texts)\b|tokenizer\.json", re.I
)
_VECTORS_NAME = re.compile(r"vec|emb|tensor|feature", re.I)
_RAW_NAME = re.compile(
    r".*\.(bytes|raw|f32|[fib]vecs|fbin|ann)|.*(vec|emb|tensor)[^/]*\.(bin|dat|pkl|pt)", re.I
)
_SHARD = re.compile(r".*\.(parquet|parq|pq|arrow|arrows|feather|ipc)", re.I)
_SERIAL = re.compile(r"(?<==)[^/]*(?=/)|[0-9a-f]{8}(?:-?[0-9a-f]{4}){2,6}|\d+")
_DEEPEST = 4
_MOST_EXAMINED = 50


def without_clutter(files: list[File]) -> dict[str, File]:
    return {file.name: file for file in files if not _CLUTTER.fullmatch(file.name)}


def with_shards_joined(files: Bundle) -> dict[str, File]:
    """Tables whose names differ only in a number, a random id or a partition become one, in number order."""
    groups = defaultdict(list)
    for name, file in files.items():
        groups[_SERIAL.sub("*", name) if _SHARD.fullmatch(name) else name].append(file)
    joined = {}
    for name, parts in groups.items():
        parts.sort(key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name))
        whole = replace(parts[0], name=name, shards=tuple(parts)) if len(parts) > 1 else parts[0]
        joined[whole.name] = whole
    return joined


def folder_files(folder: Path, progress: Progress | None) -> list[File]:
    files: list[File] = []
    for parent, folders, names in os.walk(folder):
        inside = Path(parent).relative_to(folder)
        folders[:] = sorted(
            name for name in folders if len(inside.parts) < _DEEPEST and not name.startswith(".")
        )
        if markers := [name for name in names if name in zarr_store.MARKERS]:
            folders[:], names = [], markers  # its own library finds the chunks, which may be many
        if sum(map(names_picture, names)) > _MOST_EXAMINED:  # they are found by their paths, when shown
            names = [name for name in names if not names_picture(name) or "sprite" in name.lower()]
        paths = (inside / name for name in sorted(names))
        files += [
            File.at(folder / path, path.as_posix(), progress) for path in paths if (folder / path).is_file()
        ]
        if len(files) > limits.MAX_MEMBERS:
            raise InputError(
                f"The folder passes the limit of {limits.MAX_MEMBERS:,} files: name one file in it."
            )
    return files


def pick_vectors(files: Bundle, wanted: str | None) -> str:
    if not files:
        raise InputError("There are no files to read: the archive or folder is empty.")
    likely: list[str] = []
    if wanted is None and 1 < len(files) <= _MOST_EXAMINED:
        scores = {name: (_vector_evidence(file), _name_evidence(name)) for name, file in files.items()}
        best = max(scores.values())
        likely = [name for name in files if scores[name] == best]
    return choose("member", wanted, list(files), likely, noun="file")


def pick_labels(files: Bundle, vectors: str) -> str | None:
    """Among the other files, the one that is most plainly the labels of these vectors."""
    others = [name for name in files if name != vectors]
    named = [name for name in others if _name_evidence(name) < 0]
    if not named:
        unnamed = [name for name in others if len(others) < 4 and _vector_evidence(files[name]) in (0, 1)]
        return unnamed[0] if len(unnamed) == 1 else None

    def closeness(name: str) -> tuple[bool, int, bool]:
        path = PurePosixPath(name)
        shared = len(os.path.commonprefix([name, vectors]))  # noqa: RUF071
        return path.parent == PurePosixPath(vectors).parent, shared, path.name in VOCABULARIES

    return max(sorted(named), key=closeness)


def _name_evidence(name: str) -> int:
    stem = PurePosixPath(name).name
    last = [*re.finditer(f"({_LABELS_NAME.pattern})|{_VECTORS_NAME.pattern}", stem, re.I)]
    return 0 if not last else -1 if last[-1][1] else 1


def _vector_evidence(file: File) -> float:
    """2 for vectors, 1 for a file that could hold either, 0 for labels and -1 for neither.

    Vectors that cannot be read come second, so that the numbers in their metadata do not stand in for them.
    """
    try:
        return _evidence(detect(file, Corrections()))
    except InputError as error:
        if isinstance(error, UnreadVectors) or _RAW_NAME.fullmatch(file.name):
            return 1.5
        return -1 if _name_evidence(file.name) < 0 or not _looks_important(file.name) else 1


def _looks_important(name: str) -> bool:
    """An unreadable file may be the one that was meant, and then its refusal should be heard."""
    return bool(re.search(r"\.(pkl|pickle|pt|npy|npz|bin|vec|gz|model|kv)$", name, re.I))


def _evidence(found: Found) -> int:
    if found.format == "npy":
        shape, dtype = numpy_files.array_header(found.file)
        return 2 * (dtype.kind in "biuf" and len(shape) > 1 and shape[-1] > 1)
    if found.format in ("parquet", "arrow"):
        return 1 + columnar.has_vectors(found.file)
    if found.format == "excel":
        return 1
    if found.text is None or found.format == "word-text":
        return 2
    if found.format == "json":
        return 2 * bool(re.search(r"\[\s*-?\d+\.\d[\d.eE+-]*\s*,\s*-?\d|[\w+/]{80}=", found.text.head))
    sample = found.text.sample()
    numbers = numbers_per_row(
        [row for _, row in split_rows(sample, guess_separator(sample) or ",", quoted=True)]
    )
    return 0 if numbers < 2 else 1 if numbers < 4 or _name_evidence(found.file.name) < 0 else 2
