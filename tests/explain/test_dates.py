"""A column of dates explains a group that one period holds."""

import numpy as np
import pandas as pd

import reseed
from reseed.explain.columns import divide, explaining_columns

RNG = np.random.default_rng(0)


def explained(days, rows):
    when = pd.DataFrame({"when": pd.Timestamp("2021-01-01") + pd.to_timedelta(days, "D")})
    columns = explaining_columns(reseed.Space(np.zeros((len(days), 2)), metadata=when))
    return divide(columns, rows, np.delete(np.arange(len(days)), rows))[1]


def test_a_period_in_the_middle_explains_a_group_despite_a_few_strays():
    days = np.r_[np.arange(100, 130), 3, 400, np.arange(100), np.arange(130, 365)]
    [found] = explained(days, np.arange(32))
    assert (found.values, found.inside, found.outside) == (["2021-04-11 to 2021-05-10"], 30 / 32, 0)


def test_the_period_that_best_fits_a_random_group_explains_nothing():
    days = RNG.integers(0, 700, 300)
    groups = (RNG.choice(300, size, replace=False) for size in (2, 3, 5, 8, 12, 30, 150) for _ in range(20))
    assert not any(explained(days, rows) for rows in groups)
