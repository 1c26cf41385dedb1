"""Names as JSON. The saved file and the exported one share a format, so either can be loaded."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.names import version_1
from reseed.names.fingerprints import BYTES, Fingerprints
from reseed.names.marks import LONGEST, NO_ROWS, Decision, Mark, Names, Step
from reseed.names.sheet import Sheet
from reseed.space import Space

FORMAT, VERSION = "reseed-names", 2
LONGEST_LABEL = 100  # characters
_MOST_LABELS = 500_000
_MOST_ROWS = 10**8  # so that a damaged number asks for no memory


class Damaged(InputError):
    """A file that no version of Reseed wrote."""


def saved_form(sheet: Sheet) -> bytes:
    """With the steps that can be undone, and with no text of the rows."""
    names, samples = sheet.names, dict[bytes, int]()
    undo = [
        {
            "what": step.what,
            "added": step.added,
            "removed": [{"place": place, **_record(mark, samples)} for place, mark in step.removed],
        }
        for step in names.steps
    ]
    marks = [_record(mark, samples) for mark in names.marks]
    return _encoded(sheet, samples, revision=names.revision, marks=marks, undo=undo)


def exported_form(names: Names, space: Space) -> bytes:
    """With the start of each row's label, for whoever reads it. Rows that the space lacks are left out."""
    present = [replace(mark, away=NO_ROWS, among_away=NO_ROWS) for mark in names.marks if len(mark.rows)]
    samples: dict[bytes, int] = {}
    marks = [_record(mark, samples) for mark in present]
    if (labels := space.labels) and sum(len(mark.rows) for mark in present) <= _MOST_LABELS:
        for record in marks:
            record["labels"] = [labels[row][:LONGEST_LABEL] for row in record["rows"]]
    return _encoded(Sheet.blank(space).holding(Names(tuple(present)), space), samples, marks=marks)


def read_sheet(content: bytes, space: Space, *, asked: bool = False) -> Sheet | None:
    """A file's names in the row numbers of `space`, or None if they are of other data. See `Sheet.on`."""
    with _checked():
        document = json.loads(content)
        _require(document["format"] == FORMAT)
        if document["version"] > VERSION:
            raise InputError("These names were saved by a newer Reseed: upgrade to open them.")
        sheet = _sheet(document)
        labels = version_1.labels_in(document) if document["version"] == 1 else None
    if labels is not None:
        return version_1.migrated(sheet, labels, space, asked=asked)
    return sheet.on(space, asked=asked)


def read_for(content: bytes, space: Space) -> tuple[list[Mark], int]:
    """The marks of a file that the user gave, on the rows of this space, and how many rows were not found."""
    if (sheet := read_sheet(content, space, asked=True)) is None:
        raise InputError(
            "These names were given to other data, and no id, label or value tells which rows here are "
            "theirs: open that data, and load them there."
        )
    found = [replace(mark, away=NO_ROWS, among_away=NO_ROWS) for mark in sheet.names.marks if len(mark.rows)]
    return found, sheet.names.rows_away


def _record(mark: Mark, samples: dict[bytes, int]) -> dict[str, Any]:
    record = {field: text for field in LONGEST if (text := getattr(mark, field))}
    if mark.decision:
        record["decision"] = mark.decision._asdict()
    if mark.among is not None:
        sample = np.concatenate([mark.among, mark.among_away]).astype(np.int64)
        record["sample"] = samples.setdefault(sample.tobytes(), len(samples))
    return record | {"rows": mark.rows.tolist()} | ({"away": mark.away.tolist()} if len(mark.away) else {})


def _encoded(sheet: Sheet, samples: dict[bytes, int], **parts: Any) -> bytes:
    prints = sheet.prints
    hashes = [
        {"of": recipe, "hashes": _base64(own.astype("<u8").view("u1").reshape(-1, 8)[:, :BYTES].tobytes())}
        for recipe, own in prints.hashes.items()
    ]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "source": sheet.source,
        "total_rows": sheet.total,
        "keys": sheet.keys,
        "earlier_keys": sheet.earlier_keys,
        **parts,
        "samples": [np.frombuffer(sample, np.int64).tolist() for sample in samples],
        "known_rows": _base64(zlib.compress(np.packbits(np.bincount(prints.rows)).tobytes())),
        "fingerprints": hashes,
    }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def _sheet(document: dict[str, Any]) -> Sheet:
    total = int(document["total_rows"])
    _require(0 < total < _MOST_ROWS)
    samples = [np.split(rows, [np.searchsorted(rows, total)]) for rows in map(_rows, document["samples"])]

    def mark(record: dict[str, Any]) -> Mark:
        rows, away = _rows(record["rows"]), _rows(record.get("away", []))
        among, among_away = samples[record["sample"]] if "sample" in record else (None, NO_ROWS)
        name, note, tag = (_text(record.get(field, "")) for field in ("name", "note", "tag"))
        decided = record.get("decision")
        decision = Decision(*(_text(decided[field]) for field in Decision._fields)) if decided else None
        _require(sum(map(bool, (tag, name or note, decision))) == 1)
        _require(among is None or bool(np.isin(rows, among).all()))
        _require(len(rows) + len(away) > 0 and rows.max(initial=0) < total <= away.min(initial=total))
        return Mark(rows, name, note, tag, among, away, among_away, decision)

    steps = [
        Step(
            _text(step["what"]),
            tuple((int(one["place"]), mark(one)) for one in step["removed"]),
            int(step["added"]),
        )
        for step in document.get("undo", [])
    ]
    names = Names(tuple(map(mark, document["marks"])), tuple(steps), _text(document.get("revision", "")))
    keys, earlier = (tuple(map(_text, document.get(part, []))) for part in ("keys", "earlier_keys"))
    return Sheet(names, _text(document["source"]), total, keys, earlier, _fingerprints(document))


def _fingerprints(document: dict[str, Any]) -> Fingerprints:
    if "known_rows" not in document:
        return Fingerprints()
    bits = zlib.decompressobj().decompress(base64.b64decode(document["known_rows"]), _MOST_ROWS // 8)
    rows, hashes = np.flatnonzero(np.unpackbits(np.frombuffer(bits, "u1"))), {}
    for one in document["fingerprints"]:
        short = np.frombuffer(base64.b64decode(one["hashes"]), "u1").reshape(len(rows), BYTES)
        recipe = (_text(one["of"][0]), *map(_text, one["of"][1:]))
        hashes[recipe] = np.pad(short, ((0, 0), (0, 8 - BYTES))).view("<u8")[:, 0]
    return Fingerprints(rows, hashes)


def _rows(values: Any) -> Ints:
    if values == []:
        return NO_ROWS
    rows = np.array(values)
    _require(rows.ndim == 1 and rows.dtype.kind == "i" and 0 <= rows.min() <= rows.max() < _MOST_ROWS)
    return np.unique(rows).astype(np.int64)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _text(value: Any) -> str:
    return value.encode(errors="replace").decode()


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


@contextmanager
def _checked() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
        zlib.error,
    ) as error:
        raise Damaged("This is not a file of Reseed's names, or it is damaged.") from error
