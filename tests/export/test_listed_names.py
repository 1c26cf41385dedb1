"""No entry of a list reads the same as one that holds it."""

import numpy as np

from reseed.names.naming import with_sizes
from reseed.present.panels.clusters import listed_name
from reseed.trust.holders import told_apart
from reseed.trust.tree.listing import outline
from reseed.trust.verdict import Cluster


def test_a_cluster_with_the_name_of_any_holder_is_called_a_part_of_it():
    sizes = [("cats", 80), ("cats", 40), ("kittens", 20), ("cats", 10)]
    clusters = [Cluster(np.arange(size), name, "", {}, {}, None, ()) for name, size in sizes]
    names = [listed_name(cluster) for cluster in outline(clusters, 100)]
    assert names == ["cats", "part of cats", "kittens", "part of cats"]


def test_a_holder_is_named_by_what_it_adds_to_its_core():
    sizes = [("cat, lion", 80), ("lion, cat", 40), ("cat, lion", 20), ("cat, lion", 10)]
    rests = {40: "dog, cat, fox", 20: "tiger", 10: "lion"}
    clusters = outline([Cluster(np.arange(size), name, "", {}, {}, None, ()) for name, size in sizes], 100)
    named = told_apart(clusters, lambda rows: rests[rows[0]])
    assert [one.name for one in named] == ["cat + dog, fox", "lion + tiger", "cat, lion", "cat, lion"]
    assert [one.parent for one in named] == [None, *named[:-1]]


def test_clusters_that_share_a_name_get_their_sizes_where_it_stands_alone():
    sizes = [("cats", 1_200), ("dogs", 40), ("cats", 20), ("cluster of 9", 9), ("cluster of 9", 9)]
    clusters = [Cluster(np.arange(size), name, "", {}, {}, None, ()) for name, size in sizes]
    names = [one.name for one in with_sizes(clusters)]
    assert names == ["cats (1,200)", "dogs", "cats (20)", "cluster of 9", "cluster of 9"]
