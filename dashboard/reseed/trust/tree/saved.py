"""A list of clusters as the cache holds it: each one's rows and measures. Verdicts are decided again."""

import json
import zlib
from typing import Any

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.measures.borders import Exit
from reseed.trust.measures.measure import Finding
from reseed.trust.rule import Border, Measures

Entry = tuple[Ints, Finding | None]


def packed(entries: list[Entry]) -> bytes:
    return zlib.compress(json.dumps(entries, default=lambda array: array.tolist()).encode(), 1)


def unpacked(body: bytes) -> list[Entry]:
    entries = json.loads(zlib.decompress(body))
    return [(np.array(members, np.int32), finding and _finding(*finding)) for members, finding in entries]


def _finding(measures: Any, weakest: Any, separation: float | None, chance: list[float]) -> Finding:
    (size, borders, *others), (border, *arrays) = measures, weakest
    return Finding(
        Measures(size, tuple(Border(*each) for each in borders), *others),
        Exit(Border(*border), *map(np.array, arrays)),
        separation,
        tuple(chance),
    )
