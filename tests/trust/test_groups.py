"""The one tree over every row, and its levels."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import random_array
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import reseed
from reseed.errors import InputError
from reseed.trust.rule import RULE
from reseed.trust.tree.hierarchy import pieces
from reseed.trust.tree.linkage import average_linkage
from reseed.trust.verdict import called

SMALL = {"perplexities": (8, 25), "seeds": 2, "metric": "euclidean"}


def study_of(vectors):
    return reseed.audit(np.asarray(vectors, "f4"), **SMALL)._study


def blobs(sizes, apart=14):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    return apart * np.eye(len(sizes))[groups] + np.random.default_rng(0).normal(
        size=(len(groups), len(sizes))
    )


def numbers(groups):
    """Each row's group. Every row must be in just one."""
    rows = np.concatenate([one.members for one in groups])
    assert np.array_equal(np.sort(rows), np.arange(len(rows)))
    return np.repeat(np.arange(len(groups)), [len(one.members) for one in groups])[rows.argsort()]


@pytest.fixture(scope="module")
def mixed():
    """Four blobs, and a long cloud without gaps."""
    cloud = np.random.default_rng(1).normal(size=(240, 4)) * [6, 2, 1, 1] - 25
    return study_of(np.vstack([blobs([60, 40, 30, 15]), cloud]))


@pytest.mark.parametrize("seed", range(3))
def test_linkage_on_a_sparse_graph_is_average_linkage(seed):
    graph = random_array((150, 150), density=0.06, format="csr", dtype="f4", rng=seed)
    graph += graph.T
    expected = linkage(squareform(10 - graph.toarray().astype(float), checks=False), "average")
    joins = average_linkage(graph)
    for count in (2, 9, 60):
        ours = pieces(150, *joins[: 150 - count].T)
        assert adjusted_rand_score(ours, fcluster(expected, count, "maxclust")) == 1


def test_levels_hold_every_row_nest_and_never_cut_across_a_listed_cluster(mixed):
    counts = sorted({1, 2, 7, 60, *mixed.levels()})
    levels = [numbers(mixed.groups(count)) for count in counts]
    assert [level.max() + 1 for level in levels] == counts
    assert len(mixed.groups()) == mixed.first_level() in mixed.levels()
    for coarse, fine in pairwise(levels):
        assert len(set(zip(coarse, fine, strict=True))) == fine.max() + 1
    for level in levels:
        for cluster in mixed.consensus():
            touched = np.unique(level[cluster.members])
            assert len(touched) == 1 or np.isin(level, touched).sum() == len(cluster.members)


def test_spans_tile_the_leaves(mixed):
    spans = sorted(one.span for one in mixed.groups(9))
    assert (spans[0][0], spans[-1][1]) == (0, 1)
    assert all(left[1] == right[0] for left, right in pairwise(spans))


def test_a_group_has_the_outermost_trusted_clusters_that_it_hides_as_parts(mixed):
    (whole,) = mixed.groups(1)
    assert list(whole.parts) == [one for one in mixed.consensus() if one.trusted and not one.depth]
    assert all(not one.parts for one in mixed.groups(5))


def test_a_verdict_names_a_group_of_its_level_and_the_contrast_agrees(mixed):
    groups, touching = mixed.groups(9), 0
    for one in groups:
        (other,) = (other for other in groups if np.array_equal(other.members, one.neighbor.members))
        assert other is not one and one.neighbor.name == other.name
        assert mixed.judge(one.members, None).kind == one.kind
        if f"no clear gap between this and “{other.name}”" in one.sentence:
            touching += 1
            assert not mixed.contrast(one.members, other.members).distinct
        elif one.trusted:
            assert mixed.contrast(one.members, other.members).distinct
    assert touching >= 2


def test_a_new_name_is_used_wherever_the_group_is_spoken_of(mixed):
    groups = mixed.groups(5)
    first, old = groups[0], groups[0].neighbor.name
    (other,) = (one for one in groups if one.name == old)
    renamed = called(groups, {other: "Mine"})
    assert "“Mine”" in renamed[0].sentence and old not in renamed[0].sentence
    assert renamed[groups.index(other)].name == "Mine"
    assert "“a” from “b”" in replace(mixed.contrast(first.members, other.members), names=("a", "b")).sentence


@pytest.mark.parametrize("count", [0, -1, 386, 2.5, "3", True])
def test_a_bad_count_is_refused(mixed, count):
    with pytest.raises(InputError, match="number of groups must be a whole number from 1 to 385"):
        mixed.groups(count)


@pytest.mark.parametrize("sizes", [[200, 20, 12], [25] * 11])
def test_the_first_level_of_clear_clusters_is_those_clusters(sizes):
    groups = study_of(blobs(sizes)).groups()
    assert [len(one.members) for one in groups if one.trusted] == sizes and len(groups) == len(sizes)


def test_thirty_clear_clusters_are_the_next_level():
    study = study_of(blobs([12] * 30, apart=40))
    assert study.first_level() <= 25 and 30 in study.levels()


def test_no_level_of_noise_has_a_trusted_group():
    study = study_of(np.random.default_rng(0).normal(size=(300, 10)))
    assert 8 <= study.first_level() <= 25
    assert not any(one.trusted or one.parts for count in study.levels() for one in study.groups(count))


def test_copies_stay_together_until_nothing_else_is_left_to_divide():
    study = study_of(np.tile(blobs([15, 15, 15]), (4, 1)))
    for count in (3, 20, 45):
        assert (np.diff(numbers(study.groups(count)).reshape(4, 45), axis=0) == 0).all()
    assert numbers(study.groups(180)).max() == 179


@pytest.mark.slow
def test_a_few_far_rows_do_not_make_a_distinct_group_of_a_level_unsupported():
    """The tree must put them somewhere. In the digits, four rows are given to the fives."""
    groups = reseed.audit("digits").groups()
    left_over = [len(group.members) - len(part.members) for group in groups for part in group.parts]
    assert min(left_over) >= RULE.smallest
