"""Guess what each column is for, from its name and its values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from reseed.sources.table.columns import Column, as_texts, is_unnamed, key_of

# The best first.
_LABEL_NAMES = [
    "label",
    "word",
    "token",
    "term",
    "name",
    "text",
    "sentence",
    "title",
    "phrase",
    "document",
    "content",
    "vocab",
    "vocabulary",
    "custom_id",  # what the sender of a batch called each request
]
_CLASS_NAMES = {
    "label",
    "class",
    "target",
    "cluster",
    "group",
    "category",
    "digit",
    "species",
    "type",
    "topic",
    "fold",
    "split",
    "batch",
}
_CLASS_NAMES |= {"y", "outcome", "leiden", "louvain", "classe", "klasse"}
_ID_NAMES = {"id", "index", "idx", "row", "no", "nr", "key", "rowid", "rownames", "zip", "zipcode"}
_NOTE_NAMES = {"year", "count", "freq", "frequency", "rank", "timestamp"}
_VECTOR_NAME = re.compile(r"emb|vec|feature|values")
_OTHER_LIST = re.compile(r"(.*_)?(ids|mask|tokens|indices|offsets?|dims|shape|b?box)")
_MAP_NAME = r"(u_?map|t_?sne|pa_?cmap|tri_?map|dens_?map|phate|n?mds)"
_AXIS_NAME = re.compile(rf"(.*?{_MAP_NAME}.*?)_?([xyz]|\d+|one|two)|[xyz]_(.*{_MAP_NAME})")
# Chinese and Japanese have about two characters to a word and no spaces, and Thai or Khmer about four.
_WORD = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]{2}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{4}|(?<!\S)[^\W\d]"
)
_DIGITS = re.compile(r"\d+")
MOST_CLASSES = 30
MOST_NAMED = 200
"""A table with more columns of numbers is a matrix of genes, words or the like."""


def label_rank(key: str) -> int:
    """Lower for a name that is more likely to head the labels."""
    words = [key, key.removesuffix("s"), key.rpartition("_")[2]]
    return next((_LABEL_NAMES.index(word) for word in words if word in _LABEL_NAMES), len(_LABEL_NAMES))


def is_heading(text: str) -> bool:
    key = text.strip().lower().replace(" ", "_")
    return bool(
        {key, key.removesuffix("s"), key.removesuffix("es")} & {*_LABEL_NAMES, *_CLASS_NAMES, *_ID_NAMES}
    )


def is_category(texts: Sequence[object]) -> bool:
    """Whether the values repeat so much that they name groups and not points."""
    return 2 * len(set(texts)) <= len(texts)


def is_counter(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    return (
        column.kind == "number"
        and len(values) > 2
        and values[0] in (0, 1)
        and bool((np.diff(values) == 1).all())
    )


def guess_label(columns: Sequence[Column], identifiers: Sequence[Column] = ()) -> Column | None:
    """Text that tells the points apart, or else a number that does, or else a category."""
    texts = [column for column in columns if column.kind == "text"]
    texts.sort(key=lambda column: label_rank(column.key))
    distinct = (column for column in texts if not is_category(column.cells.iloc[:5000].astype(str).tolist()))
    numbered = (column for column in identifiers if _names_points(column))
    varied = (c for c in texts if c.cells.astype(str).nunique() > 1 or label_rank(c.key) < len(_LABEL_NAMES))
    return next(distinct, None) or next(numbered, None) or next(varied, None)


def _names_points(column: Column) -> bool:
    as_text = column.key in _LABEL_NAMES or str(column.cells.iloc[0]).startswith("00")
    return (as_text or not is_counter(column)) and not is_category(column.values.tolist())


def guess_vector_column(columns: Sequence[Column]) -> Column | None:
    """Unless a heading says otherwise, whole numbers, and short lists beside a wide table, come last."""
    sparse = sparse_parts(columns)
    lists = [
        c for c in columns if c.kind == "vector" and c not in sparse and not _OTHER_LIST.fullmatch(c.key)
    ]
    best = max(
        lists,
        key=lambda c: (c.names_vectors, is_fractional(c), bool(_VECTOR_NAME.search(c.key)), len(c.values)),
        default=None,
    )
    wide = sum(column.kind == "number" and is_fractional(column) for column in columns)
    return best if best and (len(best.values) >= wide or _VECTOR_NAME.search(best.key)) else None


def sparse_parts(columns: Sequence[Column]) -> list[Column]:
    """Values that are listed beside their indices, and so are not in the order of any dimensions."""
    indexed = {
        c.key.removesuffix("indices") + "values"
        for c in columns
        if c.kind != "empty" and c.key.endswith("indices")
    }
    return [column for column in columns if column.key in indexed]


def set_aside(columns: Sequence[Column]) -> dict[str, str]:
    """The columns of numbers that are not dimensions, each as "identifier", "class", "map" or "extra".

    `former.py` needs this to stay as it was released. Later judgements belong in `bookkeeping.py`.
    """
    numeric = [column for column in columns if column.kind == "number"]
    axes = map_axes(column.name for column in numeric)
    roles = _set_aside(columns, [column for column in numeric if column.name not in axes])
    if not axes or len(numeric) - len(axes) - len(roles) > 1:
        return roles | dict.fromkeys(axes, "map")
    return _set_aside(columns, numeric)  # the map is all that there is


def map_axes(names: Iterable[str]) -> list[str]:
    """Columns such as UMAP_1 and UMAP_2. More than three of a kind are a space of their own."""
    maps = defaultdict(list)
    for name in names:
        if found := _AXIS_NAME.fullmatch(key_of(name)):
            maps[found[1] or found[4]].append(name)
    return [name for names in maps.values() if len(names) in (2, 3) for name in names]


def _set_aside(columns: Sequence[Column], numeric: Sequence[Column]) -> dict[str, str]:
    family = numbered_family(column.name for column in numeric)
    whole = [column for column in numeric if not is_fractional(column)]
    # Among measurements, a column of whole numbers stands out. Among counts or pixels it does not.
    rare = 3 * len(whole) <= len(numeric) or len(whole) == 1 < len(numeric)
    coordinates = any(column.key == "x" for column in numeric)
    roles = {
        column.name: "identifier"
        for column in numeric
        if column.key in ("label", "word", "token", "name", "text")
    }
    for column in whole:
        at_edge = column is numeric[0] or column is numeric[-1]
        if column.name in family and not (rare and at_edge and column.name.isdigit()):
            continue
        if _is_identifier(column, first=column is columns[0], rare=rare):
            roles[column.name] = "identifier"
        elif _is_class(column, rare) and not (coordinates and column.key == "y"):
            roles[column.name] = "class"
    roles |= {column.name: "extra" for column in whole if rare and column.key in _NOTE_NAMES}
    # Using a column that is mostly blank would cost most of the rows.
    gaps = {column.name: np.isnan(column.values).mean() for column in numeric}
    fewest = min(gaps.values(), default=0)
    roles |= {name: "extra" for name, share in gaps.items() if share > 0.5 + fewest}
    others = [column.name for column in numeric if column.name not in family and column.name not in roles]
    if len(family) >= 2 * len(others):
        roles.update(dict.fromkeys(others, "extra"))
    return roles


def is_fractional(column: Column) -> bool:
    return any(bool((np.floor(values) < values).any()) for values in (column.values[:50], column.values))


def numbered_family(headings: Iterable[str]) -> set[str]:
    """Names such as dim_0, dim_1, dim_2."""
    stems = defaultdict(list)
    for name in headings:
        stems[_DIGITS.sub("0", name)].append(name)
    runs = (names for stem, names in stems.items() if len(names) >= 3 and not is_unnamed(key_of(stem)))
    return {name for names in runs for name in names}


def _is_identifier(column: Column, *, first: bool, rare: bool) -> bool:
    values = column.values[~np.isnan(column.values)]
    if column.key in _ID_NAMES or column.key.startswith("unnamed_") or is_counter(column):
        return True
    if column.key.endswith("_id") or label_rank(column.key) < len(_LABEL_NAMES):
        return not is_category(values.tolist())
    if len(values) < 3 or not (rare or first):
        return False
    loose = rare and first and column.unnamed
    return len(np.unique(values)) == len(values) if loose else bool((np.diff(values) == 1).all())


def names_a_class(column: Column) -> bool:
    return bool({column.key, column.key.rpartition("_")[2]} & {*_CLASS_NAMES, "id"})


def _is_class(column: Column, rare: bool) -> bool:
    if names_a_class(column):
        return True
    return rare and 1 < len(np.unique(column.values)) <= min(MOST_CLASSES, len(column.values) / 2)


def prose_columns(columns: Sequence[Column], fewest_words: int) -> list[Column]:
    """The columns whose usual cell has so many words, and is no category. The longest is first."""
    lengths = {}
    for column in columns:
        if column.kind == "text":
            texts = as_texts(column.cells.iloc[:: 1 + len(column.cells) // 500])
            usual = np.median([len(_WORD.findall(text[:2_000])) for text in texts])
            if usual >= fewest_words and (len(set(texts)) > MOST_CLASSES or not is_category(texts)):
                lengths[column] = usual
    return sorted(lengths, key=lambda column: -lengths[column])
