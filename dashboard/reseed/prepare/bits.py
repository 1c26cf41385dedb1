"""Binary embeddings, which hold eight dimensions in each byte."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats
from reseed._util.matrices import Matrix, dense, sample_rows, values_of
from reseed._util.room import check_room
from reseed.errors import InputError
from reseed.space.preparation import Preparation

_FEWEST_BYTES, _FEWEST_ROWS, _TRIAL_ROWS = 8, 8, 300
_CLEAR = 4  # standard errors


@dataclass(frozen=True, eq=False)
class Bits(Preparation):
    """Each bit becomes +1 or -1, so that cosine orders neighbours as Hamming distance does."""

    width: int
    offset: int
    """Added to each value to make it a byte: 128 for signed bytes, and otherwise 0."""

    @property
    def kind(self) -> str:
        return "bits"

    @property
    def sentence(self) -> str:
        return f"Each row's {self.width:,} bytes are unpacked into {8 * self.width:,} bits."

    def apply(self, stored: Matrix, metadata: pd.DataFrame) -> Floats:
        check_room(40 * stored.shape[0] * self.width, "Unpacking the bits")
        signs = np.unpackbits(_as_bytes(dense(stored), self.offset), axis=1).astype(np.float32)
        signs *= 2
        signs -= 1
        return signs


def learn(stored: Matrix) -> Bits:
    if not fit_bytes(sample_rows(stored)):
        raise InputError("Packed bits are whole numbers from 0 to 255, or from -128 to 127. These are not.")
    return Bits(stored.shape[1], 128 * bool((values_of(stored) < 0).any()))


def fit_bytes(matrix: Matrix) -> bool:
    values = values_of(matrix)
    values = values[np.isfinite(values)]
    if not len(values) or (values % 1).any():
        return False
    return bool(values.min() >= -128 and values.max() < (128 if values.min() < 0 else 256))


def are_packed(sample: Floats) -> bool | None:
    """Whether bytes hold packed bits, or None if nothing tells.

    In a byte that is one number, such as a pixel, the highest bit says much about the row and the lowest is
    noise. In packed bits all eight are alike.
    """
    if sample.shape[1] < _FEWEST_BYTES or not fit_bytes(sample):
        return False
    sample = sample[np.isfinite(sample).all(axis=1)][:_TRIAL_ROWS]
    packed = np.unique(_as_bytes(sample, 128 * bool((sample < 0).any())), axis=0)
    if len(packed) < _FEWEST_ROWS:
        return False
    planes = np.unpackbits(packed[None], axis=0)  # the highest bit first
    if not _could_be_bits(packed, planes.mean(axis=(1, 2))):
        return False
    highest, lowest = _structure(planes[0]), (_structure(planes[-1]) + _structure(planes[-2])) / 2
    if lowest > _CLEAR:
        return bool(lowest > highest / 5)
    return False if highest > 2 * _CLEAR else None


def _as_bytes(values: Floats, offset: int) -> np.ndarray:
    return np.nan_to_num(values + offset, posinf=0, neginf=0).astype(np.uint8)


def _could_be_bits(packed: np.ndarray, shares: Floats) -> bool:
    """Not if some bits are seldom set, one value piles up as a background does, or neighbours are equal."""
    if shares.min() <= 0.4 * shares.max():
        return False
    counts = np.bincount(packed.ravel())
    commonest = np.unpackbits(np.array([counts.argmax()], np.uint8))
    piled = counts.max() / packed.size - np.where(commonest, shares, 1 - shares).prod()
    runs = np.mean((packed[:, 1:] == packed[:, :-1]) & (packed[:, 1:] > 0))
    return bool(piled < 0.05 + 2 / packed.shape[1] and runs < 0.2)


def _structure(plane: np.ndarray) -> float:
    """By how many standard errors pairs of rows agree, or disagree, in one bit of each byte beyond chance."""
    rows, width = plane.shape
    centred = (plane - plane.mean()) / (plane.std() or 1)
    agreement = (centred @ centred.T)[np.triu_indices(rows, 1)] ** 2 / width
    return float((agreement.mean() - 1) * np.sqrt(len(agreement) / 2))
