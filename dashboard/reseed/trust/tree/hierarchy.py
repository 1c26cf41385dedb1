"""The density tree of a map: single linkage under mutual reachability, as in HDBSCAN."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from reseed._util.arrays import Floats, Ints
from reseed._util.compiled import kernel

CORE_POINTS = 5
"""A point's core distance reaches this many points, itself included (HDBSCAN's `min_samples`)."""
BOX_POINTS = 16
"""The most points in a box at the bottom of the search tree."""
FAR = 1e30
"""Beyond any squared distance in a map scaled to a unit box. Kernels may not hold infinity."""


class Tree(NamedTuple):
    """Nodes 0 to n-1 are the points; each later node joins two earlier ones, and the last is the root.

    The points are laid out in a row in which every node is one stretch, its larger child first.
    """

    parent: Ints
    """The root is its own parent."""
    start: Ints
    """Where each node's stretch begins. For a point, this is its place in the row."""
    size: Ints
    height: Floats
    """The distance at which each node forms, as a share of the map's width."""

    def leaves(self) -> Ints:
        """The points in the order of their row."""
        return np.argsort(self.start[: self.size[-1]]).astype(np.int32)


def build_tree(layout: Floats) -> Tree:
    """The tree of an n x 2 or n x 3 map, in about n log n time."""
    return tree_of(*spanning_tree(layout))


def tree_of(ends: Ints, lengths: Floats) -> Tree:
    """The tree that n-1 edges make when the groups at their ends are joined, shortest edge first."""
    rising = np.argsort(lengths, kind="stable")
    n = len(ends) + 1
    parent = np.arange(2 * n - 1, dtype=np.int32)
    start, size = np.zeros_like(parent), np.ones_like(parent)
    _link(ends[rising], parent.copy(), parent, start, size)
    return Tree(parent, start, size, np.concatenate([np.zeros(n), lengths[rising]]).astype(np.float32))


def spanning_tree(layout: Floats) -> tuple[Ints, Floats]:
    """The ends and lengths of the n-1 edges of the minimum spanning tree, by Boruvka's algorithm."""
    n, dims = layout.shape
    points = np.zeros((n, 3))
    points[:, :dims] = layout - layout.min(axis=0)
    points /= points.max() or 1.0
    search = KDTree(points[:, :dims])
    order = search.indices
    points = points[order]
    core = search.query(points[:, :dims], k=[min(CORE_POINTS, n)])[0][:, 0] ** 2

    # Halving the k-d tree's order again and again gives compact boxes, numbered as in a heap.
    boxes = 1 << ((n - 1) // BOX_POINTS).bit_length()
    bounds = np.arange(boxes + 1) * n // boxes
    low, high = _over_boxes(np.minimum, points, bounds), _over_boxes(np.maximum, points, bounds)

    piece = np.arange(n, dtype=np.int32)
    ends, lengths = np.empty((n - 1, 2), np.int32), np.empty(n - 1)
    edges = 0
    while edges < n - 1:
        first, last = _over_boxes(np.minimum, piece, bounds), _over_boxes(np.maximum, piece, bounds)
        owner = np.where(first == last, first, np.int32(-1))
        shortest, exits = np.full(n, FAR), np.empty((n, 2), np.int32)
        _find_exits(points, core, piece, bounds, low, high, owner, shortest, exits, np.empty(64, np.int64))
        edges = _join_pieces(piece, shortest, exits, ends, lengths, edges)
    return order[ends].astype(np.int32), np.sqrt(lengths)


def _over_boxes(combine: np.ufunc, values: np.ndarray, bounds: Ints) -> np.ndarray:
    """The least or greatest value in every box. Box b holds boxes 2b and 2b+1; entry 0 is padding."""
    levels = [combine.reduceat(values, bounds[:-1])]
    while len(levels[0]) > 1:
        levels.insert(0, combine(levels[0][0::2], levels[0][1::2]))
    return np.concatenate([levels[0], *levels])


@kernel
def _find_exits(
    points: Floats,
    core: Floats,
    piece: Ints,
    bounds: Ints,
    low: Floats,
    high: Floats,
    owner: Ints,
    shortest: Floats,
    exits: Ints,
    stack: Ints,
) -> None:
    """Each piece's shortest edge to another piece. `owner` is the piece that fills a box, or -1."""
    boxes = bounds.size - 1
    for i in range(piece.size):
        mine = piece[i]
        stack[0] = 1
        depth = 1
        while depth > 0 and core[i] < shortest[mine]:
            depth -= 1
            box = stack[depth]
            if owner[box] == mine:
                continue
            reach = 0.0
            for c in range(3):
                reach += max(low[box, c] - points[i, c], points[i, c] - high[box, c], 0.0) ** 2
            if reach >= shortest[mine]:
                continue
            if box < boxes:
                half = 2 * box + 1
                while half < boxes:
                    half *= 2
                nearer = 2 * box + (i >= bounds[half - boxes])
                stack[depth], stack[depth + 1] = nearer ^ 1, nearer
                depth += 2
                continue
            for j in range(bounds[box - boxes], bounds[box - boxes + 1]):
                length = 0.0
                for c in range(3):
                    length += (points[i, c] - points[j, c]) ** 2
                length = max(length, core[i], core[j])
                if length < shortest[mine] and piece[j] != mine:
                    shortest[mine], exits[mine, 0], exits[mine, 1] = length, i, j


@kernel
def _root(leader: Ints, node: int) -> int:
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node


def pieces(n: int, first: Ints, second: Ints) -> Ints:
    """For each of n points, one point of its connected piece. On small graphs SciPy is far slower."""
    leader = np.arange(n, dtype=np.int32)
    _connect(leader, first.astype(np.int32), second.astype(np.int32))
    return leader


@kernel
def _connect(leader: Ints, first: Ints, second: Ints) -> None:
    for edge in range(len(first)):
        leader[_root(leader, first[edge])] = _root(leader, second[edge])
    for i in range(len(leader)):
        leader[i] = _root(leader, leader[i])


@kernel
def _join_pieces(piece: Ints, shortest: Floats, exits: Ints, ends: Ints, lengths: Floats, edges: int) -> int:
    """Add each piece's exit to the tree, unless it closes a ring of equal edges. Returns the edge count."""
    for i in range(piece.size):
        if shortest[i] < FAR:
            a, b = _root(piece, exits[i, 0]), _root(piece, exits[i, 1])
            if a != b:
                piece[a] = b
                ends[edges, 0], ends[edges, 1], lengths[edges] = exits[i, 0], exits[i, 1], shortest[i]
                edges += 1
    for i in range(piece.size):
        piece[i] = _root(piece, piece[i])
    return edges


@kernel
def _link(ends: Ints, leader: Ints, parent: Ints, start: Ints, size: Ints) -> None:
    """Merge along edges sorted by length, then lay the nodes out from the root down."""
    n = len(ends) + 1
    for edge in range(n - 1):
        a, b = _root(leader, ends[edge, 0]), _root(leader, ends[edge, 1])
        if size[a] < size[b]:
            a, b = b, a
        leader[a] = leader[b] = parent[a] = parent[b] = n + edge
        size[n + edge] = size[a] + size[b]
        start[b] = size[a]
    for node in range(2 * n - 3, -1, -1):
        start[node] += start[parent[node]]
