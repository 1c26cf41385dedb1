"""SNE with a Gaussian kernel in the plane: t-SNE's forerunner, in its symmetric form.

See van der Maaten and Hinton, "Visualizing Data using t-SNE", JMLR, 2008, section 3.1.
"""

import numpy as np
from scipy.spatial.distance import cdist

from reseed._util.arrays import Floats
from reseed._util.imports import IMPORTING

_MOST_STEPS = 150


def sne_cost(joint: Floats, layout: Floats) -> tuple[float, Floats]:
    """The cross-entropy from P to Q, which is KL plus a constant, and its gradient."""
    squared = cdist(layout, layout, "sqeuclidean")
    weights = np.exp(-np.minimum(squared, 600))  # beyond that they would be subnormal, which is slow
    np.fill_diagonal(weights, 0)
    total = weights.sum()
    stiffness = joint - weights / total
    gradient = 4 * (stiffness.sum(axis=1)[:, None] * layout - stiffness @ layout)
    return float(np.einsum("ij,ij->", joint, squared) + np.log(total)), gradient


def fit_sne(joint: Floats, seed: int) -> Floats:
    """A map for the dense matrix P. The cost is smooth enough for L-BFGS, which needs no schedule."""

    def cost(flat: Floats) -> tuple[float, Floats]:
        value, gradient = sne_cost(joint, flat.reshape(-1, 2))
        return value, gradient.ravel()

    start = np.random.default_rng(seed).normal(0, 0.01, 2 * len(joint))
    options = {"maxiter": _MOST_STEPS, "gtol": 1e-7}
    with IMPORTING:
        from scipy.optimize import minimize

    return minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x.reshape(-1, 2)
