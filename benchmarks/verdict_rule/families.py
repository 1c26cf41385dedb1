"""Data sets without end, with and without clusters. A set depends only on its role, family and number.

fit        cluster-free sets that the curves are fitted to
threshold  other numbers, and some more families, that set the threshold and the risks
large      more of those, of over 1,500 rows
test       yet other numbers, and yet more families, that only measure the result
groups     sets with clusters, that the curves are fitted to
recall     other numbers of the same, that only measure the result
"""

import zlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

import reseed
from verdict_rule import real, shapes
from verdict_rule.shapes import Points, between, cloud, directions, thickened, unit, whole


class Made(NamedTuple):
    vectors: Points
    metric: str
    classes: np.ndarray | None = None
    """Each row's cluster, or -1 for none."""


TOPICS = (
    "january february march april june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
    "red blue green yellow black white brown orange pink purple gray grey color colors colour",
    "france germany canada italy spain japan china india russia mexico brazil australia england ireland "
    "sweden norway poland egypt turkey greece korea denmark finland austria portugal europe",
    "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty",
    "mother father sister brother daughter son wife husband uncle parents mom dad",
    "football soccer baseball basketball tennis hockey golf rugby cricket volleyball sports sport",
    "dog cat horse cow pig sheep rabbit lion tiger wolf elephant monkey deer animal animals",
)
"""Model-labelled."""
Shape = Callable[[Generator, int, int], Points]
Family = Callable[[Generator, int], Made]


def either_metric(rng: Generator, vectors: Points) -> Made:
    """Cosine tears a thin shape where it passes the origin. That is a real gap, so such sets stand off it."""
    if rng.random() < 0.5:
        return Made(vectors, "euclidean")
    vectors = vectors - vectors.mean(axis=0)
    offset = rng.uniform(0.8, 3) * np.sqrt(vectors.var(axis=0).sum())
    return Made(vectors + offset * directions(rng, 1, vectors.shape[1]), "cosine")


def embedded(rng: Generator, hidden: Points, loudest: float = 2.0) -> Made:
    """As a model or an assay sees it: in many columns, perhaps bent, and with noise."""
    bend = between(rng, 0.4, 2) * (rng.random() < 0.7)
    if rng.random() < 0.25:
        return either_metric(rng, shapes.as_cells(rng, shapes.lifted(rng, hidden, whole(rng, 40, 400), bend)))
    signal = shapes.lifted(rng, hidden, whole(rng, 16, 400), bend)
    level = between(rng, 0.1, loudest) if rng.random() < 0.85 else 0.01
    return either_metric(rng, shapes.with_noise(rng, signal, level))


def thin(shape: Shape, rng: Generator, n: int) -> Made:
    hidden = shape(rng, n, whole(rng, 3, 30))
    return embedded(rng, thickened(rng, hidden, 0.4) if rng.random() < 0.35 else hidden)


def solid(low: int, high: int, rng: Generator, n: int) -> Made:
    return embedded(rng, cloud(rng, n, whole(rng, low, high)))


def rough(thin: bool, rng: Generator, n: int) -> Made:
    """A shape with the grain of an embedding: many directions matter, each a little less than the last."""
    if thin:
        shape = (shapes.tree, shapes.fan, shapes.curve)[rng.integers(3)]
        hidden = unit(shape(rng, n, dims := whole(rng, 3, 12)))
        hidden += between(rng, 0.1, 0.7) * unit(cloud(rng, n, dims))
    else:
        hidden = cloud(rng, n, whole(rng, 2, 12))
    if rng.random() < 0.25:
        grain = real.like_messages(rng, n)
        signal = unit(shapes.crumpled(rng, hidden, grain.shape[1]))
        return either_metric(rng, signal + between(rng, 0.3, 1.5) * grain)
    signal = shapes.crumpled(rng, hidden, whole(rng, 50, 400))
    return either_metric(rng, shapes.with_noise(rng, signal, between(rng, 0.05, 0.8)))


def folded(rng: Generator, n: int) -> Made:
    """A solid that is bent so much that only its nearest points lie straight, with little or no noise."""
    hidden, dims = unit(cloud(rng, n, whole(rng, 2, 10))), whole(rng, 30, 300)
    mixed = between(rng, 1.5, 6) * hidden @ rng.normal(size=(hidden.shape[1], dims))
    return either_metric(
        rng, shapes.with_noise(rng, np.sin(mixed + 7 * rng.random(dims)), between(rng, 0.01, 0.6))
    )


def hollow(rng: Generator, n: int) -> Made:
    return embedded(rng, shapes.shell(rng, n, whole(rng, 2, 5)))


def simplex(rng: Generator, n: int) -> Points:
    """With no weight under 1 the density has one peak, or is even."""
    count = whole(rng, 2, 12)
    return rng.dirichlet(1 + (rng.random() < 0.4) * rng.random(count), n)


def flat(rng: Generator, n: int) -> Made:
    """A drawing in a plane or a room."""
    dims, choices = 2 + int(rng.random() < 0.3), (cloud, cloud, shapes.curve, shapes.loop, shapes.fan)
    points = choices[rng.integers(len(choices))](rng, n, dims)
    return Made(thickened(rng, points), "euclidean")


def tabled(rng: Generator, hidden: Points, noise: float) -> Made:
    columns = whole(rng, max(2, min(hidden.shape[1], 5)), 30)
    signal = unit(hidden) @ rng.normal(size=(hidden.shape[1], columns))
    table = shapes.as_table(rng, signal + noise * rng.normal(size=signal.shape))
    return Made(table, "cosine" if columns > 3 and rng.random() < 0.4 else "euclidean")


def table(rng: Generator, n: int) -> Made:
    made = tabled(rng, cloud(rng, n, dims := whole(rng, 1, 8)), between(rng, 0.15, 1))
    return made if dims > 2 else made._replace(metric="euclidean")


def rounded(rng: Generator, n: int) -> Made:
    """Columns in units of their own, of which some are whole numbers."""
    dims = whole(rng, 2, 6)
    points = shapes.standardised(cloud(rng, n, dims) @ rng.normal(size=(dims, dims)))
    points *= [between(rng, 1, 15) for _ in range(dims)]
    coarse = np.arange(dims) <= rng.integers(dims)
    return Made(np.where(coarse, points.round(), points * between(rng, 0.03, 1)), "euclidean")


def spiky(rng: Generator, n: int) -> Made:
    """Independent columns that are skewed, heavy-tailed, sparse or counts, and perhaps rotated."""
    size = n, whole(rng, 8, 200)
    match rng.integers(5):
        case 0:
            points = rng.lognormal(0, rng.uniform(0.5, 1.2), size)
        case 1:
            points = rng.standard_t(between(rng, 2, 5), size)
        case 2:
            points = rng.exponential(size=size) * (
                rng.random(size) < max(between(rng, 0.02, 0.4), 5 / size[1])
            )
        case 3:
            points = rng.negative_binomial(2, rng.uniform(0.1, 0.5), size).astype(float)
        case _:
            points = rng.gamma(between(rng, 1, 3), size=size)
    if rng.random() < 0.5:
        points = points @ np.linalg.qr(rng.normal(size=(size[1], size[1])))[0]
    return Made(points, "cosine" if rng.random() < 0.6 else "euclidean")


def drift(rng: Generator, n: int) -> Made:
    """A signal that wanders, and perhaps is pulled back, measured with noise. Its rows may be shuffled."""
    dims, keep = whole(rng, 8, 200), 1 - (rng.random() < 0.5) * between(rng, 0.5, 8) / n
    path = rng.normal(size=(n, dims))
    for step in range(1, n):
        path[step] += keep * path[step - 1]
    made = either_metric(rng, shapes.with_noise(rng, unit(path) * np.sqrt(dims), between(rng, 0.03, 1.5)))
    return made._replace(vectors=rng.permutation(made.vectors)) if rng.random() < 0.4 else made


def walk(rng: Generator, n: int) -> Made:
    """A random walk in few dimensions. Noise of more than a step would turn its coils into real lumps."""
    dims = whole(rng, 2, 7)
    path = rng.normal(size=(min(n, 500), dims)).cumsum(axis=0)
    return Made(path + between(rng, 0.05, 1) * rng.normal(size=path.shape), "euclidean")


def network(rng: Generator, n: int) -> Made:
    """One cloud, through the layers of an untrained network."""
    points = unit(cloud(rng, n, whole(rng, 3, 24)))
    for _ in range(rng.integers(1, 4)):
        points = unit(
            np.logaddexp(0, 3 * points @ rng.normal(size=(points.shape[1], 96)) + rng.normal(size=96))
        )
    return either_metric(rng, points + between(rng, 0.003, 0.08) * rng.normal(size=points.shape))


def peaks(rng: Generator, n: int) -> Made:
    """Spectra with one peak, whose place, width and height vary."""
    grid, width = np.linspace(-0.2, 1.2, whole(rng, 40, 200)), between(rng, 0.04, 0.25)
    widths = width * rng.lognormal(0, rng.uniform(0, 0.3), (n, 1))
    signal = np.exp(-(((grid - shapes.along(rng, n)[:, None]) / widths) ** 2) / 2)
    signal *= rng.lognormal(0, rng.uniform(0, 0.25), (n, 1))
    return Made(
        shapes.with_noise(rng, signal, between(rng, 0.01, 0.4)), str(rng.choice(["cosine", "euclidean"]))
    )


def windows(rng: Generator, n: int) -> Made:
    """Stretches of one repeating wave, cut at random."""
    times = np.linspace(0, rng.uniform(1, 3), whole(rng, 20, 120)) + rng.random((n, 1))
    wave = sum(
        np.sin(2 * np.pi * (k * times + rng.random())) * rng.random() ** (k - 1) / k for k in (1, 2, 3)
    )
    return Made(shapes.with_noise(rng, np.asarray(wave), between(rng, 0.05, 1.2)), "euclidean")


def answers(rng: Generator, n: int) -> Made:
    """A questionnaire: a few traits behind many answers on a short scale."""
    traits = cloud(rng, n, whole(rng, 1, 5))
    leaning = shapes.with_noise(rng, shapes.lifted(rng, traits, whole(rng, 10, 60), 0), between(rng, 0.7, 2))
    return Made(shapes.standardised(leaning).round().clip(-2, 2), "euclidean")


def small(rng: Generator, n: int) -> Made:
    """Under a hundred rows."""
    choices = flat, flat, table, partial(solid, 2, 40), partial(thin, shapes.curve), partial(thin, shapes.fan)
    return choices[rng.integers(len(choices))](rng, whole(rng, 14, 99))


def plain_groups(rng: Generator, n: int) -> Made:
    """As in a textbook: a few lumps or rods, often small, that differ in a column or in one each."""
    count, dims = whole(rng, 2, 6), whole(rng, 2, 60)
    classes = np.repeat(np.arange(count), whole(rng, 6, 80) * rng.choice([1, 1, 1, 2, 4], count))
    in_a_row = count > dims or rng.random() < 0.4
    centres = np.eye(dims)[0] * np.arange(count)[:, None] if in_a_row else np.eye(count, dims) / 2**0.5
    points = rng.normal(size=(len(classes), dims))
    if rng.random() < 0.25:
        points[:, -1] *= between(rng, 2, 12)
    points += between(rng, 6, 30) * max(dims / 20, 1) ** 0.25 * centres[classes]
    return Made(
        points, "cosine" if dims > 3 and not in_a_row and rng.random() < 0.5 else "euclidean", classes
    )


def sizes_of(rng: Generator, n: int, most: int) -> np.ndarray:
    count = whole(rng, 2, max(2, min(most, n // 20)))
    return 8 + rng.multinomial(n - 8 * count, rng.dirichlet(np.full(count, between(rng, 1, 20))))


def mixture(rng: Generator, n: int, dims: int, most: int, apart: float) -> tuple[Points, np.ndarray]:
    """Lumps of many shapes. Any two lie `apart` standard deviations or more apart, along their line."""
    placed: list[Points] = []
    for size in sizes_of(rng, n, most):
        lump = unit(cloud(rng, size, dims)) @ np.linalg.qr(rng.normal(size=(dims, dims)))[0]
        lump *= rng.lognormal(0, 0.25)
        if placed:
            centres = np.array([other.mean(axis=0) for other in placed])
            spreads = np.array([np.atleast_2d(np.cov(other.T)) for other in placed])
            place, way = centres[rng.integers(len(placed))] * rng.random(), directions(rng, 1, dims)[0]
            wanted, own = apart * rng.uniform(1, 1.25), np.atleast_2d(np.cov(lump.T))
            while True:
                place = place + 0.1 * way
                lines = centres - place
                widths = np.sqrt(np.einsum("ki,kij,kj->k", lines, spreads, lines))
                widths += np.sqrt(((lines @ own) * lines).sum(axis=1))
                if ((lines**2).sum(axis=1) >= wanted * widths / 2).all():
                    break
            lump += place
        placed.append(lump)
    return np.vstack(placed), np.repeat(np.arange(len(placed)), list(map(len, placed)))


def flat_groups(rng: Generator, n: int) -> Made:
    points, classes = mixture(rng, n, 2 + int(rng.random() < 0.3), 20, between(rng, 4.2, 9))
    if rng.random() < 0.2:
        strays = rng.uniform(points.min(axis=0), points.max(axis=0), (n // 15, points.shape[1]))
        points, classes = np.vstack([points, strays]), np.r_[classes, np.full(len(strays), -1)]
    return Made(points, "euclidean", classes)


def flat_bands(rng: Generator, n: int) -> Made:
    """Arcs or rings, one inside the other, perhaps round a lump."""
    count = rng.integers(2, 4)
    classes = rng.choice(count, n, p=np.arange(1, count + 1) / (count * (count + 1) / 2))
    angle = rng.uniform(0, min(rng.uniform(2, 9), 2 * np.pi), n)
    radius = classes + rng.choice([0, 1]) + between(rng, 0.02, 0.15) * rng.normal(size=n)
    points = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)] + 0.03 * rng.normal(size=(n, 2))
    return Made(points, "euclidean", classes)


def table_groups(rng: Generator, n: int) -> Made:
    """A few species, in a small table of measurements."""
    dims = whole(rng, 2, 14)
    points, classes = mixture(rng, min(n, 500), dims, 5, between(rng, 4, 9))
    made = shapes.as_table(rng, points + 0.1 * rng.normal(size=points.shape) / np.sqrt(dims))
    return Made(made, "cosine" if dims > 3 and rng.random() < 0.4 else "euclidean", classes)


def embedded_groups(rng: Generator, n: int) -> Made:
    points, classes = mixture(rng, n, whole(rng, 4, 40), 30, between(rng, 5, 12))
    return embedded(rng, points, 1.0)._replace(classes=classes)


def round_groups(rng: Generator, n: int) -> Made:
    """Normal lumps in many dimensions, perhaps small ones in a background."""
    sizes, dims = sizes_of(rng, n, 30), whole(rng, 10, 300)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    centres = directions(rng, len(sizes), dims) * between(rng, 3.3, 7) * max(dims / 50, 1) ** 0.25
    spreads = rng.lognormal(0, 0.12, len(sizes))
    if len(sizes) > 2 and rng.random() < 0.25:
        centres[sizes.argmax()], spreads[sizes.argmax()] = 0, 1.5
        centres *= 1.5
    points = centres[classes] + spreads[classes, None] * rng.normal(size=(n, dims))
    return Made(points, str(rng.choice(["cosine", "euclidean"])), classes)


def faint_groups(rng: Generator, n: int) -> Made:
    """A few normal lumps in many dimensions, about as near as maps can still draw them apart."""
    count, dims = whole(rng, 2, 10), whole(rng, 15, 200)
    classes = rng.integers(count, size=min(max(n, 40 * count), 1_200))
    centres = directions(rng, count, dims) * between(rng, 3.6, 4.8) * max(dims / 60, 1) ** 0.25
    points = centres[classes] + rng.normal(size=(len(classes), dims))
    return Made(points, str(rng.choice(["cosine", "euclidean"])), classes)


def cell_groups(rng: Generator, n: int) -> Made:
    """A few large kinds of cell, as principal components. Each varies in a few ways. Some are doublets."""
    sizes, genes = sizes_of(rng, min(max(n, 400), 1_000), 7), whole(rng, 150, 500)
    classes, ways = np.repeat(np.arange(len(sizes)), sizes), whole(rng, 2, 8)
    signal = between(rng, 0.5, 1.2) * rng.normal(size=(len(sizes), genes))[classes]
    own = [unit(cloud(rng, size, ways)) @ rng.normal(size=(ways, genes)) for size in sizes]
    signal += between(rng, 0.25, 0.6) * np.vstack(own)
    doubled = rng.random((len(signal), 1)) < rng.uniform(0, 0.04)
    signal += doubled * rng.uniform(0.1, 0.5, doubled.shape) * (rng.permutation(signal) - signal)
    return Made(shapes.components(shapes.as_cells(rng, signal), 50), "euclidean", classes)


def padded_groups(rng: Generator, n: int) -> Made:
    """Lumps in a few columns, beside many columns of faint noise."""
    points, classes = mixture(rng, min(n, 500), whole(rng, 2, 5), 6, between(rng, 6, 14))
    columns = whole(rng, 30, 300)
    padding = between(rng, 0.1, 0.8) / columns**0.5 * rng.normal(size=(len(points), columns))
    return either_metric(rng, np.c_[points, padding])._replace(classes=classes)


def topic_groups(rng: Generator, n: int) -> Made:
    """Texts that are each mostly about one topic."""
    sizes = sizes_of(rng, n, 25)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    own = rng.beta(between(rng, 6, 20), 3, (n, 1))
    shares = own * np.eye(3 * len(sizes))[classes] + (1 - own) * rng.dirichlet(
        np.full(3 * len(sizes), 0.3), n
    )
    return Made(shapes.as_documents(rng, shares), "cosine", classes)


def phrase_groups(rng: Generator, n: int) -> Made:
    """Like embedded sentences: related themes, each varied in its own ways, with rows that lean away."""
    sizes, dims = sizes_of(rng, n, 60), whole(rng, 24, 200)
    classes, widths = (
        np.repeat(np.arange(len(sizes)), sizes),
        np.arange(1, dims + 1) ** -rng.uniform(0.2, 0.6),
    )
    widths /= np.linalg.norm(widths)
    fields = rng.normal(size=(1 + len(sizes) // 4, dims))[rng.integers(1 + len(sizes) // 4, size=len(sizes))]
    centres = between(rng, 0.6, 1.2) * (0.7 * fields + rng.normal(size=(len(sizes), dims)))
    own = [
        unit(cloud(rng, size, rank := whole(rng, 4, 16))) @ rng.normal(size=(rank, dims)) for size in sizes
    ]
    spread = np.vstack(own) + between(rng, 0.3, 0.9) * rng.normal(size=(n, dims))
    leaning = rng.beta(0.4, between(rng, 2, 8), (n, 1)) * (
        centres[rng.permutation(classes)] - centres[classes]
    )
    points = centres[classes] + leaning + spread * rng.lognormal(-0.15, 0.25, (n, 1))
    return Made((points + rng.normal(size=dims)) * widths, "cosine", classes)


def touching(rng: Generator, n: int) -> Made:
    """Lumps whose fringes meet, in a plane or in a small table."""
    if rng.random() < 0.45:
        points, classes = mixture(rng, min(n, 700), 2, 8, between(rng, 3.8, 5.2))
        return Made(points, "euclidean", classes)
    dims = whole(rng, 2, 10)
    points, classes = mixture(rng, min(n, 400), dims, 5, between(rng, 4, 6))
    return tabled(rng, points, between(rng, 0.1, 0.5))._replace(classes=classes)


def bent_groups(rng: Generator, n: int) -> Made:
    """Like pictures of things: each kind varies smoothly in a few ways, some shared, and nears others."""
    sizes, ways = sizes_of(rng, n, 12), whole(rng, 5, 14)
    dims, shared, apart = 3 * ways, rng.uniform(0.3, 0.8), between(rng, 0.55, 1)
    common, parts = rng.normal(size=(ways, dims)), []
    for size in sizes:
        axes = shared**0.5 * common + (1 - shared) ** 0.5 * rng.normal(size=(ways, dims))
        parts.append(unit(cloud(rng, size, ways)) @ axes + apart * rng.normal(size=dims))
    signal = shapes.lifted(rng, np.vstack(parts), whole(rng, 60, 300), between(rng, 0.8, 2))
    made = either_metric(rng, shapes.with_noise(rng, signal, between(rng, 0.05, 0.5)))
    return made._replace(classes=np.repeat(np.arange(len(sizes)), sizes))


def worded_groups(rng: Generator, n: int) -> Made:
    """Like short messages: each holds most of its theme's few words, and some that any theme may use."""
    count = max(3, n // whole(rng, 25, 70))
    classes, keys, others = rng.integers(count, size=n), whole(rng, 5, 12), whole(rng, 20, 80)
    words, weights = 3 * count + 10, np.arange(1, keys + 1) ** -rng.uniform(0.2, 0.6)
    usual = 1 / np.arange(3, words + 3)
    themes = np.array([rng.choice(words, keys, replace=False, p=usual / usual.sum()) for _ in range(count)])
    said = np.zeros((n, words + others))
    said[np.arange(n)[:, None], themes[classes]] = weights * (
        rng.random((n, keys)) < np.linspace(1, 0.3, keys)
    )
    said[:, words:] = rng.uniform(0.4, 0.7) * (rng.random((n, others)) < rng.uniform(1, 3) / others)
    vectors = said @ rng.normal(size=(words + others, whole(rng, 60, 300)))
    return Made(shapes.with_noise(rng, vectors, between(rng, 0.15, 0.6)), "cosine", classes)


def measured_groups(rng: Generator, n: int) -> Made:
    """Some rows and classes of the real tables that come with scikit-learn."""
    loader = (load_digits, load_digits, load_digits, load_wine, load_wine, load_iris, load_breast_cancer)
    points, classes = loader[rng.integers(len(loader))](return_X_y=True)
    rows = rng.permutation(len(points))[: max(n, len(points) // 3, 130)]
    if classes.max() > 2:
        rows = rows[np.isin(classes[rows], rng.permutation(10)[: rng.integers(4, 11)])]
    else:
        points = shapes.standardised(points)
    return Made(
        points[rows], "cosine" if points.shape[1] > 4 and rng.random() < 0.5 else "euclidean", classes[rows]
    )


def word_groups(rng: Generator, n: int) -> Made:
    """Some of the built-in words, among them most of each of a few `TOPICS`."""
    words = reseed.load("words")
    topic = {word: number for number, text in enumerate(TOPICS) for word in text.split()}
    classes = np.array([topic.get(word, -1) for word in words.labels or ()])
    others = rng.permutation(np.flatnonzero(classes[:3_000] < 0))[: min(max(n, 400), 1_500)]
    shares = np.r_[rng.uniform(0.6, 1, len(TOPICS)) * (rng.random(len(TOPICS)) < 0.7), 0]
    rows = rng.permutation(np.r_[others, np.flatnonzero(rng.random(len(classes)) < shares[classes])])
    return Made(np.asarray(words.vectors)[rows], "cosine", classes[rows])


def real_groups(make: Callable[[Generator, int], tuple[Points, np.ndarray]], rng: Generator, n: int) -> Made:
    vectors, classes = make(rng, n)
    return Made(vectors, "cosine", classes)


def thin_groups(rng: Generator, n: int) -> Made:
    """Separate paths, trees and lumps."""
    dims, sizes = whole(rng, 4, 20), sizes_of(rng, n, 6)
    choices = shapes.curve, shapes.tree, cloud, cloud
    parts = [thickened(rng, choices[rng.integers(4)](rng, size, dims), 0.6) for size in sizes]
    classes = np.repeat(np.arange(len(sizes)), sizes)
    centres = between(rng, 2, 4) * np.eye(len(sizes))[classes]
    return embedded(rng, np.c_[np.vstack(parts), centres], 1.0)._replace(classes=classes)


FITTED: dict[str, Family] = {
    "tree": partial(thin, shapes.tree),
    "fan": partial(thin, shapes.fan),
    "curve": partial(thin, shapes.curve),
    "loop": partial(thin, shapes.loop),
    "sheet": partial(solid, 2, 2),
    "solid": partial(solid, 3, 5),
    "cloud": partial(solid, 6, 40),
    "blend": lambda rng, n: embedded(rng, simplex(rng, n)),
    "topics": lambda rng, n: Made(shapes.as_documents(rng, simplex(rng, n)), "cosine"),
    "drift": drift,
    "walk": walk,
    "flat": flat,
    "table": table,
    "rounded": rounded,
    "spiky": spiky,
    "small": small,
    "rough cloud": partial(rough, False),
    "rough path": partial(rough, True),
    "folded": folded,
    "word salad": lambda rng, n: Made(real.word_salad(rng, n), "cosine"),
    "one digit": lambda rng, n: Made(real.one_digit(rng, n), "cosine"),
}
FOR_THRESHOLD: dict[str, Family] = {
    "leaves": partial(thin, shapes.leaves),
    "shell": hollow,
    "network": network,
}
FOR_TEST: dict[str, Family] = {
    "web": partial(thin, shapes.web),
    "peaks": peaks,
    "windows": windows,
    "answers": answers,
}
WITH_GROUPS: dict[str, Family] = {
    "flat groups": flat_groups,
    "table groups": table_groups,
    "embedded groups": embedded_groups,
    "round groups": round_groups,
    "faint groups": faint_groups,
    "cell groups": cell_groups,
    "padded groups": padded_groups,
    "topic groups": topic_groups,
    "phrase groups": phrase_groups,
    "thin groups": thin_groups,
    "bands": flat_bands,
    "plain groups": plain_groups,
    "words": word_groups,
    "touching": touching,
    "bent groups": bent_groups,
    "worded groups": worded_groups,
    "measured groups": measured_groups,
    "messages": partial(real_groups, real.messages),
    "digits": partial(real_groups, real.digits),
}
BRANCHING = ("tree", "fan", "leaves", "web", "rough path")
REAL = ("words", "measured groups", "messages", "digits")
"""Their classes may have clusters of their own."""
ROLES = {
    "fit": FITTED,
    "threshold": FITTED | FOR_THRESHOLD,
    "large": FITTED | FOR_THRESHOLD,
    "test": FITTED | FOR_THRESHOLD | FOR_TEST,
    "groups": WITH_GROUPS,
    "recall": WITH_GROUPS,
}
SIZES = {(100, 1_500): 0.945, (1_500, 5_000): 0.047, (5_000, 20_000): 0.008}
"""The share of the sets in each range of rows. Large sets are dear."""
LARGE = 1_500, 10_000


def draw(role: str, family: str, number: int) -> Made:
    rng = np.random.default_rng([zlib.crc32(f"{role} {family}".encode()), number])
    rows = int(between(rng, *list(SIZES)[rng.choice(len(SIZES), p=list(SIZES.values()))]))
    made = ROLES[role][family](rng, int(between(rng, *LARGE)) if role == "large" else rows)
    return made._replace(vectors=made.vectors.astype(np.float32))
