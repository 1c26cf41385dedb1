"""Hidden shapes without a gap, and the ways in which an instrument might see them.

A shape's density has one peak, or is even along a path or surface.
"""

import numpy as np
from numpy.random import Generator

Points = np.ndarray


def between(rng: Generator, low: float, high: float) -> float:
    """Even on a log scale."""
    return float(low * (high / low) ** rng.random())


def whole(rng: Generator, low: int, high: int) -> int:
    return int(between(rng, low, high + 1))


def unit(points: Points) -> Points:
    """Centred, with a mean squared length of 1."""
    points = points - points.mean(axis=0)
    return points / np.sqrt(points.var(axis=0).sum())


def standardised(points: Points) -> Points:
    return (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-9)


def directions(rng: Generator, count: int, dims: int) -> Points:
    steps = rng.normal(size=(count, dims))
    return steps / np.linalg.norm(steps, axis=1, keepdims=True)


def cloud(rng: Generator, n: int, dims: int) -> Points:
    """One lump: normal, a box, a ball, skewed or with heavy tails, and with unequal axes."""
    size = n, dims
    match rng.integers(6):
        case 0:
            points = rng.random(size)
        case 1:
            points = directions(rng, n, dims) * rng.random((n, 1)) ** (1 / dims)
        case 2:
            points = rng.gamma(between(rng, 1, 6), size=size)
        case 3:
            freedom = between(rng, 3, 12)
            points = rng.normal(size=size) / np.sqrt(rng.chisquare(freedom, (n, 1)) / freedom)
        case _:
            points = rng.normal(size=size)
    return points * np.arange(1, dims + 1) ** -rng.uniform(0, 1.1)


def along(rng: Generator, n: int) -> Points:
    """Places from 0 to 1: even, or with one broad peak."""
    return rng.random(n) if rng.random() < 0.6 else rng.beta(rng.uniform(1, 3), rng.uniform(1, 3), n)


def _at_even_pace(path: Points, places: Points) -> Points:
    length = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
    return np.column_stack([np.interp(places * length[-1], length, column) for column in path.T])


def curve(rng: Generator, n: int, dims: int) -> Points:
    """A path whose heading drifts, with now and then a sharp corner."""
    turns = rng.normal(size=(200, dims)) * between(rng, 0.01, 0.2) / np.sqrt(dims)
    turns[rng.integers(200, size=rng.integers(3))] *= 15
    heading = directions(rng, 1, dims) + turns.cumsum(axis=0)
    path = (heading / np.linalg.norm(heading, axis=1, keepdims=True)).cumsum(axis=0)
    return _at_even_pace(path, along(rng, n))


def loop(rng: Generator, n: int, dims: int) -> Points:
    angle = np.linspace(0, 2 * np.pi, 400)[:, None] * np.arange(1, 5)
    path = np.zeros((400, dims))
    path[:, :2] = np.c_[np.cos(angle[:, 0]), rng.uniform(0.4, 1) * np.sin(angle[:, 0])]
    ripples = rng.normal(size=(6, dims)) * rng.uniform(0, 0.25) / np.sqrt(dims)
    return _at_even_pace(path + np.c_[np.cos(angle[:, 1:]), np.sin(angle[:, 1:])] @ ripples, rng.random(n))


def _on_edges(rng: Generator, n: int, starts: Points, steps: Points) -> Points:
    lengths = np.linalg.norm(steps, axis=1)
    edge = rng.choice(len(steps), n, p=lengths / lengths.sum())
    return starts[edge] + rng.random((n, 1)) * steps[edge]


def tree(rng: Generator, n: int, dims: int) -> Points:
    """Each new branch starts at the end of an earlier one, or at the root."""
    count = whole(rng, 3, 12)
    steps = directions(rng, count, dims) * rng.uniform(0.4, 1, (count, 1))
    nodes = [np.zeros(dims)]
    for step in steps:
        nodes.append(nodes[rng.integers(len(nodes))] + step)
    return _on_edges(rng, n, np.array(nodes[1:]) - steps, steps)


def fan(rng: Generator, n: int, dims: int) -> Points:
    """Several fates from one origin."""
    count = whole(rng, 2, 9)
    steps = directions(rng, count, dims) * rng.uniform(0.6, 1, (count, 1))
    return _on_edges(rng, n, np.zeros_like(steps), steps)


def web(rng: Generator, n: int, dims: int) -> Points:
    """Paths between a few stations, which part and meet again."""
    stations = rng.normal(size=(whole(rng, 3, 7), dims))
    first = np.r_[np.arange(len(stations)), 0]
    second = np.r_[np.roll(np.arange(len(stations)), 1), len(stations) // 2]
    return _on_edges(rng, n, stations[first], stations[second] - stations[first])


def leaves(rng: Generator, n: int, dims: int) -> Points:
    """Sheets that share one edge, like the pages of a book."""
    return np.c_[fan(rng, n, dims), between(rng, 0.2, 1.5) * rng.random(n)]


def shell(rng: Generator, n: int, dims: int) -> Points:
    """The surface of a ball, a cap of it, or a tube."""
    points = directions(rng, n, dims)
    if rng.random() < 0.4:
        points[:, 0] = abs(points[:, 0])
    return points if dims > 2 else np.c_[points, between(rng, 0.5, 8) * rng.random(n)]


def thickened(rng: Generator, points: Points, most: float = 0.25) -> Points:
    return unit(points) + between(rng, 0.01, most) * rng.normal(size=points.shape) / np.sqrt(points.shape[1])


def lifted(rng: Generator, hidden: Points, dims: int, bend: float) -> Points:
    """In `dims` columns of mean variance 1. With a `bend` of 0 the map is linear; at 2 it folds a lot."""
    mixed = unit(hidden) @ rng.normal(size=(hidden.shape[1], dims))
    if bend:
        match rng.integers(4):
            case 0:
                mixed = np.maximum(mixed + rng.normal(size=dims) / bend, 0)
            case 1:
                mixed = np.tanh(0.6 * bend * mixed + rng.normal(size=dims))
            case _:
                mixed = np.sin(bend * mixed + 2 * np.pi * rng.random(dims))
    return unit(mixed) * np.sqrt(dims)


def crumpled(rng: Generator, hidden: Points, dims: int) -> Points:
    """Bent at every scale, the finer bends the fainter, as a trained network bends its input."""
    pitches = 0.4 * between(rng, 6, 40) ** rng.random(dims)
    waves = np.sin(pitches * (unit(hidden) @ rng.normal(size=(hidden.shape[1], dims))) + 7 * rng.random(dims))
    waves *= pitches ** -rng.uniform(0.1, 0.9)
    return unit(waves @ np.linalg.qr(rng.normal(size=(dims, dims)))[0]) * np.sqrt(dims)


def with_noise(rng: Generator, signal: Points, level: float) -> Points:
    """Noise of about `level` in each column: even, unequal by column or by row, or with heavy tails."""
    noise = rng.normal(size=signal.shape)
    match rng.integers(6):
        case 0 | 1:
            noise *= np.arange(1, signal.shape[1] + 1) ** -rng.uniform(0.2, 0.8)
        case 2:
            noise *= rng.lognormal(0, 0.25, (len(signal), 1))
        case 3:
            noise = rng.standard_t(5, signal.shape)
    return signal + level * noise / noise.std()


def components(points: Points, count: int) -> Points:
    points = points - points.mean(axis=0)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1][:, :count]


def as_cells(rng: Generator, signal: Points) -> Points:
    """Overdispersed counts with unequal totals, prepared as single cells usually are."""
    means = np.exp(rng.uniform(0.3, 1) * signal.clip(-4, 4) + rng.normal(0, 1, signal.shape[1]))
    means *= between(rng, 0.5, 15) * rng.lognormal(0, rng.uniform(0, 0.35), (len(signal), 1))
    shape = between(rng, 2, 30)
    counts = rng.poisson(means * rng.gamma(shape, 1 / shape, means.shape))
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    logs = np.log1p(counts * np.median(totals) / totals)
    return components(logs, 50) if rng.random() < 0.5 else logs


def as_table(rng: Generator, points: Points) -> Points:
    """Measurements in a spreadsheet: some columns skewed and some rounded, then all standardised."""
    table = standardised(points)
    for column in table.T:
        if rng.random() < 0.3:
            column[:] = standardised(np.exp(rng.uniform(0.1, 0.5) * column.clip(-5, 5)))
        if rng.random() < 0.4:
            step = between(rng, 0.03, 0.6)
            column[:] = np.round(column / step)
    return standardised(table)


def as_documents(rng: Generator, shares: Points) -> Points:
    """Texts that blend topics in the given shares, as word counts, weighted counts or dense vectors."""
    words, length = whole(rng, 100, 500), between(rng, 25, 400)
    topics = rng.dirichlet(np.full(words, between(rng, 0.03, 0.6)), shares.shape[1])
    counts = rng.poisson(length * rng.lognormal(0, 0.2, (len(shares), 1)) * shares @ topics).astype(float)
    match rng.integers(4):
        case 0:
            return counts
        case 1:
            return np.sqrt(counts)
        case 2:
            return np.log1p(counts) * np.log((1 + len(counts)) / (1 + (counts > 0).sum(axis=0)))
    return counts @ rng.normal(size=(words, whole(rng, 30, 200)))
