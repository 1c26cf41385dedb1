import tracemalloc

import numpy as np
import pandas as pd
import pytest

import reseed
from samples import blobs


def labelled(vectors, classes):
    return reseed.Space(vectors, None, pd.DataFrame({"class": classes}))


@pytest.mark.parametrize(("sizes", "dimensions"), [([200] * 5, 20), ([10] * 100, 30), ([900, 70, 30], 2)])
def test_nine_in_ten_swapped_labels_are_in_the_first_three_percent(sizes, dimensions):
    vectors, truth = blobs(sizes, dimensions, apart=10 if dimensions == 2 else 2, seed=4)
    rng, given = np.random.default_rng(0), truth.copy()
    swapped = rng.choice(1_000, 20, replace=False)
    given[swapped] = (truth[swapped] + rng.integers(1, len(sizes), 20)) % len(sizes)
    ranking = labelled(vectors, given).suspects("class")
    found = ranking.head(30)[lambda table: table["row"].isin(swapped)]
    assert len(found) >= 18 and sorted(ranking["row"]) == list(range(1_000))
    assert found["suggested"].tolist() == truth[found["row"]].tolist()
    assert found["label"].tolist() == given[found["row"]].tolist()


def test_right_labels_get_no_suggestion_even_in_a_small_class():
    assert labelled(*blobs([100, 100, 4])).suspects("class")["suggested"].isna().all()


@pytest.mark.parametrize("kind", [object, "category", "string"])
def test_rows_without_a_label_neither_vote_nor_rank(kind):
    vectors, groups = blobs()
    classes = np.array(["a", "b", "c"], object)[groups]
    classes[:20], classes[20:30], classes[50] = None, "", "c"
    ranking = labelled(vectors, pd.Series(classes, dtype=kind)).suspects("class")
    assert ranking["row"].min() == 30 and ranking.iloc[0, :3].tolist() == [50, "c", "b"]


@pytest.mark.parametrize(("names", "none"), [([0, 1, 2], -1), (["a", "b", "c"], "NA")])
def test_unlabelled_rows_are_no_class(names, none):
    vectors, groups = blobs()
    classes = np.array(names)[groups].tolist()
    classes[::2], classes[51] = [none] * 60, names[2]
    assert labelled(vectors, classes).suspects("class").dropna()["row"].tolist() == [51]


def test_the_order_of_tags_does_not_count():
    vectors, groups = blobs()
    tags = [[f"topic {group}", "urgent"][:: 1 if row % 3 else -1] for row, group in enumerate(groups)]
    assert labelled(vectors, tags).suspects("class")["suggested"].isna().all()


def test_the_labels_themselves_can_be_checked():
    vectors, groups = blobs()
    assert reseed.Space(vectors, ["2", *map(str, groups[1:])]).suspects()["row"][0] == 0


@pytest.mark.parametrize(
    ("classes", "column", "cause"),
    [
        (np.arange(120) % 2, "intent", "no column “intent”. The columns are class"),
        (np.arange(120) % 2, None, "no labels"),
        (["a"] * 120, "class", "fewer than two classes"),
        (np.arange(120) / 7, "class", "120 different values"),
    ],
)
def test_a_column_that_holds_no_classes_is_refused(classes, column, cause):
    with pytest.raises(reseed.InputError, match=cause):
        labelled(blobs()[0], classes).suspects(column)


@pytest.mark.slow
def test_no_table_of_all_pairs_is_held(monkeypatch):
    monkeypatch.setattr("reseed.explain.nearest.thread_count", lambda: 1)
    space = labelled(*blobs([1_000] * 12))
    labelled(*blobs()).suspects("class")  # imports would count
    tracemalloc.start()
    space.suspects("class"), space.duplicates()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(space) ** 2  # one byte for each pair
