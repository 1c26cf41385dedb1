"""Every point's nearest others, from one pass over all pairs that takes each dot product once."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel

SAME = 1e-12
"""A squared distance under this share of a squared length is rounding noise between equal rows."""
_TILE = 512  # rows and columns; their products stay in the processor's cache
_LOW_BITS = 0xFFFFFFFF
_ONE = np.uint64(1)  # numba indexes faster with numbers that cannot be negative


def nearest_keys(
    square: Floats, products: Callable[[slice, slice], Floats], k: int, threads: int, tick: Callable[[], None]
) -> Ints:
    """For each point, the k smallest keys of its pairs, in no order. `square` has the squared lengths.

    A key's high half is the bits of the squared distance in float32, and its low half is how many rows later
    the other point comes, modulo 2^32. No two keys of a point are equal, so the order of the tiles, and the
    number of threads, cannot change the result.
    """
    heaps = np.full((len(square), k), np.iinfo(np.int64).max)
    limits = np.full(len(square), np.iinfo(np.int32).max, np.int32)
    blocks = [slice(first, first + _TILE) for first in range(0, len(square), _TILE)]
    locks = [threading.Lock() for _ in blocks]

    def column(b: int) -> None:
        squared, near = np.empty(_TILE, np.float32), np.empty(_TILE, np.int64)
        scratch = squared, squared.view(np.int32), near
        for a in range(b + 1):
            tick()
            tile = np.ascontiguousarray(products(blocks[a], blocks[b]))
            with locks[a], locks[b] if b > a else nullcontext():
                _offer(tile, a * _TILE, b * _TILE, square, heaps, limits, scratch)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(column, range(len(blocks))))
    return heaps


@kernel
def _offer(
    tile: Floats,
    top: int,
    left: int,
    square: Floats,
    heaps: Ints,
    limits: Ints,
    scratch: tuple[Floats, Ints, Ints],
) -> None:
    """Offer each pair above the diagonal to both its points. `limits` has the distance at each heap's top."""
    squared, bits, near = scratch
    width = tile.shape[1]
    their_squares, their_limits = square[left : left + width], limits[left : left + width]
    for i in range(len(tile)):
        row, products = top + i, tile[i]
        own_square, own_limit, count = square[row], limits[row], np.uint64(0)
        for j in range(width):
            value = their_squares[j] - 2 * products[j] + own_square
            squared[j] = value if value > SAME * own_square else 0
        for k in range(np.uint64(max(0, row + 1 - left)), np.uint64(width)):
            near[count] = k  # kept only if it is near, because a branch here is unpredictable
            count += np.uint64(bits[k] <= max(own_limit, their_limits[k]))
        for place in range(count):
            distance, column = np.int64(bits[near[place]]), left + near[place]
            for point, other in ((row, column), (column, row)):
                if distance <= limits[point]:
                    _replace_top(heaps, np.uint64(point), distance << 32 | (other - point) & _LOW_BITS)
                    limits[point] = heaps[point, 0] >> 32


@kernel
def _replace_top(heaps: Ints, point: np.uint64, key: np.int64) -> None:
    """Put the key in place of the largest one of a binary heap, if it is smaller."""
    if key >= heaps[point, 0]:
        return
    place, last = np.uint64(0), np.uint64(heaps.shape[1] - 1)
    while place + place < last:
        child = place + place + _ONE
        one, other = heaps[point, child], heaps[point, min(child + _ONE, last)]
        if max(one, other) <= key:
            break
        heaps[point, place], place = max(one, other), child + np.uint64(other > one)
    heaps[point, place] = key
