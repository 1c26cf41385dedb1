"""Take noise out of points before they are mapped. Verdicts never see the smoothed points."""

from collections.abc import Callable

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.aside import long_aside
from reseed._util.imports import IMPORTING
from reseed._util.matrices import Matrix, bytes_of
from reseed.errors import InputError
from reseed.maps.pca import principal_components

USUAL_WIDTH = 20
HIDDEN = 96  # units on each side of the autoencoder's bottleneck
WIDEST_INPUT = 128  # wider points reach the autoencoder as this many principal components
_ROUNDS, _BATCHES, _BATCH = 60, 20, 128  # the training takes as long for any number of points


def smoothed_width(wanted: int | None, dimensions: int) -> int:
    """How many numbers of each row pass through the smoothing."""
    width = wanted or min(USUAL_WIDTH, max(1, dimensions // 2))
    if width >= dimensions:
        raise InputError(
            f"Smoothing must keep fewer dimensions than the data's {dimensions:,}, not {width:,}."
        )
    return width


def smooth(points: Matrix, method: str, width: int, tick: Callable[[], None] = lambda: None) -> Floats:
    """Points with the distances that remain after "pca" or an "autoencoder". `tick` may raise to stop."""
    if method == "pca":
        return principal_components(points, width).layout
    return long_aside(bytes_of(points), _autoencoded, points, width, tick=tick)


def _autoencoded(points: Matrix, width: int, tick: Callable[[], None] = lambda: None) -> Floats:
    """The network's reconstructions. Its codes would not do: distances between them are arbitrary."""
    with IMPORTING:
        from sklearn.neural_network import MLPRegressor

    inputs = principal_components(points, min(WIDEST_INPUT, points.shape[1])).layout
    inputs /= inputs[:, 0].std()
    model = MLPRegressor(
        hidden_layer_sizes=(HIDDEN, width, HIDDEN),
        activation="tanh",
        batch_size=_BATCH,
        learning_rate_init=0.003,
        random_state=0,
    )
    rng = np.random.default_rng(0)
    for _ in range(_ROUNDS):
        tick()
        rows = inputs[rng.integers(len(inputs), size=_BATCHES * _BATCH)]
        model.partial_fit(rows, rows)
    return np.ascontiguousarray(model.predict(inputs), np.float32)
