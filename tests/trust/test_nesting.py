from types import SimpleNamespace

import numpy as np
import pytest

from reseed.trust.tree.nesting import Nested


class Group(SimpleNamespace):
    __hash__, __eq__ = object.__hash__, object.__eq__


def group(rows, kind="distinct"):
    return Group(members=np.array(rows, np.int32), kind=kind, trusted=kind == "distinct")


def no_cores(part, whole):
    return False


def listed(*ranges, judge=group, is_core=no_cores):
    nested = Nested(1_000, judge, is_core)
    for rows in ranges:
        nested.add(group(rows))
    return sorted((one.members[0], one.members[-1] + 1) for one in nested.clusters)


@pytest.mark.parametrize(
    ("small", "expected"),
    [
        ((464, 504), [(0, 500), (464, 500)]),  # a few of its own rows move
        ((475, 515), [(0, 515), (475, 515)]),  # the large one takes it in
        ((485, 525), [(0, 485), (485, 525)]),  # or lets it go
        ((300, 700), [(0, 500)]),
    ],
)
def test_a_group_on_the_border_of_a_larger_one(small, expected):
    assert listed(range(500), range(*small)) == expected


def test_a_border_stays_if_moving_it_would_change_the_verdict():
    assert listed(range(500), range(475, 515), judge=lambda rows: group(rows, "blended")) == [(0, 500)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_trusted_cluster_replaces_its_core_whichever_comes_first(order):
    def is_core(part, whole):
        return (len(part), len(whole)) == (70, 100)

    assert listed(*[range(20), range(70), range(100)][::order], is_core=is_core) == [(0, 20), (0, 100)]


def test_any_two_listed_groups_nest_or_are_disjoint():
    rng, nested = np.random.default_rng(0), Nested(1_000, group, no_cores)
    for size in rng.choice([12, 40, 150, 400], 300):
        nested.add(group(rng.integers(1_000 - size) + np.arange(size)))
    sets = [set(one.members.tolist()) for one in nested.clusters]
    assert len(sets) > 20
    assert all(a < b or b < a or not a & b for i, a in enumerate(sets) for b in sets[:i])
