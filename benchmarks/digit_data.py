"""The data that the speed benchmarks run on."""

from pathlib import Path

import numpy as np
from scipy.ndimage import affine_transform
from sklearn.decomposition import PCA

from reseed._util.matrices import unit_rows

SIDE, REDUCED = 28, 100


def mnist_rows(path: Path, n: int) -> np.ndarray:
    """The first n images of an .npz of MNIST, as unit rows.

    Past the file's length, slightly turned and shifted copies are added, and all are cut to 100
    principal components.
    """
    with np.load(path) as archive:
        images = max(archive.values(), key=np.size).reshape(-1, SIDE, SIDE).astype(np.float32)
    if n <= len(images):
        return unit_rows(images[:n].reshape(n, -1))
    rng, middle = np.random.default_rng(0), np.full(2, (SIDE - 1) / 2)
    rows = np.empty((n, SIDE * SIDE), np.float32)
    for row in range(n):
        angle, shift = rng.normal(0, 0.12), rng.normal(0, 0.6, 2)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        rows[row] = affine_transform(
            images[row % len(images)], turn, middle - turn @ middle + shift, order=1
        ).ravel()
    return unit_rows(PCA(REDUCED, random_state=0).fit_transform(unit_rows(rows)))
