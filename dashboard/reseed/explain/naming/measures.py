"""Name a group of a measured table by the columns that tell it from the other rows."""

import re
from collections.abc import Sequence

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.matrices import Matrix, dense
from reseed.explain.naming.option import LONGEST, Option, among, sampled, shortened

_CELLS = 200_000  # that stand for the other rows
_GROUP_ROWS = 200
_MOST_COLUMNS = 500  # of a wider table, those that vary most
_TAIL = 0.1  # of a group, that may lie beyond each end of its range
_MOST_ALIKE = 0.6  # of the other rows, that may lie in the range of a column that names the group
_FIRSTS = 4
_UNIT = re.compile(r"\s*[(\[].*[)\]]$|[_ ](mm|cm|km|mg|kg|g|ml|ms|sec|min|pct|usd|eur)$", re.IGNORECASE)
_NUMBERED = 50
"""More dimensions than this, whose headings differ only in a number, are an embedding's or a picture's."""


def are_measures(headings: Sequence[str]) -> bool:
    return len({re.sub(r"\d+", "", heading) for heading in headings}) > (len(headings) > _NUMBERED)


class Measures:
    def __init__(self, values: Matrix, headings: Sequence[str]) -> None:
        if len(headings) > _MOST_COLUMNS:
            spread = np.nan_to_num(dense(values[sampled(np.arange(values.shape[0]), 200)])).std(axis=0)
            kept = np.argsort(-spread, kind="stable")[:_MOST_COLUMNS]
            values, headings = values[:, kept], [headings[place] for place in kept]
        self._values, self._headings = values, headings
        self._background = sampled(
            np.arange(values.shape[0]), int(np.clip(_CELLS // len(headings), 100, 2_000))
        )
        self._sample = dense(values[self._background])

    def options(self, rows: Ints, others: Ints | None = None) -> list[Option]:
        """Best first, as in "high alcohol, low hue".

        The first column is one in whose range few other rows lie, and the second sheds most of those few.
        """
        beyond = ~among(self._background, rows) if others is None else among(self._background, others)
        rest = self._sample[beyond]
        if len(rest) < 2:
            return []
        own = np.sort(dense(self._values[sampled(rows, min(_GROUP_ROWS, len(self._background)))]), axis=0)
        known = np.isfinite(own).sum(axis=0)  # blanks are sorted last
        low, middle, high = (
            own[((known - 1) * share).round().astype(int), np.arange(own.shape[1])]
            for share in (_TAIL, 0.5, 1 - _TAIL)
        )
        words = _words(rest, low, high)
        alike = ~((rest < low) & (words != "low")) & ~((rest > high) & (words != "high"))
        alike &= np.isfinite(rest)
        alike[:, known <= len(own) / 2] = True  # a column that the group mostly lacks tells nothing
        # Where several columns shed all the other rows, the widest gap wins.
        with np.errstate(all="ignore"):
            gaps = np.nan_to_num(
                np.abs(middle - np.nan_to_num(rest).mean(axis=0)) / np.nan_to_num(rest).std(axis=0)
            )
        cost = 0.15 * (words == "mid") + 0.02 / (1 + gaps)
        options = []
        leaks = alike.mean(axis=0)
        for first in np.argsort(leaks + cost, kind="stable")[:_FIRSTS].tolist():
            if leaks[first] > _MOST_ALIKE:
                continue
            one = (words[first], self._heading(first))
            options.append(Option(" ".join(one), 1 - leaks[first] - cost[first], frozenset([one])))
            left = alike[alike[:, first]].sum(axis=0) / len(rest) + (cost + 0.1 * leaks) * max(
                leaks[first], 0.01
            )
            for second in np.argsort(left, kind="stable")[:_FIRSTS].tolist():
                two = (words[second], self._heading(second))
                text = f"{' '.join(one)}{' & ' + two[1] if one[0] == two[0] else ', ' + ' '.join(two)}"
                if second != first and leaks[second] < 0.8 and len(text) <= LONGEST + 4:
                    score = 0.95 - left[second] - cost[first] - 0.1 * leaks[first]
                    options.append(Option(text, score, frozenset([one, two])))
        return sorted(options, key=lambda option: -option.score)

    def _heading(self, place: int) -> str:
        heading = self._headings[place]
        return shortened((_UNIT.sub("", heading) or heading).replace("_", " "), LONGEST - len("high "))


def _words(rest: Floats, low: Floats, high: Floats) -> np.ndarray:
    """For each column, where a range lies among the other rows."""
    below, above = (rest < low).sum(axis=0), (rest > high).sum(axis=0)
    return np.select([below > 3 * above, above > 3 * below], ["high", "low"], "mid")
