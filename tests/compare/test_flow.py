from types import SimpleNamespace

import numpy as np

from reseed.compare.flow import bands, untangle
from reseed.trust.owners import LOOSE, owners


def test_a_point_belongs_to_its_smallest_trusted_cluster_or_else_its_smallest():
    members = [np.arange(6), np.arange(2), np.arange(2, 4), np.arange(6, 9), np.arange(6, 8)]
    found = owners([SimpleNamespace(members=rows, trusted=i < 2) for i, rows in enumerate(members)], 10)
    assert found.tolist() == [1, 1, 0, 0, 0, 0, 4, 4, 3, LOOSE]


def test_bands_count_every_point_once():
    left, right = np.array([0, 0, 0, 1, LOOSE]), np.array([0, 0, 1, 1, 1])
    assert bands(left, right) == [(LOOSE, 1, 1), (0, 0, 2), (0, 1, 1), (1, 1, 1)]


def test_clusters_that_merge_are_drawn_side_by_side():
    fine, coarse = np.repeat([0, 1, 2, 3, LOOSE], 5), np.repeat([1, 0, 1, 0, LOOSE], 5)
    left, right = untangle([fine, coarse])
    assert sorted(left) == [0, 1, 2, 3]
    places = [right.index(coarse[fine == owner][0]) for owner in left]
    assert places == sorted(places)


def test_a_map_may_have_no_clusters():
    assert untangle([np.full(4, LOOSE), np.array([0, 0, 1, 1])]) == [[], [0, 1]]
