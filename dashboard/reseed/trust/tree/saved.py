"""The tree and its listed nodes as the cache holds them. Verdicts are decided again from the measures."""

import json
import zlib

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.measures.measure import Finding

FORMAT = "tree 4"
"""Part of the cache's key. Change it with what is stored, how the tree is built, or what is listed."""
Entry = tuple[int, Ints, Finding | None]
"""A node, the rows that were judged for it, and their measures."""


def packed(joins: Ints, entries: list[Entry]) -> bytes:
    listed = [(node, rows.tolist(), finding and finding.packed()) for node, rows, finding in entries]
    return zlib.compress(json.dumps([joins.tolist(), listed]).encode(), 1)


def unpacked(body: bytes) -> tuple[Ints, list[Entry]]:
    joins, listed = json.loads(zlib.decompress(body))
    entries: list[Entry] = [
        (node, np.array(rows, np.int32), one and Finding.unpacked(one)) for node, rows, one in listed
    ]
    return np.array(joins, np.int32), entries
