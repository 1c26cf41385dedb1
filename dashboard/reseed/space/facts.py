"""Say how a space was read, for `reseed inspect` and the page."""

from collections.abc import Sequence

from reseed.space import Space
from reseed.space.reading import FORMATS, SEPARATORS, listing, printable


def facts(space: Space) -> list[tuple[str, str]]:
    """How the space was read, as (heading, plain text) pairs. Warnings are not among them."""
    reading = space.reading
    rows, dimensions = space.shape
    separator_names = {mark: name for name, mark in SEPARATORS.items()}
    pairs = {
        "Source": space.name,
        "About": space.description,
        "Format": " in ".join([FORMATS[reading.format], *reading.packing[::-1]]) if reading.format else None,
        "Member": _chosen(reading.member, reading.members),
        "Entry": _chosen(reading.entry, reading.entries),
        "Shape": f"{rows:,} rows x {dimensions:,} dimensions",
        "Preparation": space.preparation,
        "Labels": "none" if space.labels is None else _first_labels(space.labels),
        "Labels file": reading.labels_file,
        "Label column": reading.label_column,
        "Vector columns": listing(reading.vector_columns),
        "Embedded column": reading.text_column,
        "Metadata": listing([str(name) for name in space.metadata.columns], most=12),
        "Pictures": space.pictures and f"from {space.pictures.store.origin}",
        "Encoding": reading.encoding,
        "Separator": separator_names.get(reading.separator or "", reading.separator),
        "Decimal mark": {".": "point", ",": "comma"}.get(reading.decimal or ""),
        "Header": None if reading.header is None else "yes" if reading.header else "no",
    }
    return [(heading, text) for heading, text in pairs.items() if text]


def describe(space: Space) -> str:
    """The text that `reseed inspect` prints."""
    pairs = facts(space) + [("Warning", warning) for warning in space.warnings]
    width = max(len(heading) for heading, _ in pairs) + 2
    return "\n".join(f"{heading + ':':<{width}}{printable(text)}" for heading, text in pairs)


def _chosen(name: str | None, choices: Sequence[str]) -> str | None:
    others = [choice for choice in choices if choice != name]
    return f"{name} (others: {listing(others)})" if name and others else name


def _first_labels(labels: list[str]) -> str:
    shown = [repr(label if len(label) <= 30 else label[:27] + "...") for label in labels[:5]]
    return ", ".join(shown + ["..."] * (len(labels) > 5))
