"""Groups against a column's values, ranges and periods."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.explain.breakdown import bins_of, counts_of, trend_of, trends_of
from samples import blobs


def cut(values, name="x", period=None, **options):
    bins = bins_of(pd.Series(values, name=name, **options), period)
    return dict(zip(bins.names, np.bincount(bins.codes).tolist(), strict=True))


@pytest.mark.parametrize(
    ("start", "end", "step", "first", "count"),
    [
        ("2024-06-01", "2024-10-31", "D", "2024-06", 5),
        ("2024-06-05", "2024-07-14", "D", "2024-06-03", 6),
        ("2024-06-05", "2024-06-12 23:00", "h", "2024-06-05", 8),
        ("2024-06-05 09:30", "2024-06-05 17:00", "min", "2024-06-05 09:00", 9),
        ("2019-02-01", "2023-12-31", "D", "2019-Q1", 20),
        ("2019-01-01", "2023-01-01", "YS", "2019", 5),
        ("1951-03-01", "2020-01-01", "MS", "1950s", 8),
    ],
)
def test_periods_suit_the_span_of_the_dates(start, end, step, first, count):
    found = cut(dates := pd.date_range(start, end, freq=step))
    assert (next(iter(found)), len(found), sum(found.values())) == (first, count, len(dates))


def test_an_empty_month_is_listed_and_a_far_date_stands_alone():
    dates = [*pd.date_range("2024-01-01", "2024-02-29"), *pd.date_range("2024-04-01", "2024-04-30")]
    found = cut(pd.to_datetime([*dates, pd.Timestamp("1970-01-01"), None]))
    assert found == {"1970-01": 1, "2024-01": 31, "2024-02": 29, "2024-03": 0, "2024-04": 30, "(missing)": 1}


def test_dates_go_by_their_own_clock_and_years_are_dates():
    late = pd.to_datetime(["2024-06-30 23:30"]).tz_localize("America/New_York")
    assert cut(late, period="month") == {"2024-06": 1}
    assert cut([2007, 2009, 2009], "year") == {"2007": 1, "2008": 0, "2009": 2}


@pytest.mark.parametrize("spread", [1e-4, 1, 1e7])
def test_ranges_are_round_even_and_hold_what_their_names_say(spread):
    values = spread * np.random.default_rng(0).lognormal(0, 2, 600)
    found = cut(values)
    assert len(found) == 6
    assert all(55 < count < 145 for count in found.values())
    for name in list(found)[1:-1]:
        low, high = (float(end.replace(",", "")) for end in name.split(" to "))
        assert float(f"{low:.2g}") == low
        assert found[name] == np.count_nonzero((values >= low) & (values < high))


def test_many_zeros_have_a_range_to_themselves():
    found = cut(np.r_[np.zeros(500), np.random.default_rng(0).random(100) + 1, np.nan, np.inf])
    assert (found["0"], found["(missing)"], len(found)) == (500, 1, 7)
    assert cut([0.5] * 3) == {"0.5": 3}
    assert cut([np.nan] * 3) == {"(missing)": 3}


def test_values_are_in_their_natural_order():
    assert list(cut(["10", "2", "1"])) == ["1", "2", "10"]
    assert cut(["October", "June", "July", "June"]) == {"June": 2, "July": 1, "October": 1}
    assert list(cut(["October", "June", "July"])) == ["June", "July", "October"]
    assert list(cut(["hi", "lo"], dtype=pd.CategoricalDtype(["lo", "mid", "hi"], True))) == ["lo", "hi"]
    assert len(cut(np.arange(300) % 30, "leiden")) == 30


def test_rare_values_can_be_joined():
    bins = bins_of(pd.Series([*"abbbcddd", None], name="x")).commonest(3)
    assert (bins.names, np.bincount(bins.codes).tolist()) == (
        ["b", "d", "(2 others)", "(missing)"],
        [3, 3, 2, 1],
    )


MONTHS = bins_of(pd.Series(pd.date_range("2024-06-01", periods=5, freq="MS").repeat(400), name="date"))


@pytest.mark.parametrize(
    ("own", "way"),
    [
        ([16, 50, 100, 160, 212], "rises"),
        ([0, 0, 0, 2, 40], "rises"),
        ([212, 160, 100, 50, 16], "falls"),
        ([10, 12, 150, 14, 9], "peaks"),
        ([100, 110, 120, 130, 150], None),
        ([1, 1, 2, 3, 5], None),
    ],
)
def test_only_a_large_and_clear_change_is_a_trend(own, way):
    trend = trend_of(MONTHS, np.array(own), np.full(5, 400))
    assert (trend and trend.way) == way


def test_random_groups_have_no_trend():
    rng = np.random.default_rng(0)
    groups = [rng.choice(2_000, size, replace=False) for size in (5, 12, 40, 300, 1_500) for _ in range(60)]
    assert not any(trend_of(MONTHS, own, np.full(5, 400)) for own in counts_of(MONTHS, groups))


def test_groups_that_only_make_way_for_a_rising_one_are_not_said_to_fall():
    rising = np.array([16, 100, 160, 220, 280])
    assert list(trends_of(MONTHS, np.array([(400 - rising) // 2, rising, (400 - rising) // 2]))) == [1]


def test_a_larger_fall_does_not_hide_a_rise():
    counts = np.array([[42, 32, 20, 8, 2], [8, 12, 17, 23, 28], [20, 22, 21, 20, 20], [20, 21, 22, 21, 20]])
    months = replace(MONTHS, codes=np.repeat(np.arange(5), counts.sum(axis=0)))
    assert {place: one.way for place, one in trends_of(months, counts).items()} == {0: "falls", 1: "rises"}


@pytest.fixture(scope="module")
def result():
    vectors, groups = blobs([90, 80, 70])
    rng = np.random.default_rng(0)
    months = np.where(
        groups == 1, rng.choice([6, 7, 8, 9], 240, p=[0.03, 0.1, 0.3, 0.57]), rng.integers(6, 10, 240)
    )
    halves = vectors[:, 0] > np.median(vectors[groups == 0, 0])
    table = pd.DataFrame(
        {
            "date": pd.to_datetime([f"2024-{month:02}-15" for month in months]),
            "batch": np.where(groups == 2, "late", "early"),
            "leiden": np.where((groups == 0) & halves, 10, groups),
            "weight": rng.random(240),
            "id": [f"r{row}" for row in range(240)],
        }
    )
    vectors[3] = np.nan
    index = pd.Index([f"cell {row}" for row in range(240)])
    space = reseed.Space(vectors, metadata=table, index=index)
    return reseed.audit(space, perplexities=(8, 20), seeds=3)


pytestmark = pytest.mark.filterwarnings("ignore:1 of the 240 rows")


def test_a_breakdown_is_the_cross_table_of_the_groups(result):
    table, own = result.table(), result.space.metadata.set_axis(result.space.index)
    found, names = result.breakdown("leiden"), [group.name for group in result.groups()]
    assert found.index.tolist() == names
    assert found.to_dict() == pd.crosstab(table.cluster_name, own.leiden).to_dict()
    assert result.breakdown(own.leiden[::-1]).equals(found)
    assert result.breakdown("weight", 5).sum(axis=1).tolist() == [
        len(one.members) for one in result.groups(5)
    ]
    assert result.breakdown("date", period="quarter").columns.tolist() == ["2024-Q2", "2024-Q3"]


def test_a_rising_theme_is_said_to_rise(result):
    [sentence] = result.breakdown("date").attrs["trends"]
    assert f"“{result.groups()[1].name}” rises from" in sentence
    assert "By “date”, it rises from" in result.describe(np.arange(90, 170)).sentence


@pytest.mark.parametrize(
    ("column", "period", "words"),
    [
        ("nothing", None, "no column “nothing”. The columns are"),
        ("id", None, "239 different values"),
        ("batch", "month", "holds no dates"),
        ("date", "fortnight", "must be one of"),
        ("date", "minute", "2,000 is the most"),
        ([1, 2], None, "each of the 240 rows"),
        (pd.Series(0, range(1, 241)), None, "another index"),
    ],
)
def test_what_cannot_be_broken_down_is_refused(result, column, period, words):
    with pytest.raises(reseed.InputError, match=words):
        result.breakdown(column, period=period)


def test_labels_that_split_one_group_run_into_each_other_and_are_distinct_together(result):
    found = result.labels("leiden")
    assert found.trusted.to_dict() == {0: False, 1: True, 2: True, 10: False}
    assert found.runs_into.to_dict() == {0: [10], 1: [], 2: [], 10: [0]}
    assert found.whole.tolist() == ["0 + 10", "1", "2", "0 + 10"]
    assert "“10”" in found.sentence[0]
    assert result.space.metadata.leiden.map(found.whole).notna().all()


@pytest.mark.parametrize(
    ("column", "words"), [("weight", "measurements"), ("date", "dates"), ("id", "239 different")]
)
def test_what_holds_no_labels_is_refused(result, column, words):
    with pytest.raises(reseed.InputError, match=words):
        result.labels(column)


def test_a_label_of_doublets_does_not_hide_the_wholes_that_it_touches():
    vectors, groups = blobs([120, 120, 60])
    sides = np.r_[
        [vectors[groups == one, 0] > np.median(vectors[groups == one, 0]) for one in (0, 1)]
    ].ravel()
    labels = np.r_[2 * groups[:240] + sides, np.full(60, 4)]
    labels[[*range(6), *range(120, 126)]] = 5
    found = reseed.audit(vectors, perplexities=(8, 20), seeds=3).labels(labels)
    assert {0, 1} & set(found.runs_into[5]) and {2, 3} & set(found.runs_into[5])
    assert not found.whole[[0, 2]].isna().any() and found.whole[0] == found.whole[1]
