"""One small space, and ways to write it down."""

import io
import zipfile

import numpy as np
import pandas as pd

WORDS = ["otter", "crème", "007", "nan", "</s>", "NA", "heron", "plum", "anvil", "fig", "lynx", "rasp"]
GROUPS = ["animal", "fruit", "tool"] * 4
VECTORS = np.random.default_rng(0).normal(size=(12, 4)).round(4)
NAMES = ["a", "b", "c", "d"]


def frame():
    return pd.DataFrame({"word": WORDS, **dict(zip(NAMES, VECTORS.T, strict=True)), "group": GROUPS})


def records():
    rows = zip(WORDS, GROUPS, VECTORS.tolist(), strict=True)
    return [{"word": word, "group": group, "embedding": vector} for word, group, vector in rows]


def glove(words=WORDS, vectors=VECTORS):
    rows = zip(words, vectors, strict=True)
    return "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in rows)


def word2vec_binary(words=WORDS, vectors=VECTORS, end=b"\n"):
    rows = zip(words, vectors.astype("<f4"), strict=True)
    return b"%d %d\n" % vectors.shape + b"".join(w.encode() + b" " + v.tobytes() + end for w, v in rows)


def saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


def npy(array=VECTORS):
    return saved(lambda buffer: np.save(buffer, array))


def zipped(members):
    def save(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(save)


def assert_example(space, labels=WORDS):
    assert space.vectors.dtype == np.float32
    np.testing.assert_allclose(space.vectors, VECTORS, atol=1e-6)
    assert space.labels == labels
    assert len(space.metadata) == len(WORDS)
