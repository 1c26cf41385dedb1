"""The rows of a group that the maps put elsewhere: strays at its edge, or a part that lies far away."""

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
MOST_STRAYS = 0.2
"""If the maps leave out more than this share of a group, they draw another group."""


def without_strays(space: Distinct, forest: Forest, members: Ints) -> tuple[Ints, Match]:
    """The members that most maps draw together, and their match. All of them, if that gains nothing.

    The tree gives every row to some group, so a node carries the rows that waver between it and the next.
    """
    match = forest.match(members)
    better_half = match.overlaps >= np.sort(match.overlaps)[len(match.overlaps) // 2]
    votes = forest.holds(match, members)[better_half]
    kept = members[2 * votes.sum(axis=0) > len(votes)]
    if max(RULE.smallest, (1 - MOST_STRAYS) * len(members)) <= len(kept) < len(members):
        closer = forest.match(kept)
        if closer.overlaps.sum() > match.overlaps.sum() and not len(
            distant_part(space, forest, match, members)
        ):
            return kept, closer
    return members, match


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
