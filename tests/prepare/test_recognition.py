"""Which preparation each kind of data gets when nothing is set."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.decomposition import NMF, PCA

import reseed
from reseed.sources import ChoiceNeeded

RNG = np.random.default_rng(0)
WINE = datasets.load_wine(as_frame=True).data
IRIS = datasets.load_iris().data
PIXELS = datasets.load_digits().data[:300]
EMBEDDING = RNG.normal(size=(120, 8)) @ RNG.normal(size=(8, 128)) + RNG.normal(size=(120, 128))
PACKED = np.packbits(EMBEDDING > 0, axis=1)
COUNTS = RNG.poisson(RNG.lognormal(-1, 1.5, 1_200), (40, 1_200))
BARCODES = ["".join(RNG.choice(list("ACGT"), 16)) + "-1" for _ in range(40)]
NAMES = [f"{a}{b}{c}" for a in "abcdefghijk" for b in "abcdefghijk" for c in "abcdefghij"][:1_200]
DUMMIES = pd.DataFrame({"income": RNG.integers(20, 90, 300) * 1_000, "town": NAMES[:75] * 4})
PHOTO = datasets.load_sample_image("china.jpg")


def with_a_blank(values):
    values = values.astype(float)
    values[3, 1] = np.nan
    return values


KINDS = {
    "standardize": {
        "named measurements": WINE,
        "named measurements of like scales": datasets.load_iris(as_frame=True).data,
        "bare measurements": WINE.to_numpy(),
        "numbered measurements": pd.DataFrame(WINE.to_numpy()).add_prefix("V"),
        "two bare measurements": np.c_[RNG.uniform(1, 5, 99), RNG.uniform(40, 100, 99)],
        "signed measurements": (EMBEDDING[:, :5] + 3) * [0.01, 1, 500, 0.1, 20],
        "bare measurements of like scales": IRIS,
        "oxides of like spreads, and an index that hardly varies": RNG.normal(
            [1.515, 13, 3, 2, 72, 3, 9, 4], [0.003, 0.8, 0.9, 0.5, 0.8, 0.6, 1.4, 0.5], (99, 8)
        ).round(2),
        "bare scores": RNG.integers(1, 11, (99, 9)),
        "rounded signed measurements": ((EMBEDDING[:, :5] + 3) * [0.2, 1, 5, 1, 1]).round(1),
        "a count among a hundred fractions": np.c_[
            RNG.integers(1, 57, 99), RNG.beta(2, 5, (99, 100)).round(2)
        ],
        "an income among dummies": pd.get_dummies(DUMMIES, dtype=int),
        "scores with a blank": with_a_blank(RNG.uniform(1, 5, (50, 9))),
    },
    "none": {
        "an embedding": EMBEDDING,
        "an embedding with a blank": with_a_blank(EMBEDDING[:, :10]),
        "an embedding with rogue dimensions": EMBEDDING * np.r_[[1] * 126, 300, 80],
        "an embedding in columns": pd.DataFrame(EMBEDDING[:, :6]).add_prefix("e"),
        "a latent space with idle dimensions": (EMBEDDING[:, :10] - EMBEDDING[:, :10].mean(0))
        * ([0.002, 1] * 5),
        "activations": np.maximum(EMBEDDING, 0) * RNG.lognormal(size=128),
        "a few activations, some rare": np.maximum(EMBEDDING[:, :24] - [-2, 5.5] * 12, 0),
        "rounded activations": (np.maximum(EMBEDDING[:, :12], 0) * RNG.lognormal(size=12)).round(3),
        "topics": NMF(10, max_iter=50, tol=0.1, random_state=0).fit_transform(PIXELS)
        * np.geomspace(1, 30, 10),
        "a latent space from 0 to 1": 1 / (1 + np.exp(-EMBEDDING[:, :10])),
        "a rounded embedding": EMBEDDING[:, :10].round(2),
        "rogue dimensions at half precision": (
            EMBEDDING * np.r_[[1] * 127, 50] + np.r_[[0] * 127, 3_000]
        ).astype(np.float16),
        "principal components": PCA().fit_transform(WINE),
        "named components": pd.DataFrame(WINE.to_numpy()).add_prefix("PC"),
        "a map": pd.DataFrame(EMBEDDING[:, :2] * [1, 3], columns=["umap_x", "umap_y"]),
        "coordinates": pd.DataFrame(EMBEDDING[:, :2] * [1, 3], columns=["x", "y"]),
        "pixels": PIXELS,
        "pixels in columns": pd.DataFrame(PIXELS).add_prefix("pixel"),
        "patches of a photograph": PHOTO[:400:4, 200:232].reshape(100, -1),
        "an embedding in bytes": np.round(EMBEDDING / np.abs(EMBEDDING).max() * 127).astype(np.int8),
        "an embedding in evenly used bytes": (EMBEDDING.argsort(0).argsort(0) * 256 // 120).astype(np.uint8),
        "shares": pd.DataFrame(RNG.dirichlet([9, 1, 0.1], 50), columns=["sand", "silt", "clay"]),
        "words in short texts": pd.DataFrame(RNG.poisson(0.05, (40, 300)), columns=NAMES[:300]),
        "scaled genes": anndata.AnnData(EMBEDDING),
    },
    "counts": {
        "AnnData": anndata.AnnData(sparse.csr_matrix(COUNTS)),
        "a small panel": anndata.AnnData(COUNTS[:, :30] + 1),
        "counts per million": anndata.AnnData(COUNTS / COUNTS.sum(axis=1, keepdims=True) * 1e6),
        "logged genes": anndata.AnnData(np.log1p(COUNTS)),
        "rows of barcodes": pd.DataFrame(COUNTS[:, :80], BARCODES, NAMES[:80]),
        "a bare matrix": sparse.csr_array(COUNTS),
    },
    "bits": {
        "unsigned": PACKED,
        "signed": (PACKED.astype(int) - 128).astype(np.int8),
        "lists": pd.DataFrame({"embedding": PACKED.tolist()}),
    },
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, cases in KINDS.items() for name in cases])
def test_kinds(kind, name):
    space = reseed.load(KINDS[kind][name])
    assert space.reading.prepare == kind
    assert bool(space.preparation) == (kind != "none") == (space.prepared is not space.stored)
    assert np.isfinite(space.prepared[space.mappable]).all()


def test_bytes_that_could_be_either_are_asked_about():
    noise = RNG.integers(0, 256, (100, 32), np.uint8)
    with pytest.raises(ChoiceNeeded, match="packed bits") as asked:
        reseed.load(noise)
    widths = [
        reseed.load(noise, **{asked.value.option: one}).prepared.shape[1] for one in asked.value.choices
    ]
    assert widths == [256, 32]


@pytest.mark.parametrize("name", KINDS["bits"])
def test_unpacked_bits_are_the_embeddings_signs(name):
    np.testing.assert_array_equal(reseed.load(KINDS["bits"][name]).prepared, np.sign(EMBEDDING))


@pytest.mark.parametrize(
    ("prepare", "cause"), [("bits", "whole numbers"), ("counts", "negative"), ("scale", "no preparation")]
)
def test_a_preparation_that_cannot_apply_is_refused(prepare, cause):
    with pytest.raises(reseed.InputError, match=cause):
        reseed.load(EMBEDDING, prepare=prepare)
