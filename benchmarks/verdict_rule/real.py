"""Data with the grain of real data: messages through a real sentence model, and real digits drawn again."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter, map_coordinates
from sklearn.datasets import load_digits

import reseed
from reseed.prepare.text.sentences import embed_texts
from verdict_rule.shapes import Points, between, unit, whole

WORDINGS = 90
"""Of each kind of request."""
OPENINGS = "Hi,|Hello there.|Quick question:|Help!|Sorry to bother you, but|Good morning.|Urgent:|So,"
CLOSINGS = (
    "please|, thanks|. Can you help?|. What should I do?|. I have asked twice already.|. It is important.|"
    ". I looked on the website and found nothing.|. Why is that?|. How long will it take?|. I am new here."
)
SALADS = 3_000
SIDE = 18
"""Of a digit's picture, in pixels."""


def _worded(rng: Generator, request: str) -> str:
    wording = rng.choice(request.split("; "))
    return re.sub(r"\{(.*?)\}", lambda choices: rng.choice(choices[1].split("|")), wording).strip()


@cache
def _messages() -> tuple[Points, np.ndarray, np.ndarray]:
    """Each message's vector, kind and help desk. Some say a thing twice, and some bring up another."""
    text = re.sub(r"#.*\n", "", Path(__file__).with_name("messages.txt").read_text("utf-8"))
    desks = [block.splitlines() for block in text.split("\n\n")]
    rng, found = np.random.default_rng(0), {}
    for kind, (desk, request) in enumerate((at, one) for at, own in enumerate(desks) for one in own):
        for _ in range(WORDINGS):
            said, chance = _worded(rng, request), rng.random()
            if chance < 0.55:
                said += ". " + _worded(rng, request if chance < 0.4 else rng.choice(desks[desk]))
            opening, closing = (rng.choice(each.split("|")) for each in (OPENINGS, CLOSINGS))
            found[f"{opening * (rng.random() < 0.25)} {said} {closing * (rng.random() < 0.35)}"] = kind, desk
    kinds, places = np.transpose(list(found.values()))
    return embed_texts(list(found), "english").vectors, kinds, places


def messages(rng: Generator, n: int) -> tuple[Points, np.ndarray]:
    """Those of a few help desks, and their kinds."""
    vectors, kinds, desks = _messages()
    each = whole(rng, 20, 60)
    chosen = rng.permutation(desks.max() + 1)[: max(1, round(n / (9 * each)))]
    shares = np.minimum(each / WORDINGS * rng.lognormal(0, rng.uniform(0, 0.4), kinds.max() + 1), 1)
    rows = rng.permutation(np.flatnonzero(np.isin(desks, chosen) & (rng.random(len(kinds)) < shares[kinds])))
    return vectors[rows], kinds[rows]


@cache
def _salads() -> Points:
    rng, words = np.random.default_rng(0), np.array(reseed.load("words").labels)
    texts = [" ".join(rng.choice(words[100:], rng.integers(6, 14))) for _ in range(SALADS)]
    return embed_texts(texts, "english").vectors


def word_salad(rng: Generator, n: int) -> Points:
    """Lines of words picked at random, which are about nothing."""
    return rng.permutation(_salads())[:n]


def like_messages(rng: Generator, n: int) -> Points:
    """Normal noise that varies as the messages do."""
    centred = unit(rng.permutation(_messages()[0])[: whole(rng, 30, 1_000)])
    return rng.normal(size=(n, len(centred))) @ centred / np.sqrt(len(centred))


def redrawn(rng: Generator, pictures: Points, slack: float) -> Points:
    """Pictures of 8 by 8 pixels, larger and with thinner strokes, each slanted, stretched and bent anew."""
    n, grid = len(pictures), np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    turns = np.eye(2) + slack * rng.normal(size=(n, 2, 2)) * [[0.5, 1], [1.5, 1]]
    bends = gaussian_filter(rng.normal(size=(n, 2, SIDE, SIDE)), (0, 0, 3, 3))
    places = 3.5 + 4.2 * (np.einsum("nij,jyx->niyx", turns, grid) + 0.6 * slack * bends / bends.std())
    larger = [
        map_coordinates(one, at, order=1, mode="grid-constant")
        for one, at in zip(pictures, places, strict=True)
    ]
    return (np.reshape(larger, (n, -1)) / 8 - rng.normal(0.55, 0.12, (n, 1))).clip(0, 1)


def digits(rng: Generator, n: int) -> tuple[Points, np.ndarray]:
    """Some of scikit-learn's handwritten digits, as if written less neatly."""
    real = load_digits()
    rows = rng.permutation(np.flatnonzero(np.isin(real.target, rng.permutation(10)[: rng.integers(3, 11)])))
    rows = rows[: max(2 * n, 400)]
    return redrawn(rng, real.images[rows], between(rng, 0.06, 0.16)), real.target[rows]


def one_digit(rng: Generator, n: int) -> Points:
    """The same picture again and again, which has no kinds."""
    return redrawn(rng, rng.choice(load_digits().images)[None].repeat(n, axis=0), between(rng, 0.05, 0.25))
