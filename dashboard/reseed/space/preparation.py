"""What every preparation can do. The kinds, and the choice among them, are in `reseed.prepare`."""

from dataclasses import dataclass

import pandas as pd

from reseed._util.arrays import Mask
from reseed._util.matrices import Matrix, finite_rows

PREPARATIONS = {
    "auto": "whatever suits the data",
    "none": "map the vectors as they are",
    "standardize": "measurements: standardise each column",
    "counts": "counts: normalise, log and reduce",
    "bits": "packed bits: unpack each byte",
}


@dataclass(frozen=True, eq=False)
class Preparation:
    """Leaves the vectors as they are. A subclass holds what it learnt from the rows that it was made for.

    It treats each row on its own, so a subset, or next week's rows, come out in the same coordinates.
    """

    @property
    def kind(self) -> str:
        """A key of `PREPARATIONS`."""
        return "none"

    @property
    def sentence(self) -> str:
        """What is mapped, in plain words."""
        return ""

    @property
    def metric(self) -> str | None:
        """The metric that suits the result, or None if its number of dimensions should decide."""
        return None

    def usable(self, stored: Matrix) -> Mask:
        """Which rows can be mapped."""
        return finite_rows(stored)

    def apply(self, stored: Matrix, metadata: pd.DataFrame) -> Matrix:
        """The float32 rows to map, one for each stored row. Those that are not usable mean nothing."""
        return stored
