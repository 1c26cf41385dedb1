"""Rows and numbers as short text. `assets/state/rows.js` reads and writes rows in the same way."""

import base64
import math
from typing import Any

import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError

MOST_AS_GAPS = 200_000  # rows; a browser's address holds 2 MB, and a link may have several selections
_AS_BITS, _MOST_BIT_BYTES = ".", 2_500_000  # enough for the longest table
_SHIFTS = 7 * np.arange(5)  # five bytes hold any gap


def pack_rows(rows: Ints) -> str:
    """Rising row numbers as base64url: each gap to the row before, seven bits a byte (LEB128).

    Very many rows that lie close together are a dot and then a bit for each row, lowest bit first.
    """
    if len(rows) > MOST_AS_GAPS and rows[-1] < 8 * len(rows):
        return _AS_BITS + _as_text(np.packbits(np.bincount(rows), bitorder="little"))
    gaps: Ints = np.diff(rows, prepend=0).astype(np.int64)
    rests = gaps[:, None] >> _SHIFTS
    pieces = (rests & 127) | (128 * (rests > 127))
    return _as_text(pieces[(rests > 0) | (_SHIFTS == 0)].astype("u1"))


def _as_text(pieces: Any) -> str:
    return base64.urlsafe_b64encode(pieces).decode().rstrip("=")


def unpack_rows(text: str) -> Ints:
    as_bits, text = text.startswith(_AS_BITS), text.removeprefix(_AS_BITS)
    try:
        pieces = np.frombuffer(base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True), "u1")
    except ValueError:
        raise InputError("The selection is damaged.") from None
    if as_bits:
        if len(pieces) > _MOST_BIT_BYTES:
            raise InputError("The selection is damaged.")
        return np.flatnonzero(np.unpackbits(pieces, bitorder="little"))
    if not len(pieces):
        return np.empty(0, np.int64)
    ends = np.flatnonzero(pieces < 128)
    lengths = np.diff(ends, prepend=-1)
    if pieces[-1] > 127 or lengths.max() > len(_SHIFTS):
        raise InputError("The selection is damaged.")
    places = np.arange(len(pieces)) - np.repeat(ends - lengths + 1, lengths)
    rows = np.cumsum((pieces & 127).astype(np.int64) << _SHIFTS[places])[ends]
    return rows[np.diff(rows, prepend=-1) > 0]


def pack_numbers(values: Any, kind: str) -> str:
    return base64.b64encode(np.asarray(values).astype(kind).tobytes()).decode()


def finite(value: float | None) -> float | None:
    """JSON has no NaN or infinity."""
    return None if value is None or not math.isfinite(value) else float(value)
