import numpy as np
import pandas as pd
import pytest

from reseed import InputError, Space
from reseed.space.subset import Subset, choose, default_subset

ANGLES = np.arange(100) / 100
SPACE = Space(
    np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).astype(np.float32),
    [f"w{i}" for i in range(100)],
    pd.DataFrame({"third": np.arange(100) % 3}),
)


def rows(*arguments, **options):
    return choose(SPACE, Subset(*arguments, **options)).rows.tolist()


def test_first_rows():
    assert rows("first", 3) == [0, 1, 2]
    assert rows("first", 999) == list(range(100))


def test_a_sample_follows_its_seed():
    assert rows("sample", 20, seed=1) == rows("sample", 20, seed=1) != rows("sample", 20, seed=2)
    assert len(set(rows("sample", 20))) == 20


def test_a_list_keeps_its_order_and_reports_what_is_missing():
    chosen = choose(SPACE, Subset("words", values=("w7", "W2", "nowhere", "w7")))
    assert chosen.rows.tolist() == [7, 2]
    assert "nowhere" in chosen.warnings[0]


def test_a_filter_is_sampled_only_past_the_count():
    assert rows("filter", 100, column="third", values=("1",)) == list(range(1, 100, 3))
    assert [row % 3 for row in rows("filter", 5, column="third", values=("2",))] == [2] * 5
    how = choose(SPACE, Subset("filter", 5, column="third", values=("2",))).how
    assert how == "third = 2, sampled from its 33, seed 0"


def test_a_neighbourhood_starts_with_its_word():
    assert rows("near", 3, values=("w99",)) == [99, 98, 97]


@pytest.mark.parametrize(
    "subset",
    [
        Subset("first", 0),
        Subset("words", values=("nowhere",)),
        Subset("filter", column="nothing"),
        Subset("filter", column="third", values=("9",)),
        Subset("near", values=("nowhere",)),
        Subset("other"),
    ],
)
def test_a_choice_of_nothing_is_refused(subset):
    with pytest.raises(InputError):
        choose(SPACE, subset)


def test_a_large_table_is_sampled_unless_its_common_words_come_first():
    vectors = np.zeros((6_000, 2), np.float32)
    assert default_subset(Space(vectors)) == Subset("sample", 5_000)
    assert default_subset(Space(vectors, ranked=True)) == Subset("first", 1_000)
    assert default_subset(SPACE) == Subset("first", 100)
