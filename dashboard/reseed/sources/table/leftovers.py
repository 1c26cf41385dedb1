"""When a table's real vectors cannot be read, its other numbers must not stand in for them."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from reseed.errors import InputError
from reseed.sources.table import packed, roles
from reseed.sources.table.columns import Column, sample_of
from reseed.space.reading import Advice, listing

_ABOUT_ROWS = re.compile(r"(.*\.)?(metadatas?|payload|usage|statistics)\.")
_ABOUT_HITS = {"score", "distance", "distances", "version"}
_MENTIONS_VECTORS = re.compile(r"(^|_)(emb|embed|embeddings?|vecs?|vectors?)\d*(_|$)")
_LIST_INSIDE = re.compile(r"[\[{]\s*(\d+: )?-?\d+\.[-+\deE]*[,\s]+(\d+: )?-?\d+\.")
_SPARSE = "is sparse, with indices: save dense lists, or a matrix with scipy.sparse.save_npz"
_MANY = 8  # columns of numbers, which are a table in their own right beside a picture or a list
_WORD = re.compile(r"[\w .-]{0,20}")  # under a heading such as "embedding", this may name a model


def check(chosen: Sequence[Column], columns: Sequence[Column], warnings: list[str]) -> None:
    """`chosen` is the guess at the vectors, and may be empty."""
    listed = len(chosen) == 1 and chosen[0].kind == "vector"
    if listed and chosen[0].names_vectors:
        return
    plain = len(roles.numbered_family(column.name for column in chosen)) > len(chosen) / 2
    ample = plain or len(chosen) >= _MANY or (listed and roles.is_fractional(chosen[0]))
    sparse = roles.sparse_parts(columns)
    for column in sorted(columns, key=lambda column: not column.names_vectors):
        if not (trouble := _SPARSE if column in sparse else _trouble(column)):
            continue
        meant = column.names_vectors or (column in sparse and not listed)
        if not (plain if meant else ample or not chosen):
            raise _refusal(f"the column {column.name} {trouble}", chosen)
        if chosen:
            warnings.append(f"Did not take the vectors from {column.name}, which {trouble}.")
    own = [column.name for column in chosen if column.key not in _ABOUT_HITS]
    hits = any(_ABOUT_ROWS.match(column.name) for column in columns)
    few = not plain and len(chosen[0].values if listed else chosen) < _MANY
    if chosen and hits and few and all(map(_ABOUT_ROWS.match, own)):
        raise _refusal("the only numbers are metadata: export the data again with its embeddings", chosen)


def _refusal(cause: str, chosen: Sequence[Column]) -> InputError:
    names = listing([column.name for column in chosen])
    fact = f"There are no vectors to read, because {cause}"
    return InputError(
        Advice(fact, f". Set {{}} to map {names} instead.", "vector_columns") if chosen else f"{fact}."
    )


def _trouble(column: Column) -> str | None:
    """What keeps a column that may hold the vectors from being read, with the remedy."""
    if column.kind in ("number", "vector"):
        return None
    cells = [cell for cell in sample_of(column.cells)[:12] if not _is_hollow(cell)]
    if not cells:
        meant = column.names_vectors or _MENTIONS_VECTORS.search(column.key)
        return "is empty: export the data again with its embeddings" if meant else None
    if any(map(_is_blob, cells)):
        return "holds raw bytes of an unknown type: decode them with numpy.frombuffer, and save lists"
    if any(map(_is_nested, cells)):
        return "is nested too deep: pool each row's values into one list of numbers"
    if all(isinstance(cell, str) and _LIST_INSIDE.search(cell) for cell in cells):
        return "has its numbers inside other text: save the vectors as plain lists of numbers"
    if all(isinstance(cell, str) and len(cell) > 100 and _is_encoded(cell) for cell in cells):
        return "is encoded, but not as base64 float32: decode it, and save lists of numbers"
    if column.names_vectors and not all(isinstance(cell, str) and _WORD.fullmatch(cell) for cell in cells):
        return f"holds {str(cells[0])[:30]!r} and the like: save the vectors as lists of numbers"
    return None


def _is_encoded(cell: str) -> bool:
    """Digits tell it from the sequence of a gene or a protein, and letters past F from a hash."""
    return packed.looks_packed(cell) and bool(re.search(r"\d", cell) and re.search(r"[G-Zg-z]", cell))


def _is_hollow(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.strip() in ("[]", "{}")
    return (
        cell.size == 0 if isinstance(cell, np.ndarray) else isinstance(cell, list | tuple | dict) and not cell
    )


def _is_blob(cell: object) -> bool:
    if isinstance(cell, bytes):
        return b"\0" in cell or "\ufffd" in cell.decode("utf-8", "replace")
    return isinstance(cell, str) and bool(re.match(r"""b['"].*\\x|(\\x|0x)[0-9a-fA-F]{66}""", cell[:200]))


def _is_nested(cell: object, depth: int = 0) -> bool:
    if isinstance(cell, str):
        return bool(re.match(r"-?\d+\.\d+$" if depth > 1 else r"\s*(\w+\()?\[\s*(\w+\()?\[\s*-?\d+\.", cell))
    if isinstance(cell, Mapping):
        return any(_is_nested(item, depth + 1) for item in cell.values())
    if isinstance(cell, list | tuple | np.ndarray) and np.iterable(cell):
        return any(_is_nested(item, depth + 1) for item in cell[:3])
    return depth > 1 and isinstance(cell, float | np.floating)
