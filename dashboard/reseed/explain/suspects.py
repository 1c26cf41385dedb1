"""Rows whose neighbours in the full space disagree with their label."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from reseed._util.arrays import Floats, Ints
from reseed.errors import InputError
from reseed.explain.columns import column_named
from reseed.explain.nearest import nearest, points_of
from reseed.space import Space
from reseed.space.categories import as_classes
from reseed.space.sparse import stand_in

VOTERS = 15
_FEWEST_VOTERS = 3
_LEAST_SAY = 0.1  # of a voter whose own neighbours all disagree with it


def suspects(space: Space, column: Hashable | None = None, metric: str | None = None) -> pd.DataFrame:
    """Every row that has a label, likeliest wrong label first."""
    classes = as_classes(column_named(space, column)).cat
    title, values = "the labels" if column is None else f"“{column}”", classes.categories.astype(object)
    table = ranking(space, classes.codes.to_numpy(np.int64), title, metric)
    labels, rivals = (values.take(table[name].to_numpy()) for name in ("label", "suggested"))
    suggested = pd.Series(rivals).astype(object).where(table["score"] > 0, None)
    return table.assign(label=labels, suggested=suggested)


def ranking(space: Space, codes: Ints, title: str, metric: str | None) -> pd.DataFrame:
    """As `suspects`, in the `codes` of the classes, which are -1 for none. Every row has a best rival."""
    if (count := len(np.unique(codes[codes >= 0]))) < 2:
        raise InputError(f"There are fewer than two classes in {title}, so no neighbour can disagree.")
    if 2 * count > np.count_nonzero(codes >= 0):
        raise InputError(f"There are {count:,} different values in {title}: choose a column of classes.")
    rows = np.setdiff1d(np.flatnonzero(codes >= 0), space.unmapped)
    codes, points = codes[rows], points_of(space, metric)[rows]
    neighbors = nearest(points, VOTERS).rows
    # Nearer voters count for more, and a small class is asked for no more votes than it could give.
    ranks, voters = np.arange(neighbors.shape[1]), np.maximum(np.bincount(codes)[codes] - 1, _FEWEST_VOTERS)
    weights = (ranks < voters[:, None]) / np.sqrt(1 + ranks)
    own, _, _ = _vote(codes, neighbors, weights)
    own, rival, theirs = _vote(codes, neighbors, weights * np.maximum(own, _LEAST_SAY)[neighbors])
    table = pd.DataFrame(
        {
            "row": rows,
            "label": codes,
            "suggested": rival,
            "score": theirs - own,
            "agreement": own,
        }
    )
    order = np.lexsort((-_astray(stand_in(points), codes), -table["score"].round(6)))
    return table.iloc[order].reset_index(drop=True)


def _astray(points: Floats, codes: Ints) -> Floats:
    """Each row's distance from its class's mean, which settles equal votes."""
    belongs = csr_array((1 / np.bincount(codes)[codes], (codes, np.arange(len(codes)))), dtype=np.float32)
    return np.linalg.norm(points - (belongs @ points)[codes], axis=1)


def _vote(codes: Ints, neighbors: Ints, weights: Floats) -> tuple[Floats, Ints, Floats]:
    """Each row's share of votes for its own class, the other class with the most, and that one's share."""
    shares, said = weights / weights.sum(axis=1, keepdims=True), codes[neighbors]
    agrees = said == codes[:, None]
    places = np.repeat(np.arange(len(codes)), neighbors.shape[1]), said.ravel()
    against = csr_array(((shares * ~agrees).ravel(), places))
    rival, theirs = against.argmax(axis=1), against.max(axis=1).toarray()
    return (shares * agrees).sum(axis=1), np.ravel(rival), np.ravel(theirs)
