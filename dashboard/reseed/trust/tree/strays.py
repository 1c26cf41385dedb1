"""Find a part of a selection that lies somewhere else. Overlap alone misses one that is small."""

import numpy as np

from reseed._util.arrays import Ints
from reseed.trust.measures.points import Distinct
from reseed.trust.rule import RULE
from reseed.trust.tree.forest import Forest, Match
from reseed.trust.tree.hierarchy import pieces

LEAST_POINTS, LEAST_SHARE = 3, 0.02
"""Fewer points, or a smaller share of the selection, are a slip of the lasso."""
LOOSE_TIES = 0.1
"""A distant part has under this share of its neighbours in the rest of the selection."""


def distant_part(space: Distinct, forest: Forest, match: Match, members: Ints) -> Ints:
    """The members that most maps put elsewhere, and that keep each other's company and not the rest's."""
    votes = forest.holds(match, members).sum(axis=0)
    left_out = 2 * votes < votes.max()
    least = max(LEAST_POINTS, LEAST_SHARE * len(members))
    if np.count_nonzero(left_out) < least or len(away := space.points_of(members[left_out])) < least:
        return members[:0]
    lists = space.neighbors[away, : RULE.neighbors]
    is_away, is_main = np.zeros((2, len(space.points)), bool)
    is_away[away] = is_main[space.of_row[members[~left_out]]] = True
    rows, columns = is_away[lists].nonzero()
    piece = pieces(len(away), rows, away.searchsorted(lists[rows, columns]))
    sizes, ties = np.bincount(piece), np.bincount(piece, is_main[lists].sum(axis=1) / lists.shape[1])
    is_away[away] = ((sizes >= least) & (ties < LOOSE_TIES * sizes))[piece]
    return members[left_out & is_away[space.of_row[members]]]
